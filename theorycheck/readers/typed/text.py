"""The brackets, words and names of a line that has not been parsed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from theorycheck.language.scope import spelled
from theorycheck.language.syntax import ClaimError

NAME = r"[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ][^\W⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ]*"
RELATION = r"<=(?!>)|(?<![=-])>=|==|!=|(?<!<)=(?!>)|<(?!=)|(?<![=-])>|[≤≥≠⩽⩾]"
RELATION += r"|\\(?:[lg]eq?(?:slant)?|neq?|[lg]t)(?![A-Za-z])"
_BRACKETS = re.compile(r"(?P<open>[(\[{⟨]|\\langle)|[)\]}⟩]|\\rangle")
_HIDDEN = "\0"
MAX_TYPED = 2000  # a longer line must be in the plain language
# The plain language would take these for the names of variables.
STRAY = {"for", "when", "whenever", "where", "with", "is", "iff", "provided", "assuming", "inf", "infinity", "infty"}
_GREEK = {"ell", "vareps", *map(spelled, "αβγδεζηθικλμνξπρστυφχψω"), "lam"}


class Guessed(str):
    """An `as` that the claim did not give."""


def outer(text: str) -> str:
    """With all that is between brackets or dollars hidden. The brackets of [0, 1) match."""
    text = re.sub(r"\$[^$]*\$", lambda found: "(" + _HIDDEN * (len(found[0]) - 2) + ")", text)
    shown, depth, done = [], 0, 0
    for bracket in _BRACKETS.finditer(text):
        if depth == (0 if bracket["open"] else 1):
            end = bracket.end() if bracket["open"] else bracket.start()
            shown.append(text[done:end] if bracket["open"] else _HIDDEN * (end - done))
            done = end
        depth = depth + 1 if bracket["open"] else max(0, depth - 1)
    return "".join(shown) + (_HIDDEN * (len(text) - done) if depth else text[done:])


def found(pattern: str, text: str) -> list[re.Match[str]]:
    """The matches outside all brackets."""
    return list(re.finditer(pattern, outer(text)))


def split(pattern: str, text: str) -> list[str]:
    cuts = [(0, 0), *(match.span() for match in found(pattern, text)), (len(text), 0)]
    return [text[start:end].strip() for (_, start), (end, _) in pairwise(cuts)]


def closing(text: str, start: int) -> int:
    """Just past the bracket that closes the one at `start`."""
    depth = 0
    for bracket in _BRACKETS.finditer(text, start):
        if not (depth := depth + (1 if bracket["open"] else -1)):
            return bracket.end()
    raise ClaimError(f"this {text[start]} is never closed", start, text)


def names(text: str) -> list[str]:
    return re.findall(rf"(?<![^\W\d]){NAME}", re.sub(r"(?<=\d)[eE][-+]?\d+", "", text))


def in_unit_steps(text: str) -> str:
    """`1, 2, …, n` as `1, …, n`."""

    def first(start: re.Match[str]) -> str:
        if int(start[3]) != int(start[2]) + 1:
            raise ClaimError(f"a range goes in steps of 1, and {start[2]}, {start[3]}, … does not: use another index")
        return start[1]

    return re.sub(r"((?:^|[={∈]|\bin\b)\s*(-?\d{1,9}))\s*,\s*(-?\d{1,9})(?=\s*,\s*(?:\.\.|…|\\[lc]?dots))", first, text)


def declared(let: Iterable[str]) -> dict[str, str]:
    """The type of each name, as these lines spell it."""
    return {name.strip(): kind.strip() for own, _, kind in (x.partition(":") for x in let) for name in own.split(",")}


def is_symbol(name: str) -> bool:
    """A letter, perhaps Greek or with a script, and so no word of a sentence."""
    stem = re.split(r"[_\d]", name)[0]
    return len(stem) == 1 or spelled(stem.lower()) in _GREEK


def either(text: str, what: str, first: str, second: str) -> ClaimError:
    return ClaimError(f"{what} has two meanings: write `{first}` or `{second}`", 0, text)
