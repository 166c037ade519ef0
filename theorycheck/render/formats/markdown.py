"""A page as Markdown to paste into a review, with formulas between dollar signs. Plots are left out."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from theorycheck.render import document as D
from theorycheck.render.typeset.latex import latex
from theorycheck.text import plain

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]#|~$<>&@]", lambda found: _ENTITIES.get(found[0], f"\\{found[0]}"), plain(text))


def _inline(part: D.Inline, cell: bool) -> str:
    match part:
        case D.Math():  # an angle bracket could open a tag, and a backslash before punctuation would be dropped
            source = latex(part.row).replace("<", r"\lt ").replace(">", r"\gt ").replace(r"\,", r"\thinspace ")
            return "$" + source.replace(r"\\{}", r"\cr ").strip() + "$"
        case D.Badge():
            return f"**{D.MARKS[part.verdict]} {part.verdict}**"
        case D.Code():
            return escaped(part.text) if re.search("[`|<]" if cell else "[`<]", part.text) else f"`{plain(part.text)}`"
        case D.Strong():
            return f"**{escaped(part.text.strip())}**{' ' * part.text.endswith(' ')}"
        case D.Break():
            return " "
        case D.Blank():
            return r"\_" * 16
    return escaped(part if isinstance(part, str) else part.text)


def _text(parts: D.Text, cell: bool = False) -> str:
    """What begins a line must not begin a list, a rule or a heading."""
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", "".join(_inline(part, cell) for part in parts).strip())


def _blocks(blocks: Sequence[D.Block], level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case D.Paragraph():
                yield _text(block.text)
            case D.Display():
                yield f"> {_text(block.text)}"
            case D.Fields():
                yield "\n".join(
                    f"- *{name}*"
                    + (f" {_text(lines[0])}" if len(lines) == 1 else "".join(f"\n  - {_text(t)}" for t in lines))
                    for name, lines in block.rows
                )
            case D.Table():
                head = [*map(escaped, block.head), *[""] * (max(map(len, block.rows), default=0) - len(block.head))]
                rows = [head, ["---"] * len(head), *([_text(cell, True) for cell in row] for row in block.rows)]
                yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
            case D.Proof():
                yield "\n".join(map(_move, block.moves))
            case D.Section():
                verdict: D.Text = [D.Badge(block.verdict), " "] if block.verdict else []
                yield f"{'#' * min(level, 6)} {_text([*verdict, block.title, f' ({block.flag})' * bool(block.flag)])}"
                yield from _blocks(block.blocks, level + 1)


def _move(move: D.Move) -> str:
    lines = [f"- ({move.number}) {_text(move.says)}", *[f"  {_text(move.why)}"] * bool(move.why)]
    lines += [f"  In numbers: {'; '.join(map(_text, move.numbers))}"] * bool(move.numbers)
    return "  \n".join("  " * move.depth + line for line in lines)


def markdown(page: D.Page) -> str:
    return "\n\n".join(_blocks([D.Section(page.title, "", page.blocks, page.verdict)], 1)) + "\n"
