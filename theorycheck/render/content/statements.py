"""A claim's setting and conclusion, typeset from the statement that the kernel was given."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import Any

from theorycheck.errors import InputError
from theorycheck.language.claim import Claim
from theorycheck.language.elaborate import Undeclared, read
from theorycheck.language.printer import bound_variable
from theorycheck.language.scope import Scope, Variable
from theorycheck.language.statement import Statement
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import INTEGER, MATRIX, IllTyped
from theorycheck.render.document import Block, Break, Code, Display, Fields, Inline, Math, Table, Text, listed
from theorycheck.render.outcomes import tabulated
from theorycheck.render.typeset import boxes
from theorycheck.render.typeset.layout import NOT, indexed, layout, member, quantifiers
from theorycheck.render.typeset.names import symbol
from theorycheck.runner.result import FINITE, Result, has_means

LONG_LINE = 75
_ADJECTIVES = {"function": "differentiable ", "symmetric": "symmetric ", "set": "non-empty "}
_A = T.var("A", MATRIX)
_SYMMETRIC_PART = T.lam(_A, T.make("symmetric_part", _A))


@dataclass(frozen=True)
class Subject:
    """A statement, with the label of each premise."""

    statement: Statement
    labels: Sequence[str]

    @property
    def key(self) -> object:
        return self.statement.variables, self.statement.premises, self.statement.conclusion


def subject(written: Mapping[str, Any]) -> Subject:
    return _subject(json.dumps([written.get(key) for key in ("show", "let", "define", "assume", "as")]))


@lru_cache(maxsize=512)
def _subject(key: str) -> Subject:
    show, let, define, assume, as_ = json.loads(key)
    claim = Claim(show, let=let or None, define=define or (), assume=assume or (), as_=as_)
    return Subject(claim.statement, claim.labels)


def subject_of(result: Result, parent: Subject | None = None) -> Subject | None:
    """A link of a chain takes its statement from the claim above it."""
    if result.claim is not None:
        return subject(result.claim)
    if parent is not None and result.link is not None:
        return replace(parent, statement=parent.statement.links[result.link - 1])
    return None


def math(t: Term) -> Math:
    return Math(layout(t))


def asserted(t: Term) -> Text:
    """A long conjunction has a line for each part, also under its quantifiers."""
    lead, body = quantifiers(t)
    parts = _conjuncts(body)
    if len(parts) == 1 or boxes.width(layout(t)) < LONG_LINE:
        return [math(t)]
    rows = [(*[boxes.text("and ")] * bool(k), *layout(part, NOT)) for k, part in enumerate(parts)]
    return listed([[Math(row)] for row in (lead, *rows) if row], Break(), Break())


def _conjuncts(t: Term) -> list[Term]:
    return [t.args[0], *_conjuncts(t.args[1])] if t.op == "and" else [t]


def parsed(source: str, scope: Scope) -> Term | None:
    """Text that a prover wrote, in which an undeclared name is a real of its own."""
    scope = Scope({"symmetric_part": _SYMMETRIC_PART, **scope.names}, scope.ranges, internal=True)
    for _ in range(8):
        try:
            return read(source, scope)
        except Undeclared as error:
            scope = scope.bind(error.name, T.var(error.name))
        except (InputError, IllTyped):
            break
    return None


def formula(source: str, scope: Scope) -> Inline:
    found = parsed(source, scope)
    return Code(source) if found is None else math(found)


def value(given: Any) -> Text:
    """A value of a witness or an instance."""
    if isinstance(given, Mapping) and "points" in given:
        points: list[Text] = [
            ["value ", *value(p["value"]), " and gradient ", *value(p["gradient"]), " at ", *value(p["x"])]
            for p in given["points"]
        ]
        return ["a function with curvature in ", *value(given["curvature"]), ", with ", *listed(points, "; ")]
    return [Math(row) if (row := value_row(given)) else Code(str(given))]


def value_row(given: Any) -> boxes.Row:
    if isinstance(given, list):
        rows = [value_row(entry) for entry in given[:12]]
        more = [(boxes.Atom("mark", "…"),), (boxes.text(f"{len(given)} in all"),)] * (len(given) > 12)
        body = boxes.joined(rows + more, boxes.COMMA)
        if not all(rows) or boxes.width(body) < boxes.LONG:
            return (boxes.Fence("[", body, "]"),) * all(rows)
        return (boxes.Atom("mark", "["), *body, boxes.Atom("mark", "]"))  # so that it can span lines
    with suppress(InputError, IllTyped):
        return layout(read(str(given), Scope()))
    return (boxes.Atom("word", given),) if isinstance(given, str) and re.fullmatch("[a-z]+", given) else ()


def outcome_table(statement: Statement, values: Mapping[str, Any]) -> list[Block]:
    columns = tabulated(statement, values).columns
    rows = [[value(cell) for cell in row] for row in zip(*columns.values(), strict=True)]
    return [Table(list(columns), rows)] * bool(rows)


def point(
    values: Mapping[str, Any], dimension: int | None = None, laws: Mapping[str, str] | None = None, exact: bool = True
) -> Text:
    """Unless the values are `exact`, one with a decimal point has been rounded."""
    shown: list[Text] = [[Code(f"{name} ~ {law}")] for name, law in (laws or {}).items()]
    for name, given in {**({"d": str(dimension)} if dimension else {}), **values}.items():
        head, bracket, rest = name.partition("(")
        left = (symbol(head), *[boxes.Fence("(", value_row(rest[:-1]), ")")] * bool(bracket))
        row = () if isinstance(given, Mapping) else value_row(given)
        equals = boxes.relation("=" if exact or "." not in str(given) else "≈")
        sign = boxes.Atom("comma", ":") if str(given).startswith("fn(") else equals
        shown.append([Math((*left, sign, *row))] if row else [Math(left), " is ", *value(given)])
    for k, (*start, last) in enumerate(shown[:-1]):  # inside the formula, a comma cannot begin a line
        shown[k] = (
            [*start, Math((*last.row, boxes.Atom("mark", ",")))] if isinstance(last, Math) else [*start, last, ","]
        )
    return listed(shown, " ", " ")


def _declared(variables: Sequence[Variable]) -> Iterator[Text]:
    for _, alike in groupby(variables, key=lambda v: v.kind):
        first, *_ = group = list(alike)
        type, adjective = first.value.type, _ADJECTIVES.get(first.sort, "")
        adjective = "random " * first.random + adjective
        if first.sort == "filtration":
            yield ["a filtration " if len(group) == 1 else "filtrations ", *listed([[math(v.term)] for v in group])]
        elif first.length is not None and type.codomain:
            for v in group:
                ends = [(indexed(layout(v.term), layout(end)),) for end in (T.ONE, first.length)]
                names = boxes.joined((ends[0], (boxes.Atom("mark", "…"),), ends[1]), boxes.COMMA)
                yield [adjective, Math(member(names, type.codomain))]
        elif type.domain == INTEGER:
            for v in group:
                start, *rest = member(layout(v.term), type)
                yield [Math((boxes.text("a random sequence ") if v.random else start, *rest))]
        else:
            yield [adjective, Math(member(boxes.joined((layout(v.term) for v in group), boxes.COMMA), type))]


def definition(named: Term) -> Math:
    head, body = named, named.args[0]
    while body.op == "lambda":
        variable, body = bound_variable(body, head)
        head = T.make("apply", head, variable)
    return Math((*layout(head), boxes.relation("="), *layout(body)))


def _recursions(statement: Statement) -> Iterator[Math]:
    for r in statement.recursions:
        (k, rule), name = bound_variable(r.rule), T.make("named", r.members, data=r.sequence.data)
        members = [(T.num(r.start + j), first) for j, first in enumerate(r.initial)]
        for index, body in [*members, (k, rule)]:
            reach = (boxes.text(" for "), *layout(T.ge(k, r.first_step))) if index == k else ()
            yield Math(
                (
                    *layout(T.make("apply", name, index)),
                    boxes.relation("="),
                    *layout(body),
                    *reach,
                )
            )


def definitions(statement: Statement, also: Sequence[Term] = ()) -> list[Term]:
    """Those that are in use."""
    rules = [t for r in statement.recursions for t in (*r.initial, r.rule)]
    used = {s for t in (*statement.premises, statement.conclusion, *rules, *also) for s in T.subterms(t)}
    used -= {statement.scope.names.get(r.sequence.data) for r in statement.recursions}
    used -= {statement.scope.names.get(v.name) for v in statement.variables}
    named = {t.data for t in used if t.op == "named" and t.loose}  # a random one stands under its outcome's binder
    named -= {v.name for v in statement.variables} | {r.sequence.data for r in statement.recursions}
    return [t for t in statement.scope.names.values() if t.op == "named" and (t in used or t.data in named)]


class Notation:
    """What a page has introduced so far, so that a later statement need not repeat it."""

    def __init__(self, terse: bool = False) -> None:
        self.terse = terse
        self.meanings: dict[object, object] = {}

    def is_new(self, name: object, meaning: object) -> bool:
        new = self.meanings.get(name) != meaning
        self.meanings[name] = meaning
        return new

    def setting(self, about: Subject, also: Sequence[Term] = ()) -> list[Block]:
        statement = about.statement
        variables = [v for v in statement.variables if self.is_new(v.name, v)]
        named = definitions(statement, also)
        defined = [definition(t) for t in named if self.is_new(t.data, t)]
        assumed: list[Text] = []
        again: list[Text] = []
        given = list(zip(about.labels, statement.premises, strict=True))
        same, short = not self.is_new(("premises",), given) and len(given) > 2, False
        for label, premise in () if same else given:
            if label and not self.is_new(("label", label), premise):
                again.append([f"({label})"])
                continue
            joins, short = short, not label and boxes.width(layout(premise)) < 12
            start = [*assumed.pop(), ", "] if joins and short else [f"({label}) " * bool(label)]
            assumed.append([*start, math(premise)])
        assumed += [["the same as for the statement before"]] * same
        old = len(variables) < len(statement.variables) or len(defined) < len(named)
        rows: list[tuple[str, Sequence[Text]]] = [
            (
                "Let",
                [[*listed([*_declared(variables)]), ", with the other names as above" * (old and not self.terse)]]
                * bool(variables),
            ),
            ("Define", [[line] for line in (*defined, *_recursions(statement))]),
            ("Assume", [[*listed(again), " as above"]] * bool(again) + assumed + [[FINITE]] * has_means(statement)),
        ]
        return [Fields(kept)] if (kept := [row for row in rows if row[1]]) else []


def stated(about: Subject, notation: Notation | None = None, also: Sequence[Term] = ()) -> list[Block]:
    return [*(notation or Notation()).setting(about, also), Display(asserted(about.statement.conclusion))]


def sentence(about: Subject, notation: Notation) -> Text:
    """A statement in running text."""
    rows = [row for block in notation.setting(about) if isinstance(block, Fields) for row in block.rows]
    given = [part for name, lines in rows for part in (f" {name} ", *listed(lines, "; ", "; "), ".")]
    return [*given, " Then " if given else " It says that ", math(about.statement.conclusion), "."]
