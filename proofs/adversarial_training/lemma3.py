"""Lemma 3 (appendix B): w(t) = ρ(t)ŵ + h(t), where ρ grows without bound and h = o(ρ).

Reading: ρ and h are those of equation 35. Equation 25 has ŵ where 35 has ŵ/‖ŵ‖, which changes ρ by a constant factor.
"""

from typing import Any

from theorycheck import Claim, Finding

from .growth import GROWTH
from .numerics import OnFlows
from .setting import about_flow

SPLITS = about_flow(
    "(forall t >= 0, w(t) == rho(t)*u + h(t) and dot(h(t), w_hat) == 0)"
    " and limit(rho(t), t, oo) == oo and (norm(h(t)) == o(rho(t)) as t -> oo)",
    id="splits",
    uses=[GROWTH],
    proof="""
    use growth
    have orthogonal: forall t >= 0, dot(h(t), w_hat) == 0
    have forall c: real, eventually t, rho(t) >= c
        fix c
        obtain K: real with below: forall t >= 1, g*rho(t) >= log(t) - K by growth
        have late: eventually t, log(t) >= g*c + K
        fix t
        done by late, below(t)
    have grows: limit(rho(t), t, oo) == oo by above, divergence_definition(rho)
    have small: forall c > 0, eventually t, norm(h(t)) <= c*abs(rho(t))
        fix c
        obtain K: real with below: forall t >= 1, g*rho(t) >= log(t) - K by growth
        have close: eventually t, norm(w(t) - log(t)/g*u) < c/(2*g)*log(t) by growth(c/(2*g))
        have late: eventually t, log(t) >= 2*K
        fix t
        have shorter: norm(h(t)) <= norm(w(t) - log(t)/g*u)  # h is the part of it across u
        have c/(2*g)*log(t) <= c*rho(t) by late, below(t)
        done by above, shorter, close
    done by orthogonal, grows, small
    """,
)

# Equation 26 defines r. The steps that are algebra are read of every vector v = w(t) other than 0.
_RESIDUAL: dict[str, Any] = {"define": ["u = w_hat/norm(w_hat)", "r = v - norm(v)*u", "cosine = dot(v, u)/norm(v)"]}
_NONZERO = ["norm(v) > 0", "norm(w_hat) > 0"]

FINDING = Finding(
    "lemma3",
    "Lemma 3: w = ρŵ + h with ρ → ∞ and h = o(ρ)",
    SPLITS,
    equation=25,
    uses=["lemma1"],
    checker=OnFlows("logistic"),
    steps=[
        Finding(
            "lemma3.27",
            "r′·r = (1 − cos)·w′·r, where p stands for w′",
            Claim(
                "dot(p - dot(v, p)/norm(v)*u, r) == (1 - cosine)*dot(p, r)",
                let=["v, p, w_hat: vector"],
                assume=_NONZERO,
                **_RESIDUAL,
            ),
            equation=27,
        ),
        Finding(
            "lemma3.28",
            "each term of the sum is at most exp(−g‖w‖)",
            Claim(
                "exp(-dot(v, x) + eps*norm(v))*dot(x - eps*v/norm(v), r) <= exp(-(gamma - eps)*norm(v))",
                let=["v, x, w_hat: vector", "eps, gamma: real"],
                assume=[*_NONZERO, "eps >= 0", "dot(u, x) >= gamma"],
                proof="""
                have dot(v, r) >= 0 by cauchy_schwarz(v, w_hat)
                have first: dot(x - eps*v/norm(v), r) <= exp(dot(x, r)) by above, exp_tangent(dot(x, r))
                have exp(-dot(v, x) + eps*norm(v) + dot(x, r)) <= exp(-(gamma - eps)*norm(v)) \\
                    by h4, exp_increasing(-dot(v, x) + eps*norm(v) + dot(x, r), -(gamma - eps)*norm(v))
                done by above, first
                """,
                **_RESIDUAL,
            ),
            equation=28,
        ),
        Finding(
            "lemma3.29",
            "1 − cos = −r·u/‖w‖",
            Claim("1 - cosine == -dot(r, u)/norm(v)", let=["v, w_hat: vector"], assume=_NONZERO, **_RESIDUAL),
            equation=29,
        ),
    ],
)
