"""Theorem 1 (section 3 and appendix C): the flow turns toward the SVM direction, at the rate (log t)^-(1 + ε*).

Reading: equation 9 bounds a limit by an O, which has no literal meaning. It is read as gap(t) = O((log t)^-(1 + ε*)).
"""

import math
from dataclasses import replace
from typing import Any

from theorycheck import Claim, Evidence, Finding, Trial
from theorycheck.dynamics import Instance, asymptotics

from .growth import GROWTH
from .numerics import LOG_TIMES, OnFlows, paths
from .setting import GAP, about_flow
from .slow_flow import RATE

TURN = Claim(
    "c*norm(v/norm(v) - u) <= 2*norm(v - c*u)",
    id="turn",
    let=["v, u: vector", "c: real"],
    assume=["unit: norm(u) == 1", "norm(v) > 0", "c > 0"],
    proof="""
    have radial: abs(c - norm(v)) <= norm(v - c*u) by unit, cauchy_schwarz(u, v)
    have norm(c*v/norm(v) - v) == abs(c - norm(v))
    have norm(c*v/norm(v) - c*u) <= 2*norm(v - c*u) by above, radial, triangle(c*v/norm(v) - v, v - c*u)
    """,
)

_LATE = """
    use growth
    let z(t) = log(t)/g*u
    have near: forall t > 1, log(t)*gap(t) <= 2*g*norm(w(t) - z(t))
        have log(t)/g > 0
        use turn with v = w(t), c = log(t)/g
"""

DIRECTION = about_flow(
    "limit(gap(t), t, oo) == 0",
    define=GAP,
    uses=[GROWTH, TURN],
    proof=_LATE
    + """
    have forall e > 0, eventually t, abs(gap(t) - 0) < e
        fix e
        have close: eventually t, norm(w(t) - z(t)) < e/(2*g)*log(t) by growth(e/(2*g))
        fix t
        have log(t) > 0
        done by close, near(t)
    have limit(gap(t), t, oo) == 0 by above, limit_definition(gap, 0)
    """,
)

SQUARE_ROOT = about_flow(
    "gap(t)^2 == O(1/log(t)) as t -> oo",
    define=GAP,
    uses=[GROWTH, TURN],
    proof=_LATE
    + """
    obtain K: real with drift: K > 0 and forall t >= 1, norm(w(t) - z(t))^2 <= K + K*log(t) by growth
    have late: eventually t, log(t) >= 1
    have gap(t)^2 == O(1/log(t)) as t -> oo
        take 8*g^2*K
        fix t
        have log(t) > 0 by late
        have squared: (log(t)*gap(t))^2 <= 4*g^2*norm(w(t) - z(t))^2 by near(t), late
        have norm(w(t) - z(t))^2 <= 2*K*log(t) by drift(t), late
        have gap(t)^2 <= 8*g^2*K/log(t) by above, squared, late
        done by above, late
    """,
)


class _Exponents(OnFlows):
    """Also shows how fast the gap falls on the simplest data found to break the rate."""

    def table(self, trial: Trial, evidence: Evidence, tightest: list[Instance], failure: Instance | None) -> Evidence:
        instance = failure or tightest[0]
        [path] = paths([instance])
        share = sum(instance.data.shares[i] for i in instance.svm.support)
        claimed = -1 - float(share * instance.eps) * instance.g
        late = list(zip(LOG_TIMES, path.gap, strict=True))[2:]
        rows = [
            [f"{s:g}", f"{gap:.3g}", f"{math.log(gap / before) / math.log(s / r):.4f}", f"{claimed:.4f}"]
            for (r, before), (s, gap) in zip(late, late[1:], strict=False)  # noqa: RUF007
            if min(gap, before) > 0
        ]
        predicted = asymptotics(instance)
        note = f"these data are of the kind {predicted.kind!r}, with the exponent {predicted.exponent:.4g}"
        return replace(evidence, columns=("log t", "gap", "exponent", "claimed"), rows=rows, notes=[note])


# The printed proof puts w = ρu + h into formulas, so its steps are read of every ρ > 0 and every h across u.
_SPLIT: dict[str, Any] = {"let": ["u, h: vector", "rho: real"], "assume": ["norm(u) == 1", "dot(u, h) == 0", "rho > 0"]}
_BULGE = "norm(h)^2/(rho + sqrt(rho^2 + norm(h)^2))"

FINDING = Finding(
    "theorem1",
    "Theorem 1: the direction tends to the SVM's, at the rate (log t)^−(1 + ε*)",
    uses=["lemma2", "lemma3", "lemma4", "lemma5"],
    parts=[
        Finding("theorem1.direction", "w/‖w‖ tends to the SVM direction", DIRECTION, checker=OnFlows("logistic")),
        Finding(
            "theorem1.rate",
            "the gap is O((log t)^−(1 + ε*))",
            RATE,
            equation=9,
            checker=_Exponents("logistic"),
            note="One point breaks it: with ε = 1 the gap on the point (3, 0) stays above c/log(t)², not log(t)^−3.",
        ),
    ],
    steps=[
        Finding(
            "theorem1.47a",
            "x_i·h ≤ 0 for a support vector",
            Claim(
                "dot(x[j], h) <= 0",
                let=["N, j: integer", "x: vector[N]", "alpha: real[N]", "w_hat, h: vector"],
                assume=[
                    "w_hat == sum(alpha[i]*x[i], i, 1, N)",
                    "alpha[i] >= 0 and dot(w_hat, x[i]) == 1",
                    "dot(w_hat, h) == 0",
                    "1 <= j <= N",
                ],
            ),
            equation=47,
            note="The support vectors average to a multiple of ŵ, so unless all of them are across h, one is along it.",
        ),
        Finding("theorem1.48", "1 + y ≤ exp(y)", Claim(f"1 + {_BULGE} <= exp({_BULGE})", **_SPLIT), equation=48),
        Finding(
            "theorem1.52",
            "‖w‖ = ρ + ‖h‖²/ρ",
            Claim("(rho*u + h)/norm(rho*u + h) == (rho*u + h)/(rho + norm(h)^2/rho)", **_SPLIT),
            equation=52,
        ),
        Finding(
            "theorem1.53",
            "the bound of equation 51 on ‖h‖² is one on ‖h‖",
            Claim(
                "sqrt(log(t)^(-e))/log(t) == O(log(t)^(-(1 + e)))", let=["t, e: real"], assume=["e > 0"], as_="t -> oo"
            ),
            equation=53,
        ),
    ],
    repairs=[
        Finding("theorem1.root", "on all data the gap is O(1/√(log t))", SQUARE_ROOT, checker=OnFlows("logistic")),
    ],
)
