"""Follow smooth flows to given times, many at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from theorycheck.dynamics.arithmetic import Array, convert, floats, length, like, product
from theorycheck.dynamics.field import Field
from theorycheck.dynamics.frames import Frame, frames
from theorycheck.dynamics.instance import Instance
from theorycheck.dynamics.norms import nearest_subgradient, norm
from theorycheck.dynamics.stepper import Accuracy, Origin, Outcome, Step, Stepper

ROUGH_AXES = 30


@dataclass
class Run:
    """A batch of flows at each time, in their frames. `velocity` is dy/ds. Times from `reached` on mean nothing."""

    frame: Frame
    log_tau: Array
    s: Array
    y: Array
    velocity: Array
    error: Array
    reached: Array
    outcome: Array


def time_scale(field: Field, y: Array, unit: Array) -> Array:
    """log τ, where τ is the time in which the first margins change by about 1: a bad start has a short first layer."""
    return 2 * np.log(unit) - field.rounded().log_pull(floats(y))


def stretched(log_times: Array, log_tau: Array) -> Array:
    """s = log(1 + t/τ) for each row and time."""
    excess = log_times - like(log_tau, log_times)[:, None]
    if excess.dtype != object:
        return np.logaddexp(0, excess)
    return np.frompyfunc(lambda v: v.exp().log1p().mid(), 1, 1)(excess)


def origins(instances: Sequence[Instance], frame: Frame) -> Origin:
    rests, closing = np.zeros(len(instances), bool), np.zeros(len(instances))
    field, slope = frame.field, float(instances[0].loss.slope(np.zeros(1))[0])
    radii, g = floats(field.eps), floats(field.g)
    # With ε < γ the mean point is longer than ε, so the flow leaves 0 along it.
    drifting = field.tilt & (g > 0)
    means = (np.exp(floats(field.log_shares))[:, None] @ floats(field.x))[:, 0]
    means[:, 0] += g + radii
    launch = np.where((drifting & (radii > 0))[:, None], slope * means * (1 - radii / length(means))[:, None], 0)
    for k in np.flatnonzero(~drifting).tolist():
        instance = instances[k]
        eps, mean = float(instance.eps), instance.mean
        if not eps:
            continue
        rests[k] = instance.origin_is_minimiser
        if rests[k]:
            # By convexity −d‖w‖/dt ≥ (L(w) − L(0))/‖w‖ ≥ −ℓ′(0)(ε − ‖mean‖_p)‖w‖_q/‖w‖.
            room = eps - norm(mean, instance.p)[0] - 1e-9 / instance.unit
            closing[k] = slope * max(room, 0) / np.sqrt(len(mean))
        else:
            normal = nearest_subgradient(0 * mean, mean / eps, instance.q)
            launch[k] = slope * floats(frame.axes[k, :, : len(mean)]) @ (mean - eps * normal)
    return Origin(rests, closing, launch)


def follow(instances: Sequence[Instance], log_times: Array, accuracy: Accuracy, steps: list[Step] | None = None) -> Run:
    """Run instances that share q and the loss to increasing times. `steps` collects the steps of a single one."""
    frame, unit = frames(instances, accuracy.precise), floats([instance.unit for instance in instances])
    field, d = frame.field, frame.axes.shape[2]
    starts = [v for instance in instances for v in instance.start + (Fraction(0),) * (d - instance.data.d)]
    y = product(frame.axes, convert(starts, accuracy.precise).reshape(-1, d, 1))[..., 0]
    log_tau = time_scale(field, y, unit)
    goals = stretched(log_times, log_tau)
    stepper = Stepper(field, y, like(0 * unit, y), log_tau, unit, origins(instances, frame), accuracy)
    states, velocities = (np.repeat(y[:, None], len(log_times), axis=1) for _ in range(2))
    errors, reached, rows = np.zeros(goals.shape), np.zeros(len(y), int), np.arange(len(y))
    while len(rows):
        there = rows[stepper.advance(rows, goals[rows, reached[rows]])]
        at = there, reached[there]
        states[at], velocities[at], errors[at] = stepper.y[there], stepper.velocity[there], stepper.error[there]
        reached[there] += 1
        rows = rows[(reached[rows] < len(log_times)) & (stepper.outcome[rows] == Outcome.REACHED)]
        if steps is not None and stepper.last:
            steps.append(stepper.last)
    if field.q != 2:
        # Where a path meets an axis the field is not smooth, and the estimate of a step can fall short.
        errors *= ROUGH_AXES
    return Run(frame, log_tau, goals, states, velocities, errors, reached, stepper.outcome)
