"""An operator that is monotone, Lipschitz or the like, through what is assumed of it at each pair of points in play."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import INTEGER
from theorycheck.provers.algebra import gram, relations
from theorycheck.provers.core.context import THOROUGH, Context
from theorycheck.provers.core.matching import instances, terms_of
from theorycheck.provers.core.tactics import closed_subterms, specialized

MAX_POINTS = 10


def _is_image(t: Term) -> bool:
    return t.op == "apply" and t.args[0].op == "var" and t.type.vector and t.args[1].type.vector


def _properties(ctx: Context) -> Iterator[tuple[Theorem, Term]]:
    """Each fact about all pairs of vectors, with the operator that it speaks of."""
    for known in (t for t in ctx.focus() if t.formula.op == "forall" and T.domain(t.formula.args[0]).vector):
        inner = known.formula.args[0].args[0]
        if inner.op == "forall" and T.domain(inner.args[0]) == T.domain(known.formula.args[0]):
            operators = dict.fromkeys(s.args[0] for s in T.subterms(inner) if _is_image(s))
            yield from ((known, operator) for operator in operators if len(operators) == 1)


def is_concerned(ctx: Context, goal: Term) -> bool:
    return any(x.type.vector or x.type.domain for x in goal.free) and next(_properties(ctx), None) is not None


def _points(ctx: Context, goal: Term, operator: Term) -> list[Term]:
    formulas = [goal, *(t.formula for t in ctx.focus())]
    for rule in [f for f in formulas if f.op == "forall" and T.domain(f.args[0]) == INTEGER and operator in f.free]:
        formulas += [T.unfold(rule.args[0](k)) for k in instances(rule, terms_of(goal))]
    images = (s for f in formulas for s in closed_subterms(f) if _is_image(s) and s.args[0] == operator)
    return list(dict.fromkeys(normal(s.args[1]) for s in images))[:MAX_POINTS]


def by_pairs(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    inner = ctx.inner()
    for known, operator in _properties(ctx):
        inner.facts.pop(normal(known.formula), None)
        for x, y in permutations(_points(ctx, goal, operator), 2):
            ctx.budget.spend(0.5)
            inner.add(specialized(specialized(known, x), y))
    ground = relations.denying(inner, goal, effort)
    return inner.close(relations.finish(ground, goal, gram.from_ground(ground, THOROUGH)))
