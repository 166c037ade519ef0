"""The hard-margin dual: from the min–max form, through the saddle point, to a quadratic program in α."""

from theorycheck import Claim, Finding

from .lemmas import PENALTY
from .numerics import AtOptimum
from .optimum import UNCAPPED
from .setting import BALANCED, CLASSIFIER, FEASIBLE, HARD, LOWEST, SADDLE, SEPARABLE, SIGNS

MAXIMUM = Claim(
    "L(w, b) <= norm(w)^2/2 and ((forall i in 1..n, alpha[i] == 0) => L(w, b) == norm(w)^2/2)",
    setting=[HARD, SIGNS, FEASIBLE],
    proof="""
    have forall i in 1..n, alpha[i]*(1 - m(w, b, i)) <= 0 by signs, feasible  # one factor is ≥ 0, the other ≤ 0
    done  # add these terms to `norm(w)^2/2`; with no multipliers there is nothing to add
    """,
)

UNBOUNDED = Claim(
    "exists a: real[n], (forall i in 1..n, a[i] >= 0) and norm(w)^2/2 + sum(a[i]*(1 - m(w, b, i)), i, 1, n) > M",
    setting=CLASSIFIER,
    let=["j: integer", "M: real"],
    assume=["1 <= j <= n", "broken: m(w, b, j) < 1"],
    proof="""
    let t = (abs(M) + 1)/(1 - m(w, b, j))  # positive, since constraint `j` is broken
    have large: t >= 0 and t*(1 - m(w, b, j)) > M by broken  # the product is `abs(M) + 1`
    have sum((t if i == j else 0)*(1 - m(w, b, i)), i, 1, n) == t*(1 - m(w, b, j)) \\
        by sum_single(fn(i: integer, (t if i == j else 0)*(1 - m(w, b, i))), 1, n, j)  # only one term is not 0
    take fn(i: integer, t if i == j else 0)  # push on the broken constraint alone
    done by above, large  # `norm(w)^2/2` only adds to that
    """,
)

GRADIENTS = Claim(
    "grad(L(w, b), w) == w - w_alpha and diff(L(w, b), b) == -sum(alpha[i]*y[i], i, 1, n)",
    setting=HARD,
    proof="done  # differentiate term by term: but for `norm(w)^2/2`, each is linear in `w` and in `b`",
)

SQUARE = Claim(
    "forall v: vector, forall c: real, L(v, c) == D + norm(v - w_alpha)^2/2 - c*sum(alpha[i]*y[i], i, 1, n)",
    id="square",
    title="the Lagrangian with its square completed",
    setting=HARD,
    proof="done  # expand both sides, and collect the terms in `v` and in `c`",
)

STATIONARY = Claim(
    "w == w_alpha and sum(alpha[i]*y[i], i, 1, n) == 0",
    id="stationary",
    title="where the Lagrangian is least, its derivatives vanish",
    setting=LOWEST,
    proof="""
    have balanced: sum(alpha[i]*y[i], i, 1, n) == 0 \\
        by lowest(w, b + 1), lowest(w, b - 1)  # otherwise another `b` would lower `L`
    have norm(w - w_alpha)^2 <= 0 by lowest(w_alpha, b)  # moving `w` there lowers `L` by half of this
    done by above, balanced, norm(w - w_alpha), norm_zero(w - w_alpha)  # points at distance 0 are equal
    """,
)

PROGRAM = Claim(
    "L(w_alpha, b) == D",
    setting=[HARD, BALANCED],
    proof="done by balanced  # expand: the terms in `b` cancel, and `norm(w_alpha)^2` is the double sum",
)

WEAK = Claim(
    "D <= norm(w)^2/2",
    setting=[HARD, SIGNS, FEASIBLE, BALANCED],
    uses=[SQUARE],
    proof="""
    have terms: forall i in 1..n, alpha[i]*(1 - m(w, b, i)) <= 0 by signs, feasible  # one factor is ≥ 0, the other ≤ 0
    have L(w, b) == D + norm(w - w_alpha)^2/2 by square(w, b), balanced  # complete the square
    have lower: D <= L(w, b) by above, norm(w - w_alpha)  # drop the square
    have L(w, b) <= norm(w)^2/2 by terms  # add the terms to `norm(w)^2/2`
    done by above, lower
    """,
)

SLACKNESS = Claim(
    "forall i in 1..n, m(w, b, i) >= 1 and alpha[i]*(1 - m(w, b, i)) == 0",
    id="slackness",
    title="complementary slackness",
    setting=SADDLE,
    uses=[PENALTY],
    proof="""
    use penalty with p = alpha, g = fn(i: integer, 1 - m(w, b, i)) by signs, highest  # `alpha` maximises the sum in `L`
    """,
)

