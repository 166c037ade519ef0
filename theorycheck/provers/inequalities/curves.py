"""The sign of a function of one variable, as one would sketch its graph.

The line is cut at the zeros and around the turning points. Ball arithmetic serves where the function is well above 0.
Elsewhere it is monotone, and its slope is a function of the same kind, so a zero of any order is reached in the end.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import ball
from theorycheck.kernel.proof.calculus import differential
from theorycheck.kernel.proof.polynomial import ATOMS, Poly
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Rejected, Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, lam, make
from theorycheck.logic.types import REAL
from theorycheck.numeric.values import Array
from theorycheck.provers.algebra.positivity import by_powers_of
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.algebra.regions import Region, combined, inequality
from theorycheck.provers.core import points
from theorycheck.provers.core.samples import estimate
from theorycheck.provers.core.tactics import congruence, follows, weakened
from theorycheck.provers.facts.signs import from_relations
from theorycheck.provers.inequalities.constants import exactly, sign_of
from theorycheck.provers.inequalities.ends import from_the_limit
from theorycheck.provers.inequalities.intervals import simplest
from theorycheck.provers.inequalities.monotone import zeros
from theorycheck.provers.inequalities.slopes import along, bound_on, calls, implied

FEW_BOXES, MANY_BOXES = 60, 1500
MAX_CUTS = 5  # one inside another


class End(NamedTuple):
    place: Term
    value: float
    known: Theorem | None  # that the variable lies on the inner side. None at infinity


def _float(t: Term) -> float:
    return float(np.ravel(points.value(t, {}))[0])


def _candidates(region: Region, x: Term) -> Iterator[Term]:
    """Constants that may bound x: those of the linear facts, and the roots of a polynomial one."""
    yield T.ZERO
    for q in (read(fact)[0] for fact in region.facts):
        constant = {m: c for m, c in q.items() if not P.monomial_term(m).free}
        linear = [c for m, c in q.items() if len(m) == 1 and m[0][1] == 1 and ATOMS[m[0][0]].op == "var"]
        if len(linear) + len(constant) == len(q):
            yield from (P.to_term(P.scale(constant, -1 / c)) for c in linear)
        elif P.atoms(q) == [x]:
            powers = by_powers_of(q, x)
            roots = np.roots([float(powers.get(k, {}).get((), 0)) for k in range(max(powers), -1, -1)])
            real = (Fraction(r.real).limit_denominator(10**4) for r in roots if abs(r.imag) < 1e-12)
            yield from (T.num(r + k * Fraction(1, 10**4)) for r in real for k in (0, 1, -1))


def _end(region: Region, x: Term, side: int) -> End:
    """The lower end if `side` is 1."""
    own = [(b[0], t) for t in region.facts if (b := bound_on(t, x)) and b[1] == side and not b[0].free]
    ends = [End(place, _float(place), t) for place, t in own] + [End(T.OO, -side * math.inf, None)]
    best = max(ends, key=lambda e: (side * e.value, bool(e.known and read(e.known)[1] == "gt")))
    tied = [t for t in region.facts if x in t.formula.free and not any(t is fact for _, fact in own)]
    if any(t.formula.free != {x} or not bound_on(t, x) for t in tied):
        for place in sorted(dict.fromkeys(_candidates(region, x)), key=lambda c: -side * _float(c)):
            gap = poly(side * (x - place))
            closed = best.known is not None and read(best.known)[1] == "ge" and _float(place) == best.value
            nearer = (closed or side * _float(place) > side * best.value) and region.seems(gap)
            if nearer and (found := implied(region, gap, region.facts)):
                return End(place, _float(place), found)
    return best


def _grid(lo: float, hi: float, reach: int) -> Array:
    """Points on every scale from each end, up to 10 to the power `reach`."""
    width = hi - lo
    if not width > 0:
        return np.zeros(0)
    if math.isinf(width):
        base = lo if math.isfinite(lo) else hi if math.isfinite(hi) else 0.0
        far = np.concatenate(
            [np.logspace(-5, 2, 90), np.linspace(0.02, 12, 200), np.logspace(2, reach, 3 * reach + 40)]
        )
        found = np.concatenate([base + far * (1 + abs(base)), base - far * (1 + abs(base))])
    else:
        near = np.geomspace(1e-5 * min(width, 1 + min(abs(lo), abs(hi))), width / 2, 90)
        found = np.concatenate([np.linspace(lo, hi, 241), lo + near, hi - near])
    return np.unique(found[(lo < found) & (found < hi)])


def _recognised(value: float) -> Iterator[Term]:
    """Simple constants near a float."""
    forms = [(value, lambda q: q), (value / math.pi, lambda q: q * T.PI)]
    forms += [(value * value, lambda q: (1 if value > 0 else -1) * make("sqrt", q))]
    forms += [(math.log(value), lambda q: make("exp", q))] if value > 0 else []
    forms += [(math.exp(value), lambda q: make("log", q))] if abs(value) < 8 else []
    for ratio, form in forms:
        if abs((q := Fraction(ratio).limit_denominator(64)) - ratio) < 2e-4 * (1 + abs(ratio)):
            yield normal(form(T.num(q)))


@dataclass
class _Curve:
    """That p is positive, or not negative, between two ends."""

    outer: Region
    p: Poly
    strict: bool
    x: Term
    lo: End
    hi: End
    cuts: int = 0

    @cached_property
    def region(self) -> Region:
        at = {self.x: _grid(self.lo.value, self.hi.value, 5)}
        blank = Region(self.outer.ctx, [], at, self.outer.rules, nesting=self.outer.nesting)
        return blank.among([end.known for end in (self.lo, self.hi) if end.known])

    @cached_property
    def grid(self) -> Array:
        return _grid(self.lo.value, self.hi.value, 60)

    @cached_property
    def term(self) -> Term:
        return P.to_term(self.p)

    @cached_property
    def slope(self) -> Term:
        return normal(differential(lam(self.x, self.term), self.x, ONE)[1])

    def _signs(self, t: Term, xs: Array) -> Array:
        """0 where floats cannot tell."""
        self.outer.ctx.budget.spend(1 + t.size / 60)
        value, error = estimate(t, {self.x: xs})
        return np.where(abs(value) > error, np.sign(value), 0) + 0 * xs

    def _at(self, place: Term) -> int | None:
        return sign_of(T.substitute(self.term, {self.x: place}))

    def _is_easy(self, end: End) -> bool:
        return end.known is not None and self._at(end.place) == 1

    def _turns(self) -> tuple[int, list[float]]:
        """The sign of the slope at first, and where it changes."""
        signs = self._signs(self.slope, self.grid)
        xs, signs = self.grid[signs != 0], signs[signs != 0]
        found = []
        for k in np.flatnonzero(signs[1:] != signs[:-1])[:12]:
            a, b = xs[k], xs[k + 1]
            for _ in range(3):
                finer = np.linspace(a, b, 200)
                j = int(np.argmax(points.value(self.slope, {self.x: finer}) * signs[k] <= 0)) or 199
                a, b = finer[j - 1], finer[j]
            found.append(float(a + b) / 2)
        return int(signs[0]) if len(signs) else 0, found

    def _variation(self, xs: Array) -> Array:
        """How far ball arithmetic overestimates between neighbouring points: each factor varies on its own."""
        total = np.zeros(len(xs) - 1)
        with np.errstate(all="ignore"):
            atoms = {a.digest: points.value(a, {self.x: xs}) + 0 * xs for a in P.atoms(self.p)}
            for m, c in self.p.items():
                factors = [atoms[key] ** float(e) for key, e in m]
                sizes = [np.fmax(abs(f[1:]), abs(f[:-1])) for f in factors]
                for k, f in enumerate(factors):
                    total = total + abs(float(c) * np.diff(f)) * math.prod(sizes[:k] + sizes[k + 1 :])
        return total

    def _boxes(self) -> float:
        xs = np.concatenate([[self.lo.value], self.grid, [self.hi.value]])
        values = abs(points.value(self.term, {self.x: xs}))
        with np.errstate(all="ignore"):
            return float(np.nan_to_num(np.sum(self._variation(xs) / np.fmin(values[1:], values[:-1])), nan=np.inf))

    def _by_boxes(self, count: float) -> Theorem | None:
        known, box = [], []
        for end, side in ((self.lo, 1), (self.hi, -1)):
            assert end.known is not None
            place = end.place
            if T.rational(place) is None:
                place = T.num(simplest(*sorted(end.value - side * k * (1e-9 + 1e-12 * abs(end.value)) for k in (1, 9))))
                known.append(ball(T.gt(side * (end.place - place), 0), [], 128, 1))
            box.append(T.num(T.rational(place) or 0))
            known.append(end.known)
        inside = [implied(self.region, poly(gap), known) for gap in (self.x - box[0], box[1] - self.x)]
        weak = [t and weakened(t) for t in inside]
        self.outer.ctx.budget.spend(2 + count * self.term.size / 40)
        try:
            cover = ball(inequality(self.p, self.strict), [(self.x, box[0], box[1])], 96, int(12 * count) + 150)
        except Rejected:
            self.outer.ctx.budget.spend((2 * count + 30) * self.term.size / 40)
            return None
        return follows(inequality(self.p, self.strict), cover, *filter(None, weak)) if all(weak) else None

    def _cut(self, places: Sequence[Term]) -> Theorem | None:
        """Each piece has its lower end."""
        if not places or self.cuts >= MAX_CUTS:
            return None
        above = [End(c, _float(c), logic.assume(T.ge(self.x, c))) for c in places]
        below = [End(c, _float(c), logic.assume(T.lt(self.x, c))) for c in places]
        cases = []
        for lo, hi in zip([self.lo, *above], [*below, self.hi], strict=True):
            if (found := replace(self, lo=lo, hi=hi, cuts=self.cuts + 1).proof()) is None:
                return None
            for end in (end for end in (lo, hi) if end.known and end is not self.lo and end is not self.hi):
                found = logic.discharge(end.known.formula, found)  # type: ignore[union-attr]
            cases.append(found)
        return follows(inequality(self.p, self.strict), *cases)

    def _inside(self, values: Sequence[float | Fraction]) -> list[Term]:
        return [T.num(Fraction(c)) for c in sorted(set(values)) if self.lo.value < c < self.hi.value]

    def _oscillates(self, side: int) -> bool:
        xs = self.grid[::-side][-2:]
        angles = (call.args[0] for call in calls(self.p) if call.op in ("sin", "cos"))
        return any(not np.all(abs(points.value(u, {self.x: xs})) < 1e3) for u in angles)

    def _by_amplitudes(self, side: int) -> Theorem | None:
        """Towards an end at which sin and cos go on turning, they are worth no more than their bounds."""
        waves = {a.digest for a in P.atoms(self.p) if a.op in ("sin", "cos") and a.free}
        gaps: list[tuple[Poly, Poly]] = []
        for m, c in self.p.items():
            wave = {tuple(item for item in m if item[0] in waves): P.rational(1)}
            size = {tuple(item for item in m if item[0] not in waves): c}
            if wave != P.UNIT:
                sign = int(self._signs(P.to_term(size), self.region.at[self.x])[::side][:60].sum() >= 0) * 2 - 1
                square = sign > 0 and all(e % 2 == 0 for _, e in max(wave))
                gaps.append((P.scale(size, sign), wave if square else P.add(P.UNIT, P.scale(wave, sign))))
        rest = P.subtract(self.p, P.add(*(P.multiply(*gap) for gap in gaps)))
        signs = [self._signs(P.to_term(q), self.grid) for q in (rest, *(size for size, _ in gaps))]
        bad = self.grid[np.min(signs, axis=0) < 0][::side]
        if len(bad):
            end = (self.lo, self.hi)[side < 0].value
            far = bad[0] - side * (1 + abs(bad[0])) / 2 if math.isinf(end) else (end + bad[0]) / 2
            return self._cut(self._inside([simplest(*sorted((bad[0], far)))])) if abs(far) < 1e4 else None
        known = [self.region.sign(rest, self.strict)]
        known += [known[0] and self.region.sign(q) for gap in gaps for q in gap]
        products = ((ONE, [2 * k + 2, 2 * k + 3], ONE) for k in range(len(gaps)))
        goal, proofs = inequality(self.p, self.strict), list(filter(None, known))
        return combined(goal, proofs, (ONE, [0], ONE), (ONE, [1], ONE), *products) if gaps and all(known) else None

    def _monotone(self, direction: int) -> Theorem | None:
        end = self.lo if direction > 0 else self.hi
        if end.known is None or self._at(end.place) is None:
            place = end.place if end.known else None
            return from_the_limit(self.region, self.p, self.strict, self.x, place, direction)
        far = self.hi if direction > 0 else self.lo
        flat = far.known and sign_of(T.substitute(self.slope, {self.x: far.place})) != direction
        if flat and not self._is_easy(end):  # or the slopes would hand the trouble from end to end
            return self._cut(self._inside([simplest(self.lo.value, self.hi.value)]))
        return along(self.region, self.p, self.strict, self.x, end.place, direction)

    def _zero_near(self, turn: float) -> Term | None:
        if not points.value(self.term, {self.x: np.array([turn])})[0] < 1e-9:
            return None
        exact = [c for c in zeros(self.slope, self.x) if abs(_float(c) - turn) < 1e-3]
        return next((c for c in (*_recognised(turn), *exact) if self._at(c) == 0), None)

    def _around(self, turn: float, room: float) -> list[Fraction]:
        """The ends of a piece about a turning point that takes few boxes."""
        xs = turn + 1e-7 * room * np.array([-1.0, 1.0])
        steepness = self._variation(xs)[0] / (xs[1] - xs[0])
        width = min(6 * abs(points.value(self.term, {self.x: xs})[0]) / (steepness + 1e-300), room)
        if not width > 1e-13 * abs(turn):
            return []
        return [simplest(turn - width, turn - width / 2), simplest(turn + width / 2, turn + width)]

    def _at_a_point(self) -> Theorem | None:
        goal, place = inequality(self.p, self.strict), self.lo.place
        ends = [end.known for end in (self.lo, self.hi) if end.known]
        if empty := from_relations(goal, ends, (), self.outer.ctx.budget):
            return empty
        same = from_relations(T.eq(self.x, place), ends, (), self.outer.ctx.budget)
        there = same and exactly(self.outer, poly(T.substitute(self.term, {self.x: place})), self.strict)
        return follows(goal, same, there, congruence(goal, self.x, place)) if same and there else None

    def proof(self) -> Theorem | None:
        if not len(self.grid):
            return self._at_a_point()
        easy = self._is_easy(self.lo), self._is_easy(self.hi)
        count = self._boxes() if all(easy) else math.inf
        if count < FEW_BOXES and (found := self._by_boxes(count)):
            return found
        for side in (side for side in (1, -1) if not easy[side < 0] and self._oscillates(side)):
            return self._by_amplitudes(side)
        direction, turns = self._turns()
        if exact := [c for c in map(self._zero_near, turns) if c and self.lo.value < _float(c) < self.hi.value]:
            return None if self.strict else self._cut(exact)
        if not turns:
            found = self._monotone(direction or (1 if easy[1] or not self.hi.known else -1))
        elif all(easy):
            places = [self.lo.value, *turns, self.hi.value]
            gaps = [b - a for a, b in pairwise(places)]
            cuts = [c for k, turn in enumerate(turns) for c in self._around(turn, min(gaps[k : k + 2]) / 2)]
            found = self._cut(self._inside(cuts)) if len(turns) <= 4 or count > MANY_BOXES else None
        else:
            ends = ((self.lo.value, turns[0], -1), (self.hi.value, turns[-1], 1))
            beside = (
                sorted((turn, end if math.isfinite(end) else turn + side * (1 + abs(turn))))
                for (end, turn, side), plain in zip(ends, easy, strict=True)
                if not plain
            )
            return self._cut(self._inside([simplest(*pair) for pair in beside]))
        return found or (self._by_boxes(count) if FEW_BOXES <= count < MANY_BOXES else None)


def by_sketching(region: Region, p: Poly, strict: bool) -> Theorem | None:
    variables = P.to_term(p).free
    if len(variables) != 1 or not calls(p) or (x := next(iter(variables))).type != REAL:
        return None
    curve = _Curve(region, p, strict, x, _end(region, x, 1), _end(region, x, -1))
    return curve.proof() if curve.region.seems(p) else None


def crossings(region: Region, p: Poly) -> Iterator[Poly]:
    """x − c, for each simple constant c at which a function of one variable changes its sign."""
    whole = P.to_term(p)
    for x in whole.free if len(whole.free) == 1 else ():
        xs = np.sort(region.at[x])
        signs = np.sign(points.value(whole, {x: xs}))
        for k in np.flatnonzero(signs[1:] * signs[:-1] < 0)[:8]:
            finer = np.linspace(xs[k], xs[k + 1], 5000)
            near = float(finer[np.argmin(abs(points.value(whole, {x: finer})))])
            yield from (poly(x - c) for c in _recognised(near) if sign_of(T.substitute(whole, {x: c})) == 0)
