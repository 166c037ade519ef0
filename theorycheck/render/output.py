"""Writes a set of files all or not at all, and never over one that somebody else wrote or edited.

Each file ends in a comment with a digest of the rest. That is how a later run knows its own. A CSV file has no
comments, so the text file of the same name vouches for it.
"""

from __future__ import annotations

import hashlib
import os
import re
import secrets
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from theorycheck.errors import InputError

_COMMENTS = {".html": "<!-- {} -->", ".md": "\n<!-- {} -->", ".tex": "% {}", ".pdf": "% {}", ".txt": "\n({})"}
_COMMENTS[".svg"] = _COMMENTS[".html"]
_SEAL = re.compile(rb"(?:\n?<!-- |% |\n\()written by theorycheck, ([0-9a-f]{12})(?: -->|\))?\n\Z")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def voucher(path: Path, content: bytes) -> str:
    """The line by which a text file vouches for the CSV file beside it."""
    return f"The numbers are in {path.name}, whose SHA-256 begins {_digest(content)}."


def _sealed_png(raw: bytes) -> bytes:
    """The comment is a text chunk before the closing one, which has 12 bytes."""
    text = f"Comment\0written by theorycheck, {_digest(raw)}".encode()
    return raw[:-12] + len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4) + raw[-12:]


def _sealed(path: Path, content: str | bytes) -> bytes:
    raw = content.encode(errors="replace") if isinstance(content, str) else content
    if path.suffix.lower() in (".csv", ".png"):
        return raw if path.suffix.lower() == ".csv" else _sealed_png(raw)
    raw += b"\n" * (not raw.endswith(b"\n"))
    return raw + (_COMMENTS[path.suffix.lower()].format(f"written by theorycheck, {_digest(raw)}") + "\n").encode()


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file() or path.suffix.lower() not in (*_COMMENTS, ".csv", ".png"):
        return False
    raw = path.read_bytes()
    if path.suffix.lower() == ".csv":
        words = path.with_suffix(".txt")
        return _is_ours(words) and voucher(path, raw).encode() in words.read_bytes()
    if path.suffix.lower() == ".png":
        return _sealed_png(raw[: -12 - len(_sealed_png(b""))] + raw[-12:]) == raw
    seal = _SEAL.search(raw, max(0, len(raw) - 60))
    return seal is not None and seal[1].decode() in (_digest(raw[: seal.start() + k]) for k in (0, 1))


def refuse(paths: Iterable[Path], option: str = "--out") -> None:
    """Raise if one of these places is taken."""
    for path in paths:
        if os.path.lexists(path) and not (os.access(path, os.R_OK) and _is_ours(path)):
            raise InputError(f"{path} was edited, or not written by theorycheck: move it, or choose another {option}")


def write(files: Mapping[Path, str | bytes], swept: Sequence[Path] = ()) -> None:
    """In the folders that are `swept`, what an earlier run wrote and this one does not is removed."""
    staged: dict[Path, Path] = {}
    try:
        refuse(files)
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".{secrets.token_hex(8)}.part")
            staged[path].write_bytes(_sealed(path, content))
        for path, draft in staged.items():
            draft.replace(path)
        for folder in filter(Path.is_dir, swept):
            for old in folder.iterdir():
                if old not in files and _is_ours(old):
                    old.unlink()
    except OSError as error:
        raise InputError(f"{error.filename or next(iter(files)).parent}: {error.strerror}") from None
    finally:
        for draft in staged.values():
            with suppress(OSError):
                draft.unlink(missing_ok=True)
