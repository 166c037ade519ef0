"""A class of functions as the conclusion, from what is known of the gradient."""

from __future__ import annotations

from fractions import Fraction

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof.arithmetic import arith
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, make
from theorycheck.provers.convexity.interpolation import PREDICATES
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.generalising import in_general
from theorycheck.provers.core.matching import is_unknown
from theorycheck.provers.core.tactics import cite, follows, specialized
from theorycheck.provers.facts.derivatives import derivative
from theorycheck.provers.facts.quadratic_forms import square


def is_concerned(ctx: Context, goal: Term) -> bool:
    """Whether the function is made of an unknown one, of whose gradient something is known everywhere."""
    f, facts = goal.args[0], [t.formula for t in ctx.focus() if t.formula.free & goal.free]
    spoken = any(p.op == "forall" and any(s.op == "grad" for s in T.subterms(p)) for p in facts)
    composite = any(p.op in PREDICATES and (p.args[0].op == "lambda" or p.op == "smooth") for p in facts)
    return T.domain(f).vector and any(v.type.domain for v in f.free) and (spoken or composite)


def _gradient(ctx: Context, f: Term) -> Term | None:
    x = ctx.inner().fresh("x", T.domain(f), f)
    if is_unknown(f):
        return T.lam(x, make("grad", f, x))
    found = derivative(ctx, f, x)
    return T.lam(x, found.formula.args[1].args[1]) if found else None


def _everywhere(ctx: Context, f: Term, g: Term, op: str, modulus: Term, effort: int) -> Theorem | None:
    """That f is above, or below, each of its tangents with this curvature added."""
    inner = ctx.inner(steps.CRITERION)
    x, y = (inner.fresh(name, T.domain(f), f, modulus) for name in "xy")
    model = f(x) + T.dot(g(x), y - x) + modulus / 2 * T.dot(y - x, y - x)
    return inner.prove(T.forall(x, T.forall(y, make(op, f(y), model))), effort)


def by_tangent_planes(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """The tangent at a point of a chord lies below both ends."""
    f, modulus = goal.args
    g = _gradient(ctx, f)
    above = g and _everywhere(ctx, f, g, "ge", modulus, effort)
    if above is None:
        return None
    definition, inner, chosen = cite("convex_definition", f, modulus), ctx.inner(), []
    body = definition.formula.args[1]
    for name in "xyt":
        chosen.append(inner.fix(inner.fresh(name, T.domain(body.args[0]), body)))
        body = T.unfold(body.args[0](chosen[-1]))
    (x, y, t), (weight, chord) = chosen, body.args
    inner.assume(weight)
    ends = [specialized(specialized(above, t * x + (1 - t) * y), end) for end in (x, y)]
    relations = [make("not", chord), *(end.formula for end in ends), T.ge(t, 0), T.le(t, 1)]
    total = arith(relations, [(ONE, [0], ONE), (ONE, [1, 3], ONE), (ONE, [2, 4], ONE)])
    found = inner.close(follows(chord, total, *ends, logic.assume(weight)))
    return found and follows(goal, definition, found)


def by_a_larger_modulus(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    f, modulus = goal.args[0], T.ZERO if goal.op == "convex" else goal.args[1]
    for known in [t for t in ctx.facts.values() if t.formula.op == "strongly_convex" and t.formula.args[0] == f]:
        if not T.domain(f).vector or (larger := ctx.prove(T.ge(known.formula.args[1], modulus), SIDE)) is None:
            continue
        given, wanted = (cite("convex_definition", f, m) for m in (known.formula.args[1], modulus))
        inner, chords, body, chosen = (
            ctx.inner(),
            follows(given.formula.args[1], given, known),
            wanted.formula.args[1],
            [],
        )
        for name in "xyt":
            chosen.append(inner.fix(inner.fresh(name, T.domain(body.args[0]), body)))
            body, chords = T.unfold(body.args[0](chosen[-1])), specialized(chords, chosen[-1])
        t, (weight, chord), length = chosen[2], body.args, square(chosen[0] - chosen[1])
        inner.assume(weight)
        relations = [make("not", chord), chords.formula.args[1], T.ge(t, 0), T.le(t, 1), larger.formula, length.formula]
        total = arith(relations, [(ONE, [0], ONE), (ONE, [1], ONE), (T.num(Fraction(1, 2)), [2, 3, 4, 5], ONE)])
        found = inner.close(follows(chord, total, chords, larger, length, logic.assume(weight)))
        return found and follows(goal, wanted, found, cite("convex_modulus", f))
    return None


def by_two_bounds(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Between its tangents and its parabolas, a function has a co-coercive gradient, and so a Lipschitz one."""
    f, bound = goal.args
    positive = ctx.prove(T.gt(bound, 0), SIDE) if f.op == "var" else None
    g = positive and _gradient(ctx, f)
    below = g and _everywhere(ctx, f, g, "le", bound, effort)
    above = g and below and _everywhere(ctx, f, g, "ge", T.ZERO, effort)
    if not (positive and g and below and above):
        return None
    inner, definition = ctx.inner(steps.CRITERION), cite("smooth_definition", f, bound)
    x, y = (inner.fix(inner.fresh(name, T.domain(f), goal)) for name in "xy")
    known = [positive]
    for a, b in ((x, y), (y, x)):
        step = b - (g(b) - g(a)) / bound
        known += [specialized(specialized(above, a), step), specialized(specialized(below, b), step)]
    coercive = T.le(make("norm", g(x) - g(y)) ** 2, bound * T.dot(g(x) - g(y), x - y))
    added = in_general(ctx, steps.CRITERION, [t.formula for t in known], coercive, {}, PLAIN)
    u, v = (inner.fresh(name, x.type, goal) for name in "uv")
    premises = [positive.formula, T.le(make("norm", u) ** 2, bound * T.dot(u, v))]
    wanted = T.le(make("norm", u), bound * make("norm", v))
    each = added and in_general(ctx, steps.CRITERION, premises, wanted, {u: g(x) - g(y), v: x - y}, effort)
    lipschitz = added and each and inner.close(follows(each.formula.args[1], each, added, *known))
    exists = lipschitz and ctx.prove(definition.formula.args[1].args[0], PLAIN)
    return follows(goal, definition, lipschitz, exists) if lipschitz and exists else None
