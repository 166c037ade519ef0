"""From a statement alone to an argument that the kernel has accepted."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from theorycheck.kernel import meaning
from theorycheck.kernel.argument import Argument, asserted
from theorycheck.kernel.proof.polynomial import TooLarge
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.language.statement import Statement
from theorycheck.logic.terms import Term
from theorycheck.provers.algebra.existence import at_values
from theorycheck.provers.core.context import QUICK, THOROUGH, Budget, Context, Exhausted
from theorycheck.provers.core.tactics import follows
from theorycheck.provers.narration.proofs import narrated
from theorycheck.provers.strategy.refutation import refutation
from theorycheck.provers.strategy.solver import solve
from theorycheck.provers.strategy.vacuity import vacuity


@dataclass(frozen=True)
class Attempt:
    """`lines` are the derivation for a reader. `stuck` is the first line of a written proof that was not proved."""

    argument: Argument | None = None
    lines: list[dict[str, Any]] = field(default_factory=list)
    stuck: str | None = None


def _guarded(attempt: Callable[[], Theorem | None]) -> Theorem | None:
    try:
        return attempt()
    except (Exhausted, TooLarge):
        return None


def _told(argument: Argument | None) -> Attempt:
    return Attempt(argument, narrated(argument)) if argument else Attempt()


def _assuming(
    statement: Statement, verdict: str, efforts: Sequence[int], units: float, chosen: Sequence[Term] = ()
) -> Attempt:
    formula = asserted(statement, verdict, {}, None)
    ctx = Context(solve, Budget(units), names={variable.name for variable in statement.variables})

    def attempt() -> Theorem | None:
        ctx.assume(formula.args[0])
        for effort in efforts:
            if found := ctx.close(at_values(ctx, formula.args[1], chosen, effort)):
                return follows(formula, found)
        return None

    theorem = _guarded(attempt)
    return _told(Argument(statement, verdict, theorem) if theorem else None)


def find(statement: Statement, thorough: bool) -> Attempt:
    # With chance, most of the work goes to side conditions: what is known, and which means are finite.
    more = 6000 * any(variable.random for variable in statement.variables)
    return _assuming(statement, "proved", (QUICK, THOROUGH)[: 1 + thorough], (7000 if thorough else 1500) + more)


def briefly(statement: Statement) -> Attempt:
    """Most true claims take no more than this."""
    return _assuming(statement, "proved", (QUICK,), 400 + 1500 * any(v.random for v in statement.variables))


def prove_at(statement: Statement, values: Sequence[Term]) -> Attempt:
    """With these values for the conclusion's leading `exists`."""
    return _assuming(statement, "proved", (QUICK, THOROUGH), 2500, [meaning.value(value) for value in values])


def holds(statement: Statement) -> bool:
    """Whether a short effort proves it. No reader is told how."""
    formula = asserted(statement, "proved", {}, None)
    ctx = Context(solve, Budget(300), names={variable.name for variable in statement.variables})
    return _guarded(lambda: ctx.prove(formula, QUICK)) is not None


def contradict(statement: Statement) -> Attempt:
    return _assuming(statement, "vacuous", (QUICK,), 1500)


def contradict_at_length(statement: Statement) -> Attempt:
    return _told(vacuity(statement))


def disprove(statement: Statement, values: Sequence[Mapping[str, Term]]) -> Attempt:
    return _told(refutation(statement, values))
