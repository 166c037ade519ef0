"""The moves from one line of a paper to the next: substitute, cancel, add up and unroll, and the order of all moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial, reduce

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import TooLarge
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Rejected, Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam
from theorycheck.logic.types import INTEGER, IllTyped
from theorycheck.provers.averages import by_bounding_values, by_outcomes
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.matching import instances, terms_of
from theorycheck.provers.core.tactics import (
    cite,
    closed_subterms,
    congruence,
    detach,
    follows,
    signed_terms,
    slack,
    specialized,
    split,
)
from theorycheck.provers.estimates import by_jensen, by_mean_squares, by_sizes, by_triangle, from_facts
from theorycheck.provers.facts.folds import summed
from theorycheck.provers.insides import by_insides
from theorycheck.provers.strategy.lemmas import SCALED_BOUND, SCALED_EQUATION, SQUARED, applied
from theorycheck.provers.strategy.solver import solve
from theorycheck.provers.sums.termwise import by_terms

_PROPERTIES = ("convex", "strongly_convex", "smooth", "lipschitz", "differentiable")


def solve_step(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """A solver that tries these moves before every other method."""
    for move in _MOVES if effort > SIDE and goal.op in ("eq", "le", "ge", "lt", "gt") else ():
        try:
            if found := ctx.within(0.7 * ctx.budget.left, partial(move, ctx, goal, effort)):
                return found
        except (TooLarge, Rejected, IllTyped, OverflowError):
            continue
    return solve(ctx, goal, effort)


def _relations(ctx: Context, goal: Term, *ops: str) -> Iterator[Theorem]:
    """Those in focus, and the instances of general ones at the terms of the goal."""
    for theorem in list(ctx.focus()):
        pending = [theorem] if _core(theorem.formula).op in ops else []
        for known in pending:
            formula = known.formula
            if formula.op in ops:
                yield known
            elif formula.op == "forall" and len(pending) < 8:
                values = instances(formula, terms_of(goal))[:3]
                pending += [part for value in values for part in split(specialized(known, value))]
            elif formula.op == "implies" and _core(formula).op in ops:
                pending += filter(None, [ctx.use(known, SIDE)])


def _core(formula: Term) -> Term:
    return _core(formula.args[-1]) if formula.op in ("forall", "lambda", "implies", "and") else formula


def by_substitution(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Put what a term equals in its place, inside other terms too."""
    if ctx.latest == steps.SUBSTITUTED:
        return None
    equations, done, current = list(_relations(ctx, goal, "eq")), list[Theorem](), goal
    for equation in equations * 2:
        old, new = equation.formula.args
        spelt = next((s for s in closed_subterms(current) if s.op == old.op and normal(s) == normal(old)), None)
        if spelt is not None and old.op != "num" and not any(s == old for s in T.subterms(new)):
            done += [congruence(current, spelt, new), equation]
            current = done[-2].formula.args[1].args[1]
            if normal(current) == T.TRUE:
                return follows(goal, *done)
    found = ctx.inner(steps.SUBSTITUTED).prove(current, effort) if done else None
    return found and follows(goal, found, *done)


def _telescoped(ctx: Context, summand: Term, ends: Sequence[Term]) -> Iterator[Theorem]:
    """For each largest part of the summand that it also has at the next index."""
    i, body = T.opened(summand, *ends)
    parts = [t for t in closed_subterms(body) if t.type.scalar and i in t.free and t.type != INTEGER]
    present, taken = {normal(part) for part in parts}, set[Term]()
    for part in reversed(parts):
        if part not in taken and normal(T.substitute(part, {i: i + 1})) in present - {normal(part)}:
            taken.update(T.subterms(part))
            yield from filter(None, [ctx.use(cite("sum_telescope", lam(i, part), *ends), SIDE)])


