"""The logs of positive terms: of products and powers exactly, and of sums and extremes up to a constant."""

from __future__ import annotations

from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.core.context import SIDE, Context
from theorycheck.provers.core.equations import inside, lemma
from theorycheck.provers.core.methods import INEQUALITIES
from theorycheck.provers.core.tactics import cite, congruence, detach, follows, split
from theorycheck.provers.facts.signs import from_relations

_SUM = "a b: a > 0 and b > 0 => a + b > 0 and a <= a + b and b <= a + b and (a + b <= 2*a or a + b <= 2*b)"
_PRODUCT = "a b: a > 0 and b > 0 => a*b > 0"


def log(t: Term) -> Term:
    return make("log", t)


class Logarithms:
    """`facts` are linear in the logs of the terms that have been shown to be positive."""

    def __init__(self, ctx: Context) -> None:
        self.ctx, self.facts, self.signs = ctx, list[Theorem](), dict[Term, Theorem | None]()
        self._products: set[Term] = set()

    def positive(self, t: Term) -> Theorem | None:
        if t not in self.signs:
            self.ctx.budget.spend(1)
            found = self._compound(t) if t.args and t.free else None
            self.signs[t] = found or self.ctx.prove(T.gt(t, 0), SIDE)
        return self.signs[t]

    def expanded(self, t: Term) -> Term:
        """The log of a positive term, with its products and powers taken apart as far as `facts` do that."""
        if t not in self._products:
            return log(t)
        first = self.expanded(t.args[0])
        if t.op in ("pow", "sqrt"):
            return first / 2 if t.op == "sqrt" else t.args[1] * first
        return make("add" if t.op == "mul" else "sub", first, self.expanded(t.args[1]))

    def expansion(self, t: Term) -> Theorem | None:
        """That the log equals its expanded form."""
        known = [fact for fact in self.facts if fact.formula.op == "eq"]
        for power in (s for s in T.subterms(t) if s.op == "pow" and s in self._products and s.args[1].free):
            if base := self.expansion(power.args[0]):
                known.append(inside(power.args[1].__mul__, base))
        goal = T.eq(log(t), self.expanded(t))
        return follows(goal) if normal(goal) == T.TRUE else from_relations(goal, known, (), self.ctx.budget)

    def compare(self, a: Term, b: Term) -> Theorem | None:
        """That a ≤ b just if that holds of their logs."""
        first = self.positive(a)
        second = first and self.positive(b)
        return detach(cite("log_increasing", a, b), first, second) if first and second else None

    def learn(self, known: Theorem) -> None:
        """What a theorem says of the order of positive terms, as a fact about their logs."""
        reasons: list[Theorem] = []

        def translated(formula: Term) -> Term:
            if formula.op in ("and", "or"):
                return T.rebuild(formula, map(translated, formula.args))
            ordered = formula.op in INEQUALITIES and T.ZERO not in formula.args
            if not ordered or (same := self.compare(*formula.args)) is None:
                return T.TRUE
            reasons.append(same)
            return T.rebuild(formula, map(log, formula.args))

        wanted = translated(known.formula)
        self.facts += split(follows(wanted, known, *reasons))

    def _compound(self, t: Term) -> Theorem | None:
        a, b, goal = t.args[0], t.args[-1], T.gt(t, 0)
        if t.op == "exp":
            return cite("exp_positive", a)
        if t.op == "factorial":
            whole = self.ctx.prove(T.ge(a, 0), SIDE) if a.type == INTEGER else None
            return whole and follows(goal, cite("factorial", a), whole, lemma(self.ctx, "a: a >= 1 => a > 0", t))
        first = self.positive(a) if t.op in ("add", "mul", "div", "pow", "sqrt", "min", "max") else None
        second = first if t.op == "pow" else first and self.positive(b)
        if not (first and second):
            return None
        if t.op in ("mul", "div", "pow", "sqrt"):
            self._products.add(t)
        if t.op == "pow":
            power = detach(split(cite("power", a, b))[0], first)
            exponential = power.formula.args[1]
            self.facts.append(follows(T.eq(log(t), b * log(a)), congruence(log(t), t, exponential), power))
            return follows(goal, congruence(goal, t, exponential), power, cite("exp_positive", exponential.args[0]))
        if t.op == "sqrt":
            root = cite("square_root", a)
            sign = follows(goal, root, first)
            square = follows(T.eq(t * t, a), root, lemma(self.ctx, "a: a > 0 => a >= 0", a), first)
            self.facts += [detach(cite("log_product", t, t), sign), detach(congruence(log(t * t), t * t, a), square)]
            return sign
        if t.op == "div":
            second = follows(T.gt(1 / b, 0), cite("reciprocal", b), second)
            self.facts.append(detach(cite("log_reciprocal", b), self.signs[b] or second))
            b = 1 / b
        if t.op in ("mul", "div"):
            self.facts.append(detach(cite("log_product", a, b), first, second))
            return follows(goal, lemma(self.ctx, _PRODUCT, a, b), first, second)
        known = detach(lemma(self.ctx, _SUM if t.op == "add" else _extreme(t.op), a, b), first, second)
        self.signs[t] = follows(goal, known)
        self.learn(known)
        return self.signs[t]


def _extreme(op: str) -> str:
    t, (near, far) = f"{op}(a, b)", ("<=", ">=") if op == "min" else (">=", "<=")
    return f"a b: a > 0 and b > 0 => {t} > 0 and {t} {near} a and {t} {near} b and ({t} {far} a or {t} {far} b)"
