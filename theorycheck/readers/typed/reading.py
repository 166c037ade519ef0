"""From the lines of a claim as they were typed to those of the plain language."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from theorycheck.language.claim import MAX_LINES, Claim
from theorycheck.language.definitions import defined_name
from theorycheck.language.expressions import FUNCTIONS, NoApproach
from theorycheck.language.setting import LABEL
from theorycheck.language.syntax import ClaimError, parse
from theorycheck.readers.typed import notation
from theorycheck.readers.typed.declarations import declarations, lines
from theorycheck.readers.typed.draft import Draft, reading
from theorycheck.readers.typed.kinds import Inference, free_names
from theorycheck.readers.typed.text import MAX_TYPED, NAME, Guessed, declared, is_symbol, names
from theorycheck.text import is_latex


def respelled(typed: Claim, infer: bool) -> Claim:
    """With `infer` any name may be undeclared; otherwise only one that a condition brings in."""
    if max(len(typed.let or ()), len(typed.assume), len(typed.define)) > MAX_LINES:
        typed.statement  # noqa: B018  (it refuses them)
    draft = Draft(typed)
    (let, sizes), known = declarations(draft), draft.known()
    assume, define = list(dict.fromkeys(draft.said.facts)), [*sizes, *draft.define]
    claim = replace(typed, show=draft.show, let=let, define=define, assume=assume, as_=draft.as_)
    claim = _each_line(claim, lambda text: notation.respelled(text, known))
    brought = [name for name in draft.said.named if name in known.names]
    try:
        return _completed(claim, infer, brought)
    except NoApproach:
        if claim.as_ or len(moving := _moving(claim)) != 1:
            raise
        guess = _completed(replace(claim, as_=f"{moving[0]} -> oo"), infer, brought)
        return replace(guess, as_=Guessed(guess.as_))


def _each_line(claim: Claim, change: Callable[[str], str]) -> Claim:
    def changed(field: str, line: str) -> str:
        start = label.end() if field == "assume" and (label := LABEL.match(line)) else 0
        with reading(field, line):
            return line if is_latex(line) or len(line) > MAX_TYPED else line[:start] + change(line[start:])

    listed = {field: [changed(field, line) for line in getattr(claim, field)] for field in ("define", "assume")}
    show, as_ = changed("show", claim.show), claim.as_ and changed("as", claim.as_)
    return replace(claim, show=show, as_=as_, define=listed["define"], assume=listed["assume"])


def _moving(claim: Claim) -> list[str]:
    """The names of a rate."""
    if not is_latex(claim.show):
        return [name for name in free_names(parse(claim.show)) if name not in map(defined_name, claim.define)]
    letters = (letter.lstrip("\\") for letter in re.findall(r"\\[A-Za-z]+|[A-Za-z]", claim.show))
    return [n for n in dict.fromkeys(letters) if is_symbol(n) and n not in ("O", "o", "e", "Theta", "Omega", "pi")]


def _completed(claim: Claim, infer: bool, brought: list[str]) -> Claim:
    if any(map(is_latex, (claim.show, claim.as_, *claim.define, *claim.assume, *(claim.let or ())))):
        from theorycheck.readers.latex.strings import plain_keys

        keys = plain_keys(claim.show, claim.let, claim.define, claim.assume, claim.as_, infer or bool(brought))
        claim = replace(claim, **keys)
    elif _parses(claim):
        known = {*declared(claim.let or ()), *map(defined_name, claim.define)}
        claim = _with_kinds(_without_words(claim, {*known, *brought}), None if infer else brought, known)
        claim = claim.with_real_names() if infer else claim
    elif infer:
        return claim.with_real_names()
    claim.statement  # noqa: B018
    _refuse_lone_indices(claim, brought)
    return claim


def _formulas(claim: Claim) -> list[str]:
    return [claim.show, *(LABEL.sub("", line) for line in claim.assume)]


def _parses(claim: Claim) -> bool:
    """If not, the claim's own reader says best where it fails."""
    try:
        return all(map(parse, _formulas(claim)))
    except ClaimError:
        return False


def _with_kinds(claim: Claim, allowed: list[str] | None, known: set[str]) -> Claim:
    """A count of which nothing is assumed starts where its sum does."""
    show, *others = _formulas(claim)
    others += [line for line in claim.define if re.match(rf"\s*{NAME}\s*=", line) and _parses(Claim(line))]
    inferred = Inference(declared(claim.let or ()), others, show)
    if allowed is None and inferred.doubt:
        raise ClaimError(inferred.doubt, 0, show, "show")
    new = [name for name in (inferred.kinds if allowed is None else allowed) if name not in known]
    kinds = {name: inferred.kinds.get(name, "real") for name in new}
    spoken = {name for line in (*claim.assume, claim.as_ or "") if "[" not in line for name in names(line)}
    counts = [f"{name} >= {least}" for name, least in inferred.least.items() if name in {*kinds} - spoken]
    return replace(claim, let=[*(claim.let or ()), *lines(kinds)], assume=[*counts, *claim.assume])


def _without_words(claim: Claim, known: Collection[str]) -> Claim:
    """An undeclared run of letters is a product if each letter was named, and never a word of the sentence."""
    letters = {*known, *(name for text in _formulas(claim) for name in names(text))}

    def settled(text: str) -> str:
        for word in free_names(parse(text)) if text in _formulas(claim) else ():
            if word in known or word in FUNCTIONS or is_symbol(word) or not word.isalpha():
                continue
            spells = {*word} <= letters and word[-1] != "s"  # xs is x*
            raised = re.search(rf"(?:[/^]|\*\*)\s*[\d.]*{word}\b|(?<![^\W\d]){word}\s*(?:\^|\*\*|[²³\[])", text)
            if spells and {*word} <= {*known} and not raised:
                text = re.sub(rf"(?<![^\W\d]){word}\b", "*".join(word), text)
            elif spells:
                raise ClaimError(f"{word} has two meanings: write `({'*'.join(word)})`, or declare `{word}: real`")
            elif spot := re.search(rf"[\d)\]|]\s+({word})\b", text):
                raise ClaimError(f"the word {word!r} is not read: if it is a factor, write *", spot.start(1), text)
        return text

    return _each_line(claim, settled)


def _refuse_lone_indices(claim: Claim, brought: list[str]) -> None:
    """After `for`, an index is one number throughout the claim. People may mean it to range in one line only."""
    for name in brought:
        indexed = [line for line in _formulas(claim) if re.search(rf"\[[^\]]*\b{name}\b[^\]]*\]", line)]
        own = next((v.term for v in claim.statement.variables if v.name == name and v.kind == "integer"), None)
        if own is None or not indexed:
            continue
        if own not in claim.statement.conclusion.free:
            raise ClaimError(f"write `forall {name} in 1..n, …` as an assumption", 0, indexed[-1], "assume")
        if not any(own in premise.free for premise in claim.statement.premises):
            raise ClaimError(f"give {name} its range: `for {name} in 1..n`", 0, claim.show, "show")
