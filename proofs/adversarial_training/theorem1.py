"""Theorem 1 (section 3 and appendix C): the flow turns toward the SVM direction, at the rate (log t)^-(1 + ε*).

Reading: equation 9 bounds a limit by an O, which has no literal meaning. It is read as gap(t) = O((log t)^-(1 + ε*)).
"""

import math
from dataclasses import replace
from typing import Any

from theorycheck import Claim, Evidence, Finding, Plot, Trial
from theorycheck.dynamics import Instance, asymptotics

from . import drifting, lemma2, regimes
from .assumptions import LOGISTIC
from .descent_numerics import OnDescent
from .growth import GROWTH, TURN, TURNING
from .margins import SVM_GEOMETRY
from .numerics import LOG_TIMES, OnFlows, paths
from .one_point import RATE
from .setting import GAP, ODE, SVM, about_descent, about_flow

_LATE = """
    use growth
    let z(t) = log(t)/g*u
    have near: forall t > 1, log(t)*gap(t) <= 2*g*norm(w(t) - z(t))
        have log(t)/g > 0
        use turn with v = w(t), c = log(t)/g
"""

DIRECTION = about_flow(
    "limit(gap(t), t, oo) == 0", define=GAP[:1], uses=[GROWTH, TURNING], proof="use growth\nuse turning by growth"
)

SIZES = about_flow(
    "(rho(t) == O(log(t)) as t -> oo) and (norm(h(t)) == o(log(t)) as t -> oo)",
    uses=[GROWTH],
    proof="""
    use growth
    have close: eventually t, norm(w(t) - log(t)/g*u) < 1*log(t) by growth(1)
    have along: rho(t) == O(log(t)) as t -> oo
        take 1/g + 1
        fix t
        have log(t) > 0 and abs(rho(t) - log(t)/g) <= log(t) by close, cauchy_schwarz(u, w(t) - log(t)/g*u)
    have forall c > 0, eventually t, norm(h(t)) <= c*abs(log(t))
        fix c
        have within: eventually t, norm(w(t) - log(t)/g*u) < c*log(t) by growth(c)
        fix t
        have norm(h(t)) <= norm(w(t) - log(t)/g*u)  # h is the part of it across u
        done by above, within
    done by above, along
    """,
)

# The limit on the right of equation 11 is 0, so this says more than it does.
DESCENT_DIRECTION = about_descent(
    "limit(norm(W[k]/norm(W[k]) - u), k, oo) == 0",
    flow=True,
    uses=[GROWTH, lemma2.STATEMENT, TURN],
    proof="""
    use growth
    use lemma2
    let B = eta*sqrt(Lambda*L(w(0)))
    have away: forall k: integer, k >= 0 => norm(W[k]) > 0
        done by region(k)
    have forall c: real, eventually k: integer, k*eta >= c
        fix c
        have late: eventually k: integer, k >= c/eta
        fix k
        done by late
    have clock: limit(k*eta, k, oo) == oo by above, divergence_definition(fn(k: integer, k*eta))
    have forall e > 0, eventually k: integer, abs(norm(W[k]/norm(W[k]) - u) - 0) < e
        fix e
        let near(t: real) = norm(w(t) - log(t)/g*u) < e/(4*g)*log(t) and log(t) >= 4*g*abs(B)/e + 1
        have close: eventually t, norm(w(t) - log(t)/g*u) < e/(4*g)*log(t) by growth(e/(4*g))
        have late: eventually t, log(t) >= 4*g*abs(B)/e + 1
        have eventually t, near(t)
            done by close, late
        have sampled: eventually k: integer, near(k*eta) by above, clock, subsequence(near, fn(k: integer, k*eta))
        fix k
        let c = log(k*eta)/g
        have positive: c > 0 and B <= e*c/4 by sampled
        have norm(W[k]) > 0 by away(k)
        use turn with v = W[k], c = c
        have norm(W[k] - c*u) < e*c/2 by sampled, positive, lemma2(k), triangle(W[k] - w(k*eta), w(k*eta) - c*u)
        done by above, turn, positive
    have limit(norm(W[k]/norm(W[k]) - u), k, oo) == 0 \\
        by above, limit_definition(fn(k: integer, norm(W[k]/norm(W[k]) - u)), 0)
    done by above, away
    """,
)

