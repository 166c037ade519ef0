"""A statement and the lines in force, as the keys of a claim in the plain language."""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

from theorycheck.language.chance import WORDS
from theorycheck.language.claim import MAX_LINES
from theorycheck.language.syntax import MEANS
from theorycheck.logic.operators import OPERATORS
from theorycheck.logic.operators.chance import LAWS
from theorycheck.readers.latex.formulas import hints as H
from theorycheck.readers.latex.formulas.guesses import (
    check_capitals,
    check_notation,
    check_spelling,
    check_types,
    may_count,
)
from theorycheck.readers.latex.formulas.hints import Hint, Hints
from theorycheck.readers.latex.formulas.inference import INTEGER, MATRIX, REAL, VECTOR, Types
from theorycheck.readers.latex.formulas.resolution import Resolver, variable
from theorycheck.readers.latex.formulas.setting import DIMENSION, Line
from theorycheck.readers.latex.formulas.tree import Name, Node, member_of, walk
from theorycheck.readers.latex.formulas.writer import Writer
from theorycheck.readers.latex.tokens import Aimless, Unread

_NAMING = ("variable", "item", "coordinate", "call", "about", "name")
_COUNTING = frozenset("ijkmntKNT")  # assumed to be at least 1, these may still be meant as integers
_WORDS = frozenset(
    [*MEANS, *WORDS, *LAWS, "simplex", *(word for record in OPERATORS.values() for word in record.spellings)]
)
_CONSTANTS = frozenset(["pi", "oo", "dim", "identity", "zero_vector", "true", "false", "real", "integer", "vector"])


@dataclass(frozen=True)
class Translation:
    """`wanting` has, for each link, the declarations without which its failure says nothing of the author."""

    keys: dict[str, Any]
    inferred: list[str]
    wanting: list[list[str]]
    undeclared: list[str]
    doubt: str = ""


def translate(show: Node, lines: Sequence[Line], everything: bool = False, hints: Hints | None = None) -> Translation:
    """Lines that have no bearing on the statement are left out, unless `everything` is asked for."""
    lines = [*lines, Line("show", node=show)]
    lines = lines if everything else _bearing(lines, _written(lines))
    hints = hints or {}
    check_spelling(show, {name for line in lines[:-1] for name in line.names} | (hints.keys() & _resolved(lines[-1])))
    translator = _Translator(lines, everything, hints)
    # Beside a vector v, numbers v_i are its coordinates.
    kinds, families = translator.types.of, translator.resolver.families.items()
    apart = [(stem, family) for stem, family in families if stem != family and family not in translator.declared]
    vectors = [stem for stem, family in apart if kinds.get(stem) == VECTOR and kinds.get(family, REAL) == REAL]
    return (_Translator(lines, everything, hints, vectors) if vectors else translator).run()


def _written(lines: Sequence[Line]) -> list[frozenset[str]]:
    """The names of each line, and the stems that may be those of families."""
    spellings = [line.spellings for line in lines]
    stems = {line.name.plain for line in lines if line.name}.union(*[indexed for _, _, indexed in spellings])
    return [names if own.isdisjoint(stems) else names | (own & stems) for names, own, _ in spellings]


def _resolved(line: Line) -> set[str]:
    return (_used(line.node) if line.node else set()) | {*line.sizes, *([line.name.plain] if line.name else [])}


def _used(node: Node) -> set[str]:
    found = set()
    for part in walk(node):
        if part.op in _NAMING:
            found.add(part.data[1] if part.op == "about" else part.data.plain if part.op == "name" else part.data)
    return {name for name in found if "#" not in name}


def _owned(line: Line) -> set[str]:
    head = line.node.args[0] if line.node and line.node.op == "define" else None
    if head and head.op != "name":
        return {head.data}
    return {line.name.plain, line.name.stem} if line.name and (head or line.role == "let") else set()


