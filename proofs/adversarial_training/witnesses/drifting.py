"""A flow whose part h across the SVM direction grows without bound. It breaks the steps that need h to be small.

The points are e and e + f, and ε = 0. Both are support vectors, but the second has no weight in ŵ = e, so the flow can
lower its loss for free: b = w·f rises for ever, and 2·exp(b) never falls behind w·e.
"""

from textwrap import dedent

from theorycheck import Claim

from ..lemmas.growth import GROWTH
from ..setting import GAP
from .plane import FRAME, Witness

_PLANE = ["a(t: real) = dot(w(t), e)", "b(t: real) = dot(w(t), f)"]

DRIFT = Claim(
    "forall t >= 0, diff(b(t), t) > 0 and 2*exp(b(t)) >= a(t)"
    " and diff(norm(w(t) - a(t)*e)^2, t) == 2*b(t)*diff(b(t), t)",
    id="drift",
    let=["e, f: vector", "w: real -> vector"],
    define=[
        *_PLANE,
        "P(t: real) = 1/(1 + exp(a(t)))",
        "Q(t: real) = 1/(1 + exp(a(t) + b(t)))",
    ],
    assume=[FRAME, "start: w(0) == 2*e", "ode: forall t >= 0, w'(t) == (P(t)*e + Q(t)*(e + f))/2"],
    proof="""
    have speeds: forall t >= 0, diff(a(t), t) == (P(t) + Q(t))/2 and diff(b(t), t) == Q(t)/2
        done by ode(t), frame
    have rises: forall t >= 0, diff(b(t), t) > 0
        done by speeds(t)
    have origin: a(0) == 2 and b(0) == 0 by start, frame
    have forall t >= 0, b(t) >= b(0) by rises
    have ahead: forall t >= 0, b(t) >= 0 by above, origin
    have forall t >= 0, diff(2*exp(b(t)) - a(t), t) >= 0
        have exp(b(t)) >= 1 by ahead(t), exp_tangent(b(t))
        have Q(t) <= P(t) and P(t) <= exp(b(t))*Q(t)
        done by above, speeds(t)
    have forall t >= 0, 2*exp(b(t)) - a(t) >= 2*exp(b(0)) - a(0)
    have keeps: forall t >= 0, 2*exp(b(t)) >= a(t)
        done by above(t), origin, exp_tangent(b(0))
    have forall t >= 0, diff(norm(w(t) - a(t)*e)^2, t) == 2*b(t)*diff(b(t), t)
        done by ode(t), frame
    done by above, keeps, rises
    """,
)

DRIFTING = Witness(N=2, k=1, eps=0, start="(2*e)", margin="2")

OUTWARD = DRIFTING.about(
    "norm(w_hat) == 1 and (forall t >= 0, diff(norm(h(t))^2, t) == 2*b(t)*diff(b(t), t) and diff(b(t), t) > 0"
    " and norm(h(t)) >= b(t)) and (forall c: real, eventually t, b(t) >= c and a(t) > 0)",
    id="outward",
    define=_PLANE,
    uses=[GROWTH, DRIFT],
    proof="""
    use growth by frame, solved, flow
    have field: forall t >= 0, w'(t) == (e/(1 + exp(a(t))) + (e + f)/(1 + exp(a(t) + b(t))))/2
        have norm(w(t)) > 0 by flow(t)
        have grad(L, w(t)) == -(e/(1 + exp(a(t))) + (e + f)/(1 + exp(a(t) + b(t))))/2
        done by above, flow(t)
    use drift by frame, flow, field
    have local: forall t >= 0, diff(norm(h(t))^2, t) == 2*b(t)*diff(b(t), t) and diff(b(t), t) > 0 \
            and norm(h(t)) >= b(t)
        have norm(h(t)) >= b(t) by frame, cauchy_schwarz(h(t), f)
        done by above, drift(t), frame
    obtain K: real with below: forall t >= 1, g*rho(t) >= log(t) - K by growth
    have forall c: real, eventually t, b(t) >= c and a(t) > 0
        fix c
        have late: eventually t, log(t) >= K + 2*exp(c)
        fix t
        have far: a(t) >= 2*exp(c) by late, below(t), frame
        have exp(b(t)) >= exp(c) by far, drift(t)
        done by above, far, exp_increasing(c, b(t))
    done by above, local, frame
    """,
)


