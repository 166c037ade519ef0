"""Finds certificates for `arith`: products of the given relations and monomials that add up to a contradiction.

Products are generated on demand. A monomial with one sign in the goal needs a product with the other sign there, whose
own monomials raise further needs. A linear program picks among the products, and its vertex is solved exactly.
"""

from __future__ import annotations

import heapq
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from flint import fmpq

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import arith, nonzero_factors, scalar_relation, without
from theorycheck.kernel.proof.polynomial import ATOMS, Poly, Rational
from theorycheck.kernel.proof.ring import poly, tightened
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.provers.core.context import Budget
from theorycheck.provers.solvers.linear_programs import nonnegative_solution
from theorycheck.provers.solvers.monomials import Monomials, Packed, Relation, quotients

_ZERO = fmpq(0)  # FLINT would convert an int for each comparison
_ANSWERS: dict[object, tuple[Theorem | None, float]] = {}


@dataclass(eq=False, slots=True)
class Generator:
    """A relation, a product of two, or none: the number 1."""

    poly: Packed
    factors: tuple[int, ...]
    equation: bool
    strict: bool
    cost: float
    base: int = 0  # the relations were first multiplied by this monomial, to clear denominators
    base_sign: int = 1
    up: list[int] = field(init=False)  # its monomials with a positive coefficient
    down: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.up, self.down = [], []
        for m, c in self.poly.items():
            (self.up if c > _ZERO else self.down).append(m)


class Column(NamedTuple):
    generator: Generator
    multiplier: int
    sign: int  # of the multiplier, so that the column is not negative; either, for an equation

    def entries(self) -> Iterator[tuple[int, Rational]]:
        return ((m + self.multiplier, c if self.sign > 0 else -c) for m, c in self.generator.poly.items())


def _signed(g: Generator, shift: int, sign: int) -> tuple[list[int], list[int]]:
    """The monomials of a column with a positive coefficient, and those with a negative one."""
    up, down = (g.up, g.down) if sign > 0 else (g.down, g.up)
    return ([m + shift for m in up], [m + shift for m in down]) if shift else (up, down)


def _times(p: Packed, q: Packed) -> Packed:
    total: Packed = {}
    for a, c in p.items():
        for b, d in q.items():
            m = a + b
            total[m] = total[m] + c * d if m in total else c * d
    return {m: c for m, c in total.items() if c}


def read(formulas: Sequence[Term]) -> list[Relation]:
    return [
        Relation(p, kind, k, bool(j), nonzero)
        for k, formula in enumerate(formulas)
        for j, (p, kind, nonzero) in enumerate(_readings(formula))
    ]


@lru_cache(maxsize=1 << 14)
def _readings(formula: Term) -> list[tuple[Poly, str, frozenset[Term]]]:
    """The relation, and then its rounding if that says more."""
    found = scalar_relation(formula)
    assert found is not None
    (p, kind), rounded = found, tightened(*found)
    gains = rounded[0] is not p and (kind == "gt" or P.scale(rounded[0], P.leading(p) / P.leading(rounded[0])) != p)
    return [
        (q, kind, nonzero_factors(q) if kind in ("gt", "ne") and len(q) <= 40 else frozenset())
        for q, kind in ([found, rounded] if gains else [found])
    ]


