"""A numeric checker for a claim about where standard training turns on Example 2's data."""

import math
from dataclasses import dataclass, replace
from typing import Any

import mpmath

from theorycheck import Evidence, Plot, Trial, slack
from theorycheck.dynamics import Data, Instance, Path, svm

from ..lemmas.features import CLASSIFIERS, ITERATES
from .examination import Examiner, counted
from .guards import Assumptions
from .names import Values
from .runs import paths, precise
from .samples import Sets, weak_and_robust
from .two_sets import drawn
from .words import rows, shown

_STRATEGY = weak_and_robust()
_LOG_TIMES = (12, 25, 50, 100)  # on inseparable data, floats overflow soon after


def _trained(sets: Sets) -> Instance:
    return sets.instance.replace(loss="logistic")


def _names(sets: Sets) -> Values:
    a, b = [(point[0], 0, 0) for point in sets.x], [(0, *point[1:]) for point in sets.x]
    solved = {name: svm(Data(list(dict.fromkeys(among)))).w for name, among in (("w11", a), ("w12", b))}
    return {"N1": len(a), "a": a, "b": b, "N2": len(sets.z), "z": sets.z} | solved


class _Features(Examiner[Sets]):
    """No descent reaches a limit, so its flow stands in for the late iterates. A step of 1/100 is that much time."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial)
        others = [line for line in self.claim.define if line not in ITERATES.define]
        let = [*(self.claim.let or ()), "W: integer -> vector"]
        self.claim = replace(self.claim, let=let, define=others, proof="", uses=())
        self.assumptions = Assumptions(self.claim, [CLASSIFIERS])

    def _slack(self, sets: Sets, path: Path) -> float:
        with mpmath.workdps(max(30, self.trial.digits)):
            known = _names(sets)
            self.missed = self.assumptions.missed((type(self), sets), known)
            if self.missed or not path.ok:
                return math.nan
            late = {mpmath.floor(100 * mpmath.exp(s)): w for s, w in zip(path.log_time, path.w, strict=True)}
            return counted(slack(self.claim, known | {"W": late.__getitem__}, list(late)), 1e-9)

    def slacks(self, batch: list[Sets]) -> list[float]:
        return list(map(self._slack, batch, paths([_trained(sets) for sets in batch], _LOG_TIMES)))

    def rerun(self, case: Sets) -> float:
        return self._slack(case, precise(_trained(case), _LOG_TIMES, self.trial.digits))

    def words(self, case: Sets) -> str:
        return f"on {rows((point, 1) for point in case.x)} beside {rows((point, 1) for point in case.z)}"

    def shown(self, case: Sets) -> dict[str, Any]:
        return {name: shown(value) for name, value in _names(case).items()}


@dataclass(frozen=True)
class OnFeatures:
    """The table has the share of w that lies in the weak feature, in the tightest case and in the loosest."""

    cases: int = 12
    repeatable = True

    def __call__(self, trial: Trial) -> Evidence:
        if trial.data is not None:
            return Evidence(notes=["your data were not used: a file does not say which feature is the weak one"])
        found = _Features(trial).search(drawn(_STRATEGY, trial.seed), self.cases)
        if not found.tightest:
            return found.evidence
        first, last = found.tightest[0], found.tightest[-1]
        ends = {_hull(sets): paths([_trained(sets)], _LOG_TIMES)[0] for sets in (first, last)}
        shares = {name: path.w[:, 0] / path.norm for name, path in ends.items()}
        curves = {name: list(zip(_LOG_TIMES, share, strict=True)) for name, share in shares.items()}
        plot = Plot("The weak feature's share of w", x="log t", y="w₁/‖w‖", log="x", curves=curves)
        return replace(
            found.evidence,
            columns=("log t", *shares),
            rows=[[f"{s:g}", *(f"{share[k]:.4g}" for share in shares.values())] for k, s in enumerate(_LOG_TIMES)],
            plots=[plot, *found.evidence.plots],
        )


def _hull(sets: Sets) -> str:
    return f"0 {'inside' if any(point[2] < 0 for point in sets.z) else 'on the edge of'} the outliers' hull"
