"""What is to be checked: TOML, which is only ever parsed; Python, which is run; or a paper."""

from __future__ import annotations

import difflib
import os
import re
import runpy
import sys
import tomllib
import traceback
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from theorycheck.errors import InputError
from theorycheck.language.setting import Lines, Setting
from theorycheck.language.syntax import ClaimError
from theorycheck.readers.casebook import Finding
from theorycheck.readers.claims import Claim, as_read
from theorycheck.readers.displays import load_paper
from theorycheck.readers.projects import Project, project
from theorycheck.readers.trees import Stamp, stamp
from theorycheck.text import decoded
from theorycheck.verdicts import VERDICTS

_LISTS = ("let", "define", "assume", "uses", "setting", "without", "extends")
_SHARED = ("id", "let", "define", "assume", "as", "without")
_KEYS = (*_SHARED, "show", "find", "setting", "proof", "uses", "title", "note", "source", "expect")
_HEADER = r"""^[ \t]*\[\[[ \t]*["']?{}["']?[ \t]*\]\]"""
_Read = TypeVar("_Read", Claim, Setting)


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        raw = Path(path).read_bytes()
        return decoded(raw)
    except OSError as error:
        raise InputError(f"{os.fspath(path)}: {error.strerror}") from None
    except UnicodeDecodeError:
        line = decoded(raw, "replace").partition("\ufffd")[0].count("\n") + 1
        raise InputError(f"{os.fspath(path)}:{line}: this is not UTF-8 text: save the file as UTF-8") from None


@dataclass(frozen=True)
class Loaded:
    items: list[Claim | Finding]
    paper: Project | None = None


def load(path: str | os.PathLike[str], *, root: str | os.PathLike[str] | None = None) -> list[Claim | Finding]:
    """The claims of a `.toml` file, what a `.py` file holds once it is run, or the displays of a paper.

    A paper is a `.tex` file, a folder or an archive. `root` is a wider folder from which it may take files.
    """
    items = load_leniently(os.fspath(path), None if root is None else os.fspath(root)).items
    for member in (member for item in items for member in (item, *_members(item))):
        if (reading := getattr(member, "reading", None)) and reading.skipped == "fault":
            raise InputError(reading.reason)
    return items


def load_leniently(name: str, root: str | None = None, seen: dict[str, Stamp] | None = None) -> Loaded:
    """A paper's bad directives stay among its items. `seen` takes each file that is looked for."""
    if paper := project(name, root, seen):
        with paper.tree.in_use():
            if displays := load_paper(paper.main):
                return Loaded([*displays], paper)
        raise InputError(f"{paper.main}: there are no displayed formulas")
    if seen is not None:
        seen.setdefault(name, stamp(name))
    suffix = Path(name).suffix.lower()
    text = read_text(name)
    found: list[Claim | Finding] = [*_python(name)] if suffix == ".py" else [*_toml(name, text)]
    if not found:
        advice = "assign a Claim to a name" if suffix == ".py" else "each begins with a line [[claim]]"
        raise InputError(f"{name}: there are no claims: {advice}")
    return Loaded(found)


def _arguments(table: Mapping[str, Any], keys: Sequence[str], **earlier: Mapping[str, Any]) -> dict[str, Any]:
    """A table as keyword arguments. Under each key of `earlier`, ids stand for what they name."""
    for key, value in table.items():
        if key not in keys:
            guess = difflib.get_close_matches(key.lower(), keys, 1, 0.5)
            advice = f"did you mean {guess[0]}?" if guess else f"the keys are {', '.join(keys)}"
            raise ClaimError(f"there is no key {key!r}: {advice}", field=key)
        lines = value if key in _LISTS and isinstance(value, list) else [value]
        if not all(isinstance(line, str) for line in lines):
            raise ClaimError(f"{key} must be {'a list of strings' if key in _LISTS else 'a string'}", field=key)
    given = {"as_" if key == "as" else key: value for key, value in table.items()}
    for key, known in earlier.items():
        ids = [table[key]] if isinstance(table.get(key), str) else table.get(key, [])
        if unknown := [id for id in ids if id not in known]:
            kind = {"uses": "earlier claim", "extends": "earlier setting"}.get(key, key)
            raise ClaimError(f"no {kind} has the id {unknown[0]!r}", field=key)
        given[key] = [known[id] for id in ids]
    return given


def claim_from(
    table: Mapping[str, Any], earlier: Mapping[str, Claim] | None = None, settings: Mapping[str, Setting] | None = None
) -> Claim:
    """The claim that a table describes, read. Each `ClaimError` names the key at fault."""
    given = _arguments(table, _KEYS, uses=earlier or {}, setting=settings or {})
    if "show" not in table:
        raise ClaimError("this claim has no `show`")
    if table.get("expect", "proved") not in VERDICTS:
        raise ClaimError(f"expect must be one of {', '.join(VERDICTS)}", field="expect")
    return as_read(Claim(**given))


