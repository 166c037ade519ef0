"""Lemma 3 (appendix B): w(t) = ρ(t)ŵ + h(t), where ρ grows without bound and h = o(ρ).

Reading: ρ and h are those of equation 35. Equation 25 has ŵ where 35 has ŵ/‖ŵ‖, which changes ρ by a constant factor.
"""

from typing import Any

from theorycheck import Claim, Finding

from .checkers.flows import OnFlows
from .checkers.regimes import InRegime
from .lemmas.split import SPLITS
from .setting import about_flow
from .witnesses import on_axis

# Equation 26 defines r. The steps that are algebra are read of every vector v = w(t) other than 0.
_RESIDUAL: dict[str, Any] = {"define": ["u = w_hat/norm(w_hat)", "r = v - norm(v)*u", "cosine = dot(v, u)/norm(v)"]}
_R = "r(t: real) = w(t) - norm(w(t))*u"
_FAST_TAIL = "-l'(s)*exp(s) - 1 == O(exp(-s)) as s -> oo"
_NONZERO = ["norm(v) > 0", "norm(w_hat) > 0"]

FINDING = Finding(
    "lemma3",
    "Lemma 3: w = ρŵ + h with ρ → ∞ and h = o(ρ)",
    SPLITS,
    equation=25,
    uses=["lemma1"],
    definitions={26: _R},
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
        Finding(
            "lemma3.30",
            "‖r‖ grows no faster than exp(−g‖w‖)/‖w‖, for a loss with the tail exp(−s)",
            about_flow(
                "dot(diff(r(t), t), r(t)) <= O(norm(r(t))*exp(-g*norm(w(t)))/norm(w(t))) as t -> oo",
                define=[_R],
                assume=[_FAST_TAIL],
            ),
            equation=30,
            checker=InRegime("offset", cases=1),
            note="It comes from 27, which fails. A proof still lacks the rate at which h(t) settles.",
        ),
        Finding(
            "lemma3.31",
            "each loss is at most N‖ŵ − w₀‖/2t",
            on_axis.LOSS_BOUND,
            equation=31,
            note="The cited bound is for a minimiser, and ŵ is none.",
        ),
        Finding("lemma3.32", "the bound on the margins that follows", on_axis.MARGIN_BOUND, equation=32),
        Finding("lemma3.33", "the bound on the norm that follows", on_axis.NORM_BOUND, equation=33),
        Finding(
            "lemma3.34",
            "‖r‖ = O(log log t)",
            about_flow("norm(r(t)) == O(log(log(t))) as t -> oo", define=[_R]),
            equation=34,
            checker=InRegime("unattained"),
            note="Proved are O(√(log t)) on all data, and O(1) in general position. Other data lack Hoffman's lemma.",
        ),
    ],
)
