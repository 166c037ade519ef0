"""The values that two sets of points give to the names in `section4.py`, at mpmath's current precision.

Each public function lists the values at which one case is tried. Without `digits`, a minimiser is found in floats.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath
import numpy as np

from theorycheck import InputError
from theorycheck.dynamics import Data, Instance, gradient_descent, minimiser, minimisers, svm

from .guards import REALS
from .names import LOSSES, Values, real
from .samples import Points, Sets

_TRAINED = {"w", "w0", "p1", "p2"}
_minimisers: dict[Instance, Any] = {}  # checkers with one seed draw the same sets


def train(batch: Iterable[Sets], declared: Collection[str]) -> None:
    """Find together the minimisers that these names need."""
    wanted = [sets.instance for sets in batch if sets.x and sets.z and (_TRAINED & {*declared} or sets.copies > 1)]
    wanted += [instance.replace(eps=0) for instance in wanted if "w0" in declared]
    new = [instance for instance in wanted if instance not in _minimisers]
    _minimisers.update(zip(new, minimisers(new), strict=True))


@cache
def _precise(instance: Instance, digits: int) -> Any:
    try:
        return minimiser(instance, digits)
    except InputError:
        return None


class Missed(Exception):
    """Says which assumption keeps a name from having a value."""


def _hard_margin(among: Sequence[Sequence[Any]], what: str = "of linear separability") -> Any:
    if not (solution := svm(Data(list(dict.fromkeys(map(tuple, among)))))).separable:
        raise Missed(what)
    return solution.w


@cache
def _singular_values(among: Points, digits: int) -> tuple[Any, Any]:
    """The least and the greatest of X, whose columns are the points. Whether the least is 0 is decided exactly."""
    counts = Counter(among)
    scaled = np.array([[c * mpmath.sqrt(n) for c in real(point)] for point, n in counts.items()])
    found = mpmath.svd_r(mpmath.matrix(scaled if len(counts) <= 8 else np.linalg.qr(scaled.astype(float), "r")), 0, 0)
    return min(found) * (Data(list(counts)).matrix().rank() == len(among)), max(found)


def _values(sets: Sets, declared: Collection[str], digits: int | None) -> Values:
    """The names of `section4.py` that a claim declares, for the loss exp(−s)."""
    x, z = sets.x, sets.z
    if not x or not z:
        raise Missed("that there are points of both kinds")

    def trained(instance: Instance) -> list[Any]:
        if (w := _minimisers[instance] if digits is None else _precise(instance, digits)) is None:
            raise Missed("that the objective has a minimiser" + " without an attack" * (instance.eps != sets.eps))
        return real(w)

    def slopes(among: Points) -> list[Any]:
        w = trained(sets.instance)
        return [-mpmath.exp(sets.eps * mpmath.norm(w) - mpmath.fdot(real(point), w)) for point in among]

    known: Values = {"w": trained(sets.instance)} if _TRAINED & {*declared} else {}
    known |= {"N1": len(x), "N2": len(z), "x": x, "z": z, "eps": sets.eps, "l": LOSSES["exp"], "k": 1}
    if "w0" in declared:
        known["w0"] = trained(sets.instance.replace(eps=0))
    if "p1" in declared:
        known |= {"p1": slopes(x), "p2": slopes(z)}
    if "low1" in declared:
        for k, among in ((1, x), (2, z)):
            known[f"low{k}"], known[f"high{k}"] = _singular_values(among, mpmath.mp.dps)
    if "u" in declared:
        w = real(_hard_margin(x, "that the clean points are separable"))
        gamma = 1 / mpmath.norm(w)
        known |= {"u": [c * gamma for c in w], "gamma": gamma, "R": max(mpmath.norm(real(point)) for point in z)}
    solved = {"w1": x, "w2": z, "w_hat": x + z}
    return known | {name: _hard_margin(among) for name, among in solved.items() if name in declared}


def as_they_are(sets: Sets, declared: Collection[str], digits: int | None) -> list[Values]:
    return [_values(sets, declared, digits)]


def at_each_end(sets: Sets, declared: Collection[str], digits: int | None) -> list[Values]:
    """x is each class in turn, and x[k] its point with the least and with the greatest margin."""
    known = _values(sets, declared, digits)
    if sets.instance.svm.separable:
        known["separator"] = sets.instance.svm.w  # at which the assumption that there is none fails
    found, w = [], np.array(known["w"], float)
    for x, z in ((sets.x, sets.z), (sets.z, sets.x)):
        margins = np.array(x, float) @ w
        ends = {int(margins.argmin()) + 1, int(margins.argmax()) + 1}
        found += [known | {"N1": len(x), "N2": len(z), "x": x, "z": z, "k": k} for k in ends]
    return found


def at_other_classifiers(sets: Sets, declared: Collection[str], digits: int | None) -> list[Values]:
    """w runs along the mean of the points, where the loss falls fastest from 0."""
    known, total = _values(sets, (), digits), np.array([*sets.x, *sets.z]).sum(axis=0)
    along = (total if total.any() else np.array(sets.x[0])) / Fraction(1 + sets.instance.data.radius) ** 2
    return [known | {"w": list(along / size)} for size in (1, 1000)]


def one_of_each(sets: Sets, declared: Collection[str], digits: int | None) -> list[Values]:
    """A claim about all n from some K on is tried at the one n of the sets, and at their minimiser."""
    w = _values(sets, ["w"], digits)["w"]
    return [{"w": w, "a": sets.x[0], "b": sets.z[0], "eps": sets.eps, "K": sets.copies}]


def at_one_place(sets: Sets, declared: Collection[str], digits: int | None) -> list[Values]:
    """A bound c that is said to hold for all n is given as twice what a thousand copies need, and 1 more."""
    [known], fewer = one_of_each(sets, declared, digits), minimiser(replace(sets, copies=1000).instance)
    return [known | {"c": 1 + 2 * abs(float(np.array(sets.x[0], float) @ fewer))}]


def features(sets: Sets, declared: Collection[str], digits: int | None) -> list[Values]:
    """Example 2's names: x is the weak feature and z the robust one. The outliers are ±z."""
    a, b = sets.x, (sets.z * len(sets.x))[: len(sets.x)]
    joined = [[p + q for p, q in zip(*pair, strict=True)] for pair in zip(a, b, strict=True)]
    z = [*sets.z, *([-c for c in point] for point in sets.z)]
    known = {name: _hard_margin(among) for name, among in (("w11", a), ("w12", b), ("w1", joined))}
    if "W" in declared:
        instance = Instance([*joined, *z])
        R = Fraction(instance.data.radius * (1 + 1e-12))
        iterates = gradient_descent(instance, 2 / R**2, range(REALS[-1] + 2), digits)
        known |= {"R": R, "eta": 2 / R**2, "W": lambda k: iterates[int(k)]}
    return [known | {"N1": len(a), "a": a, "b": b, "z": z, "N2": len(z), "q": [1] * len(z)}]
