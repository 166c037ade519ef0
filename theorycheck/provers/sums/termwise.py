"""Inequalities between sums for every n, term by term."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import product

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.polynomial import ATOMS
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.algebra.relations import by_comparison, denying, directly, finish, refute
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, QUICK, SIDE, Context
from theorycheck.provers.core.equations import lemma
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.tactics import antisymmetry, cite, follows, slack
from theorycheck.provers.facts import derivatives
from theorycheck.provers.facts.folds import at_index, summands, summed
from theorycheck.provers.facts.gatherer import Ground
from theorycheck.provers.facts.scalars import signed_factors
from theorycheck.provers.facts.signs import from_relations
from theorycheck.provers.solvers.combinations import Generator, Search, read
from theorycheck.provers.solvers.monomials import Relation

_EXP_BELOW_0 = "u: u <= 0 => exp(u) <= 1 + u + u^2/2"


def _is_next_case(ctx: Context, goal: Term) -> bool:
    """In the step of an induction a sum is split, not bounded term by term."""
    sums = {t for t in terms_of(goal) if t.op == "sum"}
    earlier = {t for theorem in ctx.focus() for t in terms_of(theorem.formula) if t.op == "sum"} - sums
    return ctx.latest == steps.INDUCTION and any(s.args[0] == t.args[0] for s in sums for t in earlier)


def by_terms(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Both sides are sums, and each term of one is at most, or equal to, that of the other."""
    if goal.args[0].type.matrix:
        return None
    kind = {"lt": "gt", "le": "ge"}.get(goal.op, goal.op)
    a, b = goal.args[::-1] if goal.op in ("lt", "le") else goal.args
    if not any(s.op == "sum" for s in T.subterms(goal)) or _is_next_case(ctx, goal):
        return None
    ground = Ground(ctx.inner(steps.SUM), SIDE)
    stand_in = logic.assume(make(kind, a, b))
    ground.start([], terms_of(goal))
    for theorem in derivatives.gradients(ground, 1):
        ground.learn(theorem, 1)
    expanded = ground.rewritten(stand_in).formula
    groups, rest = summands(poly(expanded.args[0] - expanded.args[1]))
    bent = [a for a in P.atoms(rest) if a.op in ("log", "exp") and any(s.op in ("sum", "prod") for s in T.subterms(a))]
    if len(groups) != 1 or bent:  # the log of a sum is a matter for Jensen's inequality
        return None
    [(ends, summand)] = groups.items()
    i, body = T.opened(summand, goal)
    share = P.to_term(rest, a.type) / normal(ends[1] - ends[0] + 1)
    shares = []
    for total in (t.formula for t in ctx.focus() if t.formula.op == "eq" and rest and a.type.scalar):
        weights, constant = summands(poly(slack(total))) if total.args[0].type.scalar else ({}, {})
        if list(weights) == [ends] and constant:  # weights with a known total share out the rest
            shares.append(-weights[ends](i) * P.to_term(rest) / P.to_term(constant))
    shares = [sum(shares, T.ZERO) / len(shares), *shares[:2]] if len(shares) > 1 else shares
    for term in [*(body + part for part in [*shares, share] if rest), body]:
        found = summed(ctx, lam(i, term), ends, kind, min(effort, QUICK))
        if found is not None and (done := _conclude(ctx, goal, [found], effort)):
            return done
    return None