def _bearing(lines: list[Line], mentioned: Sequence[Set[str]]) -> list[Line]:
    """The last line, and the assumptions that are linked to it through names, with what declares or defines these."""
    needed, kept = set(mentioned[-1]), {len(lines) - 1}
    rates = lines[-1].node and any(_asymptotic(part) for part in walk(lines[-1].node))
    general = {k for k, line in enumerate(lines) if line.role == "assume" and mentioned[k] <= DIMENSION}
    general |= {k for k, line in enumerate(lines) if line.role == "as"} if rates else set()
    defining = [(line, own) for line, own in zip(lines, mentioned, strict=True) if line.role == "define"]
    while True:
        reach = set(needed)  # an assumption on a defined name bears on what that is defined by
        for line, own in defining:
            if line.name and own & reach:
                reach |= _owned(line) | {line.name.plain}
        near = [k for k, own in enumerate(mentioned) if not own.isdisjoint(reach) and k not in kept]
        more = {k for k in near if not (name := lines[k].name) or (_owned(lines[k]) | {name.plain}) & needed}
        more |= general - kept
        if not more:
            return [lines[k] for k in sorted(kept)]
        kept |= more
        if len(kept) > MAX_LINES:
            raise Unread(f"more than the limit of {MAX_LINES} directives bear on it")
        needed.update(*(mentioned[k] for k in more))


def _asymptotic(node: Node) -> bool:
    marked = node.op == "chain" and any(r in ("lesssim", "gtrsim", "asymp", "to") for r, _ in node.data)
    return marked or node.op == "order" or (node.op == "name" and node.data.letter in ("O", "o", "Theta", "Omega"))


def _replaced(node: Node, old: Node, new: Node) -> Node:
    return new if node == old else node.over(*(_replaced(part, old, new) for part in node.args))


