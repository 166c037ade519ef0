"""Numeric checkers for claims about the objective at a few points: its convexity, its derivatives, the worst attack."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath
from hypothesis import strategies as st

from theorycheck import Claim, Evidence, Trial, slack
from theorycheck.dynamics import Data, Draws, Instance, strategies

from ..premises import ASSUMPTION_1, MARGINS, OBJECTIVE, RADIUS
from .examination import FULL, Examiner, counted, rounding
from .guards import REALS, Assumptions
from .names import Values, core_objective, real, setting
from .users_data import off_axis, users_instance
from .words import described, in_words, plainness, row, shown

_DISTANCES = [Fraction(d) for d in ("1", "1/1000", "1/10", "1/1000", "2", "10")]
_THETAS = [Fraction(theta) for theta in ("1/2", "1/3", "9/10", "1/10", "1/1000", "999/1000")]


@dataclass(frozen=True)
class Pair:
    """The classifiers v, which is the instance's start, and z; and the weight of v in a mixture of them."""

    instance: Instance
    z: tuple[Fraction, ...]
    theta: Fraction


@st.composite
def _pairs(draw: st.DrawFn) -> Pair:
    """z is near v or far, toward a point, along v or anywhere. A short v is near the kink, and has margins near 0."""
    drawn = draw(strategies.separable(["logistic"], True, 5) | strategies.nonrobust(["logistic"], True, 5))
    data, size = drawn.data, Fraction(1, draw(st.sampled_from([1, 1, 100])))
    v = [size * c for c in drawn.start]
    anywhere = st.lists(st.integers(-2, 2), min_size=data.d, max_size=data.d).filter(any)
    toward: Any = draw(st.sampled_from([*filter(any, data.points), v, [-c for c in v]]) | anywhere)
    step = draw(st.sampled_from(_DISTANCES)) * max(map(abs, v)) / (max(map(abs, toward)) or 1)
    z = tuple(a + step * b for a, b in zip(v, toward, strict=True))
    light = Data(data.points, weights=[min(math.ceil(weight), 3) for weight in data.weights])
    return Pair(drawn.replace(data=light, start=v), z, draw(st.sampled_from(_THETAS)))


@cache
def _draws(seed: int) -> Draws[Pair]:
    return Draws(_pairs(), seed)


def _with_core_objective(claim: Claim) -> Claim:
    """If L is equation 4, it becomes a name, so that the core can supply it."""
    if not {*MARGINS.define, *OBJECTIVE.define} <= {*claim.define}:
        return claim
    define = [line for line in claim.define if line not in OBJECTIVE.define]
    return replace(claim, let=[*(claim.let or ()), "L: vector -> real"], define=define, proof="", uses=())


class _Points(Examiner[Pair]):
    """In floats L and ∇L are the core's. A rerun evaluates the claim's own formula for them."""

    p: float | None = None

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial)
        self.on_core = _with_core_objective(self.claim)
        self.assumptions = Assumptions(self.claim, [RADIUS, ASSUMPTION_1])

    def values(self, case: Pair) -> Values:
        """The constants are the best that hold at v and z."""
        instance, v, z = case.instance, real(case.instance.start), real(case.z)
        points, eps = [real(point) for point in instance.data.points], mpmath.mpmathify(instance.eps)
        c1 = min(mpmath.fdot(a, x) - eps * mpmath.norm(a) for a in (v, z) for x in points)
        constants = {"theta": case.theta, "beta": Fraction(1, 4), "c1": c1, "c2": min(map(mpmath.norm, (v, z)))}
        return setting(instance) | constants | {"v": v, "y": points[0], "z": z}

    def _slack(self, case: Pair) -> float:
        known = self.values(case)
        self.missed = self.assumptions.missed((self.p, case), known)
        if self.missed:
            return math.nan
        return counted(slack(self.on_core, known | {"L": core_objective(case.instance)}, REALS, relative=True), 1e-7)

    def slacks(self, batch: list[Pair]) -> list[float]:
        with mpmath.workdps(30):
            return [self._slack(case) for case in batch]

    def rerun(self, case: Pair) -> float:
        with mpmath.workdps(self.trial.digits + 20):
            return counted(slack(self.claim, self.values(case), REALS, relative=True), rounding(self.trial.digits))

    def words(self, case: Pair) -> str:
        z, theta = f", z = {row(case.z)}", f", θ = {case.theta}"
        return in_words(case.instance, "at v =") + z * ("z" in self.declared) + theta * ("theta" in self.declared)

    def shown(self, case: Pair) -> dict[str, Any]:
        found = {name: value for name, value in described(case.instance).items() if name not in ("w_hat", "w(0)")}
        with mpmath.workdps(30):
            own = {name: value for name, value in self.values(case).items() if name in self.declared}
        return found | {name: shown(value) for name, value in own.items() if name not in found}

    def plainness(self, case: Pair) -> Any:
        return plainness(case.instance)


def _worst_step(v: list[Any], p: float) -> list[Any]:
    """The unit vector of ℓp that has the largest product with v."""
    if p == 1:
        step = [mpmath.sign(c) * (k == max(range(len(v)), key=lambda k: abs(v[k]))) for k, c in enumerate(v)]
    else:
        step = [mpmath.sign(c) * abs(c) ** (0 if p == math.inf else 1 / mpmath.mpf(p - 1)) for c in v]
    return [c / mpmath.norm(step, p) for c in step]


class _Attacks(_Points):
    """z is where the worst attack on v takes the point y."""

    p: float

    def __init__(self, trial: Trial, p: float) -> None:
        super().__init__(trial)
        self.p = p

    def values(self, case: Pair) -> Values:
        known, p = super().values(case), self.p
        z = [c - case.instance.eps * s for c, s in zip(known["y"], _worst_step(known["v"], p), strict=True)]
        return known | {"z": z} | ({"p": p, "q": Fraction(p) / Fraction(p - 1)} if 1 < p < math.inf else {})

    def words(self, case: Pair) -> str:
        return in_words(case.instance.replace(data=case.instance.data.points[:1], p=self.p), "at v =")


def _own(trial: Trial) -> Pair:
    instance = users_instance(trial, "logistic")
    instance = off_axis(instance) if instance.svm.separable else instance.replace(start=[1] * instance.data.d)
    return Pair(instance, (*instance.start[:-1], instance.start[-1] * 2 + 1), Fraction(1, 3))


@dataclass(frozen=True)
class AtPoints:
    """Tries a claim about the objective at so many pairs of classifiers v and z, for the logistic loss.

    With `attack`, which is a p, z is instead the worst point of the ℓp ball round a point y.
    """

    cases: int = FULL
    attack: float | None = None
    repeatable = True

    def __call__(self, trial: Trial) -> Evidence:
        examiner = _Points(trial) if self.attack is None else _Attacks(trial, self.attack)
        found = examiner.search(_draws(trial.seed), self.cases) if trial.data is None else examiner.own(_own(trial))
        return found.evidence
