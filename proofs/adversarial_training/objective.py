"""Equations 3 and 4: the worst loss over a ball of radius ε round a point is the loss at its margin less ε‖w‖."""

from theorycheck import Claim, Finding

from .checkers.flows import AtPoints
from .lemmas.losses import CONVEX_LOSS
from .setting import RADIUS, SHAPE

_WORST = "l(dot(v, y) - eps*norm(v))"

BOUND = Claim(
    f"l(dot(v, z)) <= {_WORST}",
    let=["l: real -> real", "v, y, z: vector", "eps: real"],
    assume=[*SHAPE, "ball: norm(z - y) <= eps"],
    uses=[CONVEX_LOSS],
    proof="""
    use convex_loss
    have dot(v, y) - eps*norm(v) <= dot(v, z) by ball, cauchy_schwarz(v, z - y)
    done by convex_loss(dot(v, y) - eps*norm(v), dot(v, z))
    """,
)

ATTAINED = Claim(
    f"norm(z - y) <= eps and l(dot(v, z)) == {_WORST}",
    let=["l: real -> real", "v, y: vector", "eps: real"],
    define=["z = cases(norm(v) > 0, y - eps*v/norm(v), y)"],
    assume=RADIUS,
    proof="""
    case norm(v) > 0
        have dot(v, z) == dot(v, y) - eps*norm(v)
    case norm(v) == 0
        have dot(v, z) == dot(v, y) - eps*norm(v)
    """,
)

FINDING = Finding(
    "objective",
    "Equation 3 is equation 4: the worst perturbation costs ε‖w‖ of margin",
    equation=4,
    definitions={
        1: "the mean over the points of the worst loss in a ball, for any model",
        2: "L(v) at eps = 0",
        3: "the mean of the largest l(dot(v, z)) with norm(z - x[i]) <= eps",
    },
    parts=[
        Finding("objective.bound", "no point of the ball does worse", BOUND, checker=AtPoints()),
        Finding("objective.attained", "one point of it does as badly", ATTAINED, checker=AtPoints()),
    ],
)
