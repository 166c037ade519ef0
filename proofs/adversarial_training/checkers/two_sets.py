"""Numeric checkers for Section 4 and the ℓp objective, at the core's minimisers and SVM solutions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from random import Random
from typing import Any

import mpmath

from theorycheck import Evidence, Trial, slack
from theorycheck.dynamics import Data, Instance, gradient_descent, minimiser, svm

from . import plots
from .flows import LOSSES
from .users_data import MET, missed, users_instance

Values = dict[str, Any]
Points = list[Sequence[Any]]
Sets = tuple[Points, Points, Fraction]
_REALS = (-1, 0, 1, 2)
_minimiser = cache(minimiser)  # checkers with one seed draw the same sets


def points(random: Random, count: int, first: tuple[int, int]) -> Points:
    return [[random.randint(*first), random.randint(-3, 3)] for _ in range(count)]


def _half_diameter(among: Points) -> Fraction:
    return Fraction(math.floor(4 * max(math.dist(a, b) for a in among for b in among)) + 1, 8)


def _real(vector: Sequence[Any]) -> list[Any]:
    return [mpmath.mpmathify(c) for c in vector]


def _split(instance: Instance, first: Sequence[bool]) -> Sets:
    pairs = list(zip(instance.data.points, first, strict=True))
    return [list(p) for p, kept in pairs if kept], [list(p) for p, kept in pairs if not kept], instance.eps


def by_class(instance: Instance) -> Sets:
    assert instance.data.labels is not None
    return _split(instance, [label > 0 for label in instance.data.labels])


def by_margin(instance: Instance) -> Sets:
    """The outliers are the points that the minimiser leaves without a margin."""
    w = minimiser(instance)
    return _split(instance, [True] * instance.data.n if w is None else [m > 0 for m in instance.margins(w)])


def _trained(x: Points, z: Points, eps: Fraction) -> Values | str:
    instance = Instance([*x, *z], eps, "exp")
    w = _minimiser(instance, mpmath.mp.dps)
    if w is None:
        return "that the objective has a minimiser"
    separator = {"separator": instance.svm.w} if instance.svm.separable else {}
    return {"w": list(w), "l": LOSSES["exp"], "k": 1, **separator}


def _solved(x: Points, z: Points, eps: Fraction) -> Values | str:
    solutions = {name: svm(Data(among)) for name, among in (("w1", x), ("w2", z), ("w_hat", x + z))}
    separable = all(solution.separable for solution in solutions.values())
    return {name: solution.w for name, solution in solutions.items()} if separable else "of linear separability"


def _cleaned(x: Points, z: Points, eps: Fraction) -> Values | str:
    found, clean = _trained(x, z, eps), svm(Data(x))
    if isinstance(found, str) or not clean.separable:
        return found if isinstance(found, str) else "that the clean points are separable"
    gamma = mpmath.sqrt(mpmath.mpmathify(clean.margin_squared))
    R = max(mpmath.norm(_real(point)) for point in z)
    return found | {"u": [c * gamma for c in _real(clean.w)], "gamma": gamma, "R": R}


def _spectra(x: Points, z: Points, eps: Fraction) -> Values | str:
    found: Values = {}
    for k, among in ((1, x), (2, z)):
        if len(among) > len(among[0]):
            return "that each set is linearly independent: one has more points than coordinates"
        values = mpmath.svd_r(mpmath.matrix([_real(point) for point in among]), compute_uv=False)
        slopes = [Fraction(-1 - i, 3) for i in range(len(among))]
        found |= {f"low{k}": min(values), f"high{k}": max(values), f"p{k}": slopes}
    return found


def _in_a_ball(x: Points, z: Points, eps: Fraction, p: float) -> Values | str:
    """The classifier is a point of z. The attack moves a point of x against it, as far and as well as it can."""
    v, y = _real(z[0]), _real(x[0])
    if p == 1:
        step = [mpmath.sign(c) * (k == max(range(len(v)), key=lambda k: abs(v[k]))) for k, c in enumerate(v)]
    else:
        step = [mpmath.sign(c) * abs(c) ** (0 if p == math.inf else 1 / mpmath.mpf(p - 1)) for c in v]
    reach = mpmath.mpmathify(eps) / (mpmath.norm(step, p) or 1)
    exponents = {"p": p, "q": Fraction(p) / Fraction(p - 1)} if 1 < p < math.inf else {}
    return {"l": LOSSES["exp"], "v": v, "y": y, "z": [c - reach * s for c, s in zip(y, step, strict=True)], **exponents}


def _blocks(random: Random) -> Sets:
    x, z = points(random, random.randint(1, 4), (1, 5)), points(random, random.randint(1, 2), (1, 2))
    return [[*point, 0, 0] for point in x], [[0, 0, *point] for point in z], Fraction(0)


def _outliers(random: Random) -> Sets:
    x, z = points(random, random.randint(3, 8), (2, 5)), points(random, random.randint(1, 2), (-2, 0))
    return x, z, Fraction(random.randint(1, 3), 2)


def _overlapping(random: Random) -> Sets:
    """Two classes that share a point, so that none separates them, with ε just above half the diameter."""
    raw = points(random, random.randint(3, 6), (8, 12))
    shared: Points = [[-c for c in raw[0]]]
    return (raw, shared, _half_diameter(raw)) if random.random() < 2 / 3 else (shared, raw, _half_diameter(raw))


def _crowded(random: Random) -> Sets:
    """Folded points that include a pair a and −a, with ε just above half their diameter."""
    x = points(random, random.randint(1, 4), (1, 3))
    z: Points = [[-c for c in x[0]]]
    return x, z, _half_diameter(x + z)


def _balanced(random: Random) -> Sets:
    count = random.randint(1, 4)
    raw = points(random, 2 * count, (-3, 3))
    return raw[:count], [[-c for c in point] for point in raw[count:]], _half_diameter(raw)


def _pairs(random: Random) -> Sets:
    return points(random, 2, (2, 5)), points(random, 2, (-2, 0)), Fraction(0)


def _any_classifier(x: Points, z: Points, eps: Fraction) -> Values | str:
    return {"w": [Fraction(c) / 8 for c in x[0]], "l": LOSSES["exp"]}


def _paired(x: Points, z: Points, eps: Fraction) -> Values | str:
    return _any_classifier(x, z, eps) if len(x) == len(z) else "that the classes have one size"


def _features(x: Points, z: Points, eps: Fraction) -> Values | str:
    """Example 2's names: x is the weak feature and z the robust one. The outliers are ±z, and w is an iterate."""
    a, b = x, (z * len(x))[: len(x)]
    joined = [[p + q for p, q in zip(*pair, strict=True)] for pair in zip(a, b, strict=True)]
    outliers = [*z, *([-c for c in point] for point in z)]
    solved = {name: svm(Data(among)).w for name, among in (("w11", a), ("w12", b), ("w1", joined))}
    w = gradient_descent(Instance([*joined, *outliers]), "1/100", 100)
    return {"a": a, "b": b, "z": outliers, "N2": len(outliers), "q": [1] * len(outliers), "w": list(w), **solved}


