"""Gathers the facts without quantifiers that bear on a goal: instances, cited facts about its terms, derivatives."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import FALSE, TRUE, Term, negation
from theorycheck.logic.types import REAL
from theorycheck.provers.core.context import SIDE, Context
from theorycheck.provers.core.matching import instances, is_unknown, terms_of
from theorycheck.provers.core.tactics import (
    by_connective,
    cite,
    congruence,
    follows,
    mentions,
    pushed,
    rewritten,
    specialized,
    split,
)
from theorycheck.provers.facts import signs, triggers

MAX_FACTS = 600
MAX_INSTANCES = 12


def _is_oblong(a: Term) -> bool:
    """The image under a rectangular matrix hides inside longer products, where a name for it does not."""
    return a.op == "matmul" and not a.args[0].type.square


class Ground:
    """`units` are relations between numbers, `clauses` the rest. `terms` says how far from the goal each arose."""

    def __init__(self, ctx: Context, effort: int) -> None:
        self.ctx, self.effort = ctx, effort
        self.units: dict[Term, Theorem] = {}
        self.clauses: dict[Term, Theorem] = {}
        self.seeds: set[Term] = set()
        self.terms: dict[Term, int] = {}
        self.absurd: Theorem | None = None
        self.forms: list[Any] = []  # inner products besides those of the vectors and matrices in play
        self._universals: dict[Term, tuple[Theorem, bool]] = {}
        self._rules: list[tuple[Theorem, Term, Term]] = []
        self._waiting: dict[Term, Theorem] = {}
        self._ages: dict[Term, int] = {}
        self._seen: set[object] = set()
        self._partial: dict[Term, bool] = {}
        self._multiplied: dict[Term, int] = {}

    def start(self, seeds: Iterable[Theorem], terms: Iterable[Term] = ()) -> Ground:
        for seed in seeds:
            self.learn(seed, 0, seed=True)
        self.notice(terms, 0)
        for key, theorem in self.ctx.facts.items():
            focus = key not in self.ctx.background
            if theorem.formula.op == "forall":
                self._universals.setdefault(key, (theorem, focus))
            elif focus and self.effort > SIDE:
                self.learn(theorem, 0)
            elif signs.is_small(theorem.formula) or (
                self.effort == SIDE and (focus or scalar_relation(theorem.formula))
            ):
                self._waiting[key] = theorem
        self.saturate()
        return self

    def notice(self, terms: Iterable[Term], age: int) -> None:
        for t in terms:
            self.terms[t] = min(age, self.terms.get(t, age))

    def learn(self, theorem: Theorem, age: int, seed: bool = False, whole: bool = True) -> None:
        """Unless `whole`, only the small parts of the theorem are kept."""
        for part in split(self.rewritten(theorem)):
            key = normal(part.formula)
            self.ctx.budget.spend(0.1)
            if key == FALSE:
                self.absurd = follows(FALSE, part)
            elif (opposite := self.units.get(negation(key)) or self.clauses.get(negation(key))) is not None:
                self.absurd = follows(FALSE, part, opposite)
            if seed:
                self.seeds.add(key)
            if key == TRUE or key in self._ages or len(self._ages) > MAX_FACTS:
                continue
            conclusion = part.formula.args[1] if part.formula.op == "implies" else part.formula
            if not (whole or signs.is_small(conclusion) or (self.effort == SIDE and scalar_relation(conclusion))):
                continue
            self._ages[key] = age
            self._file(part, key, age, seed, whole)

    def rewritten(self, theorem: Theorem) -> Theorem:
        for equation, old, new in self._rules:
            theorem = rewritten(theorem, equation, old, new)
            self.ctx.budget.spend(theorem.formula.size // 1000 * 10)  # rule upon rule can make a term huge
        return theorem

    def _file(self, theorem: Theorem, key: Term, age: int, seed: bool, whole: bool) -> None:
        if theorem.formula.op == "implies" and normal(theorem.formula.args[0]) == TRUE:
            theorem = follows(theorem.formula.args[1], theorem)
        formula = theorem.formula
        if formula.op == "forall":
            self._universals[key] = (theorem, whole)
            return
        if formula.op == "exists":
            if self.ctx.known(formula) is None:
                name = self.ctx.fresh(formula.args[0].hint, T.domain(formula.args[0]))
                self.learn(self.ctx.obtain(theorem, name), age, seed, whole)
            return
        if formula.op == "eq" and not formula.args[0].type.scalar and self.substitute(theorem):
            return
        if formula.op == "ne" and formula.args[0].type.vector:
            difference = formula.args[0] - formula.args[1]
            self.learn(
                follows(T.ne(T.dot(difference, difference), 0), theorem, cite("norm_zero", difference)), age, seed
            )
        (self.units if scalar_relation(formula) else self.clauses)[key] = theorem
        quantified = formula.op == "implies" and formula.args[1].op in ("forall", "exists")
        self.notice(terms_of(formula.args[0] if quantified else formula), age)

    def substitute(self, equation: Theorem, derivative: bool = False, atom: Term | None = None) -> bool:
        """Solve an equation for one of its atoms, the left side if it can be, and put the value in everywhere."""
        left, right = equation.formula.args
        difference = poly(left - right)
        candidates = [P.ATOMS[m[0][0]] for m in sorted(difference) if len(m) == 1 and m[0][1] == 1]
        candidates = [a for a in candidates if derivative or a.op not in ("diff", "grad") or is_unknown(a.args[0])]
        for old in sorted(
            [a for a in candidates if atom in (a, None)], key=lambda a: (_is_oblong(a), a != normal(left), -a.size)
        ):
            rest = dict(difference)
            c = rest.pop(((old.digest, 1),))
            new = P.to_term(P.scale(rest, -1 / c), left.type)
            if (
                not mentions(new, old)
                and old.op not in ("basis", "identity", "sum" if atom is None else "")
                and len(self._rules) < 40
            ):
                break
        else:
            return False
        self._rules.append((equation, old, new))
        if old in self.terms:
            self.notice(terms_of(T.eq(new, T.zero(left.type))), self.terms[old])
        self.terms = {t: age for t, age in self.terms.items() if not mentions(t, old)}
        for facts in (self.units, self.clauses):
            for key in [key for key in facts if mentions(key, old)]:
                if key in facts:
                    self.learn(facts.pop(key), self._ages[key], key in self.seeds)
        return True

    def central(self, t: Term) -> bool:
        """Whether a term is close enough to the goal to be worth a proof of its own."""
        return self.terms.get(t, 9) <= (self.effort > SIDE)

    def once(self, *key: object) -> bool:
        new = key not in self._seen
        self._seen.add(key)
        return new

    def saturate(self) -> None:
        for _ in range(12 if self.absurd is None else 0):
            before = len(self._ages), len(self.terms), len(self._rules)
            self._instantiate()
            self._admit()
            for t, age in list(self.terms.items()):
                if t.op == "log":  # it expands by the signs of its factors
                    self._settle()
                if t in self.terms and age < 3 and self.absurd is None and self.once("defined", t):
                    for lemma in triggers.about(t, self):
                        self.learn(lemma, age + 1)
                    self._admit()
            self._settle()
            if self.absurd or before == (len(self._ages), len(self.terms), len(self._rules)):
                return

    def _admit(self) -> None:
        """Facts in the background are let in once they speak of a term that is in play."""
        for key, theorem in list(self._waiting.items()):
            own = [t for t in terms_of(key) if t.type.scalar or not t.type.linear]
            top = [a for a in (P.ATOMS[k] for k in signs.variables(theorem.formula)) if a.op != "exp"]
            top = [*top, *(t for t in own if t.op == "exp")] or own
            ages = [self.terms[t] for t in top if t in self.terms]
            reach = 3 if signs.is_small(theorem.formula) else 1 if 2 * len(ages) >= len(top) else 0
            if (ages and min(ages) < reach) or not own:
                del self._waiting[key]
                self.learn(theorem, min(ages, default=2) + 1)

    def _instantiate(self) -> None:
        for key, (theorem, whole) in list(self._universals.items()):
            for age in (0, 1):
                young = [t for t, own in self.terms.items() if own == age]
                for value in instances(theorem.formula, young)[:MAX_INSTANCES]:
                    if self.absurd is None and self.once("instance", key, value):
                        nested = theorem.formula.args[0].args[0].op == "forall"
                        instance = specialized(theorem, value)
                        self.learn(instance, age + (not nested), whole=whole)
                        self._partial.update({normal(p.formula): whole for p in split(instance)})

    def _settle(self) -> None:
        """Replace each implication whose condition is evident by its conclusion."""
        for key, theorem in list(self.clauses.items()):
            formula = theorem.formula
            if key not in self.clauses or self.absurd or formula.op not in ("implies", "or"):
                continue
            condition = formula.args[0] if formula.op == "implies" else negation(formula.args[0])
            if (found := self.evident(condition)) is not None:
                del self.clauses[key]
                conclusion = follows(formula.args[1], theorem, found)
                self.learn(conclusion, self._ages[key], key in self.seeds, self._partial.get(key, True))

    def evident(self, goal: Term) -> Theorem | None:
        """A proof that takes no search worth the name."""
        key = normal(goal)
        found = self.units.get(key) or self.clauses.get(key) or self.ctx.known(goal)
        if found is not None:
            return follows(goal, found)
        if key == FALSE or negation(key) in self.units:
            return None
        shape = pushed(goal)
        if shape.op in ("and", "or"):
            return by_connective(goal, shape, self.evident)
        relation = scalar_relation(goal)
        if relation is None:
            return None
        units = signs.nearby(goal, self.units)
        attempt = (key, *(u.formula for u in units))
        if attempt in self.ctx.budget.failed:
            return None
        self.ctx.budget.failed.add(attempt)  # its own factors must not lead back to it
        p, found = relation[0], None
        if not signs.is_free(p, units):
            found = signs.from_relations(goal, units, (), self.ctx.budget) or signs.by_factors(goal, self.evident)
            curved = 1 < len(p) <= 8 and any(len(m) > 1 or (m and m[0][1] != 1) for m in p)
            # Products are costly, so among many relations they are tried again only once there are clearly more.
            if found is None and curved and (len(units) < 16 or len(units) > 1.4 * self._multiplied.get(key, 0)):
                self._multiplied[key] = len(units)
                found = signs.from_relations(goal, units, (30,), self.ctx.budget)
        if found is not None:
            self.ctx.budget.failed.discard(attempt)
        return found and self.ctx.remember(found)

    def equal_arguments(self) -> Iterator[Theorem]:
        """Equal arguments give equal values."""
        groups: dict[tuple[str, int, object, object], list[Term]] = {}
        for t, age in self.terms.items():
            for k, a in enumerate(t.args if age < 2 and t.type.linear and t.op not in ("exp", "dot", "div") else ()):
                if a.type.scalar:
                    groups.setdefault((t.op, k, t.args[:k], t.args[k + 1 :]), []).append(t)
        for (_, k, _, _), group in groups.items():
            for s, t in ((s, t) for j, s in enumerate(group[:6]) for t in group[:j]):
                a, b = s.args[k], t.args[k]
                if P.as_constant(poly(a - b)) is None and self.once("equal", s, t):
                    hole = T.fresh("hole", a.type if a.type == b.type else REAL, s, t)
                    yield logic.rewrite(T.lam(hole, T.rebuild(s, [*s.args[:k], hole, *s.args[k + 1 :]])), a, b)

    def constant_arguments(self) -> Iterator[Theorem]:
        """An argument that an equation fixes is replaced by its value."""
        equations = [
            found[0] for u in self.units.values() if (found := scalar_relation(u.formula)) and found[1] == "eq"
        ]
        for t in self.young("pow", "apply", "log", "sqrt", "sin", "cos", age=0):
            a = t.args[-1]
            p = poly(a) if a.type.scalar else {}
            for q in (q for q in equations if max(p, default=()) and max(q) == max(p)):
                if (value := P.as_constant(P.subtract(p, P.scale(q, P.leading(p) / P.leading(q))))) is not None:
                    yield congruence(t, a, T.num(P.fraction(value)))

    def widen(self, level: int) -> None:
        """Add the facts that compare one term with another."""
        for lemma in chain([*self.equal_arguments(), *self.constant_arguments()], triggers.comparing(self, level)):
            self.learn(lemma, 1 if level > 1 else 2)
        self.saturate()

    def young(self, *ops: str, age: int = 1) -> list[Term]:
        return sorted((t for t, own in self.terms.items() if t.op in ops and own <= age), key=self.terms.__getitem__)
