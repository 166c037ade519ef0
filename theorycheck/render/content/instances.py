"""Small numbers that meet a statement's assumptions, and at which its conclusion says something."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

from theorycheck.kernel.witness.location import weights_key
from theorycheck.language.scope import Variable
from theorycheck.language.statement import Statement
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import INTEGER, REAL, RELATIONS, VECTOR, Type
from theorycheck.render.content.numbers import Numbers, located
from theorycheck.render.content.statements import definitions
from theorycheck.runner.result import Result

TRIES, CHOICE, MEMBERS = 400, 8, 3
_WEIGHTS = ["1/2", "1/3", "1/6"]
# Both are least at the first of the special vectors.
_BOWLS = ["fn(z: vector, (z[1] - 1)^2/2 + (z[2] + 1)^2/4)", "fn(z: vector, (z[1] - 1)^2 + (z[2] + 1)^2/2)"]
_VECTORS = [["1", "-1"], ["3/5", "4/5"], ["4/5", "-3/5"], ["1/2", "1/4"]]
_CURVES = {REAL: ["fn(z: real, z^2/2)", "fn(z: real, exp(z))"], VECTOR: _BOWLS}


class _Draws:
    def __init__(self, statement: Statement) -> None:
        self.random, self.lengths = Random(0), {v.length for v in statement.variables}

    def number(self, whole: bool, positive: bool) -> str:
        pool = ["3", "2", "4", "1"] if whole else ["1", "2", "3", "1/2", "1/4", "4", "1/10", "3/2"]
        return self.random.choice([*pool, *["-1", "-2"] * (not positive)])

    def plain(self, type: Type, positive: bool) -> Any:
        if not type.shape:
            return self.number(type == INTEGER, positive)
        rows, *columns = (int(size) if size.isdigit() else 2 if size == "d" else MEMBERS for size in type.shape)
        if rows > 12 or max(columns, default=0) > 12:
            return None
        if (rows, columns) == (2, []) and self.random.random() < 0.4:
            return self.random.choice(_VECTORS)
        return [
            [self.number(True, positive) for _ in range(*columns)] if columns else self.number(True, positive)
            for _ in range(rows)
        ]

    def value(self, variable: Variable) -> Any:
        type, positive = variable.value.type, self.random.random() < 0.6
        if variable.term in self.lengths or variable.sort == "size":
            return str(MEMBERS)
        if variable.length is None and type.domain:
            curves = _CURVES.get(type.domain) if type.codomain == REAL and not variable.random else None
            return curves and self.random.choice(curves)
        member = type.codomain if variable.length is not None and type.codomain else type
        if member.domain or variable.sort in ("filtration", "set"):
            return None

        def one() -> Any:
            drawn = self.plain(member, positive)
            if variable.sort == "symmetric" and drawn:
                return [[drawn[min(i, j)][max(i, j)] for j in range(len(drawn))] for i in range(len(drawn))]
            return drawn

        def each() -> Any:
            return [one() for _ in _WEIGHTS] if variable.random else one()

        if variable.length is None:
            return each()
        count = min(int(T.rational(variable.length) or MEMBERS), 12)
        if (member, count, variable.random) == (REAL, MEMBERS, False) and self.random.random() < 0.25:
            return self.random.sample(_WEIGHTS, MEMBERS)
        return [each() for _ in range(count)]


def _solved(premise: Term, there: Numbers) -> dict[str, Any]:
    """The value of a name that an equation gives, itself or by its square."""
    for name, other in (premise.args, premise.args[::-1]) if premise.op == "eq" else ():
        squared = name.op == "pow" and name.args[0].op == "var" and name.args[1] == T.num(2)
        if squared and (square := there.number(other)) is not None and (T.rational(square) or 0) > 0:
            return {name.args[0].data: f"sqrt({square})"}
        if name.op == "var" and name not in T.unfold(other).free and (value := there.value(other)) is not None:
            return there.given(name, value).values([v for v in there.statement.variables if v.term == name])
    return {}


def allowed(statement: Statement, hints: Mapping[str, Any] | None = None) -> Iterator[Numbers]:
    """Points that meet the assumptions. A name in the first one that fails is drawn again, unless it has a hint."""
    draws, variables = _Draws(statement), statement.variables
    given = {v.name: (hints or {})[v.name] for v in variables if v.name in (hints or {})}
    outcomes = dict.fromkeys(filter(None, [weights_key(variables)]), _WEIGHTS)
    values: dict[str, Any] = {}
    for k in range(TRIES if variables else 0):
        if k in (30, 90):  # the data are kept longest
            data = {v.name for v in variables if k == 30 and (v.length is not None or v.term in draws.lengths)}
            given, values = {name: value for name, value in given.items() if name in data}, {}
        values = values or {v.name: draws.value(v) for v in variables} | outcomes | given
        if None in values.values() or len((there := located(statement, values, 2 * (not given) or None)).known) < len(
            variables
        ):
            if None in values.values() or k > 95:
                return
            values = {}
            continue
        failing = next((p for p in statement.premises if not there.holds(p)), None)
        if failing is None:
            yield replace(there, hurried=True)
            values = {}
        elif there.holds(failing) is None and k > 10:  # such as a `forall` over the reals, which no point decides
            return
        else:
            free = [v for v in variables if v.term in T.unfold(failing).free and v.term not in draws.lengths]
            free = [v for v in free if v.name not in given]
            change = _solved(failing, there) or {v.name: draws.value(v) for v in draws.random.sample(free, bool(free))}
            values = values | change if k % 40 != 39 else {}


def _relations(t: Term, there: Numbers) -> Iterator[tuple[Term, Numbers]]:
    if t.op in RELATIONS:
        yield t, there
    elif t.op in ("and", "chain", "implies", "or"):
        yield from (found for part in t.args[t.op == "implies" :] for found in _relations(part, there))


def _interest(there: Numbers) -> tuple[int, ...]:
    """Sides that are not 0 and differ, short numbers, and values that cannot be mistaken for each other."""
    statement = there.statement
    sides = [
        [str(at.number(side)) for side in r.args]
        for r, at in _relations(statement.conclusion, there)
        if r.args[1] != T.ZERO or r.op != "eq"
    ]
    written = [str(value) for value in there.values(statement.variables).values()]
    telling = sum({*pair} - {"0", "[0, 0]"} != set() for pair in sides), sum(a != b for a, b in sides)
    plain = sum(value == "1" or value[0] == "-" for value in written) + len(written) - len(set(written))
    length = len(str([sides, written, [str(there.number(t)) for t in definitions(statement)]]))
    return *telling, -written.count("0"), -plain, -length


def is_degenerate(there: Numbers) -> bool:
    """Whether a function or a vector is 0, or each relation of the conclusion reads 0 ≥ 0."""
    statement = there.statement
    values = [str(value) for value in (there.values(statement.variables) | dict(there.texts)).values()]
    zeros = [v for v in values if v.endswith(", 0)") or (v[0] == "[" and not set(v) - set("[]'0, "))]
    sides = [{str(at.number(s)) for s in r.args} for r, at in _relations(statement.conclusion, there) if r.op != "eq"]
    return bool(zeros) or (bool(sides) and all(pair == {"0"} for pair in sides))


def instance(
    statement: Statement, result: Result | None = None, hints: Mapping[str, Any] | None = None
) -> Numbers | None:
    """What the numeric checker saw, or else small numbers. The point that a search found is mostly zeros."""
    seen, found = ((result.evidence or {}).get("instance"), result.instance) if result else (None, None)
    if seen and (there := located(statement, seen)).known and False not in map(there.holds, statement.premises):
        return there
    costly = any(s.op == "integral" for s in T.subterms(T.unfold(statement.conclusion)))
    drawn = [
        there
        for there in islice(allowed(statement, hints), 2 if hints or costly else CHOICE)
        if not is_degenerate(there)
    ]
    if drawn:
        return max(drawn, key=_interest)
    searched = located(statement, found["values"], found["dimension"]) if found and found["values"] else None
    return searched if searched and not is_degenerate(searched) else None
