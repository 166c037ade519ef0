"""`find`: the value is exact and proved, a better one is refuted, and `verify` accepts both."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from theorycheck import Claim, InputError, Setting, check, verify
from theorycheck.runner.guesses import for_existence
from theorycheck.runner.judge import judge

DESCENT = Setting(
    "descent",
    let=["f: function", "x0, xs: vector", "L: real"],
    define=["x[0] = x0", "x[k+1] = x[k] - grad(f, x[k])/L"],
    assume=["L > 0", "convex(f)", "smooth(f, L)", "minimizer(f, xs)"],
)
STRONG = Setting(
    "strong",
    let=["f: function", "x, y: vector", "L, mu: real"],
    assume=["0 < mu < L", "smooth(f, L)", "strongly_convex(f, mu)"],
)
SMOOTH = Setting("smooth", let=["f: function", "x, y: vector", "L: real"], assume=["L > 0", "smooth(f, L)"])


def judged(claim):
    *_, result = judge(claim, 0)
    assert verify({"format": 1, "results": [json.loads(json.dumps(result.to_json()))]}) == []
    return result


@pytest.mark.parametrize("n", [1, 2, 5, 10])
def test_the_worst_case_of_gradient_descent(n):
    result = judged(Claim(f"f(x[{n}]) - f(xs) <= C*L*norm(x0 - xs)^2", setting=DESCENT, find="least C"))
    assert (result.verdict, result.found, result.monotone) == ("proved", {"C": f"1/{4 * n + 2}"}, True)
    assert result.beyond.verdict == "refuted" and result.instance
    assert 1 - 1e-4 <= Fraction(result.beyond.found["C"]) * (4 * n + 2) < 1


def test_the_value_depends_on_no_name_and_on_no_unrolling():
    unrolled = Claim(
        "K*beta*dot(b - a, b - a) >= h(second) - h(a)",
        let=["beta: real", "a, b: vector", "h: function"],
        define=["first = b - grad(h, b)/beta", "second = first - (1/beta)*grad(h, first)"],
        assume=["minimizer(h, a)", "0 < beta", "smooth(h, beta) and convex(h)"],
        find="least K",
    )
    assert judged(unrolled).found == {"K": "1/10"}


BEST = {
    "L/14": Claim("f(x[3]) - f(xs) <= C*norm(x0 - xs)^2", setting=DESCENT, find="least C in terms of L"),
    "((L - mu)/(L + mu))^2": Claim(
        "norm(x - y - 2/(L + mu)*(grad(f, x) - grad(f, y)))^2 <= C*norm(x - y)^2",
        setting=STRONG,
        find="least C in terms of L, mu",
    ),
    "1/L": Claim(
        "f(x - C*grad(f, x)) <= f(x) - C/2*norm(grad(f, x))^2",
        setting=SMOOTH,
        assume="C > 0",
        find="greatest C in terms of L",
    ),
    "2": Claim(
        "f(x - eta*grad(f, x)) <= f(x)", setting=SMOOTH, let="eta: real", assume="0 < eta <= C/L", find="greatest C"
    ),
    "1/exp(1)": Claim("x*exp(-x) <= C", find="least C"),
    "1/6": Claim("sin(x) >= x - C*x^3", assume="x >= 0", find="least C"),
    "3": Claim("(a + b + c)^2 <= C*(a^2 + b^2 + c^2)", find="least C"),
    "(c + 1)/c": Claim("(a + b)^2 <= (1 + c)*a^2 + C*b^2", assume="c > 0", find="least C in terms of c"),
    "4": Claim("2^n >= n^2", let="n, C: integer", assume="n >= C", find="least C"),
}


@pytest.mark.parametrize("value", BEST)
def test_the_best_value_is_exact(value):
    result = judged(BEST[value])
    assert (result.verdict, result.found, result.beyond.verdict) == ("proved", {"C": value}, "refuted")


def test_a_potential_for_the_heavy_ball():
    step = "z = x - grad(f, x)/(2*L) + (x - y)/2"
    show = "f(z) + c*L*norm(z - x)^2 <= f(x) + c*L*norm(x - y)^2"
    result = judged(Claim(show, setting=SMOOTH, define=step, assume="c > 0", find="some c"))
    assert result.verdict == "proved" and result.beyond is None and 0 < Fraction(result.found["c"]) <= 1


def test_a_bound_that_is_not_attained_is_met_closely():
    result = judged(Claim("x*(1 - x) < C", find="least C"))
    assert Fraction(result.beyond.found["C"]) <= Fraction(1, 4) < Fraction(result.found["C"]) < 0.25 * (1 + 1e-4)


def test_a_claim_that_is_not_monotone_does_not_say_so():
    result = judged(Claim("x^2 + 1 >= C*x", find="greatest C"))
    assert (result.found, result.monotone) == ({"C": "2"}, False)


def test_no_value_will_do():
    result = judged(Claim("x^3 <= C*x^2", assume="x > 0", find="least C"))
    assert (result.verdict, result.found) == ("refuted", {})


def test_a_value_leaves_the_assumptions_satisfiable():
    result = judged(Claim("x > 5", assume="1 <= x <= C", find="greatest C"))
    assert result.verdict != "proved" and not result.found


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("exists C: real, forall x > 0, x <= C", "refuted"),
        ("exists C: real, forall x > 0, 1/x <= C", "refuted"),
        ("exists C: real, forall n: integer, forall x > 0, n >= 1 and x <= 3*n^2 + 2 => x <= C*n", "refuted"),
        ("exists C: real, forall n: integer, forall x > 0, n >= 1 and x <= 3*n^2 + 2 => x <= C*n^2", "proved"),
        ("exists c > 0, forall x: real, exp(x) + exp(-x) >= c + x^2", "proved"),
        ("exists a, b: real, forall x: real, (x - 3)^2 == x^2 + a*x + b", "proved"),
    ],
)
def test_a_constant_exists_or_does_not(show, verdict):
    assert judged(Claim(show)).verdict == verdict


def test_verify_ties_the_values_to_the_claim():
    result, other = judged(BEST["3"]), judged(BEST["1/exp(1)"])
    assert "not those in the claim" in verify(replace(result, found={"C": "2"}))[0]
    assert "another claim" in verify(replace(result, beyond=other.beyond))[0]
    assert "not refuted" in verify(replace(result, beyond=replace(result, beyond=None)))[0]
    assert verify(replace(result, beyond=replace(result.beyond, witness=dict.fromkeys("abc", "0"))))


def test_the_store_gives_the_same_values():
    first, second = (check(BEST["3"], seed=0) for _ in range(2))
    assert replace(first, seconds=0) == replace(second, seconds=0) and second.beyond.found


@pytest.mark.parametrize(
    ("find", "cause"),
    [
        ("smallest C", "write `least C`"),
        ("least a, b", "only one name"),
        ("least D", "does not mention D"),
        ("least C in terms of C", "named twice"),
        ("least y", "has a definition"),
        ("least v", "must be a real or an integer"),
    ],
)
def test_a_bad_request_is_named(find, cause):
    with pytest.raises(InputError, match=cause):
        check(Claim("norm(v) <= C*y", let=["v: vector", "C: real"], define="y = 2", find=find))


REPAIRS = {
    "assuming eta <= 1/L": Claim(
        "f(x - eta*grad(f, x)) <= f(x) - eta/2*norm(grad(f, x))^2",
        setting=SMOOTH,
        let="eta: real",
        assume="0 < eta < 2/L",
    ),
    "with 3*(a^2 + b^2 + c^2) for 2*(a^2 + b^2 + c^2), the best constant": Claim(
        "(a + b + c)^2 <= 2*(a^2 + b^2 + c^2)"
    ),
    "with 4/27 for 0.148148148, the best constant": Claim("x^2*(1 - x) <= 0.148148148", assume="0 <= x <= 1"),
}


@pytest.mark.parametrize("title", REPAIRS)
def test_a_repair_gives_the_best_range_or_constant(title):
    [repair] = judged(REPAIRS[title]).repairs
    assert (repair.verdict, repair.title) == ("proved", title)


def test_an_index_that_must_exist_is_not_varied_like_a_constant():
    claim = Claim(
        "exists k in 0..n, norm(grad(f, x[k]))^2 <= 2*(f(x0) - f(xs))/(n + 1)^2",
        let=["f: function", "x0, xs: vector", "n: integer"],
        define=["x[0] = x0", "x[k+1] = x[k] - grad(f, x[k])"],
        assume=["n >= 0", "smooth(f, 1)", "minimizer(f, xs)"],
    )
    assert next(for_existence(claim.statement, 0)).keys() == {"k"}


def test_no_repair_negates_a_whole_bound():
    result = judged(Claim("sum(1/k, k, 1, n) >= log(n) + 0.58", let="n: integer", assume="n >= 1"))
    assert result.verdict == "refuted" and not any("-1" in repair.title for repair in result.repairs)


def test_a_repaired_chain_still_meets():
    [repair] = judged(Claim("(a + b)^2 <= a^2 + b^2 <= 3*(a^2 + b^2) + 1", assume="a*b > 0")).repairs
    first, second = Claim(**repair.claim).statement.links
    assert repair.verdict == "proved" and first.conclusion.args[1] == second.conclusion.args[0]
    assert judged(Claim("a*b + 1 <= a^2 + b^2 + 1 <= (a + b)^2/2 <= a^2 + b^2", assume="a*b > 0")).repairs == []
