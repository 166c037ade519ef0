"""Orders of growth.

A scale is a product of exp atoms, exp(L). L is a sum of constants times terms that tend to infinity: the iterated
logarithms of t, and other scales. So t² is exp(2·log t), and e⁻ᵗ is exp(−exp(log t)). Normal forms then multiply and
cancel scales, also with symbolic exponents.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.calculus import limit_law
from theorycheck.kernel.proof.polynomial import ATOMS, Monomial, Poly
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import REAL, Type
from theorycheck.provers.core.context import PLAIN, Context
from theorycheck.provers.core.equations import both, chain, flipped, inside, lemma, same
from theorycheck.provers.core.polynomials import by_monomials
from theorycheck.provers.core.tactics import cite, detach, follows, split
from theorycheck.provers.limits.constants import Open, Undecided
from theorycheck.provers.limits.tails import Tail

Scale = Monomial
DEPTH = 9  # of iterated logarithms


def over(a: Scale, b: Scale) -> Scale:
    return P.times(a, P.raised(b, -1))


def exponent(scale: Scale) -> Poly:
    return P.add(*(P.scale(poly(ATOMS[key].args[0]), P.rational(e)) for key, e in scale))


def grouped(p: Poly, chosen: Callable[[Term], bool]) -> dict[Monomial, Poly]:
    """Collected in an order that does not depend on how p was built."""
    return by_monomials(dict(sorted(p.items())), chosen)


class Scales(Tail):
    def __init__(self, ctx: Context, index: Type, goal: Term) -> None:
        super().__init__(ctx, index, goal)
        self.logs = [self.t]
        for _ in range(DEPTH):
            self.logs.append(make("log", self.logs[-1]))
        self._levels = {max(poly(log)): k for k, log in enumerate(self.logs)}
        self._trends: dict[Scale, int] = {(): 0}
        self._decays: dict[Scale, Theorem] = {}
        self._infinite = [split(cite("unbounded_index", self.path(T.TRUE)))[0]]
        self._lifts: dict[int, Theorem] = {}

    def moves(self, a: Term) -> bool:
        return self.t in a.free

    def is_scale(self, a: Term) -> bool:
        return a.op == "exp" and self.t in a.free

    def level(self, k: int) -> Scale:
        """The scale that equals the k-th iterated logarithm."""
        if k >= DEPTH:
            raise Undecided
        return max(poly(make("exp", self.logs[k + 1])))

    def infinite_log(self, k: int) -> Theorem:
        while len(self._infinite) <= k:
            self._infinite.append(self._growth(self._infinite[-1], 0))
        return self._infinite[k]

    def _growth(self, infinite: Theorem, part: int) -> Theorem:
        rule = cite("growth_orders", infinite.formula.args[0])
        return follows(T.conjuncts(rule.formula.args[1])[part], rule, infinite)

    def beyond(self, infinite: Theorem, c: Term) -> Theorem:
        """At t, what tends to infinity is at least c."""
        definition = cite("divergence_definition", infinite.formula.args[0])
        return self.now(logic.specialize(follows(definition.formula.args[1], definition, infinite), c))

    def lift(self, k: int) -> Theorem:
        """The k-th iterated logarithm equals its scale."""
        if k not in self._lifts:
            self.level(k)
            x, large = self.logs[k], self.beyond(self.infinite_log(k), T.ONE)
            self._lifts[k] = flipped(detach(cite("logarithm", x), large, lemma(self.ctx, "x: x >= 1 => x > 0", x)))
            self.facts += [large] * (k < 2)
        return self._lifts[k]

    def _as_scale(self, member: Monomial) -> Scale:
        return self.level(self._levels[member]) if member in self._levels else member

    def _dominant(self, members: Iterable[Monomial]) -> Monomial:
        best, *others = members
        for m in others:
            if m in self._levels and best in self._levels:
                best = min(best, m, key=self._levels.__getitem__)
            elif self.trend(over(self._as_scale(m), self._as_scale(best))) > 0:
                best = m
        return best

    def trend(self, scale: Scale) -> int:
        """1 if the scale tends to infinity, −1 if to 0, and 0 if it is 1."""
        if scale not in self._trends:
            members = grouped(exponent(scale), self.moves)
            c = P.to_term(members[self._dominant(members)])
            sign = self.constant_sign(c)[0]
            if not sign:
                raise Open(c)
            self._trends[scale], self._trends[P.raised(scale, -1)] = sign, -sign
        return self._trends[scale]

    def largest(self, scales: Iterable[Scale]) -> Scale:
        best, *others = scales
        for scale in others:
            best = scale if self.trend(over(scale, best)) > 0 else best
        return best

    def grows(self, scale: Scale) -> Theorem:
        return self._growth(self._infinite_exponent(scale), 1)

    def decays(self, scale: Scale) -> Theorem:
        if scale not in self._decays:
            self.ctx.budget.spend(3)
            self._decays[scale] = self._between_logs(scale) or self._growth(
                self._infinite_exponent(P.raised(scale, -1)), 2
            )
        return self._decays[scale]

    def _between_logs(self, scale: Scale) -> Theorem | None:
        """The quotient of two iterated logarithms is a product of quotients log(x)/x."""
        ends = {c: self._levels.get(m) for m, c in exponent(scale).items()}
        top, bottom = ends.get(P.rational(1)), ends.get(P.rational(-1))
        if len(scale) != 2 or top is None or bottom is None:
            return None
        steps = [self._growth(self.infinite_log(k), 3) for k in range(bottom, top)]
        names = [T.var(f"#x{k}") for k in range(len(steps))]
        found = self.law(P.to_term(P.product(map(poly, names))), dict(zip(names, steps, strict=True)))
        return follows(self.tends(P.monomial_term(scale)), found)

    def _infinite_exponent(self, scale: Scale) -> Theorem:
        """L tends to infinity: it is its dominant member times what has a positive limit."""
        whole = exponent(scale)
        members = grouped(whole, self.moves)
        top = self._dominant(members)
        c, main = P.to_term(members[top]), P.monomial_term(top)
        infinite = self.infinite_log(self._levels[top]) if top in self._levels else self.grows(top)
        ratios = {over(self._as_scale(m), self._as_scale(top)): q for m, q in members.items() if m != top}
        rest = P.add(*(P.multiply({ratio: P.rational(1)}, q) for ratio, q in ratios.items()))
        x = T.var("#x")
        factor = self.law(c + x, {x: self.vanishing(rest)})
        rule = cite("infinite_product", self.path(main), factor.formula.args[0], c)
        product = detach(rule, infinite, factor, self.constant_sign(c)[1])
        goal = make("diverges", self.path(P.to_term(whole)))
        if not rest:
            return follows(goal, product)
        return self.infinite_too(product, self._factored(members, top, c + P.to_term(rest)))

    def _factored(self, members: dict[Monomial, Poly], top: Monomial, factor: Term) -> Theorem:
        """Dominant member × factor = L."""

        def as_scale(m: Monomial) -> Theorem:
            return self.lift(self._levels[m]) if m in self._levels else same(P.monomial_term(m), P.monomial_term(m))

        total = same(T.ZERO, T.ZERO)
        for m, q in members.items():
            total = both(lambda x, y: x + P.to_term(q) * y, total, as_scale(m))  # noqa: B023
        return chain(inside(lambda x: x * factor, as_scale(top)), flipped(total))

    def infinite_too(self, infinite: Theorem, equation: Theorem) -> Theorem:
        """From f → ∞ and f = g at t, that g → ∞."""
        g = equation.formula.args[1]
        c = self.ctx.fresh("c", REAL)
        step = inside(lambda x: T.ge(x, c), equation)
        large = follows(T.ge(g, c), step, self.beyond(infinite, c))
        definition = cite("divergence_definition", self.path(g))
        return follows(definition.formula.args[0], definition, logic.generalize(c, self.eventually(large)))

    def law(self, body: Term, limits: dict[Term, Theorem]) -> Theorem:
        """The limit of a continuous term in variables, each of which stands for a convergent function."""
        parts = [(x, T.unfold(th.formula.args[0](self.t)), th.formula.args[1]) for x, th in limits.items()]
        rule = limit_law(body, self.t, parts)
        self.ctx.budget.spend(1 + body.size / 15)
        if rule.formula.op != "implies":
            return rule
        conditions = [c for c in T.conjuncts(rule.formula.args[0]) if c.op != "tends"]
        proofs = self.ctx.prove_all(conditions, PLAIN)
        if proofs is None:
            raise Undecided
        return detach(rule, *limits.values(), *proofs)

    def vanishing(self, p: Poly) -> Theorem:
        """p tends to 0: each monomial has a factor that does, and none that is unbounded."""
        limits: dict[object, tuple[Term, Theorem]] = {}
        body: Poly = {}
        for m, coefficient in grouped(p, self.moves).items():
            scale = tuple(item for item in m if self.is_scale(ATOMS[item[0]]))
            swing = tuple(item for item in m if item[0] in self.bounded)
            factors: list[object] = [key for key, e in m if key in self.null for _ in range(int(e))]
            factors += [scale] * bool(scale)
            if not factors or self.trend(scale) > 0:
                raise Undecided
            for k, factor in enumerate(factors):
                key = (factor, swing if k == 0 else ())
                if key not in limits:
                    limits[key] = T.var(f"#x{len(limits)}"), self._null_factor(*key)
                coefficient = P.multiply(coefficient, poly(limits[key][0]))
            body = P.add(body, coefficient)
        return follows(self.tends(P.to_term(p)), self.law(P.to_term(body), dict(limits.values())))

    def _null_factor(self, factor: object, swing: Monomial) -> Theorem:
        limit = self.null[factor] if isinstance(factor, bytes) else self.decays(factor)  # type: ignore[arg-type]
        if not swing:
            return limit
        bound = self.bound({swing: P.rational(1)})
        rule = cite(
            "null_times_bounded", limit.formula.args[0], self.path(P.monomial_term(swing)), bound.formula.args[1]
        )
        return detach(rule, limit, self.eventually(bound))
