"""Exact arithmetic with nested square roots, and the recognition of such a number from many of its digits."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flint import arb, fmpq, fmpz_mat

from theorycheck.logic.intervals import precision

BITS = 480
_ZERO = fmpq(0)
Number = Any  # flint.fmpq or Surd


@dataclass(frozen=True, eq=False)
class Root:
    """The positive root of a number that is made of the roots on lower levels, and is no square among those."""

    level: int
    square: Number
    value: arb


class Surd:
    """a + b·root, with b ≠ 0 and both on lower levels."""

    __slots__ = ("a", "b", "root")

    def __init__(self, a: Number, b: Number, root: Root) -> None:
        self.a, self.b, self.root = a, b, root

    def _beside(self, other: Number) -> tuple[Number, Number, Number, Number, Root]:
        root = other.root if isinstance(other, Surd) and other.root.level > self.root.level else self.root
        return (*parts(self, root), *parts(other, root), root)

    def __add__(self, other: Number) -> Number:
        a, b, c, d, root = self._beside(other)
        return _made(a + c, b + d, root)

    def __mul__(self, other: Number) -> Number:
        if not isinstance(other, Surd):
            return _made(self.a * other, self.b * other, self.root)
        a, b, c, d, root = self._beside(other)
        return _made(a * c + b * d * root.square, a * d + b * c, root)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Surd:
        return Surd(-self.a, -self.b, self.root)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __rtruediv__(self, other: Number) -> Number:
        norm = self.a * self.a - self.b * self.b * self.root.square
        return Surd(self.a, -self.b, self.root) * (fmpq(1) / norm) * other

    def __truediv__(self, other: Number) -> Number:
        return self * (fmpq(1) / other)

    def __float__(self) -> float:
        with precision(BITS):
            return float(enclosure(self).mid())

    def __lt__(self, other: Number) -> bool:
        return float(self - other) < 0

    def __gt__(self, other: Number) -> bool:
        return float(self - other) > 0


def _made(a: Number, b: Number, root: Root) -> Number:
    return Surd(a, b, root) if b else a


def parts(x: Number, root: Root) -> tuple[Number, Number]:
    return (x.a, x.b) if isinstance(x, Surd) and x.root is root else (x, fmpq(0))


def enclosure(x: Number) -> arb:
    return enclosure(x.a) + enclosure(x.b) * x.root.value if isinstance(x, Surd) else arb(x)


def basis(roots: Sequence[Root]) -> list[Number]:
    """Of the field that the roots generate, over the rationals."""
    found: list[Number] = [fmpq(1)]
    for root in roots:
        found += [Surd(fmpq(0), x, root) for x in found]
    return found


def coordinates(x: Number, roots: Sequence[Root]) -> list[fmpq]:
    if not isinstance(x, Surd):
        return [fmpq(x), *[_ZERO] * (2 ** len(roots) - 1)]
    return [c for part in parts(x, roots[-1]) for c in coordinates(part, roots[:-1])]


def recognised(x: arb, roots: Sequence[Root], digits: int) -> Number | None:
    """A member of the field that agrees with so many digits, and takes far fewer to write. By LLL."""
    members = basis(roots)
    with precision(BITS):
        scaled = [(v * 10**digits).mid().floor().unique_fmpz() for v in (x, *map(enclosure, members))]
    if None in scaled:
        return None
    lattice = [[*(int(i == j) for j in range(len(scaled))), v] for i, v in enumerate(scaled)]
    first, *rest, _ = fmpz_mat(lattice).lll().tolist()[0]
    if not first or sum(math.log10(1 + abs(int(c))) for c in (first, *rest)) > 0.8 * digits:
        return None
    return sum((member * fmpq(-c, first) for member, c in zip(members, rest, strict=True)), fmpq(0))
