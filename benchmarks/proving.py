"""Proving, beside the first release and beside PEPit. Each side starts with an empty store of certificates."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache, partial
from statistics import median

from benchmarks import peers, processes
from benchmarks.contests import Row
from benchmarks.problems import timed
from benchmarks.processes import ROOT
from theorycheck import Claim
from theorycheck.runner.judge import judge

RELEASE = "2e3ffe7"
CORPUS = [
    str(ROOT / "tests" / "data" / "claims" / f"{group}.toml")
    for group in ("algebra", "classes", "rates", "scalar", "sums", "traps", "vector")
]
EASY = """
from theorycheck import Claim, check
if __name__ == "__main__":
    for k in range(1, 21):
        print(check(Claim(f"x^2 + {k*k} >= {2*k}*x"), seed=0).verdict)
"""


@cache
def _release() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    source = f"git+{ROOT.as_uri()}@{RELEASE}"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", folder.name, source], check=True)
    return folder


def _round(arguments: Sequence[str], times: int) -> list[list[tuple[float, str]]]:
    with tempfile.TemporaryDirectory() as store:
        ours = partial(processes.python, *arguments, cwd=store, THEORYCHECK_CACHE=store)
        return [[ours(), ours(PYTHONPATH=_release().name)] for _ in range(times)]


def _paired(*arguments: str, rounds: int = 3, times: int = 1) -> Iterator[list[tuple[float, str]]]:
    """Our median seconds and output beside the release's, for each of some runs of Python that share a store."""
    processes.compile_package()
    for pairs in zip(*(_round(arguments, times) for _ in range(rounds)), strict=True):
        yield [(median(seconds for seconds, _ in side), side[0][1]) for side in zip(*pairs, strict=True)]


def _verdicts(output: str) -> dict[str, str]:
    return {result["id"]: result["verdict"] for result in json.loads(output)["results"]}


def _agreement(ours: str, theirs: str) -> str:
    now, then = _verdicts(ours), _verdicts(theirs)
    decided = [{id for id, verdict in side.items() if verdict not in ("supported", "unknown")} for side in (now, then)]
    if lost := [id for id in decided[1] if now[id] != then[id]]:
        raise RuntimeError(f"the release has other verdicts on {', '.join(lost)}")
    return f"on the clock; {len(decided[0])} and {len(decided[1])} decided"


def corpus() -> Iterator[Row]:
    [((ours, now), (theirs, then))] = _paired("-m", "theorycheck", "check", *CORPUS, "--json", "--seed=0", "--jobs=1")
    yield Row(f"{len(_verdicts(now))} corpus claims", RELEASE, ours, theirs, 2, _agreement(now, then))


def lemma4() -> Iterator[Row]:
    runs = _paired("-m", "theorycheck", "lemma4", "--json", "--seed=0", "--jobs=2", times=2)
    for work, target in [("`lemma4`", 2), ("`lemma4`, a second time", 4)]:
        (ours, now), (theirs, then) = next(runs)
        yield Row(work, RELEASE, ours, theirs, target, _agreement(now, then))


def easy() -> Iterator[Row]:
    [((ours, now), (theirs, then))] = _paired("-c", EASY, rounds=5)
    if not now.split() == then.split() == ["proved"] * 20:
        raise RuntimeError("an easy claim was not proved")
    yield Row("20 easy claims through `check()`", RELEASE, ours, theirs, 5, "on the clock; all proved")


def _worst_case(steps: int) -> None:
    claim = Claim(
        f"f(x[{steps}]) - f(xs) <= C*L*norm(x0 - xs)^2",
        let=["f: function", "x0, xs: vector", "L: real"],
        define=["x[0] = x0", "x[k+1] = x[k] - grad(f, x[k])/L"],
        assume=["L > 0", "convex(f)", "smooth(f, L)", "minimizer(f, xs)"],
        find="least C",
    )
    *_, result = judge(claim, 0)
    if (result.verdict, result.found) != ("proved", {"C": f"1/{4 * steps + 2}"}):
        raise RuntimeError(f"the worst case of {steps} steps was not found")


def pepit() -> Iterator[Row]:
    _worst_case(11), peers.pepit_descent(11)  # both sides are warm
    ours, _ = timed(lambda: [_worst_case(n) for n in range(1, 11)])
    theirs, values = timed(lambda: [peers.pepit_descent(n) for n in range(1, 11)])
    error = max(abs(value * (4 * n + 2) - 1) for n, value in enumerate(values, 1))
    if not error < 1e-2:
        raise RuntimeError(f"PEPit's values differ by {error:.1e}")
    yield Row("`find` GD's worst case, 1 to 10 steps", "PEPit", ours, theirs, 1 / 10, f"agree to {error:.0e}")


CONTESTS = {contest.__name__: contest for contest in (corpus, lemma4, easy, pepit)}
