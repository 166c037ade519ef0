"""Follow smooth flows to given times, many at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.dynamics.arithmetic import Array, convert, floats, like
from theorycheck.dynamics.field import Field
from theorycheck.dynamics.frames import Frame, frame, stack
from theorycheck.dynamics.instance import Instance
from theorycheck.dynamics.norms import nearest_subgradient, norm
from theorycheck.dynamics.stepper import Accuracy, Origin, Outcome, Step, Stepper

ROUGH_AXES = 30


@dataclass
class Run:
    """One flow at each time, in its frame. `velocity` is dy/ds. Rows from `reached` on mean nothing."""

    frame: Frame
    log_tau: float
    s: Array
    y: Array
    velocity: Array
    error: Array
    reached: int
    outcome: Outcome


def time_scale(field: Field, y: Array, unit: Array) -> Array:
    """log τ, where τ is the time in which the first margins change by about 1: a bad start has a short first layer."""
    return 2 * np.log(unit) - field.rounded().log_pull(floats(y))


def stretched(log_times: Array, log_tau: Array) -> Array:
    """s = log(1 + t/τ) for each row and time."""
    excess = log_times - like(log_tau, log_times)[:, None]
    if excess.dtype != object:
        return np.logaddexp(0, excess)
    return np.frompyfunc(lambda v: v.exp().log1p().mid(), 1, 1)(excess)


def origins(instances: Sequence[Instance], frames: Sequence[Frame]) -> Origin:
    rests, closing = np.zeros(len(instances), bool), np.zeros(len(instances))
    launch = np.zeros((len(instances), max(instance.data.d for instance in instances)))
    slope = float(instances[0].loss.slope(np.zeros(1))[0])
    for k, instance in enumerate(instances):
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
            launch[k, : len(mean)] = slope * floats(frames[k].axes) @ (mean - eps * normal)
    return Origin(rests, closing, launch)


def follow(
    instances: Sequence[Instance], log_times: Array, accuracy: Accuracy, steps: list[Step] | None = None
) -> list[Run]:
    """Run instances that share q and the loss to increasing times. `steps` collects the steps of a single one."""
    frames = [frame(instance, accuracy.precise) for instance in instances]
    field, unit = stack([f.field for f in frames]), floats([instance.unit for instance in instances])
    y = np.zeros((len(frames), field.x.shape[2]), field.x.dtype)
    for k, f in enumerate(frames):
        y[k, : len(f.axes)] = f.axes @ convert(instances[k].start, accuracy.precise)
    log_tau = time_scale(field, y, unit)
    goals = stretched(log_times, log_tau)
    stepper = Stepper(field, y, like(0 * unit, y), log_tau, unit, origins(instances, frames), accuracy)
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
    runs = []
    for k, f in enumerate(frames):
        state, velocity = states[k, :, : len(f.axes)], velocities[k, :, : len(f.axes)]
        runs.append(Run(f, log_tau[k], goals[k], state, velocity, errors[k], reached[k], Outcome(stepper.outcome[k])))
    return runs
