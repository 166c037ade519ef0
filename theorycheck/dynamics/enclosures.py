"""A ball that provably holds w(t). This module only proposes a path; `defect` bounds its distance from the flow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import arb, arb_mat, arb_poly, ctx

from theorycheck.dynamics.arithmetic import Array, Number, convert, floats, midpoints, product, to_array, to_matrix
from theorycheck.dynamics.defect import Certifier, NoEnclosure, Piece, size_bound
from theorycheck.dynamics.instance import Instance
from theorycheck.dynamics.numerics import numerics
from theorycheck.dynamics.paths import Path, Times, check_digits, observe, precision, with_mpmath
from theorycheck.dynamics.radau import tableau
from theorycheck.dynamics.runs import Run, follow
from theorycheck.dynamics.stepper import Step


@dataclass(frozen=True)
class Enclosure:
    """‖w(t) − w‖ ≤ radius, proved. If nothing could be proved, `radius` is None and `reason` says why.

    `path` is the run behind it, with the usual estimates; `w` is empty if there was no run or it failed.
    """

    w: tuple[Fraction, ...]
    radius: Fraction | None
    reason: str | None
    path: Path | None


def certify(
    instance: Instance, log_time: Number | None = None, *, time: Number | None = None, digits: int = 30
) -> Enclosure:
    """Enclose w at one time. The path has `digits` digits; the radius is larger by the stiffness of the flow."""
    when = Times.read(None if log_time is None else [log_time], None if time is None else [time])
    check_digits(digits)
    accuracy, bits = precision(instance, digits)
    with ctx.workprec(bits), numerics():
        try:
            Certifier(instance, arb(0), arb(1))
        except NoEnclosure as refusal:
            return Enclosure((), None, str(refusal), None)
        steps: list[Step] = []
        run = follow([instance], when.logs(), accuracy, steps)
        path = with_mpmath(observe([instance], run, when.logs(), when.order)[0])
        if not path.ok:
            return Enclosure((), None, path.outcome.advice, path)
        w = midpoints(product(run.y, run.frame.axes)[0, 0])
        enclosure = Enclosure(tuple(map(_exact, w)), None, None, path)
        certifier = Certifier(instance, arb(run.log_tau[0]), arb(accuracy.tolerance))
        try:
            radius = _radius(certifier, pieces_of(run, steps), when.logs()[0], w)
        except NoEnclosure as refusal:
            return replace(enclosure, reason=str(refusal))
        if not radius < 1 + size_bound(w):
            return replace(
                enclosure, reason="the flow is too stiff or too flat here for a useful bound; try more digits"
            )
        return replace(enclosure, radius=_exact(radius))


def _exact(value: arb) -> Fraction:
    mantissa, power = map(int, value.man_exp())
    return mantissa * Fraction(2) ** power


def pieces_of(run: Run, steps: Sequence[Step]) -> list[Piece]:
    """The collocation polynomials, in powers of θ and the original coordinates."""
    pieces = []
    for step in steps:
        bits = ctx.prec
        with ctx.workprec(bits + 3 * len(step.z)):
            rise = to_array((_to_powers(len(step.z), bits) * to_matrix(step.z)).mid())
        coefficients = midpoints(product(np.vstack([step.y, rise]), run.frame.axes[0]))
        pieces.append(Piece((step.s + step.h).mid(), coefficients))
    return pieces


@lru_cache(maxsize=4)
def _to_powers(stages: int, bits: int) -> arb_mat:
    """From the increments at the nodes to the coefficients of θ, θ², …"""
    points = tableau(stages, bits).points.tolist()
    whole = arb_poly.from_roots(points)
    columns = []
    for node in points[1:]:
        lagrange = whole // arb_poly([-node, 1])
        scale = np.prod([node - other for other in points if other is not node])
        columns.append([(entry / scale).mid() for entry in lagrange.coeffs()[1:]])
    return arb_mat(columns).transpose()


def _radius(certifier: Certifier, pieces: list[Piece], log_time: arb, w: Array) -> arb:
    """Join the bound along the pieces to the exact time asked for and to the centre w."""
    goal = (log_time - certifier.log_tau).exp().log1p()
    start = convert(certifier.instance.start, True)
    if pieces and floats(goal - pieces[-1].end) <= 2.0 ** (30 - ctx.prec) * floats(goal):
        pieces = [*pieces[:-1], replace(pieces[-1], end=goal)]
        return (certifier.radius(pieces) + size_bound(pieces[-1].coefficients.sum(axis=0) - w)).upper()
    if not log_time.is_finite():
        return size_bound(start - w)
    return certifier.radius_at_rest(pieces, goal, w)
