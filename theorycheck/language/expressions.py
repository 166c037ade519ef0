"""Typed terms for operators, relations, quantifiers and indices, with the words of the language."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Any

from lark import Token

from theorycheck.language import declarations
from theorycheck.language.scope import Scope, Variable, function_of
from theorycheck.language.sizes import fitted, readings
from theorycheck.language.syntax import ClaimError, Node, position
from theorycheck.logic import terms as T
from theorycheck.logic.operators import OPERATORS, SPELLINGS
from theorycheck.logic.terms import Term, lam, make, var
from theorycheck.logic.types import (
    BASIC,
    BOOL,
    INFINITY,
    INTEGER,
    REAL,
    TYPINGS,
    IllTyped,
    Signature,
    Type,
)

MAX_DIGITS = 4000
MAX_SIZE = 200_000

_RELATIONS = {"<": "lt", "<=": "le", "≤": "le", "⩽": "le", ">": "gt", ">=": "ge", "≥": "ge", "⩾": "ge"}
_RELATIONS |= {"=": "eq", "==": "eq", "!=": "ne", "≠": "ne"}
_OPERATORS = {
    "PLUS": "add",
    "MINUS": "sub",
    "TIMES": "mul",
    "CDOT": "mul",
    "OVER": "div",
    "AT": "matmul",
    "POWER": "pow",
}
INTERNAL = {"tends", "diverges", "lim", "near", "integrable", "almost", "convex_on", "spanned", "mutual"}
INTERNAL |= {"twice_differentiable", "supremum"}
ALIASES = {**SPELLINGS, "Θ": "Theta", "Ω": "Omega", "𝒪": "O"}
ORDERS = ("O", "o", "Theta", "Omega")
FUNCTIONS = frozenset([*ALIASES, *ORDERS, "concave", "eye"])
_RESERVED = {"concave", *(spelling for spelling, name in SPELLINGS.items() if OPERATORS[name].reserved)}
_CONSTANTS = {"pi": T.PI, "π": T.PI, "oo": T.OO, "∞": T.OO, "identity": T.IDENTITY, "zero_vector": T.ZERO_VECTOR}
_CONSTANTS |= {"dim": T.DIM, "true": T.TRUE, "false": T.FALSE, "⅓": T.num(Fraction(1, 3))}
_ADVICE = {
    ("mul", "vector", "vector"): "write dot(u, v) for the inner product, or hadamard(u, v) for that of the entries",
    ("pow", "vector", "integer"): "did you mean norm(v)^2?",
    ("abs", "vector"): "did you mean norm(v)?",
    ("norm", "real"): "did you mean abs(x), or to declare it a vector?",
    ("norm", "matrix"): "write opnorm(A) for the spectral norm, or frobenius(A)",
    ("dot", "real", "real"): "declare them: `u, v: vector`",
    ("transpose", "vector"): "write dot(u, v) or outer(u, v)",
    ("le", "matrix", "matrix"): "write psd(B - A)",
    ("ge", "matrix", "matrix"): "write psd(A - B)",
    ("add", "matrix", "real"): "multiply the number by the identity I",
}
_SPELLING = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "^", "matmul": "@", "lt": "<", "le": "<="}
_SPELLING |= {"member": "in", "minimizer_on": "minimizer", "matrix_dot": "dot", "matrix_root": "sqrt"}
_SPELLING |= {"gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "neg": "-", "pnorm": "norm", "chain": "and"}


class Undeclared(ClaimError):
    """A name that nothing declares."""

    name = ""
    known: Collection[str] = ()


class NoApproach(ClaimError):
    """A rate does not say what tends where."""


class NotAnInteger(ClaimError):
    """An index or a bound is real."""


def asymptotic(function: Term, point: Term, side: str) -> Term:
    """`formula as variable -> point`. Each conjunct has its own constants, so each gets its own `as`."""
    variable, formula = T.opened(function)
    if formula.op in ("and", "chain"):
        return make(formula.op, *(asymptotic(lam(variable, part, function.hint), point, side) for part in formula.args))
    return make("as", function, point, data=side)


def is_zero(t: Term) -> bool:
    return t == T.ZERO


class Expressions:
    def __init__(self, source: str) -> None:
        self.source = source
        self.retries = 0

    def error(self, node: Node | Token, cause: str) -> ClaimError:
        return ClaimError(cause, position(node), self.source)

    def visit(self, node: Any, scope: Scope) -> Term:
        try:
            result: Term = getattr(self, f"_{node.data}")(node, scope, *node.children)
        except IllTyped as error:
            raise self.error(node, str(error)) from None
        if result.size > MAX_SIZE:
            raise self.error(node, f"with its definitions put in, this has more than {MAX_SIZE:,} operations")
        return result

    def make(self, node: Node | Token, op: str, *args: Term) -> Term:
        """Like `make`, with constants of the size that is needed, and the forms of `dot` and `sqrt` for matrices."""
        if op in ("dot", "sqrt") and args and all(a.type.matrix for a in args):
            op = "matrix_dot" if op == "dot" else "matrix_root"
        for candidate in readings(args):
            try:
                return make(op, *candidate)
            except IllTyped:
                continue
        given = [str(a.type).removeprefix("outcome -> ") for a in args]
        plain = [g.partition("(")[0] for g in given]
        advice = _ADVICE.get((op, *plain)) or _ADVICE.get((op, *(g.replace("integer", "real") for g in plain)))
        advice = advice or "the sizes do not fit" * (plain != given)
        if "infinity" in given:
            advice = "oo belongs in limits and bounds only"
        arity = len(typing.forms[0][0]) if isinstance(typing := TYPINGS[op], Signature) else len(args)
        name = _SPELLING.get(op, op)
        if arity != len(args):
            raise self.error(node, f"{name} takes {arity} argument{'s' * (arity != 1)}, not {len(args)}")
        raise self.error(node, f"{name} does not take {' and '.join(given)}" + (f": {advice}" if advice else ""))

    def variable(self, name: str, node: Any, scope: Scope) -> Variable:
        return declarations.variable(self, name, node, scope)

    @staticmethod
    def shaped(t: Term, type: Type) -> Term:
        """The term, with the size of this type if it can take any."""
        return (T.zero(type) if is_zero(t) else fitted(t, type.shape) or t) if type.shape else t

    @staticmethod
    def is_set(t: Term) -> bool:
        return t.type.codomain == BOOL and T.domain(t).vector

    @staticmethod
    def is_simplex(node: Any, scope: Scope) -> bool:
        return node.data == "name" and node.children[0] == "simplex" and scope.find("simplex") is None

    def region(self, node: Any, scope: Scope) -> Term:
        if not self.is_set(found := make("simplex") if self.is_simplex(node, scope) else self.visit(node, scope)):
            raise self.error(node, f"a set of vectors is needed here, not a {found.type}")
        return found

    def integer(self, node: Node, scope: Scope, role: str) -> Term:
        value = self.visit(node, scope)
        if value.type == INFINITY:
            raise self.error(node, f"{role} must be finite: write a series as limit(sum(…, k, 1, n), n, oo)")
        if value.type == REAL and (whole := T.rational(value)) is not None and whole.denominator == 1:
            return T.num(whole)
        if value.type != INTEGER:
            advice = f"declare `{value}: integer`" if value.op == "var" else "use integers, or floor(…)"
            raise NotAnInteger(f"{role} must be an integer: {advice}", position(node), self.source)
        return value

    def _number(self, node: Node, scope: Scope, token: Token) -> Term:
        spelling = token.replace("−", "-")
        digits, _, exponent = spelling.lower().partition("e")
        if len(digits) > MAX_DIGITS or len(exponent) > 8 or abs(int(exponent or 0)) > MAX_DIGITS:
            raise self.error(token, f"this number has more than the limit of {MAX_DIGITS:,} digits")
        return T.num(Fraction(spelling), spelling)

    def _name(self, node: Node | Token, scope: Scope, token: Token) -> Term:
        found = scope.find(token) or _CONSTANTS.get(token)
        if found is not None:
            return found
        spatial = any(kind in t.type.name for t in scope.names.values() for kind in ("vector", "matrix"))
        # In a formula, `simplex` is the set only where one is needed, so that it stays free as a name.
        alone = token == "simplex" and (scope.internal or self.source.strip() == token)
        if spatial and (token in ("d", "I") or alone):
            return make({"d": "dim", "I": "identity"}.get(token, "simplex"))
        if token in _RESERVED and len(token) > 1 and token.isascii() and token not in ORDERS:
            raise self.error(token, f"{token} is a function and needs its brackets: {token}(…)")
        guess = difflib.get_close_matches(token, list(scope.names), 1)
        advice = f"did you mean {guess[0]}?" if guess else f"add `{token}: real` to `let`"
        advice = "Euler's number is exp(1)" if token == "e" else advice
        error = Undeclared(f"{token} is not declared: {advice}", position(token), self.source)
        error.name, error.known = str(token), scope.names
        raise error

    def _binary(self, node: Node, scope: Scope, left: Node, token: Token, right: Node) -> Term:
        a, op = self.visit(left, scope), _OPERATORS[token.type]
        if op == "pow" and a.type.matrix and right.children == ["T"] and scope.find("T") is None:
            return make("transpose", a)
        return self.operation(token, a, self.visit(right, scope))

    def operation(self, token: Token, a: Term, b: Term) -> Term:
        op = _OPERATORS[token.type]
        if token.type in ("CDOT", "AT") and a.type.vector and b.type.vector:
            return self.make(token, "dot", a, b)
        if token.type in ("CDOT", "AT") and a.type.vector and b.type.matrix:
            return self.make(token, "matmul", make("transpose", b), a)
        if op == "mul" and a.type.matrix and not b.type.scalar:
            op = "matmul"
        return self.power(token, a, b) if op == "pow" else self.make(token, op, a, b)

    def power(self, token: Token, base: Term, exponent: Term) -> Term:
        b, e = T.rational(base), T.rational(exponent)
        if b is not None and e is not None and (T.bits(b) - 1) * abs(e) > T.MAX_BITS:
            raise self.error(token, f"this power is larger than the limit of 2^{T.MAX_BITS:,}")
        if base.type.square and e is not None and e < 0:
            inverse = make("inverse", base)
            return inverse if e == -1 else self.make(token, "pow", inverse, T.num(-e))
        return self.make(token, "pow", base, exponent)

    def _superscript(self, node: Node, scope: Scope, base: Node, token: Token) -> Term:
        if token in "ᵀ⊤":
            return self.make(token, "transpose", self.visit(base, scope))
        digits = unicodedata.normalize("NFKC", token.lstrip("⁻"))
        exponent = self._number(node, scope, token.update(value=digits))
        return self.power(token, self.visit(base, scope), -exponent if token[0] == "⁻" else exponent)

    def _prefix(self, node: Node, scope: Scope, token: Token, operand: Node) -> Term:
        value = self.visit(operand, scope)
        return value if token.type == "PLUS" else self.make(token, "sqrt" if token.type == "ROOT" else "neg", value)

    def _inner(self, node: Node, scope: Scope, left: Node, right: Node) -> Term:
        return self.make(node, "dot", self.visit(left, scope), self.visit(right, scope))

    def _bars(self, node: Node, scope: Scope, bar: Token, inside: Any, _: Token, subscript: Token | None) -> Term:
        doubled = inside.data == "bars" and position(inside) == position(bar) + 1 and inside.children[3] is None
        value = self.visit(inside.children[1] if doubled else inside, scope)
        if doubled and value.type.scalar:
            value = make("abs", value)
        if subscript is None:
            return self.make(bar, "abs" if value.type.scalar else "norm", value)
        spelling = unicodedata.normalize("NFKC", subscript).lstrip("_")
        if value.type.matrix and spelling in ("F", "2", "op"):
            return make("frobenius" if spelling == "F" else "opnorm", value)
        leaf = self._number if re.fullmatch("[0-9]+", spelling) else self._name
        return self.norm(bar, value, leaf(node, scope, subscript.update(value="oo" if spelling == "inf" else spelling)))

    def norm(self, node: Node | Token, value: Term, p: Term) -> Term:
        if value.type.matrix and p == T.num(2):
            return make("opnorm", value)
        if p == -T.OO:
            raise self.error(node, "a norm takes p >= 1 or oo")
        return self.make(node, "norm", value) if p == T.num(2) else self.make(node, "pnorm", value, p)

    def _listed(self, node: Node, scope: Scope, items: Node) -> Term:
        found = self.make(node, "list", *(self.visit(item, scope) for item in items.children))
        widths = {len(row.args) if row.op == "list" else 0 for row in found.args}
        oblong = len(widths) == 1 and not widths & {0, len(found.args)}  # then no common dimension could fit it
        return (fitted(found, (str(len(found.args)), str(*widths))) if oblong else None) or found

    def _point(self, node: Node, *_: object) -> Term:
        raise self.error(node.children[-1] or node, "nothing follows this sign")

    def _chain(self, node: Node, scope: Scope, *children: Any) -> Term:
        sides = [self.visit(child, scope) for child in children[::2]]
        links = [
            self.relation(token, _RELATIONS[token], a, b)
            for a, token, b in zip(sides, children[1::2], sides[1:], strict=False)
        ]
        return reduce(lambda rest, link: make("chain", link, rest), reversed(links))

    def relation(self, token: Token, op: str, a: Term, b: Term) -> Term:
        if INFINITY in (a.type, b.type) and not (op in ("eq", "ne") and "limit" in (a.op, b.op)):
            raise self.error(token, "oo belongs in limits and bounds only")
        return self.make(token, op, a, b)

    def _connective(self, op: str, token: Token, scope: Scope, *parts: Node) -> Term:
        return self.make(token, op, *(self.visit(part, scope) for part in parts))

    def _both(self, node: Node, scope: Scope, a: Node, token: Token, b: Node) -> Term:
        return self._connective("and", token, scope, a, b)

    def _either(self, node: Node, scope: Scope, a: Node, token: Token, b: Node) -> Term:
        return self._connective("or", token, scope, a, b)

    def _implies(self, node: Node, scope: Scope, a: Node, token: Token, b: Node) -> Term:
        return self._connective("implies", token, scope, a, b)

    def _iff(self, node: Node, scope: Scope, a: Node, token: Token, b: Node) -> Term:
        return self._connective("iff", token, scope, a, b)

    def _negated(self, node: Node, scope: Scope, token: Token, a: Node) -> Term:
        return self._connective("not", token, scope, a)

    def _conditional(self, node: Node, scope: Scope, then: Node, condition: Node, otherwise: Node) -> Term:
        return self.make(node, "if", *(self.visit(part, scope) for part in (condition, then, otherwise)))

    def _function(self, node: Node, scope: Scope, name: Token, type: Node, body: Node) -> Term:
        bound = self.variable(str(name), type, scope)
        if not (bound.term.type.linear or bound.kind in BASIC) or bound.sort == "symmetric":
            raise self.error(type, "a function takes real, integer, vector or matrix")
        return self.function(name, scope.local(name, bound.term.type), body, scope)

    def function(self, name: str, variable: Term, body: Node, scope: Scope) -> Term:
        return function_of(str(name), variable, scope, lambda inner: self.visit(body, inner))

    def _quantified(self, node: Node, scope: Scope, quantifier: Token, names: Any, extent: Any, body: Node) -> Term:
        bounds = []
        for name in map(str, names.children):
            bound, guard = self.extent(name, extent, scope)
            bounds.append((name, bound.term, guard))
            scope = declarations.declare(scope, bound, name)
        result = self.visit(body, scope)
        if result.type != BOOL:
            raise self.error(body, "a quantifier is followed by a statement")
        for name, x, guard in reversed(bounds):
            if quantifier in ("forall", "∀"):
                result = make("forall", lam(x, T.implies(guard, result), name))
            else:
                result = make("exists", lam(x, result if guard == T.TRUE else make("and", guard, result), name))
        return result

    def extent(self, name: str, node: Any, scope: Scope) -> tuple[Variable, Term]:
        """A quantified variable, and the condition on it."""
        if node.data == "interval":
            lo, hi = (self.integer(end, scope, "an end of a range") for end in node.children[1:])
            index = scope.local(name, INTEGER)
            return Variable(index, "integer"), T.between(lo, index, hi)
        if node.data == "inside":
            region = self.region(node.children[1], scope)
            point = scope.local(name, T.domain(region))
            return Variable(point, str(point.type)), make("member", point, region)
        bound = self.variable(name, node.children[0], scope) if node.data == "typed" else Variable(var(name), "real")
        if bound.sort in ("symmetric", "function", "set", "filtration") or bound.random:
            raise self.error(node, f"a {bound.kind} is declared in `let`, not by a quantifier")
        bound = replace(bound, term=scope.local(name, bound.term.type))
        token, end = node.children[-2:]
        return bound, self.relation(token, _RELATIONS[token], bound.term, self.visit(end, scope)) if token else T.TRUE

    def _eventually(self, node: Node, scope: Scope, name: Token, type: Node | None, body: Node) -> Term:
        given = [self.variable(str(name), type, scope).term.type] if type else []
        return make("as", self.approach(name, scope, given, body), T.OO, data="")

    def _asymptotic(self, node: Node, scope: Scope, body: Node, name: Token, _: Token, point: Node) -> Term:
        end, side = self.point(point, scope)
        return asymptotic(self.approach(name, scope, [], body), end, side)

    def point(self, node: Any, scope: Scope) -> tuple[Term, str]:
        inside, sign = node.children if node.data == "point" else (node, None)
        end = self.visit(inside, scope)
        return end, "" if sign is None or end.type == INFINITY else "+" if sign == "+" else "-"

    def approach(self, name: Token, scope: Scope, types: list[Type], body: Node) -> Term:
        """A variable that tends somewhere keeps its declared type. Undeclared, it is real unless it is an index."""
        known = scope.find(name)
        if not types and known is not None and known.op == "var" and known.type.scalar:
            return self.function(scope.known_as(name) or name, known, body, scope)
        first, *others = types or [REAL, INTEGER]
        try:
            return self.function(name, scope.local(name, first), body, scope)
        except ClaimError as error:
            self.retries += 1
            if not others or not isinstance(error, NotAnInteger) or self.retries > 50:
                raise
            return self.approach(name, scope, others, body)

    def _index(self, node: Node, scope: Scope, base: Any, indices: Node) -> Term:
        try:
            value = self.visit(base, scope)
        except Undeclared as error:
            cause = f"{error.name} has an index but no declaration: add `{error.name}: real[n]`"
            raise (self.error(base, cause) if base.data == "name" else error) from None
        at = [self.integer(index, scope, "an index") for index in indices.children]  # type: ignore[arg-type]
        if value.type.matrix and len(at) == 2:
            return make("entry", value, *at)
        for i in at:
            if not value.type.vector and value.type.domain != INTEGER:
                advice = "an entry of a matrix is A[i, j]" if value.type.matrix else "declare it as `real[n]`"
                raise self.error(node, f"a {value.type} has no index: {advice}")
            value = make("coordinate", value, i) if value.type.vector else self.apply(node, scope, value, i)
        return value

    def apply(self, node: Node | Token, scope: Scope, function: Term, argument: Term) -> Term:
        if function.type.domain is None:
            raise self.error(node, f"{function} is a {function.type}, not a function: a product needs *")
        if function.type.domain == INTEGER and argument.type == REAL:
            raise NotAnInteger("an index must be an integer", position(node), self.source)
        argument = self.shaped(argument, function.type.domain)
        try:
            indices = scope.indices(function)
            return make("item", function, argument, *indices) if indices else make("apply", function, argument)
        except IllTyped:
            raise self.error(node, f"{function} takes a {function.type.domain}, not a {argument.type}") from None
