"""Theorem 2 (equation 16): the confidence of w* when ε is at least half the diameter of the data.

x is the class k and z the other, both folded. So the distance between raw points of two classes is ‖xᵢ + zⱼ‖.
"""

from collections.abc import Sequence
from typing import Any

from theorycheck import Claim, Finding

from .checkers import two_sets as tried
from .lemmas.two_sets import AT_POINT, EXPONENTIAL, LEAST, ON_A_LINE, UNION
from .setting import RADIUS, unlabelled

_WITHIN = [
    "within1: forall i in 1..N1, forall j in 1..N1, norm(x[i] - x[j]) <= 2*eps",
    "within2: forall i in 1..N2, forall j in 1..N2, norm(z[i] - z[j]) <= 2*eps",
]
_RAW = [*_WITHIN, "between: forall i in 1..N1, forall j in 1..N2, norm(x[i] + z[j]) <= 2*eps"]
_FOLDED = [*_WITHIN, "between: forall i in 1..N1, forall j in 1..N2, norm(x[i] - z[j]) <= 2*eps"]
_INSEPARABLE = "forall v: vector, (exists i in 1..N1, dot(v, x[i]) <= 0) or (exists i in 1..N2, dot(v, z[i]) <= 0)"

# The maximum over each ball is written out, as `objective` allows.
_FIRST = (
    "dot(w, x[k]) >= eps*norm(w)"
    " => exp(abs(dot(w, x[k])) - eps*norm(w)) <= sum(exp(-m(w, z[j]) + eps*norm(w)), j, 1, N2)/N2"
)
_SECOND = (
    "dot(w, x[k]) <= -eps*norm(w) and (forall j in 1..N2, dot(w, z[j]) >= 0)"
    " => exp(abs(dot(w, x[k]))) <= sum(exp(-dot(w, z[j]) - eps*norm(w)), j, 1, N2)/N2"
)


def _about(show: str, diameter: Sequence[str], **rest: Any) -> Claim:
    return Claim(
        show,
        let=[*AT_POINT, "k: integer"],
        define=[EXPONENTIAL, *UNION],
        assume=[*RADIUS, "1 <= k <= N1", *diameter, f"mixed: {_INSEPARABLE}", LEAST],
        **rest,
    )


RAW_FIRST = _about(
    _FIRST,
    _RAW,
    proof="""
    assume dot(w, x[k]) >= eps*norm(w)
    have size: abs(dot(w, x[k])) == dot(w, x[k])
    have forall j in 1..N2, exp(abs(dot(w, x[k])) - eps*norm(w)) <= exp(-m(w, z[j]) + eps*norm(w))
        have dot(w, x[k] + z[j]) <= 2*eps*norm(w) by between(k, j), cauchy_schwarz(w, x[k] + z[j])
        have abs(dot(w, x[k])) - eps*norm(w) <= -m(w, z[j]) + eps*norm(w) by above, size
    have N2*exp(abs(dot(w, x[k])) - eps*norm(w)) <= sum(exp(-m(w, z[j]) + eps*norm(w)), j, 1, N2)
    """,
)

RAW_SECOND = _about(
    _SECOND,
    _RAW,
    uses=[ON_A_LINE],
    proof=f"""
    refute in dimension 1 with N1 = 1, N2 = 3, k = 1, x = fn(i: integer, [-3]), z = fn(i: integer, [3]), eps = 1
    have unit: norm([1]) == 1 by assumptions
    obtain r: real with size: r > 0 and exp(6*r) == 3/2
        take log(3/2)/6
    obtain w: vector with place: norm(w) == r and dot(w, [1]) == r
        take r*[1]
        done by unit, norm_scaling(r, [1])
    take w
    use on_a_line with A = 3, B = 1, a = 3, b = 3, e = [1] by unit, size, place
    have value: forall v: vector, 4*L(v) == 3*exp(norm(v) - 3*dot(v, [1])) + exp(norm(v) + 3*dot(v, [1]))
    have least: forall v: vector, L(w) <= L(v)
        done by on_a_line(v), value(w), value(v)
    have mixed: {_INSEPARABLE}
        case dot(v, [1]) <= 0
            have exists i in 1..N2, dot(v, z[i]) <= 0
                take 1
        case dot(v, [1]) > 0
            have exists i in 1..N1, dot(v, x[i]) <= 0
                take 1
    have near: {" and ".join(f"({line})" for line in unlabelled(_RAW))} by assumptions
    have small: exp(-dot(w, z[1]) - eps*norm(w)) < 1 by place, exp_increasing(-dot(w, z[1]) - eps*norm(w), 0)
    have exp(abs(dot(w, x[k]))) >= 1 by exp_tangent(abs(dot(w, x[k])))
    have fails: not ({_SECOND}) by above, small, place
    done by least, mixed, near, fails
    """,
)

