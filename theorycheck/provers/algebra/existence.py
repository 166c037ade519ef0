"""Proves an `exists` by trying the terms that the facts suggest."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial, reduce
from itertools import permutations, product
from typing import Any

import numpy as np

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, OO, Term, make
from theorycheck.logic.types import INTEGER, REAL, fits
from theorycheck.numeric.margins import Batch
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.samples import is_numeric, plausible
from theorycheck.provers.core.tactics import cite, closed_subterms, follows, pushed, split, witness

LEAD = 10


def _solutions(x: Term, body: Term) -> list[Term]:
    """Values on and beside the bounds that the body puts on x."""
    ends = []
    for relation in filter(None, map(scalar_relation, T.conjuncts(body))):
        rest = dict(relation[0])
        c = rest.pop(((x.digest, 1),), 0)
        if c and not any(x in a.free for a in P.atoms(rest)):
            end = P.to_term(P.scale(rest, -1 / c))
            ends.append((end, 0 if relation[1] in ("ge", "eq") else 1 if c > 0 else -1))
    middles = [(a + b) / 2 for (a, up) in ends for (b, down) in ends if up > down]
    return [*middles, *(end + step if step else end for end, step in ends)]


def by_instance(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    x, body = T.opened(goal.args[0])
    spoken = [v for theorem in reversed(list(ctx.focus())) for v in sorted(theorem.formula.free, key=str)]
    named = [v for v in spoken if v.type == x.type and v not in goal.free]
    simple = [T.ONE, T.ZERO] if x.type.scalar else [T.zero(x.type)] if x.type.linear else []
    values = [v for v in dict.fromkeys([*named[:4], *_solutions(x, body), *simple]) if fits(v.type, x.type)]
    for level in dict.fromkeys((SIDE, min(effort, PLAIN))):
        for value in values:
            if found := ctx.prove(T.unfold(goal.args[0](value)), level):
                return witness(goal, value, found)
    return _one_of(ctx, goal, [v for v in dict.fromkeys(spoken) if v.type == x.type][:4]) if effort > SIDE else None


def _seems_false(ctx: Context, goal: Term) -> bool:
    inner = ctx.inner()
    if goal.op == "forall":
        return _seems_false(inner, goal.args[0](inner.fresh("x", T.domain(goal.args[0]), goal)))
    if goal.op == "implies" and is_numeric(goal.args[0]):
        inner.assume(goal.args[0])
        return _seems_false(inner, goal.args[1])
    if goal.op == "apply" and goal.args[0].op == "lambda":
        return _seems_false(ctx, T.unfold(goal))
    return _seems_false(ctx, goal.args[1]) if goal.op == "and" else plausible(ctx, goal) is False


def at_values(ctx: Context, goal: Term, values: Sequence[Term], effort: int) -> Theorem | None:
    """The goal, with these values for its `exists` in order. Conditions may stand between them."""
    shape = pushed(goal)
    if values and shape.op == "exists" and fits(values[0].type, T.domain(shape.args[0])):
        instance = T.unfold(shape.args[0](values[0]))
        found = None if _seems_false(ctx, instance) else at_values(ctx, instance, values[1:], effort)
        return found and follows(goal, witness(shape, values[0], found))
    if values and shape.op == "and":
        first = at_values(ctx, shape.args[0], values, effort)
        second = first and at_values(ctx, shape.args[1], values, effort)
        return follows(goal, first, second) if first and second else None
    return ctx.prove(goal, effort)


def _matrix(goal: Term, names: list[Term]) -> Term:
    """The formula under a chain of `exists` over numbers, whose variables are added to the names."""
    shape = pushed(goal)
    if shape.op == "exists" and T.domain(shape.args[0]).scalar:
        x, body = T.opened(shape.args[0], *names)
        names.append(x)
        return _matrix(body, names)
    return T.conj(*(_matrix(part, names) for part in shape.args)) if shape.op == "and" else goal


def by_escaping(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """No constant bounds something: values that grow or shrink with a number K beyond all the goal's constants."""
    names: list[Term] = []
    body, large = _matrix(goal, names), ctx.fresh("K", INTEGER, goal)
    if not (goal.free and 0 < len(names) <= 4 and is_numeric(body)):
        return None
    scales = [large, ONE, T.ZERO, 1 / large, large**2, -large, 1 / large**2, large**3, -1 / large, T.num(2), -ONE]
    scales += [make("exp", large), make("exp", -large), 1 + 1 / large, 1 - 1 / large, large**4] * (len(names) < 4)
    choices = sorted(product(*(range(len(scales)) for _ in names)), key=sum)
    choices = [
        c
        for c in choices
        if all(fits(scales[k].type, x.type) or _is_whole(scales[k]) for x, k in zip(names, c, strict=True))
    ]
    ctx.budget.spend(5 + len(choices) * body.size / 5000)
    places, alive = np.array(choices).T, np.ones(len(choices), bool)
    with np.errstate(all="ignore"):
        for c in (0, 1, -1, 6, -6, 40, 200):
            at: dict[Term, Any] = {large: np.float64(abs(c) + LEAD), **dict.fromkeys(goal.free, np.float64(c))}
            table = np.array([float(Batch(1, 1, at).value(scale)) for scale in scales])
            batch = Batch(len(choices), 1, at | {x: table[k] for x, k in zip(names, places, strict=True)})
            alive &= batch.side(body, ()) > 0
    for choice in [choices[k] for k in np.flatnonzero(alive)[:3]]:
        inner, size = (
            ctx.inner(steps.ESCAPE),
            make("ceil", sum((make("abs", c) for c in sorted(goal.free, key=str)), T.num(LEAD))),
        )
        some = T.exists(
            large, T.conj(T.ge(large, LEAD), *(T.ge(large, s * c + LEAD) for c in goal.free for s in (1, -1)))
        )
        if beyond := at_values(inner, some, [size], PLAIN):
            inner.add(inner.obtain(beyond, large))
            values = [_whole(scales[k]) if x.type == INTEGER else scales[k] for x, k in zip(names, choice, strict=True)]
            if found := inner.close(at_values(inner, goal, values, effort)):
                return found
    return None


