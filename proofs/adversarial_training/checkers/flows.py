"""Numeric checkers: a claim about the flow, tried as it is stated on adversarial instances through the core."""

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import accumulate
from typing import Any

import mpmath
import numpy as np

from theorycheck import Claim, Evidence, Plot, Trial, slack
from theorycheck.dynamics import Hunt, Instance, Path, asymptotics, certify, flow, flows, hunt, strategies

from . import plots
from .users_data import MET, missed, not_separable, off_axis, users_instance

LOG_TIMES = (0, 10, 1e3, 1e4, 1e5, 1e6)
FURTHER = (*LOG_TIMES, 1e7, 1e8, 1e9)
# Floats follow a path to about this relative error, so a smaller violation is rounding.
ROUNDING = 1e-6

LOSSES: dict[str, tuple[Callable[[Any], Any], ...]] = {
    "exp": (lambda s: mpmath.exp(-s), lambda s: -mpmath.exp(-s), lambda s: mpmath.exp(-s)),
    "logistic": (
        lambda s: mpmath.log1p(mpmath.exp(-s)),
        lambda s: -mpmath.sigmoid(-s),
        lambda s: mpmath.sigmoid(s) * mpmath.sigmoid(-s),
    ),
}
_paths: dict[Instance, Path] = {}


def paths(instances: Sequence[Instance]) -> list[Path]:
    """Checkers with one seed draw the same instances, so each flow is run once."""
    if new := [instance for instance in dict.fromkeys(instances) if instance not in _paths]:
        _paths.update(zip(new, flows(new, LOG_TIMES), strict=True))
    return [_paths[instance] for instance in instances]


def _real(value: Fraction) -> Any:
    return mpmath.mpf(value.numerator) / value.denominator


def values(instance: Instance, path: Path, nudge: float = 0) -> tuple[dict[str, Any], list[Any]]:
    """The names of the setting on this instance, and the times at which the path is known.

    With `nudge`, w is moved by that many times its error.
    """
    times = [mpmath.exp(s) for s in path.log_time]
    w = {
        t: [c + nudge * e * (-1) ** k for k, c in enumerate(row)]
        for t, row, e in zip(times, path.w, path.error, strict=True)
    }
    velocity = {t: [mpmath.mpf(v) / t for v in row] for t, row in zip(times, path.velocity, strict=True)}
    return setting(instance) | {"w": ({0: instance.start, **w}.__getitem__, velocity.__getitem__)}, [0, *times]


def setting(instance: Instance) -> dict[str, Any]:
    """A weight counts as that many copies of its point."""
    points, ends = instance.data.points, list(accumulate(instance.data.weights))
    return {
        "N": ends[-1],
        "x": list(points) if ends[-1] == len(points) else lambda i: points[bisect_left(ends, int(i))],
        "eps": instance.eps,
        "w_hat": instance.svm.w,
        "R": mpmath.sqrt(_real(max(sum((c * c for c in point), Fraction(0)) for point in points))),
        "l": LOSSES[instance.loss.name],
    }


def observed(
    claim: Claim, instance: Instance, path: Path, digits: int = 25, names: Mapping[str, Any] | None = None
) -> float:
    """The claim's slack, with values for further `names`. A failure that the path's own error could explain is NaN."""
    if not path.ok:
        return math.nan

    def at(nudge: float) -> float:
        known, times = values(instance, path, nudge)
        return slack(claim, {**known, **(names or {})}, times)

    with mpmath.workdps(digits):
        found = at(0)
        if found < -ROUNDING and abs(at(10) - found) > abs(found) / 10:
            return math.nan
    return found if found < -ROUNDING else abs(found)


def confirmed(claim: Claim, instance: Instance, digits: int, names: Mapping[str, Any] | None = None) -> str:
    """A failure seen in floats, in words, if it stands on enclosures of the flow and a thousand times further out."""
    path = flow(instance, FURTHER, digits=digits)
    balls = [certify(instance, s, digits=digits) for s in FURTHER[-4:]] if path.ok else []
    how = next((f"there is no enclosure: {ball.reason}" for ball in balls if ball.radius is None), "")
    if balls and not how:
        with mpmath.workdps(digits + 20):
            centres = [[mpmath.mpmathify(c) for c in ball.w] for ball in balls]
        radii = [float(ball.radius or 0) for ball in balls]
        path = replace(path, w=np.array([*path.w[:-4], *centres]), error=np.array([*path.error[:-4], *radii]))
        how = f"enclosed to {max(radii):.0e} up to log t = {FURTHER[-1]:.0e}"
    return f"{in_words(instance)}; {how}" if observed(claim, instance, path, digits, names) < 0 else ""


def _avoids_origin(instance: Instance) -> bool:
    """A start on the ray opposite to u may pass through 0, against Assumption 3."""
    along = sum(a * b for a, b in zip(instance.start, instance.svm.w, strict=True))
    return along > 0 or along**2 != sum(a * a for a in instance.start) * sum(b * b for b in instance.svm.w)