FOLDED_FIRST = _about(
    _FIRST,
    _FOLDED,
    uses=[ON_A_LINE],
    proof=f"""
    refute in dimension 1 with N1 = 2, N2 = 1, k = 1, x = fn(i: integer, [15/4 - 2*i]), z = fn(i: integer, [7/4]), \
        eps = 1
    have unit: norm([1]) == 1 by assumptions
    obtain r: real with size: r > 0 and exp(2*r) == 6/5
        take log(6/5)/2
    obtain w: vector with place: norm(w) == r and dot(w, [1]) == r
        take r*[1]
        done by unit, norm_scaling(r, [1])
    take w
    use on_a_line with A = 2, B = 1, a = 7/4, b = 1/4, e = [1] by unit, size, place
    have value: forall v: vector, 3*L(v) == 2*exp(norm(v) - 7/4*dot(v, [1])) + exp(norm(v) + dot(v, [1])/4)
        done by sum_last(fn(i: integer, l(m(v, x[i]))), 1, 2), sum_last(fn(i: integer, l(m(v, x[i]))), 1, 1), \
            sum_empty(fn(i: integer, l(m(v, x[i]))), 1, 0)
    have least: forall v: vector, L(w) <= L(v)
        done by on_a_line(v), value(w), value(v)
    have mixed: {_INSEPARABLE}
        case dot(v, [1]) <= 0
            have exists i in 1..N1, dot(v, x[i]) <= 0
                take 1
        case dot(v, [1]) > 0
            have exists i in 1..N1, dot(v, x[i]) <= 0
                take 2
    have near: {" and ".join(f"({line})" for line in unlabelled(_FOLDED))} by assumptions
    let right = -m(w, z[1]) + eps*norm(w)
    have right < abs(dot(w, x[k])) - eps*norm(w) by place
    have exp(right) < exp(abs(dot(w, x[k])) - eps*norm(w)) \
        by above, exp_increasing(right, abs(dot(w, x[k])) - eps*norm(w))
    have fails: not ({_FIRST}) by above, place
    done by least, mixed, near, fails
    """,
)

FOLDED_SECOND = _about(
    _SECOND,
    _FOLDED,
    proof="""
    assume dot(w, x[k]) <= -eps*norm(w)
    have cheap: sum(l(m(w, x[i])), i, 1, N1) + sum(l(m(w, z[i])), i, 1, N2) <= N1 + N2 by least(zero_vector)
    have near1: forall i in 1..N1, m(w, x[i]) <= 0
        done by within1(i, k), cauchy_schwarz(w, x[i] - x[k])
    have near2: forall i in 1..N2, m(w, z[i]) <= 0
        done by between(k, i), cauchy_schwarz(w, x[k] - z[i])
    have terms: forall i in 1..N1, l(m(w, x[i])) - 1 >= 0
        done by near1(i), exp_tangent(-m(w, x[i]))
    have forall i in 1..N2, l(m(w, z[i])) >= 1
        done by near2(i), exp_tangent(-m(w, z[i]))
    have sum(l(m(w, z[i])), i, 1, N2) >= N2
    have l(m(w, x[k])) <= 1 by above, cheap, terms, sum_member(fn(i: integer, l(m(w, x[i])) - 1), 1, N1, k)
    have m(w, x[k]) >= 0 by above, exp_tangent(-m(w, x[k]))
    have flat: eps*norm(w) == 0 and dot(w, x[k]) == 0  # no other case is left
    have forall j in 1..N2, exp(abs(dot(w, x[k]))) <= exp(-dot(w, z[j]) - eps*norm(w))
        have abs(dot(w, x[k])) <= -dot(w, z[j]) - eps*norm(w) by flat, near2(j)
    have N2*exp(abs(dot(w, x[k]))) <= sum(exp(-dot(w, z[j]) - eps*norm(w)), j, 1, N2)
    """,
)

