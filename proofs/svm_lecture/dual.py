"""The hard-margin dual: from the min–max form, through the saddle point, to a quadratic program in α."""

from theorycheck import Claim, Finding

from .numerics import AtOptimum
from .setting import BALANCED, BOTH, FEASIBLE, HARD, LOWEST, MARGIN, PRIMAL, SADDLE, SIGNS, lagrangian

MAXIMUM = Claim(
    f"L(w, b) <= norm(w)^2/2 and exists a: real[n], (forall i in 1..n, a[i] >= 0) and {lagrangian('w', 'b', 'a')}"
    " == norm(w)^2/2",
    let=BOTH,
    define=HARD,
    assume=[SIGNS, FEASIBLE],
    proof=f"""
    have forall i in 1..n, alpha[i]*(1 - m(w, b, i)) <= 0 by signs, feasible  # one factor is ≥ 0, the other ≤ 0
    have below: L(w, b) <= norm(w)^2/2  # add these terms to `norm(w)^2/2`
    have exists a: real[n], (forall i in 1..n, a[i] >= 0) and {lagrangian("w", "b", "a")} == norm(w)^2/2
        take fn(i: integer, 0)  # with every multiplier 0, the sum vanishes
    done by above, below  # the bound holds, and is reached
    """,
)

UNBOUNDED = Claim(
    f"exists a: real[n], (forall i in 1..n, a[i] >= 0) and {lagrangian('w', 'b', 'a')} > M",
    id="unbounded",
    let=[*PRIMAL, "j: integer", "M: real"],
    define=[MARGIN],
    assume=["1 <= j <= n", "broken: m(w, b, j) < 1"],
    proof="""
    let excess(i: integer) = max(0, 1 - m(w, b, i))  # by how much constraint `i` is broken
    let S = sum(excess(i)*(1 - m(w, b, i)), i, 1, n)  # what the sum gains if these are the multipliers
    have terms: forall i in 1..n, excess(i)*(1 - m(w, b, i)) >= 0  # each term is 0 or a square
    have excess(j)*(1 - m(w, b, j)) > 0 by broken  # the broken constraint gives a positive one
    have S > 0 by above, terms, sum_member(fn(i: integer, excess(i)*(1 - m(w, b, i))), 1, n, j)
    obtain t: real with large: t >= 0 and t*S > M  # a positive gain can be scaled past any bound
        take (abs(M) + 1)/S  # then `t*S == abs(M) + 1`
    take fn(i: integer, t*excess(i))  # push on each constraint as far as it is broken
    done by large  # the Lagrangian is then `norm(w)^2/2 + t*S`
    """,
)

GRADIENTS = Claim(
    "grad(L(w, b), w) == w - combination and diff(L(w, b), b) == -sum(alpha[i]*y[i], i, 1, n)", let=BOTH, define=HARD
)

# The Lagrangian with its square completed, from which the rest is read off.
SQUARE = Claim(
    "forall v: vector, forall c: real, L(v, c) == D + norm(v - combination)^2/2 - c*sum(alpha[i]*y[i], i, 1, n)",
    id="square",
    let=["n: integer", "x: vector[n]", "y, alpha: real[n]"],
    define=HARD,
    proof="done  # expand both sides, and collect the terms in `v` and in `c`",
)

COINCIDE = Claim(
    "w == v",
    id="coincide",
    let=["w, v: vector"],
    assume=["close: norm(w - v)^2 <= 0"],
    proof="""
    have norm(w - v)^2 >= 0 by norm(w - v)  # a square is never negative
    have dot(w - v, w - v) == 0 by above, close  # it is squeezed from both sides
    done by above, norm_zero(w - v)
    """,
)

STATIONARY = Claim(
    "w == combination and sum(alpha[i]*y[i], i, 1, n) == 0",
    id="stationary",
    let=BOTH,
    define=HARD,
    assume=[LOWEST],
    uses=[COINCIDE],
    proof="""
    have balanced: sum(alpha[i]*y[i], i, 1, n) == 0 by lowest(w, b + 1), lowest(w, b - 1)  # else a new `b` lowers `L`
    have norm(w - combination)^2 <= 0 by lowest(combination, b)  # else moving `w` there lowers `L` by half of this
    use coincide with v = combination  # points at distance 0 are equal
    have w == combination
    done by above, balanced  # both conditions hold
    """,
)

