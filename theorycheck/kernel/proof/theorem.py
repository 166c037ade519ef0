"""Theorems. Only a rule makes one, and it remembers the call that did, so that the call can be replayed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, NamedTuple, ParamSpec

from theorycheck.kernel.proof.polynomial import TooLarge
from theorycheck.logic.terms import Term, is_formula
from theorycheck.logic.types import IllTyped

_SEAL = object()


class Rejected(Exception):
    """The kernel does not accept a step."""


class Sequent(NamedTuple):
    """What a rule concludes. Unless it says otherwise, the hypotheses are those of its premises."""

    formula: Term
    hypotheses: frozenset[Term] | None = None
    trusts: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Theorem:
    """`hypotheses ⊢ formula`, for all values of the free variables and in every dimension."""

    formula: Term
    hypotheses: frozenset[Term]
    trusts: frozenset[str]
    rule: str
    arguments: tuple[Any, ...]
    seal: object

    def __post_init__(self) -> None:
        if self.seal is not _SEAL:
            raise Rejected("only a rule of the kernel makes a theorem")
        object.__setattr__(self, "seal", None)  # or `dataclasses.replace` could forge one

    def __repr__(self) -> str:
        return f"⊢ {self.formula}"

    @property
    def premises(self) -> list[Theorem]:
        return _theorems(self.arguments)


def _theorems(arguments: tuple[Any, ...]) -> list[Theorem]:
    found = []
    for a in arguments:
        if isinstance(a, Theorem):
            found.append(a)
        elif isinstance(a, tuple):
            found += _theorems(a)
    return found


def _frozen(argument: Any) -> Any:
    if isinstance(argument, (list, tuple)):
        return tuple(map(_frozen, argument))
    if isinstance(argument, Term) and argument.loose:
        raise Rejected("a term has a bound variable without its binder")
    if not isinstance(argument, (Term, Theorem, str, int)):  # a premise in a set would lose its hypotheses
        raise Rejected(f"a rule takes terms, theorems, words, integers and lists, not a {type(argument).__name__}")
    return argument


def _union(sets: list[frozenset[Any]]) -> frozenset[Any]:
    """Most steps add nothing to the set of one premise, and then share it."""
    total: frozenset[Any] = frozenset()
    for own in sets:
        total = own if total <= own else total if own <= total else total | own
    return total


RULES: dict[str, Callable[..., Theorem]] = {}
_Arguments = ParamSpec("_Arguments")


def rule(check: Callable[_Arguments, Sequent]) -> Callable[_Arguments, Theorem]:
    @wraps(check)
    def apply(*given: _Arguments.args, **_: _Arguments.kwargs) -> Theorem:
        arguments = _frozen(given)
        try:
            formula, hypotheses, trusts = check(*arguments)  # type: ignore[call-arg]
        except (IllTyped, TooLarge) as error:
            raise Rejected(f"{check.__name__}: {error or 'an expansion is too large'}") from None
        if not is_formula(formula):
            raise Rejected(f"{check.__name__}: the conclusion is no formula")
        premises = _theorems(arguments)
        if hypotheses is None:
            hypotheses = _union([p.hypotheses for p in premises])
        trusted = _union([frozenset([trusts] if trusts else []), *[p.trusts for p in premises]])
        return Theorem(formula, hypotheses, trusted, check.__name__, arguments, _SEAL)

    RULES[check.__name__] = apply
    return apply
