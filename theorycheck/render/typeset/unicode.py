"""A layout on one line of text."""

from __future__ import annotations

import unicodedata

from theorycheck.render.typeset.boxes import TIMES, Accent, Atom, Box, Fence, Fraction, Root, Row, Script, kind

BELOW = dict(zip("0123456789+−=aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True))
ABOVE = dict(zip("0123456789+−dijkmnptNT⊤′∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵈⁱʲᵏᵐⁿᵖᵗᴺᵀᵀ′*", strict=True))
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_FONTS = {"bf": "BOLD", "cal": "SCRIPT", "bb": "DOUBLE-STRUCK"}


def styled(atom: Atom) -> str:
    """The atom's letters in its font, where Unicode has them."""
    return "".join(_styled(letter, _FONTS[atom.font]) for letter in atom.text) if atom.font else atom.text


def _styled(letter: str, font: str) -> str:
    plain = unicodedata.name(letter, "").removeprefix("LATIN ").removeprefix("GREEK ").replace("LETTER ", "")
    for name in (f"MATHEMATICAL {font} {plain}", f"{font} {plain}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return letter


def _is_word(box: Box) -> bool:
    if isinstance(box, Script | Accent):
        return _is_word(box.base)
    return kind(box) in ("word", "big") or (isinstance(box, Atom) and box.kind == "name" and len(box.text) > 1)


def spaced(row: Row, k: int) -> bool:
    """Whether box k is an unwritten product whose factors would run together."""
    return row[k] == TIMES and 0 < k < len(row) - 1 and (_is_word(row[k - 1]) or _is_word(row[k + 1]))


def unicode(row: Row, small: bool = False) -> str:
    shown: list[str] = []
    for k, box in enumerate(row):
        part = _box(box, small)
        if isinstance(box, Fraction) and k + 1 < len(row) and kind(row[k + 1]) == "times":
            part = f"({part})"
        elif box == TIMES and (spaced(row, k) or any(mark in shown[-1] for mark in "_^√")):
            part = " "
        shown.append(part + " " * (kind(box) == "big"))
    return "".join(shown)


def _script(row: Row, letters: dict[str, str], mark: str) -> str:
    shown = unicode(row, True)
    if all(letter in letters for letter in shown):
        return "".join(letters[letter] for letter in shown)
    return mark + (shown if len(row) == 1 and isinstance(row[0], Atom) else f"({shown})")


def _box(box: Box, small: bool) -> str:
    match box:
        case Atom(kind="relation" | "binary") if not small:
            return f" {box.text} "
        case Atom():
            return styled(box) + " " * (box.kind == "comma" and not small)
        case Fraction():
            top, bottom = (unicode(part, small) for part in (box.top, box.bottom))
            return f"{f'({top})' if box.loose[0] else top}/{f'({bottom})' if box.loose[1] else bottom}"
        case Script():
            return _box(box.base, small) + _script(box.sub, BELOW, "_") + _script(box.sup, ABOVE, "^")
        case Fence():
            return box.left + unicode(box.body, small) + (box.right or "}")
        case Root():
            bare = len(box.body) == 1 and isinstance(box.body[0], Atom | Fence)
            return f"√{unicode(box.body, small)}" if bare else f"√({unicode(box.body, small)})"
        case Accent():
            return unicodedata.normalize("NFC", _box(box.base, small) + _ACCENTS[box.mark])
    return "; ".join(", ".join(unicode(cell, small) for cell in row) for row in box.rows)
