"""Each contest times two sides on the same work, checks that they agree, and yields rows of the table."""

import json
import math
import statistics
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import mpmath
import numpy as np

from benchmarks import peers, processes
from benchmarks.problems import TWO_POINTS, Problem, cloud, paper, problem, timed
from theorycheck.dynamics import Data, certify, compiled, flow, flows, gradient_descent, svm

TIME, DIGITS = 10**100, 40
SET = [
    TWO_POINTS,
    *(problem(n, d, seed) for seed, (n, d) in enumerate([(5, 2), (10, 3), (20, 3), (30, 4), (50, 5), (50, 5)])),
]


class Row(NamedTuple):
    """`target` is the least acceptable value of theirs/ours."""

    work: str
    beside: str
    ours: float
    theirs: float
    target: float
    note: str = ""
    unit: str = "s"


def _apart(ours: Any, theirs: Any, most: float) -> float:
    distance = max(
        float(mpmath.norm(list(a - np.array(b))) / mpmath.norm(list(a))) for a, b in zip(ours, theirs, strict=True)
    )
    if not distance <= most:
        raise RuntimeError(f"the two sides differ by {distance:.1e}")
    return distance


def _precise(case: Problem) -> Any:
    return flow(case.instance(), times=TIME, digits=DIGITS).w[0]


@cache
def _ours_on_the_set() -> tuple[float, Any]:
    return timed(lambda: [_precise(case) for case in SET])


def odefun() -> Iterator[Row]:
    (ours, w), (theirs, v) = timed(lambda: _precise(TWO_POINTS)), timed(lambda: peers.odefun(TWO_POINTS, TIME, DIGITS))
    yield Row(
        "flow, 40 digits, two points, t = 10¹⁰⁰",
        "mpmath `odefun`",
        ours,
        theirs,
        200,
        f"agree to {_apart([w], [v], 1e-37):.0e}",
    )


def heyoka() -> Iterator[Row]:
    (ours, w), (theirs, v) = _ours_on_the_set(), timed(lambda: [peers.heyoka(case, TIME, DIGITS) for case in SET])
    yield Row("flow, 40 digits, the set, t = 10¹⁰⁰", "heyoka", ours, theirs, 1, f"agree to {_apart(w, v, 1e-37):.0e}")


def later() -> Iterator[Row]:
    base = _ours_on_the_set()[0]
    cost, paths = timed(lambda: [flow(case.instance(), 10**6, digits=DIGITS) for case in SET])
    assert all(path.ok for path in paths)
    yield Row("the set to log t = 10⁶", "ourselves at t = 10¹⁰⁰", cost, base, 1 / 5)
    cost, balls = timed(lambda: [certify(case.instance(), time=TIME, digits=DIGITS) for case in SET])
    radius = max(math.inf if ball.radius is None else float(ball.radius) for ball in balls)
    assert radius < 1e-30
    yield Row("the set, certified", "ourselves without", cost, base, 1 / 5, f"largest radius {radius:.0e}")


def batch() -> Iterator[Row]:
    rng, end = np.random.default_rng(0), math.log1p(TIME)
    cases = [problem(int(rng.integers(2, 51)), int(rng.integers(2, 6)), seed) for seed in range(1000)]

    def together(tolerance: float = 1e-6) -> list[Any]:
        return [path.w[0] for path in flows([case.instance() for case in cases], times=TIME, tolerance=tolerance)]

    def loop(first: int, last: int, *setting: Any) -> list[Any]:
        return [peers.scipy_flow(case, end, *setting) for case in cases[first:last]]

    with patch.object(compiled, "kernel", None):
        truth = together(1e-12)
    # The fastest setting that is accurate enough on a sample.
    trials = []
    for method, jacobian in [("LSODA", True), ("LSODA", False), ("Radau", True), ("BDF", True), ("DOP853", False)]:
        for tolerance in (1e-6, 1e-7, 1e-8, 1e-9, 1e-10):
            cost, ends = timed(partial(loop, 0, 40 if method == "LSODA" else 8, method, tolerance, jacobian))
            if all(np.linalg.norm(a - b) <= 1e-8 * np.linalg.norm(b) for a, b in zip(ends, truth, strict=False)):
                trials.append((cost / len(ends), method, tolerance, jacobian))
                break
    _, *best = min(trials)
    # The sides take turns, so that a change in the machine's speed reaches both.
    ours, plain, theirs, ends = 0.0, 0.0, 0.0, []
    for first in range(0, 1000, 250):
        cost, w = timed(together)
        ours += cost / 4
        cost, part = timed(partial(loop, first, first + 250, *best))
        theirs, ends = theirs + cost, ends + part
        if first % 500:
            with patch.object(compiled, "kernel", None):
                cost, v = timed(together)
            plain += cost / 2
    peer = "a loop over `solve_ivp`"
    note = f"worst errors {_apart(truth, w, 1e-8):.0e} and {_apart(truth, ends, 1e-5):.0e}; {best[0]} at {best[1]:g}"
    yield Row("1,000 flows in floats, t = 10¹⁰⁰, as installed", peer, ours, theirs, 20, note)
    if compiled.kernel:
        build = processes.compile_kernel()
        yield Row(
            "the batch, with its kernel compiled anew", peer, ours + build, theirs, 20, f"{build:.2f} s to compile"
        )
    yield Row("the batch, without a compiler", peer, plain, theirs, 20, f"worst error {_apart(truth, v, 1e-8):.0e}")


