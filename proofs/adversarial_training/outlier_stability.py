"""Section 4.1.2: "‖X₁p₁‖ ≫ ‖X₂p₂‖ when N₁ ≫ N₂". One outlier can keep its share however many clean points there are."""

from theorycheck import Claim, Finding

from .checkers import two_sets as tried
from .checkers.demonstrations import persistence
from .lemmas.two_sets import AT_POINT, EXPONENTIAL, LEAST, UNION
from .setting import RADIUS

_COPIES = [
    UNION[0],
    "L(v: vector, n: integer) = n*exp(-m(v, a)) + exp(-m(v, b))",  # the total has the minimisers of the mean
    "clean(v: vector, n: integer) = n*exp(-m(v, a))*norm(a)",
    "outlier(v: vector) = exp(-m(v, b))*norm(b)",
]
_FADES = (
    "exists K: integer, forall n: integer, forall w: vector,"
    " n >= 1 and n >= K and (forall v: vector, L(w, n) <= L(v, n)) => 2*outlier(w) <= clean(w, n)"
)

# The minimiser points along (4e + 3f)/5 for every n, and the ratio stays at 3/4.
PERSISTS = Claim(
    "forall n: integer, n >= 1 => exists w: vector,"
    " (forall v: vector, L(w, n) <= L(v, n)) and 2*outlier(w) > clean(w, n)",
    id="persists",
    let=["e, f: vector"],
    define=["eps = 1", "a = 4*e", "b = 3/4*f", *_COPIES],
    assume=["frame: norm(e) == 1 and norm(f) == 1 and dot(e, f) == 0"],
    proof="""
    fix n
    let u = (4*e + 3*f)/5
    have unit: norm(u) == 1 by frame
    obtain r: real with size: r > 0 and exp(11/4*r) == 4*n
        take 4/11*log(4*n)
    obtain w: vector with place: norm(w) == r and dot(w, e) == 4/5*r and dot(w, f) == 3/5*r
        take r*u
        done by frame, unit, norm_scaling(r, u)
    have margins: m(w, a) == 11/5*r and m(w, b) == -11/20*r by place
    have exp(m(w, a) - m(w, b)) == exp(11/4*r) by margins
    have level: 4*n*exp(-m(w, a)) == exp(-m(w, b)) by above, size
    have least: forall v: vector, L(w, n) <= L(v, n)
        have first: exp(-m(v, a)) >= exp(-m(w, a))*(1 + m(w, a) - m(v, a)) by exp_tangent(m(w, a) - m(v, a))
        have second: exp(-m(v, b)) >= exp(-m(w, b))*(1 + m(w, b) - m(v, b)) by exp_tangent(m(w, b) - m(v, b))
        have m(v, a) + 4*m(v, b) <= m(w, a) + 4*m(w, b) by margins, unit, cauchy_schwarz(v, u)
        have n*exp(-m(w, a))*(m(w, a) - m(v, a)) + exp(-m(w, b))*(m(w, b) - m(v, b)) >= 0 by above, level
        done by above, first, second
    have norm(a) == 4 and norm(b) == 3/4 by frame
    have 2*outlier(w) > clean(w, n) by above, level
    take w
    done by above, least
    """,
)

# The least that "≫" can mean: with enough copies of a clean point a, they pull twice as hard as one outlier b.
PRINTED = Claim(
    _FADES,
    let=["a, b: vector", "eps: real"],
    define=_COPIES,
    assume=["norm(b) <= eps < norm(a)"],
    uses=[PERSISTS],
    proof=f"""
    refute in dimension 2 with a = 4*[1, 0], b = 3/4*[0, 1], eps = 1
    have frame: norm([1, 0]) == 1 and norm([0, 1]) == 1 and dot([1, 0], [0, 1]) == 0 by assumptions
    use persists with e = [1, 0], f = [0, 1] by frame
    have sizes: norm(b) <= eps and eps < norm(a)
        have norm(a) == 4 and norm(b) == 3/4 by frame
    have never: not ({_FADES})
        fix K
        obtain n: integer with many: n >= 1 and n >= K
            take K*K + 1
        obtain w: vector with found: (forall v: vector, L(w, n) <= L(v, n)) and 2*outlier(w) > clean(w, n) \
            by persists(n)
        take n, w
        done by found, many
    done by never, sizes
    """,
)

