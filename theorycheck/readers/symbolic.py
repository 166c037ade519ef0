"""SymPy's relations as text of the plain language. Arithmetic is real, so a symbol is too."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp

from theorycheck.language.elaborate import is_name
from theorycheck.language.expressions import FUNCTIONS
from theorycheck.language.syntax import ClaimError
from theorycheck.readers.typed.text import STRAY, declared, outer

_PLAIN = ["exp", "log", "sign", "floor", "factorial", "binomial", "erf", "sin", "cos", "tan", "atan"]
_CALLS = {name: name for name in (*_PLAIN, "sinh", "cosh", "tanh")} | {"Abs": "abs", "ceiling": "ceil"}
_CALLS |= {"Max": "max", "Min": "min", "Inverse": "inverse", "DotProduct": "dot", "HadamardProduct": "hadamard"}
_CONSTANTS = {sp.pi: "pi", sp.E: "exp(1)", sp.oo: "oo", -sp.oo: "-oo", sp.true: "true", sp.false: "false"}
_JOINTS = {"And": " and ", "Or": " or ", "Implies": " => ", "MatAdd": " + "}
_SIGNS = {"positive": "> 0", "negative": "< 0", "zero": "== 0", "nonnegative": ">= 0", "nonpositive": "<= 0"}
_SIGNS |= {"nonzero": "!= 0"}
_UNSAYABLE = ("prime", "composite", "irrational", "transcendental", "infinite")
_TAKEN = {*FUNCTIONS, *STRAY, "pi", "oo", "dim", "true", "false", "identity", "zero_vector"} - {"O", "o"}


def plain_lines(show: Any, let: Any, define: Any, assume: Any) -> dict[str, Any]:
    """The keys of a claim. A name in `let` keeps the type that it has there."""
    if isinstance(show, bool):
        raise TypeError("this is a bool and no claim: in SymPy, write an equation as Eq(a, b)")
    if show is sp.true or show is sp.false:
        raise ClaimError(f"SymPy has made this {show} already: build it as in Ge(a, b, evaluate=False)", field="show")
    if not all(isinstance(line, str) for line in _listed(define)):
        raise TypeError("a definition is a string: in SymPy, put the expression itself in")
    writer = _Writer()
    lines = [writer.line(line) for line in _listed(assume) if line is not sp.true]
    conclusion, own = writer.line(show), _listed(let or ())
    kinds = {name: kind for name, kind in writer.kinds.items() if name not in (*declared(own), *writer.sizes)}
    let = [*own, *(f"{name}: {kind}" for name, kind in kinds.items())]
    return {"show": conclusion, "let": let, "assume": list(dict.fromkeys([*writer.facts, *lines]))}


def _listed(lines: Any) -> list[Any]:
    return list(lines) if isinstance(lines, Iterable) and not isinstance(lines, str | sp.Basic) else [lines]


def _unread(e: Any, why: str = "the claim language cannot say it") -> ClaimError:
    return ClaimError(f"{type(e).__name__} is not read: {why}", 0, str(e))


def _facts(e: Any, name: str) -> Iterator[str]:
    """What SymPy assumes of a symbol, a member or a value."""
    narrow = [word for word in _UNSAYABLE if getattr(e, f"is_{word}")]
    if narrow or e.is_extended_real is False or not e.is_commutative or (e.is_algebraic and not e.is_integer):
        raise ClaimError(f"{name} has an assumption that the claim language cannot say", 0, str(e))
    yield from [f"{name} {sign}" for word, sign in _SIGNS.items() if getattr(e, f"is_extended_{word}", e.is_zero)][:1]
    yield from [f"{name} == 2*floor({name}/2){' + 1' * bool(e.is_odd)}"] * bool(e.is_even or e.is_odd)
    yield from [f"{name} != floor({name})"] * (e.is_integer is False)


class _Writer:
    def __init__(self) -> None:
        self.names: dict[Any, str] = {}
        self.kinds: dict[str, str] = {}
        self.facts: list[str] = []
        self.sizes: set[str] = set()
        self.bound: list[tuple[Any, ...]] = []  # each with its ends

    def line(self, line: Any) -> str:
        if not isinstance(line, str | sp.Basic):
            raise TypeError(f"a claim is made of strings and SymPy relations, not of a {type(line).__name__}")
        return line if isinstance(line, str) else self.text(line, whole=True)

    def name(self, e: Any) -> str:
        """Two symbols of one name are two variables."""
        if e not in self.names:
            name = re.sub(r"\W+", "_", str(getattr(e, "name", e))).strip("_")
            name = name if is_name(name) or is_name(f"{name}_") else "v"
            while name in _TAKEN or name in self.names.values() or not is_name(name):
                name += "_"
            self.names[e] = name
        return self.names[e]

    def text(self, e: Any, whole: bool = False) -> str:
        """In brackets, unless it is an atom or stands as a `whole`."""
        text = self._text(e)
        return text if whole or re.fullmatch(r"\w+|\w*\(\0*\)|\w+\[\0*\]", outer(text)) else f"({text})"

    def call(self, name: str, *args: Any) -> str:
        return f"{name}({', '.join(a if isinstance(a, str) else self.text(a, whole=True) for a in args)})"

    def _text(self, e: Any) -> str:
        kind = type(e).__name__
        if getattr(e, "is_Matrix", False) and e.shape[0] == 1 != e.shape[1]:
            return self.call("transpose", e.T)
        if e in _CONSTANTS:
            return _CONSTANTS[e]
        if e.is_Rational or e.is_Float:
            return str(sp.Rational(str(e)))
        if isinstance(e, sp.core.function.AppliedUndef):
            return self._applied(e)
        if e.is_Relational:
            return self._relation(e)
        if kind in _JOINTS:
            return _JOINTS[kind].join(map(self.text, e.args))
        if kind in _CALLS:
            self._count(*e.args) if kind in ("factorial", "binomial") else None
            return self.call(_CALLS[kind], *e.args)
        if method := getattr(self, f"_{'Symbol' if kind == 'Dummy' else kind}", None):
            return str(method(e, *e.args))
        raise _unread(e)

    def _relation(self, e: Any) -> str:
        left, right = e.args
        explicit = [isinstance(side, sp.MatrixBase) for side in e.args]
        if any(explicit) and e.rel_op in ("==", "!="):
            pairs = zip(left.as_explicit(), right.as_explicit(), strict=True)
            joint = " and " if e.rel_op == "==" else " or "
            return joint.join(f"{self.text(a, True)} {e.rel_op} {self.text(b, True)}" for a, b in pairs)
        if getattr(left, "is_Matrix", False) and left.shape[0] == 1 != left.shape[1]:
            left, right = left.T, right.T
        return f"{self.text(left, True)} {e.rel_op} {self.text(right, True)}"

    def _Symbol(self, e: Any) -> str:
        name = self.name(e)
        if all(e != bound[0] for bound in self.bound) and name not in self.kinds:
            self.kinds[name] = "integer" if e.is_integer else "real"
            self.facts += _facts(e, name)
        return name

    def _count(self, *ends: Any) -> None:
        """A symbol that stands for an index or for the end of a sum is an integer."""
        for symbol in (s for end in ends if end.is_polynomial() for s in sp.ordered(end.free_symbols)):
            if symbol.is_Symbol and self._text(symbol) in self.kinds and all(symbol != b[0] for b in self.bound):
                self.kinds[self.name(symbol)] = "integer"

    def _Add(self, e: Any, *_: Any) -> str:
        first, *rest = e.as_ordered_terms()
        signed = (("-", -term) if term.could_extract_minus_sign() else ("+", term) for term in rest)
        return self.text(first, True) + "".join(f" {s} {self.text(t, not t.is_Add)}" for s, t in signed)

    def _Mul(self, e: Any, *factors: Any) -> str:
        below = [f for f in factors if f.is_Pow and f.exp.is_Number and f.exp < 0]
        above = [self.text(f, f.is_Pow or (f.is_Number and not k)) for k, f in enumerate(factors) if f not in below]
        text = "*".join(above or ["1"]) + "".join(f"/{self.text(sp.Pow(f.base, -f.exp))}" for f in below)
        return re.sub(r"^-1\*", "-", text)

    def _Pow(self, e: Any, base: Any, exponent: Any) -> str:
        if exponent == sp.S.Half:
            return self.call("sqrt", base)
        return f"1/{self.text(base)}" if exponent == -1 else f"{self.text(base)}^{self.text(exponent)}"

    def _Not(self, e: Any, formula: Any) -> str:
        return f"not {self.text(formula)}"

    def _Equivalent(self, e: Any, first: Any, *others: Any) -> str:
        return " and ".join(f"({self.text(first)} <=> {self.text(other)})" for other in others)

    def _ITE(self, e: Any, *parts: Any) -> str:
        condition, then, otherwise = map(self.text, parts)
        return f"({condition} => {then}) and (not {condition} => {otherwise})"

    def _Contains(self, e: Any, member: Any, region: Any) -> str:
        if not isinstance(region, sp.Interval):
            raise _unread(e, "the set must be an interval")
        bounds = ((region.start, member, region.left_open), (member, region.end, region.right_open))
        finite = [(a, b, "<" if strict else "<=") for a, b, strict in bounds if not (a.is_infinite or b.is_infinite)]
        return " and ".join(f"{self.text(a, True)} {sign} {self.text(b, True)}" for a, b, sign in finite) or "true"

    def _AppliedPredicate(self, e: Any, predicate: Any, subject: Any, *_: Any) -> str:
        forms = {word: f"{{0}} {sign}" for word, sign in _SIGNS.items()}
        forms |= {"symmetric": "transpose({0}) == {0}", "invertible": "det({0}) != 0"}
        forms |= {"positive_definite": "pd({0} + transpose({0}))", "integer": "{0} == floor({0})", "real": "true"}
        if str(predicate.name) not in forms:
            raise _unread(e)
        return forms[str(predicate.name)].format(self.text(subject))

    def _Piecewise(self, e: Any, *pieces: Any) -> str:
        """Where no condition holds it has no value."""
        parts = [part for piece in pieces for part in (piece.cond, piece.expr) if part != sp.true]
        return self.call("cases", *parts, *["1/0"] * (len(parts) % 2 == 0))

    def _Heaviside(self, e: Any, *_: Any) -> str:
        return self._text(e.rewrite(sp.Piecewise))

    def _KroneckerDelta(self, e: Any, a: Any, b: Any) -> str:
        return self.call("cases", sp.Eq(a, b, evaluate=False), "1", "0")

    def _Mod(self, e: Any, x: Any, m: Any) -> str:
        return f"({self.text(x)} - {self.text(m)}*floor({self.text(x)}/{self.text(m)}))"

    def _harmonic(self, e: Any, *_: Any) -> str:
        return f"({self._text(e.rewrite(sp.Sum))})"

    def _applied(self, e: Any) -> str:
        name, variables = self.name(e.func), [f"s{k}" for k in range(len(e.args))]
        self.kinds[name] = " -> ".join(["real"] * len(e.args) + ["integer" if e.is_integer else "real"])
        general = f"{name}({', '.join(variables)})"
        self.facts += [f"forall {', '.join(variables)}: real, {fact}" for fact in _facts(e, general)]
        return self.call(name, *e.args)

    def _Indexed(self, e: Any, base: Any, *indices: Any) -> str:
        if len(indices) != 1:
            raise _unread(e, "a family has one index; for two, use a MatrixSymbol")
        name = self.name(base)
        self._count(*indices)
        self.kinds[name] = f"integer -> {'integer' if e.is_integer else 'real'}"
        self.facts += [f"forall k_: integer >= 0, {fact}" for fact in _facts(e, f"{name}[k_]")]
        return f"{name}[{self.text(indices[0], True)}]"

    def _under(self, limit: tuple[Any, ...], body: Any) -> str:
        self.bound.append(limit)
        text = self.text(body, True)
        self.bound.pop()
        return text

    def _Sum(self, e: Any, body: Any, *limits: Any) -> str:
        """SymPy turns a fold round where its ends are more than 1 the wrong way round. Ours is empty there."""
        (index, low, high), fold = limits[-1], "sum" if isinstance(e, sp.Sum) else "prod"
        self._count(*(end for end in (low, high) if end.is_finite is not False))
        inside = self._under(limits[-1], e.func(body, *limits[:-1]) if limits[:-1] else body)
        if high == sp.oo:
            last = self.name(sp.Dummy("N"))
            return self.call("limit", self.call(fold, inside, self.name(index), low, last), last, "oo")
        forwards, length = self.call(fold, inside, self.name(index), low, high), high - low + 1
        outer = [bound for bound in self.bound if bound[0] in length.free_symbols]
        if not outer:
            self.facts += [self._text(sp.Ge(high, low - 1, evaluate=False))] * (not length.is_nonnegative)
            return forwards
        step = sp.Dummy(nonnegative=True)
        shifts = [(i, end) for i, *ends in outer if len(ends) == 2 for end in (ends[0] + step, ends[1] - step)]
        if any(length.subs(*shift).is_nonnegative for shift in shifts):
            return forwards
        backwards = self.call(fold, inside, self.name(index), high + 1, low - 1)
        return self.call("cases", sp.Ge(length, 0), forwards, ("-" if fold == "sum" else "1/") + backwards)

    _Product = _Sum

    def _Integral(self, e: Any, body: Any, *limits: Any) -> str:
        if len(limits[-1]) != 3:
            raise _unread(e, "it needs both its ends")
        inside = self._under(limits[-1][:1], e.func(body, *limits[:-1]) if limits[:-1] else body)
        return self.call("integral", inside, self.name(limits[-1][0]), *limits[-1][1:])

    def _Derivative(self, e: Any, body: Any, *orders: Any) -> str:
        text = self.text(body, True)
        for variable, order in orders:
            text = self.call("diff", text, variable, *[order] * (order != 1))
        return text

    def _Limit(self, e: Any, body: Any, variable: Any, point: Any, side: Any) -> str:
        if variable.is_integer:
            raise _unread(e, "for an integer, use a rate or limit(…) in a string")
        sign = str(side) * (str(side) != "+-" and point.is_finite is not False)
        return self.call("limit", self._under((variable,), body), self.name(variable), self.text(point, True) + sign)

    def _MatrixSymbol(self, e: Any, *_: Any) -> str:
        """A column or a row is a vector."""
        if not all(size.is_Symbol or size.is_Integer for size in e.shape):
            raise _unread(e, "a size is a number or a symbol")
        sizes = [self._text(size) for size in e.shape if size != 1]
        self.sizes |= {*sizes}
        self.kinds[self.name(e)] = f"R^({' x '.join(sizes)})" if sizes else "real"
        return self.name(e)

    def _Transpose(self, e: Any, matrix: Any) -> str:
        if isinstance(matrix, sp.MatrixSymbol) and matrix.shape[0] == 1:
            return self._MatrixSymbol(matrix)
        return self._text(matrix) if matrix.shape == (1, 1) else self.call("transpose", matrix)

    def _MatMul(self, e: Any, *factors: Any) -> str:
        return "*".join(map(self.text, factors))

    def _MatPow(self, e: Any, base: Any, exponent: Any) -> str:
        self._count(exponent)
        return f"{self.text(base)}^{self.text(exponent)}"

    def _Trace(self, e: Any, matrix: Any) -> str:
        name = "trace" if isinstance(e, sp.Trace) else "det"
        return self._text(matrix) if matrix.shape == (1, 1) else self.call(name, matrix)

    _Determinant = _Trace

    def _Identity(self, e: Any, size: Any) -> str:
        return "1" if size == 1 else "identity"

    def _ZeroMatrix(self, e: Any, *_: Any) -> str:
        return "0"

    def _MatrixElement(self, e: Any, matrix: Any, *place: Any) -> str:
        """SymPy counts from 0."""
        indices = [index + 1 for index, size in zip(place, matrix.shape, strict=True) if size != 1]
        self._count(*indices)
        whole = self.text(matrix.T if matrix.shape[0] == 1 != matrix.shape[1] else matrix)
        return f"{whole}[{', '.join(self.text(index, True) for index in indices)}]" if indices else whole
