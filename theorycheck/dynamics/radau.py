"""One step of Radau collocation.

The increments Z at the nodes satisfy D Z = h f(y + Z), with D the differentiation matrix.
Newton's method solves them in floats. For more digits, the same float factorisation corrects residuals taken in balls.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from flint import arb_mat, ctx
from numpy.polynomial import legendre

from theorycheck.dynamics import compiled
from theorycheck.dynamics.arithmetic import Array, balls, floats, midpoints, to_array, to_matrix
from theorycheck.dynamics.field import BallField, Field

NEWTON_STEPS = 12


@dataclass(frozen=True)
class Tableau:
    """`points` is 0 and the nodes. Row k of `derivative` gives the slope at point k from the increments."""

    points: Array
    barycentric: Array
    derivative: Array

    def interpolate(self, increments: Array, theta: object) -> Array:
        """The collocation polynomial at a fraction `theta` of the step that is not one of the points."""
        weights = self.barycentric / (theta - self.points)
        return (weights[1:] @ increments) / weights.sum()


@lru_cache(maxsize=16)
def tableau(stages: int, bits: int | None = None) -> Tableau:
    """The method in floats, or in balls. Its nodes are floats either way: any nodes give order `stages`."""
    roots = np.sort(legendre.legroots([0] * (stages - 1) + [-1, 1]).real)
    with ctx.workprec(bits or 128):
        points = balls(np.concatenate([[0], (roots[:-1] + 1) / 2, [1]]))
        diagonal = np.eye(stages + 1, dtype=int).astype(object)
        gaps = points[:, None] - points + diagonal
        barycentric = 1 / gaps.prod(axis=1)
        derivative = barycentric / barycentric[:, None] / gaps
        derivative -= diagonal * derivative.sum(axis=1)
    finish = midpoints if bits else floats
    return Tableau(finish(points), finish(barycentric), finish(derivative[:, 1:]))


def _balance(matrices: Array) -> Array:
    """Row scales that keep a very stiff coordinate from being the pivot for a slow one, and swamping it."""
    return 1 / np.sqrt(np.maximum(np.abs(np.einsum("...ii->...i", matrices)), 1e4))[..., None]


def solve_each(matrices: Array, right: Array) -> Array:
    """Batched linear solves; NaN for a matrix that is singular. The matrices are overwritten."""
    scales = _balance(matrices)
    return _solve(np.multiply(matrices, scales, out=matrices), right * scales)


def _solve(matrices: Array, right: Array) -> Array:
    try:
        return np.linalg.solve(matrices, right)
    except np.linalg.LinAlgError:
        if len(matrices) == 1:
            return np.full(right.shape, np.nan)
        halves = zip(np.array_split(matrices, 2), np.array_split(right, 2), strict=True)
        return np.concatenate([_solve(*half) for half in halves])


@lru_cache(maxsize=8)
def _coupling(stages: int, d: int) -> Array:
    return np.kron(tableau(stages).derivative[1:], np.eye(d))


def _jacobian(hessians: Array, h: Array) -> Array:
    rows, stages, d, _ = hessians.shape
    matrix = np.empty((rows, stages * d, stages * d))
    matrix[:] = _coupling(stages, d)
    np.einsum("bkikj->bkij", matrix.reshape(rows, stages, d, stages, d))[...] += hessians * h[:, None, None, None]
    return matrix


def collocate(field: Field, y: Array, clock: Array, h: Array, z: Array, scale: Array, floor: float) -> Array:
    """Newton's method from the guess `z`, until corrections are well below `scale`. NaN in rows where it fails."""
    rows, stages, d = z.shape
    method = tableau(stages)
    clocks = clock[:, None] + h[:, None] * method.points[1:]
    if field.compiled and stages <= compiled.MOST_STAGES:
        return compiled.collocate(field, y, clocks, h, z, scale, method.derivative[1:], NEWTON_STEPS)
    result, live, before = np.full(z.shape, np.nan), np.arange(rows), np.zeros(rows)
    for iteration in range(NEWTON_STEPS):
        velocity, hessians = field.linearise(y[live, None] + z, clocks[live], floor)
        residual = h[live, None, None] * velocity - method.derivative[1:] @ z
        correction = solve_each(_jacobian(hessians, h[live]), residual.reshape(-1, stages * d, 1)).reshape(z.shape)
        z = z + correction
        size = (np.abs(correction) / scale[live, None]).max(axis=(1, 2))
        # The next correction is at most size · (size/before) once convergence is fast.
        done = (size < 0.03) | ((size < 0.01 * before) & (size * size < 0.01 * before))
        result[live[done]] = z[done]
        going = np.flatnonzero(~done & np.isfinite(size) & ((iteration < 2) | (size < 2 * before)))
        if not len(going):
            break
        field, live, z, before = field.take(going), live[going], z[going], size[going]
    return result


class Refiner:
    """Carries a float solution of the collocation equations to the working precision."""

    def __init__(self, field: Field, stages: int) -> None:
        self.field = BallField(field)
        self.method = tableau(stages, ctx.prec)
        self._derivative: arb_mat = to_matrix(self.method.derivative[1:])

    def refine(
        self, rough: Field, y: Array, clock: object, h: object, z: Array, scale: Array, points: Array
    ) -> Array | None:
        """The increments in balls, or None if the corrections do not shrink. `rough` is the field in floats."""
        from scipy.linalg.lapack import dgetrf, dgetrs

        clocks = self.method.points[1:] * h + clock
        speed = np.exp(clocks) * h
        floor = 1e-3 * scale.min() / (np.abs(floats(y) + z).max() or 1)
        hessians = rough.linearise((floats(y) + z)[None], floats(clocks)[None], floor)[1]
        jacobian = _jacobian(hessians, floats([h]))[0]
        scales = _balance(jacobian)
        factors, order, _ = dgetrf(jacobian * scales)
        increments, before = to_matrix(z), 0.0
        for iteration in range(60):
            velocity = to_matrix(self.field.velocity(y + to_array(increments), speed, points))
            residual = floats(to_array(velocity - self._derivative * increments))
            correction = dgetrs(factors, order, residual.ravel() * scales[:, 0])[0].reshape(z.shape)
            size = (np.abs(correction) / scale).max()
            if not size < (0.1 * before if iteration > 1 else np.inf) and not size < 0.03:
                return None
            increments = (increments + to_matrix(correction)).mid()
            if size < 0.03 or (iteration and size * (size / before) < 1e-3):
                return to_array(increments)
            before = size
        return None
