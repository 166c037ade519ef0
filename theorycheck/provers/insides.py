"""The move that compares like terms on the two sides of a line by what is inside them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import FOLDS, INTEGER, REAL
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, Context
from theorycheck.provers.core.tactics import (
    antisymmetry,
    cite,
    closed_subterms,
    follows,
)
from theorycheck.provers.estimates import from_facts
from theorycheck.provers.facts.folds import summed

_INCREASING = ("exp", "log", "sqrt", "pow", "max", "min")


def _like_terms(goal: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of terms with one operator, of which each stands on one side alone. The outermost come first."""
    left, right = ([s for s in closed_subterms(side) if s.args and s.type.linear][::-1] for side in goal.args)
    left, right = ([s for s in own if s not in other] for own, other in ((left, set(right)), (right, set(left))))
    taken = set[Term]()
    for a in (a for a in left if a.op not in ("add", "sub", "mul", "div", "neg", "dot", "matmul")):
        for b in (b for b in right if a not in taken and b.op == a.op and b.type == a.type and b not in taken):
            same = slice(1, None) if a.op in (*FOLDS, "pow") else slice(0, a.op in ("apply", "grad"))
            if (
                _roots(a) == _roots(b)
                if a.op == "apply"
                else [*map(normal, a.args[same])] == [*map(normal, b.args[same])]
            ):
                taken.update(T.subterms(a), T.subterms(b))
                yield from [(a, b)] * (normal(a) != normal(b))
                break


def _roots(call: Term) -> Term:
    return _roots(call.args[0]) if call.op == "apply" else call


def _equal(ctx: Context, a: Term, b: Term, effort: int) -> Theorem | None:
    if a.op == "sum":
        i = ctx.fresh("i", INTEGER, a, b)
        return summed(ctx, lam(i, a.args[0](i) - b.args[0](i)), (a.args[1], a.args[2]), "eq", effort)
    if a.op == "prod":
        return ctx.inner(steps.SUM).use(cite("product_equal", a.args[0], *b.args), effort)
    if a.op in FOLDS:
        one = _at_most(ctx, a, b, effort)
        other = one and _at_most(ctx, b, a, effort)
        return follows(T.eq(a, b), antisymmetry(a, b), one, other) if one and other else None
    if a.op == "if":
        return _cases(ctx, a, b, effort, "iff")
    done, current = list[Theorem](), a
    for path in _differences(a, b):
        old, new = _at(a, path), _at(b, path)
        if not old.type.linear or (found := ctx.inner(steps.INSIDE).prove(T.eq(old, new), effort)) is None:
            return None
        hole = T.fresh("hole", old.type if old.type == new.type else REAL, a, b)
        done += [logic.rewrite(lam(hole, T.eq(_put(current, path, hole), b)), old, new), found]
        current = _put(current, path, new)
    return follows(T.eq(a, b), *done)


def _cases(ctx: Context, a: Term, b: Term, effort: int, connective: str) -> Theorem | None:
    """Two indicators compare as their events do."""
    alike = a.args[1:] == b.args[1:] == (T.ONE, T.ZERO)
    return ctx.inner(steps.INSIDE).prove(make(connective, a.args[0], b.args[0]), effort) if alike else None


def _differences(a: Term, b: Term) -> Iterator[tuple[int, ...]]:
    for k, (x, y) in enumerate(zip(a.args, b.args, strict=True)):
        if x.type.domain and x.op == y.op == "apply":
            yield from ((k, *path) for path in _differences(x, y))
        elif normal(x) != normal(y):
            yield (k,)


def _at(t: Term, path: Sequence[int]) -> Term:
    return _at(t.args[path[0]], path[1:]) if path else t


def _put(t: Term, path: Sequence[int], part: Term) -> Term:
    return (
        T.rebuild(t, [_put(a, path[1:], part) if k == path[0] else a for k, a in enumerate(t.args)]) if path else part
    )


def _at_most(ctx: Context, a: Term, b: Term, effort: int) -> Theorem | None:
    """That a is at most b, or else that its inside is, if the function is increasing."""
    if a.op == "sum":
        i = ctx.fresh("i", INTEGER, a, b)
        return summed(ctx, lam(i, b.args[0](i) - a.args[0](i)), (a.args[1], a.args[2]), "ge", effort)
    if a.op in FOLDS:
        name = {"prod": "product"}.get(a.op, a.op)
        return ctx.inner(steps.SUM).use(cite(f"{name}_monotone", a.args[0], *b.args), effort)
    if a.op == "if":
        return _cases(ctx, a, b, effort, "implies")
    paths = list(_differences(a, b))
    if a.op not in _INCREASING or len(paths) != 1:
        return None
    return ctx.inner(steps.INSIDE).prove(T.le(_at(a, paths[0]), _at(b, paths[0])), effort)


def _direction(goal: Term, a: Term) -> int:
    """1 if the goal is the easier the smaller this term of its left side is, as far as signs in front of it show."""
    t, sign = goal.args[0], 1 if goal.op in ("le", "lt") else -1
    while t != a:
        k = next(k for k, part in enumerate(t.args) if any(s == a for s in T.subterms(part)))
        sign *= -1 if t.op == "neg" or (t.op in ("sub", "div") and k) else 1
        sign *= -1 if t.op == "mul" and t.args[1 - k].op == "neg" else 1
        t = t.args[k]
    return sign


def by_insides(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    pairs = list(_like_terms(goal))[:4] if len(ctx.path) < 7 else []
    # Norms and powers are multiplied out, and one sum is compared term by term with all the rest.
    pairs = [
        (a, b)
        for a, b in pairs
        if a.op != "pow"
        or ((a.args[0].op != "norm" or len(pairs) == 1) and (a.args[0].op == "norm") == (b.args[0].op == "norm"))
    ]
    if normal(T.replace(goal.args[0], dict(pairs))) != normal(goal.args[1]):  # more differs than these
        pairs = [(a, b) for a, b in pairs if a.op != "sum" and (goal.op != "eq" or a.op == "apply")]
    facts, curved = list[Theorem](), False
    for a, b in pairs:
        if goal.op != "eq" and a.type.scalar and a.op in (*FOLDS, *_INCREASING, "if"):
            small, large = (a, b)[:: _direction(goal, a)]
            curved |= a.op in _INCREASING
            found = ctx.within(120 if a.op == "pow" else ctx.budget.left, partial(_at_most, ctx, small, large, effort))
        else:
            cheap = goal.op != "eq" or (a.op == "apply" and len(pairs) > 1)
            found = ctx.within(40 if cheap else ctx.budget.left, partial(_equal, ctx, a, b, PLAIN if cheap else effort))
        if found is None and len(pairs) == 1:
            return None
        facts += [found] if found else []
    return from_facts(ctx, goal, facts, curved) if facts else None
