"""A layout as MathML Core, which browsers set without a script or a download."""

from __future__ import annotations

from html import escape

from theorycheck.render.typeset.boxes import (
    LONG,
    Accent,
    Atom,
    Box,
    Fence,
    Fraction,
    Root,
    Row,
    Script,
    kind,
    pieces,
    tall,
    width,
)
from theorycheck.render.typeset.unicode import spaced, styled

_ACCENTS = {"hat": "ˆ", "bar": "¯", "tilde": "˜"}
_BARE = 'lspace="0" rspace="0"'


def mathml(row: Row, display: bool = False) -> str:
    """One element for each piece, since browsers break lines only between them. A clause stays whole if it can."""
    style, clauses = ' displaystyle="true"' * display, [""]
    for piece in pieces(row):
        clauses[-1] += f"<math{style}>{_row(piece)}</math>"
        clauses += [""] * (kind(piece[-1]) == "text" and len(piece) > 1)
    if len(clauses) == 1:
        return f'<span class="{"clause" * (width(row) < LONG)}">{clauses[0]}</span>'
    return "".join(f'<span class="clause">{clause}</span>' for clause in clauses if clause)


def _row(row: Row, small: bool = False) -> str:
    gaps = ['<mspace width="0.17em"/>' * spaced(row, k) for k in range(len(row))]
    return f"<mrow>{''.join(gap + _box(box, small) for gap, box in zip(gaps, row, strict=True))}</mrow>"


def _box(box: Box, small: bool) -> str:
    match box:
        case Atom():
            return _atom(box, small)
        case Fraction():
            return f"<mfrac>{_row(box.top, small)}{_row(box.bottom, small)}</mfrac>"
        case Script():
            tags = ("munder", "mover", "munderover") if box.limits else ("msub", "msup", "msubsup")
            tag = tags[bool(box.sub) + 2 * bool(box.sup) - 1]
            if box.sup and not box.sub and set(box.sup) == {Atom("mark", "′")}:  # a prime's glyph is already raised
                return f'<mrow>{_box(box.base, small)}<mo class="prime" {_BARE}>{"′" * len(box.sup)}</mo></mrow>'
            scripts = "".join(_row(script, True) for script in (box.sub, box.sup) if script)
            return f"<{tag}>{_box(box.base, small)}{scripts}</{tag}>"
        case Fence():
            stretch = f'stretchy="{str(tall(box.body)).lower()}" symmetric="true" {_BARE}'
            left, right = (f"<mo {stretch}>{mark}</mo>" * bool(mark) for mark in (box.left, box.right))
            return f"<mrow>{left}{_row(box.body, small)}{right}</mrow>"
        case Root():
            return f"<msqrt>{_row(box.body, small)}</msqrt>"
        case Accent():
            mark = f'<mo stretchy="false">{_ACCENTS[box.mark]}</mo>'
            return f'<mover accent="true">{_box(box.base, small)}{mark}</mover>'
    rows = ("".join(f"<mtd>{_row(cell)}</mtd>" for cell in row) for row in box.rows)
    return f"<mtable>{''.join(f'<mtr>{row}</mtr>' for row in rows)}</mtable>"


def _atom(atom: Atom, small: bool) -> str:
    shown = escape(styled(atom))
    if kind(atom) == "name":
        return f'<mi class="long">{shown}</mi>' if len(atom.text) > 1 else f"<mi>{shown}</mi>"
    if atom.kind == "word":
        return f'<mi mathvariant="normal">{shown}</mi>'
    if atom.kind == "number":
        return f"<mn>{shown}</mn>"
    if atom.kind == "text":
        return f"<mtext>{shown.replace(' ', '&#160;')}</mtext>"
    if atom.kind == "big":
        return f'<mo lspace="0" rspace="0.17em" movablelimits="true">{shown}</mo>'
    gap = 0 if small else {"relation": 0.28, "binary": 0.22, "comma": 0.17}.get(atom.kind, 0.15 * (atom.text == "·"))
    left = 0 if atom.kind == "comma" else gap
    return f'<mo stretchy="false" lspace="{left}em" rspace="{gap}em">{shown or "&#8290;"}</mo>'
