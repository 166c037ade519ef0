"""Which losses meet Assumptions 1 and 2. Footnotes 1 to 5 belong here; 2 and 4 name exp(-s) and the logistic loss."""

from theorycheck import Claim, Finding

from .setting import ASSUMPTION_1, ASSUMPTION_2, DATA, MARGIN, SHAPE, unlabelled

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

RESCALED = Claim(
    "exists s > 0, exists c1: real, norm(s*v) >= c2 and forall i in 1..N, m(s*v, i) >= c1",
    let=[*DATA, "v: vector", "c2: real"],
    define=[MARGIN],
    assume=["norm(v) > 0", "c2 > 0"],
    proof="""
    let s = c2/norm(v)
    have long: norm(s*v) == c2 by norm_scaling(s, v)
    have exists c1: real, norm(s*v) >= c2 and forall i in 1..N, m(s*v, i) >= c1
        take minimum(m(s*v, i), i, 1, N)
        done by long, minimum(fn(i: integer, m(s*v, i)), 1, N)
    take s
    """,
)


def _of_exp(assumptions: list[str]) -> Claim:
    return Claim(unlabelled(assumptions)[0], let=[], define=[*_EXP, "u0 = 0", "C1 = 1", "C2 = 1"])


FINDING = Finding(
    "assumptions",
    "Assumptions 1 and 2: the losses that the paper names meet them",
    parts=[
        Finding("assumptions.logistic", "the logistic loss meets both", LOGISTIC_LOSS),
        Finding(
            "assumptions.exponential",
            "exp(−s), the loss of Theorem 2, has a Lipschitz derivative",
            STEEP,
            footnote=3,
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
    steps=[
        Finding(
            "assumptions.stronger",
            "a margin above ε is a correct prediction, so Definition 1 is stronger than separability",
            Claim("dot(v, x) > 0", let=["v, x: vector", "eps: real"], assume=["eps >= 0", "dot(v, x) > eps*norm(v)"]),
            footnote=1,
            note="So the soft margin cannot allow the one without the other, as the footnote goes on to say.",
        ),
        Finding("assumptions.shape", "exp(−s) is positive, decreasing and convex", _of_exp(SHAPE), footnote=2),
        Finding("assumptions.tail", "exp(−s) has an exponential tail", _of_exp(ASSUMPTION_2[1:]), footnote=4),
        Finding("assumptions.rescaled", "rescaling brings any w ≠ 0 into Assumption 3's region", RESCALED, footnote=5),
    ],
    readings=[
        Finding(
            "assumptions.literal",
            "the tail bound read of l′ itself, not of −l′",
            Claim("C1*exp(-s) <= l'(s)", let=["s: real"], define=LOGISTIC, assume=["s > u0"]),
        )
    ],
)
