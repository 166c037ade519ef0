"""Sums with a closed form, which SymPy suggests and induction confirms."""

from __future__ import annotations

from functools import reduce
from typing import Any

from theorycheck.kernel.ring import normal
from theorycheck.kernel.theorem import Theorem
from theorycheck.language import terms as T
from theorycheck.language.terms import Term, lam, make
from theorycheck.language.types import INTEGER
from theorycheck.provers.context import PLAIN, QUICK, Context
from theorycheck.provers.estimates import is_numeric
from theorycheck.provers.matching import terms_of
from theorycheck.provers.tactics import cite, follows

_ARITHMETIC = {"add": "__add__", "sub": "__sub__", "mul": "__mul__", "div": "__truediv__", "pow": "__pow__"}


def _exported(t: Term, symbols: dict[Term, Any]) -> Any:
    import sympy

    if t.op == "num":
        return sympy.Rational(t.data.numerator, t.data.denominator)
    if t.op in _ARITHMETIC:
        a, b = (_exported(part, symbols) for part in t.args)
        return getattr(a, _ARITHMETIC[t.op])(b)
    if t.op == "exp":
        return sympy.exp(_exported(t.args[0], symbols))
    return symbols.setdefault(t, sympy.Symbol(f"x{len(symbols)}"))


def _imported(e: Any, symbols: dict[Term, Any]) -> Term:
    import sympy

    if e.is_Rational:
        return T.num(int(e.p)) / int(e.q) if e.q != 1 else T.num(int(e.p))
    if e.is_Symbol:
        return next(t for t, symbol in symbols.items() if symbol == e)
    parts = [_imported(a, symbols) for a in e.args]
    op = {sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow", sympy.exp: "exp"}[e.func]
    return make(op, *parts) if op == "exp" else reduce(lambda a, b: make(op, a, b), parts)


def antidifference(function: Term) -> Term | None:
    """F with F(i + 1) − F(i) = f(i), by Gosper's algorithm, where f is a ratio of polynomials times powers."""
    i, body = T.opened(function)
    if not is_numeric(body) or any(s.op not in (*_ARITHMETIC, "exp", "var") for s in T.subterms(body) if i in s.free):
        return None
    from sympy import PolynomialError, factor
    from sympy.concrete.gosper import gosper_term

    symbols: dict[Term, Any] = {}
    k, summand = _exported(i, symbols), _exported(body, symbols)
    try:
        ratio = gosper_term(summand, k)
        return None if ratio is None else lam(i, _imported(factor(ratio * summand), symbols))
    except (KeyError, PolynomialError, NotImplementedError):
        return None


def _telescoping(ctx: Context, t: Term, closed: Term) -> Theorem | None:
    """Σf = F(hi + 1) − F(lo)."""
    function, lo, hi = t.args
    n = ctx.fresh("n", INTEGER, t)
    principle = cite("induction", lam(n, T.eq(make("sum", function, lo, n), closed(n + 1) - closed(lo))), lo - 1, hi)
    found = ctx.inner("induction").prove(principle.formula.args[0], PLAIN)
    return found and follows(principle.formula.args[1], principle, found)


def by_closed_form(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    if "induction" in ctx.path or "closed form" in ctx.path:
        return None
    inner = ctx.inner("closed form")
    sums = [t for t in terms_of(goal) if t.op == "sum" and t.type.scalar and t.args[0].args[0].loose]
    forms = [(t, closed) for t in sums[:4] if (closed := antidifference(normal(t.args[0]))) is not None]
    for t, closed in forms:
        ctx.budget.spend(200)
        if (equation := _telescoping(inner, t, closed)) is None:
            return None
        inner.add(equation)
    return inner.conclude(goal, QUICK) if forms else None
