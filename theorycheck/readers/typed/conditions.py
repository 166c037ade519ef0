"""Lists such as `a, b >= 0, n in N and f is convex`: the kinds that they give to names, and what they assume."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from theorycheck.language.syntax import ClaimError
from theorycheck.readers.typed.notation import inner_products
from theorycheck.readers.typed.phrases import Phrase, collection, phrase
from theorycheck.readers.typed.text import NAME, RELATION, either, found, in_unit_steps, is_symbol, split

_OWN = rf"\\?{NAME}"
_COPULA = r":|\b(?:is|are|be)\b|(?:=|in)(?=\s*argmin)|\s"
_LOGIC = r"\b(?:or|not|implies|forall|exists|eventually|iff?)\b|=>|[∀∃∨⇒]"
_TYPE = r"(?:random\s+)?(?:real|integer|vector|matrix|symmetric|function|set|filtration)\s*(?:\(.*\))?\s*(?:\[.*\])?"
PLAIN_TYPE = re.compile(rf"\s*{_TYPE}(?:\s*(?:->|→)\s*{_TYPE})*\s*")


@dataclass
class Conditions:
    """`named` has every name that was brought in, with all that was said of its kind. `facts` are still as typed."""

    named: dict[str, Phrase] = field(default_factory=dict)
    facts: list[str] = field(default_factory=list)
    subjects: list[str] = field(default_factory=list)  # the names that it speaks of, unlike the n of `i in 1..n`

    def say(self, names: list[str], said: Phrase, text: str) -> None:
        self.subjects += [name.lstrip("\\") for name in names]
        for name in names:
            own = self.named.setdefault(name.lstrip("\\"), Phrase())
            if {own.kind, said.kind} - {""} not in (set(), {own.kind}, {said.kind}, {"matrix", "symmetric"}):
                raise ClaimError(f"{name} cannot be both a {own.kind} and a {said.kind}", 0, text)
            own.kind = own.kind if own.kind == "symmetric" else said.kind or own.kind
            own.likely, own.sizes = said.likely or own.likely, said.sizes or own.sizes
            own.random |= said.random
            self.facts += [fact.replace("{}", name) for fact in said.facts]
        for constant, kind in said.constants.items():
            own = self.named.setdefault(constant, Phrase())
            own.likely = own.likely or kind

    def read(self, text: str) -> None:
        """Bare names share what is said next, and bare words go on about the names before them."""
        text = re.sub(r",\s*(?:\.\.\.?|…|\\[lc]?dots)\s*,", "..", in_unit_steps(text))
        text = inner_products(text).strip().rstrip(".")
        joints = r",\s*and\b|[,;]|\band\b|&&"
        if logic := found(_LOGIC, text):
            joints = ";" if re.match("forall|exists|eventually|∀|∃", logic[0][0]) else r",\s*and\b|[,;]"
        waiting, subjects, last = list[str](), list[str](), ""
        signs = ["", *(joint[0] for joint in found(joints, text))]
        for joint, item in zip(signs, split(joints, text), strict=True):
            if subjects and not waiting and (said := phrase(re.sub(r"^(?:is|are)\s+", "", item))):
                self.say(subjects, said, text)
            elif re.fullmatch(_OWN, item):
                waiting.append(item)
            else:
                _refuse_a_shared_range(last, item, text)
                subjects = self._item(item, self._sharing(last, waiting, joint, item, text), text)
                waiting, last = [], item
        if words := [name for name in waiting if name.isalpha() and len(name) > 3 and not is_symbol(name)]:
            raise ClaimError(f"the word {words[0]!r} is not read", max(0, text.find(words[0])), text)
        if waiting and _is_a_bound(last):
            self.say(waiting, Phrase(facts=[re.sub(rf"{_OWN}$", "{}", last)]), text)
        elif waiting and found(RELATION, last):
            raise ClaimError(f"nothing is said of {waiting[0]}", 0, text)
        else:
            self.say(waiting, first[0] if (first := _typed_first(last)) else Phrase(), text)

    def _sharing(self, last: str, waiting: list[str], joint: str, item: str, text: str) -> list[str]:
        """The earlier names of which this item is said too, as x and y in `real x, y, z > 0`."""
        first = _typed_first(last)
        if first and not first[2].strip():
            if not _subject(item):
                self.say(waiting, first[0], text)
                return []
            waiting = [first[1], *waiting]
            if first[0] != Phrase(likely="real") and (joint == "," or waiting[1:]):
                raise ClaimError(f"it is not clear whether `{item}` is said of {waiting[-1]} too", 0, text)
            waiting = waiting * (first[0] == Phrase(likely="real"))
        if waiting and (_is_a_bound(last) or (joint != "," and found(RELATION, item) and _subject(item))):
            raise ClaimError(f"it is not clear whether `{item}` is said of {waiting[-1]} too", 0, text)
        return waiting

    def _item(self, item: str, waiting: list[str], text: str) -> list[str]:
        """Returns the names that it is about."""
        if not item:
            raise ClaimError("a condition is missing here", 0, text)
        if first := _typed_first(item):
            self.say(waiting, Phrase(), text)
            self.say([first[1]], first[0], text)
            return self._item(first[1] + first[2], [], text) if first[2].strip() else [first[1]]
        if (head := re.match(rf"({_OWN})\s*(?:{_COPULA})", item)) and (said := _said(item, head.end())):
            self.say([*waiting, head[1]], said, text)
            return [*waiting, head[1]]
        sign = [] if found(_LOGIC, item) else found(r"\bin\b|∈|\\in\b|=(?=.*\.\.)", item)
        if sign and (said := collection(item[sign[0].end() :])):
            member = item[: sign[0].start()].strip()
            if re.fullmatch(_OWN, member):
                self.say([*waiting, member], said, text)
                return [*waiting, member]
            if not (said.kind or waiting or found(RELATION, member)):
                self.facts += [fact.replace("{}", member) for fact in said.facts]
                return []
        if subject := _subject(item):
            facts = [f"{{}}{item[len(subject) :]}"]
            self.say([*waiting, subject], Phrase(facts=facts), text)
            return [*waiting, subject]
        middle = re.fullmatch(rf"[^<>=]+(?:{RELATION})\s*({_OWN})\s*(?:(?:{RELATION})[^<>=]+)?", item)
        if waiting and not (middle and waiting == [middle[1]]):
            raise ClaimError(f"it is not clear whether `{item}` is said of {waiting[-1]} too: write `with`", 0, text)
        self.say([middle[1]] if middle else [], Phrase(), text)
        self.facts.append(item)
        return []


def _said(item: str, start: int) -> Phrase | None:
    return described(item[start:]) if item[:start].endswith(":") else phrase(item[start:])


def described(text: str) -> Phrase | None:
    """What follows `name:`. A type of the plain language is passed on as it is."""
    rest = text.strip()
    if PLAIN_TYPE.fullmatch(rest):
        return Phrase(rest)
    if re.fullmatch(r"(?:R|ℝ)(\^\w)?\s*(?:->|→)\s*(?:R|ℝ)", rest):
        return Phrase(likely="vector -> real") if "^" in rest else Phrase("real -> real")
    if (bound := found(RELATION, rest)[:1]) and (said := phrase(rest[: bound[0].start()])):
        said.facts.append(f"{{}} {rest[bound[0].start() :]}")
        return said
    return collection(rest)


def _typed_first(item: str) -> tuple[Phrase, str, str] | None:
    """`positive integer n`, and what follows the name."""
    for gap in reversed(found(r"\s+", item)[:6]):
        name = re.match(rf"({_OWN})(\s*(?:$|(?:{RELATION}|in\b|∈).*))", item[gap.end() :])
        if name and not phrase(name[1]) and (said := phrase(item[: gap.start()])):
            return said, name[1], name[2]
    return None


def _subject(item: str) -> str:
    """The name that a relation begins with."""
    match = re.match(rf"({_OWN})\s*(?:{RELATION}|in\b|∈|~)", item)
    return match[1] if match and not found(_LOGIC, item) else ""


def _is_a_bound(item: str) -> bool:
    return bool(re.fullmatch(rf"[-\d./ ]+(?:{RELATION})\s*{_OWN}", item))


def _refuse_a_shared_range(last: str, item: str, text: str) -> None:
    low, high = re.fullmatch(rf"(.+?)(<=?)\s*({NAME})", last), re.fullmatch(rf"({NAME})\s*(<=?)([^<>=]+)", item)
    if low and high and _is_a_bound(last) and low[3] != high[1] and re.search(rf"{re.escape(last)}\s*,", text):
        both = f"{last} {high[2]}{high[3]}, {low[1]}{low[2]} {item}"
        raise either(text, f"`{last}, {item}`", both, f"{last} and {item}")
