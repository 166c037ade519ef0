"""Lemma 4 (appendix B): ρ(t), the part of w(t) along the SVM direction, is on the scale of log(t)/(γ − ε).

Reading: "on the scale of" says that the ratio tends to 1, and ρ is that of equation 35.
"""

from dataclasses import replace
from typing import Any

from theorycheck import Claim, Finding

from .checkers.flows import OnFlows
from .lemmas import exponential
from .lemmas.growth import GROWTH
from .lemmas.margins import SVM_GEOMETRY
from .lemmas.split import SPLITS
from .setting import DATA, DIRECTION, MARGIN, RADIUS, about_flow
from .witnesses.drifting import PLAIN

STATEMENT = about_flow(
    "limit((gamma - eps)*rho(t)/log(t), t, oo) == 1",
    id="lemma4",
    uses=[GROWTH],
    proof="use growth  # w(t) stays within √(K log t) of u·log(t)/g",
)

# Equations 36 and 37 put equation 35 into a formula, so they are read of every vector v = w(t) with ρ > 0.
_SPLIT = [*DIRECTION, "rho = dot(u, v)", "h = v - rho*u", "r = sqrt(rho^2 + norm(h)^2)"]

PYTHAGORAS = Claim(
    "norm(v) == r == r - rho + rho == (r + rho)*(r - rho)/(r + rho) + rho == norm(h)^2/(rho + r) + rho",
    let=["v, w_hat: vector"],
    define=_SPLIT[1:2] + _SPLIT[3:],
    assume=["rho > 0"],
)

# The multipliers say that w_hat solves the SVM problem, in a form that a witness can be checked against.
SUBSTITUTED = Claim(
    "sum(exp(-m(v, i))*dot(x[i] - eps*v/norm(v), v/norm(v)), i, 1, N)"
    " == sum(exp(-rho*dot(u, x[i]) + dot(h, x[i]) + eps*rho + eps*norm(h)^2/(rho + r))*(dot(u, x[i]) - eps), i, 1, N)",
    let=[*DATA, "w_hat, v: vector", "alpha: real[N]"],
    define=[MARGIN, *_SPLIT],
    assume=[
        "w_hat == sum(alpha[i]*x[i], i, 1, N)",
        "alpha[i] >= 0 and dot(w_hat, x[i]) >= 1 and alpha[i]*(dot(w_hat, x[i]) - 1) == 0",
        *RADIUS,
        "g > 0",
        "rho > 0",
    ],
)

_PULLS = "sum(exp(-m(w(t), i))*dot(x[i] - eps*w(t)/norm(w(t)), w(t)/norm(w(t))), i, 1, N)"

NORM_RATE = about_flow(
    "(forall t >= 0, diff(norm(w(t)), t) == -dot(grad(L, w(t)), w(t)/norm(w(t))))"
    f" and (exists C: real, eventually t, diff(norm(w(t)), t) <= C/N*{_PULLS})",
    uses=[GROWTH],
    proof=f"""
    use growth
    have rate: forall t >= 0, diff(norm(w(t)), t) == -dot(grad(L, w(t)), w(t)/norm(w(t))) by ode
    obtain K: real with margins: forall t >= 1, forall i in 1..N, m(w(t), i) >= log(t) - K by growth
    have late: eventually t, log(t) >= K + abs(u0) + 1
    have bound: eventually t, diff(norm(w(t)), t) <= C2/N*{_PULLS}
        have forall i in 1..N, -l'(m(w(t), i))*m(w(t), i)/norm(w(t)) <= C2*exp(-m(w(t), i))*m(w(t), i)/norm(w(t))
            have m(w(t), i) > 0 and m(w(t), i) > u0 by late, margins(t, i)
            done by above, tail(m(w(t), i))
        have -dot(grad(L, w(t)), w(t)/norm(w(t))) <= C2/N*{_PULLS}
        done by above, rate(t)
    have exists C: real, eventually t, diff(norm(w(t)), t) <= C/N*{_PULLS}
        take C2
        done by bound
    done by above, rate
    """,
)

