"""From text to a typed term: declarations, and calls of functions and binders."""

from __future__ import annotations

import difflib
from collections.abc import Sequence
from functools import reduce
from typing import Any

from lark import Token

from theorycheck.language import chance
from theorycheck.language.declarations import declare as declare
from theorycheck.language.declarations import size
from theorycheck.language.expressions import ALIASES, FUNCTIONS, INTERNAL, ORDERS
from theorycheck.language.expressions import Undeclared as Undeclared
from theorycheck.language.expressions import is_zero as is_zero
from theorycheck.language.regions import unsettled
from theorycheck.language.scope import Scope, Variable, written
from theorycheck.language.shorthands import Shorthands
from theorycheck.language.syntax import MAX_LENGTH, MEANS, ClaimError, Node, parse, with_calls
from theorycheck.logic import terms as T
from theorycheck.logic.operators.record import under
from theorycheck.logic.terms import Term, lam, make
from theorycheck.logic.types import BOOL, FOLDS, INTEGER, REAL, VECTOR, Type


def read(source: str, scope: Scope, wanted: Type | None = None) -> Term:
    """The term that a text denotes."""
    return read_node(parsed(source, scope), source, scope, wanted)


def parsed(source: str, scope: Scope) -> Node:
    families = [
        n for n, t in scope.names.items() if t.type.domain == INTEGER and t.type.codomain and t.type.codomain.domain
    ]
    return parse(with_calls(source, families) if families and len(source) <= MAX_LENGTH else source)


def read_node(node: Node, source: str, scope: Scope, wanted: Type | None = None) -> Term:
    reader = _Reader(source)
    result = reader.visit(node, scope)
    if wanted == BOOL and result.type != BOOL:
        raise reader.error(node, f"this is a {result.type}, not a statement: a relation such as <= is missing")
    return result


def read_variables(source: str, scope: Scope) -> list[Variable]:
    """The variables of a declaration such as `u, v: vector`."""
    names, colon, kind = source.partition(":")
    if not colon:
        raise ClaimError("a declaration is written `x, y: real`", len(source), source)
    padded = " " * (len(names) + 1) + kind  # keeps the columns of the whole line
    declared = []
    try:
        for name in (n.strip().lstrip("\ufeff") for n in names.split(",")):
            if not is_name(name):
                raise ClaimError(f"{name!r} cannot be a name", max(0, source.find(name)))
            declared.append(_Reader(padded).variable(name, parse(padded, "type"), scope))
    except ClaimError as error:
        raise ClaimError(error.cause, error.offset, source) from None
    return declared


def is_name(text: str) -> bool:
    try:
        tree = parse(text)
    except ClaimError:
        return False
    return tree.data == "name" and tree.children[0] == text


