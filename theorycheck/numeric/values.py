"""The values of terms at many points at once, in either arithmetic. Nothing here is trusted.

A scalar has shape (…, points), with one more leading axis for each enclosing index; a vector or matrix has its own axes
last. No value is NaN.
"""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import inf, prod
from typing import Any

import numpy as np

from theorycheck.language.statement import Recursion
from theorycheck.logic import terms as T
from theorycheck.logic.operators import FUNCTIONS, OPERATORS
from theorycheck.logic.operators.record import computed
from theorycheck.logic.terms import Term
from theorycheck.logic.types import COMMON, INFINITY, RELATIONS, Type
from theorycheck.numeric.arithmetic import DOUBLE, Double, finite
from theorycheck.numeric.arithmetic import Array as Array

Bound = tuple[Array, ...]
MAX_CELLS = 3_000_000


class Unsupported(Exception):
    """Floats cannot follow this term, or not at this size."""


COMPARISONS = {op: getattr(operator, op) for op in RELATIONS}
_FOLDS: dict[str, Any] = {"sum": (np.sum, 0), "prod": (np.prod, 1), "maximum": (np.max, -inf), "minimum": (np.min, inf)}
_nodes, _weights = np.polynomial.legendre.leggauss(6)
_PANELS = ((np.arange(16)[:, None] + (_nodes + 1) / 2) / 16).ravel()
# A change of variable crowds the nodes at both ends, where singularities usually are.
_NODES, _WEIGHTS = _PANELS**2 * (3 - 2 * _PANELS), np.tile(_weights, 16) / 32 * 6 * _PANELS * (1 - _PANELS)


def rank(type: Type) -> int:
    return len(type.shape)


def lifted(x: Array, axes: int) -> Array:
    return np.asarray(x)[(..., *[None] * axes)] if axes else x


def gather(members: Array, position: Array, axes: int) -> Array:
    """From members of shape (points, count, …), each point's own at a position counted from 0."""
    inside = (position >= 0) & (position < members.shape[1])
    found = members[np.arange(len(members)), np.where(inside, position, 0).astype(int)]
    return np.where(lifted(inside, axes), found, np.nan)


def _rough(x: Array) -> Array:
    return np.asarray(x, dtype=float)


