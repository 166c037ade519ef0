"""What words such as `positive integer`, `R^n` or `L-smooth` say of a name."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from theorycheck.readers.typed.notation import INFINITY, ranged
from theorycheck.readers.typed.text import NAME, either, names, split

FUNCTION = "vector -> real"  # it becomes `function` if anything says that it is differentiable


@dataclass
class Phrase:
    """`facts` have `{}` for the name. `likely` is its kind if no word gives one. `constants` are other names."""

    kind: str = ""
    likely: str = ""
    sizes: tuple[str, ...] = ()
    facts: list[str] = field(default_factory=list)
    constants: dict[str, str] = field(default_factory=dict)
    random: bool = False


_CONSTANT = rf"({NAME}|[\d.]+|\([^()]*\))-"
_SIZE = rf"({NAME}|\d+)"
_BY = r"\s*(?:\bx\b|×|\*|,|-by-|by)\s*"
# The words, then a kind that they give, one that they suggest, and what they assert.
_WORDS: list[tuple[str, str, str, tuple[str, ...]]] = [
    (r"positive[- ]semi-?definite|psd|PSD", "symmetric", "", ("psd({})",)),
    (r"positive[- ]definite|pd|PD|spd|SPD", "symmetric", "", ("pd({})",)),
    (r"(?:strictly )?positive", "", "", ("{} > 0",)),
    (r"(?:strictly )?negative", "", "", ("{} < 0",)),
    (r"non-?negative", "", "", ("{} >= 0",)),
    (r"non-?positive", "", "", ("{} <= 0",)),
    (r"non-?zero", "", "", ("{} != 0",)),
    (r"unit", "", "vector", ("norm({}) == 1",)),
    (r"symmetric", "symmetric", "", ()),
    (r"invertible", "", "matrix", ("det({}) != 0",)),
    (r"square", "", "matrix", ()),
    (r"closed", "set", "", ("closed({})",)),
    (r"sets?", "set", "", ()),
    (r"convex", "", FUNCTION, ("convex({})",)),
    (r"concave", "", FUNCTION, ("concave({})",)),
    (r"differentiable", "function", "", ()),
    (r"functions?", "", FUNCTION, ()),
    (r"nats?|Nat", "integer", "", ("{} >= 0",)),
    (r"naturals?", "integer", "", ("{} >= 1",)),
    (r"integers?|ints?|Int|Integer", "integer", "", ()),
    (r"reals?|Real|scalars?|floats?", "", "real", ()),
    (r"numbers?|constants?|variables?", "", "", ()),
    (r"vectors?|Vector", "vector", "", ()),
    (r"matrix|matrices|Matrix", "", "matrix", ()),
]
_CLASSES = {"smooth": "smooth", "strongly[- ]convex": "strongly_convex", "[lL]ipschitz(?: continuous)?": "lipschitz"}


def phrase(text: str) -> Phrase | None:
    """None unless all of the text is such words."""
    said, rest = Phrase(), re.sub(r"^(?:an?|the|any)\s+(?=\S)", "", text.strip())
    if not rest:
        return None
    while rest:
        if (length := _take(said, rest)) is None:
            return None
        rest = rest[length:].lstrip()
    return said


def _take(said: Phrase, text: str) -> int | None:
    def starts(pattern: str) -> re.Match[str] | None:
        return re.match(rf"(?:{pattern})(?:\s+|$)", text)

    for words, predicate in _CLASSES.items():
        if match := starts(_CONSTANT + words):
            said.kind = "function" if predicate == "smooth" else said.kind
            said.likely, named = FUNCTION, re.fullmatch(NAME, match[1])
            said.facts += [*[f"{match[1]} > 0"] * bool(named), f"{predicate}({{}}, {match[1]})"]
            said.constants |= {match[1]: ""} if named else {}
            return match.end()
    if match := starts(rf"(?:global )?(?:minimi[sz]er of |minimi[sz]es |argmin(?: of | |\())({NAME})\)?"):
        said.facts.append(f"minimizer({match[1]}, {{}})")
        return match.end()
    if match := starts(rf"{_SIZE}{_BY}{_SIZE}(?=\s.*\bmatri)"):
        said.sizes = match[1], match[2]
        return match.end()
    if match := starts("random"):
        said.random = True
        return match.end()
    for words, kind, likely, facts in _WORDS:
        if match := starts(words):
            said.kind = kind or said.kind
            said.likely = likely if likely not in ("", "real") else said.likely or likely
            said.facts += facts
            return match.end()
    return None


def collection(text: str) -> Phrase | None:
    """What it means to be in R^n, in N, in an interval or in a range."""
    text = re.sub(r"\\mathbb\s*\{?([RNZ])\}?", r"\1", text.replace("$", "").strip()).replace("\\times", "×")
    plain = text.translate(str.maketrans("ℝℕℤⁿᵈ", "RNZnd", "{}"))
    if match := re.fullmatch(rf"RR?\^?(?:\(?{_SIZE}{_BY}{_SIZE}\)?|\(?([a-z])x([a-z])\)?)", plain):
        return Phrase("matrix", sizes=(match[1] or match[3], match[2] or match[4]))
    if match := re.fullmatch(rf"RR?\^\(?{_SIZE}\)?|R([nd])", plain):
        return Phrase("vector", sizes=(match[1] or match[2],))
    if re.fullmatch(r"R[_^]?\+", plain):
        raise either(text, text, "… > 0", "… >= 0")
    numbers = {"R": ("real", ""), "Z": ("integer", ""), "N": ("integer", ">= 1"), "N0": ("integer", ">= 0")}
    numbers |= {"R++": ("real", "> 0"), "R>0": ("real", "> 0"), "R>=0": ("real", ">= 0")}
    numbers |= {"N+": ("integer", ">= 1"), "Z+": ("integer", ">= 1")}
    if meant := numbers.get(re.sub(r"[_^]", "", plain)):
        return Phrase(meant[0], facts=[f"{{}} {meant[1]}"] * bool(meant[1]))
    if text[:1] in "([" and text[-1:] in ")]" and len(ends := split(",", text[1:-1])) == 2:
        bounded = [not re.fullmatch(rf"[-+−]?\\?{INFINITY}", end) for end in ends]
        low, high = f"{ends[0]} {'<' if text[0] == '(' else '<='} ", f" {'<' if text[-1] == ')' else '<='} {ends[1]}"
        return Phrase(facts=[low * bounded[0] + "{}" + high * bounded[1]] * any(bounded))
    if span := ranged(text) or ((match := re.fullmatch(rf"\[{_SIZE}\]", text)) and ("1", match[1])):
        counts = {name: "integer" for end in span if "(" not in end for name in names(end) if name != "d"}
        return Phrase("integer", facts=[f"{span[0]} <= {{}} <= {span[1]}"], constants=counts)
    return phrase(re.sub(r"^the ", "", text))
