"""An inequality that holds at one point goes on holding while the derivative of its slack keeps the right sign."""

from __future__ import annotations

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.calculus import differential
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.operators import TRANSCENDENTAL
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import FOLDS, REAL
from theorycheck.provers.core import notes, steps
from theorycheck.provers.core.context import PLAIN, QUICK, SIDE, Context
from theorycheck.provers.core.matching import is_unknown, terms_of
from theorycheck.provers.core.polynomials import by_monomials
from theorycheck.provers.core.samples import bounds_on, estimate, is_numeric, plausible
from theorycheck.provers.core.tactics import cite, congruence, follows, slack
from theorycheck.provers.facts.derivatives import derivative
from theorycheck.provers.facts.signs import quotient

_CURVED = (*TRANSCENDENTAL, "pow", "apply", "diff", "integral")


def curved(goal: Term) -> list[Term]:
    """The variables inside a function that algebra cannot see through, in the order written."""
    inside = {v for t in terms_of(goal) if t.op in _CURVED for v in t.free}
    calls = {t.args[1] for t in terms_of(goal) if t.op in ("apply", "diff")}
    return sorted((v for v in T.subterms(goal) if v in inside and v.type.scalar), key=lambda v: v not in calls)


def zeros(t: Term, x: Term) -> list[Term]:
    """Where a factor of the term vanishes, if x occurs in it through one monomial that can be inverted."""
    found = []
    for factor, power in quotient(poly(t))[1]:
        groups = by_monomials(factor, lambda a: x in a.free)
        if power > 0 and len(groups) == 2:
            (low, a), (high, b) = sorted(groups.items(), key=lambda group: len(group[0]))
            ratio = P.times(high, P.raised(low, -1))
            found += _solved(ratio, -P.to_term(a) / P.to_term(b), x)
    return found


def _solved(m: P.Monomial, value: Term, x: Term) -> list[Term]:
    """x, from monomial = value."""
    atoms = [P.ATOMS[key] for key, _ in m]
    if all(a.op == "exp" for a in atoms):
        exponent = sum((e * a.args[0] for a, (_, e) in zip(atoms, m, strict=True)), T.ZERO)
        return zeros(exponent - make("log", value), x)
    if len(m) != 1:
        return []
    a, value = atoms[0], value if m[0][1] == 1 else value ** (1 / T.num(m[0][1]))
    if a == x:
        return [normal(value)]
    if a.op == "pow" and x not in a.args[1].free:
        return zeros(a.args[0] - value ** (1 / a.args[1]), x)
    return zeros(a.args[0] - (make("exp", value) if a.op == "log" else value**2), x) if a.op in ("log", "sqrt") else []


def anchors(ctx: Context, x: Term, goal: Term) -> list[Term]:
    """Points to start from: where the slack is plainly 0, where its derivative is, and the ends of the range."""
    others = [v for v in T.subterms(goal) if v.op == "var" and v.type == REAL]
    arguments = [t.args[1] for t in terms_of(goal) if t.op in ("apply", "diff") and t.args[1].type.scalar]
    ends = [end for end, _ in bounds_on(ctx, x)]
    guesses = [*arguments, *others, T.ZERO, T.ONE, T.ONE / 2, *ends]
    points = [p for p in dict.fromkeys(map(normal, guesses)) if x not in p.free]
    tight = [p for p in points if _vanishes(T.substitute(slack(goal), {x: p}))]
    critical = zeros(differential(lam(x, slack(goal)), x, T.ONE)[1], x) if is_numeric(goal) else []
    return list(dict.fromkeys([*tight, *critical, *ends[:4]]))[: 7 if is_numeric(goal) else 4]


def _vanishes(t: Term) -> bool:
    """Whether a term is 0 wherever it has a value, as far as cancelling or floats show."""
    if not t.free and is_numeric(t):
        return bool(abs(estimate(t, {})[0]) < 1e-13)
    ones = {s: T.ZERO for s in terms_of(T.eq(t, 0)) if s.op == "log" and quotient(poly(s.args[0] - 1))[0] == {}}
    return quotient(poly(T.replace(normal(t), ones)))[0] == {}


def _signed(goal: Term, slope: Term, direction: int, strict: bool) -> Term:
    return T.eq(slope, 0) if goal.op == "eq" else (T.gt if strict else T.ge)(direction * slope, 0)


def _promising(ctx: Context, goal: Term, x: Term, anchor: Term) -> bool:
    """Whether floats see the goal hold at the anchor, and the right slope on both sides."""
    inner = ctx.inner()
    s = inner.fresh("s", REAL, goal)
    slope = differential(lam(x, slack(goal)), s, T.ONE)[1]
    for direction, (a, b) in ((1, (anchor, x)), (-1, (x, anchor))):
        side = inner.inner()
        side.assume(T.conj(T.lt(a, b), T.lt(a, s), T.lt(s, b)))
        if plausible(side, _signed(goal, slope, direction, False)) is False:
            return False
    return plausible(ctx, T.substitute(goal, {x: anchor})) is not False or goal.op in ("lt", "gt")


