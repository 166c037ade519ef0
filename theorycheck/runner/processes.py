"""A process that does jobs, seen from both ends. A forked one knows its jobs; a spawned one is sent them."""

from __future__ import annotations

import ctypes
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from theorycheck.errors import InputError

IDLE = 600  # seconds after which a process without work ends
WORN = 12_000_000  # Python objects, about a gigabyte: the caches of normal forms only grow


class Task(NamedTuple):
    """`prepare` loads libraries, outside the time limit."""

    prepare: Callable[[], None]
    work: Callable[[], Iterable[Any]]
    timeout: float


def keep_freed_memory() -> None:
    """z3 takes and frees megabytes for each question, which glibc would each time get anew from the system."""
    with suppress(AttributeError, OSError, TypeError):  # another C library
        tune, trim_threshold, mmap_threshold = ctypes.CDLL(None).mallopt, -1, -3
        tune(trim_threshold, 128 << 20), tune(mmap_threshold, 32 << 20)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _serve(pipe: Connection, parents_end: Connection | None, known: Sequence[Task], first: Any) -> None:
    if parents_end is not None:
        parents_end.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    os.dup2(2, 1)  # standard output belongs to the results
    sys.stdout = sys.stderr
    sys.set_int_max_str_digits(0)  # the language has limits of its own
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    keep_freed_memory()
    if first:
        first()
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while pipe.poll(IDLE):
            order = pipe.recv()
            try:
                _perform(pipe, known[order] if isinstance(order, int) else pickle.loads(order))
                ending: tuple[str, object] = ("end", None)
            except InputError as error:
                ending = ("error", InputError(str(error)))
            except Exception as error:
                ending = ("crash", f"{type(error).__name__}: {error}")
            if hasattr(signal, "alarm"):
                signal.alarm(0)
            pipe.send(("worn", sys.getallocatedblocks() > WORN))
            pipe.send(ending)


def _perform(pipe: Connection, task: Task) -> None:
    task.prepare()
    pipe.send(("start", None))
    if hasattr(signal, "alarm"):  # ends an orphan even in compiled code
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(int(min(task.timeout, 1e8)) + 5)
    for report in task.work():
        pipe.send(("report", report))


# CPython maps and unmaps a 16 kB chunk of its stack each time that a recursion crosses the end of one. A frame of just
# over a megabyte gets a chunk of two, and the provers' frames then share the rest.
_perform.__code__ = _perform.__code__.replace(co_stacksize=2**17)


class Process:
    """With `known` tasks it is forked, which is quick and needs no pickling. Without, it inherits nothing: no file that
    the caller means to close, and no lock of another thread. So only such a one may outlive its run."""

    def __init__(self, known: Sequence[Task] = (), first: Callable[[], None] | None = None) -> None:
        self.known, self.worn, self.used = known, False, False
        self.pipe, far = multiprocessing.Pipe()
        context: Any
        if known:
            context = multiprocessing.get_context("fork")
        else:
            from loky.backend.context import LokyContext  # joblib's copy would import NumPy first

            context = LokyContext()  # unlike "spawn", it does not run the caller's script again
        given = far, self.pipe if known else None, known, first
        self.process = context.Process(target=_serve, args=given, daemon=True)
        with _starting:
            caller = multiprocessing.current_process()
            daemon, caller.daemon = caller.daemon, False  # the worker of a pool or a cluster may not have children
            try:
                self.process.start()
            finally:
                caller.daemon = daemon
        far.close()

    def order(self, number: int, task: Task) -> None:
        import cloudpickle

        with suppress(OSError):  # a process that has ended is noticed when it is polled
            self.pipe.send(number if self.known else cloudpickle.dumps(task))

    def kill(self) -> None:
        if self.process.is_alive():
            os.kill(self.process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        self.process.join()
        self.pipe.close()


_starting = threading.Lock()
_idle: list[Process] = []


def _forget() -> None:
    global _starting
    _starting = threading.Lock()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)


def warm() -> Process:
    """One that an earlier run has left, or else a new one."""
    with suppress(IndexError):
        return _idle.pop()
    return Process()


def ahead(prepare: Callable[[], None]) -> None:
    """Start a process for a later run, so that it loads its libraries while the caller reads its claims."""
    if not _idle:
        _idle.append(Process(first=prepare))


def rest(process: Process, most: int) -> None:
    if len(_idle) < most:
        _idle.append(process)
    else:
        process.kill()
