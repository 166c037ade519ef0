"""Writes each constant that is made of one square root as a + b·√c.

To the kernel each irrational denominator is an atom of its own, and their products swell with each step of a method.
"""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import REAL
from theorycheck.provers.algebra.towers import Tower, is_surd
from theorycheck.provers.core.context import Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.tactics import follows, specialized


def is_pending(ctx: Context, goal: Term) -> bool:
    long = goal.size > 100 and any(x.type.vector for x in goal.free)
    constants = [t for t in terms_of(goal) if is_surd(t)] if long else []
    return sum(t.op == "sqrt" for t in constants) == 1 < len(constants)


def _constants(t: Term, seen: set[Term]) -> Iterator[Term]:
    """The largest subterms that are such numbers."""
    if t not in seen:
        seen.add(t)
        if t.free or t.loose or not t.type.scalar:
            yield from (c for a in t.args for c in _constants(a, seen))
        elif (atoms := P.atoms(poly(t))) and all(map(is_surd, atoms)):
            yield t


def _replacing(formula: Term, equations: list[Theorem]) -> Theorem:
    """That the equations leave the formula as true as it was. With names for the numbers, each step is short."""
    old, new = ([T.var(f"#{side}{k}") for k in range(len(equations))] for side in "ab")
    template = T.replace(formula, {e.formula.args[0]: name for e, name in zip(equations, old, strict=True)})
    current, links, hole = template, [], T.var("#hole", REAL)
    for a, b in zip(old, new, strict=True):
        links.append(logic.rewrite(lam(hole, T.substitute(current, {a: hole})), a, b))
        current = T.substitute(current, {a: b})
    general = follows(T.implies(T.conj(*map(T.eq, old, new)), make("iff", template, current)), *links)
    for name in reversed([*old, *new]):
        general = logic.generalize(name, general)
    for value in (e.formula.args[side] for side in (0, 1) for e in equations):
        general = specialized(general, value)
    return follows(general.formula.args[1], general, *equations)


def by_rationalising(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    facts = [t for t in ctx.focus() if any(map(is_surd, terms_of(t.formula)))]
    whole = make("implies", T.conj(*(t.formula for t in facts)), goal)
    constants = list(_constants(whole, set()))
    tower = Tower(sorted(dict.fromkeys(a for c in constants for a in P.atoms(poly(c))), key=lambda a: a.size))
    same = _replacing(whole, [tower.reduced(c) for c in constants])
    premises, simpler = same.formula.args[1].args
    inner = ctx.inner()
    inner.facts = {key: t for key, t in ctx.facts.items() if t not in facts}
    inner.assume(premises)
    found = None if is_pending(ctx, simpler) else inner.conclude(simpler, effort)
    return found and follows(goal, same, found, *facts)
