"""A worked instance: formulas with numbers put in, by the kernel's own evaluation. It proves nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

from flint import fmpq

from theorycheck.kernel.proof.theorem import Rejected
from theorycheck.kernel.witness.chance import Point
from theorycheck.kernel.witness.evaluation import MAX_STEPS, Closure, Exhausted
from theorycheck.kernel.witness.examination import Witness, at_a_point, locate
from theorycheck.kernel.witness.location import weights_key
from theorycheck.kernel.witness.reals import Undefined, enclosure
from theorycheck.language.scope import Variable
from theorycheck.language.statement import Statement
from theorycheck.logic import terms as T
from theorycheck.logic.intervals import Unsure, precision
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import BOOL, COMMON, INTEGER, REAL, RELATIONS
from theorycheck.render.content.statements import definitions, math, outcome_table, point
from theorycheck.render.document import Block, Math, Text, listed
from theorycheck.render.outcomes import tabulated
from theorycheck.render.typeset import boxes
from theorycheck.render.typeset.layout import extent, layout

BITS, DIGITS, FEW, TRIES, WORK = 128, 4, 6, 150, 30_000
_ARITHMETIC = ("add", "sub", "mul", "div", "neg", "pow")
_SAMPLES = [fmpq(2), fmpq(1), fmpq(3), fmpq(1, 2), fmpq(-1), fmpq(1, 4), fmpq(-1, 2), fmpq(-1, 4), fmpq(0), fmpq(10)]
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Numbers:
    """Values for some names. Whatever needs another name, or has no value, gives None."""

    known: Mapping[Term, Any]
    dimension: int
    statement: Statement
    space: Point | None = None  # has the outcomes, if there is chance
    texts: Mapping[str, Any] = field(default_factory=dict)  # of what cannot be written back from its value
    hurried: bool = False  # then an integral up to infinity is not worked out

    def _attempt(self, compute: Callable[[Point], _Value]) -> _Value | None:
        at = Point(self.dimension, self.known, self.statement.recursions)
        if self.space:
            at.weights, at.laws = self.space.weights, self.space.laws
            at.settled, at.horizon = self.space.settled, self.space.horizon
        at.steps = MAX_STEPS - WORK  # an illustration is not worth a long evaluation
        try:
            with precision(BITS):
                return compute(at)
        except (Unsure, Undefined, Exhausted, KeyError, RecursionError):
            return None

    def value(self, t: Term) -> Any:
        return None if self.hurried and _is_slow(t) else self._attempt(lambda at: at.value(T.unfold(t)))

    def holds(self, t: Term) -> bool | None:
        return None if self.hurried and _is_slow(t) else self._attempt(lambda at: at.truth(T.unfold(t)))

    def given(self, variable: Term, value: Any) -> Numbers:
        rest = {name: known for name, known in self.known.items() if name != variable}
        return replace(self, known=rest if value is None else {**rest, variable: value})

    def choices(self, variable: Term, condition: Term, first: Sequence[int] = ()) -> Iterator[Numbers]:
        """Small values of a quantified name, an integer being one of the `first` if it can."""
        values: list[Any] = {
            INTEGER: [fmpq(k) for k in (*first, *range(1, 13), 0)],
            REAL: _SAMPLES,
        }.get(variable.type, [])
        if variable.type.vector and (size := self.value(T.size(variable.type.shape[0]))):
            values = [tuple(fmpq((len(self.known) - k) % 4 - 1) for k in range(int(size)))]
        return (there for value in values if (there := self.given(variable, value)).holds(condition))

    def number(self, t: Term, digits: int = DIGITS) -> Term | None:
        found = self.value(t) if t.type.linear else None
        return None if found is None else self._attempt(lambda _: literal(found, digits))

    def assigned(self, t: Term) -> list[Text]:
        if (found := self.number(t)) is None:
            return []
        return [[Math((*layout(t), boxes.relation("≈" if "." in str(found) else "="), *layout(found)))]]

    def worked(self, t: Term, wanted: bool = True, brief: bool = False) -> list[Text]:
        """The formula in numbers, a line for each part. Nothing, unless its truth here is as `wanted`."""
        if t.type != BOOL or self.holds(t) == (not wanted):
            return []
        if t.op in RELATIONS:
            return self._relation(t, wanted, brief)
        if t.op in ("and", "chain", "or", "iff"):
            if wanted and any(v not in self.known and v.type.domain == REAL for v in T.unfold(t).free):
                return []  # it is about a path, and its other parts would show little
            parts = T.conjuncts(t) if t.op in ("and", "chain") else t.args
            telling = [part for part in parts if not (wanted and _is_index_bound(part))] or parts
            return [line for part in telling for line in self.worked(part, wanted, brief)]
        if t.op in ("implies", "named"):
            return self.worked(t.args[-1], wanted, brief) if t.op == "named" or self.holds(t.args[0]) else []
        if t.op == "surely" and self.space:
            cases = ((o, self.given(T.OMEGA, o).worked(t.args[0](T.OMEGA), wanted, True)) for o in self.space.outcomes)
            return [
                [f"at outcome {o.place + 1}: ", *listed(found, ", ")]
                for o, found in islice(filter(itemgetter(1), cases), FEW)
            ]
        if t.op not in ("forall", "exists"):
            return []
        variable, guard, _, body = extent(t)
        every = variable.type == INTEGER and t.op == "forall" and not brief
        lines: list[Text] = []
        for there in self.choices(variable, T.conj(guard, body) if t.op == "exists" else guard):
            if found := there.worked(body, wanted, brief or every):
                lines.append([*there.assigned(variable)[0], ": ", *listed(found, ", ")])
            if len(lines) >= (FEW if every else 1):
                break
        return lines

    def _relation(self, t: Term, wanted: bool, brief: bool) -> list[Text]:
        for digits in (DIGITS, 8, 16):  # enough to tell unequal sides apart
            left, right = (self.number(side, digits) for side in t.args)
            if left is None or right is None:
                return []
            if left != right or self.holds(T.ne(*t.args)) is not True:
                break
        assert left is not None and right is not None
        plain = make(t.op, left, right)
        nothing = wanted and not any(s.op == "num" and s.data for s in T.subterms(plain))
        if not t.free and plain == t:
            return []
        full = T.rebuild(t, [self._put_in(side, digits) or side for side in t.args])
        steps = [full] * (str(full) != str(plain) and not full.free and full.size <= (9 if brief else 24))
        if nothing and not (steps and any(s.op == "num" and s.data for s in T.subterms(full))):
            return []  # 0 ≥ 0 shows nothing
        if wanted and not steps and t.op == "eq" and any(side.op == "num" for side in t.args):
            return []  # nor does 1 = 1
        if brief:
            return [[math(full if steps else plain), *[", which is false"] * (not wanted)]]
        shown = boxes.joined(map(layout, [*steps, plain]), boxes.text(", that is "))
        if steps and nothing:
            shown = layout(full)
        elif steps and t.op == "eq" and left == right:
            shown = layout(full) + (() if left in full.args else (boxes.relation("="), *layout(left)))
        return [[Math(shown), *[", which is false"] * (not wanted)]]

    def _put_in(self, t: Term, digits: int) -> Term | None:
        """The outer arithmetic is kept, so that a reader can redo it."""
        if t.op in _ARITHMETIC and all(a.type.scalar for a in t.args):
            parts = [self._put_in(a, digits) for a in t.args]
            if any(part is None for part in parts):
                return None
            # The square of a rounded root would hide an exact number, and stacked fractions are hard to read.
            rounded = t.op == "pow" and t.args[0].op != "num" and "." in str(parts[0])
            if not rounded and not (t.op == "div" and any("/" in str(part) for part in parts)):
                return T.rebuild(t, filter(None, parts))
        if t.op == "sum" and t.type.scalar and not t.loose:
            lo, hi = (self.value(end) for end in t.args[1:])
            if isinstance(lo, fmpq) and isinstance(hi, fmpq) and 0 < hi - lo < FEW:
                terms = [self.number(t.args[0](k), digits) for k in range(int(lo), int(hi) + 1)]
                return reduce(Term.__add__, filter(None, terms)) if all(terms) else None
        return t if t.op == "num" else self.number(t, digits)

    def values(self, variables: Sequence[Variable]) -> dict[str, Any]:
        """In the shape of a witness."""
        found = {v.name: self._attempt(lambda _, v=v: self._written(v)) for v in variables}  # type: ignore[misc]
        return {name: text for name, text in found.items() if text is not None}

    def _written(self, variable: Variable) -> Any:
        found = self.known[variable.term]
        if variable.random or variable.sort in ("filtration", "set") or variable.value.type.final == BOOL:
            return None
        if variable.length is not None and variable.sort != "function":
            size = self.value(variable.length)
            return size and [_text(found(fmpq(k))) for k in range(1, int(size) + 1)]
        if isinstance(found, Closure):
            if found.bound:
                return None
            x, body = T.opened(Term("lambda", (found.body,), variable.term.type))
            return str(T.lam(x, body, next((name for name in "zuvsr" if name not in self.statement.scope.names), "z")))
        return None if variable.term.type.domain else _text(found)

    def table(self) -> list[Block]:
        return outcome_table(self.statement, self.texts)

    def described(self) -> Text:
        """The declared names, and then the defined ones."""
        plain, laws, _ = tabulated(self.statement, self.values(self.statement.variables) | dict(self.texts))
        given = point(plain, laws=laws, exact=False)
        derived = [line for named in definitions(self.statement) for line in self.assigned(named)]
        return [*given, *([", so that ", *listed(derived)] if derived and given else ())]


def _is_slow(t: Term) -> bool:
    return any(s.op == "integral" and not all(end.type.scalar for end in s.args[1:]) for s in T.subterms(T.unfold(t)))


def _is_index_bound(t: Term) -> bool:
    return t.op == "le" and all(side.type == INTEGER and not side.args for side in t.args)


def _text(x: Any) -> Any:
    return [_text(entry) for entry in x] if isinstance(x, tuple) else str(literal(x))


def literal(x: Any, digits: int = DIGITS) -> Term:
    """Exact if that is short, and else rounded."""
    if isinstance(x, tuple):
        return make("list", *(literal(entry, digits) for entry in x))
    if isinstance(x, fmpq) and (x.height_bits() <= 10 or (x.q == 1 and x.height_bits() <= 30)):
        return T.num(Fraction(int(x.p), int(x.q)))
    ball = enclosure(x).ball
    spelling = "0" if ball.contains(0) and ball.rad() < 1e-25 else ball.mid().str(digits, radius=False)
    if not ball.is_finite() or len(spelling.partition("e")[2]) > 4:
        raise Unsure
    return T.num(Fraction(spelling), spelling)


def is_structured(statement: Statement) -> bool:
    """Whether its values make sense only together: outcomes, sets, sizes and families of functions."""
    return any(
        v.random
        or v.sort in ("filtration", "set")
        or {*v.term.type.sizes} - {COMMON}
        or (v.length and v.sort == "function")
        for v in statement.variables
    )


def located(statement: Statement, values: Mapping[str, Any], dimension: int | None = None) -> Numbers:
    """Those of the values that fit their names. The dimension and the lengths are read off the lists if missing."""
    values, variables = dict(values), at_a_point(statement)[0]
    if is_structured(statement):
        try:
            with precision(BITS):
                whole = locate(statement, Witness(values, dimension or 1))
        except (Rejected, Unsure, Exhausted):
            return Numbers({}, dimension or 1, statement)
        texts = {v.name: values[v.name] for v in variables if v.random or v.sort in ("filtration", "set")}
        texts |= {key: values[key] for key in filter(None, [weights_key(variables)])}
        return Numbers({v.term: whole.known[v.term] for v in variables}, whole.d, statement, whole, texts)
    for v in variables:
        if isinstance(given := values.get(v.name), list) and given:
            if v.length is not None and v.length.op == "var":
                values.setdefault(v.length.data, str(len(given)))
            vector = given[0] if v.length is not None else given
            dimension = dimension or (len(vector) if isinstance(vector, list) else None)
    known: dict[Term, Any] = {}
    lengths = [v for v in variables if v.term.type == INTEGER and v.name in values]
    for v in (v for v in variables if v.name in values):
        some = tuple(dict.fromkeys([*lengths, v]))
        part = replace(statement, variables=some, recursions=(), conclusion=T.TRUE)
        try:
            with precision(BITS):
                at = locate(part, Witness({u.name: values[u.name] for u in some}, dimension or 1))
            known[v.term] = at.known[v.term]
        except (Rejected, Unsure, Exhausted):
            continue
    return Numbers(known, dimension or 1, statement)
