"""Coordinates in which an instance's flow can be followed for very long.

The axes follow a chain of exact subspaces: the SVM direction, the span of the points that keep their weight for ever,
the span of all points. Coordinates that are 0 in exact arithmetic are stored as 0, so rounding in the stiff directions
cannot leak into the slow ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb_mat, ctx, fmpq_mat

from theorycheck.dynamics.arithmetic import (
    Array,
    column,
    convert,
    floats,
    midpoints,
    pivots,
    product,
    to_array,
    to_ball,
    to_fmpq,
)
from theorycheck.dynamics.data import Data
from theorycheck.dynamics.field import Field
from theorycheck.dynamics.generic import generic_frames
from theorycheck.dynamics.instance import Instance
from theorycheck.dynamics.norms import EUCLIDEAN
from theorycheck.dynamics.separation import balanced_rows

# Fewer instances than this gain nothing from sharing arrays for their frames.
CROWD = 8
WIDE = 16


@dataclass(frozen=True)
class Frame:
    """y = axes · w, and the field in those coordinates; one row for each instance."""

    axes: Array
    field: Field


def frame(instance: Instance, precise: bool, thin: bool = False) -> Frame:
    """The frame of an instance, in balls or in floats. Only the Euclidean norm allows a rotation.

    That flow never leaves the span of the points and the start, so a `thin` frame of wide data has no other axes.
    """
    data = instance.data
    q = instance.q if instance.eps else EUCLIDEAN
    x = to_array(arb_mat(data.matrix())) if precise else data.x
    eps = convert([instance.eps], precise)
    g, tilt = -eps, q == 2 and instance.svm.separable
    if q != 2:
        axes = to_array(arb_mat(_identity(data.d))) if precise else np.eye(data.d)
    else:
        core = _core(instance)
        wide = data.d > max(WIDE, data.n + 1)
        basis, core_rank, rank = _chain(data, core, instance.svm.w, instance.start if wide and thin else None)
        axes = _orthonormal(basis) if precise else _float_orthonormal(basis)
        x = product(x, axes.T)
        x[core, core_rank:] = x[:, rank:] = eps[0] * 0
    if tilt:
        gamma = np.sqrt(convert([instance.svm.margin_squared], precise))
        g = convert([instance.svm.margin_squared - instance.eps**2], precise) / (gamma + eps)
        x[:, 0] = _heights(instance, x[:, 0], gamma[0])
    log_shares = np.log(convert(data.shares, True)) if precise else data.log_shares
    return Frame(axes[None], Field(instance.loss, q, x[None], log_shares[None], eps, g, np.array([tilt])))


def _core(instance: Instance) -> list[int]:
    if (solution := instance.svm).separable:
        # ŵ takes the place of the last, which is best the one that has most weight in it.
        return sorted(solution.support, key=lambda i: solution.multipliers.get(i, 0) * (instance.data.d > WIDE))
    return [] if instance.eps else balanced_rows(instance.data, instance.svm)[0]


def _identity(d: int) -> fmpq_mat:
    return fmpq_mat(np.eye(d, dtype=int).tolist())


def _chain(
    data: Data, core: list[int], lead: tuple[Fraction, ...], last: tuple[Fraction, ...] | None
) -> tuple[fmpq_mat, int, int]:
    """A basis that starts with `lead`, goes on to span the core and then the data; and the ranks of those two.

    It ends with `last`, or else spans the whole space.
    """
    basis = [[to_fmpq(v) for v in lead]] if lead else []
    ranks = []
    for rows in (core, range(data.n)):
        # A few rows nearly always span, so look at those first.
        for part in (rows[: data.d + 1], rows[data.d + 1 :]):
            if len(basis) < data.d and len(part):
                basis = _independent(basis + data.matrix(part).tolist())
        ranks.append(len(basis))
    if last is not None and basis:
        basis = _independent([*basis, [to_fmpq(v) for v in last]])
    elif len(basis) < data.d:
        basis = _independent(basis + _identity(data.d).tolist())
    return fmpq_mat(basis), ranks[0], ranks[1]


def _independent(rows: list[list[object]]) -> list[list[object]]:
    return [rows[k] for k in pivots(fmpq_mat(rows))]


def _float_orthonormal(basis: fmpq_mat) -> Array:
    vectors = floats(to_array(basis))
    axes, triangle = np.linalg.qr(vectors.T)
    diagonal = triangle.diagonal()
    if (np.abs(diagonal) > 1e-4 * np.abs(vectors).max(axis=1)).all():
        return (axes * np.sign(diagonal)).T
    with ctx.workprec(64):
        return floats(_orthonormal(basis))


def _orthonormal(basis: fmpq_mat) -> Array:
    """Gram–Schmidt, with as many more bits as nearly dependent vectors need."""
    goal = bits = ctx.prec
    while True:
        bits *= 2
        with ctx.workprec(bits):
            axes = to_array(arb_mat(basis))
            for k in range(len(axes)):
                axes[k] = axes[k] / (axes[k] @ axes[k]).sqrt()
                axes[k + 1 :] -= np.outer(axes[k + 1 :] @ axes[k], axes[k])
        if all(entry.rad() * 2**goal < 1 for entry in axes.ravel()):
            return midpoints(axes + 0)


def _heights(instance: Instance, along: Array, gamma: Any) -> Array:
    """u·x_i − γ, from exact arithmetic where it is small: that decides when a near-tie is broken."""
    heights = along - gamma
    close = np.flatnonzero(floats(heights) < 1e-4 * instance.data.lengths)
    exact = (instance.data.matrix(close) * column(map(to_fmpq, instance.svm.w))).entries()
    number = to_ball if along.dtype == object else float
    heights[close] = [number(Fraction(int(v.p - v.q), int(v.q))) * gamma for v in exact]
    return heights


def frames(instances: Sequence[Instance], precise: bool) -> Frame:
    """One frame for instances that share q and the loss, padded with points of weight 0 and coordinates 0."""
    if len(instances) == 1:
        return frame(instances[0], precise, thin=True)
    rows, first = len(instances), instances[0]
    counts, widths = np.array([instance.data.x.shape for instance in instances]).T
    n, d, q = counts.max(), widths.max(), first.q if first.eps else EUCLIDEAN
    x, axes, log_shares = np.zeros((rows, max(n, d + 1), d)), np.zeros((rows, d, d)), np.full((rows, n), -np.inf)
    for k, instance in enumerate(instances):
        data = instance.data
        x[k, : data.n, : data.d], log_shares[k, : data.n] = data.x, data.log_shares
    eps, g, tilt = convert([instance.eps for instance in instances], False), np.zeros(rows), np.zeros(rows, bool)
    for width in np.unique(widths) if q == 2 and rows >= CROWD else ():
        group = np.flatnonzero(widths == width)
        tilt[group], axes[group, :width, :width], x[group, :, :width], g[group] = generic_frames(
            x[group, :, :width], counts[group], eps[group]
        )
    for k in np.flatnonzero(~tilt).tolist():
        exact, width = frame(instances[k], False), widths[k]
        axes[k, :width, :width], x[k, : counts[k], :width] = exact.axes[0], exact.field.x[0]
        g[k], tilt[k] = exact.field.g[0], exact.field.tilt[0]
    return Frame(axes, Field(first.loss, q, np.ascontiguousarray(x[:, :n]), log_shares, eps, g, tilt))
