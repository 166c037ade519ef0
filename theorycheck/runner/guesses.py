"""The values to try for a claim's unknowns, the likeliest first. All come from floats, and none is believed."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice, product

import numpy as np

from theorycheck.kernel.witness.examination import Witness
from theorycheck.language.scope import Variable
from theorycheck.language.statement import Statement
from theorycheck.language.unknowns import MAX_TERMS, MAX_UNKNOWNS, Sought
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import INTEGER
from theorycheck.numeric.values import Unsupported
from theorycheck.search.constants import estimation, formulas, numerals, parameters
from theorycheck.search.constants.thresholds import Threshold, survivors, threshold

Numbers = dict[Term, Fraction | float]
Values = dict[str, str]
SAMPLES = 18


class Guesses:
    """`estimate` is the last number found for the best value, infinite if no value seems to do."""

    def __init__(self, statement: Statement, sought: Sought, seed: int) -> None:
        self.statement, self.sought, self.sense, self.seed = statement, sought, sought.sense, seed
        names = {variable.name: variable.term for variable in statement.variables}
        self.unknowns, self.terms = ([names[name] for name in own] for own in (sought.unknowns, sought.terms))
        self.by_programs = estimation.is_geometric(statement)
        self.estimate: float | None = None
        self.reach = 0.0  # how far the estimate may fall short, relative to it
        self.thresholds: list[tuple[Numbers, Threshold]] = []

    def _best(self, given: Numbers, sense: int, wide: bool) -> float | None:
        if self.by_programs:
            with suppress(Unsupported):
                value, self.reach = estimation.best(self.statement, given, self.unknowns[0], sense, 8 if wide else 2)
                return value
        self.by_programs, self.reach = False, 0.2
        search = partial(threshold, self.statement, given, self.unknowns[0], sense, self.seed, wide)
        if (last := search()) is None:
            return None
        if math.isinf(last.value) and not given:  # it may fail on both sides of a range of values
            for [inside] in islice(survivors(self.statement, self.unknowns, self.seed), 1):
                last = search(sense * float(inside)) or last
        self.thresholds.insert(0, (given, last))
        return last.value

    def _numbers(self, sense: int, wide: bool) -> Iterator[str]:
        self.estimate = value = self._best({}, sense, wide)
        if value is None:  # nothing fails, so the assumptions may be what bounds it
            yield from map(str, parameters.ends(self.statement, self.unknowns[0], {})[::sense][:1])
        elif math.isfinite(value) and self.unknowns[0].type == INTEGER:
            yield from (str(sense * (math.ceil(sense * value - 1e-6) + k)) for k in (0, 1))
        elif math.isfinite(value):
            yield from (numeral.text for numeral in numerals.recognised(value, sense, 3e-8, self.reach)[:2])

    def _formulas(self, sense: int, wide: bool) -> Iterator[str]:
        count = SAMPLES if wide else 3 + 3 * len(self.terms)
        points = list(islice(parameters.settings(self.statement, self.terms, {}, generic=True), count))
        found = [(point, value) for point in points if (value := self._best(point, sense, wide)) is not None]
        if any(math.isinf(value) for _, value in found):
            self.estimate = sense * math.inf
        elif len(found) >= 4:
            if not (fits := self._fitted(found, sense)) and wide and self.by_programs:
                # One of several pieces may hold only near the end of a range, where it needs more points.
                edges = [min(points, key=lambda p: side * p[name]) for name in self.terms for side in (1, -1)]
                near = (
                    {n: x * (1 + Fraction(k, 97)) for n, x in p.items()} for p in edges for k in (-3, -2, -1, 1, 2, 3)
                )
                near = (point for point in near if parameters.allows(self.statement, point))
                found += [(point, value) for point in near if (value := self._best(point, sense, wide)) is not None]
                fits = self._fitted(found, sense)
            yield from fits[:2]

    def _fitted(self, found: list[tuple[Numbers, float]], sense: int) -> list[str]:
        places = {name.data: np.array([float(point[name]) for point, _ in found]) for name in self.terms}
        values = np.array([value for _, value in found])
        return next(filter(None, (formulas.fitted(places, values, sense, error) for error in (2e-7, 1e-5, 2e-4))), [])

    def _any(self) -> Iterator[list[str]]:
        if self.by_programs:
            with suppress(Unsupported):
                for numbers in estimation.sampled(self.statement, {}, self.unknowns, 2):
                    yield from (
                        [*map(str, values)] for values in estimation.some(self.statement, numbers, self.unknowns)
                    )
        yield from ([*map(str, values)] for values in islice(survivors(self.statement, self.unknowns, self.seed), 3))

    def tight(self, wide: bool) -> Iterator[Values]:
        """Values that would be the best, or for `some`, any."""
        names = self.sought.unknowns
        if not self.sense and not wide:
            yield from (dict(zip(names, values, strict=True)) for values in self._any())
        if self.sense or (wide and len(names) == 1):
            for sense in [self.sense] if self.sense else (1, -1):
                yield from ({names[0]: text} for text in (self._formulas if self.terms else self._numbers)(sense, wide))

    def nearly(self) -> Iterator[Values]:
        """A decimal just past the estimate, for a bound that is not attained or has no closed form."""
        if self.is_a_number:
            yield {self.sought.unknowns[0]: str(numerals.rounded(self.estimate or 0, self.sense, 1e-5))}

    def loose(self) -> Iterator[Values]:
        """Simple values ever further past the estimate."""
        value = self.estimate or 0
        for step in (0.01, 0.1, 1) if self.is_a_number else ():
            ends = sorted(value + self.sense * (abs(value) or 1) * k * step for k in (0.3, 0.9))
            yield {self.sought.unknowns[0]: str(numerals.simplest_between(*ends))}

    @property
    def is_a_number(self) -> bool:
        real = self.sense and not self.terms and self.unknowns[0].type != INTEGER
        return bool(real) and self.estimate is not None and math.isfinite(self.estimate)

    def counterexamples(self, statement: Statement, value: Term) -> Iterator[Witness]:
        """To the claim with this value put in, from the points at which the estimates were made."""
        for numbers in estimation.sampled(statement, {}, (), 8) if self.by_programs else ():
            yield from estimation.counterexamples(statement, numbers)
        for numbers, last in self.thresholds[:2]:
            yield from last.witnesses(parameters.evaluated(value, numbers))


def for_existence(statement: Statement, seed: int) -> Iterator[Values]:
    """Values for the leading `exists` of the conclusion, if they are numbers. They may depend on the claim's own."""
    body, unknowns, bounds = T.unfold(statement.conclusion), list[Variable](), list[Term]()
    while body.op == "exists" and T.domain(body.args[0]).scalar:
        x, body = T.opened(body.args[0], *(v.term for v in (*statement.variables, *unknowns)))
        unknowns.append(Variable(x, str(x.type)))
        parts = T.conjuncts(body)
        bounds += [part for part in parts[:-1] if part.op != "exists" and part.free <= {v.term for v in unknowns}]
        body = T.conj(*(part for part in parts if part not in bounds))
    if not 0 < len(unknowns) <= MAX_UNKNOWNS or any(s.op in ("as", "limit", "eventually") for s in T.subterms(body)):
        return
    terms = tuple(
        v.name for v in statement.variables if v.term.type.scalar and v.term in body.free and v.sort != "size"
    )
    names = tuple(v.name for v in unknowns)
    inner = replace(
        statement, variables=(*statement.variables, *unknowns), premises=(*statement.premises, *bounds), conclusion=body
    )
    guesses = Guesses(inner, Sought(0, names, terms if len(terms) <= MAX_TERMS else ()), seed)
    exponents = {v.data for s in T.subterms(body) if s.op == "pow" for v in s.args[1].free}
    if len(names) == 1 and len(terms) == 1 and terms[0] in exponents:  # no polynomial in it is large enough
        yield from ({names[0]: form.format(terms[0])} for form in ("1/{}", "{0}^{0}"))
    yield from islice(guesses.tight(wide=False), 2)
    if len(names) == 1:
        size = " + ".join(["1", *(f"abs({name})" for name in terms)])
        large = (f"{c}*({size}){power}" for power, c in product(("", "^2"), (10, 1000))) if terms else iter(["100"])
        yield from ({names[0]: text} for text in islice(large, 1))
        yield from guesses.tight(wide=True) if terms else ()
        yield from ({names[0]: text} for text in large)
