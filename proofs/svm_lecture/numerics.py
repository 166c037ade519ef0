"""A numeric checker: a claim of the lecture, tried at the core's exact solutions of random SVM problems."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import mpmath

from theorycheck import Claim, Evidence, Plot, Trial, slack
from theorycheck.dynamics import Data, read_data, svm

_QUANTIFIER = re.compile(r"\s*(?:exists|forall) ([\w, ]+: (?:vector|real|real\[n\])),")
_COSTS = (Fraction(1), Fraction(1, 10), Fraction(20))
# Small enough to work by hand. The soft one has a point on the wrong side.
_HARD_EXAMPLE = Data([[3, 2], [1, 0], [4, 4], [-1, 1]], [1, -1, 1, -1])
_SOFT_EXAMPLE = Data([[3, 2], [1, 0], [4, 4], [-1, 1], [3, 3]], [1, -1, 1, -1, -1])


def _draws(seed: int, count: int) -> Iterator[Data]:
    """Points of a small grid, so that ties and repeated points are common."""
    random = Random(seed)
    for _ in range(count):
        d, labels = random.randint(1, 3), [1, -1, *random.choices((1, -1), k=random.randint(1, 4))]
        yield Data([[random.randint(-3, 3) + y for _ in range(d)] for y in labels], labels)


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
        foot = [c - scores[j] * a * found.margin_squared for a, c in zip(found.w, x[j], strict=True)]
        return values | {"z": foot, "u": found.w, "u0": found.bias}
    xi = [max(Fraction(0), 1 - label * score) for label, score in zip(y, scores, strict=True)]
    return values | {"C": cost, "xi": xi, "eta": [cost - a for a in alpha]}


def _rivals(point: dict[str, Any], random: Random) -> dict[str, Any]:
    """Another move for each side of the min–max. Near the optimum, it leaves little slack."""
    reach = random.choice((Fraction(1, 1000), Fraction(1, 10), Fraction(3)))

    def near(values: Any) -> list[Fraction]:
        return [value + reach * random.randint(-2, 2) for value in values]

    multipliers = {"a": point["alpha"], "e": point.get("eta", ())}
    rivals = {"v": near(point["w"]), "c": near([point["b"]])[0], "s": near(point.get("xi", ()))}
    return rivals | {name: list(map(abs, near(values))) for name, values in multipliers.items()}


def _shown(value: Any) -> Any:
    return [_shown(member) for member in value] if isinstance(value, (list, tuple)) else str(value)


def _picture(point: dict[str, Any]) -> Plot:
    """For points in the plane, and w other than 0."""
    x, (p, q), b = [(float(s), float(t)) for s, t in point["x"]], map(float, point["w"]), float(point["b"])
    along = [(p * t - q * s) / (p * p + q * q) for s, t in x]
    room = 0.5 / math.hypot(p, q)

    def level(score: int) -> list[tuple[float, float]]:
        k = (score - b) / (p * p + q * q)
        return [(k * p - r * q, k * q + r * p) for r in (min(along) - 3 * room, max(along) + 3 * room)]

    return Plot(
        "The points, the margin and the support vectors",
        x="first coordinate",
        y="second coordinate",
        equal=True,
        curves={"margin: ⟨w, x⟩ + b = 1": level(1), "margin: ⟨w, x⟩ + b = −1": level(-1), "boundary": level(0)},
        points={
            "label 1": [at for at, y in zip(x, point["y"], strict=True) if y > 0],
            "label −1": [at for at, y in zip(x, point["y"], strict=True) if y < 0],
            "support vectors: α > 0": [at for at, a in zip(x, point["alpha"], strict=True) if a > 0],
        },
    )


@dataclass(frozen=True)
class AtOptimum:
    """For claims whose premises hold at every optimum, so that only the conclusion is tried."""

    soft: bool = False
    cases: int = 20

    def __call__(self, trial: Trial) -> Evidence:
        example = _SOFT_EXAMPLE if self.soft else _HARD_EXAMPLE
        count = self.cases * trial.effort * (trial.claim is not None)
        own = None if trial.data is None else read_data(trial.data, keep_index=trial.keep_index)
        sets = [own] if own else [example, *_draws(trial.seed, count)]
        solved = [solution(data, _COSTS[k % len(_COSTS)] if self.soft else None) for k, data in enumerate(sets)]
        if not (optima := [point for point in solved if point]):
            return Evidence(notes=["your data miss the assumption of a hard margin: they are not linearly separable"])
        if trial.claim is None:  # a result that only has parts gets the picture
            return Evidence(plots=[_picture(p) for p in optima if len(p["w"]) == 2 and any(p["w"])])
        claim, random = _opened(trial.claim), Random(trial.seed)
        points = [_named(claim, point | _rivals(point, random)) for point in optima]
        rounding = 10.0 ** -min(trial.digits // 2, 200)
        with mpmath.workdps(trial.digits):
            slacks = [slack(claim, point, (-2, 0, 1, 5)) + rounding for point in points]
        cases = [(value, point) for value, point in zip(slacks, points, strict=True) if not math.isnan(value)]
        return Evidence(
            cases=len(cases),
            slack=min((value for value, _ in cases), default=None),
            violations=[str(_written(point)) for value, point in cases if value < 0][:3],
            instance=_written(_named(trial.claim, optima[0])),
        )


def _opened(claim: Claim) -> Claim:
    """Without its typed quantifiers: the optimum stands for what exists, and its rivals for all the rest."""
    let = [*(claim.let or ()), *_QUANTIFIER.findall(claim.show)]
    return Claim(_QUANTIFIER.sub("", claim.show), let=let, define=claim.define)


def _named(claim: Claim, point: dict[str, Any]) -> dict[str, Any]:
    return {v.name: point[v.name] for v in claim.statement.variables if v.name in point}


def _written(point: dict[str, Any]) -> dict[str, Any]:
    return {name: _shown(value) for name, value in point.items()}
