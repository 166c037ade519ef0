"""Linear relations between integers, by branch and bound."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.ring import normal, tightened
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import FALSE, Term, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.algebra.orthants import is_linear
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.algebra.relations import combine
from theorycheck.provers.core.context import Budget, Context
from theorycheck.provers.core.samples import is_numeric
from theorycheck.provers.core.tactics import antisymmetry, by_contradiction, follows, split
from theorycheck.provers.facts.signs import from_relations

MAX_BRANCHINGS = 14  # one inside another


def _is_linear(formula: Term) -> bool:
    if formula.op in ("and", "or", "not", "implies"):
        return all(map(_is_linear, formula.args))
    found = scalar_relation(formula) if is_numeric(formula) else None
    return found is not None and is_linear(found[0]) and all(a.op == "var" for a in P.atoms(found[0]))


def is_concerned(ctx: Context, goal: Term) -> bool:
    facts = [t.formula for t in ctx.focus()]
    whole = any(x.type == INTEGER for f in (goal, *facts) for x in f.free)
    return whole and (goal == FALSE or _is_linear(goal)) and all(map(_is_linear, facts))


def _fraction(relations: Sequence[Theorem]) -> tuple[Term, int] | None:
    """An integer that is none at a point of the relaxation, and the whole number below its value."""
    from scipy.optimize import linprog

    polys = [tightened(*read(t))[0] for t in relations]
    atoms = list(dict.fromkeys(a for p in polys for a in P.atoms(p)))
    rows = np.array([[float(p.get(m, 0)) for m in (*(((a.digest, 1),) for a in atoms), ())] for p in polys])
    found = linprog(np.zeros(len(atoms)), -rows[:, :-1], rows[:, -1], bounds=(None, None)) if atoms else None
    values = zip(atoms, found.x, strict=True) if found is not None and found.success else ()
    return next(((a, math.floor(v)) for a, v in values if a.type == INTEGER and abs(v - round(v)) > 1e-7), None)


def _refuted(relations: list[Theorem], rest: list[Theorem], depth: int, budget: Budget) -> Theorem | None:
    """`rest` has the facts that are not yet inequalities."""
    budget.spend(3)
    reasons: list[Theorem] = []
    if rest:
        first, *rest = rest
        formula = first.formula
        if normal(formula) in (T.TRUE, FALSE):
            return follows(FALSE, first) if normal(formula) == FALSE else _refuted(relations, rest, depth, budget)
        if formula.op == "eq":
            both = [from_relations(side(*formula.args), [first], (), budget) for side in (T.le, T.ge)]
            return _refuted(relations, [*filter(None, both), *rest], depth, budget)
        if formula.op in ("le", "lt", "ge", "gt"):
            return _refuted([*relations, first], rest, depth, budget)
        if formula.op == "ne":
            cases, reasons = [T.lt(*formula.args), T.gt(*formula.args)], [first, antisymmetry(*formula.args)]
        else:
            cases, reasons = [formula.args[0] if formula.op == "or" else make("not", formula.args[0])], [first]
            cases.append(formula.args[1])
    elif logic.model(logic.clauses([normal(t.formula) for t in relations], {})) is None:
        return follows(FALSE, *relations)
    elif found := combine(relations, range(len(relations)), (), budget):
        return found
    elif depth < MAX_BRANCHINGS and (branch := _fraction(relations)):
        cases = [T.le(*branch), T.gt(*branch)]
    else:
        return None
    for case in cases:
        if (found := _refuted(relations, [*split(logic.assume(case)), *rest], depth + 1, budget)) is None:
            return None
        reasons.append(logic.discharge(case, found))
    return follows(FALSE, *reasons)


def by_branching(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    denial = make("not", goal)
    absurd = _refuted([], [*ctx.focus(), *split(logic.assume(denial))], 0, ctx.budget)
    return absurd and by_contradiction(goal, denial, absurd)
