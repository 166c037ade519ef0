"""How a command ends when its input, its output or the program itself fails. None of them gives a traceback."""

import errno
import io
import os
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from theorycheck.errors import InputError
from theorycheck.text import plain

BAD_INPUT, INTERNAL, INTERRUPTED, CLOSED_PIPE = 2, 4, 130, 141


class _Unwritable(BaseException):
    """No `OSError`, which Click and Rich would turn into exit status 1."""


class _Stream:
    """`tame` is for a stream that never has colours, where an escape character can only come from the input."""

    def __init__(self, stream: TextIO, tame: bool) -> None:
        self.stream, self.tame = stream, tame
        if isinstance(stream, io.TextIOWrapper):
            unset = stream.encoding == "ascii" and "PYTHONIOENCODING" not in os.environ  # as in the locale C
            stream.reconfigure(encoding="utf-8" if unset else None, errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        with self._guarded():
            return self.stream.write(re.sub(r"[^\r\n]+", lambda line: plain(line[0]), text) if self.tame else text)

    def flush(self) -> None:
        with self._guarded():
            self.stream.flush()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(OSError), open(os.devnull, "w") as nowhere:  # or Python fails again as it exits
                os.dup2(nowhere.fileno(), self.stream.fileno())
            raise _Unwritable(error) from None


@contextmanager
def _terminable() -> Iterator[None]:
    """SIGTERM acts like Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _ending(command: Callable[[], None]) -> tuple[Any, str]:
    """The exit status, and what is left to say."""
    try:
        try:
            command()
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return stop.code, ""
    except KeyboardInterrupt:
        return INTERRUPTED, ""
    except _Unwritable as lost:
        [cause] = lost.args
        closed = cause.errno == errno.EPIPE
        return (CLOSED_PIPE, "") if closed else (BAD_INPUT, f"error: the output was not written: {cause.strerror}")
    except InputError as error:
        return BAD_INPUT, f"error: {error}"
    except Exception as error:
        if isinstance(error, OSError) and (error.filename or error.errno in (errno.ENOSPC, errno.EDQUOT)):
            return BAD_INPUT, f"error: {f'{error.filename}: ' * bool(error.filename)}{error.strerror}"
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
        return INTERNAL, f"INTERNAL ERROR at {place}: {type(error).__name__}: {error}. Please report it."
    return 0, ""


def run(command: Callable[[], None]) -> None:
    """And exit."""
    out: Any = _Stream(sys.stdout or io.StringIO(), tame=False)
    err: Any = _Stream(sys.stderr or io.StringIO(), tame=True)
    with _terminable(), redirect_stdout(out), redirect_stderr(err):
        status, words = _ending(command)
        with suppress(_Unwritable):
            print(plain(words), file=sys.stderr, end="\n" * bool(words), flush=True)
    sys.exit(status)
