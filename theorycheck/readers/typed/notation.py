"""Notation from papers and other programs. A formula in the plain language passes through unchanged."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import count

from theorycheck.language.expressions import FUNCTIONS
from theorycheck.language.shorthands import SHORTHANDS
from theorycheck.language.syntax import MEANS, ClaimError
from theorycheck.readers.typed.text import (
    NAME,
    RELATION,
    closing,
    either,
    found,
    in_unit_steps,
    is_symbol,
    names,
    outer,
    split,
)

INFINITY = r"(?:inf|Inf|infty|infinity|oo|∞)"
_CALLED = FUNCTIONS | SHORTHANDS | {*MEANS, "fn", "normal", "bernoulli", "uniform", "exponential"}
_ELEMENTARY = "log2|log10|log|ln|exp|sqrt|sinh|cosh|tanh|sin|cos|tan|arctan|det|tr"
_WORDS = "and|or|not|implies|if|else|for|in|as|given|then"
_MEMBER = re.compile(r"(?<![^\W\d])([^\W\d_]+)_(?:\{([^{}]+)\}|([^\W_]+)(?!\w))")
_SIDE = r"(?:[^<>=,)\]]|(?<=[\0(\[])[)\]])+"
_BAR = r"\|\||[|‖]"
_SPELLINGS = {
    r"&&": " and ",
    r"\b(?:iff|if and only if)\b": "<=>",
    r"\bonly if\b|==>": "=>",
    r"\bimplies that\b": "implies",
    r"\b(?:goes|tends|converges) to\b": "->",
    r"\b(?:binom|choose|comb)(?=\s*\()": "binomial",
    r"\bTr(?=\s*\()": "trace",
    r"\bReLU(?=\s*\()": "relu",
    r"\blog_\{?(2|10)\}?": r"log\1",
    r"(?<=[\w)\]])\.T\b": "ᵀ",
    r"(?<=[|‖])_\{(\w+)\}": r"_\1",
    r"(?<=[|‖])_(?:infty|infinity|Inf)\b": "_inf",
    r"(?<=[|‖])_fro\b": "_F",
    rf"\b(?:grad|nabla)\s+({NAME})\s*\(": r"grad(\1, ",
    rf"((?:->|→)\s*[-+]?){INFINITY}(?!\w|\s*\()": r"\1oo",
}


@dataclass(frozen=True)
class Known:
    """The user's own names: all, functions, those that stand without arguments, families, vectors or matrices."""

    names: Collection[str] = ()
    functions: Collection[str] = ()
    bare: Collection[str] = ()
    families: Collection[str] = ()
    arrays: Collection[str] = ()


def respelled(text: str, known: Known) -> str:
    for pattern, plain in _SPELLINGS.items():
        text = re.sub(pattern, partial(_unless_declared, plain, known), text)
    text = re.sub(rf"({NAME})'(?=\s*[*@])", lambda m: f"{m[1]}ᵀ" if m[1] in known.arrays else m[0], text)
    text = _big_operators(inner_products(_members(text, known)), known)
    text = _calls(_factorials(_without_brackets(text, known)), known)
    return _products(_limit(text.replace("{", "(").replace("}", ")")), known)


def _unless_declared(plain: str, known: Known, match: re.Match[str]) -> str:
    own = match[0] != ".T" and {*names(match[0])[:1]} & {*known.names}
    return match[0] if own else match.expand(plain)


def families(text: str) -> set[str]:
    """The names that have the index of a sum as their subscript, or any index in brackets."""
    indices = {*re.findall(rf"(?:_[{{(]|,|\bfor\b)\s*({NAME})\s*(?:=|,|\bin\b|\bfrom\b|∈)", text)}
    scripted = {m[1] for m in _MEMBER.finditer(text) if indices & {*names(m[2] or m[3])}}
    return (scripted | {*re.findall(rf"({NAME})\[", text)}) - {*MEANS, "sum", "prod", "lim", "Σ"}


def _members(text: str, known: Known) -> str:
    """Once `a_i` is a member of a family, so is `a_1`."""

    def member(match: re.Match[str]) -> str:
        index = match[2] or match[3]
        own = match[1] in known.families and match[0] not in known.names
        return f"{match[1]}[{index}]" if own and (match[2] or len(index) == 1 or index.isdigit()) else match[0]

    return _MEMBER.sub(member, text)


