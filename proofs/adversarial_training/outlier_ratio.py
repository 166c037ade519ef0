"""Equation 15: bounds on ‖X₂p₂‖/‖X₁p₁‖, the outliers' share in the direction of w*."""

from typing import Any

from theorycheck import Claim, Finding

from .checkers import two_sets as tried
from .lemmas.two_sets import AT_POINT, PULLS, SETS, UNION
from .setting import RADIUS, SHAPE


def _spectrum(k: int, points: str) -> str:
    size = f"sum(q[i]^2, i, 1, N{k})"
    image = f"norm(sum(q[i]*{points}[i], i, 1, N{k}))"
    return f"spectrum{k}: forall q: real[N{k}], low{k}*sqrt({size}) <= {image} <= high{k}*sqrt({size})"


_SPECTRAL: dict[str, Any] = {
    "let": [*SETS, "p1: real[N1]", "p2: real[N2]", "low1, high1, low2, high2: real"],
    "define": [
        "size1 = sqrt(sum(p1[i]^2, i, 1, N1))",
        "size2 = sqrt(sum(p2[i]^2, i, 1, N2))",
        "pull1 = norm(sum(p1[i]*x[i], i, 1, N1))",
        "pull2 = norm(sum(p2[i]*z[i], i, 1, N2))",
        "ratio = pull2/pull1",
    ],
}
_BOUNDS = "low2*size2/(high1*size1) <= ratio and ratio <= high2*size2/(low1*size1)"


def _reached(bound: str, points: str) -> str:
    k = bound[-1]
    return f"exists q: real[N{k}], sum(q[i]^2, i, 1, N{k}) == 1 and norm(sum(q[i]*{points}[i], i, 1, N{k})) == {bound}"


# low and high are the extreme singular values: they bound ‖Xq‖/‖q‖, and are reached. The clean points 3 and 4 on a
# line leave low1 = 0.
PRINTED = Claim(
    _BOUNDS,
    **_SPECTRAL,
    assume=[
        "(forall i in 1..N1, p1[i] < 0) and (forall i in 1..N2, p2[i] < 0)",
        _spectrum(1, "x"),
        _spectrum(2, "z"),
        *(_reached(f"{end}{k}", points) for k, points in ((1, "x"), (2, "z")) for end in ("low", "high")),
    ],
    proof=f"""
    refute as undefined in dimension 1 with N1 = 2, N2 = 1, x = fn(i: integer, (i + 2)*[1]), z = fn(i: integer, [-1]), \
        p1 = fn(i: integer, -1), p2 = fn(i: integer, -1), low1 = 0, high1 = 5, low2 = 1, high2 = 1
    have unit: norm([1]) == 1 by assumptions
    have {_spectrum(1, "x")}
        have norm(sum(q[i]*x[i], i, 1, N1))^2 <= 25*sum(q[i]^2, i, 1, N1) by unit
    have {_spectrum(2, "z")}
        have norm(sum(q[i]*z[i], i, 1, N2))^2 == sum(q[i]^2, i, 1, N2) by unit
    have least: {_reached("low1", "x")}
        take fn(i: integer, (11 - 7*i)/5)
    have most: {_reached("high1", "x")}
        take fn(i: integer, (i + 2)/5)
        done by unit
    have unit2: {_reached("low2", "z")}
        take fn(i: integer, 1)
        done by unit
    have sizes: size1 > 7/5 and size2 == 1 and pull1 == 7 and pull2 == 1 by unit
    have low2*size2/(high1*size1) <= ratio and low1*size1 == 0
    done by above, unit2, sizes, least, most, spectrum1, spectrum2
    """,
)

# Here low and high are any bounds on the singular values.
INDEPENDENT = Claim(
    _BOUNDS,
    **_SPECTRAL,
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
    "Equation 15: bounds on ‖X₂p₂‖/‖X₁p₁‖ from the extreme eigenvalues",
    PRINTED,
    equation=15,
    note="The bound divides by 0 whenever the clean points are linearly dependent, as they are if N₁ > d.",
    repairs=[
        Finding(
            "outlier-ratio.margin",
            "the ratio is at most R₂‖p₂‖₁/(γ₁‖p₁‖₁), for every N₁",
            REPAIRED,
            checker=tried.OUTLIERS,
        ),
        Finding(
            "outlier-ratio.independent",
            "equation 15 holds if λmin(X₁ᵀX₁) > 0",
            INDEPENDENT,
            checker=tried.INDEPENDENT,
        ),
    ],
)
