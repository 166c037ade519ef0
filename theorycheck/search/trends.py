"""What a few values, far apart in time, suggest about a limit. Each answer is a slack: negative if it looks false."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import mpmath

NEAR = 1e-3  # a limit is doubted only if the last value is this far off
GROWTH = 1.5  # values that grow by this factor each time are unbounded
# So are values that keep gaining this share of their size, if each gain is at least STEADY times the one before.
CREEP, STEADY = 0.02, 0.9
PASSAGE = 0.3  # where one power of a pace gives way to the next, a fit sees an exponential growth of up to 1/4
VAGUE = 0.25  # an extrapolation that is unsure by this share of the limit says nothing


def vanishing(errors: Sequence[Any]) -> Any:
    return 1 - errors[-1] / max(NEAR, max(errors[:-1]) / 2)


def bounded(values: Sequence[Any]) -> Any:
    """From above. When log t grows by a fixed factor, log log t has equal gains, and a power of log t rising ones."""
    rise = max(0, min(b / a - 1 if a > 0 else 0 for a, b in pairwise(values))) / (GROWTH - 1)
    gains = [b - a for a, b in pairwise(values)]
    if len(gains) > 2 and min(gains) > 0:
        creep = gains[-1] / max(abs(values[-1]), abs(values[-2])) / CREEP
        rise = max(rise, min(creep, *(b / a / STEADY for a, b in pairwise(gains))))
    return 1 - rise


def without_power(values: Sequence[Any], paces: Sequence[Any]) -> Any:
    """Whether values of the form c·λ^b·exp(aλ) have a ≤ 0, for the pace λ. A negative b can hide a small a for long.

    A fit to earlier values shows how sure a is. Over a short range of λ the factors cannot be told apart.
    """
    if not all(value > 0 for value in values) or paces[-4] > 0.8 * paces[-1]:
        return 1

    def fit(first: int) -> Any:
        rows = [[pace / paces[-1], mpmath.log(pace), 1] for pace in paces[first:][:3]]
        return mpmath.lu_solve(rows, [mpmath.log(value) for value in values[first:][:3]])[0]

    growth = fit(-3)  # the logarithm of the factor that a has brought so far
    return 1 - max(growth, 0) / (PASSAGE + 4 * abs(growth - fit(-4)))


def extrapolated(errors: Sequence[Any], paces: Sequence[Any], size: Any) -> Any:
    """Whether errors of the form c + (a + b log λ)/λ have c = 0, for the pace λ and a limit of this size.

    Fits to other values, and one with b = 0, show how sure c is.
    """

    def fit(first: int, terms: int) -> Any:
        rows = [[1, 1 / pace, mpmath.log(pace) / pace][:terms] for pace in paces[first:][:terms]]
        return mpmath.lu_solve(rows, list(errors[first:][:terms]))[0]

    c = fit(-3, 3)
    doubt = abs(c - fit(-4, 3)) + abs(c - fit(-2, 2))
    return math.nan if doubt > VAGUE * size else 1 - abs(c) / (NEAR * size + 2 * doubt)