def margin() -> Iterator[Row]:
    from sklearn.svm import SVC

    y = np.resize([1, -1], 100_000)
    x = cloud(100_000, 20, 0) * y[:, None]
    ours, exact = timed(lambda: svm(Data(x, y), bias=True), 2)
    theirs, fitted = timed(lambda: SVC(kernel="linear", C=1e6).fit(x, y), 2)
    note = f"agree to {_apart([np.array(exact.w, float)], fitted.coef_, 1e-2):.0e}"
    yield Row("exact hard-margin SVM, N = 100,000, d = 20", "scikit-learn `SVC`", ours, theirs, 1, note)


def descent() -> Iterator[Row]:
    case = problem(10_000, 4, 1)
    ours, w = timed(lambda: gradient_descent(case.instance(), 0.01, 10**5))
    theirs, v = timed(lambda: peers.numpy_descent(case, 0.01, 10**5))
    yield Row(
        "GD, N = 10,000, d = 4, 10⁵ steps", "a NumPy loop", ours, theirs, 1, f"agree to {_apart([w], [v], 1e-9):.0e}"
    )


def scaling() -> Iterator[Row]:
    costs, peaks = [], []
    for n in (10**5, 10**6):
        tracemalloc.start()
        case = problem(n, 20, 1)
        cost, path = timed(lambda case=case: flow(case.instance(), times=TIME))  # type: ignore[misc]
        assert path.ok
        costs.append(cost)
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e9)
        tracemalloc.stop()
    yield Row("flow in floats, N = 10⁶, d = 20", "ourselves at N = 10⁵", costs[1], costs[0], 1 / 12)
    yield Row("its peak allocation, data included", "ourselves at N = 10⁵", peaks[1], peaks[0], 1 / 12, unit="GB")


def papers(links: int = 300) -> Iterator[Row]:
    processes.compile_package()
    costs, peaks, counts = [], [], []
    for size in (links, 10 * links):
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder) / "paper.tex").write_text(paper(size), encoding="utf-8")
            seconds, peak, out = processes.measured(
                "check", str(file), "--json", "--seed", "0", "--jobs", "1", "--no-cache"
            )
        judged = [link for result in json.loads(out)["results"] for link in result["steps"] or [result]]
        if len(judged) != size or any("suspect" in link for link in judged):
            raise RuntimeError(f"a correct paper of {size} links gave {len(judged)}, or a suspect")
        costs.append(seconds)
        peaks.append(peak)
        counts.append(sum(link["verdict"] == "proved" for link in judged))
    beside, note = f"ourselves at {links:,}", f"on the clock; {counts[1]:,} and {counts[0]:,} links proved"
    yield Row(f"`check` of a paper with {10 * links:,} links", beside, costs[1], costs[0], 1 / 12, note)
    yield Row("its peak resident memory", beside, peaks[1], peaks[0], 1 / 12, "of the largest process", "GB")


def startup() -> Iterator[Row]:
    processes.compile_package()
    for work, arguments, budget in [
        ("`--help`", ["--help"], 0.3),
        ("`list`", ["list"], 0.3),
        ("an easy `claim`", ["claim", "x^2 + 1 >= 2*x", "--seed", "0"], 1.5),
    ]:
        seconds = statistics.median(processes.command(*arguments)[0] for _ in range(5))
        yield Row(f"start-up: {work}", "its budget", seconds, budget, 1, "on the clock; median of five")


def jobs() -> Iterator[Row]:
    processes.compile_package()
    (two, first), (one, second) = (
        processes.command("all", "--json", "--seed=0", "--no-cache", "--jobs", n) for n in "21"
    )
    verdicts = [{result["id"]: result["verdict"] for result in json.loads(out)["results"]} for out in (first, second)]
    if verdicts[0] != verdicts[1]:
        raise RuntimeError("the verdicts depend on the number of jobs")
    yield Row("`all --jobs 2`", "`--jobs 1`", two, one, 1.7, f"on the clock; the same {len(verdicts[0])} verdicts")


USUAL = {contest.__name__: contest for contest in (odefun, heyoka, later, batch, margin, descent, startup)}
LONG = {contest.__name__: contest for contest in (scaling, papers, jobs)}
