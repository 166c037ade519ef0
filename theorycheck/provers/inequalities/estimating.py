"""Inequalities between elementary functions, by rational bounds of rising order until algebra decides the rest."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import ATOMS, Monomial, Poly
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, make
from theorycheck.provers.algebra import positivity, rules
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.algebra.regions import Region, combined, inequality
from theorycheck.provers.core import points
from theorycheck.provers.core.context import SIDE, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import interval, is_numeric
from theorycheck.provers.core.tactics import cite, congruence, detach, follows, slack, split
from theorycheck.provers.inequalities import approximants, roots
from theorycheck.provers.inequalities.approximants import FUNCTIONS, Approximant

MAX_ORDER = 7


class Occurrence(NamedTuple):
    """The value of a function, and its coefficient in each power."""

    call: Term
    powers: dict[int, Poly]

    @property
    def distance(self) -> Term:
        return self.call.args[0] - int(self.call.op == "log")

    def slope(self, bound: Poly) -> Poly:
        """The difference quotient between the value and a bound on it."""
        own = poly(self.call)
        return P.add(
            *(
                P.product([c, P.power(own, j), P.power(bound, e - 1 - j)])
                for e, c in self.powers.items()
                for j in range(e)
            )
        )


def _is_call(a: Term) -> bool:
    return a.op in FUNCTIONS and bool(a.free)


def _is_buried(p: Poly) -> bool:
    """Whether a function stands in a denominator or under a root."""
    return any(not _is_call(a) and any(map(_is_call, T.subterms(a))) for a in P.atoms(p))


def is_exponential(atom: Term) -> bool:
    return atom.op == "exp" and bool(atom.free)


def exponential(m: Monomial) -> Monomial:
    return tuple(item for item in m if is_exponential(ATOMS[item[0]]))


def _outermost(p: Poly) -> Occurrence | None:
    atom = max(filter(_is_call, P.atoms(p)), key=lambda a: a.size, default=None)
    if atom is None or atom.op != "exp":
        return Occurrence(atom, positivity.by_powers_of(p, atom)) if atom else None
    own = max(exponential(m) for m in p if atom.digest in dict(m))
    exponent = normal(sum((e * ATOMS[key].args[0] for key, e in own), T.ZERO))
    coefficient = {tuple(item for item in m if item not in own): c for m, c in p.items() if exponential(m) == own}
    return Occurrence(make("exp", exponent), {1: coefficient})


def _gap(region: Region, approximant: Approximant, distance: Term, direction: int) -> Theorem | None:
    """That the function lies on one side of the approximant."""
    found = approximants.bounded(region, approximant, distance, direction)
    if found is None or approximant.op != "exp":
        return found
    denominator = approximant.denominator(distance)
    positive = region.sign(poly(denominator), True)
    gap = make("exp", distance) - approximant.numerator(distance) / denominator
    goal = T.ge(approximants.error_sign(approximant, direction) * gap, 0)
    return positive and combined(goal, [found, positive], (ONE, [0], ONE), (ONE, [1, 2], 1 / denominator))


def _relaxed(region: Region, p: Poly, strict: bool, n: int) -> Theorem | None:
    """With a bound of order n in place of each function. Order 0 has the constant bounds."""
    place = _outermost(p)
    if place is None or _is_buried(p):
        return region.sign(p, strict)
    direction = region.side(poly(place.distance))
    choices: list[tuple[int, Poly, Approximant | Theorem]] = []
    for fact in positivity.ranges(region, place.call):
        side = 1 if read(fact)[0].get(max(poly(place.call)), 0) > 0 else -1
        choices.append((side, P.subtract(poly(place.call), P.scale(read(fact)[0], side)), fact))
    for each in approximants.approximants(place.call.op, n) if n and direction else ():
        bound = poly(each.numerator(place.distance) / each.denominator(place.distance))
        choices.append((approximants.error_sign(each, direction), bound, each))
    for side, bound, source in choices:
        slope, gap = P.scale(place.slope(bound), side), P.scale(P.subtract(poly(place.call), bound), side)
        rest = P.subtract(p, P.multiply(slope, gap))
        if not (region.seems(slope) and region.seems(gap) and region.seems(rest)):
            continue
        main = _relaxed(region, rest, strict, n)
        factor = main and region.sign(slope)
        known = factor and (source if isinstance(source, Theorem) else _gap(region, source, place.distance, direction))
        if main and factor and known:
            summands = (ONE, [0], ONE), (ONE, [1], ONE), (ONE, [2, 3], ONE)
            return combined(inequality(p, strict), [main, factor, follows(inequality(gap, False), known)], *summands)
    return None


def by_approximants(region: Region, p: Poly, strict: bool) -> Theorem | None:
    place = _outermost(p)
    if place is None or _is_buried(p):
        return None
    if found := _relaxed(region, p, strict, 0):
        return found
    # The side of a bound changes at the centre, and the side that is wanted changes with the coefficient.
    cuts = [poly(a.args[0] - int(a.op == "log")) for a in P.atoms(p) if _is_call(a) and a.op != "exp"]
    cuts += [poly(place.distance), *([place.powers[1]] if max(place.powers) == 1 else [])]
    for cut in cuts:
        if not region.side(cut) and _outermost(cut) is None:
            return region.by_cases(cut, p, strict)
    return next(filter(None, (_relaxed(region, p, strict, n) for n in range(1, MAX_ORDER + 1))), None)


def _log_of_product(region: Region, whole: Term, a: Term, b: Term) -> Theorem | None:
    signs = [region.sign(poly(factor), True) for factor in (a, b)]
    if not all(signs):
        return None
    apart = Context(region.ctx.solver, region.ctx.budget)
    for known in filter(None, (*signs, region.sign(poly(whole), True))):
        apart.add(known)
    same, logs = apart.prove(T.eq(a * b, whole), SIDE), make("log", a) + make("log", b)
    step = congruence(T.eq(make("log", a * b), logs), a * b, whole)
    product = detach(cite("log_product", a, b), *filter(None, signs))
    return same and follows(T.eq(make("log", whole), logs), step, same, product)


def _identities(region: Region, p: Poly) -> Iterator[Theorem | None]:
    """Each brings the argument of a function nearer to the centre, far from which the bounds are poor."""
    logs = {a: positivity.by_powers_of(p, a).get(1, {}) for a in P.atoms(p) if _is_call(a) and a.op == "log"}
    for a, b in permutations(logs, 2):
        if logs[a] and a.digest < b.digest and not P.add(logs[a], logs[b]):
            yield _log_of_product(region, a.args[0], a.args[0] / b.args[0], b.args[0])
            return
    for a in logs if len(logs) == 1 else ():
        if not any(s.op == "sqrt" and s.free for s in T.subterms(a)):
            yield _log_of_product(region, a.args[0], make("sqrt", a.args[0]), make("sqrt", a.args[0]))
    for a in (a for a in P.atoms(p) if _is_call(a) and a.op == "atan"):
        u = a.args[0]
        if region.seems(poly(u - 1)) and (positive := region.sign(poly(u), True)):
            equation = detach(split(cite("arctangent", u))[-1], positive)
            yield follows(T.eq(a, T.PI / 2 - make("atan", 1 / u)), equation)


def by_identities(region: Region, p: Poly, strict: bool) -> Theorem | None:
    if _is_buried(p):
        return None
    for equation in filter(None, _identities(region, p)):
        if found := region.rewritten(p, strict, equation):
            return found
    place = _outermost(p)
    if place and place.call.op == "atan" and region.seems(poly(place.distance)):
        cut = poly(place.distance - 1)
        return None if region.side(cut) or _outermost(cut) else region.by_cases(cut, p, strict)
    return None


def by_exposing(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Beside a function, only a denominator or a root that holds one is in the way."""
    wanted = rules.EXPOSING if _is_buried(p) or _outermost(p) is None else ()
    return next(filter(None, (rule(region, p, strict) for rule in wanted)), None)


