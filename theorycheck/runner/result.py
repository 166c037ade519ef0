"""A verdict with all that it carries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from theorycheck.logic.terms import subterms
from theorycheck.notebooks import Displayed
from theorycheck.readers.casebook import GROUPS
from theorycheck.verdicts import Cause

if TYPE_CHECKING:
    from theorycheck.language.claim import Claim
    from theorycheck.language.statement import Statement

FORMAT = 1
FINITE = "each expectation that is written is finite"
_TABLES = ("definitions", "restatements", "found")


@dataclass
class Result(Displayed):
    """The fields are the keys of the saved format, which `docs/commands.md` describes."""

    id: str
    verdict: str
    title: str = ""
    statement: str = ""
    seconds: float = 0.0
    reason: str = ""
    claim: dict[str, Any] | None = None
    witness: dict[str, Any] | None = None
    dimension: int | None = None
    sides: list[dict[str, str]] = field(default_factory=list)
    instance: dict[str, Any] | None = None
    cases: int = 0
    slack: float | None = None
    derivation: list[dict[str, Any]] = field(default_factory=list)
    trusts: list[str] = field(default_factory=list)
    evidence: dict[str, Any] | None = None
    equation: int | None = None
    footnote: int | None = None
    definitions: dict[str, str] = field(default_factory=dict)
    restatements: dict[str, int] = field(default_factory=dict)
    link: int | None = None
    uses: list[str] = field(default_factory=list)
    note: str = ""
    conflict: str = ""
    location: str = ""
    inferred: list[str] = field(default_factory=list)
    skipped: str = ""
    parts: list[Result] = field(default_factory=list)
    steps: list[Result] = field(default_factory=list)
    readings: list[Result] = field(default_factory=list)
    repairs: list[Result] = field(default_factory=list)
    certificate: dict[str, Any] | None = field(default=None, repr=False)
    cause: str = ""
    stuck: str = ""
    number: str = ""
    given: list[dict[str, str]] = field(default_factory=list)
    rests_on: list[str] = field(default_factory=list)
    restates: str = ""
    suspect: dict[str, Any] | None = None
    conventions: list[str] = field(default_factory=list)
    find: str = ""
    found: dict[str, str] = field(default_factory=dict)
    beyond: Result | None = None
    monotone: bool | None = None
    crash: str = ""

    def to_json(self) -> dict[str, Any]:
        """Empty fields are left out, but for `steps`."""
        values = {f.name: getattr(self, f.name) for f in fields(self)}
        values |= {group: [member.to_json() for member in values[group]] for group in GROUPS}
        values["beyond"] = self.beyond and self.beyond.to_json()
        return {key: value for key, value in values.items() if _shown(key, value)}


def _shown(key: str, value: object) -> bool:
    """An empty witness is still one: that of a claim without variables."""
    return key == "steps" or (value not in (None, "", []) and (value != {} or key not in _TABLES))


_DOUBTS = {
    Cause.UNFINISHED: "the search did not finish",
    Cause.LOOKS_FALSE: "it looks false in numbers that the kernel could not confirm",
    Cause.NO_INSTANCE: "the search found no point that certainly meets the assumptions",
    Cause.NO_NUMBERS: "the conclusion cannot be evaluated numerically",
}


def without_proof(stuck: str, cause: Cause) -> dict[str, Any]:
    """The fields of a result that has no proof. `stuck` is the line of a written one that was not proved."""
    reason = f"no proof of the line: {stuck}" if stuck else "no proof was found"
    if cause in _DOUBTS:
        return {"verdict": "unknown", "cause": cause.value, "stuck": stuck, "reason": f"{reason}, and {_DOUBTS[cause]}"}
    return {"verdict": "supported", "cause": cause.value, "stuck": stuck, "reason": reason}


def walk(result: Result, groups: tuple[str, ...] = GROUPS) -> Iterator[Result]:
    yield result
    for group in groups:
        for member in getattr(result, group):
            yield from walk(member, groups)


def has_means(statement: Statement) -> bool:
    """Whether it has any that are taken to be finite. A probability always is."""
    formulas = (*statement.premises, statement.conclusion)
    return any(s.op in ("expectation", "conditional", "variance", "covariance") for t in formulas for s in subterms(t))


def written(claim: Claim) -> dict[str, Any]:
    """The part of a claim that fixes its meaning, as a claim file has it."""
    let = claim.let if claim.let is not None else claim.with_real_names().let
    lines = {"let": list(let or ()), "define": list(claim.define), "assume": list(claim.assume)}
    rest = {"as": claim.as_, "find": claim.find, "show": claim.show}
    return lines | {key: text for key, text in rest.items() if text is not None}


def statement_text(claim: dict[str, Any] | None, parts: Iterable[Result] = ()) -> str:
    """One line for the claim, and one for each part."""
    lines = [part.statement or part.title for part in parts]
    if claim is not None:
        clauses = [f"{key} {'; '.join(claim[key])}" for key in ("let", "define", "assume") if claim[key]]
        clauses += [f"find {claim['find']}"] if "find" in claim else []
        clauses.append(f"show {claim['show']}" + (f" as {claim['as']}" if "as" in claim else ""))
        lines.insert(0, " ".join(". ".join(clauses).split()))
    return "\n".join(lines)
