"""A claim as its author wrote it, and the statement that it parses to."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, InitVar, dataclass, replace
from functools import cached_property
from typing import Any, Self

from theorycheck.language.assumptions import read_assumption
from theorycheck.language.chance import check_choices
from theorycheck.language.declarations import as_size, size_names
from theorycheck.language.definitions import defined_name, read_definitions
from theorycheck.language.elaborate import Undeclared, declare, read, read_variables
from theorycheck.language.expressions import NoApproach
from theorycheck.language.parameters import Parameters, parameters_of, solved, varied
from theorycheck.language.regions import has_region, within
from theorycheck.language.scope import Scope, Variable
from theorycheck.language.setting import LABEL, Lines, Setting, undeclared
from theorycheck.language.statement import Statement, links_of
from theorycheck.language.syntax import ClaimError, parse
from theorycheck.language.unknowns import Sought, read_sought
from theorycheck.logic import terms as T
from theorycheck.logic.operators.approaches import split_rate
from theorycheck.logic.operators.chance import almost_surely
from theorycheck.logic.terms import Term, lam, make, var
from theorycheck.logic.types import BOOL, IllTyped
from theorycheck.notebooks import Displayed

MAX_LINES, MAX_NAMES = 200, 2000


@dataclass(frozen=True)
class Claim(Displayed):
    """A statement in the claim language. With `let` left out, every name is real.

    The lines of a `setting` come before its own, as if it extended that setting.
    `find`, such as "least C", makes some names unknowns, whose values are sought. They need no declaration.
    `proof` is an optional derivation whose lines guide the provers, and `uses` the claims that it may cite by id.
    `id`, `title`, `note`, `source` and `expect` have no effect on the verdict.
    """

    show: str
    _: KW_ONLY
    let: Sequence[str] | None = None
    define: Sequence[str] = ()
    assume: Sequence[str] = ()
    as_: str | None = None
    find: str | None = None
    proof: str = ""
    uses: Sequence[Claim] = ()
    id: str = "claim"
    title: str = ""
    note: str = ""
    source: str = ""
    expect: str | None = None
    setting: InitVar[Setting | Sequence[Setting]] = ()
    without: InitVar[Sequence[str]] = ()

    def __post_init__(self, setting: Setting | Sequence[Setting], without: Sequence[str]) -> None:
        if setting or without:
            own: dict[str, Any] = {key: getattr(self, key) or () for key in ("let", "define", "assume")}
            merged = Lines.of(Setting("", extends=setting, without=without, as_=self.as_, **own))
            let = merged.let or self.let
            vars(self).update(let=let, define=merged.define, assume=[line for _, line in merged.assume], as_=merged.as_)
        for name in ("let", "define", "assume", "uses"):
            lines = getattr(self, name)
            if lines is not None:
                object.__setattr__(self, name, (lines,) if isinstance(lines, str) else tuple(lines))

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "statement"}  # quicker read again than sent

    @cached_property
    def statement(self) -> Statement:
        """Raises `ClaimError` if the claim cannot be read."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))  # terms within the limits are walked recursively
        return _parse(self) if self.let is not None else self.with_real_names().statement

    @property
    def sought(self) -> Sought | None:
        return None if self.find is None else read_sought(self.find)

    def at(self, values: Mapping[str, str]) -> Self:
        """This claim with these values for its unknowns."""
        let = (self.with_real_names() if self.let is None else self).let or ()
        kept = [kept for line in let if (kept := undeclared(line, {*values}))]
        return replace(self, let=kept, define=[*(f"{k} = {v}" for k, v in values.items()), *self.define], find=None)

    @property
    def labels(self) -> tuple[str, ...]:
        """An assumption written `label: formula` can be cited by that label in the proof."""
        return tuple(found[1] if (found := LABEL.match(source)) else "" for source in self.assume)

    def with_real_names(self) -> Self:
        """This claim with each undeclared name declared real."""
        names: list[str] = []
        while True:
            claim = replace(self, let=[*(self.let or ()), *([f"{', '.join(names)}: real"] if names else [])])
            try:
                claim.statement  # noqa: B018
            except Undeclared as error:
                if error.name in names:
                    raise
                if len(names) >= MAX_NAMES:
                    error.cause = f"there are more than the limit of {MAX_NAMES:,} undeclared names"
                    raise
                names += [error.name, *_names_after(error) * (len(names) >= MAX_LINES)]
            else:
                return claim


