"""Long searches, and work on a cluster."""

import json
import os
import signal
import time
from dataclasses import replace

import pytest
from distributed import LocalCluster

from theorycheck import Claim, Evidence, Finding, InputError, verify
from theorycheck.runner import spread
from theorycheck.runner.journal import Journal
from theorycheck.runner.rounds import search
from theorycheck.runner.run import Settings, run

# A claim about a path is left to its checker, and this one has no proof.
OPEN = Claim("f(1) >= 0", let=["f: real -> real"])


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path))


def quietly(*_):
    pass


@pytest.mark.parametrize("jobs", [1, 2])
def test_rounds_add_up_and_a_late_violation_counts(jobs):
    def checker(trial):
        return Evidence(cases=10, slack=7.5 - trial.seed, violations=["late"] * (trial.seed == 8))

    finding = Finding("all", "", parts=[Finding("open", "", OPEN, checker=checker)])
    [result], _ = search([finding], Settings(seed=6, jobs=jobs), 3, quietly, Journal())
    evidence = result.parts[0].evidence
    assert (evidence["cases"], evidence["slack"], evidence["violations"]) == (30, -0.5, ["late"])
    assert result.verdict == "unknown" and verify(result) == []


def interrupted_search(items):
    def interrupt(done, *_):
        if done:
            signal.raise_signal(signal.SIGINT)

    results, interrupted = search(items, Settings(seed=0, jobs=1), 1, interrupt, Journal())
    assert interrupted and results[-1].verdict == "unknown"


def test_a_search_resumes_and_then_leaves_nothing_behind(tmp_path):
    items, journal = [Claim("x^2 >= x"), Claim("x^3 >= x")], Journal()
    interrupted_search(items)
    results, interrupted = search(items, Settings(seed=0, jobs=1), 1, quietly, journal)
    assert (journal.resumed, interrupted) == (1, False)
    assert [result.verdict for result in results] == ["refuted", "refuted"]
    assert not list(tmp_path.glob("searches/*"))


def test_a_verdict_in_the_journal_is_rechecked(tmp_path):
    items, journal = [Claim("x^2 >= x"), Claim("x^3 >= x")], Journal()
    interrupted_search(items)
    [file] = tmp_path.glob("searches/*")
    entry = json.loads(file.read_text())
    entry["results"][0]["verdict"] = "proved"
    file.write_text(json.dumps(entry))
    results, _ = search(items, Settings(seed=0, jobs=1), 1, quietly, journal)
    assert (journal.resumed, results[0].verdict) == (0, "refuted")


def test_a_cluster_that_loses_a_worker_gives_the_same_results(tmp_path):
    def kills_its_worker_once(trial):
        if not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getppid()))
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(1)
        return Evidence(cases=3)

    items = [Claim("x^2 >= x"), Finding("open", "", OPEN, checker=kills_its_worker_once), Claim("x^2 + 1 >= 2*x")]
    settings = Settings(seed=0)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        workers = {str(nanny.pid) for nanny in cluster.workers.values()}
        remote, _ = run(items, replace(settings, cluster=cluster.scheduler_address))
    assert (tmp_path / "killed").read_text() in workers
    local, _ = run(items, settings)
    assert [(r.verdict, r.witness) for r in remote] == [(r.verdict, r.witness) for r in local]
    assert [result.verdict for result in remote] == ["refuted", "supported", "proved"]


def test_an_address_without_a_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr(spread, "CONNECTING", 0.1)
    with pytest.raises(InputError, match="no Dask scheduler"):
        run([Claim("1 > 0")], Settings(cluster="nonsense://"))
