"""SymPy's relations as claims."""

import multiprocessing
import random
import re
from pathlib import Path

import pytest
import sympy as sp
from sympy import Eq, MatrixSymbol, Piecewise, Sum, Symbol

from theorycheck import Claim, InputError, check, slack, verify

x, y, k, j, m = sp.symbols("x y k j m")
a, b = sp.symbols("a b", positive=True)
n = Symbol("n", integer=True, positive=True)
A, B, v, X = MatrixSymbol("A", n, n), MatrixSymbol("B", n, n), MatrixSymbol("v", n, 1), MatrixSymbol("X", m, n)
c = sp.IndexedBase("c", nonnegative=True)


@pytest.mark.parametrize(
    ("relation", "verdict"),
    [
        (sp.exp(x) >= 1 + x, "proved"),
        (a / b + b / a >= 2, "proved"),
        (a / b + b / a > 2, "refuted"),
        (sp.log(x) <= x, "undefined"),
        (0.1 * x**2 - x * y + 2.5 * y**2 >= 0, "proved"),
        (Eq(Sum(k, (k, 1, n)), n * (n + 1) / 2), "proved"),
        (Eq(Sum(2**-k, (k, 1, sp.oo)), 1), "proved"),
        (sp.Ge(Sum(c[k], (k, 0, n)), 0, evaluate=False), "proved"),
        (Piecewise((x, x > 0), (-x, True)) >= x, "proved"),
        (Piecewise((x, x > 0)) >= x, "undefined"),
        (Eq(sp.Trace(A * B), sp.Trace(B * A)), "proved"),
        (Eq(A * B, B * A), "refuted"),
        (sp.Trace(v.T * X.T * X * v) >= 0, "proved"),
        (Eq(sp.Matrix([[x, y], [y, x]]) ** 2, sp.Matrix([[x, y], [y, x]])), "refuted"),
        (Eq(sp.Integral(x**2, (x, 0, a)), a**3 / 3), "proved"),
        (Eq(sp.Limit(abs(x) / x, x, 0), 1), "proved"),
        (Eq(sp.Limit(abs(x) / x, x, 0, "-"), 1), "refuted"),
        (sp.Implies(x > 1, x**2 > 1), "proved"),
        (Symbol("x", positive=True) >= x, "refuted"),
        (Symbol("pi") > 3, "refuted"),
    ],
    ids=str,
)
def test_a_relation_gets_its_verdict(relation, verdict):
    result = check(relation, seed=0)
    assert result.verdict == verdict and verify(result) == []


def test_assumptions_may_be_relations_or_predicates():
    assert check(Claim(x**3 >= x, assume=[x >= 1])).verdict == "proved"
    assert check(Claim(x**3 >= x, assume=sp.Q.positive(x))).verdict == "refuted"


def test_a_sum_is_taken_only_where_sympy_does_not_turn_it_round():
    assert Claim(Sum(k, (k, 3, m)) >= 0).assume == ("m >= 2",)
    turned = Sum(1, (j, 3, k), (k, 0, 0))
    assert check(Eq(turned, turned.doit(), evaluate=False)).verdict == "proved" and turned.doit() == -2


def term(rng, depth):
    if not depth:
        return rng.choice([x, y, sp.Integer(rng.randint(-3, 3)), sp.Rational(rng.randint(-5, 5), 3)])
    s, t = term(rng, depth - 1), term(rng, rng.randrange(depth))
    positive = s**2 + 1
    forms = [s + t, s - t, s * t, -s, t / positive, positive**t, positive ** sp.Rational(-3, 2), sp.Max(x, y) * s]
    return rng.choice([*forms, sp.sin(s), sp.Mod(x, 2) * t, Piecewise((s, x > y), (t, True))])


def test_random_terms_keep_their_values():
    rng = random.Random(0)
    for _ in range(150):
        t, point = term(rng, 3), {x: sp.Rational(-7, 10), y: sp.Rational(3, 11)}
        claim = Claim(Eq(t, Symbol("z"), evaluate=False))
        assert abs(slack(claim, {"x": -0.7, "y": 3 / 11, "z": float(t.subs(point))}, ())) < 1e-9, (t, claim.show)


@pytest.mark.parametrize(
    ("relation", "words"),
    [
        (a**2 >= 0, "evaluate=False"),
        (sp.gamma(a) > x, "gamma is not read"),
        (Symbol("p", prime=True) > x, "cannot say"),
    ],
)
def test_what_cannot_be_said_is_refused(relation, words):
    with pytest.raises(InputError, match=words):
        check(relation)


def test_a_comparison_by_python_is_refused():
    with pytest.raises(TypeError, match="Eq"):
        check(x == y)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_check_works_inside_a_pool(method):
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.map(check, [sp.exp(x) > x, "x^2 > 0", Claim("x > 0 for x > 1")])
    assert [result.verdict for result in results] == ["proved", "refuted", "proved"]


def test_the_manuals_example():
    page = (Path(__file__).parents[2] / "docs" / "typing.md").read_text(encoding="utf-8")
    [example] = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert example.count("assert") == 3
    exec(example, {})
