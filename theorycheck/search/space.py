"""The points of one shape as rows of numbers, and the conditions that a counterexample meets there."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from math import prod
from typing import Any

import numpy as np
from flint import fmpq

from theorycheck.kernel.proof.theorem import Rejected
from theorycheck.kernel.witness.classes import Interpolant, Sample
from theorycheck.kernel.witness.evaluation import Exhausted
from theorycheck.kernel.witness.examination import Witness, at_a_point, locate
from theorycheck.kernel.witness.reals import ROUGH, Undefined
from theorycheck.language.scope import Variable
from theorycheck.language.statement import Statement
from theorycheck.logic import terms as T
from theorycheck.logic.intervals import Unsure, precision
from theorycheck.logic.terms import Term
from theorycheck.logic.types import FOLDS, INTEGER, REAL, arrow
from theorycheck.numeric.margins import Batch, Margin, conditions
from theorycheck.numeric.sets import Kinked
from theorycheck.numeric.values import Array, Unsupported, gather, rank
from theorycheck.search import functions
from theorycheck.search.functions import Data, Quadratic


@dataclass(frozen=True)
class Shape:
    """`fixed` has the integers that set lengths; others that set a number of terms stay within `reach`."""

    d: int = 1
    fixed: Mapping[Term, int] = field(default_factory=dict)
    reach: int = 12
    family: str = "explicit"  # or "data", "concave data"
    region: str = "ball"  # or "polytope", "points"
    layout: Any = None  # of the outcomes, for a claim about random quantities


@dataclass(frozen=True)
class Rows:
    """Arrays of shape (conditions, points). The conditions from `goal` on say that the claim fails."""

    raw: Array
    tolerance: Array
    scale: Array
    equation: Array
    goal: int

    @cached_property
    def met(self) -> Array:
        return np.where(self.equation[:, None], -np.abs(self.raw), self.raw) + self.tolerance > 0

    @cached_property
    def allowed(self) -> Array:
        return self.met[: self.goal].all(0)

    @cached_property
    def failing(self) -> Array:
        return self.met.all(0)

    @property
    def residual(self) -> Array:
        """By how much the worst assumption is missed, within its tolerance or not."""
        return np.where(self.equation[:, None], np.abs(self.raw), -self.raw)[: self.goal].max(0, initial=0.0)

    def excess(self, relative: bool = True) -> Array:
        """By how much the claim fails; minus the slack where it holds."""
        raw = np.where(self.equation[:, None], -np.abs(self.raw), self.raw)[self.goal :]
        return (raw / (self.scale[self.goal :] + 1e-300) if relative else raw).min(0, initial=np.inf)


def counting(terms: Sequence[Term]) -> set[Term]:
    """The variables on which some number of terms depends."""
    found: set[Term] = set()
    for s in (s for t in terms for s in T.subterms(t)):
        ends = s.args[1:] if s.op in (*FOLDS, "item", "factorial") else ()
        found.update(v for end in ends for v in end.free)
        if s.op in ("forall", "exists"):
            found.update(v for v in s.free if v.type == INTEGER)
    return found


class Space:
    """The search for a point of one shape at which the `premises` hold and the `target` does not."""

    extra: dict[str, Any] = {}  # noqa: RUF012 (the text of the names that have no numbers; replaced, never changed)

    def __init__(self, statement: Statement, premises: Sequence[Term], target: Term, shape: Shape) -> None:
        self.statement, self.premises, self.target, self.shape = statement, premises, target, shape
        self.variables = at_a_point(statement)[0]
        self.facts = [part for premise in premises for part in T.conjuncts(premise)]
        self.factored = {p.args[0] for p in self.facts if p.op == "psd" and p.args[0].op == "var"}
        self.work, self.sites = 0, {v.term: functions.MAX_SITES for v in self.variables}
        self._last: tuple[object, Rows, int] | None = None
        self._lay_out()
        if shape.family != "explicit":
            batch = self._conditions(self.generic[None])[0]
            self.sites = {f: max(1, len(data.sites)) for f, data in batch.known.items() if isinstance(data, Data)}
            self._lay_out()
        self.work = 0
        self.rows(np.tile(np.where(self.counts, self.hi, self.generic), (3, 1)))
        one = self.work
        self.rows(np.tile(np.where(self.counts, self.hi, self.generic), (7, 1)))
        self.cost = max(self.size, (self.work - 2 * one) // 4, 1)  # the work that one more point takes

    def _lay_out(self) -> None:
        """Scalars come first, since shrinking settles coordinates in order."""
        self.blocks: dict[Variable, Array] = {}
        self.size = 0
        for variable in sorted(self._free(), key=lambda v: (not v.term.type.scalar, v.kind == "function")):
            self.blocks[variable] = places = self.size + self._places(variable)
            self.size = int(places.max()) + 1
        if self.size > 3000:
            raise Unsupported
        self.lo, self.hi = np.full(self.size, -np.inf), np.full(self.size, np.inf)
        self.whole, self.counts, self.open = (np.zeros(self.size, bool) for _ in range(3))
        self.ends: dict[int, list[tuple[float, str]]] = {}  # as written, or just inside if the range is open
        counted = counting([*self.premises, self.target])
        for variable, places in self.blocks.items():
            self.whole[places] = variable.term.type.final == INTEGER
            if variable.sort == "set" and self.shape.region == "ball":
                self.lo[places[-1]] = 0
            if variable.term in counted and variable.term.type.scalar:
                self.counts[places], self.lo[places], self.hi[places] = True, -self.shape.reach, self.shape.reach
        for fact in self.facts:
            self._bound(fact)
        if (self.lo > self.hi).any():
            raise Unsupported
        self.generic = np.random.default_rng(0).uniform(0.5, 1.5, self.size)
        self.generic = np.where(self.whole, 1, self.generic)

    def _free(self) -> list[Variable]:
        return [variable for variable in self.variables if variable.term not in self.shape.fixed]

    def size_of(self, name: str) -> int:
        return self._sizes.size(name)

    @cached_property
    def _sizes(self) -> Batch:
        return Batch(1, self.shape.d, {v: np.float64(k) for v, k in self.shape.fixed.items()})

    def _places(self, variable: Variable) -> Array:
        type = variable.term.type
        if variable.sort == "symmetric" or variable.term in self.factored:
            grid = np.indices([self.size_of(name) for name in type.shape])
            i, j = np.maximum(*grid), np.minimum(*grid)
            return i * (i + 1) // 2 + j
        if _is_map(variable):
            return np.arange(1)
        count: list[int] = []
        if variable.length is not None and type.codomain:
            if not 1 <= (n := self._sizes.value(T.unfold(variable.length))) <= 3000:
                raise Unsupported
            count, type = [int(n)], type.codomain
        d = self.size_of(type.domain.shape[0]) if type.domain and type.domain.vector else 1
        if variable.kind == "function" and self.shape.family != "explicit":
            shape = [self.sites[variable.term], 1 + d]
        elif variable.sort == "set":
            shape = [d + 1 if self.shape.region == "ball" else 2 * d]
        elif self._is_quadratic(variable):
            shape = [(2 + self._is_kinked(variable)) * d + 1]
        else:
            shape = [*map(self.size_of, type.final.shape), *([len(functions.basis(type))] if type.domain else [])]
        return np.arange(prod(count + shape)).reshape(count + shape)

    def _is_kinked(self, variable: Variable) -> bool:
        domain = variable.term.type.domain
        return bool(domain and domain.vector) and variable.term.type.codomain == REAL and variable.sort != "function"

    def _is_quadratic(self, variable: Variable) -> bool:
        classed = variable.term.type == arrow(REAL, REAL) and any(p.args[:1] == (variable.term,) for p in self.facts)
        return classed or variable.sort == "function" or self._is_kinked(variable)

    def _bound(self, fact: Term, index: Term | None = None) -> None:
        """A constant bound on a scalar, or on every member of a family, becomes a side of the box."""
        if fact.op == "surely":
            self._bound(fact.args[0](T.OMEGA), index)
        if fact.op == "forall" and index is None:
            i, body = T.opened(fact.args[0])
            for variable in self.blocks:
                ranged = variable.length and i.type.scalar and T.between(1, i, variable.length)
                if body.op == "implies" and body.args[0] == ranged:
                    for part in T.conjuncts(body.args[1]):
                        self._bound(part, i)
        if fact.op not in ("le", "lt", "ge", "gt"):
            return
        small, large = fact.args if fact.op[0] == "l" else fact.args[::-1]
        for side, other, ends, inward in ((large, small, self.lo, 1), (small, large, self.hi, -1)):
            name = side.args[0] if side.op == "item" and side.args[1] == index else side if index is None else None
            for places in (p for v, p in self.blocks.items() if v.value == name and not other.free):
                end = self._sizes.value(other)
                strict, whole = fact.op[1] == "t", self.whole[places].all()
                if whole:
                    end = inward * (np.floor(inward * end) + 1 if strict else np.ceil(inward * end))
                ends[places] = inward * np.fmax(inward * ends[places], inward * end)
                self.open[places] |= strict and not whole
                if not (whole or places.ndim):
                    text = f"({other}) {'+-'[inward < 0]} 1e-30" if strict else str(other)
                    self.ends.setdefault(int(places), []).append((float(end), text))

    def inside(self, x: Array) -> Array:
        return np.clip(np.where(self.whole, np.round(x), x), self.lo, self.hi)

    def _value(self, variable: Variable, x: Array) -> Any:
        type = variable.term.type
        if type.domain is None and variable.term not in self.factored:
            return x
        if _is_map(variable):
            return lambda z: z
        if variable.term in self.factored:
            return np.tril(x) @ np.swapaxes(np.tril(x), -1, -2)
        if variable.length is not None and variable.sort == "function":
            return lambda i: _quadratic(gather(x, i - 1, 1), False)
        if variable.length is not None:
            return lambda i: gather(x, i - 1, rank(type.final))
        if variable.kind == "function" and self.shape.family != "explicit":
            return Data(x)
        if variable.sort == "set":
            return functions.region(self.shape.region, x)
        if self._is_kinked(variable):
            h, b, c = np.split(x[:, :-1], 3, 1)
            return Kinked(h, b, c, x[:, -1])
        if self._is_quadratic(variable):
            return _quadratic(x, type.domain == REAL)
        return functions.combined(type, x)

    def _text(self, variable: Variable, value: Any) -> Any:
        type = variable.term.type
        if _is_map(variable):
            return f"fn(z: {type.domain}, z)"
        if variable.term in self.factored:
            return _gram(value)
        if variable.length is not None:
            member = Variable(T.var("f", type.codomain or type), variable.sort)
            return [self._text(member, own) for own in value] if variable.sort == "function" else value
        if variable.sort == "set":
            return functions.region_text(self.shape.region, value)
        if self._is_quadratic(variable):
            return Quadratic.text(value, T.domain(variable.term), self._is_kinked(variable))
        return functions.combined_text(type, value) if type.codomain else value

    def _batch(self, values: dict[Term, Any], count: int) -> Batch:
        return Batch(count, self.shape.d, values, self.statement.recursions)

    def _at(self, x: Array) -> Batch:
        values = {v.term: self._value(v, x[:, places]) for v, places in self.blocks.items()}
        return self._batch(values | {v: np.float64(k) for v, k in self.shape.fixed.items()}, len(x))

    def _curvature(self, f: Term) -> tuple[Term, Term]:
        return functions.curvature(f, self.premises, self.shape.family == "concave data")

    def _conditions(self, x: Array) -> tuple[Batch, list[Margin], list[Margin]]:
        batch = self._at(x)
        given = [m for premise in self.premises for m in conditions(batch, premise)]
        goal = list(conditions(batch, self.target, holds=False))
        for f, data in list(batch.known.items()):
            if isinstance(data, Data):
                data.low, data.high = map(batch.value, self._curvature(f))
                given += data.interpolation()
        self.work += batch.work + (len(given) + len(goal)) * (400 + len(x))
        return batch, given, goal

    def rows(self, x: Array) -> Rows:
        """Several stages ask about the same points in turn."""
        key = x.shape, x.tobytes()
        if self._last is None or self._last[0] != key:
            before = self.work
            rows = self._rows(x)
            self._last = key, rows, self.work - before
        else:
            self.work += self._last[2]
        return self._last[1]

    def _rows(self, x: Array) -> Rows:
        probe = int(self.shape.family != "explicit")
        x = np.vstack([self.generic, x]) if probe else x
        _, given, goal = self._conditions(x)
        margins = given + goal
        axes = [np.broadcast(m.raw, m.tolerance, m.scale).shape[:-1] for m in margins]
        ends = [0, *accumulate(map(prod, axes))]
        table, equation = np.empty((3, ends[-1], len(x))), np.zeros(ends[-1], bool)
        for m, own, (start, end) in zip(margins, axes, pairwise(ends), strict=True):
            part = table[:, start:end].reshape(3, *own, len(x))  # a view
            part[0], part[1], part[2], equation[start:end] = m
        raw, tolerance, scale = table[:, :, probe:]
        return Rows(raw, tolerance, scale, equation, ends[len(given)])

    def witness(self, x: Array, texts: Sequence[str]) -> Witness | None:
        """The point whose coordinates are `texts`, of which `x` has the floats."""
        values: dict[str, Any] = {v.data: str(k) for v, k in self.shape.fixed.items()} | self.extra
        tables = {}
        for variable, places in self.blocks.items():
            value = np.array(texts, object)[places.ravel()].reshape(places.shape).tolist()
            if variable.kind == "function" and self.shape.family != "explicit":
                tables[variable], values[variable.name] = value, f"fn(z: {T.domain(variable.term)}, 0)"
            else:
                values[variable.name] = self._text(variable, value)
        witness = Witness({v.name: values[v.name] for v in self.variables}, self.shape.d)
        with suppress(Unsure, Undefined, Rejected, Exhausted, ValueError), precision(4 * ROUGH):
            return Witness({**witness.values, **dict(self._data(witness, x, tables))}, self.shape.d)
        return None

    def _data(self, witness: Witness, x: Array, tables: dict[Variable, Any]) -> Iterator[tuple[str, Any]]:
        """The exact places of the sites, found by evaluating the claim and answering each call from the table."""
        if not tables:
            return
        batch, point = self._conditions(np.vstack([self.generic, x]))[0], locate(self.statement, witness)
        for f, table in tables.items():
            point.known[f.term] = _Recorder(None, None, [], table, [s[1] for s in batch.known[f.term].sites.values()])
        for formula in (*self.facts, at_a_point(self.statement)[1]):
            with suppress(Unsure, Undefined):
                point.truth(formula)
        for f in tables:
            ends = [_written(point.value(end)) for end in self._curvature(f.term)]
            points = [
                {"x": list(map(_written, s.x)), "value": str(s.value), "gradient": list(map(str, s.gradient))}
                for s in point.known[f.term].samples
            ]
            yield f.name, {"curvature": ends, "points": points}


@dataclass(frozen=True)
class _Recorder(Interpolant):
    samples: list[Sample]
    table: list[list[str]]
    sites: list[Array]

    def at(self, x: Any) -> Sample:
        with suppress(Unsure):
            return super().at(x)
        if not all(isinstance(c, fmpq) for c in x):
            raise Unsure
        nearest = np.argmin(np.abs(np.array(self.sites) - [float(c) for c in x]).sum(1))
        value, *gradient = map(fmpq, self.table[nearest])
        self.samples.append(Sample(x, value, tuple(gradient)))
        return self.samples[-1]

    def satisfies(self, predicate: str, argument: Any) -> bool:
        return predicate != "minimizer" or bool(self.at(argument))


def _is_map(variable: Variable) -> bool:
    """A map of a space to itself, such as a projection, is taken to be the identity."""
    type = variable.term.type
    return bool(type.domain and type.domain.vector and type.codomain == type.domain)


def _quadratic(x: Array, scalar: bool) -> Quadratic:
    d = x.shape[-1] // 2
    return Quadratic(x[..., :d], x[..., d:-1], x[..., -1], scalar)


def _written(x: Any) -> str:
    if not isinstance(x, fmpq):
        raise Unsure
    return str(x)


def _gram(factor: list[list[str]]) -> list[list[str]]:
    def entry(i: int, j: int) -> str:
        pairs = [(factor[i][k], factor[j][k]) for k in range(j + 1)]
        try:
            return str(sum((fmpq(a) * fmpq(b) for a, b in pairs), fmpq(0)))
        except ValueError:
            return " + ".join(f"({a})*({b})" for a, b in pairs if "0" not in (a, b)) or "0"

    return [[entry(max(i, j), min(i, j)) for j in range(len(factor))] for i in range(len(factor))]
