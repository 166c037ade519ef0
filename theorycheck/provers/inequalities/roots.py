"""A sum of roots, term by term: each is bounded by a rational function that touches it where all variables are equal.

A guide w for the root t gives AM–GM, t ≤ (t²/w + w)/2, and the same for 1/t. Added up, these are the inequalities of
Cauchy–Schwarz, Hölder and Jensen. Floats choose the guide.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, product

import numpy as np

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.calculus import differential
from theorycheck.kernel.proof.polynomial import ATOMS, Monomial, Poly
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term
from theorycheck.numeric.values import Array
from theorycheck.provers.algebra.constraints import by_degree, homogenised, normalisations
from theorycheck.provers.algebra.positivity import order
from theorycheck.provers.algebra.powers import constant_root
from theorycheck.provers.algebra.regions import Region, combined, inequality
from theorycheck.provers.core import points
from theorycheck.provers.core.polynomials import by_monomials
from theorycheck.provers.facts.scalars import cancelled
from theorycheck.provers.facts.signs import net_powers, quotient

Guide = Callable[[Term], "Term | None"]  # for one root


@dataclass(frozen=True, eq=False)
class Radical:
    """A product of powers of roots, with its coefficient and the sign of that."""

    monomial: Monomial
    coefficient: Poly
    side: int

    @property
    def factors(self) -> list[tuple[Term, int]]:
        atoms = ((ATOMS[key], int(e)) for key, e in self.monomial)
        return [(a.args[1], -e) if a.op == "div" else (a, e) for a, e in atoms]

    @property
    def order(self) -> int:
        return math.lcm(*(order(root) for root, _ in self.factors))

    @property
    def power(self) -> Term:
        return math.prod((root.args[0] ** (e * self.order // order(root)) for root, e in self.factors), start=ONE)

    def guided(self, guide: Guide) -> Term | None:
        parts = [(guide(root), e) for root, e in self.factors]
        return math.prod((w**e for w, e in parts if w), start=ONE) if all(w for w, _ in parts) else None


def _is_radical(a: Term) -> bool:
    return bool(a.free and order(a.args[1] if a.op == "div" else a))


def _simple(x: float) -> Fraction:
    exact = Fraction(x).limit_denominator(20_000)
    return exact if abs(exact - x) <= 1e-11 * abs(x) else Fraction(x).limit_denominator(50)


def _form(region: Region, root: Term) -> Poly:
    """The radicand, made homogeneous if an equation allows it."""
    p = poly(root.args[0])
    for fact, _, high, low in normalisations(region):
        if fact.formula.op == "eq" and (c := P.as_constant(low)) and (found := homogenised(p, high, low)):
            return P.scale(found[0], 1 / c ** found[2])
    return p


def _mean(region: Region, among: Term | None, root: Term) -> Term | None:
    """A power of the sum of the variables, of the degree that the root has."""
    degrees = by_degree(_form(region, root))
    total = sum(points.variables(among or root), T.ZERO)
    power = total ** Fraction(max(degrees), order(root))
    known = {a for a in T.subterms(among) if order(a)} if among else set()  # no new root may come in
    return power if len(degrees) == 1 and all(a in known for a in P.atoms(poly(power)) if order(a)) else None


def _tangent(centre: points.Points, root: Term) -> Term | None:
    """The tangent of the root, up to a factor."""
    radicand, tangent = root.args[0], T.num(order(root))
    for x in points.variables(radicand):
        slope = points.value(differential(T.lam(x, radicand), x, ONE)[1] / radicand, centre).item(0)
        if not math.isfinite(slope):
            return None
        tangent = tangent + _simple(slope) * (x - _simple(centre[x].item(0)))
    return tangent


def _monomial_root(m: Monomial, k: int) -> Poly | None:
    return None if any(e % k for _, e in m) else {P.raised(m, Fraction(1, k)): P.rational(1)}


def _termwise(region: Region, root: Term) -> Term | None:
    """The power mean inequality: the roots of the terms, with their weights."""
    parts = [(_monomial_root(m, order(root)), c) for m, c in _form(region, root).items()]
    return P.to_term(P.add(*(P.scale(m, c) for m, c in parts if m))) if all(m for m, _ in parts) else None


def _paired(region: Region, crossed: bool, root: Term) -> Term | None:
    """Cauchy–Schwarz for a product of two sums of squares. Like terms are paired first, or else last."""
    powers = quotient(_form(region, root))[1]
    if order(root) != 2 or [e for _, e in powers] != [1, 1] or len(powers[0][0]) != len(powers[1][0]):
        return None
    (f, _), (g, _) = powers
    first, second = (sorted(own, key=lambda m: (m not in f or m not in g, m)) for own in (f, g))
    pairs = zip(first, second[::-1] if crossed else second, strict=True)
    parts = [(_monomial_root(P.times(m, n), 2), f[m] * g[n]) for m, n in pairs]
    if not all(m and c > 0 for m, c in parts):
        return None
    return P.to_term(P.add(*(P.multiply(m, constant_root(c, 2)) for m, c in parts if m)))


def _guides(region: Region, radicals: list[Radical], rest: Poly, centre: points.Points) -> Iterator[list[Term | None]]:
    """One for each radical, up to a constant factor."""
    whole = P.to_term(P.add(rest, *(P.multiply(r.coefficient, {r.monomial: P.rational(1)}) for r in radicals)))
    yield [ONE for _ in radicals]
    for guide in (
        partial(_termwise, region),
        partial(_paired, region, False),
        partial(_paired, region, True),
        partial(_mean, region, whole),
        partial(_mean, region, None),
        partial(_tangent, centre),
    ):
        yield [radical.guided(guide) for radical in radicals]
    total = P.to_term(rest) if rest else ONE
    yield [total / P.to_term(P.add(*(r.coefficient for r in radicals)))] * len(radicals)
    yield [total / P.to_term(radical.coefficient) for radical in radicals]


def _touching(radical: Radical, guide: Term | None, centre: points.Points) -> Term | None:
    """The multiple of the guide that equals the radical at the centre."""
    k = radical.order
    ratio = points.value(P.monomial_term(radical.monomial) / guide, centre).item(0) if guide else 0.0
    if not guide or not 1e-6 < abs(ratio) < 1e6:
        return None
    exact = Fraction(abs(ratio) ** k).limit_denominator(20_000)
    if abs(exact / abs(ratio) ** k - 1) > 1e-11:
        return Fraction(ratio).limit_denominator(50) * guide
    return P.to_term(P.scale(constant_root(P.rational(exact), k), 1 if ratio > 0 else -1)) * guide


def _bound(radical: Radical, guide: Term, steps: int) -> Term:
    """Newton's steps from the guide. The last one ends on the side that the coefficient asks for."""
    k, power, w = radical.order, radical.power, guide
    for _ in range(steps):
        w = ((k - 1) * w + power / w ** (k - 1)) / k if radical.side < 0 else k * power * w / ((k - 1) * power + w**k)
    return w


