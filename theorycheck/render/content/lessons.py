"""A result explained to a learner: its statement, a worked instance, and one move to a line."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from theorycheck.render.content import papers
from theorycheck.render.content.derivations import Derivation, Lemma, Line
from theorycheck.render.content.failures import failure
from theorycheck.render.content.instances import instance
from theorycheck.render.content.library import Library
from theorycheck.render.content.numbers import Numbers
from theorycheck.render.content.scripts import Script, derive
from theorycheck.render.content.statements import Notation, Subject, point, sentence, stated, subject_of
from theorycheck.render.document import (
    Block,
    Display,
    Fields,
    Figure,
    Fold,
    Link,
    Move,
    Page,
    Paragraph,
    Proof,
    Section,
    Strong,
    Table,
    Text,
)
from theorycheck.render.ideas import heaviest, length
from theorycheck.runner.result import Result, walk
from theorycheck.verdicts import FAILED

_OPENINGS = {
    "refuted": "The statement is false.",
    "undefined": "At a point that the assumptions allow, the statement has no meaning.",
    "vacuous": "The assumptions contradict each other, so the statement is about nothing.",
    "supported": "There is no derivation to show: no proof was found, and no counterexample either.",
    "unknown": "There is no derivation to show: the statement was neither proved nor refuted.",
}
SAVED = "The verdicts of this saved file were rechecked. Its titles, proofs in words and numerics are as saved."
MANY_LINES = 24  # a lesson with more is long
Setter = Callable[[Derivation], Sequence[Move]]


def named(result: Result) -> str:
    """A suggested repair is titled with formulas in plain text, which its typeset statement says better."""
    if result.id.endswith(".repair") and re.match("with .* for |assuming ", result.title):
        return "with one more assumption" if result.title[0] == "a" else "with one term changed"
    if result.location:  # its title is LaTeX
        return result.number or (f"Link {result.link} of the chain" if result.link else result.id)
    return result.title or (f"Link {result.link} of the chain" if result.link else result.id)


def heading(result: Result) -> str:
    title = named(result)
    if result.location:
        return title
    first = title.partition(" ")[0]
    return title[0].upper() + title[1:] if result.title and first.isascii() and _is_word(first) else title


def _is_word(word: str) -> bool:
    """A title may begin with a variable, which must keep its case."""
    return word.isalpha() and (len(word) > 1 or word == "a") and word not in ("exp", "log", "max", "min")


class Lesson:
    """`setter` may change the moves of each derivation, as a worksheet does. It then has no numbers beside them.

    The proofs of the `lemmas` are "shown", "folded" or "omitted". A `brief` lesson works only the last line of each
    derivation in numbers.
    """

    def __init__(
        self, result: Result, setter: Setter | None = None, lemmas: str = "shown", brief: bool = False
    ) -> None:
        self.result, self.setter, self.lemmas, self.brief = result, setter, lemmas, brief
        self.library, self.notation = Library(), Notation(brief)
        self.derivations: list[Derivation] = []
        self.anchors = {id(member): self.library.anchors.new(member.id) for member in walk(result)}
        seen = ((member.evidence or {}).get("instance") for member in walk(result, ("parts",)))
        self.hints = next(filter(None, seen), None)
        self.heaviest: set[str] = set()  # of each proof that is shown, the lemma that does most
        self.cut = False  # whether the proof of a lemma was left out
        self.worked: dict[str, object] = {}
        for k, part in enumerate(result.parts, 1):
            if part.verdict == "proved" and (about := subject_of(part)):
                self.library.place(about, f"Part {k}", self.anchors[id(part)])

    def blocks(self) -> list[Block]:
        blocks = list(self.told(self.result, None))
        lemmas = [self.lemma(*waiting) for waiting in self.library.lemmas()]
        title = "The lemmas that this rests on" + " (--full shows every proof)" * (self.cut and not self.setter)
        blocks += [Section(title, "lemmas--", lemmas)] * bool(lemmas)
        return [*blocks, *(() if self.setter else self.printed(self.result))]

    def lemma(self, title: str, anchor: str, lemma: Lemma) -> Block:
        """Where a short proof rests mostly on one lemma, the argument lies there, so it is shown in any case."""
        shown = sum(len(derivation.steps) for derivation in self.derivations)
        main = shown < MANY_LINES and lemma.name in self.heaviest and length(lemma.lines) > MANY_LINES / 2
        if self.lemmas == "omitted" and not main:
            self.cut = True
            if not self.setter:
                return Paragraph([Strong(f"{title}."), *sentence(lemma.about, self.notation)])
            return Section(title, anchor, stated(lemma.about, self.notation))
        blocks = list(self.proof(lemma.about, lemma.lines, anchor, self.fitting(lemma.about, lemma.numbers)))
        count = next(k for k, block in enumerate(blocks, 1) if isinstance(block, Display))
        folded = self.lemmas == "folded" and not main
        return Section(title, anchor, [*blocks[:count], Fold("Its proof", blocks[count:])] if folded else blocks)

    def fitting(self, about: Subject, numbers: Numbers | None) -> Numbers | None:
        """A lemma is worked with the numbers of the line that cites it, if that has any."""
        if self.setter:
            return None
        return numbers if numbers and numbers.known else instance(about.statement, None, self.hints)

    def numbers(self, result: Result, about: Subject) -> Numbers | None:
        if self.setter:
            return None
        return instance(about.statement, result, self.hints)

    def told(self, result: Result, parent: Subject | None) -> Iterator[Block]:
        about, anchor = subject_of(result, parent), self.anchors[id(result)]
        links = [step for step in result.steps if step.link is not None or result.location]
        yield from papers.context(result)
        if not result.location:
            yield from self.introduction(result)
        if about and links:
            yield from stated(about, self.notation)
        elif about and own_verdict(result) == "proved":
            yield from self.proof(about, result.derivation, anchor, self.numbers(result, about))
        elif about:
            yield from self.unproved(result, about, anchor)
        elif result.location and not (result.parts or links):
            why = f": {result.reason}" * bool(result.reason and not result.suspect)
            yield Paragraph([f"There is no derivation to show{why}."])
        elif not result.parts and not links:
            yield Paragraph(["It has no formal statement, so there is no derivation to show."])
        if not self.setter:
            yield from _computed(result.evidence or {})
        groups = [("Part {}: ", result.parts), ("", links), ("What is true instead: ", result.repairs)]
        for prefix, members in groups:
            for k, member in enumerate(members, 1):
                title = prefix.format(k) + named(member) if prefix else heading(member)
                yield Section(title, self.anchors[id(member)], list(self.told(member, about)), papers.verdict(member))

    def introduction(self, result: Result) -> Iterator[Block]:
        if result.note:
            yield Paragraph([result.note], "lead" if result is self.result else "")
        if len(result.parts) > 1 and not (result.note and self.brief):
            parts: list[Text] = [
                [Link(f"Part {k}", f"#{self.anchors[id(part)]}"), f": {named(part)}"]
                for k, part in enumerate(result.parts, 1)
            ]
            yield Fields([("Plan", parts)])

    def printed(self, result: Result) -> Iterator[Block]:
        broken = next((step for step in result.steps if step.link is None and step.verdict in FAILED), None)
        if broken and not result.location and (own := subject_of(broken)):
            place = f"equation ({broken.equation})" if broken.equation is not None else "this step"
            said = f": “{broken.title}”" * bool(broken.title)
            words = Paragraph([f"The printed proof first goes wrong at {place}{said}. {broken.note}".strip()])
            blocks = [words, *stated(own), *failure(broken, own)]
            yield Section("Why not the printed proof?", self.anchors[id(broken)], blocks, broken.verdict)

    def unproved(self, result: Result, about: Subject, anchor: str) -> Iterator[Block]:
        if result.derivation:
            yield from self.proof(about, result.derivation, anchor, None, result, own_verdict(result))
            return
        yield from stated(about, self.notation)
        yield from self.opening(result, about, result.verdict)

    def opening(self, result: Result, about: Subject, verdict: str) -> Iterator[Block]:
        if verdict != "proved" and (result.certificate or result.witness is not None or not result.parts):
            why = f" Here: {result.reason}." * bool(result.reason and verdict != "vacuous")
            yield Paragraph([Strong(_OPENINGS[verdict]), why])
            yield from failure(result, about, teaching=True)

    def proof(
        self,
        about: Subject,
        lines: Sequence[Line],
        anchor: str,
        numbers: Numbers | None,
        result: Result | None = None,
        verdict: str = "proved",
    ) -> Iterator[Block]:
        derivation = derive(about, lines, anchor, self.library.cite, numbers, verdict)
        self.derivations.append(derivation)
        self.heaviest.add(heaviest(lines))
        yield from stated(about, self.notation, derivation.terms)
        if result is not None:
            yield from self.opening(result, about, verdict)
        moves = list(self.setter(derivation) if self.setter else (step.move for step in derivation.steps))
        if self.brief:
            moves = [replace(move, numbers=()) for move in moves[:-1]] + moves[-1:]
        planned = (
            len(moves) > (8 if self.brief else 1 + (isinstance(derivation, Script) and not heaviest(lines)))
            and not self.setter
        )
        rows: list[tuple[str, list[Text]]] = [("Idea", [derivation.idea])] * bool(derivation.idea and planned)
        table: list[Block] = []
        if numbers and any(move.numbers for move in moves) and (shown := numbers.described() or _below(numbers)):
            values = numbers.values(about.statement.variables) | dict(numbers.texts)
            if any(self.worked.get(name) != value for name, value in values.items()):
                changed = [name for name, value in values.items() if self.worked.get(name) != value]
                few = len(changed) < len(values) and not numbers.texts
                if few:
                    shown = [*point({name: values[name] for name in changed}, exact=False), ", with the rest as before"]
                rows, table = [*rows, ("Example", [shown])], numbers.table()
                self.worked = self.worked | values
        yield from [*[Fields(rows)] * bool(rows), *table, Proof(moves, unfolds=not self.setter)]


def _below(numbers: Numbers) -> Text:
    return ["these outcomes"] * bool(numbers.table())


def _computed(evidence: Mapping[str, Any]) -> Iterator[Block]:
    """What has no value at a point, such as a path, is shown by the numeric checker's own figures."""
    if rows := [[[str(cell)] for cell in row] for row in evidence.get("rows", ())]:
        yield Paragraph([Strong("On computed instances:")])
        yield Table(list(map(str, evidence["columns"])), rows)
    yield from map(Figure, evidence.get("plots", ())[:1])


def own_verdict(result: Result) -> str:
    """The verdict of a result's own claim, which its parts may have lowered."""
    return str((result.certificate or {}).get("verdict", result.verdict))


def _length(result: Result, with_lemmas: bool) -> int:
    return sum((length if with_lemmas else len)(member.derivation) for member in walk(result, ("parts", "repairs")))


def is_long(result: Result, with_lemmas: bool = False) -> bool:
    return _length(result, with_lemmas) > MANY_LINES


def lesson(result: Result, saved: bool = False, medium: str = "paper") -> Page:
    """A long one is cut down for a "terminal", and has the proofs of its lemmas folded in a "browser"."""
    brief = medium == "terminal" and is_long(result)
    lemmas = (
        "folded" if medium == "browser" else "omitted" if medium == "terminal" and is_long(result, True) else "shown"
    )
    blocks = [*Lesson(result, None, lemmas, brief).blocks(), *[Paragraph([SAVED], "quiet")] * saved]
    return Page(heading(result), blocks, papers.verdict(result), compact=lemmas == "omitted")
