"""A claim with its words turned into declarations and assumptions. Its formulas are still as they were typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from theorycheck.language.claim import Claim
from theorycheck.language.definitions import defined_name
from theorycheck.language.setting import LABEL
from theorycheck.language.syntax import ClaimError, parse
from theorycheck.readers.typed import notation
from theorycheck.readers.typed.clauses import Clause, sentence, without_bounds
from theorycheck.readers.typed.conditions import PLAIN_TYPE, Conditions, described
from theorycheck.readers.typed.kinds import Inference, free_names
from theorycheck.readers.typed.phrases import Phrase, collection, phrase
from theorycheck.readers.typed.text import MAX_TYPED, NAME, STRAY, declared, either, found, names, split
from theorycheck.text import is_latex

_SHAPE = rf"(?:a\s+)?(convex|concave)(?:\s+function)?(?:\s+(?:in|of)\s+({NAME}))?(?:\s+on\s+(.+))?"
_OF_A_FUNCTION = rf"(?:grad|nabla|∇|smooth|convex|lipschitz|minimi[sz]er|hessian)[\s(]*({NAME})\s*[,(]"


@contextmanager
def reading(field: str, source: str) -> Iterator[None]:
    """An error in a piece of a line is placed in that line."""
    try:
        yield
    except ClaimError as error:
        start = source.find(error.source)
        raise ClaimError(error.cause, 0 if start < 0 else start + error.offset, source, field) from None


class Draft:
    """`let` has the declarations that were plain already, and `said` all that the other lines say."""

    def __init__(self, claim: Claim) -> None:
        self.show, self.define, self.as_ = claim.show, list(claim.define), claim.as_
        self.let, self.said = [line for line in claim.let or () if not _is_worded(line)], Conditions()
        self.declared = declared(self.let)
        for line in filter(_is_worded, claim.let or ()):
            with reading("let", line):
                self.said.read(line.replace("$", ""))
        for line in claim.assume:
            with reading("assume", line):
                self._assume(line)
        with reading("show", claim.show):
            self.show = self._conclusion(claim.show) if len(claim.show) <= MAX_TYPED else claim.show

    @property
    def texts(self) -> list[str]:
        return [self.show, *self.said.facts, *self.define]

    @property
    def kinds(self) -> dict[str, str]:
        return {name: said.kind or said.likely for name, said in self.said.named.items()} | self.declared

    def known(self) -> notation.Known:
        kinds, text = self.kinds, " ".join(self.texts)
        heads = [head for line in self.define if (head := re.match(rf"\s*({NAME})\s*(\()?", line))]
        functions = {name for name, kind in kinds.items() if re.search("function|->", kind)}
        functions |= {head[1] for head in heads if head[2]} | ({*re.findall(_OF_A_FUNCTION, text)} - {*kinds})
        own = {*self.declared, *(head[1] for head in heads)}
        families = notation.families(text) | {name for name, kind in kinds.items() if "[" in kind}
        members = {name for name in kinds if name.partition("_")[0] in families and "_" in name} - own
        arrays = {name for name, kind in kinds.items() if re.fullmatch(r"(vector|matrix|symmetric)(\(.*\))?", kind)}
        bare = re.findall(rf"(?<![^\W\d])({NAME})(?!\w|\s*['(])", text)
        return notation.Known({*kinds, *own} - members, functions, set(bare), families, arrays)

    def _assume(self, line: str) -> None:
        label = LABEL.match(line)
        if label and _is_worded(line):
            label = None
        text = line[label.end() if label else 0 :]
        if len(text) > MAX_TYPED or "$" in text or self._is_plain(text):
            self.said.facts.append(line)
            return
        first, said = len(self.said.facts), sentence(text)
        if said.large:
            raise ClaimError(f"write `eventually {said.large}, …`")
        if any(clause.word != "where" for clause in said.clauses):
            self.said.facts.append(self._general(said.formula, said.clauses))
        else:
            for part in (said.formula, *(clause.text for clause in said.clauses)):
                self.said.read(part)
        if label and (own := self.said.facts[first:]):
            self.said.facts[first:] = [label[0] + _all(own)]

    def _is_plain(self, text: str) -> bool:
        """`x in C` is, but not `x in R^d` or `p in [0, 1]`. Nor is a line with a word that passes for a factor."""
        with suppress(ClaimError):
            regions: list[Any] = [node.children[2] for node in parse(text).find_data("membership")]
            sets = {"simplex", *map(defined_name, self.define), *(n for n, k in self.kinds.items() if "set" in k)}
            plain = all(r.data == "call" or str(r.children[0]) in sets for r in regions)
            return plain and not {*names(text)} & (STRAY - {*self.declared})
        return False

    def _general(self, formula: str, clauses: list[Clause]) -> str:
        """In an assumption, `for` quantifies and `if` implies."""
        local, inner, bound = Conditions(), Conditions(), list[str]()
        for clause in clauses:
            before = len(local.subjects)
            local.read(clause.text)
            bound += local.subjects[before:] * (clause.word == "for")
        inner.read(formula)
        if any(said.kind or said.likely for said in inner.named.values()):
            raise ClaimError("a declaration cannot have a condition")
        body = _all(inner.facts or [formula])
        body = f"{_all(local.facts)} => {body}" if local.facts else body
        for name in reversed(dict.fromkeys(bound)):
            said, indexes = local.named[name], re.search(rf"(\[[^\]]*\b|_\{{?){name}\b", formula)
            if said.sizes and said.sizes[0].isdigit():
                raise ClaimError(f"write `forall {name}: vector({said.sizes[0]}), …`")
            if not indexes or local.facts or name in self.kinds:  # else it ranges over all that is in range
                kind = said.kind or said.likely or self.kinds.get(name) or ("integer" if indexes else "")
                body = f"forall {name}: {kind or self._used_as(name, formula)}, {body}"
        return body

    def _used_as(self, name: str, formula: str) -> str:
        kinds = {other: kind for other, kind in self.kinds.items() if kind}
        return Inference(kinds, (), notation.respelled(formula, self.known())).kinds.get(name, "real")

    def _conclusion(self, text: str) -> str:
        said = sentence(text)
        formula, more = without_bounds(said.formula)
        if said.large and self.as_:
            raise ClaimError("`as` says already what tends where")
        self.as_ = f"{said.large} -> oo" if said.large else self.as_
        for clause in (*said.clauses, *more):
            text = clause.text.replace("$", "").strip()
            if found(r"\bfor\b", text):
                self._assume(text)
            elif clause.word != "where":
                self.said.read(text)
            elif rest := [part for part in split(r",|\band\b", text) if not self._definition(part)]:
                self.said.read(text if len(rest) == len(split(r",|\band\b", text)) else ", ".join(rest))
        return self._property(formula)

    def _definition(self, text: str) -> bool:
        head = re.match(rf"({NAME})(\([\w\s,]+\))?\s*:?=(?![=>])(?!.*\.\.)", text)
        if not head or head[1] in (*self.kinds, *map(defined_name, self.define), *names(text[head.end() :])):
            return False
        if found(r"[<>=≤≥]|\bor\b", text[head.end() :]):
            return False
        users = [k for k, line in enumerate(self.define) if head[1] in names(line)]
        self.define.insert(min(users, default=len(self.define)), text.replace(":=", "="))
        return True

    def _property(self, formula: str) -> str:
        """`… is convex`, `… is positive` or `… in (0, 1)`."""
        for verb in found(r"\bis\b|\bin\b(?=\s*[(\[])", formula)[:1]:
            subject, rest = formula[: verb.start()].strip(), formula[verb.end() :].strip()
            shape = re.fullmatch(_SHAPE, rest)
            if shape and (named := re.fullmatch(rf"{NAME}\(({NAME})\)\s*=([^<>=]+)", subject)):
                return self._shape(named[2].strip(), shape[1], shape[2] or named[1], shape[3])
            if found(r"[<>=≤≥]|\b(and|or|not|implies|forall|exists)\b", subject):
                break
            if shape:
                return self._shape(subject, *shape.groups())
            said = phrase(rest) if verb[0] == "is" else collection(rest)
            if said is None or not said.facts or said.kind in ("integer", "set") or said.random:
                raise ClaimError(f"`{verb[0]} {rest}` is not read: write it as a relation", verb.start(), formula)
            if said.kind == "function" and not any(fact.startswith("smooth") for fact in said.facts):
                raise ClaimError(f"write `differentiable({subject}, x)`", verb.start(), formula)
            if said.kind == "symmetric" and all("pd(" not in fact and "psd(" not in fact for fact in said.facts):
                raise ClaimError(f"write `transpose({subject}) == {subject}`", verb.start(), formula)
            self.said.say([], Phrase(constants=said.constants), formula)
            self.said.facts += [fact for fact in said.facts if "{}" not in fact]
            return " and ".join(fact.replace("{}", subject) for fact in said.facts if "{}" in fact)
        return formula

    def _shape(self, subject: str, word: str, variable: str | None, region: str | None) -> str:
        if is_latex(subject):
            raise ClaimError(f"write {word}(expr, x), without LaTeX")
        known = self.known()
        if not variable and not region and (subject in known.functions or "set" in self.kinds.get(subject, "")):
            return f"{word}({subject})"
        if not variable:
            own = free_names(parse(notation.respelled(subject, known)))
            own = [name for name in own if not re.search("function|->|matrix|symm", self.kinds.get(name, ""))]
            if not own or {*own} & {*map(defined_name, self.define)}:
                raise ClaimError(f"name the variable: `… is {word} in x`")
            if "x" in own and not any(name[0] in "stuvwxyz" for name in own if name != "x"):
                own = ["x"]  # the others look like parameters
            if len(own) > 1:
                raise either(subject, f"`is {word}`", *(f"… is {word} in {name}" for name in own[:2]))
            [variable] = own
        if region:
            self.said.read(region if found("[<>]", region) else f"{variable} in {region}")
        return f"{word}({subject}, {variable})"


def _is_worded(line: str) -> bool:
    """Whether a declaration needs respelling. One with an unknown type is left to the reader that can suggest one."""
    names_, colon, kind = line.partition(":")
    if len(line) > MAX_TYPED or PLAIN_TYPE.fullmatch(kind):
        return False
    if not colon or re.search(r"[<>=]|\bin\b", names_):
        return bool(re.search(r"[<>=≤≥∈\s]", line.strip())) and not ("$" in line and re.search(r"\\in\b", line))
    return described(split(r"[,;]|\band\b", kind)[0]) is not None


def _all(facts: list[str]) -> str:
    return " and ".join(f"({fact})" if found(r"\bor\b|=>|\bforall\b", fact) and facts[1:] else fact for fact in facts)
