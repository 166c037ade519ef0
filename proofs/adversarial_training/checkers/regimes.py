"""A numeric checker for a rate: flows at many digits, on data of one of the four regimes."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import Any

import numpy as np

from theorycheck import Evidence, Plot, Trial
from theorycheck.dynamics import Instance, Path, asymptotics, flow

from .flows import LOG_TIMES, described, in_words, observed
from .users_data import MET, not_separable, off_axis, users_instance

_ACROSS = {"offset": ([1, -2], [3, -1]), "flat": ([0],), "unattained": ([0, 1], [0, 2, 3]), "power": ([1, -1],)}
_TIMES = {"offset": LOG_TIMES[2:], "flat": LOG_TIMES[2:], "unattained": (10, 1e3, 1e6, 1e9), "power": (20, 40, 60, 80)}


@cache
def _flow(instance: Instance, times: tuple[float, ...], digits: int | None) -> Path:
    return flow(instance, times, digits=digits)


def family(kind: str, alone: bool = False) -> list[Instance]:
    """Support vectors (γ, y) for the y of this regime, and unless `alone` one point further out."""
    return [
        Instance([*([gamma, y] for y in across), *[[gamma + 1, 2]] * (not alone)], gamma * share, start=[2, 1])
        for across, gamma, share in product(_ACROSS[kind], (2, 3), (Fraction(1, 4), Fraction(1, 2)))
    ]


@dataclass(frozen=True)
class InRegime:
    """Tries a rate at the trial's digits, on data of one regime. With `alone`, the data are the support only.

    No run comes near a limit in log log t. With `slope`, the growth of gap·log t in log log t is compared instead.
    """

    kind: str
    alone: bool = False
    cases: int = 2
    slope: bool = False

    def __call__(self, trial: Trial) -> Evidence:
        if trial.data is None:
            every = family(self.kind, self.alone)
            batch = Random(trial.seed).sample(every, min(len(every), self.cases * trial.effort))
        elif why := self._missed(own := users_instance(trial, "logistic")):
            return Evidence(notes=[why])
        else:
            batch = [off_axis(own)]
        runs = [self._run(trial, instance) for instance in batch]
        cases = [(value, instance) for (value, _), instance in zip(runs, batch, strict=True) if not math.isnan(value)]
        gaps, predicted = runs[0][1], asymptotics(batch[0])
        constant = "" if predicted.constant is None else f" and the constant {predicted.constant:.6g}"
        return Evidence(
            cases=len(cases),
            slack=min((value for value, _ in cases), default=None),
            violations=[in_words(instance) for value, instance in cases if value < 0],
            instance=described(batch[0]),
            columns=("log t", "gap", "gap·log t"),
            rows=[[f"{s:g}", f"{gap:.6g}", f"{gap * s:.6g}"] for s, gap in gaps],
            notes=[*[MET] * (trial.data is not None), f"predicted: the exponent {predicted.exponent:.6g}{constant}"],
            plots=[
                Plot("The gap", x="log t", y="gap", log="y" if self.kind == "power" else "xy", curves={"gap": gaps})
            ],
        )

    def _missed(self, instance: Instance) -> str:
        if why := not_separable(instance):
            return why
        if (kind := asymptotics(instance).kind) != self.kind:
            return f"your data miss the assumptions of this regime: theirs is {kind!r}"
        if self.kind == "flat" and len({instance.data.points[i] for i in instance.svm.support}) > 1:
            return "your data miss the assumption of one support vector"
        if self.alone and len(set(instance.data.points)) > 1:
            return "your data miss the assumption that all points are one"
        rank = np.linalg.matrix_rank(instance.data.x[list(instance.svm.support)])
        if self.kind in ("offset", "power") and rank < instance.data.d:
            return "your data miss the assumption that the support vectors surround u: they do not span the space"
        return ""

    def _run(self, trial: Trial, instance: Instance) -> tuple[float, list[tuple[float, float]]]:
        assert trial.claim is not None
        times, predicted = _TIMES[self.kind], asymptotics(instance)
        path = _flow(instance, times, trial.digits if instance.data.n * instance.data.d <= 1000 else None)
        names: dict[str, Any] = {"a": -0.9 * predicted.exponent}
        names |= {} if predicted.h_star is None else {"h_star": predicted.h_star}
        value = observed(trial.claim, instance, path, trial.digits, names)
        gaps = [(s, float(gap)) for s, gap in zip(times, path.gap, strict=True)]
        if self.slope and predicted.constant:
            (r, early), (s, late) = gaps[-2:]
            value = 0.2 - abs((late * s - early * r) / math.log(s / r) / predicted.constant - 1)
        return value, gaps