def _factors(region: Region, radical: Radical) -> list[Term]:
    """Of the radical's square, each as often as it occurs, once an equation has made them homogeneous."""
    scales = [(high, low) for fact, _, high, low in normalisations(region) if fact.formula.op == "eq"]
    whole = ONE
    for factor, e in quotient(poly(radical.power))[1]:
        found = homogenised(factor, *scales[0]) if scales else None
        whole = whole * (P.to_term(found[0]) / P.to_term(scales[0][1]) ** found[2] if found else P.to_term(factor)) ** e
    net = net_powers(quotient(poly(whole))[1])
    return [f if e > 0 else 1 / f for f, e in net.items() for _ in range(abs(e))]


def _orbits(radicals: list[Radical], xs: list[Term]) -> list[dict[Radical, dict[Term, Term]]]:
    """The radicals that a shift of the variables carries into each other, with the shifts. Else those of one sign."""
    shifts = [dict(zip(xs, xs[k:] + xs[:k], strict=True)) for k in range(len(xs))]
    left, found = {r.monomial: r for r in radicals}, []
    while left:
        first = P.monomial_term(next(iter(left)))
        images = {max(poly(T.substitute(first, shift))): shift for shift in reversed(shifts)}
        if not images.keys() <= left.keys():
            return [{r: {} for r in radicals if r.side == side} for side in sorted({r.side for r in radicals})]
        found.append({left.pop(m): images[m] for m in [m for m in left if m in images]})
    return found


