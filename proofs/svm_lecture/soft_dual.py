"""The soft margin: slack makes every problem feasible, and changes the dual only by the bound α ≤ C."""

from theorycheck import Claim, Finding

from .lemmas import PENALTY
from .numerics import AtOptimum
from .optimum import OPTIMUM
from .setting import BALANCED, BOX, COST, DATA, LABELLED, SLACK, SOFT, SOFT_LOWEST, SOFT_SADDLE

FEASIBLE = Claim(
    "forall i in 1..n, m(zero_vector, 0, i) >= 1 - xi and xi >= 0",
    setting=DATA,
    define=["xi = 1"],
    proof="done  # every margin is then 0",
)

STATIONARY = Claim(
    "w == w_alpha and sum(alpha[i]*y[i], i, 1, n) == 0 and forall i in 1..n, C - alpha[i] - eta[i] == 0",
    id="stationary",
    title="where the Lagrangian is least, its derivatives vanish",
    setting=SOFT_LOWEST,
    proof="""
    have balanced: sum(alpha[i]*y[i], i, 1, n) == 0 by lowest(w, b + 1, xi), lowest(w, b - 1, xi)  # or `b` could move
    have norm(w - w_alpha)^2 <= 0 by lowest(w_alpha, b, xi)  # moving `w` there lowers `L` by half of this
    have weights: w == w_alpha by above, norm(w - w_alpha), norm_zero(w - w_alpha)  # points at distance 0 are equal
    have total: sum(rest(i)^2, i, 1, n) <= 0 by lowest(w, b, fn(i: integer, xi[i] - rest(i)))  # step downhill in `xi`
    have squares: forall i in 1..n, rest(i)^2 >= 0  # a square is never negative
    have forall j in 1..n, rest(j) == 0  # squares whose sum is at most 0 are all 0
        have rest(j)^2 <= 0 by total, squares, sum_member(fn(i: integer, rest(i)^2), 1, n, j)  # one term of the sum
    done by above, balanced, weights
    """,
)

PROGRAM = Claim(
    "L(w_alpha, b) == D",
    id="program",
    title="the slack drops out of the Lagrangian",
    setting=[SOFT, BALANCED],
    assume=["spent: forall i in 1..n, rest(i) == 0"],
    proof="""
    have sum(rest(i)*xi[i], i, 1, n) == 0 by spent  # this collects every term of `L` that has a slack in it
    done by above, balanced  # the term in `b` drops out too, and the rest expands to `D`
    """,
)

CAPPED = Claim(
    "forall i in 1..n, ((exists e: real, alpha[i] >= 0 and e >= 0 and C - alpha[i] - e == 0) <=> 0 <= alpha[i] <= C)",
    let=["n: integer", "alpha: real[n]", "C: real"],
    proof="""
    fix i
    have only: (exists e: real, alpha[i] >= 0 and e >= 0 and C - alpha[i] - e == 0) \\
        => 0 <= alpha[i] <= C  # `C - alpha[i]` is `e`, which is not negative
    have 0 <= alpha[i] <= C => exists e: real, alpha[i] >= 0 and e >= 0 and C - alpha[i] - e == 0  # the converse
        take C - alpha[i]  # the multiplier of the slack takes what is left of `C`
    done by above, only  # both directions hold
    """,
)

WEAK = Claim(
    "D <= P",
    setting=[SLACK, BOX],
    assume=["feasible: forall i in 1..n, m(w, b, i) >= 1 - xi[i] and xi[i] >= 0"],
    proof="""
    have forall i in 1..n, alpha[i]*(1 - m(w, b, i)) <= C*xi[i]  # compare point by point
        done by feasible(i), box(i)  # `1 - m(w, b, i) <= xi[i]`, and `0 <= alpha[i] <= C`
    have sum(alpha[i]*(1 - m(w, b, i)), i, 1, n) <= C*sum(xi[i], i, 1, n)  # add over the points
    done by above, balanced, norm(w - w_alpha)  # complete the square in `w`, and drop the square
    """,
)

