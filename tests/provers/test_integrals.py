"""Integrals: each true claim beside a false one that differs little. Every argument is replayed."""

import json
import tomllib
from pathlib import Path

import pytest

from theorycheck import provers
from theorycheck.kernel.argument import recheck
from theorycheck.readers.claims import Claim

DATA = Path(__file__).parent.parent / "data"


def claim_of(show, assume=None):
    return Claim(let=["c: real"] * bool(assume), assume=[assume] if assume else [], show=show)


def outcome(claim, prove, thorough=True):
    [statement] = claim.statement.links
    attempt = provers.prove(claim, statement, thorough) if prove else provers.disprove(statement, [])
    return attempt.argument and recheck(statement, json.loads(json.dumps(attempt.argument.to_json()))).verdict


@pytest.mark.parametrize(
    ("integral", "value", "slip", "assume"),
    [
        ("integral(x*exp(-c*x), x, 0, oo)", "1/c^2", "1/c", "c > 0"),
        ("integral(1/sqrt(x), x, 0, 1)", "2", "1", None),
        ("integral(1/x, x, -2, -1)", "-log(2)", "log(2)", None),
        ("integral(x^2/(2*x + 1)^2, x, 0, 1)", "1/3 - log(3)/4", "1/3 - log(3)/2", None),
        ("integral(exp(-x^2/2), x, -oo, oo)", "sqrt(2*pi)", "sqrt(pi)", None),
        ("integral(abs(cos(x)), x, 0, 4*pi)", "8", "4", None),  # SymPy counts one period
        ("integral(abs(x), x, -1, 2)", "5/2", "2.598", None),  # Arb's enclosure, if the kink is ignored
    ],
)
def test_a_value_is_proved_and_a_slip_refuted(integral, value, slip, assume):
    true, false = (claim_of(f"{integral} == {side}", assume) for side in (value, slip))
    assert outcome(true, prove=True) == "proved"
    assert outcome(false, prove=False) == "refuted"
    assert outcome(false, prove=True, thorough=False) is None


def test_a_true_value_is_not_refuted():
    assert outcome(claim_of("integral(1/sqrt(x), x, 0, 1) == 2"), prove=False) is None


@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("integral(1/(x - c)^2, x, 0, 1) <= 0", "c == 1/2"),  # SymPy integrates across the pole
        ("integral(1/x, x, 1, oo) <= 45", None),  # quadrature gives 44.09
        ("integral(1/x, x, -1, 1) == 0", None),  # a principal value is no value
        ("integral(exp(-c*x), x, 0, oo) > 0", "c >= 0"),
        ("limit(sum(2^k, k, 0, n), n, oo) <= 0", None),  # extrapolation gives -1
    ],
)
def test_what_diverges_has_no_value(show, assume):
    assert outcome(claim_of(show, assume), prove=False) == "undefined"


def test_a_far_peak_is_not_missed():
    far = "integral(exp(-(x - c)^2), x, 0, oo)"
    assert outcome(claim_of(f"{far} >= 1", "c >= 500"), prove=True) == "proved"
    assert outcome(claim_of(f"{far} >= 2", "c >= 500"), prove=True, thorough=False) is None


def test_the_derivative_of_an_integral():
    slope = "diff(integral(exp(-s^2), s, 0, 2*c), c)"
    assert outcome(claim_of(f"{slope} == 2*exp(-4*c^2)", "c != 0"), prove=True) == "proved"
    assert outcome(claim_of(f"{slope} == exp(-4*c^2)", "c != 0"), prove=True, thorough=False) is None


FRESH = tomllib.loads((DATA / "more" / "integrals.toml").read_text("utf-8"))["claim"]


@pytest.mark.parametrize("entry", FRESH[3::20], ids=lambda entry: entry["id"])
def test_fresh_claims(entry):
    claim = Claim(**{"as_" if key == "as" else key: value for key, value in entry.items()})
    assert outcome(claim, prove=claim.expect == "proved") == claim.expect
