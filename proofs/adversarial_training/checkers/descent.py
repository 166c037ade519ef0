"""A numeric checker for gradient descent itself: a claim about the iterates, tried on adversarial instances."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath

from theorycheck import Claim, Evidence, Plot, Trial, slack
from theorycheck.dynamics import Draws, Instance, flow, gradient_descent, objective, strategies

from ..premises import DESCENT, DESCENT_AND_FLOW
from .examination import Examiner, counted
from .guards import Assumptions
from .names import Values, real, setting, values
from .runs import paths
from .users_data import not_separable, off_axis, users_instance
from .words import described, in_words, plainness

STEPS = (0, 1, 10, 100, 1000)
_LOW = -(10**9)  # a floor for the margins, at which the logistic loss has slope −1


def _count(t: Any, eta: Fraction) -> float:
    """The number of steps that reach this time. The flow is known only where that is one of `STEPS`."""
    return round(float(t / mpmath.mpmathify(eta)), 6)


@cache
def _run(instance: Instance, digits: int | None) -> dict[str, Any] | None:
    """The setting at the longest step that Lemma 1 allows. ρ never falls, so c₂ = ρ(0) meets Assumption 3."""
    c2 = float(sum(a * b for a, b in zip(instance.start, instance.svm.w, strict=True))) * instance.svm.margin
    R, eps = instance.data.radius * (1 + 1e-12), float(instance.eps)
    eta = Fraction(0.999 / ((R + eps) ** 2 / 4 + eps / c2))
    counts = sorted({k + more for k in STEPS for more in (0, 1)})
    iterates = dict(zip(counts, map(list, gradient_descent(instance, eta, counts, digits)), strict=True))
    path = flow(instance, times=[k * eta for k in STEPS[1:]], digits=digits)
    if not path.ok:
        return None
    w: dict[float, Any] = {0: instance.start, **dict(zip(STEPS[1:], path.w, strict=True))}
    speeds: dict[float, Any] = {k: v / float(k * eta) for k, v in zip(STEPS[1:], path.velocity, strict=True)}
    speeds[0] = -objective(instance, instance.start).gradient
    flowing = (lambda t: w[_count(t, eta)], lambda t: speeds[_count(t, eta)])
    names: dict[str, Any] = {"W": lambda k: iterates[int(k)], "w": flowing}
    names |= {"G": lambda v: objective(instance, [float(c) for c in v]).gradient, "K": 1 / eta, "M": R + eps, "s": 0}
    names |= {"a": w[10], "b": w[100], "z": iterates[10]}
    return setting(instance) | names | {"R": R, "beta": Fraction(1, 4), "c1": _LOW, "c2": c2, "eta": eta}


def _continued(instance: Instance, eta: Fraction) -> tuple[Values, list[Any]]:
    """By Lemma 2 the iterates stay near the flow, which stands in for those too late to compute."""
    known, times = values(instance, paths([instance])[0])
    late = {mpmath.floor(t / eta): known["w"][0](t) for t in times[-4:]}
    return {"W": lambda k: late[mpmath.mpf(k)]}, list(late)


def _ahead(instance: Instance) -> Instance:
    along = sum(a * b for a, b in zip(instance.start, instance.svm.w, strict=True))
    return instance if along > 0 else off_axis(instance)


@cache
def _draws(seed: int) -> Draws[Instance]:
    light = strategies.separable(["logistic"], nonzero_start=True).filter(lambda i: sum(i.data.weights) <= 50)
    return Draws(light.map(_ahead), seed)


class _Descents(Examiner[Instance]):
    def __init__(self, trial: Trial, bound: Claim | None) -> None:
        super().__init__(trial)
        self.bound, self.assumptions = bound, Assumptions(self.claim, [DESCENT, DESCENT_AND_FLOW])

    def _slack(self, instance: Instance, digits: int | None) -> float:
        if (known := _run(instance, digits)) is None:
            return math.nan
        with mpmath.workdps(max(30, digits or 0)):
            times = real(k * known["eta"] for k in STEPS)
            self.missed = self.assumptions.missed((type(self), instance), known, times)
            found = math.nan if self.missed else slack(self.bound or self.claim, known, STEPS)
            if self.bound and not math.isnan(found) and paths([instance])[0].ok:
                late, counts = _continued(instance, known["eta"])
                found = min(slack(self.claim, known | late, counts), found)  # NaN if the first is
        return counted(found, 1e-9)

    def slacks(self, batch: list[Instance]) -> list[float]:
        paths(batch if self.bound else [])
        return [self._slack(instance, None) for instance in batch]

    def rerun(self, case: Instance) -> float:
        return self._slack(case, self.trial.digits)

    def to_rerun(self, tightest: list[Instance]) -> list[Instance]:
        return super().to_rerun([instance for instance in tightest if instance.data.n <= 50])

    def words(self, case: Instance) -> str:
        return in_words(case)

    def shown(self, case: Instance) -> dict[str, Any]:
        return described(case)

    def plainness(self, case: Instance) -> Any:
        return plainness(case)


@dataclass(frozen=True)
class OnDescent:
    """No run reaches a limit. So a claim about one is tried on the flow, and `bound`, on which it rests, on descent."""

    bound: Claim | None = None
    cases: int = 25
    repeatable = True

    def __call__(self, trial: Trial) -> Evidence:
        examiner = _Descents(trial, self.bound)
        if trial.data is None:
            found = examiner.search(_draws(trial.seed), self.cases)
        elif why := not_separable(own := users_instance(trial, "logistic")):
            return Evidence(notes=[why])
        else:
            found = examiner.own(off_axis(own))
        if not found.tightest:
            return found.evidence
        plain = min(found.tightest, key=plainness)
        rows = [_row(plain, run, k) for k in STEPS] if (run := _run(plain, None)) else []
        apart = {"‖w(kη) − W[k]‖/η": [(row[0], float(row[-1])) for row in rows[1:]]}
        plot = Plot("Descent beside the flow", x="step k", y="distance/η", log="x", curves=apart)
        notes = [f"late iterates are taken from the flow; on early ones, {self.bound.show}"] if self.bound else []
        return replace(
            found.evidence,
            columns=("k", "L", "‖W‖", "least margin", "distance to the flow/η"),
            rows=rows,
            notes=[*found.evidence.notes, *notes],
            plots=[plot, *found.evidence.plots],
        )


def _row(instance: Instance, run: dict[str, Any], k: int) -> list[Any]:
    here, eta = [float(c) for c in run["W"](k)], float(run["eta"])
    apart = math.dist(here, [float(c) for c in run["w"][0](k * eta)]) / eta
    numbers = (objective(instance, here).value, math.hypot(*here), instance.margins(here).min(), apart)
    return [k, *(f"{float(value):.4g}" for value in numbers)]
