"""By how much a formula holds, in floating point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from theorycheck.kernel.witness.classes import PREDICATES, degree
from theorycheck.kernel.witness.evaluation import affine_guards
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import INTEGER, OUTCOME, REAL
from theorycheck.numeric.arithmetic import finite
from theorycheck.numeric.chance import STRUCTURAL
from theorycheck.numeric.sets import Ball, Kinked, Polytope, Sets, directions
from theorycheck.numeric.values import Array, Bound, Unsupported, rank

AMPLE = 1e30  # the margin of a condition that is not asked
_GRID = np.array([0, *(s * x for s in (1, -1) for x in (0.01, 0.1, 0.5, 1, 2, 3, 10, 100))])
_FINE = np.array([0, *(s * x for s in (1, -1) for x in (*np.arange(1, 25) / 8, 0.01, 4, 5, 6, 8, 10, 100))])


class Margin(NamedTuple):
    """The formula holds if raw + tolerance > 0, so a strict one has a negative tolerance. `scale` sizes `raw`."""

    raw: Array
    tolerance: Array
    scale: Array = 1.0
    equation: bool = False  # then it holds if |raw| < tolerance

    def __neg__(self) -> Margin:
        return Margin(-self.raw, -self.tolerance, self.scale)

    def where(self, condition: Array, other: Margin) -> Margin:
        raw, tolerance = np.where(condition, self.raw, other.raw), np.where(condition, self.tolerance, other.tolerance)
        return Margin(raw, tolerance, np.where(condition, self.scale, other.scale), self.equation)


class Batch(Sets):
    """Doubles. A case is chosen by the margin of its condition, with next to no tolerance."""

    def side(self, condition: Term, bound: Bound) -> Array:
        m = margin(self, condition, bound)
        return m.raw + m.tolerance * 1e-6


def at_least(a: Array, b: Array) -> Margin:
    return Margin(a - b, 1e-12 * (np.abs(a) + np.abs(b)) + 1e-300)


def vanishes(x: Array) -> Margin:
    return Margin(x, 1e-13, 1.0, True)


def _inequality(m: Margin) -> Margin:
    return Margin(-np.abs(m.raw), m.tolerance, m.scale) if m.equation else m


def _both(a: Margin, b: Margin) -> Margin:
    first, second = a.raw + a.tolerance, b.raw + b.tolerance
    return a.where((first <= second) | np.isnan(first) | (np.isnan(second) & (first <= 0)), b)


def _least(m: Margin) -> Margin:
    """Over the leading axis."""
    raw, tolerance, scale = np.broadcast_arrays(*m[:3])
    worst = np.argmin(finite(raw + tolerance, nan=0), axis=0)[None]
    return Margin(*(np.take_along_axis(x, worst, 0)[0] for x in (raw, tolerance, scale)))


def _size(batch: Batch, t: Term, bound: Bound) -> Array:
    """What rounding errors in the term are proportional to."""
    if t.op in ("neg", "abs", "norm"):
        return _size(batch, t.args[0], bound)
    if t.op in ("add", "sub", "max", "min"):
        return _size(batch, t.args[0], bound) + _size(batch, t.args[1], bound)
    if t.op == "expectation":
        with batch.outcomes() as (o, weight):
            return (weight * _size(batch, t.args[0].args[0], (o, *bound))).sum(0)
    if t.op in ("mul", "dot", "matmul"):
        return _size(batch, t.args[0], bound) * _size(batch, t.args[1], bound)
    x = abs(batch.value(t, bound))
    x = x.sum(tuple(range(-rank(t.type), 0))) if t.type.shape else x
    return x + 1e-2 if t.op in ("log", "sin", "cos", "diff", "grad", "sum", "conditional") else x


@lru_cache(maxsize=4096)
def _noise(t: Term) -> float:
    ops = {s.op for s in T.subterms(t) if s.op != "grad" or s.args[0].op == "lambda"}
    return 1e-5 if "integral" in ops else 1e-7 if ops & {"diff", "grad", "hessian"} else 1e-12


@lru_cache(maxsize=4096)
def _beside_zero(t: Term) -> str | None:
    """The operator of the other side, if one side is 0."""
    return t.args[t.args[0] == T.ZERO].op if T.ZERO in t.args else None


@lru_cache(maxsize=4096)
def _range(t: Term) -> tuple[Term, Term] | None:
    """The ends, if a quantifier is plainly over a range of integers."""
    body = t.args[0].args[0]
    if T.domain(t.args[0]) != INTEGER or body.op != ("and" if t.op == "exists" else "implies"):
        return None
    sides = [side for part in T.conjuncts(body.args[0]) for side in (part.args if part.op == "le" else (part,))]
    plain = len(sides) == 4 and all((side.op, side.data) == ("bound", 0) for side in sides[1:3])
    return (sides[0], sides[3]) if plain and all(s.type == INTEGER and not s.loose for s in sides[::3]) else None


def _comparison(batch: Batch, t: Term, bound: Bound) -> Iterator[Margin]:
    left, right = t.args if t.op in ("ge", "gt") else t.args[::-1]
    outer, batch.held = batch.held, (bound, {})
    try:
        a, b = batch.value(left, bound), batch.value(right, bound)
        size = _size(batch, left, bound) + _size(batch, right, bound)
    finally:
        batch.held = outer
    tolerance = _noise(t) * size + 1e-300
    if not left.type.scalar:
        gaps = (a - b).reshape(*(a - b).shape[: -rank(left.type)], -1)
        yield from (Margin(gaps[..., k], tolerance, size, True) for k in range(gaps.shape[-1]))
        return
    other = _beside_zero(t)
    scale = abs(a) + abs(b) if other is None else size if other in ("add", "sub") else 1 + size
    yield Margin(a - b, -tolerance if t.op in ("lt", "gt") else tolerance, scale, t.op in ("eq", "ne"))


@contextmanager
def _cases(batch: Batch, t: Term, bound: Bound) -> Iterator[tuple[Array, Array, Term, Term]]:
    """A new axis, the values of a quantified variable along it, the condition on them, and the rest."""
    domain, body = T.domain(t.args[0]), t.args[0].args[0]
    guard, rest = body.args if body.op == ("and" if t.op == "exists" else "implies") else (T.TRUE, body)
    if domain.vector:
        inside = guard.op == "member" and guard.args[0].op == "bound" and not degree(guard.args[1])
        if inside and hasattr(region := batch.value(guard.args[1], (None, *bound)), "samples"):
            samples, guard = region.samples(), T.TRUE
        else:
            unit = directions(batch.size(domain.shape[0]))
            samples = [0 * unit[0], *(r * u for r in (0.5, 1, 3, 100) for u in unit[:: 1 + 2 * (len(unit) > 12)])]
        with batch.along(np.arange(len(samples), dtype=float)) as axis:
            yield axis, batch.over(samples, axis), guard, rest
    else:
        with batch.along(_indices(batch, t, bound)) as axis:
            yield axis, axis, guard, rest


def _indices(batch: Batch, t: Term, bound: Bound) -> Array:
    """The values of a quantified variable to try: all of a bounded range, else a few."""
    domain, outcomes = T.domain(t.args[0]), batch.weights.shape[1]
    if domain == OUTCOME:
        return np.arange(outcomes, dtype=float)
    if domain not in (REAL, INTEGER):
        raise Unsupported
    if domain == REAL and outcomes > 1:  # a tail is a step function, which a coarse grid would miss
        return _FINE
    if ends := _range(t):
        return batch.span(*map(batch.value, ends))
    lows, highs = [], []
    for guard in affine_guards(t):
        at = [next(_comparison(batch, guard, (np.float64(k), *bound))).raw for k in (0, 1)]
        slope = at[1] - at[0]
        lows += [np.ceil(-at[0] / slope)] if np.all(slope > 0) else []
        highs += [np.floor(-at[0] / slope)] if np.all(slope < 0) else []
    lo = reduce(np.maximum, lows) if lows else np.float64(-6)
    return (
        _GRID if domain == REAL else batch.span(lo, reduce(np.minimum, highs) if highs else lo + min(24, batch.horizon))
    )


def conditions(batch: Batch, t: Term, bound: Bound = (), holds: bool = True) -> Iterator[Margin]:
    """Margins that must all be met for the formula to hold, or to fail. Each may have leading axes of its own."""
    op, args = t.op, t.args
    if op == "not":
        yield from conditions(batch, args[0], bound, not holds)
    elif op in (("and", "chain") if holds else ("or", "implies")):
        yield from conditions(batch, args[0], bound, op != "or")
        yield from conditions(batch, args[1], bound, holds)
    elif op in (("forall", "surely") if holds else ("exists",)):
        with _cases(batch, t, bound) as (axis, i, guard, rest):
            if ends := _range(t):
                asked = (batch.value(ends[0]) <= i) & (i <= batch.value(ends[1]))
            else:
                g = margin(batch, guard, (i, *bound))
                asked = (g.raw + g.tolerance > 0) | (axis != axis)
            rows = list(conditions(batch, rest, (i, *bound), holds))
        yield from (m.where(asked, Margin(0.0 if m.equation else AMPLE, 1.0)) for m in rows)
    elif op == ("eq" if holds else "ne") or (holds and op in ("le", "lt", "ge", "gt")):
        yield from _comparison(batch, t, bound)
    elif holds and op in (*PREDICATES, "subgradient") and hasattr(f := batch.value(args[0], bound), "conditions"):
        yield from f.conditions(op, *(batch.value(a, bound) for a in args[1:]))
    elif holds and (_is_fitted(t) or op in ("member", "minimizer_on")):
        yield from _nonsmooth(batch, t, bound)
    else:
        yield margin(batch, t, bound) if holds else -margin(batch, t, bound)


def _is_fitted(t: Term) -> bool:
    """Whether a predicate is of a function of vectors that is taken for a `Kinked` one."""
    if t.op not in (*PREDICATES, "subgradient") or not T.domain(t.args[0]).vector:
        return False
    return t.op == "subgradient" or any(name.type.domain for name in t.args[0].free)


def _nonsmooth(batch: Batch, t: Term, bound: Bound) -> Iterator[Margin]:
    op, x = t.op, [batch.value(a, bound) for a in t.args]
    if op in ("member", "minimizer_on"):
        point, region = x[-2:]
        yield from _membership(point, region)
        if op == "minimizer_on":  # where a step against the gradient is projected back
            moved = region.nearest(point - batch._gradient(x[0], point)) - point
            yield from (Margin(gap, 1e-7, 1.0, True) for gap in np.moveaxis(moved, -1, 0))
        return
    g = Kinked.through(x[0], batch.size(T.domain(t.args[0]).shape[0]))
    for j, (h, b, c) in enumerate(zip(*(np.moveaxis(a, -1, 0) for a in (g.h, g.b, g.c)), strict=True)):
        if op in ("minimizer", "subgradient"):
            z, slope = x[1][..., j], x[2][..., j] if op == "subgradient" else 0
            yield from (at_least(h, 0), at_least(c, 0))
            yield at_least(h * z + b + np.where(z < 0, -c, c), slope)
            yield at_least(slope, h * z + b - np.where(z > 0, -c, c))
        elif op == "smooth":
            yield from (vanishes(c), at_least(x[1], h), at_least(x[1], -h))
        else:
            yield from [vanishes(h)] if op == "lipschitz" else [at_least(c, 0), at_least(h, x[1] if x[1:] else 0)]
    if op == "lipschitz":
        yield at_least(x[1], np.linalg.norm(np.abs(g.b) + np.abs(g.c), axis=-1))


def _membership(point: Array, region: Any) -> Iterator[Margin]:
    if isinstance(region, Ball):
        yield at_least(region.radius, np.linalg.norm(point - region.centre, axis=-1))
    elif not isinstance(region, Polytope):
        raise Unsupported
    elif region.simplex:
        yield from (vanishes(point.sum(-1) - 1), *(at_least(entry, 0) for entry in np.moveaxis(point, -1, 0)))
    else:
        yield from map(vanishes, np.moveaxis(point - region.nearest(point), -1, 0))


def _all(batch: Batch, rows: Iterator[Margin]) -> Margin:
    found = []
    for m in map(_inequality, rows):
        while np.ndim(m.raw) > len(batch.axes) + 1:
            m = _least(m)
        found.append(m)
    return reduce(_both, found) if found else Margin(AMPLE, 1.0)


def margin(batch: Batch, t: Term, bound: Bound = ()) -> Margin:
    op, args = t.op, t.args
    if op in ("true", "false"):
        return Margin(AMPLE, 1.0) if op == "true" else Margin(-1.0, -1e-300)
    if op == "not":
        return -margin(batch, args[0], bound)
    if op in ("and", "chain"):
        return _both(margin(batch, args[0], bound), margin(batch, args[1], bound))
    if op in ("or", "implies"):
        left = margin(batch, args[0], bound)
        return -_both(-left if op == "or" else left, -margin(batch, args[1], bound))
    if op == "iff":
        return margin(batch, make("and", make("implies", *args), make("implies", *args[::-1])), bound)
    if op in ("ne", "exists"):
        return -_all(batch, conditions(batch, t, bound, False))
    if op in ("forall", "surely", "eq", "le", "lt", "ge", "gt", "member", "minimizer_on") or _is_fitted(t):
        return _all(batch, conditions(batch, t, bound))
    if op in PREDICATES and hasattr(batch.value(args[0], bound), "conditions"):
        return _all(batch, conditions(batch, t, bound))
    if op in STRUCTURAL:
        return Margin(-batch.discrepancy(t, bound), 1e-10)
    if op == "subgaussian":
        return at_least(batch.value(args[1], bound) ** 2, batch.tilt(batch.value(args[0], bound)))
    if op in ("closed", "convex_set") and hasattr(region := batch.value(args[0], bound), "convex"):
        return margin(batch, T.TRUE if op == "closed" or region.convex else T.FALSE)
    if op == "has_value":
        return Margin(np.where(np.isnan(margin(batch, args[0], bound).raw), -1.0, AMPLE), 1e-300)
    if op == "psd":
        a, size = batch.value(args[0], bound), _size(batch, args[0], bound)
        skew = np.abs(a - np.swapaxes(a, -1, -2)).max((-1, -2)) > 1e-9 * size
        return Margin(np.where(skew, np.nan, batch.operate("lambda_min", a)), 1e-12 * size + 1e-300, size)
    if op in ("near", "differentiable"):
        body = args[0].args[0] if args[0].op == "lambda" else T.TRUE
        return margin(batch, body if op == "near" else _no_kink(body), (batch.value(args[1], bound), *bound))
    raise Unsupported


def _no_kink(t: Term) -> Term:
    """Away from the places where a derivative may fail to exist."""
    if not t.loose or t.op == "lambda":
        return T.TRUE
    own = T.TRUE
    if t.op in ("abs", "sign", "sqrt", "norm", "min", "max"):
        own = T.ne(t.args[0], t.args[1] if t.op in ("min", "max") else T.zero(t.args[0].type))
    elif t.op in ("le", "lt", "ge", "gt"):
        own = T.ne(*t.args)
    return T.conj(own, *map(_no_kink, t.args))
