"""The layout tree. Every bracket that the meaning needs is in it, so a back end decides nothing but spelling."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Atom:
    """`kind` is name, number, word (upright), text (prose), relation, binary, prefix, big, times, comma or mark.

    `font` is "", "bf", "cal" or "bb".
    """

    kind: str
    text: str
    font: str = ""


@dataclass(frozen=True)
class Fraction:
    """`loose` says which of the two parts need brackets when they are written on one line."""

    top: Row
    bottom: Row
    loose: tuple[bool, bool] = (False, False)


@dataclass(frozen=True)
class Script:
    """With `limits`, the scripts stand below and above."""

    base: Box
    sub: Row = ()
    sup: Row = ()
    limits: bool = False


@dataclass(frozen=True)
class Fence:
    left: str
    body: Row
    right: str


@dataclass(frozen=True)
class Root:
    body: Row


@dataclass(frozen=True)
class Accent:
    base: Box
    mark: str


@dataclass(frozen=True)
class Grid:
    rows: tuple[tuple[Row, ...], ...]


Box = Atom | Fraction | Script | Fence | Root | Accent | Grid
Row = tuple[Box, ...]

TIMES, DOT, COMMA = Atom("times", ""), Atom("times", "·"), Atom("comma", ",")
SHORT, LONG = 3.5, 24


def text(words: str) -> Atom:
    return Atom("text", words)


def relation(symbol: str) -> Atom:
    return Atom("relation", symbol)


def joined(rows: Iterable[Row], *between: Box) -> Row:
    return tuple(box for k, row in enumerate(rows) for box in (*(between if k else ()), *row))


def kind(box: Box) -> str:
    """That of the atom which carries the scripts and accents."""
    return box.kind if isinstance(box, Atom) else kind(box.base) if isinstance(box, Script | Accent) else ""


def width(row: Row) -> float:
    """Roughly, in letters."""
    return sum(map(_width, row))


def _width(box: Box) -> float:
    match box:
        case Atom():
            return len(box.text) + (box.kind in ("relation", "binary", "big"))
        case Fraction():
            return max(width(box.top), width(box.bottom))
        case Script():
            return _width(box.base) + 0.7 * max(width(box.sub), width(box.sup))
        case Fence() | Root():
            return width(box.body) + 1.5
        case Accent():
            return _width(box.base)
    return max(sum(map(width, row)) for row in box.rows)


def tall(row: Row) -> bool:
    return any(
        isinstance(box, Fraction | Grid) or kind(box) == "big" or (isinstance(box, Fence | Root) and tall(box.body))
        for box in row
    )


def pieces(row: Row) -> list[Row]:
    """The row, cut where a line may break. A long bracket is opened up, so that it can span lines."""
    found: list[list[Box]] = [[]]
    for box in _opened(row):
        crowded = kind(box) == "times" and width(tuple(found[-1])) > LONG * 0.6
        if crowded:
            box = DOT
        sign = kind(box) in ("relation", "binary") and width(tuple(found[-1])) > SHORT
        dots = Atom("mark", "…") in (box, *found[-1][-2:])  # a₁, …, aₙ stays together
        if found[-1] and (crowded or sign or (kind(found[-1][-1]) in ("text", "comma") and not dots)):
            found.append([])
        found[-1].append(box)
    return [tuple(piece) for piece in found]


def _opened(row: Row) -> Iterable[Box]:
    for box in row:
        if isinstance(box, Fence) and box.left in ("(", "⟨") and len(box.body) > 1 and width(box.body) > LONG:
            yield from (Atom("mark", box.left), *_opened(box.body), Atom("mark", box.right))
        else:
            yield box
