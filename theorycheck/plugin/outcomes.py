"""One claim as a test: which verdicts pass, and what a failure says."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from theorycheck.errors import InputError
from theorycheck.text import plain
from theorycheck.verdicts import Cause

if TYPE_CHECKING:
    from theorycheck import Claim, Finding, Result

# Better provers must not break a suite, so an open verdict is also met by a firmer one in the claim's favour.
_ALSO_MET_BY = {"unknown": ("supported", "proved"), "supported": ("proved",)}


def outcome(verdict: str, expect: str | None, strict: bool) -> str:
    """Without `expect`, a test fails exactly where `theorycheck check` would."""
    if expect is not None:
        return "passed" if verdict in (expect, *_ALSO_MET_BY.get(expect, ())) else "failed"
    if verdict in ("refuted", "undefined") or (strict and verdict != "proved"):
        return "failed"
    return "passed" if verdict in ("proved", "supported") else "skipped"


class ClaimTest(pytest.Item):
    def __init__(self, *, subject: Claim | Finding, file: str, line: int, **keys: Any) -> None:
        super().__init__(**keys)
        self.subject, self.place, self.source, self.line = subject, f"{file}:{line}", Path(file).absolute(), line
        self.add_marker("theorycheck")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.source, self.line - 1, f"claim {self.name}"

    def runtest(self) -> None:
        from theorycheck.runner.result import walk

        result = self._check()
        self.user_properties.append(("verdict", result.verdict))
        for member in walk(result):
            if fault := member.conflict or (member.cause == Cause.CRASH and member.reason):
                pytest.fail(f"{self.place}: internal error in {member.id}: {fault}", pytrace=False)
        expect = getattr(self.subject, "expect", None)
        strict = self.config.getoption("theorycheck_strict") and result.skipped in ("", "unread")
        found = outcome(result.verdict, expect, strict)
        if found == "failed":
            pytest.fail(self._message(result, expect), pytrace=False)
        if found == "skipped":
            reason = next(
                (member.reason for member in walk(result) if member.reason and member.verdict != "supported"), ""
            )
            pytest.skip(f"{self.place}: {'not checked' if result.skipped else result.verdict}: {reason}")

    def _check(self) -> Result:
        from theorycheck.runner.run import Settings, run

        option = self.config.getoption
        settings = Settings(option("theorycheck_seed"), option("theorycheck_timeout"), jobs=1)
        try:
            [result], interrupted = run([self.subject], settings, warm=True)
        except InputError as error:
            raise pytest.fail.Exception(f"{self.place}: {error}", pytrace=False) from None
        if interrupted:
            raise KeyboardInterrupt
        return result

    def _message(self, result: Result, expect: str | None) -> str:
        from theorycheck.render import terminal

        if result.location:
            return "\n".join(line.plain for line in terminal.located(result))
        head = f"{self.place}: {result.id} is {result.verdict}" + (f", but `expect` is {expect}" if expect else "")
        return "\n".join([plain(head), *(line.plain for line in list(terminal.detailed(result))[1:])])
