"""The files of a paper. None outside its tree is opened, which by default is the folder of the main file."""

from __future__ import annotations

import os
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.readers.latex.tokens import Token, tokenise
from theorycheck.readers.trees import MAX_BYTES, Tree, current
from theorycheck.text import decoded

MAX_FILES = 1000
END_OF_FILE = "<end of file>"


class Sources:
    def __init__(self, main: str) -> None:
        self.main = main
        self.tree = current.get() or Tree(os.path.dirname(main))
        self.open: list[tuple[Path, str]] = []
        self.files = self.size = 0

    def find(self, name: str, suffix: str, at: Token) -> str | None:
        """The path as messages show it. TeX looks beside the main file; `\\subimport` beside the including one."""
        outside = False
        for base in (os.path.dirname(self.main), os.path.dirname(at.file)):
            for candidate in (name + suffix, name)[: 1 if suffix == ".sty" else 2]:
                shown = os.path.join(base, candidate)
                if not self.tree.allows(shown):
                    outside = True
                elif self.tree.has(shown):
                    short = os.path.normpath(shown)
                    return short if self.tree.real(short) == self.tree.real(shown) else shown
        self.tree.wanting.add(at.place)
        if outside:
            raise InputError(f"{at.place}: {name} lies outside the paper's folder, so it is not read")
        return None

    def enter(self, name: str, at: Token | None = None) -> list[Token]:
        """The tokens of a file, which stays open until `leave`."""
        path, place = self.tree.real(name), f"{at.place}: " if at else ""
        if path in (paths := [known for known, _ in self.open]):
            loop = " → ".join([*(shown for _, shown in self.open[paths.index(path) :]), name])
            raise InputError(f"{place}these files include each other in a loop: {loop}")
        try:
            raw = self.tree.read(name)
        except OSError as error:
            raise InputError(f"{place}{name}: {error.strerror}") from None
        self.files, self.size = self.files + 1, self.size + len(raw)
        if self.files > MAX_FILES or self.size > MAX_BYTES:
            limit = f"{MAX_FILES:,} inclusions" if self.files > MAX_FILES else f"{MAX_BYTES:,} bytes"
            raise InputError(f"{place}with {name}, the paper passes the limit of {limit}")
        # Bytes of another encoding do no harm in prose, and a formula that has one is skipped.
        text = decoded(raw, "replace")
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise InputError(f"{name}:{line}: a null character: this is not UTF-8 text, or the file is damaged")
        self.open.append((path, name))
        return [*tokenise(text, name), Token(END_OF_FILE, name)]

    def leave(self) -> None:
        self.open.pop()
