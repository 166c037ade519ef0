"""Which losses meet Assumptions 1 and 2. Footnotes 2 and 4 name exp(-s) and the logistic loss."""

from theorycheck import Claim, Finding

from .setting import ASSUMPTION_1, ASSUMPTION_2, unlabelled

_ALL = " and ".join(f"({line})" for line in unlabelled([*ASSUMPTION_1, *ASSUMPTION_2]))
LOGISTIC = ["l(s: real) = log(1 + exp(-s))", "beta = 1", "u0 = 0", "C1 = 1/2", "C2 = 1"]

LOGISTIC_LOSS = Claim(
    f"{_ALL} and (forall s: real, -l'(s) <= 1)",
    id="logistic_loss",
    let=[],
    define=LOGISTIC,
    proof="""
    have slope: forall s: real, l'(s) == -1/(1 + exp(s))
    have bend: forall s: real, l''(s) >= 0
    have positive: forall s: real, l(s) > 0
    have limit(-1/(1 + exp(s)), s, oo) == 0
    have flat: limit(l'(s), s, oo) == 0 by above, slope
    have vanishing: limit(l(s), s, oo) == 0
    have forall s: real, 0 <= diff(-1/(1 + exp(s)), s) and 0 <= diff(s + 1/(1 + exp(s)), s)
    have forall r, s: real, r <= s => 0 <= 1/(1 + exp(r)) - 1/(1 + exp(s)) <= s - r
    have lipschitz: forall r, s: real, abs(l'(r) - l'(s)) <= abs(r - s)
        done by above(r, s), above(s, r)
    have tail: forall s > 0, exp(-s)/2 <= l(s) <= exp(-s) and exp(-s)/2 <= -l'(s) <= exp(-s)
        have small: exp(-s) <= 1
        have exp(-s)/2 <= l(s) <= exp(-s) by small, log_tangent(1 + exp(-s)), log_tangent(1/(1 + exp(-s)))
        done by above, small
    done by bend, positive, flat, vanishing, lipschitz, tail
    """,
)

_EXP = ["l(s: real) = exp(-s)"]

STEEP = Claim(
    "exists beta: real, forall r, s: real, abs(l'(r) - l'(s)) <= beta*abs(r - s)",
    let=[],
    define=_EXP,
    proof="""
    refute
    have forall beta: real, exists s: real, abs(l'(s) - l'(0)) > beta*abs(s - 0)
        take -4*abs(beta) - 4
        have exp(2*abs(beta) + 2) >= 2*abs(beta) + 3 by exp_tangent(2*abs(beta) + 2)
    have forall beta: real, exists r, s: real, abs(l'(r) - l'(s)) > beta*abs(r - s)
        obtain r: real with abs(l'(r) - l'(0)) > beta*abs(r - 0) by above(beta)
        take r, 0
    """,
)

FINDING = Finding(
    "assumptions",
    "Assumptions 1 and 2: the losses that the paper names meet them",
    parts=[
        Finding("assumptions.logistic", "the logistic loss meets both", LOGISTIC_LOSS),
        Finding(
            "assumptions.exponential",
            "exp(−s), the loss of Theorem 2, has a Lipschitz derivative",
            STEEP,
            repairs=[
                Finding(
                    "assumptions.exponential.above",
                    "it has one above any c₁, which is all that Assumption 3 leaves",
                    Claim(
                        "abs(l'(r) - l'(s)) <= exp(-c1)*abs(r - s)",
                        let=["r, s, c1: real"],
                        define=_EXP,
                        assume=["r >= c1", "s >= c1"],
                        proof="""
                        have forall a, b: real, c1 <= a <= b => 0 <= exp(-a) - exp(-b) <= exp(-c1)*(b - a)
                            have exp(-a) - exp(-b) <= exp(-a)*(b - a) by exp_tangent(a - b)
                            done by above, exp_increasing(-a, -c1), exp_increasing(-b, -a)
                        done by above(r, s), above(s, r)
                        """,
                    ),
                )
            ],
        ),
    ],
    readings=[
        Finding(
            "assumptions.literal",
            "the tail bound read of l′ itself, not of −l′",
            Claim("C1*exp(-s) <= l'(s)", let=["s: real"], define=LOGISTIC, assume=["s > u0"]),
        )
    ],
)
