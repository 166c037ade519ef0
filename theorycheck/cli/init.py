"""`init`: a new casebook, filled in from the files in `starter/`."""

import os
import re
import shlex
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from theorycheck.errors import InputError

_FILES = {
    "README.md": "README.md",
    "pyproject.toml": "pyproject.toml",
    "claims.toml": "claims.toml",
    "@package@/__init__.py": "casebook.py",
    "@package@/margin_bound.py": "margin_bound.py",
    "tests/test_casebook.py": "test_casebook.py",
    ".github/workflows/theorycheck.yml": "workflow.yml",
}


def _name(folder: Path) -> str:
    """The folder's name, in a form that suits a distribution, a module and a command."""
    plain = unicodedata.normalize("NFKD", folder.name).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall("[a-z0-9]+", plain))[:40].rstrip("-")
    return name if name[:1].isalpha() else f"paper-{name}".rstrip("-")


def _contents(name: str) -> dict[str, str]:
    def filled(text: str) -> str:
        return text.replace("@name@", name).replace("@package@", f"{name.replace('-', '_')}_casebook")

    starter = Path(__file__).with_name("starter")
    return {filled(path): filled((starter / f"{source}.in").read_text("utf-8")) for path, source in _FILES.items()}


def _write(files: dict[Path, str]) -> None:
    """All of them or none."""
    made: list[Path] = []
    try:
        for path, text in files.items():
            for parent in reversed(path.parents):
                if not parent.is_dir():
                    parent.mkdir()
                    made.append(parent)
            with path.open("x", encoding="utf-8") as file:
                made.append(path)
                file.write(text)
    except OSError as error:
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        cause = "this is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"{error.filename or path}: {cause}, so nothing was written") from None


def init(folder: Annotated[str, typer.Argument(metavar="[DIR]", help="Made if it is missing.")] = ".") -> None:
    """Start a casebook: a worked claim, a numeric checker, tests and a CI file. Nothing is overwritten."""
    root = Path(folder)
    files = {root / path: text for path, text in _contents(_name(Path(os.path.abspath(root)))).items()}
    if taken := [str(path) for path in files if os.path.lexists(path)]:
        raise InputError(f"{', '.join(taken)}: already there, so nothing was written. Name a new folder")
    _write(files)
    print("\n".join(f"wrote {path}" for path in files))
    print(f"\nNext, see README.md there, or try: theorycheck check {shlex.quote(str(root / 'claims.toml'))}")
