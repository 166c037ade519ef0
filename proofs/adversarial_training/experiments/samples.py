"""The random data of section 5, folded: a row is y·x. Even rows are the class +1, odd rows the class −1."""

import numpy as np

from .protocol import Array

SPREAD = (
    "The 0.1, 0.3 and 0.5 of the Gaussians are standard deviations. As variances, they would put points across the "
    "margin."
)
REDRAWN = "The rare point that would spoil a cloud's stated margin or separability is drawn again."


def cloud(rng: np.random.Generator, count: int, mean: float, deviation: float) -> Array:
    return rng.normal(mean, deviation, (count, 2))


def beyond(rng: np.random.Generator, count: int, mean: float, deviation: float, level: float) -> Array:
    """A cloud in which the rare point with x₁ + x₂ ≤ level is drawn again."""
    x = cloud(rng, count, mean, deviation)
    while (short := x.sum(axis=1) <= level).any():
        x[short] = cloud(rng, int(short.sum()), mean, deviation)
    return x


def with_support(seed: int, points: int, support: int) -> Array:
    """`support` points on the line x₁ + x₂ = 2, then a cloud about (2, 2)."""
    rng = np.random.default_rng(seed)
    # Multiples of 2⁻³⁰ add without rounding, so these points are on the line exactly.
    along = np.round(rng.normal(0, 0.3 / np.sqrt(2), points) * 2**30) / 2**30
    # With one on each side of (1, 1), the SVM is (1/2, 1/2) however few there are.
    along[:2] = np.abs(along[:2]) * [1, -1]
    line = np.column_stack([1 + along, 1 - along])
    return np.vstack([line[:support], beyond(rng, points, 2, 0.3, 2)[support:]])


def separable_outliers(seed: int, points: int) -> Array:
    """Example 1: the clean points use the first two coordinates, and one outlier for each hundred the last two."""
    rng = np.random.default_rng(seed)
    clean, outliers = beyond(rng, points, 2, 0.3, 2), beyond(rng, points // 100, 0.5, 0.1, 0)
    return np.block([[clean, 0 * clean], [0 * outliers, outliers]])


def inseparable_outliers(seed: int, points: int) -> Array:
    """Example 2: two weak features and two robust ones, which the outliers contradict."""
    rng = np.random.default_rng(seed)
    weak, robust = beyond(rng, points, 0.5, 0.1, 0), beyond(rng, points, 2, 0.3, 2)
    outliers = cloud(rng, points // 100, -0.5, 0.5)
    return np.block([[weak, robust], [0 * outliers, outliers]])


def close_classes(seed: int, points: int) -> Array:
    return beyond(np.random.default_rng(seed), points, 0.5, 0.1, 0)


def unfolded(x: Array) -> Array:
    return x * np.resize([1, -1], len(x))[:, None]
