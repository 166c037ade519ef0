"""Explicit sums, through a closed form or the integral test. SymPy suggests the formula, and induction confirms it."""

from __future__ import annotations

from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import INTEGER, REAL
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, QUICK, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import is_numeric
from theorycheck.provers.core.tactics import cite, follows
from theorycheck.provers.facts.scalars import cancelled
from theorycheck.provers.solvers import symbolic


def _by_induction(ctx: Context, t: Term, op: str, bound: Term, start: Term, effort: int) -> Theorem | None:
    """That the sum is related so to `bound` at its last index."""
    function, lo, hi = t.args
    n = ctx.fresh("n", INTEGER, t, bound)
    principle = cite("induction", lam(n, make(op, make("sum", function, lo, n), bound(n))), start, hi)
    found = ctx.inner(steps.INDUCTION).prove(principle.formula.args[0], effort)
    return found and follows(principle.formula.args[1], principle, found)


def _closed(ctx: Context, t: Term) -> Theorem | None:
    k, body = T.opened(t.args[0], t)
    total, lo = symbolic.indefinite_sum(ctx, body, k), t.args[1]
    if total is None:
        return None
    before = lam(k, cancelled(total - body) or total - body)  # it has no index below the first, where q^k may be 1/0
    return _by_induction(ctx, t, "eq", lam(k, before(k + 1) - before(lo)), lo - 1, PLAIN)


def _integral_test(ctx: Context, t: Term) -> Theorem | None:
    """Falling terms add up to at most the first and the integral. A tail that may be empty integrates from lo - 1."""
    (function, lo, _), x = t.args, T.fresh("x", REAL, t)
    k, body = T.opened(function, t, x)
    primitive = symbolic.antiderivative(ctx, T.replace(body, {k: x}), x)
    if primitive is None:
        return None
    area = lam(x, primitive)
    found = _by_induction(ctx, t, "le", lam(k, function(lo) + area(k) - area(lo)), lo, QUICK)
    if found or not lo.free:
        return found
    return _by_induction(ctx, t, "le", lam(k, area(k) - area(lo - 1)), lo - 1, QUICK)


def values_of_sums(ctx: Context, formula: Term) -> list[Theorem]:
    """The value of each explicit sum in it, or a bound."""
    sums = [t for t in terms_of(formula) if t.op == "sum" and t.type.scalar and t.args[0].args[0].loose]
    explicit = [t for t in sums[:4] if is_numeric(T.opened(t.args[0])[1])]
    return [found for t in explicit if (found := _closed(ctx, t) or _integral_test(ctx, t))]


def by_closed_form(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    inner = ctx.inner(steps.CLOSED_FORM)
    known = values_of_sums(inner, goal)
    for theorem in known:
        inner.add(theorem)
    return inner.conclude(goal, QUICK) if known else None
