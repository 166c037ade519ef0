"""Figures 3, 4, 7 and 8: data on which the attack wins somewhere, for outliers or for a large radius."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.distance import pdist
from scipy.special import expit

from theorycheck import Experiment, Observation, Plot
from theorycheck.dynamics import Data, Instance

from . import samples
from .protocol import PAPER, Array, Curve, Size, continued, curve, descend, readings, shrinkage

FIRST, LAST = slice(0, 2), slice(2, 4)


class Run(NamedTuple):
    """The iterates of GD, and of the flow after it."""

    descent: Array
    flow: Array


def _run(instance: Instance, size: Size) -> Run:
    iterates = descend(instance, size)
    return Run(iterates, continued(instance, iterates[-1], size))


def _train(x: Array, eps: float, p: float, size: Size) -> dict[str, Run]:
    data = Data(x)
    attacked = Instance(data, eps * shrinkage(p), p=p)
    return {"adversarial": _run(attacked, size), "standard": _run(Instance(data), size)}


def _share(w: Array, part: slice) -> Array:
    return np.linalg.norm(w[..., part], axis=-1) / np.linalg.norm(w, axis=-1)


def _panels(title: str, runs: dict[str, Run], parts: dict[str, slice], size: Size) -> list[Plot]:
    def shares(x: Array, stage: int) -> dict[str, Curve]:
        return {
            f"{name}, {features}": curve(x, _share(run[stage], part))
            for name, run in runs.items()
            for features, part in parts.items()
        }

    norms = {name: curve(size.counts, np.linalg.norm(run.descent, axis=1)) for name, run in runs.items()}
    y = "the features' share of ‖w‖"
    return [
        Plot(f"{title}: the norm under GD", x="step", y="‖w‖", log="x", curves=norms),
        Plot(f"{title}: GD", x="step", y=y, log="x", curves=shares(size.counts, 0)),
        Plot(f"{title}: the flow goes on", x="log t", y=y, log="x", curves=shares(size.log_times, 1)),
    ]


def _rests_on(claim: str, run: Run, part: slice, least: float) -> Observation:
    early, late = (float(_share(stage[-1], part)) for stage in run)
    numbers = f"Their share of ‖w‖ is {early:.3f} after GD and {late:.3f} after the flow; {least:.3g} is enough."
    return Observation(claim, late >= least, numbers)


def _outliers(p: float, seed: int, size: Size) -> Experiment:
    apart = _train(samples.separable_outliers(seed, size.points), 1.5, p, size)
    mixed = _train(samples.inseparable_outliers(seed, size.points), 0.7, p, size)
    most = math.sqrt(0.5)
    return Experiment(
        _panels("Separable outliers", apart, {"clean": FIRST, "outlying": LAST}, size)
        + _panels("Contrary outliers", mixed, {"weak": FIRST, "robust": LAST}, size),
        [
            _rests_on(
                "Beside separable outliers, adversarial training uses almost only the clean features.",
                apart["adversarial"],
                FIRST,
                0.95,
            ),
            _rests_on("Standard training there turns to the outliers' features.", apart["standard"], LAST, most),
            _rests_on(
                "Beside contrary outliers, adversarial training uses mostly the robust features.",
                mixed["adversarial"],
                LAST,
                most,
            ),
            _rests_on("Standard training there turns to the weak features.", mixed["standard"], FIRST, most),
        ],
        [
            f"The runs beside outliers begin at 0, with ε = {1.5 * shrinkage(p):.4g} and {0.7 * shrinkage(p):.4g}. "
            "Two features prevail if they hold more of ‖w‖ than the other two, which is a share of 0.707.",
        ],
    )


def _histogram(title: str, confidence: Array) -> Plot:
    counts, edges = np.histogram(confidence, 50, (0.5, 1))
    outline = curve(np.repeat(edges, 2), np.concatenate([[0], np.repeat(counts, 2), [0]]))
    return Plot(title, x="confidence in the predicted class", y="points", curves={"points": outline})


def _half_diameter(x: Array, p: float) -> float:
    return float(pdist(x[ConvexHull(x).vertices], "minkowski", p=p).max() / 2)


def _confidence(p: float, seed: int, size: Size) -> Experiment:
    x, eps = samples.close_classes(seed, size.points), shrinkage(p)
    runs = (_run(Instance(x, radius, start=(1, 0), p=p), size) for radius in (eps, 0))
    (low, lower), (high, higher) = ([expit(np.abs(x @ stage[-1])) for stage in run] for run in runs)
    raw, folded = _half_diameter(samples.unfolded(x), p), _half_diameter(x, p)
    return Experiment(
        [_histogram(f"Confidence after GD, ε = {eps:.3g}", low), _histogram("Confidence after GD, ε = 0", high)],
        [
            Observation(
                "With a large radius, the confidence is near 50% at every point.",
                bool(lower.max() <= 0.55),
                f"It is at most {low.max():.2%} after GD and {lower.max():.2%} after the flow; 55% is low enough.",
            ),
            Observation(
                "After standard training it is near 100% at every point.",
                bool(higher.min() >= 0.95),
                f"It is at least {high.min():.2%} after GD and {higher.min():.2%} after the flow; 95% is enough.",
            ),
            Observation(
                "That radius is at least half the diameter of the data.",
                eps >= raw,
                f"ε = {eps:.4g}. Half the diameter is {raw:.4g} for the points x, and {folded:.4g} for the points y·x.",
            ),
        ],
        ["Confidence is the probability that the classifier gives to the class it predicts. Its runs begin at (1, 0)."],
    )


def _figure(p: float, seed: int, size: Size, *studies: Callable[[float, int, Size], Experiment]) -> Experiment:
    # Standard training on contrary outliers has no minimiser and keeps a positive loss, so the flow ends near 640.
    size = replace(size, log_time=min(size.log_time, 500))
    parts = [study(p, seed, size) for study in studies]
    later = (
        f"The flow goes on from GD's last iterate to log t = {size.log_time:,.0f}. These observations are about where "
        "training ends up, so they are judged there."
    )
    scaled = (
        "The paper adjusts ε to the norm without saying how. "
        f"Here it is multiplied by {shrinkage(p):.4g}, as the margin is."
    )
    own = [reading for part in parts for reading in part.readings] + [scaled] * (p != 2)
    return Experiment(
        [panel for part in parts for panel in part.panels],
        [observation for part in parts for observation in part.observations],
        readings(size, later, *own, samples.SPREAD, samples.REDRAWN),
    )


def figure3(seed: int, size: Size = PAPER) -> Experiment:
    return _figure(2, seed, size, _outliers)


def figure4(seed: int, size: Size = PAPER) -> Experiment:
    return _figure(2, seed, size, _confidence)


def figure7(seed: int, size: Size = PAPER) -> Experiment:
    return _figure(4, seed, size, _outliers, _confidence)


def figure8(seed: int, size: Size = PAPER) -> Experiment:
    return _figure(math.inf, seed, size, _outliers, _confidence)
