"""What a numeric checker can observe of a claim."""

import math

import mpmath
import pytest

from theorycheck import Claim, slack

FAMILY = {"n": 2, "x": [[1, 0], [-1, 2]], "v": [1, 0]}


@pytest.mark.parametrize(
    ("show", "more", "expected"),
    [
        ("norm(x[2], 4/3)^4 == (1 + 2^(4/3))^3", {}, 0),
        ("norm(x[2], oo) == 2", {}, 0),
        ("exists i in 1..n, dot(v, x[i]) >= 2", {}, -0.5),
        ("forall z: vector, dot(z, v) <= 1", {}, -0.5),
        ("exists C: real, norm(v) <= C", {"C": 2}, 0.5),
        ("exists z: vector, norm(z) > 100", {}, math.nan),
        ("forall k: integer, k >= 0 => k <= 5", {}, -0.5),
    ],
)
def test_the_slack_of_norms_and_quantifiers(show, more, expected):
    found = slack(Claim(show, let=["n: integer", "x: vector[n]", "v: vector"]), FAMILY | more, (0, 1, 10))
    assert found == pytest.approx(expected, abs=1e-12, nan_ok=True)


def late(show, f, **options):
    """On log t = 10³ to 10⁶, for a function f of log t."""
    times = [mpmath.exp(10**k) for k in range(3, 7)]
    return slack(Claim(show, let=["f: real -> real"]), {"f": lambda t: f(mpmath.log(t))}, times, **options)


@pytest.mark.parametrize(
    ("f", "bounded"),
    [
        (mpmath.log, False),
        (lambda s: s**0.01, False),
        (lambda s: s, False),
        (lambda s: 5 - 1000 / s, True),
        (lambda s: 1 - 5 / mpmath.log(s), True),
        (lambda s: 3, True),
    ],
)
def test_slow_growth_is_told_from_slow_convergence(f, bounded):
    assert (late("f(t) == O(1) as t -> oo", f) > 0) == bounded
    assert (late("exists C: real, eventually t, f(t) <= C", f) > 0) == bounded
    assert (late("exists C > 0, eventually t, C/t <= 1/(t*f(t))", f) > 0) == bounded
    assert (late("limit(f(t), t, oo) == oo", f) < 0) == bounded


@pytest.mark.parametrize(("limit", "holds"), [(2, True), (1.98, False), (2.02, False)])
def test_a_slow_limit_is_extrapolated(limit, holds):
    def f(s):
        return 2 + 3 / mpmath.log(s)

    assert (late(f"limit(f(t), t, oo) == {limit}", f, pace=lambda t: mpmath.log(mpmath.log(t))) > 0) == holds


def test_tiny_sides_can_be_compared_and_limits_left_out():
    assert late("eventually t, 2/t <= f(t)/t", lambda s: 1) > -1e-9
    assert late("eventually t, 2/t <= f(t)/t", lambda s: 1, relative=True) == pytest.approx(-0.5)
    assert math.isnan(late("limit(f(t), t, oo) == 2", lambda s: 1, limits=False))
    assert late("limit(f(t), t, oo) == 2 and 1 <= 0", lambda s: 1, limits=False) < 0


def test_guards_ties_and_values():
    assert slack(Claim("a < 0 => 1 <= 0"), {"a": 0}, ()) == math.inf
    assert slack(Claim("a >= 0", assume="a > 0"), {"a": 0}, (), premises=True) == -1
    assert slack(Claim("has_value(1/a >= 0)"), {"a": 0}, ()) == -1


@pytest.mark.parametrize(("exponent", "holds"), [("0.99", True), ("1", True), ("1.01", False)])
def test_a_pace_shows_a_small_power_behind_a_logarithm(exponent, holds):
    claim = Claim(f"f(t) == O(t^(-{exponent})) as t -> oo", let=["f: real -> real"])
    values, times = {"f": lambda t: 1 / (t * (mpmath.log(t) + 1))}, [mpmath.exp(s) for s in (50, 60, 70, 80)]
    assert slack(claim, values, times) > 0
    assert (slack(claim, values, times, pace=mpmath.log) > 0) == holds
