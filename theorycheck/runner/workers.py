"""Jobs in processes that can be killed. A hang or a crash costs one job, and what it had already reported stands."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

FEW = 6


@dataclass
class Job:
    """`work` yields ever better reports. Afterwards `report` is the last one, and `fault` says why if it was cut."""

    name: str
    work: Callable[[], Iterable[Any]]
    timeout: float
    shares: frozenset[object] = frozenset()  # work that a process keeps, and so need not do again for this job
    group: int = 0  # the number of the result that it belongs to
    key: str = ""  # all that its outcome depends on
    claim: object = None  # as a result has it, for a job that judges one
    report: Any = None
    fault: str = "interrupted"
    seconds: float = 0.0
    error: ValueError | None = None  # bad input that only the job could notice


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve(pipe: Connection, parents_end: Connection, jobs: Sequence[Job], prepare: Callable[[], None]) -> None:
    from theorycheck.errors import InputError

    parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # standard output belongs to the results
    sys.stdout = sys.stderr
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            job = jobs[pipe.recv()]
            try:
                prepare()
                pipe.send(("start", None))
                if hasattr(signal, "alarm"):  # ends this process even if its parent has been killed
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    signal.alarm(int(min(job.timeout, 1e8)) + 5)
                for report in job.work():
                    pipe.send(("report", report))
                pipe.send(("end", ""))
            except InputError as error:
                pipe.send(("error", InputError(str(error))))
            except Exception as error:
                pipe.send(("end", f"crashed with {type(error).__name__}: {error}"))
            if hasattr(signal, "alarm"):
                signal.alarm(0)


class _Worker:
    def __init__(self, jobs: Sequence[Job], prepare: Callable[[], None]) -> None:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, far = context.Pipe()
        self.process = context.Process(target=_serve, args=(far, self.pipe, jobs, prepare), daemon=True)
        self.process.start()
        far.close()
        self.job: Job | None = None
        self.keeps: set[object] = set()
        self.started = self.deadline = 0.0

    def begin(self, number: int, job: Job) -> None:
        self.job, self.started = job, time.monotonic()
        self.keeps |= job.shares
        self.deadline = self.started + job.timeout + 60  # loading libraries is not the claim's time
        with suppress(OSError):
            self.pipe.send(number)

    def poll(self) -> bool:
        """Take in what has come. False if the process is lost."""
        assert self.job is not None
        try:
            while self.job is not None and self.pipe.poll():
                kind, content = self.pipe.recv()
                if kind == "start":
                    self.started = time.monotonic()
                    self.deadline = self.started + self.job.timeout
                elif kind == "report":
                    self.job.report = content
                else:
                    self.job.error = content if kind == "error" else None
                    self.end(str(content))
        except (EOFError, OSError):
            self.end("crashed: its process died")
            return False
        if self.job is not None and time.monotonic() >= self.deadline:
            self.end(f"out of time after {self.job.timeout:g} s")
            return False
        return True

    def end(self, fault: str) -> None:
        if self.job is not None:
            self.job.fault, self.job.seconds, self.job = fault, time.monotonic() - self.started, None

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _next(waiting: dict[int, Job], worker: _Worker, workers: Sequence[_Worker]) -> int | None:
    """The first job that would repeat the least of a busy worker's work. The last few wait for that worker."""
    elsewhere = set().union(*(other.keeps for other in workers if other.job)) - worker.keeps
    number = min(waiting, key=lambda number: len(waiting[number].shares & elsewhere))
    return None if len(waiting) <= FEW and waiting[number].shares & elsewhere else number


def run(
    jobs: Sequence[Job], count: int, prepare: Callable[[], None], progress: Callable[[int, int, str], None]
) -> None:
    """Fill in each job's outcome. On Ctrl-C the finished ones keep theirs, and the interrupt is passed on."""
    waiting, workers = dict(enumerate(jobs)), list[_Worker]()
    try:
        while waiting or any(worker.job for worker in workers):
            while len(workers) < count and len(waiting) > sum(not worker.job for worker in workers):
                workers.append(_Worker(jobs, prepare))
            for worker in sorted(workers, key=lambda worker: -len(worker.keeps)):
                if worker.job is None and waiting and (number := _next(waiting, worker, workers)) is not None:
                    worker.begin(number, waiting.pop(number))
            busy = [worker for worker in workers if worker.job]
            progress(len(jobs) - len(waiting) - len(busy), len(jobs), ", ".join(w.job.name for w in busy if w.job))
            wait([w.pipe for w in busy], min(60, max(0, min(w.deadline for w in busy) - time.monotonic())))
            for worker in busy:
                if not worker.poll():
                    worker.kill()
                    workers.remove(worker)
        progress(len(jobs), len(jobs), "")
    finally:
        for worker in workers:
            worker.kill()
