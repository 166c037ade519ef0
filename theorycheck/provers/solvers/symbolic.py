"""Suggestions from SymPy. They are built from our terms and read back into them, and the kernel checks each one."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from theorycheck.logic import terms as T
from theorycheck.logic.operators import FUNCTIONS
from theorycheck.logic.terms import Term, make
from theorycheck.provers.core.context import Context

_FUNCTIONS = [name for name in FUNCTIONS if name not in ("abs", "sign", "floor", "ceil", "sqrt")]
MAX_SIZE = 80
MAX_CALLS = 400_000  # SymPy has no limit of its own on the work it does


class _Foreign(Exception):
    """The expression is outside what both sides can write, or SymPy has worked on it for too long."""


class _Bridge:
    """Whatever does not depend on x and is no arithmetic stands as a symbol, numbered in order of appearance."""

    def __init__(self, x: Term) -> None:
        import sympy

        self.sympy, self.x = sympy, x
        self.symbols: dict[Term, Any] = {x: sympy.Symbol("x")}

    def out(self, t: Term) -> Any:
        sympy = self.sympy
        if t.op == "num":
            return sympy.Rational(t.data.numerator, t.data.denominator)
        operations: dict[str, Callable[..., Any]] = {
            "add": lambda a, b: a + b,
            "sub": lambda a, b: a - b,
            "mul": lambda a, b: a * b,
            "div": lambda a, b: a / b,
            "pow": lambda a, b: a**b,
            "neg": lambda a: -a,
        }
        if self.x in t.free:
            operations |= {name: getattr(sympy, name) for name in (*_FUNCTIONS, "sqrt") if hasattr(sympy, name)}
            operations["sigmoid"] = lambda a: 1 / (1 + sympy.exp(-a))
        if t.op in operations and all(a.type.scalar for a in t.args):
            return operations[t.op](*map(self.out, t.args))
        if self.x in t.free and t != self.x:
            raise _Foreign
        return self.symbols.setdefault(t, sympy.Symbol(f"c{len(self.symbols)}", positive=True))

    def back(self, s: Any) -> Term:
        sympy = self.sympy
        constants = {sympy.pi: T.PI, sympy.E: make("exp", 1)} | {symbol: t for t, symbol in self.symbols.items()}
        if s in constants:
            return constants[s]
        if s.is_Rational:
            return T.num(Fraction(int(s.p), int(s.q)))
        if isinstance(s, sympy.Piecewise):  # the generic case comes first
            return self.back(s.args[0][0])
        name = type(s).__name__
        if name == "asin":
            u = self.back(s.args[0])
            return make("atan", u / make("sqrt", 1 - u**2))
        if name not in ("Add", "Mul", "Pow", *_FUNCTIONS):
            raise _Foreign
        parts = [self.back(a) for a in s.args]
        if name in ("Add", "Mul"):
            return reduce(Term.__add__ if name == "Add" else Term.__mul__, parts)
        return make(name.lower(), *parts)


def _limited(work: Callable[[], Any]) -> Any:
    """SymPy's answer, within a count of function calls."""
    import sys

    calls = 0

    def count(*_: object) -> None:
        nonlocal calls
        calls += 1
        if calls > MAX_CALLS:
            raise _Foreign

    before = sys.gettrace()
    sys.settrace(count)
    try:
        return work()
    finally:
        sys.settrace(before)


@lru_cache(maxsize=256)
def _suggest(kind: str, body: Term, x: Term) -> Term | None:
    if body.size > MAX_SIZE or any(x in s.free and s.op in ("apply", "integral", "sum") for s in T.subterms(body)):
        return None
    from sympy.concrete.gosper import gosper_term
    from sympy.integrals.manualintegrate import manualintegrate
    from sympy.integrals.risch import risch_integrate

    bridge = _Bridge(x)
    methods: dict[str, list[Callable[[Any, Any], Any]]] = {
        "integral": [lambda f, x: manualintegrate(f.apart(x) if f.is_rational_function(x) else f, x), risch_integrate],
        "sum": [lambda f, k: bridge.sympy.cancel(gosper_term(f, k) + 1) * f, _geometric],
    }
    for method in methods[kind]:
        try:
            f = bridge.out(body)
            return bridge.back(_limited(lambda: method(f, bridge.symbols[x])))  # noqa: B023
        except Exception:  # a suggestion that fails, in whatever way, is no suggestion
            continue
    return None


def _geometric(f: Any, k: Any) -> Any:
    """A power of k times exp(a·k), which Gosper's method, as SymPy has it, does not take."""
    degree = 0
    while (ratio := ((g := f / k**degree).subs(k, k + 1) / g).powsimp().expand()).has(k):
        if (degree := degree + 1) > 4:
            raise _Foreign
    total, difference = 0, k**degree
    for j in range(degree + 1):  # summation by parts, until the differences are 0
        total += difference * ratio / (ratio - 1) * (1 - ratio) ** -j
        difference = (difference - difference.subs(k, k - 1)).expand()
    return total * g


def antiderivative(ctx: Context, body: Term, x: Term) -> Term | None:
    ctx.budget.spend(40)
    return _suggest("integral", body, x)


def indefinite_sum(ctx: Context, body: Term, k: Term) -> Term | None:
    """F with F(k) − F(k − 1) = body."""
    ctx.budget.spend(40)
    return _suggest("sum", body, k)
