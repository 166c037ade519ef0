"""The sign of a constant: by ball arithmetic, or exactly where it is 0, with the values of sin and cos put in."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from theorycheck.kernel.balls import enclose
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import ball
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.intervals import precision
from theorycheck.logic.terms import Term
from theorycheck.provers.algebra.powers import constant_root
from theorycheck.provers.algebra.regions import Region, inequality
from theorycheck.provers.core.context import PLAIN, Budget, Context, Solver
from theorycheck.provers.core.tactics import cite

BITS = 256


def sign_of(t: Term) -> int | None:
    """0 if many digits cannot tell it from 0, and None if it has no value."""
    with precision(BITS):
        found = enclose(t, {})
        return None if found is None or not found.is_finite() else (found > 0) - (found < 0)


def _turns(angle: Term) -> Fraction | None:
    """The angle in half turns, if it is a multiple of π/4 or π/6."""
    p = poly(angle)
    q = P.fraction(P.leading(p)) if p.keys() == poly(T.PI).keys() else None
    return q if q is not None and q.denominator in (1, 2, 3, 4, 6) else None


def _angle_facts(q: Fraction) -> Iterator[Theorem]:
    angle, times = q * T.PI, {3: 3, 4: 2, 6: 3}.get(q.denominator, 1)
    whole = math.floor(times * q)
    yield from (cite("half_turns", k) for k in {whole, whole // 2, whole // 2 + 1})
    yield from (cite("angle_sum", angle, k * angle) for k in range(1, times))


@cache
def _value(solver: Solver, call: Term) -> Theorem | None:
    ctx = Context(solver, Budget(2000))
    if call.op == "atan":
        ctx.add(cite("arctangent", 1))
        return ctx.prove(T.eq(call, T.PI / 4), PLAIN) if call.args[0] == T.ONE else None
    if (q := _turns(call.args[0])) is None:
        return None
    for fact in _angle_facts(q):
        ctx.add(fact)
    size = (math.sin if call.op == "sin" else math.cos)(q * math.pi)
    square = round(4 * size**2)
    value = P.scale(constant_root(P.rational(Fraction(square, 4)), 2), 1 if size > 0 else -1) if square else {}
    return ctx.prove(T.eq(call, P.to_term(value)), PLAIN)


def by_special_values(region: Region, p: Poly, strict: bool) -> Theorem | None:
    for a in P.atoms(p):
        for call in (s for s in T.subterms(a) if s.op in ("sin", "cos", "atan") and not s.free):
            if equation := _value(region.ctx.solver, normal(call)):
                return region.rewritten(p, strict, equation)
    return None


def by_enclosing(region: Region, p: Poly, strict: bool) -> Theorem | None:
    positive = not any(a.free for a in P.atoms(p)) and sign_of(P.to_term(p)) == 1
    return ball(inequality(p, strict), [], BITS, 1) if positive else None


def by_vanishing(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Logs and powers that cancel."""
    if strict or any(a.free for a in P.atoms(p)) or sign_of(P.to_term(p)) != 0:
        return None
    return Context(region.ctx.solver, region.ctx.budget, path=region.ctx.path).prove(inequality(p, strict), PLAIN)


def exactly(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """The sign at a point where it may vanish. Floats would take sin π for positive."""
    return by_special_values(region, p, strict) or region.sign(p, strict)
