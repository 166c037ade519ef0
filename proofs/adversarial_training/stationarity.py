"""Equations 13 and 14: the gradient vanishes at a minimiser, provided that it is not the kink at 0."""

from theorycheck import Claim, Finding

from .setting import RADIUS, SHAPE
from .two_sets import AT_POINT, EXPONENTIAL, LEAST, PULLS, UNION
from .two_sets_numerics import OnDraws, outliers

_GRADIENT = "(sum(p(x[i])*(x[i] - eps*w/norm(w)), i, 1, N1) + sum(p(z[i])*(z[i] - eps*w/norm(w)), i, 1, N2))/(N1 + N2)"

# Both equations divide by ‖w*‖.
PRINTED = Claim(
    "norm(w) > 0",
    let=[*AT_POINT, "u: vector"],
    define=[EXPONENTIAL, *UNION],
    assume=[*RADIUS, "clean: forall i in 1..N1, dot(u, x[i]) > eps*norm(u)", LEAST],
    proof="""
    refute in dimension 1 with N1 = 2, N2 = 1, x = fn(i: integer, [2]), z = fn(i: integer, [-4]), eps = 1, \
        w = [0], u = [1]
    have forall v: vector, 2*exp(norm(v) - dot(v, [2])) + exp(norm(v) - dot(v, [-4])) >= 3
        done by exp_tangent(norm(v) - dot(v, [2])), exp_tangent(norm(v) - dot(v, [-4]))
    done by above, assumptions
    """,
)

REPAIRED = Claim(
    f"{_GRADIENT} == 0 and eps*w/norm(w)*(total1 + total2) == pull1 + pull2",
    let=[*AT_POINT, "l: real -> real"],
    define=[*UNION, *PULLS],
    assume=[*RADIUS, *SHAPE, LEAST, "norm(w) > 0"],
    proof=f"""
    have lowest: minimizer(L, w) by least, minimizer_definition(L, w)
    have smooth: differentiable(L, w)
    have flat: grad(L, w) == 0 by lowest, smooth, fermat(L, w)
    have grad(L, w) == {_GRADIENT}
    have vanishes: {_GRADIENT} == 0 by above, flat
    done by vanishes
    """,
)

FINDING = Finding(
    "stationarity",
    "Equations 13 and 14: w*/‖w*‖ has a value, and is a combination of the data",
    PRINTED,
    equation=13,
    note="One outlier can make 0 the minimiser, where there is no gradient and no direction.",
    repairs=[
        Finding(
            "stationarity.nonzero", "both equations hold if w* ≠ 0", REPAIRED, equation=14, checker=OnDraws(outliers)
        )
    ],
)
