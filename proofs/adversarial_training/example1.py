"""Example 1: outliers in other coordinates add their own classifier. Of the blocks we use only xᵢ·zⱼ = 0."""

from theorycheck import Claim, Finding

from .checkers import two_sets as tried
from .lemmas.two_sets import SETS, hard_margin
from .setting import SVM

IN_THE_CONE = Claim(
    "(forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => dot(v, w_hat) >= norm(w_hat)^2)"
    " and (forall v: vector, (forall i in 1..N, dot(v, x[i]) == 0) => dot(v, w_hat) == 0)",
    id="cone",
    let=["N: integer", "x: vector[N]", "w_hat: vector"],
    assume=SVM,
    proof="""
    obtain a: real[N] with multipliers: (forall i in 1..N, a[i] >= 0 and a[i]*(dot(w_hat, x[i]) - 1) == 0) \
            and sum(a[i]*x[i], i, 1, N) == w_hat
        have least: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat)^2/2 <= norm(v)^2/2
            have norm(w_hat) <= norm(v) by shortest(v)
        done by kkt(fn(v: vector, norm(v)^2/2), x, fn(i: integer, 1), N, w_hat)
    have along: forall v: vector, dot(v, w_hat) == sum(a[i]*dot(v, x[i]), i, 1, N) by multipliers
    have beyond: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => dot(v, w_hat) >= norm(w_hat)^2
        have forall i in 1..N, a[i]*dot(w_hat, x[i]) <= a[i]*dot(v, x[i]) by multipliers
        have sum(a[i]*dot(w_hat, x[i]), i, 1, N) <= sum(a[i]*dot(v, x[i]), i, 1, N)
        done by above, along(v), along(w_hat)
    have across: forall v: vector, (forall i in 1..N, dot(v, x[i]) == 0) => dot(v, w_hat) == 0
        have sum(a[i]*dot(v, x[i]), i, 1, N) == 0
        done by above, along(v)
    done by beyond, across
    """,
)

_LET = [*SETS, "w1, w2: vector"]
_ASSUME = [
    "blocks: forall i in 1..N1, forall j in 1..N2, dot(x[i], z[j]) == 0",
    *hard_margin("w1", "x", "N1"),
    *hard_margin("w2", "z", "N2"),
]
_BOTH = "(forall i in 1..N1, dot({0}, x[i]) >= 1) and (forall i in 1..N2, dot({0}, z[i]) >= 1)"
_APART = """
    use cone with N = N1, w_hat = w1
    have beyond1: forall v: vector, (forall i in 1..N1, dot(v, x[i]) >= 1) => dot(v, w1) >= norm(w1)^2
    use cone with N = N2, x = z, w_hat = w2
    have beyond2: forall v: vector, (forall i in 1..N2, dot(v, z[i]) >= 1) => dot(v, w2) >= norm(w2)^2
    have across2: forall v: vector, (forall i in 1..N2, dot(v, z[i]) == 0) => dot(v, w2) == 0 by cone
    have blind2: forall j in 1..N1, dot(x[j], w2) == 0
        done by across2(x[j]), blocks(j)
    use cone with N = N1, w_hat = w1
    have across1: forall v: vector, (forall i in 1..N1, dot(v, x[i]) == 0) => dot(v, w1) == 0
    have blind1: forall j in 1..N2, dot(z[j], w1) == 0
        have forall i in 1..N1, dot(z[j], x[i]) == 0
            done by blocks(i, j)
        done by above, across1(z[j])
    have apart: dot(w1, w2) == 0 by across1(w2), blind2
"""

STATEMENT = Claim(
    f"{_BOTH.format('w1 + w2')} and forall v: vector, {_BOTH.format('v')} => norm(w1 + w2) <= norm(v)",
    let=_LET,
    assume=_ASSUME,
    uses=[IN_THE_CONE],
    proof=f"""{_APART}
    have first: forall i in 1..N1, dot(w1 + w2, x[i]) >= 1
        done by feasible_w1(i), blind2(i)
    have second: forall i in 1..N2, dot(w1 + w2, z[i]) >= 1
        done by feasible_w2(i), blind1(i)
    have forall v: vector, {_BOTH.format("v")} => norm(w1 + w2) <= norm(v)
        have dot(v, w1 + w2) >= norm(w1 + w2)^2 by beyond1(v), beyond2(v), apart
        have norm(w1 + w2)^2 <= norm(v)^2 by above, norm(v - w1 - w2)
    done by above, first, second
    """,
)

DISTANCE = Claim(
    "forall i in 1..N1, abs(dot(w1 + w2, x[i]))/norm(w1 + w2) == abs(dot(w1, x[i]))/sqrt(norm(w1)^2 + norm(w2)^2)"
    " <= abs(dot(w1, x[i]))/norm(w2)",
    let=_LET,
    assume=_ASSUME,
    uses=[IN_THE_CONE],
    proof=f"""
    fix i{_APART}
    have norm(w2) > 0 by feasible_w2(1), cauchy_schwarz(w2, z[1])
    have length: norm(w1 + w2) == sqrt(norm(w1)^2 + norm(w2)^2) by apart
    have longer: sqrt(norm(w1)^2 + norm(w2)^2) >= norm(w2)
    have same: abs(dot(w1 + w2, x[i])) == abs(dot(w1, x[i])) by blind2(i)
    done by length, longer, same
    """,
)

FINDING = Finding(
    "example1",
    "Example 1: outliers in other coordinates shrink the distance of every clean point",
    parts=[
        Finding("example1.union", "the union's classifier is (ŵ₁, ŵ₂)", STATEMENT, checker=tried.BLOCKS),
        Finding("example1.12", "the distance of a clean point to it", DISTANCE, equation=12, checker=tried.BLOCKS),
    ],
)