class _Reader(Shorthands):
    def _nabla(self, node: Node, scope: Scope, name: Token, at: Node) -> Term:
        return self.make(node, "grad", self._name(node, scope, name), self.visit(at, scope))

    def _call(self, node: Node, scope: Scope, name: Token, primes: Token | None, arguments: Node) -> Term:
        function = scope.find(name)
        if function is None:
            if primes:
                raise self.error(name, f"only a declared or defined function takes a prime: write diff({name}(x), x)")
            return self.builtin(name, scope, arguments.children)
        values = [self.visit(a, scope) for a in arguments.children]
        if primes:
            return self.derivative(name, function, len(primes.replace("″", "''")), *values)
        result = reduce(lambda f, a: self.apply(name, scope, f, a), values, function)
        if result.type.domain and not self.is_set(result):
            raise self.error(name, f"{name} takes more than {len(values)} argument{'s' * (len(values) > 1)}")
        return result

    def _member_call(self, node: Node, scope: Scope, member: Node, arguments: Node) -> Term:
        values = [self.visit(a, scope) for a in arguments.children]
        return reduce(lambda f, a: self.apply(node, scope, f, a), values, self.visit(member, scope))

    def derivative(self, node: Node | Token, function: Term, order: int, *at: Term) -> Term:
        if not 1 <= order <= 8 or function.type.domain != REAL:
            raise self.error(node, "a derivative is of a function of one real, and of order 1 to 8")
        for _ in range(order - 1):
            s = T.fresh("s", REAL, function)
            function = lam(s, make("diff", function, s))
        return self.make(node, "diff", function, *at)

    def builtin(self, token: Token, scope: Scope, nodes: Sequence[Any]) -> Term:
        name = ALIASES.get(token, str(token))
        if (short := self.shorthand(token, scope, nodes)) is not None:
            return short
        if name in FOLDS or name in ("integral", "limit", "diff", "grad", "hessian", "convex", "concave"):
            return self.binder(token, name, scope, nodes)
        if name in MEANS:
            return self.mean(token, scope, nodes)
        if name in chance.WORDS or (scope.internal and name in chance.INTERNAL):
            return self.predicate(token, scope, nodes)
        if name in ("sup", "inf"):
            return self.extreme(token, scope, nodes)
        if name in ("proj", "closed", "points", "polytope") or (name, len(nodes)) == ("minimizer", 3):
            return self.on_a_set(token, name, scope, nodes)
        if name in ("eye", "ones"):
            if len(nodes) != 1:
                raise self.error(token, f"write {name}(n)")
            own = size(self, nodes[0], scope)
            # The common identity has no size of its own, so `eye(d)` needs a name to keep it.
            found = T.sized("identity" if name == "eye" else name, own)
            return make("named", found, data="eye(d)") if found == T.IDENTITY else found
        if token not in FUNCTIONS and not (scope.internal and name in INTERNAL):
            guess = difflib.get_close_matches(name.lower(), sorted(FUNCTIONS), 1, 0.7)
            advice = f"did you mean {guess[0]}?" if guess else "declare or define it, or write * for a product"
            raise self.error(token, f"there is no function {name}: {advice}")
        args = [self.visit(node, scope) for node in nodes]
        if name in ("min", "max") and len(args) > 1:
            return reduce(lambda a, b: self.make(token, name, a, b), args)
        if name == "norm" and len(args) == 2:
            return self.norm(token, *args)
        if name in ORDERS:
            if len(args) != 1:
                raise self.error(token, f"{name} takes 1 argument, not {len(args)}")
            return make("order", make("norm", args[0]) if args[0].type.vector else args[0], data=name)
        if name == "if":
            if len(args) < 3 or len(args) % 2 == 0:
                raise self.error(token, "write cases(condition, value, …, otherwise)")
            pairs = reversed(list(zip(args[:-1:2], args[1::2], strict=True)))
            return reduce(lambda rest, pair: self.make(token, "if", *pair, rest), pairs, args[-1])
        return self.make(token, "sup" if name == "supremum" else name, *args)

    def bound_name(self, node: Any, name: str) -> Token:
        if node.data != "name":
            raise self.error(node, f"the second argument of {name} is the name of its variable")
        token: Token = node.children[0]
        return token

    def binder(self, token: Token, name: str, scope: Scope, nodes: Sequence[Any]) -> Term:
        forms = {
            "limit": "expr, t, point",
            "diff": "expr, x",
            "grad": "expr, w",
            "hessian": "f, x",
            "integral": "expr, x, lo, hi",
        }
        form = forms.get(name, "expr, i, lo, hi" if name in FOLDS else "expr, x")
        if name in ("convex", "concave") and len(nodes) == 1:
            value = (self.region if self.is_simplex(nodes[0], scope) else self.visit)(nodes[0], scope)
            if name == "convex" and self.is_set(value):
                return make("convex_set", value)
            return self.make(token, "convex", self.convex(token, name, value))
        if len(nodes) != form.count(",") + 1 and (name, len(nodes)) != ("diff", 3):
            raise self.error(token, f"write {name}({form})")
        if name in ("diff", "grad", "hessian", "convex", "concave"):
            return self.in_variable(token, name, scope, nodes)
        bound = self.bound_name(nodes[1], name)
        if name == "limit":
            end, side = self.point(nodes[2], scope)
            return make("limit", self.approach(bound, scope, [], nodes[0]), end, data=side)
        if name == "integral":
            ends = [self.visit(node, scope) for node in nodes[2:]]
            if ends[0] == T.OO or ends[1] == -T.OO:
                raise self.error(token, "an integral runs from -oo or a number, up to a number or oo")
            return self.make(token, name, self.function(bound, scope.local(bound, REAL), nodes[0], scope), *ends)
        index, ends = scope.local(bound, INTEGER), [self.integer(n, scope, f"a bound of {name}") for n in nodes[2:]]
        return self.make(token, name, lam(index, self.visit(nodes[0], scope.bind(bound, index)), str(bound)), *ends)

    def in_variable(self, token: Token, name: str, scope: Scope, nodes: Sequence[Any]) -> Term:
        """A derivative or convexity: of a function at a point, or of an expression in one of its variables."""
        function, at = self.visit(nodes[0], scope), self.visit(nodes[1], scope)
        space = at.type if at.type.vector else VECTOR
        wanted = {"grad": space, "hessian": space, "diff": REAL}.get(name)
        if function.type.domain is None or wanted is None:
            if at.op != "var" or at.type != (wanted or at.type):
                kind = f"{wanted} " if wanted else ""
                raise self.error(nodes[1], f"the second argument of {name} must be a declared {kind}variable")
            if function.type.domain is None:
                seen = scope.namesakes(written(at)) - {at}
                function = self.function(written(at), at, nodes[0], scope) if seen else lam(at, function, written(at))
            elif at in function.free:
                raise self.error(token, f"{function} itself depends on {written(at)}: write {name}({function}(…), …)")
        if name == "diff":
            order = T.rational(self.integer(nodes[2], scope, "the order")) if len(nodes) == 3 else 1
            return self.derivative(token, function, int(order or 0), at)
        if name in ("grad", "hessian"):
            return self.make(token, name, function, at)
        return make("convex_on", self.convex(token, name, function), unsettled(at), data=written(at))

    def convex(self, token: Token, name: str, function: Term) -> Term:
        """The function that is said to be convex."""
        concave = name == "concave" and function.type.domain
        return under(function, lambda value: self.make(token, "neg", value)) if concave else function
