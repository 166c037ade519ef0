"""Section 4.2, informally: a large radius leaves the classifier with low confidence at every point.

Reading: when ε is at least half the diameter, some bound below 1 holds for the confidence of w*, whatever the sizes of
the classes. It fails already when all raw points are at one place a: n of them in one class, and one in the other.
"""

from theorycheck import Claim, Finding

from .checkers import two_sets as tried
from .checkers.demonstrations import confidence
from .lemmas.two_sets import EXPONENTIAL, ON_A_LINE, UNION
from .setting import RADIUS

_AT_ONE_PLACE = [UNION[0], "L(v: vector, n: integer) = n*exp(-m(v, a)) + exp(-m(v, -a))"]
_LEAST = "(forall v: vector, L(w, n) <= L(v, n))"
# Definition 2's confidence is the sigmoid of |w·x|, so it stays below 1 exactly if that is bounded.
_BOUNDED = f"exists c: real, forall n: integer, forall w: vector, n >= 1 and {_LEAST} => abs(dot(w, a)) <= c"

SURE = Claim(
    f"not ({_BOUNDED})",
    id="sure",
    let=["e: vector"],
    define=["eps = 1", "a = 3*e", *_AT_ONE_PLACE],
    assume=["unit: norm(e) == 1"],
    uses=[ON_A_LINE],
    proof="""
    fix c
    obtain n: integer with many: n >= 4 and n > 2*exp(2*c)
        take ceil(2*exp(2*c)) + 4
    have log(n/2) > 0 by many, log_increasing(1, n/2)
    obtain r: real with size: r > 0 and exp(6*r) == n/2
        take log(n/2)/6
        done by above
    obtain w: vector with place: norm(w) == r and dot(w, e) == r
        take r*e
        done by unit, norm_scaling(r, e)
    use on_a_line with A = n, B = 1, a = 3, b = 3 by unit, size, place
    have 3*r > c by size, many, exp_increasing(6*r, 2*c)
    have abs(dot(w, a)) > c by above, place
    take n, w
    done by above, on_a_line, many
    """,
)

PRINTED = Claim(
    _BOUNDED,
    let=["a: vector", "eps: real"],
    define=_AT_ONE_PLACE,
    assume=["eps > 0"],
    uses=[SURE],
    proof="""
    refute in dimension 1 with a = 3*[1], eps = 1
    have norm([1]) == 1 by assumptions
    use sure with e = [1]
    """,
)

BALANCED = Claim(
    "L(zero_vector) <= L(w)",
    let=["N1: integer", "x, z: vector[N1]", "eps: real", "w: vector"],
    define=["N2 = N1", EXPONENTIAL, *UNION],
    assume=[*RADIUS, "between: forall i in 1..N1, forall j in 1..N1, norm(x[i] + z[j]) <= 2*eps"],
    proof="""
    have forall i in 1..N1, l(m(w, x[i])) + l(m(w, z[i])) >= 2  # pair each point with one of the other class
        have m(w, x[i]) + m(w, z[i]) <= 0 by between(i, i), cauchy_schwarz(w, x[i] + z[i])
        done by above, exp_tangent(-m(w, x[i])), exp_tangent(-m(w, z[i]))
    have sum(l(m(w, x[i])) + l(m(w, z[i])), i, 1, N1) >= 2*N1
    """,
)

FINDING = Finding(
    "low-confidence",
    "Section 4.2: with ε at least half the diameter, the confidence stays below a bound less than 1",
    PRINTED,
    uses=["theorem2"],
    checker=confidence,
    note="The confidence follows the ratio of the class sizes, as the bound under theorem2's repairs says.",
    repairs=[
        Finding(
            "low-confidence.balanced",
            "for classes of one size 0 is a minimiser, with confidence 1/2 everywhere",
            BALANCED,
            checker=tried.BALANCED,
        )
    ],
)
