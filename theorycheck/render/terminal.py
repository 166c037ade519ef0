"""Results on a terminal, verdict first. Everything is printed as `Text`, so nothing a user wrote is read as markup."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from rich.console import Console
from rich.text import Text

from theorycheck.readers.files import claim_from
from theorycheck.render import links
from theorycheck.render.ideas import idea, unquoted
from theorycheck.render.outcomes import tabulated
from theorycheck.runner.result import Result
from theorycheck.text import plain
from theorycheck.verdicts import FAILED, VERDICTS

_COLOURS = dict(zip(VERDICTS, ("red", "red", "yellow", "yellow", "cyan", "green"), strict=True))
_MARK_COLOURS = {**_COLOURS, "suspect": "magenta", "fault": "red", links.LEFT_OUT: "yellow"}
SHORT_PROOF, FEW_FACTS, LONG_SETTING, FEW_OUTCOMES = 14, 8, 600, 16


def _line(indent: int, text: str, label: str = "") -> Text:
    return Text.assemble(" " * indent, (f"{label:<10}" if label else "", "dim"), plain(text))


def _headline(result: Result, indent: int, words: str) -> Text:
    verdict = (f"{result.verdict:<10}", f"bold {_COLOURS[result.verdict]}")
    return Text.assemble(" " * indent, verdict, (plain(result.id), "bold"), f"  {plain(words)}" if words else "")


def _value(value: Any) -> str:
    if isinstance(value, Mapping) and "curvature" in value:
        points = "; ".join(f"at {_value(p['x'])}: {p['value']}, {_value(p['gradient'])}" for p in value["points"])
        return f"a function with curvature in {_value(value['curvature'])} (value, gradient {points})"
    if isinstance(value, list):
        flat = len(value) > 8 and all(member == value[0] for member in value)
        return f"[{_value(value[0])}, … {len(value)} times]" if flat else f"[{', '.join(map(_value, value))}]"
    return str(value)


def values(point: Mapping[str, Any], dimension: int | None = None) -> str:
    shown = [f"{name} = {_value(value)}" for name, value in point.items()]
    return ", ".join([*[f"d = {dimension}"] * bool(dimension and "d" not in point), *shown])


def _table(rows: Sequence[Sequence[str]], indent: int) -> Iterator[Text]:
    widths = [max(len(row[k]) for row in rows if k < len(row)) for k in range(max(map(len, rows), default=0))]
    return (_line(indent, "  ".join(map(str.ljust, row, widths)).rstrip(), " ") for row in rows)


def _point(result: Result, given: Mapping[str, Any], dimension: int | None, indent: int, label: str) -> Iterator[Text]:
    """A finite probability space is a table."""
    if result.claim is None or not any("random" in line or "filtration" in line for line in result.claim["let"]):
        yield _line(indent, values(given, dimension), label)
        return
    plain, laws, columns = tabulated(claim_from(result.claim).statement, given)
    said = [values(plain, dimension), *(f"{name} ~ {law}" for name, law in laws.items())]
    yield _line(indent, ", ".join(filter(None, said)) or "these outcomes", label)
    rows = [list(map(_value, row)) for row in zip(*columns.values(), strict=True)]
    more = [[f"… {len(rows)} in all; --json has them"]] * (len(rows) > FEW_OUTCOMES)
    yield from _table([list(columns), *rows[:FEW_OUTCOMES]] * bool(rows), indent)
    yield from _table(more, indent)


def _failure(result: Result, indent: int) -> Iterator[Text]:
    if result.witness or result.dimension:
        yield from _point(result, result.witness or {}, result.dimension, indent, "at")
    for k, side in enumerate(result.sides):
        value = side["value"]
        told = "has no value" if value == "no value" else f"≈ {value[1:]}" if value[0] == "≈" else f"= {value}"
        told += f" at outcome {side['outcome']}" if "outcome" in side else ""
        yield _line(indent, f"{side['term']} {told}", " " if k else "there")
    if result.reason and result.verdict != "proved":
        yield _line(indent, result.reason, "why")


def _proof(lines: Sequence[Mapping[str, Any]]) -> Iterator[Text]:
    """The main idea, and then the lines if they are few."""
    said = [_line(2, unquoted(words), "proof") for words in filter(None, [idea(lines)])]
    yield from said
    for k, line in enumerate(lines if len(lines) <= SHORT_PROOF else ()):
        number = f"({line['number']}) " if "number" in line else ""
        text = " ".join(filter(None, (unquoted(line.get("lead", "")), line["text"])))
        reason = f"   ({unquoted(line['reason'])})" if line.get("reason") else ""
        label = " " if k or said else "proof"
        yield _line(2, "  " * line["depth"] + number + text, label).append(plain(reason), "dim")
    if len(lines) > SHORT_PROOF:
        yield _line(2, f"{len(lines)} lines, all checked; `explain` shows them", " " if said else "proof")


def _grounds(result: Result) -> Iterator[Text]:
    yield from _proof(result.derivation)
    if result.trusts:
        facts = [name for name in result.trusts if name != "oracle"]
        cited = [f"{len(facts)} textbook facts"] if len(facts) > FEW_FACTS else facts
        yield _line(2, ", ".join(cited + ["oracle (z3)"] * ("oracle" in result.trusts)), "cites")
    instance = (result.instance or {}).get("values") or (result.evidence or {}).get("instance")
    if result.verdict == "proved" and instance:
        yield from _point(result, instance, None, 2, "instance")
    elif _unmet(result):
        yield _line(2, "no instance that meets the assumptions was found", "warning")
    if result.cases:
        yield _line(2, _tally(result.cases, result.slack), "searched")


def _unmet(result: Result) -> bool:
    shown = result.instance is not None or (result.evidence or {}).get("instance")
    return result.verdict == "proved" and not shown and bool((result.claim or {}).get("assume"))


def _tally(cases: int, slack: float | None) -> str:
    return f"{cases:,} case{'s' * (cases != 1)}" + ("" if slack is None else f", smallest slack {slack:.3g}")


def _evidence(evidence: Mapping[str, Any], indent: int, table: bool) -> Iterator[Text]:
    if evidence["cases"]:
        count = len(evidence["violations"])
        seen = f"{count or 'no'} violation{'s' * (count != 1)}"
        yield _line(indent, f"{_tally(evidence['cases'], evidence['slack'])}, {seen}", "numerics")
    yield from _table([row for row in (evidence["columns"], *evidence["rows"]) if row and table], indent)
    yield from (_line(indent, text, " ") for text in (*evidence["violations"][:2], *evidence["notes"]))


def _members(result: Result) -> Iterator[Text]:
    broken = next((step for step in result.steps if step.verdict in FAILED), None)
    for group in ("parts", "steps", "readings", "repairs"):
        members: list[Result] = getattr(result, group)
        if members:
            first = f": {broken.id} is the first that breaks" if broken and group == "steps" else ""
            yield Text(f"  {group}{plain(first)}", "dim")
        for member in members:
            number = f"({member.equation}) " if member.equation is not None else ""
            suggested = member.id.endswith(".repair") and member.claim is not None
            words = f"{member.title}: {member.claim['show']}" if suggested and member.claim else member.title
            yield _headline(member, 4, number + (words or member.statement))
            if member.verdict not in ("proved", "supported") and (member.link is None or member.sides != result.sides):
                yield from _failure(replace(member, claim=member.claim or result.claim), 14)
            yield from (_headline(inner, 6, inner.title) for inner in (*member.parts, *member.repairs))
            if member.evidence and group != "steps":
                yield from _evidence(member.evidence, 14, table=group == "parts")
            if member.note and member.verdict != "proved":
                yield _line(14, member.note, "note")


def _claim(claim: Mapping[str, Any]) -> Iterator[Text]:
    """A long setting is cut down to the labels of its assumptions, so that the result fits a screen."""
    texts = {key: lines if isinstance(lines, str) else "; ".join(lines) for key, lines in claim.items() if lines}
    if sum(map(len, texts.values())) > LONG_SETTING and "assume" in texts:
        labels = [re.sub(r"^\s*(\w+):\s.*", r"\1", line, flags=re.DOTALL) for line in claim["assume"]]
        texts = {"show": texts["show"], "assume": ", ".join(labels) + " (in full with --json)"}
    yield from (_line(2, text, key) for key, text in texts.items())


def _found(result: Result, indent: int, whole: bool) -> Iterator[Text]:
    """The values that were sought, and how far they are known to be the best."""
    if result.found:
        yield _line(indent, values(result.found), "found")
    if not (result.found and result.find) or result.find.split()[0] == "some":
        return
    if result.beyond is None:
        yield _line(indent, "no counterexample was found at a value just better, so this may not be the best", "beyond")
        return
    best = "the claim is monotone in it, so no value beyond that will do"
    doubt = "the claim is not known to be monotone in it, so a value further on may hold"
    yield _line(indent, f"refuted at {values(result.beyond.found)}; {best if result.monotone else doubt}", "beyond")
    if whole and len(str(result.beyond.witness)) < LONG_SETTING:
        yield from _failure(result.beyond, indent)


def detailed(result: Result) -> Iterator[Text]:
    yield _headline(result, 0, result.title)
    yield from _found(result, 2, whole=True)
    yield from _claim(result.claim or {})
    yield from (_line(2, words, "inferred") for words in result.inferred)
    yield from (_line(2, words, "granted") for words in result.conventions)
    yield from _failure(result, 2)
    yield from _grounds(result)
    if result.uses:
        yield _line(2, ", ".join(result.uses), "uses")
    if result.note:
        yield _line(2, result.note, "note")
    yield from _members(result)
    if result.evidence:
        yield from _evidence(result.evidence, 2, table=True)


def brief(result: Result) -> Iterator[Text]:
    yield _headline(result, 0, result.title or (result.claim or {}).get("show", ""))
    yield from _found(result, 10, whole=False)
    yield from (_line(10, words, "inferred") for words in result.inferred)
    if result.verdict != "proved":
        yield from _failure(result, 10)
    if _unmet(result):
        yield _line(10, "no instance that meets the assumptions was found", "warning")
    for label, members in (("part", result.parts), ("step", result.steps)):
        for member in [m for m in members if m.verdict in FAILED][:1]:
            yield _line(10, f"{member.id} is {member.verdict}: {member.title or member.statement}", label)
    for repair in result.repairs:
        yield _line(10, f"{repair.verdict} {repair.title}", "repair")


def _gist(step: links.Step) -> str:
    return step.reason if step.result.skipped or step.mark == "suspect" else step.formula


def _details(step: links.Step, whole: bool) -> Iterator[Text]:
    result, (new, old) = step.result, step.fix
    if step.mark == "suspect":
        if step.witness:
            yield _line(4, values(step.witness), "at")
        if new:
            yield _line(4, f"holds with  {new}  for  {old}" if old else f"holds as  {new}")
    if result.title and _gist(step) != result.title and (whole or (step.mark == "suspect" and not new)):
        yield _line(4, result.title, "step")
    if result.skipped:
        return
    if step.mark in (*FAILED, "vacuous"):
        claim = step.owner.claim or {}
        for key in ("let", "define", "assume", "as", *["show"] * bool(result.title)):
            if (lines := claim.get(key)) and lines != step.owner.inferred:
                yield _line(4, lines if isinstance(lines, str) else "; ".join(lines), key)
    if step.owner.inferred and (whole or step.mark != "suspect"):
        yield _line(4, "; ".join(step.owner.inferred), "inferred")
    if step.mark != "suspect":
        yield from _failure(result, 4)
    for premise in result.given if whole else ():
        yield _line(4, ": ".join(filter(None, (premise.get("location"), premise["text"]))), premise["kind"])
    if result.restates:
        yield _line(4, result.restates, "restates")
    if result.rests_on:
        yield _line(4, ", ".join(result.rests_on), "rests on")
    if _unmet(step.owner) and not result.given:
        yield _line(4, "no instance that meets the assumptions was found", "warning")
    if step.mark in FAILED and result.sides == step.owner.sides:
        yield from (_line(4, f"{repair.verdict} {repair.title}", "repair") for repair in step.owner.repairs)


def message(step: links.Step, whole: bool = False) -> list[str]:
    """The lines about a link, without its place and its mark."""
    return [plain(_said(step)), *(line.plain.strip() for line in _details(step, whole))]


def _said(step: links.Step) -> str:
    return ": ".join(filter(None, (step.name, _gist(step))))


def _located(step: links.Step, whole: bool) -> Iterator[Text]:
    """As a `file:line:` message that an editor can follow."""
    style = f"bold {_MARK_COLOURS[step.mark]}" if step.mark in _MARK_COLOURS else "dim"
    yield Text.assemble(plain(step.place), ": ", (plain(step.mark), style), "  ", plain(_said(step)))
    yield from _details(step, whole)


def located(result: Result) -> Iterator[Text]:
    """Every link of one display."""
    for step in links.steps([result]):
        yield from _located(step, True)


def refereed(results: Sequence[Result], whole: bool) -> Iterator[Text]:
    """A paper: what needs attention, then the rest if the `whole` is wanted, then the counts."""
    steps = links.steps(results)
    rest = [step for step in steps if step.mark not in (*links.ALARMS, *links.NOTICES)]
    for group in filter(None, (links.alarms(steps), links.notices(steps), rest * whole)):
        yield from (line for step in group for line in _located(step, whole))
        yield from [Text()] * whole
    hint = " (--all lists them)" * (bool(rest) and not whole)
    yield Text(" · ".join(links.counts(steps) + links.set_aside(steps) * whole) + hint)


def _summary(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in reversed(VERDICTS) if counts[verdict])


def show(results: Sequence[Result], whole: bool = False) -> None:
    console = Console(soft_wrap=True, highlight=False)
    claims, displays = [r for r in results if not r.location], [r for r in results if r.location]
    for result in claims:
        console.print(Text("\n").join((detailed if len(results) == 1 else brief)(result)))
    if claims and len(results) > 1:
        console.print(Text("\n" + _summary(claims) + "\n" * bool(displays)))
    for line in refereed(displays, whole) if displays else ():
        console.print(line)
