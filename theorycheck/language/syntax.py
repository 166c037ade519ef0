"""From text to a parse tree. Text is only ever parsed, never evaluated."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, reduce
from importlib.resources import files
from itertools import accumulate, takewhile
from typing import Any

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from theorycheck.errors import InputError

MAX_LENGTH = 20_000
MAX_BRACKETS = 60
MAX_DEPTH = 250
_GROUP = 32

Node = Tree[Token]


class ClaimError(InputError):
    """A fault in one line of a claim. `field` and `entry` say which line, and `offset` where in it, from 0."""

    def __init__(self, cause: str, offset: int = 0, source: str = "", field: str = "", entry: int = 0) -> None:
        super().__init__(cause, offset, source, field, entry)
        self.cause, self.offset, self.source, self.field, self.entry = cause, offset, source, field, entry

    def __str__(self) -> str:
        start = max(0, self.offset - 40)
        shown = " ".join(self.source[start : self.offset + 40].split())
        shown = f"{'…' * (start > 0)}{shown}{'…' * (len(self.source) > self.offset + 40)}"
        where = f"{self.field}, " if self.field else ""
        if not self.source:
            return f"{self.field}: {self.cause}" if self.field else self.cause
        return f"{where}column {self.offset + 1} of {shown!r}: {self.cause}"


MEANS = dict.fromkeys(("E", "𝔼", "expectation"), "expectation") | dict.fromkeys(("Var", "variance"), "variance")
MEANS |= dict.fromkeys(("P", "Pr", "ℙ", "probability"), "probability") | dict.fromkeys(
    ("Cov", "covariance"), "covariance"
)
_OPENERS, _CLOSERS = "([⟨⦅", ")]⟩"
_TWO_WAYS = "people read this product in two ways: write (a/b)*c or a/(b*c), and (a^b)*c or a^(b*c)"
_FRACTIONS = {"½": "0.5", "¼": "0.25", "¾": "0.75"}
_OPERAND_ENDS = ("NUMBER", "NAME", "SUPERSCRIPT", "CLOSE", "SUBSCRIPT", "RPAR", "RSQB")


class _Juxtaposition(PostLex):
    """Tells opening bars from closing ones, reads `0+` as a side, finds conditions, and supplies the `*` of `2x`."""

    always_accept = ("BAR",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        tokens = list(stream)
        nest: list[Token] = []
        divided = [False]  # for each open bracket: does a `/` or `^` reach this far?
        last: Token | None = None
        means = [False]  # for each open bracket: is it that of a mean?
        for k, (token, after) in enumerate(zip(tokens, [*tokens[1:], None], strict=False)):
            ended = last is not None and (last.type in _OPERAND_ENDS or last == "⟩")
            if ended and self._is_given(tokens, k, means[-1]):
                token = token.update("GIVEN")
            token = self._classify(token, after, last, ended and bool(nest) and nest[-1].type == "OPEN")
            if last is not None and ended and self._is_factor(last, token):
                if divided[-1]:
                    raise ClaimError(_TWO_WAYS, token.start_pos or 0)
                yield Token.new_borrow_pos("TIMES", "*", token)
            if token in _OPENERS or token.type == "OPEN":
                nest.append(token)
                divided.append(False)
                means.append(token.type != "OPEN" and last in MEANS)
                if len(nest) > MAX_BRACKETS:
                    raise ClaimError(f"brackets nest deeper than the limit of {MAX_BRACKETS}", token.start_pos or 0)
            elif nest and (token in _CLOSERS or token.type == "CLOSE"):
                nest.pop()
                divided.pop()
                means.pop()
            elif token.type in ("OVER", "POWER"):
                divided[-1] = True
            elif ended and token.type not in ("NAME", "NUMBER", "SUPERSCRIPT", "SUBSCRIPT", "PRIMES"):
                divided[-1] = False
            yield token
            last = token
        if nest:
            raise ClaimError(f"this {nest[-1].replace('⦅', '(')} is never closed", nest[-1].start_pos or 0)

    @staticmethod
    def _is_given(tokens: list[Token], k: int, in_a_mean: bool) -> bool:
        """After an operand: `given` where it cannot be a factor, or the last bar in the brackets of a mean."""
        after = tokens[k + 1 :]
        if tokens[k] == "given" and after:
            plain = after[0].type in ("NAME", "NUMBER") or tokens[k - 1].type == "NAME"
            glued = tokens[k - 1].type == "NUMBER" and tokens[k - 1].end_pos == tokens[k].start_pos
            return plain or (in_a_mean and after[0] == "(" and not glued)
        if not in_a_mean or tokens[k] not in ("|", "∣"):
            return False
        depths = accumulate((token in _OPENERS) - (token in _CLOSERS) for token in after)
        inside = takewhile(lambda pair: pair[0] >= 0, zip(depths, after, strict=True))
        return not any(depth == 0 and token.type == "BAR" for depth, token in inside)

    @staticmethod
    def _classify(token: Token, after: Token | None, last: Token | None, closes: bool) -> Token:
        if token.type == "BAR":
            return token.update("CLOSE" if closes else "OPEN")
        if token.type == "NAME" and token in _FRACTIONS:
            return token.update("NUMBER", _FRACTIONS[token])
        if token.type == "NAME" and last is not None and last.type == "CLOSE" and token[0] in "_₀₁₂₃₄₅₆₇₈₉ₚ":
            return token.update("SUBSCRIPT")
        if token.type in ("PLUS", "MINUS") and (after is None or after == ")"):
            return token.update("SIDE")
        return token

    @staticmethod
    def _is_factor(last: Token, token: Token) -> bool:
        if last.type == "NAME":
            return token.type in ("OPEN", "ROOT") or token in ("⟨", "∇")
        return token.type in ("NAME", "OPEN", "ROOT") or token in ("(", "⟨", "∇")


@cache
def _parser() -> Lark:
    grammar = files("theorycheck.language").joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        postlex=_Juxtaposition(),
        propagate_positions=True,
        start=["start", "type"],
    )


_CHARACTER_HINTS = {
    "\\": "divide with /, and put LaTeX between $ signs",
    "$": "LaTeX is read in `show`, `let`, `define`, `assume` and `as` only",
    "{": "group with round brackets",
    "&": "write `and`",
    "!": "write factorial(n), `not` or !=",
    "%": "there is no remainder operator: write x - m*floor(x/m)",
    "∑": "write sum(term, i, 1, n)",
    "∏": "write prod(term, i, 1, n)",
    "∫": "write integral(term, x, a, b)",
    ".": "for a transpose write transpose(A), and for an inner product dot(u, v)",
    ";": "join statements with `and`",
}


def _token_hint(error: UnexpectedToken) -> str:
    token = error.token
    if token.type == "$END":
        return "the text ends too early"
    if token.type == "SIDE":
        return f"nothing follows this {token}"
    if token.type in ("NAME", "NUMBER") and "TIMES" in error.expected:
        return f"an operator is missing before {token.value!r}: a product needs *, and a function its brackets"
    if token == ",":
        return "a comma does not belong here: a decimal has a point, and statements are joined by `and`"
    if token in _CLOSERS and "NUMBER" not in error.expected:
        return f"this {token} closes nothing"
    if token.type == "TO":
        return "an implication is written =>"
    if "IN" in error.expected:
        return "a quantified name needs its range: `forall x: real, …`, `forall x > 0, …` or `forall i in 1..n, …`"
    return f"{token.value!r} does not belong here"


def with_calls(source: str, families: Iterable[str]) -> str:
    """Mark the bracket that follows a member of one of these families of functions."""
    text = list(source)
    for found in (found for name in families for found in re.finditer(rf"(?<!\w)[0-9]*{re.escape(name)}\s*\[", source)):
        depths = accumulate((c == "[") - (c == "]") for c in source[found.end() :])
        end = next((found.end() + k for k, depth in enumerate(depths, 1) if depth < 0), len(source))
        if bracket := re.compile(r"\s*\(").match(source, end):
            text[bracket.end() - 1] = "⦅"
    return "".join(text)


@lru_cache(maxsize=4096)
def parse(source: str, start: str = "start") -> Node:
    if len(source) > MAX_LENGTH:
        raise ClaimError(f"the text is longer than the limit of {MAX_LENGTH:,} characters", 0, source)
    try:
        tree = _parser().parse(source, start=start)
    except UnexpectedCharacters as error:
        cause = _CHARACTER_HINTS.get(error.char, "it has no meaning in a claim")
        raise ClaimError(f"cannot read {error.char!r}: {cause}", error.pos_in_stream or 0, source) from None
    except UnexpectedToken as error:
        offset = len(source.rstrip()) if error.token.type == "$END" else error.token.start_pos or 0
        raise ClaimError(_token_hint(error), offset, source) from None
    except ClaimError as error:
        raise ClaimError(error.cause, error.offset, source) from None
    if _is_too_deep(tree) and _is_too_deep(tree := _grouped(tree)):
        raise ClaimError(f"operations nest deeper than the limit of {MAX_DEPTH}", 0, source)
    return tree


def _is_too_deep(tree: Node) -> bool:
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    return bool(level)


def _is_sum(node: Any) -> bool:
    return node.data == "binary" and node.children[1].type in ("PLUS", "MINUS")


def _grouped(node: Any, depth: int = 0) -> Any:
    """With the members of each long sum, conjunction and disjunction bracketed in groups, so that it nests little."""
    if not isinstance(node, Tree) or depth > MAX_DEPTH:
        return node
    kind, members = node.data, list[tuple[Any, Any]]()
    rest: Any = node
    while rest.data == kind and (_is_sum(rest) or kind in ("both", "either")):
        left, sign, right = rest.children
        rest, member = (left, right) if kind == "binary" else (right, left)
        members.append((sign, _grouped(member, depth + 1)))
    if not members:
        return Tree(kind, [_grouped(child, depth + 1) for child in node.children], node.meta)
    joint = Token.new_borrow_pos("PLUS", "+", sign) if kind == "binary" else sign
    members = [*members, (joint, _grouped(rest, depth + 1))][:: -1 if kind == "binary" else 1]

    def joined(group: list[tuple[Token, Any]]) -> Any:
        (sign, first), *others = group
        first = Tree("prefix", [sign, first], node.meta) if sign.type == "MINUS" else first
        return reduce(lambda whole, pair: Tree(kind, [whole, *pair], node.meta), others, first)

    while len(members) > _GROUP:
        members = [(joint, joined(members[k : k + _GROUP])) for k in range(0, len(members), _GROUP)]
    return joined(members)


def position(node: Node | Token) -> int:
    return (node.start_pos if isinstance(node, Token) else getattr(node.meta, "start_pos", 0)) or 0