class Values(ABC):
    """`count` points in dimension `d`. `work` counts the numbers computed, so that effort can be budgeted."""

    def __init__(
        self, count: int, d: int, values: Mapping[Term, Any], recursions: Sequence[Recursion] = (), xp: Double = DOUBLE
    ) -> None:
        self.count, self.d, self.known, self.xp = count, d, dict(values), xp
        self.axes: list[int] = []
        self.work = 0
        self.held: tuple[Bound, dict[Term, Any]] = ((), {})  # values under the binders of the relation in hand
        for recursion in recursions:
            self.known[recursion.sequence] = self._solution(recursion, (), {})

    @abstractmethod
    def side(self, condition: Term, bound: Bound) -> Array:
        """Positive where the condition of a case is taken to hold. How near a tie that is depends on the use."""

    def size(self, name: str) -> int:
        return self.d if name == COMMON else int(self.value(T.size(name)))

    def _solution(self, recursion: Recursion, given: Bound, solved: dict[object, Any]) -> Callable[[Array], Array]:
        """A function of the parameters that are still to be given, and then of the index."""
        if len(given) < len(recursion.parameters):
            return lambda x: self._solution(recursion, (x, *given), solved)
        key = (*map(id, given), len(self.axes) if given else 0)
        if key not in solved:
            solved[key] = self._sequence(recursion, given)
        return solved[key]

    def _sequence(self, recursion: Recursion, given: Bound) -> Callable[[Array], Array]:
        members: list[Array] = []
        *initial, rule = recursion.bodies
        axes, busy, own_axes = rank(rule.type), [False], list(self.axes) if given else []

        def member(index: Array) -> Array:
            position = _rough(index) - recursion.start
            last = finite(np.max(position))
            if last > 400:
                raise Unsupported
            while (k := len(members)) <= max(last, 0) and not busy[0]:
                busy[0], outer, self.axes = True, self.axes, own_axes
                at = (self.xp.number(recursion.start + k), *given)
                value = self.value(initial[k] if k < len(initial) else rule, at)
                members.append(np.broadcast_to(value, (*own_axes[::-1], self.count, *map(self.size, rule.type.shape))))
                busy[0], self.axes = False, outer
            if np.ndim(position) == 0 and 0 <= position < len(members):
                return members[int(position)]
            if not members:
                raise Unsupported
            if own_axes:
                return np.select([lifted(position == k, axes) for k in range(len(members))], members, np.nan)
            return gather(np.stack(members, 1), position, axes)

        return member

    @contextmanager
    def along(self, values: Array) -> Iterator[Array]:
        """A new leading axis."""
        self.axes.append(len(values))
        self.work += 2 * prod(self.axes) * self.count
        try:
            if prod(self.axes) * self.count * self.d > MAX_CELLS:
                raise Unsupported
            yield lifted(self.xp.numbers(values), len(self.axes))
        finally:
            self.axes.pop()

    def span(self, lo: Array, hi: Array) -> Array:
        """Every index that some point needs."""
        first, last = np.min(finite(_rough(lo), nan=1)), np.max(finite(_rough(hi), nan=1))
        if not last - first < MAX_CELLS:
            raise Unsupported
        return np.arange(first, max(first, last) + 1)

    def value(self, t: Term, bound: Bound = ()) -> Array:
        if t.op == "bound":
            return bound[t.data]
        known = self.known if not t.loose else self.held[1] if bound is self.held[0] else None
        if known is not None and (found := known.get(t)) is not None:
            return found
        found = self._compute(t, bound)
        self.work += 150 + getattr(found, "size", 0)
        if known is not None:
            known[t] = found
        return found

    def _compute(self, t: Term, bound: Bound) -> Array:
        op, args = t.op, t.args
        if op == "num":
            return self.xp.number(t.data)
        if op == "lambda":
            return lambda x: self.value(args[0], (x, *bound))
        if op == "solution":
            return self.value(args[0], bound)
        if op == "if":
            side = lifted(self.side(args[0], bound), rank(t.type))
            then, otherwise = (self.value(a, bound) for a in args[1:])
            return np.where(side > 0, then, np.where(side <= 0, otherwise, np.nan))
        x = [self.value(a, bound) for a in args]
        if op in ("mul", "div") and not t.type.scalar:
            x = [lifted(v, rank(t.type)) if a.type.scalar else v for v, a in zip(x, args, strict=True)]
        if op == "pow" and t.type.matrix:
            powers = [np.eye(x[0].shape[-1])]
            while len(powers) <= min(np.max(finite(_rough(x[1]))), 64):
                powers.append(powers[-1] @ x[0])
            return np.select([lifted(x[1] == k, 2) for k in range(len(powers))], powers, np.nan)
        if op in OPERATORS and OPERATORS[op].floats:
            return self.operate(op, *x)
        if op in _FOLDS:
            return self._fold(t, *x)
        if op == "apply":
            return x[0](x[1])
        if op == "item" and t.type.linear:
            return self._item(t, *x)
        if op == "matmul":
            return x[0] @ x[1] if t.type.matrix else (x[0] * x[1][..., None, :]).sum(-1)
        if op == "list" and len(x) == self.size(t.type.shape[0]):
            return np.stack(np.broadcast_arrays(*x), -rank(t.type))
        return self._structure(t, x)

    def operate(self, op: str, *x: Array) -> Array:
        for relation in T.conjuncts(FUNCTIONS[op].where) if op in FUNCTIONS else ():
            sides = (computed(side, x[0], self.xp.number, self.operate) for side in relation.args)
            x = (np.where(COMPARISONS[relation.op](*sides), x[0], self.xp.nan),)
        floats = OPERATORS[op].floats
        assert floats is not None
        return floats(self.xp, *x)

    def _item(self, t: Term, f: Callable[[Array], Array], i: Array, lo: Array, hi: Array) -> Array:
        return np.where(lifted((lo <= i) & (i <= hi), rank(t.type)), f(i), np.nan)

    def _structure(self, t: Term, x: list[Array]) -> Array:
        size = self.size(t.type.shape[0]) if t.type.shape else 0

        def basis(i: Array, n: int = size) -> Array:
            return np.where(lifted((i >= 1) & (i <= n), 1), lifted(i, 1) == np.arange(1, n + 1), np.nan)

        def entry(a: Array, i: Array, j: Array) -> Array:
            return (a * basis(i, a.shape[-2])[..., :, None] * basis(j, a.shape[-1])[..., None, :]).sum((-1, -2))

        rules: dict[str, Callable[..., Array]] = {
            "item": lambda f, i, lo, hi: f(i),
            "basis": basis,
            "coordinate": lambda v, i: (v * basis(i, v.shape[-1])).sum(-1),
            "entry": entry,
            "dim": lambda: self.xp.number(self.d),
            "zero_vector": lambda: np.zeros(size),
            "ones": lambda: np.ones(size),
            "identity": lambda: np.eye(size),
            "diff": lambda f, a: _slope(lambda h: f(a + h), np.abs(a), rank(t.type)),
            "grad": self._gradient,
            "hessian": self._hessian,
            "integral": self._integral,
        }
        if (
            t.op not in rules
            or (t.op == "dim" and t.data)
            or (t.op != "item" and t.op != "integral" and any(a.type == INFINITY for a in t.args))
        ):
            raise Unsupported
        return rules[t.op](*x)

    def _gradient(self, f: Any, x: Array) -> Array:
        if hasattr(f, "gradient"):
            return f.gradient(x)

        def partial(e: Array) -> Array:
            return _slope(lambda h: f(x + lifted(h, 1) * e), np.abs(x).max(-1), 0)

        return np.stack(np.broadcast_arrays(*map(partial, np.eye(x.shape[-1]))), -1)

    def _hessian(self, f: Any, x: Array) -> Array:
        def column(e: Array) -> Array:
            return _slope(lambda h: self._gradient(f, x + lifted(h, 1) * e), 10 * np.abs(x).max(-1) + 1, 1)

        found = np.stack(np.broadcast_arrays(*map(column, np.eye(x.shape[-1]))), -1)
        return (found + found.mT) / 2

    def _fold(self, t: Term, f: Callable[[Array], Array], lo: Array, hi: Array) -> Array:
        combine, neutral = _FOLDS[t.op]
        with self.along(self.span(lo, hi)) as i:
            found = combine(np.where(lifted((lo <= i) & (i <= hi), rank(t.type)), f(i), neutral), axis=0)
        return np.where(lifted(lo <= hi if t.op[0] == "m" else lo - hi == lo - hi, rank(t.type)), found, np.nan)

    def _integral(self, f: Callable[[Array], Array], lo: Array, hi: Array) -> Array:
        with self.along(_NODES) as u:
            weights, far = _WEIGHTS.reshape(u.shape), u / (1 - u)
            below, above = np.all(lo == -inf), np.all(hi == inf)
            if not (below or above):
                return ((hi - lo) * weights * f(lo + (hi - lo) * u)).sum(0)
            start = 0 if below and above else hi if below else lo
            heights = (f(start + far) if above else 0) + (f(start - far) if below else 0)
            return (weights / (1 - u) ** 2 * np.where(np.isnan(heights) & (far > 100), 0, heights)).sum(0)


def _slope(f: Callable[[Array], Array], size: Array, axes: int) -> Array:
    h = 1e-3 * np.where(size == 0, 0.1, np.minimum(size, np.maximum(1, size * 1e-3)))
    return (8 * (f(h) - f(-h)) - (f(2 * h) - f(-2 * h))) / lifted(12 * h, axes)
