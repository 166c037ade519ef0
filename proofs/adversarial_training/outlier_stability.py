"""Section 4.1.2: "‖X₁p₁‖ ≫ ‖X₂p₂‖ when N₁ ≫ N₂". One outlier can keep its share however many clean points there are."""

from theorycheck import Claim, Finding, Setting

from .checkers import two_sets as tried
from .checkers.copies import persistence
from .premises import EXPONENTIAL
from .section4 import ATTACK, FRAME, MINIMISER, OUTLIERS

# n copies of a clean point a, and one outlier b. The total loss has the minimisers of the mean.
COPIES = Setting(
    "copies",
    extends=ATTACK,
    without="attack",
    let="a, b: vector",
    define=[
        "L(v: vector, n: integer) = n*exp(-m(v, a)) + exp(-m(v, b))",
        "clean(v: vector, n: integer) = n*exp(-m(v, a))*norm(a)",
        "outlier(v: vector) = exp(-m(v, b))*norm(b)",
        "minimises(w: vector, n: integer) = forall v: vector, L(w, n) <= L(v, n)",
    ],
)

PERSISTS = Claim(
    "forall n: integer, n >= 1 => exists w: vector, minimises(w, n) and 2*outlier(w) > clean(w, n)",
    id="persists",
    title="Beside any number of copies of (4, 0), the outlier (0, 3/4) keeps over half their pull",
    setting=[COPIES, FRAME],
    define=["eps = 1", "a = 4*e", "b = 3/4*f"],
    proof="""
    fix n
    let u = (4*e + 3*f)/5  # the minimiser has this direction for every `n`
    have unit: norm(u) == 1 by frame
    obtain r: real with size: r > 0 and exp(11/4*r) == 4*n  # only its length grows
        take 4/11*log(4*n)
    obtain w: vector with place: norm(w) == r and dot(w, e) == 4/5*r and dot(w, f) == 3/5*r
        take r*u
        done by frame, unit, norm_scaling(r, u)
    have margins: m(w, a) == 11/5*r and m(w, b) == -11/20*r by place
    have exp(m(w, a) - m(w, b)) == exp(11/4*r) by margins
    have level: 4*n*exp(-m(w, a)) == exp(-m(w, b)) by above, size  # the outlier weighs four times all the copies
    have least: forall v: vector, L(w, n) <= L(v, n)  # each loss lies above its tangent at `w`
        have first: exp(-m(v, a)) >= exp(-m(w, a))*(1 + m(w, a) - m(v, a)) by exp_tangent(m(w, a) - m(v, a))
        have second: exp(-m(v, b)) >= exp(-m(w, b))*(1 + m(w, b) - m(v, b)) by exp_tangent(m(w, b) - m(v, b))
        have m(v, a) + 4*m(v, b) <= m(w, a) + 4*m(w, b) \\
            by margins, unit, cauchy_schwarz(v, u)  # with those weights the margins add up to `5*(dot(v, u) - norm(v))`
        have n*exp(-m(w, a))*(m(w, a) - m(v, a)) + exp(-m(w, b))*(m(w, b) - m(v, b)) >= 0 by above, level
        done by above, first, second
    have norm(a) == 4 and norm(b) == 3/4 by frame
    have 2*outlier(w) > clean(w, n) by above, level  # the ratio of the pulls is 3/4
    take w
    done by above, least
    """,
)

# The least that "≫" can mean: with enough copies, the clean points pull twice as hard as the outlier.
PRINTED = Claim(
    "exists K: integer, forall n: integer, forall w: vector,"
    " n >= 1 and n >= K and minimises(w, n) => 2*outlier(w) <= clean(w, n)",
    setting=COPIES,
    assume="norm(b) <= eps < norm(a)",
    uses=[PERSISTS],
    proof="""
    refute in dimension 2 with a = 4*[1, 0], b = 3/4*[0, 1], eps = 1
    have frame: norm([1, 0]) == 1 and norm([0, 1]) == 1 and dot([1, 0], [0, 1]) == 0 by assumptions
    use persists with e = [1, 0], f = [0, 1] by frame
    have sizes: norm(b) <= eps and eps < norm(a)  # so `a` is clean and `b` is an outlier
        have norm(a) == 4 and norm(b) == 3/4 by frame
    have never: not (exists K: integer, forall n: integer, forall w: vector, \\
            n >= 1 and n >= K and minimises(w, n) => 2*outlier(w) <= clean(w, n))
        fix K
        obtain n: integer with many: n >= 1 and n >= K  # however many copies are asked for
            take K*K + 1
        obtain w: vector with found: minimises(w, n) and 2*outlier(w) > clean(w, n) by persists(n)
        take n, w
        done by found, many
    done by never, sizes
    """,
)