def _setting_from(table: Mapping[str, Any], earlier: Mapping[str, Setting]) -> Setting:
    given = _arguments(table, (*_SHARED, "extends"), extends=earlier)
    setting = Setting(given.pop("id"), **given)
    Lines.of(setting)  # reports what `without` cannot find
    return setting


def _toml(name: str, text: str) -> list[Claim]:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause, _, rest = str(error).partition(" (at ")
        place = ":".join(re.findall("[0-9]+", rest)) or text.count("\n") + 1
        line = text.split("\n")[int(str(place).partition(":")[0]) - 1 :][:1]
        if pasted := re.search("[\u00a0\u2009\u202f\u200b“”‘’]", "".join(line)):
            cause += f" (this line has a {unicodedata.name(pasted[0]).lower()})"
        raise InputError(f"{name}:{place}: this is not TOML: {cause}") from None
    for key, tables in data.items():
        if key not in ("claim", "setting") or not isinstance(tables, list) or {*map(type, tables)} - {dict}:
            place = _place(text, max(0, text.find(key)))
            raise InputError(f"{name}:{place}: {key!r} does not belong here: each claim begins with a line [[claim]]")
    settings = _tables(name, text, "setting", data, _setting_from)
    return list(_tables(name, text, "claim", data, lambda table, seen: claim_from(table, seen, settings)).values())


def _tables(
    name: str, text: str, kind: str, data: Mapping[str, Any], read: Callable[[Any, dict[str, _Read]], _Read]
) -> dict[str, _Read]:
    tables, found = data.get(kind, []), dict[str, _Read]()
    starts = [header.start() for header in re.finditer(_HEADER.format(kind), text, re.MULTILINE)]
    for k, table in enumerate(tables):
        table = {"id": f"{Path(name).stem}-{k + 1}", **table}
        try:
            item, id = read(table, found), table["id"]
            if id in found or not id.strip():
                raise ClaimError(f"the id {id!r} is {'used twice' if id.strip() else 'empty'}", field="id")
        except ClaimError as error:
            # A line that a claim inherits stands in a setting.
            inherited = "setting" in table and error.source not in _strings(table)
            offset, exact = _offset(text, 0 if inherited or len(starts) != len(tables) else starts[k], error)
            cause = error.cause if exact or not error.source else str(error)
            raise InputError(f"{name}:{_place(text, offset)}: {cause}" + f" (in {table['id']})" * inherited) from None
        found[id] = item
    return found


def _strings(table: Mapping[str, Any]) -> list[Any]:
    return ["", *(line for value in table.values() for line in (value if isinstance(value, list) else [value]))]


def _offset(text: str, start: int, error: ClaimError) -> tuple[int, bool]:
    """Where in the file a fault lies. A string written with escapes is placed only by its key."""
    key = re.compile(rf"""^[ \t]*["']?{re.escape(error.field)}["']?[ \t]*=""", re.MULTILINE).search(text, start)
    if key is None or not error.field:
        return start, False
    quoted = (
        re.compile(rf"""["']\n?({re.escape(error.source)})["']""").search(text, key.end()) if error.source else None
    )
    return (quoted.start(1) + error.offset, True) if quoted else (key.start(), False)


def _place(text: str, offset: int) -> str:
    before = text[:offset].split("\n")
    return f"{len(before)}:{len(before[-1]) + 1}"


def _python(name: str) -> list[Claim | Finding]:
    """Whatever the module's public names hold, alone or in a list, unless it is a member of one of its findings."""
    try:
        with redirect_stdout(sys.stderr):
            names = runpy.run_path(name)
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == name]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise InputError(f"{name}:{line}: {type(error).__name__}: {error}") from None
    found: dict[int, Claim | Finding] = {}
    for key, value in names.items():
        members = value if isinstance(value, list | tuple) else [value]
        for k, item in enumerate(members if not key.startswith("_") else (), 1):
            if isinstance(item, Claim | Finding) and id(item) not in found:
                unnamed = isinstance(item, Claim) and item.id == "claim"
                found[id(item)] = replace(item, id=key if item is value else f"{key}-{k}") if unnamed else item
    inner = {id(member) for item in found.values() for member in _members(item)}
    items = [item for key, item in found.items() if key not in inner]
    for item in items:
        try:
            for claim in (m for m in (item, *_members(item)) if isinstance(m, Claim)):
                claim.statement  # noqa: B018
        except ClaimError as error:
            raise InputError(f"{name}: {item.id}: {error}") from None
    return [as_read(item) if isinstance(item, Claim) else item for item in items]


def _members(item: Claim | Finding) -> Sequence[Claim | Finding]:
    if isinstance(item, Claim):
        return []
    children = [*item.parts, *item.steps, *item.readings, *item.repairs, *([item.claim] if item.claim else [])]
    return [member for child in children for member in (child, *_members(child))]  # type: ignore[arg-type,misc]
