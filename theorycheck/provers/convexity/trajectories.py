"""A method of several steps, given by its recursion: one semidefinite program over all the points that it visits.

Each iterate keeps its name under f and ∇f, and is written out everywhere else. So no term nests.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, permutations

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import FOLDS, INTEGER
from theorycheck.provers.algebra import squares
from theorycheck.provers.algebra.positivstellensatz import enters_linearly
from theorycheck.provers.algebra.towers import is_surd
from theorycheck.provers.convexity import interpolation
from theorycheck.provers.convexity.interpolation import Member
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import SIDE, THOROUGH, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.tactics import cite, closed_subterms, detach, follows, split
from theorycheck.provers.facts.scalars import DEFINITIONS

MAX_POINTS = 14
LONG_GOAL = 400
Pair = tuple[Term, Term]


def _is_iterate(t: Term) -> bool:
    named = t.op == "apply" and t.args[0].op == "var" and T.domain(t.args[0]) == INTEGER
    return named and t.type.linear and not t.args[1].free and not t.args[1].loose


def _is_call(t: Term) -> bool:
    return t.op in ("apply", "grad") and T.domain(t.args[0]).vector


def _is_implicit(formula: Term) -> bool:
    """Whether this is an equation between vectors that is no rule of a recursion."""
    return formula.op == "eq" and formula.args[0].type.vector and not _is_iterate(formula.args[0])


@lru_cache(maxsize=1 << 14)
def _exposed(t: Term) -> tuple[Term, ...]:
    """The iterates and calls that stand under no other."""
    if _is_iterate(t) or _is_call(t):
        return (t,)
    return () if t.op == "lambda" else tuple(dict.fromkeys(found for a in t.args for found in _exposed(a)))


def _with_hole(t: Term, old: Term, hole: Term) -> Term:
    if t == old or old not in _exposed(t):
        return hole if t == old else t
    return T.rebuild(t, [_with_hole(a, old, hole) for a in t.args])


class _Trajectory:
    """`values` has, for an iterate or the gradient at a minimiser, an equation with neither on its right."""

    def __init__(self, ctx: Context, members: Sequence[Member]) -> None:
        self.ctx, self.values = ctx, dict[Term, Theorem | None]()
        self.calls: dict[Term, None] = {}
        for member, known in [(each, known) for each in members for known in each.minimizer]:
            if exists := member.differentiable(x := known.formula.args[1], ctx):
                self.values[normal(member.slope(x))] = detach(member.cite("fermat", x), known, exists)
        for member, known in [(each, known) for each in members if each.smooth for known in each.subgradient]:
            fact, x = cite("subgradient_slope", member.f, 0, *known.formula.args[1:]), known.formula.args[1]
            if exists := member.differentiable(x, ctx):
                self._solve(detach(split(detach(fact, known))[0], exists), normal(member.slope(x)))
        for known in [t for t in ctx.focus() if _is_implicit(t.formula)]:
            self._solve(known)

    def _solve(self, equation: Theorem, wanted: Term | None = None) -> None:
        """For a gradient that has no value yet."""
        equation = self.opened(equation)
        p = poly(equation.formula.args[0] - equation.formula.args[1])
        for a in sorted(P.atoms(p), key=lambda a: -a.size):
            c = p.get(((a.digest, 1),), 0)
            alone = c and sum(a.digest in dict(m) for m in p) == 1
            if alone and a.op == "grad" and wanted in (a, None):
                solved = follows(T.eq(a, P.to_term(P.subtract(P.atom(a), P.scale(p, 1 / c)), a.type)), equation)
                self.values[a] = solved
                for b, known in [(b, known) for b, known in self.values.items() if known and b != a]:
                    if a in _exposed(known.formula.args[1]):
                        hole = T.fresh("#h", a.type, known.formula, solved.formula)
                        context = lam(hole, T.eq(b, _with_hole(known.formula.args[1], a, hole)))
                        step = logic.rewrite(context, *solved.formula.args)
                        self.values[b] = follows(step.formula.args[1].args[1], step, solved, known)
                return

    def _rule(self, iterate: Term) -> Theorem | None:
        for known in list(self.ctx.facts.values()):
            formula = known.formula
            if formula.op == "eq" and normal(formula.args[0]) == iterate:
                return known
            if formula.op == "forall" and T.domain(formula.args[0]) == INTEGER and iterate.args[0] in formula.free:
                k, body = T.opened(formula.args[0])
                left = (body.args[1] if body.op == "implies" else body).args[:1]
                own = left and left[0].op == "apply" and left[0].args[0] == iterate.args[0]
                if own and (shift := P.as_constant(poly(left[0].args[1] - k))) is not None:
                    instance = logic.specialize(known, normal(iterate.args[1] - int(shift)))
                    if (found := self.ctx.inner(steps.UNROLLED).use(instance, SIDE)) and found.formula.op == "eq":
                        return found
        return None

    def value(self, t: Term) -> Theorem | None:
        if _is_call(t) and t not in self.calls:
            self.calls[t] = None
            for inner in _exposed(t.args[1]):
                self.value(normal(inner))
            self.calls[t] = self.calls.pop(t)  # after the calls that led to it
        if _is_iterate(t) and t not in self.values and len(self.values) < 4 * MAX_POINTS:
            self.values[t] = None
            if rule := self._rule(t):
                hole = T.fresh("#v", t.type, rule.formula)
                right, links = self.written_out(T.eq(hole, rule.formula.args[1]))
                same = follows(make("iff", T.eq(hole, rule.formula.args[1]), right), *links)
                same = logic.specialize(logic.generalize(hole, same), t)
                self.values[t] = follows(T.eq(t, normal(right.args[1])), rule, same)
        return self.values.get(t)

    def written_out(self, formula: Term) -> tuple[Term, list[Theorem]]:
        """An equivalent formula, and the theorems by which it is."""
        links = []
        for old in _exposed(formula):
            if equation := self.value(normal(old)):
                self.ctx.budget.spend(0.5)
                hole, new = T.fresh("#h", old.type, formula, equation.formula), equation.formula.args[1]
                context = lam(hole, _with_hole(formula, old, hole))
                links += [equation, logic.rewrite(context, old, new)]
                formula = T.unfold(context(new))
        return formula, links

    def opened(self, theorem: Theorem) -> Theorem:
        formula, links = self.written_out(theorem.formula)
        return follows(formula, theorem, *links) if links else theorem


def _pairs(member: Member, points: list[Term], dense: bool) -> list[Pair]:
    """Most known proofs compare each point only with the next, and with those that the method does not visit."""
    if dense:
        return [(x, y) for x, y in permutations(points, 2)]
    fixed = [normal(known.formula.args[1]) for known in member.minimizer]
    path = [x for x in points if x not in fixed]
    return [*((y, x) for x, y in pairwise(path)), *((x, y) for x in path for y in fixed)]


def is_pending(ctx: Context, goal: Term) -> bool:
    calls = [t for t in closed_subterms(goal) if _is_call(t)]
    long = len({t.args[1] for t in calls}) > interpolation.MAX_POINTS
    if long or any(map(_is_iterate, closed_subterms(goal))):
        return interpolation.is_concerned(ctx, goal)
    numeric = not any(x.type.scalar for x in goal.free) and not any(s.op in FOLDS for s in T.subterms(goal))
    heavy = goal.size > LONG_GOAL or bool(_extremes(goal)) or any(map(is_surd, terms_of(goal)))
    return numeric and heavy and not ctx.path and interpolation.is_concerned(ctx, goal)


def _extremes(goal: Term) -> list[Theorem]:
    """The least of several values is at most each, which is all that a bound on it takes."""
    kinks = [t for t in terms_of(goal) if t.op in ("min", "max") and enters_linearly(t)]
    return [part for t in kinks for part in split(cite(DEFINITIONS[t.op], *t.args))[:2]]


def by_trajectory(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    members = [member for member in interpolation.members(ctx) if T.domain(member.f).vector]
    inner, denial = ctx.inner(steps.CLASS), make("not", goal)
    given = [t for t in ctx.focus() if scalar_relation(t.formula)]
    inner.assume(denial)
    trajectory = _Trajectory(inner, members)
    relations = [trajectory.opened(t) for t in (logic.assume(denial), *given, *_extremes(goal))]
    sampled = []
    for member in members:
        calls = [t.args[1] for t in trajectory.calls if normal(t.args[0]) == normal(member.f)]
        stated = (normal(known.formula.args[1]) for known in (*member.subgradient, *member.minimizer))
        points = list(dict.fromkeys([*calls, *stated]))
        sampled.append((member, points))
        relations += map(trajectory.opened, interpolation.beside_pairs(member, points, inner))
    if not 2 < sum(len(points) for _, points in sampled) <= MAX_POINTS:
        return None
    for dense in (False, True):
        pairs = (
            interpolation.between(member, x, y, inner)
            for member, points in sampled
            for x, y in _pairs(member, points, dense)
        )
        system = [*relations, *(trajectory.opened(t) for theorems in pairs for t in theorems)]
        inner.budget.spend(len(system))
        if absurd := squares.of_a_system(system, inner, THOROUGH):
            return follows(goal, inner.close(absurd) or absurd)
    return None
