"""The paper's numeric checkers: each objects to a claim that is just false, and counts only cases that bear on it."""

from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest
from reference import EXAMPLES
from theorycheck_proofs.adversarial_training import CASEBOOK, premises
from theorycheck_proofs.adversarial_training.checkers import flows, guards, names, regimes, runs, two_sets
from theorycheck_proofs.adversarial_training.checkers.examination import FULL

from theorycheck import Trial
from theorycheck.dynamics import Instance
from theorycheck.readers.casebook import GROUPS


def members(finding):
    yield finding
    for group in GROUPS:
        for member in getattr(finding, group):
            yield from members(member)


FINDINGS = {member.id: member for id in CASEBOOK.results for member in members(CASEBOOK.finding(id))}


def tried(id, show=None, cases=None, checker=None, digits=16, **changes):
    """The evidence of a finding's checker, on fewer cases, for its claim with another conclusion."""
    claim, checker = FINDINGS[id].claim, checker or FINDINGS[id].checker
    claim = replace(claim, show=show or claim.show, proof="", uses=(), **changes)
    evidence = (replace(checker, cases=cases) if cases else checker)(Trial(claim, digits=digits))
    for plot in (plot for plot in evidence.plots if plot.y == "slack"):
        slacks = [value for points in plot.points.values() for _, value in points]
        assert (len(slacks), sum(value < 0 for value in slacks)) == (evidence.cases, len(evidence.violations))
    return evidence


_SURE = "dot(w, x[k]) >= eps*norm(w) => exp(abs(dot(w, x[k])) - eps*norm(w))"
_UPPER = "norm(w(0)) + log(1 + L(w(0))*(R + eps)^2*t)/g"

# Too good by 1%, or by a factor log log t, with the number of cases that it takes to see that.
JUST_FALSE = [
    ("objective.bound", 10, "l(dot(v, z)) <= l(dot(v, y) - 0.99*eps*norm(v))"),
    ("lp-objective.finite-bound", 10, "l(dot(v, z)) <= l(dot(v, y) - 0.99*eps*norm(v, q))"),
    ("gradient.mean", 10, "grad(L, v) == 0.99*sum(l'(m(v, i))*(x[i] - eps*v/norm(v)), i, 1, N)/N"),
    ("convexity", 20, "L(y) <= 0.99*(theta*L(v) + (1 - theta)*L(z))"),
    ("convexity", 20, "L(y) <= L(v)/3 + 2*L(z)/3"),
    ("smoothness", 200, "norm(grad(L, v) - grad(L, z)) <= 0.99*Lambda*norm(v - z)"),
    ("lemma1.rate", 10, "L(W[k]) == O(1/(k*log(log(k)))) as k -> oo"),
    ("lemma4", 10, "limit(g*rho(t)/log(t), t, oo) == 0.99"),
    ("lemma4.38a", 10, "exists C > 0, eventually t, C*exp(-g*rho(t))*log(log(t)) <= diff(rho(t), t)"),
    ("lemma4.39a", 10, "exists C: real, eventually t, (log(t) + log(log(t)))/g + C <= rho(t)"),
    ("lemma4.39b", 60, "norm(h(t)) == O(1) as t -> oo"),
    ("lemma4.exponential.bounds", 25, f"forall t >= 1, norm(w(t)) <= 0.99*({_UPPER})"),
    ("theorem1.log-log", 60, "gap(t) == O(1/log(t)) as t -> oo"),
    ("theorem1.generic", 6, "gap(t) == O(1/(log(t)*log(log(t)))) as t -> oo"),
    ("theorem1.offset", 6, "limit(gap(t)*log(t), t, oo) == 0.99*g*norm(h_star)"),
    ("theorem1.flat", 6, "gap(t) == O(log(t)^(-1.01*gamma/g)) as t -> oo"),
    ("theorem1.one-point", 6, "gap(t) == Theta(log(t)^(-0.99*gamma/g)) as t -> oo"),
    ("theorem1.unattained", 20, "limit(gap(t)*log(t)/log(log(t)), t, oo) == 0.99*g*norm(z)"),
    ("example1.union", 10, "forall i in 1..N1, dot(0.99*w1 + w2, x[i]) >= 1"),
    ("stationarity.nonzero", 20, "eps*w/norm(w)*(total1 + total2) == pull1 + 0.99*pull2"),
    ("outlier-ratio.margin", 60, "norm(pull2)/norm(pull1) <= 0.99*R*total2/(gamma*total1)"),
    ("outlier-ratio.independent", 20, "ratio <= 0.99*high2*size2/(low1*size1)"),
    ("theorem2.first", 60, f"{_SURE} <= 0.99*sum(exp(-m(w, z[j]) + eps*norm(w)), j, 1, N2)/N2"),
    (
        "theorem2.second-doubled",
        60,
        "dot(w, x[k]) <= 0 => -dot(w, x[k]) <= maximum(dot(w, z[j]), j, 1, N2) + 1.98*eps*norm(w)",
    ),
    ("theorem2.56", 5, "m(w, x[k]) >= 0 and m(w, z[1]) >= 0 => l(-m(w, x[k])) <= 0.99"),
    ("low-confidence.shorter", 200, "norm(w) <= 0.99*norm(w0)"),
]
# These bounds are not tight.
FALSE = [
    ("outlier-stability.share", 60, "sum(cases(m(w, x[i]) <= 0, 1, 0), i, 1, N1)/N1 <= (N2/N1)^theta"),
    ("theorem2.confidence", 60, "dot(w, x[k]) <= eps*norm(w) + log((N1 + N2)/N2)/4"),
    ("theorem2.folded-confidence", 60, "abs(dot(w, x[k])) <= eps*norm(w) + log(N1 + N2)/4"),
    ("lemma2", 10, "forall k: integer, k >= 0 => norm(w(k*eta) - W[k]) <= eta*sqrt(Lambda*L(w(0)))/20"),
]