PROGRAM = Claim("L(combination, b) == D", let=BOTH, define=HARD, assume=[BALANCED], proof="done by balanced  # expand")

WEAK = Claim(
    "D <= norm(w)^2/2",
    let=BOTH,
    define=HARD,
    assume=[FEASIBLE, SIGNS, BALANCED],
    uses=[SQUARE],
    proof="""
    use square  # complete the square in `w`
    have forall i in 1..n, alpha[i]*(1 - m(w, b, i)) <= 0 by signs, feasible  # one factor is ≥ 0, the other ≤ 0
    have L(w, b) <= norm(w)^2/2  # add these terms to `norm(w)^2/2`
    done by above, square(w, b), balanced, norm(w - combination)  # `L(w, b)` is `D` plus a square
    """,
)

SLACKNESS = Claim(
    "forall i in 1..n, m(w, b, i) >= 1 and alpha[i]*(1 - m(w, b, i)) == 0",
    id="slackness",
    let=BOTH,
    define=HARD,
    assume=SADDLE,
    uses=[UNBOUNDED],
    proof=f"""
    have feasible: forall j in 1..n, m(w, b, j) >= 1  # a broken constraint would let the multipliers raise `L`
        assume m(w, b, j) < 1  # aim for a contradiction
        use unbounded with M = L(w, b)  # the Lagrangian then has no upper bound
        obtain a: real[n] with (forall i in 1..n, a[i] >= 0) and {lagrangian("w", "b", "a")} > L(w, b)
        done by above, highest(a)  # but no multipliers do better than `alpha`
    have terms: forall i in 1..n, alpha[i]*(m(w, b, i) - 1) >= 0 by signs, feasible  # neither factor is negative
    have total: sum(alpha[i]*(m(w, b, i) - 1), i, 1, n) <= 0 by highest(fn(i: integer, 0))  # try all multipliers 0
    have forall j in 1..n, alpha[j]*(1 - m(w, b, j)) == 0  # terms ≥ 0 whose sum is ≤ 0 are all 0
        done by total, terms, terms(j), sum_member(fn(i: integer, alpha[i]*(m(w, b, i) - 1)), 1, n, j)
    done by above, feasible  # these are the two halves of the claim
    """,
)

NO_GAP = Claim(
    "D == norm(w)^2/2",
    let=BOTH,
    define=HARD,
    assume=SADDLE,
    uses=[SQUARE, STATIONARY, SLACKNESS],
    proof="""
    use square  # complete the square in `w`
    use stationary  # the conditions for a minimum in `w` and `b`
    use slackness  # the conditions for a maximum in `alpha`
    have value: L(w, b) == norm(w)^2/2 by slackness  # every term of the sum is 0
    have norm(w - combination)^2 == 0 by stationary  # the square vanishes
    done by above, value, square(w, b), stationary  # only `D` is left of the completed square
    """,
)

FINDING = Finding(
    "svm-dual",
    "The hard-margin SVM: its min–max form, its dual and its support vectors",
    note="As in the lecture, a saddle point is taken as given. The core finds one for each instance tried.",
    parts=[
        Finding("svm-dual.feasible", "under the constraints, max over α is ‖w‖²/2", MAXIMUM),
        Finding("svm-dual.infeasible", "if one is broken, max over α is infinite", UNBOUNDED),
        Finding("svm-dual.gradients", "the derivatives of the Lagrangian", GRADIENTS),
        Finding("svm-dual.stationary", "at a saddle point w = Σαyx and Σαy = 0", STATIONARY, checker=AtOptimum()),
        Finding("svm-dual.program", "there the Lagrangian is the dual objective", PROGRAM, checker=AtOptimum()),
        Finding("svm-dual.weak", "no dual value exceeds a primal one", WEAK, checker=AtOptimum()),
        Finding("svm-dual.slackness", "only points on the margin have α > 0", SLACKNESS, checker=AtOptimum()),
        Finding("svm-dual.no-gap", "at a saddle point the two values agree", NO_GAP, checker=AtOptimum()),
    ],
)
