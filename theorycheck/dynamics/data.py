"""Labelled points with exact coordinates."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any

import numpy as np
from flint import fmpq_mat

from theorycheck.dynamics.arithmetic import Array, floats, rational, to_fmpq
from theorycheck.errors import InputError

# Squares of coordinates and of their inverses must fit a float.
LARGEST = 1e100


class Data:
    """Points x_i with labels y_i = ±1 and positive weights. Without labels the rows are already y_i x_i.

    Coordinates are exact: integers, fractions, text such as "1/3", or floats at their binary value.
    A weight counts as that many copies of the point. Every method speaks of the folded points y_i x_i.
    """

    dropped: Mapping[str, str] = MappingProxyType({})  # the columns of a file that are no features, and why

    def __init__(self, points: Any, labels: Iterable[Any] | None = None, weights: Iterable[Any] | None = None) -> None:
        exact = _coordinates(points)
        self.n, self.d = exact.shape
        self.labels = None if labels is None else _labels(labels, self.n)
        if self.labels is not None:
            exact *= self.labels[:, None].astype(exact.dtype)
        # A float array is its own exact value, so large data cost no rationals.
        self._exact = exact
        self.x = _rounded(exact)
        self.x.flags.writeable = False
        self._weights = None if weights is None else _weights(weights, self.n)

    @cached_property
    def points(self) -> tuple[tuple[Fraction, ...], ...]:
        """The folded points, exactly."""
        return tuple(tuple(Fraction(v) for v in row) for row in self._exact.tolist())

    @cached_property
    def weights(self) -> tuple[Fraction, ...]:
        return self._weights or (Fraction(1),) * self.n

    @cached_property
    def shares(self) -> tuple[Fraction, ...]:
        """The weights, scaled to sum to 1."""
        if self._weights is None:
            return (Fraction(1, self.n),) * self.n
        total = sum(self._weights)
        return tuple(weight / total for weight in self._weights)

    @cached_property
    def log_shares(self) -> Array:
        return np.full(self.n, -np.log(self.n)) if self._weights is None else np.log(floats(self.shares))

    @cached_property
    def lengths(self) -> Array:
        return np.sqrt(np.einsum("ij,ij->i", self.x, self.x))

    @cached_property
    def radius(self) -> float:
        """R, the largest norm of a point."""
        return float(self.lengths.max())

    def matrix(self, rows: Sequence[int] | Array | None = None) -> fmpq_mat:
        """The chosen folded points as an exact matrix."""
        block = self._exact if rows is None else self._exact[np.asarray(rows, int)]
        return fmpq_mat(len(block), self.d, [to_fmpq(v) for v in block.ravel().tolist()])

    def _key(self) -> tuple[Any, ...]:
        return self.points, self.weights, None if self.labels is None else tuple(self.labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Data) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self.x.shape + tuple(self.x[:8].ravel().tolist()))

    def __repr__(self) -> str:
        if self.n * self.d > 400:
            return f"<Data: {self.n} points in {self.d} dimensions>"
        signs = [1] * self.n if self.labels is None else self.labels.tolist()
        parts = [repr([[str(y * v) for v in row] for y, row in zip(signs, self.points, strict=True)])]
        if self.labels is not None:
            parts.append(f"labels={signs}")
        if self._weights is not None:
            parts.append(f"weights={[str(c) for c in self._weights]}")
        return f"Data({', '.join(parts)})"


def _coordinates(points: Any) -> Array:
    if isinstance(points, np.ndarray) and points.ndim == 2 and points.size and _fits_float(points):
        finite = np.isfinite(points)
        if not finite.all():
            raise InputError(f"row {finite.all(axis=1).argmin() + 1}: NaN or infinity is not a coordinate")
        return np.array(points, float, order="C")
    try:
        rows = [_row(row, i) for i, row in enumerate(points, 1)]
    except TypeError:
        raise InputError("points must be a table with one row for each point") from None
    if not rows or not rows[0]:
        raise InputError("there are no points, or they have no coordinates")
    for i, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(f"row {i}: {len(row)} coordinates, but row 1 has {len(rows[0])}")
    return np.array(rows, object)


def _row(row: Any, number: int) -> list[Fraction]:
    if isinstance(row, str):
        raise TypeError
    name = f"row {number}"
    return [rational(v, name) for v in row]


def _fits_float(points: Array) -> bool:
    if points.dtype.kind in "iub":
        return max(int(points.max()), -int(points.min())) < 2**53
    return points.dtype.kind == "f" and points.dtype.itemsize <= 8


def _rounded(exact: Array) -> Array:
    top = max(exact.max(), -exact.min())
    if top != 0 and not 1 / LARGEST <= top <= LARGEST:
        raise InputError(f"the largest coordinate must lie between {1 / LARGEST:g} and {LARGEST:g}; rescale the data")
    return floats(exact)


def _labels(labels: Iterable[Any], n: int) -> Array:
    signs = np.asarray(labels if isinstance(labels, np.ndarray) else list(labels))
    if signs.shape != (n,):
        raise InputError(f"there are {n} points but {signs.size} labels")
    if not np.isin(signs, (1, -1)).all():
        raise InputError("labels must be 1 or -1")
    return signs.astype(int)


def _weights(weights: Iterable[Any], n: int) -> tuple[Fraction, ...]:
    exact = tuple(rational(c, "weight") for c in weights)
    if len(exact) != n:
        raise InputError(f"there are {n} points but {len(exact)} weights")
    if min(exact) <= 0 or max(exact) > min(exact) * int(LARGEST):
        raise InputError(f"weights must be positive, and within a factor {LARGEST:g} of each other")
    return exact