@pytest.mark.parametrize(("id", "cases", "show"), JUST_FALSE + FALSE)
def test_a_checker_objects_to_a_claim_that_is_too_good(id, cases, show):
    assert tried(id, show, cases).violations


def test_a_power_that_is_too_good_by_a_hundredth_shows_in_the_rerun():
    assert not tried("theorem1.power", None, 4, digits=50).violations
    assert "at 50 digits" in tried("theorem1.power", "gap(t) == O(t^(-1.01*a)) as t -> oo", 4, digits=50).violations[0]


COUNTED = {id: f.checker for id, f in FINDINGS.items() if hasattr(f.checker, "cases")}
# One of each kind of checker, or in a long run all.
KINDS = {repr(replace(checker, cases=0)): id for id, checker in COUNTED.items()}


@pytest.mark.parametrize("id", COUNTED if EXAMPLES > 1 else KINDS.values())
def test_a_checker_objects_to_an_absurd_claim(id):
    assert tried(id, "1 <= 0", 4).violations


def test_the_other_checkers_of_a_claim_object_too():
    assert tried("outlier-stability", "1 <= 0", 4, two_sets.FADING).violations
    assert tried("low-confidence.bounded", "1 <= 0").violations
    assert tried("lp-limit.robust", "1 <= 0").violations
    assert tried("lp-limit.robust", "limit(norm(w(t)/norm(w(t)) - 0.99*u), t, oo) == 0").violations


_BELOW = "forall n: integer, forall w: vector, n >= 1 and minimises(w, n) => abs(dot(w, a)) <= {}*log(n)/2"