def _refuted(show: str, lines: str) -> Claim:
    proof = f"let {_PLANE[0]}\nlet {_PLANE[1]}\nuse outward by frame, solved, flow\n{dedent(lines)}"
    return DRIFTING.refutes(show, proof, define=GAP[1:], uses=[OUTWARD])


_BULGE = "norm(h(t))^2/(rho(t) + sqrt(rho(t)^2 + norm(h(t))^2))"
_PULL = "dot(x[i] - eps*w(t)/norm(w(t)), h(t))"


def _unbounded(size: str, gauge: str, enough: str, lines: str = "") -> str:
    """Lines that deny size = O(gauge), since size > C·gauge once b(t) is at least `enough`."""
    return f"""
    have beyond: forall C: real, eventually t, {size} > C*abs({gauge})
        fix C
        have late: eventually t, b(t) >= {enough} and a(t) > 0 by outward({enough})
        fix t{lines}
    have forall C: real, not (eventually t, {size} <= C*abs({gauge}))
        have eventually t, {size} > C*abs({gauge}) by beyond(C)
    """


# Equations 47 and 50 bound the growth of ‖h‖² by something negative. These say only that it is not positive.
SHRINKS = _refuted(
    "eventually t, diff(norm(h(t))^2, t) <= 0",
    """
    have late: eventually t, b(t) >= 1 and a(t) > 0 by outward(1)
    have eventually t, diff(norm(h(t))^2, t) > 0
        done by late, outward(t)
    """,
)

BOUNDED = _refuted(
    "norm(h(t)) == O(1) as t -> oo", _unbounded("norm(h(t))", "1", "C + 1", "\n        done by late, outward(t)")
)

DECAYS = _refuted(
    "norm(h(t))^2 == O(log(t)^(-eps_star)) as t -> oo",
    _unbounded(
        "abs(norm(h(t))^2)",
        "log(t)^(-eps_star)",
        "abs(C) + 1",
        "\n        have norm(h(t)) >= abs(C) + 1 by late, outward(t)",
    ),
)

_REST = (
    f"sum(cases(dot(w_hat, x[i]) == 1, exp(-rho(t)*dot(u, x[i]) - dot(h(t), x[i]) + eps*rho(t))*{_PULL}*{_BULGE},"
    f" exp(-m(w(t), i))*{_PULL}), i, 1, N)"
)

REMAINDER = _refuted(
    f"eventually t, {_REST} <= 0",
    f"""
    have late: eventually t, b(t) >= 1 and a(t) > 0 by outward(1)
    have eventually t, {_REST} > 0
        have rho(t) > 0 and norm(h(t)) > 0 by late, outward(t)
        have bulge: {_BULGE} > 0
        have {_REST} == exp(-a(t) - b(t))*b(t)*{_BULGE} by frame
        done by above, bulge, late
    """,
)

_PLAIN_TERM = "exp(-(dot(u, x[i]) - eps)*rho(t))*(dot(u, x[i]) - eps)"
_EXPONENT = f"-rho(t)*dot(u, x[i]) + dot(h(t), x[i]) + eps*rho(t) + eps*{_BULGE}"
_TERM = f"exp({_EXPONENT})*(dot(u, x[i]) - eps)"
PLAIN, _THIRD = f"sum({_PLAIN_TERM}, i, 1, N)", f"sum({_TERM}, i, 1, N)"

DROPS_H = _refuted(
    f"{_THIRD} <= O({PLAIN}) as t -> oo",
    _unbounded(
        _THIRD,
        PLAIN,
        "2*C",
        f"""
        have forall i in 1..N, {_TERM} == exp(-a(t) + (i - 1)*b(t)) and {_PLAIN_TERM} == exp(-a(t))
            have share: dot(u, x[i]) == 1 and rho(t) == a(t) and dot(h(t), x[i]) == (i - 1)*b(t) by frame
            have first: {_EXPONENT} == -a(t) + (i - 1)*b(t) by share
            have second: -(dot(u, x[i]) - eps)*rho(t) == -a(t) by share
            done by share, first, second, exp_increasing({_EXPONENT}, -a(t) + (i - 1)*b(t)), \
                exp_increasing(-(dot(u, x[i]) - eps)*rho(t), -a(t))
        have sums: {_THIRD} == exp(-a(t))*(1 + exp(b(t))) and {PLAIN} == 2*exp(-a(t)) by above(1), above(2)
        done by sums, late, exp_tangent(b(t))""",
    ),
)
