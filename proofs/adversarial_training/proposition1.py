"""Proposition 1: more points can only lengthen the hard-margin classifier."""

from theorycheck import Claim, Finding

from .checkers import two_sets as tried
from .lemmas.two_sets import SETS, hard_margin

_EACH = [*hard_margin("w1", "x", "N1"), *hard_margin("w2", "z", "N2")]
_BOTH = "(forall i in 1..N1, dot({0}, x[i]) >= 1) and (forall i in 1..N2, dot({0}, z[i]) >= 1)"

# Of the union's classifier, only its constraints are needed.
STATEMENT = Claim(
    "norm(w_hat) >= max(norm(w1), norm(w2))",
    let=[*SETS, "w1, w2, w_hat: vector"],
    assume=[*_EACH, f"feasible: ({_BOTH.format('w_hat')})"],
    proof="""
    have forall i in 1..N1, dot(w_hat, x[i]) >= 1 by feasible
    have first: norm(w1) <= norm(w_hat) by above, shortest_w1(w_hat)
    have forall i in 1..N2, dot(w_hat, z[i]) >= 1 by feasible
    have norm(w2) <= norm(w_hat) by above, shortest_w2(w_hat)
    done by above, first
    """,
)

EXISTS = Claim(
    "exists v: vector, forall i in 1..N1, forall j in 1..N2, dot(v, x[i]) >= 1 and dot(v, z[j]) >= 1",
    let=[*SETS, "w1, w2: vector"],
    assume=[f"forall i in 1..N{k}, dot(w{k}, {points}[i]) >= 1" for k, points in ((1, "x"), (2, "z"))],
    proof="""
    refute in dimension 1 with N1 = 1, N2 = 1, x = fn(i: integer, [1]), z = fn(i: integer, [-1]), w1 = [1], w2 = [-1]
    have none: forall v: vector, exists i in 1..1, exists j in 1..1, not (dot(v, x[i]) >= 1 and dot(v, z[j]) >= 1)
        take 1
        have exists j in 1..1, not (dot(v, x[1]) >= 1 and dot(v, z[j]) >= 1)
            take 1
    have norm([1]) == 1 by assumptions
    done by above, none
    """,
)

FINDING = Finding(
    "proposition1",
    "Proposition 1: the union's hard-margin classifier is at least as long as each set's",
    STATEMENT,
    checker=tried.BLOCKS,
    note="The proposition takes for granted that the union is separable.",
    readings=[Finding("proposition1.exists", "read as saying that the union has such a classifier", EXISTS)],
)