def as_cited(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Go term by term at once where the facts in focus are about terms, and none is about the goal's sums."""
    sums = {t for t in terms_of(goal) if t.op == "sum"}
    facts = [theorem.formula for theorem in ctx.focus()]
    if any(t.op == "diff" and t.args[0].args[0].op != "apply" for t in terms_of(goal)):
        return None
    if not any(f.op == "forall" and T.domain(f.args[0]) == INTEGER for f in facts):
        return None
    spoken = {t for f in facts for t in terms_of(f) if t.op == "sum"}
    return (
        None
        if spoken & sums or any(f.op == "eq" and spoken.intersection(terms_of(f)) for f in facts)
        else by_terms(ctx, goal, PLAIN)
    )


def _conclude(ctx: Context, goal: Term, found: Sequence[Theorem], effort: int) -> Theorem | None:
    if len(found) == 1 and normal(found[0].formula) == normal(goal):
        return found[0]
    inner = ctx.inner(steps.SUM)
    for theorem in found:
        inner.add(theorem)
    return inner.close(directly(inner, goal, PLAIN) or by_comparison(inner, goal, min(effort, QUICK)))


class _Lifted(Search):
    """Relations at one index take part under a Σ, which is one more atom. A link ties each sum to its term."""

    def __init__(
        self, relations: list[Relation], seeds: Sequence[int], ctx: Context, i: Term, sigma: Term, links: int
    ) -> None:
        super().__init__(relations, seeds, ctx.budget)
        keys = self.monomials.keys
        self._local = self.monomials.mask([key for key in keys if i in ATOMS[key].free], (1 << 24) - 1)
        self._sigma = self.monomials.shift[sigma.digest]
        self._links = len(relations) - links
        self._pointwise = {k for k, r in enumerate(relations) if any(i in a.free for a in P.atoms(r.poly))}

    def admits(self, generator: Generator, multiplier: int) -> bool:
        changed = (multiplier + self.monomials.bias) ^ self.monomials.bias
        times = (changed >> self._sigma) & ((1 << 24) - 1)
        if any(k >= self._links for k in generator.factors):
            return not times and not changed & self._local
        return times == 1 or (not times and not changed & self._local and self._pointwise.isdisjoint(generator.factors))


def by_multipliers(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Finds the combination of the sums in play whose terms all have one sign."""
    spoken = [t for f in [goal, *(theorem.formula for theorem in ctx.focus())] for t in terms_of(f)]
    if _is_next_case(ctx, goal) or not any(t.op == "sum" for t in spoken):
        return None
    if goal.op == "eq" and goal.args[0].type.scalar:
        both = ctx.prove_all([T.le(*goal.args), T.ge(*goal.args)], effort)
        return follows(goal, antisymmetry(*goal.args), *both) if both else None
    outer = denying(ctx, goal, PLAIN)
    if any(s.op == "sum" for t in outer.young("abs", "norm", age=0) for s in T.subterms(t)):
        outer.widen(1)
    for t in outer.young("dot", age=0) if any(s.args[2].op == "dim" for s in outer.young("sum", age=0)) else ():
        outer.learn(cite("coordinates", *t.args), 0)
        outer.saturate()
    sums = [t for t in outer.young("sum", age=2) if t.type.scalar]
    for ends in dict.fromkeys((t.args[1], t.args[2]) for t in sums):
        count = normal(make("sum", lam(T.var("i", INTEGER), T.ONE), *ends))
        own = list(dict.fromkeys([*(t for t in sums if t.args[1:] == ends), count]))
        outer.learn(cite("count", *ends), 1)
        outer.saturate()
        inner, i = at_index(outer.ctx, ends, goal)
        shared = outer.young("maximum", "minimum", age=0)
        local = Ground(inner, PLAIN).start([], [*shared, *(s for t in own for s in terms_of(T.ge(t.args[0](i), 0)))])
        for level in (0, 1, 2):
            tangents = _tangents(outer, local, i) if level == 1 else []
            for tangent in tangents:
                local.learn(tangent, 1)
            local.widen(1) if level == 2 else local.saturate()
            weights = _weights(outer, local, own, i, ctx) if level != 1 or tangents else None
            if weights is None:
                continue
            summand = lam(i, sum((w * t.args[0](i) for t, w in weights.items()), T.ZERO))
            for kind, name in (("ge", "sum_nonnegative"), ("gt", "sum_positive")):
                units = list(local.units.values())
                each = local.ctx.close(from_relations(make(kind, summand(i), 0), units, (100, 500), ctx.budget))
                found = each and _with(outer.ctx, each).use(cite(name, summand, *ends), SIDE)
                if found := found or summed(outer.ctx, summand, ends, kind, PLAIN):
                    outer.learn(found, 0)
                    outer.saturate()
                    if absurd := refute(outer, QUICK):
                        return finish(outer, goal, absurd)
    return None


def _with(ctx: Context, theorem: Theorem) -> Context:
    inner = ctx.inner(steps.SUM)
    inner.add(theorem)
    return inner


def _tangents(outer: Ground, local: Ground, i: Term) -> list[Theorem]:
    """Tangents to exp and log at one term, taken where the outer terms point. Summed, they are Jensen's inequality."""
    found = []
    exponents = [[t.args[0] for t in g.young("exp", age=0) if (i in t.free) == (g is local)] for g in (local, outer)]
    found += [cite("exp_tangent", u - v) for u in exponents[0][:3] for v in [*exponents[1][:3], T.ZERO]]
    inside = [t.args[0] for t in local.young("log") if i in t.free and len(poly(t.args[0])) and _is_prime(t, local)][:3]
    outside = [t.args[0] for t in outer.young("log") if _is_prime(t, outer)][:3]
    squared = any(
        s.op == "pow" and T.rational(s.args[1]) == 2 for t in outer.young("sum", age=0) for s in T.subterms(t)
    )
    for u in exponents[0][:1] if squared else ():
        found += filter(None, [local.ctx.use(lemma(local.ctx, _EXP_BELOW_0, u), PLAIN)])
        for log in outer.young("log", age=0):
            outer.learn(cite("log_tangent", log.args[0]), 1)
        outer.saturate()
    # Beside the log of a sum of exponentials, each of them is a factor of the ratio too.
    inside += [
        make("exp", u)
        for u in exponents[0][:1]
        if inside and any(s.op == "exp" for x in outside for s in T.subterms(x))
    ]
    for signs in product((1, -1), repeat=len(inside + outside)) if inside else ():
        if len(inside + outside) <= 4:
            ratio = reduce(
                Term.__mul__, (x if sign > 0 else 1 / x for x, sign in zip(inside + outside, signs, strict=True))
            )
            found.append(cite("log_tangent", ratio))
    return found


def _is_prime(log: Term, ground: Ground) -> bool:
    """Whether a log does not split into those of its factors."""
    factors = signed_factors(log.args[0], ground)
    return factors is None or [k for _, k in factors] == [1]


def _weights(outer: Ground, local: Ground, sums: list[Term], i: Term, ctx: Context) -> dict[Term, Term] | None:
    sigma = T.var("#sum")
    units = {**outer.units, **local.units}
    seeds = [k for k, key in enumerate(units) if key in outer.seeds] or list(range(len(outer.units)))
    formulas = [*(u.formula for u in units.values()), T.gt(sigma, 0)]
    links = [T.eq(t, sigma * t.args[0](i)) for t in sums]
    search = _Lifted(read([*formulas, *links]), seeds, ctx, i, sigma, len(links))
    search.start()
    for size in (150, 700):
        if search.grow(size) and (found := search.solve()):
            weights = dict.fromkeys(sums, T.ZERO)
            for weight, numbers, multiplier in (search.summand(*part) for part in found):
                if numbers and (k := search.relations[numbers[0]].place - len(formulas)) >= 0:
                    weights[sums[k]] = weights[sums[k]] + P.fraction(weight) * multiplier
            return {t: normal(w) for t, w in weights.items() if poly(w)} or None
    return None
