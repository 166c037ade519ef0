"""The sign of an explicit function on a region, from its sign at an anchor and that of its slope on the way there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from theorycheck.kernel.proof import calculus, logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, lam, make
from theorycheck.logic.types import REAL
from theorycheck.numeric.values import Array
from theorycheck.provers.algebra.positivity import by_powers_of
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.algebra.regions import Region, combined, inequality
from theorycheck.provers.core import notes, points, steps
from theorycheck.provers.core.samples import estimate
from theorycheck.provers.core.tactics import antisymmetry, cite, congruence, follows, slack
from theorycheck.provers.facts.signs import from_relations
from theorycheck.provers.inequalities.constants import exactly
from theorycheck.provers.inequalities.monotone import zeros

MAX_SLOPES = 4  # in several variables
_FUNCTIONS = ("exp", "log", "sin", "cos", "atan", "erf")


def calls(p: Poly) -> list[Term]:
    return [s for a in P.atoms(p) for s in T.subterms(a) if s.op in _FUNCTIONS and s.free]


def is_smooth(t: Term) -> bool:
    return not any(s.op in ("abs", "min", "max", "sign", "if", "floor", "ceil") and s.free for s in T.subterms(t))


def bound_on(fact: Theorem, x: Term) -> tuple[Term, int] | None:
    """The bound that an inequality puts on x, with 1 for a lower and -1 for an upper."""
    p, kind = read(fact)
    powers = by_powers_of(p, x)
    c, rest = P.as_constant(powers.get(1, {})), powers.get(0, {})
    if kind not in ("ge", "gt") or not c or max(powers) > 1 or any(x in a.free for a in P.atoms(rest)):
        return None
    return P.to_term(P.scale(rest, -1 / c)), 1 if c > 0 else -1


def implied(region: Region, p: Poly, known: Sequence[Theorem]) -> Theorem | None:
    """That p is positive, or else not negative, by a short combination."""
    sizes = (30,) if any(sum(e for _, e in m) > 1 for q in (p, *(read(t)[0] for t in known)) for m in q) else ()
    proofs = (from_relations(inequality(p, strict), list(known), sizes, region.ctx.budget) for strict in (True, False))
    return next(filter(None, proofs), None)


def _on_the_way(region: Region, x: Term, anchor: Term) -> Array:
    start = points.value(anchor, region.at)
    return start + (region.at[x] - start) * np.random.default_rng(1).uniform(0.02, 1, len(region.at[x])) ** 0.5


def _between(region: Region, x: Term, anchor: Term, s: Term, ends: Sequence[Theorem]) -> Region:
    """The region of the points s between the anchor and x, with what carries over from x."""
    kept = [t for t in (*region.facts, *ends) if x not in t.formula.free]
    at = region.at | {s: _on_the_way(region, x, anchor)}
    there = Region(region.ctx.inner(steps.SLOPE), [], at, region.rules, nesting=region.nesting)
    for fact in (t for t in region.facts if x in t.formula.free and read(t)[1] in ("ge", "gt")):
        q = poly(T.substitute(slack(fact.formula), {x: s}))
        if bound_on(fact, x) != (normal(anchor), region.side(poly(x - anchor))) and there.seems(q):
            kept += filter(None, [implied(region, q, [*ends, fact]) or implied(region, q, [*ends, *region.facts])])
    return there.among(kept)


def _continuous(region: Region, f: Term, at: Term) -> Theorem | None:
    rule = calculus.continuity(f, at)
    known = region.holds(rule.formula.args[0] if rule.formula.op == "implies" else T.TRUE)
    return known and follows(make("continuous", f, at), rule, known)


def along(
    region: Region, p: Poly, strict: bool, x: Term, anchor: Term, direction: int, first: Theorem | None = None
) -> Theorem | None:
    """For x on one side of the anchor: on its right if `direction` is 1. `first` may give the sign there."""
    f, goal, distance = lam(x, P.to_term(p)), inequality(p, strict), poly(direction * (x - anchor))
    start = poly(f(anchor))
    first = first or exactly(region, start, strict) or (exactly(region, start, False) if strict else None)
    steep = bool(strict and first and read(first)[1] != "gt")
    beyond = first and (implied(region, distance, region.facts) or region.sign(distance, steep))
    if beyond and steep and read(beyond)[1] != "gt":
        beyond = region.sign(distance, True)
    joined = beyond and _continuous(region, f, anchor)
    continuous = joined and _continuous(region, f, x)
    if not (first and beyond and joined and continuous):
        return None
    a, b = (anchor, x)[::direction]
    inner = region.ctx.inner()
    s = region.ctx.fresh("s", REAL, *(t.formula for t in region.facts), goal)
    inside = logic.assume(T.conj(T.lt(a, s), T.lt(s, b)))
    there = _between(region, x, anchor, s, [follows(part, inside) for part in inside.formula.args])
    rule, (conditions, slope) = calculus.deriv(f, s), calculus.differential(f, s, ONE)
    smooth = there.holds(conditions)
    sign = smooth and there.sign(poly(direction * slope), steep)
    if not (smooth and sign):
        return None
    everywhere = logic.generalize(
        s, logic.discharge(inside.formula, follows(make("differentiable", f, s), rule, smooth))
    )
    apart, mean = logic.assume(T.lt(a, b)), cite("mean_value", f, a, b)
    point = inner.obtain(follows(mean.formula.args[1], mean, apart, joined, continuous, everywhere), s)
    rate = make("diff", f, s)
    known = [
        first,
        apart,
        follows(sign.formula, logic.discharge(inside.formula, sign), point),
        follows(T.eq(f(b) - f(a), (b - a) * rate), point),
        follows(T.eq(rate, slope), rule, logic.discharge(inside.formula, smooth), point),
    ]
    summands = (ONE, [0], ONE), (ONE, [1], ONE), (ONE, [2, 3], ONE), (ONE, [4], T.num(direction))
    found = inner.close(combined(goal, known, *summands, (ONE, [5], direction * (b - a))))
    if found is None:
        return None
    notes.shaped(found, notes.Slope(goal, x, anchor, direction, s, first, sign))
    level = [] if read(beyond)[1] == "gt" else [antisymmetry(x, anchor), congruence(goal, x, anchor), first]
    return follows(goal, logic.discharge(apart.formula, found), beyond, *level)


def _anchors(region: Region, p: Poly, x: Term) -> Iterator[Term]:
    """Where the function or its slope may vanish, and the ends of the range."""
    whole = P.to_term(p)
    ends = [found[0] for fact in region.facts if (found := bound_on(fact, x))]
    ends += [c for fact in region.facts if not bound_on(fact, x) for c in zeros(slack(fact.formula), x)]
    others = [y for y in points.variables(whole) if y != x]
    critical = zeros(calculus.differential(lam(x, whole), x, ONE)[1], x) if len(p) < 30 else []
    return iter(dict.fromkeys(normal(c) for c in (*others, T.ZERO, ONE, *ends, *critical) if is_smooth(c)))


def _promise(region: Region, p: Poly, x: Term, anchor: Term) -> int:
    """0 unless floats see the function fall towards the anchor and stay positive there. 2 if it falls to 0."""
    whole, at = P.to_term(p), region.at
    region.ctx.budget.spend(1 + whole.size / 40)
    start = points.value(anchor, at) + 0 * at[x]
    value, error = estimate(whole, at | {x: start})
    if np.isfinite(value).mean() < 0.8 or np.any(value < -error - 1e-12):
        return 0
    slope = calculus.differential(lam(x, whole), x, ONE)[1]
    for place in (at[x], _on_the_way(region, x, anchor)):
        rate, doubt = estimate(slope, at | {x: place})
        if np.any(rate * np.sign(at[x] - start) < -doubt):
            return 0
    return 1 + bool(np.all(~(abs(value) > error + 1e-12)))


def by_slope(region: Region, p: Poly, strict: bool, among: Sequence[Term] = ()) -> Theorem | None:
    """In several variables, one at a time. The anchor has one variable fewer."""
    variables = points.variables(P.to_term(p))
    if len(variables) < 2 or not calls(p) or region.ctx.depth(steps.SLOPE) >= MAX_SLOPES:
        return None
    moving = [x for x in among or variables if x.type == REAL and len(region.at[x])]
    choices = [(_promise(region, p, x, c), x, c) for x in moving for c in _anchors(region, p, x)]
    curved = {x: sum(x in a.free for a in P.atoms(p) if calls(P.atom(a))) for x in moving}
    choices.sort(key=lambda choice: (-choice[0], not curved[choice[1]], curved[choice[1]], choice[2].size))
    for _, x, anchor in [choice for choice in choices if choice[0]][:3]:
        if not (direction := region.side(poly(x - anchor))):
            return region.by_cases(poly(x - anchor), p, strict)
        if found := along(region, p, strict, x, anchor, direction):
            return found
    return None
