"""A goal that says no more than a known fact of the same shape: the quantifiers match, and conjuncts are left out.

A lemma's conclusion also says that its terms have values, and a line of a proof does not. So most uses of a lemma need
this, and it spares them a search for the instances.
"""

from __future__ import annotations

from collections.abc import Sequence

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.provers.core.context import SIDE, Context
from theorycheck.provers.core.tactics import by_connective, cite, detach, follows, pushed, witness

_BINDERS = ("forall", "exists", "eventually", "near")


def conjuncts(theorem: Theorem) -> list[Theorem]:
    shape = pushed(theorem.formula)
    return [p for a in shape.args for p in conjuncts(follows(a, theorem))] if shape.op == "and" else [theorem]


def weakened(ctx: Context, goal: Term, facts: Sequence[Theorem]) -> list[Theorem]:
    """Proofs of those quantified conjuncts of the goal that one of the facts gives."""
    wanted = [part for part in T.conjuncts(goal) if pushed(part).op in _BINDERS and not ctx.known(part)]
    known = [part for fact in facts for part in conjuncts(fact)] if wanted else []
    return [found for part in wanted if (found := _from(ctx, part, known))]


def stronger(ctx: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    """The `exists` among the facts of which this one is a weakening."""
    parts = (part for fact in facts for part in conjuncts(fact) if part.formula.op == "exists")
    alike = (part for part in parts if part.formula.args[0].type == goal.args[0].type)
    return next((part for part in alike if _inside(ctx.inner(), goal, part)), None)


def _from(ctx: Context, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    if found := ctx.known(goal):
        return follows(goal, found)
    shape = pushed(goal)
    if shape.op == "and":
        return by_connective(goal, shape, lambda part: _from(ctx, part, facts))
    if shape.op not in (*_BINDERS, "implies"):
        return None
    for fact in facts:
        known = pushed(fact.formula)
        alike = known.op == shape.op and (shape.op == "implies" or known.args[0].type == shape.args[0].type)
        if (
            alike
            and (shape.op != "near" or normal(known.args[1]) == normal(shape.args[1]))
            and (found := _inside(ctx.inner(), shape, follows(known, fact)))
        ):
            return follows(goal, found)
    return None


def _inside(ctx: Context, goal: Term, fact: Theorem) -> Theorem | None:
    """The goal from a fact with the same outermost connective."""
    ctx.budget.spend(0.2)
    if goal.op == "implies":
        ctx.assume(goal.args[0])
        premise = ctx.within(5, lambda: ctx.prove(fact.formula.args[0], SIDE))
        return premise and ctx.close(_given(ctx, goal.args[1], detach(fact, premise)))
    function, known = goal.args[0], fact.formula.args[0]
    x = ctx.fresh(function.hint, T.domain(function), goal, fact.formula)
    if goal.op == "exists":
        found = _given(ctx, T.unfold(function(x)), ctx.obtain(fact, x))
        return ctx.close(found and witness(goal, x, found))
    ctx.fix(x)
    if goal.op == "forall":
        return ctx.close(_given(ctx, function(x), logic.specialize(fact, x)))
    both = cite(f"{goal.op}_both", known, known, function, *goal.args[1:])
    twice = T.conjuncts(both.formula.args[0])[-1].args[0](x).args[0]
    ctx.assume(twice)
    found = ctx.close(_given(ctx, function(x), follows(known(x), logic.assume(twice))))
    return found and follows(goal, both, fact, found)


def _given(ctx: Context, goal: Term, fact: Theorem) -> Theorem | None:
    parts = conjuncts(fact)
    for part in parts:
        if pushed(part.formula).op != "exists":
            ctx.add(part)
    return _from(ctx, goal, parts)
