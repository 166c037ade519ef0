"""Equation 5: the step of gradient descent, with the gradient of equation 4 written out."""

from theorycheck import Claim, Finding

from .assumptions import LOGISTIC
from .checkers.flows import AtPoints
from .setting import DATA, OBJECTIVE, RADIUS, SHAPE

_SUM = "sum(l'(m(v, i))*(x[i] - eps*v/norm(v)), i, 1, N)"

# One loss that meets the assumptions is enough to refute it.
PRINTED = Claim(f"grad(L, v) == {_SUM}", let=[*DATA, "v: vector"], define=[LOGISTIC[0], *OBJECTIVE], assume=RADIUS)

REPAIRED = Claim(
    f"grad(L, v) == {_SUM}/N",
    let=[*DATA, "l: real -> real", "v: vector"],
    define=OBJECTIVE,
    assume=[*SHAPE, "norm(v) > 0"],
)

FINDING = Finding(
    "gradient",
    "Equation 5: the gradient of the objective",
    PRINTED,
    equation=5,
    checker=AtPoints(cases=20),
    note="The factor 1/N is missing, and at w = 0 there is no gradient.",
    repairs=[Finding("gradient.mean", "with 1/N, away from w = 0", REPAIRED, checker=AtPoints())],
)
