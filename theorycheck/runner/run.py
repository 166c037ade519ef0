"""Check claims and findings: each claim and each numeric checker is one job."""

from __future__ import annotations

import gc
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from theorycheck.cache import folder
from theorycheck.errors import InputError
from theorycheck.readers.casebook import GROUPS, Finding, Trial
from theorycheck.readers.claims import Claim, as_read
from theorycheck.readers.displays import Display
from theorycheck.readers.typed.text import Guessed
from theorycheck.runner import evidence, processes, workers
from theorycheck.runner.displays import guessed, placed
from theorycheck.runner.result import Result, statement_text, walk, written
from theorycheck.runner.workers import Job, Share
from theorycheck.verdicts import OPEN, Cause, worst

if TYPE_CHECKING:
    from sympy import Basic

    from theorycheck.runner.journal import Journal
    from theorycheck.runner.referee.plans import Referee

Progress = Callable[[int, int, str], None]
CLAIM_TIMEOUT, FINDING_TIMEOUT = 30.0, 300.0
_FLOWS = frozenset([Share("the checkers' flows", 5000)])


@dataclass(frozen=True)
class Settings:
    seed: int | None = None
    timeout: float | None = None
    jobs: int | None = None
    digits: int = 50
    effort: int = 1
    data: str | None = None
    eps: Fraction | None = None
    cluster: str | None = None
    cache: bool = True
    keep_index: bool = False

    def __post_init__(self) -> None:
        if self.timeout is not None and not self.timeout > 0:
            raise InputError("the timeout must be a positive number of seconds")
        if self.jobs is not None and self.jobs < 1:
            raise InputError("the number of jobs must be at least 1")
        if not 1 <= self.digits <= 10_000:
            raise InputError("the number of digits must be from 1 to 10,000")


def check(
    claim: Claim | Finding | str | Basic, *, seed: int | None = None, timeout: float | None = None, cache: bool = True
) -> Result:
    """The verdict on a claim. A string or a SymPy relation is a conclusion. `timeout` is in seconds for each."""
    if not isinstance(claim, Finding):
        processes.ahead(_prepare)
    item = claim if isinstance(claim, Claim | Finding) else Claim(claim)
    [result], interrupted = run([item], Settings(seed, timeout, cache=cache), warm=True)
    if interrupted:
        raise KeyboardInterrupt
    for member in walk(result):
        if member.conflict:
            raise RuntimeError(f"internal error in {member.id}: {member.conflict}")
    return result


def run(
    items: Sequence[Claim | Finding],
    settings: Settings,
    progress: Progress = lambda *_: None,
    journal: Journal | None = None,
    seeds: Sequence[int] = (),
    warm: bool = False,
) -> tuple[list[Result], bool]:
    """One result for each item, and whether Ctrl-C cut the run short. `seeds` gives each item a seed of its own.

    `warm` is for a caller that will ask again. A checker is the caller's code, which only a fork is sure to reach.
    """
    jobs: list[Job] = []
    plans, referee = [], _referee(items, settings)
    for k, item in enumerate(items):
        own: list[Job] = []
        seeded = replace(settings, seed=seeds[k]) if seeds else settings
        if referee and isinstance(item, Display) and item.lines:
            plans.append(referee.plan(item, own))
        else:
            plans.append(_plan(_finding(item), seeded, own, isinstance(item, Claim)))
        for job in own:
            job.group = k
        jobs += own
    if settings.data is not None and all(job.portable for job in jobs):
        raise InputError("this result has no numeric checker, so it cannot read --data")
    waiting = [job for job in jobs if not (journal and job.key and journal.resume(job))]

    def advance(done: int, total: int, names: str) -> None:
        if journal:
            journal.keep([job for job in waiting if job.key])
        progress(done + len(jobs) - total, len(jobs), names)

    count, interrupted = settings.jobs or workers.cores(), False
    try:
        if settings.cluster is not None or (seeds and count > 1):  # independent rounds share no lemma
            from theorycheck.runner import spread

            spread.run(waiting, count, _prepare, advance, settings.cluster)
        else:
            portable = all(job.portable for job in waiting)
            if warm and not portable and threading.active_count() > 1:
                import_module("theorycheck.runner.judge")  # or a fork could wait for another thread's import
            workers.run(waiting, count, _prepare, advance, warm and portable)
    except KeyboardInterrupt:
        interrupted = True
    for job in jobs:
        if job.error:
            raise job.error
    results = [plan() for plan in plans]
    for job in jobs:
        if job.cause == Cause.CRASH:
            results[job.group].crash = results[job.group].crash or f"{job.name} {job.fault}"
    if referee:
        for item, result in zip(items, results, strict=True):
            referee.adopt(item, result) if isinstance(item, Display) else None
        referee.conclude()
    return results, interrupted


