"""Numeric checkers for Section 4, at the core's minimisers and SVM solutions."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import mpmath

from theorycheck import Claim, Evidence, Setting, Trial, slack
from theorycheck.dynamics import Draws, Instance, minimiser

from .. import section4
from ..premises import EXPONENTIAL, SHAPE
from . import samples
from . import set_names as named
from .examination import FULL, Examined, Examiner, counted, rounding
from .guards import REALS, Assumptions
from .names import Values
from .samples import Sets
from .users_data import users_instance
from .words import rows, shown


@cache
def drawn(strategy: Any, seed: int) -> Draws[Sets]:
    return Draws(strategy, seed)


def _split(instance: Instance, first: Sequence[bool]) -> Sets:
    pairs = list(zip(instance.data.points, first, strict=True))
    return Sets(tuple(p for p, kept in pairs if kept), tuple(p for p, kept in pairs if not kept), instance.eps)


def by_class(instance: Instance) -> Sets:
    assert instance.data.labels is not None
    return _split(instance, [label > 0 for label in instance.data.labels])


def by_margin(instance: Instance) -> Sets:
    """The outliers are the points that the minimiser leaves without a margin."""
    w = minimiser(instance)
    return _split(instance, [True] * instance.data.n if w is None else [m > 0 for m in instance.margins(w)])


@dataclass(frozen=True)
class OnSets:
    """Tries a claim on two sets of points: those of a `strategy`, or a user's data as `split` divides them.

    The strategy's sets meet the assumptions of `granted`. `names` gives the values at which one case is tried.
    `relative` is for claims whose sides are small without cancelling.
    """

    strategy: Any
    split: Callable[[Instance], Sets] | None
    granted: Sequence[Setting] = ()
    names: Callable[[Sets, Collection[str], int | None], list[Values]] = named.as_they_are
    cases: int = FULL
    relative: bool = False
    repeatable = True

    def examined(self, trial: Trial) -> Examined[Sets]:
        if trial.data is not None and self.split:
            return _Sets(trial, self, own=True).own(self.split(users_instance(trial, "exp")))
        return _Sets(trial, self, own=False).search(drawn(self.strategy, trial.seed), self.cases)

    def __call__(self, trial: Trial) -> Evidence:
        return self.examined(trial).evidence


class _Sets(Examiner[Sets]):
    """A statement that has no value where the assumptions hold has failed."""

    def __init__(self, trial: Trial, checker: OnSets, own: bool) -> None:
        super().__init__(trial)
        self.checker, self.undefined = checker, set[Sets]()
        granted = [*checker.granted, SHAPE, section4.ATTACK]
        both = [*granted, *(Setting("", extends=[setting, EXPONENTIAL]) for setting in checker.granted)]
        self.assumptions = Assumptions(self.claim, both, drawn=not own)

    @cached_property
    def _has_value(self) -> Claim:
        return replace(self.claim, show=f"has_value({self.claim.show})", proof="", uses=())

    def _slack(self, sets: Sets, digits: int | None) -> float:
        try:
            points = self.checker.names(sets, self.declared, digits)
        except named.Missed as why:
            self.missed = [str(why)]
            return math.nan
        found, times = [], REALS if sets.copies == 1 else (sets.copies,)
        for k, known in enumerate(points):
            self.missed = self.assumptions.missed((self.checker.names, sets, k), known)
            if self.missed:
                return math.nan
            value = slack(self.claim, known, times, relative=self.checker.relative)
            if math.isnan(value) and slack(self._has_value, known, times) < 0:
                self.undefined.add(sets)
                return -1
            found.append(counted(value, 1e-8 if digits is None else rounding(digits)))
        return min((value for value in found if not math.isnan(value)), default=math.nan)

    def slacks(self, batch: list[Sets]) -> list[float]:
        named.train(batch, self.declared)
        with mpmath.workdps(30):
            return [self._slack(sets, None) for sets in batch]

    def rerun(self, case: Sets) -> float:
        with mpmath.workdps(self.trial.digits + 10):
            return self._slack(case, self.trial.digits)

    def to_rerun(self, tightest: list[Sets]) -> list[Sets]:
        return super().to_rerun([sets for sets in tightest if sets.instance.data.x.size <= 1000])

    def words(self, case: Sets) -> str:
        x, z = rows((point, case.copies) for point in case.x), rows((point, 1) for point in case.z)
        return f"{'it divides by 0 ' * (case in self.undefined)}on {x} beside {z}, with ε = {case.eps}"

    def shown(self, case: Sets) -> dict[str, Any]:
        try:
            with mpmath.workdps(30):
                known = self.checker.names(case, self.declared, None)[0]
        except named.Missed:
            return {}
        kept = {name: value for name, value in known.items() if name in self.declared and not callable(value)}
        return {name: "exp" if name == "l" else shown(value) for name, value in kept.items()}

    def plainness(self, case: Sets) -> Any:
        """The case to show has an attack, and a minimiser other than 0."""
        return not case.eps, case.instance.origin_is_minimiser, len(repr(case))


_CLEAN = [section4.MINIMISER, section4.OUTLIERS, section4.SINGULAR_VALUES]
_BLOCKS = samples.blocks()

BLOCKS = OnSets(_BLOCKS, by_class, [section4.HARD_MARGINS], cases=20)
# A data file does not say which coordinates are which feature.
FEATURES = OnSets(_BLOCKS, None, names=named.features, cases=10)
OUTLIERS = OnSets(samples.outliers(), by_margin, _CLEAN, relative=True)
FEW_OUTLIERS = OnSets(samples.outliers(few=True), by_margin, _CLEAN)
FADING = OnSets(samples.swamped(), None, names=named.one_of_each)
OUTNUMBERED = OnSets(samples.outnumbered(), None, names=named.at_one_place, cases=20)
NONROBUST = OnSets(samples.nonrobust(), by_margin, [section4.MINIMISER], cases=40)
CENTRED = replace(NONROBUST, split=by_class, granted=(), names=named.at_other_classifiers)
OVERLAPPING = OnSets(samples.overlapping(), by_class, [section4.RAW, section4.STANDARD], named.at_each_end)
CROWDED = OnSets(samples.crowded(), by_class, [section4.FOLDED], named.at_each_end)
BALANCED = OnSets(samples.overlapping(balanced=True), by_class, names=named.at_other_classifiers, cases=20)
