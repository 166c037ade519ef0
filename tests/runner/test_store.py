"""Certificates kept between runs, and workers kept between calls."""

import gzip
import json
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module

import pytest

from theorycheck import Claim, Finding, check, verify
from theorycheck.kernel.proof.theorem import RULES
from theorycheck.runner import judge, processes, store, workers
from theorycheck.runner.run import Settings, run

TRUE, FALSE = Claim("x^2 + 1 >= 2*x"), Claim("x^2 + 1 >= 3*x")


def forked(claim, **settings):
    return run([claim], Settings(**settings))[0][0]


@pytest.fixture
def without_provers(monkeypatch):
    """From the call on, a forked run can only recall."""
    return lambda: monkeypatch.setattr(judge, "judge", lambda *_: 1 / 0)


def test_a_firm_result_is_recalled_under_any_id(without_provers):
    first = [forked(claim) for claim in (TRUE, FALSE)]
    without_provers()
    again = [forked(replace(claim, id="other")) for claim in (TRUE, FALSE)]
    assert [(r.id, r.verdict, r.certificate) for r in again] == [("other", r.verdict, r.certificate) for r in first]
    assert again[1].repairs[0].id == "other.repair" and verify(again[1]) == []
    misses = [forked(TRUE, cache=False), forked(TRUE, seed=1), forked(replace(TRUE, proof="done"))]
    assert [result.cause for result in misses] == ["crash"] * 3


def test_a_recalled_certificate_goes_through_the_kernel(without_provers, monkeypatch):
    forked(TRUE)
    without_provers()
    monkeypatch.setitem(RULES, "ring", RULES["assume"])
    assert forked(TRUE).cause == "crash"


def test_nothing_is_written_without_the_cache_or_without_a_firm_verdict(own_cache):
    assert check(TRUE, cache=False).verdict == "proved"
    assert check(replace(TRUE, proof="have 1 > 2")).verdict == "supported"
    assert not list(own_cache.glob("results/*/*"))


def packed(result):
    return gzip.compress(json.dumps({"format": 1, "results": [result.to_json()]}).encode())


def test_a_corrupt_or_forged_entry_is_passed_over(own_cache):
    true, false = check(TRUE, cache=False), check(FALSE, cache=False)
    entry = store.Entry(own_cache, FALSE, None)
    entry.keep(false)
    good = entry.file.read_bytes()
    assert entry.recall().witness == false.witness
    forgeries = [
        true,
        replace(true, claim=false.claim, statement=false.statement),
        replace(false, verdict="proved"),
        replace(false, witness={"x": "0"}),
    ]
    junk = [b"", good[:-4], good[:40] + bytes(9) + good[49:], b"{}", gzip.compress(b'"x"'), gzip.compress(b"[" * 10**5)]
    for content in [*junk, *map(packed, forgeries)]:
        entry.file.write_bytes(content)
        assert entry.recall() is None


def test_a_cache_that_cannot_be_written_costs_nothing(own_cache, monkeypatch):
    (own_cache / "file").write_text("")
    monkeypatch.setenv("THEORYCHECK_CACHE", str(own_cache / "file"))
    assert check(TRUE).verdict == "proved"


def test_writers_and_readers_can_share_an_entry(own_cache):
    result, entry = check(TRUE, cache=False), store.Entry(own_cache, TRUE, None)

    def both(_):
        entry.keep(result)
        return entry.recall().verdict

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(both, range(40))) == {"proved"}
    assert len(list(own_cache.glob("results/*/*"))) == 1


def test_the_store_drops_what_was_used_longest_ago(own_cache, monkeypatch):
    monkeypatch.setattr(store, "SHARDS", 1)
    monkeypatch.setattr(store, "SHARD_BYTES", 3 * 4096)
    result, entries = check(TRUE, cache=False), [store.Entry(own_cache, TRUE, k) for k in range(4)]
    for age, entry in enumerate(entries[:3]):
        entry.keep(result)
        os.utime(entry.file, (age, age))
    entries[0].recall()
    entries[3].keep(result)
    assert [entry.file.exists() for entry in entries] == [True, False, True, True]


def test_a_step_that_certificates_share_is_replayed_once(monkeypatch):
    result, calls, ring = check(TRUE).to_json(), [], RULES["ring"]
    monkeypatch.setitem(RULES, "ring", lambda *given: calls.append(given) or ring(*given))
    assert verify({"format": 1, "results": [result] * 3}) == []
    assert len(calls) == sum(step[0] == "ring" for step in result["certificate"]["steps"]) > 0


def process_of(work=lambda: [os.getpid()], timeout=60):
    job = workers.Job("job", work, timeout)
    workers.run([job], 1, lambda: None, lambda *_: None, warm=True)
    return job.report


def test_a_worker_stays_warm_until_it_is_worn_or_lost():
    first = process_of()
    assert process_of() == first
    assert process_of(lambda: [setattr(processes, "WORN", 0) or os.getpid()]) == first
    second = process_of()
    assert second != first
    os.kill(second, 9)  # as when it has ended for lack of work
    assert process_of() not in (None, second)


def test_a_warm_worker_holds_none_of_the_callers_files():
    script = "import os, theorycheck; r, w = os.pipe(); theorycheck.check('1 > 0'); os.close(w); print(os.read(r, 1))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120).stdout == b"b''\n"


def test_check_works_in_a_pool_of_processes():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert [result.verdict for result in pool.map(check, [TRUE, FALSE])] == ["proved", "refuted"]


CHECKERS = """
from dataclasses import dataclass
from pathlib import Path
from theorycheck import Evidence

@dataclass(frozen=True)
class Counting:
    log: str
    repeatable: bool

    def __call__(self, trial):
        with Path(self.log).open("a") as file:
            file.write(".")
        return Evidence(cases=Path(self.log).stat().st_size)
"""


def test_evidence_is_kept_only_if_it_repeats_and_stands_beside_a_firm_verdict(tmp_path, monkeypatch):
    (source := tmp_path / "counted" / "__init__.py").parent.mkdir()
    source.write_text(CHECKERS)
    monkeypatch.syspath_prepend(tmp_path)
    counting = import_module("counted").Counting

    def runs(claim, name, repeatable=True, **settings):
        finding = Finding("f", "", claim, checker=counting(str(tmp_path / name), repeatable))
        return forked(finding, jobs=1, **settings).evidence["cases"]

    assert [runs(TRUE, "kept") for _ in range(2)] == [1, 1]
    assert [runs(TRUE, "kept", **more) for more in ({"cache": False}, {"seed": 1}, {"digits": 20})] == [2, 3, 4]
    source.write_text(CHECKERS.replace('"."', '"!"'))
    assert runs(TRUE, "kept") == 5
    assert [runs(TRUE, "other", False) for _ in range(2)] == [1, 2]
    assert [runs(replace(TRUE, proof="have x > 0"), "open") for _ in range(2)] == [1, 2]
