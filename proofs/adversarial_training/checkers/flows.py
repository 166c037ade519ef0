"""A numeric checker for a claim about the flow, tried as it is stated on adversarial instances through the core."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import mpmath

from theorycheck import Claim, Evidence, Plot, Setting, Trial, slack
from theorycheck.dynamics import Instance, Path

from ..premises import EXPONENTIAL_FLOW, FLOW
from . import plots
from .examination import FULL, Examiner, counted
from .guards import Assumptions
from .names import Values, predicted, probes, regime, values
from .runs import FURTHER, LOG_TIMES, Times, enclosed, paths, precise, separable, transient
from .users_data import not_separable, off_axis, users_instance
from .words import described, in_words, plainness

__all__ = ["LOG_TIMES", "Flows", "OnFlows", "observed", "paths", "values"]

ROUNDING = 1e-6  # the exponential of a margin near 10⁹ is no better in floats
_DIGITS = 60  # ρu + h must hold an h that is far smaller than ρ


def observed(
    claim: Claim, instance: Instance, path: Path, names: Mapping[str, Any] | None = None, **options: Any
) -> float:
    """The claim's slack, with values for further `names`. A failure that the path's own error could explain is NaN."""
    if not path.ok:
        return math.nan

    def at(nudge: float) -> float:
        known, times = values(instance, path, nudge)
        return slack(claim, {**known, **(names or {})}, times, relative=True, **options)

    with mpmath.workdps(max(mpmath.mp.dps, _DIGITS)):
        found = at(0)
        if found < -ROUNDING and not all(abs(at(nudge) - found) < -found / 10 for nudge in (10, -10)):
            return math.nan
    return counted(found, ROUNDING)


class Flows(Examiner[Instance]):
    """A failure is followed a thousand times further, and for a limit it counts only once the transient is over."""

    pace: Callable[[Any], Any] | None = None
    confirming = 30  # the most digits at which a failure is first rerun
    granted: Sequence[Setting] = (FLOW, EXPONENTIAL_FLOW)

    def __init__(self, trial: Trial, names: Mapping[str, Any] | None = None, reruns: int = 1, check: bool = False):
        super().__init__(trial)
        self.names, self.reruns, self.check = dict(names or {}), reruns, check
        self.checked: list[Instance] = []  # to be run twice, for a measured error
        self.assumptions = Assumptions(self.claim, self.granted)

    def times(self, instance: Instance, digits: int | None, far: bool) -> Times:
        return FURTHER if far else LOG_TIMES

    def settled(self, instance: Instance) -> bool:
        return 100 * transient(instance) < FURTHER[-4]

    def floats(self, batch: list[Instance], far: bool) -> list[Path]:
        times = [self.times(instance, None, far) for instance in batch]
        for shared in set(times):
            paths([instance for instance, own in zip(batch, times, strict=True) if own == shared], shared)
        return [paths([instance], own)[0] for instance, own in zip(batch, times, strict=True)]

    def subject(self, case: Instance, path: Path) -> tuple[Instance, Path, Values]:
        """The instance and the flow that the claim speaks of, with values for its further names."""
        return case, path, regime(case, self.declared) | self.names

    def _observed(self, instance: Instance, path: Path, limits: bool = True) -> float:
        if not path.ok:
            return math.nan
        with mpmath.workdps(max(_DIGITS, self.trial.digits + 10 if path.w.dtype == object else 0)):
            return observed(self.claim, *self.subject(instance, path), limits=limits, pace=self.pace)

    def _meets(self, instance: Instance, path: Path) -> bool:
        if not self.assumptions or not path.ok:
            return path.ok
        with mpmath.workdps(_DIGITS):
            own, path, names = self.subject(instance, path)
            if not path.ok:
                return False
            known, times = values(own, path)
            known |= probes(own) | names
            self.missed = self.assumptions.missed((own, instance, repr(self.names)), known, times)
        return not self.missed

    def slacks(self, batch: list[Instance]) -> list[float]:
        runs = zip(batch, self.floats(batch, far=False), strict=True)
        found = {i: self._observed(i, path) if self._meets(i, path) else math.nan for i, path in runs}
        suspects = [instance for instance, value in found.items() if value < 0]
        for instance, path in zip(suspects, self.floats(suspects, far=True), strict=True):
            found[instance] = self._observed(instance, path)
            if found[instance] < 0 and not self.settled(instance):
                early = self._observed(instance, path, limits=False)
                found[instance] = early if early < 0 else math.nan
        return [found[instance] for instance in batch]

    def precise(self, instance: Instance) -> Path:
        digits = self.trial.digits
        return precise(instance, self.times(instance, digits, False), digits, instance in self.checked)

    def rerun(self, case: Instance) -> float:
        return self._observed(case, self.precise(case))

    def to_rerun(self, tightest: list[Instance]) -> list[Instance]:
        """Large data are slow at many digits. So is a point with a million copies, which is left to `search`."""
        small = [i for i in tightest if i.data.n * i.data.d <= 1000 or self.check]
        light = [i for i in small if max(i.data.weights) <= 1000 or self.trial.effort > 1]
        chosen = _distinct(light or small)[: self.reruns * self.trial.effort]
        self.checked = chosen[: self.trial.effort * self.check]
        return chosen

    def confirmed(self, case: Instance) -> str:
        """More digits are tried if the error could explain the failure. `search` encloses all that a limit reads."""
        for digits in (min(self.trial.digits, self.confirming) + more for more in (0, 15)):
            path, grounds = enclosed(case, self.times(case, digits, True), digits, 1 if self.trial.effort == 1 else 4)
            if not math.isnan(found := self._observed(case, path)):
                break
        return grounds if found < 0 else ""

    def words(self, case: Instance) -> str:
        return in_words(case)

    def shown(self, case: Instance) -> dict[str, Any]:
        return described(case)

    def plainness(self, case: Instance) -> Any:
        return plainness(case)


def _distinct(instances: list[Instance]) -> list[Instance]:
    """The first on each set of points."""
    first: dict[object, Instance] = {}
    for instance in instances:
        first.setdefault(instance.data.points, instance)
    return list(first.values())


@dataclass(frozen=True)
class OnFlows:
    """Tries a claim on so many flows with ε < γ. From 200 on, they are steered and the tightest is rerun.

    `reruns` asks for a table of that many, with their errors. `names` has values for constants that are said to exist.
    """

    loss: str
    cases: int = FULL
    reruns: int = 0
    names: Mapping[str, Any] | None = None
    repeatable = True

    def __call__(self, trial: Trial) -> Evidence:
        examiner = Flows(trial, self.names, self.reruns or self.cases * trial.effort >= FULL, check=bool(self.reruns))
        if trial.data is None:
            found = examiner.search(separable(self.loss, trial.seed), self.cases)
        elif why := not_separable(own := users_instance(trial, self.loss)):
            return Evidence(notes=[why])
        else:
            found = examiner.own(off_axis(own))
        if not found.tightest:
            return found.evidence
        turning = plots.turning(found.failure) if found.failure else []
        evidence = replace(found.evidence, plots=[*turning, *found.evidence.plots])
        tabled = self.table(trial, replace(evidence, notes=[]), _distinct(found.tightest), found.failure)
        return replace(tabled, notes=[*evidence.notes, *tabled.notes])

    def table(self, trial: Trial, evidence: Evidence, tightest: list[Instance], failure: Instance | None) -> Evidence:
        if not self.reruns:
            return evidence
        examiner = Flows(trial, self.names, self.reruns, check=True)
        columns = ("N", "d", "ε/γ", "slack", "ρ − log t/g", "predicted", f"error ({trial.digits} digits)")
        rows = [_row(examiner, instance) for instance in examiner.to_rerun(tightest)]
        ratios = {
            f"ε/γ = {1 - i.g / i.svm.margin:.3g}, instance {k}": list(
                zip(LOG_TIMES[1:], i.g * path.rho[1:] / LOG_TIMES[1:], strict=True)
            )
            for k, (i, path) in enumerate(zip(tightest[:4], paths(tightest[:4]), strict=True), 1)
        }
        limit = Plot("The tightest flows", x="log t", y="gρ/log t", log="x", curves=ratios)
        notes = [_agreement(tightest[:10])]
        return replace(evidence, columns=columns, rows=rows, notes=notes, plots=[limit, *evidence.plots])


def _row(examiner: Flows, instance: Instance) -> list[object]:
    """The error is relative to ‖w‖. In the first row it is the distance to a second run at higher accuracy."""
    path = examiner.precise(instance)
    shape = [sum(instance.data.weights), instance.data.d, f"{1 - instance.g / instance.svm.margin:.3g}"]
    if not path.ok:
        return [*shape, "", "", "", path.outcome.name.lower()]
    with mpmath.workdps(examiner.trial.digits):
        g = mpmath.sqrt(mpmath.mpmathify(instance.svm.margin_squared)) - mpmath.mpmathify(instance.eps)
        offset, error = path.rho[-1] - path.log_time[-1] / g, path.error[-1] / max(1, path.norm[-1])
    numbers = (f"{float(v):.9g}" for v in (offset, predicted(instance).limit))
    return [*shape, f"{examiner.rerun(instance):.3g}", *numbers, f"{float(error):.0e}"]


def _agreement(instances: list[Instance]) -> str:
    runs = zip(instances, paths(instances), strict=True)
    close = sum(abs(i.g * (path.rho[-1] - predicted(i).limit) - LOG_TIMES[-1]) < 0.01 for i, path in runs)
    return f"at log t = 1e6 it is within 0.01/g of log(g²A)/g on {close} of the {len(instances)} tightest"
