"""Numeric checkers for claims about ever more copies of a point. A failure gets a table of how the copies act."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any

import mpmath
import numpy as np

from theorycheck import Evidence, Plot, Trial
from theorycheck.dynamics import minimiser

from .examination import Examined
from .names import real
from .samples import Points, Sets
from .two_sets import FADING, OUTNUMBERED, by_class, by_margin
from .users_data import MET, users_instance

_COPIES = (10, 10**3, 10**6, 10**9)


def _copied(sets: Sets, digits: int) -> list[tuple[int, Any]]:
    """The minimiser, as the points x get more and more copies."""
    found = [minimiser(replace(sets, copies=n).instance, digits) for n in _COPIES]
    return [(n, w) for n, w in zip(_COPIES, found, strict=True) if w is not None]


def _series(title: str, name: str, series: list[tuple[int, float]], limit: float, own: bool) -> Evidence:
    """A quantity that is claimed to end below `limit`."""
    if not series:
        return Evidence(notes=["your data miss the assumption that the objective has a minimiser"])
    lasting = list(takewhile(lambda pair: pair[1] > limit, reversed(series)))
    curves = {name: series, "claimed to end below": [(series[0][0], limit), (series[-1][0], limit)]}
    return Evidence(
        cases=len(series),
        slack=limit - series[-1][1],
        violations=[f"with {n:,} copies, {name} is {value:.6g}" for n, value in lasting],
        columns=("copies", name),
        rows=[[f"{n:,}", f"{value:.9g}"] for n, value in series],
        notes=[MET] * own,
        plots=[
            Plot(title, x="copies", y=name, log="x", curves=curves, points={"violation": lasting} if lasting else {})
        ],
    )


def _tabled(found: Examined[Sets], tabulate: Callable[[Sets, Trial], Evidence], trial: Trial) -> Evidence:
    if found.failure is None:
        return found.evidence
    table = tabulate(found.failure, trial)
    return replace(found.evidence, columns=table.columns, rows=table.rows)


def _pulls(sets: Sets, trial: Trial) -> Evidence:
    def pull(among: Points, w: Any) -> Any:
        rows, attack = np.array([real(point) for point in among]), sets.eps * mpmath.norm(list(w))
        return mpmath.norm(list(np.array([mpmath.exp(attack - mpmath.fdot(row, w)) for row in rows]) @ rows))

    with mpmath.workdps(trial.digits):
        series = [(n, float(pull(sets.z, w) / (n * pull(sets.x, w)))) for n, w in _copied(sets, trial.digits)]
    return _series("The outliers' share of the pull", "‖X₂p₂‖/‖X₁p₁‖", series, 0.5, trial.data is not None)


def persistence(trial: Trial) -> Evidence:
    """The claim on a billion copies of a clean point, and ‖X₂p₂‖/‖X₁p₁‖ as the copies grow in number."""
    if trial.data is not None:
        sets = by_margin(users_instance(trial, "exp"))
        if not sets.x or not sets.z:
            return Evidence(notes=["your data miss the assumption that there are both clean points and outliers"])
        return _pulls(sets, trial)
    return _tabled(FADING.examined(trial), _pulls, trial)


def _confidences(sets: Sets, trial: Trial) -> Evidence:
    raw = np.array([*sets.x, *([-c for c in point] for point in sets.z)], float)
    if max(np.linalg.norm(raw - point, axis=1).max() for point in raw) > 2 * sets.eps:
        return Evidence(notes=["your data miss the assumption that ε is at least half their diameter"])
    found = _copied(sets, trial.digits)
    series = [(n, 1 / (1 + math.exp(-np.abs(raw @ np.array(w, float)).max()))) for n, w in found]
    return _series("Confidence beside a shrinking class", "confidence", series, 0.99, trial.data is not None)


def confidence(trial: Trial) -> Evidence:
    """The claim on a billion copies of one class, and the highest confidence at a point as they grow in number."""
    if trial.data is not None:
        return _confidences(by_class(users_instance(trial, "exp")), trial)
    return _tabled(OUTNUMBERED.examined(trial), _confidences, trial)
