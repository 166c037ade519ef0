"""From files to results, and from results to what a command prints and exits with."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from theorycheck.cli.options import Output
from theorycheck.readers import archives
from theorycheck.readers.casebook import Casebook, Finding
from theorycheck.readers.claims import Claim
from theorycheck.readers.files import Loaded, load_leniently
from theorycheck.readers.projects import named
from theorycheck.readers.trees import Stamp
from theorycheck.render import links, overview, terminal
from theorycheck.render.progress import progress
from theorycheck.runner.overview import dependencies, equations
from theorycheck.runner.result import FORMAT, Result, walk
from theorycheck.runner.run import Settings, run
from theorycheck.text import plain
from theorycheck.verdicts import FAILED, Cause


def warn(text: str) -> None:
    print(plain(text), file=sys.stderr)


def is_path(target: str) -> bool:
    suffixes = (".toml", ".py", ".tex", ".pdf", *archives.SUFFIXES)
    return target.lower().endswith(suffixes) or os.path.exists(target)


def opened(path: str, root: str | None, seen: dict[str, Stamp] | None = None) -> Loaded:
    loaded = load_leniently(path, root, seen)
    if loaded.paper and loaded.paper.others:
        warn(f"note: taking {loaded.paper.main} as the main file, and not {named(loaded.paper.others)}")
    return loaded


def checked(items: Sequence[Claim | Finding], settings: Settings, warm: bool = False) -> tuple[list[Result], bool]:
    with progress() as advance:
        return run(items, settings, advance, warm=warm)


def mark_left_out(results: Sequence[Result], loaded: Sequence[Loaded]) -> None:
    """Tell a file that was not read from a formula that was not."""
    places = {place for one in loaded if one.paper for place in one.paper.tree.wanting}
    for result in results:
        if result.skipped == "unread" and result.location in places:
            result.cause = links.LEFT_OUT


def saved(results: Sequence[Result]) -> dict[str, Any]:
    """The object of `--json`. What asserts nothing is only under `skipped`."""
    whole: dict[str, Any] = {"format": FORMAT, "results": [r.to_json() for r in results if r.skipped in ("", "unread")]}
    if any(result.location for result in results):
        skipped = (member for result in results for member in walk(result) if member.skipped)
        whole["skipped"] = [
            {"id": s.id, "location": s.location, "kind": s.skipped, "reason": s.reason} for s in skipped
        ]
    return whole


def status(results: Sequence[Result], strict: bool, interrupted: bool = False) -> int:
    """The exit status. What makes it 2 or 4 is named on standard error."""
    members = [member for result in results for member in walk(result)]
    conflicts, faults = [m for m in members if m.conflict], [m for m in members if m.skipped == "fault"]
    for member in conflicts:
        warn(f"INTERNAL ERROR in {member.id}: {member.conflict}. Please report it.")
    crashes = [result.crash for result in results if result.crash]
    for crash in crashes:
        warn(f"INTERNAL ERROR: {crash}. Please report it.")
    for reason in dict.fromkeys(member.reason for member in faults):
        warn(f"error: {reason}")
    steps = links.steps(result for result in results if result.location)
    failed = any(result.verdict in FAILED for result in (*results, *(step.result for step in steps)))
    claims = (member for result in results if not result.location for member in walk(result, ("parts", "steps")))
    firm = all(step.firm for step in steps) and all(member.cause != Cause.GUESSED_ROLE for member in members)
    short = strict and not (firm and all(claim.verdict == "proved" for claim in claims))
    by_precedence = ((conflicts, 4), (interrupted, 130), (crashes, 4), (faults, 2), (failed, 1), (short, 3))
    return next((code for happened, code in by_precedence if happened), 0)


def _overview(results: Sequence[Result], books: Sequence[Casebook]) -> tuple[dict[str, Any], list[str]]:
    """What rests on what, and the table of each source's equations: as keys of the JSON, and as lines."""
    rows = dependencies(results)
    tables = {b.name: equations([r for r in results if r.id in b.results], b.equations) for b in books if b.equations}
    keys = {
        "dependencies": [asdict(row) for row in rows],
        "equations": {name: [asdict(row) for row in table] for name, table in tables.items()},
    }
    return keys, [*overview.standings(rows), *(line for table in tables.values() for line in overview.coverage(table))]


def finish(
    results: Sequence[Result],
    interrupted: bool,
    output: Output,
    *,
    whole: bool = False,
    files: Sequence[str] = (),
    books: Sequence[Casebook] = (),
) -> int:
    """Print the results, and give the exit status. `files` has the file of each result."""
    keys, lines = _overview(results, books) if books else ({}, [])
    if output.as_json or output.format == "json":
        print(json.dumps(saved(results) | keys))
    elif output.format in ("sarif", "github"):
        from theorycheck.render import annotations

        steps, homes = links.steps(results), dict(zip(map(id, results), files, strict=False))
        if output.format == "sarif":
            print(json.dumps(annotations.sarif(steps, homes, whole, not interrupted), indent=1))
        else:
            print("\n".join(annotations.github(steps, homes, whole)))
    else:
        terminal.show(results, whole)
        for line in lines:
            print(plain(line))
    sys.stdout.flush()
    return status(results, output.strict, interrupted)
