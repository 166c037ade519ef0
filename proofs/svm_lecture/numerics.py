"""A numeric checker: a claim of the lecture, tried at the core's exact solutions of random SVM problems."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import mpmath

from theorycheck import Evidence, Trial, slack
from theorycheck.dynamics import Data, read_data, svm

_COSTS = (Fraction(1), Fraction(1, 10), Fraction(20))


def _draws(seed: int, count: int) -> Iterator[Data]:
    """Points of a small grid, so that ties and repeated points are common."""
    random = Random(seed)
    for _ in range(count):
        d, labels = random.randint(1, 3), [1, -1, *random.choices((1, -1), k=random.randint(1, 4))]
        yield Data([[random.randint(-3, 3) + y for _ in range(d)] for y in labels], labels)
    yield Data([[3, 2], [1, 0], [4, 4]], [1, -1, 1])  # small enough to work by hand


def solution(data: Data, cost: Fraction | None) -> dict[str, Any] | None:
    """The lecture's names at the optimum, if there is one. Point j has the largest multiplier."""
    found = svm(data, bias=True, C=cost)
    if not found.separable or data.labels is None:
        return None
    y = [int(label) for label in data.labels]
    x = [[label * c for c in point] for label, point in zip(y, data.points, strict=True)]
    alpha = [found.multipliers.get(i, Fraction(0)) for i in range(data.n)]
    scores = [sum((a * c for a, c in zip(found.w, point, strict=True)), found.bias) for point in x]
    j = alpha.index(max(alpha))
    values = {"n": data.n, "x": x, "y": y, "w": found.w, "b": found.bias, "alpha": alpha, "j": j + 1}
    if cost is None:
        return values | {"z": [c - scores[j] * a * found.margin_squared for a, c in zip(found.w, x[j], strict=True)]}
    xi = [max(Fraction(0), 1 - label * score) for label, score in zip(y, scores, strict=True)]
    return values | {"C": cost, "xi": xi, "eta": [cost - a for a in alpha]}


def _shown(value: Any) -> Any:
    return [_shown(member) for member in value] if isinstance(value, (list, tuple)) else str(value)


def _dullness(point: dict[str, Any]) -> tuple[bool, int]:
    """The instance is worked in lessons, so it should be short, and in the plane with a slanted boundary."""
    return len(point["w"]) != 2 or "0" in point["w"], len(str(point))


@dataclass(frozen=True)
class AtOptimum:
    """For claims whose premises hold at every optimum, so that only the conclusion is tried."""

    soft: bool = False
    cases: int = 20

    def __call__(self, trial: Trial) -> Evidence:
        claim = trial.claim
        assert claim is not None
        sets = _draws(trial.seed, self.cases * trial.effort) if trial.data is None else [read_data(trial.data)]
        solved = [solution(data, _COSTS[k % len(_COSTS)] if self.soft else None) for k, data in enumerate(sets)]
        if trial.data is not None and not any(solved):
            return Evidence(notes=["your data miss the assumption of a hard margin: they are not linearly separable"])
        names = {variable.name for variable in claim.statement.variables}
        points = [{name: value for name, value in point.items() if name in names} for point in solved if point]
        rounding = 10.0 ** -min(trial.digits // 2, 200)
        with mpmath.workdps(trial.digits):
            slacks = [slack(claim, point, (-2, 0, 1, 5)) + rounding for point in points]
        shown = [{name: _shown(value) for name, value in point.items()} for point in points]
        cases = [(value, point) for value, point in zip(slacks, shown, strict=True) if not math.isnan(value)]
        return Evidence(
            cases=len(cases),
            slack=min((value for value, _ in cases), default=None),
            violations=[str(point) for value, point in cases if value < 0][:3],
            instance=min(shown, key=_dullness, default=None),
        )
