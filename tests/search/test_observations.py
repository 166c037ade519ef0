"""What a numeric checker can observe of a claim."""

import math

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
