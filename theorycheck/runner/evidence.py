"""What a numeric checker saw, and what that means for a result."""

from __future__ import annotations

import gc
import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from theorycheck.readers.casebook import Evidence, Finding, Trial
from theorycheck.readers.claims import Claim
from theorycheck.runner.result import Result, without_proof
from theorycheck.runner.workers import Job
from theorycheck.verdicts import Cause


def gathered(checker: Callable[[Trial], Evidence], trial: Trial, root: Path | None, variant: object) -> Iterator[Any]:
    """Kept evidence is used only beside a kept verdict, which it cannot change."""
    from theorycheck.runner import store

    shelf = store.Numerics(root, checker, trial) if root and store.Numerics.suits(checker, trial) else None
    firm = root and trial.claim and store.Entry(root, trial.claim, variant).file.exists()
    if shelf and firm and (kept := shelf.recall()):
        yield kept
        return
    yield (evidence := _as_json(checker, trial))
    if shelf:
        shelf.keep(evidence)


def _as_json(checker: Callable[[Trial], Evidence], trial: Trial) -> dict[str, Any]:
    gc.freeze()  # Hypothesis collects garbage when it starts, and need not look through the provers' caches
    try:
        evidence = checker(trial)
    finally:
        gc.unfreeze()
    slack = None if evidence.slack is None or not math.isfinite(evidence.slack) else float(evidence.slack)
    instance = None if evidence.instance is None else dict(evidence.instance)
    rows = [[str(cell) for cell in row] for row in evidence.rows]
    plots = [replace(p, curves=_drawable(p.curves), points=_drawable(p.points)) for p in evidence.plots]
    plain = replace(evidence, cases=int(evidence.cases), slack=slack, instance=instance, rows=rows, plots=plots)
    return json.loads(json.dumps(asdict(plain), default=str))


def _drawable(series: Mapping[str, Sequence[tuple[float, float]]]) -> dict[str, list[tuple[float, float]]]:
    pairs = {name: [(float(x), float(y)) for x, y in points] for name, points in series.items()}
    return {name: [pair for pair in points if all(map(math.isfinite, pair))] for name, points in pairs.items()}


def _is_about_a_limit(claim: Claim | None) -> bool:
    from theorycheck.search.hunt import is_asymptotic

    return claim is not None and is_asymptotic(claim.statement.conclusion)


def weigh(result: Result, job: Job, finding: Finding) -> None:
    """Numeric evidence moves a verdict between `unknown` and `supported`, and nowhere else."""
    result.evidence = evidence = job.report or {**asdict(Evidence()), "notes": [f"numeric check: {job.fault}"]}
    if evidence["violations"] and result.verdict == "proved" and _is_about_a_limit(finding.claim):
        early = [f"a finite run was still far from the limit, {seen}" for seen in evidence["violations"]]
        result.evidence = evidence | {"violations": [], "notes": [*evidence["notes"], *early]}
    elif evidence["violations"] and result.verdict == "proved":
        result.conflict = f"the numeric checker contradicts a proof: {evidence['violations'][0]}"
    elif not finding.parts and result.verdict in ("unknown", "supported"):
        if evidence["violations"]:
            result.verdict, result.reason = "unknown", f"the numeric checker saw it fail: {evidence['violations'][0]}"
            result.cause = Cause.VIOLATION.value
        elif evidence["cases"] and result.cause in (Cause.UNFINISHED, Cause.NO_INSTANCE, Cause.NO_NUMBERS):
            vars(result).update(without_proof(result.stuck, Cause.NO_PROOF))
        elif evidence["cases"] and result.cause not in (Cause.LOOKS_FALSE, Cause.CRASH):
            result.verdict = "supported"