def described(instance: Instance) -> dict[str, Any]:
    points = [[str(c) for c in point] for point in instance.data.points[:12]]
    weights = {"copies": [str(k) for k in instance.data.weights[:12]]} if set(instance.data.weights) != {1} else {}
    found = {"x": points, **weights, "eps": str(instance.eps), "l": instance.loss.name}
    return found | {"w_hat": [str(c) for c in instance.svm.w], "w(0)": [str(c) for c in instance.start]}


def in_words(instance: Instance) -> str:
    def row(values: Sequence[Fraction]) -> str:
        return f"({', '.join(map(str, values[:6]))}{', …' * (len(values) > 6)})"

    shown = zip(instance.data.points[:6], instance.data.weights, strict=False)
    points = ", ".join(row(point) + f" × {copies}" * (copies != 1) for point, copies in shown) + ", …" * (
        instance.data.n > 6
    )
    attack = f"ε = {instance.eps}" + f", p = {instance.p}" * (instance.p != 2)
    return f"on {points}, with {attack} and the {instance.loss.name} loss, from {row(instance.start)}"


def plainness(instance: Instance) -> tuple[bool, bool, int]:
    """The instance to show is short, but has two points in the plane and some attack."""
    return min(instance.data.d, instance.data.n) < 2, not instance.eps, len(repr(instance))


def _instances(loss: str) -> Any:
    return strategies.separable((loss,), nonzero_start=True).filter(_avoids_origin)


@cache
def drawn(loss: str, count: int, seed: int) -> list[Instance]:
    return hunt(_instances(loss), lambda batch: [math.nan] * len(batch), count=count, steer=0, seed=seed).undecided


def _tried(trial: Trial, loss: str, slacks: Callable[[list[Instance]], list[float]], count: int, steer: int) -> Hunt:
    """The slacks on the user's data, or on adversarial draws. Hypothesis runs again only to steer or to shrink."""
    count, steer = count * trial.effort, steer + 20 * (trial.effort - 1)
    if trial.data is not None or not steer:
        batch = drawn(loss, count, trial.seed) if trial.data is None else [_started(users_instance(trial, loss))]
        judged = list(zip(slacks(batch), batch, strict=True))
        cases = sorted((case for case in judged if not math.isnan(case[0])), key=lambda case: case[0])
        failure = cases[0][1] if cases and cases[0][0] < 0 else None
        if failure is None or trial.data is not None:
            return Hunt(cases, [instance for value, instance in judged if math.isnan(value)], failure)
    return hunt(_instances(loss), slacks, count=count, steer=steer, shrink=40, seed=trial.seed)


def _started(instance: Instance) -> Instance:
    return off_axis(instance) if instance.svm.separable else instance.replace(start=[1] * instance.data.d)


@dataclass(frozen=True)
class OnFlows:
    """Tries a claim on so many flows with ε < γ. The tightest `reruns` are run again at the trial's digits.

    `names` has values for the constants that the claim says exist.
    """

    loss: str
    cases: int = 60
    reruns: int = 0
    names: Mapping[str, Any] | None = None

    def __call__(self, trial: Trial) -> Evidence:
        claim = trial.claim
        assert claim is not None

        if trial.data is not None and (why := not_separable(users_instance(trial, self.loss))):
            return Evidence(notes=[why])

        def slacks(batch: list[Instance]) -> list[float]:
            return [observed(claim, *pair, names=self.names) for pair in zip(batch, paths(batch), strict=True)]

        found = _tried(trial, self.loss, slacks, self.cases, steer=5 * bool(self.reruns))
        suspects = [found.counterexample, *(i for value, i in found.cases if value < 0)] if found.counterexample else []
        words = ((confirmed(claim, i, min(trial.digits, 30), self.names), i) for i in suspects[:4])
        violation, failure = next((pair for pair in words if pair[0]), ("", None))
        cases = [(value, instance) for value, instance in found.cases if failure or value >= 0]
        own = min([*found.undecided, *(i for _, i in found.cases)], key=plainness)
        if not cases:
            return Evidence(instance=described(own), notes=["no flow gave the statement a numeric value"])
        tightest: list[Instance] = []
        for _, instance in cases:
            tightest += [instance] * all(instance.data.points != other.data.points for other in tightest)
        violations = [violation] if failure else []
        drawn_plots = [*(plots.turning(failure) if failure else []), *plots.slacks([value for value, _ in cases])]
        evidence = Evidence(
            cases=len(cases), slack=cases[0][0], violations=violations, instance=described(own), plots=drawn_plots
        )
        evidence = self.table(trial, evidence, tightest, failure)
        return replace(evidence, notes=[*[MET] * (trial.data is not None), *evidence.notes])

    def table(self, trial: Trial, evidence: Evidence, tightest: list[Instance], failure: Instance | None) -> Evidence:
        if not self.reruns or trial.claim is None:
            return evidence
        columns = ("N", "d", "ε/γ", "slack", "ρ − log t/g", "predicted", f"error ({trial.digits} digits)")
        # A point with a million copies makes a tight case that is slow at many digits, so it is left to `search`.
        light = [instance for instance in tightest if max(instance.data.weights) <= 1000]
        chosen = light if light and trial.effort == 1 else tightest
        rows = [_rerun(trial.claim, instance, trial.digits) for instance in chosen[: self.reruns * trial.effort]]
        ratios = {
            f"ε/γ = {1 - i.g / i.svm.margin:.3g}, instance {k}": list(
                zip(LOG_TIMES[1:], i.g * path.rho[1:] / LOG_TIMES[1:], strict=True)
            )
            for k, (i, path) in enumerate(zip(tightest[:4], paths(tightest[:4]), strict=True), 1)
        }
        limit = Plot("The tightest flows", x="log t", y="gρ/log t", log="x", curves=ratios)
        notes = [_agreement(tightest[:10])]
        return replace(evidence, columns=columns, rows=rows, notes=notes, plots=[limit, *evidence.plots])