class _Translator:
    def __init__(self, lines: list[Line], everything: bool, hints: Hints, vectors: Sequence[str] = ()) -> None:
        self.resolver = resolver = Resolver(lines, hints, vectors)
        lines = [resolver.line(line) for line in lines]
        self.lines = lines if everything else _bearing(lines, list(map(_resolved, lines)))
        self.declared = {line.name.plain: line for line in self.lines if line.name and line.role == "let"}
        self.defined: dict[str, set[str]] = {}
        for line in self.lines:
            if line.role == "define" and line.name and line.node:
                name = line.node.args[0].data if line.node.op == "define" else line.name.plain
                self.defined.setdefault(name, set()).update(_used(line.node))
        self.inferred: list[str] = []
        self.ranges: list[str] = []
        self.doubt = ""
        self.lengths: dict[str, str] = {}
        self.counted, self.indices = set[str](), dict[str, bool]()  # an index, and whether its range is known
        self.all_parts = [part for node in self.nodes for part in walk(node)]
        self.said = self.find_said()
        self.types = self.typed()

    @property
    def nodes(self) -> list[Node]:
        return [line.node for line in self.lines if line.node]

    def parts(self, *ops: str) -> list[Node]:
        return [part for part in self.all_parts if part.op in ops]

    def find_said(self) -> dict[str, Hint]:
        """What the prose says of the names that no directive declares. Of a family, what it says of the members."""
        resolver, said = self.resolver, {}
        stems = {family: stem for stem, family in resolver.families.items()}
        for plain in {name for part in self.all_parts if part.op in _NAMING for name in _used(part.over())}:
            name = resolver.latex.get(plain, Name(plain))
            hint = resolver.hints.get(f"{stems[plain]}_") if plain in stems else resolver.hint(name)
            if hint and plain not in self.declared and plain not in self.defined:
                said[plain] = hint
        return said

    def typed(self) -> Types:
        given = {slot: kind for slot, kind in self.resolver.slots.items() if kind}
        for name, line in self.declared.items():
            if line.kind == "oblong":
                raise Unread(
                    f"{name} is not a square matrix, so its sizes must be declared: write `{name}: matrix(n, d)`"
                )
            *arguments, given[name] = ("vector -> real" if line.kind == "function" else line.kind).split(" -> ")
            given[name] = MATRIX if line.kind == "symmetric" else given[name]
            given |= {f"{name}({k})": kind for k, kind in enumerate(arguments)}
        called = {name for part in self.parts("call", "about") for name in _used(part.over())}
        typed = {name: hint for name, hint in self.said.items() if hint.kind in H.TYPES and name not in called}
        values = {name: hint.members for name, hint in self.said.items() if name in called and hint.members}
        typed |= {name: hint for name, hint in values.items() if hint.kind in (MATRIX, "symmetric")}
        given |= {name: MATRIX if h.kind == "symmetric" else h.kind for name, h in typed.items() if h.kind != REAL}
        self.sizes = {line.dimension for line in self.declared.values()} | {hint.size for hint in typed.values()}
        self.sizes.discard("")
        # A directive overrules the prose, but `vector` alone leaves the dimension open.
        told = {
            h.size
            for name, line in self.declared.items()
            if (h := self.resolver.hints.get(name)) and h.kind == line.kind
        }
        self.sizes = self.sizes or (told - {""} if len(told - {""}) == 1 else set())
        if len(self.sizes) > 1:
            raise Unread("its vectors have different dimensions, and only one is supported")
        types = Types(given, self.resolver.latex, [name for name, hint in typed.items() if hint.kind == REAL])
        types.symmetric |= {name for name, hint in typed.items() if hint.kind == "symmetric"}
        types.infer(self.nodes)
        return types

    def run(self) -> Translation:
        types = self.types
        spatial = {VECTOR, MATRIX} & set(types.of.values())
        for name, hint in self.said.items():
            if hint.foreign and name not in {part.data for part in self.parts("call")}:
                raise hint.refusal(self.resolver.latex[name].latex if name in self.resolver.latex else name)
        check_notation(self.all_parts, types, self.said, self.resolver.hints)
        self.check_chance()
        if spatial:
            self.name_dimension()
        limits = [part.args[0].data for part in self.parts("limit") if part.args[2].op == "infinity"]
        free = [name for name in (*limits, *self.resolver.moving) if name.partition("#")[0] not in self.resolver.known]
        self.doubt = self.doubt or may_count(free, self.all_parts, types)
        writer = Writer(types, self.lengths)
        self.lengths |= {name: writer(line.node).text for name, line in self.declared.items() if line.node}
        self.lengths |= {name: line.sizes[0] if line.kind == VECTOR else "" for name, line in self.sized.items()}
        used = list(
            dict.fromkeys(name for line in reversed(self.lines) if line.node for name in self.in_order(line.node))
        )
        kinds = {name: self.declaration(name) for name in self.declared if name not in self.defined}
        guessed = [name for name in used if name not in kinds and name not in self.defined]
        guessed = [name for name in guessed if self.is_variable(name, bool(spatial))]
        for name in list(guessed):
            kinds[name] = self.guess(name, types, writer, guessed)
        kinds |= {name: INTEGER for name in guessed if name in self.counted}
        check_types({name: kinds[name] for name in guessed}, self.resolver.latex, self.said, self.resolver.hints)
        check_capitals(self.parts("product"), {name: kinds[name] for name in guessed}, self.said, self.resolver.hints)
        self.bound_counts(guessed, writer)
        for part in self.parts("about"):  # a `function` is differentiable by its type, and a member is not
            if member_of(part) and part.data[0] == "grad":
                self.ranges.append(f"forall z_any: vector, differentiable({part.data[1]}[i_any], z_any)")
        keys: dict[str, Any] = {"let": _grouped(kinds)}
        for line in self.lines:
            if line.role == "as" and line.node:
                keys["as_"] = writer(line.node).text
                moving, _, point = keys["as_"].replace("→", "->").partition("->")
                writer.approach = moving.strip(), point.strip()
        for role in ("define", "assume"):
            keys[role] = [self.write(writer, line) for line in self.lines if line.role == role]
        keys["define"] = self.ordered(keys["define"])
        keys["assume"] = [*dict.fromkeys(self.ranges), *keys["assume"]]
        keys["show"] = self.write(writer, self.lines[-1])
        inferred = [*_grouped({name: kinds[name] for name in guessed}), *self.inferred, *dict.fromkeys(self.ranges)]
        return Translation(keys, inferred, self.wanting({name: kinds[name] for name in guessed}), guessed, self.doubt)

    @property
    def sized(self) -> dict[str, Line]:
        """The vectors and matrices of other sizes than the dimension."""
        return {name: line for name, line in self.declared.items() if {*line.sizes} - DIMENSION and not line.node}

    def check_chance(self) -> None:
        """What is random is never guessed: a name that is wrongly taken for a constant comes out of every mean."""
        for mean in self.parts("mean"):
            names = _used(mean)
            for _ in self.defined:
                names.update(*(self.defined.get(name, ()) for name in list(names)))
            told = {name: line for name, line in self.declared.items() if not line.casual}
            counts = {name for name in names if self.types.of.get(name) == INTEGER and name not in self.said}
            if open_ := sorted(names - told.keys() - self.defined.keys() - (counts & {*"ijknt"})):
                raise Unread(f"nothing says whether {open_[0]} is random: declare it, as `real` or `random real`")
            if not any("random" in told[name].written for name in names & told.keys()):
                raise Unread("nothing under this mean is declared `random`")

    def name_dimension(self) -> None:
        """It is the exponent of `\\mathbb{R}^n` where one is given, and else a `d` that means nothing else."""
        size = next(iter(self.sizes), "")
        letter = size or ("" if self.resolver.is_authors("d") else "d")
        if size.isdigit():
            self.ranges.append(f"dim == {size}")
        elif size and not re.fullmatch(r"[A-Za-z]", size) and any(line.dimension for line in self.declared.values()):
            self.doubt = f"the dimension {size} is not read"
        elif self.types.of.get(letter, REAL) in (REAL, INTEGER) and letter not in {*self.declared, *self.defined}:
            if variable(letter) in self.parts("variable"):
                self.inferred.append(f"{letter}: the dimension")
            old, new = variable(letter), Node("dimension")
            self.lines = [replace(line, node=line.node and _replaced(line.node, old, new)) for line in self.lines]

    def write(self, writer: Writer, line: Line) -> str:
        assert line.node is not None
        if line.role == "assume" and line.node.op == "plain":  # its free index must stay free
            free = [name for name in self.indices if re.search(rf"\[[^\]]*\b{name}\b", line.node.data)]
            return re.sub(r"\w+", lambda word: word[0] + "_any" * (word[0] in free), line.node.data)
        try:
            return writer(line.node).text
        except Unread as error:
            kind = Aimless if isinstance(error, Aimless) else Unread
            raise kind(f"in the {line.role} of {line.place}, {error}" if line.place else str(error)) from None

    def ordered(self, texts: list[str]) -> list[str]:
        """`where` may define a name after the definition that uses it."""
        done: list[str] = []
        while texts:
            heads = {re.split(r"[ (\[=]", text)[0]: text for text in texts}
            ready = [t for t in texts if all(t.startswith(h) for h in heads.keys() & set(re.findall(r"\w+", t)))]
            done.append((ready or texts)[0])
            texts = [text for text in texts if text is not done[-1]]
        return done

    @staticmethod
    def in_order(node: Node) -> list[str]:
        return [name for part in walk(node) if part.op in _NAMING for name in _used(part.over())]

    def is_variable(self, name: str, spatial: bool) -> bool:
        """A name that only plain lines have may be a constant of that language, or bound there."""
        if name in self.resolver.latex or any(part.data == name for part in self.parts("variable", "item")):
            return name != "T" or not all(self.is_transposing(name, node) for node in self.nodes)
        texts = [part.data for part in self.parts("plain") if name in _used(part)]
        bound = (
            rf"[\[,]\s*{name}\s*[-+\],]|(forall|exists|eventually) [\w, ]*\b{name}\b|^\w+\([^=]*\b{name}\b[^=]*\)\s*="
        )
        own = name in _CONSTANTS or (spatial and name in ("d", "I"))
        own |= all(re.search(rf"\b{name}\s*[(\[]|(~|\bin)\s*{name}\b", text) for text in texts) and name in _WORDS
        return not own and not all(re.search(bound, text) for text in texts)

    def is_transposing(self, name: str, node: Node) -> bool:
        """Whether the name is nowhere more than the T of a transpose."""
        if node.op == "raised" and name == "T" and self.types.kind(node.args[0]) not in (REAL, None):
            return self.is_transposing(name, node.args[0])
        return name not in _used(node.over()) and all(self.is_transposing(name, a) for a in node.args)

    def declaration(self, name: str) -> str:
        line = self.declared[name]
        return (line.written or line.kind) + (f"[{self.lengths[name]}]" if line.node else "")

    def guess(self, name: str, types: Types, writer: Writer, guessed: list[str]) -> str:
        kind = types.of.get(name, REAL)
        if calls := [part for part in self.parts("call", "about") if name in _used(part.over())]:
            count = max(len(call.args) if call.op == "call" else 1 + bool(member_of(call)) for call in calls)
            signature = " -> ".join([*(types.of.get(f"{name}({k})", REAL) for k in range(count)), kind])
            return "function" if signature == "vector -> real" and name in types.differentiated else signature
        if items := [part for part in self.parts("item") if part.data == name]:
            folds = {fold.args[0]: fold.args[2:] for fold in self.parts("fold")}
            spans = {folds.get(item.args[0], (item,)) for item in items}
            ends = {tuple(writer(end).text for end in span) for span in spans if len(span) == 2}
            if not ends and spans == {()}:
                letters = ("T", "n", "N") if writer(items[0].args[0]).text == "t" else ("n", "N", "m")
                length = next((n for n in letters if n in guessed or n in self.declared), letters[0])
                guessed += [length] * (length not in guessed and length not in self.declared)
                self.counted.add(length)
                ends = {("1", length)}
            (low, high), *others = ends or [("", "")]
            whole = low == "1" and not others and all(len(span) != 1 for span in spans) and re.fullmatch(r"\w+", high)
            if whole and high not in ("oo", "dim", *(writer(index).text for index in folds)):
                self.lengths[name] = high
                return f"{kind}[{high}]"
            return f"integer -> {kind}"
        return "symmetric" if kind == MATRIX and name in types.symmetric else kind

    def bound_counts(self, guessed: list[str], writer: Writer) -> None:
        """An undeclared name that ends a sum counts from 1, and an undeclared index stays in range."""
        said = set().union(*(_used(line.node) for line in self.lines if line.role == "assume" and line.node))
        for fold in self.parts("fold"):
            ends = [part for end in fold.args[3:] for part in walk(end)]
            tops = {part.data for part in ends if part.op == "variable"} & set(guessed) - said
            self.ranges += [f"{top} >= 1" for top in sorted(tops) if top not in self.lengths.values()]
        moving = self.resolver.moving
        families = {self.resolver.families[stem] for stem in self.resolver.function_families}
        for item in [*self.parts("item", "entry"), *(call for call in self.parts("call") if call.data in families)]:
            index = item.args[item.op == "entry"]
            loose = _used(index) & set(guessed) - moving
            if loose and not any("#" in part.data for part in walk(index) if part.op == "variable"):
                text, length = writer(index).text, "dim" if item.op == "entry" else self.lengths.get(item.data)
                self.indices |= dict.fromkeys(loose, bool(length))
                self.ranges += [f"1 <= {text} <= {length}" if length else f"{text} >= 0"] * (text != length)

    def wanting(self, guessed: dict[str, str]) -> list[list[str]]:
        spoken = {index for index, ranged in self.indices.items() if ranged} | self.resolver.moving
        for line in self.lines:
            if line.role == "assume" and line.node and not line.casual:
                spoken |= {name for name in _used(line.node) if name not in _COUNTING or guessed.get(name) != REAL}
        open_ = {name: kind for name, kind in guessed.items() if name not in spoken}
        open_ |= {line.name.plain: "" for line in self.lines if line.role == "doubt" and line.name}
        show = self.lines[-1].node
        assert show is not None
        stepwise = show.op == "chain" and all(not relation.isalpha() for relation, _ in show.data)
        links = [show.args[k : k + 2] for k in range(len(show.data))] if stepwise else [(show,)]
        found = []
        for sides in links:
            names = set().union(*map(_used, sides))
            for _ in self.defined:
                names.update(*(self.defined.get(name, ()) for name in list(names)))
            left = _used(sides[0].args[0] if sides == (show,) and show.op == "chain" else sides[0])
            fixed = left & open_.keys() and not left & {*self.resolver.moving, *self.defined}
            if self.resolver.moving and fixed and any(map(_asymptotic, walk(show))):
                raise Unread("how the left side depends on the variable of the limit is not written out")
            latex = {n: _short(self.resolver.latex[n].latex) if n in self.resolver.latex else n for n in open_}
            found.append(_grouped({latex[name]: kind or REAL for name, kind in open_.items() if name in names}))
        return found


def _short(latex: str) -> str:
    return re.sub(r"([_^])\{([\w*])\}", r"\1\2", latex)


def _grouped(kinds: dict[str, str]) -> list[str]:
    return [f"{', '.join(n for n in kinds if kinds[n] == kind)}: {kind}" for kind in dict.fromkeys(kinds.values())]