def inner_products(text: str) -> str:
    """`<u, v>`. After an operand it must be plain that this is not two conditions, as in `1<x, y>0`."""
    for opening in reversed(list(re.finditer(r"(?<![<\\])<(?![=<]|-?>)", text))):
        before, rest = text[: opening.start()].rstrip(), text[opening.end() :]
        inside = re.match(f"{_SIDE},{_SIDE}>", outer(rest))
        if not inside or re.search(rf"\b({_WORDS})\b", inside[0]):
            continue
        body, after = rest[: inside.end() - 1], rest[inside.end() :]
        follows = re.search(r"[\w)\]]$", before) and not re.search(rf"\b({_WORDS})$", before)
        tight = body == body.strip() and not re.match(r"\s*[\w(.]|[-=]\s*\w|=", after)
        if not follows or (tight and not re.search(r"(?<![\w.])0$", before)):
            text = f"{before + '*' if follows else text[: opening.start()]}dot({body}){after}"
    return text


def _script(text: str, start: int) -> tuple[str, int]:
    if text[start : start + 1] in ("{", "("):
        return text[start + 1 : (end := closing(text, start)) - 1].strip(), end
    if not (word := re.compile(r"\d+(?![\w.])|[^\W\d]\w*|∞").match(text, start)):
        raise ClaimError("write sum_{i=1}^{n}, or sum(term, i=1..n)", start, text)
    return word[0], word.end()


def _extent(text: str, pattern: str) -> int:
    """Up to the first match, or to the bracket that closes around this text."""
    return min((m.start() for m in re.finditer(rf"{pattern}|(?<![\0(\[{{])[)\]}}]", outer(text))), default=len(text))


def _mentions(text: str, index: str) -> bool:
    return any(index in name.split("_") for name in names(text))


def _within_bars(text: str, before: str) -> tuple[str, str]:
    """Up to the bar that closes one `before` it; and the same with its own bars as brackets."""
    shown, depth = text, 0
    for bar in found(_BAR, text):
        ended = re.search(r"[\w)\]]\s*$", shown[: bar.start()])
        if ended and not depth and len(re.findall(_BAR, before)) % 2:
            return text[: bar.start()], shown[: bar.start()]
        closes = bool(ended and depth)
        depth += -1 if closes else 1
        shown = shown[: bar.start()] + "()"[closes].center(len(bar[0])) + shown[bar.end() :]
    return text, shown


def _big_operators(text: str, known: Known) -> str:
    """`sum_{t=1}^T` reaches over one term, and `lim_{x->0}` over a whole side."""
    for head in reversed(list(re.finditer(r"(?<![^\W\d])(sum|prod|lim|Σ|∑|∏)_(?=[{(])", text))):
        low, end = _script(text, head.end())
        high, end = _script(text, end + 1) if text[end : end + 1] == "^" else ("", end)
        name = {"Σ": "sum", "∑": "sum", "∏": "prod"}.get(head[1], head[1])
        bound = re.fullmatch(rf"({NAME})\s*(?:->|→)\s*(.+)" if name == "lim" else rf"({NAME})\s*=\s*(.+)", low)
        if not bound or bool(high) == (name == "lim"):
            raise ClaimError("write sum_{i=1}^{n}, prod_{i=1}^{n} or lim_{x -> 0}", head.start(), text)
        rest, index = text[end:], bound[1]
        side = rest[: _extent(rest, rf"{RELATION}|,|=>|\b({_WORDS})\b")]
        side, shown = _within_bars(side, text[: head.start()])
        term = side if name == "lim" else side[: _extent(shown, r"(?<=[^\s*/^+-])\s*(?<!\de)[-+−]")]
        if _mentions(side[len(term) :], index):
            own = text[head.start() : end]
            raise either(text, "what follows a sum", f"{own} ({side.strip()})", f"({own} {term.strip()})")
        divided = text[: head.start()].rstrip().endswith(("/", "^"))
        if (name == "prod" or divided) and not all(
            _mentions(f, index) for f in split(r" *\* *| +/? *", term.strip())[1:]
        ):
            raise ClaimError(f"it is not clear how far this {name} reaches: add brackets", head.start(), text)
        given = term.strip(), index, bound[2]
        call = f"limit({', '.join(given)})" if name == "lim" else _fold(name, text, known, *given, high)
        text = text[: head.start()] + call + rest[len(term.rstrip()) :]
    return text


