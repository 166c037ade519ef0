"""Equations 13 and 14: the gradient vanishes at a minimiser, provided that it is not the kink at 0."""

from theorycheck import Claim, Finding

from .checkers import two_sets as tried
from .lemmas.losses import CONVEX_LOSS
from .lemmas.two_sets import AT_POINT, EXPONENTIAL, LEAST, PULLS, UNION
from .setting import RADIUS, SHAPE

_GRADIENT = "(sum(p(x[i])*(x[i] - eps*w/norm(w)), i, 1, N1) + sum(p(z[i])*(z[i] - eps*w/norm(w)), i, 1, N2))/(N1 + N2)"

_EQUATIONS = f"{_GRADIENT} == 0 and eps*w/norm(w)*(total1 + total2) == pull1 + pull2"

# Both equations divide by ‖w*‖.
PRINTED = Claim(
    _EQUATIONS,
    let=[*AT_POINT, "u: vector"],
    define=[EXPONENTIAL, *UNION, *PULLS],
    assume=[*RADIUS, "clean: forall i in 1..N1, dot(u, x[i]) > eps*norm(u)", LEAST],
    proof="""
    refute as undefined in dimension 1 with N1 = 2, N2 = 1, x = fn(i: integer, [2]), z = fn(i: integer, [-4]), \
        eps = 1, w = [0], u = [1]
    have forall v: vector, 2*exp(norm(v) - dot(v, [2])) + exp(norm(v) - dot(v, [-4])) >= 3
        done by exp_tangent(norm(v) - dot(v, [2])), exp_tangent(norm(v) - dot(v, [-4]))
    done by above, assumptions
    """,
)

REARRANGED = Claim(
    "eps*w/norm(w)*(total1 + total2) == pull1 + pull2",
    let=AT_POINT,
    define=[EXPONENTIAL, *UNION, *PULLS],
    assume=["norm(w) > 0", f"vanishes: {_GRADIENT} == 0"],
    proof="done by vanishes",
)

AT_THE_KINK = Claim(
    "L(zero_vector) <= L(w)",
    let=[*AT_POINT, "l: real -> real"],
    define=[*UNION, "total = sum(x[i], i, 1, N1) + sum(z[i], i, 1, N2)"],
    assume=[*RADIUS, *SHAPE, "short: norm(total) <= (N1 + N2)*eps"],
    uses=[CONVEX_LOSS],
    proof="""
    use convex_loss
    have forall i in 1..N1, l(m(w, x[i])) >= l(0) + l'(0)*m(w, x[i])
        done by convex_loss(0, m(w, x[i]))
    have first: sum(l(m(w, x[i])), i, 1, N1) >= sum(l(0) + l'(0)*m(w, x[i]), i, 1, N1)
    have forall i in 1..N2, l(m(w, z[i])) >= l(0) + l'(0)*m(w, z[i])
        done by convex_loss(0, m(w, z[i]))
    have second: sum(l(m(w, z[i])), i, 1, N2) >= sum(l(0) + l'(0)*m(w, z[i]), i, 1, N2)
    have dot(w, total) <= (N1 + N2)*eps*norm(w) by short, cauchy_schwarz(w, total)  # the mean margin is not positive
    have l'(0)*(dot(w, total) - (N1 + N2)*eps*norm(w)) >= 0 by above, shape(0)
    done by above, first, second
    """,
)

REPAIRED = Claim(
    _EQUATIONS,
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
    "Equations 13 and 14: at the minimiser the gradient vanishes, so w* is a combination of the data",
    PRINTED,
    equation=13,
    uses=["gradient"],
    note="One outlier can make 0 the minimiser, where there is no gradient and no direction.",
    steps=[Finding("stationarity.14", "equation 14 follows from 13, for w* ≠ 0", REARRANGED, equation=14)],
    repairs=[
        Finding("stationarity.nonzero", "both equations hold if w* ≠ 0", REPAIRED, checker=tried.OUTLIERS),
        Finding("stationarity.zero", "0 is a minimiser if ‖mean xᵢ‖ ≤ ε", AT_THE_KINK, checker=tried.CENTRED),
    ],
)