@pytest.mark.parametrize(
    ("id", "show", "assume"),
    [
        ("best-radius", "limit((gamma - delta)*norm(z(t))/norm(w(t)), t, oo) == {}*g", []),
        ("example2", "limit(norm(W[k]/norm(W[k]) - {}*w11/norm(w11)), k, oo) == 0", ["N2 == 4"]),
        ("low-confidence.bounded", _BELOW, []),
    ],
)
def test_the_checker_of_a_refuted_claim_tells_a_true_neighbour_from_one_that_is_too_good(id, show, assume):
    assume = [*FINDINGS[id].claim.assume, *assume]
    true = tried(id, show.format(1), assume=assume)
    assert true.cases >= 10 and not true.violations
    assert tried(id, show.format(0.99), assume=assume).violations


def test_stability_fails_on_a_billion_copies_unless_the_claim_allows_the_outlier_its_pull():
    fades = "forall n: integer, forall w: vector, n >= 1 and minimises(w, n) => outlier(w) <= {}*clean(w, n)"
    assert tried("outlier-stability", None, 20, two_sets.FADING).violations
    allowed = tried("outlier-stability", fades.format(1000), 20, two_sets.FADING)
    assert allowed.cases >= 20 and not allowed.violations


@pytest.mark.parametrize(
    "id",
    """
    convexity smoothness lemma4 theorem1.generic theorem1.offset theorem1.flat theorem1.unattained theorem1.power
    outlier-ratio outlier-ratio.margin outlier-stability.share theorem2.first theorem2.second theorem2.confidence
    """.split(),  # noqa: SIM905
)
def test_the_main_results_ask_for_200_cases(id):
    assert FINDINGS[id].checker.cases >= FULL == 200


def test_a_full_search_counts_200_cases_and_reruns_the_tightest():
    evidence = tried("theorem2.first")
    assert evidence.cases >= FULL and not evidence.violations and "rerun at 16 digits" in evidence.notes[0]
    assert {len(sets.x[0]) for sets in two_sets.drawn(two_sets.OVERLAPPING.strategy, 0).first(FULL)} == {1, 2, 3, 4}


@pytest.mark.parametrize("id", ["convexity", "lemma4", "theorem2.first"])
def test_a_case_counts_only_if_it_meets_the_guard(id):
    assume = FINDINGS[id].claim.assume
    for missed in (tried(id, "eps < 0 => 1 <= 0", 6), tried(id, "1 <= 0", 6, assume=[*assume, "eps < 0"])):
        assert (missed.cases, list(missed.violations)) == (0, [])


def test_a_strict_assumption_is_not_met_by_a_tie():
    assume = [*FINDINGS["convexity"].claim.assume, "eps > 0"]
    assert tried("convexity", "1/eps >= 0 and sign(eps) >= 1", 40, assume=assume).slack == 0
    assert tried("convexity", "sign(eps) >= 1", 40).violations


@pytest.mark.parametrize(
    "id", ["outlier-stability.share", "theorem2.first", "theorem2.folded-confidence", "example1.12"]
)
def test_drawn_sets_meet_the_assumptions_that_they_are_granted(id):
    checker, trial = FINDINGS[id].checker, Trial(FINDINGS[id].claim)
    examiner = two_sets._Sets(trial, checker, own=True)
    drawn = [sets for sets in two_sets.drawn(checker.strategy, 0).first(30) if 8 >= len(sets.x) >= len(sets.z)][:5]
    for sets in drawn:
        examiner.slacks([sets])
        assert examiner.missed in ([], ["that the objective has a minimiser"]), sets
    assert len(drawn) == 5


def test_drawn_flows_meet_the_assumptions_that_they_are_granted():
    assumptions = guards.Assumptions(FINDINGS["lemma4"].claim, [premises.FLOW], drawn=False)
    constants = {"beta": Fraction(1, 4), "u0": 0, "C1": Fraction(1, 2), "C2": 1, "c1": -(10**9), "c2": 1e-12}
    drawn = runs.separable("logistic", 0).first(6)
    with mpmath.workdps(30):
        for instance, path in zip(drawn, runs.paths(drawn), strict=True):
            known, times = names.values(instance, path)
            assert assumptions.missed(("granted", instance), known | constants, times) == []
        assert assumptions.missed("another radius", known | constants | {"eps": instance.eps + 1}, times)