NO_GAP = Claim(
    "D == norm(w)^2/2",
    setting=SADDLE,
    uses=[SQUARE, STATIONARY, SLACKNESS],
    proof="""
    have value: L(w, b) == norm(w)^2/2 by slackness  # every term of the sum is 0
    have L(w, b) == D by square(w, b), stationary  # only `D` is left of the completed square
    done by above, value
    """,
)

SUFFICIENT = Claim(
    """(forall v: vector, forall c: real, L(w, b) <= L(v, c)) and (forall a: real[n], (forall i in 1..n, a[i] >= 0)
    => sum(a[i]*(1 - m(w, b, i)), i, 1, n) <= sum(alpha[i]*(1 - m(w, b, i)), i, 1, n))""",
    id="sufficient",
    title="these conditions make a saddle point",
    setting=[HARD, FEASIBLE, BALANCED],
    assume=["weights: w == w_alpha", "idle: forall i in 1..n, alpha[i]*(1 - m(w, b, i)) == 0"],
    uses=[SQUARE],
    proof="""
    have least: L(w, b) == D by square(w, b), weights, balanced  # the square vanishes at `w`
    have lowest: forall v: vector, forall c: real, L(w, b) <= L(v, c)
        fix v, c
        done by least, square(v, c), balanced, norm(v - w_alpha)  # elsewhere it is not negative
    have value: sum(alpha[i]*(1 - m(w, b, i)), i, 1, n) == 0 by idle  # every term is 0
    have highest: forall a: real[n], (forall i in 1..n, a[i] >= 0) \\
            => sum(a[i]*(1 - m(w, b, i)), i, 1, n) <= sum(alpha[i]*(1 - m(w, b, i)), i, 1, n)
        fix a
        assume rival: forall i in 1..n, a[i] >= 0
        have forall i in 1..n, a[i]*(1 - m(w, b, i)) <= 0 by rival, feasible  # one factor is ≥ 0, the other ≤ 0
        done by above, value  # add over the points
    done by lowest, highest
    """,
)

EXISTS = Claim(
    """exists w: vector, exists b: real, exists alpha: real[n], (forall i in 1..n, alpha[i] >= 0)
    and (forall v: vector, forall c: real, norm(w)^2/2 + sum(alpha[i]*(1 - m(w, b, i)), i, 1, n)
    <= norm(v)^2/2 + sum(alpha[i]*(1 - m(v, c, i)), i, 1, n))
    and (forall a: real[n], (forall i in 1..n, a[i] >= 0)
    => sum(a[i]*(1 - m(w, b, i)), i, 1, n) <= sum(alpha[i]*(1 - m(w, b, i)), i, 1, n))""",
    setting=SEPARABLE,
    uses=[UNCAPPED, SUFFICIENT],
    proof="""
    obtain alpha: real[n]; b: real from uncapped  # maximise the dual
    let w = sum(alpha[j]*y[j]*x[j], j, 1, n)  # the weights at which the Lagrangian is least
    take w, b, alpha
    use sufficient by uncapped  # no other classifier lowers the Lagrangian, and no other multipliers raise it
    done by above, uncapped
    """,
)

_CHECK = AtOptimum()

FINDING = Finding(
    "svm-dual",
    "The hard-margin SVM: its min–max form, its dual and its support vectors",
    note="The primal problem is to minimise ‖w‖²/2 over w and b, subject to m(w, b, i) = yᵢ(⟨w, xᵢ⟩ + b) ≥ 1 for each"
    " point xᵢ and its label yᵢ = ±1. A multiplier αᵢ ≥ 0 for each constraint makes it the min–max of a Lagrangian"
    " L. That has a saddle point, where w and b drop out. The dual is left: maximise D over α ≥ 0, subject to"
    " ∑ αᵢyᵢ = 0.",
    checker=_CHECK,
    parts=[
        Finding("svm-dual.feasible", "under the constraints, the greatest L over α is ‖w‖²/2", MAXIMUM, checker=_CHECK),
        Finding("svm-dual.infeasible", "if a constraint is broken, L has no upper bound in α", UNBOUNDED),
        Finding("svm-dual.saddle", "on separable data L has a saddle point", EXISTS, checker=_CHECK),
        Finding("svm-dual.gradients", "the derivatives of the Lagrangian", GRADIENTS, checker=_CHECK),
        Finding("svm-dual.stationary", "at a saddle point both vanish", STATIONARY, checker=_CHECK),
        Finding("svm-dual.program", "there the Lagrangian is the dual objective", PROGRAM, checker=_CHECK),
        Finding("svm-dual.weak", "no dual value exceeds a primal one", WEAK, checker=_CHECK),
        Finding(
            "svm-dual.slackness",
            "only points on the margin, the support vectors, have α > 0",
            SLACKNESS,
            checker=_CHECK,
        ),
        Finding("svm-dual.no-gap", "at a saddle point the two values agree", NO_GAP, checker=_CHECK),
    ],
)
