"""Hypothesis strategies for Section 4: two sets of folded points and a radius. They shrink to a few small points."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from hypothesis import strategies as st

from theorycheck.dynamics import Data, Instance, strategies

Point = tuple[Fraction, ...]
Points = tuple[Point, ...]


@dataclass(frozen=True)
class Sets:
    """All of x may stand for many `copies` of itself."""

    x: Points
    z: Points
    eps: Fraction
    copies: int = 1

    @cached_property
    def instance(self) -> Instance:
        counts = Counter({point: n * self.copies for point, n in Counter(self.x).items()}) + Counter(self.z)
        return Instance(Data(list(counts), weights=counts.values()), self.eps, "exp")


def _among(*values: Any) -> st.SearchStrategy[Fraction]:
    return st.sampled_from([Fraction(v) for v in values])


_SMALL = _among(0, 1, -1, "1/2", "-1/2", "1/4", 0, "-3/4")
_COPIES = st.sampled_from([1, 2, 3, 4, 6, 9])


def _vector(draw: st.DrawFn, d: int) -> Point:
    return tuple(draw(_SMALL) for _ in range(d))


def _combination(a: Fraction | int, first: Iterable[Fraction], b: Fraction | int, second: Iterable[Fraction]) -> Point:
    return tuple(a * p + b * q for p, q in zip(first, second, strict=True))


def _scaled(a: Fraction | int, point: Point) -> Point:
    return tuple(a * c for c in point)


def _half_diameter(among: Iterable[Point]) -> Fraction:
    """Exactly, or else rounded up to a 64th."""
    distinct = set(among)
    squared = Fraction(max(sum(c * c for c in _combination(1, a, -1, b)) for a in distinct for b in distinct))
    root = Fraction(math.isqrt(squared.numerator), math.isqrt(squared.denominator))
    return root / 2 if root**2 == squared else Fraction(math.isqrt(math.floor(1024 * squared)) + 1, 64)


def _cluster(draw: st.DrawFn, centre: Point, spread: Fraction, most: int) -> list[Point]:
    near = (_combination(1, centre, spread, _vector(draw, len(centre))) for _ in range(draw(st.integers(0, most - 1))))
    return [centre, *near]


@st.composite
def overlapping(draw: st.DrawFn, balanced: bool = False) -> Sets:
    """Two classes that no line through 0 separates, with ε at least half the diameter of the raw points.

    The minimiser is not 0 only if they lie far from 0 and one class is the larger, so most draws are like that.
    """
    d = draw(st.sampled_from([1, 2, 2, 3, 4]))
    centre = _scaled(draw(_among(3, 5, 2, 8, 20, 1)), (Fraction(1), *_vector(draw, d - 1)))
    first = _cluster(draw, centre, Fraction(1), 3)
    second = [_scaled(draw(_among(1, 1, "5/3", "3/2", "2/3", "9/10", "11/10")), centre)]
    second += _cluster(draw, centre, Fraction(1), 2)[1:]
    x = [point for point in first for _ in range(draw(_COPIES))]
    second = (second * len(x))[: len(x)] if balanced else second
    eps = _half_diameter([*first, *second]) + draw(_among(0, 0, 0, "1/2", 1)) or Fraction(1)
    return Sets(tuple(x), tuple(_scaled(-1, point) for point in second), eps)


@st.composite
def crowded(draw: st.DrawFn) -> Sets:
    """Folded points with 0 in their hull, and ε at least half their diameter.

    The minimiser is not 0 only if most of them are at one end, and 0 is near the other.
    """
    d = draw(st.sampled_from([1, 2, 2, 3, 4]))
    end = _scaled(draw(_among(2, 1, 7, "1/2")), (Fraction(1), *_vector(draw, d - 1)))
    many = [point for point in _cluster(draw, end, end[0] / 4, 3) for _ in range(draw(_COPIES))]
    points = [*many, _scaled(-draw(_among("1/7", 0, "1/4", "1/100", "1/2", 1)), end)]
    cut = draw(st.integers(1, len(many)))
    return Sets(tuple(points[:cut]), tuple(points[cut:]), _half_diameter(points) + end[0] * draw(_among(0, 0, "1/16")))


@st.composite
def outliers(draw: st.DrawFn, few: bool = False) -> Sets:
    """Clean points with a margin above ε, and outliers without one. With `few`, the clean ones may be independent."""
    data, gamma, u = draw(strategies.planted(max_points=2 if few else 4))
    eps = gamma * draw(_among("1/2", "1/4", "3/4", "1/100", "9/10"))
    x = data.points * (1 if few else draw(st.sampled_from([1, 2, 4, 8, 16])))
    z = []
    for _ in range(draw(st.integers(1, 2))):
        aside = _scaled(eps * draw(_among(0, "1/2", "3/4", 1, 4)), _vector(draw, data.d))
        z.append(_combination(-gamma * draw(_among(1, 0, "1/2", "1/10", 0, 4)), u, 1, aside))
    return Sets(x, tuple(z), eps)


@st.composite
def swamped(draw: st.DrawFn) -> Sets:
    """A billion copies of a clean point, and one outlier that is no longer than ε."""
    d = draw(st.integers(2, 4))
    a = (draw(_among(2, 4, "3/2", "11/10", 20)), *_vector(draw, d - 1))
    b = _scaled(draw(_among("1/2", "9/10", "3/4", "1/10")), _vector(draw, d))
    eps = draw(_among(1, 2, "1/10", 10))
    return Sets((_scaled(eps, a),), (_scaled(eps, b),), eps, 10**9)


@st.composite
def outnumbered(draw: st.DrawFn) -> Sets:
    """A billion copies of a raw point in one class, and one in the other."""
    eps = draw(_among(1, 2, "1/10", 10))
    a = _scaled(eps, (draw(_among(3, 2, 20, 100, "11/10", "1/2")), *_vector(draw, draw(st.integers(0, 3)))))
    return Sets((a,), (_scaled(-1, a),), eps, 10**9)


@st.composite
def weak_and_robust(draw: st.DrawFn) -> Sets:
    """Example 2's data: the first coordinate is the weak feature. 0 is inside the outliers' hull, or on its edge."""
    zero, one, weak = Fraction(0), Fraction(1), draw(_among("1/20", "1/10", "1/50"))
    x = [(weak, across, draw(_among(2, 3, 4))) for across in (one, -one, *_vector(draw, draw(st.integers(0, 2))))]
    left, right, up, down = (draw(_among(1, 2, "1/2")) for _ in range(4))
    z = [(zero, right, zero), (zero, -left, zero), (zero, zero, up), *[(zero, zero, -down)] * draw(st.booleans())]
    return Sets(tuple(x * 20)[:40], tuple(z), zero)


@st.composite
def nonrobust(draw: st.DrawFn) -> Sets:
    """The core's instances without a margin above ε, cut in two anywhere. The first point has copies."""
    instance = draw(strategies.nonrobust(["exp"], max_points=5))
    points = instance.data.points[:1] * draw(_COPIES) + instance.data.points
    cut = draw(st.integers(1, len(points) - 1))
    return Sets(points[:cut], points[cut:], instance.eps)


@st.composite
def blocks(draw: st.DrawFn) -> Sets:
    """Two separable sets in different coordinates."""
    first, second = (draw(strategies.planted(max_points=most, max_dimension=2))[0] for most in (3, 2))
    x = tuple((*point, *[Fraction(0)] * second.d) for point in first.points)
    return Sets(x, tuple((*[Fraction(0)] * first.d, *point) for point in second.points), Fraction(0))
