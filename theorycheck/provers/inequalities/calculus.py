"""Inequalities between elementary functions, by derivatives. Denominators and factors go before each one is taken."""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction

import numpy as np

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import poly, reciprocal, tightened
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, make
from theorycheck.logic.types import INTEGER, REAL
from theorycheck.provers.algebra import positivity, powers, relations, rules
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.algebra.regions import Region, Rule, combined, inequality
from theorycheck.provers.core import points
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.polynomials import by_monomials
from theorycheck.provers.core.samples import estimate, interval, is_numeric
from theorycheck.provers.core.tactics import antisymmetry, cite, congruence, follows, slack, specialized, split
from theorycheck.provers.inequalities import constants, curves, exponentials, kinks, reductions, slopes
from theorycheck.provers.inequalities.estimating import exponential

MAX_VALUES = 30  # of an integer, tried one by one


def _by_the_facts(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """With so few variables, z3 copes with roots that powers do not remove."""
    if not any(a.free for a in powers.roots_in(region, p)) or len(P.to_term(p).free) > 2:
        return None
    apart = region.context()
    found = apart.within(150, lambda: relations.directly(apart, inequality(p, strict), PLAIN))
    return found and follows(inequality(p, strict), found)


def _by_algebra(region: Region, p: Poly, strict: bool) -> Theorem | None:
    wanted = () if slopes.calls(p) else (*rules.EXPOSING[1:], *rules.DECIDING, _by_the_facts)
    return next(filter(None, (rule(region, p, strict) for rule in wanted)), None)


def _by_quadrant(region: Region, p: Poly, strict: bool) -> Theorem | None:
    atom = P.atoms(p)[0]
    if atom.op not in ("sin", "cos") or p != P.atom(atom):
        return None
    fact = split(cite("first_quadrant", atom.args[0]))[2 * (atom.op == "cos") + (not strict)]
    known = region.holds(fact.formula.args[0])
    return known and follows(inequality(p, strict), fact, known)


def _by_derivative(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Divided by the exponential of some terms, their derivatives come to an end."""
    groups = Counter(exponential(m) for m in p)
    if len(groups) > 1 and () not in groups:
        least = min(groups, key=lambda own: (groups[own], P.monomial_term(own).size, own))
        found = _by_derivative(region, P.multiply(p, {P.raised(least, -1): P.rational(1)}), strict)
        half = P.monomial_term(P.raised(least, Fraction(1, 2)))
        return found and combined(inequality(p, strict), [found], (ONE, [0], ONE), (ONE, [1], half))
    return curves.by_sketching(region, p, strict) or slopes.by_slope(region, p, strict)


def _by_isolating(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """A log or an atan that stands alone is gone after one derivative."""
    for atom in (a for a in P.atoms(p) if a.op in ("log", "atan") and a.free):
        parts = positivity.by_powers_of(p, atom)
        factor = parts.get(1, {})
        if max(parts) > 1 or not P.to_term(factor).free or any(c.op in ("log", "atan") for c in slopes.calls(factor)):
            continue
        if signed := region.signed(factor, True):
            side, known = signed
            alone = P.add(P.scale(P.atom(atom), side), P.multiply(parts.get(0, {}), reciprocal(P.scale(factor, side))))
            found = _by_derivative(region, alone, strict)
            return found and combined(inequality(p, strict), [found, known], (ONE, [0], ONE), (ONE, [1, 2], ONE))
    return None


def _by_separating(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """In A(y)·B(x) − B(y)·A(x), the slope of A/B is a function of y alone."""
    variables = points.variables(P.to_term(p))
    for y in variables if len(variables) == 2 else ():
        groups = by_monomials(p, lambda a: y not in a.free)  # noqa: B023
        factors = {P.to_term(P.scale(q, 1 / P.leading(q))): None for q in groups.values()}
        plain = [f for f in factors if f.free == {y} and not slopes.calls(poly(f))]
        if len(factors) == 2 and plain and all(f.free == {y} for f in factors):
            signed = region.signed(poly(plain[0]), True)
            found = signed and slopes.by_slope(region, P.multiply(p, poly(signed[0] / plain[0])), strict, [y])
            if signed and found:
                return combined(inequality(p, strict), [found, signed[1]], (ONE, [0], ONE), (ONE, [1, 2], ONE))
    return None


def _by_calculus(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Derivatives get rid of a polynomial beside a function, but not of a root."""
    if not slopes.calls(p) or not slopes.is_smooth(P.to_term(p)):
        return None
    lasting = any(call.op in ("exp", "sin", "cos") for call in slopes.calls(p))
    order: list[Rule] = [_by_separating, _by_isolating, _by_derivative]
    if any(a.free for a in powers.roots_in(region, p)):
        order.insert(2 if lasting else 3, powers.by_removing_a_root)
    return next(filter(None, (rule(region, p, strict) for rule in order)), None)


RULES = (
    constants.by_enclosing,
    constants.by_special_values,
    _by_quadrant,
    kinks.by_branches,
    *rules.SIMPLIFYING,
    reductions.by_solving,
    exponentials.by_logarithms,
    exponentials.by_the_mean_exponent,
    reductions.by_naming,
    reductions.by_splitting_logs,
    positivity.by_clearing,
    _by_calculus,
    constants.by_vanishing,
    _by_algebra,
)


def is_transcendental(ctx: Context, goal: Term) -> bool:
    if not is_numeric(goal) or not 0 < len(goal.free) <= 4:
        return False
    hidden = (
        t for t in terms_of(goal) if t.op in ("if", "floor", "ceil", "sign") or (t.op == "pow" and t.args[1].free)
    )
    # A reader is better served by the cases of such an extreme, each a goal of its own.
    plain = (t for t in terms_of(goal) if t.op in ("min", "max") and not slopes.calls(poly(t.args[0] - t.args[1])))
    return not any(t.free for t in (*hidden, *plain)) and bool(slopes.calls(poly(slack(goal))))


def _is_incidental(fact: Theorem) -> bool:
    """That a denominator is not 0 would be one more case to go through, and is soon shown again."""
    return read(fact)[1] == "ne" and any(a.args for a in P.atoms(read(fact)[0]))


def _first_values(ctx: Context, goal: Term, n: Term) -> range:
    """The integers up to the last stretch between two of them on which the goal fails."""
    lo, hi = map(float, interval(ctx, n, {}))
    if not math.isfinite(lo):
        return range(0)
    x, xs = T.var("#x"), np.linspace(lo, min(hi, lo + MAX_VALUES), 40 * MAX_VALUES + 1)
    value, error = estimate(T.replace(slack(goal), {n: x}), {x: xs})
    failing = xs[value < -error]
    return range(math.ceil(lo), math.ceil(failing[-1]) + 1) if len(failing) and failing[-1] < xs[-1] else range(0)


def _one_by_one(ctx: Context, goal: Term, n: Term, values: range) -> Theorem | None:
    inner = ctx.inner()
    inner.assume(T.gt(n, values[-1]))
    cases = [ctx.prove(T.ge(n, values[0]), SIDE), inner.close(_over_the_reals(inner, goal))]
    for k in map(T.num, values):
        cases += [ctx.prove(T.substitute(goal, {n: k}), PLAIN) if all(cases) else None]
        cases += [congruence(goal, n, k), antisymmetry(n, k)]
    return follows(goal, *filter(None, cases)) if all(cases) else None


def _over_the_reals(ctx: Context, goal: Term) -> Theorem | None:
    facts = [t for t in points.explicit_facts(ctx, goal) if not _is_incidental(t)]
    whole = [n for n in points.variables(goal, *(t.formula for t in facts)) if n.type == INTEGER]
    if not whole:
        region = Region.around(ctx, goal, RULES)
        return region.among([t for t in region.facts if not _is_incidental(t)]).proof(goal)
    if len(whole) == len(goal.free) == 1 and (values := _first_values(ctx, goal, whole[0])):
        return _one_by_one(ctx, goal, whole[0], values)
    names = {n: ctx.fresh("x", REAL, goal) for n in whole}
    apart = Context(ctx.solver, ctx.budget, names=ctx.names, path=ctx.path)
    for x in names.values():
        apart.fix(x)
    rounded = (make(kind, P.to_term(p), 0) for p, kind in (tightened(*read(t)) for t in facts))
    apart.assume(T.replace(T.conj(*rounded), names))
    found = apart.close(_over_the_reals(apart, T.replace(goal, names)))
    for n in whole:
        found = found and specialized(found, n)
    return found and follows(goal, found, *facts)


def by_slopes(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    with np.errstate(all="ignore"):
        return ctx.once("slopes", goal, lambda: _over_the_reals(ctx.inner(), goal))
