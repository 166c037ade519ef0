"""Sums, products and extremes for every n: facts about one of them, and bounds term by term."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from theorycheck.kernel import logic
from theorycheck.kernel import polynomial as P
from theorycheck.kernel.arithmetic import scalar_relation
from theorycheck.kernel.polynomial import ATOMS, Poly
from theorycheck.kernel.ring import normal, poly
from theorycheck.kernel.theorem import Theorem
from theorycheck.language import terms as T
from theorycheck.language.terms import Term, lam, make
from theorycheck.language.types import INTEGER, VECTOR
from theorycheck.provers import algebra, derivatives
from theorycheck.provers.combinations import Generator, Relation, Search, read
from theorycheck.provers.context import PLAIN, QUICK, SIDE, Context
from theorycheck.provers.ground import Ground
from theorycheck.provers.lemmas import on, widening
from theorycheck.provers.matching import terms_of
from theorycheck.provers.tactics import cite, follows

Range = tuple[Term, Term]


def at_index(ctx: Context, ends: Range, *avoid: Term) -> tuple[Context, Term]:
    """A context with a new index in the range."""
    inner = ctx.inner("sum")
    i = inner.fix(inner.fresh("i", INTEGER, *ends, *avoid))
    inner.assume(T.between(ends[0], i, ends[1]))
    return inner, i


def _signed(t: Term, ground: Ground) -> Iterator[tuple[int, bool, Theorem]]:
    """The sign that every term has, and whether strictly."""
    ctx = ground.ctx
    attempt = (t, *(key for key in ctx.facts if key.free <= t.free or (key.op == "forall" and key.free & t.free)))
    if attempt in ctx.budget.failed:
        return
    inner, i = at_index(ctx, (t.args[1], t.args[2]), t)
    body, local = t.args[0](i), None
    for sign in (1, -1):
        claims = {strict: (T.gt if strict else T.ge)(sign * body, 0) for strict in (True, False)}
        every = {strict: T.forall(i, T.implies(T.between(t.args[1], i, t.args[2]), c)) for strict, c in claims.items()}
        found = {strict: ctx.known(formula) for strict, formula in every.items()}
        if not found[False]:
            local = local or Ground(inner, SIDE).start([], terms_of(T.ge(body, 0)))
            found[False] = inner.close(local.evident(claims[False]))
            found[True] = found[True] or (found[False] and inner.close(local.evident(claims[True])))
        if found[False]:
            yield from ((sign, strict, ctx.remember(each)) for strict, each in found.items() if each)
            return
    ctx.budget.failed.add(attempt)


@on("sum")
def _sum(t: Term, ground: Ground) -> Iterator[Theorem]:
    function, lo, hi = t.args
    if function.args[0] == T.ONE:
        yield cite("count", lo, hi)
    if not t.type.scalar or ground.ctx.path.count("sum") > 2 or not ground.central(t):
        return
    i, body = T.opened(function)
    for sign, strict, each in _signed(t, ground):
        fact = cite("sum_positive" if strict else "sum_nonnegative", lam(i, sign * body), lo, hi)
        yield follows(T.implies(T.le(lo, hi) if strict else T.TRUE, fact.formula.args[1]), fact, each)
        for j in _indices(ground, function) if not strict else ():
            fact = cite("sum_member", lam(i, sign * body), lo, hi, j)
            yield follows(T.implies(T.between(lo, j, hi), fact.formula.args[1]), fact, each)


def _indices(ground: Ground, function: Term) -> list[Term]:
    """Indices at which the goal speaks of this very term."""
    seen = [t.args[1] for t in ground.young("apply", age=0) if t.args[0].type.domain == INTEGER]
    seen += [t.args[0] for t in ground.young("basis", age=0)]
    seen += [t for t in ground.young("var", age=0) if t.type == INTEGER]
    found = [j for j in dict.fromkeys(seen) if all(a in ground.terms or a.op == "exp" for a in terms_of(T.ge(function(j), 0)))]
    return found[:4] if function.args[0].loose else []


@on("sum", "prod")
def _neighbours(t: Term, ground: Ground) -> Iterator[Theorem]:
    """Two folds of one term whose ranges differ by a few members."""
    function, lo, hi = t.args
    name = "sum" if t.op == "sum" else "product"
    if t.type.scalar or t.type == VECTOR:
        for other in ground.young(t.op, age=2):
            if other.args[0] != function or other == t or not ground.once("neighbours", frozenset([t, other])):
                continue
            top, bottom = (P.as_constant(poly(a - b)) for a, b in ((hi, other.args[2]), (lo, other.args[1])))
            if top is not None and bottom == 0 and abs(top) <= 3:
                last = hi if top > 0 else other.args[2]
                yield from (cite(f"{name}_last", function, lo, last - k) for k in range(int(abs(top))))
            elif t.op == "sum" and top == 0:
                yield from (
                    cite("sum_split", function, a, b - 1, hi) for a, b in ((lo, other.args[1]), (other.args[1], lo))
                )
            elif t.op == "sum" and bottom == 0:
                yield from (
                    cite("sum_split", function, lo, a, b) for a, b in ((hi, other.args[2]), (other.args[2], hi))
                )


@on("prod")
def _product(t: Term, ground: Ground) -> Iterator[Theorem]:
    function, lo, hi = t.args
    one = lam(T.var("i", INTEGER), T.ONE)
    for fact in (cite("product_positive", *t.args), cite("product_monotone", function, function, lo, hi)):
        if found := ground.ctx.inner("sum").use(fact, SIDE):
            yield found
    if found := ground.ctx.inner("sum").use(cite("product_monotone", function, one, lo, hi), SIDE):
        yield found
        if unit := ground.ctx.inner("sum").use(cite("product_positive", one, lo, hi), SIDE):
            yield from (
                unit,
                cite("logarithm", make("prod", one, lo, hi)),
                cite("log_increasing", make("prod", one, lo, hi), 1),
            )


@on("maximum", "minimum")
def _extreme(t: Term, ground: Ground) -> Iterator[Theorem]:
    yield cite(t.op, *t.args)


@widening
def _triangle(ground: Ground, level: int) -> Iterator[Theorem]:
    for t in ground.young("abs", "norm"):
        for _, summand in summands(poly(t.args[0]))[0].items():
            if not summands(poly(t.args[0]))[1]:
                yield cite("sum_triangle", summand, *_)


@widening
def _cauchy_schwarz(ground: Ground, level: int) -> Iterator[Theorem]:
    """(Σh)² ≤ Σf·Σg, where h² = f·g and the square of Σh is spoken of."""
    polys = [found[0] for u in ground.units.values() if (found := scalar_relation(u.formula))]
    rooted = bool(ground.young("sqrt", "norm", age=0))
    sums = [t for t in ground.young("sum") if t.type.scalar]
    sums += [normal(make("sum", lam(T.var("i", INTEGER), T.ONE), *t.args[1:])) for t in sums]
    sums = [t for t in dict.fromkeys(sums) if t.op == "sum"][:8]
    i = T.var("#i", INTEGER)
    for h in sums:
        squared = any(dict(m).get(h.digest, 0) >= 2 for p in polys for m in p)
        for k, f in enumerate(sums if squared or rooted or h.args[0].args[0] == T.ONE else ()):
            for g in sums[:k]:
                if h in (f, g) or not h.args[1:] == f.args[1:] == g.args[1:]:
                    continue
                gap = poly(h.args[0](i) ** 2 - f.args[0](i) * g.args[0](i))
                if not gap or _same_but_for_sizes(gap):
                    fact = cite("sum_cauchy_schwarz", f.args[0], g.args[0], h.args[0], *h.args[1:])
                    if found := ground.ctx.inner("sum").use(fact, PLAIN):
                        yield found


def _same_but_for_sizes(gap: Poly) -> bool:
    """Whether two monomials are of one degree in each variable, once |x|, √x and 1/x are read as powers of x."""
    degrees: dict[bytes, P.Exponent] = {}

    def count(m: P.Monomial, weight: P.Exponent) -> None:
        for key, e in m:
            a = ATOMS[key]
            power = {"abs": 1, "norm": 1, "dot": 1, "div": -1, "sqrt": P.fraction(P.rational(1) / 2)}.get(a.op)
            inside = [poly(x) for x in a.args if x.type.linear and x != T.ONE]
            if power is None or any(len(p) != 1 for p in inside):
                degrees[key] = degrees.get(key, 0) + weight * e
            else:
                for p in inside:
                    count(max(p), weight * e * power)

    for m, c in gap.items():
        count(m, 1 if c > 0 else -1)
    return len(gap) == 2 and not any(degrees.values())


def summands(p: Poly) -> tuple[dict[Range, Term], Poly]:
    """A polynomial as one sum for each range, and a rest."""
    i = T.var("#i", INTEGER)
    groups: dict[Range, list[Term]] = {}
    rest: Poly = {}
    for m, c in sorted(p.items()):
        folds = [ATOMS[key] for key, e in m if ATOMS[key].op == "sum" and e == 1]
        if not folds:
            rest[m] = c
            continue
        fold = max(folds, key=lambda a: a.size)
        factor = P.to_term({tuple(item for item in m if item[0] != fold.digest): c})
        groups.setdefault((fold.args[1], fold.args[2]), []).append(factor * fold.args[0](i))
    return {ends: lam(i, normal(sum(parts[1:], parts[0])), "i") for ends, parts in groups.items()}, rest


def _summed(ctx: Context, summand: Term, ends: Range, kind: str, effort: int) -> Theorem | None:
    name = {"eq": "sum_zero", "ge": "sum_nonnegative", "gt": "sum_positive"}[kind]
    return ctx.inner("sum").use(cite(name, summand, *ends), effort)


def termwise(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Both sides are sums, and each term of one is at most, or equal to, that of the other."""
    if (
        goal.op not in ("lt", "le", "gt", "ge", "eq")
        or ctx.path.count("sum") > 2
        or goal.args[0].type == T.IDENTITY.type
    ):
        return None
    kind = {"lt": "gt", "le": "ge"}.get(goal.op, goal.op)
    a, b = goal.args[::-1] if goal.op in ("lt", "le") else goal.args
    if not any(s.op == "sum" for s in T.subterms(goal)):
        return None
    ground = Ground(ctx.inner("sum"), SIDE)
    stand_in = logic.assume(make(kind, a, b))
    ground.start([], terms_of(goal))
    for theorem in derivatives.gradients(ground, 1):
        ground.learn(theorem, 1)
    expanded = ground.rewritten(stand_in).formula
    groups, rest = summands(poly(expanded.args[0] - expanded.args[1]))
    if len(groups) != 1:
        return None
    [(ends, summand)] = groups.items()
    i, body = T.opened(summand, goal)
    share = P.to_term(rest, a.type) / normal(ends[1] - ends[0] + 1)
    for term in [body] if not rest else [body + share, body]:
        found = _summed(ctx, lam(i, term), ends, kind, min(effort, QUICK))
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
    return (
        None
        if any(t in sums or (t.op == "div" and t.args[1] in sums) for f in facts for t in terms_of(f))
        else termwise(ctx, goal, PLAIN)
    )