SLACKNESS = Claim(
    """forall i in 1..n, m(w, b, i) >= 1 - xi[i] and xi[i] >= 0
    and alpha[i]*(1 - xi[i] - m(w, b, i)) == 0 and eta[i]*xi[i] == 0""",
    id="slackness",
    title="complementary slackness",
    setting=SOFT_SADDLE,
    uses=[PENALTY],
    proof="""
    let g(i: integer) = 1 - xi[i] - m(w, b, i)  # by how much the constraint on the margin is broken
    have forall a: real[n], (forall i in 1..n, a[i] >= 0) \\
        => sum(a[i]*g(i), i, 1, n) <= sum(alpha[i]*g(i), i, 1, n)  # `alpha` maximises its part of `L`
        have forall i in 1..n, a[i] >= 0 and eta[i] >= 0 by signs  # `a` and `eta` are multipliers too
        done by above, highest(a, eta)  # they do no better
    use penalty with p = alpha by above, signs  # so it sits on tight constraints
    have margins: forall i in 1..n, g(i) <= 0 and alpha[i]*g(i) == 0
    have forall e: real[n], (forall i in 1..n, e[i] >= 0) \\
        => sum(-e[i]*xi[i], i, 1, n) <= sum(-eta[i]*xi[i], i, 1, n)  # `eta` maximises its part too
        have forall i in 1..n, alpha[i] >= 0 and e[i] >= 0 by signs  # `alpha` and `e` are multipliers too
        done by above, highest(alpha, e)  # they do no better
    use penalty with p = eta, g = fn(i: integer, -xi[i]) by above, signs  # so it sits where there is no slack
    done by above, margins
    """,
)

NO_GAP = Claim(
    "D == P",
    setting=SOFT_SADDLE,
    uses=[STATIONARY, PROGRAM, SLACKNESS],
    proof="""
    have forall i in 1..n, alpha[i]*(1 - xi[i] - m(w, b, i)) - eta[i]*xi[i] == 0 by slackness  # both products are 0
    have value: L(w, b) == P  # so the sum in `L` vanishes
    use stationary  # the conditions for a minimum in `w`, `b` and `xi`
    use program  # under them the slack drops out
    done by above, value, stationary  # `w` is `w_alpha`
    """,
)

SUFFICIENT = Claim(
    """(forall v: vector, forall c: real, forall s: real[n], L(w, b)
    <= norm(v)^2/2 + C*sum(s[i], i, 1, n) + sum(alpha[i]*(1 - s[i] - m(v, c, i)) - eta[i]*s[i], i, 1, n))
    and (forall a, e: real[n], (forall i in 1..n, a[i] >= 0 and e[i] >= 0)
    => P + sum(a[i]*(1 - xi[i] - m(w, b, i)) - e[i]*xi[i], i, 1, n) <= L(w, b))""",
    id="sufficient",
    title="these conditions make a saddle point",
    setting=[SOFT, BALANCED],
    assume=[
        "weights: w == w_alpha",
        "spent: forall i in 1..n, rest(i) == 0",
        "feasible: forall i in 1..n, m(w, b, i) >= 1 - xi[i] and xi[i] >= 0",
        "idle: forall i in 1..n, alpha[i]*(1 - xi[i] - m(w, b, i)) - eta[i]*xi[i] == 0",
    ],
    uses=[PROGRAM],
    proof="""
    have least: L(w, b) == D by program, weights  # the slack drops out
    have lowest: forall v: vector, forall c: real, forall s: real[n], L(w, b) <= norm(v)^2/2 + C*sum(s[i], i, 1, n) \\
            + sum(alpha[i]*(1 - s[i] - m(v, c, i)) - eta[i]*s[i], i, 1, n)
        fix v, c, s
        have sum(rest(i)*s[i], i, 1, n) == 0 by spent  # so does any other slack
        done by above, least, balanced, norm(v - w_alpha)  # what is left is `D + norm(v - w_alpha)^2/2`
    have value: L(w, b) == P by idle  # every term of the sum is 0
    have highest: forall a, e: real[n], (forall i in 1..n, a[i] >= 0 and e[i] >= 0) \\
            => P + sum(a[i]*(1 - xi[i] - m(w, b, i)) - e[i]*xi[i], i, 1, n) <= L(w, b)
        fix a, e
        assume rival: forall i in 1..n, a[i] >= 0 and e[i] >= 0
        have forall i in 1..n, a[i]*(1 - xi[i] - m(w, b, i)) - e[i]*xi[i] <= 0 by rival, feasible  # no product is > 0
        have sum(a[i]*(1 - xi[i] - m(w, b, i)) - e[i]*xi[i], i, 1, n) <= 0  # add over the points
        done by above, value
    done by lowest, highest
    """,
)

