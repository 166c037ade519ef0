"""A cyclic sum, term by term: each term is at least its share of the other side.

The shares differ from equal ones by N/D, where D is invariant and the shifts of N add up to 0. A linear program on
sample points finds the two polynomials. This is isolated fudging, as in a/√(a² + 8bc) ≥ aʳ/(aʳ + bʳ + cʳ).
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
from flint import fmpq_mat

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.calculus import differential
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, lam, make
from theorycheck.logic.types import REAL
from theorycheck.numeric.values import Array
from theorycheck.provers.algebra import rules
from theorycheck.provers.algebra.positivity import order
from theorycheck.provers.algebra.regions import Region, combined
from theorycheck.provers.core import points
from theorycheck.provers.core.context import Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.tactics import follows, slack
from theorycheck.provers.inequalities.estimating import is_algebraic
from theorycheck.provers.inequalities.slopes import is_smooth

Powers = tuple[int, ...]


def _variables(goal: Term) -> list[Term]:
    return sorted(goal.free, key=lambda x: x.data)


def _shifted(t: Term, xs: Sequence[Term], k: int = 1) -> Term:
    return T.substitute(t, dict(zip(xs, [*xs[k:], *xs[:k]], strict=True)))


def is_cyclic(ctx: Context, goal: Term) -> bool:
    """Whether it has several roots or denominators, and a shift of its three or more variables leaves it as it is."""
    xs = _variables(goal)
    if not 2 < len(xs) <= 5 or any(x.type != REAL for x in xs) or not is_algebraic(ctx, goal):
        return False
    awkward = sum(bool(t.free) and (t.op == "div" or bool(order(t))) for t in terms_of(goal))
    return awkward >= 3 and is_smooth(goal) and poly(_shifted(slack(goal), xs)) == poly(slack(goal))


def _terms(goal: Term, xs: Sequence[Term]) -> tuple[list[Term], Term] | None:
    """The ways to choose one term from each orbit, and what they must add up to over the shifts."""
    left = P.add(poly(slack(goal)))
    orbits: list[list[Poly]] = []
    for m, c in sorted(left.items()):
        orbit = [poly(_shifted(P.to_term({m: c}), xs, k)) for k in range(len(xs))]
        if m in left and any(a.args and a.free for a in P.atoms({m: c})) and orbit[0] != orbit[1]:
            if any(left.get(n) != d for member in orbit for n, d in member.items()):
                return None
            left = P.subtract(left, P.add(*orbit))
            orbits.append(orbit)
    # Terms with the same roots and denominators belong together.
    groups: dict[frozenset[Term], list[Poly]] = {}
    for orbit in orbits:
        marks = [frozenset(a for a in P.atoms(member) if a.args and a.free) for member in orbit]
        k = next((k for k, mark in enumerate(marks) if mark in groups), 0)
        before = groups.get(marks[k], [{}] * len(xs))
        groups[marks[k]] = [P.add(a, b) for a, b in zip(before, orbit[k:] + orbit[:k], strict=True)]
    if not 0 < len(groups) <= 2:
        return None
    first, *others = groups.values()
    return [P.to_term(P.add(first[0], *chosen)) for chosen in product(*others)], -P.to_term(left)


def _centre(region: Region, goal: Term, xs: Sequence[Term]) -> float:
    """The common value of the variables at which the goal is tightest."""
    level = points.diagonal([t.formula for t in region.facts], goal)[xs[0]].item(0)
    if any(len(t.formula.free) > 1 and t.formula.op == "eq" for t in region.facts):
        return float(level)
    levels = np.array([level, *(p / q for q in range(1, 7) for p in range(1, 25))])
    gaps = abs(points.value(slack(goal), dict.fromkeys(xs, levels)))
    return float(levels[np.argmax(gaps < 1e-11)])


def _scale(total: Term, term: Term, region: Region, xs: Sequence[Term]) -> Term:
    """An invariant of the size of the terms."""
    if poly(total):
        return total
    values = [points.value(term, {x: np.array([s * (1.3 + k**2)]) for k, x in enumerate(xs)}).item(0) for s in (1, 2)]
    degree = math.log2(values[1] / values[0]) if values[0] * values[1] > 0 else 0.0
    return sum(xs[1:], xs[0]) ** round(degree) if abs(degree - round(degree)) < 1e-9 else ONE


class _Ansatz:
    """The unknowns are the coefficients of N, and then that of each orbit in D. Monomials are 1 at the centre."""

    def __init__(self, n: int, degree: int, homogeneous: bool) -> None:
        every = product(range(degree + 1), repeat=n)
        self.monomials = [m for m in every if sum(m) == degree or (sum(m) < degree and not homogeneous)]
        self.orbits = sorted({tuple(sorted({m[k:] + m[:k] for k in range(n)})) for m in self.monomials})

    def row(self, values: dict[Powers, Array], excess: Array) -> list[Array]:
        """Of excess·D − N."""
        return [*(-values[m] for m in self.monomials), *(excess * sum(values[m] for m in o) for o in self.orbits)]

    def equations(self, slopes: Sequence[Fraction] | None) -> list[list[Fraction | int]]:
        """With the constant last. `slopes` are those of the excess at the centre, if it is 0 there."""
        blank = [0] * len(self.monomials)
        rows: list[list[Fraction | int]] = [[*blank, *map(len, self.orbits), 1]]
        rows += [[*(int(m in o) for m in self.monomials), *[0] * len(self.orbits), 0] for o in self.orbits]
        for k, slope in enumerate(slopes or (), 1):
            rows.append([*(m[0] - m[k] for m in self.monomials), *[0] * len(self.orbits), -slope])
        return rows


def _solution(ansatz: _Ansatz, rows: Array, room: Array, slopes: Sequence[Fraction] | None) -> list[Fraction] | None:
    """Simple rationals near the solution that leaves the most room."""
    from scipy.optimize import linprog

    exact, count = ansatz.equations(slopes), rows.shape[1]
    floats = np.array(exact, float)
    found = linprog(
        -np.eye(count + 1)[-1],
        np.column_stack([-rows, room]),
        np.zeros(len(rows)),
        np.column_stack([floats[:, :-1], np.zeros(len(floats))]),
        floats[:, -1],
        [(-50, 50)] * len(ansatz.monomials) + [(0, None)] * len(ansatz.orbits) + [(-1e-7, 1)],
    )
    if not found.success:
        return None
    echelon = fmpq_mat([[P.rational(c) for c in row] for row in exact]).rref()[0].tolist()
    for denominator in (6, 18, 60, 600):
        values = [Fraction(c).limit_denominator(denominator) for c in found.x[:-1]]
        for row in (list(map(P.fraction, row)) for row in echelon if any(row[:-1])):
            k = next(k for k, c in enumerate(row) if c)
            values[k] += row[-1] - sum(c * v for c, v in zip(row, values, strict=False))
        if np.all(rows @ np.array(values, float) > -1e-10):
            return values
    return None


def _shares(region: Region, goal: Term, excess: Term, xs: Sequence[Term]) -> Iterator[Term]:
    """Quotients N/D that floats see below the excess."""
    level = _centre(region, goal, xs)
    centre = dict.fromkeys(xs, np.array([level]))
    tight = abs(points.value(excess, centre).item(0)) < 1e-11
    rates = [level * points.value(differential(lam(x, excess), x, ONE)[1], centre).item(0) for x in xs]
    slopes = [Fraction(r - rates[0]).limit_denominator(2000) for r in rates[1:]] if np.isfinite(rates).all() else []
    if tight and (not slopes or any(abs(s - r + rates[0]) > 1e-9 for s, r in zip(slopes, rates[1:], strict=True))):
        return
    values, scaled = points.value(excess, region.at), np.array([region.at[x] / level for x in xs])
    tied = any(len(t.formula.free) > 1 and t.formula.op == "eq" for t in region.facts)
    homogeneous = tied or np.allclose(values, points.value(excess, {x: 2 * region.at[x] for x in xs}), equal_nan=True)
    unit = Fraction(1) if homogeneous else Fraction(level).limit_denominator(100)
    size = abs(scaled).sum(0) + (not homogeneous)
    room = ((scaled - scaled.mean(0)) ** 2).sum(0) / size**2 * (abs(scaled).min(0) / size) ** 2 * 100
    usable = np.isfinite(values)
    for degree in (1, 2, 3) if usable.sum() > 60 else ():
        ansatz = _Ansatz(len(xs), degree, homogeneous)
        powers = {m: np.prod(scaled ** np.array(m)[:, None], 0) / size**degree for m in ansatz.monomials}
        rows = np.array(ansatz.row(powers, values)).T[usable]
        region.ctx.budget.spend(15 + rows.size / 1000)
        weights = 1 / abs(rows).max(1, initial=1e-300)
        if found := _solution(ansatz, rows * weights[:, None], room[usable], slopes if tight else None):
            terms = {m: math.prod(((x / unit) ** e for x, e in zip(xs, m, strict=True)), start=ONE) for m in powers}
            above = sum((c * terms[m] for c, m in zip(found, terms, strict=False)), T.ZERO)
            below = (c * terms[m] for c, orbit in zip(found[len(terms) :], ansatz.orbits, strict=True) for m in orbit)
            yield normal(above) / normal(sum(below, T.ZERO))


def _added(region: Region, goal: Term, part: Term, xs: Sequence[Term]) -> Theorem | None:
    """One term is proved for all values of the variables, and so for their shifts."""
    known = {normal(t.formula): t for t in region.facts if t.formula.op != "ne"}
    kept = [t for t in known.values() if all(normal(_shifted(t.formula, xs, k)) in known for k in range(len(xs)))]
    premise = logic.assume(T.conj(*(t.formula for t in kept)))
    apart = replace(region, ctx=Context(region.ctx.solver, region.ctx.budget, path=region.ctx.path), facts=[])
    wanted = make("gt" if goal.op in ("lt", "gt") else "ge", part, 0)
    if (found := apart.among([follows(t.formula, premise) for t in kept]).proof(wanted)) is None:
        return None
    general, each = logic.discharge(premise.formula, found), []
    for x in reversed(xs):
        general = logic.generalize(x, general)
    for k in range(len(xs)):
        instance = general
        for x in (*xs[k:], *xs[:k]):
            instance = logic.specialize(instance, x)
        each.append(follows(_shifted(wanted, xs, k), instance, *kept))
    return combined(goal, each, *((ONE, [k], ONE) for k in range(len(xs) + 1)))


def by_shares(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    xs = _variables(goal)
    if (split := _terms(goal, xs)) is None:
        return None
    region, (choices, total) = Region.around(ctx, goal, rules.ALGEBRAIC), split
    for term in choices:
        scale, surplus = _scale(total, term, region, xs), term - total / len(xs)
        if not (side := region.side(poly(scale))):
            return None
        with np.errstate(all="ignore"):
            for share in _shares(region, goal, side * surplus / scale, xs):
                if found := ctx.within(400, partial(_added, region, goal, surplus - side * scale * share, xs)):
                    return found
    return None