RULES = (*rules.SIMPLIFYING, by_approximants, by_identities, roots.by_touching, by_exposing, *rules.DECIDING)


def _is_explicit(goal: Term) -> bool:
    return is_numeric(goal) and 0 < len(goal.free) <= 6


def is_elementary(ctx: Context, goal: Term) -> bool:
    """Whether the goal has a function for which there are bounds."""
    calls = list(filter(_is_call, terms_of(goal))) if _is_explicit(goal) and len(goal.free) <= 4 else []
    return bool(calls) and not _is_tight_off_centre(ctx, goal, calls)


def _is_tight_off_centre(ctx: Context, goal: Term, calls: list[Term]) -> bool:
    """An approximant is exact only at its centre, so it cannot reach equality at any other end of the range."""
    for x in goal.free if len(goal.free) == 1 else ():
        for end in (end for end in interval(ctx, x, {}) if math.isfinite(end)):
            distances = (Occurrence(call, {}).distance for call in calls)
            gap, *offsets = (abs(points.value(t, {x: np.float64(end)})) for t in (slack(goal), *distances))
            if gap < 1e-13 and min(offsets) > 1e-9:
                return True
    return False


def is_algebraic(ctx: Context, goal: Term) -> bool:
    """Whether it has none, and is not linear."""
    if not _is_explicit(goal) or any(map(_is_call, terms_of(goal))):
        return False
    return any(sum(e for _, e in m) > 1 or any(ATOMS[k].args for k, _ in m) for m in poly(goal.args[0] - goal.args[1]))


def by_signs(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    return ctx.once("signs", goal, lambda: Region.around(ctx, goal, RULES).proof(goal))
