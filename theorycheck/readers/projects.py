"""A paper as people have it: a `.tex` file, a folder or an archive, in which the main file is to be found."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.readers import archives
from theorycheck.readers.trees import Packed, Stamp, Tree, stamp
from theorycheck.text import decoded

_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{\s*([^}\s]*)")
_BEGIN = re.compile(r"\\begin\s*\{document\}")
_INPUT = re.compile(r"\\(?:input|include|subfile)\s*\{([^}]*)\}")
_COMMENT = re.compile(r"(?<!\\)%.*")
FEW = 8


@dataclass(frozen=True)
class Project:
    """`others` are the documents that were passed over for `main`."""

    main: str
    tree: Tree
    others: Sequence[str] = ()


def project(path: str, root: str | None = None, seen: dict[str, Stamp] | None = None) -> Project | None:
    """None for what is no paper. `paper.zip/appendix.tex` names a file inside an archive."""
    seen = {} if seen is None else seen
    if root is not None and not os.path.isdir(root):
        raise InputError(f"{root}: the root is not a folder")
    suffix, folder = Path(path).suffix.lower(), os.path.isdir(path)
    if suffix in (".toml", ".py") and not folder:
        return None
    above = (str(parent) for parent in Path(path).parents if os.path.isfile(parent))
    outer = path if os.path.exists(path) else next(above, path)
    head = _head(outer)
    archives.refuse_pdf(outer, head)
    if archives.is_archive(head) or (suffix in archives.SUFFIXES and not folder):
        seen.setdefault(outer, stamp(outer))
        members = archives.members(outer)
        tree: Tree = Packed(outer, members)
        if outer != path and tree.has(path):
            return Project(path, tree)
        names = (os.path.join(outer, name) for name in members if not any(map(_is_litter, name.split("/"))))
        return _found(path, [name for name in names if tree.real(name).is_relative_to(tree.real(path))], tree)
    if not folder and suffix != ".tex":
        return None
    home = path if folder else os.path.dirname(path)
    tree = Tree(home if root is None else root, seen)
    if not tree.allows(home):
        raise InputError(f"{path} does not lie below the root {root}")
    return _found(path, list(filter(tree.allows, _walk(path))), tree) if folder else Project(path, tree)


def _head(path: str) -> bytes:
    if os.path.isfile(path):  # a pipe can be read only once
        with suppress(OSError), open(path, "rb") as stream:
            return stream.read(512)
    return b""


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "node_modules")


def _walk(folder: str) -> Iterator[str]:
    count = 0
    for here, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not _is_litter(name)]
        if (count := count + len(folders) + len(files)) > archives.MAX_MEMBERS:
            raise InputError(f"{folder}: the folder has more than {archives.MAX_MEMBERS:,} files: give the main file")
        yield from (os.path.join(here, name).removeprefix("./") for name in files if not _is_litter(name))


def _text(tree: Tree, name: str) -> str:
    try:
        return decoded(tree.read(name), "replace") if tree.has(name) else ""
    except OSError as error:
        raise InputError(f"{name}: {error.strerror}") from None


def _found(path: str, names: list[str], tree: Tree) -> Project:
    sources = sorted(name for name in names if name.lower().endswith((".tex", ".ltx")))
    if not sources:
        pdf = any(name.lower().endswith(".pdf") for name in names)
        raise InputError(f"{path}: there is no .tex file in it" + ": give the LaTeX source, not the PDF" * pdf)
    documents = _documents({name: _COMMENT.sub("", _text(tree, name)) for name in sources})
    if not documents and len(sources) > 1:
        raise InputError(f"{path}: no file has a \\documentclass: give the main one of {named(sources)}")
    depth = min(name.count(os.sep) for name in documents or sources)
    top = [name for name in documents or sources if name.count(os.sep) == depth]
    declared = [name for name in _declared(names, tree) if name in sources]
    for choice in (declared, top, [name for name in top if Path(name).stem.lower() == "main"]):
        if len(choice) == 1:
            return Project(choice[0], tree, [name for name in documents if name != choice[0]])
    raise InputError(f"{path}: there are several main files: give one of {named(declared or top)}")


def _documents(texts: dict[str, str]) -> list[str]:
    """The files that begin a document, and are neither a figure nor a piece of another."""
    classes = {name: found[1] for name, text in texts.items() if (found := _CLASS.search(text))}
    begun = [
        name
        for name, text in texts.items()
        if classes.get(name) not in ("standalone", "subfiles")
        and (_BEGIN.search(text) or (name in classes and _INPUT.search(text)))
    ]
    pieces = {
        os.path.normpath(os.path.join(os.path.dirname(name), piece.strip().removesuffix(".tex") + ".tex"))
        for name in begun
        for piece in _INPUT.findall(texts[name])
    }
    return [name for name in begun if os.path.normpath(name) not in pieces] or begun


def _declared(names: Sequence[str], tree: Tree) -> Iterator[str]:
    """The main files that arXiv's 00README names."""
    for name in (name for name in names if Path(name).stem == "00README"):
        text = _text(tree, name)
        files = re.findall(r"^(\S+)\s+toplevelfile", text, re.MULTILINE)
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            files += [str(row["filename"]) for row in json.loads(text)["sources"] if row.get("usage") == "toplevel"]
        yield from (os.path.join(os.path.dirname(name), file) for file in files)


def named(files: Sequence[str]) -> str:
    return ", ".join(files[:FEW]) + f" and {len(files) - FEW} more" * (len(files) > FEW)
