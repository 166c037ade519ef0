"""Equations 58 and 59: an attack of radius ε in ℓp costs ε‖w‖_q of margin, where 1/p + 1/q = 1."""

from theorycheck import Claim, Finding

from .checkers import two_sets as tried
from .lemmas.losses import CONVEX_LOSS
from .setting import RADIUS, SHAPE

_CASES = {"p": ("for 1 < p < ∞", 4.0), "oo": ("for p = ∞", float("inf")), "1": ("for p = 1", 1.0)}


def _parts(name: str, p: str, q: str, hoelder: str, attained: str, scaling: str) -> list[Finding]:
    """The maximum over the ball, as an upper bound and a point that reaches it. The last three are cited facts."""
    general = p == "p"
    let = ["l: real -> real", "v, y: vector", "eps: real", *["p, q: real"] * general]
    assume = [*RADIUS, *["p > 1", "q > 1", "conjugate: 1/p + 1/q == 1"] * general]
    opening = "have p*q == p + q by conjugate" if general else "have eps >= 0"
    low = f"dot(v, y) - eps*norm(v, {q})"
    bound = Claim(
        f"l(dot(v, z)) <= l({low})",
        let=[*let, "z: vector"],
        assume=[*assume, *SHAPE, f"ball: norm(z - y, {p}) <= eps"],
        uses=[CONVEX_LOSS],
        proof=f"""
        use convex_loss
        {opening}
        have {low} <= dot(v, z) by above, ball, {hoelder}
        done by convex_loss({low}, dot(v, z))
        """,
    )
    reached = Claim(
        f"exists z: vector, norm(z - y, {p}) <= eps and l(dot(v, z)) == l({low})",
        let=let,
        assume=assume,
        proof=f"""
        {opening}
        obtain u: vector with worst: norm(u, {p}) == 1 and dot(u, v) == norm(v, {q}) by above, {attained}
        take y - eps*u
        have inside: norm(-eps*u, {p}) == eps by worst, {scaling}
        have dot(v, y - eps*u) == {low} by worst
        done by above, inside
        """,
    )
    case, attack = _CASES[p]
    checker = tried.in_a_ball(attack)
    return [
        Finding(f"lp-objective.{name}-bound", f"{case}, no point of the ball does worse", bound, checker=checker),
        Finding(f"lp-objective.{name}-attained", f"{case}, one point does as badly", reached, checker=checker),
    ]


FINDING = Finding(
    "lp-objective",
    "Equation 58 is equation 59: the worst ℓp perturbation costs ε‖w‖_q of margin",
    equation=59,
    definitions={58: "the objective of equation 3, with the ball norm(z - y, p) <= eps"},
    parts=[
        *_parts(
            "finite", "p", "q", "hoelder(z - y, v, p, q)", "hoelder_attained(v, p, q)", "p_norm_scaling(-eps, u, p)"
        ),
        *_parts("max", "oo", "1", "hoelder_max(v, z - y)", "hoelder_max_attained(v)", "max_norm_scaling(-eps, u)"),
        *_parts("one", "1", "oo", "hoelder_max(z - y, v)", "hoelder_max_attained(v)", "p_norm_scaling(-eps, u, 1)"),
    ],
)
