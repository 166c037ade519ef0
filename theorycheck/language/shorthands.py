"""Forms that need types to be read: products with row vectors, and functions that others can say."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

from lark import Token

from theorycheck.language.scope import Scope
from theorycheck.language.sets import Sets
from theorycheck.language.syntax import Node
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import INTEGER

_PRODUCTS = ("TIMES", "CDOT", "AT", "OVER")
_OF_MEMBERS = {"max": "maximum", "min": "minimum", "sum": "sum", "prod": "prod", "logsumexp": "sum"}
_OF_ONE = {
    "log2": lambda x: make("log", x) / make("log", 2),
    "log10": lambda x: make("log", x) / make("log", 10),
    "relu": lambda x: make("max", x, 0),
}
SHORTHANDS = frozenset(["logsumexp", *_OF_ONE])


def _soft_maximum(numbers: Sequence[Term]) -> Term:
    return make("log", reduce(Term.__add__, (make("exp", a) for a in numbers)))


def _transposed(node: Any) -> Any:
    """What stands under a sign of transposition, or under a power T."""
    first, *rest = node.children
    if node.data == "call" and first == "transpose" and len(rest[1].children) == 1:
        return rest[1].children[0]
    marked = node.data == "superscript" and rest[0] in "ᵀ⊤"
    return (
        first if marked or (node.data == "binary" and rest[0].type == "POWER" and rest[1].children == ["T"]) else None
    )


def _is_raised(node: Any, value: Term, scope: Scope) -> bool:
    """Whether this factor is a matrix to a declared power T."""
    while node.data == "prefix":
        node = node.children[1]
    return node.data == "binary" and _transposed(node) is not None and value.type.matrix and scope.find("T") is not None


class Shorthands(Sets):
    def _binary(self, node: Node, scope: Scope, left: Node, token: Token, right: Node) -> Term:
        """A transposed vector has no type of its own, so a product is read as a whole."""
        if token.type not in _PRODUCTS:
            return super()._binary(node, scope, left, token, right)
        first: Any = node
        later = []
        while first.data == "binary" and first.children[1].type in _PRODUCTS:
            first, *step = first.children
            later.append(step)
        a, is_row = self.factor(first, scope)
        raised = _is_raised(first, a, scope)
        for sign, factor in reversed(later):
            b, other_is_row = self.factor(factor, scope)
            raised |= _is_raised(factor, b, scope)
            if raised and (is_row or other_is_row or (sign.type == "TIMES" and a.type.matrix and not b.type.scalar)):
                raise self.error(sign, "T is a name here, so A^T has two meanings: write transpose(A), or A^T @ …")
            if not (is_row or other_is_row):
                a = self.operation(sign, a, b)
            elif (not is_row and a.type.scalar and sign.type != "OVER") or (not other_is_row and b.type.scalar):
                a, is_row = self.operation(sign, a, b), True
            elif sign.type == "OVER" or (other_is_row and (is_row or not a.type.vector)):
                raise self.error(sign, "a transposed vector does not fit here: write dot(u, v) or outer(u, v)")
            elif is_row and b.type.matrix:
                a = self.make(sign, "matmul", b.args[0] if b.op == "transpose" else make("transpose", b), a)
            else:
                a, is_row = self.inner(sign, a, b) if is_row else self.make(sign, "outer", a, b), False
        if is_row:
            raise self.error(node, "a transposed vector needs a vector beside it: write dot(u, v) or outer(u, v)")
        return a

    def inner(self, token: Token, row: Term, column: Term) -> Term:
        """xᵀAy in its usual form, with A applied to y."""
        while row.op == "matmul" and row.args[0].op == "transpose" and column.type.vector:
            row, column = row.args[1], self.make(token, "matmul", row.args[0].args[0], column)
        return self.make(token, "dot", row, column)

    def factor(self, node: Any, scope: Scope) -> tuple[Term, bool]:
        """Its value, and whether that is a vector which stands for a row."""
        if node.data == "prefix" and node.children[0].type == "MINUS":
            value, is_row = self.factor(node.children[1], scope)
            return self.make(node.children[0], "neg", value), is_row
        base = _transposed(node)
        if base is None or (node.data == "call" and (scope.find("transpose") or node.children[1])):
            return self.visit(node, scope), False
        value = self.visit(base, scope)
        if value.type.vector:
            return value, True
        if node.data == "binary" and (not value.type.matrix or scope.find("T")):
            return self.power(node.children[1], value, self.visit(node.children[2], scope)), False
        return self.make(node, "transpose", value), False

    def shorthand(self, token: Token, scope: Scope, nodes: Sequence[Any]) -> Term | None:
        if token in _OF_MEMBERS and len(nodes) == 1 and nodes[0].data == "listed":
            return self.over_a_list(token, nodes[0].children[0].children, scope)
        if token in _OF_MEMBERS and len(nodes) == 1:
            return self.over_members(token, nodes[0], scope)
        if token not in SHORTHANDS:
            return None
        args = [self.visit(node, scope) for node in nodes]
        if not all(a.type.scalar for a in args) or (token in _OF_ONE and len(args) != 1):
            raise self.error(token, f"{token} takes {'one number' if token in _OF_ONE else 'numbers, or one vector'}")
        return _OF_ONE[token](args[0]) if token in _OF_ONE else _soft_maximum(args)

    def over_a_list(self, token: Token, nodes: Sequence[Any], scope: Scope) -> Term:
        """As a vector, [a, b] would have a value only in two dimensions."""
        members = [self.visit(node, scope) for node in nodes]
        if not all(member.type.scalar for member in members):
            raise self.error(token, f"{token} takes a list of numbers")
        op = {"sum": "add", "prod": "mul"}.get(token, str(token))
        return _soft_maximum(members) if op == "logsumexp" else reduce(lambda a, b: make(op, a, b), members)

    def over_members(self, token: Token, node: Node, scope: Scope) -> Term:
        """Over the coordinates of a vector, or the members of a family."""
        whole = self.visit(node, scope)
        ends = (T.ONE, T.size(whole.type.shape[0])) if whole.type.vector else scope.indices(whole)
        if ends is None or ends[1] == T.OO or whole.type.domain not in (None, INTEGER):
            form = f"{token}(a, b)" if token in ("max", "min", "logsumexp") else f"{token}(expr, i, lo, hi)"
            raise self.error(token, f"write {form}, or give it one vector or family")
        i = T.fresh("i", INTEGER, whole, *ends)
        member = make("coordinate", whole, i) if whole.type.vector else make("item", whole, i, *ends)
        soft = token == "logsumexp"
        fold = self.make(token, _OF_MEMBERS[token], lam(i, self.make(token, "exp", member) if soft else member), *ends)
        return make("log", fold) if soft else fold
