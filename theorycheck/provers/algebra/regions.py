"""The sign of an explicit function on the region that the facts describe. Rules reduce it to simpler signs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import Summand, arith, scalar_relation
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term
from theorycheck.numeric.values import Array
from theorycheck.provers.algebra.radicals import without_denominators
from theorycheck.provers.core import points
from theorycheck.provers.core.context import SIDE, Context
from theorycheck.provers.core.tactics import by_connective, congruence, follows
from theorycheck.provers.facts.gatherer import Ground

Rule = Callable[["Region", Poly, bool], "Theorem | None"]
MAX_TERMS = 1500
MAX_NESTING = 40


class Root(NamedTuple):
    """What is not negative, and has the radicand for this power. The equation is power − radicand = 0."""

    order: int
    radicand: Poly
    equation: Theorem


def inequality(p: Poly, strict: bool) -> Term:
    return (T.gt if strict else T.ge)(P.to_term(p), 0)


def combined(goal: Term, known: Sequence[Theorem], *summands: Summand) -> Theorem:
    """By `arith`, in which the denial of the goal is relation 0."""
    return follows(goal, arith([T.make("not", goal), *(t.formula for t in known)], summands), *known)


@dataclass
class Region:
    """Each theorem that it returns is exactly `inequality(p, strict)`, so that it can be a factor in `arith`."""

    ctx: Context
    facts: list[Theorem]
    at: points.Points
    rules: Sequence[Rule]
    roots: dict[Term, Root] = field(default_factory=dict)
    nesting: int = 0
    _signs: dict[Term, Theorem | None] = field(default_factory=dict)
    _values: dict[bytes, Array] = field(default_factory=dict)

    @staticmethod
    def around(ctx: Context, goal: Term, rules: Sequence[Rule]) -> Region:
        facts = points.explicit_facts(ctx, goal)
        return Region(ctx, [], points.scattered(ctx, [t.formula for t in facts], goal), rules).among(facts)

    def among(self, facts: Sequence[Theorem]) -> Region:
        """With these facts in place of its own, and each without its denominators too."""
        ground = Ground(self.ctx, SIDE)
        ground.units = {normal(t.formula): t for t in facts}
        cleared = [without_denominators(t, ground) for t in facts if t not in self.facts]
        kept = {normal(t.formula): t for t in (*facts, *cleared)}
        return replace(self, facts=list(kept.values()), roots=dict(self.roots), _signs={}, _values={})

    def with_points(self, more: points.Points) -> Region:
        at = {x: np.concatenate([values, more[x]]) for x, values in self.at.items() if x in more}
        return replace(self, at=at, _values={}) if at.keys() == self.at.keys() else self

    def context(self) -> Context:
        """One that knows these facts and no others."""
        found = Context(self.ctx.solver, self.ctx.budget, names=set(self.ctx.names), path=self.ctx.path)
        for fact in self.facts:
            found.add(fact)
        return found

    def given(self, fact: Theorem) -> Region:
        return replace(self.among([*self.facts, fact]), at=points.meeting([fact.formula], self.at))

    def floats(self, p: Poly) -> tuple[Array, Array]:
        """The values at the points, and a bound on their errors."""
        total = size = 0.0
        self.ctx.budget.spend(len(p) / 50)
        with np.errstate(all="ignore"):
            for m, c in p.items():
                term = float(c)
                for key, e in m:
                    if key not in self._values:
                        self._values[key] = points.value(P.ATOMS[key], self.at)
                    term = term * self._values[key] ** float(e)
                total, size = total + term, size + abs(term)
                for key in (key for key, _ in m if P.ATOMS[key].op == "log"):  # near 1, its error does not shrink
                    size = size + 1e-6 * np.nan_to_num(abs(term / self._values[key]), nan=abs(float(c)))
        return total, 1e-9 * size + 1e-280

    def seems(self, p: Poly) -> bool:
        """Whether floats see no point at which it is negative."""
        value, error = self.floats(p)
        return not np.any(value < -error)

    def margin(self, p: Poly) -> Fraction:
        """A power of 2 well below the values that floats see, or 0."""
        least = float(np.min(self.floats(p)[0], initial=np.inf))
        return Fraction(2) ** (math.floor(math.log2(least)) - 5) if 1e-30 < least < np.inf else Fraction(0)

    def side(self, p: Poly) -> int:
        """The sign that floats see, or 0 if they see both."""
        value, error = self.floats(p)
        return 1 if not np.any(value < -error) else 0 if np.any(value > error) else -1

    def sign(self, p: Poly, strict: bool = False) -> Theorem | None:
        if len(p) > MAX_TERMS or self.nesting > MAX_NESTING or not self.seems(p):
            return None
        goal = inequality(p, strict)
        if P.as_constant(p) is not None:
            return follows(goal) if normal(goal) == T.TRUE else None
        if goal not in self._signs:
            self._signs[goal] = None  # a rule that leads back to it fails
            self.ctx.budget.spend(0.5 + len(p) / 20)
            self.nesting += 1
            try:
                known = (follows(goal, t) for t in self.facts if normal(t.formula) == normal(goal))
                proofs = (rule(self, p, strict) for rule in self.rules)
                self._signs[goal] = next(known, None) or next(filter(None, proofs), None)
            finally:
                self.nesting -= 1
        return self._signs[goal]

    def signed(self, p: Poly, strict: bool) -> tuple[int, Theorem] | None:
        side = self.side(p)
        found = self.sign(P.scale(p, side), strict) if side else None
        return (side, found) if found else None

    def proof(self, goal: Term) -> Theorem | None:
        """Of an inequality, or that two numbers differ, however it is written."""
        p, kind = scalar_relation(goal) or ({}, "eq")
        if kind == "ne":
            p = P.scale(p, self.side(p))
        found = self.sign(p, kind != "ge") if kind != "eq" else None
        if found and kind == "ne":
            return combined(goal, [found], (ONE, [0], T.num(-self.side(scalar_relation(goal)[0]))), (ONE, [1], ONE))  # type: ignore[index]
        return found and follows(goal, found)

    def holds(self, condition: Term) -> Theorem | None:
        """A proof of relations that are joined by `and` and `or`."""
        if normal(condition) == T.TRUE:
            return follows(condition)
        if condition.op in ("and", "or"):
            return by_connective(condition, condition, self.holds)
        return self.proof(condition)

    def by_cases(self, cut: Poly, p: Poly, strict: bool) -> Theorem | None:
        """On each side of a cut."""
        cases = []
        for condition in (inequality(cut, False), inequality(P.scale(cut, -1), True)):
            if (found := self.given(logic.assume(condition)).sign(p, strict)) is None:
                return None
            cases.append(logic.discharge(condition, found))
        return follows(inequality(p, strict), *cases)

    def rewritten(self, p: Poly, strict: bool, equation: Theorem) -> Theorem | None:
        """With the right side of the equation in place of the atom on its left."""
        step = congruence(inequality(p, strict), *equation.formula.args)
        found = self.proof(step.formula.args[1].args[1])
        return found and follows(inequality(p, strict), found, step, equation)
