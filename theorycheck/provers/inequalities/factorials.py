"""Bounds on products of factorials, by induction. In the ratio of one case to the last, the factorials cancel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, lam, make
from theorycheck.logic.types import FOLDS, INTEGER
from theorycheck.provers.core import points, steps
from theorycheck.provers.core.context import PLAIN, QUICK, SIDE, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import bounds_on, is_numeric, plausible
from theorycheck.provers.core.tactics import cite, closed_subterms, congruence, detach, follows, slack, split
from theorycheck.provers.facts.signs import from_relations
from theorycheck.provers.inequalities.logarithms import Logarithms, log


def _factorials(t: Term) -> list[Term]:
    return [s for s in terms_of(t) if s.op == "factorial" and s.free]


def is_concerned(ctx: Context, goal: Term) -> bool:
    explicit = not any(s.op in (*FOLDS, "apply") for s in T.subterms(goal))
    return explicit and any(s.op == "factorial" and s.free for s in T.subterms(goal))


def _lowered(ctx: Context, gap: Term) -> tuple[Term, list[Theorem]] | None:
    """With the log of each factorial in terms of the least one that differs from it by a number, and the equations."""
    every, equations = _factorials(T.ge(gap, 0)), []
    for t in every:
        shifts = (P.as_constant(poly(t.args[0] - other.args[0])) for other in every)
        top, value = t.args[0], log(t)
        for k in range(1, 1 + min(6, max(int(c) for c in shifts if c is not None))):
            m, below = top - k + 1, make("factorial", top - k)
            if (whole := ctx.prove(T.ge(top - k, 0), SIDE)) is None:
                return None
            rule, logs = split(cite("factorial", top - k))[1], Logarithms(ctx)
            if logs.positive(m * below) is None:
                return None
            same = detach(congruence(log(make("factorial", m)), make("factorial", m), m * below), rule, whole)
            equations += [same, detach(cite("log_product", m, below), *filter(None, map(logs.positive, (m, below))))]
            value = T.replace(value, {log(t) if k == 1 else log(make("factorial", top - (k - 1))): log(m) + log(below)})
        gap = T.replace(normal(gap), {normal(log(t)): value})
    return normal(gap), equations


def _starts(ctx: Context, goal: Term) -> Iterator[tuple[Term, Term]]:
    for n in (n for n in points.variables(*_factorials(goal)) if n.type == INTEGER):
        ends = {normal(end) for end, side in bounds_on(ctx, n) if side > 0 and normal(end).type == INTEGER}
        ordered = sorted(ends, key=lambda e: (not e.free, -(T.rational(e) or 0), e.digest))
        yield from ((n, start) for start in ordered[:1])


def _inductively(ctx: Context, goal: Term) -> Theorem | None:
    """Of an inequality that is linear in the logs of factorials."""
    if not _factorials(goal):
        return ctx.prove(goal, QUICK)
    for n, start in _starts(ctx, goal) if ctx.depth(steps.RATIO) < 3 else ():
        principle, inner = cite("induction", lam(n, goal), start, n), ctx.inner(steps.RATIO)
        k = inner.fix(inner.fresh("k", INTEGER, goal))
        before, after = (T.substitute(goal, {n: value}) for value in (k, k + 1))
        inner.assume(T.conj(T.le(start, k), T.lt(k, n)))
        # The step is explicit, and it has no use for n.
        carried = (T.substitute(t.formula, {n: k + j}) for t in points.explicit_facts(ctx, T.ge(n, 0)) for j in (0, 1))
        for known in filter(None, [inner.prove(f, SIDE) for f in carried if k in f.free]):
            inner.add(known)
        inner.facts = {key: t for key, t in inner.facts.items() if n not in key.free and is_numeric(key)}
        lowered = _lowered(inner, slack(after) - slack(before))
        if lowered is None or _factorials(rise := T.ge(lowered[0], 0)) or plausible(inner, rise) is False:
            continue
        first = _inductively(ctx.inner(steps.RATIO), T.substitute(goal, {n: start}))
        rises = first and inner.within(900, lambda: inner.prove(rise, QUICK))  # noqa: B023
        then = rises and from_relations(after, [logic.assume(before), rises, *lowered[1]], (), ctx.budget)
        step = then and inner.close(logic.discharge(before, then))
        if first and step and (reach := ctx.prove(T.le(start, n), SIDE)):
            return follows(goal, principle, reach, first, step)
    return None


def _as_a_term(ctx: Context, goal: Term) -> Theorem | None:
    """A binomial coefficient is one term of (1 + 1)ⁿ."""
    orders = [t.args[0] for t in _factorials(goal)]
    for n, k in ((n, k) for n in orders for k in orders if normal(n - k) in orders):
        inner = ctx.inner(steps.BINOMIAL)
        whole = inner.use(cite("binomial_theorem", ONE, ONE, n), SIDE)
        member = whole and inner.use(cite("sum_member", *whole.formula.args[0].args, k), PLAIN)
        if whole and member:
            inner.add(follows(T.conj(whole.formula, member.formula), whole, member))
            return inner.prove(goal, PLAIN)
    return None


def by_ratios(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    for t in (s for s in closed_subterms(goal) if s.op == "if"):  # the range of a binomial coefficient
        inside, step = ctx.prove(t.args[0], SIDE), congruence(goal, t, t.args[1])
        found = inside and by_ratios(ctx, step.formula.args[1].args[1], effort)
        return follows(goal, found, step, inside, cite("cases", *t.args)) if found and inside else None
    logs = Logarithms(ctx.inner(steps.LOGARITHMS))
    taken = [s.args[0] for s in closed_subterms(goal) if s.op == "log" and s.free]
    if any(_factorials(T.ge(t, 0)) for t in taken):
        return _in_logs(logs, goal, [t for t in taken if logs.positive(t)])
    if (order := logs.compare(*goal.args)) is None:
        return None
    found = _in_logs(logs, T.rebuild(goal, map(log, goal.args)), goal.args)
    return follows(goal, order, found) if found else _as_a_term(ctx, goal)


def _in_logs(logs: Logarithms, goal: Term, products: Sequence[Term]) -> Theorem | None:
    links, expanded = list[Theorem](), goal
    for equation in filter(None, map(logs.expansion, reversed(products))):
        links += [equation, congruence(expanded, *equation.formula.args)]
        expanded = links[-1].formula.args[1].args[1]
    found = _inductively(logs.ctx, expanded)
    return found and follows(goal, found, *links)
