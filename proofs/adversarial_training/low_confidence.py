"""Section 4.2, informally: under a large radius the confidence at each point is lower than after standard training.

Reading: Definition 2's confidence is the sigmoid of |w·x|, so that is what is compared. The loss and the radius are
those of Theorem 2, and both objectives have a minimiser.
"""

from theorycheck import Claim, Finding, Setting

from .checkers import two_sets as tried
from .checkers.copies import confidence
from .lemmas.two_places import TWO_PLACES
from .lemmas.two_sets import LINE, ON_A_LINE
from .premises import EXPONENTIAL
from .section4 import ATTACK, CLASSIFIER, MINIMISER, RAW, STANDARD

PRINTED = Claim(
    "abs(dot(w, x[k])) <= abs(dot(w0, x[k]))",
    setting=[RAW, STANDARD],
    uses=[TWO_PLACES],
    proof="""
    refute in dimension 2 with N1 = 3, N2 = 2, k = 1, eps = 1, \\
        x = fn(i: integer, 7*[1, 0] + (1 + 3*(i - 2)*(i - 3))/4*[0, 1]), \\
        z = fn(i: integer, -7*[1, 0] - (13 - 6*i)/4*[0, 1])
    have norm([1, 0]) == 1 and norm([0, 1]) == 1 and dot([1, 0], [0, 1]) == 0 by assumptions
    use two_places with e = [1, 0], f = [0, 1]
    obtain w: vector with attacked: dot(w, x[1]) > 0 and forall v: vector, L(w) <= L(v) by two_places
    obtain w0: vector with plain: dot(w0, x[1]) == 0 and forall v: vector, L0(w0) <= L0(v) by two_places
    take w, w0
    have abs(dot(w, x[1])) > abs(dot(w0, x[1])) by attacked, plain  # at the tie, only the attack takes a side
    done by above, attacked, plain, two_places
    """,
)

SHORTER = Claim(
    "norm(w) <= norm(w0)",
    setting=[MINIMISER, STANDARD, EXPONENTIAL],
    assume="eps > 0",
    proof="""
    have factor: forall v: vector, L(v) == exp(eps*norm(v))*L0(v)  # the attack is a penalty on the length
    have positive: L0(w0) > 0
    have exp(eps*norm(w))*L0(w0) <= exp(eps*norm(w))*L0(w) by standard(w)  # `w0` fits the points best
    have exp(eps*norm(w))*L0(w0) <= exp(eps*norm(w0))*L0(w0) \\
        by above, least(w0), factor(w), factor(w0)  # yet with the penalty `w` does no worse
    have exp(eps*norm(w)) <= exp(eps*norm(w0)) by above, positive
    have eps*norm(w) <= eps*norm(w0) by above, exp_increasing(eps*norm(w0), eps*norm(w))  # so its penalty is no greater
    """,
)

# All raw points are at one place a: n of them in one class, and one in the other.
ONE_PLACE = Setting(
    "one place",
    extends=ATTACK,
    without="attack",
    let="a: vector",
    define=[
        "L(v: vector, n: integer) = n*exp(-m(v, a)) + exp(-m(v, -a))",
        "minimises(w: vector, n: integer) = forall v: vector, L(w, n) <= L(v, n)",
    ],
)

SURE = Claim(
    "not (exists c: real, forall n: integer, forall w: vector, n >= 1 and minimises(w, n) => abs(dot(w, a)) <= c)",
    id="sure",
    title="As one class outgrows the other, the confidence tends to 1",
    setting=[ONE_PLACE, LINE],
    define=["eps = 1", "a = 3*e"],
    uses=[ON_A_LINE],
    proof="""
    fix c
    obtain n: integer with many: n >= 4 and n > 2*exp(2*c)  # enough points to pass the bound `c`
        take ceil(2*exp(2*c)) + 4
    have log(n/2) > 0 by many, log_increasing(1, n/2)
    obtain r: real with size: r > 0 and exp(6*r) == n/2  # where the pulls are level
        take log(n/2)/6
        done by above
    use on_a_line with A = n, B = 1, a = 3, b = 3 by unit, size
    obtain w: vector with found: norm(w) == r and dot(w, e) == r and minimises(w, n)
    have 3*r > c by size, many, exp_increasing(6*r, 2*c)
    have abs(dot(w, a)) > c by above, found
    take n, w
    done by above, found, many
    """,
)

BOUNDED = Claim(
    "exists c: real, forall n: integer, forall w: vector, n >= 1 and minimises(w, n) => abs(dot(w, a)) <= c",
    setting=ONE_PLACE,
    assume="eps > 0",
    uses=[SURE],
    proof="""
    refute in dimension 1 with a = 3*[1], eps = 1
    have norm([1]) == 1 by assumptions
    use sure with e = [1]
    """,
)

BALANCED = Claim(
    "L(zero_vector) <= L(w)",
    setting=[CLASSIFIER, EXPONENTIAL],
    assume=["even: N2 == N1", "between: forall i in 1..N1, forall j in 1..N2, norm(x[i] + z[j]) <= 2*eps"],
    proof="""
    have forall i in 1..N1, l(m(w, x[i])) + l(m(w, z[i])) >= 2  # pair each point with one of the other class
        have m(w, x[i]) + m(w, z[i]) <= 0 by even, between(i, i), cauchy_schwarz(w, x[i] + z[i])  # their balls overlap
        done by above, exp_tangent(-m(w, x[i])), exp_tangent(-m(w, z[i]))  # and `exp(-s) >= 1 - s`
    have sum(l(m(w, x[i])) + l(m(w, z[i])), i, 1, N1) >= 2*N1  # which is what the points cost at 0
    done by above, even
    """,
)

FINDING = Finding(
    "low-confidence",
    "Section 4.2: with ε at least half the diameter, the confidence at each point is at most standard training's",
    PRINTED,
    uses=["theorem2"],
    checker=tried.OVERLAPPING,
    note="It fails where standard training leaves a tie: the attack shortens w*, but also turns it.",
    readings=[
        Finding(
            "low-confidence.bounded",
            "one bound below 1 holds for the confidence, whatever the sizes of the classes",
            BOUNDED,
            checker=confidence,
            note="The paper does not claim this. The confidence follows the ratio of the class sizes.",
        )
    ],
    repairs=[
        Finding(
            "low-confidence.shorter",
            "for the loss exp(−s) and any ε > 0, w* is no longer than the minimiser of standard training",
            SHORTER,
            checker=tried.OVERLAPPING,
        ),
        Finding(
            "low-confidence.balanced",
            "for that loss and classes of one size, 0 is a minimiser, with confidence 1/2 everywhere",
            BALANCED,
            checker=tried.BALANCED,
        ),
    ],
)
