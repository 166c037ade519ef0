"""A claim whose strings have LaTeX between dollars, in the plain language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from theorycheck.language.expressions import NoApproach
from theorycheck.language.syntax import MAX_LENGTH, ClaimError
from theorycheck.readers.latex.document.vocabulary import DISPLAY
from theorycheck.readers.latex.formulas.directives import mixed, plain_line, read_directive
from theorycheck.readers.latex.formulas.layout import tidied
from theorycheck.readers.latex.formulas.setting import Line, extended
from theorycheck.readers.latex.formulas.statements import statements
from theorycheck.readers.latex.formulas.translation import translate
from theorycheck.readers.latex.formulas.tree import Node
from theorycheck.readers.latex.tokens import Aimless, Token, Unread, tokenise
from theorycheck.text import is_latex

_LABEL = re.compile(r"\s*[^\W\d]\w*:\s")


def plain_keys(
    show: str,
    let: Sequence[str] | None,
    define: Sequence[str],
    assume: Sequence[str],
    as_: str | None,
    infer: bool = False,
) -> dict[str, Any]:
    """Raises `ClaimError`. Types are inferred if there is no `let`, or with `infer`."""
    lines: list[Line] = []
    labels: list[str] = []
    field, entry, source = "show", 0, show
    try:
        for field, sources in (
            ("let", let or ()),
            ("as", [as_] if as_ else []),
            ("define", define),
            ("assume", assume),
        ):
            for entry, source in enumerate(sources):  # noqa: B007
                label = _LABEL.match(source) if field == "assume" else None
                more = _lines(field, _checked(source)[label.end() if label else 0 :], lines)
                labels += [label[0] if label and not k else "" for k, x in enumerate(more) if x.role == "assume"]
                names = {line.name.plain for line in lines if line.name and line.role == "let"}
                if field != "assume" and (twice := [x.name.plain for x in more if x.name and x.name.plain in names]):
                    raise Unread(f"{twice[0]} is declared in `let` already")
                lines = extended(lines, more)
        field, entry, source = "show", 0, show
        node, conditions = _conclusion(_checked(show), lines)
        translation = translate(node, extended(lines, conditions), everything=True)
    except (Unread, RecursionError) as error:
        kind = NoApproach if isinstance(error, Aimless) else ClaimError
        raise kind(f"this LaTeX is not read: {error}", 0, source, field, entry) from None
    except ClaimError as error:
        raise type(error)(error.cause, error.offset, source, field, entry) from None
    keys: dict[str, Any] = translation.keys
    first = len(keys["assume"]) - len(labels) - sum(line.role == "assume" for line in conditions)
    for k, prefix in enumerate(labels, first):
        keys["assume"][k] = prefix + keys["assume"][k]
    if let and not infer and translation.undeclared:
        name = translation.undeclared[0]
        raise ClaimError(f"{name} is not declared: add it to `let`", 0, show, "show")
    return keys


def _checked(source: str) -> str:
    if len(source) > MAX_LENGTH:
        raise ClaimError(f"the text is longer than the limit of {MAX_LENGTH:,} characters")
    if source.count("$") % 2:
        raise ClaimError("this $ is never closed", source.rindex("$"))
    if "$" in source and (control := re.search(r"[\x07\x08\x0b\x0c]|[\t\r](?=[a-z]{2})|\n(?=abla|eq?\b|u\b)", source)):
        raise ClaimError(
            'a backslash was taken for an escape: use single quotes in TOML, r"…" in Python', control.start()
        )
    if re.search(r"(?<!\\)%", source) and "$" in source:
        raise ClaimError("a % begins a comment in LaTeX", source.index("%"))
    return source


def _lines(role: str, source: str, known: list[Line]) -> list[Line]:
    if not is_latex(source) and role not in ("let", "as"):
        return [plain_line(role, source)]
    return read_directive(role, source, {line.name.plain for line in known if line.name}, Token(""))


def _conclusion(show: str, lines: list[Line]) -> tuple[Node, list[Line]]:
    if not is_latex(show):
        return plain_line("show", show).node or Node("plain"), []
    if whole := re.fullmatch(r"\s*\$+([^$]*)\$+\s*", show):
        outer = [t for t in tokenise(whole[1]) if not DISPLAY.fullmatch(t.text.replace("\\end", "\\begin"))]
        tokens = tidied(outer)
    else:
        tokens = mixed(show, {line.name.plain for line in lines if line.name}, Token(""))
    found = statements(tokens)
    for statement in found:
        if statement.node is None or statement.defines or statement.caveat:
            raise Unread(statement.unread or statement.caveat or "a definition belongs in `define`")
    nodes = tuple(statement.node for statement in found if statement.node)
    return nodes[0] if len(nodes) == 1 else Node("logic", nodes, "and"), [c for s in found for c in s.conditions]