class Search:
    """Grows a set of columns from the relations in `seeds`."""

    def __init__(self, relations: Sequence[Relation], seeds: Collection[int], budget: Budget) -> None:
        self.relations, self.budget = relations, budget
        self.monomials = Monomials(relations)
        self.singles = [Generator({0: fmpq(1)}, (), False, True, 0)]
        of_signs = {number for _, number in self.monomials.signs.values()}
        for k, (p, kind, place, *_) in enumerate(relations):
            packed = self.monomials.pack(p)
            sign_only = k in of_signs
            if kind == "ne":
                packed = _times(packed, packed) if len(packed) <= 8 else {}
            if (packed or kind == "gt") and (place in seeds or not sign_only):
                self.singles.append(Generator(packed, (k,), kind == "eq", kind in ("gt", "ne"), 0))
                self.singles += self._cleared(k) if kind != "ne" and not sign_only else []
        self.columns: dict[Column, None] = {}
        self.seeds = [g for g in self.singles[1:] if relations[g.factors[0]].place in seeds]
        self.needs: set[tuple[int, bool]] = set()
        self.met: set[int] = set()
        self.pairs: dict[int, list[tuple[Generator, bool]]] = {}
        self.queue: list[tuple[float, int, tuple[Generator, int, int]]] = []  # few of these become columns
        self.offered: set[tuple[Generator, int, int]] = set()

    def _cleared(self, k: int) -> list[Generator]:
        """The relation without its compound denominators, if it has any."""
        p, kind, *_ = self.relations[k]
        monomials, base = self.monomials, 0
        while found := [a for a in quotients(p) if a.digest in monomials.shift and a in monomials.nonzero]:
            y = max(found, key=lambda a: a.size)
            times = max(dict(m).get(y.digest, 0) for m in p)
            extra = int(times % 2 and y.digest not in monomials.signs)
            p = P.multiply(without(p, y), P.power(poly(y.args[1]), extra))
            base -= int(times + extra) << monomials.shift[y.digest]
        if not base or not p or len(p) > 150 or not monomials.strict(base):
            return []
        sign = monomials.sign(base)
        return [Generator(monomials.pack(P.scale(p, sign)), (k,), kind == "eq", kind == "gt", 0, base, sign)]

    def admits(self, generator: Generator, multiplier: int) -> bool:
        return True

    def linear(self) -> None:
        """Each relation once, and the sign of each monomial."""
        for g in self.singles:
            for sign in (1, -1) if g.equation else (1,):
                self.columns[Column(g, 0, sign)] = None
        for m in dict.fromkeys(m for g in self.singles for m in g.poly):
            if sign := self.monomials.sign(m):
                self.columns[Column(self.singles[0], m, sign)] = None

    def start(self) -> None:
        inequalities = [g for g in self.singles if not g.equation and 1 < len(g.poly) <= 12]
        inequalities.sort(key=lambda g: (g not in self.seeds, len(g.poly)))
        for f, g in combinations_with_replacement(inequalities[:24], 2):
            pair = Generator(
                _times(f.poly, g.poly), f.factors + g.factors, False, f.strict and g.strict, 1.5, f.base + g.base
            )
            for own, upright in ((pair.up, True), (pair.down, False)):
                for m in own:
                    self.pairs.setdefault(m, []).append((pair, upright))
        support = self.monomials.support
        self.terms = [(g, m, 1 if c > _ZERO else -1, support(m)) for g in self.singles[1:] for m, c in g.poly.items()]
        for g in self.seeds:
            self._offer(g, 0, True, -10)
            self._offer(g, 0, False, -10)
            for key in dict.fromkeys(key for m in g.poly for key, _ in self.monomials.fields(m)):
                if ATOMS[key].op in ("norm", "sqrt", "abs", "frobenius", "opnorm"):  # multiplying by these squares it
                    self._offer(g, 1 << self.monomials.shift[key], True, 0.5)

    def _offer(self, g: Generator, multiplier: int, upright: bool, cost: float) -> None:
        """Queue g·multiplier, or its negative if not `upright`, provided that it is known not to be negative."""
        sign = 1 if upright else -1
        if g.equation or self.monomials.sign(multiplier) == sign:
            self._queue(g, multiplier, sign, cost)

    def _queue(self, g: Generator, multiplier: int, sign: int, cost: float) -> None:
        if (column := (g, multiplier, sign)) not in self.offered and self.admits(g, multiplier):
            self.offered.add(column)
            new, met = 0, self.met
            for m in g.poly:
                new += m + multiplier not in met
            price = cost + g.cost + 0.35 * self.monomials.degree(multiplier) + 0.7 * min(new, 4) + 0.05 * new
            heapq.heappush(self.queue, (price, len(self.offered), column))

    def _need(self, m: int, positive: bool, cost: float) -> None:
        monomials = self.monomials
        if monomials.sign(m) == (1 if positive else -1) and self.admits(self.singles[0], m):
            self.columns[Column(self.singles[0], m, 1 if positive else -1)] = None
            cost += 1
        kinds, support = monomials.kinds, monomials.support(m)
        for g, k, own, shared in self.terms:
            if (shared & support or k == 0) and (kind := kinds[m - k]) is not None:
                sign = own if positive else -own
                if sign == kind or g.equation:
                    self._queue(g, m - k, sign, cost + (k == 0 and m != 0))
        steps = [
            (e if key in monomials.positive else 1 if e > 0 else -1) << monomials.shift[key]
            for key, e in monomials.fields(m)
        ]
        for q in {
            0: None,
            m: None,
            **dict.fromkeys(steps),
            **dict.fromkeys(map(sum, combinations_with_replacement(steps, 2))),
        }:
            if m - q in self.pairs and (kind := kinds[q]):
                for g, upright in self.pairs[m - q]:
                    if (upright == positive) == (kind > 0):
                        self._queue(g, q, kind, cost)

    def grow(self, size: int) -> bool:
        """Up to so many columns. False if there were no more to add."""
        before, offered = len(self.columns), len(self.offered)
        while self.queue and len(self.columns) < size and len(self.offered) < 25 * size:
            cost, _, (g, shift, sign) = heapq.heappop(self.queue)
            self.columns[Column(g, shift, sign)] = None
            for k, c in g.poly.items():
                if (need := (k + shift, (c > _ZERO) != (sign > 0))) not in self.needs:
                    self.needs.add(need)
                    self.met.add(need[0])
                    self._need(*need, max(cost, 0))
        self.budget.spend((len(self.offered) - offered) / 100)
        return len(self.columns) > before

    def is_strict(self, column: Column) -> bool:
        return column.generator.strict and self.monomials.strict(column.multiplier)

    def useful(self) -> list[Column]:
        """Without the columns that have a monomial which no other can cancel."""
        columns = [(column, *_signed(*column)) for column in self.columns]
        while True:
            up, down = (set().union(*[column[k] for column in columns]) for k in (1, 2))
            kept = [column for column in columns if down.issuperset(column[1]) and up.issuperset(column[2])]
            if len(kept) == len(columns):
                return [column[0] for column in kept]
            columns = kept

    def solve(self) -> list[tuple[Column, Rational]] | None:
        columns = self.useful()
        self.budget.spend(0.3 + len(self.columns) / 100)
        if not any(map(self.is_strict, columns)):
            return None
        self.budget.spend(1 + len(columns) / 25)
        matrix = [
            dict(column.entries()) | ({"strict": fmpq(1)} if self.is_strict(column) else {}) for column in columns
        ]
        costs = [
            1 + c.generator.cost + len(c.generator.poly) / 4 + self.monomials.degree(c.multiplier) for c in columns
        ]
        weights = nonnegative_solution(matrix, "strict", costs, self.budget)
        return weights and [(columns[k], w) for k, w in weights.items()]  # type: ignore[return-value]

    def summand(self, column: Column, weight: Rational) -> tuple[Rational, list[int], Term]:
        g, monomials = column.generator, self.monomials
        fields = list(monomials.fields(column.multiplier + g.base))
        if g.equation:
            return weight, list(g.factors), column.sign * g.base_sign * monomials.term(fields)
        numbers: list[int] = list(g.factors)
        halves: list[tuple[bytes, P.Exponent]] = []
        for key, e in fields:
            if key in monomials.positive:
                halves.append((key, Fraction(e, 2)))
                continue
            halves.append((key, e // 2))
            if e % 2:
                numbers.append(monomials.signs[key][1])
                weight /= abs(P.leading(self.relations[numbers[-1]].poly))
        return weight, numbers, monomials.term(halves)

    def certificate(self, formulas: Sequence[Term], summands: list[tuple[Rational, list[int], Term]]) -> Theorem:
        """The theorem that the formulas which these summands use cannot all hold."""
        used = {k for _, numbers, _ in summands for k in numbers}
        divisors = [f for _, _, q in summands for f in sorted(nonzero_factors(poly(q)), key=lambda f: f.digest)]
        divisors += [a for k in sorted(used) for a in P.atoms(self.relations[k].poly) if a.op == "div"]
        for f in divisors:  # grows: a denominator may have denominators
            divisors += [f.args[1]] if f.op == "div" else [a for a in P.atoms(poly(f)) if a.op == "div"]
        used |= {self.monomials.nonzero[f] for f in divisors if f in self.monomials.nonzero}
        places = sorted({self.relations[k].place for k in used})
        number = {k: places.index(self.relations[k].place) + len(places) * self.relations[k].rounded for k in used}
        return arith(
            [formulas[place] for place in places],
            [(T.num(P.fraction(w)), [number[k] for k in numbers], q) for w, numbers, q in summands],
        )


def contradiction(
    formulas: Sequence[Term], seeds: Collection[int], sizes: Sequence[int], budget: Budget
) -> Theorem | None:
    """That some of the relations cannot all hold: first linearly, then with up to each number of products in turn.

    A question that was asked before costs the budget what it did then, so that no outcome depends on earlier work.
    """
    question = (tuple(formulas), tuple(seeds), tuple(sizes))
    if answer := _ANSWERS.get(question):  # one look-up, for another thread may clear the table
        found, cost = answer
        budget.spend(cost)
        return found
    if len(_ANSWERS) > 1 << 15:
        _ANSWERS.clear()
    before = budget.left
    found = _search(*question, budget)
    _ANSWERS[question] = found, round(before - budget.left, 6)
    return found


def _search(formulas: Sequence[Term], seeds: Collection[int], sizes: Sequence[int], budget: Budget) -> Theorem | None:
    search = Search(read(formulas), seeds, budget)
    search.linear()
    found = search.solve()
    if found is None and sizes:
        search.start()
        base = len(search.columns)
        for size in sizes:
            if not search.grow(base + size) or (found := search.solve()):
                break
    return search.certificate(formulas, [search.summand(*part) for part in found]) if found else None
