"""What is known at one point of a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import Type
from theorycheck.provers.core.steps import Step
from theorycheck.provers.core.tactics import follows, forget, split

# How hard a goal is tried: as a side condition, with the algebra of its own terms, with every method, and at length.
SIDE, PLAIN, QUICK, THOROUGH = range(4)


class Exhausted(Exception):
    """The budget is spent."""


@dataclass
class Budget:
    """Work is counted, not timed, so that a run repeats. A unit is about a millisecond. No work is done twice."""

    left: float
    proved: dict[Term, list[Theorem]] = field(default_factory=dict)
    failed: set[object] = field(default_factory=set)

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left < 0:
            raise Exhausted


Solver = Callable[["Context", Term, int], "Theorem | None"]


@dataclass
class Context:
    """`facts` are keyed by normal form. Those in `background` serve side conditions, and the main goal only if small.

    `path` has the steps that led here, and `opened` the terms whose defining facts have been learnt.
    """

    solver: Solver
    budget: Budget
    facts: dict[Term, Theorem] = field(default_factory=dict)
    background: set[Term] = field(default_factory=set)
    names: set[str] = field(default_factory=set)
    path: tuple[Step, ...] = ()
    hypotheses: set[Term] = field(default_factory=set)
    instances: dict[Term, Theorem] = field(default_factory=dict)
    opened: set[Term] = field(default_factory=set)
    _closing: list[Callable[[Theorem], Theorem]] = field(default_factory=list)

    def inner(self, step: Step | None = None) -> Context:
        path = (*self.path, step) if step else self.path
        facts, background, names = dict(self.facts), set(self.background), set(self.names)
        learnt = set(self.hypotheses), dict(self.instances), set(self.opened)
        return Context(self.solver, self.budget, facts, background, names, path, *learnt)

    @property
    def latest(self) -> Step | None:
        return self.path[-1] if self.path else None

    def depth(self, step: Step) -> int:
        """How often this step was taken on the way here."""
        return self.path.count(step)

    def prove(self, goal: Term, effort: int) -> Theorem | None:
        found = self.known(goal)
        attempt = (goal, effort, self.path, hash(frozenset(self.facts)), len(self.background), len(self.opened))
        if found is None and attempt not in self.budget.failed:
            found = self.solver(self, goal, effort)
            if found is None:
                self.budget.failed.add(attempt)
        return found and self.remember(follows(goal, found))

    def remember(self, theorem: Theorem) -> Theorem:
        if not any(t.hypotheses <= theorem.hypotheses for t in self.budget.proved.get(normal(theorem.formula), ())):
            self.budget.proved.setdefault(normal(theorem.formula), []).append(theorem)
        return theorem

    def prove_all(self, goals: Iterable[Term], effort: int) -> list[Theorem] | None:
        proofs = []
        for goal in goals:
            if (found := self.prove(goal, effort)) is None:
                return None
            proofs.append(found)
        return proofs

    def use(self, implication: Theorem, effort: int) -> Theorem | None:
        """The conclusion of an implication whose premise can be proved."""
        if implication.formula.op != "implies":
            return implication
        premise, conclusion = implication.formula.args
        found = self.prove(premise, effort)
        return found and follows(conclusion, implication, found)

    def once(self, method: str, goal: Term, attempt: Callable[[], Theorem | None]) -> Theorem | None:
        """For a method that a greater effort would not help: a failure from these facts is not repeated."""
        key = (method, goal, hash(frozenset(self.facts)))
        if key in self.budget.failed:
            return None
        self.budget.failed.add(key)
        if found := attempt():
            self.budget.failed.discard(key)
        return found

    def within(self, units: float, attempt: Callable[[], Theorem | None]) -> Theorem | None:
        """An attempt that may spend only part of the budget."""
        reserve = max(0, self.budget.left - units)
        self.budget.left -= reserve
        try:
            return attempt()
        except Exhausted:
            if not reserve:
                raise
            return None
        finally:
            self.budget.left = max(self.budget.left, 0) + reserve

    def known(self, formula: Term) -> Theorem | None:
        key = normal(formula)
        if key == T.TRUE:
            return follows(formula)
        earlier = (t for t in self.budget.proved.get(key, ()) if t.hypotheses <= self.hypotheses)
        return self.facts.get(key) or next(earlier, None)

    def focus(self) -> Iterator[Theorem]:
        return (theorem for key, theorem in self.facts.items() if key not in self.background)

    def add(self, theorem: Theorem, background: bool = False) -> list[Theorem]:
        """Learn each conjunct. An `exists` is given a fresh name at once. Returns what was learnt."""
        self.names.update(v.data for v in theorem.formula.free)
        self.names.update(v.data for new in theorem.hypotheses - self.hypotheses for v in new.free)
        self.hypotheses |= theorem.hypotheses
        learnt = []
        for part in split(theorem):
            key = normal(part.formula)
            if key == T.TRUE:
                continue
            new = key not in self.facts
            self.facts.setdefault(key, part)
            if not background:
                self.background.discard(key)
            elif new:
                self.background.add(key)
            learnt.append(self.facts[key])
            if part.formula.op == "exists":
                function = part.formula.args[0]
                if key not in self.instances:
                    self.instances[key] = self.obtain(part, self.fresh(function.hint, T.domain(function)))
                learnt += self.add(self.instances[key], background)
        return learnt

    def settle(self) -> None:
        """Draw each conclusion in focus that gives a witness or a threshold, where its condition is plain."""
        for theorem in list(self.focus()):
            wanted = theorem.formula.op == "implies" and theorem.formula.args[1].op in ("exists", "eventually")
            if wanted and (found := self.use(theorem, SIDE)):
                self.add(found)

    def fresh(self, name: str, type: Type, *avoid: Term) -> Term:
        variable = T.fresh(name.strip("#") or "z", type, *map(T.var, self.names), *avoid)
        self.names.add(variable.data)
        return variable

    def assume(self, formula: Term) -> list[Theorem]:
        self._closing.append(lambda theorem: logic.discharge(formula, theorem))
        return self.add(logic.assume(formula))

    def fix(self, variable: Term) -> Term:
        self.names.add(variable.data)
        self._closing.append(lambda theorem: logic.generalize(variable, theorem))
        return variable

    def obtain(self, existence: Theorem, variable: Term) -> Theorem:
        """Name an instance of an `exists`. The name lasts until this context closes."""
        assumed = T.unfold(existence.formula.args[0](variable))
        self.names.add(variable.data)
        self.hypotheses.add(assumed)
        self._closing.append(lambda theorem: forget(existence, variable, assumed, theorem))
        return logic.assume(assumed)

    def on_closing(self, step: Callable[[Theorem], Theorem]) -> None:
        self._closing.append(step)

    def before_closing(self, outer: Context) -> None:
        """Closing this context then closes the one around it too."""
        self._closing.insert(0, lambda theorem: outer.close(theorem) or theorem)

    def close(self, theorem: Theorem | None) -> Theorem | None:
        """The theorem as the enclosing context sees it: under the assumptions made here, for all that was fixed."""
        for step in reversed(self._closing):
            theorem = theorem and step(theorem)
        return theorem

    def conclude(self, goal: Term, effort: int) -> Theorem | None:
        return self.close(self.prove(goal, effort))
