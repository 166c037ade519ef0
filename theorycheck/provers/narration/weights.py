"""How a goal is a weighted sum of known relations and of something that is plainly not negative.

A linear program's weights are valid but seldom natural. These cancel the hard terms, as a person's would.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.polynomial import ATOMS, Poly
from theorycheck.kernel.proof.ring import poly, reciprocal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.provers.core.polynomials import by_monomials
from theorycheck.provers.narration.signs import MAX_TERMS, NONNEGATIVE, POSITIVE, Remainder, Signs
from theorycheck.provers.narration.tidying import factors, grouped, is_symbol, product, readable, reduced, simplest

MAX_FACTS, LONG_WEIGHT = 8, 25
_EASY = {"var": 0, "div": 0, "dim": 0, "pi": 0, "dot": 2, "sqrt": 1}


class Sum(NamedTuple):
    """The weight of each relation that takes part, by its place. `rest` is the polynomial that `remainder` shows."""

    weights: dict[int, Term]
    rest: Poly
    remainder: Remainder


def _hardness(m: P.Monomial) -> int:
    return max((_EASY.get(ATOMS[key].op, 3) for key, _ in m), default=0)


def _cancelling(goal: Poly, given: Sequence[Poly], main: Container[bytes]) -> list[Poly]:
    """Weights without main atoms that cancel as many terms as they can, the hardest first, by Gaussian elimination."""
    columns = [by_monomials(p, lambda a: a.digest in main) for p in (*given, goal)]
    terms = {m for column in columns[:-1] for m in column}
    pivots: dict[int, list[Poly]] = {}
    for m in sorted(terms, key=lambda m: (-_hardness(m), -P.monomial_term(m).size, m)):
        row = [reduced(column.get(m, {})) for column in columns]
        for k, other in pivots.items():
            row = _less(row, other, row[k])
        if (new := next((k for k, entry in enumerate(row[:-1]) if entry), None)) is not None:
            row = [reduced(P.multiply(entry, reciprocal(row[new]))) for entry in row]
            pivots = {k: _less(other, row, other[new]) for k, other in pivots.items()} | {new: row}
        if len(pivots) == len(given):
            break
    return [pivots[k][-1] if k in pivots else {} for k in range(len(given))]


def _less(row: list[Poly], other: list[Poly], times: Poly) -> list[Poly]:
    return [reduced(P.subtract(a, P.multiply(times, b))) for a, b in zip(row, other, strict=True)] if times else row


def _checked(goal: Term, given: Sequence[Term], weights: Sequence[Poly], signs: Signs) -> Sum | None:
    (rest, kind), shown, strict = scalar_relation(goal) or ({}, ""), {}, False
    for k, (relation, weight) in enumerate(zip(given, weights, strict=True)):
        p, own = scalar_relation(relation) or ({}, "")
        if not weight:
            continue
        term, sign = signs.oriented(weight)
        poles = (f for f, power in factors(weight)[1] if power < 0)
        if any(POSITIVE not in (signs.plain(f), signs.plain(P.scale(f, -1))) for f in poles):
            return None
        if (own != "eq" and (not sign or kind == "eq")) or term.size > LONG_WEIGHT:
            return None
        shown[k], strict = min(term, simplest(weight), key=lambda t: t.size), strict or (own, sign) == ("gt", POSITIVE)
        rest = P.subtract(rest, P.multiply(weight, p))
    if len(rest) > 4 * MAX_TERMS:
        return None
    rest = P.add(*(P.multiply({m: P.rational(1)}, reduced(c)) for m, c in grouped(rest).items()))
    remainder = signs.remainder(rest) if reduced(rest) else Remainder(T.ZERO, NONNEGATIVE)
    if remainder is None or (kind == "eq" and remainder.term != T.ZERO):
        return None
    return Sum(shown, rest, remainder) if kind != "gt" or strict or remainder.sign == POSITIVE else None


def as_a_sum(goal: Term, given: Sequence[Term], signs: Signs) -> Sum | None:
    found = scalar_relation(goal)
    read = [p for p, _ in filter(None, map(scalar_relation, given))]
    if found is None or found[1] == "ne" or len(given) > MAX_FACTS or max(map(len, [found[0], *read])) > MAX_TERMS:
        return None
    tried = []
    atoms = {a for p in (found[0], *read) for a in P.atoms(p)}
    compared = {a for p in read if len(p.keys() - {()}) > 1 for a in P.atoms(p)}
    for main in ({a for a in atoms if not is_symbol(a)} or compared, atoms):
        if (weights := _cancelling(found[0], read, {a.digest for a in main})) not in tried:
            tried.append(weights)
            if total := _checked(goal, given, weights, signs):
                return total
    return None


def _ratio(p: Poly, q: Poly) -> Poly | None:
    """p/q, if that is a product of short factors."""
    if not p or not q or max(len(p), len(q)) > MAX_TERMS or grouped(p).keys() != grouped(q).keys():
        return None
    m = max(grouped(q))
    ratio = reduced(P.multiply(grouped(p)[m], reciprocal(reduced(grouped(q)[m]))))
    return ratio if len(ratio) <= (4 if m else 1) and not reduced(P.subtract(p, P.multiply(ratio, q))) else None


def certified(goal: Term, given: Sequence[Term], steps: Sequence[Theorem], signs: Signs) -> Iterator[Sum]:
    """With the weights and the squares of a checked combination, where that is about these relations as they stand."""
    target, kind = scalar_relation(goal) or ({}, "")
    polys = [(scalar_relation(relation) or ({}, ""))[0] for relation in given]
    for relations, summands in (step.arguments for step in steps if kind in ("ge", "gt")):
        read = [(scalar_relation(relation) or ({}, ""))[0] for relation in relations]
        if any(k >= len(read) for _, numbers, _ in summands for k in numbers):
            continue
        denied = next(((k, r) for k, p in enumerate(read) if (r := _ratio(P.scale(p, -1), target))), None)
        if denied is None:
            continue
        places = {k: (j, r) for k, p in enumerate(read) for j, q in enumerate(polys) if (r := _ratio(p, q))}
        scale: Poly = {}
        weights: list[Poly] = [{} for _ in given]
        squares: list[tuple[Poly, Term]] = []
        for weight, numbers, multiplier in summands:
            linear = any(relations[k].op == "eq" for k in numbers)
            main = denied[0] if denied[0] in numbers else next((k for k in numbers if k in places), None)
            others = [read[k] for k in numbers]
            others.remove(read[main]) if main is not None else None
            part = P.product([poly(weight), poly(multiplier), P.UNIT if linear else poly(multiplier), *others])
            if main == denied[0]:
                scale = P.add(scale, P.multiply(part, denied[1]))
            elif main is not None:
                weights[places[main][0]] = P.add(weights[places[main][0]], P.multiply(part, places[main][1]))
            elif not linear:
                squares.append(_square(weight, multiplier, [relations[k] for k in numbers]))
        if not (scale := reduced(scale)) or len(scale) > 4:
            continue
        weights = [reduced(P.multiply(weight, reciprocal(scale))) for weight in weights]
        if total := _checked(goal, given, weights, signs):
            yield total
        elif not any(weights) and kind == "ge" and signs.oriented(scale)[1] == POSITIVE:
            terms = [(signs.oriented(P.multiply(c, reciprocal(scale))), square) for c, square in squares]
            whole = reduce(Term.__add__, [product([c, square]) for (c, _), square in terms] or [T.ZERO])
            if all(sign for (_, sign), _ in terms) and not reduced(P.subtract(target, poly(whole))):
                yield Sum({}, target, Remainder(whole, NONNEGATIVE, True))


def _square(weight: Term, multiplier: Term, relations: Sequence[Term]) -> tuple[Poly, Term]:
    """A summand as a coefficient times squares."""
    coefficient, q = poly(weight), readable(poly(multiplier))
    squares = [q**2] * (q != T.ONE)
    for relation in relations:
        a = relation.args[0]
        if relation.op == "ge" and relation.args[1] == T.ZERO and a.op == "dot" and a.args[0] == a.args[1]:
            squares.append(T.make("norm", readable(poly(a.args[0]))) ** 2)
        else:
            coefficient = P.multiply(coefficient, (scalar_relation(relation) or ({}, ""))[0])
    return coefficient, product(squares)