def _names_after(error: Undeclared) -> list[str]:
    """In a line with hundreds of names, those that are numbered like this one. To find each in turn would be slow."""
    stem = error.name.rstrip("0123456789")
    found = re.findall(rf"(?<!\w){re.escape(stem)}[0-9]+(?![\w(\[])", error.source) if stem != error.name else []
    return [name for name in dict.fromkeys(found) if name not in error.known and name != error.name]


@contextmanager
def _reading(field: str, entry: int, source: str) -> Iterator[None]:
    try:
        yield
    except ClaimError as error:
        error.field, error.entry = field, entry
        if error.source != source:
            error.source, error.offset = source, min(error.offset, len(source))
        raise
    except IllTyped as error:
        raise ClaimError(str(error), 0, source, field, entry) from None


def _parse(claim: Claim) -> Statement:
    for field in ("let", "define", "assume"):
        if len(lines := list(getattr(claim, field) or ())) > MAX_LINES:
            raise ClaimError(f"there are more than the limit of {MAX_LINES} lines", 0, lines[-1], field, len(lines) - 1)
    variables, scope = _declarations(claim)
    if sought := claim.sought:
        variables, scope = _with_unknowns(claim, sought, variables, scope)
    approach = None
    if claim.as_ is not None:
        with _reading("as", 0, claim.as_):
            approach, scope = _approach(claim.as_, scope)
    for entry, source in enumerate(claim.define):
        if (name := defined_name(source)) in scope.names:
            raise ClaimError(f"{name} is declared in `let` and cannot be defined too", 0, source, "define", entry)
    plain = _read(claim, scope, approach, {})
    parameters = parameters_of(plain.recursions)
    if any(parameters.values()):
        # Read with every name of a rule as a parameter, then keep those that the claim varies.
        parameters = varied(_read(claim, scope, approach, parameters))
    statement = solved(_read(claim, scope, approach, parameters)) if any(parameters.values()) else plain
    if sought and (idle := [name for name in sought.unknowns if scope.names[name] not in _mentioned(statement)]):
        raise ClaimError(f"the claim does not mention {idle[0]}", 0, claim.find or "", "find", 0)
    return replace(statement, variables=tuple(v for v in variables if not approach or v.term != approach[0]))


def _with_unknowns(
    claim: Claim, sought: Sought, variables: list[Variable], scope: Scope
) -> tuple[list[Variable], Scope]:
    for name in (*sought.unknowns, *sought.terms):
        if name in map(defined_name, claim.define):
            raise ClaimError(f"{name} has a definition", 0, claim.find or "", "find", 0)
        if name in sought.unknowns and name not in scope.names:
            variables = [*variables, Variable(var(name), "real")]
            scope = declare(scope, variables[-1])
        if name not in scope.names:
            error = Undeclared(f"{name} is not declared: add `{name}: real` to `let`", 0, claim.find or "", "find", 0)
            error.name = name
            raise error
        if not any(v.name == name and v.term.type.scalar and v.sort != "size" for v in variables):
            raise ClaimError(f"{name} must be a real or an integer of the claim", 0, claim.find or "", "find", 0)
    return variables, scope


def _mentioned(statement: Statement) -> frozenset[Term]:
    rules = (body for recursion in statement.recursions for body in recursion.bodies)
    return frozenset().union(*(T.unfold(t).free for t in (statement.conclusion, *statement.premises, *rules)))


def _read(claim: Claim, scope: Scope, approach: _Approach | None, parameters: Parameters) -> Statement:
    scope, recursions = read_definitions(claim.define, scope, parameters)
    premises = []
    for entry, source in enumerate(claim.assume):
        with _reading("assume", entry, source):
            premises.append(read_assumption(LABEL.sub(lambda label: " " * len(label[0]), source), scope))
    conditions = [_along(approach, premise) for premise in premises if not has_region(premise)]
    for entry, source in enumerate(claim.assume):
        with _reading("assume", entry, source):
            check_choices(premises[entry])
            premises[entry] = _checked(_along(approach, within(premises[entry], conditions)))
    with _reading("show", 0, claim.show):
        check_choices(shown := read(claim.show, scope, BOOL))
        conclusion = _checked(_along(approach, within(shown, premises)))
    for t in (t for formula in (*premises, conclusion) for t in T.subterms(T.unfold(formula)) if t.op == "has_value"):
        if sequence := next((r.sequence for r in recursions if r.sequence in t.free), None):
            raise ClaimError(f"has_value cannot be asked of the recursion {sequence}", field="define")
    return Statement((), recursions, tuple(premises), conclusion, scope)


