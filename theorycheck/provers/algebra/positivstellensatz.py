"""Finds a contradiction among polynomial relations, with sums of squares for multipliers.

Inner products and function values are unknowns that enter linearly. The other atoms are parameters, and multipliers
are polynomials in those. A square may be that of a vector, so the result holds in every dimension.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement
from operator import add

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import Summand, arith
from theorycheck.kernel.proof.polynomial import ATOMS, UNIT, Poly, Rational
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import FALSE, ONE, Term
from theorycheck.provers.algebra import towers
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.algebra.towers import Tower
from theorycheck.provers.core.context import Budget
from theorycheck.provers.core.tactics import follows
from theorycheck.provers.solvers.gradings import Grade, Grading, per
from theorycheck.provers.solvers.semidefinite import Column, Square, exact_solution
from theorycheck.provers.solvers.surds import Surd

LINEAR = ("dot", "trace", "apply", "sum", "expectation", "conditional")
MAX_MONOMIALS = 500
MAX_CONSTRAINTS = 10
_STRICT = "strict"


@lru_cache(maxsize=1 << 12)
def enters_linearly(a: Term) -> bool:
    """Whether an atom is an unknown. So is the least of several function values."""
    return a.op in LINEAR or (
        a.op in ("min", "max") and any(map(enters_linearly, P.atoms(poly(a.args[0] - a.args[1]))))
    )


@dataclass(frozen=True, eq=False)
class Form:
    """A symmetric bilinear form on the span of some elements, and the proof that it is not negative at any of them."""

    elements: Sequence[Term]
    pairing: Callable[[Term, Term], Term]
    nonnegative: Callable[[Term], Theorem] | None
    hidden: bool = False  # whether the elements stand under a mean


NUMBERS = Form([ONE], Term.__mul__, None)


@dataclass
class _Block:
    """A product of relations, times a sum of squares over a basis of monomials times elements."""

    numbers: tuple[int, ...]
    product: Poly
    form: Form
    basis: list[tuple[Poly, Term]]
    strict: bool = False


class Search:
    """The first relation is the one that is to be contradicted. `positive` proves of some atoms that they are."""

    def __init__(
        self,
        theorems: Sequence[Theorem],
        forms: Sequence[Form],
        positive: dict[Term, Theorem],
        tower: Tower | None = None,
    ) -> None:
        self.theorems, self.forms, self.positive = list(theorems), forms, positive
        polys, self.kinds = zip(*map(read, theorems), strict=True)
        self.tower, lowered = tower, tower.lowered if tower else dict
        polys = tuple(map(lowered, polys))
        diagonals = [lowered(poly(form.pairing(e, e))) for form in forms for e in form.elements]
        self.grading = Grading([*polys, *diagonals, *_crossed(forms)], list(positive))
        self.polys = [self.grading.lowered(p) for p in polys]
        self.pairing = cache(lambda form, a, b: self.grading.lowered(lowered(poly(form.pairing(a, b)))))
        self.grade = self.grading.grade(polys[0])
        self.parameters = self._parameters([*self.polys, *map(self.grading.lowered, diagonals)])
        self._size = 0
        self.least = self.degree(self.polys[0])

    def _parameters(self, polys: Sequence[Poly]) -> dict[bytes, None]:
        def multiplied(m: P.Monomial) -> bool:
            return sum(e for key, e in m if enters_linearly(ATOMS[key])) > 1

        found = dict.fromkeys(key for m in self.polys[0] if multiplied(m) for key, _ in m)
        return found | dict.fromkeys(key for p in polys for m in p for key, _ in m if not enters_linearly(ATOMS[key]))

    def degree(self, p: Poly) -> int:
        return int(max((sum(e for key, e in m if key in self.parameters) for m in p), default=0))

    def _monomials(self, degree: int) -> dict[Grade, list[tuple[int, Poly]]]:
        found: dict[Grade, list[tuple[int, Poly]]] = {}
        count = 0
        for k in range(degree + 1):
            for keys in combinations_with_replacement(self.parameters, k):
                m = P.product(P.atom(ATOMS[key]) for key in keys)
                found.setdefault(self.grading.grade(m), []).append((k, m))
                if (count := count + 1) > MAX_MONOMIALS:
                    return found
        return found

    def _missing(self, *polys: Poly) -> Grade:
        """The grade of what these must be multiplied by."""
        grade = self.grade
        for p in polys:
            grade = tuple(a - b for a, b in zip(grade, self.grading.grade(p), strict=True))
        return grade

    def _is_constraint(self, k: int) -> bool:
        return all(key in self.parameters for m in self.polys[k] for key, _ in m)

    def _products(self, degree: int) -> Iterator[tuple[tuple[int, ...], Poly, bool]]:
        """Products of constraints on the parameters, alone or with one other inequality."""
        signed = [k for k, p in enumerate(self.polys) if self.kinds[k] != "eq" and P.as_constant(p) is None]
        constraints = [k for k in signed if self._is_constraint(k)]
        others = [k for k in signed if k not in constraints]
        for size in range(4 if len(constraints) <= 6 else 3):
            for numbers in combinations(constraints[: MAX_CONSTRAINTS if size > 1 else None], size):
                if (room := degree - sum(self.degree(self.polys[k]) for k in numbers)) >= 0:
                    product = P.product(self.polys[k] for k in numbers)
                    yield numbers, product, True
                    for k in (k for k in others if self.degree(self.polys[k]) <= room):
                        yield (k, *numbers), P.multiply(product, self.polys[k]), False

    def _blocks(self, degree: int) -> Iterator[_Block]:
        halves = {tuple(map(add, grade, grade)): ms for grade, ms in self._monomials(degree // 2).items()}
        for numbers, product, plain in self._products(degree):
            room = degree - self.degree(product)
            for form in [NUMBERS, *(self.forms if plain else ())]:
                basis = [
                    (m, e)
                    for e in form.elements
                    if (square := self.pairing(form, e, e))
                    for k, m in halves.get(self._missing(product, square), ())
                    if 2 * k + self.degree(square) <= room
                ]
                if form is NUMBERS and (UNIT, ONE) in basis and all(self.kinds[k] == "gt" for k in numbers):
                    yield _Block(numbers, product, form, [(UNIT, ONE)], strict=True)
                    basis = basis if len(basis) > 1 else []
                if basis:
                    yield _Block(numbers, product, form, basis)

    def _multiples(self, degree: int) -> Iterator[tuple[int, Poly]]:
        equations = [k for k, kind in enumerate(self.kinds) if kind == "eq" and self.polys[k]]
        monomials = self._monomials(degree) if equations else {}
        unknowns = dict.fromkeys(key for p in self.polys for m in p for key, _ in m if key not in self.parameters)
        for k in equations:
            for factor in [UNIT, *(P.atom(ATOMS[key]) for key in unknowns if self._is_constraint(k))]:
                for size, m in monomials.get(self._missing(self.polys[k], factor), ()):
                    if size + self.degree(self.polys[k]) <= degree:
                        yield k, P.multiply(m, factor)

    def _entry(self, block: _Block, i: int, j: int) -> Column:
        (m, a), (n, b) = block.basis[i], block.basis[j]
        entry = P.product([m, n, self.pairing(block.form, a, b), block.product])
        return {**entry, _STRICT: P.rational(1)} if block.strict else entry

    def refute(self, degree: int, most: int, budget: Budget) -> Theorem | None:
        """`false`, by a certificate of this degree in the parameters, if it has at most so many unknowns."""
        if self._size > most:  # it only grows with the degree
            return None
        blocks, multiples = list(self._blocks(degree)), list(self._multiples(degree))
        size = sum(len(b.basis) * (len(b.basis) + 1) // 2 for b in blocks) + len(multiples)
        budget.spend(1 + len(blocks) / 3)
        if size > 4 * most:
            self._size = size
            return None
        budget.spend(size / 10)
        entries = [[[self._entry(b, i, j) for j in range(i + 1)] for i in range(len(b.basis))] for b in blocks]
        free = [P.multiply(self.polys[k], m) for k, m in multiples]
        kept, used = _pruned(entries, free)
        size = self._size = sum(len(k) * (len(k) + 1) // 2 for k in kept) + len(used)
        if size > most or not any(b.strict and k for b, k in zip(blocks, kept, strict=True)):
            return None
        for block, indices in zip(blocks, kept, strict=True):
            block.basis = [block.basis[i] for i in indices]
        matrices = [[[e[max(i, j)][min(i, j)] for j in k] for i in k] for e, k in zip(entries, kept, strict=True)]
        found = exact_solution(
            matrices, [free[k] for k in used], _STRICT, budget, self.tower.roots if self.tower else ()
        )
        if found is None:
            return None
        squares = [(block, square) for block, own in zip(blocks, found[0], strict=True) for square in own]
        budget.spend(2 * len(squares))
        return self._certificate(squares, [(*multiples[k], w) for k, w in zip(used, found[1], strict=True) if w])

    def _certificate(
        self, squares: Sequence[tuple[_Block, Square]], multiples: Sequence[tuple[int, Poly, Rational]]
    ) -> Theorem:
        grading, tower = self.grading, self.tower
        expanded = tower.expanded if tower else dict
        parts: list[tuple[Rational, list[Theorem], Poly]] = []
        for block, (weight, coefficients) in squares:
            terms = zip(block.basis, coefficients, strict=True)
            root = grading.lifted(expanded(P.add(*(P.scale(P.multiply(m, poly(e)), c) for (m, e), c in terms))))
            factors = [self.theorems[k] for k in block.numbers]
            if block.form.nonnegative is not None:
                factors.append(block.form.nonnegative(P.to_term(root, block.basis[0][1].type)))
                root = UNIT
            degrees = [grading.degrees(read(t)[0]) for t in factors]
            total = {unit: sum(d[unit] for d in degrees) for unit in grading.units}
            factors += [self.positive[unit] for unit, e in total.items() if e % 2]
            if tower and isinstance(weight, Surd):
                weight, factors = P.rational(1), [*factors, towers.positive(tower.lifted(weight))]
            parts.append((weight, factors, P.multiply(root, per({u: (e + 1) // 2 for u, e in total.items()}))))
        for k in dict.fromkeys(k for k, _, _ in multiples):
            multiplier = grading.lifted(expanded(P.add(*(P.scale(m, w) for j, m, w in multiples if j == k))))
            scale = per(grading.degrees(read(self.theorems[k])[0]))
            parts.append((P.rational(1), [self.theorems[k]], P.multiply(multiplier, scale)))
        if tower:  # the sum is 0 only by the equations of the roots
            residue = P.add(*(_value(*part) for part in parts))
            parts += [(P.rational(1), [equation], P.scale(q, -1)) for equation, q in tower.cofactors(residue)]
        known = [*(t for _, factors, _ in parts for t in factors), *(self.positive[unit] for unit in grading.units)]
        number = {t: k for k, t in enumerate(dict.fromkeys(known))}
        summands: list[Summand] = [
            (T.num(P.fraction(w)), [number[t] for t in factors], P.to_term(q)) for w, factors, q in parts
        ]
        return follows(FALSE, arith([t.formula for t in number], summands), *number)


def _value(weight: Rational, factors: Sequence[Theorem], multiplier: Poly) -> Poly:
    """Of a summand of `arith`."""
    square = UNIT if any(read(t)[1] == "eq" for t in factors) else multiplier
    return P.product([P.constant(weight), multiplier, square, *(read(t)[0] for t in factors)])


def _crossed(forms: Sequence[Form]) -> Iterator[Poly]:
    """A mean hides its factors, so the grade of the mean of ⟨a, b⟩ must be tied to those of a and b."""
    for form in (form for form in forms if form.hidden):
        for a, b in combinations_with_replacement(form.elements, 2):
            yield poly(form.pairing(a, b) + 2 * (T.dot(a, b) if a.type.vector else a * b))


def _pruned(entries: Sequence[list[list[Column]]], free: Sequence[Column]) -> tuple[list[list[int]], list[int]]:
    """The basis elements and free columns left once those with a monomial that nothing can cancel are gone."""
    kept, used = [list(range(len(block))) for block in entries], list(range(len(free)))
    while True:
        diagonal = [block[i][i] for block, own in zip(entries, kept, strict=True) for i in own]
        mixed = {
            m for block, own in zip(entries, kept, strict=True) for j, i in combinations(own, 2) for m in block[i][j]
        }
        mixed |= {m for column in diagonal for m, c in column.items() if c > 0} & {
            m for column in diagonal for m, c in column.items() if c < 0
        }
        signed, seen = {m for column in diagonal for m in column}, set()
        for m in (m for k in used for m in free[k]):
            if m in seen or m in signed:
                mixed.add(m)
            seen.add(m)
        mixed.add(_STRICT)
        fewer = [[i for i in own if mixed.issuperset(block[i][i])] for block, own in zip(entries, kept, strict=True)]
        rest = [k for k in used if mixed.issuperset(free[k])]
        if (fewer, rest) == (kept, used):
            return kept, used
        kept, used = fewer, rest