ACROSS = about_flow(
    "forall t >= 0, diff(norm(h(t))^2, t)/2 == -dot(grad(L, w(t)), h(t))",
    uses=[SVM_GEOMETRY],
    proof="""
    use svm_geometry
    fix t
    done by ode(t)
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
        line = [(s, late[0][1] * (s / late[0][0]) ** claimed) for s, _ in late]
        rate = Plot("The claimed rate", x="log t", y="gap", log="xy", curves={"measured": late, "claimed": line})
        columns = ("log t", "gap", "exponent", "claimed")
        return replace(evidence, columns=columns, rows=rows, notes=[note], plots=[rate, *evidence.plots])


# The printed proof puts w = ρu + h into formulas, so its steps are read of every ρ > 0 and every h across u.
_SPLIT: dict[str, Any] = {"let": ["u, h: vector", "rho: real"], "assume": ["norm(u) == 1", "dot(u, h) == 0", "rho > 0"]}
_BULGE = "norm(h)^2/(rho + sqrt(rho^2 + norm(h)^2))"

FINDING = Finding(
    "theorem1",
    "Theorem 1: the direction tends to the SVM's, at the rate (log t)^−(1 + ε*)",
    uses=["lemma2", "lemma3", "lemma4", "lemma5"],
    definitions={6: ODE[0], 8: "; ".join(SVM)},
    restatements={41: 6, 42: 7, 43: 8, 44: 9, 45: 10, 46: 11},
    parts=[
        Finding("theorem1.split", "ρ = O(log t) and h = o(log t)", SIZES, equation=7, checker=OnFlows("logistic")),
        Finding("theorem1.direction", "w/‖w‖ tends to the SVM direction", DIRECTION, checker=OnFlows("logistic")),
        Finding(
            "theorem1.rate",
            "the gap is O((log t)^−(1 + ε*))",
            RATE,
            equation=9,
            checker=_Exponents("logistic"),
            note="One point breaks it: with ε = 1 on the point (3, 0) the exponent is −3/2, not −3.",
        ),
        Finding(
            "theorem1.descent",
            "descent stays within O(η) of the flow",
            lemma2.STATEMENT,
            equation=10,
            checker=OnDescent(),
        ),
        Finding(
            "theorem1.descent-direction",
            "the direction of the iterates has the same limit",
            DESCENT_DIRECTION,
            equation=11,
            checker=OnDescent(lemma2.STATEMENT),
        ),
    ],
    steps=[
        Finding(
            "theorem1.47", "the derivative of ‖h‖²/2 is −∇L·h", ACROSS, equation=47, checker=OnFlows("logistic", 10)
        ),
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
        Finding("theorem1.47b", "from end to end: in the end ‖h‖ does not grow", drifting.SHRINKS, equation=47),
        Finding("theorem1.48", "1 + y ≤ exp(y)", Claim(f"1 + {_BULGE} <= exp({_BULGE})", **_SPLIT), equation=48),
        Finding("theorem1.49", "the terms left out are not positive", drifting.REMAINDER, equation=49),
        Finding("theorem1.50", "‖h‖ stays bounded, which is less than it says", drifting.BOUNDED, equation=50),
        Finding("theorem1.51", "‖h‖² = O((log t)^−ε*)", drifting.DECAYS, equation=51),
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
        Finding(
            "theorem1.footnote",
            "for the logistic loss the hidden constant is at most 1",
            Claim("-l'(s) <= exp(-s)", let=["s: real"], define=LOGISTIC[:1]),
            footnote=7,
        ),
    ],
    repairs=[
        Finding("theorem1.root", "on all data the gap is O(1/√(log t))", SQUARE_ROOT, checker=OnFlows("logistic")),
        *regimes.REPAIRS,
    ],
)
