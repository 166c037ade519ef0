"""A kink around a function. A condition on the function's value says little of the variable, so none is assumed."""

from __future__ import annotations

from itertools import chain

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import arith
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE
from theorycheck.provers.algebra.regions import Region, inequality
from theorycheck.provers.core import points
from theorycheck.provers.core.tactics import cite, congruence, detach, follows, split
from theorycheck.provers.facts.scalars import DEFINITIONS
from theorycheck.provers.inequalities import curves, slopes
from theorycheck.provers.inequalities.monotone import zeros

_KINKS = ("abs", "max", "min")


def by_branches(region: Region, p: Poly, strict: bool) -> Theorem | None:
    """One branch is shown to apply, or the sign holds on both everywhere, or the variable is cut where they meet."""
    kink = min((s for s in T.subterms(P.to_term(p)) if s.op in _KINKS), key=lambda s: s.size, default=None)
    if kink is None:
        return None
    gap = poly(kink.args[0] - (0 if kink.op == "abs" else kink.args[1]))
    rules, goal = split(cite(DEFINITIONS[kink.op], *kink.args))[-2:], inequality(p, strict)
    if signed := region.signed(gap, False):
        rule = next(t for t in rules if normal(t.formula.args[0]) == normal(signed[1].formula))
        return region.rewritten(p, strict, detach(rule, signed[1]))
    values = [rule.formula.args[1].args[1] for rule in rules]
    branches = [poly(T.replace(P.to_term(p), {kink: value})) for value in values]
    first = region.sign(branches[0], strict) if slopes.calls(gap) and all(map(region.seems, branches)) else None
    if first and (second := region.sign(branches[1], strict)):
        either = arith([T.negation(rule.formula.args[0]) for rule in rules], [(ONE, [0], ONE), (ONE, [1], ONE)])
        return follows(goal, first, second, either, *rules, *(congruence(goal, kink, value) for value in values))
    places = (poly(x - c) for x in points.variables(kink) for c in zeros(P.to_term(gap), x))
    cuts = (
        cut for cut in chain(places, curves.crossings(region, gap)) if not region.side(cut) and not slopes.calls(cut)
    )
    return next((region.by_cases(cut, p, strict) for cut in cuts), None)
