"""The public `Claim`, whose strings may be LaTeX, or be as people type them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cached_property
from typing import Any, Self

from theorycheck.language import claim
from theorycheck.language.setting import Setting
from theorycheck.language.statement import Statement
from theorycheck.language.syntax import ClaimError
from theorycheck.readers.typed.text import STRAY, declared

_LINES = ("show", "let", "define", "assume", "as_")


class Claim(claim.Claim):
    """A statement in the claim language. With `let` left out, a name is real unless its use shows it to be more.

    LaTeX between dollars is put into the plain language at once, and so is a SymPy relation.
    """

    def __post_init__(self, setting: Setting | Sequence[Setting], without: Sequence[str]) -> None:
        if not isinstance(self.show, str) or not all(map(_is_text, (self.assume, self.define))):
            from theorycheck.readers.symbolic import plain_lines

            vars(self).update(plain_lines(self.show, self.let, self.define, self.assume))
        super().__post_init__(setting, without)
        if _has_dollars(self):
            vars(self).update(_lines(_from_latex(self._strict(), infer=False)))

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if not key.startswith("_")}

    def _strict(self) -> claim.Claim:
        return claim.Claim(**{field.name: getattr(self, field.name) for field in fields(self)})

    @cached_property
    def _plain(self) -> claim.Claim:
        return _read(self._strict(), infer=self.let is None)

    @cached_property
    def statement(self) -> Statement:
        """Raises `ClaimError` if the claim cannot be read."""
        return self._plain.statement

    def with_real_names(self) -> Self:
        """In the plain language, with each undeclared name declared: as real, unless its use shows it to be more."""
        return self._as(self._plain if self.let is None else _read(self._strict(), infer=True))

    def _as(self, plain: claim.Claim, **changes: Any) -> Self:
        same = replace(self, **_lines(plain), **changes)
        vars(same)["_plain"] = plain
        return same


def as_read(typed: Claim) -> Claim:
    """In the plain language, and so are the claims that it uses. One that is so already stays the same object."""
    if "_as_read" not in vars(typed):
        vars(typed)["_as_read"] = _as_read(typed)
    plain: Claim = vars(typed)["_as_read"]
    return plain


def _as_read(typed: Claim) -> Claim:
    uses = tuple(as_read(used) if isinstance(used, Claim) else used for used in typed.uses)
    lines = _lines(typed._plain)
    same = lines == _lines(typed) | {"let": lines["let"] if typed.let is None else typed.let}
    if same and all(a is b for a, b in zip(uses, typed.uses, strict=True)):
        return typed
    return typed._as(typed._plain, uses=uses)


def from_a_prompt(show: str, **keys: Any) -> Claim:
    """As the command line reads a statement, where no name needs a declaration."""
    typed = claim.Claim(show, let=keys.pop("let", None) or (), **keys)
    plain = _from_latex(typed, infer=True) if _has_dollars(typed) else _read(typed, infer=True)
    return Claim(**_lines(plain), find=typed.find)


def _is_text(lines: object) -> bool:
    return isinstance(lines, str) or (isinstance(lines, Sequence) and all(isinstance(line, str) for line in lines))


def _lines(own: claim.Claim) -> dict[str, Any]:
    return {key: getattr(own, key) for key in _LINES}


def _texts(own: claim.Claim) -> list[str]:
    return [own.show, own.as_ or "", *(own.let or ()), *own.define, *own.assume]


def _has_dollars(own: claim.Claim) -> bool:
    return any(isinstance(text, str) and "$" in text for text in _texts(own))


def _read(typed: claim.Claim, infer: bool) -> claim.Claim:
    """What the plain language reads keeps that meaning. Only the rest is respelled."""
    try:
        plain = typed.with_real_names() if infer else typed
        plain.statement  # noqa: B018
        stray = STRAY & declared(plain.let or ()).keys() - declared(typed.let or ()).keys() if infer else ()
        if not any(word.startswith("inf") or _follows_an_operand(word, typed) for word in stray):
            return plain
    except ClaimError:
        pass
    from theorycheck.readers.typed.reading import respelled

    return respelled(typed, infer)


def _follows_an_operand(word: str, typed: claim.Claim) -> bool:
    """Then `x <= 3 for |x| <= 1` has been read with a factor `for`."""
    return any(re.search(rf"[\w)\]|]\s+{word}\b", text) for text in _texts(typed))


def _from_latex(typed: claim.Claim, infer: bool) -> claim.Claim:
    from theorycheck.readers.latex.strings import plain_keys
    from theorycheck.readers.typed.clauses import has_clause
    from theorycheck.readers.typed.reading import respelled

    if "$" in typed.show and has_clause(typed.show):
        return respelled(typed, infer or not typed.let)
    try:
        return replace(typed, **plain_keys(typed.show, typed.let, typed.define, typed.assume, typed.as_, infer))
    except ClaimError as error:
        try:
            return respelled(typed, infer or not typed.let)
        except ClaimError:
            raise error from None