@pytest.mark.parametrize(
    ("id", "said"),
    [("outlier-ratio", "it divides by 0 on (1) × 2 beside"), ("theorem2.second", "on (3) × "), ("theorem2.57", "× ")],
)
def test_violating_data_are_found_and_shrunk(id, said):
    first = tried(id, cases=60).violations[0]
    assert said in first and first.endswith("at 16 digits") and first.count("(") <= 3


@pytest.mark.parametrize("id", ["best-radius", "example2", "low-confidence.bounded", "lp-limit"])
def test_the_core_sees_a_refuted_claim_fail(id):
    assert FINDINGS[id].checker(Trial(FINDINGS[id].claim, digits=16)).violations


def on_data(tmp_path, id, rows, eps):
    (tmp_path / "points.csv").write_text("a,b,y\n" + rows.replace(" ", "\n"))
    trial = Trial(FINDINGS[id].claim, data=str(tmp_path / "points.csv"), eps=Fraction(eps), digits=20)
    return FINDINGS[id].checker(trial)


@pytest.mark.parametrize(
    ("id", "rows", "eps", "said"),
    [
        ("theorem1.rate", "1,1,1 -1,2,-1", "1/2", "meet the assumptions"),
        ("theorem1.rate", "1,1,1 -1,2,-1", "1", "not below their margin"),
        ("lemma2", "1,1,1 1,1,-1", "1/2", "not linearly separable"),
        ("theorem1.power", "1,1,1 -1,2,-1", "1/2", "theirs is 'offset'"),
        ("theorem1.power", "1,1,1 -1,1,-1", "2/3", "meet the assumptions"),
        ("theorem1.one-point", "1,0,1 -2,1,-1", "1/2", "x[i] == gamma*u"),
        ("theorem2.first", "3,0,1 3,0,1 3,0,-1 0,0,1", "1", "norm(x[i] - x[j]) <= 2*eps"),
        ("theorem2.first", "3,0,1 3,0,1 3,0,1 3,0,-1", "1", "meet the assumptions"),
        ("example1.12", "1,1,1 -1,2,-1", "0", "dot(x[i], z[j]) == 0"),
        ("smoothness", "1,1,1 1,1,-1", "1/2", "meet the assumptions"),
    ],
)
def test_a_checker_says_which_assumption_a_users_data_miss(tmp_path, id, rows, eps, said):
    evidence = on_data(tmp_path, id, rows, eps)
    assert said in evidence.notes[0]
    assert evidence.cases == ("meet" in said)
    assert bool(evidence.violations) == (id == "theorem1.rate" and "meet" in said)


def test_a_transient_is_no_violation_and_a_lasting_failure_is_enclosed():
    slow = Instance([[1, 0], [1, "1/1000"]], "1/2", start=[1, 0])
    examiner = flows.Flows(Trial(FINDINGS["theorem1.root"].claim, digits=16))
    assert flows.observed(examiner.claim, slow, flows.paths([slow])[0]) < 0
    assert not examiner.slacks([slow])[0] < 0
    rate = flows.Flows(Trial(FINDINGS["theorem1.rate"].claim, digits=16))
    assert "enclosed" in rate.confirmed(Instance([[3, 0]], 1, start=[1, 1]))


def test_a_failure_that_no_rerun_confirms_is_left_out(monkeypatch):
    monkeypatch.setattr(flows.Flows, "confirmed", lambda *_: "")
    evidence = tried("theorem1.generic", "eps > 0 => 1 <= 0", 6, regimes.InRegime("offset"))
    assert (evidence.cases, list(evidence.violations)) == (0, []) and "left out" in evidence.notes[0]
