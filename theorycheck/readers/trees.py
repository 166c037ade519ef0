"""Where a paper's files come from: a folder, or an archive that is held in memory."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

MAX_BYTES = 5_000_000
Stamp = tuple[int, int, int] | None
current: ContextVar[Tree | None] = ContextVar("tree", default=None)


def stamp(path: str) -> Stamp:
    """What changes when a file is saved, also by a rename."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Tree:
    """The files below `root`. Names are as messages show them. `seen` takes each one that is looked for."""

    def __init__(self, root: str, seen: dict[str, Stamp] | None = None) -> None:
        self.root, self.seen = self.real(root), {} if seen is None else seen
        self.wanting: set[str] = set()  # the places that ask for a file in vain

    def real(self, name: str) -> Path:
        return Path(os.path.realpath(name))

    def allows(self, name: str) -> bool:
        return "\0" not in name and self.real(name).is_relative_to(self.root)

    def has(self, name: str) -> bool:
        self.seen.setdefault(name, stamp(name))
        return os.path.isfile(name)

    def read(self, name: str) -> bytes:
        """At most one byte past the limit."""
        self.seen.setdefault(name, stamp(name))
        with open(name, "rb") as stream:
            return stream.read(MAX_BYTES + 1)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """The LaTeX reader takes its files from here."""
        before = current.set(self)
        try:
            yield
        finally:
            current.reset(before)


class Packed(Tree):
    """The members of an archive, named as if it were a folder."""

    def __init__(self, archive: str, members: dict[str, bytes]) -> None:
        super().__init__(archive)
        self.members = {self.root / name: content for name, content in members.items()}

    def real(self, name: str) -> Path:
        return Path(os.path.abspath(name))

    def allows(self, name: str) -> bool:
        return True  # what lies outside is simply not there

    def has(self, name: str) -> bool:
        return self.real(name) in self.members

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise FileNotFoundError(2, "the archive has no such file")
        return self.members[self.real(name)]
