"""A sum of unknown terms, by the sum of the explicit bounds that the assumptions put on them."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.algebra.relations import directly
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, Context
from theorycheck.provers.core.methods import INEQUALITIES
from theorycheck.provers.core.samples import is_numeric
from theorycheck.provers.core.tactics import cite, closed_subterms, parts, sides
from theorycheck.provers.facts.folds import summed

_SIZES = ("abs", "norm")


def _bounds(ctx: Context, k: Term) -> Iterator[tuple[Term, Term]]:
    """What is bounded at the index k, and by which explicit term that varies with k."""
    for known in (t.formula for t in ctx.focus() if t.formula.op == "forall"):
        for part in parts(T.unfold(known.args[0](k))) if T.domain(known.args[0]) == INTEGER else ():
            claim = part.args[1] if part.op == "implies" else part
            if claim.op in INEQUALITIES:
                small, large = sides(claim)
                if k in large.free and is_numeric(large) and not is_numeric(small):
                    yield small, large


def _dominated(ctx: Context, goal: Term) -> tuple[Term, Term, Term] | None:
    """A sum or its size, the summand that bounds it, and an explicit one above that."""
    small = goal.args[goal.op in ("ge", "gt")]
    for whole in reversed(list(closed_subterms(small))):
        total = whole.args[0] if whole.op in _SIZES else whole
        if total.op == "sum":
            k, body = T.opened(total.args[0], goal)
            body = body if total is whole else make(whole.op, body)
            for bounded, bound in _bounds(ctx, k):
                inside = {s: bound for s in T.subterms(body) if not s.loose and normal(s) == normal(bounded)}
                signed = {bounded.args[0]: bound} if bounded.op == "abs" else {}
                if is_numeric(explicit := T.replace(body, inside or signed)) and explicit != body:
                    return whole, lam(k, body), lam(k, explicit)
    return None


def is_concerned(ctx: Context, goal: Term) -> bool:
    return _dominated(ctx, goal) is not None


def by_domination(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    if (found := _dominated(ctx, goal)) is None:
        return None
    whole, own, explicit = found
    total = whole.args[0] if whole.op in _SIZES else whole
    k, ends = T.fresh("k", INTEGER, goal), (total.args[1], total.args[2])
    above = summed(ctx, lam(k, explicit(k) - own(k)), ends, "ge", effort)
    plain = ctx.inner()
    plain.facts = {key: t for key, t in ctx.facts.items() if key.op != "forall"}
    rest = above and plain.prove(T.replace(goal, {whole: make("sum", explicit, *ends)}), effort)
    if not (above and rest):
        return None
    inner = ctx.inner(steps.SUM)
    for known in (above, rest, cite("sum_triangle", *total.args)):
        inner.add(known)
    return directly(inner, goal, PLAIN)
