"""Claim files and papers as pytest collectors, with one test for each claim or display."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from theorycheck.errors import InputError
from theorycheck.plugin.outcomes import ClaimTest
from theorycheck.text import decoded

_HEADER = re.compile(r"""^[ \t]*\[\[[ \t]*["']?claim["']?[ \t]*\]\]""", re.MULTILINE)
_NEAR_HEADER = re.compile(r"^\W*claims?\b", re.MULTILINE | re.IGNORECASE)


def has_claims(path: Path) -> bool:
    """A misspelt header above a `show` counts, so that it gives an error and not a run without tests."""
    try:
        text = decoded(path.read_bytes(), "replace")
    except OSError:
        return True  # reading it again reports why
    return bool(_HEADER.search(text) or (_NEAR_HEADER.search(text) and re.search(r"\bshow\s*=", text)))


def _shown(path: Path) -> str:
    """As an editor in the current folder can follow it."""
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[ClaimTest]:
        from theorycheck.readers.files import load, read_text

        name = _shown(self.path)
        try:
            claims, text = load(name), read_text(name)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        lines = [text.count("\n", 0, header.start()) + 1 for header in _HEADER.finditer(text)]
        for claim, line in zip(claims, lines if len(lines) == len(claims) else [1] * len(claims), strict=True):
            yield ClaimTest.from_parent(self, name=claim.id, subject=claim, file=name, line=line)


class Paper(pytest.File):
    def collect(self) -> Iterator[ClaimTest]:
        from theorycheck.readers.displays import load_paper

        name = _shown(self.path)
        try:
            displays = load_paper(name)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        if not displays and self.session.isinitpath(self.path):  # a pattern may well match a file of macros
            raise self.CollectError(f"{name}: there are no displayed formulas")
        folder = os.path.join(os.path.dirname(name), "")
        for display in displays:
            file, _, line = display.location.rpartition(":")
            # A test keeps its name wherever pytest is started.
            own = display.id.removeprefix(folder) if display.id.startswith(file) else display.id
            yield ClaimTest.from_parent(self, name=own, subject=display, file=file, line=int(line))
