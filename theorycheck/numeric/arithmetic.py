"""The two arithmetics of the evaluator, as namespaces of functions on arrays. A missing value is NaN in both."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import inf
from typing import Any

import numpy as np

Array = Any
_HUGE = np.finfo(float).max


def finite(x: Array, nan: float = 0.0) -> Array:
    """As `np.nan_to_num`, which takes five times as long on a small array."""
    return x if np.isfinite(x).all() else np.where(x != x, nan, np.minimum(np.maximum(x, -_HUGE), _HUGE))


class Double:
    """NumPy's floats. A function that is not defined here is NumPy's of that name, or else SciPy's."""

    pi, inf = np.float64(np.pi), np.float64(inf)

    def __getattr__(self, name: str) -> Any:
        if hasattr(np, name):
            found = getattr(np, name)
        else:
            import scipy.special

            found = getattr(scipy.special, name)
        setattr(self, name, found)
        return found

    def number(self, q: int | Fraction) -> Array:
        try:
            return np.float64(q.numerator / q.denominator)
        except OverflowError:
            return np.float64(inf if q > 0 else -inf)

    def numbers(self, floats: Array) -> Array:
        return floats

    def det(self, a: Array) -> Array:
        return np.linalg.det(a)

    def inv(self, a: Array) -> Array:
        determinant = np.linalg.det(a)
        fine = (np.isfinite(determinant) & (determinant != 0))[..., None, None]
        return np.where(fine, np.linalg.inv(np.where(fine, a, np.eye(a.shape[-1]))), np.nan)

    def matrix_root(self, a: Array) -> Array:
        fine = np.isfinite(a).all((-1, -2))[..., None, None]
        values, vectors = np.linalg.eigh(np.where(fine, a, 0))
        values = np.where(np.abs(values) < 1e-14 * np.abs(values).max(-1, keepdims=True), 0, values)
        fine = fine & (np.abs(a - a.mT) <= 1e-9 * np.abs(a).max((-1, -2), keepdims=True)).all((-1, -2), keepdims=True)
        return np.where(fine, (vectors * np.sqrt(values)[..., None, :]) @ vectors.mT, np.nan)

    def singular_values(self, a: Array) -> Array:
        """From the greatest down."""
        return _spectrum(lambda a: np.linalg.svd(a, compute_uv=False), a)

    def eigenvalues(self, a: Array) -> Array:
        """Of a symmetric matrix, from the least up."""
        return _spectrum(np.linalg.eigvalsh, a)


def _spectrum(f: Callable[[Array], Array], a: Array) -> Array:
    fine = np.isfinite(a).all((-1, -2))[..., None]
    return np.where(fine, f(np.where(fine[..., None], a, 0)), np.nan)


class Multiple(Double):
    """mpmath's numbers at its current precision, in arrays of objects. Other functions are mpmath's of that name."""

    _NUMPY = ("add", "subtract", "multiply", "divide", "where", "eye")

    def __init__(self) -> None:
        import mpmath

        self.mp, self.nan, self.inf, self.pi = mpmath, mpmath.nan, mpmath.inf, +mpmath.pi
        self.power = self._elementwise(lambda a, b: mpmath.mpf(a) ** b, 2)
        self.minimum, self.maximum = self._elementwise(min, 2), self._elementwise(max, 2)

    def __getattr__(self, name: str) -> Any:
        found = getattr(np, name) if name in self._NUMPY else self._elementwise(getattr(self.mp, name), 1)
        setattr(self, name, found)
        return found

    def _elementwise(self, f: Callable[..., Any], arity: int) -> Callable[..., Array]:
        def real(*x: Any) -> Any:
            found = self.nan if any(map(self.mp.isnan, x)) else f(*x)
            return self.nan if isinstance(found, self.mp.mpc) else found

        return np.frompyfunc(real, arity, 1)

    def _matrixwise(self, f: Callable[[Any], Any], result: str, a: Array) -> Array:
        def one(rows: Array) -> Array:
            return np.array(f(self.mp.matrix(rows.tolist())), dtype=object)

        return np.vectorize(one, [object], signature=f"(n,m)->({result})")(a)

    def number(self, q: int | Fraction) -> Array:
        return self.mp.mpf(q.numerator) / q.denominator

    def numbers(self, floats: Array) -> Array:
        return self.mpf(floats)

    def det(self, a: Array) -> Array:
        return self._matrixwise(lambda m: [self.mp.det(m)], "k", a)[..., 0]

    def inv(self, a: Array) -> Array:
        return self._matrixwise(lambda m: self.mp.inverse(m).tolist(), "n,n", a)

    def singular_values(self, a: Array) -> Array:
        return self._matrixwise(lambda m: sorted(self.mp.svd_r(m, compute_uv=False), reverse=True), "k", a)

    def matrix_root(self, a: Array) -> Array:
        def root(m: Any) -> Any:
            values, vectors = self.mp.eigsy(m)
            return (vectors * self.mp.diag([self.mp.sqrt(max(x, 0)) for x in values]) * vectors.T).tolist()

        return self._matrixwise(root, "n,n", a)

    def eigenvalues(self, a: Array) -> Array:
        return self._matrixwise(lambda m: sorted(self.mp.eigsy(m, eigvals_only=True)), "n", a)


DOUBLE = Double()
