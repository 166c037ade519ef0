from dataclasses import replace

import pytest
from theorycheck_proofs.adversarial_training import CASEBOOK

from theorycheck import Trial, provers
from theorycheck.provers import derivation
from theorycheck.runner.judge import judge

IDS = ["proposition1", "example1", "stationarity", "outlier-ratio", "outlier-stability", "theorem2", "lp-objective"]
FINDINGS = {
    member.id: member
    for finding in map(CASEBOOK.finding, IDS)
    for member in (finding, *finding.parts, *finding.steps, *finding.readings, *finding.repairs)
    if member.claim
}

REFUTED = ["proposition1.exists", "stationarity", "outlier-stability", "theorem2.second", "theorem2.folded-first"]

# For each true claim, an edit that makes its conclusion false.
FALSE = {
    "proposition1": (">= max", "> max"),
    "example1.union": ("<= norm(v)", "< norm(v)"),
    "example1.12": ("<= abs(dot(w1, x[i]))/norm(w2)", "<= 0"),
    "stationarity.nonzero": ("pull1 + pull2", "pull1 - pull2"),
    "outlier-ratio.margin": ("<= R*", "<= -R*"),
    "outlier-ratio.independent": ("<= ratio and", "< ratio and"),
    "outlier-stability.share": ("<= 2*", "<= 0*"),
    "theorem2.first": ("<= sum", "<= -sum"),
    "theorem2.54": ("<=", "<"),
    "theorem2.folded-second": ("<= sum", "< sum"),
    "theorem2.confidence": ("+ log((N1 + N2)/N2)", "- log((N1 + N2)/N2)"),
    **{f"lp-objective.{p}-bound": ("<=", "<") for p in ("finite", "max", "one")},
    **{f"lp-objective.{p}-attained": ("<= eps", "< eps") for p in ("finite", "max", "one")},
}


def verdict(claim):
    argument = provers.prove(claim, claim.statement, thorough=False).argument
    return argument and argument.verdict


def mutated(id):
    claim = FINDINGS[id].claim
    assert FALSE[id][0] in claim.show
    return replace(claim, show=claim.show.replace(*FALSE[id]))


def test_no_claim_is_left_out():
    assert set(FINDINGS) == {*FALSE, *REFUTED, "outlier-ratio"}


@pytest.mark.parametrize("id", FALSE)
def test_each_true_claim_is_proved_and_its_mutation_is_not(id, monkeypatch):
    # A false line uses up its whole budget, so both get a small one, which is enough for the true claim.
    monkeypatch.setattr(derivation, "LINE_BUDGET", 500)
    monkeypatch.setattr(derivation, "THOROUGH", derivation.QUICK)
    assert verdict(FINDINGS[id].claim) == "proved"
    assert verdict(mutated(id)) != "proved"


@pytest.mark.parametrize("id", REFUTED)
def test_each_false_claim_is_refuted(id):
    assert verdict(FINDINGS[id].claim) == "refuted"


def test_the_search_finds_dependent_clean_points():
    result = list(judge(FINDINGS["outlier-ratio"].claim, 0, repair=False))[-1]
    assert result.verdict == "refuted"
    assert int(result.witness["N1"]) > 1


@pytest.mark.parametrize("id", ["stationarity.nonzero", "outlier-ratio.margin", "theorem2.confidence"])
def test_the_minimisers_bear_out_a_claim_and_expose_its_mutation(id):
    finding = FINDINGS[id]
    evidence = finding.checker(Trial(finding.claim))
    assert evidence.cases and evidence.instance and not evidence.violations
    assert finding.checker(Trial(mutated(id))).violations