SPEED_BELOW = about_flow(
    "exists C > 0, eventually t, C/N*exp(-g*rho(t))*g <= diff(rho(t), t)",
    uses=[GROWTH, SVM_GEOMETRY],
    proof="""
    use growth
    use svm_geometry
    obtain K: real with margins: forall t >= 1, forall i in 1..N, m(w(t), i) >= log(t) - K by growth
    have late: eventually t, log(t) >= K + u0 + 1
    take C1
    have eventually t, C1/N*exp(-g*rho(t))*g <= diff(rho(t), t)
        obtain j: integer with close: 1 <= j <= N and dot(w(t), x[j]) <= gamma*rho(t) by svm_geometry(w(t))
        have m(w(t), j) <= g*rho(t) by close, cauchy_schwarz(w_hat, w(t))
        have least: exp(-g*rho(t)) <= exp(-m(w(t), j)) by above, exp_increasing(-g*rho(t), -m(w(t), j))
        have forall i in 1..N, -l'(m(w(t), i))*dot(u, x[i] - eps*w(t)/norm(w(t))) >= C1*g*exp(-m(w(t), i))
            have pulls: dot(u, x[i] - eps*w(t)/norm(w(t))) >= g by feasible(i), cauchy_schwarz(w_hat, w(t))
            have m(w(t), i) > u0 by late, margins(t, i)
            have -l'(m(w(t), i)) >= C1*exp(-m(w(t), i)) by above, tail(m(w(t), i))
            done by above, pulls
        have speed: -dot(u, grad(L, w(t))) >= C1*g/N*sum(exp(-m(w(t), i)), i, 1, N)
        have exp(-g*rho(t)) <= sum(exp(-m(w(t), i)), i, 1, N) by least
        have -dot(u, grad(L, w(t))) >= C1*g/N*exp(-g*rho(t)) by above, speed
        done by above, ode(t)
    """,
)

RHO_BELOW = about_flow(
    "exists C: real, eventually t, log(t)/g + C <= rho(t)",
    uses=[GROWTH],
    proof="""
    use growth
    obtain K: real with below: forall t >= 1, g*rho(t) >= log(t) - K
    take -K/g
    """,
)

# The upper bounds of 37, 38 and 39 all say that no margin stays far below (γ − ε)ρ. A proof for every loss would have
# to bound the distance from h(t) to a polyhedral cone, which takes Hoffman's lemma.
_LACKS = "A proof for every loss still lacks a bound on how far h(t) can point against the support vectors."
_LOGISTIC, _EXPONENTIAL = OnFlows("logistic", cases=25), OnFlows("exp", cases=25)


def _step(id: str, title: str, claim: Claim, **rest: Any) -> Finding:
    return Finding(f"lemma4.{id}", title, claim, equation=int(id[:2]), **rest)


FINDING = Finding(
    "lemma4",
    "Lemma 4: (γ − ε)ρ(t)/log t → 1",
    STATEMENT,
    uses=["lemma3"],
    checker=OnFlows("logistic", cases=200, reruns=2),
    steps=[
        _step("35", "w = ρu + h, with ρ → ∞ and h = o(ρ)", SPLITS, checker=_LOGISTIC),
        _step("36", "‖w‖ = ρ + ‖h‖²/(ρ + ‖w‖), for ρ > 0", PYTHAGORAS),
        _step("37a", "the first bound on the growth of ‖w‖", NORM_RATE, checker=replace(_LOGISTIC, names={"C": 2})),
        _step(
            "37b",
            "the middle equality",
            SUBSTITUTED,
            note="The sign of h·xᵢ is wrong, and the last factor treats w/‖w‖ as u. The next line fails too:"
            " theorem1.37 shows it, on the flow that breaks equations 47 to 51.",
        ),
        _step(
            "37c",
            "the bound from end to end",
            about_flow(f"diff(norm(w(t)), t) <= O({PLAIN}) as t -> oo"),
            checker=_LOGISTIC,
            note=_LACKS,
        ),
        _step(
            "38a", "ρ′ is at least a multiple of exp(−gρ)", SPEED_BELOW, checker=replace(_LOGISTIC, names={"C": 0.5})
        ),
        _step(
            "38b",
            "ρ′ is at most a multiple of exp(−gρ)",
            about_flow("diff(rho(t), t) <= O(exp(-g*rho(t))) as t -> oo"),
            checker=_LOGISTIC,
            note=_LACKS,
        ),
        _step("39a", "ρ is at least log(t)/g + C", RHO_BELOW, checker=_LOGISTIC),
        _step(
            "39b",
            "ρ is at most log(t)/g + C",
            about_flow("rho(t) <= log(t)/g + O(1) as t -> oo"),
            checker=_LOGISTIC,
            note=_LACKS,
        ),
    ],
    readings=[
        Finding(
            "lemma4.exponential",
            "the loss exp(−s), which misses Assumption 1, with explicit bounds",
            parts=[
                Finding("lemma4.exponential.bounds", "for all t ≥ 0", exponential.BOUNDS, checker=_EXPONENTIAL),
                Finding("lemma4.exponential.limit", "the limit", exponential.LIMIT, checker=_EXPONENTIAL),
            ],
        )
    ],
)
