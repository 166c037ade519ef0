"""How a claim fares on one computed instance, such as a flow known at a few times. It is evidence, no verdict."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from itertools import compress
from typing import Any

import mpmath
import numpy as np

from theorycheck.kernel.witness.location import weights_key
from theorycheck.language.claim import Claim
from theorycheck.language.statement import Statement
from theorycheck.logic import terms as T
from theorycheck.logic.operators.approaches import is_convergence, split_rate
from theorycheck.logic.terms import Term
from theorycheck.logic.types import COMMON, INTEGER, REAL, RELATIONS, VECTOR, Type
from theorycheck.numeric.arithmetic import Multiple
from theorycheck.numeric.chance import Chance
from theorycheck.numeric.values import Array, Bound, Unsupported, rank
from theorycheck.search.supplied import declared, differentiated, imported
from theorycheck.search.trends import bounded, extrapolated, vanishing, without_power

MAX_TERMS = 500  # a longer sum is left undecided, for time, unless a family of that length is written out


def slack(
    claim: Claim,
    values: Mapping[str, Any],
    times: Sequence[Any],
    *,
    premises: bool = False,
    relative: bool = False,
    limits: bool = True,
    pace: Callable[[Any], Any] | None = None,
) -> float:
    """How far the conclusion, or else the premises, are from failing: negative if they do, NaN if that is unclear.

    It is infinite if no guard of an implication is met.

    `values` has a number, a list or a function for each declared name. A function that is differentiated is a tuple of
    it and its derivatives. A quantifier without a range goes over `times`, which must increase; limits and rates read
    the last four. One over vectors goes over those in `values`, declared or not, and `exists` first tries the value
    that has its variable's name. Arithmetic is at mpmath's current precision.

    The sides of an inequality are compared against 1 if they are smaller, or with `relative` against each other.
    Without `limits`, what is said of the end is unclear. A limit approached like 1/`pace`(t) is extrapolated, and so
    is a rate in which a power of `pace`(t) could hide one of its exponential.

    Chance is given as in a witness: the weights under "outcomes", a list of values for each random quantity or member,
    and a list of partitions for a filtration.
    """
    statement = claim.statement
    formula = T.conj(*statement.premises) if premises else statement.conclusion
    try:
        with np.errstate(all="ignore"):
            observer = _Observer(statement, times, values)
            observer.strict, observer.relative, observer.limits, observer.pace = premises, relative, limits, pace
            return float(_alone(observer.slack(differentiated(T.unfold(formula)), ())))
    except (ZeroDivisionError, LookupError, TypeError, OverflowError, ValueError, Unsupported):
        return math.nan


def _alone(x: Array, axes: int = 0) -> Any:
    """The value at the one point."""
    x = np.asarray(x)
    return x.reshape(x.shape[x.ndim - axes :])[()]


def _least(*slacks: Any) -> Any:
    """A clear failure counts even where other cases are unclear."""
    clear = min((s for s in slacks if not mpmath.isnan(s)), default=math.inf)
    return clear if clear < 0 or not any(map(mpmath.isnan, slacks)) else math.nan


_LEAST = np.frompyfunc(_least, 2, 1)
_STRICT = ("lt", "gt", "ne")


class _Observer(Chance):
    """One point. A quantifier tries its cases in turn, so that an implication is evaluated only where it applies."""

    strict, relative, limits, in_guard = False, False, True, False
    pace: Callable[[Any], Any] | None = None

    def __init__(self, statement: Statement, times: Sequence[Any], values: Mapping[str, Any]) -> None:
        self.times, self.values = [mpmath.mpf(t) for t in times], values
        listed = (v for v in values.values() if isinstance(v, (list, tuple, np.ndarray)))
        self.lists = [v for v in listed if len(v) and not callable(v[0])]
        self.recalled: dict[object, tuple[Array, Bound]] = {}
        given = dict(pair for v in statement.variables if v.name in values for pair in declared(v, values[v.name]))
        spatial = [v for v in statement.variables if v.name in values and COMMON in v.term.type.final.shape[-1:]]
        if key := weights_key(statement.variables):
            self.weights = imported(values[key])[None]
        d = next((np.shape(values[v.name])[-1] for v in spatial if any(values[v.name] is x for x in self.lists)), 1)
        super().__init__(1, d, given, statement.recursions, Multiple())

    def value(self, t: Term, bound: Bound = ()) -> Array:
        """Arithmetic is slow enough to repay a memory of the terms under a binder too."""
        if not t.loose or not t.args:
            return super().value(t, bound)
        key = (t, len(self.axes), *(id(bound[k]) for k, _ in t.loose))
        if key not in self.recalled:
            self.recalled[key] = super().value(t, bound), bound
        return self.recalled[key][0]

    def span(self, lo: Array, hi: Array) -> Array:
        if np.max(hi) - np.min(lo) > max([MAX_TERMS, *map(len, self.lists)]):
            raise Unsupported
        return super().span(lo, hi)

    def side(self, condition: Term, bound: Bound) -> Array:
        """Sides that agree but for rounding count as equal."""
        tie, least = 1000 * mpmath.eps, 1
        outer = self.strict, self.relative, self.in_guard
        self.strict, self.relative, self.in_guard = False, False, True
        try:
            for part in T.conjuncts(condition):
                room = np.add(self.slack(part, bound), -tie if part.op in (*_STRICT, "not") else tie)
                least = self.xp.minimum(least, room)
                if np.all(least < 0):
                    break
        finally:
            self.strict, self.relative, self.in_guard = outer
        return least

    @cached_property
    def _vectors(self) -> list[Array]:
        rows = [row for v in self.lists for row in (v[:8] if np.ndim(v) == 2 else [v]) if np.shape(row) == (self.d,)]
        distinct = [imported(row) for row in dict.fromkeys(map(tuple, rows))]
        return [scale * row for row in distinct for scale in (1, 2, -1)]

    def _points(self, quantifier: Term, bound: Bound) -> Sequence[Any]:
        """The values of a quantified name that are tried."""
        type, body = T.domain(quantifier.args[0]), quantifier.args[0].args[0]
        if type == REAL:
            return self.times
        if type == VECTOR:
            return self._vectors
        if type != INTEGER:
            raise Unsupported
        guards = T.conjuncts(body.args[0]) if body.op in ("implies", "and") else []
        ends = [g.args[1] for g in guards if g.op == "le" and (g.args[0].op, g.args[0].data) == ("bound", 0)]
        if not ends:
            return [t for t in self.times if mpmath.isint(t)]
        return self.xp.numbers(self.span(0, self.value(ends[0], (self.xp.nan, *bound))))

    def slack(self, t: Term, bound: Bound) -> Array:
        op, args = t.op, t.args
        if op in RELATIONS and not is_convergence(t):
            return self._relation(t, bound)
        if op in ("true", "false"):
            return math.inf if op == "true" else -1
        if op == "not":
            return -self.slack(args[0], bound)
        if op in ("and", "chain", "or"):
            both = _LEAST if op != "or" else self.xp.maximum
            return both(*(self.slack(a, bound) for a in args))
        if op == "surely":
            return _least(*(_alone(self.slack(args[0].args[0], (o, *bound))) for o in range(self.weights.shape[1])))
        if op == "has_value":
            try:
                return np.where(self.xp.isnan(self.slack(args[0], bound)) == 0, math.inf, -1)
            except ZeroDivisionError:
                return -1
        if op == "implies":
            return self.slack(args[1], bound) if _alone(self.side(args[0], bound)) > 0 else math.inf
        if op == "iff":
            left, right = (_alone(self.side(a, bound)) for a in args)
            return math.nan if mpmath.isnan(left + right) else math.inf if (left > 0) == (right > 0) else -1
        if op in ("forall", "exists"):
            return self._quantified(t, bound)
        if op == "as" and args[1] == T.OO:
            return self._in_the_end(args[0].args[0], bound) if self.limits else math.nan
        if op == "eq" and args[0].op == "limit" and args[0].args[1] == T.OO:
            return self._limit(args[0].args[0].args[0], args[1], bound) if self.limits else math.nan
        raise Unsupported

    def _relation(self, t: Term, bound: Bound) -> Array:
        xp, type, (a, b) = self.xp, t.args[0].type, (self.value(side, bound) for side in t.args)
        size = xp.maximum(self._size(a, type), self._size(b, type))
        if t.op in ("eq", "ne"):
            room = self._size(xp.subtract(a, b), type) * (-1 if t.op == "eq" else 1)
        else:
            room = xp.subtract(a, b) if t.op in ("gt", "ge") else xp.subtract(b, a)
        scale = xp.maximum(1, size)
        if self.relative and t.op not in ("eq", "ne"):  # but for sizes that rounding could have left in place of 0
            scale = np.where((size > 0) & (size < mpmath.eps**3), size, xp.maximum(size, mpmath.sqrt(mpmath.eps)))
        found = xp.divide(room, scale)
        # A caller allows premises some rounding, which must not let a tie pass for a strict inequality.
        return np.where(room <= size * (1000 * mpmath.eps), -1, found) if self.strict and t.op in _STRICT else found

    def _size(self, x: Array, type: Type) -> Array:
        return self.operate(("abs", "norm", "frobenius")[rank(type)], x)

    def _quantified(self, t: Term, bound: Bound) -> Any:
        function = t.args[0]
        if self.axes and t.op == "exists":  # an event, at all outcomes at once
            return reduce(self.xp.maximum, (self.slack(function.args[0], (x, *bound)) for x in self._points(t, bound)))
        named = [imported(self.values[function.hint])] if t.op == "exists" and function.hint in self.values else []
        if t.op == "exists" and not named and T.domain(function) == REAL and self.limits:
            with suppress(Unsupported):
                return self._constant(function.args[0], bound)
        slacks = []
        for x, body in [(x, function.args[0]) for x in named] or self._cases(t, bound):
            slacks.append(_alone(self.slack(body, (x, *bound))))
            if self.strict and t.op == "exists" and slacks[-1] > -1000 * mpmath.eps:
                break  # premises need only hold
            if self.in_guard and t.op == "forall" and slacks[-1] < -mpmath.sqrt(mpmath.eps):
                break  # only the sign matters
        if t.op == "forall":
            return _least(*slacks)
        best = max((s for s in slacks if not mpmath.isnan(s)), default=math.nan)
        return best if named or T.domain(function) == INTEGER or best > -1000 * mpmath.eps else math.nan

    def _cases(self, t: Term, bound: Bound) -> list[tuple[Any, Term]]:
        """Each value of a quantified name with what is left to ask of it. A guard is tried on all at once."""
        body, points = t.args[0].args[0], list(self._points(t, bound))
        while t.op == "forall" and points and not self.axes and body.op == "implies" and _is_plain(body.args[0]):
            with self.along(np.arange(len(points), dtype=float)):
                sides = self.side(body.args[0], (np.array(points, dtype=object)[:, None], *bound))
            met = np.broadcast_to(sides, (len(points), 1))[:, 0] > 0
            body, points = body.args[1], list(compress(points, met))
        return [(x, body) for x in points]

    def _constant(self, body: Term, bound: Bound) -> Any:
        """`exists C, eventually …`, for an inequality that is linear in C: the C that it needs must stay bounded."""
        *guards, end = T.conjuncts(body)
        positive = bool(guards)
        if not all(map(_says_positive, guards)) or end.op != "as" or end.args[1] != T.OO or self.axes:
            raise Unsupported
        relation = end.args[0].args[0]
        if relation.op not in ("le", "lt", "ge", "gt") or split_rate(relation):
            raise Unsupported
        sides, needs = relation.args[:: 1 if relation.op in ("le", "lt") else -1], []
        for time in self.times[-4:]:
            pairs = [[_alone(self.value(side, (time, mpmath.mpf(c), *bound))) for side in sides] for c in (0, 1, 2)]
            zero, one, two = (high - low for low, high in pairs)
            if one == zero or not abs(two - 2 * one + zero) <= abs(one - zero) * mpmath.sqrt(mpmath.eps):
                raise Unsupported
            need = -zero / abs(one - zero)  # of C, or of −C if a smaller C helps
            if positive and one < zero and need >= 0:
                raise Unsupported
            needs.append(-1 / need if positive and one < zero else need)
        return bounded(needs)

    def _late(self, body: Term, bound: Bound) -> list[Any]:
        return [_alone(self.value(body, (time, *bound)), rank(body.type)) for time in self.times[-4:]]

    def _limit(self, body: Term, target: Term, bound: Bound) -> Any:
        late = self._late(body, bound)
        if target == T.OO:
            return min(1, -bounded(late)) if late[-1] > 0 else -1
        end = _alone(self.value(target, bound), rank(body.type))
        found = vanishing([self._size(value - end, body.type) for value in late])
        if self.pace is None or not body.type.scalar or (found >= 0 and not end):
            return found
        paces = [self.pace(time) for time in self.times[-4:]]
        return extrapolated([value - end for value in late], paces, abs(end) or max(map(abs, late)))

    def _in_the_end(self, body: Term, bound: Bound) -> Any:
        rate = split_rate(body)
        if rate is None:
            return self.slack(body, (self.times[-1], *bound))
        sizes = [self._size(f, rate[0].type) if body.op == "eq" else max(f, 0) for f in self._late(rate[0], bound)]
        gauges = [abs(g) for g in self._late(rate[1].args[0], bound)]
        kind, slacks = rate[1].data, []
        if kind != "Omega":
            ratios = [f / g for f, g in zip(sizes, gauges, strict=True)]
            slacks.append((vanishing if kind == "o" else self._bounded)(ratios))
        if kind in ("Omega", "Theta"):
            slacks.append(self._bounded([g / f for f, g in zip(sizes, gauges, strict=True)]))
        return _least(*slacks)

    def _bounded(self, values: Sequence[Any]) -> Any:
        if self.pace is None:
            return bounded(values)
        return min(bounded(values), without_power(values, [self.pace(time) for time in self.times[-4:]]))


def _is_plain(guard: Term) -> bool:
    """Relations that have no binder, and no name that could lack a value where the guard fails."""
    relations = all(c.op in RELATIONS for c in T.conjuncts(guard))
    return relations and not any(s.op in ("lambda", "apply", "if") for s in T.subterms(guard))


def _says_positive(guard: Term) -> bool:
    """Of the nearest bound name."""
    if guard.op not in ("lt", "gt"):
        return False
    low, high = guard.args[:: 1 if guard.op == "lt" else -1]
    return low == T.ZERO and (high.op, high.data) == ("bound", 0)
