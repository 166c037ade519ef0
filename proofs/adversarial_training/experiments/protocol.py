"""What all the experiments share: their size, the training, and the readings that the paper leaves open."""

import math
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from theorycheck import InputError
from theorycheck.dynamics import Instance, flows, gradient_descent

Array = np.ndarray[Any, Any]
Curve = list[tuple[float, float]]

STEP = 0.01
UNCOVERED = "Figures 9 and 10 are not covered: they train neural networks, and the core trains linear classifiers."


@dataclass(frozen=True)
class Size:
    """The points in both classes together, the steps of GD, and the log t to which the flow goes on."""

    points: int = 10_000
    steps: int = 20_000
    log_time: float = 1e6

    @property
    def counts(self) -> Array:
        """The steps at which GD is recorded."""
        return np.unique(np.geomspace(1, self.steps, 60).round().astype(int))

    @property
    def log_times(self) -> Array:
        """Where the flow is recorded: from the time at which GD stops."""
        return np.geomspace(math.log(STEP * self.steps), self.log_time, 40)


PAPER = Size()


def descend(instance: Instance, size: Size) -> Array:
    return gradient_descent(instance, STEP, size.counts)


def continued(instance: Instance, w: Array, size: Size) -> Array:
    """The flow that takes over from GD's last iterate `w`, at `size.log_times`."""
    first, later = size.log_times[0], size.log_times[1:]
    path = flows([instance.replace(start=w)], later + np.log1p(-np.exp(first - later)))[0]
    if not path.ok:
        raise InputError(f"the flow did not reach log t = {size.log_time:g}: {path.outcome.advice}")
    return np.vstack([w, path.w])


def curve(x: Array, y: Array) -> Curve:
    return list(zip(x.tolist(), y.tolist(), strict=True))


def shrinkage(p: float) -> float:
    """The ℓp length of a step along (1, 1), over its Euclidean length."""
    return float(2 ** (1 / p - 1 / 2))


def readings(size: Size, *own: str) -> list[str]:
    return [
        f"The paper gives no number of steps. GD takes {size.steps:,} steps of size {STEP} on the mean logistic loss, "
        f"which reach log t = {size.log_times[0]:.1f}: a transient, not a rate.",
        *own,
        UNCOVERED,
    ]


def uncovered(seed: int) -> NoReturn:
    raise InputError(UNCOVERED)
