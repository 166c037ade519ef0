"""Means, information and independence on a finite space, in floats. An outcome is its number, from 0."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

import numpy as np

from theorycheck.logic.terms import Term
from theorycheck.numeric.values import Array, Bound, Unsupported, Values, gather, lifted, rank

Information = Callable[[Array, Array], Array]  # whether it fails to tell two outcomes apart
STRUCTURAL = ("known", "independent", "independent_members", "alike")


def _agree(a: Array, b: Array, axes: int) -> Array:
    return (np.abs(a - b) <= 1e-11 * (np.abs(a) + np.abs(b))).all(tuple(range(-axes, 0)))


def filtration(labels: Array, finite: Callable[[Array], Array]) -> Callable[[Array], Any]:
    def at(t: Array) -> Any:
        row = np.clip(np.nan_to_num(np.asarray(t, dtype=float)), 0, len(labels) - 1).astype(int)
        return lambda a, b: labels[row, finite(a).astype(int)] == labels[row, finite(b).astype(int)]

    return at


class Chance(Values):
    """`weights` has a row for each point. From `horizon` on, each process repeats its last member."""

    weights: Array = np.ones((1, 1))
    horizon = 24

    @contextmanager
    def outcomes(self) -> Iterator[tuple[Array, Array]]:
        """A new leading axis of outcomes, and their weights."""
        with self.along(np.arange(self.weights.shape[1], dtype=float)) as o:
            yield o, gather(self.weights, np.asarray(o, dtype=float), 0)

    def _structure(self, t: Term, x: list[Any]) -> Array:
        axes = rank(t.type)
        if t.op == "expectation":
            with self.outcomes() as (o, weight):
                return (lifted(weight, axes) * x[0](o)).sum(0)
        if t.op == "conditional":
            with self.outcomes() as (o, weight):
                weight = weight * x[1](x[2], o)
                return (lifted(weight, axes) * x[0](o)).sum(0) / lifted(weight.sum(0), axes)
        if t.op == "generated":
            return lambda a, b: _agree(x[0](a), x[0](b), rank(t.args[0].type.final))
        if t.op in ("joined", "members"):
            return self.joined(x if t.op == "joined" else self.members(*x))
        if t.op == "item" and t.type.name == "information":
            return x[0](x[1])
        return super()._structure(t, x)

    @staticmethod
    def joined(parts: list[Information]) -> Information:
        return lambda a, b: reduce(np.logical_and, (part(a, b) for part in parts))

    def members(self, family: Callable[[Array], Information], lo: Array, hi: Array) -> list[Information]:
        if np.ndim(lo) or np.ndim(hi):
            raise Unsupported
        return [family(k) for k in np.arange(lo, (self.horizon if np.isinf(hi) else hi) + 1)]

    def _dependence(self, g: Information, h: Information) -> Array:
        with self.outcomes() as (a, _), self.outcomes() as (b, _):
            with self.outcomes() as (o, weight):
                left, right = g(a, o), h(b, o)
                gap = (weight * left * right).sum(0) - (weight * left).sum(0) * (weight * right).sum(0)
            return np.abs(gap + 0 * a + 0 * b).max((0, 1))

    def discrepancy(self, t: Term, bound: Bound) -> Array:
        """How far a structural predicate is from holding."""
        x = [self.value(a, bound) for a in t.args]
        if t.op == "independent":
            return self._dependence(*x)
        if t.op == "independent_members":
            members = self.members(*x)
            return sum(
                (self._dependence(self.joined(members[:k]), g) for k, g in enumerate(members) if k), np.float64(0)
            )
        with self.outcomes() as (a, _), self.outcomes() as (b, weight):
            if t.op == "known":
                return ((x[1](a, b) & ~x[0](a, b)) + 0 * weight + 0 * a).max((0, 1))
            masses = [(weight * _agree(x[0](a), f(b), rank(t.args[0].type.final)) + 0 * a).sum(0) for f in x]
            return np.abs(masses[0] - masses[1]).max(0)

    def tilt(self, f: Callable[[Array], Array]) -> Array:
        """The least variance proxy, as far as some tilts show."""
        with self.outcomes() as (o, weight):
            centred = f(o) + 0 * weight
        centred = centred - (weight * centred).sum(0)
        size = np.abs(centred).max(0) + 1e-300
        tilts = [side * 2.0**k / size for side in (1, -1) for k in range(-2, 7)]  # a chance p needs 2 log(1/p)
        proxies = [2 * np.log((weight * np.exp(c * centred)).sum(0)) / c**2 for c in tilts]
        return np.maximum((weight * centred**2).sum(0), np.nan_to_num(np.max(proxies, 0)))
