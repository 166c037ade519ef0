"""Derived rules: short, fixed sequences of the kernel's own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache

from theorycheck.kernel.proof import facts, logic
from theorycheck.kernel.proof.arithmetic import arith
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Operand, Term, lam, make, negation
from theorycheck.logic.types import REAL


@lru_cache(maxsize=1 << 13)
def cite(name: str, *terms: Operand) -> Theorem:
    return facts.cite(name, [T.term(t) for t in terms])


def follows(conclusion: Term, *premises: Theorem) -> Theorem:
    """By truth tables and normal forms."""
    if len(premises) == 1 and premises[0].formula == conclusion:
        return premises[0]
    return logic.ring(conclusion, premises)


def detach(implication: Theorem, *premises: Theorem) -> Theorem:
    """Modus ponens."""
    return follows(implication.formula.args[1], implication, *premises)


@lru_cache(maxsize=1 << 13)
def split(theorem: Theorem) -> tuple[Theorem, ...]:
    """The conjuncts, with negations moved inwards and `p => q and r` as two implications."""
    return tuple(follows(part, theorem) for part in parts(theorem.formula))


@lru_cache(maxsize=1 << 13)
def specialized(theorem: Theorem, value: Term) -> Theorem:
    return logic.specialize(theorem, value)


@lru_cache(maxsize=1 << 14)
def parts(formula: Term) -> list[Term]:
    formula = pushed(formula)
    if formula.op == "and":
        return [part for a in formula.args for part in parts(a)]
    if formula.op == "iff":
        return [*parts(make("implies", *formula.args)), *parts(make("implies", *formula.args[::-1]))]
    if formula.op == "implies":
        condition, rest = formula.args
        return [
            make("implies", T.conj(condition, p.args[0]), p.args[1])
            if p.op == "implies"
            else make("implies", condition, p)
            for p in parts(rest)
        ]
    return [] if formula == T.TRUE else [formula]


_OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


def pushed(formula: Term) -> Term:
    """An equivalent formula that starts with `not` only if a predicate follows."""
    if formula.op != "not":
        return formula
    inner = formula.args[0]
    op, args = inner.op, inner.args
    if op in _OPPOSITE:
        return make(_OPPOSITE[op], *args)
    if op in ("and", "or"):
        return make("or" if op == "and" else "and", *map(negation, args))
    if op == "implies":
        return make("and", args[0], negation(args[1]))
    if op in ("forall", "exists"):
        x, body = T.opened(args[0])
        body = (
            make("implies", body.args[0], negation(body.args[1]))
            if (op, body.op) == ("exists", "and")
            else negation(body)
        )
        return make("exists" if op == "forall" else "forall", lam(x, body, args[0].hint))
    return pushed(args[0]) if op == "not" else formula


def by_connective(goal: Term, shape: Term, prove: Callable[[Term], Theorem | None]) -> Theorem | None:
    """From both halves of its `shape` if that is an `and`, and from either if it is an `or`."""
    first = prove(shape.args[0])
    if shape.op == "or":
        found = first or prove(shape.args[1])
        return found and follows(goal, found)
    second = first and prove(shape.args[1])
    return follows(goal, first, second) if first and second else None


def weakened(known: Theorem) -> Theorem:
    """a ≥ b, from that or from a > b."""
    goal = T.ge(*known.formula.args)
    if known.formula == goal:
        return known
    return follows(goal, arith([make("not", goal), known.formula], [(T.ONE, [0], T.ONE), (T.ONE, [1], T.ONE)]), known)


def by_contradiction(goal: Term, denial: Term, absurd: Theorem) -> Theorem:
    """From a proof of `false` that assumed the denial."""
    return follows(goal, logic.discharge(denial, absurd))


def witness(goal: Term, value: Term, instance: Theorem) -> Theorem:
    """An `exists`, from one instance."""
    denial = pushed(make("not", goal))
    return by_contradiction(goal, denial, follows(T.FALSE, logic.specialize(logic.assume(denial), value), instance))


def forget(existence: Theorem, variable: Term, assumed: Term, theorem: Theorem) -> Theorem:
    """Drop the assumption that the variable is an instance of an `exists`."""
    if assumed not in theorem.hypotheses:
        return theorem
    denial = make("not", theorem.formula)
    none = follows(negation(assumed), logic.discharge(assumed, theorem), logic.assume(denial))
    return by_contradiction(theorem.formula, denial, follows(T.FALSE, logic.generalize(variable, none), existence))


def antisymmetry(a: Term, b: Term) -> Theorem:
    """Not all of a ≠ b, a ≤ b and a ≥ b."""
    return arith([T.ne(a, b), T.le(a, b), T.ge(a, b)], [(T.ONE, [0], T.ONE), (T.ONE, [1, 2], T.ONE)])


def congruence(t: Term, old: Term, new: Term) -> Theorem:
    """old = new implies that t equals, or is equivalent to, t with new in place of old."""
    hole = T.fresh("hole", REAL if old.type.scalar and old.type != new.type else old.type, t, new)
    return logic.rewrite(lam(hole, T.replace(t, {old: hole})), old, new)


def rewritten(theorem: Theorem, equation: Theorem, old: Term, new: Term) -> Theorem:
    """The theorem with `new` for the atom `old`, which the equation makes equal."""
    if not mentions(normal(theorem.formula), old):
        return theorem
    formula = tidy(theorem.formula)
    step = congruence(formula, old, new)
    return follows(step.formula.args[1].args[1], step, equation, theorem)


def tidy(formula: Term) -> Term:
    """The formula with its terms in normal form and its connectives as they are."""
    if formula.op in ("forall", "exists"):
        x, body = T.opened(formula.args[0])
        return make(formula.op, lam(x, tidy(body), formula.args[0].hint))
    logical = formula.op in ("and", "or", "not", "implies", "iff")
    return (
        T.rebuild(formula, map(tidy if logical else normal, formula.args)) if formula.op != "apply" else normal(formula)
    )


@lru_cache(maxsize=1 << 16)
def mentions(t: Term, part: Term) -> bool:
    return part.free <= t.free and any(s == part for s in T.subterms(t))


def closed_subterms(t: Term) -> Iterator[Term]:
    return (s for s in T.subterms(t) if not s.loose)


def sides(inequality: Term) -> tuple[Term, Term]:
    """The smaller side, and the larger."""
    a, b = inequality.args
    return (a, b) if inequality.op in ("lt", "le") else (b, a)


def slack(relation: Term) -> Term:
    """The side of an inequality or equation that is larger, less the other."""
    a, b = relation.args
    return b - a if relation.op in ("lt", "le") else a - b


def signed_terms(t: Term, sign: int = 1) -> Iterator[tuple[Term, int]]:
    """The terms of a sum as it is written."""
    if t.op in ("add", "sub"):
        yield from signed_terms(t.args[0], sign)
        yield from signed_terms(t.args[1], sign if t.op == "add" else -sign)
    else:
        yield t, sign
