"""What is known to which information, and what is independent of what."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Self

from theorycheck.kernel.proof.measurability import measurability
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.operators.chance import generated
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import FOLDS, INTEGER
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.samples import bounds_on
from theorycheck.provers.core.tactics import by_connective, cite, detach, follows, pushed, specialized, split
from theorycheck.provers.probability.outcomes import Point, core, is_range
from theorycheck.provers.probability.terms import body_of, exposed, has_chance, is_random, is_source, quantity, root

MAX_OPEN = 30


def _indices(t: Term, heads: frozenset[Term], j: Term) -> list[Term]:
    """Conditions on j that cover the members of these families in a term."""
    if heads.isdisjoint(t.free):
        return []
    if t.op == "apply" and root(t) in heads and t.args[1].type == INTEGER:
        return [T.eq(j, t.args[1])]
    if t.op in FOLDS or t.op == "spanned":
        i, body = T.opened(t.args[0], t, j)
        inside = t.args[1](j) if t.op == "spanned" else T.between(t.args[1], j, t.args[2])
        return [inside if c == T.eq(j, i) else T.TRUE if i in c.free else c for c in _indices(body, heads, j)]
    return [c for a in t.args for c in _indices(T.opened(a, j)[1] if a.op == "lambda" else a, heads, j)]


class Knowledge(Point):
    """Each question is asked once. While it is open its answer is no, which ends every circle."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self.answers: dict[Term, Theorem | None] = {}
        self.open, self.circles = set[Term](), set[Term]()

    def asked(self, goal: Term, attempts: Callable[[], Iterator[Theorem | None]]) -> Theorem | None:
        key = normal(goal)
        if key in self.open:
            self.circles.add(key)
        if key not in self.answers and len(self.open) >= MAX_OPEN:
            return None
        if key not in self.answers:
            self.answers[key], before = None, len(self.answers)
            self.open.add(key)
            self.ctx.budget.spend(0.5)
            try:
                found = self.ctx.known(goal) or next(filter(None, attempts()), None)
            finally:
                self.open.remove(key)
            self.answers[key] = found and self.ctx.remember(follows(goal, found))
            if found and key in self.circles:  # the questions that were answered no for want of this one
                for later in [later for later in list(self.answers)[before:] if self.answers[later] is None]:
                    del self.answers[later]
        found = self.answers[key]
        return found and follows(goal, found)

    def show(self, goal: Term) -> Theorem | None:
        """A condition of a fact: those about the space by their own rules, and the rest if it is plain."""
        goal = pushed(goal)
        if found := self.ctx.known(goal):
            return follows(goal, found)
        if goal.op in ("and", "or"):
            return by_connective(goal, goal, self.show)
        if goal.op == "forall" and goal.args[0].args[0].op == "implies" and self.ctx.depth(steps.SUM) < 4:
            inner = self.ctx.inner(steps.SUM)
            condition, claim = goal.args[0](inner.fix(inner.fresh("i", T.domain(goal.args[0]), goal))).args
            inner.assume(condition)
            found = inner.close(self.below(inner).show(claim))
            return found and follows(goal, found)
        if goal.op == "surely":
            return self.surely(body_of(goal))
        rules = {"known": self.known, "independent": self.independent, "moment": self.moment}
        if goal.op == "mutual":
            return self.use(cite("independent_members", *goal.args))
        if goal.op in rules:
            return rules[goal.op](*goal.args)
        found = self.granted(goal, self.ctx) if is_range(goal) else None
        return found or self.ctx.inner(steps.CONDITION).prove(goal, SIDE) or self.prove_plainly(goal)

    def granted(self, condition: Term, ctx: Context) -> Theorem | None:
        return self.show(condition) if ctx is self.ctx and has_chance(condition) else super().granted(condition, ctx)

    def prove_plainly(self, goal: Term) -> Theorem | None:
        inner = self.ctx.inner(steps.CONDITION)
        return inner.within(60, lambda: inner.prove(goal, PLAIN))

    def below(self, ctx: Context) -> Self:
        return type(self)(ctx)

    def moment(self, function: Term, order: Term) -> Theorem | None:
        raise NotImplementedError

    def use(self, fact: Theorem, part: int | None = None) -> Theorem | None:
        """The conclusion of a fact, or one conjunct of it."""
        found = self.show(fact.formula.args[0]) if fact.formula.op == "implies" else fact
        fact = found and (detach(fact, found) if fact.formula.op == "implies" else fact)  # type: ignore[assignment]
        return fact and (fact if part is None else follows(conjunct(fact.formula, part), fact))

    def updates(self, t: Term) -> Iterator[Theorem]:
        """At the outcome, the equations that say what this very quantity is."""
        for theorem in self.events(t, "eq"):
            for a, b in (theorem.formula.args, theorem.formula.args[::-1]):
                if normal(a) == normal(t):
                    yield follows(T.eq(t, b), theorem)

    def by_induction(self, goal: Term, member: Term) -> Theorem | None:
        """For a member of a process that an equation leads to from the one before."""
        n = member.args[1]
        if self.ctx.depth(steps.PROCESS) or n.op != "var" or n.type != INTEGER:
            return None
        rules = (part for t in self.here.facts.values() if t.formula.op == "forall" for part in core(t.formula))
        stated = (part for t in self.ctx.facts.values() if t.formula.op == "forall" for part in core(t.formula))
        if not any(rule.op == "eq" and root(rule.args[0]) == root(member) for rule in rules) and not any(
            part.op == goal.op == "moment" and root(member) in part.free for part in stated
        ):
            return None
        # For every index at once, if that can be, since the same is soon asked of another.
        every = T.forall(n, T.implies(T.ge(n, 0), goal))
        if not self.ctx.known(every) and every not in self.ctx.budget.failed:
            inner = self.ctx.inner()
            k = inner.fix(inner.fresh("k", INTEGER, goal))
            inner.assume(T.ge(k, 0))
            if found := inner.close(self.below(inner).induction(T.substitute(goal, {n: k}), k, T.ZERO)):
                self.ctx.remember(follows(every, found))
            else:
                self.ctx.budget.failed.add(every)
        if known := self.ctx.known(every):
            return self.use(specialized(follows(every, known), n))
        firsts = {
            normal(end) for end, side in bounds_on(self.ctx, n) if side > 0 and not end.free and end.type == INTEGER
        }
        return next(filter(None, (self.induction(goal, n, first) for first in sorted(firsts, key=str))), None)

    def induction(self, goal: Term, n: Term, first: Term) -> Theorem | None:
        return self.below(self.ctx.inner(steps.PROCESS)).use(cite("induction", lam(n, goal), first, n))

    def known(self, coarse: Term, fine: Term) -> Theorem | None:
        coarse, fine = normal(coarse), normal(fine)
        return self.asked(make("known", coarse, fine), lambda: self._known(coarse, fine))

    def _through(self, first: Theorem | None, fine: Term) -> Theorem | None:
        second = first and self.known(first.formula.args[1], fine)
        return second and first and detach(cite("known_later", *first.formula.args, fine), first, second)

    def _known(self, coarse: Term, fine: Term) -> Iterator[Theorem | None]:
        if coarse == fine:
            yield cite("known_itself", fine)
        if coarse.op == "joined":
            yield self.use(split(cite("joined", *coarse.args, fine))[2])
        if coarse.op == "spanned":
            yield self.use(split(cite("spanned", *coarse.args, 0, fine))[1])
        stated = list(self.facts(make("known", coarse, fine), "known"))
        yield from (
            self._through(t, fine) for t in stated if normal(t.formula.args[0]) == coarse != normal(t.formula.args[1])
        )
        for upper in self._inside(coarse, fine):
            lower = self.known(coarse, upper.formula.args[0])
            yield lower and detach(cite("known_later", coarse, *upper.formula.args), lower, upper)
        if coarse.op == "generated":
            yield from self._measurable(normal(body_of(coarse)), fine, [t.formula.args[0] for t in stated])

    def _inside(self, coarse: Term, fine: Term) -> Iterator[Theorem]:
        """That a part of the finer information is known to it."""
        if fine.op == "joined":
            yield from split(cite("joined", *fine.args, fine))[:2]
        if fine.op == "spanned":
            indices = (s.args[1] for s in exposed(coarse) if s.op == "apply" and s.args[1].type == INTEGER)
            for j in dict.fromkeys(j for j in indices if not is_random(j)):
                yield from filter(None, [self.use(split(cite("spanned", *fine.args, j, fine))[0])])

    def _measurable(self, body: Term, fine: Term, stated: list[Term]) -> Iterator[Theorem | None]:
        wholes = [g for g in (*stated, *exposed(fine)) if g.op == "generated" and body_of(g) != body]
        rule = measurability(
            quantity(body), fine, [g.args[0] for g in dict.fromkeys(wholes) if not is_source(body_of(g))]
        )
        yield self.use(rule)
        if body.op == "conditional":
            yield self._through(self.use(cite("conditional_mean", *body.args[:2], 1), 0), fine)
        for equation in self.updates(body) if is_source(body) else ():
            value = equation.formula.args[1]
            fact = cite("null_events", quantity(body), quantity(value), 1, fine)
            yield self._through(
                follows(make("known", generated(body), generated(value)), fact, self.always(equation)), fine
            )
        if is_source(body):
            yield self.by_induction(make("known", generated(body), fine), body)

    def always(self, theorem: Theorem) -> Theorem:
        """That a theorem at the outcome holds almost surely."""
        return follows(make("surely", quantity(theorem.formula)), self.lifted(theorem))

    def independent(self, a: Term, b: Term) -> Theorem | None:
        a, b = normal(a), normal(b)
        return self.asked(make("independent", a, b), lambda: self._independent(a, b))

    def _independent(self, a: Term, b: Term) -> Iterator[Theorem | None]:
        for one, other in ((a, b), (b, a)):
            for known in self._separations(one, other):
                if found := self.use(cite("independent_parts", *known.formula.args, one, other)):
                    yield found

    def _separations(self, one: Term, other: Term) -> Iterator[Theorem]:
        """Independent pairs, of which the first may know `one`."""
        both = make("independent", one, other)
        pairs = list(self.facts(both, "independent"))
        if other.op == "generated" and not is_random(body_of(other)):
            pairs.append(cite("independent_constant", one))
        for known in pairs:
            self.ctx.remember(known)
            yield known
        for family in self.facts(both, "mutual"):
            members, inside = family.formula.args
            j = T.fresh("j", INTEGER, both, family.formula)
            heads = frozenset(v for v in members.free if v.type.domain)
            own = _indices(one, heads, j)
            if not own or T.TRUE in own:
                continue
            chosen = T.conj(inside(j), T.disj(*own))
            fact = cite(
                "independent_groups", members, inside, lam(j, chosen), lam(j, T.conj(inside(j), T.negation(chosen)))
            )
            self.ctx.remember(family)
            if (groups := self.use(fact)) is None:
                continue
            yield self.ctx.remember(groups)
            for rest in (side for known in pairs for side in known.formula.args if heads.isdisjoint(side.free)):
                if found := self.use(cite("independent_regrouped", *groups.formula.args, rest)):
                    yield self.ctx.remember(found)


def conjunct(formula: Term, k: int) -> Term:
    """Counted as it is written, with repeats."""
    for _ in range(k):
        formula = formula.args[1]
    return formula.args[0] if formula.op == "and" else formula


def joined(parts: list[Term]) -> Term:
    return reduce(lambda a, b: make("joined", a, b), map(generated, parts)) if parts else generated(T.ZERO)
