"""What a page is made of. Reports and lessons are built from these, and each format writes them its own way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from theorycheck.render.typeset.boxes import Row

# A verdict has a mark and a word as well as a colour.
MARKS = {"proved": "✓", "supported": "≈", "unknown": "?", "vacuous": "∅", "undefined": "!", "refuted": "✗"}
MARKS |= {"suspect": "?!", "skipped": "-"}  # of a paper's links


@dataclass(frozen=True)
class Math:
    row: Row


@dataclass(frozen=True)
class Link:
    """`target` is a page, an anchor, or both. Only HTML follows it."""

    text: str
    target: str


@dataclass(frozen=True)
class Badge:
    verdict: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Blank:
    """Room for a student's answer."""


@dataclass(frozen=True)
class Break:
    """A new line."""


Inline = str | Math | Link | Badge | Code | Strong | Blank | Break
Text = Sequence[Inline]


@dataclass(frozen=True)
class Paragraph:
    """`tone` is "", "lead", "quiet" or "alert"."""

    text: Text
    tone: str = ""


@dataclass(frozen=True)
class Display:
    text: Text


@dataclass(frozen=True)
class Fields:
    """Labels, each with some lines."""

    rows: Sequence[tuple[str, Sequence[Text]]]


@dataclass(frozen=True)
class Table:
    """With `widths`, the columns' shares of a line, the cells wrap."""

    head: Sequence[str]
    rows: Sequence[Sequence[Text]]
    widths: Sequence[int] = ()


@dataclass(frozen=True)
class Move:
    """One line of a derivation. `number` is such as 2.1, for the first line of the proof of line 2."""

    number: str
    anchor: str
    says: Text
    why: Text = ()
    numbers: Sequence[Text] = ()

    @property
    def depth(self) -> int:
        return self.number.count(".")


@dataclass(frozen=True)
class Proof:
    moves: Sequence[Move]
    unfolds: bool = False


@dataclass(frozen=True)
class Figure:
    """`plot` has the keys of `casebook.Plot`."""

    plot: Mapping[str, Any]


@dataclass(frozen=True)
class Node:
    id: str
    verdict: str
    target: str
    uses: Sequence[str]
    broken: bool


@dataclass(frozen=True)
class Graph:
    """Drawn in HTML only, so a table must say the same."""

    nodes: Sequence[Node]


@dataclass(frozen=True)
class Fold:
    """Detail that a page hides until asked, and that other formats leave out."""

    summary: str
    blocks: Sequence[Block]
    open: bool = False


@dataclass(frozen=True)
class Section:
    """With a `verdict` it is about one statement. `flag` singles it out."""

    title: str
    anchor: str
    blocks: Sequence[Block]
    verdict: str = ""
    flag: str = ""
    tag: str = ""


Block = Paragraph | Display | Fields | Table | Proof | Figure | Graph | Fold | Section


@dataclass(frozen=True)
class Page:
    """In plain text, a `compact` one has no rules and few blank lines."""

    title: str
    blocks: Sequence[Block]
    verdict: str = ""
    home: Link | None = None
    compact: bool = False


def listed(items: Sequence[Text], last: Inline = " and ", between: Inline = ", ") -> list[Inline]:
    joints = ["", *[between] * (len(items) - 2), last]
    return [part for joint, item in zip(joints, items, strict=False) for part in (joint, *item) if part != ""]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
