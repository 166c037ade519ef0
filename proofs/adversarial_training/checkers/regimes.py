"""A numeric checker for a rate: flows on data of one of the four regimes."""

import math
from dataclasses import dataclass, replace
from functools import cache

import mpmath

from theorycheck import Evidence, Plot, Trial
from theorycheck.dynamics import Draws, Instance, Path, objective, strategies

from .examination import FULL
from .flows import Flows
from .names import predicted
from .runs import FURTHER, Times, precise
from .users_data import not_separable, off_axis, users_instance


@cache
def family(kind: str, alone: bool, seed: int) -> Draws[Instance]:
    return Draws(strategies.in_regime(kind, ("logistic",), alone), seed)


class _Slow(Flows):
    """No run comes near a limit in log log t, so it is extrapolated from as far out as the core goes."""

    pace = staticmethod(lambda t: mpmath.log(mpmath.log(t)))

    def times(self, instance: Instance, digits: int | None, far: bool) -> Times:
        return FURTHER

    def settled(self, instance: Instance) -> bool:
        """A weak attack begins to hold h back only once log log t passes g/ε."""
        return super().settled(instance) and not 0 < instance.eps * math.log(FURTHER[-4]) < 2 * instance.g


class _Fast(Flows):
    """A gap that falls like a power of t is followed until it has used up most of the digits."""

    pace = staticmethod(mpmath.log)
    confirming = 50  # an exponent that is 1% off shows only after some 30 digits of the gap

    def times(self, instance: Instance, digits: int | None, far: bool) -> Times:
        a, log_loss = -predicted(instance).exponent, objective(instance, instance.start).log_value
        # The power is one of t + t₀, where 1/L starts at g²t₀, and it looks like one of t from a·t₀ on.
        first = math.log((1 + a) / instance.g**2) - log_loss + 2
        span = max(18, 2 * (digits or 0) - 20) / a
        span = 2 ** (math.floor(3 * math.log2(span)) / 3)  # on a grid, so that flows can share a batch
        first = math.ceil(4 * first / span) * span / 4
        return tuple(first + span * k / 8 for k in (4, 5, 6, 7))

    def _observed(self, instance: Instance, path: Path, limits: bool = True) -> float:
        """A start with no part along the slowest direction leaves only rounding of the gap."""
        least = max(float(path.error[-1]), 1e-300) * 1e4 if path.w.dtype == object else 1e-12
        return super()._observed(instance, path, limits) if path.ok and path.gap[-1] > least else math.nan

    def precise(self, instance: Instance) -> Path:
        """A high power has used up many digits before it looks like one."""
        times = self.times(instance, self.trial.digits, False)
        needed = math.ceil(-predicted(instance).exponent * times[-1] / math.log(10)) + 8
        return precise(instance, times, max(self.trial.digits, min(needed, 60)))

    def floats(self, batch: list[Instance], far: bool) -> list[Path]:
        """A high power is lost in floats before it shows."""
        high = [-predicted(i).exponent * self.times(i, None, far)[-1] > 30 for i in batch]
        low = iter(super().floats([instance for instance, own in zip(batch, high, strict=True) if not own], far))
        return [self.precise(instance) if own else next(low) for instance, own in zip(batch, high, strict=True)]


@dataclass(frozen=True)
class InRegime:
    """Tries a rate on so many flows of one regime. With `alone`, the data are the support only.

    With `slope`, a limit is read from how its values move in log log t. The regime "unattained" always needs that.
    """

    kind: str
    alone: bool = False
    cases: int = FULL
    slope: bool = False
    repeatable = True

    def __call__(self, trial: Trial) -> Evidence:
        slow = self.slope or self.kind == "unattained"
        examiner = (_Fast if self.kind == "power" else _Slow if slow else Flows)(trial)
        if trial.data is None:
            found = examiner.search(family(self.kind, self.alone, trial.seed), self.cases)
        elif why := self._missed(own := users_instance(trial, "logistic")):
            return Evidence(notes=[why])
        else:
            found = examiner.own(off_axis(own))
        if not found.tightest:
            return found.evidence
        instance = found.failure or min(found.tightest, key=examiner.plainness)
        [path], expected = examiner.floats([instance], far=False), predicted(instance)
        gaps = [(float(s), float(gap)) for s, gap in zip(path.log_time[-4:], path.gap[-4:], strict=True)]
        constant = "" if expected.constant is None else f" and the constant {expected.constant:.6g}"
        plot = Plot("The gap", x="log t", y="gap", log="y" if self.kind == "power" else "xy", curves={"gap": gaps})
        return replace(
            found.evidence,
            instance=examiner.shown(instance),
            columns=("log t", "gap", "gap·log t"),
            rows=[[f"{s:.4g}", f"{gap:.6g}", f"{gap * s:.6g}"] for s, gap in gaps],
            notes=[*found.evidence.notes, f"predicted for the table: the exponent {expected.exponent:.6g}{constant}"],
            plots=[plot, *found.evidence.plots],
        )

    def _missed(self, instance: Instance) -> str:
        if why := not_separable(instance):
            return why
        kind = predicted(off_axis(instance)).kind
        return f"your data miss the assumptions of this regime: theirs is {kind!r}" * (kind != self.kind)
