"""Rules for powers with a varying exponent, which are exponentials of logs."""

from __future__ import annotations

import math

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, make
from theorycheck.provers.algebra.regions import Region, combined, inequality
from theorycheck.provers.core.polynomials import by_monomials
from theorycheck.provers.core.tactics import cite, detach, follows, split
from theorycheck.provers.facts.scalars import cancelled
from theorycheck.provers.facts.signs import from_relations, net_powers, quotient
from theorycheck.provers.inequalities.estimating import is_exponential
from theorycheck.provers.inequalities.logarithms import Logarithms, log

Part = tuple[Poly, Term]  # a positive coefficient, and the exponent


def _sides(region: Region, p: Poly) -> tuple[list[Part], list[Part]] | None:
    """The terms that are added and those that are taken away, if some exponent has a log."""
    groups = by_monomials(p, is_exponential)
    exponents = {own: sum((e * P.ATOMS[key].args[0] for key, e in own), T.ZERO) for own in groups}
    if len(groups) < 2 or not any(s.op == "log" and s.free for u in exponents.values() for s in T.subterms(u)):
        return None
    sides = {own: region.side(c) for own, c in groups.items()}
    above, below = ([(P.scale(c, k), exponents[own]) for own, c in groups.items() if sides[own] == k] for k in (1, -1))
    return (above, below) if all(sides.values()) and above and len(below) == 1 else None


def _factored(region: Region, c: Poly) -> Term:
    """As a product of factors that floats see to be positive."""
    unit, powers = quotient(c)
    turned = (P.to_term(P.scale(poly(f), region.side(poly(f)) or 1)) ** k for f, k in net_powers(powers).items() if k)
    return math.prod(turned, start=P.to_term({m: abs(d) for m, d in unit.items()}))


def by_logarithms(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """One power against another."""
    sides = _sides(region, p)
    if sides is None or len(sides[0]) != 1:
        return None
    large, small = (_factored(region, c) * make("exp", u) for [(c, u)] in sides)
    logs = Logarithms(region.context())
    order = logs.compare(small, large)
    found = order and region.sign(poly(logs.expanded(large) - logs.expanded(small)), strict)
    if not (order and found):
        return None
    op, budget = "gt" if strict else "ge", region.ctx.budget
    known = [found, *filter(None, map(logs.expansion, (large, small)))]
    if (in_logs := from_relations(make(op, log(large), log(small)), known, (), budget)) is None:
        return None
    divisors = (a.args[1] for a in P.atoms(P.add(p, poly(large), poly(small))) if a.op == "div")
    nonzero = [t for t in (region.proof(T.ne(d, 0)) for d in divisors) if t]
    compared = follows(make(op, large, small), order, in_logs)
    return combined(inequality(p, strict), [compared, *nonzero], (ONE, [0], ONE), (ONE, [1], ONE))


def by_the_mean_exponent(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Jensen's inequality for exp, which is AM–GM with any weights, and Young's inequality."""
    sides = _sides(region, p)
    if sides is None or len(sides[0]) < 2:
        return None
    above, [(c, v)] = sides
    weight = P.add(*(w for w, _ in above))
    ratio = P.to_term(c) / P.to_term(weight)
    ratio = cancelled(ratio) or ratio
    point = log(ratio) + v
    excess = poly(sum((P.to_term(w) * (u - point) for w, u in above), T.ZERO))
    wanted = [(excess, strict), (poly(ratio), True), (weight, True), *((w, True) for w, _ in above)]
    known = []
    for q, sharp in wanted if region.seems(excess) else ():
        if (found := region.sign(q, sharp)) is None:
            return None
        known.append(found)
    if not known:
        return None
    known += [split(cite("exp_tangent", u - point))[0] for _, u in above]
    inverse, half, n = detach(cite("logarithm", ratio), known[1]), make("exp", point / 2), len(above)
    tangents = ((ONE, [4 + k, 4 + n + k], half) for k in range(n))
    last = ONE, [4 + 2 * n], P.to_term(weight) * make("exp", v)
    return combined(inequality(p, strict), [*known, inverse], (ONE, [0], ONE), (ONE, [1], half), *tangents, last)
