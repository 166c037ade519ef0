"""Exact numbers, and the few array operations that must work on floats and on Arb balls alike.

An array of balls is a NumPy array of dtype object, so one formula serves both kinds.
"""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz_mat, nmod_mat
from numpy.typing import NDArray

from theorycheck.errors import InputError

Array = NDArray[Any]
Number = int | float | str | Fraction | Decimal

# 1e999999999 is a short text and a huge integer.
_LONG_EXPONENT = re.compile(r"[eE][+-]?[0_]*[1-9][\d_]{5,}")


_PRIME = 2**61 - 1


def rational(value: Any, name: str = "a number") -> Fraction:
    """The exact value of a number or of text such as `1/3` or `1e-30`. A float means its binary value."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return Fraction(*value.as_integer_ratio())
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str) and _LONG_EXPONENT.search(value):
        raise InputError(f"{name}: the exponent of {value!r} is too large")
    try:
        if isinstance(value, Rational | fmpq):
            return Fraction(int(value.numerator), int(value.denominator))
        return Fraction(value)
    except (ValueError, TypeError, OverflowError, ZeroDivisionError):
        raise InputError(f"{name}: {value!r} is not a finite number") from None


def to_fmpq(value: Fraction | float) -> fmpq:
    return fmpq(*value.as_integer_ratio())


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def to_ball(value: Fraction | float) -> arb:
    return arb(to_fmpq(value))


def column(values: Iterable[Any]) -> fmpq_mat:
    entries = list(values)
    return fmpq_mat(len(entries), 1, entries)


def _residues(matrix: fmpq_mat) -> nmod_mat:
    """Modulo a prime. Rows that are independent there are independent, and their numbers do not grow."""
    # Each row has its own denominator cleared, so that one long row leaves the others short.
    return nmod_mat(fmpz_mat([fmpq_mat([row]).numer_denom()[0].entries() for row in matrix.tolist()]), _PRIME)


def pivots(vectors: fmpq_mat) -> list[int]:
    """The rows that are independent of the rows above them. In a large matrix, one in 10¹⁸ of them is missed."""
    large = vectors.nrows() * vectors.ncols() > 400
    echelon, *_, count = (_residues(vectors) if large else vectors.numer_denom()[0]).transpose().rref()
    found, k = [], 0
    for row in range(count):
        while echelon[row, k] == 0:
            k += 1
        found.append(k)
    return found


def rank(vectors: fmpq_mat) -> int:
    """Exactly. FLINT's own takes minutes on a few hundred long rows."""
    chosen, rows = pivots(vectors), vectors.tolist()
    if 0 < len(chosen) < min(vectors.nrows(), vectors.ncols()):
        basis = fmpq_mat([rows[k] for k in chosen])
        others = fmpq_mat([row for k, row in enumerate(rows) if k not in chosen])
        weights = (basis * basis.transpose()).solve(basis * others.transpose())
        if weights.transpose() * basis != others:
            return int(vectors.rank())
    return len(chosen) or int(vectors.rank())


def null_space(matrix: fmpq_mat) -> fmpq_mat:
    """A basis of {z : matrix z = 0}, as columns."""
    basis, nullity = matrix.numer_denom()[0].nullspace()
    return fmpq_mat(basis.nrows(), nullity, [entry for row in basis.tolist() for entry in row[:nullity]])


def to_array(matrix: arb_mat | fmpq_mat) -> Array:
    return np.fromiter(matrix.entries(), object).reshape(matrix.nrows(), matrix.ncols())


def to_matrix(array: Array) -> arb_mat:
    return arb_mat(*array.shape, array.ravel().tolist())


def floats(array: Any) -> Array:
    return np.asarray(array, dtype=float)


balls = np.frompyfunc(arb, 1, 1)
midpoints = np.frompyfunc(arb.mid, 1, 1)


def convert(values: Iterable[Fraction], precise: bool) -> Array:
    """Exact numbers as balls at the working precision, or as floats."""
    return np.array([to_ball(v) for v in values], object) if precise else floats([float(v) for v in values])


def like(values: Any, model: Array) -> Array:
    """Floats, in the arithmetic of `model`."""
    return balls(values) if model.dtype == object else floats(values)


def product(a: Array, b: Array) -> Array:
    """The matrix product, or one for each leading row; FLINT does it for balls."""
    if b.dtype == object and b.ndim == 3:
        return np.stack([product(left, right) for left, right in zip(a, b, strict=True)])
    return to_array(to_matrix(a) * to_matrix(b)) if b.dtype == object else a @ b


def length(v: Array) -> Array:
    """The Euclidean norm along the last axis, in floats; no square can underflow."""
    return np.hypot.reduce(floats(v), axis=-1, initial=0.0)


def log_sum_exp(a: Array) -> Array:
    top = a.max(axis=-1)
    return top + np.log(np.exp(a - top[..., None]).sum(axis=-1))
