"""The remark after Theorem 1: the radius ε = γ/2 gives the fastest convergence.

Reading: in the weakest sense. From one start, its gap is at most a multiple of the gap at any other radius δ.
"""

from dataclasses import replace

from theorycheck import Claim, Finding, Setting

from .assumptions import LOGISTIC_LOSS
from .checkers.radii import AtTwoRadii
from .checkers.regimes import InRegime
from .lemmas.offset import OFFSET_RATE
from .lemmas.one_point import EXACT_RATE
from .premises import GAP, TWO_RADII
from .witnesses.plane import Witness

_POINT = Setting(
    "the point 4e",
    define=[
        *("N = 1", "k = 4", "x[i] = 4*e", "w_hat = e/4"),
        *("R = 4", "theta = 1", "c1 = 1/4", "c2 = 1/16", "start = 4*e + 3*f", "lead = 1"),
    ],
)
_HALF = Witness(
    Setting("half the margin", extends=_POINT, define=["eps = 2", "power = 2"]),
    "N = 1, x = fn(i: integer, 4*[1, 0]), eps = 2, delta = 3, w_hat = [1, 0]/4, c1 = 1/4, c2 = 1/16",
)
_LARGER = replace(_HALF, data=Setting("a larger radius", extends=_POINT, define=["eps = 3", "power = 4"]))


def _order(witness: Witness, id: str) -> Claim:
    return Claim(
        "exists K: real, eventually t, gap(t) > 0 and abs(log(gap(t)) + power*log(log(t))) <= K",
        id=id,
        title="At this radius the gap is of the order (log t)^−power",
        setting=[witness.flow, GAP],
        uses=[EXACT_RATE],
        proof="""
        obtain K: real from exact_rate by frame, origin
        have gamma/g == power by frame
        take K
        fix t
        have gamma/g*log(log(t)) == power*log(log(t)) by above
        done by above, exact_rate
        """,
    )


OUTRUNS = Claim(
    "not (A(t) == O(B(t)) as t -> oo)",
    id="outruns",
    title="What is of the order (log t)^−2 is not O of what is of the order (log t)^−4",
    let=["A, B: real -> real", "J, K: real"],
    assume=[
        "slow: eventually t, A(t) > 0 and abs(log(A(t)) + 2*log(log(t))) <= J",
        "fast: eventually t, B(t) > 0 and abs(log(B(t)) + 4*log(log(t))) <= K",
    ],
    proof="""
    have beyond: forall C: real, eventually t, abs(A(t)) > C*abs(B(t))
        fix C
        have late: eventually t, log(t) >= exp((J + K + C)/2)
        fix t
        have log(log(t)) >= (J + K + C)/2 by late, log_increasing(exp((J + K + C)/2), log(t))
        have log(A(t)) - log(B(t)) >= C by above, slow, fast  # the logarithms drift apart
        have A(t)/B(t) > C by above, slow, fast, exp_tangent(log(A(t)) - log(B(t)))
        done by above, slow, fast
    have forall C: real, not (eventually t, abs(A(t)) <= C*abs(B(t)))
        have eventually t, abs(A(t)) > C*abs(B(t)) by beyond(C)
    """,
)

PRINTED = Claim(
    "gap(t) == O(other_gap(t)) as t -> oo",
    setting=TWO_RADII,
    assume="eps == gamma/2",
    uses=[
        LOGISTIC_LOSS,
        _HALF.exists,
        replace(_LARGER.exists, id="other"),
        _order(_HALF, "half"),
        _order(_LARGER, "larger"),
        OUTRUNS,
    ],
    proof=_HALF.opening
    + """
    obtain z: real -> vector from other by frame  # the flow from the same start, at the radius 3
    take z
    obtain J: real from half by logistic_loss, witness, frame
    use larger with w = z by logistic_loss, other, frame
    obtain K: real from larger
    use outruns with A = gap, B = other_gap by half, larger
    have radii: norm(w_hat) == 1/4 by frame
    done by outruns, radii, other, logistic_loss, witness, frame
    """,
)

_EXPONENT = "star(eps, gamma) = share*eps*(gamma - eps)"

FINDING = Finding(
    "best-radius",
    "After Theorem 1: the radius ε = γ/2 converges fastest",
    PRINTED,
    uses=["theorem1"],
    checker=AtTwoRadii(),
    note="On the one point (4, 0) the gap is of order (log t)^−2 at ε = 2, and (log t)^−4 at ε = 3.",
    steps=[
        Finding(
            "best-radius.exponent",
            "γ/2 maximises ε*",
            Claim("star(eps, gamma) <= star(gamma/2, gamma)", define=[_EXPONENT], assume=["0 < share <= 1"]),
        ),
        Finding(
            "best-radius.units",
            "the exponent ε* does not depend on the unit of length",
            Claim(
                "star(c*eps, c*gamma) == star(eps, gamma)",
                define=[_EXPONENT],
                assume=["0 < share <= 1", "0 < eps < gamma", "c > 0"],
            ),
            note="A true exponent cannot, but ε* grows with the square of the unit.",
        ),
    ],
    repairs=[
        Finding(
            "best-radius.constant",
            "if the support surrounds u and the slope is asymptotic to −exp(−s), gap·log t → (γ − ε)‖h*‖",
            OFFSET_RATE,
            checker=InRegime("offset"),
        )
    ],
)