REPAIRED = Claim(
    "sum(cases(m(w, x[i]) <= 0, 1, 0), i, 1, N1)/N1 <= 2*(N2/N1)^theta",
    let=[*AT_POINT, "u: vector", "gamma, R: real"],
    define=[EXPONENTIAL, *UNION, "theta = (gamma - eps)/(gamma + R)"],
    assume=[
        *RADIUS,
        "gamma > eps",
        "R >= 0",
        "N1 >= N2",
        "unit: norm(u) == 1",
        "clean: forall i in 1..N1, dot(u, x[i]) >= gamma",
        "bounded: forall i in 1..N2, norm(z[i]) <= R",
        LEAST,
    ],
    proof="""
    have N2/N1 > 0 and N2/N1 <= 1
    have log(N2/N1) <= 0 by above, log_tangent(N2/N1)
    obtain t: real with reach: t >= 0 and (gamma + R)*t == -log(N2/N1)
        take -log(N2/N1)/(gamma + R)
        done by above
    let small = exp(-(gamma - eps)*t)
    have length: norm(t*u) == t by unit, norm_scaling(t, u)
    have forall i in 1..N1, l(m(t*u, x[i])) <= small
        have m(t*u, x[i]) >= (gamma - eps)*t by length, clean(i)
    have first: sum(l(m(t*u, x[i])), i, 1, N1) <= N1*small
    have forall i in 1..N2, l(m(t*u, z[i])) <= exp((R + eps)*t)
        have dot(u, z[i]) >= -R by unit, bounded(i), cauchy_schwarz(u, z[i])
        have m(t*u, z[i]) >= -(R + eps)*t by above, length
    have second: sum(l(m(t*u, z[i])), i, 1, N2) <= N2*exp((R + eps)*t)
    have exp(-(gamma + R)*t) == N2/N1 by reach, logarithm(N2/N1), exp_increasing(-(gamma + R)*t, log(N2/N1))
    have even: N2*exp((R + eps)*t) == N1*small  # t makes the two costs equal
    have forall i in 1..N1, cases(m(w, x[i]) <= 0, 1, 0) <= l(m(w, x[i]))
        done by exp_tangent(-m(w, x[i]))
    have count: sum(cases(m(w, x[i]) <= 0, 1, 0), i, 1, N1) <= sum(l(m(w, x[i])), i, 1, N1)
    have rest: sum(l(m(w, z[i])), i, 1, N2) >= 0
    have sum(l(m(w, x[i])), i, 1, N1) + sum(l(m(w, z[i])), i, 1, N2) \
        <= sum(l(m(t*u, x[i])), i, 1, N1) + sum(l(m(t*u, z[i])), i, 1, N2) by least(t*u)
    have sum(l(m(w, x[i])), i, 1, N1) <= N1*small + N2*exp((R + eps)*t) by above, first, second, rest
    have sum(l(m(w, x[i])), i, 1, N1) <= 2*N1*small by above, even
    have few: sum(cases(m(w, x[i]) <= 0, 1, 0), i, 1, N1) <= 2*N1*small by above, count
    have theta*log(N2/N1) == -(gamma - eps)*t by reach
    have exp(theta*log(N2/N1)) == small by above, exp_increasing(theta*log(N2/N1), -(gamma - eps)*t)
    have (N2/N1)^theta == small by above, power(N2/N1, theta)
    done by above, few
    """,
)

FINDING = Finding(
    "outlier-stability",
    "Section 4.1.2: enough clean points outweigh the outliers, ‖X₁p₁‖ ≫ ‖X₂p₂‖",
    PRINTED,
    uses=["stationarity", "outlier-ratio"],
    checker=persistence,
    note="For the loss exp(−u). More clean points lengthen w*, and so raise the weight of the outlier.",
    repairs=[
        Finding(
            "outlier-stability.share",
            "at most a share 2(N₂/N₁)^θ of the clean points lose their margin",
            REPAIRED,
            checker=tried.OUTLIERS,
        )
    ],
)
