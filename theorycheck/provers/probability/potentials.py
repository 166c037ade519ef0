"""Regrets and rates: the term about the starting point is a potential, whose falls, or their means, telescope."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.operators.chance import mean
from theorycheck.logic.terms import OMEGA, Term, lam, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.algebra.relations import by_comparison, directly
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, Context
from theorycheck.provers.core.tactics import cite, closed_subterms, mentions, slack
from theorycheck.provers.facts.folds import summands, summed
from theorycheck.provers.facts.scalars import cancelled
from theorycheck.provers.probability.means import has_mean
from theorycheck.provers.probability.outcomes import Point, core
from theorycheck.provers.probability.terms import body_of, exposed, has_chance, is_random, is_source, root


def _pieces(t: Term, deep: bool) -> Iterator[Term]:
    """The terms of a sum as it is written. With `deep`, a factor is multiplied into a bracket."""
    if t.op in ("add", "sub"):
        yield from _pieces(t.args[0], deep)
        yield from (part if t.op == "add" else -part for part in _pieces(t.args[1], deep))
    elif t.op == "div" and (deep or has_mean(t)):
        yield from (part / t.args[1] for part in _pieces(t.args[0], deep))
    elif t.op == "mul" and deep:
        yield from (a * b for a in _pieces(t.args[0], deep) for b in _pieces(t.args[1], deep))
    else:
        yield t


def _values(call: Term, goal: Term) -> Iterator[Term]:
    """If f is taken at a weighted sum of points, the same sum of its values."""
    sums, rest = summands(poly(call.args[1]))
    for ends, summand in sums.items() if len(sums) == 1 and not rest else ():
        i, weighted = T.opened(summand, goal)
        [point] = [a for a in P.atoms(poly(weighted)) if a.type.vector][:1]
        weight = P.to_term({tuple(f for f in m if f[0] != point.digest): c for m, c in poly(weighted).items()})
        yield make("sum", lam(i, weight * call.args[0](point)), *ends)


def _averages(goal: Term) -> Iterator[tuple[Term, Term]]:
    """Each E[f(mean of the iterates)], and the mean of the E[f(iterate)] that Jensen's inequality bounds it by."""
    for s in (s for s in closed_subterms(goal) if s.op == "expectation"):
        for call in (c for c in closed_subterms(body_of(s)) if c.op == "apply" and c.args[1].type.vector):
            yield from ((s, mean(T.replace(body_of(s), {call: values}))) for values in _values(call, goal))


def _plain_averages(goal: Term) -> Iterator[tuple[Term, Term]]:
    """The same without chance."""
    calls = (c for c in closed_subterms(goal) if c.op == "apply" and c.args[1].type.vector and c.type.scalar)
    for call in () if has_chance(goal) else calls:
        yield from ((call, values) for values in _values(call, goal))


def _starts(ctx: Context, process: Term, first: Term) -> list[Term]:
    """The first member, and a constant that it is almost surely."""
    if not has_chance(process):
        equal = (t.formula.args for t in ctx.facts.values() if t.formula.op == "eq")
        return [process(first), *(b for a, b in equal if normal(a) == normal(process(first)) and b.op == "var")]
    member = process(OMEGA)(first)
    equal = (t.formula.args for t in Point(ctx).events(member, "eq"))
    return [member, *(b for a, b in equal if normal(a) == normal(member) and not is_random(b))]


def _moved(t: Term, process: Term, starts: list[Term], k: Term) -> Term:
    """With the member k in place of the first."""
    first = starts[0].args[1]
    own = [s for s in T.subterms(t) if s.op == "apply" and root(s) == process and s.args[1] == first]
    moved = T.replace(t, {s: T.rebuild(s, [s.args[0], k]) for s in own})
    if not has_chance(process):
        return T.replace(moved, dict.fromkeys(starts[1:], process(k)))
    constants = dict.fromkeys(starts[1:], process(OMEGA)(k))
    return mean(T.replace(moved, constants)) if any(mentions(moved, c) for c in constants) else moved


def _falls(ctx: Context, fall: Term, lo: Term, hi: Term, effort: int) -> Theorem | None:
    inner = ctx.inner(steps.POTENTIAL)
    if has_chance(fall):
        return summed(inner, fall, (lo, hi), "ge", effort)
    return inner.use(cite("sum_nonnegative", fall, lo, hi), effort)  # one step may take a sum of squares


