"""Takes a goal apart, and hands each piece to the methods in turn."""

from __future__ import annotations

from collections.abc import Callable

from theorycheck.kernel.polynomial import TooLarge
from theorycheck.kernel.ring import normal
from theorycheck.kernel.theorem import Theorem
from theorycheck.language import terms as T
from theorycheck.language.terms import Term
from theorycheck.provers import algebra, asymptotics, derivatives, existence, induction, monotone, sums
from theorycheck.provers import scalars as _scalars  # noqa: F401 (these register their facts)
from theorycheck.provers import vectors as _vectors  # noqa: F401
from theorycheck.provers.context import PLAIN, QUICK, SIDE, THOROUGH, Context
from theorycheck.provers.tactics import follows, pushed

Method = Callable[[Context, Term, int], Theorem | None]

# Each method, the least effort at which it is tried, and the most it may spend.
METHODS: list[tuple[Method, int, int]] = [
    (derivatives.regularity, SIDE, 3000),
    (asymptotics.in_the_end, SIDE, 5000),
    (algebra.directly, SIDE, 3000),
    (existence.by_instance, SIDE, 3000),
    (sums.termwise, PLAIN, 2500),
    (algebra.by_comparison, PLAIN, 2500),
    (sums.by_multipliers, QUICK, 2500),
    (monotone.by_derivative, QUICK, 3000),
    (induction.by_induction, THOROUGH, 3000),
]
MAX_DEPTH = 12


def solve(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    ctx.budget.spend(0.2)
    shape = pushed(goal)
    if shape.op in ("and", "iff", "implies", "forall") and normal(goal) != T.FALSE:
        found = _introduce(ctx, shape, effort)
        if found is not None or shape.op != "forall" or effort < QUICK:
            return found
        return ctx.within(3000, lambda: induction.by_induction(ctx, shape, effort))
    for method, least, most in METHODS if len(ctx.path) < MAX_DEPTH else ():
        try:
            if effort >= least and (found := ctx.within(most, lambda: method(ctx, shape, effort))):  # noqa: B023
                return found
        except TooLarge:
            continue
    return None


def _introduce(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    inner = ctx.inner()
    if goal.op == "forall":
        function = goal.args[0]
        x = inner.fix(inner.fresh(function.hint, T.domain(function), goal))
        return inner.conclude(function(x), effort)
    left, right = goal.args
    if goal.op == "implies":
        inner.assume(left)
        return inner.conclude(right, effort)
    if goal.op == "iff":
        both = ctx.prove_all([T.make("implies", left, right), T.make("implies", right, left)], effort)
        return follows(goal, *both) if both else None
    first = ctx.prove(left, min(effort, SIDE)) if effort > SIDE else None
    first = first or ctx.prove(left, effort)
    if first is None:
        return None
    inner.add(first, background=True)
    second = inner.conclude(right, effort)
    return second and follows(goal, first, second)
