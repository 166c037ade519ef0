"""The notation for chance, shapes and sets: its errors, its printed form, and the names that it leaves to the user."""

import pytest

from theorycheck import Claim, InputError

LET = ["n, m: integer", "c: real", "X, Y: random real", "J: random integer", "Z: random vector", "a: real[n]"]
LET += ["F: filtration", "W: random real[n]", "A: matrix(n, m)", "u: vector(n)", "v: vector", "C: set"]
LET += ["f: function[n]", "g: vector -> real"]


@pytest.mark.parametrize(
    ("show", "message"),
    [
        ("A @ A == 0", r"@ does not take matrix\(n, m\) and matrix\(n, m\): the sizes do not fit"),
        ("A @ u == u", r"matrix\(n, m\) and vector\(n\)"),
        ("u + v == 0", r"vector\(n\) and vector:"),
        ("det(A) > 0", r"det does not take matrix\(n, m\)"),
        ("u in C", r"vector\(n\) and vector -> statement"),
        ("eye(c) == I", "a size is d, a declared integer"),
        ("limit(1/n, n, oo) == 0", "n is a size and cannot vary"),
        ("X ~ poisson(1)", "the laws are normal"),
        ("X ~ normal(0)", "normal takes 2 parameters, not 1"),
        ("X ~ normal(0, Y)", "the parameters of a law cannot be random"),
        ("X ~ uniform_index(n)", "an index is declared `random integer`"),
        ("Z ~ uniform(0, 1)", "uniform does not take vector"),
        ("P[X] > 0", "P takes a statement, not a real"),
        ("E[X > 0] > 0", "E takes a number, vector or matrix, not a statement"),
        ("Cov[X] > 0", r"write Cov\[X, Y\]"),
        ("abs(X given Y) > 0", r"a condition belongs in E\["),
        ("E[X given F[J]] > 0", "the time of a filtration cannot be random"),
        ("Var[X given Y > 0] > 0", "only E and P take events"),
        ("E[X given Y > 0, F[0]] > 0", "only E and P take events"),
        ("independent(X)", "a declared family or process is needed"),
        ("forall U: random real, U > 0", "declared in `let`, not by a quantifier"),
        ("exists b: real, X <= b", "one for all outcomes or one for each"),
        ("exists N: integer, J <= N", "one for all outcomes or one for each"),
        ("sup(v[1], v) > 0", r"write sup\(expr, x in C\)"),
        ("inf(X, c < X) > 0", "inf would range over c"),
        ("proj(v, v) == v", "a set of vectors is needed here, not a vector"),
    ],
)
def test_an_error_in_a_formula(show, message):
    with pytest.raises(InputError, match=message):
        _ = Claim(show, let=LET).statement


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"let": ["v: vector(k)"]}, "declare `k: integer`"),
        ({"let": ["v: vector(0)"]}, "a whole number from 1"),
        ({"let": ["X: random rael"]}, "did you mean real"),
        ({"let": ["C: random set"]}, "set cannot be part of another type"),
        ({"let": ["J: random integer", "a: real[J]"]}, "the length of a family cannot be random"),
        ({"let": ["d, dim: integer", "A: matrix(d, dim)"]}, "both the common dimension"),
        ({"let": LET, "assume": ["a[k + J] <= a[k]"]}, "k needs its range"),
        ({"let": LET, "assume": ["E[sum(a[i], i, 1, J + k)] <= 1"]}, "k needs its range"),
        ({"let": LET, "define": ["V(t) = E[t^2] - E[t]^2"], "assume": ["V(X) > 0"]}, "a parameter is not random"),
        ({"let": LET, "define": ["K(t, s) = known(t, F[0])"], "assume": ["K(X, 1)"]}, "a parameter is not random"),
        ({"let": LET, "define": ["x[0] = X", "x[k+1] = E[x[k]]"]}, "the rule of x varies a name"),
    ],
)
def test_an_error_in_the_other_lines(keys, message):
    with pytest.raises(InputError, match=message):
        _ = Claim("true", **keys).statement


@pytest.mark.parametrize(
    "show",
    [
        "X ~ normal(c, 2) and Y ~ uniform(0, c) and 2*X ~ exponential(1) and Z ~ normal(0, c*I)",
        "iid(W) and independent(X, Y, J) and independent(J, W) and known(W, F)",
        "E[X given W] == E[W[J] given F[n], Y]",
        "exists i in 1..n, W[i] >= X",
        "(exists b: real, surely(X <= b)) and surely(exists b: real, X <= b)",
        "E[f[J](v)] >= dot(grad(f[1], v), prox(g, c, v))",
        "forall z in C, z in ball(v, 1) or z in simplex",
        "sup(t*c, t > 0) >= inf(t, 0 <= t <= c) + sup(t, 0 < t < 1)",
        "A^T @ A + I == outer(ones(m), row(A, 1)) and eye(d) @ v == v",
        "[[1, 2, 3], [4, 5, 6]] @ ones(3) == [6, 15]",
    ],
)
def test_a_printed_formula_reads_back_the_same(show):
    formula = Claim(show, let=LET).statement.conclusion
    assert Claim(str(formula), let=LET).statement.conclusion == formula


NEW_WORDS = "E P Var Pr proj prox simplex given known set random sup inf ball closed row ones eye diag normal".split()  # noqa: SIM905
# Each is read with a plain name, and then with a new word in its place.
USES = [
    ("2@ + @*x >= |@|", None, [], []),
    ("norm(v) <= 2@", ["v: vector"], [], []),
    ("@[2|n|] <= @[1](x + 1)", ["n: integer", "@: real[n]"], [], []),
    ("@(|x|) <= 2@(x) + @'(x)", ["@: real -> real"], [], []),
    ("variance(2@(x)) > 0", ["@, variance: real -> real"], [], []),
    ("@(n) > 0", ["n: integer"], ["@(k) = k^2"], []),
    ("@[1] > 0", [], ["@[0] = 1", "@[k+1] = 2@[k]"], []),
    ("dot(v, @ * v) >= 0 and forall @ in 1..d, v[@] > 0", ["v: vector"], [], []),
    ("a[1] > v[1]", ["@: integer", "a: real[@ + 1]", "v: vector"], [], []),
    ("y > 0", ["v: vector"], ["y = @ + 0"], []),
    ("a[1] > v[1]", ["a: integer -> real", "v: vector"], [], ["a[@] > 0"]),
]


@pytest.mark.parametrize("word", NEW_WORDS)
def test_a_new_word_is_still_free_as_a_name(word):
    for use in USES:
        found = []
        for name in ("plain", word):
            show, *lists = (
                [line.replace("@", name) for line in part] if isinstance(part, list) else part for part in use
            )
            claim = Claim(show.replace("@", name), **dict(zip(("let", "define", "assume"), lists, strict=True)))
            statement = claim.with_real_names().statement
            variables = [(v.name, str(v.term.type)) for v in statement.variables]
            found.append(repr((variables, statement.premises, statement.conclusion)))
        assert found[0].replace("plain", word) == found[1]


def test_the_long_forms_remain_beside_a_declared_name():
    own = Claim("expectation(E*X) <= P[1]*probability(X > 0)", let=["E: real", "P: real[2]", "X: random real"])
    plain = Claim("E[e*X] <= p[1]*P[X > 0]", let=["e: real", "p: real[2]", "X: random real"])
    assert [side.op for side in own.statement.conclusion.args] == [side.op for side in plain.statement.conclusion.args]
    assert str(own.statement.conclusion.args[0]) == "expectation(E*X)"