def _fold(name: str, line: str, known: Known, body: str, index: str, low: str, high: str) -> str:
    """A series is the limit of its partial sums."""
    if hidden := [name for name in names(body) if index in name.split("_")[1:]]:
        raise ClaimError(f"{hidden[0]} is one name: if it depends on {index}, write its index in square brackets")
    if not re.fullmatch(rf"\+?{INFINITY}", high):
        return f"{name}({body}, {index}, {low}, {high})"
    last = next(n for k in count() if (n := f"N{k or ''}") not in {*names(line), *known.names})
    return f"limit({name}({body}, {index}, {low}, {last}), {last}, oo)"


def ranged(text: str) -> tuple[str, str] | None:
    """The ends of `1..n`, `1, …, n` or `{1, 2, …, n}`."""
    text = in_unit_steps(text)
    ends = re.fullmatch(r"\{?\s*(.+?)\s*(?:,\s*(?:\.\.\.?|…)\s*,|\.\.\.?|\bto\b)\s*([^{}]+?)\s*\}?", text.strip())
    return (ends[1], ends[2]) if ends and not found(",", ends[1]) else None


def _calls(text: str, known: Known) -> str:
    """Other ways to give a fold its range, a norm its kind, and infinity."""
    for head in reversed(list(re.finditer(r"(?<![^\W\d])(sum|prod|max|min|norm|limit|integral)\s*\(", text))):
        end, name = closing(text, head.end() - 1), head[1]
        if name in known.names:
            continue
        inside = text[head.end() : end - 1]
        args = split(",", inside)
        over = found(rf"(?:,|\bfor\b)\s*({NAME})\s*(?:=|\bin\b|\bfrom\b|∈)", inside)[:1]
        if over and name not in ("norm", "limit", "integral") and (ends := ranged(inside[over[0].end() :])):
            fold = {"max": "maximum", "min": "minimum"}.get(name, name)
            call = _fold(fold, text, known, inside[: over[0].start()].strip(), over[0][1], *ends)
        elif name == "norm" and len(args) == 2 and re.fullmatch(r"(ord\s*=\s*)?['\"](fro|F)['\"]", args[1]):
            call = f"frobenius({args[0]})"
        elif name in ("sum", "prod") and len(args) == 4 and re.fullmatch(INFINITY, args[3]):
            call = _fold(name, text, known, *args) if args[3] not in known.names else text[head.start() : end]
        else:
            place = {"norm": 1, "limit": 2, "integral": 2}.get(name, len(args))
            plain = [*args[:place], *(_infinite(a, known) for a in args[place:])]
            call = f"{name}({', '.join(plain)})" if plain != args else text[head.start() : end]
        text = text[: head.start()] + call + text[end:]
    return text


def _infinite(argument: str, known: Known) -> str:
    match = re.fullmatch(rf"(?:ord\s*=\s*)?([-+]?)['\"]?(?:np\.|math\.)?({INFINITY})['\"]?", argument)
    return f"{match[1].strip('+')}oo" if match and match[2] not in known.names else re.sub(r"^ord\s*=\s*", "", argument)


def _factorials(text: str) -> str:
    while mark := re.search(r"(?<=[\w)])!(?!=)", text):
        before = text[: mark.start()]
        operand = re.search(rf"(?:{NAME}|\d+)$|\(\0*\)$", _last_group(before))
        if operand is None or text[mark.end() :].startswith("!") or re.search(r"[\^_]$", before[: operand.start()]):
            raise ClaimError("write factorial(n)", mark.start(), text)
        inside = before[operand.start() :]
        if inside[0] == "(" and re.search(r"\w$", before[: operand.start()]):
            raise ClaimError("write factorial(n)", mark.start(), text)
        text = (
            f"{before[: operand.start()]}factorial{inside if inside[0] == '(' else f'({inside})'}{text[mark.end() :]}"
        )
    return text