EXISTS = Claim(
    """exists w: vector, exists b: real, exists xi, alpha, eta: real[n],
    (forall i in 1..n, alpha[i] >= 0 and eta[i] >= 0)
    and (forall v: vector, forall c: real, forall s: real[n],
    norm(w)^2/2 + sum(C*xi[i] + alpha[i]*(1 - xi[i] - m(w, b, i)) - eta[i]*xi[i], i, 1, n)
    <= norm(v)^2/2 + sum(C*s[i] + alpha[i]*(1 - s[i] - m(v, c, i)) - eta[i]*s[i], i, 1, n))
    and (forall a, e: real[n], (forall i in 1..n, a[i] >= 0 and e[i] >= 0)
    => sum(a[i]*(1 - xi[i] - m(w, b, i)) - e[i]*xi[i], i, 1, n)
    <= sum(alpha[i]*(1 - xi[i] - m(w, b, i)) - eta[i]*xi[i], i, 1, n))""",
    setting=[LABELLED, COST],
    assume=["C > 0"],
    uses=[OPTIMUM, SUFFICIENT],
    proof="""
    obtain alpha: real[n]; b: real from optimum  # maximise the dual in the box
    let w = sum(alpha[j]*y[j]*x[j], j, 1, n)  # the weights at which the Lagrangian is least
    let xi(i: integer) = max(0, 1 - m(w, b, i))  # the least slack that meets the constraints
    let eta(i: integer) = C - alpha[i]  # what is left of the cost
    have signs: forall i in 1..n, alpha[i] >= 0 and eta(i) >= 0 by optimum  # `alpha` is in the box
    have feasible: forall i in 1..n, m(w, b, i) >= 1 - xi(i) and xi(i) >= 0  # a maximum is at least each of its terms
    have idle: forall i in 1..n, alpha[i]*(1 - xi(i) - m(w, b, i)) - eta(i)*xi(i) == 0  # each product has a factor 0
        case m(w, b, i) > 1  # beyond the margin
            done by optimum(i)  # there is no weight and no slack
        case m(w, b, i) == 1  # on the margin there is no slack
        case m(w, b, i) < 1  # inside the margin
            done by optimum(i)  # the weight is `C`
    take w, b, xi, alpha, eta
    use sufficient by optimum, feasible, idle  # neither side can do better
    done by above, signs
    """,
)

_CHECK = AtOptimum(soft=True)

FINDING = Finding(
    "svm-soft-dual",
    "The soft-margin SVM: always feasible, with the box 0 ≤ α ≤ C in its dual",
    note="The primal problem is to minimise P = ‖w‖²/2 + C ∑ ξᵢ, subject to yᵢ(⟨w, xᵢ⟩ + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0. Its"
    " Lagrangian L has the multipliers α and η, and a saddle point, where w, b, ξ and η drop out. The derivative in b"
    " is −∑ αᵢyᵢ: the slide leaves out the sign, which is harmless where it is 0.",
    checker=_CHECK,
    parts=[
        Finding("svm-soft-dual.feasible", "w = 0, b = 0 and ξ = 1 meet the constraints", FEASIBLE),
        Finding("svm-soft-dual.saddle", "on all data L has a saddle point", EXISTS, checker=_CHECK),
        Finding("svm-soft-dual.stationary", "the three conditions at a saddle point", STATIONARY, checker=_CHECK),
        Finding("svm-soft-dual.program", "there the slack drops out of the Lagrangian", PROGRAM, checker=_CHECK),
        Finding("svm-soft-dual.box", "an η ≥ 0 exists just when α ≤ C", CAPPED),
        Finding("svm-soft-dual.weak", "no dual value in the box exceeds a primal one", WEAK, checker=_CHECK),
        Finding("svm-soft-dual.slackness", "only tight constraints have multipliers", SLACKNESS, checker=_CHECK),
        Finding("svm-soft-dual.no-gap", "at a saddle point the two values agree", NO_GAP, checker=_CHECK),
    ],
)
