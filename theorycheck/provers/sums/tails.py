"""A number that bounds the partial sums of an explicit series: its first terms, and Kummer's bound on the rest.

If aₖ ≤ tₖ − tₖ₊₁ and tₖ ≥ 0, the terms from k on add up to at most tₖ. Here tₖ is a multiple of aₖ or of k·aₖ.
"""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, lam, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.core import points, steps
from theorycheck.provers.core.context import PLAIN, QUICK, SIDE, Context
from theorycheck.provers.core.samples import is_numeric
from theorycheck.provers.core.tactics import cite, follows, sides, specialized
from theorycheck.provers.facts.signs import from_relations

MAX_TERMS = 30  # that are added up


def is_concerned(ctx: Context, goal: Term) -> bool:
    total, bound = sides(goal)
    plain = (
        total.op == "sum" and not (bound.free | total.args[0].free) and T.rational(normal(total.args[1])) is not None
    )
    return plain and is_numeric(bound) and is_numeric(T.opened(total.args[0])[1])


def _tail(term: Term, first: int, bound: float) -> tuple[int, Term] | None:
    """Where the tail starts, and a bound on it that floats see to be small enough."""
    k, ks = T.var("#k", INTEGER), np.concatenate([np.arange(first, first + 150.0), 2.0 ** np.arange(8, 20) + first])
    body = T.unfold(term(k))
    with np.errstate(all="ignore"):
        a, b = (points.value(body, {k: ks + shift}) + 0 * ks for shift in (0, 1))
        for start in range(MAX_TERMS):
            for weight, now, later in ((ONE, a, b), (k, ks * a, (ks + 1) * b)):
                seen = (a > 1e-200)[start:]
                falls = ((now - later) / a)[start:][seen]
                if len(falls) and a[start] > 0 and falls.min() > 1e-2:
                    c = Fraction(math.ceil(16 / falls.min() * 1.01), 16)
                    if a[:start].sum() + float(c) * now[start] < bound * (1 - 1e-9):
                        return first + start, lam(k, c * weight * body)
    return None


def by_the_tail(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    total, bound = sides(goal)
    term, lo, hi = total.args
    first = int(T.rational(normal(lo)) or 0)
    ctx.budget.spend(5)
    if (found := _tail(term, first, float(points.value(bound, {})))) is None:
        return None
    (start, tail), inner = found, ctx.inner(steps.CLOSED_FORM)
    k, last = inner.fresh("k", INTEGER, goal), hi + (start - first)
    partial = lam(k, make("sum", term, lo, k))
    whole = T.unfold(partial(T.num(start - 1)) + tail(T.num(start)))
    invariant = lam(k, T.le(partial(k) + tail(k + 1), whole))

    def from_on(index: int, formula: Term) -> Theorem | None:
        apart = Context(ctx.solver, ctx.budget, names=inner.names, path=inner.path)
        apart.assume(T.ge(apart.fix(k), index))
        return apart.conclude(T.unfold(formula), QUICK)

    falls = from_on(start, T.le(term(k), tail(k) - tail(k + 1)))
    positive = falls and from_on(first, T.ge(term(k), 0))
    spare = positive and from_on(start, T.ge(tail(k), 0))
    small = spare and inner.prove(make("lt", normal(whole), bound), PLAIN)
    if not (falls and positive and spare and small):
        return None
    for known in (positive, spare):
        inner.add(known)
    step = inner.inner()
    step.assume(T.conj(T.le(start - 1, step.fix(k)), T.lt(k, last)))
    before = logic.assume(T.unfold(invariant(k)))
    rules = [step.use(rule, SIDE) for rule in (cite("sum_last", term, lo, k + 1), specialized(falls, k + 1))]
    after = from_relations(T.unfold(invariant(k + 1)), [before, *filter(None, rules)], (), ctx.budget)
    each = after and step.close(logic.discharge(before.formula, after))
    wanted = (
        cite("sum_split", term, lo, hi, last),
        cite("sum_nonnegative", term, hi + 1, last),
        specialized(spare, last + 1),
    )
    rest = [inner.use(rule, PLAIN) for rule in wanted]
    reach = inner.prove(T.le(start - 1, last), SIDE)
    if not (each and reach and all(rest)):
        return None
    bounded = follows(T.unfold(invariant(last)), cite("induction", invariant, start - 1, last), each, reach)
    return from_relations(goal, [bounded, small, *filter(None, rest)], (), ctx.budget)
