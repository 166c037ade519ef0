"""The flow under ℓ∞ and ℓ1 attacks, whose dual norms are piecewise linear.

On one face of the norm, ‖w‖ = n·w and w keeps to a subspace with projector P. There the flow is plain training on
the points P(x_i − εn). It leaves the face when w meets another one, or when the subgradient that holds it there would
leave the dual ball. A face is a tuple of signs: of the coordinates for q = 1, of the largest coordinates for q = ∞.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.dynamics.arithmetic import Array, convert, floats, like, midpoints, product
from theorycheck.dynamics.data import Data
from theorycheck.dynamics.frames import frame
from theorycheck.dynamics.instance import Instance
from theorycheck.dynamics.runs import Run, origins, stretched, time_scale
from theorycheck.dynamics.stepper import Accuracy, Outcome, Step, Stepper

Signs = tuple[int, ...]


@dataclass(frozen=True)
class Face:
    """The face holds while walls · (w, z, ε) ≥ 0, for z the mean of the points under their current pull.

    The first `positional` walls are about w. `beyond` has the face behind each wall.
    """

    signs: Signs
    normal: Array
    projector: Array
    walls: Array
    positional: int
    beyond: list[Signs]


def _face(signs: Signs, q: Any) -> Face:
    d, sigma = len(signs), np.array([Fraction(v) for v in signs], object)
    axis, nothing = np.eye(d, dtype=int).astype(object) * Fraction(1), [Fraction(0)] * d
    on = [j for j in range(d) if signs[j]]
    off = [(j, side) for j in range(d) if not signs[j] for side in (1, -1)]

    def changed(j: int, sign: int) -> Signs:
        return (*signs[:j], sign, *signs[j + 1 :])

    if q == 1:
        normal, projector = sigma, axis * np.abs(sigma)
        position = [([*(sigma[j] * axis[j]), *nothing, 0], changed(j, 0)) for j in on]
        force = [([*nothing, *(-side * axis[j]), 1], changed(j, side)) for j, side in off]
    else:
        normal = sigma / max(len(on), 1)
        projector = axis * (1 - np.abs(sigma)) + np.outer(sigma, normal)
        position = [([*normal, *nothing, 0], (0,) * d)]
        position += [([*(normal - side * axis[j]), *nothing, 0], changed(j, side)) for j, side in off]
        force = [([*nothing, *(sigma[j] * axis[j] - normal), Fraction(1, len(on))], changed(j, 0)) for j in on]
    walls, beyond = zip(*position, *force, strict=True)
    return Face(signs, normal, projector, np.array(walls, object), len(position), list(beyond))


class _Walk:
    """One flow, face by face."""

    def __init__(self, instance: Instance, accuracy: Accuracy) -> None:
        self.instance, self.accuracy = instance, accuracy
        self.frame = frame(instance, accuracy.precise)
        self.unit = floats([instance.unit])
        self.w = convert(instance.start, accuracy.precise)
        self.log_tau = time_scale(self.frame.field, self.w[None], self.unit)
        self.error, self.attempts = 0.0, 0
        top = max(map(abs, instance.start)) if instance.q != 1 else 0
        self._enter(tuple((v > 0) - (v < 0) if abs(v) >= top else 0 for v in instance.start), like([0.0], self.w)[0])

    def _numbers(self, exact: Array) -> Array:
        return convert(map(Fraction, exact.ravel()), self.accuracy.precise).reshape(exact.shape)

    def _enter(self, signs: Signs, s: Any) -> None:
        """Start on the face `signs`, or on the one that the forces at w lead to from it."""
        instance = self.instance
        if not any(signs) and not instance.origin_is_minimiser:
            self.w = self.w * 0
            signs = signs if instance.q == 1 else tuple(np.sign(instance.mean).astype(int).tolist())
        while True:
            self.face = _face(signs, instance.q if any(signs) else 1)
            self.walls, self.projector = self._numbers(self.face.walls), self._numbers(self.face.projector)
            self.w = self.projector @ self.w if any(signs) else self.w * 0
            forces = floats(self._clearance(self.w[None]))[0, self.face.positional :]
            self.resting = not any(signs) and instance.origin_is_minimiser
            if self.resting or not (forces < 0).any():
                break
            signs = self.face.beyond[self.face.positional + int(forces.argmin())]
        points = (np.array(instance.data.points, object) - instance.eps * self.face.normal) @ self.face.projector
        plain = Instance(Data(points, weights=instance.data.weights), 0, instance.loss)
        local = frame(plain, self.accuracy.precise)
        self.axes = local.axes[0]
        state = (self.axes @ self.w)[None], np.array([s], self.w.dtype)
        self.stepper = Stepper(local.field, *state, self.log_tau, self.unit, origins([plain], local), self.accuracy)
        self.stepper.settled[0] = self.resting
        self.stepper.error[0], self.stepper.attempts[0] = self.error, self.attempts

    def _clearance(self, w: Array) -> Array:
        """How far each state is inside each wall, in units of the tolerance. A wall is moved out by one such unit."""
        field = self.frame.field
        size = np.abs(floats(w)).max(axis=1, keepdims=True)
        margins = product(w, field.x[0].T) - field.eps[0] * (w @ self._numbers(self.face.normal))[:, None]
        if self.accuracy.precise:
            pull = field.loss.slope(margins) * np.exp(field.log_shares)
        else:
            exponents = field.loss.tail(margins)[0] - margins + field.log_shares
            pull = np.exp(exponents - exponents.max(axis=1, keepdims=True))
        z = product(pull, field.x[0]) / pull.sum(axis=1, keepdims=True)
        values = product(np.hstack([w, z, np.repeat(field.eps, len(w))[:, None]]), self.walls.T)
        about_w = np.arange(len(self.walls)) < self.face.positional
        scale = self.accuracy.tolerance * (size + self.unit) * np.where(about_w, 1, self.unit**-2)
        return floats(values) / scale + 1

    def advance(self, goal: Array) -> bool:
        arrived = bool(self.stepper.advance(np.zeros(1, int), goal)[0])
        step = self.stepper.last
        if step is not None and self._cross(step):
            return False
        self.w = self.projector @ (self.stepper.y[0] @ self.axes)
        return arrived

    def _cross(self, step: Step) -> bool:
        """If the step went through a wall, go back to where it did and change face."""
        method = self.stepper.method
        clearance = self._clearance(product(step.y + np.vstack([step.z[:1] * 0, step.z]), self.axes))
        outside = np.flatnonzero((clearance[1:] < 0).any(axis=1))
        if not len(outside):
            return False
        k = outside[0]
        theta, wall = self._locate(step, method.points[k], method.points[k + 1], clearance[k], clearance[k + 1])
        if floats(theta - method.points[k + 1]) == 0:
            self.w = (step.y + step.z[k]) @ self.axes
        else:
            self.w = (step.y + method.interpolate(step.z, theta)) @ self.axes
        size = np.abs(floats(self.w)).max()
        self.error = self.stepper.error[0] + 2 * self.accuracy.tolerance * (size + self.unit[0])
        self.attempts = self.stepper.attempts[0]
        signs = self.face.beyond[wall]
        if self.instance.q != 1 and wall < self.face.positional and size < 4 * self.accuracy.tolerance * self.unit[0]:
            signs = (0,) * len(signs)
        self._enter(signs, step.s + theta * step.h)
        if self.attempts > self.accuracy.steps:
            self.stepper.outcome[0] = Outcome.STALLED
        return True

    def _locate(self, step: Step, low: Any, high: Any, inside: Array, outside: Array) -> tuple[Any, int]:
        """The first point of the step just past a wall, and that wall; by the Illinois method."""
        wall, depth, side = int(outside.argmin()), outside.min(), 0
        inside = np.maximum(inside, 0.5)
        for _ in range(200):
            if depth > -1:
                break
            # The aim is half a unit past the wall; the fraction is taken from the nearer end, to keep its digits.
            a, b = inside[wall] + 0.5, -outside[wall] - 0.5
            theta = low + (high - low) * (a / (a + b)) if a < b else high - (high - low) * (b / (a + b))
            theta = midpoints(theta) if self.accuracy.precise else theta
            if not (floats(theta - low) > 0 and floats(high - theta) > 0):
                break
            values = self._clearance(((step.y + self.stepper.method.interpolate(step.z, theta)) @ self.axes)[None])[0]
            if values.min() < 0:
                high, outside, wall, depth = theta, values, int(values.argmin()), values.min()
                inside, side = inside / (2 if side < 0 else 1), -1
            else:
                low, inside = theta, values
                outside, side = (outside + 0.5) / (2 if side > 0 else 1) - 0.5, 1
        return high, wall


def follow_faces(instance: Instance, log_times: Array, accuracy: Accuracy) -> Run:
    walk = _Walk(instance, accuracy)
    goals = stretched(log_times, walk.log_tau)[0]
    states, velocities = (np.repeat(walk.w[None], len(goals), axis=0) for _ in range(2))
    errors, k = np.zeros(len(goals)), 0
    while k < len(goals) and walk.stepper.outcome[0] == Outcome.REACHED:
        if walk.advance(goals[k : k + 1]):
            states[k], errors[k] = walk.w, walk.stepper.error[0]
            velocities[k] = walk.projector @ (walk.stepper.velocity[0] @ walk.axes)
            k += 1
    course = goals[None], states[None], velocities[None], errors[None]
    return Run(walk.frame, walk.log_tau, *course, np.array([k]), walk.stepper.outcome)
