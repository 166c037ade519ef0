"""Flows in every regime: against closed forms, other integrators and gradient descent."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from theorycheck.dynamics import (
    Data,
    Instance,
    Outcome,
    asymptotics,
    flow,
    flows,
    gradient_descent,
    minimiser,
    objective,
)
from theorycheck.errors import InputError

TWO = [[1, 1], [1, -2]]
THREE = [[2, 1, "1/5"], [1, -2, 1], [3, "1/2", -1]]


@pytest.mark.parametrize(
    ("points", "eps", "limit"),
    [
        (TWO, 0, -0.056633),
        (TWO, "1/4", -0.842663),
        (TWO, "1/2", -2.885855),
        (TWO, "9/10", -46.618032),
        ([[1, 0]], "1/2", -2.772589),
    ],
)
def test_limit_of_rho(points, eps, limit):
    instance = Instance(points, eps, "exp")
    assert flow(instance, 10**6).rho[0] - 1e6 / instance.g == pytest.approx(limit, abs=1e-6)
    assert asymptotics(instance).limit == pytest.approx(limit, abs=1e-6)
    assert float(asymptotics(instance, digits=20).limit) == pytest.approx(limit, abs=1e-6)


def test_the_four_rates():
    def rate_and_gaps(points, log_times):
        instance = Instance(points, "1/2", start=[1, 1])
        return asymptotics(instance), flow(instance, log_times, digits=20).gap.astype(float)

    rate, gap = rate_and_gaps(TWO, 10**6)
    assert (rate.kind, rate.constant) == ("offset", pytest.approx(1e6 * gap[0], rel=1e-4))
    assert rate.h_star == pytest.approx([0, -math.log(2) / 3])
    rate, gap = rate_and_gaps([[4, 0]], [10**5, 10**6])
    assert (rate.kind, rate.exponent) == ("flat", pytest.approx(math.log10(gap[1] / gap[0]), rel=1e-3))
    rate, gap = rate_and_gaps([[1, 0], [1, 1]], [10**5, 10**6])
    growth = (1e6 * gap[1] - 1e5 * gap[0]) / math.log(10)
    assert (rate.kind, rate.h_star, rate.constant) == ("unattained", None, pytest.approx(growth, rel=0.1))
    rate, gap = rate_and_gaps([[1, "1/2"], [1, "-1/2"]], [30, 35])
    assert (rate.kind, rate.exponent) == ("power", pytest.approx(math.log(gap[1] / gap[0]) / 5, rel=0.1))


@pytest.mark.parametrize("digits", [15, 60])
def test_one_point_has_a_closed_form(digits):
    path = flow(Instance([[3, 4]], 1, "exp"), times=["1e100", 0, "1/3"], digits=digits)
    with mpmath.workdps(digits + 10):
        for k, t in enumerate([mpmath.mpf(10) ** 100, 0, mpmath.mpf(1) / 3]):
            assert abs(path.rho[k] - mpmath.log(1 + 16 * t) / 4) < 10.0**-digits
            assert abs(path.log_loss[k] + mpmath.log(1 + 16 * t)) < 10.0 ** (1 - digits)
            assert abs(path.velocity[k, 0] - 12 * t / (1 + 16 * t) / 5) < 10.0 ** (3 - digits)


def test_agrees_with_odefun():
    def field(_, w):
        size = mpmath.hypot(*w)
        pulls = [1 / (1 + mpmath.exp(mpmath.fdot(x, w) - size / 2)) / 2 for x in TWO]
        return [sum(pull * (x[j] - w[j] / size / 2) for pull, x in zip(pulls, TWO, strict=True)) for j in range(2)]

    path = flow(Instance(TWO, "1/2", start=[1, 1]), times=3, digits=20, check=True)
    with mpmath.workdps(25):
        assert path.ok and mpmath.norm(list(path.w[0] - mpmath.odefun(field, 0, [1, 1])(3))) < 1e-20


@pytest.mark.parametrize("p", [1, "3/2", 2, 4, "inf"])
@pytest.mark.parametrize(("eps", "start"), [("1/2", [0, 0, 0]), ("1/2", [-1, 1, 1]), ("3/2", [1, "1/2", 0])])
def test_small_steps_of_descent_follow_the_flow(p, eps, start):
    instance = Instance(THREE, eps, start=start, p=p)
    assert flow(instance, times=4).w[0] == pytest.approx(gradient_descent(instance, "1/400", 1600), abs=6e-3)


@pytest.mark.parametrize("p", [1, 2, "inf"])
def test_through_the_kink(p):
    # e^(3w/2) rises at the rate 9/4 until w = 0, and then e^(w/2) at the rate 1/4.
    instance = Instance([[1]], "1/2", "exp", [-2], p)
    with mpmath.workdps(30):
        expected = 2 * mpmath.log(1 + (5 - (1 - mpmath.exp(-3)) * 4 / 9) / 4)
        assert abs(flow(instance, times=5, digits=18).w[0, 0] - expected) < 1e-18
    assert flow(instance, times=5).w[0, 0] == pytest.approx(float(expected), abs=1e-8)


@pytest.mark.parametrize("p", [1, 2, 3, "inf"])
@pytest.mark.parametrize("start", [[0, 0], [3, -1]])
def test_rests_at_zero(p, start):
    instance = Instance(TWO, 2, start=start, p=p)
    assert instance.origin_is_minimiser and not minimiser(instance).any()
    assert flow(instance, 10**6).w.tolist() == [[0, 0]]


def test_at_the_critical_radius():
    instance = Instance(TWO, 1, "exp")
    path = flow(instance, [470, 500, 10**6])
    assert instance.regime == "critical" and minimiser(instance) is None
    assert math.log(path.rho[1] / path.rho[0]) / 30 == pytest.approx(1 / 3, abs=1e-6)
    assert path.outcome == Outcome.OVERFLOW and np.isnan(path.w[2]).all()


def test_one_outlier_keeps_its_weight():
    for copies in (10, 10**9):
        w = minimiser(Instance(Data([[4, 0], [0, "4/5"]], weights=[copies, 1]), 1, "exp"))
        assert w / np.linalg.norm(w) == pytest.approx([0.761976, 0.647605], abs=1e-6)


def test_minimiser_of_inseparable_data():
    w = minimiser(Instance(Data([[3]] * 4, [1, 1, 1, -1]), 1, "exp"), digits=30)
    with mpmath.workdps(40):
        assert abs(w[0] - mpmath.log(1.5) / 6) < 1e-30
    assert minimiser(Instance([[1, 0], [-1, 0], [0, 1]])) is None


def test_regime_in_other_norms():
    regimes = [
        Instance([[1, 1]], eps, p=p).regime for eps, p in [(1, "inf"), ("3/2", 1), (2, 1), ("5/4", 3), ("13/10", 3)]
    ]
    assert regimes == ["critical", "below", "critical", "below", "above"]


def test_a_symbolic_loss():
    u = sympy.Symbol("u")
    own, named = flows([Instance(TWO, "1/2", loss) for loss in (sympy.log(1 + sympy.exp(-u)), "logistic")], [1, 10**4])
    assert own.w == pytest.approx(named.w, rel=1e-8) and own.log_loss == pytest.approx(named.log_loss)
    tripled = Instance(TWO, "1/2", 3 * sympy.exp(-u) + sympy.exp(-2 * u))
    assert float(flow(tripled, 1000, digits=12).rho[0]) - 2000 == pytest.approx(asymptotics(tripled).limit, abs=1e-4)
    with pytest.raises(InputError, match="decreasing"):
        Instance(TWO, 0, u**2 + 1)


@pytest.mark.parametrize("p", [1, "3/2", 2, 4, "inf"])
def test_objective_against_differences(p):
    instance, w, steps = Instance(THREE, "1/2", p=p), np.array([0.3, -0.7, 0.2]), 1e-5 * np.eye(3)
    at = objective(instance, w)
    pairs = [(objective(instance, w + e), objective(instance, w - e)) for e in steps]
    assert at.gradient == pytest.approx([(a.value - b.value) / 2e-5 for a, b in pairs], abs=1e-8)
    assert at.hessian == pytest.approx(np.array([(a.gradient - b.gradient) / 2e-5 for a, b in pairs]), abs=1e-7)
    assert np.linalg.norm(at.perturbation, float(instance.p)) == pytest.approx(0.5)
    assert (instance.data.x + at.perturbation) @ w == pytest.approx(at.margins)


def test_objective_far_out_and_at_the_kink():
    instance = Instance([[1, 0]], "1/2", "exp")
    assert objective(instance, [-1e6, 0]).log_value == 1.5e6
    assert objective(instance, [1e6, 0]).relative_gradient == pytest.approx([-0.5, 0])
    assert objective(instance, [0, 0]).hessian is None


def test_descent_at_many_digits():
    instance = Instance([[1]], "1/2", "exp")
    with mpmath.workdps(50):
        assert abs(gradient_descent(instance, 1, 2, digits=40)[0] - (1 + mpmath.exp(-0.25)) / 2) < 1e-40


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Instance([[1, math.nan]]), "row 1: nan is not a finite"),
        (lambda: Instance(np.array([[1.0], [math.inf]])), "row 2: NaN or infinity"),
        (lambda: Instance([[1, 2], [3]]), "row 2: 1 coordinates"),
        (lambda: Instance(TWO, "1e999999999"), "too large"),
        (lambda: Instance(TWO, -1), "negative"),
        (lambda: Instance(TWO, start=[1]), "start has 1"),
        (lambda: Instance(TWO, p=Fraction(1, 2)), "at least 1"),
        (lambda: Instance(TWO, loss="exp(-u)"), "unknown loss"),
        (lambda: asymptotics(Instance(TWO, 1)), "needs eps < gamma, but eps = 1"),
        (lambda: asymptotics(Instance([[1], [-1]])), "not linearly separable"),
        (lambda: flow(Instance(TWO), times=-1), "negative"),
        (lambda: gradient_descent(Instance([[1], [-2]], 0, "exp"), 100, 50), "overflowed"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("start", [-(10**4), -(10**12)])
def test_a_start_far_on_the_wrong_side_is_right_or_refused(start):
    path = flow(Instance([[1]], 0, "exp", [start]), 5)
    assert path.w[0, 0] == pytest.approx(5, abs=1e-4) if path.ok else start < -(10**4) and np.isnan(path.w).all()


def test_a_ray_of_minimisers():
    w = minimiser(Instance([[1, 1], [1, -1]], 1, start=[3, 1]))
    assert w[0] > 3 and w[1] == pytest.approx(0, abs=1e-9)
