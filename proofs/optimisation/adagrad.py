"""AdaGrad's sum lemma: gradients scaled by the root of their running sum of squares add up to at most twice that root.

`g` is one coordinate of the gradients, or their lengths. Until the first gradient that is not 0, a term is 0/0, which
counts as 0.
"""

from theorycheck import Claim, Finding

ONE_TERM = Claim(
    "(a/sqrt(s + a) if s + a > 0 else 0) <= 2*sqrt(s + a) - 2*sqrt(s)",
    id="one_term",
    title="one term of the sum",
    let=["s, a: real"],
    assume=["s >= 0", "a >= 0"],
    proof="""
    case s + a <= 0  # then both sides are 0
    case s + a > 0  # the term is a true quotient
        have (sqrt(s + a) - sqrt(s))^2 >= 0  # a square is not negative
        have a <= 2*sqrt(s + a)*(sqrt(s + a) - sqrt(s))  # expand it
        have a/sqrt(s + a) <= 2*sqrt(s + a) - 2*sqrt(s)  # divide by the root
    """,
)

SUM = Claim(
    "sum(term(t), t, 1, T) <= 2*sqrt(S(T))",
    let=["T: integer", "g: real[T]"],
    define=["S(t: integer) = sum(g[s]^2, s, 1, t)", "term(t: integer) = g[t]^2/sqrt(S(t)) if S(t) > 0 else 0"],
    uses=[ONE_TERM],
    proof="""
    have forall n: integer, n >= 0 => sum(term(t), t, 1, n) <= 2*sqrt(S(n))  # the bound holds at every stage
        induction n from 0  # empty sums are 0
        have split: S(n + 1) == S(n) + g[n + 1]^2  # one more square
        have S(n) >= 0  # a sum of squares
        use one_term with s = S(n), a = g[n + 1]^2  # the root is concave
        have term(n + 1) <= 2*sqrt(S(n + 1)) - 2*sqrt(S(n)) by one_term, split  # so the bound grows by enough
        done by above, hypothesis  # add the new term to the old sum
    done by above(T)  # take the last stage
    """,
)

FINDING = Finding("adagrad-sum", "AdaGrad's sum lemma", SUM)
