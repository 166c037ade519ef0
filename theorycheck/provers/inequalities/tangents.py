"""Tangents at a point that the goal does not name: of each term of a separated sum, and of log."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.calculus import differential
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import REAL
from theorycheck.provers.algebra.positivity import by_powers_of
from theorycheck.provers.algebra.regions import Region, combined, inequality
from theorycheck.provers.algebra.relations import by_comparison, directly
from theorycheck.provers.core import points, steps
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.generalising import in_general
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import is_numeric, plausible
from theorycheck.provers.core.tactics import cite, detach, follows, sides, slack, split

_X = T.var("#x")
_MULTIPLES = (1, 2, Fraction(1, 2), 4)


def _separated(t: Term) -> dict[Term, Term] | None:
    """The function of each variable of which the term is the sum, but for a constant."""
    parts: dict[Term, P.Poly] = {}
    for m, c in poly(t).items():
        free = P.monomial_term(m).free
        if len(free) > 1 or any(x.type != REAL for x in free):
            return None
        for x in free:
            parts.setdefault(x, {})[m] = c
    return {x: lam(x, P.to_term(parts[x])) for x in points.variables(t) if x in parts}


def _constraints(ctx: Context, goal: Term) -> Iterator[tuple[Theorem, dict[Term, Term]]]:
    """The facts that are such sums too. A product is one, in logarithms."""
    for fact in (t for t in points.explicit_facts(ctx, goal) if t.formula.free == goal.free and t.formula.op != "ne"):
        if parts := _separated(slack(fact.formula)):
            yield fact, parts
        elif fact.formula.op == "eq" and sorted(map(bool, p := poly(slack(fact.formula)))) == [False, True]:
            atoms = [(P.ATOMS[key], e) for key, e in max(p)]
            if all(a.op == "var" for a, _ in atoms):
                ends = P.monomial_term(max(p)), T.num(P.fraction(-p[()] / p[max(p)]))
                logs = detach(logic.rewrite(lam(_X, make("log", _X)), *ends), fact)
                yield logs, {a: lam(a, e * make("log", a)) for a, e in atoms}


def _range(ctx: Context, goal: Term, x: Term, g: Term, total: Term) -> list[Theorem]:
    """What is known of one variable alone. Its own part of a constraint is at most the whole."""
    own = [t for t in points.explicit_facts(ctx, goal) if t.formula.free == {x}]
    p = poly(g(x))
    if len(p) == 1 and max(p)[0][0] == x.digest:
        bound = normal((total / P.fraction(P.leading(p))) ** Fraction(1, int(max(p)[0][1])))
        found = (ctx.inner(steps.CONDITION).prove(below(x, bound), PLAIN) for below in (T.lt, T.le))
        own += filter(None, [next(filter(None, found), None)])
    return own


def by_tangent_lines(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Each term lies above its tangent at the point of equality, as a function of its part of a constraint."""
    parts = _separated(slack(goal)) if is_numeric(goal) and len(goal.free) > 2 else None
    for fact, shares in _constraints(ctx, goal) if parts else ():
        level = points.diagonal([fact.formula], goal)[next(iter(shares))].item(0)
        square = Fraction(level**2).limit_denominator(10_000)
        if not parts or shares.keys() != parts.keys() or abs(square - level**2) > 1e-10:
            continue
        centre, inner = normal(make("sqrt", square)), ctx.inner(steps.TANGENT)
        total = sum((g(centre) for g in shares.values()), T.ZERO)
        for x, f in parts.items():
            g = shares[x]
            slope = normal(differential(f, centre, T.ONE)[1] / differential(g, centre, T.ONE)[1])
            tangent = T.ge(f(_X), f(centre) + slope * (g(_X) - g(centre)))
            known = _range(ctx, goal, x, g, total)
            premises = [T.substitute(t.formula, {x: _X}) for t in known]
            if (found := in_general(ctx, steps.TANGENT, premises, tangent, {_X: x}, effort)) is None:
                return None
            inner.add(follows(T.substitute(tangent, {_X: x}), found, *known))
        inner.add(fact)
        return directly(inner, goal, PLAIN)
    return None


def by_a_chosen_tangent(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """log x ≤ log c + x/c − 1, for c = 1, or a multiple of the logarithm's coefficient or of another's argument."""
    if not is_numeric(goal) or len(goal.free) < 2:
        return None
    p = poly(slack(goal))
    logs = [(a, q) for a in P.atoms(p) if a.op == "log" and a.free and (q := by_powers_of(p, a).get(1))]
    if not logs:
        return None
    region = Region.around(ctx, goal, ())
    spoken = [t.args[0] for f in (goal, *(t.formula for t in region.facts)) for t in terms_of(f) if t.op == "log"]
    for log, coefficient in (pair for pair in logs if region.side(pair[1]) < 0):
        x = log.args[0]
        others = [y for y in (*spoken, -P.to_term(coefficient)) if y.free and y.free.isdisjoint(x.free)]
        for c in dict.fromkeys([T.ONE, *(normal(k * y) for y in others for k in _MULTIPLES)]):
            loss = P.multiply(coefficient, poly(make("log", c) + x / c - 1 - log))
            if region.seems(P.add(p, loss)) and (known := ctx.use(split(cite("log_tangent", x / c))[0], SIDE)):
                inner = ctx.inner(steps.TANGENT)
                for fact in (known, *(cite("log_increasing", y, 1) for y in spoken)):
                    inner.add(fact)
                if found := directly(inner, goal, PLAIN) or by_comparison(inner, goal, PLAIN):
                    return found
    return None


def below_an_exponential(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """The tangent 1 + x ≤ exp(x), raised to a power. Unlike logarithms, it allows a base of 0."""
    small, large = sides(goal)
    if small.op != "pow" or not small.type.scalar or not small.args[1].free or large.op != "exp":
        return None
    fact = cite("power_exp", *small.args)
    return ctx.use(fact, PLAIN) if normal(fact.formula.args[1]) == normal(goal) else None


def by_an_exponential(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """The same, for a power such as (1 − p)ⁿ that is one factor of the smaller side."""
    p = poly(slack(goal)) if is_numeric(goal) else {}
    for power in (a for a in P.atoms(p) if a.op == "pow" and a.args[1].free and poly(a.args[0]).get(()) == 1):
        parts, fact = by_powers_of(p, power), cite("power_exp", *power.args)
        weight, inner = -P.to_term(parts.get(1, {})), ctx.inner(steps.TANGENT)
        relaxed = T.replace(inequality(p, goal.op in ("lt", "gt")), {power: fact.formula.args[1].args[1]})
        if max(parts) == 1 and plausible(ctx, relaxed) and (above := inner.use(fact, PLAIN)):
            known = inner.prove_all([T.ge(weight, 0)], PLAIN)
            if known and (found := inner.prove(relaxed, effort)):
                return combined(
                    goal, [found, above, *known], (T.ONE, [0], T.ONE), (T.ONE, [1], T.ONE), (T.ONE, [2, 3], T.ONE)
                )
    return None
