"""Refutes a set of relations between numbers: by a combination that a reader can redo, or else by z3."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.oracle import METHODS
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import FALSE, Term, negation
from theorycheck.provers.algebra import squares
from theorycheck.provers.core.context import PLAIN, QUICK, SIDE, THOROUGH, Budget, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import is_numeric, plausible
from theorycheck.provers.core.tactics import antisymmetry, closed_subterms, follows, pushed
from theorycheck.provers.facts import derivatives, signs
from theorycheck.provers.facts.gatherer import Ground
from theorycheck.provers.solvers import smt
from theorycheck.provers.solvers.combinations import contradiction

_STEPS = {SIDE: 8_000, PLAIN: 30_000, QUICK: 60_000, THOROUGH: 600_000}


def combine(theorems: Sequence[Theorem], seeds: Sequence[int], sizes: Sequence[int], budget: Budget) -> Theorem | None:
    found = contradiction([t.formula for t in theorems], seeds, sizes, budget)
    used = set(T.conjuncts(negation(found.formula))) if found else ()
    return found and follows(FALSE, found, *(t for t in theorems if t.formula in used))


def _by_cases(theorems: Sequence[Theorem], sizes: Sequence[int], budget: Budget) -> Theorem | None:
    """Refute each way in which the clauses could hold."""
    numbers: dict[Term, int] = {}
    problem = logic.clauses([normal(t.formula) for t in theorems], numbers)
    forced = {n for clause in problem if len(clause) == 1 for n in clause}
    learnt = [
        antisymmetry(*t.args) for t, n in numbers.items() if t.op == "eq" and scalar_relation(t) and n not in forced
    ]
    problem += logic.clauses([normal(t.formula) for t in learnt], numbers)
    while (model := logic.model(problem)) is not None:
        atoms = {n: t for t, n in numbers.items() if scalar_relation(t)}
        case = [atoms[n] if n > 0 else negation(atoms[-n]) for n in model if abs(n) in atoms]
        found = contradiction(case, range(len(case)), sizes, budget) if case and len(learnt) < 40 else None
        if found is None:
            return None
        learnt.append(found)
        problem += logic.clauses([normal(found.formula)], numbers)
    return follows(FALSE, *theorems, *learnt)


def _readable(core: list[Theorem], effort: int, ctx: Context) -> Theorem | None:
    found = ctx.within(400, lambda: _by_cases(core, (80, 400), ctx.budget))
    units = [t for t in core if scalar_relation(t.formula)]
    return found or (ctx.within(600, lambda: squares.refute(units, ctx, effort)) if effort > SIDE else None)


def _combined(units: Sequence[Theorem], seeds: Sequence[int], sizes: tuple[int, ...], budget: Budget) -> Theorem | None:
    denied = units[seeds[0]] if len(seeds) == 1 else None
    if denied is None or denied.formula.op != "ne":
        return combine(units, seeds, sizes, budget) if units else None
    found = signs.from_relations(T.eq(*denied.formula.args), [u for u in units if u is not denied], sizes, budget)
    return found and follows(FALSE, found, denied)


def refute(ground: Ground, effort: int, last: bool = True) -> Theorem | None:
    """`false`, from what has been gathered. Costly methods are tried only if this is the `last` attempt."""
    if ground.absurd:
        return ground.absurd
    ctx, budget = ground.ctx, ground.ctx.budget
    units = list(ground.units.values())
    seeds = [k for k, key in enumerate(ground.units) if key in ground.seeds] or range(len(units))
    facts = [*units, *ground.clauses.values()]
    if logic.model(logic.clauses([normal(t.formula) for t in facts], {})) is None:
        return _by_cases(smt.ask(facts, "", _STEPS[THOROUGH], budget, linear=True)[1], (), budget)
    if found := _combined(units, seeds, (60,) if effort == SIDE else (20, 80), budget):
        return found
    answer, core = smt.ask(facts, "", _STEPS[effort], budget) if ground.clauses or effort > SIDE else ("sat", [])
    # Where z3 has a point that meets the facts, no longer combination can contradict them.
    if answer != "sat" and effort > SIDE and (found := _combined(units, seeds, (350,), budget)):
        return found
    if answer == "unsat":
        return _readable(core, effort, ctx) or smt.trusted(core, 4 * _STEPS[effort])
    if answer == "sat" or effort == SIDE:
        return None
    if effort == THOROUGH and (found := combine(units, seeds, (1200,), budget)):
        return found
    if effort > PLAIN and (found := squares.refute(units, ctx, effort)):
        return found
    if last and smt.ask(facts, METHODS[1], _STEPS[effort], budget)[0] == "unsat":
        return smt.trusted(facts, _STEPS[effort], METHODS[1:])
    return None


def denying(ctx: Context, goal: Term, effort: int) -> Ground:
    """What bears on the goal, with its denial assumed."""
    inner, denial = ctx.inner(), T.make("not", goal)
    ground = Ground(inner, effort)
    for equation in derivatives.through_known(ctx, goal):
        ground.substitute(equation, derivative=True)
    squared = [s for s in closed_subterms(goal) if s.op == "norm" and any(a.op == "sum" for a in T.subterms(s))]
    return ground.start(inner.assume(denial), [t for s in squared for t in terms_of(T.ge(s, 0))])


def finish(ground: Ground, goal: Term, absurd: Theorem | None) -> Theorem | None:
    closed = ground.ctx.close(absurd)
    return closed and follows(goal, closed)


def as_stated(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """From the known relations alone. Many a line of a written proof needs no fact about its terms."""
    if not ctx.background or scalar_relation(goal) is None:
        return None
    relations = {key: theorem for key, theorem in ctx.facts.items() if scalar_relation(theorem.formula)}
    cited = [theorem for key, theorem in relations.items() if key not in ctx.background]
    reach = signs.variables(goal).union(*(signs.variables(theorem.formula) for theorem in cited))
    others = [t for key, t in relations.items() if key in ctx.background and signs.variables(t.formula) <= reach]
    units = [*cited, *(t for t in others if signs.is_small(t.formula))]
    return signs.from_relations(goal, units, (12,), ctx.budget) if units else None


def directly(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """From the facts about each term of the goal on its own."""
    ground = denying(ctx, goal, effort)
    return finish(ground, goal, ground.absurd or _factored(ground) or refute(ground, min(effort, PLAIN), last=False))


def at_a_glance(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    return directly(ctx, goal, SIDE)


def is_hopeless(ctx: Context, goal: Term) -> bool:
    """Whether this is a subgoal, and fails at a point that meets the facts."""
    return bool(ctx.path) and plausible(ctx, goal) is False


def _factored(ground: Ground) -> Theorem | None:
    for key in [key for key in ground.units if key in ground.seeds][:2]:
        denied = ground.units.pop(key)
        found = signs.by_factors(negation(denied.formula), ground.evident)
        ground.units[key] = denied
        if found is not None:
            return follows(FALSE, found, denied)
    return None


def by_comparison(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """With the facts that compare terms too: tangents, monotonicity, Cauchy–Schwarz."""
    ground = denying(ctx, goal, effort)
    tried = 0 if effort > PLAIN else len(ground.units) + len(ground.clauses)
    for level in (0, 1, 2)[effort < THOROUGH : 2 + (effort > PLAIN)]:
        if level:
            ground.widen(level)
        size = len(ground.units) + len(ground.clauses) + len(ground.terms)
        if (size != tried or ground.absurd) and (found := refute(ground, effort)):
            return finish(ground, goal, found)
        tried = size
    return None


def by_tangents(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """A tangent or two is a shorter proof than a derivative, so it is tried briefly first."""
    curved = is_numeric(goal) and any(t.op in ("exp", "log") for t in T.subterms(goal))
    return by_comparison(ctx, goal, PLAIN) if curved else None


def by_denying_one(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Most methods need a goal, so each of the longer assumptions is made the one to refute."""
    stated = [t for t in ctx.focus() if t.formula.op in ("le", "lt", "ge", "gt") and t.formula.size > 3]
    for known in sorted(stated, key=lambda t: -t.formula.size)[:3]:
        inner = ctx.inner()
        del inner.facts[normal(known.formula)]
        if found := inner.within(350, partial(inner.prove, pushed(negation(known.formula)), effort)):
            return follows(goal, found, known)
    return None
