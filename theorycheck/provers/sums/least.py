"""The least of several terms is at most their mean, which a potential may bound."""

from __future__ import annotations

from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, lam, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.algebra.relations import directly
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.tactics import cite, follows, sides, split, witness
from theorycheck.provers.facts.scalars import cancelled
from theorycheck.provers.facts.signs import from_relations


def _some_term(goal: Term) -> tuple[Term, Term, Term, Term, Term] | None:
    """The terms, their range, a bound, and a level that one of them is to exceed by no more than that."""
    if goal.op in ("le", "ge"):
        small, large = sides(goal)
        least, level = small.args if small.op == "sub" else (small, T.ZERO)
        return (least.args[0], least.args[1], least.args[2], large, level) if least.op == "minimum" else None
    if T.domain(goal.args[0]) != INTEGER:
        return None
    k, body = T.opened(goal.args[0])
    parts = T.conjuncts(body)
    if len(parts) < 3 or any(part.op != "le" for part in (*parts[:2], parts[-1])) or k in parts[-1].args[1].free:
        return None
    (lo, a), (b, hi) = parts[0].args, parts[1].args
    return (lam(k, parts[-1].args[0]), lo, hi, parts[-1].args[1], T.ZERO) if a == b == k else None


def is_concerned(ctx: Context, goal: Term) -> bool:
    """Whether the terms are about the members of a sequence of vectors."""
    found = _some_term(goal)
    members = (s for s in T.subterms(found[0]) if s.op == "apply" and s.loose and s.type.vector) if found else ()
    return found is not None and bool(found[2].free) and any(members)


def by_the_mean(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    if (found := _some_term(goal)) is None:
        return None
    (f, lo, hi, bound, level), inner = found, ctx.inner(steps.SUM)
    k = inner.fresh("k", INTEGER, goal)
    count, least = normal(hi - lo + 1), make("minimum", f, lo, hi)
    total = make("sum", lam(k, T.unfold(f(k)) - level), lo, hi)
    if (summed := ctx.prove(T.le(total, _times(count, bound)), effort)) is None:
        return None
    inner.background |= set(inner.facts)
    below, attained = split(cite("minimum", f, lo, hi))
    excess = cite("sum_nonnegative", lam(k, f(k) - least), lo, hi)
    for fact in (summed, follows(excess.formula.args[1], excess, below), cite("count", lo, hi)):
        inner.add(fact)
    if (smallest := directly(inner, T.le(least - level, bound), PLAIN)) is None or goal.op != "exists":
        return smallest
    if (some := inner.use(attained, SIDE)) is None:
        return None
    there = inner.obtain(some, k)
    same = follows(T.eq(least, f(k)), there)
    inner.add(there)
    inner.add(from_relations(T.le(f(k), bound), [same, smallest], (), ctx.budget) or same)
    instance = inner.prove(T.unfold(goal.args[0](k)), PLAIN)
    return instance and inner.close(witness(goal, k, instance))


def _times(count: Term, bound: Term) -> Term:
    """As it is written, if the bound is a quotient by the count."""
    if bound.op == "add":
        return _times(count, bound.args[0]) + _times(count, bound.args[1])
    if bound.op == "div" and (rest := cancelled(bound.args[1] / count)) is not None:
        return bound.args[0] if rest == ONE else bound.args[0] / rest
    return count * bound
