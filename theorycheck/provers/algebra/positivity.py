"""The sign of a rational function: by cases, by factors, without denominators, and at last by its coefficients."""

from __future__ import annotations

from fractions import Fraction
from math import prod

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import Summand, without
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term
from theorycheck.provers.algebra import orthants
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.algebra.regions import Region, combined, inequality
from theorycheck.provers.core.cases import branches
from theorycheck.provers.core.context import SIDE, Context
from theorycheck.provers.core.tactics import antisymmetry, cite, detach, follows, mentions, rewritten, split
from theorycheck.provers.facts import scalars, signs


def order(atom: Term) -> int:
    """Which root the atom is, or 0."""
    e = Fraction(1, 2) if atom.op == "sqrt" else T.rational(atom.args[1]) if atom.op == "pow" else None
    return e.denominator if e and e.numerator == 1 and e.denominator <= 6 else 0


def by_powers_of(p: Poly, atom: Term) -> dict[int, Poly]:
    """The coefficient of each power."""
    found: dict[int, Poly] = {}
    for m, c in p.items():
        found.setdefault(int(dict(m).get(atom.digest, 0)), {})[tuple(i for i in m if i[0] != atom.digest)] = c
    return found


def ranges(region: Region, atom: Term) -> list[Theorem]:
    """The constant bounds on an atom."""
    if not atom.free:
        return scalars.bounds(atom, 10)
    if order(atom):
        positive = region.sign(poly(atom.args[0]), True)
        if atom.op == "sqrt":
            weak, _, strong = split(cite("square_root", atom.args[0]))
            return [detach(strong, positive) if positive else weak]
        equation, weak = split(cite("power", *atom.args))[:2]
        if positive:
            known = [detach(equation, positive), cite("exp_positive", equation.formula.args[1].args[1].args[0])]
            return list(filter(None, [signs.from_relations(T.gt(atom, 0), known, (), region.ctx.budget)]))
        return [detach(weak, found)] if (found := region.sign(poly(atom.args[0]))) else []
    if atom.op in ("sin", "cos"):
        return [t for t in split(cite("circle", atom.args[0]))[1:] if mentions(t.formula, atom)]
    return [cite("exp_positive", atom.args[0])] if atom.op == "exp" else []