def by_members(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """What is said of each function of a family holds of the one at hand."""
    inner, indices = ctx.inner(steps.MEMBER), [v for v in sorted(goal.free, key=str) if v.type == INTEGER]
    families = [t for t in ctx.facts.values() if t.formula.op == "forall" and _core(t.formula).op in _PROPERTIES]
    for family in families if ctx.latest == steps.SUM else ():
        for index in indices if T.domain(family.formula.args[0]) == INTEGER else ():
            for member in filter(None, [inner.use(specialized(family, index), SIDE)]):
                inner.add(member, background=member.formula.op == "forall")
    return inner.conclude(goal, effort) if len(inner.facts) > len(ctx.facts) else None


def by_adding(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Add up an earlier line over its range, and let the sums telescope."""
    # The normal form may exchange two sums, and so hide the outer range.
    ranges = dict.fromkeys((t.args[1], t.args[2]) for t in (*terms_of(goal), *closed_subterms(goal)) if t.op == "sum")
    totals = list[Theorem]()
    for theorem in list(ctx.focus()) if ranges and not ctx.path else ():
        if theorem.formula.op == "forall" and T.domain(theorem.formula.args[0]) == INTEGER:
            for ends in ranges:
                i = ctx.fresh("i", INTEGER, goal, theorem.formula)
                line = split(specialized(theorem, i))[-1].formula
                line = line.args[1] if line.op == "implies" else line
                if line.op in ("le", "ge", "eq") and not line.args[0].type.matrix:
                    totals += filter(
                        None, [summed(ctx, lam(i, slack(line)), ends, "eq" if line.op == "eq" else "ge", SIDE)]
                    )
                    totals += _telescoped(ctx, lam(i, slack(line)), ends)
    for total in (t for t in closed_subterms(goal) if t.op == "sum" and not ctx.path):
        totals += _telescoped(ctx, total.args[0], total.args[1:])
    return from_facts(ctx, goal, totals) if totals else None


def _factors(t: Term) -> list[Term]:
    if t.op == "div":
        return [*_factors(t.args[0]), *(1 / factor for factor in _factors(t.args[1]) if factor != T.ONE)]
    scalar = t.op == "mul" and all(part.type.scalar for part in t.args)
    return [f for part in t.args for f in _factors(part)] if scalar else [t]


def by_cancelling(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Drop the terms that both sides have, and then a large factor that both have."""
    left, right = (Counter(signed_terms(side)) for side in goal.args)
    rest = [[*(left - right).elements()], [*(right - left).elements()]]
    if goal.op not in ("eq", "le", "ge") or not goal.args[0].type.scalar or [len(terms) for terms in rest] != [1, 1]:
        return None
    own = [Counter([*_factors(term), T.num(sign)]) for [(term, sign)] in rest]
    shared = own[0] & own[1] - Counter([T.num(-1)])
    factor, a, b = (reduce(Term.__mul__, c.elements(), T.ONE) for c in (shared, own[0] - shared, own[1] - shared))
    if all(s.op in ("var", "num", "mul", "div") for s in T.subterms(factor)):
        return None
    a, b = (b, a) if goal.op == "ge" else (a, b)
    inner = ctx.inner(steps.INSIDE)
    wanted = [T.eq(a, b)] if goal.op == "eq" else [T.ge(factor, 0), T.le(a, b)]
    found = inner.prove_all(wanted, effort)
    return (
        found and follows(goal, applied(SCALED_EQUATION if goal.op == "eq" else SCALED_BOUND, a, b, factor), *found)
    ) or None


def _known_bounds(ctx: Context, size: Term) -> Iterator[Theorem]:
    """Of an operator norm, of the gradient of a Lipschitz function, and of the change in that of a smooth one."""
    inside = size.args[0]
    if size.op == "opnorm":
        yield cite("operator_frobenius", inside)
    gradients = [part for part, _ in signed_terms(inside) if part.op == "grad"]
    for known in _relations(ctx, T.ge(size, 0), "lipschitz", "smooth") if gradients else ():
        points = [gradient.args[1] for gradient in gradients if gradient.args[0] == known.formula.args[0]]
        if (known.formula.op, len(points)) == ("lipschitz", 1):
            fact = detach(cite("lipschitz_gradient", *known.formula.args, *points), known)
            yield from filter(None, [ctx.use(split(fact)[-1], SIDE)])
        elif (known.formula.op, len(points)) == ("smooth", 2):
            definition = cite("smooth_definition", *known.formula.args)
            yield reduce(specialized, points, follows(definition.formula.args[1].args[1], definition, known))


def by_squaring(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """A squared norm is multiplied out, which hides its sign and the bounds on it."""
    squared = {
        normal(s.args[0]): s.args[0]
        for s in closed_subterms(goal)
        if s.op == "pow" and s.args[0].op in ("norm", "abs", "opnorm")
    }
    squared = squared if goal.op != "eq" and ctx.depth(steps.INSIDE) < 2 else {}
    facts, bounds = list[Theorem](), list(_relations(ctx, goal, "le", "ge")) if squared else []
    for key, size in squared.items():
        if sign := ctx.prove(T.ge(size, 0), SIDE):
            bounds += _known_bounds(ctx, size)
            facts.append(follows(T.ge(size**2, 0), applied(SQUARED, T.ZERO, size), sign))
            for bound in bounds:
                small, large = bound.formula.args[:: 1 if bound.formula.op == "le" else -1]
                if normal(small) == key:
                    facts.append(follows(T.le(size**2, large**2), applied(SQUARED, size, large), sign, bound))
    return from_facts(ctx, goal, facts) if facts else None


def by_bases(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """First show that a rate is not negative, and bound its powers by exponentials."""
    powers = [s for s in closed_subterms(goal) if s.op == "pow" and s.type.scalar and s.args[1].free and s.args[0].args]
    facts, curved = list[Theorem](), any(s.op == "exp" for s in T.subterms(goal))
    for base, exponent in (power.args for power in powers[:2] if ctx.path in ((), (steps.INSIDE,))):
        if (sign := ctx.inner(steps.CONDITION).prove(T.ge(base, 0), effort)) is not None:
            ctx.add(sign)
            facts += filter(None, [ctx.use(cite("power_exp", base, exponent), PLAIN) if curved else None])
    return from_facts(ctx, goal, facts, curved=True) if facts else None


def by_unrolling(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Induction up to the end of the range over which an earlier line leads from one member to the next."""
    for theorem in list(ctx.focus()) if not ctx.path else ():
        guard = theorem.formula.args[0].args[0].args[0] if theorem.formula.op == "forall" else T.TRUE
        ends = [part.args[k] for k, part in enumerate(T.conjuncts(guard)[:2]) if part.op == "le"]
        if len(ends) == 2 and not any(end.loose for end in ends) and len(ends[1].free) == 1 and not ends[0].free:
            [n], k = ends[1].free, ctx.fresh("k", INTEGER, goal)
            start = normal(ends[0] - 1 + n - ends[1])
            if n in goal.free and not start.free:
                principle = cite("induction", lam(k, T.substitute(goal, {n: k})), start, n)
                if found := ctx.inner(steps.INDUCTION).use(principle, effort):
                    return follows(goal, found)
    return None


def by_constants(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Take what does not depend on the index out of a maximum or minimum."""
    facts = list[Theorem]()
    for t in (t for t in closed_subterms(goal) if t.op in ("maximum", "minimum") and ctx.latest != steps.INSIDE):
        i, body = T.opened(t.args[0], goal)
        whole = poly(body)
        moving = {m: c for m, c in whole.items() if any(i in P.ATOMS[key].free for key, _ in m)}
        if moving:
            first = max(moving)
            shared = tuple(f for f in first if i not in P.ATOMS[f[0]].free and all(f in m for m in moving))
            scale = abs(moving[first])
            core = {tuple(f for f in m if f not in shared): c / scale for m, c in moving.items()}
            if core != whole:
                parts = lam(i, P.to_term(core)), P.to_term({shared: scale}), P.to_term(P.subtract(whole, moving))
                facts += filter(None, [ctx.use(cite(f"{t.op}_affine", *parts, *t.args[1:]), SIDE)])
    current = goal
    for fact in list(facts):
        old, new = fact.formula.args
        if spelt := next((s for s in closed_subterms(current) if s.op == old.op and normal(s) == normal(old)), None):
            facts.append(congruence(current, spelt, new))
            current = facts[-1].formula.args[1].args[1]
    found = ctx.inner(steps.INSIDE).prove(current, effort) if current != goal else None
    return found and follows(goal, found, *facts)


def by_summands(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Means of suprema go term by term, before the suprema are taken apart."""
    nested = any(s.op in ("maximum", "minimum") and s.loose for s in T.subterms(goal))
    return by_terms(ctx, goal, effort) if nested and ctx.depth(steps.SUM) < 3 else None


def by_attaining(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """A maximum on the smaller side, or a minimum on the larger, is bounded by bounding each of its terms."""
    gap = poly(slack(goal)) if goal.op in ("le", "ge") and ctx.depth(steps.ATTAINED) < 2 else {}
    for m, c in gap.items():
        for extreme in (P.ATOMS[key] for key, _ in m if P.ATOMS[key].op == ("maximum" if c < 0 else "minimum")):
            inner = ctx.inner(steps.ATTAINED)
            if attained := inner.use(split(cite(extreme.op, *extreme.args))[-1], SIDE):
                inner.add(attained)
                return inner.conclude(goal, effort)
    return None


_MOVES = (
    by_members,
    by_cancelling,
    by_substitution,
    by_jensen,
    by_triangle,
    by_sizes,
    by_mean_squares,
    by_bounding_values,
    by_adding,
    by_squaring,
    by_bases,
    by_unrolling,
    by_insides,
    by_outcomes,
    by_constants,
    by_attaining,
    by_summands,
)
