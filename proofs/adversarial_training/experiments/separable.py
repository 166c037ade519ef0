"""Figures 1, 2, 5 and 6: data that stay separable under the attack, and the gap to the SVM's direction."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from theorycheck import Experiment, Observation, Plot
from theorycheck.dynamics import Data, Instance, svm

from . import samples
from .protocol import PAPER, UNCOVERED, Array, Size, continued, curve, descend, readings, shrinkage

START = (1, 0)
HALF = Fraction(1, 2)
# The radii, as shares of the margin γ in the attack's norm.
SHARES = {"0": Fraction(0), "γ/10": Fraction(1, 10), "γ/2": HALF, "3γ/4": Fraction(3, 4), "9γ/10": Fraction(9, 10)}
DATA = (
    samples.SPREAD,
    "The paper does not place the support vectors on their line. Here they are the cloud's projection onto it, with "
    "at least one on each side of (1, 1); otherwise the SVM need not point along (1, 1).",
    samples.REDRAWN,
)


class Gaps(NamedTuple):
    """One run's gap at each record of GD, and of the flow after it."""

    descent: Array
    flow: Array


def _supports(size: Size) -> list[int]:
    """How many support vectors each class has, in the three data sets."""
    return [size.points // 2, size.points // 4, 1]


def _counted(support: int) -> str:
    return f"{support:,} support vector{'s' * (support > 1)}"


def figure1(seed: int, size: Size = PAPER) -> Experiment:
    panels, solutions = [], []
    for support in _supports(size):
        x = samples.with_support(seed, size.points, 2 * support)
        solutions.append(svm(Data(x)))
        raw = samples.unfolded(x)
        clouds = {
            "support vectors": curve(*raw[: 2 * support].T),
            "others, class +1": curve(*raw[2 * support :: 2].T),
            "others, class −1": curve(*raw[2 * support + 1 :: 2].T),
        }
        a, b = map(float, solutions[-1].w)
        panels.append(
            Plot(
                f"{_counted(support)} in each class",
                x="x₁",
                y="x₂",
                equal=True,
                curves={"the SVM's boundary": [(-5 * b, 5 * a), (5 * b, -5 * a)]},
                points={name: cloud for name, cloud in clouds.items() if cloud},
            )
        )
    vectors = "; ".join(dict.fromkeys(f"({s.w[0]}, {s.w[1]})" for s in solutions))
    return Experiment(
        panels,
        [
            Observation(
                "The support vectors are the points that were put on the two lines.",
                all(s.support == tuple(range(2 * k)) for s, k in zip(solutions, _supports(size), strict=True)),
                "The exact SVMs have " + ", ".join(str(len(s.support)) for s in solutions) + " support vectors.",
            ),
            Observation(
                "The margin is √2.",
                all(s.margin_squared == 2 for s in solutions),
                "Its square is " + ", ".join(str(s.margin_squared) for s in solutions) + ".",
            ),
            Observation("The SVM's solution is (1, 1).", all(s.w == (1, 1) for s in solutions), f"It is {vectors}."),
        ],
        [*DATA, UNCOVERED],
    )


def _gaps(data: Data, eps: float, p: float, size: Size) -> Gaps:
    def gap(w: Array) -> Array:
        return np.linalg.norm(w / np.linalg.norm(w, axis=1, keepdims=True) - math.sqrt(0.5), axis=1)

    instance = Instance(data, eps, start=START, p=p)
    iterates = descend(instance, size)
    return Gaps(gap(iterates), gap(continued(instance, iterates[-1], size)))


def _panels(title: str, runs: dict[str, Gaps], size: Size) -> tuple[Plot, Plot]:
    by_descent = {name: curve(size.counts, run.descent) for name, run in runs.items()}
    by_flow = {name: curve(size.log_times, run.flow) for name, run in runs.items()}
    return (
        Plot(f"{title}: GD", x="step", y="gap", log="xy", curves=by_descent),
        Plot(f"{title}: the flow goes on", x="log t", y="gap", log="xy", curves=by_flow),
    )


def _ends(runs: dict[str, Gaps]) -> str:
    def listed(stage: int) -> str:
        return ", ".join(f"{run[stage][-1]:.3g} ({name})" for name, run in runs.items())

    return f"The gap after GD: {listed(0)}. After the flow: {listed(1)}."


def _ordered(claim: str, runs: dict[str, Gaps]) -> Observation:
    return Observation(claim, all(a.descent[-1] < b.descent[-1] for a, b in pairwise(runs.values())), _ends(runs))


def _rate(radii: dict[str, Gaps], size: Size) -> Observation:
    """Theorem 1's exponent is −(1 + ε*), with ε* = ε(γ − ε)|S|/N; here |S|/N = 1/2 and γ² = 2."""
    late = len(size.log_times) * 3 // 4
    slopes = [np.polyfit(np.log(size.log_times[late:]), np.log(run.flow[late:]), 1)[0] for run in radii.values()]
    claimed = [-1 - float(share * (1 - share)) for share in SHARES.values()]
    pairs = list(zip(radii, slopes, claimed, strict=True))
    return Observation(
        "The gap falls like (log t)^−(1 + ε*), which is faster than the 1/log t of standard training.",
        all(slope <= wanted + 0.02 for _, slope, wanted in pairs),
        f"The exponent of log t along the flow, from log t = {size.log_times[late]:.0f} on: "
        + ", ".join(f"{slope:.3f} against {wanted:.3f} ({name})" for name, slope, wanted in pairs).replace("-", "−")
        + ".",
    )


def _convergence(p: float, seed: int, size: Size) -> Experiment:
    margin, middle = math.sqrt(2) * shrinkage(p), _supports(size)[1]
    data = {k: Data(samples.with_support(seed, size.points, 2 * k)) for k in _supports(size)}
    wanted = {(middle, share) for share in SHARES.values()} | {(k, share) for k in data for share in (0, HALF)}
    runs = {(k, share): _gaps(data[k], margin * share, p, size) for k, share in wanted}
    radii = {f"ε = {name}": runs[middle, share] for name, share in SHARES.items()}
    attacked, standard = ({_counted(k): runs[k, share] for k in data} for share in (HALF, 0))
    last = {share: runs[middle, share].descent[-1] for share in SHARES.values()}
    observations = [
        Observation(
            "Adversarial training turns to the SVM's direction faster than standard training.",
            all(gap < last[Fraction(0)] for share, gap in last.items() if share),
            _ends(radii),
        ),
        Observation(
            "The best radius is half the margin.",
            last[HALF] == min(last.values()),
            f"The least gap after GD is at {min(radii, key=lambda name: radii[name].descent[-1])}, "
            f"and after the flow at {min(radii, key=lambda name: radii[name].flow[-1])}.",
        ),
        _ordered("More support vectors make adversarial training turn faster.", attacked),
        _ordered("More support vectors make standard training turn faster.", standard),
    ]
    studies = {"Five radii": radii, "ε = γ/2": attacked, "Standard training": standard}
    pairs = [_panels(title, study, size) for title, study in studies.items()]
    return Experiment(
        [pair[stage] for stage in (0, 1) for pair in pairs],
        observations + ([_rate(radii, size)] if p == 2 else []),
        readings(
            size,
            f"The flow goes on from GD's last iterate to log t = {size.log_time:,.0f}. What the paper saw in its plots "
            "is judged at GD's last step. A sharp dip in a curve is where w crosses the SVM's direction.",
            "The paper gives no start. Runs begin at (1, 0); from 0, the symmetry of the data leaves almost no gap.",
            f"The margin in the attack's norm is γ = {margin:.4g}. The radii are compared on the data with "
            f"{_counted(middle)} in each class.",
            *DATA,
        ),
    )


def figure2(seed: int, size: Size = PAPER) -> Experiment:
    return _convergence(2, seed, size)


def figure5(seed: int, size: Size = PAPER) -> Experiment:
    return _convergence(4, seed, size)


def figure6(seed: int, size: Size = PAPER) -> Experiment:
    return _convergence(math.inf, seed, size)
