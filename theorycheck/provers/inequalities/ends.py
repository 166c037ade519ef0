"""A monotone function of one variable is least at an end of its range, where it may have only a limit."""

from __future__ import annotations

from dataclasses import replace

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import REAL
from theorycheck.provers.algebra.regions import Region, inequality
from theorycheck.provers.core import points, steps
from theorycheck.provers.core.context import PLAIN, Context
from theorycheck.provers.core.tactics import cite, follows, slack, specialized, witness
from theorycheck.provers.inequalities.slopes import along, implied


def _nearer(region: Region, x: Term, y: Term, end: Term | None, direction: int, facts: list[Theorem]) -> Region:
    """With a point y between x and the end."""
    xs = region.at[x]
    ys = (xs + points.value(end, {})) / 2 if end else xs - direction * (1 + abs(xs))
    return replace(region, at=region.at | {y: ys}).among([*region.facts, *facts])


def _from_nearby(
    region: Region, p: Poly, strict: bool, x: Term, end: Term | None, direction: int, given: list[Theorem], units: int
) -> Theorem | None:
    """An expansion shows the sign near enough to the end."""
    ctx = region.ctx
    inner = Context(ctx.solver, ctx.budget, names=ctx.names, path=(*ctx.path, steps.SLOPE))
    for fact in given:
        inner.add(fact)
    t, y = (inner.fresh(name, REAL, x) for name in "ty")
    path = end + direction / t if end else -direction * t
    wanted = [T.substitute(inequality(p, strict), {x: y}), T.gt(direction * (x - y), 0)]
    wanted += [T.gt(direction * (y - end), 0)] if end else []
    near = lam(t, T.substitute(T.conj(*wanted), {y: path}))
    if (at_last := inner.within(units, lambda: inner.prove(make("eventually", near), PLAIN))) is None:
        return None
    definition = cite("eventually_definition", near)
    there = specialized(inner.obtain(follows(definition.formula.args[1], definition, at_last), t), t)
    anchor = inner.obtain(witness(T.exists(y, T.conj(*wanted)), path, follows(T.unfold(near(t)), there)), y)
    first, *facts = (follows(part, anchor) for part in wanted)
    return inner.close(along(_nearer(region, x, y, end, direction, facts), p, strict, x, y, direction, first))


def _above_each_negative(
    region: Region, p: Poly, x: Term, end: Term | None, direction: int, given: list[Theorem]
) -> Theorem | None:
    """If the limit is 0, this takes only the first term of an expansion."""
    c = region.ctx.fresh("c", REAL, x)
    negative, half = logic.assume(T.lt(c, 0)), P.to_term(p) / 2
    found = _from_nearby(region, P.subtract(p, poly(c)), False, x, end, direction, [*given, negative], 400)
    if found is None:
        return None
    at_half = specialized(logic.generalize(c, logic.discharge(negative.formula, found)), half)
    return follows(inequality(p, False), at_half)


def from_the_limit(region: Region, p: Poly, strict: bool, x: Term, end: Term | None, direction: int) -> Theorem | None:
    """The function rises away from the end, which is on the left if `direction` is 1. None stands for infinity."""
    beyond = region.sign(poly(direction * (x - end)), True) if end else None
    if end and not beyond:
        return None
    given = [beyond] if beyond else []
    values = points.value(P.to_term(p), region.at)[::direction]
    if not values[0] < 1e-3 * values[len(values) // 2] and (
        found := _from_nearby(region, p, strict, x, end, direction, given, 200)
    ):
        return found
    if not strict:
        return _above_each_negative(region, p, x, end, direction, given)
    y, inner = region.ctx.fresh("y", REAL, x), region.ctx.inner()
    wanted = [T.gt(direction * (x - y), 0), *([T.gt(direction * (y - end), 0)] if end else [])]
    between = (x + end) / 2 if end else x - direction
    anchor = inner.obtain(
        witness(T.exists(y, T.conj(*wanted)), between, follows(T.substitute(T.conj(*wanted), {y: between}), *given)), y
    )
    nearer = _nearer(region, x, y, end, direction, [follows(part, anchor) for part in wanted])
    inside = [follows(part, anchor) for part in wanted[1:]]
    further = [implied(nearer, poly(T.substitute(slack(t.formula), {x: y})), nearer.facts) for t in region.facts]
    there = replace(region, at={y: region.at[x]}).among([*inside, *filter(None, further)])
    first = _above_each_negative(there, poly(T.substitute(P.to_term(p), {x: y})), y, end, direction, inside)
    return first and inner.close(along(nearer, p, True, x, y, direction, first))
