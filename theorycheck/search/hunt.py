"""The search for a counterexample. Floats suggest points; each one that is reported has passed the kernel.

Effort is counted in numbers computed and points examined, never in seconds, so that a seed repeats a run.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from math import prod

import numpy as np

from theorycheck.kernel import meaning
from theorycheck.kernel.proof.calculus import differential
from theorycheck.kernel.proof.theorem import Rejected
from theorycheck.kernel.witness.examination import PRECISIONS, Outcome, Witness, at_a_point, examine
from theorycheck.kernel.witness.updates import constructed
from theorycheck.language.statement import Statement
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import INTEGER, IllTyped
from theorycheck.numeric.arithmetic import finite
from theorycheck.numeric.values import Array, Unsupported
from theorycheck.search import edges
from theorycheck.search.descent import evolve, polish, project
from theorycheck.search.layouts import is_random
from theorycheck.search.outcomes import RandomSpace, laid_out
from theorycheck.search.sampling import generated, sample
from theorycheck.search.shapes import shapes, smaller
from theorycheck.search.shrinking import decimal, rounded, simplest
from theorycheck.search.space import Shape, Space

_BEYOND_FLOATS = ("moment", "convex_set", "closed")


@dataclass
class Finds:
    """`suspects` are points that may be counterexamples but that evaluation cannot decide."""

    refuted: Witness | None = None
    undefined: Witness | None = None
    instance: Witness | None = None
    suspects: list[Witness] = field(default_factory=list)
    cases: int = 0
    slack: float | None = None
    looks_false: bool = False


def is_asymptotic(t: Term) -> bool:
    return any(s.op in ("as", "limit") for s in T.subterms(t))


class Hunt:
    def __init__(self, statement: Statement, seed: int) -> None:
        statement = constructed(statement)
        self.statement, self.seed, self.finds = statement, seed, Finds()
        self.variables, self.target = at_a_point(statement)
        self.premises = [p for p in map(T.unfold, statement.premises) if not is_asymptotic(p)]
        while self.target.op == "implies" and not is_asymptotic(self.target):
            self.premises.append(self.target.args[0])
            self.target = self.target.args[1]
        self.terms = [*self.premises, self.target, *(T.unfold(r.rule) for r in statement.recursions)]
        numbers = {abs(s.data) for t in self.terms for s in T.subterms(t) if s.op == "num"}
        self.constants = sorted(float(k) for k in numbers if 1e-150 < k < 1e150)
        self.examined: dict[tuple[str, bool], Outcome] = {}
        self.slow = any(s.op == "integral" for t in self.terms for s in T.subterms(t))
        self.effort = self.patience = 0
        self.deep = True

    def _begin(self, effort: int) -> None:
        self.effort, self.rng = effort, np.random.default_rng([self.seed % 2**63, effort])
        self.patience = (10 + 50 * effort) // (3 if self.slow else 1)

    def skim(self) -> bool:
        """Whether samples of the smallest shapes give an instance, and none that fails even in floats."""
        self._begin(0)
        with np.errstate(all="ignore"), suppress(Unsupported, np.linalg.LinAlgError):
            for shape in shapes(self.variables, self.terms, self.premises, False)[:3]:
                space = Space(self.statement, self.premises, self.target, shape)
                if len(x := self._allowed(space, *self._counts(space))):
                    tame = _complexity(x) < 3 * space.size if self.slow else True  # a quadrature errs at extremes
                    if (space.rows(x).failing & tame).any():
                        return False
                    if not self.finds.instance:
                        self._survey(space, x)
            return bool(self.finds.instance) and not (self.finds.refuted or self.finds.undefined)
        return False

    def run(self, effort: int = 0, brief: bool = False) -> Finds:
        """Effort 0 is the quick pass. A `brief` one samples widely, but descends only in the smallest shapes."""
        self._begin(effort)
        with np.errstate(all="ignore"):
            ladder = shapes(self.variables, self.terms, self.premises, effort > 0)
            if is_random(self.variables):
                ladder = self.with_outcomes(ladder, 16 if not effort else 30 if brief else 70 * effort)
            explicit = [shape for shape in ladder if shape.family == "explicit"]
            self.deep = False  # large shapes are sampled before any is searched at length
            sampled = [shape for shape in explicit if not brief or max([shape.d, *shape.fixed.values()]) <= 101]
            if effort and len(explicit) > 4 and self._climb(sampled, self.target):
                return self.finds
            if effort == 1 and not is_random(
                self.variables
            ):  # a descent costs far more than its count of numbers in large shapes
                large = [shape for shape in explicit if shape.reach == explicit[0].reach][2 if brief else 7 :]
                ladder = [shape for shape in ladder if shape not in large]
            self.deep = True
            if not self._climb(ladder, self.target) and not self.finds.undefined:
                self.patience = max(self.patience, 6)
                for hazard in self._hazards():
                    if not (self.finds.undefined or self.finds.refuted):
                        self._climb(explicit[: 1 + 2 * effort], hazard)
                if effort and self.finds.instance and not (self.finds.refuted or is_asymptotic(self.target)):
                    for witness in edges.kinks(self.finds.instance, T.conjuncts(meaning.defined(self.target))):
                        self.examine(witness)
        return self.finds

    def with_outcomes(self, ladder: list[Shape], most: int) -> list[Shape]:
        """A few layouts of each of the smallest shapes, the fewest outcomes first."""
        each = [laid_out(self.statement, self.premises, shape, self.rng, self.effort > 0) for shape in ladder]
        each = each[: 3 + 3 * self.effort]
        found = [shape for own in each for shape in islice(own, max(6, 2 * most // len(each)))]
        rank = {repr((shape.d, shape.fixed)): k for k, shape in enumerate(ladder)}
        found.sort(
            key=lambda s: (
                (prod(s.layout.draws) + 1) * (1.5 if s.layout.biased else 1) * (2 + rank[repr((s.d, s.fixed))])
            )
        )
        return found[:most]

    def _hazards(self) -> list[Term]:
        conditions = [] if is_asymptotic(self.target) else T.conjuncts(meaning.defined(self.target))
        conditions = [c for c in conditions if not any(s.op in _BEYOND_FLOATS for s in T.subterms(c))]
        conditions = [part for condition in conditions for part in _kinks(condition)]
        # An index out of range needs no aiming: samples hit it.
        thin = [c for c in conditions if any(s.op in ("ne", "gt", "ge", "differentiable") for s in T.subterms(c))]
        return list(dict.fromkeys(part for c in thin for part in _factors(c)))[: 4 + 12 * self.effort]

    def _climb(self, ladder: list[Shape], target: Term) -> bool:
        budget, tried = 2e7 + 1.5e8 * self.effort, list[Shape]()
        for shape in ladder:
            budget -= self._explore(shape, target)
            if self.finds.refuted:
                if shape.layout is None:
                    self._descend(shape, tried, target)
                return True
            tried.append(shape)
            if budget < 0 or (self.finds.undefined and target != self.target):
                break
        return False

    def _descend(self, shape: Shape, tried: list[Shape], target: Term) -> None:
        for _ in range(10):
            lower, best = next(smaller(shape, tried), None), self.finds.refuted
            if lower is None:
                return
            self.finds.refuted, self.patience = None, 6
            self._explore(lower, target)
            if self.finds.refuted:
                shape = lower
            else:
                self.finds.refuted = best
                tried.append(lower)

    def _explore(self, shape: Shape, target: Term) -> int:
        """Returns the work done."""
        for goal in (target, T.TRUE) if target == self.target else (target,):  # what floats cannot follow is sampled
            with suppress(Unsupported, np.linalg.LinAlgError):
                space = (RandomSpace if shape.layout else Space)(self.statement, self.premises, goal, shape)
                with suppress(Unsupported, np.linalg.LinAlgError):
                    self._search(space)
                return space.work
        return 0

    def _counts(self, space: Space) -> tuple[int, int]:
        """How many points to sample, and how many of them to move."""
        count = int(np.clip((3e5 + 7e5 * self.effort) // space.cost, 4, 300 + 700 * self.effort)) if space.size else 1
        few = int(np.clip(4e5 * (1 + self.effort) // (space.cost * (space.size + 1)), 2, 24 + 40 * self.effort))
        return count, few

    def _allowed(self, space: Space, count: int, few: int) -> Array:
        """Points that meet the assumptions, the simplest first."""
        x = sample(space, self.rng, count, self.constants, generated(self.seed) if self.effort else [])
        x = np.vstack([x, project(space, x[~space.rows(x).allowed][:few], rounds=12)]) if count > 1 else x
        x = x[space.rows(x).allowed]
        return x[np.argsort(_complexity(x), kind="stable")]

    def _search(self, space: Space) -> None:
        main, (count, few) = space.target in (self.target, T.TRUE), self._counts(space)
        if not len(x := self._allowed(space, count, few)):
            return
        if main:
            self._survey(space, x)
        if self.finds.refuted or self._harvest(space, x) or space.target == T.TRUE or not (space.size and self.deep):
            return
        for moved in self._descents(space, x, count, few, main):
            if self._harvest(space, moved):
                return
        if self.effort and main and space.shape.family == "explicit" and space.size <= 12 and not self.slow:
            for point in chain(edges.ends(space, x), edges.equalities(space, x)):
                if self._examine(space, *point) == "refuted":
                    return

    def _descents(self, space: Space, x: Array, count: int, few: int, main: bool) -> Iterator[Array]:
        best = x[np.argsort(-finite(space.rows(x).excess(), nan=-np.inf), kind="stable")]
        yield project(space, np.vstack([x[: few // 2], best[: few // 2]]), failing=True, rounds=10 if main else 30)
        if space.shape.family == "explicit" and (main or self.effort):
            generations = 40 if self.effort else 14 if space.size <= 2 and space.cost < 200 else 4
            for relative in (True, False)[: 1 + (self.effort > 0 or space.size <= 2)]:
                evolved = evolve(space, x, self.rng, generations, min(count, 200), relative)
                best = np.vstack([evolved[:1], best]) if relative else best
                yield np.vstack([evolved, project(space, evolved[:4], failing=True)])
        if self.effort and main and not self.finds.undefined and 1 < space.size <= 45 and space.cost * space.size < 2e5:
            tame = x[(np.abs(x).max(1) < 20) & ((x == 0).mean(1) < 0.5)]
            starts = 6 if space.shape.family != "explicit" else 1
            chosen = tame[self.rng.permutation(len(tame))[: starts * self.effort]]
            if space.shape.family != "explicit":
                chosen = self._spread(space, chosen if len(chosen) else x[:1])
            for start in [*chosen, *best[:1]]:
                found = polish(space, start + 1e-3 * ~space.whole * self.rng.random(space.size), 1e-7)[None]
                yield np.vstack([found, project(space, found)])

    def _spread(self, space: Space, x: Array) -> Array:
        """Worst cases are reached from points far apart with small gradients, not from points that coincide."""
        x = np.resize(x, (6 * self.effort, space.size))
        for variable, places in space.blocks.items():
            if not variable.term.type.scalar:
                x[:, places] = self.rng.normal(size=x[:, places].shape) * (0.2 if variable.kind == "function" else 1)
            else:
                x[::2, places] = space.generic[places]
        return space.inside(x)

    def _survey(self, space: Space, x: Array) -> None:
        """Ask the kernel about the simplest points, and about those at which floats have no answer."""
        rows = space.rows(x)
        lost = ~np.isfinite(rows.raw).all(0)
        first = not self.finds.cases
        self.finds.cases += int((~lost).sum()) if space.target != T.TRUE else 0
        slack = -rows.excess(relative=False)[~lost & ~rows.failing]
        if len(slack) and space.target != T.TRUE:
            self.finds.slack = min(
                max(0.0, float(slack.min())), np.inf if self.finds.slack is None else self.finds.slack
            )
        if not self.finds.instance and self.patience > 0:
            plain = x[np.argsort((x == 0).sum(1) > space.size // 2, kind="stable")][0]
            self._examine(space, *(simplest(space, plain, failing=False) or list(rounded(plain))[-1]), likely=True)
            self.patience -= not self.finds.instance
        blind = space.target == T.TRUE
        some = (3 + 12 * self.effort) // (3 if self.slow else 1) if first or blind else 1
        spread = self.rng.permutation(np.flatnonzero(lost | blind))[: some * (self.effort > 0 or blind)]
        for point in x[[*range(min(len(x), some * (first or blind))), *np.flatnonzero(lost)[:some], *spread]]:
            if not (self.finds.refuted or rows.failing.any()) and space.cost < 20_000:
                for y, texts in rounded(point):
                    if (there := space.rows(y[None])).allowed[0]:
                        self._examine(space, y, texts, suspect=blind, likely=not blind and np.isfinite(there.raw).all())
                        break

    def _harvest(self, space: Space, x: Array) -> bool:
        """Make exact the likeliest of the points that fail in floats."""
        rows = space.rows(x)
        clear = (rows.raw > 1e3 * np.abs(rows.tolerance))[rows.goal :].all(0)
        excess = finite(rows.excess())
        order = np.flatnonzero(rows.failing)
        order = order[np.lexsort((_complexity(x[order]), excess[order] < 1e-4, ~clear[order]))]
        wanted = "refuted" if space.target == self.target else "undefined"
        for k in dict.fromkeys([*order[:1], *order[np.argsort(-excess[order], kind="stable")[:1]]]):
            if self.patience <= 0:
                break
            self.patience -= 1
            self._settle(space, x[k], bool(clear[k]) and wanted == "refuted")
            if self.finds.refuted or getattr(self.finds, wanted):
                return True
        return False

    def _settle(self, space: Space, x: Array, clear: bool) -> None:
        statuses, misled = [], False
        for places in (places for places in space.blocks.values() if places.ndim == 1 and len(places) > 2):
            flat = x.copy()
            flat[places] = x[places].mean()
            flat = project(space, space.inside(flat[None]))
            x = flat[0] if space.rows(flat).failing[0] else x
        for y, texts in rounded(x):
            if space.rows(y[None]).failing[0]:
                statuses.append(self._examine(space, y, texts, suspect=True))
                misled |= statuses[-1] == "excluded" and _is_short(y)
                if statuses[-1] in ("refuted", "undefined", "allowed", "unsure"):
                    x = y
                    break
        if clear and statuses[-1:] == ["holds"]:  # an error of the floats
            return
        if statuses[-1:] == ["refuted"] and space.size > 12 and len(set(x)) <= 4:  # simple enough
            return
        with suppress(Unsupported):
            if (neat := simplest(space, x)) is not None:
                statuses.append(self._examine(space, *neat, suspect=True, better=True))
                misled |= statuses[-1] == "excluded" and _is_short(neat[0])
                if statuses[-1] == "refuted":
                    self._least_count(space, *neat)
        if clear and not misled and not {"holds", "undefined", "refuted"} & set(statuses):
            self.finds.looks_false |= self._is_credible(space, x, "excluded" in statuses)

    def _is_credible(self, space: Space, x: Array, excluded: bool) -> bool:
        """Whether to believe a failure that only floats see, at a point whose roundings may have been `excluded`."""
        given = [s for p in self.premises for s in T.subterms(p)]
        # A quadrature misses the kinks and jumps under a continuous law.
        if (
            not (self.finds.instance and _complexity(x[None])[0] < (2 if self.slow else 12) * (space.size + 1))
            or any(s.op in ("normal", "uniform", "exponential") for s in given)
            or any(_may_not_settle(s) for t in self.terms for s in T.subterms(t))
        ):
            return False
        # Floats try an assumption about every point at a few points only.
        if excluded and any(s.op == "forall" and T.domain(s.args[0]) != INTEGER for s in given):
            return False
        rows = space.rows(x[None])
        # A point that misses an assumption by r can be √r from one that meets it.
        doubt = 100 * np.sqrt(rows.residual[0]) if excluded else 0
        return bool(rows.excess()[0] > 1e-4 and rows.excess(relative=False)[0] > doubt)

    def _least_count(self, space: Space, x: Array, texts: list[str]) -> None:
        """Bisect each integer down to where the failure begins."""
        for j in np.flatnonzero(space.whole & (x > 3) & (x < 1e15)):
            lo, y = 0, x.copy()
            while x[j] - lo > 1:
                y[j] = (lo + x[j]) // 2
                lo, x[j] = (lo, y[j]) if y[j] >= space.lo[j] and space.rows(y[None]).failing[0] else (y[j], x[j])
            texts[j] = str(int(x[j]))
            self._examine(space, x, texts, better=True)

    def _examine(self, space: Space, x: Array, texts: list[str], **how: bool) -> str:
        witness = space.witness(x, texts)
        return "excluded" if witness is None else self.examine(witness, **how)

    def outcome(self, witness: Witness, rough: bool = False) -> Outcome:
        if (key := (repr(witness), rough)) not in self.examined:
            self.examined[key] = Outcome("excluded")
            with suppress(Rejected):
                self.examined[key] = examine(self.statement, witness, PRECISIONS[: 1 if rough else 3 - self.slow])
        return self.examined[key]

    def examine(self, witness: Witness, suspect: bool = False, better: bool = False, likely: bool = False) -> str:
        """Put a point to the kernel, and keep it if it shows something.

        Where the claim is `likely` to hold, a rough enclosure of its integrals is enough.
        """
        enough = likely and self.slow and self.outcome(witness, rough=True).status in ("holds", "allowed")
        status, finds = self.outcome(witness, enough).status, self.finds
        if status in ("refuted", "undefined") and (better or getattr(finds, status) is None):
            setattr(finds, status, witness)
        if status in ("refuted", "undefined", "holds", "allowed"):
            finds.instance = finds.instance or witness
        if suspect and status in ("allowed", "unsure") and witness not in finds.suspects:
            finds.suspects.append(witness)
        return status


def _is_short(x: Array) -> bool:
    """If the kernel excludes a point of so few digits, rounding is not the cause: floats misjudge an assumption."""
    return all(decimal(c, 6)[1] == c for c in x)


def _may_not_settle(t: Term) -> bool:
    """A quadrature does not converge on a wave that goes on for ever, or that quickens without end."""
    waves = [s for s in T.subterms(t) if s.op in ("sin", "cos", "tan") and s.loose] if t.op == "integral" else []
    quickening = any(s.op in ("div", "log", "pow") and s.loose for wave in waves for s in T.subterms(wave))
    return bool(waves) and (quickening or not all(end.type.scalar for end in t.args[1:]))


def _kinks(condition: Term) -> list[Term]:
    """A derivative can be missing only where a side condition of the chain rule fails."""
    if condition.op != "differentiable" or condition.args[0].op != "lambda":
        return [condition]
    function, at = condition.args
    with suppress(IllTyped):
        sides = T.conjuncts(differential(function, at, at)[0])
        inside = [s for side in sides for s in T.subterms(side) if s.op == "ne" and not s.loose]
        return list(dict.fromkeys([*inside, *sides]))
    return [condition]


def _factors(condition: Term) -> list[Term]:
    """A product or power vanishes where a factor does, which is a simple root."""
    t = condition.args[0] if condition.op == "ne" and condition.args[1] == T.ZERO else T.ZERO
    if t.op not in ("mul", "div", "pow", "abs", "sqrt", "neg", "norm"):
        return [condition]
    factors = [a for a in t.args[: 1 + (t.op == "mul")] if a.free]
    return [part for a in factors for part in _factors(T.ne(a, T.zero(a.type)))]


def _complexity(x: Array) -> Array:
    return (np.abs(np.log(np.where(x == 0, 1, np.abs(x)))) + 0.1 * (x != 0) + 0.05 * (x < 0) + (x % 0.5 != 0)).sum(1)
