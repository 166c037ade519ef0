"""Changes of variable: u = √x for a linear radicand, which includes Ravi's under roots, and u = 1/x."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice

from flint import fmpq_mat

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import REAL
from theorycheck.provers.algebra.orthants import is_linear
from theorycheck.provers.algebra.positivity import order
from theorycheck.provers.core import points, steps
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.generalising import in_general
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import bounds_on, is_numeric
from theorycheck.provers.core.tactics import follows
from theorycheck.provers.facts.signs import quotient

Change = dict[Term, Term]


def _conditions(ctx: Context, u: Term, value: Term) -> Iterator[tuple[Term, Theorem]]:
    """The sign of a new variable, and the images of the ends of the old one's range."""
    ends = [T.ZERO]
    for x in value.free if len(value.free) == 1 else ():
        ends += [normal(T.substitute(value, {x: end})) for end, _ in bounds_on(ctx, x) if not end.free]
    for end in dict.fromkeys(ends):
        for relation in (T.gt, T.lt, T.ge, T.le):
            if found := ctx.inner(steps.CONDITION).prove(relation(value, end), SIDE if end == T.ZERO else PLAIN):
                yield relation(u, end), found
                break


def _changed(ctx: Context, goal: Term, new: Change, old: Change, effort: int) -> Theorem | None:
    """`new` has the new variables in terms of the old, and `old` the reverse."""
    facts = points.explicit_facts(ctx, goal)
    conditions = dict(pair for u, value in new.items() for pair in _conditions(ctx, u, value))
    whole = T.implies(T.conj(*(t.formula for t in facts), *conditions), goal)
    names = {s: u for u, value in new.items() for s in T.subterms(whole) if s.args and normal(s) == normal(value)}
    template = T.replace(whole, names)
    if template.op != "implies":
        return None
    premise, conclusion = T.substitute(template, old).args
    found = in_general(ctx, steps.VARIABLE, [premise], conclusion, new, effort)
    current = {x: T.substitute(value, new) for x, value in old.items()} | new
    for x in old:
        if found is None or (same := ctx.inner(steps.CONDITION).prove(T.eq(current[x], x), PLAIN)) is None:
            return None
        hole = T.fresh("hole", REAL, whole, template)
        step = logic.rewrite(T.lam(hole, T.substitute(template, current | {x: hole})), current[x], x)
        found = follows(step.formula.args[1].args[1], step, same, found)
        current[x] = x
    return found and follows(goal, found, *facts, *conditions.values())


def _solved(forms: tuple[Term, ...], powers: list[Term], variables: list[Term]) -> Change | None:
    """The variables for which the linear forms equal the powers."""
    polys = [poly(form) for form in forms]
    rows = [
        [*(p.get(((x.digest, 1),), 0) for x in variables), p.get((), 0), *(-int(j == k) for j in range(len(forms)))]
        for k, p in enumerate(polys)
    ]
    found, columns = {}, [*variables, T.ONE, *powers]
    for row in fmpq_mat(rows).rref()[0].tolist():
        if (pivot := next(k for k, c in enumerate(row) if c)) >= len(variables):
            return None
        rest = (P.scale(poly(column), -c) for column, c in zip(columns[pivot + 1 :], row[pivot + 1 :], strict=True))
        found[variables[pivot]] = P.to_term(P.add(*rest))
    return found


def _linear_factors(ctx: Context, root: Term) -> list[Term]:
    """Those of the radicand, if it has no others."""
    p = poly(root.args[0])
    factors = [p] if is_linear(p) and all(a.op == "var" for a in P.atoms(p)) else [f for f, _ in quotient(p)[1]]
    plain = all(is_linear(f) and all(a.op == "var" and a.type == REAL for a in P.atoms(f)) for f in factors)
    forms = [P.to_term(f) for f in factors] if plain else []
    return forms if all(ctx.prove(T.ge(form, 0), SIDE) for form in forms) else []


def has_roots_and_calls(ctx: Context, goal: Term) -> bool:
    """Derivatives would pile up the roots of several variables."""
    terms = [t for t in terms_of(goal) if t.free] if is_numeric(goal) else []
    return sum(bool(order(t)) and t.args[0].op == "var" for t in terms) > 1 and any(t.op == "log" for t in terms)


def under_roots(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Of the linear radicands, those become powers of which the others are sums."""
    roots = [t for t in terms_of(goal) if t.free and order(t)] if is_numeric(goal) else []
    own = {root: forms for root in roots if (forms := _linear_factors(ctx, root))}
    forms, k = list(dict.fromkeys(form for each in own.values() for form in each)), math.lcm(*map(order, own))
    variables = points.variables(*forms)
    for size in range(min(len(forms), len(variables)), 0, -1):
        names = [ctx.inner().fresh(f"u{j + 1}", REAL, goal) for j in range(size)]
        changes = ((c, _solved(c, [u**k for u in names], variables)) for c in islice(combinations(forms, size), 40))
        if choices := [(chosen, old) for chosen, old in changes if old]:
            chosen, old = min(choices, key=lambda c: sum(min(poly(T.substitute(f, c[1])).values()) < 0 for f in forms))
            new = {u: normal(form ** Fraction(1, k)) for u, form in zip(names, chosen, strict=True)}
            return _changed(ctx, goal, new, old, effort)
    return None


def by_reciprocal(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Where 1/x is the argument of a function, u = 1/x brings infinity to 0."""
    calls = [t for t in terms_of(goal) if t.args and t.op != "div"] if is_numeric(goal) else []
    for x in points.variables(*calls):
        inverted = any(1 / x in P.atoms(poly(t.args[0])) for t in calls)
        if inverted and x.type == REAL and ctx.prove(T.gt(x, 0), SIDE):
            u = ctx.inner().fresh("u", REAL, goal)
            return _changed(ctx, goal, {u: 1 / x}, {x: 1 / u}, effort)
    return None