def _declarations(claim: Claim) -> tuple[list[Variable], Scope]:
    scope, found = Scope(), dict[tuple[int, int], Variable]()
    lines = list(enumerate(claim.let or ()))
    own = [name.strip() for line in claim.let or () for name in line.partition(":")[0].split(",")]
    texts = [*(claim.let or ()), *claim.define, *claim.assume, claim.show]
    sizes = size_names(texts, [*own, *map(defined_name, claim.define)])
    # A size or a length may be declared after what has it.
    for entry, source in sorted(lines, key=lambda line: "[" in line[1] or "(" in line[1]):
        with _reading("let", entry, source):
            for place, variable in enumerate(read_variables(source, scope)):
                if variable.name in scope.names:
                    raise ClaimError(f"{variable.name} is declared twice", source.find(variable.name), source)
                name, is_size = variable.name, variable.kind == "integer" and variable.name in sizes
                variable = as_size(variable) if is_size else variable
                if variable.term == T.DIM and T.DIM in scope.names.values():
                    raise ClaimError("as sizes, d and dim are both the common dimension: rename one", 0, source)
                scope = declare(scope, variable, name)
                found |= {(entry, place): variable} if variable.term != T.DIM else {}
    return [found[key] for key in sorted(found)], scope


_Approach = tuple[Term, Term, str]


def _approach(source: str, scope: Scope) -> tuple[_Approach, Scope]:
    try:
        marker = read(f"true as {source}", replace(scope, ranges={}), BOOL)
        name = str(parse(f"true as {source}").children[1])
    except ClaimError:
        raise ClaimError('write `as = "t -> oo"` or `as = "t -> 0+"`; an integer can tend only to oo') from None
    moving = scope.find(name) or var(name)
    if marker.op != "as" or moving.op != "var" or not moving.type.scalar or moving in marker.args[1].free:
        raise ClaimError(f"{name} must be real or an integer, and tend to a point that does not depend on it")
    return (moving, marker.args[1], marker.data), scope.varying(moving.data, moving)


def _along(approach: _Approach | None, formula: Term) -> Term:
    """Under `as`, each conjunct that mentions the moving name is asked of it only in the end."""
    if approach is None or (approach[0] not in formula.free and not _orders(formula)):
        return formula
    moving, point, side = approach
    if formula.op in ("and", "chain"):
        return make(formula.op, *(_along(approach, part) for part in formula.args))
    return make("as", lam(moving, formula), point, data=side)


def _orders(t: Term) -> int:
    """How many O, o, Θ and Ω stand outside any `as`."""
    if t.op == "as" or not any(s.op == "order" for s in T.subterms(t)):
        return 0
    return (t.op == "order") + sum(map(_orders, t.args))


def _checked(formula: Term) -> Term:
    if max(link.depth for link in links_of(formula)) > 1000:
        raise ClaimError("with its definitions put in, this nests deeper than the limit of 1,000")
    if _orders(formula):
        raise NoApproach('O, o, Theta and Omega need to know what tends where: add `as = "t -> oo"` or --as "t -> oo"')
    for s in T.subterms(formula):
        if s.op == "as" and (count := _orders(body := s.args[0].args[0])):
            rate = split_rate(body)
            one_sided = {"eq": ("O", "o", "Theta", "Omega"), "le": ("O", "o"), "ge": ("Omega",)}
            if count > 1 or rate is None or rate[1].data not in one_sided[body.op]:
                raise ClaimError("a rate is written `f == O(g)`, `f == g + O(h)`, `f <= O(g)` or `f >= Omega(g)`")
    return almost_surely(formula)


def read_formula(source: str, scope: Scope) -> Term:
    return _checked(within(read(source, scope, BOOL), ()))
