"""Reasoning at one large t.

A formula that holds for all large t is assumed at the variable `t`, and `eventually` discharges those assumptions
again. A remainder is given a name, so that the normal forms stay small.
"""

from __future__ import annotations

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import ATOMS, Poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import REAL, Type, arrow
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, Context
from theorycheck.provers.core.equations import lemma
from theorycheck.provers.core.polynomials import by_monomials
from theorycheck.provers.core.tactics import cite, detach, follows, witness
from theorycheck.provers.limits.constants import Undecided, sign_of

_SUM = "x y a b: abs(x) <= a and abs(y) <= b => abs(x + y) <= a + b"
_PRODUCT = "x y a b: abs(x) <= a and abs(y) <= b => abs(x*y) <= a*b"


class Tail:
    """`null` and `bounded` hold, for atoms in t, the theorems that they tend to 0 and that |atom| ≤ a constant."""

    def __init__(self, ctx: Context, index: Type, goal: Term) -> None:
        self.ctx = ctx.inner(steps.LARGE_T)
        self.ctx.names.update(v.data for v in goal.free)
        self.t = self.ctx.fresh("t" if index == REAL else "n", index)
        self.null: dict[bytes, Theorem] = {}
        self.bounded: dict[bytes, Theorem] = {}
        self.facts: list[Theorem] = []  # those at t that other provers are told of
        self._reasons: dict[Term, Theorem] = {}
        self._signs: dict[Term, tuple[int, Theorem]] = {}

    def path(self, body: Term) -> Term:
        return lam(self.t, body)

    def tends(self, body: Term, end: Term = T.ZERO) -> Term:
        return make("tends", self.path(body), end)

    def constant_sign(self, c: Term) -> tuple[int, Theorem]:
        if c not in self._signs:
            self._signs[c] = sign_of(self.ctx, c)
        return self._signs[c]

    def now(self, theorem: Theorem) -> Theorem:
        """The body of an `eventually`, at t."""
        body = T.unfold(theorem.formula.args[0](self.t))
        self._reasons.setdefault(body, theorem)
        return logic.assume(body)

    def eventually(self, theorem: Theorem) -> Theorem:
        """From a theorem at t."""
        used, goal = [h for h in self._reasons if h in theorem.hypotheses], theorem.formula
        self.ctx.budget.spend(1 + len(used))
        if not used:
            return detach(cite("eventually_always", self.path(goal)), logic.generalize(self.t, theorem))
        so_far, reason = used[0], self._reasons[used[0]]
        for h in used[1:]:
            joined = make("and", so_far, h)
            reason = self._infer(reason, self._reasons[h], joined, follows(make("implies", joined, joined)))
            so_far = joined
        for h in used:
            theorem = logic.discharge(h, theorem)
        return self._infer(reason, reason, goal, follows(make("implies", so_far, goal), theorem))

    def _infer(self, first: Theorem, second: Theorem, goal: Term, step: Theorem) -> Theorem:
        rule = cite("eventually_both", first.formula.args[0], second.formula.args[0], self.path(goal))
        return detach(rule, first, second, logic.generalize(self.t, step))

    def pointwise(self, goal: Term, *given: Theorem, effort: int = PLAIN, units: int = 300) -> Theorem | None:
        here = self.ctx.inner()
        for fact in (*self.facts, *given):
            shared = any(v.type.domain for v in fact.formula.free & goal.free)
            here.add(fact, background=not shared and fact not in given)
        return here.within(units, lambda: here.conclude(goal, effort))

    def obtain(self, existence: Theorem) -> tuple[Term, Theorem]:
        """From "some r tends to 0, and for all t ...": the atom r(t), and the rest at t."""
        r = self.ctx.fresh("rest", arrow(self.t.type, REAL))
        instance = self.ctx.obtain(existence, r)
        limit, every = (follows(part, instance) for part in instance.formula.args)
        self.null[r(self.t).digest] = limit
        return r(self.t), logic.specialize(every, self.t)

    def name_null(self, body: Term, limit: Theorem) -> tuple[Term, Theorem]:
        """An atom for what tends to 0, and the equation body = atom."""
        r = T.var("#r", arrow(self.t.type, REAL))
        claim = T.exists(r, make("and", make("tends", r, 0), T.forall(self.t, T.eq(body, r(self.t)))))
        function = self.path(body)
        return self.obtain(witness(claim, function, follows(T.unfold(claim.args[0](function)), limit)))

    def name_bounded(self, body: Term, bound: Theorem) -> tuple[Term, Theorem]:
        """An atom for a term with |body| ≤ a constant, and the equation body = atom."""
        b = self.ctx.fresh("bounded", arrow(self.t.type, REAL))
        claim = T.exists(b, T.forall(self.t, T.eq(body, b(self.t))))
        existence = witness(claim, self.path(body), follows(T.TRUE))
        equation = logic.specialize(self.ctx.obtain(existence, b), self.t)
        hole = T.var("#hole")
        step = logic.rewrite(lam(hole, T.le(make("abs", hole), bound.formula.args[1])), body, b(self.t))
        self.bounded[b(self.t).digest] = follows(step.formula.args[1].args[1], step, equation, bound)
        self.facts += [equation, self.bounded[b(self.t).digest]]
        return b(self.t), equation

    def within(self, limit: Theorem, margin: Term, positive: Theorem) -> Theorem:
        """At t, a function is within a positive margin of its limit."""
        definition = cite("limit_definition", *limit.formula.args)
        every = follows(definition.formula.args[1], definition, limit)
        return self.now(detach(logic.specialize(every, margin), positive))

    def bound(self, p: Poly) -> Theorem:
        """|p| ≤ a constant, for a polynomial in constants and bounded atoms."""
        groups = by_monomials(dict(sorted(p.items())), lambda a: self.t in a.free)
        total = None
        for moving, coefficient in groups.items() or [((), {})]:
            size = make("abs", P.to_term(coefficient))
            found = follows(T.le(size, size))
            for key in (key for key, e in moving for _ in range(int(e))):
                found = _combined(self.ctx, _PRODUCT, found, self._atom_bound(key))
            total = found if total is None else _combined(self.ctx, _SUM, total, found)
        assert total is not None
        self.ctx.budget.spend(2 * len(p))
        return total

    def _atom_bound(self, key: bytes) -> Theorem:
        if key in self.null:
            size = make("abs", ATOMS[key])
            close = self.within(self.null[key], T.ONE, follows(T.gt(1, 0)))
            return follows(T.le(size, 1), lemma(self.ctx, "x: x < 1 => x <= 1", size), close)
        if key not in self.bounded:
            raise Undecided
        return self.bounded[key]


def _combined(ctx: Context, text: str, first: Theorem, second: Theorem) -> Theorem:
    (x, a), (y, b) = first.formula.args, second.formula.args
    return detach(lemma(ctx, text, x.args[0], y.args[0], a, b), first, second)
