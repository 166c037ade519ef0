"""An inequality that holds at one point goes on holding while the derivative of its slack keeps the right sign."""

from __future__ import annotations

from collections.abc import Iterator

from theorycheck.kernel import logic
from theorycheck.kernel import polynomial as P
from theorycheck.kernel.arithmetic import scalar_relation
from theorycheck.kernel.ring import normal, poly
from theorycheck.kernel.theorem import Theorem
from theorycheck.language import terms as T
from theorycheck.language.terms import Term, lam, make
from theorycheck.language.types import REAL
from theorycheck.provers.context import PLAIN, QUICK, SIDE, THOROUGH, Context
from theorycheck.provers.matching import is_unknown, terms_of
from theorycheck.provers.tactics import cite, congruence, follows, slack

_CURVED = ("exp", "log", "pow", "sin", "cos", "atan", "apply", "diff", "integral")


def bounds_on(ctx: Context, x: Term) -> Iterator[tuple[Term, int]]:
    """Each known bound on x, with 1 for a lower bound and -1 for an upper."""
    for theorem in reversed(ctx.facts.values()):
        found = scalar_relation(theorem.formula) if x in theorem.formula.free else None
        if found is not None and found[1] in ("ge", "gt"):
            rest = dict(found[0])
            c = rest.pop(((x.digest, 1),), 0)
            if c and not any(x in a.free for a in P.atoms(rest)):
                yield P.to_term(P.scale(rest, -1 / c)), 1 if c > 0 else -1


def _variables(goal: Term) -> list[Term]:
    """The real variables inside a function that algebra cannot see through."""
    inside = [v for t in terms_of(goal) if t.op in _CURVED for v in sorted(t.free, key=lambda v: v.digest)]
    calls = [t.args[1] for t in terms_of(goal) if t.op in ("apply", "diff") and t.args[1].op == "var"]
    return [v for v in dict.fromkeys([*calls, *inside]) if v.type == REAL]


def _anchors(ctx: Context, x: Term, goal: Term) -> list[Term]:
    """Points to start from: where the slack is plainly 0 first, then the ends of the range."""
    others = [v for v in sorted(goal.free, key=lambda v: v.digest) if v.type == REAL and v != x]
    arguments = [t.args[1] for t in terms_of(goal) if t.op in ("apply", "diff") and t.args[1].type.scalar]
    ends = [end for end, _ in bounds_on(ctx, x)]
    points = [p for p in dict.fromkeys(map(normal, [*arguments, *others, T.ZERO, T.ONE, *ends])) if x not in p.free]
    tight = [p for p in points if _vanishes(T.substitute(slack(goal), {x: p}))]
    return list(dict.fromkeys([*tight, *ends[:3]]))[:4]


def _vanishes(t: Term) -> bool:
    """Whether a term is 0 wherever it has a value, as far as cancelling shows."""
    from theorycheck.provers.signs import quotient

    ones = {s: T.ZERO for s in terms_of(T.eq(t, 0)) if s.op == "log" and quotient(poly(s.args[0] - 1))[0] == {}}
    return quotient(poly(T.replace(normal(t), ones)))[0] == {}