CONFIDENCE = _about(
    "dot(w, x[k]) <= eps*norm(w) + log((N1 + N2)/N2) and -dot(w, x[k]) <= eps*norm(w) + log((N1 + N2)/N1)",
    _RAW,
    proof="""
    let s = dot(w, x[k])
    have cheap: sum(l(m(w, x[i])), i, 1, N1) + sum(l(m(w, z[i])), i, 1, N2) <= N1 + N2 by least(zero_vector)
    have signs: sum(l(m(w, x[i])), i, 1, N1) >= 0 and sum(l(m(w, z[i])), i, 1, N2) >= 0
    have forall j in 1..N2, exp(s - eps*norm(w)) <= l(m(w, z[j]))
        have s - eps*norm(w) <= -m(w, z[j]) by between(k, j), cauchy_schwarz(w, x[k] + z[j])
    have N2*exp(s - eps*norm(w)) <= sum(l(m(w, z[i])), i, 1, N2)
    have exp(s - eps*norm(w)) <= (N1 + N2)/N2 by above, cheap, signs
    have right: s - eps*norm(w) <= log((N1 + N2)/N2) by above, log_increasing(exp(s - eps*norm(w)), (N1 + N2)/N2)
    have forall j in 1..N1, exp(-s - eps*norm(w)) <= l(m(w, x[j]))
        have -s - eps*norm(w) <= -m(w, x[j]) by within1(j, k), cauchy_schwarz(w, x[j] - x[k])
    have N1*exp(-s - eps*norm(w)) <= sum(l(m(w, x[i])), i, 1, N1)
    have exp(-s - eps*norm(w)) <= (N1 + N2)/N1 by above, cheap, signs
    have -s - eps*norm(w) <= log((N1 + N2)/N1) by above, log_increasing(exp(-s - eps*norm(w)), (N1 + N2)/N1)
    done by above, right
    """,
)

# It holds for every w, and whatever the sign of w·x.
OVERLAP = Claim(
    "l(-dot(w, a) + eps*norm(w)) <= l(dot(w, b) - eps*norm(w))",
    let=["w, a, b: vector", "eps: real"],
    define=[EXPONENTIAL],
    assume=["between: norm(a + b) <= 2*eps"],
    proof="""
    have dot(w, a) - eps*norm(w) <= eps*norm(w) - dot(w, b) by between, cauchy_schwarz(w, a + b)
    """,
)

FOLDED_CONFIDENCE = _about(
    "abs(dot(w, x[k])) <= eps*norm(w) + log(N1 + N2)",
    _FOLDED,
    proof="""
    have cheap: sum(l(m(w, x[i])), i, 1, N1) + sum(l(m(w, z[i])), i, 1, N2) <= N1 + N2 by least(zero_vector)
    have signs: sum(l(m(w, x[i])), i, 1, N1) >= 0 and sum(l(m(w, z[i])), i, 1, N2) >= 0
    have first: forall j in 1..N1, m(w, x[j]) >= -log(N1 + N2)  # no one point can cost more than all do at w = 0
        have l(m(w, x[j])) <= sum(l(m(w, x[i])), i, 1, N1)
        have l(m(w, x[j])) <= N1 + N2 by above, cheap, signs
        done by above, log_increasing(l(m(w, x[j])), N1 + N2)
    have second: forall j in 1..N2, m(w, z[j]) >= -log(N1 + N2)
        have l(m(w, z[j])) <= sum(l(m(w, z[i])), i, 1, N2)
        have l(m(w, z[j])) <= N1 + N2 by above, cheap, signs
        done by above, log_increasing(l(m(w, z[j])), N1 + N2)
    have dot(w, x[k]) <= eps*norm(w) + log(N1 + N2)  # x[k] is within 2ε of a point that w gets wrong
        case exists i in 1..N1, dot(w, x[i]) <= 0
            obtain j: integer with wrong: 1 <= j <= N1 and dot(w, x[j]) <= 0
            done by wrong, first(j), within1(k, j), cauchy_schwarz(w, x[k] - x[j])
        case exists i in 1..N2, dot(w, z[i]) <= 0
            obtain j: integer with wrong: 1 <= j <= N2 and dot(w, z[j]) <= 0
            done by wrong, second(j), between(k, j), cauchy_schwarz(w, x[k] - z[j])
        done by above, mixed(w)
    done by above, first(k)
    """,
)

