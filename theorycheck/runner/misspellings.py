"""Where a claim fails only because a name is a variable that its author did not mean as one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from theorycheck.errors import InputError
from theorycheck.language.claim import Claim
from theorycheck.runner.cases import Case


def advice(claim: Claim) -> str:
    """What to write instead, if a first search then finds nothing wrong."""
    for name, meant, words in _candidates(claim):
        with suppress(InputError):
            other = claim.at({name: meant})
            cases = [Case(other, link, 0, 1) for link in other.statement.links]
            for case in cases:
                case.glance()
            if all(case.finds.instance and not (case.finds.refuted or case.undefined) for case in cases):
                return f"{name} is a variable here: for {words} write {meant}"
    return ""


def _candidates(claim: Claim) -> Iterator[tuple[str, str, str]]:
    statement = claim.statement
    reals = {v.name: v.term for v in statement.variables if v.kind == "real"}
    for name, term in reals.items():
        if any(term in premise.free for premise in statement.premises) and len(name) > 1:
            continue
        if name in ("e", "E"):
            yield name, "exp(1)", "Euler's number"
        elif len(name) > 1 and {*name} <= reals.keys():
            yield name, "*".join(name), "a product"
