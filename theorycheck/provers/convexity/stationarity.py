"""The first-order conditions at a minimiser along a line, and at one of a smooth function plus a convex one."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import REAL
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, QUICK, Context
from theorycheck.provers.core.tactics import cite, closed_subterms, congruence, detach, follows, slack, specialized
from theorycheck.provers.facts.derivatives import derivative


def _line_search(formula: Term) -> tuple[Term, Term] | None:
    """A function of the length of a step, and the length that is said to be best."""
    if formula.op == "minimizer" and T.domain(formula.args[0]) == REAL:
        function, lengths = formula.args[0], [formula.args[1]]
    elif formula.op == "forall" and T.domain(formula.args[0]) == REAL:
        s, body = T.opened(formula.args[0])
        if (bound := [T.TRUE, *T.conjuncts(body)][-1]).op not in ("le", "ge") or s not in bound.free:
            return None
        function = lam(s, slack(bound))
        lengths = [t for t in closed_subterms(formula) if t.type == REAL and t.op == "var" and not poly(function(t))]
    else:
        return None
    along_a_line = any(s.op == "apply" and s.loose and s.args[1].type.vector for s in T.subterms(function))
    return (function, lengths[0]) if along_a_line and lengths else None


def _summands(ctx: Context, formula: Term) -> tuple[Theorem, Term] | None:
    """That one term of a minimised sum is smooth, and the other term."""
    if formula.op != "minimizer" or formula.args[0].op != "lambda" or not T.domain(formula.args[0]).vector:
        return None
    x, body = T.opened(formula.args[0])
    for smooth in (t for t in ctx.facts.values() if t.formula.op == "smooth" and T.domain(t.formula.args[0]) == x.type):
        rest = normal(body - smooth.formula.args[0](x))
        if rest.op == "apply" and rest.args[1] == x and x not in rest.args[0].free:
            return smooth, rest.args[0]
    return None


def _open(ctx: Context) -> Iterator[Theorem]:
    for key, known in ctx.facts.items():
        candidate = known.formula.op in ("minimizer", "forall") and key not in ctx.opened and key not in ctx.background
        if candidate and (_line_search(known.formula) or _summands(ctx, known.formula)):
            yield known


def is_pending(ctx: Context, goal: Term) -> bool:
    return not ctx.path and next(_open(ctx), None) is not None


def _level(ctx: Context, known: Theorem, function: Term, length: Term) -> Theorem | None:
    """The gradient is orthogonal to the line."""
    if known.formula.op == "forall":
        s = ctx.inner().fresh("s", REAL, function)
        known = logic.generalize(s, follows(T.le(function(length), function(s)), specialized(known, s)))
    least = follows(make("minimizer", function, length), cite("minimizer_definition", function, length), known)
    slope = derivative(ctx, function, length, PLAIN)
    if slope is None:
        return None
    value = slope.formula.args[1].args[1]
    zero = detach(cite("fermat_real", function, length), least, slope)
    step = congruence(zero.formula, zero.formula.args[0], value)
    p = poly(value)
    return follows(T.eq(P.monomial_term(max(p)) if len(p) == 1 else normal(value), 0), step, zero, slope)


def _balanced(ctx: Context, known: Theorem, smooth: Theorem, h: Term) -> Theorem | None:
    """A short proximal gradient step would go lower, so it stays put: −∇f is a subgradient of h."""
    (f, bound), x = smooth.formula.args, known.formula.args[1]
    eta, gradient = 1 / (bound + 1), make("grad", f, x)
    start, inner = x - eta * gradient, Context(ctx.solver, ctx.budget, names=ctx.names, path=(steps.MEMBERSHIP,))
    p = make("prox", h, eta, start)
    sign = follows(T.ge(bound, 0), cite("smooth_modulus", f, bound, x), smooth)
    side = ctx.inner(steps.MEMBERSHIP)
    side.add(sign)
    if (definition := side.use(cite("proximal_step", h, eta, start, p), PLAIN)) is None:
        return None
    tangent = follows(definition.formula.args[1], definition)
    below, least = (
        cite("subgradient_definition", *tangent.formula.args),
        cite("minimizer_definition", *known.formula.args),
    )
    facts = [
        sign,
        detach(cite("descent", f, bound, x, p), smooth),
        specialized(follows(below.formula.args[1], below, tangent), x),
        specialized(follows(least.formula.args[1], least, known), p),
    ]
    name = inner.fresh("p", x.type, p)
    inner.fix(name)
    inner.assume(T.conj(*(T.replace(t.formula, {p: name}) for t in facts)))
    if (general := inner.conclude(T.eq(name, x), QUICK)) is None:
        return None
    step = congruence(tangent.formula, p, x)
    there = follows(step.formula.args[1].args[1], step, specialized(general, p), tangent, *facts)
    slope = there.formula.args[2]
    same = side.prove(T.eq(slope, -gradient), PLAIN)
    hole = T.fresh("v", x.type, there.formula)
    moved = logic.rewrite(lam(hole, make("subgradient", h, x, hole)), slope, -gradient)
    return same and follows(make("subgradient", h, x, -gradient), moved, same, there)


def by_stationarity(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    inner = ctx.inner()
    for known in list(_open(ctx)):
        inner.opened.add(normal(known.formula))
        if search := _line_search(known.formula):
            found = _level(ctx, known, *search)
        else:
            found = (parts := _summands(ctx, known.formula)) and _balanced(ctx, known, *parts)
        if found:
            inner.add(found)
            if not (search or any(s.op == "minimizer" for s in T.subterms(goal))):
                del inner.facts[normal(known.formula)]  # the subgradient says all that it does
    return inner.conclude(goal, effort)
