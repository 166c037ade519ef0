"""The results of claims whose context was read or guessed: the displays of a `.tex` file, and rates without `as`."""

from __future__ import annotations

from dataclasses import replace

from theorycheck.readers.displays import Display
from theorycheck.runner.result import Result
from theorycheck.verdicts import VERDICTS

_CARRIED = ("verdict", "reason", "cause", "stuck", "witness", "dimension", "sides", "instance", "cases", "slack")


def placed(display: Display, result: Result) -> Result:
    result.location = display.location
    if (reading := display.reading) is None:
        return result
    if reading.skipped:
        return replace(result, skipped=reading.skipped, reason=reading.reason)
    result.inferred = list(reading.inferred)
    if not result.steps:
        return excused(result, reading.doubts[0], result.repairs)
    steps = [
        excused(replace(step, location=place), doubt, result.repairs)
        for step, place, doubt in zip(result.steps, reading.places, reading.doubts, strict=True)
    ]
    return _with_steps(result, steps)


def guessed(result: Result, approach: str) -> Result:
    """A guess at what tends where never refutes."""
    result.inferred = [f"as {approach}, since the claim does not say what tends where"]
    doubt = f"`as {approach}` is a guess: say what tends where"
    links = [excused(step, doubt, []) if step.link else step for step in result.steps]
    return _with_steps(result, links) if any(step.link for step in links) else excused(result, doubt, [])


def _with_steps(result: Result, steps: list[Result]) -> Result:
    if [step.verdict for step in steps] == [step.verdict for step in result.steps]:
        return replace(result, steps=steps)
    weakest = min(steps, key=lambda step: VERDICTS.index(step.verdict))
    trusts = sorted({name for step in steps if step.verdict == weakest.verdict for name in step.trusts})
    carried = {key: getattr(weakest, key) for key in _CARRIED}
    return replace(result, steps=steps, trusts=trusts, repairs=[], **carried)


def excused(result: Result, doubt: str, repairs: list[Result]) -> Result:
    """A failure that the paper's context may rule out is no verdict on the paper."""
    if not doubt or result.verdict not in ("refuted", "undefined"):
        return result
    values = ", ".join(f"{name} = {value}" for name, value in (result.witness or {}).items()).replace("'", "")
    point = f" at {values}" if 0 < len(values) <= 120 else " for some values" * bool(values)
    mended = f" (it holds {repairs[0].title})" if repairs else ""
    reason = f"as read it {'fails' if result.verdict == 'refuted' else 'has no value'}{point}{mended}, but {doubt}"
    kept = ("id", "title", "statement", "seconds", "claim", "link", "location", "inferred")
    return Result(verdict="unknown", reason=reason, **{key: getattr(result, key) for key in kept})
