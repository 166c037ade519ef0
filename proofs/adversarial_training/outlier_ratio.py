"""Equation 15: bounds on ‖X₂p₂‖/‖X₁p₁‖, the outliers' share in the direction of w*."""

from theorycheck import Claim, Finding

from .setting import RADIUS, SHAPE
from .two_sets import AT_POINT, PULLS, SETS, UNION
from .two_sets_numerics import OnDraws, independent, outliers

# The upper bound divides by λmin(X₁ᵀX₁), the least value of ‖X₁q‖² on unit vectors q.
PRINTED = Claim(
    "sum(q[i]^2, i, 1, N1) > 0 => norm(sum(q[i]*x[i], i, 1, N1)) > 0",
    let=["N1: integer", "x: vector[N1]", "q: real[N1]", "u: vector", "eps: real"],
    assume=["eps > 0", "forall i in 1..N1, dot(u, x[i]) > eps*norm(u)"],
)


def _spectrum(k: int, points: str) -> str:
    size = f"sum(q[i]^2, i, 1, N{k})"
    image = f"norm(sum(q[i]*{points}[i], i, 1, N{k}))"
    return f"spectrum{k}: forall q: real[N{k}], low{k}*sqrt({size}) <= {image} <= high{k}*sqrt({size})"


# low and high are any bounds on the singular values, so also the roots of λmin and λmax.
INDEPENDENT = Claim(
    "low2*size2/(high1*size1) <= ratio and ratio <= high2*size2/(low1*size1)",
    let=[*SETS, "p1: real[N1]", "p2: real[N2]", "low1, high1, low2, high2: real"],
    define=[
        "size1 = sqrt(sum(p1[i]^2, i, 1, N1))",
        "size2 = sqrt(sum(p2[i]^2, i, 1, N2))",
        "pull1 = norm(sum(p1[i]*x[i], i, 1, N1))",
        "pull2 = norm(sum(p2[i]*z[i], i, 1, N2))",
        "ratio = pull2/pull1",
    ],
    assume=["low1 > 0", "low2 >= 0", "size1 > 0", _spectrum(1, "x"), _spectrum(2, "z")],
    proof="""
    have first: low1*size1 <= pull1 <= high1*size1 by spectrum1(p1)
    have second: low2*size2 <= pull2 <= high2*size2 by spectrum2(p2)
    have pull1 > 0 by first
    have high1 > 0 by first
    have below: low2*size2*pull1 <= pull2*high1*size1 by first, second
    have pull2*low1*size1 <= high2*size2*pull1 by first, second
    done by above, below
    """,
)

# Every p is negative, so total2/total1 is ‖p₂‖₁/‖p₁‖₁.
REPAIRED = Claim(
    "norm(pull2)/norm(pull1) <= R*total2/(gamma*total1)",
    let=[*AT_POINT, "l: real -> real", "u: vector", "gamma, R: real"],
    define=[*UNION, *PULLS],
    assume=[
        *RADIUS,
        *SHAPE,
        "gamma > 0",
        "unit: norm(u) == 1",
        "clean: forall i in 1..N1, dot(u, x[i]) >= gamma",
        "bounded: forall i in 1..N2, norm(z[i]) <= R",
    ],
    proof="""
    have forall i in 1..N1, p(x[i]) < 0 by shape
    have negative: total1 < 0
    have forall i in 1..N1, p(x[i])*dot(u, x[i]) <= gamma*p(x[i])
        done by clean(i), shape(m(w, x[i]))
    have dot(u, pull1) <= gamma*total1
    have first: norm(pull1) >= -gamma*total1 by above, unit, cauchy_schwarz(u, pull1)
    have norm(pull1) > 0 by first, negative
    have forall i in 1..N2, norm(p(z[i])*z[i]) <= -R*p(z[i])
        done by bounded(i), shape(m(w, z[i])), norm_scaling(p(z[i]), z[i])
    have sum(norm(p(z[i])*z[i]), i, 1, N2) <= -R*total2
    have second: norm(pull2) <= -R*total2 by above, sum_triangle(fn(i: integer, p(z[i])*z[i]), 1, N2)
    have -gamma*total1*norm(pull2) <= -R*total2*norm(pull1) by first, second, negative
    done by above, negative
    """,
)

FINDING = Finding(
    "outlier-ratio",
    "Equation 15: its upper bound has a value, that is, λmin(X₁ᵀX₁) > 0",
    PRINTED,
    equation=15,
    note="The bound divides by 0 whenever the clean points are linearly dependent, as they are if N₁ > d.",
    repairs=[
        Finding(
            "outlier-ratio.margin",
            "the ratio is at most R₂‖p₂‖₁/(γ₁‖p₁‖₁), for every N₁",
            REPAIRED,
            checker=OnDraws(outliers),
        ),
        Finding(
            "outlier-ratio.independent",
            "equation 15 holds if λmin(X₁ᵀX₁) > 0",
            INDEPENDENT,
            checker=OnDraws(independent),
        ),
    ],
)
