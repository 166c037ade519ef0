"""Convex, smooth, strongly convex and Lipschitz functions, through their inequalities between the points in play.

A claim about a method is then one about a Gram matrix, as in performance estimation (Drori and Teboulle, 2014).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, permutations

from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Operand, Term, make
from theorycheck.logic.types import INTEGER, REAL
from theorycheck.provers.algebra import gram, relations
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, SIDE, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.tactics import cite, closed_subterms, detach, follows, specialized, split
from theorycheck.provers.facts.gatherer import Ground
from theorycheck.provers.facts.triggers import widening

PREDICATES = ("convex", "strongly_convex", "smooth", "lipschitz", "minimizer", "subgradient")
MAX_POINTS = 7


@dataclass
class Member:
    """A function and its classes. Each of `lower` says `strongly_convex`, with a modulus of any sign."""

    f: Term
    lower: list[Theorem] = field(default_factory=list)
    smooth: list[Theorem] = field(default_factory=list)
    lipschitz: list[Theorem] = field(default_factory=list)
    minimizer: list[Theorem] = field(default_factory=list)
    subgradient: list[Theorem] = field(default_factory=list)

    def cite(self, name: str, *terms: Operand) -> Theorem:
        return cite(name + "_real" * (T.domain(self.f) == REAL), self.f, *terms)

    def slope(self, x: Term) -> Term:
        return make("diff" if T.domain(self.f) == REAL else "grad", self.f, x)

    def differentiable(self, x: Term, ctx: Context) -> Theorem | None:
        goal = make("differentiable", self.f, x)
        for known in self.smooth:
            return follows(goal, cite("smooth_modulus", self.f, _constant(known), x), known)
        return ctx.inner(steps.CLASS).prove(goal, SIDE)


def _constant(known: Theorem) -> Term:
    return known.formula.args[1]


def members(ctx: Context) -> list[Member]:
    found: dict[Term, Member] = {}
    for known in (t for t in ctx.facts.values() if t.formula.op in PREDICATES):
        op, f = known.formula.op, known.formula.args[0]
        member = found.setdefault(normal(f), Member(f))
        known = follows(T.rebuild(known.formula, [member.f, *known.formula.args[1:]]), known)
        f = member.f
        if op == "convex":
            known = follows(make("strongly_convex", f, 0), known, cite("convex_modulus", f))
        getattr(member, "lower" if "convex" in op else op).append(known)
    for member in found.values():
        if any((T.rational(normal(_constant(low))) or 0) > 0 for low in member.lower):  # it says more than `convex`
            member.lower = [low for low in member.lower if _constant(low) != T.ZERO]
        for known in member.smooth if not member.lower else ():
            fact = cite("smooth_modulus", member.f, _constant(known), T.zero(T.domain(member.f)))
            member.lower.append(follows(make("strongly_convex", member.f, -_constant(known)), fact, known))
    return list(found.values())


def _points(member: Member, ground: Ground) -> list[Term]:
    """Where the function is evaluated, or else the variables that the goal speaks of."""
    spoken = [*ground.young("apply", "grad", "diff"), *(t for f in ground.ctx.focus() for t in terms_of(f.formula))]
    own = (member.f, normal(member.f))
    calls = [t.args[1] for t in spoken if t.op in ("apply", "grad", "diff") and t.args[0] in own]
    points = dict.fromkeys(map(normal, [*map(_constant, [*member.minimizer, *member.subgradient]), *calls]))
    if member.f.op == "lambda" or not calls:
        variables = [v for v in ground.young("var", age=0) if v.type == T.domain(member.f) and v not in member.f.free]
        points |= dict.fromkeys(variables[:3] if member.f.op == "lambda" or T.domain(member.f) != REAL else ())
    return list(points)[:MAX_POINTS]


def _defining(name: str, known: Theorem, member: Member) -> Theorem:
    """The `forall` that a predicate stands for."""
    fact = member.cite(name, _constant(known)) if name == "smooth_definition" else cite(name, *known.formula.args)
    return split(follows(fact.formula.args[1], fact, known))[-1]


def _is_at(known: Theorem, x: Term) -> bool:
    return normal(_constant(known)) == normal(x) and x.type.vector


def _flat(member: Member, minimizer: Theorem) -> Theorem:
    """That 0 is a subgradient at a minimiser."""
    definition = cite("subgradient_definition", *minimizer.formula.args, T.zero(T.domain(member.f)))
    return follows(definition.formula.args[0], definition, _defining("minimizer_definition", minimizer, member))


def _tangents(member: Member, x: Term, ctx: Context) -> Iterator[Theorem]:
    """That the function lies above a tangent at x, everywhere."""
    exists = member.differentiable(x, ctx)
    given = [known for known in member.subgradient if _is_at(known, x)]
    if not (exists or given):
        given = [_flat(member, known) for known in member.minimizer if _is_at(known, x)]
    for known in given:
        definition = cite("subgradient_definition", *known.formula.args)
        yield follows(definition.formula.args[1], definition, known)
        for low in (low for low in member.lower if _constant(low) != T.ZERO):
            yield detach(cite("subgradient_strong", member.f, _constant(low), *known.formula.args[1:]), low, known)
    for known in member.lower if exists or not given else ():
        if exists:
            yield detach(member.cite("first_order", _constant(known), x), known, exists)
        else:
            some = detach(member.cite("subgradient", _constant(known), x), known)
            yield ctx.obtain(some, ctx.fresh("g", T.domain(member.f)))


def _constants(member: Member) -> Iterator[Theorem]:
    origin = T.zero(T.domain(member.f))
    for known in member.smooth:
        yield split(detach(cite("smooth_modulus", member.f, _constant(known), origin), known))[0]
        yield from (
            detach(cite("moduli", member.f, _constant(low), _constant(known)), low, known) for low in member.lower
        )
    for known in member.lipschitz:
        yield split(detach(member.cite("lipschitz_gradient", _constant(known), origin), known))[0]


def _extremes(member: Member, points: list[Term], ctx: Context) -> Iterator[Theorem]:
    for known in member.minimizer:
        if exists := member.differentiable(_constant(known), ctx):
            yield detach(member.cite("fermat", _constant(known)), known, exists)
        yield from (specialized(_defining("minimizer_definition", known, member), x) for x in points)
    for known in member.subgradient:
        for bound in member.lipschitz:
            fact = cite("subgradient_slope", member.f, _constant(bound), *known.formula.args[1:])
            yield detach(split(detach(fact, known))[1], bound)
        if exists := member.differentiable(_constant(known), ctx):
            fact = cite("subgradient_slope", member.f, 0, *known.formula.args[1:])
            yield detach(split(detach(fact, known))[0], exists)
    for known in member.lipschitz:
        for x in points:
            if exists := member.differentiable(x, ctx):
                fact = member.cite("lipschitz_gradient", _constant(known), x)
                yield follows(split(fact)[1].formula.args[1], fact, known, exists)


def _interpolation(member: Member, points: list[Term], ctx: Context) -> Iterator[Theorem]:
    for x, y in permutations(points, 2):
        yield from between(member, x, y, ctx)


def _quadratic_bounds(member: Member, points: list[Term], ctx: Context) -> Iterator[Theorem]:
    for x in points:
        for tangent in _tangents(member, x, ctx):
            yield from (specialized(tangent, y) for y in points if y != x)
        for known in member.smooth:
            yield from (detach(member.cite("descent", _constant(known), x, y), known) for y in points if y != x)


def _gradient_steps(member: Member, points: list[Term], ctx: Context) -> Iterator[Theorem]:
    """A lower bound on the function applies after a gradient step too, where it says more."""
    bounds = [_defining("minimizer_definition", known, member) for known in member.minimizer]
    bounds += [t for t in ctx.focus() if _bounds_values(t.formula, member.f)]
    for known in member.smooth if bounds else ():
        for x in (x for x in points if x not in map(_constant, member.minimizer)):
            y = x - member.slope(x) / _constant(known)
            yield detach(member.cite("descent", _constant(known), x, y), known)
            yield from (specialized(bound, y) for bound in bounds)


def _bounds_values(formula: Term, f: Term) -> bool:
    body = formula.args[0].args[0] if formula.op == "forall" and T.domain(formula.args[0]) == T.domain(f) else formula
    return body is not formula and body.op in ("le", "ge", "lt", "gt") and f.free <= body.free


def _distances(member: Member, points: list[Term], ctx: Context) -> Iterator[Theorem]:
    definitions = [_defining("smooth_definition", known, member) for known in member.smooth]
    definitions += [_defining("lipschitz_definition", known, member) for known in member.lipschitz]
    return (specialized(specialized(each, x), y) for each in definitions for x, y in combinations(points, 2))


def _jensen(member: Member, points: list[Term], ground: Ground) -> Iterator[Theorem]:
    """Where a weighted sum of values is in play, and so is the value at the weighted mean."""
    for total in ground.young("sum", age=0):
        (i, body), ends = T.opened(total.args[0], *points, total), total.args[1:]
        for call in (t for t in closed_subterms(body) if t.op == "apply" and t.args[0] == member.f):
            weight, x = normal(T.replace(body, {call: T.ONE})), call.args[1]
            wholes = (T.ONE, ends[1] - ends[0] + 1, make("sum", T.lam(i, weight), *ends)) if body.type.scalar else ()
            for p, known in ((weight / whole, known) for whole in wholes for known in member.lower):
                if normal(make("sum", T.lam(i, p * x), *ends)) in points:
                    fact = cite("jensen", member.f, _constant(known), T.lam(i, p), T.lam(i, x), *ends)
                    inner = ground.ctx.inner(steps.SUM)
                    inner.add(known)
                    yield from filter(None, [inner.use(fact, PLAIN)])


def _is_weak(member: Member) -> bool:
    """Whether the only lower bound on the curvature is the one that smoothness gives."""
    return all(normal(-_constant(low)) in [normal(_constant(high)) for high in member.smooth] for low in member.lower)


def between(member: Member, x: Term, y: Term, ctx: Context) -> list[Theorem]:
    """All that the classes say of the value at y, from the value and the slope at x."""
    if not member.smooth:
        return [specialized(tangent, y) for tangent in _tangents(member, x, ctx)]
    pairs = ((low, high) for low in member.lower for high in member.smooth)
    return [detach(member.cite("interpolation", _constant(a), _constant(b), x, y), a, b) for a, b in pairs]


def beside_pairs(member: Member, points: list[Term], ctx: Context) -> list[Theorem]:
    """The relations between numbers that the classes give, and that do not follow from those `between` points."""
    found = [*_constants(member), *(_extremes(member, points, ctx) if member.lipschitz or _is_weak(member) else ())]
    found += _gradient_steps(member, points, ctx) if _is_weak(member) else ()
    return [theorem for theorem in found if theorem.formula.args and theorem.formula.args[0].type.scalar]


def _learn(ground: Ground, facts: Iterator[Theorem]) -> None:
    for fact in facts:
        ground.ctx.budget.spend(1)
        ground.learn(fact, 1)


def _stages(ground: Ground) -> Iterator[None]:
    """Learns the inequalities that suffice in principle, and then those that are simpler or hold at L = mu."""
    ctx = ground.ctx
    sampled = [(member, _points(member, ground)) for member in members(ctx)]
    for member, points in sampled:
        _learn(ground, _constants(member))
        _learn(ground, _jensen(member, points, ground))
        _learn(ground, _extremes(member, points, ctx))
        _learn(ground, (_interpolation if member.smooth else _quadratic_bounds)(member, points, ctx))
        if _is_weak(member):
            _learn(ground, _gradient_steps(member, points, ctx))
    yield
    for member, points in sampled:
        _learn(ground, _quadratic_bounds(member, points, ctx) if member.smooth else iter(()))
        _learn(ground, _distances(member, points, ctx))
    yield


def learn_inequalities(ground: Ground) -> None:
    for _ in _stages(ground):
        pass


def _family_members(ctx: Context, goal: Term) -> list[Term]:
    called = (s for s in closed_subterms(goal) if s.op == "apply" and s.args[1].type == INTEGER and s.type.domain)
    return [f for f in called if f not in ctx.opened and T.domain(f).vector]


def has_members(ctx: Context, goal: Term) -> bool:
    return bool(_family_members(ctx, goal))


def learn_members(ctx: Context, goal: Term) -> None:
    """What is said of each function of a family holds of those in the goal."""
    for f in _family_members(ctx, goal):
        ctx.opened.add(f)
        families = [
            t for t in ctx.facts.values() if t.formula.op == "forall" and T.domain(t.formula.args[0]) == INTEGER
        ]
        for part in (
            part for t in families if f.args[0] in t.formula.free for part in split(specialized(t, f.args[1]))
        ):
            claim = part.formula.args[1] if part.formula.op == "implies" else part.formula
            if claim.op in (*PREDICATES, "forall") and (found := ctx.inner(steps.CLASS).use(part, SIDE)):
                ctx.add(found, background=claim.op == "forall")


def _subgradients(ctx: Context, goal: Term) -> list[Theorem]:
    """The instances, at the iterates in the goal, of what is said of each step."""
    families = [t for t in ctx.focus() if t.formula.op == "forall" and T.domain(t.formula.args[0]) == INTEGER]
    families = [t for t in families if any(s.op == "subgradient" for s in T.subterms(t.formula))]
    members = (s for s in closed_subterms(goal) if s.op == "apply" and s.type.vector and s.args[1].type == INTEGER)
    indices = list(dict.fromkeys(normal(s.args[1]) for s in members))[:3] if families else []
    parts = (part for t in families for k in indices for part in split(specialized(t, k)))
    return [part for part in parts if normal(part.formula) not in ctx.opened]


def has_subgradients(ctx: Context, goal: Term) -> bool:
    return bool(_subgradients(ctx, goal))


def by_subgradients(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    inner = ctx.inner()
    for part in _subgradients(ctx, goal):
        inner.opened.add(normal(part.formula))
        if (found := ctx.inner(steps.CLASS).use(part, SIDE)) and found.formula.op == "subgradient":
            inner.add(found)
    return inner.conclude(goal, effort)


def by_members(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    learn_members(inner := ctx.inner(), goal)
    return inner.conclude(goal, effort)


@widening(rank=10)
def _inequalities(ground: Ground, level: int) -> list[Theorem]:
    """A polynomial goal on many points has been tried by `by_interpolation`, and would only stall z3."""
    known = members(ground.ctx)
    few = all(len(_points(member, ground)) <= 2 for member in known)
    wanted = known and (few or ground.effort == PLAIN or ground.young("sum", "exp", "log", "pow", age=0))
    if wanted and ground.once("classes"):
        learn_inequalities(ground)
    return []


def is_concerned(ctx: Context, goal: Term) -> bool:
    """Whether the goal speaks of a function of a known class, of its constants or of its minimiser."""
    known = [t.formula for t in ctx.facts.values() if t.formula.op in PREDICATES]
    if not known or goal == T.FALSE or any(goal.free & formula.free for formula in known):
        return bool(known)
    # An implicit step ties the goal's points to the gradient by an equation.
    equations = [t.formula for t in ctx.focus() if t.formula.op == "eq" and t.formula.args[0].type.vector]
    return any(goal.free & e.free and any(s.op == "grad" for s in T.subterms(e)) for e in equations)


def by_smoothness(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    smooth = (m for m in members(ctx) if m.smooth and m.f == goal.args[0])
    return next((m.differentiable(goal.args[1], ctx) for m in smooth), None)


def by_interpolation(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    if not is_concerned(ctx, goal):
        return None
    if found := relations.directly(ctx, goal, SIDE):
        return found
    if goal.op == "eq" and goal.args[0].type.scalar:
        return gram.by_sides(ctx, goal, effort)
    ground = relations.denying(ctx, goal, effort)
    for _ in _stages(ground):
        ground.saturate()
        found = relations.refute(ground, SIDE)
        if found is None and (t := gram.kink(goal)):
            return gram.by_pieces(ctx, goal, t, effort)
        if found := found or gram.from_ground(ground, effort):
            return relations.finish(ground, goal, found)
    return None
