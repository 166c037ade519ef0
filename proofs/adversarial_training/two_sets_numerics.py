"""Numeric checkers for Section 4 and the ℓp objective. Each source draws instances that meet the premises."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

import mpmath
import numpy as np

from theorycheck import Evidence, InputError, Trial, slack
from theorycheck.dynamics import Data, Instance, minimiser, svm

from .numerics import ROUNDING

Values = dict[str, Any]
_EXP = (lambda s: mpmath.exp(-s), lambda s: -mpmath.exp(-s), lambda s: mpmath.exp(-s))


def _points(random: Random, count: int, first: tuple[int, int]) -> list[list[int]]:
    return [[random.randint(*first), random.randint(-3, 3)] for _ in range(count)]


def _trained(x: list[list[int]], z: list[list[int]], eps: Fraction) -> Values | None:
    w = minimiser(Instance([*x, *z], eps, "exp"))
    if w is None:
        return None
    return {"N1": len(x), "N2": len(z), "x": x, "z": z, "eps": eps, "w": [float(c) for c in w], "l": _EXP}


def _half_diameter(points: list[list[int]]) -> Fraction:
    return Fraction(math.floor(4 * max(math.dist(a, b) for a in points for b in points)) + 1, 8)


def blocks(random: Random) -> Values | None:
    """Two separable sets in different coordinates, with the hard-margin classifier of each and of their union."""
    x = [[*point, 0, 0] for point in _points(random, random.randint(1, 4), (1, 5))]
    z = [[0, 0, *point] for point in _points(random, random.randint(1, 2), (1, 2))]
    solved = {name: svm(Data(points)).w for name, points in (("w1", x), ("w2", z), ("w_hat", x + z))}
    return {"N1": len(x), "N2": len(z), "x": x, "z": z, **solved}


def outliers(random: Random) -> Values | None:
    """Clean points with a margin above ε, a few points without, and a minimiser other than 0."""
    x, z = _points(random, random.randint(3, 8), (2, 5)), _points(random, random.randint(1, 2), (-2, 0))
    found, clean = _trained(x, z, Fraction(random.randint(1, 3), 2)), svm(Data(x))
    if found is None or math.hypot(*found["w"]) < ROUNDING:
        return None
    u = [float(c) * clean.margin for c in clean.w]
    return found | {"u": u, "gamma": clean.margin, "R": max(math.hypot(*point) for point in z)}


def overlapping(random: Random) -> Values | None:
    """Two classes that share a point, so that none separates them, with ε just above half the diameter."""
    raw = _points(random, random.randint(3, 6), (8, 12))
    x, z = raw, [[-c for c in raw[0]]]
    found = _trained(*((x, z) if random.random() < 2 / 3 else (z, x)), _half_diameter(raw))
    return found and found | {"k": random.randint(1, found["N1"])}


def crowded(random: Random) -> Values | None:
    """Folded points that include a pair a and −a, with ε just above half their diameter."""
    x = _points(random, random.randint(1, 4), (1, 3))
    z = [[-c for c in x[0]]]
    found = _trained(x, z, _half_diameter(x + z))
    return found and found | {"k": 1}


def independent(random: Random) -> Values | None:
    """Two points in each set, the clean ones linearly independent, with the singular values of both sets."""
    x, z = _points(random, 2, (2, 5)), _points(random, 2, (-2, 0))
    (high1, low1), (high2, low2) = (np.linalg.svd(points, compute_uv=False).tolist() for points in (x, z))
    if low1 < ROUNDING:
        return None
    p1, p2 = ([-Fraction(random.randint(1, 8), 4) for _ in range(2)] for _ in range(2))
    spectrum = {"low1": low1, "high1": high1, "low2": low2, "high2": high2}
    return {"N1": 2, "N2": 2, "x": x, "z": z, "p1": p1, "p2": p2, **spectrum}


def in_a_ball(random: Random, p: float) -> Values:
    """A classifier v, a point y, and a point z on the ℓp sphere of radius ε round it."""
    v, y, step = _points(random, 3, (1, 3))
    z, eps = [a - b for a, b in zip(y, step, strict=True)], float(np.linalg.norm(step, p))
    return {"l": _EXP, "v": v, "y": y, "z": z, "eps": eps} | ({"p": p, "q": p / (p - 1)} if 1 < p < math.inf else {})


def _shown(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return "exp" if value is _EXP else [_shown(member) for member in value]
    return f"{value:.6g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class OnDraws:
    """Tries the conclusion of a claim on so many draws of `source`."""

    source: Callable[[Random], Values | None]
    cases: int = 6

    def __call__(self, trial: Trial) -> Evidence:
        claim, random = trial.claim, Random(trial.seed)
        assert claim is not None
        if trial.data is not None:
            raise InputError("this result draws its own instances, so it cannot read --data")
        names = {variable.name for variable in claim.statement.variables}
        draws = [self.source(random) for _ in range(self.cases * trial.effort)]
        points = [{name: value for name, value in draw.items() if name in names} for draw in draws if draw]
        shown = [{name: _shown(value) for name, value in point.items()} for point in points]
        slacks = [slack(claim, point, (-1, 0, 1, 2)) + ROUNDING for point in points]
        cases = [(value, point) for value, point in zip(slacks, shown, strict=True) if not math.isnan(value)]
        return Evidence(
            cases=len(cases),
            slack=min((value for value, _ in cases), default=None),
            violations=[str(point) for value, point in cases if value < 0][:3],
            instance=min(shown, key=lambda point: len(str(point)), default=None),
        )
