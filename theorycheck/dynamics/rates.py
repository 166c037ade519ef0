"""What the flow does as t → ∞ when ε < γ, from the data alone.

All of it follows from A = inf over h ⊥ u of Σ share_i · e^(−h·x_i), summed over the support, and from the point h* at
which that infimum is reached.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from flint import fmpq_mat

from theorycheck.dynamics.arithmetic import Array, column, floats, length, log_sum_exp, to_array, to_fmpq
from theorycheck.dynamics.arithmetic import rank as exact_rank
from theorycheck.dynamics.data import Data
from theorycheck.dynamics.instance import Instance
from theorycheck.dynamics.paths import LATEST, flow
from theorycheck.dynamics.separation import SVM, balanced_rows, svm
from theorycheck.errors import InputError


@dataclass(frozen=True)
class Asymptotics:
    """`limit` is the limit of ρ − log t/g, namely log(g²A)/g. `kind` is decided exactly, and says how the gap falls:

    offset      h* ≠ 0                                  gap ~ constant · (log t)^exponent, exponent −1
    flat        h* = 0, the support does not span       gap ~ (log t)^exponent, exponent −γ/g
    unattained  a support vector can have no weight     gap ~ constant · log log t · (log t)^exponent, exponent −1
    power       h* = 0, the support spans               gap ~ t^exponent, up to powers of log t

    `constant` is None where it depends on the start. In "flat" and "power" a special start can do better.
    """

    kind: Literal["offset", "flat", "unattained", "power"]
    limit: Any
    A: Any
    h_star: Array | None
    exponent: float
    constant: float | None


def asymptotics(instance: Instance, digits: int | None = None) -> Asymptotics:
    """The predictions for p = 2, ε < γ and a loss with an exponential tail. `digits` applies to limit, A and h*."""
    instance.require_drift()
    support, rest = instance.svm.support, None
    rank = exact_rank(instance.data.matrix(support)) - 1
    if not (found := _on_a_simplex(instance, rank) if digits is None else None):
        level = Data(to_array(_across(instance)), weights=[instance.data.shares[i] for i in support])
        core, rest = balanced_rows(level, _balanced(instance))
        found = _infimum(level, core, digits)
    h_star, log_A = found
    limit, A = _limit(instance, log_A, digits)
    g, gamma = instance.g, instance.svm.margin
    if rest is not None:
        return Asymptotics("unattained", limit, A, None, -1.0, g / rest.margin)
    spans = _spans(instance, rank + 1)
    if not _is_centred(instance):
        # Without an attack nothing pulls back the part of h that the support does not see.
        constant = g * float(length(h_star)) if spans or instance.eps else None
        return Asymptotics("offset", limit, A, h_star, -1.0, constant)
    if spans and rank:
        return Asymptotics("power", limit, A, h_star, -_power(instance, rank), None)
    return Asymptotics("flat", limit, A, h_star, -gamma / g, 0.0 if spans else None)


@dataclass(frozen=True)
class Balance:
    """How the support holds ŵ, exactly.

    `q` has a weight for each row, with Σ q_i x_i = ŵ; it is positive wherever some such weights are. `z` is the
    shortest vector across u with z·x_i = 0 on those rows and z·x_i ≥ 1 on the rest of the support, if there is any.
    """

    q: tuple[Fraction, ...]
    z: tuple[Fraction, ...]


def balance(instance: Instance) -> Balance:
    """For separable data."""
    if not instance.svm.separable:
        raise InputError("the data are not linearly separable, so they have no support vectors")
    level = Data(to_array(_across(instance)))
    core, rest = balanced_rows(level, svm(level))
    points, even = np.array([level.points[i] for i in core]), Fraction(1, 2 * len(core))
    # 0 is inside the hull of the core, so it stays in it when all points move a little toward their mean.
    while (solution := svm(Data(points + even * points.sum(axis=0)))).separable:
        even /= 16
    total = (1 + even * len(core)) * instance.svm.margin_squared
    weights = {instance.svm.support[i]: (solution.multipliers.get(k, 0) + even) / total for k, i in enumerate(core)}
    q = tuple(weights.get(i, Fraction(0)) for i in range(instance.data.n))
    return Balance(q, (Fraction(0),) * instance.data.d if rest is None else rest.w)


def _across(instance: Instance) -> fmpq_mat:
    """x_i − γu on the support, exactly."""
    solution = instance.svm
    foot = [to_fmpq(v * solution.margin_squared) for v in solution.w]
    return instance.data.matrix(solution.support) - fmpq_mat([foot] * len(solution.support))


def _is_centred(instance: Instance) -> bool:
    """Whether h* = 0: the support's weighted mean is γu."""
    solution = instance.svm
    shares = [to_fmpq(instance.data.shares[i]) for i in solution.support]
    total = (instance.data.matrix(solution.support).transpose() * column(shares)).entries()
    size = sum(shares) * to_fmpq(solution.margin_squared)
    return all(v == size * to_fmpq(w) for v, w in zip(total, solution.w, strict=True))


