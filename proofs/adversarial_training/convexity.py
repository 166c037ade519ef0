"""Lemma 1, first claim (equation 17): the objective is convex."""

from theorycheck import Claim, Finding

from .assumptions import LOGISTIC
from .checkers.flows import AtPoints
from .lemmas.losses import CONVEX_LOSS
from .setting import DATA, OBJECTIVE, RADIUS, SHAPE

_LET = [*DATA, "v, z: vector", "theta: real"]
_MIX = "y = theta*v + (1 - theta)*z"

STATEMENT = Claim(
    "L(y) <= theta*L(v) + (1 - theta)*L(z)",
    let=[*_LET, "l: real -> real"],
    define=[*OBJECTIVE, _MIX],
    assume=[*RADIUS, *SHAPE, "0 <= theta <= 1"],
    uses=[CONVEX_LOSS],
    proof="""
    use convex_loss
    have norm(y) <= theta*norm(v) + (1 - theta)*norm(z) by triangle(theta*v, (1 - theta)*z)
    have forall i in 1..N, l(m(y, i)) <= theta*l(m(v, i)) + (1 - theta)*l(m(z, i))
        let s = theta*m(v, i) + (1 - theta)*m(z, i)
        have s <= m(y, i)  # the margin is concave
        have falls: l(m(y, i)) <= l(s) by convex_loss(s, m(y, i))
        done by falls, convex_loss(s, m(v, i)), convex_loss(s, m(z, i))
    """,
)

_MIDDLE = "sum(l(dot(y, x[i]) - eps*theta*norm(v) - (1 - theta)*norm(z)), i, 1, N)/N"

FINDING = Finding(
    "convexity",
    "Lemma 1: the objective is convex",
    STATEMENT,
    checker=AtPoints(),
    steps=[
        Finding(
            "convexity.17",
            "the chain as printed, for the logistic loss",
            Claim(
                f"L(y) <= {_MIDDLE} <= theta*L(v) + (1 - theta)*L(z)",
                let=_LET,
                define=[LOGISTIC[0], *OBJECTIVE, _MIX],
                assume=[*RADIUS, "0 <= theta <= 1"],
            ),
            equation=17,
            note="The middle line drops an ε.",
        )
    ],
)