_BOTH = (
    "forall j in 1..N2, dot(w, x[k]) >= eps*norm(w) and dot(w, z[j]) >= eps*norm(w)"
    " => N2*l(-abs(dot(w, x[k])) + eps*norm(w)) + N1*l(-abs(dot(w, z[j])) + eps*norm(w)) <= (N1 + N2)*l(0)"
)

BOTH_CLASSES = _about(
    _BOTH,
    _RAW,
    proof=f"""
    have {_BOTH}
        let a = abs(dot(w, x[k])) - eps*norm(w)
        let b = abs(dot(w, z[j])) - eps*norm(w)
        have a == 0 and b == 0 by between(k, j), cauchy_schwarz(w, x[k] + z[j])  # the balls leave no room for more
        have l(-a) == 1 and l(-b) == 1 by above, exp_increasing(a, 0), exp_increasing(b, 0)
    """,
)

# It is said to follow from the triangle inequality alone, so it is read of every w.
TRIANGLE = Claim(
    "l(dot(w, a)) <= l(-dot(w, b) - eps*norm(w))",
    let=["w, a, b: vector", "eps: real"],
    define=[EXPONENTIAL],
    assume=["norm(a + b) <= 2*eps", "dot(w, a) <= -eps*norm(w)", "dot(w, b) >= 0"],
)

_CHECK = tried.OVERLAPPING

FINDING = Finding(
    "theorem2",
    "Theorem 2: with ε at least half the diameter, the confidence of w* is bounded",
    equation=16,
    uses=["objective"],
    note="The diameter is read over the raw points. Over the folded points it is the other branch that fails.",
    parts=[
        Finding(
            "theorem2.first", "the branch for a point classified correctly", RAW_FIRST, equation=55, checker=_CHECK
        ),
        Finding("theorem2.second", "the branch for a point classified wrongly", RAW_SECOND),
    ],
    steps=[
        Finding("theorem2.54", "a point of the other class has at least this loss", OVERLAP, equation=54),
        Finding("theorem2.56", "the bound for a sure point in each class", BOTH_CLASSES, equation=56, checker=_CHECK),
        Finding(
            "theorem2.57",
            "the triangle inequality for a point classified wrongly",
            TRIANGLE,
            equation=57,
            note="It gives 2ε‖w‖, not ε‖w‖.",
        ),
    ],
    readings=[
        Finding("theorem2.folded-first", "the first branch, with the diameter of the points y·x", FOLDED_FIRST),
        Finding(
            "theorem2.folded-second", "the second branch, with that diameter", FOLDED_SECOND, checker=tried.CROWDED
        ),
    ],
    repairs=[
        Finding(
            "theorem2.confidence",
            "|w*·x| ≤ ε‖w*‖ + log(N/M), where the class not predicted has M points",
            CONFIDENCE,
            checker=_CHECK,
        ),
        Finding(
            "theorem2.folded-confidence",
            "with the diameter of the points y·x, |w*·x| ≤ ε‖w*‖ + log N",
            FOLDED_CONFIDENCE,
            checker=tried.CROWDED,
        ),
    ],
)
