from dataclasses import replace

import pytest
from theorycheck_proofs.adversarial_training import (
    assumptions,
    convexity,
    gradient,
    lemma3,
    lemma5,
    objective,
    slow_flow,
    smoothness,
    theorem1,
)

from theorycheck import Trial, provers
from theorycheck.kernel.argument import recheck
from theorycheck.runner.judge import judge


def verdict(claim):
    argument = provers.prove(claim, claim.statement, thorough=False).argument
    return argument and argument.verdict


# Each true statement, and an edit that makes it false.
TRUE = {
    "objective": (objective.BOUND, "- eps*norm(v)", "- eps*norm(v)/2"),
    "gradient": (gradient.REPAIRED, "1, N)/N", "1, N)"),
    "logistic": (assumptions.LOGISTIC_LOSS, "-l'(s) <= 1", "-l'(s) <= 1/2"),
    "convexity": (convexity.STATEMENT, "(1 - theta)*L(z)", "theta*L(z)"),
    "smoothness": (smoothness.STATEMENT, "K*", "K/2*"),
    "lemma3": (lemma3.SPLITS, "o(rho(t))", "o(1/rho(t))"),
    "lemma5": (lemma5.STATEMENT, "dot(w_hat, x[j]) > 1", "dot(w_hat, x[j]) >= 1"),
    "direction": (theorem1.DIRECTION, "== 0", "== 1"),
    "root": (theorem1.SQUARE_ROOT, "1/log(t)", "1/t"),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_statement_is_proved_and_its_false_twin_is_not(name):
    claim, old, new = TRUE[name]
    assert verdict(claim) == "proved"
    assert old in claim.show
    assert verdict(replace(claim, show=claim.show.replace(old, new))) is None


def test_the_rate_of_theorem_1_is_refuted_by_a_flow_that_the_kernel_accepts():
    rate = slow_flow.RATE
    saved = provers.prove(rate, rate.statement, thorough=False).argument.to_json()
    argument = recheck(rate.statement, saved)
    assert (argument.verdict, argument.dimension) == ("refuted", 2)
    assert "invariant_region" in argument.trusts
    assert verdict(replace(rate, show=theorem1.SQUARE_ROOT.show)) is None


def test_random_flows_break_the_rate_and_show_its_true_exponent():
    [_, rate] = theorem1.FINDING.parts
    evidence = rate.checker(Trial(rate.claim, seed=3))
    assert evidence.violations
    *_, measured, claimed = evidence.rows[-1]
    assert float(measured) > float(claimed) + 0.1


def test_the_printed_gradient_fails_at_two_points():
    result = list(judge(gradient.PRINTED, 0, repair=False))[-1]
    assert (result.verdict, result.witness["N"]) == ("refuted", "2")


def test_the_exponential_loss_has_no_lipschitz_derivative():
    assert verdict(assumptions.STEEP) == "refuted"