def _spans(instance: Instance, rank: int) -> bool:
    """Whether the support, of this rank, spans the space that the path lives in."""
    if rank == instance.data.d:
        return True
    return exact_rank(fmpq_mat([*instance.data.matrix().tolist(), [to_fmpq(v) for v in instance.start]])) == rank


def _balanced(instance: Instance) -> SVM:
    """The SVM's multipliers show that the support has 0 in its hull across u."""
    solution = instance.svm
    own = {k: solution.multipliers[i] for k, i in enumerate(solution.support) if i in solution.multipliers}
    return SVM((), Fraction(0), own, ())


def _on_a_simplex(instance: Instance, rank: int) -> tuple[Array, float] | None:
    """h* and log A for an independent support with weight on every point, as on generic data. Else None.

    The terms of A are then in the proportion of the multipliers, which leaves linear equations for h*.
    """
    solution, support = instance.svm, list(instance.svm.support)
    rows, copy_of = np.unique(instance.data.x[support], axis=0, return_inverse=True)
    parts = np.bincount(copy_of, floats([solution.multipliers.get(i, 0) for i in support]) * solution.margin**2)
    if len(rows) != rank + 1 or parts.min() < 1e-12 or np.linalg.cond(rows) > 1e5:
        return None
    logs = np.log(np.bincount(copy_of, np.exp(instance.data.log_shares[support])) / parts)
    return np.linalg.lstsq(rows, logs - parts @ logs)[0], float(parts @ logs)


def _infimum(level: Data, core: list[int], digits: int | None) -> tuple[Array, Any]:
    """h* and log A. Only the core counts, since h can make the other terms vanish at no cost."""
    weights = [level.weights[i] for i in core]
    problem = Instance(Data([level.points[i] for i in core], weights=weights), 0, "exp")
    path = flow(problem, LATEST, digits=digits)
    if not path.ok and digits is None:
        path = flow(problem, LATEST, digits=16)
    if not path.ok:
        raise InputError(f"the support is too badly scaled to find h* ({path.outcome})")
    if digits is None:
        h_star = floats(path.w[0])
        return h_star, float(log_sum_exp(np.log(floats(weights)) - problem.margins(h_star)))
    import mpmath

    with mpmath.workdps(digits + 10):
        return path.w[0], path.log_loss[0] + mpmath.log(mpmath.mpmathify(sum(weights)))


def _limit(instance: Instance, log_A: Any, digits: int | None) -> tuple[Any, Any]:
    """log(g²AK)/g and A, where −ℓ′(m) ~ K e^(−m); K is 1 for the two named losses."""
    near, far = instance.loss.tail(floats([500, 1000]))[0] + np.zeros(2)
    if not abs(near - far) < 1e-12:
        raise InputError(f"the loss {instance.loss.name} has no tail K·exp(-u), which these predictions need")
    if digits is None:
        return float(2 * np.log(instance.g) + log_A + far) / instance.g, float(np.exp(log_A))
    if abs(far) > 1e-30:
        raise InputError("digits need a loss whose tail is exp(-u) with constant 1")
    import mpmath

    with mpmath.workdps(digits + 10):
        squared, eps = instance.svm.margin_squared, instance.eps
        g = mpmath.mpmathify(squared - eps**2) / (mpmath.sqrt(mpmath.mpmathify(squared)) + mpmath.mpmathify(eps))
        return (2 * mpmath.log(g) + log_A) / g, mpmath.exp(log_A)


def _power(instance: Instance, rank: int) -> float:
    """The slower of two decays: of h under the support's pull, and of the weight of the nearest other point."""
    across, log_shares = floats(to_array(_across(instance))), instance.data.log_shares[list(instance.svm.support)]
    covariance = (across.T * np.exp(log_shares - log_sum_exp(log_shares))) @ across
    own = np.linalg.eigvalsh(covariance)[-rank] / instance.g**2
    margins = np.delete(instance.data.x @ floats(instance.svm.w), instance.svm.support)
    return float(min(own, max(margins.min(initial=np.inf) - 1, 0) * instance.svm.margin / instance.g))