def _last_group(text: str) -> str:
    """With the inside of a closing pair of brackets hidden."""
    if not text.endswith(")"):
        return text
    mirrored = text[::-1].translate(str.maketrans("()[]{}", ")(][}{"))
    size = closing(mirrored, 0)
    return f"{text[:-size]}({chr(0) * (size - 2)})"


def _without_brackets(text: str, known: Known) -> str:
    """`log x`, where nothing follows that could belong to the argument."""
    for head in reversed(list(re.finditer(rf"(?<![^\W\d])({_ELEMENTARY}) +(?=\w)", text))):
        argument = re.compile(rf"({_ELEMENTARY})\(|\d+(\.\d+)?|{NAME}").match(text, head.end())
        if argument is None or head[1] in known.names:
            continue
        end = closing(text, argument.end() - 1) if argument[1] else argument.end()
        if re.match(rf"\s*($|[-+,)\]]|{RELATION}|({_WORDS})\b)| +/ ", text[end:]):
            text = f"{text[: head.start()]}{head[1]}({text[head.end() : end]}){text[end:]}"
    return text


def _limit(text: str) -> str:
    """`a -> c as n -> oo`."""
    match = re.fullmatch(rf"(.+?)(?:->|→)(.+)\bas\s+({NAME})\s*(?:->|→)(.+)", outer(text))
    if not match or re.search(rf"{RELATION}|:|\b({_WORDS})\b", match[1] + match[2]):
        return text
    term, value, name, point = (text[slice(*match.span(k))].strip() for k in (1, 2, 3, 4))
    return f"limit({term}, {name}, {point}) == {value}"


def _products(text: str, known: Known) -> str:
    """A `*` between neighbours that can be nothing but factors."""

    def is_factor(name: str) -> bool:
        return name not in known.functions and (name in known.names or (is_symbol(name) and name not in MEANS))

    def starts_a_factor(rest: str) -> bool:
        word = re.match(rf"({NAME})(\s*[(\[])?", rest)
        callable_ = word and word[2] and (word[1] in _CALLED or word[1] in known.functions)
        return bool(callable_ or is_factor(word[1])) if word else rest.startswith(("(", "||", "‖", "⟨"))

    gaps, done = re.compile(rf"({NAME}|\d[\d.]*(?:[eE][-+]?\d+)?)(\s*)|[)\]](\s*)"), 0
    while gap := gaps.search(text, done):
        done = gap.start() + len(gap[0].rstrip())
        word, spaced, rest = gap[1] or "", bool(gap[2] or gap[3]), text[gap.end() :]
        before = text[: gap.start()].rstrip()
        named, bars = bool(word) and not word[0].isdigit(), rest.startswith(("||", "‖"))
        if not starts_a_factor(rest) or (bars and (text[: gap.end()].count("||") + before.count("‖")) % 2):
            continue
        term = _last_term(text[: gap.end()])
        if "/" in term:  # `L/2 ||x||^2` and `1/n sum(…)`, but not `1/2 x`
            plain = not named and (bars or rest.startswith(("⟨", "dot(", "norm(")))
            wanted = spaced and word and before.endswith("/") and (plain or rest.startswith("sum("))
        elif "^" in term:
            wanted = spaced and bool(re.search(r"\^\s*(\w+|\(\0*\))\s*$", term))
        elif rest.startswith("("):
            wanted = named and is_factor(word) and (word in known.names or word in known.bare)
        else:
            wanted = named and spaced and not bars and is_factor(word)
        if wanted:
            text = f"{text[: gap.end()].rstrip()}*{rest}"
    return text


def _last_term(text: str) -> str:
    """Back to the last sign or open bracket, with what is in brackets hidden."""
    mirrored = outer(text[::-1].translate(str.maketrans("()[]{}⟨⟩", ")(][}{⟩⟨")))
    term = re.split(r"[-+](?!\s*\^)|(?<![\0(\[])[)\]]|[<>=,*@≤≥]", mirrored, maxsplit=1)[0]
    return term[::-1].translate(str.maketrans("()[]", ")(]["))
