"""The soft margin: slack makes every problem feasible, and changes the dual only by the bound α ≤ C."""

from theorycheck import Claim, Finding

from .dual import COINCIDE
from .numerics import AtOptimum
from .setting import BALANCED, BOTH, DATA, DUAL, MARGIN, SIGNS


def _lagrangian(v: str, c: str, s: str) -> str:
    return (
        f"norm({v})^2/2 + C*sum({s}[i], i, 1, n) - sum(alpha[i]*(m({v}, {c}, i) + {s}[i] - 1), i, 1, n)"
        f" - sum(eta[i]*{s}[i], i, 1, n)"
    )


_LET = [*BOTH, "xi, eta: real[n]", "C: real"]
_DEFINE = [*DUAL, f"L(v: vector, c: real) = {_lagrangian('v', 'c', 'xi')}", "rest(i: integer) = C - alpha[i] - eta[i]"]
_LOWEST = f"lowest: forall v: vector, forall c: real, forall s: real[n], L(w, b) <= {_lagrangian('v', 'c', 's')}"

FEASIBLE = Claim("forall i in 1..n, m(zero_vector, 0, i) >= 1 - xi and xi >= 0", let=DATA, define=[MARGIN, "xi = 1"])

STATIONARY = Claim(
    "w == combination and sum(alpha[i]*y[i], i, 1, n) == 0 and forall i in 1..n, C - alpha[i] - eta[i] == 0",
    let=_LET,
    define=_DEFINE,
    assume=[_LOWEST],
    uses=[COINCIDE],
    proof="""
    have balanced: sum(alpha[i]*y[i], i, 1, n) == 0 by lowest(w, b + 1, xi), lowest(w, b - 1, xi)  # else `b` could move
    have norm(w - combination)^2 <= 0 by lowest(combination, b, xi)  # else moving `w` there would lower `L`
    use coincide with v = combination  # points at distance 0 are equal
    have weights: w == combination
    have total: sum(rest(i)^2, i, 1, n) <= 0 by lowest(w, b, fn(i: integer, xi[i] - rest(i)))  # step downhill in `xi`
    have squares: forall i in 1..n, rest(i)^2 >= 0  # a square is never negative
    have forall j in 1..n, rest(j) == 0  # squares whose sum is at most 0 are all 0
        have rest(j)^2 <= 0 by total, squares, sum_member(fn(i: integer, rest(i)^2), 1, n, j)
    done by above, balanced, weights  # all three conditions hold
    """,
)

PROGRAM = Claim(
    "L(combination, b) == D",
    let=_LET,
    define=_DEFINE,
    assume=[BALANCED, "spent: forall i in 1..n, rest(i) == 0"],
    proof="""
    have sum(rest(i)*xi[i], i, 1, n) == 0 by spent  # this collects every term of `L` that has a slack in it
    done by above, balanced  # the term in `b` drops out too, and the rest expands to `D`
    """,
)

_MULTIPLIERS = "exists e: real, alpha[i] >= 0 and e >= 0 and C - alpha[i] - e == 0"

BOX = Claim(
    f"forall i in 1..n, (({_MULTIPLIERS}) <=> 0 <= alpha[i] <= C)",
    let=["n: integer", "alpha: real[n]", "C: real"],
    proof=f"""
    fix i
    have only: ({_MULTIPLIERS}) => 0 <= alpha[i] <= C  # `C - alpha[i]` is `e`, which is not negative
    have 0 <= alpha[i] <= C => {_MULTIPLIERS}  # the converse
        take C - alpha[i]  # the multiplier of the slack takes what is left of `C`
    done by above, only  # both directions hold
    """,
)

WEAK = Claim(
    "D <= norm(w)^2/2 + C*sum(xi[i], i, 1, n)",
    let=[*BOTH, "xi: real[n]", "C: real"],
    define=DUAL,
    assume=[
        "feasible: forall i in 1..n, m(w, b, i) >= 1 - xi[i] and xi[i] >= 0",
        SIGNS,
        "capped: forall i in 1..n, alpha[i] <= C",
        BALANCED,
    ],
    proof="""
    have forall i in 1..n, alpha[i]*(1 - m(w, b, i)) <= C*xi[i]  # compare point by point
        done by feasible(i), signs(i), capped(i)  # `1 - m(w, b, i) <= xi[i]`, and `0 <= alpha[i] <= C`
    have sum(alpha[i]*(1 - m(w, b, i)), i, 1, n) <= C*sum(xi[i], i, 1, n)  # add over the points
    done by above, balanced, norm(w - combination)  # complete the square in `w`, and drop the square
    """,
)

_CHECK = AtOptimum(soft=True)

FINDING = Finding(
    "svm-soft-dual",
    "The soft-margin SVM: always feasible, with the box 0 ≤ α ≤ C in its dual",
    note="The derivative in b is −Σαy. The slide leaves out the sign, which is harmless where it is 0.",
    parts=[
        Finding("svm-soft-dual.feasible", "w = 0, b = 0 and ξ = 1 meet the constraints", FEASIBLE),
        Finding("svm-soft-dual.stationary", "the three conditions at a saddle point", STATIONARY, checker=_CHECK),
        Finding("svm-soft-dual.program", "there the slack drops out of the Lagrangian", PROGRAM, checker=_CHECK),
        Finding("svm-soft-dual.box", "an η ≥ 0 exists just when α ≤ C", BOX),
        Finding("svm-soft-dual.weak", "no dual value in the box exceeds a primal one", WEAK, checker=_CHECK),
    ],
)
