"""Rules that leave fewer variables beside a function: an equation is solved, or the function's argument is named."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.polynomial import ATOMS, Monomial, Poly
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, make
from theorycheck.logic.types import REAL
from theorycheck.provers.algebra.positivity import by_powers_of
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.algebra.regions import Region, combined, inequality
from theorycheck.provers.core import points
from theorycheck.provers.core.context import PLAIN
from theorycheck.provers.core.tactics import follows, rewritten, specialized
from theorycheck.provers.inequalities.logarithms import Logarithms
from theorycheck.provers.inequalities.slopes import calls

Exponents = dict[Term, Fraction]


def _solutions(region: Region, p: Poly) -> Iterator[tuple[Theorem, Term, Term]]:
    """Each equation that gives a variable, perhaps as a root, and that value."""
    for fact in (t for t in region.facts if read(t)[1] == "eq"):
        q = read(fact)[0]
        for y in (y for y in P.atoms(q) if y.op == "var" and y in P.to_term(p).free):
            powers = by_powers_of(q, y)
            k = max(powers)
            if k <= 2 and powers.keys() == {0, k} and not any(y in a.free for a in P.atoms(q) if a != y):
                value, side = -P.to_term(powers[0]) / P.to_term(powers[k]), region.side(P.atom(y))
                yield from [(fact, y, normal(value if k == 1 else side * make("sqrt", value)))] * (k == 1 or side != 0)


def by_solving(region: Region, p: Poly, strict: bool) -> Theorem | None:
    inside = {x for call in calls(p) for x in call.free}
    solutions = sorted(
        _solutions(region, p) if inside else (),
        key=lambda found: (found[1] in inside, found[0].formula.args[0].free != {found[1]}, found[2].size),
    )
    for fact, y, value in solutions[:1]:
        if equation := region.context().prove(T.eq(y, value), PLAIN):
            others = (rewritten(t, equation, y, value) for t in region.facts if t is not fact)
            kept = [t for t in others if scalar_relation(t.formula) and normal(t.formula) != T.TRUE]
            return region.among(kept).rewritten(p, strict, equation)
    return None


def _exponents(m: Monomial) -> Exponents:
    """Of the factors that vary, a denominator with a negative one."""
    found: Exponents = {}
    for a, e in ((ATOMS[key], Fraction(e)) for key, e in m if ATOMS[key].free):
        base = a.args[1] if a.op == "div" else a
        found[base] = found.get(base, Fraction(0)) + (-e if a.op == "div" else e)
    return {a: e for a, e in found.items() if e}


def _in_terms_of(p: Poly, u: Monomial, w: Term) -> tuple[Term, Term] | None:
    """A product and a function of w whose product is p, if w stands for the monomial u."""
    unit, named = _exponents(u), dict[Term, Term]()
    for call in (c for c in calls(p) if c.op != "log" or c not in unit):
        argument = poly(call.args[0])
        if set(argument) <= {u, ()}:
            named[call] = make(call.op, P.fraction(argument[u]) * w + P.fraction(argument.get((), P.rational(0))))
    key, rows = next(iter(unit)), []
    for m, c in p.items():
        own = tuple(item for item in m if ATOMS[item[0]] in named or not ATOMS[item[0]].free)
        rest = _exponents(tuple(item for item in m if item not in own))
        k = rest.get(key, 0) / unit[key]
        factor = {a: e for a in {*rest, *unit} if (e := rest.get(a, 0) - k * unit.get(a, 0))}
        rows.append((k, factor, P.fraction(c) * _product(own, named)))
    if any(k.denominator != 1 or factor != rows[0][1] for k, factor, _ in rows):
        return None
    outside = sorted(rows[0][1].items(), key=lambda item: item[0].digest)
    scale = ONE
    for a, e in outside:
        scale = scale * a**e
    return scale, sum((term * w**k for k, _, term in rows), T.ZERO)


def _product(m: Monomial, named: dict[Term, Term]) -> Term:
    found = ONE
    for a, e in ((ATOMS[key], e) for key, e in m):
        a = named.get(a, a)
        found = found * (make("exp", e * a.args[0]) if a.op == "exp" else a**e)
    return found


def _range(region: Region, u: Term) -> Iterator[Theorem]:
    """The nearest simple bound on each side."""
    values = points.value(u, region.at)
    ends = {Fraction(k) for k in (-1, 0, 1)}
    ends |= {Fraction(v).limit_denominator(4) for v in (values.min(), values.max()) if abs(v) < 20}
    for side in (1, -1):
        gaps = (poly(side * (u - end)) for end in sorted(ends, reverse=side > 0))
        proofs = (region.sign(gap, True) or region.sign(gap) for gap in gaps)
        yield from filter(None, [next(filter(None, proofs), None)])


def by_naming(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """All depends on one product, such as t·x in x² ≤ 4·exp(t·x − 2)/t²."""
    products = (m for call in calls(p) for m in poly(call.args[0]) if len(P.monomial_term(m).free) > 1)
    for u in dict.fromkeys(m for m in products if _exponents(m)):
        value, w = P.monomial_term(u), region.ctx.fresh("w", REAL, P.to_term(p))
        if (found := _in_terms_of(p, u, w)) is None or not len(values := np.ravel(points.value(value, region.at))):
            continue
        scale, function = found
        divisors = (a for t in (value, scale, P.to_term(p)) for a in P.atoms(poly(t)) if a.op == "div" and a.free)
        signs = [region.sign(poly(scale), True), *(region.proof(T.ne(a.args[1], 0)) for a in divisors)]
        if not all(signs) or function.free != {w}:
            continue
        bounds = list(_range(region, value))
        ends = [
            inequality(P.add(P.constant(q.get((), 0)), P.scale(poly(w), q[u])), kind == "gt")
            for q, kind in map(read, bounds)
        ]
        premise = logic.assume(T.conj(*ends))
        line = Region(region.ctx, [], {w: values}, region.rules, nesting=region.nesting)
        if general := line.among([follows(end, premise) for end in ends]).sign(poly(function), strict):
            instance = specialized(logic.generalize(w, logic.discharge(premise.formula, general)), value)
            known = [follows(instance.formula.args[1], instance, *bounds), *filter(None, signs)]
            return combined(inequality(p, strict), known, (ONE, [0], ONE), (ONE, [1, 2], ONE))
    return None


def by_splitting_logs(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """The logs of products, where they share factors with other logs."""
    logs = list(dict.fromkeys(call for call in calls(p) if call.op == "log"))
    for call in logs if len(logs) > 1 else ():
        if len(poly(call.args[0])) == 1 and call.args[0].op in ("mul", "div", "pow"):
            parts = Logarithms(region.context())
            if parts.positive(call.args[0]) and normal(parts.expanded(call.args[0])) != call:
                equation = parts.expansion(call.args[0])
                return equation and region.rewritten(p, strict, equation)
    return None
