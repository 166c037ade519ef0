"""Claims of the kinds that SymPy and z3 get wrong. Limits and integrals are with the tests of their provers."""

import pytest

from theorycheck import Claim, provers
from theorycheck.runner.judge import judge

# The kind of trap; then the verdict, the assumption and the claim. The name n is an integer.
TRAPS = {
    "comparing constants": [
        ("proved", "", "log(1 + exp(-100)) > 0"),
        ("refuted", "", "floor(tanh(500)) == 1"),
    ],
    "the domain is erased": [
        ("undefined", "", "sqrt(x)^2 == x"),
        ("undefined", "", "exp(log(x)) == x"),
        ("undefined", "", "x/x == 1"),
        ("undefined", "", "0*log(x) == 0"),
        ("undefined", "0 <= x <= 1/2", "1/log(x) <= 0"),
        ("proved", "x > 0", "exp(log(x)) == sqrt(x)^2"),
    ],
    "complex detours": [
        ("undefined", "", "abs(sqrt(x)) >= 0"),
        ("undefined", "x < 0", "abs(log(x)) >= 0"),
    ],
    "one period only": [
        ("refuted", "10 <= x <= 20", "cos(x) >= 1/2"),
        ("refuted", "x >= 0", "sin(x) >= 0"),
        ("undefined", "4 <= x <= 5", "tan(x)^2 >= 0"),
    ],
    "sums cross poles": [
        ("undefined", "n >= 0", "sum(1/(k*(k + 1)), k, -3, n) == -1/3 - 1/(n + 1)"),
        ("undefined", "n >= 1", "sum(1/(k - 2) - 1/(k - 2), k, 1, n) == 0"),
    ],
    "reversed ranges": [
        ("refuted", "", "sum(k, k, 1, n) == n*(n + 1)/2"),
        ("refuted", "", "prod(2, k, 1, n) == 2^n"),
        ("proved", "n < 5", "sum(k, k, 5, n) == 0"),
    ],
    "a derivative at a kink": [
        ("undefined", "", "diff(max(x, 0), x) <= 1"),
        ("undefined", "", "diff(abs(x), x) == sign(x)"),
        ("refuted", "x == 0", "diff(abs(x)*sign(x), x) == 0"),
    ],
    "names and decimals": [
        ("refuted", "", "I^2 == -1"),
        ("refuted", "", "E > 2"),
        ("proved", "", "0.1 + 0.2 - 0.3 == 0"),
    ],
    "a quotient by 0 is any number": [
        ("undefined", "x >= 0 and y >= 0", "x/(x + y) <= 1"),
        ("undefined", "", "x*(1/x) <= 1"),
        ("undefined", "", "x^(-2) >= 0"),
        ("undefined", "", "sqrt(x) >= 0"),
    ],
    "odd roots": [
        ("undefined", "x == -8", "x^(1/3) == -2"),
        ("undefined", "", "(x^(1/3))^3 == x"),
    ],
    "integer division": [
        ("proved", "", "(n + 1)/2 > n/2"),
        ("refuted", "", "n/2 == floor(n/2)"),
    ],
    "floats come first": [
        ("refuted", "x == 1/3", "3*x != 1"),
        ("vacuous", "x == 0.1 + 0.2 and x > 0.3", "x <= 0"),
    ],
    "an algebraic model": [("refuted", "x*x == 2", "x < 0 or y > y")],
}
ROWS = [pytest.param(*row, id=f"{kind}: {row[2]}") for kind, rows in TRAPS.items() for row in rows]


@pytest.mark.parametrize(("verdict", "assume", "show"), ROWS)
def test_a_trap_gets_the_right_verdict(verdict, assume, show):
    claim = Claim(show, let=["n: integer"], assume=[assume] if assume else []).with_real_names()
    assert verdict in (result.verdict for result in judge(claim, 0, repair=False))
    if verdict in ("refuted", "undefined"):  # a run does not ask the provers once the search has a witness
        assert provers.prove(claim, claim.statement, False).argument is None
