"""Adaptive steps for a batch of flows. Each row has its own time and step size.

The state is in floats or, for a single row, in balls; decisions are taken in floats either way.
The flow is non-expansive, so local errors add up and never grow.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from theorycheck.dynamics.arithmetic import Array, floats, length, like, midpoints, product
from theorycheck.dynamics.field import Field
from theorycheck.dynamics.radau import Refiner, collocate, solve_each, tableau

ROUNDING = 2.0**-52
# e^clock times a squared coordinate must fit a float wherever the loss does not fall with time.
LARGEST_STIFFNESS = 1e280


class Outcome(StrEnum):
    """How a run ended. Past the time at which it failed, a path holds NaN."""

    REACHED = "reached"
    STALLED = "stalled"
    IMPRECISE = "imprecise"
    OVERFLOW = "overflow"

    @property
    def advice(self) -> str:
        return {
            "reached": "the flow reached every time asked for",
            "stalled": "the steps became too many; try an earlier time or fewer digits",
            "imprecise": "rounding would swamp the slow directions of this flow; try an earlier time, or digits",
            "overflow": "the loss does not fall fast enough to follow the flow this far; try an earlier time",
        }[self.value]


@dataclass(frozen=True)
class Accuracy:
    """The error allowed in one step, relative to the size of w, and the order that goes with it."""

    tolerance: float
    stages: int
    steps: int
    precise: bool = False


@dataclass(frozen=True)
class Origin:
    """The kink at w = 0, for each row."""

    # 0 is a minimiser.
    rests: Array
    # A lower bound on −d‖w‖/dt.
    closing: Array
    # dy/dt on leaving 0.
    launch: Array


@dataclass(frozen=True)
class Step:
    """An accepted step of the first row: where it began, its length, and the increments at the nodes."""

    y: Array
    s: Any
    h: Any
    z: Array


class Stepper:
    def __init__(
        self, field: Field, y: Array, s: Array, log_tau: Array, unit: Array, origin: Origin, accuracy: Accuracy
    ) -> None:
        rows = len(y)
        self.field, self.y, self.s, self.log_tau = field.rounded(), y, s, log_tau
        self.unit, self.origin, self.accuracy = unit, origin, accuracy
        self.refiner = Refiner(field, accuracy.stages) if accuracy.precise else None
        self.method = self.refiner.method if self.refiner else tableau(accuracy.stages)
        self.h, self.velocity = np.full(rows, 0.25), y * 0
        self.slope, self.bend = np.zeros(y.shape), np.zeros(y.shape)
        self.error, self.attempts = np.zeros(rows), np.zeros(rows, int)
        self.settled, self.cautious = np.zeros(rows, bool), np.zeros(rows, bool)
        self.outcome = np.full(rows, Outcome.REACHED, object)
        self.last: Step | None = None
        self._rough = max(accuracy.tolerance, 1e-12)
        self._floor = 1e-3 * self._rough

    def advance(self, rows: Array, goal: Array) -> Array:
        """Try one step in each of `rows` toward its `goal` in s. Returns which of them are now there."""
        self.last = None
        self._meet_origin(rows, goal)
        idle = self.settled[rows] | (floats(goal - self.s[rows]) <= 0)
        arrived = idle.copy()
        if not idle.all():
            arrived[~idle] = self._attempt(rows[~idle], goal[~idle])
        return arrived

    def _meet_origin(self, rows: Array, goal: Array) -> None:
        """Put a path at 0 once it is within the tolerance of it, or is sure to get there before the goal."""
        size, origin = length(self.y[rows]), self.origin
        clock, span = floats(self.s[rows]) + self.log_tau[rows], floats(goal - self.s[rows])
        sure = np.log(origin.closing[rows]) + clock + span + np.log(-np.expm1(-span)) > np.log(size) + 1e-6
        inward = origin.rests[rows] | ((floats(self.y[rows]) * self.slope[rows]).sum(axis=1) < 0)
        near = (size < self.accuracy.tolerance * self.unit[rows]) & inward & (self.field.eps[rows] > 0)
        hit = rows[sure | near]
        self.error[hit] += np.where(sure, 0, size)[sure | near]
        self.y[hit] = self.velocity[hit] = like(np.zeros(self.y[hit].shape), self.y)
        self.settled[hit] = origin.rests[hit]
        self.h[hit] = 0.1

    def _attempt(self, rows: Array, goal: Array) -> Array:
        field, y = self.field.take(rows), floats(self.y[rows])
        clock = floats(self.s[rows]) + self.log_tau[rows]
        at_kink = (field.eps > 0) & ~y.any(axis=1)
        (velocity, gross), hessian = field.linearise(y[:, None], clock[:, None], self._floor, gross=True)
        velocity, hessian = velocity[:, 0], np.where(at_kink[:, None, None], 0, hessian[:, 0])
        leaving = rows[at_kink]
        self.slope[leaving], self.bend[leaving] = self.origin.launch[leaving] * np.exp(clock[at_kink, None]), 0
        h, final = self._length(rows, goal, y, field.eps > 0)
        span = floats(h)

        # The filter (1 + hH/m)⁻¹ h/m turns an error in the velocity into the error that it leaves in y.
        reach = (span / self.accuracy.stages)[:, None, None]
        identity = np.broadcast_to(np.eye(y.shape[1]), hessian.shape)
        damping = reach * solve_each(identity + reach * hessian, identity)
        noise = 8 * ROUNDING * (np.abs(damping) @ gross[:, 0, :, None])[..., 0]
        size = self._size(rows, y)
        scale = np.minimum(self._rough * size + 4 * noise, self._linear_range(rows, y))
        z = self._collocate(field, rows, y, clock, span, scale)
        rough = self._defect(field, y, clock, span, z, velocity, at_kink)
        local = np.abs(damping @ rough[..., None])[..., 0]
        allowed = self.accuracy.tolerance * size + 8 * noise
        if self.refiner:
            allowed = self.accuracy.tolerance * size
            z, local = self._refine(self.refiner, h[0], z, local, damping, size, noise, bool(at_kink[0]))
        ratio = np.nan_to_num((local / allowed).max(axis=1), nan=np.inf, posinf=np.inf)

        good = ratio <= 1
        # Newton's method stops at about a hundredth of what is allowed.
        self.error[rows[good]] += length((local + 0.01 * allowed + (0 if self.refiner else noise))[good])
        self._accept(rows[good], h[good], z[good], np.where(final, goal, self.s[rows] + h)[good], final[good])
        self._resize(rows, span, ratio, final)
        self._judge(rows, good, (noise / size).max(axis=1), hessian)
        still = good & (span > 0.01) & (np.abs(floats(z[:, -1])) <= allowed).all(axis=1)
        if still.any():
            self._settle(rows[still], allowed[still])
        return good & final & (self.outcome[rows] == Outcome.REACHED)

    def _size(self, rows: Array, y: Array) -> Array:
        """What the error of each coordinate is measured against: in a tilted frame, h is not measured against ρ."""
        size = np.empty(y.shape)
        size[:] = np.where(self.field.tilt[rows], length(y[:, 1:]), length(y))[:, None]
        size[:, 0] = length(y)
        return size + self.unit[rows, None]

    def _linear_range(self, rows: Array, y: Array) -> Array:
        """The change of each coordinate that moves a margin by 1.

        On an exponential, Newton steps have about this size however far off they are, so only smaller ones prove much.
        """
        extent = np.repeat(self.unit[rows, None], y.shape[1], axis=1)
        drifting = self.field.tilt[rows] & (y[:, 0] > 0)
        extent[drifting, 0] = 1 / np.abs(self.field.g[rows[drifting]])
        return extent

    def _length(self, rows: Array, goal: Array, y: Array, kinked: Array) -> tuple[Array, Array]:
        """The step to try, short of the kink and leaving no sliver before the goal; and whether it ends there."""
        approach = -(y * self.slope[rows]).sum(axis=1) / length(y)
        h = np.minimum(self.h[rows], np.where(kinked & (approach > 0), 0.9 * length(y) / approach, np.inf))
        left = goal - self.s[rows]
        final = floats(left) <= 1.05 * h
        return np.where(final, left, like(np.minimum(h, floats(left) / 2), self.y)), final

    def _collocate(self, field: Field, rows: Array, y: Array, clock: Array, h: Array, scale: Array) -> Array:
        ahead = h[:, None] * tableau(self.accuracy.stages).points[1:]
        curve = _curve(ahead / (1 + floats(self.s[rows]))[:, None])
        guess = ahead[..., None] * self.slope[rows, None] + curve[..., None] * self.bend[rows, None]
        return collocate(field, y, clock, h, guess, scale, self._floor)

    def _defect(self, field: Field, y: Array, clock: Array, h: Array, z: Array, velocity: Array, kink: Array) -> Array:
        """How far the polynomial's slope is from the field at the start of the step, where it is not collocated."""
        slope = tableau(self.accuracy.stages).derivative[0] @ z / h[:, None]
        if kink.any():
            # At 0 the field is its limit along the path.
            beside = np.where(kink[:, None], 1e-30 * h[:, None] * slope, y)
            velocity = field.linearise(beside[:, None], clock[:, None], self._floor)[0][:, 0]
        return velocity - slope

    def _refine(
        self, refiner: Refiner, h: Any, z: Array, local: Array, damping: Array, size: Array, noise: Array, kink: bool
    ) -> tuple[Array, Array]:
        """The step and its error at the working precision, unless floats already show that it is too long."""
        if not (local <= 10 * (self._rough * size + 8 * noise)).all():
            return z, local
        y, clock, scale = self.y[0], self.s[0] + self.log_tau[0], self.accuracy.tolerance * size[0]
        points = self._heavy_points(z[0], float(h), scale.min())
        exact = refiner.refine(self.field, y, clock, h, z[0], scale, points)
        if exact is None:
            return z, local * np.nan
        slope = product(self.method.derivative[:1], exact) / h
        beside = slope * (h * 1e-6 * self.accuracy.tolerance) if kink else y[None]
        defect = floats(refiner.field.velocity(beside, np.exp(np.array([clock])), points) - slope)
        return exact[None], np.abs(damping @ defect[..., None])[..., 0]

    def _heavy_points(self, z: Array, h: float, scale: float) -> Array:
        """The points that matter in this step. Together the others move y by a small part of the tolerance."""
        y = (floats(self.y[0]) + np.vstack([0 * z[:1], z]))[None]
        clock = float(self.s[0]) + self.log_tau[0] + h * tableau(len(z)).points
        exponents = self.field.exponents(y, clock[None], self.field.common(y)[0])[0][0].max(axis=0)
        negligible = np.log(1e-6 * scale * self.unit[0] / len(exponents)) - np.log(h)
        return np.flatnonzero(exponents >= min(negligible, exponents.max()))

    def _accept(self, rows: Array, h: Array, z: Array, s: Array, final: Array) -> None:
        if not len(rows):
            return
        self.last = Step(self.y[rows[0]].copy(), self.s[rows[0]], h[0], z[0])
        y = self.y[rows] + z[:, -1]
        self.y[rows], self.s[rows] = (midpoints(y), s) if self.refiner else (y, s)
        self.velocity[rows] = self.method.derivative[-1] @ z / h[:, None]
        # The predictor is a + b s + c log(1 + s) through three points of the step; a sliver would give only noise.
        full = (floats(h) > 0.02 * self.h[rows]) | ~final
        rows, span, z = rows[full], floats(h)[full], floats(z[full])
        middle = self.accuracy.stages // 2
        back = span[:, None] * (tableau(self.accuracy.stages).points[[0, middle + 1]] - 1)
        curve = _curve(back / (1 + floats(self.s[rows]))[:, None]) / back
        first, second = -z[:, -1] / back[:, :1], (z[:, middle] - z[:, -1]) / back[:, 1:]
        self.bend[rows] = (first - second) / (curve[:, :1] - curve[:, 1:])
        self.slope[rows] = second - self.bend[rows] * curve[:, 1:]

    def _resize(self, rows: Array, h: Array, ratio: Array, final: Array) -> None:
        stages = self.accuracy.stages
        # At a high order a small ratio mostly shows the floor of the estimate, so steps may grow more boldly.
        order = np.where(ratio < 1e-4, min(stages + 1, 4 + stages / 2), stages + 1)
        factor = np.clip((0.3 / np.maximum(ratio, 1e-30)) ** (1 / order) * 0.95, 0.3, 4)
        good = ratio <= 1
        factor = np.where(good & self.cautious[rows], np.minimum(factor, 1.2), factor)
        # A step that was cut short at a goal says little about the next one.
        self.h[rows] = np.where(good & final, np.maximum(self.h[rows], h * factor), h * factor)
        self.cautious[rows] = ~good

    def _judge(self, rows: Array, good: Array, noise: Array, hessian: Array) -> None:
        self.attempts[rows] += 1
        stalled = (self.attempts[rows] > self.accuracy.steps) | (self.h[rows] < 1e-15 * self.accuracy.tolerance**2)
        self.outcome[rows[stalled]] = Outcome.STALLED
        limit = 1e-3 if self.refiner else max(1e-6, self.accuracy.tolerance)
        self.outcome[rows[good & (noise > limit)]] = Outcome.IMPRECISE
        self.outcome[rows[~(np.abs(hessian).max(axis=(1, 2)) < LARGEST_STIFFNESS)]] = Outcome.OVERFLOW

    def _settle(self, rows: Array, allowed: Array) -> None:
        """Stop rows that a Newton step would not move: they are at a minimiser, which the flow never moves from."""
        y, field = floats(self.y[rows]), self.field.take(rows)
        clock = -field.log_pull(y)
        (velocity, gross), hessian = field.linearise(y[:, None], clock[:, None], self._floor, gross=True)
        velocity, hessian = velocity[:, 0], hessian[:, 0]
        if self.refiner:
            everything = np.arange(field.x.shape[1])
            velocity = floats(self.refiner.field.velocity(self.y, np.exp(like(clock, self.y)), everything))
        flat = np.einsum("bii->bi", hessian) == 0
        identity = np.broadcast_to(np.eye(y.shape[1]), hessian.shape)
        inverse = solve_each(hessian + identity * flat[:, None], identity)
        move = np.abs(inverse @ velocity[..., None])[..., 0]
        if not self.refiner:
            move += ROUNDING * (np.abs(inverse) @ gross[:, 0, :, None])[..., 0]
        # If 0 is a minimiser at ε = γ, so is the whole ray along u; the Hessian is singular and h is the distance.
        ray = self.origin.rests[rows] & field.tilt & (field.g == 0) & (y[:, 0] > 0)
        move[ray] = np.abs(y[ray]) * (np.arange(y.shape[1]) > 0)
        allowed = np.minimum(allowed, 1e-3 * self.unit[rows, None])
        done = (move <= allowed).all(axis=1) & (ray | ~(flat & (velocity != 0)).any(axis=1))
        self.settled[rows[done]] = True
        self.error[rows[done]] += 2 * length(move[done])
        self.velocity[rows[done]] *= 0


def _curve(x: Array) -> Array:
    """x − log(1 + x)."""
    return np.where(np.abs(x) < 1e-5, x * x / 2, x - np.log1p(np.maximum(x, -1 + 1e-12)))
