"""A proof that the provers found, in lines that a reader can redo. They are read off the checked steps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

from theorycheck.kernel import facts
from theorycheck.kernel import polynomial as P
from theorycheck.kernel.arithmetic import Summand, scalar_relation
from theorycheck.kernel.certificate import derivation
from theorycheck.kernel.ring import normal, poly, tightened
from theorycheck.kernel.theorem import Theorem
from theorycheck.language import terms as T
from theorycheck.language.terms import Term
from theorycheck.provers.limits import notes
from theorycheck.provers.tactics import pushed


def readable(p: P.Poly) -> Term:
    """A polynomial as people write one: positive terms first, and denominators under a line."""
    total = None
    for m, c in sorted(p.items(), key=lambda item: (item[1] < 0, str(P.monomial_term(item[0])))):
        below = [(P.ATOMS[key].args[1], e) for key, e in m if P.ATOMS[key].op == "div"]
        above = tuple(item for item in m if P.ATOMS[item[0]].op != "div")
        size = P.fraction(abs(c))
        term = P.to_term({above: P.rational(size.numerator)})
        for divisor, e in [(T.num(size.denominator), 1)] * (size.denominator != 1) + below:
            term = term / (readable(poly(divisor)) if e == 1 else readable(poly(divisor)) ** e)
        total = (term if c > 0 else -term) if total is None else total + term if c > 0 else total - term
    return T.ZERO if total is None else total


def _summand(summand: Summand, read: Sequence[tuple[P.Poly, str]]) -> Term:
    weight, numbers, multiplier = summand
    q = readable(poly(multiplier))
    factors = [weight, q if q == T.ONE or any(read[k][1] == "eq" for k in numbers) else q**2]
    factors += [readable(read[k][0]) ** 2 if read[k][1] == "ne" else readable(read[k][0]) for k in numbers]
    return reduce(Term.__mul__, [f for f in factors if f != T.ONE] or [T.ONE])


def _combination(relations: Sequence[Term], summands: Sequence[Summand]) -> tuple[str, str] | None:
    """The identity, unless it merely compares two bounds."""
    read = [found for found in map(scalar_relation, relations) if found]
    read += [tightened(*found) for found in read]
    products = [s for s in summands if len(s[1]) != 1 or poly(s[2]).keys() != {()}]
    if (
        len(summands) <= 2
        and all(len(poly(s[2])) == 1 and len(s[1]) <= 1 for s in products)
        and max(len(p) for p, _ in read) <= 2
    ):
        return None
    # The first strict relation goes to the left, where it is most often the slack of the goal.
    strict = [s for s in summands if len(s[1]) == 1 and read[s[1][0]][1] == "gt" and poly(s[2]) == P.UNIT][:1]
    left = readable(P.scale(read[strict[0][1][0]][0], -P.rational(strict[0][0].data))) if strict else T.ZERO
    terms = [_summand(s, read) for s in summands if s not in strict]
    right = " + ".join(f"({t})" if t.op in ("add", "sub", "neg") else str(t) for t in terms)
    given = " and ".join(str(pushed(relation)) for relation in relations)
    return f"{left} == {right or 0}", f"so it cannot be that {given}"


def _lines(step: Theorem) -> Iterator[tuple[str, str]]:
    conclusion = step.formula.args[1] if step.formula.op == "implies" else step.formula
    if step.rule == "cite" and normal(step.formula) != T.TRUE:
        name, terms = step.arguments
        yield f"{name}({', '.join(map(str, terms))})", facts.table()[name].words
    elif step.rule == "arith" and (line := _combination(*step.arguments)):
        yield line
    elif step.rule in ("deriv", "gradient"):
        derivative, value = conclusion.args[1].args
        yield f"{derivative} == {readable(poly(value)) if value.type.scalar else normal(value)}", "by the chain rule"
    elif step.rule == "ball":
        yield str(step.formula), "by ball arithmetic"
    elif step.rule == "oracle":
        yield str(step.formula), "by z3"


def lines(theorem: Theorem) -> list[dict[str, Any]]:
    """A limit or a rate has words of its own. Any other proof is told by its facts and its identities."""
    found = dict(line for step in derivation(theorem) for line in _lines(step)) if not notes.lines(theorem) else {}
    told = [{"depth": 0, "text": text, "reason": reason} for text, reason in found.items()]
    return notes.lines(theorem) or told or [{"depth": 0, "text": "expand both sides", "reason": ""}]
