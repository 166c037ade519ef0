"""The values that an instance and its flow give to the names in `premises.py`, at mpmath's current precision."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import mpmath
import numpy as np

from theorycheck.dynamics import Instance, Path, asymptotics, balance, objective

Values = dict[str, Any]

# ℓ, ℓ′ and ℓ″, written apart from the core's, so that a claim about its paths compares two spellings of the loss.
LOSSES: dict[str, tuple[Callable[[Any], Any], ...]] = {
    "exp": (lambda s: mpmath.exp(-s), lambda s: -mpmath.exp(-s), lambda s: mpmath.exp(-s)),
    "logistic": (
        lambda s: mpmath.log1p(mpmath.exp(-s)),
        lambda s: -mpmath.sigmoid(-s),
        lambda s: mpmath.sigmoid(s) * mpmath.sigmoid(-s),
    ),
}
predicted, _balance = cache(asymptotics), cache(balance)


def real(vector: Iterable[Any]) -> list[Any]:
    return [mpmath.mpmathify(c) for c in vector]


def _copied(instance: Instance, rows: Sequence[Any]) -> Any:
    """A weight counts as that many copies of its row."""
    ends = list(accumulate(instance.data.weights))
    return list(rows) if ends[-1] == len(rows) else lambda i: rows[bisect_left(ends, int(i))]


def setting(instance: Instance) -> Values:
    points = instance.data.points
    return {
        "N": sum(instance.data.weights),
        "x": _copied(instance, points),
        "eps": instance.eps,
        "w_hat": instance.svm.w,
        "R": mpmath.sqrt(mpmath.mpmathify(max(sum(c * c for c in point) for point in points))),
        "l": LOSSES[instance.loss.name],
    }


def core_objective(instance: Instance) -> tuple[Callable[[Any], Any], Callable[[Any], Any]]:
    """The core's L and ∇L. They are taken from its logarithm, since floats would underflow."""
    at = cache(lambda v: objective(instance, v))

    def value(v: Any) -> Any:
        return mpmath.exp(at(tuple(map(float, v))).log_value)

    return value, lambda v: [value(v) * c for c in at(tuple(map(float, v))).relative_gradient]


def _axis(instance: Instance) -> Any:
    w = np.array(real(instance.svm.w))
    return w / mpmath.norm(list(w))


def _across(v: Any, u: Any) -> Any:
    v = np.array(real(v))
    return v - u * (v @ u)


def _positions(instance: Instance, path: Path, nudge: float) -> list[Any]:
    turn = np.array([(-0.7) ** k for k in range(instance.data.d)])
    if path.w.dtype == object:
        return [w + nudge * error * turn for w, error in zip(path.w, path.error, strict=True)]
    # A float w has lost most digits of h. The core keeps ρ and h apart, each good to about 14 digits.
    u, blur = _axis(instance), 1e-14 * nudge * (instance.unit + np.abs(path.h).max()) * turn
    return [u * (rho * (1 + 1e-14 * nudge)) + _across(h + blur, u) for rho, h in zip(path.rho, path.h, strict=True)]


def values(instance: Instance, path: Path, nudge: float = 0) -> tuple[Values, list[Any]]:
    """The setting with the path w, and the times at which that is known. `nudge` moves w by so many times its error."""
    times = [mpmath.exp(s) for s in path.log_time]
    w = {0: instance.start, **dict(zip(times, _positions(instance, path, nudge), strict=True))}
    speeds = dict(zip(times, path.velocity, strict=True))

    def velocity(t: Any) -> list[Any]:
        return [c / t for c in real(speeds[t])] if t else [-c for c in core_objective(instance)[1](instance.start)]

    return setting(instance) | {"w": (w.__getitem__, velocity)}, [0, *times]


def _kappa(instance: Instance) -> float:
    """Each unit z across u has z·xᵢ ≤ −κ on some support vector. It is 0 unless they surround u."""
    support, d = list(instance.svm.support), instance.data.d
    if d == 1 or instance.data.matrix(support).rank() < d:
        return float(d == 1)
    q, x = _balance(instance).q, instance.data.x[support]
    spread = np.linalg.svd(x - np.array(instance.svm.w, float) * instance.svm.margin**2, compute_uv=False)
    return float(min(q[i] for i in support) / sum(q) * spread[d - 2] / len(support) ** 0.5)


def regime(instance: Instance, declared: Collection[str]) -> Values:
    """Those of the names that tell the regimes apart which a claim declares."""
    weights = instance.data.weights
    known: dict[str, Callable[[], Any]] = {
        "q": lambda: _copied(instance, [q / n for q, n in zip(_balance(instance).q, weights, strict=True)]),
        "z": lambda: _balance(instance).z,
        "kappa": lambda: _kappa(instance),
        "h_star": lambda: None if (h := predicted(instance).h_star) is None else _across(h, _axis(instance)),
        "a": lambda: -0.999 * predicted(instance).exponent,
    }
    return {name: value for name, find in known.items() if name in declared and (value := find()) is not None}


def probes(instance: Instance) -> Values:
    """Unit vectors across u, at which an assumption about all of them can be tried."""
    u = _axis(instance)
    others = np.delete(np.eye(instance.data.d), np.argmax(np.abs(u)), axis=0)[:8]
    across = [v / mpmath.norm(list(v)) for v in (_across(e, u) for e in others)]
    return {"across u": across} if across else {}
