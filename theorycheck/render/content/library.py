"""The anchors of one page, and the lemmas that its derivations cite, each kept once."""

from __future__ import annotations

import re
from collections.abc import Iterator

from theorycheck.render.content.derivations import Lemma
from theorycheck.render.content.statements import Subject
from theorycheck.render.document import Link


class Names:
    """Names that are safe in a URL and on any file system, each given out once."""

    def __init__(self, *reserved: str) -> None:
        self.taken = set(reserved)

    def new(self, wanted: str) -> str:
        stem = re.sub(r"[^a-z0-9._]+", "-", wanted.lower())[:80].strip("-.") or "result"
        name, k = stem, 1
        while name in self.taken or re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name):
            k += 1
            name = f"{stem}-{k}" if "." not in stem or name in self.taken else f"{k}-{stem}"
        self.taken.add(name)
        return name


class Library:
    def __init__(self) -> None:
        self.anchors = Names()
        self.links: dict[object, Link] = {}
        self.waiting: list[tuple[str, str, Lemma]] = []

    def place(self, about: Subject, text: str, anchor: str) -> None:
        """This statement is proved on the page anyway."""
        self.links.setdefault(about.key, Link(text, f"#{anchor}"))

    def cite(self, lemma: Lemma) -> Link:
        if lemma.about.key not in self.links:
            k = len(self.waiting)
            letter = chr(ord("A") + k % 26) + str(k // 26 or "")
            anchor = self.anchors.new(f"lemma-{lemma.name}")
            self.waiting.append((f"Lemma {letter}: {lemma.title or lemma.name.replace('_', ' ')}", anchor, lemma))
            self.place(lemma.about, f"Lemma {letter}", anchor)
        return self.links[lemma.about.key]

    def lemmas(self) -> Iterator[tuple[str, str, Lemma]]:
        """Title, anchor and lemma. Those that are cited on the way follow."""
        return iter(self.waiting)
