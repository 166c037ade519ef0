"""What a long run is doing, on standard error."""

from __future__ import annotations

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from theorycheck.text import plain


@contextmanager
def status(logged: bool = False) -> Iterator[Callable[[str], None]]:
    """One line, if that is a terminal. It starts no thread, since workers are forked.

    If it is a file and the work is `logged`, it gets a line now and then.
    """
    width, last = shutil.get_terminal_size().columns - 1, time.monotonic()

    def write(text: str) -> None:
        nonlocal last
        if sys.stderr.isatty():
            print(f"\r{plain(text)[:width]:<{width}}\r", end="", file=sys.stderr, flush=True)
        elif logged and text and time.monotonic() - last > 10:
            last = time.monotonic()
            print(plain(text), file=sys.stderr, flush=True)

    try:
        yield write
    finally:
        write("")


@contextmanager
def progress(logged: bool = False) -> Iterator[Callable[[int, int, str], None]]:
    with status(logged) as write:
        yield lambda done, total, names: write(f"{done}/{total} checking {names}")
