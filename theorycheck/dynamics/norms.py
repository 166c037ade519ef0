"""The norms ‖·‖_p and ‖·‖_q of an attack, with 1/p + 1/q = 1."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.dynamics.arithmetic import Array, floats, rational, to_ball
from theorycheck.errors import InputError

# A rational, or infinity.
Exponent = Fraction | float

EUCLIDEAN = Fraction(2)


def exponent(p: Any) -> Exponent:
    if isinstance(p, int) and p == 2:
        return EUCLIDEAN
    if p == math.inf or (isinstance(p, str) and p.strip().lower() in ("inf", "oo", "infinity", "∞")):
        return math.inf
    exact = rational(p, "p")
    if exact < 1:
        raise InputError(f"p must be at least 1, not {exact}")
    if exact > 10**6 or 0 < exact - 1 < Fraction(1, 10**6):
        raise InputError("p is too close to 1 or to infinity to tell it from them; use p = 1 or p = inf")
    return exact


def dual(p: Exponent) -> Exponent:
    if p == 2:
        return p
    return Fraction(1) if p == math.inf else math.inf if p == 1 else p / (p - 1)


def norm(w: Array, q: Exponent) -> Array:
    """‖w‖_q along the last axis, which is kept; for floats or balls."""
    if q == 2 and w.dtype != object:
        return np.hypot.reduce(w, axis=-1, keepdims=True, initial=0.0)
    size = np.abs(w)
    if q == 1:
        return size.sum(axis=-1, keepdims=True)
    top = np.take_along_axis(size, floats(size).argmax(axis=-1)[..., None], axis=-1)
    if q == math.inf:
        return top
    ratios = size / np.where(floats(top) == 0, 1, top)
    return top * _power(_power(ratios, q).sum(axis=-1, keepdims=True), 1 / q)


def norm_gradient(w: Array, size: Array, q: Exponent) -> Array:
    """A subgradient of ‖·‖_q at w ≠ 0; `size` is ‖w‖_q."""
    if q == math.inf:
        return np.sign(floats(w)) * (np.arange(w.shape[-1]) == np.abs(floats(w)).argmax(axis=-1)[..., None])
    return np.sign(floats(w)) * _power(np.abs(w) / size, q - 1)


def norm_hessian(w: Array, size: Array, gradient: Array, q: Exponent, floor: float = 0.0) -> Array:
    """The Hessian of ‖·‖_q, in floats.

    For q < 2 it is infinite on the axes, where Newton's method overshoots. With a `floor`, coordinates near that
    share of the norm get the slope of the secant through 0, which does not.
    """
    share = np.abs(w) / size
    diagonal = np.maximum(share, floor) ** float(q - 2)
    if q < 2:
        diagonal = np.where(share < 1e3 * floor, diagonal / float(q - 1), diagonal)
    outer = gradient[..., :, None] * gradient[..., None, :]
    return (diagonal[..., None] * np.eye(w.shape[-1]) - outer) * (float(q - 1) / size)[..., None]


def _power(base: Array, power: Exponent) -> Array:
    if base.dtype != object:
        return base ** float(power)
    ball = to_ball(power)
    return np.frompyfunc(lambda v: v**ball if v > 0 else v * 0, 1, 1)(base)


def nearest_subgradient(w: Array, z: Array, q: Exponent) -> Array:
    """The subgradient of ‖·‖_q at w that is nearest to z, in floats."""
    if q == 1:
        return np.where(w == 0, np.clip(z, -1, 1), np.sign(w))
    if not w.any():
        return _onto_ball(z, dual(q))
    if q == math.inf:
        tied = np.abs(w) == np.abs(w).max()
        result = np.zeros_like(w)
        result[tied] = np.sign(w[tied]) * _onto_simplex((np.sign(w) * z)[tied])
        return result
    return norm_gradient(w, norm(w, q), q)


def _onto_simplex(z: Array) -> Array:
    z = z - z.max()
    levels = (np.cumsum(np.sort(z)[::-1]) - 1) / np.arange(1, len(z) + 1)
    return np.maximum(z - levels.max(), 0)


def _onto_ball(z: Array, p: Exponent) -> Array:
    """The Euclidean projection onto the unit ball of ‖·‖_p, for p < ∞."""
    size = norm(z, p)[0]
    if size <= 1 or p == 2:
        return z / max(size, 1)
    if p == 1:
        return np.sign(z) * _onto_simplex(np.abs(z))
    from scipy.optimize import brentq

    def shrunk(log_multiplier: float) -> Array:
        """Solve a + λ a^(p−1) = |z| in each coordinate, by bisection."""
        low, high = np.zeros_like(z), np.abs(z)
        for _ in range(64):
            a = (low + high) / 2
            with np.errstate(all="ignore"):
                above = a + np.exp(log_multiplier + float(p - 1) * np.log(a)) > np.abs(z)
            low, high = np.where(above, low, a), np.where(above, a, high)
        return high

    reach = 700.0 * float(p)
    return np.sign(z) * shrunk(brentq(lambda v: norm(shrunk(v), p)[0] - 1, -reach, reach, xtol=1e-14, maxiter=500))
