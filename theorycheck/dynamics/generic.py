"""Frames from floats alone, for a batch of instances in general position.

An exact SVM costs more than a whole flow in floats. Where the support is clear by a wide berth, a backward-stable
factorisation gives the same frame to rounding. Ties, near-dependence and ε near γ are left to exact arithmetic.
"""

import numpy as np

from theorycheck.dynamics.arithmetic import Array

# Against the longest point: the least height of a point outside the support, and the least g and singular value.
CLEAR, FIRM = 1e-4, 1e-2


def generic_frames(x: Array, counts: Array, eps: Array) -> tuple[Array, Array, Array, Array]:
    """Which rows are in general position; and for those the axes, the tilted points, and g.

    `x` is (rows, n, d), with n > d and zeros after the first `counts` points of a row.
    """
    rows, n, d = x.shape
    real, place, each = np.arange(n) < counts[:, None], np.arange(d), np.arange(rows)
    radius = np.sqrt(np.einsum("bnd,bnd->bn", x, x).max(axis=1))
    scaled = x / np.where(radius > 0, radius, 1)[:, None, None]
    support = _guess_support(scaled, real)
    last = np.minimum(support.sum(axis=1), d) - 1

    # The differences within the support, then its last point, whose axis is therefore u, and then other points.
    vectors = np.take_along_axis(scaled, np.argsort(~support, axis=1, kind="stable")[:, :d, None], axis=1)
    vectors -= vectors[each, last][:, None] * (place < last[:, None])[..., None]
    basis, triangle = np.linalg.qr(vectors.swapaxes(1, 2))
    diagonal = np.einsum("bii->bi", triangle)
    spanning = ((np.abs(diagonal) > CLEAR) | (place >= counts[:, None])).all(axis=1)
    inside = (place <= last[:, None]) & spanning[:, None]
    inverse = np.linalg.inv(np.where(inside[:, None] & inside[..., None], triangle, np.eye(d)))
    # γu as a convex combination of the support.
    weights = inverse[each, :, last] * diagonal[each, last][:, None] * (place < last[:, None])
    weights[each, last] = 1 - weights.sum(axis=1)

    axes = (basis * np.where(diagonal < 0, -1, 1)[:, None]).swapaxes(1, 2)
    axes[each, 0], axes[each, last] = axes[each, last], axes[each, 0]
    gamma = np.abs(diagonal[each, last]) * radius
    points = x @ axes.swapaxes(1, 2)
    points[..., 0] -= gamma[:, None]
    good = (
        spanning
        & (support.sum(axis=1) == last + 1)
        & (np.abs(inverse).max(axis=(1, 2)) < 1 / FIRM)
        & ((weights > CLEAR) | ~inside).all(axis=1)
        & ((points[..., 0] > CLEAR * radius[:, None]) | support | ~real).all(axis=1)
        & (gamma - eps > FIRM * radius)
    )
    beyond_support = (place == 0) | (place > last[:, None])
    points[(support[..., None] & beyond_support[:, None]) | ~real[..., None] | (place >= counts[:, None, None])] = 0
    return good, axes, points, gamma - eps


def _guess_support(x: Array, real: Array) -> Array:
    """An active-set search for the point of each hull that is nearest to 0. A row may end on a wrong guess."""
    rows, n, d = x.shape
    # Lifted by a coordinate 1, the weights need only be positive. Point n is 0, and stands for an empty slot.
    lifted = np.zeros((rows, n + 1, d + 1))
    lifted[:, :n, :d], lifted[:, :n, d] = x, real
    slots, live = np.full((rows, d + 1), n), np.arange(rows)
    slots[:, 0] = np.where(real, np.einsum("bnd,bnd->bn", x, x), np.inf).argmin(axis=1)
    for _ in range(4 * d + 4):
        chosen, empty = lifted[live[:, None], slots[live]], slots[live] == n
        gram = chosen @ chosen.swapaxes(1, 2) + np.eye(d + 1) * (empty + 1e-12)[:, None]
        weights = np.linalg.solve(gram, chosen[..., d:])
        excess = np.where(real[live], (lifted[live, :n] @ (chosen.swapaxes(1, 2) @ weights))[..., 0] - 1, 0)
        drop = weights.min(axis=(1, 2)) < 0
        add = ~drop & (excess.min(axis=1) < -1e-9) & empty.any(axis=1)
        slots[live[drop], weights[drop, :, 0].argmin(axis=1)] = n
        slots[live[add], empty[add].argmax(axis=1)] = excess[add].argmin(axis=1)
        live = live[drop | add]
        if not len(live):
            break
    support = np.zeros((rows, n + 1), bool)
    np.put_along_axis(support, slots, True, axis=1)
    return support[:, :n]
