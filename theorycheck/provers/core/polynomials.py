"""A polynomial, seen as one in some of its atoms."""

from __future__ import annotations

from collections.abc import Callable

from theorycheck.kernel.proof.polynomial import ATOMS, Monomial, Poly
from theorycheck.logic.terms import Term


def by_monomials(p: Poly, chosen: Callable[[Term], bool]) -> dict[Monomial, Poly]:
    """The coefficient of each monomial in the chosen atoms, in the order of p."""
    groups: dict[Monomial, Poly] = {}
    for m, c in p.items():
        own = tuple(item for item in m if chosen(ATOMS[item[0]]))
        groups.setdefault(own, {})[tuple(item for item in m if item not in own)] = c
    return groups
