"""What `report` and `explain` are asked about: bundled ids, claim files, saved results or a statement."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import typer

from theorycheck.cli import outcomes
from theorycheck.errors import InputError
from theorycheck.readers import casebook
from theorycheck.readers.claims import from_a_prompt
from theorycheck.readers.files import Loaded, read_text
from theorycheck.render import links
from theorycheck.render.content.reports import Source
from theorycheck.runner import saved
from theorycheck.runner.result import Result, walk
from theorycheck.runner.run import Settings
from theorycheck.text import plain


@dataclass
class _Group:
    title: str
    book: casebook.Casebook | None = None
    items: list[Any] = field(default_factory=list)  # claims and findings, or results that were saved
    commands: list[list[str]] = field(default_factory=list)
    loaded: Loaded | None = None


def _restored(path: str) -> list[Result]:
    results = saved.restore(path)
    verifier = saved.Verifier()
    if faults := [fault for result in results for fault in verifier.faults(result)]:
        raise InputError(plain(f"{path} fails `theorycheck verify`, so it is not rendered: {faults[0]}"))
    for aside in _set_aside(path, {member.id for result in results for member in walk(result)}):
        file, line = links.position(aside.location)
        near = {k: at[1] for k, r in enumerate(results) if (at := links.position(r.location))[0] == file}
        results.insert(next((k for k in near if near[k] > line), max(near, default=len(results)) + 1), aside)
    return results


def _set_aside(path: str, known: set[str]) -> list[Result]:
    """The displays that a saved file has only under `skipped`."""
    try:
        keys = ("id", "location", "kind", "reason")
        rows = [[str(row[key]) for key in keys] for row in json.loads(read_text(path)).get("skipped", ())]
    except (TypeError, KeyError):
        raise InputError(f"{path}: each entry of `skipped` needs an id, a location, a kind and a reason") from None
    return [
        Result(id, "unknown", location=place, skipped=kind, reason=why)
        for id, place, kind, why in rows
        if id not in known
    ]


def _is_from(book: casebook.Casebook, result: Result) -> bool:
    """A user's claim may have a bundled id, but hardly its title too."""
    return result.id in book.results and book.finding(result.id).title == result.title


def _groups(targets: Sequence[str], root: str | None, setting: dict[str, Any]) -> list[_Group]:
    books, groups = casebook.casebooks(), dict[object, _Group]()

    def add(key: object, group: _Group, item: Any, *command: str) -> None:
        group = groups.setdefault(key, group)
        group.items.append(item)
        group.commands.append(["theorycheck", *command])

    every = [id for book in books for id in book.results]
    for target in dict.fromkeys(t for given in targets or ["all"] for t in (every if given == "all" else [given])):
        suffix, name = os.path.splitext(target)[1].lower(), os.path.basename(os.path.abspath(target))
        if book := next((book for book in books if target in book.results), None):
            add(book.name, _Group(book.title, book), book.finding(target), target)
        elif suffix == ".json":
            for result in _restored(target):
                book = next((book for book in books if _is_from(book, result)), None)
                add((target, book and book.name), _Group(book.title if book else name, book), result, "verify", target)
        elif outcomes.is_path(target):
            loaded, options = outcomes.opened(target, root), ["--root", root] if root else []
            for item in loaded.items:
                add(target, _Group(name, loaded=loaded), item, "check", target, *options)
        elif re.fullmatch(r"[\w./\\-]+", target):
            casebook.find(target)  # which raises, with the nearest id
        else:
            given = {key: value for key, value in setting.items() if value}
            pairs = [
                (f"--{key.rstrip('_')}", v)
                for key, value in given.items()
                for v in ([value] if isinstance(value, str) else value)
            ]
            claim = from_a_prompt(target, **given)
            add("", _Group(""), claim, "claim", target, *(word for pair in pairs for word in pair))
    if any(setting.values()) and "" not in groups:
        raise InputError("--let, --assume, --define, --as and --find belong to a statement, not to an id or a file")
    return list(groups.values())


def gather(
    targets: Sequence[str], settings: Settings, root: str | None = None, only: str | None = None, **setting: Any
) -> list[Source]:
    """Check what has not been checked. An interrupted or inconsistent run ends here, with nothing written."""
    groups = [g for g in _groups(targets, root, setting) if only is None or any(item.id == only for item in g.items)]
    for group in groups if only else ():
        if not (group.loaded and group.loaded.paper):  # a step of a paper may rest on any other
            kept = [pair for pair in zip(group.items, group.commands, strict=True) if pair[0].id == only]
            group.items, group.commands = [item for item, _ in kept], [command for _, command in kept]
    if not groups:
        raise InputError(f"no claim has the id {only!r}" if only else "there are no results to render")
    waiting = [item for group in groups for item in group.items if not isinstance(item, Result)]
    results, interrupted = outcomes.checked(waiting, settings) if waiting else ([], False)
    outcomes.mark_left_out(results, [group.loaded for group in groups if group.loaded])
    if interrupted or any(member.conflict or member.crash for result in results for member in walk(result)):
        raise typer.Exit(outcomes.status(results, False, interrupted))
    options = ["--seed", str(settings.seed)] + ["--digits", str(settings.digits)] * (settings.digits != Settings.digits)
    options += [] if settings.timeout is None else ["--timeout", f"{settings.timeout:g}"]
    sources, checked = [], iter(results)
    for group in groups:
        is_saved = isinstance(group.items[0], Result)
        found = group.items if is_saved else [next(checked) for _ in group.items]
        commands = [shlex.join(command + options * (not is_saved)) for command in group.commands]
        whole = group.book is not None and {result.id for result in found} >= set(group.book.results)
        equations = group.book.equations if whole and group.book else 0
        shown = [(r, command) for r, command in zip(found, commands, strict=True) if only in (None, r.id)]
        everything = [r for r in found if only in (None, r.id) or r.skipped == "fault"]
        found, commands = [r for r, _ in shown if not r.skipped], [command for r, command in shown if not r.skipped]
        sources.append(Source(group.title, found, commands, equations, is_saved, everything))
    return sources
