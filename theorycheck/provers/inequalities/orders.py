"""That some constant makes a bound between positive quantities hold. In logarithms this is linear arithmetic.

A sum is as large as its largest term, but for a factor. The constant is a high power of all that is fixed.
"""

from __future__ import annotations

from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import REAL
from theorycheck.provers.algebra import relations
from theorycheck.provers.algebra.existence import at_values
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, QUICK, SIDE, Context
from theorycheck.provers.core.methods import INEQUALITIES
from theorycheck.provers.core.samples import is_numeric
from theorycheck.provers.core.tactics import cite, closed_subterms, congruence, detach, follows, split
from theorycheck.provers.facts.gatherer import Ground
from theorycheck.provers.inequalities.logarithms import Logarithms, log

POWER = 200


def is_inside(ctx: Context, goal: Term) -> bool:
    return ctx.latest == steps.ORDERS and any(s.op == "exp" and _is_bound(s) for s in T.subterms(goal))


def _is_bound(t: Term) -> bool:
    return any(s == T.num(POWER) for s in T.subterms(t))


def in_orders(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    inner = ctx.inner(steps.LOGARITHMS)
    logs = Logarithms(inner)
    if logs.compare(*goal.args) is None:
        return inner.prove(goal, PLAIN) if T.ZERO in goal.args else None
    given = [*inner.assume(make("not", goal)), *ctx.focus()]
    for known in given:
        if known.formula.op == "eq" and all(side.type.scalar and logs.positive(side) for side in known.formula.args):
            logs.facts.append(detach(congruence(log(known.formula.args[0]), *known.formula.args), known))
        else:
            logs.learn(known)
    sizes = (s for s in closed_subterms(goal) if s.op == "abs")
    logs.facts += [part for s in sizes for part in split(cite("absolute_value", s.args[0]))[:3]]
    logs.facts += [t for t in ctx.facts.values() if len(t.formula.free) == 1 and scalar_relation(t.formula)]
    ground = Ground(inner, SIDE)
    for fact in logs.facts:
        ground.absurd = ground.absurd or (follows(T.FALSE, fact) if normal(fact.formula) == T.FALSE else None)
        if normal(fact.formula) != T.TRUE:
            (ground.units if scalar_relation(fact.formula) else ground.clauses)[normal(fact.formula)] = fact
    return relations.finish(ground, goal, relations.refute(ground, PLAIN))


def _opened(goal: Term) -> tuple[list[Term], list[Term], Term]:
    """The constants that are sought, the variables beneath them, and the formula without quantifiers."""
    sought, ranging = list[Term](), list[Term]()

    def visit(t: Term) -> Term:
        if t.op in ("exists", "forall"):
            x, body = T.opened(t.args[0], goal, *sought, *ranging)
            (sought if t.op == "exists" and not ranging else ranging).append(x)
            return visit(body)
        return T.rebuild(t, map(visit, t.args)) if t.op in ("and", "implies") else t

    body = visit(goal)
    return sought, ranging, body


def has_parameters(ctx: Context, goal: Term) -> bool:
    """Without them, the search finds a constant that is worth showing."""
    return bool(goal.free)


def by_orders(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    sought, ranging, body = _opened(goal)
    if not ranging or not is_numeric(body) or any(c.type != REAL for c in sought):
        return None
    bounds = [s for s in T.subterms(body) if s.op in INEQUALITIES and s.free & {*sought} and s.free & {*ranging}]
    larger = {c for s in bounds for c in s.args[s.op in ("le", "lt")].free}
    if not bounds:
        return None
    fixed = [s for s in closed_subterms(body) if s.type.scalar and s.free <= goal.free]
    fixed = [s for s in dict.fromkeys([T.num(2), *fixed]) if normal(s) not in (T.ZERO, T.ONE) and s.op != "floor"]
    size = sum((make("abs", log(s)) for s in fixed[1:]), make("abs", log(fixed[0])))
    exponents = [s.args[1] for s in T.subterms(body) if s.op == "pow" and s.args[1].free and s.args[1] in fixed]
    size = POWER * size * sum((make("abs", e) for e in dict.fromkeys(exponents)), T.ONE)
    values = [make("exp", size if c in larger else -size) for c in sought]
    return at_values(ctx.inner(steps.ORDERS), goal, values, QUICK)
