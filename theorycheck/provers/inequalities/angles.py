"""Sines and cosines of sums and multiples, as polynomials in those of one angle for each variable."""

from __future__ import annotations

import math
from functools import partial

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import REAL
from theorycheck.provers.algebra.orthants import is_linear
from theorycheck.provers.algebra.regions import Region
from theorycheck.provers.core import points, steps
from theorycheck.provers.core.context import Context
from theorycheck.provers.core.generalising import in_general
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import is_numeric
from theorycheck.provers.core.tactics import cite, congruence, follows, split, tidy
from theorycheck.provers.inequalities import calculus

MAX_MULTIPLE = 6


def _waves(goal: Term) -> list[Term]:
    return [t for t in terms_of(goal) if t.op in ("sin", "cos") and t.free]


def _bases(goal: Term) -> dict[Term, Term] | None:
    """For each variable, the largest part of it of which every angle has a whole multiple."""
    waves = _waves(goal) if is_numeric(goal) else []
    angles = [poly(t.args[0]) for t in waves]
    plain = all(is_linear(p) and () not in p and all(a.op == "var" for a in P.atoms(p)) for p in angles)
    if not waves or not plain or T.replace(tidy(goal), dict.fromkeys(waves, T.PI)).free:
        return None
    found = {}
    for x in points.variables(*waves):
        shares = [c for p in angles if (c := p.get(((x.digest, 1),)))]
        unit = P.rational(math.gcd(*(int(c.p) for c in shares))) / math.lcm(*(int(c.q) for c in shares))
        if max(map(abs, shares)) > MAX_MULTIPLE * unit:
            return None
        found[x] = P.to_term(P.scale(poly(x), unit))
    return found if len(found) <= 3 and any(t.args[0] not in found.values() for t in waves) else None


def is_concerned(ctx: Context, goal: Term) -> bool:
    return _bases(goal) is not None


def are_several(ctx: Context, goal: Term) -> bool:
    """In one variable, the graph is quicker."""
    return len(goal.free) > 1 and is_concerned(ctx, goal)


def _simpler(wave: Term, bases: dict[Term, Term]) -> Theorem:
    angle, k = wave.args[0], int(wave.op == "cos")
    x = P.atoms(poly(angle))[0]
    if normal(-angle) == bases[x]:
        return split(cite("angle_negation", bases[x]))[k]
    first = bases[x] if poly(angle)[((x.digest, 1),)] > 0 else -bases[x]
    return split(cite("angle_sum", first, angle - first))[k]


def by_expanding(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    bases, links, expanded = _bases(goal) or {}, list[Theorem](), tidy(goal)
    while compound := [t for t in _waves(expanded) if t.args[0] not in bases.values()]:
        ctx.budget.spend(2 + expanded.size / 50)
        equation = _simpler(compound[0], bases)
        links += [equation, congruence(expanded, compound[0], equation.formula.args[1])]
        expanded = tidy(links[-1].formula.args[1].args[1])
    inner, known, names = ctx.inner(steps.VARIABLE), list[Theorem](), dict[Term, Term]()
    region = Region.around(inner, goal, calculus.RULES)
    for angle in bases.values():
        known.append(split(cite("circle", angle))[0])
        for wave in (make("sin", angle), make("cos", angle)):
            names[wave] = inner.fresh(wave.op[0], REAL, goal)
            known += filter(None, [ctx.within(100, partial(region.sign, poly(wave)))])
    premises, values = [T.replace(t.formula, names) for t in known], {name: wave for wave, name in names.items()}
    found = in_general(ctx, steps.VARIABLE, premises, T.replace(expanded, names), values, effort)
    return found and follows(goal, found, *known, *links)
