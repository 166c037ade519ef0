"""The search finds thin, far and boundary failures, and gives the smallest witness."""

import tomllib
from pathlib import Path

import pytest
from reference import EXAMPLES

from theorycheck import Claim
from theorycheck.kernel.witness.examination import examine
from theorycheck.readers.files import claim_from
from theorycheck.search.hunt import Hunt, is_asymptotic


def slips():
    for line in (Path(__file__).parent / "slips.txt").read_text(encoding="utf-8").splitlines()[1:]:
        verdict, *lists = (part.strip() for part in line.split("|"))
        let, assume, (show,), define = ([s.strip() for s in part.split(";") if s] for part in lists)
        yield Claim(show, let=let, assume=assume, define=define, expect=verdict, id=show)


def labelled(*verdicts):
    for path in sorted((Path(__file__).parents[1] / "data" / "claims").glob("*.toml")):
        for claim in map(claim_from, tomllib.loads(path.read_text(encoding="utf-8"))["claim"]):
            if claim.expect in verdicts and not is_asymptotic(claim.statement.conclusion):
                yield claim


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path))


def found(claim, verdict="refuted", seed=0):
    hunt = Hunt(claim.statement, seed)
    return getattr(hunt.run(), verdict) or getattr(hunt.run(1), verdict)


@pytest.mark.parametrize(
    "claim", [*slips(), *labelled("refuted", "undefined")][:: 1 if EXAMPLES > 1 else 2], ids=lambda claim: claim.id
)
def test_a_false_claim_has_a_witness(claim):
    assert examine(claim.statement, found(claim, claim.expect)).status == claim.expect


@pytest.mark.parametrize("claim", list(labelled("proved", "vacuous")), ids=lambda claim: claim.id)
def test_a_true_claim_has_an_instance_and_no_witness(claim):
    finds = Hunt(claim.statement, 0).run()
    assert not (finds.refuted or finds.undefined or finds.looks_false)
    described = any(" in C <=> " in premise for premise in claim.assume)  # evaluation cannot compare two sets
    assert bool(finds.instance) == (claim.expect == "proved" and not described)


@pytest.mark.parametrize(
    ("name", "seed"), [("classes-13", 3), ("classes-13", 6), ("convex-20", 6), ("probability-22", 1)]
)
def test_an_assumption_that_holds_only_in_floats_makes_nothing_look_false(name, seed):
    [claim] = (claim for claim in labelled("proved") if claim.id == name)
    assert not Hunt(claim.statement, seed).run().looks_false


@pytest.mark.parametrize(
    ("assume", "show", "look"), [("cos(x) == 1 - x^2/2", "x == 0", False), ("x*(cos(x) - x) == 0", "x <= 1/2", True)]
)
def test_a_root_without_a_closed_form_looks_false_but_a_flat_stretch_does_not(assume, show, look):
    assert Hunt(Claim(show, let="x: real", assume=assume).statement, 0).run().looks_false is look


def test_witnesses_are_smallest():
    assert found(Claim("norm(v, 1) <= 2.5*norm(v)", let="v: vector")).dimension == 7
    assert found(Claim("sum(1/k, k, 1, n) >= log(n) + 0.58", let="n: integer", assume="n >= 1")).values == {"n": "180"}
    assert found(Claim("x^2 >= x")).values == {"x": "1/2"}