def _is_whole(t: Term) -> bool:
    return t.op == "pow"


def _whole(t: Term) -> Term:
    """A power as a product, which has the type of an integer."""
    return reduce(Term.__mul__, [t.args[0]] * int(t.args[1].data)) if t.op == "pow" else t


def _one_of(ctx: Context, goal: Term, values: list[Term]) -> Theorem | None:
    """Which of several indices will do may depend on the case."""
    cases = [T.unfold(goal.args[0](value)) for value in values if value.type == INTEGER]
    inner = ctx.inner()
    inner.assume(T.conj(*map(T.negation, cases)))
    found = inner.within(200, partial(inner.conclude, T.FALSE, PLAIN)) if len(cases) > 1 else None
    each = (logic.discharge(c, witness(goal, v, logic.assume(c))) for v, c in zip(values, cases, strict=True))
    return found and follows(goal, found, *each)


def attained(v: Term, p: Term, q: Term) -> Theorem:
    """Some u with ‖u‖ₚ = 1 has u·v = ‖v‖_q. Between finite exponents, that they are conjugate is a premise."""
    if OO in (p, q):
        return split(cite("hoelder_max_attained", v))[q == OO]
    return cite("hoelder_attained", v, p, q)


def by_duality(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """An `exists` over vectors of a given ℓp norm, by a multiple of the one at which Hölder's inequality is tight."""
    x, body = T.opened(goal.args[0])
    sized = [t for t in closed_subterms(body) if t.op == "pnorm"] if x.type.vector else []
    scales = [ONE, *(c for c in closed_subterms(body) if c.op == "var" and c.type == REAL)]
    for own, other in permutations(sized, 2):
        if own.args[0] != x or x in other.free:
            continue
        inner = ctx.inner()
        if some := inner.use(attained(other.args[0], own.args[1], other.args[1]), PLAIN):
            u = inner.fresh("u", x.type, goal)
            inner.add(inner.obtain(some, u))
            for value in (sign * c * u for c in scales for sign in (1, -1)):
                if found := inner.prove(goal.args[0](value), min(effort, PLAIN)):
                    return inner.close(witness(goal, value, found))
    return None
