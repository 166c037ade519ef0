"""Firm results, and their numerics, in the user's cache. A result counts only once the kernel has accepted it again."""

from __future__ import annotations

import gzip
import json
import os
import sys
import tempfile
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from theorycheck.language.claim import Claim
from theorycheck.readers.casebook import Trial
from theorycheck.runner import saved
from theorycheck.runner.result import FORMAT, Result, written
from theorycheck.verdicts import OPEN

SHARDS, SHARD_BYTES = 64, 4 << 20  # a write prunes its own shard, so no run reads the whole store
MAX_TEXT = 64 << 20
_verifier = saved.Verifier()


@cache
def _version() -> str:
    """It changes with the code, which may decide what it left open before."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return repr([(file.name, file.stat().st_size) for file in files])


@cache
def _stamps(package: str) -> str:
    """It changes whenever a file of the package is saved. No kernel would notice stale evidence."""
    files = [file for root in sys.modules[package].__path__ for file in sorted(Path(root).rglob("*.py"))]
    return repr([(str(file), file.stat().st_mtime_ns) for file in files])


def _digest(claim: Claim, known: dict[int, str]) -> str:
    if id(claim) not in known:
        lemmas = [(used.id, used.title, _digest(used, known)) for used in claim.uses]
        known[id(claim)] = blake2b(json.dumps([written(claim), claim.proof, lemmas]).encode()).hexdigest()
    return known[id(claim)]


class Shelf:
    """The place of whatever is kept under one key."""

    def __init__(self, root: Path, key: object) -> None:
        name = blake2b(repr((_version(), key)).encode(errors="replace"), digest_size=20).hexdigest()
        self.file = root / "results" / str(int(name, 16) % SHARDS) / f"{name}.json.gz"

    def read(self) -> tuple[Result, dict[str, Any]] | None:
        """A result that the kernel has accepted, and what was kept beside it."""
        with suppress(OSError, EOFError, ValueError, RecursionError, zlib.error):
            with gzip.open(self.file) as file:
                data = json.loads(file.read(MAX_TEXT))
                whole = not file.read(1)  # the end, where gzip checks the content
            [result] = saved.restore(data if isinstance(data, dict) else {})
            # A verdict could also come from a part, which would be about another claim.
            if whole and not result.parts and not result.readings and not _verifier.faults(result):
                with suppress(OSError):
                    self.file.touch()
                return result, data
        return None

    def write(self, result: Result, **more: Any) -> None:
        content = gzip.compress(json.dumps({"format": FORMAT, "results": [result.to_json()], **more}).encode(), 3)
        with suppress(OSError):  # without a cache a run is only slower
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self.file.parent, delete=False) as draft:
                draft.write(content)
            os.replace(draft.name, self.file)  # so a reader never sees half of it
        with suppress(OSError):
            self._prune()

    def _prune(self) -> None:
        """The entries used longest ago go first."""
        entries = sorted(((e.stat(), e.path) for e in os.scandir(self.file.parent)), key=lambda e: -e[0].st_mtime_ns)
        room = SHARD_BYTES
        for status, path in entries:
            if (room := room - max(status.st_size, 4096)) < 0:
                os.unlink(path)


class Entry(Shelf):
    """The place of one claim. `variant` has whatever else the result depends on."""

    def __init__(self, root: Path, claim: Claim, variant: object) -> None:
        super().__init__(root, (_digest(claim, {}), variant))
        self.claim = claim

    def recall(self) -> Result | None:
        result, _ = self.read() or (None, None)
        if result is None or result.verdict in OPEN or result.find != (self.claim.find or ""):
            return None
        sought = self.claim.sought
        if sought and tuple(result.found) != sought.unknowns:
            return None
        if result.claim != written(self.claim.at(result.found) if sought else self.claim):
            return None
        beyond = result.beyond and replace(result.beyond, id=f"{self.claim.id}.beyond")
        repairs = [replace(repair, id=f"{self.claim.id}.repair") for repair in result.repairs]
        return replace(result, id=self.claim.id, repairs=repairs, beyond=beyond, skipped="")

    def keep(self, result: Result) -> None:
        if result.verdict not in OPEN:
            self.write(result)


class Numerics(Shelf):
    """The evidence of a checker that says it is `repeatable`: it depends on its trial and its package's code alone."""

    def __init__(self, root: Path, checker: object, trial: Trial) -> None:
        package = checker.__module__.partition(".")[0]
        asked = trial.claim and written(trial.claim), replace(trial, claim=None)
        super().__init__(root, (_stamps("theorycheck"), _stamps(package), checker, asked))

    @staticmethod
    def suits(checker: object, trial: Trial) -> bool:
        """A user's data may have changed, and a longer search is meant to be run."""
        home = getattr(checker, "repeatable", False) and sys.modules.get(checker.__module__.partition(".")[0])
        return hasattr(home, "__path__") and trial.data is None and trial.effort == 1

    def recall(self) -> dict[str, Any] | None:
        result, _ = self.read() or (None, None)
        return result.evidence if result else None

    def keep(self, evidence: dict[str, Any]) -> None:
        self.write(Result("numerics", "unknown", evidence=evidence))
