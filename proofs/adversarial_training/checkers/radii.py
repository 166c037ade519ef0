"""A numeric checker for a claim that compares the flow at ε = γ/2 with one at another radius, from the same start."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import numpy as np
from hypothesis import strategies as st

from theorycheck import Evidence, Plot, Trial
from theorycheck.dynamics import Draws, Instance, Path, flows, strategies

from ..premises import TWO_RADII
from .flows import Flows
from .names import Values, values
from .runs import FURTHER, LOG_TIMES, paths, precise
from .users_data import not_separable, off_axis, users_instance
from .words import described, in_words

_SHARES = tuple(map(Fraction, ("0", "1/4", "1/2", "3/4", "9/10")))


def _at(instance: Instance, share: Fraction) -> Instance:
    return instance.replace(eps=share * Fraction(instance.svm.margin).limit_denominator(10**15))


def _half(instance: Instance) -> Instance:
    return _at(instance, Fraction(1, 2))


@cache
def _draws(seed: int) -> Draws[Instance]:
    """The radius bears on the order of the gap only in some regimes, so they are drawn in turn."""
    regimes = st.one_of([strategies.in_regime(kind, ["logistic"]) for kind in ("flat", "offset", "unattained")])
    return Draws(st.builds(_at, regimes, st.sampled_from(_SHARES[::-1])), seed)


class _Pairs(Flows):
    """A case has the other radius, δ."""

    granted = (TWO_RADII,)

    def floats(self, batch: list[Instance], far: bool) -> list[Path]:
        return super().floats([*batch, *map(_half, batch)], far)[: len(batch)]

    def settled(self, instance: Instance) -> bool:
        return super().settled(instance) and super().settled(_half(instance))

    def subject(self, case: Instance, path: Path) -> tuple[Instance, Path, Values]:
        half, times = _half(case), tuple(map(float, path.log_time))
        own = precise(half, times, self.trial.digits) if path.w.dtype == object else paths([half], times)[0]
        return half, own, {"z": values(case, path)[0]["w"], "delta": case.eps}

    def confirmed(self, case: Instance) -> str:
        digits = self.trial.digits
        return f"at {digits} digits" if self._observed(case, precise(case, FURTHER, digits)) < 0 else ""

    def words(self, case: Instance) -> str:
        return f"{in_words(_half(case))}, beside δ = {case.eps}"

    def shown(self, case: Instance) -> dict[str, object]:
        return described(_half(case)) | {"delta": str(case.eps)}


@dataclass(frozen=True)
class AtTwoRadii:
    """The table has the gap of the tightest case for several radii. A user's data are tried at δ = 3γ/4."""

    cases: int = 20
    repeatable = True

    def __call__(self, trial: Trial) -> Evidence:
        examiner = _Pairs(replace(trial, digits=min(trial.digits, 20)))  # a rate needs no more, and each run is doubled
        if trial.data is None:
            found = examiner.search(_draws(trial.seed), self.cases)
        elif why := not_separable(own := users_instance(trial, "logistic").replace(eps=0)):
            return Evidence(notes=[why])
        else:
            found = examiner.own(_at(off_axis(own), Fraction(3, 4)))
        if not found.tightest:
            return found.evidence
        base = found.failure or found.tightest[0]
        gaps = np.array([path.gap for path in flows([_at(base, share) for share in _SHARES], LOG_TIMES)])
        curves = {f"ε = {s}·γ": list(zip(LOG_TIMES[1:], gaps[k, 1:], strict=True)) for k, s in enumerate(_SHARES)}
        return replace(
            found.evidence,
            columns=("log t", *(f"ε/γ = {share}" for share in _SHARES)),
            rows=[[f"{s:g}", *(f"{gap:.3g}" for gap in column)] for s, column in zip(LOG_TIMES, gaps.T, strict=True)],
            plots=[Plot("The gap for each radius", x="log t", y="gap", log="xy", curves=curves), *found.evidence.plots],
        )