def _choices(
    region: Region,
    p: Poly,
    orbit: dict[Radical, dict[Term, Term]],
    guides: list[list[Term | None]],
    centre: points.Points,
) -> list[tuple[int, Array, dict[Radical, Term]]]:
    """The bounds on these radicals that floats see to hold and to leave p positive, with their steps and losses."""
    first, found = next(iter(orbit)), []
    factors = _factors(region, first) if first.order == 2 and len(orbit) > 1 and orbit[first] else []
    parts = (part for n in range(1, len(factors)) for part in combinations(factors, n)) if len(factors) <= 6 else ()
    halves = dict.fromkeys(math.prod(part, start=ONE) for part in parts if factors[0] in part)
    split: list[list[Term | None]] = [[T.substitute(w, shift) for shift in orbit.values()] for w in halves]
    room, error = region.floats(p)
    for own in [*guides, *split]:
        region.ctx.budget.spend(1)
        scaled = [w for r, guide in zip(orbit, own, strict=True) if (w := _touching(r, guide, centre))]
        for steps in (0, 1) if len(scaled) == len(orbit) else ():
            bounds = {r: _bound(r, w, steps) for r, w in zip(orbit, scaled, strict=True)}
            losses = [
                points.value(P.to_term(r.coefficient) * (P.monomial_term(r.monomial) - w), region.at)
                for r, w in bounds.items()
            ]
            if not any(np.any(loss < -error) for loss in [*losses, room - sum(losses)]):
                found.append((steps, sum(losses), bounds))
    return sorted(found, key=lambda choice: choice[0])[:8]


def _added(region: Region, p: Poly, strict: bool, bounds: list[Poly], radicals: list[Radical]) -> Theorem | None:
    gaps = [P.subtract({r.monomial: P.rational(1)}, bound) for r, bound in zip(radicals, bounds, strict=True)]
    relaxed = P.subtract(p, P.add(*(P.multiply(r.coefficient, gap) for r, gap in zip(radicals, gaps, strict=True))))
    wanted = [P.scale(q, r.side) for r, gap in zip(radicals, gaps, strict=True) for q in (gap, r.coefficient)]
    if not all(map(region.seems, [relaxed, *wanted])):
        return None
    known = []
    for q in [relaxed, *wanted]:
        if (found := region.sign(q, strict and q is relaxed)) is None:
            return None
        known.append(found)
    products = ((ONE, [2 * k + 2, 2 * k + 3], ONE) for k in range(len(radicals)))
    return combined(inequality(p, strict), known, (ONE, [0], ONE), (ONE, [1], ONE), *products)


def by_touching(region: Region, p: Poly, strict: bool) -> Theorem | None:
    groups = by_monomials(p, _is_radical)
    rest = groups.pop((), {})
    distinct = {s for m in groups for s in T.subterms(P.monomial_term(m)) if order(s) and s.free}
    if len(groups) < 3 or len(distinct) < 3 or len(P.to_term(p).free) < 2:
        return None
    radicals = [Radical(m, coefficient, region.side(coefficient)) for m, coefficient in groups.items()]
    if not all(radical.side for radical in radicals):
        return None
    centre = points.diagonal([t.formula for t in region.facts], inequality(p, strict))
    guides = [dict(zip(radicals, own, strict=True)) for own in _guides(region, radicals, rest, centre)]
    region = region.with_points(points.meeting([t.formula for t in region.facts], centre))  # rounding shows there
    orbits = _orbits(radicals, sorted(P.to_term(p).free, key=lambda x: x.data))
    each = [_choices(region, p, orbit, [[own[r] for r in orbit] for own in guides], centre) for orbit in orbits[:4]]
    room, error = region.floats(p)
    fitting = (c for c in product(*each) if not np.any(room - sum(loss for _, loss, _ in c) < -error))
    for chosen in sorted(fitting, key=lambda c: sum(steps for steps, _, _ in c))[: 6 * (len(orbits) <= 4)]:
        terms = {r: w for _, _, bounds in chosen for r, w in bounds.items()}
        region.ctx.budget.spend(2 * len(radicals))
        bounds = [poly(cancelled(terms[r]) or terms[r]) for r in radicals]
        if found := region.ctx.within(1500, partial(_added, region, p, strict, bounds, radicals)):
            return found
    return None
