"""The shortcuts of a batch, against the plain ways: the compiled kernel, and frames from floats."""

import math
import os

import numpy as np
import pytest

from theorycheck.dynamics import Data, Instance, compiled, flows, frames, hunt
from theorycheck.dynamics.generic import generic_frames
from theorycheck.dynamics.strategies import nonrobust, separable


def scattered(count):
    rng = np.random.default_rng(0)
    for k in range(count):
        x = rng.normal(size=(rng.integers(1, 12), rng.integers(1, 6)))
        x[:, 0] = np.abs(x[:, 0]) + 1
        yield Instance(Data(x, weights=rng.integers(1, 9, len(x))), 0.2 * (k % 4), "exp", rng.normal(size=x.shape[1]))


def assert_same(firsts, seconds):
    for first, second in zip(firsts, seconds, strict=True):
        room = first.error + second.error
        assert first.ok and second.ok and (np.linalg.norm(first.w - second.w, axis=1) <= room).all()
        assert first.margin == pytest.approx(second.margin, rel=1e-6, nan_ok=True)
        assert np.allclose(first.h, second.h, atol=room.max(), equal_nan=True)


@pytest.mark.skipif(compiled.kernel is None and "CI" not in os.environ, reason="installed without a C compiler")
def test_the_kernel_agrees_with_numpy(monkeypatch):
    hard = [hunt(s, lambda batch: [math.nan] * len(batch), count=6, seed=3) for s in (separable(), nonrobust())]
    instances = [instance for found in hard for instance in found.undecided]
    fast = flows(instances, [0, 12])
    field = frames.frames(instances[:1], False).field.rounded()
    assert field.compiled
    with pytest.raises(ValueError, match="sizes"):
        compiled.linearise(field, np.zeros((2, 1, field.x.shape[2])), np.zeros((2, 1)))
    monkeypatch.setattr(compiled, "kernel", None)
    assert_same(fast, flows(instances, [0, 12]))


def test_frames_from_floats_give_the_same_flows(monkeypatch):
    instances = list(scattered(24))
    quick = flows(instances, [1, 10**6])
    assert sum("svm" in vars(instance) for instance in instances) <= 4
    monkeypatch.setattr(frames, "CROWD", math.inf)
    assert_same(quick, flows(instances, [1, 10**6]))


@pytest.mark.parametrize(
    ("points", "eps", "generic"),
    [
        ([[1, 1], [1, -2], [3, 0]], 0.5, True),
        ([[1, 1], [1, -2], [3, 0]], 0.999, False),
        ([[1, 1], [1, -2], [1 + 1e-9, 0]], 0.5, False),
        ([[1, 0], [1, 1], [3, 0]], 0.5, False),
        ([[1, 1], [2, 2], [3, 3]], 0.5, False),
        ([[1, 1], [1, -2], [-1, 0]], 0, False),
        ([[0, 0], [0, 0], [0, 0]], 0, False),
    ],
)
def test_close_calls_are_left_to_exact_arithmetic(points, eps, generic):
    assert generic_frames(np.array([points], float), np.array([3]), np.array([eps]))[0].tolist() == [generic]


def test_the_direction_is_right_long_before_anything_moves():
    assert flows([Instance([[1, 1], [1, -2]])], times="1e-40")[0].w[0] * 1e40 == pytest.approx([0.5, -0.25])
