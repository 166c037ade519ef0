"""Enclosures hold the truth, whatever path they are given."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx

from theorycheck.dynamics import Instance, certify
from theorycheck.dynamics.arithmetic import balls
from theorycheck.dynamics.defect import Certifier, NoEnclosure, Piece
from theorycheck.dynamics.enclosures import pieces_of
from theorycheck.dynamics.paths import precision
from theorycheck.dynamics.runs import follow

TWO = [[1, 1], [1, -2]]


def holds(enclosure, truth):
    distance = mpmath.norm([mpmath.mpmathify(v) - w for v, w in zip(enclosure.w, truth, strict=True)])
    return distance <= mpmath.mpmathify(enclosure.radius)


def taylor_integrator(instance, time):
    x, eps = [[mpmath.mpmathify(v) for v in row] for row in instance.data.points], mpmath.mpmathify(instance.eps)
    offset = instance.loss.name == "logistic"

    def field(_, w):
        size = mpmath.norm(w)
        pulls = [1 / (offset + mpmath.exp(mpmath.fdot(row, w) - eps * size)) / len(x) for row in x]
        return [mpmath.fdot(pulls, column) - sum(pulls) * eps * v / size for v, *column in zip(w, *x, strict=True)]

    return mpmath.odefun(field, 0, [mpmath.mpmathify(v) for v in instance.start])(time)


@pytest.mark.parametrize("seed", range(6))
def test_holds_an_independent_value_at_twice_the_digits(seed):
    rng = np.random.default_rng(seed)
    points, start = rng.integers(-4, 5, (3, 2)) / 4 + [1, 0], rng.integers(1, 4, 2)
    instance = Instance(points, Fraction(seed // 2, 4), ["exp", "logistic"][seed % 2], start)
    enclosure = certify(instance, time=1, digits=12)
    with mpmath.workdps(24):
        assert enclosure.radius < 1e-11 and holds(enclosure, taylor_integrator(instance, 1))


def test_from_zero_to_a_very_late_time():
    enclosure = certify(Instance([[3, 4]], 1, "exp"), time="1e1000", digits=40)
    with mpmath.workdps(80):
        rho = mpmath.log(1 + 16 * mpmath.mpf(10) ** 1000) / 4
        assert enclosure.radius < 1e-35 and holds(enclosure, [3 * rho / 5, 4 * rho / 5])


def test_at_a_minimiser_and_at_zero():
    enclosure = certify(Instance([[3], [3], [3], [-3]], 1, "exp"), 10**6, digits=20)
    with mpmath.workdps(50):
        assert enclosure.radius < 1e-18 and holds(enclosure, [mpmath.log(1.5) / 6])
    at_zero = certify(Instance(TWO, 2, start=[1, 1]), 100)
    assert (at_zero.w, at_zero.radius) == ((0, 0), 0)


@pytest.mark.parametrize("loss", ["exp", "logistic"])
@pytest.mark.parametrize("power", [0, 1, 7])
def test_a_perturbed_path_gets_a_radius_that_covers_it(loss, power):
    instance = Instance(TWO, "1/2", loss, [1, 0])
    accuracy, bits = precision(instance, 15)
    with ctx.workprec(bits), np.errstate(all="ignore"):
        steps = []
        run = follow([instance], balls([20.0]), accuracy, steps)
        certifier, pieces = Certifier(instance, arb(run.log_tau[0]), arb(1e-17)), pieces_of(run, steps)
        assert certifier.radius(pieces) < 1e-14
        pieces[-1].coefficients[power, 1] += 1e-8
        assert 0.999e-8 < certifier.radius(pieces) < 1e-4


def test_a_path_that_stands_still_is_not_believed():
    with ctx.workprec(100):
        certifier = Certifier(Instance([[1]], 0, "exp"), arb(0), arb(1e-10))
        # The true flow is w = log(1 + t) = s.
        assert certifier.radius([Piece(arb(1), balls(np.zeros((8, 1))))]) >= 1
        assert certifier.radius([Piece(arb(1), balls(np.eye(8)[:, 1:2]))]) < 1e-8


def test_the_kink_is_crossed_by_a_jump_or_not_at_all():
    instance = Instance([[1]], "1/2", "exp", [-2])
    enclosure = certify(instance, time=5, digits=12)
    with mpmath.workdps(30):
        assert holds(enclosure, [2 * mpmath.log(1 + (5 - (1 - mpmath.exp(-3)) * 4 / 9) / 4)])
    with ctx.workprec(100), pytest.raises(NoEnclosure, match="kink"):
        Certifier(instance, arb(0), arb(1e-5)).radius([Piece(arb(1), balls(np.eye(8, 2) @ [[-2.0], [3.0]]))])


def test_says_why_there_is_none():
    enclosure = certify(Instance(TWO, "1/2", p=1), 10)
    assert enclosure.radius is None and "p = 2" in enclosure.reason


@pytest.mark.parametrize("loss", ["exp", "logistic"])
@pytest.mark.parametrize("from_zero", [False, True])
def test_the_bound_on_the_ellipse_holds_at_complex_times(loss, from_zero):
    rng, instance, bounded = np.random.default_rng(0), Instance(TWO, "1/2", loss), 0
    z = 2.5 * np.exp(2j * np.pi * np.arange(200) / 200)
    theta = ((2 + z + 1 / z) / 4)[:, None]
    for _ in range(60):
        c = rng.normal(size=(8, 2)) * 4 * 0.15 ** np.arange(8)[:, None]
        c[-1] = 0
        inner = theta ** np.arange(8) @ c
        # The branch of the root that is positive on the real segment.
        along = inner @ c[0][:, None]
        size = along * np.sqrt((inner * inner).sum(axis=1, keepdims=True) / along**2)
        factor = theta if from_zero else 1
        margins = factor * (inner @ instance.data.x.T - size / 2)
        lengths = np.linalg.norm(instance.data.x - (inner / size)[:, None] / 2, axis=2)
        terms = np.abs(np.exp(1 + theta) / ((loss == "logistic") + np.exp(margins))) * lengths / 2
        with ctx.workprec(100):
            path = balls(np.roll(c, int(from_zero), axis=0))
            bound = Certifier(instance, arb(0), arb(1))._pulls_on_ellipse(path, arb(1), arb(1), arb(2.5))
        if bound is not None:
            bounded += 1
            assert (terms.max(axis=0) <= bound.astype(float)).all()
    assert bounded > 10
