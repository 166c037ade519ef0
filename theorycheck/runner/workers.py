"""Jobs in processes that can be killed. A hang or a crash costs one job, and what it had already reported stands."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from theorycheck.runner import processes
from theorycheck.runner.processes import Process, Task
from theorycheck.verdicts import Cause

FEW = 6


class Share(NamedTuple):
    """Work that a process keeps, and so need not do again. Its size is in characters of written proof."""

    name: object
    size: int


@dataclass
class Job:
    """`work` yields ever better reports. Afterwards `report` is the last one, and `cause` says why if it was cut."""

    name: str
    work: Callable[[], Iterable[Any]]
    timeout: float
    shares: frozenset[Share] = frozenset()
    group: int = 0  # the number of the result that it belongs to
    key: str = ""  # all that its outcome depends on
    claim: object = None  # as a result has it, for a job that judges one
    portable: bool = True  # or else it runs the code of a caller
    report: Any = None
    cause: Cause | None = Cause.INTERRUPTED
    fault: str = "interrupted"  # the same in words
    seconds: float = 0.0
    retried: bool = False  # after its process died
    error: ValueError | None = None  # bad input that only the job could notice


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.job: Job | None = None
        self.keeps: set[Share] = set()
        self.number, self.running = 0, False
        self.started = self.deadline = 0.0

    def begin(self, number: int, job: Job, task: Task) -> None:
        self.number, self.job, self.started, self.running = number, job, time.monotonic(), False
        self.keeps |= job.shares
        self.deadline = self.started + job.timeout + 60  # loading libraries is not the claim's time
        self.process.order(number, task)

    def poll(self, waiting: dict[int, Job]) -> bool:
        """Take in what has come. False if the process is lost or worn out."""
        assert self.job is not None
        try:
            while self.job is not None and self.process.pipe.poll():
                self._receive(self.job, *self.process.pipe.recv())
        except (EOFError, OSError):
            idle = self.process.used and not self.running  # then it had ended before this job
            if self.job is not None and (idle or not self.job.retried):
                self.job.retried |= not idle
                waiting[self.number], self.job = self.job, None
            self.end(Cause.CRASH, "crashed: its process died twice")
            return False
        if self.job is not None and time.monotonic() >= self.deadline:
            self.end(Cause.TIMEOUT, f"out of time after {self.job.timeout:g} s")
            return False
        return self.job is not None or not self.process.worn

    def _receive(self, job: Job, kind: str, content: Any) -> None:
        if kind == "start":
            self.started, self.running = time.monotonic(), True
            self.deadline = self.started + job.timeout
        elif kind == "report":
            job.report = content
        elif kind == "worn":
            self.process.worn, self.process.used = content, True
        elif kind == "crash":
            self.end(Cause.CRASH, f"crashed with {content}")
        else:
            job.error = content
            self.end(None, "")

    def end(self, cause: Cause | None, fault: str) -> None:
        if self.job is not None:
            self.job.cause, self.job.fault, self.job.seconds = cause, fault, time.monotonic() - self.started
            self.job = None


def _size(shares: Iterable[Share]) -> int:
    return sum(share.size for share in shares)


def _next(waiting: dict[int, Job], worker: _Worker, workers: Sequence[_Worker]) -> int | None:
    """The first job that would repeat the least of a busy worker's work, unless that is more than all that is left."""
    elsewhere = set().union(*(other.keeps for other in workers if other.job)) - worker.keeps
    if not elsewhere:
        return next(iter(waiting))
    number = min(waiting, key=lambda number: _size(waiting[number].shares & elsewhere))
    left = set().union(*(job.shares for job in waiting.values())) - elsewhere - worker.keeps
    return None if len(waiting) <= FEW and _size(waiting[number].shares & elsewhere) > _size(left) else number


def run(
    jobs: Sequence[Job],
    count: int,
    prepare: Callable[[], None],
    progress: Callable[[int, int, str], None],
    warm: bool = False,
) -> None:
    """Fill in each job's outcome. On Ctrl-C the finished ones keep theirs, and the interrupt is passed on.

    `warm` takes the processes of earlier runs and leaves its own for later ones. Then the jobs must be picklable.
    """
    waiting, workers = dict(enumerate(jobs)), list[_Worker]()
    tasks = [Task(prepare, job.work, job.timeout) for job in jobs]
    known = tasks if sys.platform == "linux" else ()
    try:
        while waiting or any(worker.job for worker in workers):
            while len(workers) < count and len(waiting) > sum(not worker.job for worker in workers):
                workers.append(_Worker(processes.warm() if warm else Process(known)))
            for worker in sorted(workers, key=lambda worker: -len(worker.keeps)):
                if worker.job is None and waiting and (number := _next(waiting, worker, workers)) is not None:
                    worker.begin(number, waiting.pop(number), tasks[number])
            busy = [worker for worker in workers if worker.job]
            progress(len(jobs) - len(waiting) - len(busy), len(jobs), ", ".join(w.job.name for w in busy if w.job))
            wait([w.process.pipe for w in busy], min(1, max(0, min(w.deadline for w in busy) - time.monotonic())))
            for worker in busy:
                if not worker.poll(waiting):
                    worker.process.kill()
                    workers.remove(worker)
        progress(len(jobs), len(jobs), "")
    finally:
        for worker in workers:
            if warm and worker.job is None and not worker.process.worn:
                processes.rest(worker.process, cores())
            else:
                worker.process.kill()