def _referee(items: Sequence[Claim | Finding], settings: Settings) -> Referee | None:
    if not (displays := [item for item in items if isinstance(item, Display)]):
        return None
    from theorycheck.runner.referee.plans import Referee

    root = folder() if settings.cache and not settings.cluster else None
    return Referee(displays, settings.seed, settings.timeout or CLAIM_TIMEOUT, root)


def _finding(item: Claim | Finding) -> Finding:
    if isinstance(item, Finding):
        return item
    return Finding(item.id, item.title, item, note=item.note, uses=[used.id for used in item.uses])


@cache
def _prepare() -> None:
    gc.set_threshold(3_000_000)  # provers make many small objects and few cycles
    import_module("theorycheck.runner.judge")
    gc.freeze()  # a paper that was read before the fork is no garbage


def _judge(claim: Claim, settings: Settings, repair: bool, checked: bool, root: Path | None) -> Iterator[Result]:
    from theorycheck.runner import store
    from theorycheck.runner.judge import judge

    entry = store.Entry(root or folder(), claim, (settings.seed, repair, checked)) if settings.cache else None
    if entry and settings.effort == 1 and (result := entry.recall()):  # a longer search is meant to be run
        yield result
        return
    for result in judge(claim, settings.seed, settings.effort, repair, checked):
        yield result
    if entry and result and (settings.effort == 1 or settings.seed is None):
        entry.keep(result)


def _lemmas(claim: Any) -> frozenset[Share]:
    return frozenset([Share(id(claim), len(claim.proof))]).union(*map(_lemmas, claim.uses))


def _plan(finding: Finding, settings: Settings, jobs: list[Job], own: bool = False) -> Callable[[], Result]:
    """Add the finding's jobs. What is returned puts its result together once they have run."""
    own = own or isinstance(finding, Display)
    timeout = settings.timeout or (CLAIM_TIMEOUT if own else FINDING_TIMEOUT)
    if isinstance(finding.claim, Claim) and as_read(finding.claim) is not finding.claim:
        finding = replace(finding, claim=as_read(finding.claim))
    claim, judged, tried = finding.claim, None, None
    key = repr((finding.id, claim and (written(claim), claim.proof), replace(settings, jobs=None, cluster=None)))
    root = folder() if settings.cache and not settings.cluster else None  # a warm worker has an older environment
    if claim is not None:
        claim.statement  # noqa: B018  (bad input is reported before any work)
        work = partial(_judge, claim, settings, own, finding.checker is not None, root)
        shares = _lemmas(claim) if claim.proof else frozenset()
        jobs.append(judged := Job(finding.id, work, timeout, shares, key=f"claim {key}", claim=written(claim)))
    if finding.checker is not None:
        s = settings
        trial = Trial(claim, seed=s.seed or 0, digits=s.digits, effort=s.effort)
        trial = replace(trial, data=s.data, eps=s.eps, keep_index=s.keep_index)
        check_numbers = partial(evidence.gathered, finding.checker, trial, root, (s.seed, own, True))
        jobs.append(tried := Job(finding.id, check_numbers, timeout, _FLOWS, key=f"numbers {key}", portable=False))
    members = {group: [_plan(member, settings, jobs) for member in getattr(finding, group)] for group in GROUPS}

    def result() -> Result:
        found = _outcome(finding, judged)
        for group, plans in members.items():
            setattr(found, group, [*getattr(found, group), *(plan() for plan in plans)])
        if finding.parts:
            found.verdict = worst(r.verdict for r in [*found.parts, *[found] * (claim is not None)])
        if tried is not None:
            evidence.weigh(found, tried, finding)
        found.statement = statement_text(found.claim, found.parts)
        nested = sum(member.seconds for group in GROUPS for member in getattr(found, group))
        found.seconds = round(nested + sum(job.seconds for job in (judged, tried) if job), 3)
        if claim is not None and isinstance(claim.as_, Guessed):
            return guessed(found, claim.as_)
        return placed(finding, found) if isinstance(finding, Display) else found

    return result


def _outcome(finding: Finding, job: Job | None) -> Result:
    result = Result(finding.id, "unknown")
    if not finding.parts:
        result.reason, result.cause = "it has no formal statement", Cause.NO_STATEMENT.value
    if job is not None and finding.claim is not None:
        result = job.report or Result(finding.id, "unknown", claim=written(finding.claim))
        if job.cause and result.verdict in OPEN:
            result.reason, result.cause = job.fault, job.cause.value
            result.verdict = result.verdict if job.cause == Cause.TIMEOUT or result.steps else "unknown"
    for step in result.steps:
        step.id = f"{finding.id}.{step.link}"
    return replace(
        result,
        **{key: getattr(finding, key) for key in ("id", "title", "note", "equation", "footnote")},
        uses=list(finding.uses),
        definitions={str(number): line for number, line in finding.definitions.items()},
        restatements={str(number): earlier for number, earlier in finding.restatements.items()},
    )
