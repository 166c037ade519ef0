"""A page as plain Unicode, for a terminal."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from theorycheck.render import document as D
from theorycheck.render.typeset.boxes import pieces
from theorycheck.render.typeset.unicode import unicode
from theorycheck.text import plain

_GLUE = "\u00a0"  # keeps a short formula on one line


def _glued(piece: str) -> str:
    return re.sub(r"(?<=\S) (?=\S)", _GLUE, piece) if len(piece) < 50 else piece


def _inline(part: D.Inline) -> str:
    match part:
        case D.Math():
            whole = unicode(part.row)
            return "".join(map(_glued, [whole] if len(whole) < 24 else map(unicode, pieces(part.row)))).strip()
        case D.Badge():
            return f"{D.MARKS[part.verdict]} {part.verdict}"
        case D.Break():
            return "\u2028"
        case D.Blank():
            return "\0" + "_" * 16 + "\0"
    return part if isinstance(part, str) else part.text


def _spaced(words: str) -> str:
    """A blank stands apart from a formula beside it."""
    return re.sub(r"(?<=\S)\0(?=_)|(?<=_)\0(?=[^\s,;.])", " ", words).replace("\0", "")


class _Writer:
    def __init__(self, width: int, compact: bool) -> None:
        self.width, self.compact = width, compact

    def wrapped(self, parts: D.Text, lead: str = "", hang: int = 0) -> str:
        words = plain(_spaced("".join(map(_inline, parts))))
        rest = " " * (len(lead) + hang)
        first, *others = words.split("\u2028")
        if others:
            return "\n".join([self.wrapped([first], lead, 4), *(self.wrapped([t], " " * len(lead), 4) for t in others)])
        lines = textwrap.wrap(
            words,
            self.width,
            initial_indent=lead,
            subsequent_indent=rest,
            break_long_words=False,
            break_on_hyphens=False,
        )
        return "\n".join(lines).replace(_GLUE, " ")

    def blocks(self, blocks: Sequence[D.Block], level: int) -> Iterator[str]:
        for block in blocks:
            match block:
                case D.Paragraph() if self.compact and level > 1 and isinstance(block.text[0], D.Strong):
                    yield self.wrapped(block.text, "• ")
                case D.Paragraph():
                    yield self.wrapped(block.text)
                case D.Display():
                    yield self.wrapped(block.text, f"{'Claim':<11}", 2)
                case D.Fields() if self.compact and all(len(lines) <= 5 for _, lines in block.rows):
                    joined = ((name, D.listed(lines, ";  ", ";  ")) for name, lines in block.rows)
                    yield "\n".join(self.wrapped(line, f"{name:<11}", 2) for name, line in joined)
                case D.Fields():
                    lines = [(name * (k == 0), line) for name, lines in block.rows for k, line in enumerate(lines)]
                    yield "\n".join(self.wrapped(line, f"{name:<11}", 2) for name, line in lines)
                case D.Table():
                    rows = [block.head, *(["".join(map(_inline, cell)) for cell in row] for row in block.rows)]
                    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
                    yield "\n".join(plain("  ".join(map(str.ljust, row, widths))).rstrip() for row in rows)
                case D.Proof():
                    yield "\n".join(line for move in block.moves for line in self.move(move) if line)
                case D.Section():
                    title = self.wrapped(
                        [block.title, *(["  [", D.Badge(block.verdict), "]"] if block.verdict else ())]
                    )
                    if self.compact and level:
                        yield "\n".join(["▌" + title, *self.blocks(block.blocks, level + 1)])
                        continue
                    yield "\n" * bool(level) + f"{title}\n{'═─┄'[min(level, 2)] * min(len(title), self.width)}"
                    yield from self.blocks(block.blocks, level + 1)

    def move(self, move: D.Move) -> Iterator[str]:
        lead = f"{'    ' * move.depth}{f'({move.number})':<4} "
        says, why = self.wrapped(move.says, lead, 2), self.wrapped(move.why)
        if self.compact and why and len(says.rpartition("\n")[2] + why) + 5 <= self.width:
            yield f"{says}   ↳ {why}"
        else:
            yield from (says, self.wrapped(move.why, " " * len(lead) + "  ↳ "))
        numbers = [part for k, line in enumerate(move.numbers) for part in (*[";  "] * bool(k), *line)]
        yield self.wrapped(numbers, " " * len(lead) + "  e.g. ")


def text(page: D.Page, width: int = 100) -> str:
    return (
        "\n\n".join(_Writer(width, page.compact).blocks([D.Section(page.title, "", page.blocks, page.verdict)], 0))
        + "\n"
    )