def _conclude(ctx: Context, goal: Term, found: Sequence[Theorem], effort: int) -> Theorem | None:
    if len(found) == 1 and normal(found[0].formula) == normal(goal):
        return found[0]
    inner = ctx.inner("sum")
    for theorem in found:
        inner.add(theorem)
    return inner.close(algebra.directly(inner, goal, PLAIN) or algebra.by_comparison(inner, goal, min(effort, QUICK)))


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
    if ctx.path.count("sum") > 1 or not any(
        t.op == "sum" for f in [goal, *(t.formula for t in ctx.focus())] for t in terms_of(f)
    ):
        return None
    outer, _ = algebra.denying(ctx, goal, PLAIN)
    sums = [t for t in outer.young("sum", age=2) if t.type.scalar]
    for ends in dict.fromkeys((t.args[1], t.args[2]) for t in sums):
        count = normal(make("sum", lam(T.var("i", INTEGER), T.ONE), *ends))
        own = list(dict.fromkeys([*(t for t in sums if t.args[1:] == ends), count]))
        outer.learn(cite("count", *ends), 1)
        outer.saturate()
        inner, i = at_index(outer.ctx, ends, goal)
        local = Ground(inner, PLAIN).start([], [s for t in own for s in terms_of(T.ge(t.args[0](i), 0))])
        for level in (0, 1, 2):
            if level:
                local.widen(level)
            weights = _weights(outer, local, own, i, ctx)
            if weights is None:
                continue
            summand = lam(i, sum((w * t.args[0](i) for t, w in weights.items()), T.ZERO))
            for kind in ("gt", "ge"):
                if found := _summed(outer.ctx, summand, ends, kind, QUICK if kind == "ge" else PLAIN):
                    outer.learn(found, 0)
                    outer.saturate()
                    if absurd := algebra.refute(outer, QUICK):
                        return algebra.finish(outer, goal, absurd)
    return None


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