def along(ctx: Context, goal: Term, x: Term, anchor: Term, direction: int, effort: int) -> Theorem | None:
    """The goal, for x on one side of the anchor: on its right if `direction` is 1."""
    f = lam(x, slack(goal))
    a, b = (anchor, x) if direction > 0 else (x, anchor)
    inner = ctx.inner(steps.MONOTONE)
    inner.assume(T.lt(a, b))
    mean = inner.use(cite("mean_value", f, a, b), PLAIN)
    if mean is None:
        return None
    s = inner.fresh("s", REAL)
    point = inner.obtain(mean, s)
    inner.add(follows(T.conj(T.lt(a, s), T.lt(s, b)), point))
    slope, kind = make("diff", f, s), {"lt": "gt", "le": "ge"}.get(goal.op, goal.op)
    for strict in (False, True)[: 1 + (kind == "gt")]:
        start = "ge" if strict else kind
        first = inner.prove(make(start, f(anchor), 0), QUICK)
        sign = first and _slope(
            inner.inner(steps.along(s.data)), _signed(goal, slope, direction, strict), slope, effort
        )
        if first and sign:
            # The last step is algebra in five unknowns, whatever they stand for.
            p, q, r, u, v = (T.var(f"#{name}") for name in "pqruv")
            given = [
                T.lt(u, v),
                T.eq(direction * (q - p), (v - u) * r),
                make(start, p, 0),
                _signed(goal, r, direction, strict),
            ]
            values = {p: f(anchor), q: f(x), r: slope, u: a, v: b}
            step = instance(ctx, T.implies(T.conj(*given), make(kind, q, 0)), values)
            found = inner.close(follows(goal, step, point, first, sign, logic.assume(T.lt(a, b))))
            return notes.shaped(found, notes.Slope(goal, x, anchor, direction, s, first, sign))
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
    if any(s.op in ("apply", "diff", "integral") and s.loose for s in T.subterms(slope.args[0])):
        return ctx.prove(wanted, min(effort, QUICK))
    known = derivative(ctx, slope.args[0], slope.args[1], PLAIN)
    if known is None:
        return None
    step = congruence(wanted, slope, normal(known.formula.args[1].args[1]))
    found = ctx.prove(step.formula.args[1].args[1], effort)
    return found and follows(wanted, found, step, known)


def _at(ctx: Context, goal: Term, x: Term, anchor: Term) -> Theorem | None:
    """The goal, if x is the anchor."""
    same, step = T.eq(x, anchor), congruence(goal, x, anchor)
    inner = ctx.inner(steps.MONOTONE)
    there = inner.prove(step.formula.args[1].args[1], PLAIN)
    if there is None:
        inner.add(logic.assume(same), background=True)
        there = inner.prove(step.formula.args[1].args[1], QUICK)
    return there and logic.discharge(same, follows(goal, there, step, logic.assume(same)))


def _from(ctx: Context, goal: Term, x: Term, anchor: Term, effort: int) -> Theorem | None:
    cases = []
    for direction, side in ((0, T.eq(x, anchor)), (1, T.lt(anchor, x)), (-1, T.lt(x, anchor))):
        found = ctx.prove(T.negation(side), SIDE)
        found = found or (along(ctx, goal, x, anchor, direction, effort) if direction else _at(ctx, goal, x, anchor))
        if found is None:
            return None
        cases.append(found)
    u, v = T.var("#u"), T.var("#v")
    return follows(goal, instance(ctx, T.disj(T.eq(u, v), T.lt(u, v), T.lt(v, u)), {u: x, v: anchor}), *cases)


def by_derivative(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    if not goal.args[0].type.scalar:
        return None
    explicit = is_numeric(goal)
    if explicit and any(t.op in ("abs", "min", "max", "if") and t.free for t in T.subterms(goal)):
        return None
    variables = [v for v in curved(goal) if v.type == REAL]
    variables = [v for v in variables if ctx.depth(steps.along(v.data))][-1:] or variables[:3]
    choices = [(x, anchor) for x in variables for anchor in anchors(ctx, x, goal)]
    for x, anchor in sorted(choices, key=lambda choice: explicit and choice[1].size > 1):
        if (not explicit or _promising(ctx, goal, x, anchor)) and (found := _from(ctx, goal, x, anchor, effort)):
            return found
    return None


def as_suggested(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Differentiate before the costly methods where floats can guide the way."""
    return by_derivative(ctx, goal, effort) if is_numeric(goal) else None


def as_cited(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Differentiate at once where a fact in focus bounds a derivative everywhere, and the goal has none."""
    bounds = (t.formula for t in ctx.focus() if t.formula.op == "forall")
    if any(s.op == "diff" for s in T.subterms(goal)):
        return None
    written_out = any(s.op == "diff" and not is_unknown(s.args[0]) for f in bounds for s in T.subterms(f))
    return by_derivative(ctx, goal, effort) if written_out else None


def as_last_resort(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    unknown = any(s.op == "apply" and s.args[0].type.domain == REAL for s in T.subterms(goal))
    hopeless = not unknown and any(s.op in FOLDS for s in T.subterms(goal))
    return None if is_numeric(goal) or hopeless else by_derivative(ctx, goal, effort)