def _telescoping(ctx: Context, gap: Term, effort: int) -> list[Theorem] | None:
    """Facts from which the gap is not negative."""
    sums, _ = summands(poly(gap))
    for (lo, hi), summand in sums.items() if len(sums) == 1 else ():
        t, body = T.opened(summand, gap)
        members = (s for s in exposed(body) if s.op == "apply" and s.args[1].type == INTEGER and t in s.free)
        for process in dict.fromkeys(root(s) for s in members if is_random(s) or _is_updated(ctx, s)):
            starts = _starts(ctx, process, lo)
            for pieces in dict.fromkeys(tuple(_pieces(gap, deep)) for deep in (False, True)):
                plain = [p for p in pieces if not summands(poly(p))[0]]
                opening = [p for p in plain if _moved(p, process, starts, t) != p]
                closing = [p for p in plain if p not in opening and (has_mean(p) or process in p.free)]
                potential = lam(t, sum((_moved(p, process, starts, t) for p in opening), T.ZERO))
                rest = summands(poly(gap - sum([*opening, *closing], T.ZERO)))[1]
                ends = [T.eq(potential(lo), sum(opening, T.ZERO)), T.ge(sum(closing, potential(hi + 1)), 0)]
                found = ctx.inner(steps.POTENTIAL).prove_all(ends, effort) if opening else None
                share = P.to_term(rest) / normal(hi - lo + 1)
                fall = potential(t) - potential(t + 1) + body + (cancelled(normal(share)) or share)
                if step := found and _falls(ctx, lam(t, fall), lo, hi, effort):
                    return [*(found or ()), step, cite("sum_telescope", potential, lo, hi), cite("count", lo, hi)]
    return None


def _is_updated(ctx: Context, member: Term) -> bool:
    """Whether an assumption leads from one vector of its sequence to the next."""
    rules = (rule for t in ctx.focus() if t.formula.op == "forall" for rule in core(t.formula) if rule.op == "eq")
    sequence = root(member)
    return member.type.vector and any(root(rule.args[0]) == sequence in rule.args[1].free for rule in rules)


def is_a_regret(ctx: Context, goal: Term) -> bool:
    summed = (s for t in closed_subterms(goal) if t.op == "sum" for s in T.subterms(t) if s.op == "apply" and s.loose)
    return not has_chance(goal) and any(_is_updated(ctx, member) for member in summed)


def is_concerned(ctx: Context, goal: Term) -> bool:
    return has_mean(goal) and any(s.op == "sum" for s in T.subterms(goal))


def by_potential(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    gap, facts = slack(goal), list[Theorem]()
    for value, average in (*_averages(goal), *_plain_averages(goal)):
        if jensen := ctx.inner(steps.POTENTIAL).prove(T.le(value, average), effort):
            gap = T.replace(gap, {value: average})
            facts.append(jensen)
    # The goal may speak of a bound on the potential at the start.
    bounds = [
        t for t in ctx.focus() if t.formula.op == "le" and mentions(gap, t.formula.args[1]) and t.formula.args[1].free
    ]
    bounds = [t for t in bounds if any(s.type.vector for s in T.subterms(t.formula.args[0]))]
    for form in dict.fromkeys([gap, *(T.replace(gap, {t.formula.args[1]: t.formula.args[0]}) for t in bounds[:2])]):
        if found := _telescoping(ctx, form, effort):
            inner = ctx.inner(steps.MEANS)
            inner.background |= set(inner.facts)
            for theorem in (*facts, *found, *bounds):
                inner.add(theorem)
            return directly(inner, goal, PLAIN) or by_comparison(inner, goal, effort)
    return None


def is_recurrent(ctx: Context, goal: Term) -> bool:
    """Whether the index of a random member also ends a sum or is an exponent, as in a rate for every n."""
    counts = {v for s in closed_subterms(goal) if s.op in ("sum", "prod", "pow") for v in s.args[-1].free}
    members = (s for s in exposed(goal) if is_source(s) and s.args[1].type == INTEGER)
    return has_mean(goal) and any(s.args[1] in counts for s in members)
