"""A plain name as a symbol: `w_hat_t` is ŵ with the index t, and `eps` is ε."""

from __future__ import annotations

import re
import unicodedata

from theorycheck.render.typeset.boxes import COMMA, Accent, Atom, Box, Fence, Row, Script, joined

_LOWER = (
    "alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega"
)
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = {
    **dict(zip(_LOWER.split(), "αβγδεζηθικλμνξπρστυϕχψω", strict=True)),
    **dict(zip(_UPPER.split(), "ΓΔΘΛΞΠΣΥΦΨΩ", strict=True)),
    **{"epsilon": "ϵ", "varepsilon": "ε", "varphi": "φ", "vartheta": "ϑ", "varrho": "ϱ", "ell": "ℓ"},
}
_ABOVE = {"star": "∗", "prime": "′"}


def symbol(name: str) -> Box:
    head, *suffixes = "".join(unicodedata.normalize("NFKC", c) if "₀" <= c <= "₉" else c for c in name).split("_")
    if not head or "" in suffixes:
        return Atom("name", name)
    if numbered := re.fullmatch(r"(\D+)([0-9]+)", head):
        head, suffixes = numbered[1], [numbered[2], *suffixes]
    head = "ℓ" if head == "l" else GREEK.get(head, head)  # a bare l looks like a 1
    font = next((suffix for suffix in suffixes if suffix in ("bf", "cal", "bb")), "")
    if font != "bf" and not re.fullmatch("[A-Z]", head):
        font = ""
    base: Box = Atom("name", head, font)
    below: list[Row] = []
    above: list[Box] = []
    if suffixes[-2:-1] == ["sup"]:  # an iterate, in brackets so that it is not taken for a power
        above, suffixes = [Fence("(", _index(suffixes[-1]), ")")], suffixes[:-2]
    for suffix in suffixes:
        if suffix in ("hat", "bar", "tilde"):
            base = Accent(base, suffix)
        elif suffix in _ABOVE:
            above.append(Atom("mark", _ABOVE[suffix]))
        elif suffix != font:
            below.append(_index(suffix))
    return Script(base, joined(below, COMMA), tuple(above)) if below or above else base


def _index(suffix: str) -> Row:
    if shifted := re.fullmatch(r"([A-Za-z])([pm])([0-9]+)", suffix):
        return Atom("name", shifted[1]), Atom("binary", "+" if shifted[2] == "p" else "−"), Atom("number", shifted[3])
    letter = GREEK.get(suffix, suffix)
    return (Atom("number" if suffix.isdigit() else "name" if len(letter) == 1 else "word", letter),)
