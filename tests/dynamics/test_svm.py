"""The exact SVM: against planted solutions, the KKT conditions in plain fractions, and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris, load_wine
from sklearn.svm import SVC

from theorycheck.dynamics import Data, separation, svm
from theorycheck.dynamics.strategies import planted

seeded = settings(max_examples=80, derandomize=True, deadline=None, database=None)
# A small grid makes duplicates, ties and rank-deficient data common.
labelled = st.lists(st.tuples(st.tuples(*[st.integers(-2, 2)] * 3), st.sampled_from([1, -1])), min_size=2, max_size=9)


def assert_certificate(data, solution, bias, C):
    alpha = np.array([solution.multipliers.get(i, 0) for i in range(data.n)], object)
    x = np.array(data.points, object)
    assert (alpha >= 0).all()
    assert not bias or alpha @ data.labels == 0
    if not solution.separable:
        assert C is None and alpha.sum() == 1 and not (alpha @ x).any()
        return
    assert tuple(alpha @ x) == solution.w
    margins = x @ np.array(solution.w) + solution.bias * data.labels.astype(object)
    for a, margin in zip(alpha, margins, strict=True):
        assert margin == 1 or a == (0 if margin > 1 else C)
        assert C is None or a <= C
    assert solution.support == tuple(np.flatnonzero(margins <= 1))


@seeded
@given(planted())
def test_finds_the_planted_solution(case):
    data, gamma, u = case
    assert svm(data).w == tuple(v / gamma for v in u)


@pytest.mark.parametrize("guess", [True, False])
@seeded
@given(labelled, st.booleans(), st.sampled_from([None, None, Fraction(1, 10), 3]))
def test_every_answer_carries_its_proof(guess, rows, bias, C):
    data = Data(*zip(*rows, strict=True))
    bias = bias and len(set(data.labels)) == 2
    with pytest.MonkeyPatch.context() as patch:
        if not guess:
            patch.setattr(separation, "guess_hard", lambda *_: [])
            patch.setattr(separation, "guess_soft", lambda *_: ([], [0]))
        assert_certificate(data, svm(data, bias=bias, C=C), bias, C)


def test_a_tie_too_close_for_floats():
    tiny = Fraction(1, 10**40)
    assert svm(Data([[1, 1], [1, -1], [1 + tiny, 0]])).support == (0, 1)
    assert svm(Data([[1, 1], [1, -1], [1, 0]])).support == (0, 1, 2)
    assert svm(Data([[1, 1], [1, -1], [1 - tiny, 0]])).support == (2,)


@pytest.mark.parametrize(
    ("load", "classes", "C"), [(load_iris, (0, 1), None), (load_iris, (1, 2), 1), (load_wine, (0, 2), None)]
)
def test_agrees_with_scikit_learn(load, classes, C):
    x, y = load(return_X_y=True)
    x, y = x[np.isin(y, classes)], np.where(y[np.isin(y, classes)] == classes[0], -1, 1)
    x = x / x.std(axis=0)
    ours, theirs = svm(Data(x, y), bias=True, C=C), SVC(kernel="linear", C=C or 1e6, tol=1e-9).fit(x, y)
    assert np.array(ours.w, float) == pytest.approx(theirs.coef_[0], abs=2e-3)
    assert float(ours.bias) == pytest.approx(theirs.intercept_[0], abs=2e-2)


def test_many_points():
    x = np.random.default_rng(0).normal(size=(20_000, 5))
    x[:, 0] = np.abs(x[:, 0]) + 0.1
    solution = svm(Data(x))
    assert len(solution.support) == 5
    assert (x @ np.array(solution.w, float)).min() == pytest.approx(1)
