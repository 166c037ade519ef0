"""A monomial is packed into one integer, so that multiplying is adding, and may divide by atoms that are not 0."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from itertools import starmap
from typing import Any, NamedTuple

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import ATOMS, Poly, Rational
from theorycheck.kernel.proof.ring import poly
from theorycheck.logic.terms import Term

Packed = dict[int, Rational]
_WIDTH = 24
_HALF = 1 << (_WIDTH - 1)


class Relation(NamedTuple):
    poly: Poly
    kind: str  # ge, gt, eq or ne
    place: int  # which of the formulas it reads
    rounded: bool
    nonzero: frozenset[Term]  # what it shows not to be 0


def quotients(p: Poly) -> list[Term]:
    """Its atoms that are reciprocals."""
    keys = [key for m in p for key, _ in m if ATOMS[key].op == "div"]
    return [ATOMS[key] for key in sorted(set(keys))] if keys else []


class _Table(dict[Any, Any]):
    """The values of a function, each computed once. A look-up is several times as fast as a call."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Any:
        found = self[key] = self.function(key)
        return found


class Monomials:
    """The packing of monomials, and what the relations say about the sign of each atom."""

    def __init__(self, relations: Sequence[Relation]) -> None:
        self.nonzero: dict[Term, int] = {}
        self.signs: dict[bytes, tuple[int, int]] = {}  # the sign of an atom, and the relation that gives it
        for k, (p, kind, _, _, nonzero) in enumerate(relations):
            for factor in nonzero:
                self.nonzero.setdefault(factor, k)
            single = kind in ("ge", "gt") and len(p) == 1 and len(m := max(p)) == 1 and m[0][1] == 1
            if single and (m[0][0] not in self.signs or kind == "gt"):
                self.signs[m[0][0]] = (1 if p[m] > 0 else -1, k)
        self.relations = relations
        self.unit: dict[bytes, int] = {}  # an exp atom is packed as a power of this root of itself
        polys = [r.poly for r in relations]
        for p in polys:  # grows: a denominator's own atoms appear once it is cleared
            polys += [poly(a.args[1]) for a in quotients(p)]
        for key, e in starmap(self._reduced, {item: None for p in polys for m in p for item in m}):
            self.unit[key] = math.lcm(self.unit.get(key, 1), e.denominator)
        self.keys = list(self.unit)
        self.shift = {key: _WIDTH * k for k, key in enumerate(self.keys)}
        self.bias = self.mask(self.keys, _HALF)
        self.positive = {key for key in self.keys if ATOMS[key].op == "exp"}
        invertible = {key for key in self.keys if key in self.positive or ATOMS[key] in self.nonzero}
        self._fixed = self.mask(set(self.keys) - invertible, _HALF)
        self._unsigned = self.mask(set(self.keys) - self.positive - set(self.signs), 1)
        self._negative = self.mask([key for key in self.keys if self.signs.get(key, (1,))[0] < 0], 1)
        strict = {k for k in invertible if k not in self.signs or relations[self.signs[k][1]].kind == "gt"}
        self._weak = self.mask(set(self.keys) - strict, 2 * _HALF - 1)
        self._packed, self.degree = _Table(self._pack), _Table(self._degree).__getitem__
        self.support = _Table(self._support).__getitem__
        self.kinds = _Table(lambda n: self.sign(n) if self.exists(n) else None)  # the signs of those that exist

    def mask(self, keys: Collection[bytes], pattern: int) -> int:
        return sum(pattern << self.shift[key] for key in keys)

    def _reduced(self, key: bytes, e: P.Exponent) -> tuple[bytes, P.Exponent]:
        a = ATOMS[key]
        if a.op == "div" and a.args[1] in self.nonzero and a.args[1].digest in ATOMS:
            return a.args[1].digest, -e
        return key, e

    def _pack(self, m: P.Monomial) -> int:
        n = 0
        for key, e in starmap(self._reduced, m):
            if abs(field := int(e * self.unit[key])) > _HALF >> 6:
                raise P.TooLarge
            n += field << self.shift[key]
        return n

    def pack(self, p: Poly) -> Packed:
        packed: Packed = {}
        for m, c in p.items():
            n = self._packed[m]
            packed[n] = packed[n] + c if n in packed else c
        return packed if len(packed) == len(p) else {n: c for n, c in packed.items() if c}

    def fields(self, n: int) -> Iterator[tuple[bytes, int]]:
        """The atoms of a packed monomial, with their exponents."""
        biased = n + self.bias
        differing = biased ^ self.bias
        while differing:
            k = (differing.bit_length() - 1) // _WIDTH
            yield self.keys[k], ((biased >> (k * _WIDTH)) & (2 * _HALF - 1)) - _HALF
            differing &= (1 << (k * _WIDTH)) - 1

    def _degree(self, n: int) -> float:
        """How far-fetched a multiplier is. Division counts for more, and a power of exp as one factor."""
        plain, exponential = 0.0, False
        for key, e in self.fields(n):
            if key in self.positive:
                exponential = True
            else:
                plain += e if e > 0 else -1.5 * e
        return plain + exponential

    def _support(self, n: int) -> int:
        """One bit for each atom that the monomial multiplies by, and one for each that it divides by."""
        return sum(1 << (self.shift[key] // _WIDTH * 2 + (e < 0)) for key, e in self.fields(n))

    def exists(self, n: int) -> bool:
        return (n + self.bias) & self._fixed == self._fixed

    def sign(self, n: int) -> int:
        """1 or -1 if the monomial is known to be on that side of 0, else 0."""
        biased = n + self.bias
        return 0 if biased & self._unsigned else -1 if (biased & self._negative).bit_count() % 2 else 1

    def strict(self, n: int) -> bool:
        return not ((n + self.bias) ^ self.bias) & self._weak

    def term(self, exponents: Sequence[tuple[bytes, P.Exponent]]) -> Term:
        parts = []
        for key, e in exponents:
            a = ATOMS[key]
            size = Fraction(e) / self.unit[key] if a.op == "exp" else max(e, -e)
            parts.append(P.atom(a if e > 0 or a.op == "exp" else 1 / a, size))
        return P.to_term(P.product(p for p, (_, e) in zip(parts, exponents, strict=True) if e))
