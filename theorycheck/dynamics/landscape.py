"""The adversarial objective at one point, in floats, and gradient descent on it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb_mat, ctx

from theorycheck.dynamics.arithmetic import (
    Array,
    Number,
    convert,
    floats,
    length,
    log_sum_exp,
    midpoints,
    rational,
    to_array,
    to_ball,
)
from theorycheck.dynamics.instance import Instance
from theorycheck.dynamics.norms import nearest_subgradient, norm, norm_hessian
from theorycheck.dynamics.numerics import numerics
from theorycheck.dynamics.paths import check_digits, to_mpmath
from theorycheck.errors import InputError


@dataclass(frozen=True)
class Objective:
    """L at one point. The derivatives are divided by L, so that none of them overflows or underflows.

    At a kink the gradient is the subgradient of least norm and the Hessian is None.
    `perturbation` is the worst attack on every folded point: x_i becomes x_i + perturbation.
    """

    log_value: float
    relative_gradient: Array
    relative_hessian: Array | None
    perturbation: Array
    margins: Array

    @property
    def value(self) -> float:
        return float(np.exp(self.log_value))

    @property
    def gradient(self) -> Array:
        return self.value * self.relative_gradient

    @property
    def hessian(self) -> Array | None:
        return None if self.relative_hessian is None else self.value * self.relative_hessian


def objective(instance: Instance, w: Iterable[Any]) -> Objective:
    """L(w), its derivatives, and the worst-case perturbation."""
    point = floats([float(rational(v, "w")) for v in w])
    data, eps, q = instance.data, float(instance.eps), instance.q
    if point.shape != (data.d,):
        raise InputError(f"w has {point.size} coordinates, but the points have {data.d}")
    margins = instance.margins(point)
    log_value = float(log_sum_exp(data.log_shares + instance.loss.log_value(margins)))
    tail, curvature = instance.loss.tail(margins)
    pull = np.exp(data.log_shares + (tail - margins - log_value))
    normal = nearest_subgradient(point, pull @ data.x / (eps * pull.sum()), q) if eps else np.zeros(data.d)
    attacked = data.x - eps * normal
    hessian: Any = (attacked.T * (pull * curvature)) @ attacked
    if eps and _at_kink(point, instance):
        hessian = None
    elif eps and 1 < q < math.inf:
        hessian += eps * pull.sum() * norm_hessian(point, norm(point, q), normal, q)
    return Objective(log_value, -pull @ attacked, hessian, -eps * normal, margins)


def _at_kink(w: Array, instance: Instance) -> bool:
    size = np.abs(w)
    if instance.q == math.inf and (size == size.max()).sum() > 1:
        return True
    return not (size.all() if instance.q < 2 else size.any())


def gradient_descent(instance: Instance, step: Number, steps: int | Iterable[int], digits: int | None = None) -> Array:
    """The iterate after `steps` steps of size `step` on the mean loss; for several counts, one row for each.

    With `digits` (for p = 2), two runs at different precisions must agree that far: a large step can amplify rounding.
    """
    eta = rational(step, "step")
    wanted = np.asarray(steps if isinstance(steps, int | np.integer) else list(steps))
    if not 0 < eta < 1e300 or wanted.dtype.kind not in "iu" or (wanted < 0).any():
        raise InputError("gradient descent needs a positive step and whole numbers of steps, none negative")
    if digits is None:
        return _iterate(floats(instance.start), _descent_step(instance, float(eta)), wanted)
    check_digits(digits)
    if instance.eps and instance.p != 2:
        raise InputError("gradient descent at a number of digits needs p = 2")
    runs = []
    for guard in (64, 128):
        with ctx.workprec(int(3.33 * digits) + guard):
            runs.append(_iterate(convert(instance.start, True), _precise_step(instance, eta), wanted))
    if not (length(runs[0] - runs[1]) <= 10.0**-digits * np.maximum(1, length(runs[1]))).all():
        raise InputError("gradient descent with this step amplifies rounding; use a smaller step")
    return to_mpmath(runs[1])


def _iterate(w: Array, move: Callable[[Array], Array], wanted: Array) -> Array:
    done, iterates, precise = 0, {}, w.dtype == object
    with numerics():
        for count in np.unique(wanted).tolist():
            for k in range(done, count):
                w = midpoints(w + move(w)) if precise else w + move(w)
                if not math.isfinite(w @ w):
                    raise InputError(f"gradient descent overflowed at step {k + 1}; use a smaller step")
            iterates[count], done = w, count
    return np.array([iterates[count] for count in wanted.ravel().tolist()]).reshape(*wanted.shape, len(w))


def _precise_step(instance: Instance, eta: Fraction) -> Callable[[Array], Array]:
    x, shares = to_array(arb_mat(instance.data.matrix())), convert(instance.data.shares, True) * to_ball(eta)
    eps = to_ball(instance.eps)

    def move(w: Array) -> Array:
        size = np.sqrt(w @ w)
        pull = shares * instance.loss.slope(x @ w - eps * size)
        if size > 0 or not instance.eps:
            return pull @ x - (w * (eps * pull.sum() / size) if instance.eps else 0)
        total = pull @ x
        return w if instance.origin_is_minimiser else total * (1 - eps * pull.sum() / (total @ total).sqrt())

    return move


def _descent_step(instance: Instance, eta: float) -> Callable[[Array], Array]:
    """w ↦ −η∇L(w). With a row of ones under the points, one product gives the margins and another both sums."""
    data, eps, q, slope = instance.data, float(instance.eps), instance.q, instance.loss.slope
    lifted = np.ascontiguousarray(np.vstack([data.x.T, np.ones(data.n)]))
    weighted = lifted * (eta * np.exp(data.log_shares))
    point, euclidean, power = np.empty(data.d + 1), q == 2 or not eps, float(q)

    def measure(w: Array) -> float:
        """‖w‖_q. On a few coordinates, `norm` would cost as much as the rest of a step."""
        if euclidean:
            return math.sqrt(w @ w)
        sizes = [abs(v) for v in w.tolist()]
        top = max(sizes)
        return top * sum((v / top) ** power for v in sizes) ** (1 / power) if top else 0.0

    def move(w: Array) -> Array:
        size = measure(w)
        point[:-1], point[-1] = w, -eps * size
        sums = weighted @ slope(point @ lifted)
        pull, push = sums[:-1], eps * sums[-1]
        if not push:
            return pull
        if not size and instance.origin_is_minimiser:
            return w
        if not size or not 1 < power < math.inf:
            return pull - push * nearest_subgradient(w, pull / push, q)
        return pull - push * (w / size if euclidean else np.copysign(np.abs(w / size) ** (power - 1), w))

    return move