def along(ctx: Context, goal: Term, x: Term, anchor: Term, direction: int, effort: int) -> Theorem | None:
    """The goal, for x on one side of the anchor: on its right if `direction` is 1."""
    f = lam(x, slack(goal))
    a, b = (anchor, x) if direction > 0 else (x, anchor)
    inner = ctx.inner("monotone")
    inner.assume(T.lt(a, b))
    mean = inner.use(cite("mean_value", f, a, b), PLAIN)
    if mean is None:
        return None
    s = inner.fresh("s", REAL)
    low, high, equation = [follows(part, th) for th in [inner.obtain(mean, s)] for part in T.conjuncts(th.formula)]
    inner.add(low)
    inner.add(high)
    slope = make("diff", f, s)
    for strict in (False, True)[: 1 + (goal.op in ("lt", "gt"))]:
        wanted = T.eq(slope, 0) if goal.op == "eq" else (T.gt if strict else T.ge)(direction * slope, 0)
        start = (
            T.eq(f(anchor), 0)
            if goal.op == "eq"
            else (T.gt if goal.op in ("lt", "gt") and not strict else T.ge)(f(anchor), 0)
        )
        first = inner.prove(start, QUICK)
        sign = first and _slope(inner, wanted, slope, effort)
        if first and sign:
            # The last step is algebra in three unknowns, whatever they stand for.
            p, q, r, u, v = (T.var(f"#{name}") for name in "pqruv")
            values = {p: f(anchor), q: f(x), r: slope, u: a, v: b}
            general = T.conj(T.lt(u, v), T.eq(direction * (q - p), (v - u) * r), T.rebuild(start, [p, T.ZERO]))
            general = T.conj(general, T.rebuild(wanted, [r if goal.op == "eq" else direction * r, T.ZERO]))
            kind = {"lt": "gt", "le": "ge"}.get(goal.op, goal.op)
            step = instance(ctx, T.implies(general, make(kind, q, 0)), values)
            return (
                inner.close(follows(goal, step, equation, first, sign, inner.facts[normal(T.lt(a, b))]))
                if normal(T.lt(a, b)) in inner.facts
                else None
            )
    return None


def instance(ctx: Context, formula: Term, values: dict[Term, Term]) -> Theorem:
    """An instance of a formula that is true by plain algebra."""
    theorem = Context(ctx.solver, ctx.budget).prove(formula, PLAIN)
    assert theorem is not None, formula
    for variable in reversed(values):
        theorem = logic.generalize(variable, theorem)
    for value in values.values():
        theorem = logic.specialize(theorem, value)
    return theorem


def _slope(ctx: Context, wanted: Term, slope: Term, effort: int) -> Theorem | None:
    """The sign of a derivative. Written out, it can be differentiated in turn."""
    from theorycheck.provers.derivatives import derivative

    if any(t.op in ("apply", "integral") for t in terms_of(wanted) if slope.args[1] in t.free) or any(
        s.op == "apply" and s.args[1].loose for s in T.subterms(slope)
    ):
        return ctx.prove(wanted, min(effort, QUICK))
    known = derivative(ctx, *slope.args, PLAIN)
    if known is None:
        return None
    step = congruence(wanted, slope, normal(known.formula.args[1].args[1]))
    found = ctx.prove(step.formula.args[1].args[1], effort)
    return found and follows(wanted, found, step, known)


def by_derivative(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    depth = ctx.path.count("monotone")
    if (
        goal.op not in ("lt", "le", "gt", "ge", "eq")
        or not goal.args[0].type.scalar
        or depth > (4 if effort == THOROUGH else 1)
    ):
        return None
    variables = _variables(goal)
    for x in variables[:3] if not depth else [v for v in variables if v.data.startswith("s")][-1:]:
        for anchor in _anchors(ctx, x, goal):
            cases = []
            for direction, side in ((0, T.eq(x, anchor)), (1, T.lt(anchor, x)), (-1, T.lt(x, anchor))):
                found = ctx.prove(T.negation(side), SIDE)
                if found is None and direction:
                    found = along(ctx, goal, x, anchor, direction, effort)
                elif found is None:
                    step = congruence(goal, x, anchor)
                    inner = ctx.inner("monotone")
                    inner.add(logic.assume(side), background=True)
                    there = inner.prove(step.formula.args[1].args[1], QUICK)
                    found = there and logic.discharge(side, follows(goal, there, step, logic.assume(side)))
                if found is None:
                    break
                cases.append(found)
            else:
                order = instance(
                    ctx, T.disj(T.eq(u := T.var("#u"), v := T.var("#v")), T.lt(u, v), T.lt(v, u)), {u: x, v: anchor}
                )
                return follows(goal, order, *cases)
    return None


def as_cited(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Differentiate at once where a fact in focus bounds a derivative everywhere, and the goal has none."""
    bounds = (t.formula for t in ctx.focus() if t.formula.op == "forall")
    if any(s.op == "diff" for s in T.subterms(goal)) or "monotone" in ctx.path:
        return None
    written_out = any(s.op == "diff" and not is_unknown(s.args[0]) for f in bounds for s in T.subterms(f))
    return by_derivative(ctx, goal, effort) if written_out else None
