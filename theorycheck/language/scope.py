"""What the names in a claim stand for."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import count

from theorycheck.logic.terms import OMEGA, OO, ZERO, Term, lam, substitute, unfold, var
from theorycheck.logic.types import COMMON, INTEGER, OUTCOME, REAL, IllTyped, Type, fits


@dataclass(frozen=True)
class Variable:
    """A universally quantified name. `kind` is the type as declared; a family also has its length."""

    term: Term
    kind: str
    length: Term | None = None

    @property
    def name(self) -> str:
        return str(self.term.data or COMMON)

    @cached_property
    def sort(self) -> str:
        """The word that says what its members are, such as `real` or `function`, or else `size`."""
        return (
            "size"
            if self.term.op == "dim"
            else re.split(r"[(\[]", self.kind.split("-> ")[-1].removeprefix("random "))[0]
        )

    @property
    def random(self) -> bool:
        return self.term.type.domain == OUTCOME

    @property
    def value(self) -> Term:
        """What its name stands for."""
        return self.term(OMEGA) if self.random else self.term


@dataclass(frozen=True)
class Scope:
    """`ranges` has the first and last index of each family. With `internal`, the kernel's vocabulary can be written."""

    names: Mapping[str, Term] = field(default_factory=dict)
    ranges: Mapping[Term, tuple[Term, Term]] = field(default_factory=dict)
    internal: bool = False

    def bind(self, name: str, value: Term, indices: tuple[Term, Term] | None = None) -> Scope:
        ranges = {k: v for k, v in self.ranges.items() if k != value or value.op != "var"}
        if indices:
            ranges[value] = indices
        return replace(self, names={**self.names, name: value}, ranges=ranges)

    def local(self, name: str, type: Type) -> Term:
        """A variable for a binder. It is none that a definition mentions, so nothing is captured by accident."""
        taken = {v.data for t in self.names.values() for v in t.free}
        if any(var(name, type) in end.free for ends in self.ranges.values() for end in ends):
            raise _length_varies(name)
        return var(next(n for k in count() if (n := f"{name}#{k}" if k else name) not in taken), type)

    def varying(self, name: str, variable: Term) -> Scope:
        """The scope of a derivative, integral, limit or parameter: in definitions too, the name is this variable."""
        if (known := self.find(name)) is not None and known.op == "dim":
            raise IllTyped(f"{name} is a size and cannot vary")
        namesakes = {v: variable for v in self.namesakes(name) - {variable} if fits(variable.type, v.type)}
        if any(v in end.free for ends in self.ranges.values() for end in ends for v in (variable, *namesakes)):
            raise _length_varies(name)
        names = {own: t if t.op == "var" else substitute(t, namesakes) for own, t in self.names.items()}
        return replace(self, names={**names, self.known_as(name) or name: variable, name: variable})

    def namesakes(self, name: str) -> set[Term]:
        """The variables of this name that definitions mention."""
        known = self.known_as(name) or name
        return {v for t in self.names.values() if t.op != "var" for v in t.free if written(v) == known}

    def indices(self, sequence: Term) -> tuple[Term, Term] | None:
        """A sequence without a length runs from 0. It has the same indices under any other name."""
        head = sequence = unfold(sequence)
        while head.op == "apply":  # a recursion at its parameters
            head = head.args[0]
        if head.op != "var" or sequence.type.domain != INTEGER:
            return None
        return self.ranges.get(head, (ZERO, OO) if head == sequence else None)

    def known_as(self, name: str) -> str | None:
        """A pasted Greek letter also stands for the name that spells it, and the other way round."""
        if name in self.names:
            return name
        alike = [known for known in self.names if spelled(known) == spelled(name)]
        return alike[0] if len(alike) == 1 and name.isascii() != alike[0].isascii() else None

    def find(self, name: str) -> Term | None:
        return self.names.get(self.known_as(name) or "")


def written(variable: Term) -> str:
    """The name by which a claim calls a variable of `Scope.local`."""
    return str(variable.data).partition("#")[0]


def _length_varies(name: str) -> IllTyped:
    return IllTyped(f"{name} is the length of a family and cannot vary: declare a sequence `a: integer -> real`")


@lru_cache(maxsize=4096)
def spelled(name: str) -> str:
    """`ε₁`, `epsilon1` and `eps1` have one spelling."""
    letters = []
    for letter in unicodedata.normalize("NFKC", name):
        words = unicodedata.name(letter, "").split()
        greek = words[:1] == ["GREEK"]
        letters.append((words[-1].title() if "CAPITAL" in words else words[-1].lower()) if greek else letter)
    return "".join(letters).replace("epsilon", "eps").replace("amda", "ambda")


def function_of(name: str, variable: Term, scope: Scope, body: Callable[[Scope], Term]) -> Term:
    """The λ of a binder that sees into definitions."""
    value = body(scope.varying(name, variable))
    for other in scope.namesakes(name) & value.free:
        if other.type == INTEGER and variable.type == REAL:
            raise IllTyped(f"{name} is real here, but a definition uses the integer {name}: rename one of them")
    return lam(variable, value, name)
