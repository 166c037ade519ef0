"""The true rate of Theorem 1, in each of the four regimes. `dynamics.asymptotics` tells which one given data are in.

The regime is decided by the support vectors alone, through the weights exp(−h·xᵢ) with which they pull along u.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import Any

import numpy as np

from theorycheck import Evidence, Finding, Plot, Trial
from theorycheck.dynamics import Instance, Path, asymptotics, flow

from .bounded import STANDARD_RATE
from .numerics import LOG_TIMES, described, in_words, observed
from .offset import EXACT_TAIL, OFFSET_RATE
from .one_point import FLAT_RATE
from .setting import GAP, about_flow
from .users_data import MET, not_separable, off_axis, users_instance

_ON = "dot(u, x[i]) == gamma"

FLAT = about_flow("gap(t) == O(log(t)^(-gamma/g)) as t -> oo", define=GAP[:1], assume=[f"{_ON} => x[i] == gamma*u"])

# The weights q show which support vectors can share in ŵ. z is the shortest way to shed all the others.
_SHEDS = (
    f"dot({{0}}, u) == 0 and (forall i in 1..N, {_ON} =>"
    " (q[i] > 0 => dot({0}, x[i]) == 0) and (q[i] == 0 => dot({0}, x[i]) >= 1))"
)

UNATTAINED = about_flow(
    "limit(gap(t)*log(t)/log(log(t)), t, oo) == g*norm(z)",
    let=["q: real[N]", "z: vector"],
    define=GAP[:1],
    assume=[
        EXACT_TAIL,
        f"q[i] >= 0 and (q[i] > 0 => {_ON})",
        "sum(q[i]*x[i], i, 1, N) == w_hat",
        _SHEDS.format("z"),
        f"forall v: vector, {_SHEDS.format('v')} => 0 < norm(z) <= norm(v)",
    ],
)

# h falls under the pull of the support, or with the weight of the nearest other point, whichever is slower.
POWER = about_flow(
    "gap(t) == O(t^(-a)) as t -> oo",
    let=["a: real"],
    define=GAP[:1],
    assume=[
        EXACT_TAIL,
        f"sum(cases({_ON}, 1, 0)*(x[i] - gamma*u), i, 1, N) == 0",
        "forall z: vector, dot(z, u) == 0 and norm(z) == 1"
        f" => sum(cases({_ON}, dot(z, x[i])^2 - a*g^2, 0), i, 1, N) > 0",
        f"{_ON} or dot(u, x[i]) - gamma > a*g",
    ],
)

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


REPAIRS = [
    Finding(
        "theorem1.generic",
        "if the support vectors surround u, the gap is O(1/log t), for every loss",
        STANDARD_RATE,
        checker=InRegime("offset"),
    ),
    Finding(
        "theorem1.offset",
        "then gap·log t → g‖h*‖: an attack improves the constant, not the exponent",
        OFFSET_RATE,
        checker=InRegime("offset"),
    ),
    Finding(
        "theorem1.one-point",
        "on copies of one point the gap is Θ((log t)^−γ/g)",
        FLAT_RATE,
        checker=InRegime("flat", alone=True),
    ),
    Finding(
        "theorem1.flat",
        "with one support vector among other points, it is O((log t)^−γ/g)",
        FLAT,
        checker=InRegime("flat"),
        note="A proof still lacks that the other points, whose weights fall like a power of t, leave the order alone.",
    ),
    Finding(
        "theorem1.unattained",
        "if a support vector can have no weight, gap·log t/log log t → g‖z‖",
        UNATTAINED,
        checker=InRegime("unattained", slope=True),
        note="A proof still lacks a second time scale: in log log t, h follows the flow of the weightless vectors.",
    ),
    Finding(
        "theorem1.power",
        "if h* = 0 and the support spans, the gap is O(t^−a)",
        POWER,
        checker=InRegime("power"),
        note="theorem1.offset gives o(1/log t) here. The exponent still lacks the linearisation of the flow at h* = 0.",
    ),
]
