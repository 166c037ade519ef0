"""Restates an inequality so that calculus applies: without kinks, in logarithms, or over the reals."""

from __future__ import annotations

from functools import reduce

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import INTEGER, REAL
from theorycheck.provers.core import steps
from theorycheck.provers.core.cases import branches, by_cases
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import is_numeric
from theorycheck.provers.core.tactics import cite, closed_subterms, follows, sides, slack
from theorycheck.provers.facts.signs import by_factors
from theorycheck.provers.inequalities.monotone import curved


def without_kinks(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Each branch of an `abs`, `min`, `max` or `cases` in turn. A power with a varying exponent is an exp, or 0."""
    if not curved(goal) or not is_numeric(goal):
        return None
    small, large = sides(goal)
    kinks = [t for t in closed_subterms(goal) if t.op in ("abs", "min", "max", "if") and t.free]
    kinks += [t for t in closed_subterms(goal) if t.op == "pow" and t.args[1].free and t.args[1].type != INTEGER]
    if not kinks:
        return None
    if kinks == [small] and small.op == "abs":
        below = T.lt if goal.op in ("lt", "gt") else T.le
        both = ctx.inner(steps.BRANCH).prove_all([below(small.args[0], large), below(-small.args[0], large)], effort)
        return _bounding(ctx, goal, both) if both else None
    return by_cases(ctx.inner(steps.BRANCH), goal, branches(min(kinks, key=lambda t: (t.op == "pow", t.size))), effort)


def _bounding(ctx: Context, goal: Term, known: list[Theorem]) -> Theorem | None:
    inner = Context(ctx.solver, ctx.budget)
    for theorem in known:
        inner.add(theorem)
    return inner.prove(goal, SIDE) or inner.prove(goal, PLAIN)


def without_factors(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Beside exp or sin, a denominator only makes the derivatives harder: prove the sign of each factor instead."""
    if not is_numeric(goal):
        return None
    terms = terms_of(goal)
    plain = [not curved(T.ge(t, 0)) for t in terms if t.op == "div" and t.free]
    if not plain or not all(plain) or any(t.op == "log" and t.free for t in terms) or not curved(goal):
        return None
    inner = ctx.inner(steps.FACTOR)
    return by_factors(
        goal, lambda part: inner.prove(part, SIDE) or (inner.prove(part, effort) if curved(part) else None)
    )


def in_logarithms(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Compare the logs of two positive products."""
    growing = [t for t in closed_subterms(goal) if t.op in ("prod", "exp") or (t.op == "pow" and t.args[1].free)]
    tops = (side.args[0] if side.op == "div" and not side.args[1].free else side for side in goal.args)
    if not growing or any(top.op in ("add", "sub") and any(t in growing for t in T.subterms(top)) for top in tops):
        return None
    inner = ctx.inner(steps.LOGARITHMS)
    order = inner.use(cite("log_increasing", *goal.args), SIDE)
    logs = [_logarithm(inner, side) for side in goal.args] if order else []
    restated = T.rebuild(goal, logs) if logs else goal
    found = inner.prove(restated, effort) if order and restated != goal else None
    equal = found and inner.prove_all(
        [T.eq(make("log", s), log) for s, log in zip(goal.args, logs, strict=True)], PLAIN
    )
    return _bounding(ctx, goal, [order, found, *equal]) if order and found and equal else None


def without_logarithms(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """A bound on the log of a sum is a bound on the sum."""
    if not goal.args[0].type.scalar:
        return None
    p = poly(slack(goal))
    logs = [(a, p.get(((a.digest, 1),), 0)) for a in P.atoms(p) if a.op == "log" and a.args[0].op == "sum"]
    if len(logs) != 1 or not logs[0][1]:
        return None
    [(log, c)] = logs
    bound = normal(log - slack(goal) / P.fraction(c))
    inner = ctx.inner(steps.LOGARITHMS)
    inverse = inner.use(cite("logarithm", log.args[0]), SIDE)
    others = [a for a in P.atoms(poly(bound)) if a.op == "log" and poly(bound).get(((a.digest, 1),)) == 1]
    inverses = [inner.use(cite("logarithm", a.args[0]), SIDE) for a in others]
    scale = reduce(Term.__mul__, (a.args[0] for a in others), make("exp", normal(bound - sum(others, T.ZERO))))
    pair = (scale, log.args[0])
    restated = (T.lt if goal.op in ("lt", "gt") else T.le)(*(pair if c > 0 else pair[::-1]))
    found = inner.prove(restated, effort) if inverse and not any(s.op == "sum" for s in T.subterms(bound)) else None
    return (
        _bounding(ctx, goal, [inverse, found, cite("exp_increasing", log, bound), *filter(None, inverses)])
        if inverse and found
        else None
    )


def _logarithm(ctx: Context, t: Term) -> Term:
    """What log(t) comes to, with the positive factors taken apart."""
    if t.op == "exp":
        return t.args[0]
    if t.op in ("mul", "div", "pow", "sqrt") and ctx.prove(T.gt(t.args[0], 0), SIDE):
        first = _logarithm(ctx, t.args[0])
        if t.op in ("pow", "sqrt"):
            return first / 2 if t.op == "sqrt" else t.args[1] * first
        return make("add" if t.op == "mul" else "sub", first, _logarithm(ctx, t.args[1]))
    if t.op == "prod":
        i, body = T.opened(t.args[0])
        return make("sum", T.lam(i, make("log", body)), *t.args[1:])
    return make("log", t)


def over_the_reals(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """An inequality in an integer may hold for every real that meets the same conditions."""
    whole = [n for n in T.subterms(goal) if n.op == "var" and n.type == INTEGER]
    if not whole or not is_numeric(goal) or not curved(goal):
        return None
    n, inner = whole[0], ctx.inner()
    facts = [t for t in ctx.facts.values() if n in t.formula.free and is_numeric(t.formula)]
    x = inner.fresh("x", REAL, goal)
    conditions = T.conj(*(normal(t.formula) for t in facts))
    general = T.forall(x, T.implies(T.replace(conditions, {n: x}), T.replace(goal, {n: x})))
    found = inner.prove(general, effort)
    return found and follows(goal, logic.specialize(found, n), *facts)
