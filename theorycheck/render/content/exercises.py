"""Worksheets made from a lesson, with their keys: lines left out, or one planted error."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from theorycheck.errors import InputError
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import RELATIONS
from theorycheck.render.content.derivations import Derivation, Step
from theorycheck.render.content.errors import Error, plant
from theorycheck.render.content.lessons import Lesson, Setter, heading, is_long
from theorycheck.render.content.statements import asserted, math
from theorycheck.render.document import (
    Blank,
    Block,
    Fields,
    Inline,
    Link,
    Math,
    Move,
    Page,
    Paragraph,
    Proof,
    Section,
    Text,
)
from theorycheck.render.typeset import boxes
from theorycheck.render.typeset.layout import SUM, layout
from theorycheck.render.typeset.unicode import unicode
from theorycheck.runner.result import Result

SHORTEST, LONGEST, MOST_GAPS = 3, 70, 5  # the widths of an answer, and the gaps of one derivation


def _plain(derivation: Derivation) -> Sequence[Move]:
    return [step.move for step in derivation.steps]


def _lesson(result: Result, setter: Setter) -> Lesson:
    """A lemma may be used without proof, unless the whole argument lies in it."""
    return Lesson(result, setter, "omitted")


def _drafted(result: Result) -> Lesson:
    draft = _lesson(result, _plain)
    draft.blocks()
    if not any(derivation.terms for derivation in draft.derivations):
        raise InputError(f"{result.id} is {result.verdict}, with no derivation in formulas to make an exercise from")
    return draft


def _titles(blocks: Sequence[Block], title: str = "") -> Iterator[tuple[str, Move]]:
    """Each move, with the title of its section."""
    for block in blocks:
        if isinstance(block, Section):
            yield from _titles(block.blocks, block.title)
        elif isinstance(block, Proof):
            yield from ((title, move) for move in block.moves)


def _pages(result: Result, changes: dict[str, Move], task: str) -> tuple[Page, dict[str, str]]:
    """The worksheet, and the section of each changed move."""
    blocks = _lesson(result, lambda derivation: [changes.get(m.anchor, m) for m in _plain(derivation)]).blocks()
    places = {move.anchor: title for title, move in _titles(blocks) if move.anchor in changes}
    page = Page(f"Worksheet: {heading(result)}", [Paragraph([task], "lead"), *blocks], compact=is_long(result, True))
    return page, places


@dataclass(frozen=True)
class _Gap:
    """A step with something left out. The more `thought` it takes, the better."""

    step: Step
    move: Move
    answers: Sequence[str]
    thought: float


def _words(text: Text) -> str:
    return " ".join(unicode(part.row) for part in text if isinstance(part, Math))


def _shows(text: Text, answer: str) -> bool:
    return answer in _words(text)


def _core(t: Term) -> Term:
    """The relation that a formula ends with, under its quantifiers."""
    while t.op in ("forall", "implies", "as", "surely"):
        t = t.args[1] if t.op == "implies" else T.opened(t.args[0])[1]
    return t


def _without_a_side(step: Step, seen: Sequence[Text]) -> Iterator[_Gap]:
    """`seen` is all else that the page shows. A side that can be copied from there takes no thought."""
    *lead, whole = step.move.says
    if step.term is None or (core := _core(step.term)).op not in RELATIONS or whole != math(step.term):
        return
    row, (left, right) = layout(step.term), (layout(side, SUM) for side in core.args)
    start = len(row) - len(left) - 1 - len(right)
    if row[start : start + len(left)] != left or row[-len(right) :] != right:
        return
    for side, before, after in ((right, row[: -len(right)], ()), (left, row[:start], row[start + len(left) :])):
        answer, width = unicode(side), boxes.width(side)
        if SHORTEST < width <= LONGEST and (side is right or core.op != "eq") and answer not in unicode(before + after):
            says = [*lead, *[Math(before)] * bool(before), Blank(), *[Math(after)] * bool(after)]
            why = step.hint or _masked(step.move.why, answer)
            copied = any(_shows(text, answer) for text in seen)
            thought = min(width, 25) + 8 * (step.role == "step") + 4 * (side is right) - 40 * copied
            thought -= 30 * (step.role == "fact" and core.op == "eq")  # the words of a rule spell it out
            yield _Gap(step, replace(step.move, says=says, why=why), [answer], thought)


def _without_weights(step: Step) -> Iterator[_Gap]:
    """The line is given, and the question is what to multiply by or where to apply a fact."""
    why = step.move.why
    shown = [k for k, part in enumerate(why) if isinstance(part, Math)]
    if len(shown) > 1 and sum(isinstance(part, Link) for part in why) == len(shown):
        gaps = [Blank() if k in shown else part for k, part in enumerate(why)]
        yield _Gap(step, replace(step.move, why=gaps), [], 40)


def _masked(text: Text, answer: str) -> list[Inline]:
    return ["…" if _shows([part], answer) else part for part in text]


def _gaps(derivation: Derivation, random: Random) -> list[_Gap]:
    """The steps that take most thought, but no two in a row unless they cite facts, so that each has its start."""
    steps, statement, found = derivation.steps, derivation.about.statement, list[tuple[float, int, _Gap]]()
    given = [[math(t)] for t in (*statement.premises, statement.conclusion)]
    for k, step in enumerate(steps):
        seen = [*given, *(other.move.says for other in steps if other is not step)]
        gaps = [*_without_a_side(step, seen), *_without_weights(step)] if step.role in ("step", "fact") else []
        found += [(gap.thought + 12 * random.random(), k, gap) for gap in gaps]
    chosen: dict[int, _Gap] = {}
    for _, k, gap in sorted(found, key=lambda scored: -scored[0]):
        crowded = any(j in chosen and "fact" not in (steps[j].role, gap.step.role) for j in (k - 1, k + 1))
        if k not in chosen and not crowded and len(chosen) < min(MOST_GAPS, (len(steps) + 1) // 2):
            chosen |= {k: gap} if gap.thought > 0 or (not chosen and len(steps) > 3) else {}
    if not chosen:  # every formula is on the page anyway, so a reason is asked for
        step = max([s for s in steps if s.role] or steps, key=lambda s: len(str(s.move.why)))
        return [_Gap(step, replace(step.move, why=["why? ", Blank()]), [], 0)]
    return [chosen[k] for k in sorted(chosen)]


def _has_an_idea(step: Step) -> bool:
    """Whether its reason says more than which lemma or which lines it rests on."""
    words = {word for part in step.move.why if isinstance(part, str) for word in part.split()}
    return step.role != "fact" and not words <= {"by", "from", "and", "at", ","}


def with_gaps(result: Result, seed: int) -> tuple[Page, Page]:
    random, changes, answers = Random(seed), dict[str, Move](), list[Move]()
    found = [(derivation, _gaps(derivation, random)) for derivation in _drafted(result).derivations]
    real = any(gap.thought for _, gaps in found for gap in gaps)
    for derivation, gaps in found:
        gaps = [gap for gap in gaps if gap.thought or _has_an_idea(gap.step) or not real]
        changes |= {gap.move.anchor: gap.move for gap in gaps}
        for answer in (answer for gap in gaps for answer in gap.answers):  # another reason may quote it
            moves = (changes.get(move.anchor, move) for move in _plain(derivation))
            changes |= {m.anchor: replace(m, why=_masked(m.why, answer)) for m in moves if _shows(m.why, answer)}
        answers += [gap.step.move for gap in gaps]
    sheet, places = _pages(result, changes, "Fill in each gap. The remark on a line says how to get it.")
    rows: dict[str, list[Text]] = {}
    for move in answers:
        why = [part.text if isinstance(part, Link) else part for part in move.why]
        rows.setdefault(places[move.anchor], []).append([f"({move.number}) ", *move.says, *[": "] * bool(why), *why])
    key = [
        Section(title or "The derivation", f"key-{k}", [Paragraph(line) for line in lines])
        for k, (title, lines) in enumerate(rows.items())
    ]
    return sheet, Page(f"Key: {heading(result)}", key, compact=sheet.compact)


def planted(result: Result, seed: int) -> Error:
    draft = _drafted(result)
    if (error := plant(draft.derivations, seed, draft.hints)) is None:
        raise InputError(
            f"{result.id}: no changed line could be confirmed false; leave out --plant-error for gaps instead"
        )
    return error


def with_error(result: Result, seed: int) -> tuple[Page, Page]:
    error = planted(result, seed)
    move, right = error.step.move, asserted(error.step.term or T.TRUE)
    changed = replace(move, says=[*move.says[: -len(right)], *asserted(error.wrong)])
    task = "Exactly one numbered line below is false. Find it, say why it is false, and correct it."
    sheet, places = _pages(result, {move.anchor: changed}, task)
    grounds: list[Text] = [
        ["Under the assumptions the correct line holds, and the checker proved that it rules this out."]
    ]
    if error.there is not None:
        fixed = [part for name in error.local for line in error.there.assigned(name) for part in (" and ", *line)]
        grounds = [["The assumptions hold at ", *error.there.described(), *fixed, "."]]
        grounds += [["There it reads ", *line, "."] for line in error.there.worked(error.wrong, wanted=False)[:1]]
    place = f" of “{places[move.anchor]}”" if places[move.anchor] else ""
    rows: list[tuple[str, list[Text]]] = [
        ("Printed", [asserted(error.wrong)]),
        ("Correct", [right]),
        ("Why false", grounds),
    ]
    key: list[Block] = [
        Paragraph([f"The error is in line ({move.number}){place}: {error.words}."], "lead"),
        Fields(rows),
        *(error.there.table() if error.there else ()),
    ]
    return sheet, Page(f"Key: {heading(result)}", key)
