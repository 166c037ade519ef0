"""A rate in terms of the first iterate does not carry over from one step to the next, but a stronger statement does."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import partial

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, lam
from theorycheck.logic.types import INTEGER
from theorycheck.provers.algebra.regions import combined
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, Context
from theorycheck.provers.core.tactics import cite, closed_subterms, follows, mentions, sides
from theorycheck.provers.facts.scalars import cancelled
from theorycheck.provers.sums.induction import by_induction


def _iterates(ctx: Context, small: Term, large: Term) -> tuple[Term, list[Term]] | None:
    """The one iterate that is bounded, and the ways in which the bound names the first."""
    members = [s for s in closed_subterms(small) if s.op == "apply" and s.type.vector and s.args[1].type == INTEGER]
    members = [s for s in members if s.args[1].free and s.args[0].op == "var"]
    if len(members) != 1 or T.OMEGA in small.free or any(s.op == "expectation" for s in T.subterms(small)):
        return None
    sequence = members[0].args[0]
    given = [t.formula.args for t in ctx.facts.values() if t.formula.op == "eq"]
    starts = [s for s in closed_subterms(large) if s.op == "apply" and s.free == {sequence}]
    starts += [value for first, value in given if first.free == {sequence} and value.free and mentions(large, value)]
    return (members[0], starts) if starts else None


def _with_less_distance(
    ctx: Context, small: Term, weight: Term, initial: Term, member: Term, starts: list[Term], effort: int
) -> Theorem | None:
    """If the weight is not 0 at the start, part of the bound must pay for the first gap."""
    moved = T.replace(initial, dict.fromkeys(starts, member))
    shares = (T.le(weight * small + Fraction(k, 4) * moved, initial) for k in (2, 1, 3))
    return next(filter(None, (ctx.within(500, partial(by_induction, ctx, each, effort)) for each in shares)), None)


def _by_potential(
    ctx: Context, small: Term, large: Term, member: Term, starts: list[Term], effort: int
) -> Theorem | None:
    """Cleared of the count of steps, the bound is what a potential starts from."""
    p, count = poly(large), member.args[1].free
    moving = [a for a in P.atoms(p) if a.free & count]
    if not moving or any(a.op != "div" for a in moving):
        return None
    weight = math.prod((a.args[1] ** max(dict(m).get(a.digest, 0) for m in p) for a in moving), start=ONE)
    initial = cancelled(weight * large) or normal(weight * large)
    stronger = T.le(weight * small + T.replace(initial, dict.fromkeys(starts, member)), initial)
    if initial.free & count:
        return None
    # From 0 on, the rule does not write out the member that the step starts from.
    fresh = member.args[1].op == "var" and not poly(T.substitute(weight, {member.args[1]: T.ZERO}))
    if fresh:
        return by_induction(ctx, stronger, effort, T.ZERO) or by_induction(ctx, stronger, effort)
    return by_induction(ctx, stronger, effort) or _with_less_distance(
        ctx, small, weight, initial, member, starts, effort
    )


def _ratio(decay: Term, n: Term) -> Term | None:
    """Of one value to the last, or for an exponential its tangent."""
    slope = normal(T.substitute(decay.args[-1], {n: n + 1}) - decay.args[-1])
    if n in slope.free or (decay.op == "pow" and (n in decay.args[0].free or T.rational(slope) is None)):
        return None
    return 1 + slope if decay.op == "exp" else decay.args[0] if slope == ONE else decay.args[0] ** slope


def _by_contraction(
    ctx: Context, small: Term, large: Term, member: Term, starts: list[Term], effort: int
) -> Theorem | None:
    """What the power multiplies falls by its base in each step. That lemma has no power in it."""
    n = min(member.args[1].free, key=str)
    decays = [s for s in closed_subterms(large) if s.op in ("pow", "exp") and n in s.args[-1].free]
    q = _ratio(decays[0], n) if len(decays) == 1 else None
    if q is None:
        return None
    initial, first = T.replace(large, {decays[0]: ONE}), normal(n - member.args[1])
    if n in initial.free | first.free or normal(decays[0] * initial) != normal(large):
        return None
    potential, decay = lam(n, T.replace(initial, dict.fromkeys(starts, member))), lam(n, decays[0])
    bound, inner = lam(n, T.le(potential(n), large)), ctx.inner()
    k = inner.fix(inner.fresh("k", INTEGER, large))
    inner.assume(T.conj(T.le(first, k), T.lt(k, n)))
    gain = decay(k + 1) - q * decay(k)
    wanted = [T.ge(q, 0), T.le(potential(k + 1), q * potential(k))]
    wanted += [T.eq(gain, 0)] if decays[0].op == "pow" else [T.ge(gain, 0), T.ge(initial, 0)]
    known = inner.prove_all(map(T.unfold, wanted), effort)
    ends = known and ctx.prove_all(map(T.unfold, [T.le(first, n), bound(first), T.le(small, potential(n))]), effort)
    if not (known and ends):
        return None
    before = logic.assume(T.unfold(bound(k)))
    last = (ONE, [4], initial) if decays[0].op == "pow" else (ONE, [4, 5], ONE)
    after = combined(
        T.unfold(bound(k + 1)), [before, *known], (ONE, [0], ONE), (ONE, [1, 2], ONE), (ONE, [3], ONE), last
    )
    step = inner.close(logic.discharge(before.formula, after))
    total = step and follows(T.unfold(bound(n)), cite("induction", bound, first, n), step, *ends[:2])
    return total and combined(T.le(small, large), [total, ends[2]], *((ONE, [j], ONE) for j in range(3)))


def _learn_membership(ctx: Context, sequence: Term) -> None:
    """Projected iterates stay in the set in which they start."""
    rules = (t.formula for t in ctx.focus() if t.formula.op == "forall" and sequence in t.formula.free)
    for region in dict.fromkeys(s.args[0] for rule in rules for s in T.subterms(rule) if s.op == "proj"):
        k = ctx.inner().fresh("k", INTEGER, sequence)
        inner = ctx.inner()
        inner.assume(T.ge(inner.fix(k), 0))
        found = None if region.loose else ctx.within(200, partial(by_induction, inner, region(sequence(k)), PLAIN))
        if everywhere := inner.close(found):
            ctx.add(everywhere)


def _with_the_distance(ctx: Context, large: Term) -> Term:
    """With the distance from the start in place of a name that is only assumed to bound it."""
    for fact in (t.formula for t in ctx.focus() if t.formula.op == "le" and t.formula.args[1].op == "var"):
        if fact.args[0].op == "norm" and not any(x.type.vector or x.type.domain for x in large.free):
            large = T.replace(large, {fact.args[1]: fact.args[0]})
    return large


def by_a_stronger_statement(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    small, large = sides(goal)
    stated, large = large, _with_the_distance(ctx, large)
    if (iterates := _iterates(ctx, small, large)) is None:
        return None
    inner = ctx.inner(steps.STRONGER)
    _learn_membership(inner, iterates[0].args[0])
    found = _by_potential(inner, small, large, *iterates, effort) or _by_contraction(
        inner, small, large, *iterates, effort
    )
    if found is None:
        return None
    inner.add(found)
    sharp = T.le(small, large)
    if (found := inner.prove(sharp, PLAIN) or inner.prove(sharp, effort)) is None or stated == large:
        return found
    weaker = ctx.inner(steps.STRONGER).prove(T.le(large, stated), PLAIN)
    return weaker and combined(goal, [found, weaker], *((ONE, [j], ONE) for j in range(3)))
