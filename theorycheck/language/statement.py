"""What a claim is read as, and all that the kernel sees of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, reduce

from theorycheck.language.scope import Scope, Variable
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import INTEGER


@dataclass(frozen=True)
class Recursion:
    """`sequence` takes the `initial` values from index `start`, then `rule(k)` at each later k up to `last`.

    Where a claim varies a name of the rule, as a derivative does, that name is among the `parameters`, and `sequence`
    is a function of them first.
    """

    sequence: Term
    start: int
    initial: tuple[Term, ...]
    rule: Term
    last: Term
    parameters: tuple[Term, ...] = ()

    @property
    def first_step(self) -> int:
        return self.start + len(self.initial)

    @property
    def members(self) -> Term:
        """The sequence at its parameters."""
        return reduce(Term.__call__, self.parameters, self.sequence)

    @cached_property
    def bodies(self) -> list[Term]:
        """The first values and then the rule, unfolded, with the index and the parameters bound, last one innermost."""
        index = T.fresh("k", INTEGER, *self.initial, *self.parameters)
        found = []
        for function in (*(T.lam(index, first) for first in self.initial), self.rule):
            closed = T.unfold(reduce(lambda body, name: T.lam(name, body), reversed(self.parameters), function))
            found.append(reduce(lambda part, _: part.args[0], self.parameters, closed).args[0])
        return found


@dataclass(frozen=True)
class Statement:
    """For all `variables`, and the sequences that `recursions` fix: the `premises` imply the `conclusion`."""

    variables: tuple[Variable, ...]
    recursions: tuple[Recursion, ...]
    premises: tuple[Term, ...]
    conclusion: Term
    scope: Scope

    @property
    def links(self) -> tuple[Statement, ...]:
        """One statement for each link of a chain, or this one alone."""
        return tuple(replace(self, conclusion=part) for part in links_of(self.conclusion))


def links_of(formula: Term) -> list[Term]:
    parts = []
    while formula.op == "chain":
        parts.append(formula.args[0])
        formula = formula.args[1]
    return [*parts, formula]
