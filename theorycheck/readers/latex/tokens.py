"""From text to TeX's tokens, each with its place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

GROUP, OPAQUE, UNDECIDED = "{}", "<opaque>", "<undecided>"
_DIRECTIVE = re.compile(r"[%\s]*theorycheck\s*:(.*)", re.IGNORECASE)
_COMMAND = r"\\(?!begin|end|verb|lstinline|makeat)[A-Za-z]++(?![^\W\d_])"
_ORDINARY = re.compile(rf"(?:[ \t]*+(?:[!-$&-\[\]-~]|{_COMMAND}[ \t]*+))++")
_PIECE = re.compile(r"([ \t]*)(?:([^\\])|(\\[A-Za-z]+)[ \t]*)")
_ADDRESS = re.compile(r"\\(href|url)\{[^{}\s]*\}")  # a per cent sign in one begins no comment
_INNER_NAME = re.compile(r"\\[A-Za-z]*@[A-Za-z@]* *")
_VERBATIM = re.compile(r"[BL]?[vV]erbatim\*?|lstlisting|minted|filecontents\*?")


class Unread(Exception):
    """Why a formula is not read."""


class Aimless(Unread):
    """It does not say what tends where."""


class Conflict(Unread):
    """A directive that can be read alone, but not together with another."""

    def __init__(self, cause: str, place: str) -> None:
        super().__init__(cause)
        self.place = place


class Token(NamedTuple):
    """A character, a command, `\\begin{name}`, or `%` and a directive. Once nested, a group holds its `items`."""

    text: str
    file: str = ""
    line: int = 0
    spaced: int = 0  # 1 after a blank of the source, 2 after a space that shows in print
    primitive: bool = False  # named by \let, so a later definition does not reach it
    items: tuple[Token, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def becomes(self, text: str, items: Iterable[Token] = ()) -> Token:
        return Token(text, self.file, self.line, self.spaced, False, tuple(items))


_token = partial(tuple.__new__, Token)


@cache
def _context() -> Any:
    return LatexContextDb()  # an empty one, so that no characters are joined into ligatures


def tokenise(text: str, file: str = "", first_line: int = 1) -> list[Token]:
    """Comments other than directives, and verbatim text, are left out."""
    tokens: list[Token] = []
    verbatim, inner = "", file.endswith(".sty")  # in LaTeX's inner language @ is a letter
    for number, line in enumerate(text.split("\n"), first_line):
        if not line.strip():
            tokens += [Token("\\par", file, number)] * bool(tokens and not verbatim)
            continue
        line = (_ADDRESS.sub(lambda found: found[0].replace("%", ""), line) if "%" in line else line) + "\n"
        walker, state, at = None, None, 0
        while at < len(line):
            if verbatim:
                if (end := line.find(verbatim, at)) < 0:
                    break
                at, verbatim = end + len(verbatim), ""
            if not inner and (run := _ORDINARY.match(line, at)):  # most of a paper, and several times faster
                first = at == 0
                for space, character, command in _PIECE.findall(run[0]):
                    tokens.append(_token((character or command, file, number, first or bool(space), False, ())))
                    first = False
                at = run.end()
            if at == len(line) - 1:
                break
            walker = walker or LatexWalker(line, _context())
            state = state or walker.make_parsing_state()
            try:
                found = walker.get_token(at, parsing_state=state)
            except LatexWalkerEndOfStream:
                break
            spaced, at = bool(found.pre_space) or at == 0, found.pos + found.len
            if found.tok == "macro" and found.arg in ("makeatletter", "makeatother"):
                inner = found.arg == "makeatletter"
            if found.tok == "macro" and inner and (name := _INNER_NAME.match(line, found.pos)):
                tokens.append(Token(name[0].strip(), file, number, spaced))
                at = name.end()
            elif found.tok == "macro" and found.arg in ("verb", "lstinline"):
                at += line[at : at + 1] == "*"
                at = line.find(line[at : at + 1].replace("{", "}"), at + 1) + 1 or len(line)
            elif found.tok == "begin_environment" and _VERBATIM.fullmatch(found.arg):
                verbatim = f"\\end{{{found.arg}}}"
            else:
                spellings = enumerate(_spellings(found.tok, found.arg))
                tokens += [Token(spelling, file, number, spaced and not k) for k, spelling in spellings]
    return tokens


def _spellings(kind: str, text: str) -> Sequence[str]:
    if kind == "comment":
        return ["%" + found[1].strip()] if (found := _DIRECTIVE.match(text)) else []
    if kind == "macro":
        return ["\\ " if text.isspace() else "\\" + text]
    if kind.endswith("_environment"):
        return [f"\\{kind.partition('_')[0]}{{{text.strip()}}}"]
    return ["$", "$"] if text == "$$" else [] if text in "\ufeff\u200b" else [text]


def nested(tokens: Iterable[Token]) -> list[Token]:
    """With each pair of braces as one token."""
    levels: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == "{":
            levels[-1].append(token)
            levels.append([])
            if len(levels) > 40:
                raise Unread("its braces nest deeper than the limit of 40")
        elif token.text != "}":
            levels[-1].append(token)
        elif len(levels) == 1:
            raise Unread("a } closes nothing")
        else:
            items = levels.pop()
            levels[-1][-1] = levels[-1][-1].becomes(GROUP, items)
    if len(levels) > 1:
        raise Unread("a { is never closed")
    return levels[0]


def flat(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from flat(token.items) if token.text == GROUP else [token]


def spelled(tokens: Iterable[Token]) -> str:
    """As LaTeX again."""
    text, command = "", False
    for token in tokens:
        text += " " * bool(token.spaced or (command and token.text[0].isalnum()))
        text += f"{{{spelled(token.items)}}}" if token.text == GROUP else token.text
        text += f"{{{spelled(token.items)}}}" if token.items and token.text == "\\text" else ""
        command = token.text[0] == "\\" and token.text[-1].isalpha() and not (token.items and token.text == "\\text")
    return text.strip()
