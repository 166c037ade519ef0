"""A numeric checker for gradient descent itself: a claim about the iterates, tried on adversarial instances."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath

from theorycheck import Claim, Evidence, Plot, Trial, slack
from theorycheck.dynamics import Instance, flow, gradient_descent, objective

from . import plots
from .flows import ROUNDING, described, drawn, in_words, plainness, setting
from .users_data import MET, not_separable, off_axis, users_instance

STEPS = (0, 1, 10, 100, 1000)
_LOW = -(10**9)  # a floor for the margins, at which the logistic loss has slope −1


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
    w = {0: instance.start, **dict(zip(STEPS[1:], path.w, strict=True))}
    names: dict[str, Any] = {"W": lambda k: iterates[int(k)], "w": lambda t: w[round(float(t) / eta)]}
    names |= {"G": lambda v: objective(instance, [float(c) for c in v]).gradient, "K": 1 / eta, "M": R + eps, "s": 0}
    names |= {"a": w[10], "b": w[100], "z": iterates[10]}
    return setting(instance) | names | {"R": R, "beta": Fraction(1, 4), "c1": _LOW, "c2": c2, "eta": eta}


def _ahead(instance: Instance) -> bool:
    return sum(a * b for a, b in zip(instance.start, instance.svm.w, strict=True)) > 0


@dataclass(frozen=True)
class OnDescent:
    """No run reaches a limit, so a claim about one is tried through `bound`, the inequality that its proof rests on."""

    bound: Claim | None = None
    cases: int = 25

    def __call__(self, trial: Trial) -> Evidence:
        claim = self.bound or trial.claim
        assert claim is not None
        if trial.data is None:
            every = drawn("logistic", self.cases * trial.effort, trial.seed)
            batch = [i if _ahead(i) else off_axis(i) for i in every if sum(i.data.weights) <= 50]
        elif why := not_separable(own := users_instance(trial, "logistic")):
            return Evidence(notes=[why])
        else:
            batch = [off_axis(own)]
        plain = min(batch, key=plainness)
        with mpmath.workdps(trial.digits):
            precise = plain if plain.data.n <= 50 else None
            runs = {instance: _run(instance, trial.digits if instance is precise else None) for instance in batch}
            judged = [(slack(claim, run, STEPS) + ROUNDING, i) for i, run in runs.items() if run]
        cases = [(value, instance) for value, instance in judged if not math.isnan(value)]
        rows = [_row(plain, run, k) for k in STEPS] if (run := runs[plain]) else []
        apart = {"‖w(kη) − W[k]‖/η": [(row[0], float(row[-1])) for row in rows[1:]]}
        return Evidence(
            cases=len(cases),
            slack=min((value for value, _ in cases), default=None),
            violations=[in_words(instance) for value, instance in cases if value < 0][:3],
            instance=described(plain),
            columns=("k", "L", "‖W‖", "least margin", "distance to the flow/η"),
            rows=rows,
            notes=[*[MET] * (trial.data is not None), *[f"tried is what it rests on: {claim.show}"] * bool(self.bound)],
            plots=[
                Plot("Descent beside the flow", x="step k", y="distance/η", log="x", curves=apart),
                *plots.slacks([value for value, _ in cases]),
            ],
        )


def _row(instance: Instance, run: dict[str, Any], k: int) -> list[Any]:
    here, eta = [float(c) for c in run["W"](k)], float(run["eta"])
    apart = math.dist(here, [float(c) for c in run["w"](k * eta)]) / eta
    numbers = (objective(instance, here).value, math.hypot(*here), instance.margins(here).min(), apart)
    return [k, *(f"{float(value):.4g}" for value in numbers)]