REPAIRED = Claim(
    "sum(cases(m(w, x[i]) <= 0, 1, 0), i, 1, N1)/N1 <= 2*(N2/N1)^theta",
    setting=[MINIMISER, EXPONENTIAL, OUTLIERS],
    define="theta = (gamma - eps)/(gamma + R)",
    assume=["gamma > eps", "R >= 0", "N1 >= N2"],
    proof="""
    have N2/N1 > 0 and N2/N1 <= 1
    have log(N2/N1) <= 0 by above, log_tangent(N2/N1)
    obtain t: real with reach: t >= 0 and (gamma + R)*t == -log(N2/N1)  # compare `w` with `t*u`
        take -log(N2/N1)/(gamma + R)
        done by above
    let small = exp(-(gamma - eps)*t)
    have length: norm(t*u) == t by unit, norm_scaling(t, u)
    have forall i in 1..N1, l(m(t*u, x[i])) <= small  # there a clean point costs little
        have m(t*u, x[i]) >= (gamma - eps)*t by length, clean(i)
    have first: sum(l(m(t*u, x[i])), i, 1, N1) <= N1*small
    have forall i in 1..N2, l(m(t*u, z[i])) <= exp((R + eps)*t)  # and an outlier at most this
        have dot(u, z[i]) >= -R by unit, bounded(i), cauchy_schwarz(u, z[i])
        have m(t*u, z[i]) >= -(R + eps)*t by above, length
    have second: sum(l(m(t*u, z[i])), i, 1, N2) <= N2*exp((R + eps)*t)
    have exp(-(gamma + R)*t) == N2/N1 by reach, logarithm(N2/N1), exp_increasing(-(gamma + R)*t, log(N2/N1))
    have even: N2*exp((R + eps)*t) == N1*small  # `t` makes the two costs equal
    have forall i in 1..N1, cases(m(w, x[i]) <= 0, 1, 0) <= l(m(w, x[i]))  # a point without a margin costs at least 1
        done by exp_tangent(-m(w, x[i]))
    have count: sum(cases(m(w, x[i]) <= 0, 1, 0), i, 1, N1) <= sum(l(m(w, x[i])), i, 1, N1)
    have rest: sum(l(m(w, z[i])), i, 1, N2) >= 0
    have sum(l(m(w, x[i])), i, 1, N1) + sum(l(m(w, z[i])), i, 1, N2) \\
        <= sum(l(m(t*u, x[i])), i, 1, N1) + sum(l(m(t*u, z[i])), i, 1, N2) by least(t*u)  # the minimiser costs no more
    have sum(l(m(w, x[i])), i, 1, N1) <= N1*small + N2*exp((R + eps)*t) by above, first, second, rest
    have sum(l(m(w, x[i])), i, 1, N1) <= 2*N1*small by above, even
    have few: sum(cases(m(w, x[i]) <= 0, 1, 0), i, 1, N1) <= 2*N1*small by above, count
    have theta*log(N2/N1) == -(gamma - eps)*t by reach  # it remains to write `small` as a power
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
    note="For the loss exp(−s). More clean points lengthen w*, and so raise the weight of the outlier.",
    repairs=[
        Finding(
            "outlier-stability.share",
            "for the loss exp(−s) and N₁ ≥ N₂, at most a share 2(N₂/N₁)^θ of the clean points lose their margin",
            REPAIRED,
            checker=tried.OUTLIERS,
        )
    ],
)
