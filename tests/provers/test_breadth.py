"""Each method proves a claim of its kind within the quick budget, and a brief effort leaves its false neighbour."""

import tomllib
from pathlib import Path

import pytest

from theorycheck import Claim, provers
from theorycheck.kernel.argument import asserted
from theorycheck.provers.core.context import QUICK, Budget, Context, Exhausted
from theorycheck.provers.strategy.solver import solve
from theorycheck.readers.files import claim_from

TABLES = tomllib.loads((Path(__file__).parent / "breadth.toml").read_text(encoding="utf-8"))["claim"]


def within(units, claim):
    ctx = Context(solve, Budget(units), names={variable.name for variable in claim.statement.variables})
    try:
        return ctx.prove(asserted(claim.statement, "proved", {}, None), QUICK)
    except Exhausted:
        return None


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["id"])
def test_a_method_proves_its_claim_and_not_its_false_neighbour(trusted, table):
    assert trusted(claim_from(table), thorough=False) is not None
    old, new = table["note"].split(" -> ")
    assert old in table["show"]
    assert within(300, claim_from(table | {"show": table["show"].replace(old, new, 1)})) is None


@pytest.mark.parametrize(
    ("show", "assume"),
    [("abs(x) <= abs(tan(x))", ["-1 < x < 1"]), ("exp(-y) <= x", ["0 < x < 1", "y >= ceil(log(1/x))"])],
)
def test_no_slope_is_taken_across_a_jump(show, assume):
    claim = Claim(show, assume=assume)
    assert provers.prove(claim, claim.statement, thorough=False).argument is not None