def by_branches(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Each branch of a kink in turn, in the facts too."""
    atoms = (a for q in (p, *(read(t)[0] for t in region.facts)) for a in P.atoms(q))
    kink = next((a for a in atoms if a.op in ("abs", "min", "max")), None)
    if kink is None:
        return None
    cases = []
    for condition, change in branches(kink):
        apart = Context(region.ctx.solver, region.ctx.budget)
        apart.assume(condition)
        if not change or (equation := apart.prove(T.eq(*change), SIDE)) is None:
            return None
        there = region.among([rewritten(t, equation, *change) for t in region.facts]).given(logic.assume(condition))
        if (found := there.rewritten(p, strict, equation)) is None:
            return None
        cases.append(logic.discharge(condition, found))
    return follows(inequality(p, strict), *cases)


def by_exclusion(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """On each side of a value that is left out."""
    for fact in (t for t in region.facts if read(t)[1] == "ne" and orthants.is_linear(read(t)[0])):
        gap, rest, cases = P.to_term(read(fact)[0]), region.among([t for t in region.facts if t is not fact]), []
        conditions, side = [T.gt(gap, 0), T.lt(gap, 0)], region.side(read(fact)[0])
        if side and (weak := rest.sign(P.scale(read(fact)[0], side))):
            conditions, cases = [conditions[side < 0]], [weak]
        for condition in conditions:
            if (found := rest.given(logic.assume(condition)).sign(p, strict)) is None:
                return None
            cases.append(logic.discharge(condition, found))
        return follows(inequality(p, strict), fact, antisymmetry(gap, T.ZERO), *cases)
    return None


def by_factors(region: Region, p: Poly, strict: bool) -> Theorem | None:
    if any(a.op == "div" for a in P.atoms(p)) or any(k % 2 and not region.side(f) for f, k in signs.quotient(p)[1]):
        return None
    return signs.by_factors(inequality(p, strict), region.proof)


def by_clearing(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Multiply by a denominator."""
    atom = max((a for a in P.atoms(p) if a.op == "div"), key=lambda a: a.size, default=None)
    if atom is None:
        return None
    denominator, k = poly(atom.args[1]), max(by_powers_of(p, atom))
    if k % 2 and not region.side(denominator):
        return None
    side, known = 1, region.proof(T.ne(atom.args[1], 0)) if k % 2 == 0 else None
    if known is None and (signed := region.signed(denominator, True)):
        side, known = signed
    found = known and region.sign(P.scale(without(p, atom), side**k), strict)
    if not (known and found):
        return None
    summand = ONE, [1, 2][: 1 + k % 2], atom ** ((k + 1) // 2)
    return combined(inequality(p, strict), [found, known], (ONE, [0], ONE), summand)


def _by_coefficients(region: Region, p: Poly, strict: bool, at_sight: bool) -> Theorem | None:
    facts = [t for t in region.facts if orthants.is_polynomial(read(t)[0])]
    constants = (a for t in facts for a in P.atoms(read(t)[0]) if not a.free)
    facts += [t for a in dict.fromkeys([*P.atoms(p), *constants]) for t in ranges(region, a)]
    found = orthants.by_coefficients(inequality(p, strict), facts, region.ctx.budget, at_sight)
    if isinstance(found, Term):
        return None if at_sight else region.by_cases(P.atom(found), p, strict)
    return found


def by_terms(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Each term is a product of squares and of what is not negative."""
    atoms = P.atoms(p)
    if min(p.values()) < 0 or p == P.atom(atoms[0]) or any(a.op == "exp" for a in atoms):
        return None
    known = {a.digest: region.signed(P.atom(a), True) or region.signed(P.atom(a), False) for a in atoms}
    numbers = {key: k for k, key in enumerate((key for key, found in known.items() if found), 1)}
    summands, positive = [], not strict
    for m, c in p.items():
        signed = [(found, numbers[key]) for key, e in m for _ in range(int(e)) if (found := known[key])]
        rest = tuple(item for item in m if not known[item[0]])
        if prod(side for (side, _), _ in signed) < 0 or any(e % 2 for _, e in rest):
            return None
        positive |= not rest and all(t.formula.op == "gt" for (_, t), _ in signed)
        summands.append((T.num(P.fraction(c)), [k for _, k in signed], P.monomial_term(P.raised(rest, Fraction(1, 2)))))
    theorems = [found[1] for found in known.values() if found]
    return combined(inequality(p, strict), theorems, (ONE, [0], ONE), *summands) if positive else None


def at_sight(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """Every coefficient has the right sign."""
    return _by_coefficients(region, p, strict, True) if orthants.is_polynomial(p) and len(p) < 60 else None


def is_rational(region: Region, p: Poly) -> bool:
    plain = all((a.op == "var" and a not in region.roots) or not a.free for a in P.atoms(p))
    return plain and orthants.is_polynomial(p)


def by_subdivision(region: Region, p: Poly, strict: bool) -> Theorem | None:
    return _by_coefficients(region, p, strict, False) if is_rational(region, p) else None


def by_a_margin(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """On a closed range no coordinate is positive, so a strict inequality is proved with room to spare."""
    closed = any(read(t)[1] == "ge" for t in region.facts) or not all(a.free for a in P.atoms(p))
    room = P.constant(P.rational(region.margin(p))) if strict and closed and is_rational(region, p) else {}
    found = region.ctx.within(150, lambda: region.sign(P.subtract(p, room))) if room else None
    summands: list[Summand] = [(ONE, [0], ONE), (ONE, [1], ONE), (P.to_term(room), [], ONE)]
    return found and combined(inequality(p, strict), [found], *summands)
