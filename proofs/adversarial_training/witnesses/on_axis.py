"""A flow that starts next to ŵ. Equations 31 to 33 bound it by ‖ŵ − w(0)‖, as if ŵ were a minimiser.

The one point is 3e, ε = 1, and ‖ŵ − w(0)‖ = 1/100. The flow keeps to the axis, and exp(margin) grows at a bounded rate.
"""

from textwrap import dedent, indent

from theorycheck import Claim

from .plane import Witness

ON_AXIS = Witness(N=1, k=3, eps=1, start="(103/300*e)", margin="2/3")

LINEAR = ON_AXIS.about(
    "norm(w_hat - w(0)) == 1/100 and g == 2"
    " and forall t >= 0, m(w(t), 1) == 2*norm(w(t)) and exp(m(w(t), 1)) <= 3 + 4*t",
    id="linear",
    proof="""
    let P(t) = 1/(1 + exp(m(w(t), 1)))
    let H(t) = norm(w(t))^2 - dot(w(t), e)^2
    have field: forall t >= 0, norm(w(t)) > 0 and w'(t) == P(t)*(3*e - w(t)/norm(w(t)))
        have norm(w(t)) > 0 by flow(t)
        have grad(L, w(t)) == -P(t)*(3*e - w(t)/norm(w(t)))
        done by above, flow(t)
    have forall t >= 0, diff(H(t), t) <= 0
        have wide: H(t) >= 0 by frame, cauchy_schwarz(w(t), e)
        have norm(w(t)) > 0 by field(t)
        have diff(H(t), t) == -2*P(t)*H(t)/norm(w(t)) by field(t), frame
        done by above, wide
    have flat: forall t >= 0, H(t) <= H(0)
    have origin: w(0) == 103/300*e by flow
    have begins: norm(w(0)) == 103/300 and dot(w(0), e) == 103/300 by origin, frame
    have axis: forall t >= 0, dot(w(t), e) == norm(w(t))
        have dot(w(t), e) > 0 by flow(t, 1)
        done by above, flat(t), begins, frame, cauchy_schwarz(w(t), e)
    have forall t >= 0, diff(exp(m(w(t), 1)), t) <= 4
        have norm(w(t)) > 0 by field(t)
        have diff(exp(m(w(t), 1)), t) == 4*exp(m(w(t), 1))*P(t) by field(t), axis(t), frame
    have grows: forall t >= 0, exp(m(w(t), 1)) <= exp(m(w(0), 1)) + 4*t
    have first: exp(m(w(0), 1)) <= exp(1) by begins, exp_increasing(m(w(0), 1), 1)
    have exp(1) <= 3
    have linear: forall t >= 0, m(w(t), 1) == 2*norm(w(t)) and exp(m(w(t), 1)) <= 3 + 4*t by above, first, grows, axis
    have norm(w_hat - w(0)) == 1/100 and g == 2 by begins, frame
    done by above, linear
    """,
)


def _refuted(bound: str, denial: str, lines: str) -> Claim:
    """A bound for all large t, whose `denial` holds for all large t."""
    proof = f"use linear by frame, solved, flow\nhave eventually t, {denial}\n{indent(dedent(lines), '    ')}"
    return ON_AXIS.refutes(f"eventually t, {bound}", proof, uses=[LINEAR])


_FAR = "N*norm(w_hat - w(0))"
_BELOW = """
    have exp(m(w(t), 1)) < 50*t by linear(t)
    have small: m(w(t), 1) < log(50*t) by above, log_increasing(exp(m(w(t), 1)), 50*t)
    have log(50*t) == log(50) + log(t) by log_product(50, t)
    have early: m(w(t), 1) < log(50) + log(t) by above, small"""

LOSS_BOUND = _refuted(
    f"l(m(w(t), 1)) <= {_FAR}/(2*t)",
    f"l(m(w(t), 1)) > {_FAR}/(2*t)",
    """
    have m(w(t), 1) > 0 by flow(t, 1)
    have large: l(m(w(t), 1)) >= exp(-m(w(t), 1))/2 by above, tail(m(w(t), 1))
    have exp(m(w(t), 1)) <= 7*t by linear(t)
    have exp(-m(w(t), 1)) >= 1/(7*t)
    done by above, large, linear
    """,
)

MARGIN_BOUND = _refuted(
    f"log(2*C1/({_FAR})) + log(t) <= m(w(t), 1)",
    f"log(2*C1/({_FAR})) + log(t) > m(w(t), 1)",
    f"""{_BELOW}
    have log(50) <= log(2*C1/({_FAR})) by linear, log_increasing(50, 2*C1/({_FAR}))
    done by above, early
    """,
)

NORM_BOUND = _refuted(
    f"(log(C1/({_FAR})) + log(t))/g <= norm(w(t))",
    f"(log(C1/({_FAR})) + log(t))/g > norm(w(t))",
    f"""{_BELOW}
    have log(50) <= log(C1/({_FAR})) by linear, log_increasing(50, C1/({_FAR}))
    done by above, early, linear, linear(t)
    """,
)
