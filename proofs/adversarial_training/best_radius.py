"""The remark after Theorem 1: the radius ε = γ/2 gives the fastest convergence.

Reading: in the weakest sense. From one start, its gap is at most a multiple of the gap at any other radius δ.
"""

from dataclasses import replace

from theorycheck import Claim, Finding

from .assumptions import LOGISTIC_LOSS
from .checkers.demonstrations import radii
from .checkers.regimes import InRegime
from .lemmas.offset import OFFSET_RATE
from .lemmas.one_point import EXACT_ORDER, EXACT_RATE
from .setting import GAP, about_flow
from .witnesses.plane import KNOWN, Witness

_HALF, _LARGER = (Witness(N=1, k=4, eps=eps, start="(4*e + 3*f)", margin="1") for eps in (2, 3))


def _order(witness: Witness, id: str, exponent: int) -> Claim:
    return witness.about(
        f"exists K: real, {EXACT_ORDER.replace('gamma/g', str(exponent))}",
        id=id,
        define=GAP[:1],
        uses=[EXACT_RATE],
        proof=f"""
        use exact_rate by frame, solved, flow
        obtain K: real with order: {EXACT_ORDER}
        have gamma/g == {exponent} by frame
        take K
        fix t
        have gamma/g*log(log(t)) == {exponent}*log(log(t)) by above
        done by above, order
        """,
    )


OUTRUNS = Claim(
    "not (A(t) == O(B(t)) as t -> oo)",
    id="outruns",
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
        have log(A(t)) - log(B(t)) >= C by above, slow, fast
        have A(t)/B(t) > C by above, slow, fast, exp_tangent(log(A(t)) - log(B(t)))
        done by above, slow, fast
    have forall C: real, not (eventually t, abs(A(t)) <= C*abs(B(t)))
        have eventually t, abs(A(t)) > C*abs(B(t)) by beyond(C)
    """,
)

_OTHER = [
    "M(v: vector, i: integer) = dot(v, x[i]) - delta*norm(v)",
    "F(v: vector) = sum(l(M(v, i)), i, 1, N)/N",
    "other_gap(t: real) = norm(z(t)/norm(z(t)) - u)",
]
_Z = _LARGER.path("z").replace("(L,", "(F,").replace(" m(", " M(")

PRINTED = about_flow(
    "gap(t) == O(other_gap(t)) as t -> oo",
    let=["z: real -> vector", "delta: real"],
    define=[GAP[0], *_OTHER],
    assume=[
        "eps == gamma/2",
        "0 <= delta < gamma",
        "z(0) == w(0)",
        "forall t >= 0, z'(t) == -grad(F, z(t))",
        "forall t >= 0, norm(z(t)) >= c2",
        "forall t >= 0, forall i in 1..N, M(z(t), i) >= c1",
    ],
    uses=[
        LOGISTIC_LOSS,
        _HALF.exists,
        replace(_LARGER.exists, id="other_exists"),
        _order(_HALF, "half", 2),
        _order(_LARGER, "larger", 4),
        OUTRUNS,
    ],
    proof=f"""{_HALF.opening(", delta = 3")}
        use other_exists by frame
        obtain z: real -> vector with other: {_Z}
        take z
        use half by {KNOWN}
        obtain J: real with slow: eventually t, gap(t) > 0 and abs(log(gap(t)) + 2*log(log(t))) <= J
        use larger with w = z by logistic_loss, other_exists, frame, other
        obtain K: real with fast: eventually t, other_gap(t) > 0 and abs(log(other_gap(t)) + 4*log(log(t))) <= K
        use outruns with A = gap, B = other_gap by slow, fast
        have radii: norm(w_hat) == 1/4 by frame
        done by outruns, radii, other, {KNOWN}
        """,
)

_EXPONENT = "star(eps, gamma) = share*eps*(gamma - eps)"

FINDING = Finding(
    "best-radius",
    "After Theorem 1: the radius ε = γ/2 converges fastest",
    PRINTED,
    uses=["theorem1"],
    checker=radii,
    note="On the one point (4, 0) the gap is of order (log t)^−2 at ε = 2, and (log t)^−4 at ε = 3.",
    steps=[
        Finding(
            "best-radius.exponent",
            "γ/2 maximises ε*",
            Claim("star(eps, gamma) <= star(gamma/2, gamma)", define=[_EXPONENT], assume=["0 < share <= 1"]),
        ),
        Finding(
            "best-radius.units",
            "ε*, as an exponent must be, is the same in other units of length",
            Claim(
                "star(c*eps, c*gamma) == star(eps, gamma)",
                define=[_EXPONENT],
                assume=["0 < share <= 1", "0 < eps < gamma", "c > 0"],
            ),
        ),
    ],
    repairs=[
        Finding(
            "best-radius.constant",
            "on data in general position gap·log t → (γ − ε)‖h*‖, so in the end a larger radius is better",
            OFFSET_RATE,
            checker=InRegime("offset"),
        )
    ],
)
