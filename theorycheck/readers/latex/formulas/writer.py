"""A resolved formula as text in the plain claim language."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from theorycheck.language.syntax import MAX_LENGTH
from theorycheck.readers.latex.formulas.inference import MATRIX, REAL, ROW, VECTOR, Types
from theorycheck.readers.latex.formulas.tree import Node, member_of, unwrapped, walk
from theorycheck.readers.latex.tokens import Aimless, Unread

LOGIC, RELATION, SUM, PRODUCT, POWER, ATOM = range(6)
STATEMENT = "statement"
MAX_BINOMIALS = 3  # each is written with several copies of its arguments
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_OF_A_FUNCTION = {"grad": VECTOR, "hessian": MATRIX}
_RATES = {"lesssim": "{} <= O({})", "gtrsim": "{} >= Omega({})", "asymp": "{} == Theta({})"}


class Text(NamedTuple):
    """A row is written as the vector that it is the transpose of."""

    text: str
    level: int = ATOM
    kind: str = REAL

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def _call(name: str, *parts: Text | str, kind: str = REAL) -> Text:
    return Text(f"{name}({', '.join(p if isinstance(p, str) else p.text for p in parts)})", ATOM, kind)


class Writer:
    """`lengths` has the length of each family, and `approach` the name and the point of an `as`."""

    def __init__(self, types: Types, lengths: Mapping[str, str], approach: tuple[str, str] | None = None) -> None:
        self.types, self.lengths, self.approach = types, lengths, approach
        self.tops: dict[Node, str] = {}  # where the index of each fold ends

    def __call__(self, node: Node) -> Text:
        method: Callable[..., Text] | None = getattr(self, f"_{node.op}", None)
        if method is None:
            raise Unread("a part of it is not read")
        written = method(node, *node.args)
        if len(written.text) > MAX_LENGTH:
            raise Unread(f"written out, it is longer than the limit of {MAX_LENGTH:,} characters")
        return written

    def value(self, node: Node) -> Text:
        written = self(node)
        if written.kind in (ROW, STATEMENT):
            raise Unread(f"a {'row vector' if written.kind == ROW else 'relation'} stands where a value should")
        return written

    def kind(self, node: Node) -> str:
        return self.types.kind(node) or REAL

    def _number(self, node: Node) -> Text:
        return Text(node.data)

    def _truncated(self, node: Node, number: Node) -> Text:
        raise Unread("a decimal with dots is read only as one side of an equation between numbers in a display")

    def _constant(self, node: Node) -> Text:
        return Text("exp(1)" if node.data == "e" else "pi")

    def _infinity(self, node: Node) -> Text:
        return Text("oo")

    def _dimension(self, node: Node) -> Text:
        return Text("dim")

    def _identity(self, node: Node) -> Text:
        return Text("identity", ATOM, MATRIX)

    def _plain(self, node: Node, *_: Node) -> Text:
        return Text(node.data, LOGIC, STATEMENT)

    def _variable(self, node: Node) -> Text:
        return Text(node.data.partition("#")[0], ATOM, self.kind(node))

    def _item(self, node: Node, *indices: Node) -> Text:
        return Text(f"{node.data}[{', '.join(self.value(i).text for i in indices)}]", ATOM, self.kind(node))

    _coordinate = _item

    def _entry(self, node: Node, member: Node, index: Node) -> Text:
        """Papers write both `g_{t,i}` and `g_{i,t}`, so the range of a sum must show which index is the coordinate."""
        tops = [self.tops.get(part) for part in (member.args[0], index)]
        if not any(tops) or tops[0] == "dim" or tops[1] not in (None, "dim") or "" in tops:
            raise Unread(f"in {node.data} it is unclear which index is the coordinate")
        return Text(f"{self(member).text}[{self.value(index).text}]")

    def _bracket(self, node: Node, inside: Node) -> Text:
        return self(inside)

    _group = _bracket

    def _call(self, node: Node, *arguments: Node) -> Text:
        return _call(node.data, *map(self.value, arguments), kind=self.kind(node))

    def _primed(self, node: Node, call: Node) -> Text:
        return _call(call.data + "'" * node.data, *map(self.value, call.args), kind=self.kind(call))

    def _about(self, node: Node, *arguments: Node) -> Text:
        heads = node.data[:1] if member_of(node) else node.data
        return _call(*heads, *map(self.value, arguments), kind=_OF_A_FUNCTION.get(node.data[0], STATEMENT))

    def _mean(self, node: Node, *parts: Node) -> Text:
        word, count = node.data
        bodies = [self(part) if word == "P" else self.value(part) for part in parts[:count]]
        if word in self.types.of or (word in ("Var", "Cov") and any(body.kind != REAL for body in bodies)):
            raise Unread(f"{word} is also a name here" if word in self.types.of else "a covariance matrix is not read")
        given = " given " * (len(parts) > count) + ", ".join(self(part).text for part in parts[count:])
        return Text(
            f"{word}[{', '.join(body.text for body in bodies)}{given}]", ATOM, bodies[0].kind if word == "E" else REAL
        )

    def _extreme(self, node: Node, variable: Node, body: Node, region: Node) -> Text:
        last = body.args[-1] if body.op == "product" else variable
        if variable not in walk(last) and (last.args[0] if last.op == "power" else last).op not in ("norm", "abs"):
            raise Unread("it is unclear whether the last factor belongs to the supremum: add brackets")
        over = f": {region.data}" if region.op == "space" else f" in {self(region).text}"
        return _call(node.data, self.value(body), self(variable).text + over)

    def _ball(self, node: Node, radius: Node) -> Text:
        return _call("ball", "zero_vector", self.value(radius))

    def _projection(self, node: Node, region: Node, point: Node) -> Text:
        return _call("proj", self(region), self.value(point), kind=VECTOR)

    def _member(self, node: Node, point: Node, region: Node) -> Text:
        return Text(f"{self.value(point).at(SUM)} in {self(region).text}", RELATION, STATEMENT)

    def _order(self, node: Node, *arguments: Node) -> Text:
        self.moving("O, o, Theta and Omega need")
        return _call(node.data, *map(self.value, arguments))

    def moving(self, subject: str) -> tuple[str, str]:
        if self.approach is None:
            raise Aimless(f"{subject} to know what tends where: add `% theorycheck: as t \\to \\infty`")
        return self.approach

    def _function(self, node: Node, *arguments: Node) -> Text:
        values = list(map(self.value, arguments))
        if node.data == "relu":
            return _call("max", *values, "0")
        kinds = {"psd": STATEMENT, "convex": STATEMENT, "concave": STATEMENT, "grad": VECTOR}
        return _call(node.data, *values, kind=kinds.get(node.data, REAL))

    def _sum(self, node: Node, *terms: Node) -> Text:
        values = list(map(self, terms))
        kinds = {value.kind for value in values if value.text != "0"} or {REAL}
        if len(kinds) > 1:
            raise Unread(f"it adds a {' and a '.join(sorted(kinds))}")
        text = "".join(f" {sign} {value.at(PRODUCT)}" for sign, value in zip(node.data, values, strict=True))
        return Text(text[3:] if node.data[0] == "+" else "-" + text[3:], SUM, kinds.pop())

    def _fraction(self, node: Node, above: Node, below: Node) -> Text:
        top, bottom = self(above), self.value(below)
        if node.data == "/" and above.op == "product" and above.args[-1].op in ("fold", "limit"):
            raise Unread("it is unclear how much the slash divides: add brackets")
        return Text(f"{top.at(PRODUCT)}/{bottom.at(POWER)}", PRODUCT, top.kind)

    def _product(self, node: Node, *factors: Node) -> Text:
        """Matrices, rows and vectors meet from the right; scalars keep their places."""
        done: list[Text] = []
        held: int | None = None  # where the vector, row or matrix of the part on the right stands
        dotted = False
        for value, dot in zip(map(self, reversed(factors)), reversed(node.data), strict=True):
            if value.kind != REAL and held is not None:
                value = _met(value, done.pop(held), dotted)
                held = None
            if value.kind != REAL:
                held, dotted = len(done), False
            dotted = dotted or dot
            done.append(value)
        if len(done) == 1:
            return done[0]
        first, *others = reversed(done)
        text = "*".join([first.at(PRODUCT), *(value.at(POWER) for value in others)])
        return Text(text, PRODUCT, REAL if held is None else done[held].kind)

    def _power(self, node: Node, base: Node, exponent: Node) -> Text:
        if (base.op, base.data) == ("constant", "e"):
            return _call("exp", self.value(exponent))
        value = self.value(base)
        return Text(f"{value.at(ATOM)}^{self.value(exponent).at(ATOM)}", POWER, value.kind)

    def _raised(self, node: Node, base: Node, exponent: Node) -> Text:
        if self.kind(base) == MATRIX and node.data[0]:
            raise Unread("T is a number here, so a raised T may be a power or the transpose: write ^\\top")
        return self._power(node, base, exponent) if self.kind(base) == REAL else self._transpose(node, base)

    def _transpose(self, node: Node, base: Node) -> Text:
        value = self(base)
        if value.kind == REAL:
            raise Unread("a number is transposed")
        if value.kind == MATRIX:
            return _call("transpose", value, kind=MATRIX)
        return value._replace(kind=ROW if value.kind == VECTOR else VECTOR)

    def _root(self, node: Node, radicand: Node, degree: Node) -> Text:
        value, n = self.value(radicand), self.value(degree)
        if n.text.isdigit() and int(n.text[-1]) % 2:
            return Text(f"sign({value.text})*abs({value.text})^(1/{n.text})", PRODUCT)
        return Text(f"{value.at(ATOM)}^(1/{n.at(POWER)})", POWER)

    def _binom(self, node: Node, above: Node, below: Node) -> Text:
        parts = [*walk(above), *walk(below)]
        if sum(part.op == "binom" for part in parts) >= MAX_BINOMIALS:
            raise Unread(f"it nests more binomial coefficients than the limit of {MAX_BINOMIALS}")
        real = any(part.op == "variable" and self.types.of.get(part.data) == REAL for part in parts)
        fractional = any(p.op == "fraction" or (p.op == "number" and "." in p.data) for p in walk(above))
        if real or fractional or self.value(above).text.startswith("-"):
            raise Unread("a binomial coefficient is read only of whole numbers")
        n, k = self.value(above).at(SUM), self.value(below).at(PRODUCT)
        return Text(f"cases({k} < 0 or 0 <= {n} < {k}, 0, factorial({n})/(factorial({k})*factorial({n} - {k})))")

    def _inner(self, node: Node, left: Node, right: Node) -> Text:
        a, b = self.value(left), self.value(right)
        return _call("trace", f"transpose({a.text}) @ {b.at(POWER)}") if a.kind == MATRIX else _call("dot", a, b)

    def _abs(self, node: Node, inside: Node) -> Text:
        value = self.value(inside)
        if value.kind == MATRIX:
            raise Unread("bars around a matrix may be a determinant or a norm")
        return _call("abs" if value.kind == REAL else "norm", value)

    def _norm(self, node: Node, inside: Node, index: Node | None = None) -> Text:
        value, p = self.value(inside), index and self.value(index)
        if value.kind == MATRIX and p is None:
            return _call("frobenius" if node.data == "F" else "opnorm", value)
        if value.kind == REAL and p is None and node.data in (None, "2"):
            return _call("abs", value)
        if value.kind != VECTOR or node.data in ("F", "op"):
            raise Unread(f"this norm of a {value.kind} is not supported")
        if p and p.kind == MATRIX:
            return _call("sqrt", _call("dot", value, f"{p.at(POWER)} @ {value.at(POWER)}"))
        return _call("norm", value, *([p] if p else []))

    def _fold(self, node: Node, variable: Node, body: Node, *ends: Node) -> Text:
        def mentions(part: Node) -> bool:
            return variable in walk(part)

        self.tops[variable] = self.value(ends[1]).text if ends else ""
        value, index = self(body), self(variable).text
        if not ends and not mentions(body):
            raise Unread(f"the range of {index} is not given")
        last = body.args[-1] if body.op == "product" else variable
        positive = (last.args[0] if last.op == "power" else last).op in ("norm", "abs")
        if node.data != "sum" and not mentions(last) and (node.data == "prod" or not positive):
            raise Unread("it is unclear whether the last factor belongs to the product or maximum: add brackets")
        indexed = [n for n in walk(body) if n.op in ("item", "coordinate") and any(map(mentions, n.args))]
        if node.data in ("maximum", "minimum") and not indexed and index not in "ijkmn":
            raise Unread("a maximum or minimum over a continuum is not read")
        tops = {self.lengths.get(n.data, "dim" * (n.op == "coordinate")) for n in indexed}
        if not ends and (len(tops) != 1 or "" in tops or any(variable not in n.args for n in indexed)):
            raise Unread(f"the range of {index} is not given")
        low, high = (self.value(end).text for end in ends) if ends else ("1", *tops)
        if "dim" in tops and high != "dim":
            raise Unread(f"a subscript of a vector is a coordinate only up to d: declare a family, as `real[{high}]`")
        if high == "oo" and node.data in ("sum", "prod"):
            part = _call(node.data, value, index, low, f"{index}_last")
            return _call("limit", part, f"{index}_last", "oo", kind=value.kind)
        return _call(node.data, value, index, low, high, kind=value.kind)

    def _integral(self, node: Node, variable: Node, body: Node, *ends: Node) -> Text:
        return _call("integral", *map(self.value, (body, variable, *ends)))

    def _limit(self, node: Node, variable: Node, body: Node, point: Node) -> Text:
        value = self.value(body)
        return _call("limit", value, self(variable), self.value(point).text + node.data, kind=value.kind)

    def _approach(self, node: Node, variable: Node, point: Node) -> Text:
        return Text(f"{self(variable).text} -> {self.value(point).text}{node.data}")

    def _derivative(self, node: Node, variable: Node, body: Node) -> Text:
        value = self.value(body)
        return _call("diff", value, self(variable), *[node.data] * (node.data != "1"), kind=value.kind)

    def _gradient(self, node: Node, variable: Node, body: Node) -> Text:
        return _call("grad", self.value(body), self(variable), kind=VECTOR)

    def _cases(self, node: Node, *parts: Node) -> Text:
        if len(parts) == 4 and parts[0].args == parts[2].args and len(parts[0].args) == 2:
            opposite = _OPPOSITE.get(parts[0].data[0][0]) == parts[2].data[0][0]
            parts = (*parts[:2], parts[3]) if opposite else parts
        uncovered = ["0/0"] * (len(parts) % 2 == 0)  # where no case applies there is no value
        return _call("cases", *map(self, parts), *uncovered, kind=self.kind(node))

    def _chain(self, node: Node, *sides: Node) -> Text:
        relations = [relation for relation, _ in node.data]
        values = [self(side) for side in sides]
        if len({value.kind for value in values if value.text != "0"}) > 1:
            raise Unread(f"it compares a {' with a '.join(dict.fromkeys(value.kind for value in values))}")
        orders = [any(part.op == "order" for part in walk(side)) for side in sides]
        if any(orders[:-1]):
            raise Unread("O, o, Theta and Omega are read only on the last side of a chain")
        if all(relation in _OPPOSITE for relation in relations):
            links = "".join(f" {r} {value.at(SUM)}" for r, value in zip(relations, values[1:], strict=True))
            return Text(values[0].at(SUM) + links, RELATION, STATEMENT)
        parts = [self.link(a, relation, b) for a, relation, b in zip(values, relations, values[1:], strict=False)]
        return Text(" and ".join(parts), LOGIC if len(parts) > 1 else RELATION, STATEMENT)

    def link(self, left: Text, relation: str, right: Text) -> str:
        if relation in _RATES:
            self.moving(f"\\{relation} needs")
            return _RATES[relation].format(left.at(SUM), right.text)
        if relation == "to":
            return f"limit({left.text}, {', '.join(self.moving('an arrow needs'))}) == {right.text}"
        if relation[:4] in ("prec", "succ"):
            low, high = (left, right) if relation[0] == "p" else (right, left)
            gap = high.text if low.text == "0" else f"{high.text} - {low.at(PRODUCT)}".removeprefix("0 ")
            return f"psd({gap})" if relation.endswith("eq") else f"lambda_min({gap}) > 0"
        if relation not in _OPPOSITE:
            raise Unread("a definition does not belong here")
        return f"{left.at(SUM)} {relation} {right.at(SUM)}"

    def _logic(self, node: Node, *parts: Node) -> Text:
        return Text(f" {node.data} ".join(self(part).at(RELATION) for part in parts), LOGIC, STATEMENT)

    def _forall(self, node: Node, variable: Node, body: Node) -> Text:
        kind = self.types.of.get(variable.data, REAL)
        return Text(f"forall {self(variable).text}: {kind}, {self(body).text}", LOGIC, STATEMENT)

    def _define(self, node: Node, head: Node, body: Node) -> Text:
        typed = [f"{self(p).text}: {self.types.of.get(p.data, REAL)}" for p in head.args if head.op == "call"]
        shown = _call(head.data, *(p.removesuffix(": real") for p in typed)) if typed else self(head)
        return Text(f"{shown.text} = {self.value(unwrapped(body)).text}")


def _met(left: Text, right: Text, dotted: bool) -> Text:
    kinds = (left.kind, right.kind)
    if kinds == (ROW, VECTOR) or (kinds == (VECTOR, VECTOR) and dotted):
        return _call("dot", left, right)
    if kinds == (VECTOR, ROW):
        return _call("outer", left, right, kind=MATRIX)
    if kinds == (ROW, MATRIX):
        return Text(f"transpose({right.text}) @ {left.at(POWER)}", PRODUCT, ROW)
    if left.kind == MATRIX and right.kind in (VECTOR, MATRIX):
        return Text(f"{left.at(POWER)} @ {right.at(POWER)}", PRODUCT, right.kind)
    raise Unread(f"it multiplies a {left.kind} by a {right.kind}")