@dataclass(frozen=True)
class AtPoints:
    """Tries a claim about the objective at points v, y and z near adversarial data, for the logistic loss."""

    cases: int = 60

    def __call__(self, trial: Trial) -> Evidence:
        claim = trial.claim
        assert claim is not None

        def slacks(batch: list[Instance]) -> list[float]:
            with mpmath.workdps(trial.digits):
                points, reals = [_point(instance) for instance in batch], (-30, -1, 0, 2, 30)
                allowed = [slack(claim, point, reals, premises=True) > -tiny for point in points]
                return [
                    slack(claim, point, reals) + tiny if ok else math.nan
                    for point, ok in zip(points, allowed, strict=True)
                ]

        tiny = 10.0 ** -min(trial.digits // 2, 200)
        found = _tried(trial, "logistic", slacks, self.cases, steer=10)
        cases, failure = found.cases, found.counterexample
        if not cases:
            own = [_point(instance) for instance in found.undecided] if trial.data is not None else []
            notes = [note for point in own for note in missed(claim, point, (0,), ROUNDING)]
            return Evidence(notes=notes or ["no instance met the assumptions"])
        simplest = min((instance for _, instance in cases), key=plainness)
        shown = {
            "v" if name == "w(0)" else name: value for name, value in described(simplest).items() if name != "w_hat"
        }
        violations = [in_words(failure)] if failure else []
        return Evidence(
            cases=len(cases),
            slack=cases[0][0],
            violations=violations,
            instance=shown,
            notes=[MET] * (trial.data is not None),
            plots=plots.slacks([value for value, _ in cases]),
        )


def _point(instance: Instance) -> dict[str, Any]:
    """v is the instance's start, z is within ε of its first point y, and the constants are the best that hold."""
    v, y = instance.start, instance.data.points[0]
    z = [c + instance.eps * (k == len(y) - 1) for k, c in enumerate(y)]
    lengths = [mpmath.sqrt(_real(sum((c * c for c in p), Fraction(0)))) for p in (v, z)]
    margins = [
        _real(sum((a * b for a, b in zip(p, x, strict=True)), Fraction(0))) - _real(instance.eps) * length
        for p, length in zip((v, z), lengths, strict=True)
        for x in instance.data.points
    ]
    constants = {"theta": Fraction(1, 3), "beta": Fraction(1, 4), "c1": min(margins), "c2": min(lengths)}
    return setting(instance) | constants | {"v": v, "y": y, "z": z}


def _rerun(claim: Claim, instance: Instance, digits: int) -> list[object]:
    """The error is the distance to a second run at higher accuracy, relative to ‖w‖."""
    path = flow(instance, LOG_TIMES, digits=digits, check=True)
    shape = [sum(instance.data.weights), instance.data.d, f"{1 - instance.g / instance.svm.margin:.3g}"]
    if not path.ok:
        return [*shape, "", "", "", path.outcome.name.lower()]
    with mpmath.workdps(digits):
        g = mpmath.sqrt(_real(instance.svm.margin_squared)) - _real(instance.eps)
        offset, error = path.rho[-1] - path.log_time[-1] / g, path.error[-1] / max(1, path.norm[-1])
    numbers = (offset, asymptotics(instance).limit)
    return [
        *shape,
        f"{observed(claim, instance, path, digits):.3g}",
        *(f"{float(v):.9g}" for v in numbers),
        f"{float(error):.0e}",
    ]


def _agreement(instances: list[Instance]) -> str:
    offsets = [
        i.g * (path.rho[-1] - asymptotics(i).limit) - LOG_TIMES[-1]
        for i, path in zip(instances, paths(instances), strict=True)
    ]
    close = sum(abs(offset) < 0.01 for offset in offsets)
    return f"at log t = 1e6 it is within 0.01/g of log(g²A)/g on {close} of the {len(offsets)} tightest"
