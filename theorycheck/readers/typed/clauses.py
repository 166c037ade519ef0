"""A sentence such as `A for x > 0` or `if B then A`, as a formula and the conditions around it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from theorycheck.language.syntax import ClaimError
from theorycheck.readers.typed.notation import inner_products
from theorycheck.readers.typed.text import NAME, RELATION, either, found, is_symbol, names, split
from theorycheck.text import is_latex

_FOR = r"[fF]or(?:\s+(?:all|every|any|each))?"
_IF = r"(?<!only )(?<!and )[iI]f(?! and only)|[wW]hen(?:ever)?|provided(?:\s+that)?|as long as|[aA]ssuming(?:\s+that)?"
_WHERE = r"where|with|such\s+that|given(?:\s+that)?|s\.t\.(?=\s)"
_KEYWORD = rf"(?<![\w\\])(?:(?P<for>{_FOR})|(?P<if>{_IF}|(?<=and )if)|(?P<where>{_WHERE}))(?![\w'])"
_OPENING = rf"(?:(?P<for>{_FOR})|(?P<if>{_IF}|[sS]uppose(?:\s+that)?|[aA]ssume(?:\s+that)?)|[lL]et|[gG]iven)\s"
_QUANTIFIER = r"\b(?:forall|exists?|eventually)\b|[∀∃]"
_LARGE = rf"(?:sufficiently\s+)?large\s+(?:enough\s+)?({NAME})|({NAME})\s+(?:sufficiently\s+large|large(?:\s+enough)?)"
_TYPE = r"\s*(R\b|real|int|nat|vec|mat)"
_SIMPLE = rf"(?:[-\d./ ]+(?:{RELATION})\s*)?(?:[a-z]+ )*{NAME}\s*(?:{RELATION}|$)"
_BOUND = rf"(?:[-\d./ ]+(?:{RELATION})\s*)?{NAME}\s*(?:(?:{RELATION})[-\d./ ]+|(?:in\b|∈).+)?"


@dataclass(frozen=True)
class Clause:
    word: str  # for, if or where
    text: str


@dataclass
class Sentence:
    """`large` is a name of which the formula is said only in the end."""

    formula: str
    clauses: list[Clause] = field(default_factory=list)
    large: str = ""


def has_clause(text: str) -> bool:
    """Beside dollars the LaTeX reader knows only `for`, and would take other words for products of letters."""
    return any(not match["for"] for match in found(_KEYWORD, text)) or bool(found(r"\b(is|implies|then)\b", text))


def sentence(text: str) -> Sentence:
    whole, opening = text, list[Clause]()
    text = re.sub(r"^\s*∀\s*(?=[^,:]*[<>≤≥∈][^,:]*:)", "for all ", text)
    text = re.sub(r"(?<!\.)[.?]\s*$", "", text if is_latex(text) else inner_products(text)).strip()
    while (head := re.match(_OPENING, text)) and (cut := _end_of_opening(text)):
        word = "for" if head["for"] else "if" if head["if"] else "where"
        conditions, text = text[head.end() : cut.start()], text[cut.end() :].strip()
        *earlier, last = split(",", conditions)
        if cut[0] == "," and earlier and found(RELATION, last) and not re.match(_SIMPLE, last):
            raise ClaimError(f"`{last}` may be assumed or asserted: write `then` before what is asserted", 0, whole)
        opening += [Clause(word, conditions)] if word == "if" else _clauses(word, conditions, whole)
    keywords = _keywords(text)
    formula = text[: keywords[0].start()].strip().removesuffix(",").strip() if keywords else text
    closing = _clauses(keywords[0].lastgroup or "", text[keywords[0].end() :], whole) if keywords else []
    if closing and found(_QUANTIFIER, formula):
        raise ClaimError("a condition after a quantifier may be inside it or outside: write it with `=>`", 0, whole)
    said = Sentence(formula)
    for clause in [*opening, *_scoped(formula, closing, whole)]:
        if large := re.fullmatch(_LARGE, clause.text.strip()):
            said.large = large[1] or large[2]
        elif re.match(r"some\b", clause.text.strip()):
            raise either(whole, "`for some`", "exists C > 0, forall x: real, …", "exists C > 0, …")
        else:
            said.clauses.append(clause)
    return said


def _keywords(text: str) -> list[re.Match[str]]:
    """An `if` that has its `else` belongs to the formula."""
    return [m for m in found(_KEYWORD, text) if not (m[0] == "if" and found(r"\belse\b", text[m.end() :]))]


def _end_of_opening(text: str) -> re.Match[str] | None:
    """At a word that says so, or at the first comma that a further opening follows, or else at the last."""
    words = found(r"[,.;:]?\s*\b(?:[tT]hen(?:,| we have)?|[wW]e have(?: that)?|it holds that)(?=\s)", text)
    colons = [m for m in found(r"[:;]|\.(?=\s)", text) if not re.match(_TYPE, text[m.end() :])]
    nested = [m for m in found(",", text) if re.match(r"\s*(if|exists|forall|there)\b", text[m.end() :])]
    stop = next((m.start() for m in _keywords(text)[1:] if m["if"] or m["for"]), len(text))
    commas = [m for m in found(",", text) if text[m.end() : stop].strip() and m.start() < stop]
    return min([*words[:1], *nested[:1]], key=re.Match.start, default=None) or next(iter(colons or commas[::-1]), None)


def _clauses(word: str, text: str, whole: str) -> list[Clause]:
    clauses, done = [], 0
    for keyword in _keywords(text):
        own, done = text[done : keyword.start()].strip().removesuffix(","), keyword.end()
        joined = re.search(r"\band$", own)
        if word == keyword.lastgroup != "where" and not joined and found(r"\band\b|[,;]", own):
            raise ClaimError("each of two statements has its own condition: write `(B => A) and (D => C)`", 0, whole)
        clauses.append(Clause(word, own.removesuffix("and") if joined else own))
        word = keyword.lastgroup or ""
    clauses.append(Clause(word, text[done:]))
    if not all(clause.text.strip() for clause in clauses):
        raise ClaimError("a condition is missing here", len(whole), whole)
    if any(clause.word != "if" and found(r"\bimplies\b|=>|\biff\b", clause.text) for clause in clauses):
        raise ClaimError("it is not clear where this condition ends: write `(forall x > 0, A) => B`", 0, whole)
    return clauses


def _scoped(formula: str, clauses: list[Clause], whole: str) -> list[Clause]:
    """In `A if B for all x`, the x belongs to B if only B has it."""
    summed = re.findall(rf"(?:_[{{(]|,|\bfor\b)\s*({NAME})\s*(?:=|,\s*\d+\s*,|\bin\b)", formula)
    free, kept = _letters(formula) - {*summed}, list[Clause]()
    for clause in clauses:
        subject = {*[name for name in names(clause.text) if is_symbol(name)][:1]}
        shared = clause.word == "for" and kept and subject and subject <= _letters(kept[-1].text)
        if shared and not subject <= free and (kept[-1].word != "for" or subject <= {*summed}):
            kept[-1] = Clause(kept[-1].word, f"{kept[-1].text} for {clause.text}")
        elif shared and (kept[-1].word == "if" or not subject <= free):
            raise either(whole, "`A if B for all x`", "for all x: A if B", "(forall x: real, B) => A")
        else:
            kept.append(clause)
    return kept


def _letters(text: str) -> set[str]:
    """Its names, and their subscripts."""
    return {part for name in names(text) for part in (name, *name.split("_")[1:])}


def without_bounds(formula: str) -> tuple[str, list[Clause]]:
    """In `log(x) <= x, x > 0` the bounds on single names are conditions. Anything else might be asserted too."""
    first, *others = [formula] if found(_QUANTIFIER, formula) else split(",", formula)
    if not others or not found(rf"{RELATION}|\bis\b", first) or is_latex(formula):
        return formula, []
    if re.fullmatch(_BOUND, first) or not all(re.fullmatch(_BOUND, other) for other in others):
        rest = ", ".join(others)
        raise either(formula, "this comma", f"{first} and {rest}", f"{first} for {rest}")
    return first, [Clause("where", ", ".join(others))]
