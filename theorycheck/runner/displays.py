"""The displays of a `.tex` file as findings, and their results with places."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from theorycheck.runner.casebook import Finding
from theorycheck.runner.result import VERDICTS, Result

if TYPE_CHECKING:
    from theorycheck.language.latex.paper import Entry, Reading

_CARRIED = ("verdict", "reason", "witness", "dimension", "sides", "instance", "cases", "slack")


@dataclass(frozen=True, kw_only=True)
class Display(Finding):
    """One that has several statements has them as `parts`, and no `reading` of its own."""

    location: str
    reading: Reading | None = None

    def placed(self, result: Result) -> Result:
        result.location = self.location
        if (reading := self.reading) is None:
            return result
        if reading.skipped:
            return replace(result, skipped=reading.skipped, reason=reading.reason)
        result.inferred = list(reading.inferred)
        if not result.steps:
            return _excused(result, reading.doubts[0], result.repairs)
        steps = [
            _excused(replace(step, location=place), doubt, result.repairs)
            for step, place, doubt in zip(result.steps, reading.places, reading.doubts, strict=True)
        ]
        if [step.verdict for step in steps] == [step.verdict for step in result.steps]:
            return replace(result, steps=steps)
        weakest = min(steps, key=lambda step: VERDICTS.index(step.verdict))
        trusts = sorted({name for step in steps if step.verdict == weakest.verdict for name in step.trusts})
        carried = {key: getattr(weakest, key) for key in _CARRIED}
        return replace(result, steps=steps, trusts=trusts, repairs=[], **carried)


def _excused(result: Result, doubt: str, repairs: list[Result]) -> Result:
    """A failure that the paper's context may rule out is no verdict on the paper."""
    if not doubt or result.verdict not in ("refuted", "undefined"):
        return result
    values = ", ".join(f"{name} = {value}" for name, value in (result.witness or {}).items()).replace("'", "")
    point = f" at {values}" if 0 < len(values) <= 120 else " for some values" * bool(values)
    mended = f" (it holds {repairs[0].title})" if repairs else ""
    reason = f"as read it {'fails' if result.verdict == 'refuted' else 'has no value'}{point}{mended}, but {doubt}"
    kept = ("id", "title", "statement", "seconds", "claim", "link", "location", "inferred")
    return Result(verdict="unknown", reason=reason, **{key: getattr(result, key) for key in kept})


def load_paper(path: str) -> list[Display]:
    from theorycheck.language.latex.paper import read_paper

    return [_display(entry) for entry in read_paper(path)]


def _display(entry: Entry) -> Display:
    def single(id: str, reading: Reading, place: str) -> Display:
        return Display(id, "", reading.claim, location=place, reading=reading)

    readings = [reading for reading in entry.readings if reading.skipped != "definition"] or entry.readings
    if len(readings) == 1 or all(reading.skipped for reading in readings):
        return single(entry.id, readings[0], entry.place)
    parts = [single(f"{entry.id}/{k}", reading, reading.place) for k, reading in enumerate(readings, 1)]
    return Display(entry.id, "", parts=parts, location=entry.place)