def _shown(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return "exp" if value is LOSSES["exp"] else [_shown(member) for member in value[:12]]
    return mpmath.nstr(value, 6) if isinstance(value, mpmath.mpf) else str(value)


@dataclass(frozen=True)
class OnSets:
    """Tries a claim on two sets of points x and z: those that `draw` gives, or a user's data as `split` divides them.

    `complete` gives the other names their values, or else says which assumption stands in the way.
    """

    draw: Callable[[Random], Sets]
    split: Callable[[Instance], Sets]
    complete: Callable[[Points, Points, Fraction], Values | str]
    cases: int = 6

    def _values(self, x: Points, z: Points, eps: Fraction) -> Values | str:
        if not x or not z:
            return "that there are points of both kinds" + ": there are no outliers" * (self.split is by_margin)
        rest = self.complete(x, z, eps)
        return rest if isinstance(rest, str) else {"N1": len(x), "N2": len(z), "x": x, "z": z, "eps": eps} | rest

    def __call__(self, trial: Trial) -> Evidence:
        claim, random, rounding = trial.claim, Random(trial.seed), 10.0 ** -min(trial.digits // 2, 200)
        assert claim is not None
        own = trial.data is not None
        draws = [self.draw(random) for _ in range(self.cases * trial.effort)]
        with mpmath.workdps(trial.digits):
            found = [self._values(*sets) for sets in ([self.split(users_instance(trial, "exp"))] if own else draws)]
            notes = [
                [f"your data miss the assumption {v}"] if isinstance(v, str) else missed(claim, v, _REALS, rounding)
                for v in found
            ]
            allowed = [v for v, why in zip(found, notes, strict=True) if not why and not isinstance(v, str)]
            slacks = [slack(claim, point, _REALS) + rounding for point in allowed]
        names = {variable.name for variable in claim.statement.variables}
        shown = [{name: _shown(value) for name, value in point.items() if name in names} for point in allowed]
        cases = [(value, point) for value, point in zip(slacks, shown, strict=True) if not math.isnan(value)]
        return Evidence(
            cases=len(cases),
            slack=min((value for value, _ in cases), default=None),
            violations=[str(point) for value, point in cases if value < 0][:3],
            instance=min(shown, key=lambda point: len(str(point)), default=None),
            notes=(notes[0] or [MET]) if own else [],
            plots=plots.slacks([value for value, _ in cases]),
        )


BLOCKS = OnSets(_blocks, by_class, _solved)
OUTLIERS = OnSets(_outliers, by_margin, _cleaned)
OVERLAPPING = OnSets(_overlapping, by_class, _trained)
CROWDED = OnSets(_crowded, by_class, _trained)
BALANCED = OnSets(_balanced, by_class, _paired)
CENTRED = OnSets(_crowded, by_class, _any_classifier)
INDEPENDENT = OnSets(_pairs, by_margin, _spectra)


def with_features(trial: Trial) -> Evidence:
    """A data file does not say which coordinates are which feature, so this always draws its own."""
    return OnSets(_blocks, by_class, _features)(replace(trial, data=None))


def in_a_ball(p: float) -> OnSets:
    return OnSets(_outliers, by_class, partial(_in_a_ball, p=p))
