"""The unknowns of a step. Each is a function of all that it may depend on: its indices, bound names and the outcome.

A mean, an integral and a sum over a set are sums with unknown weights or points. That loses nothing: finitely many
integrals against a positive measure are matched by one on finitely many points (Richter, Tchakaloff). A supremum is a
maximum over unknown points, which is right for all but strict inequalities.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import BASIC, INTEGER, MATRIX, REAL, VECTOR, Type, arrow
from theorycheck.readers.latex.formulas import hints as H
from theorycheck.readers.latex.steps import kinds as K
from theorycheck.readers.latex.steps.dependence import Dependence, is_constant
from theorycheck.readers.latex.steps.operands import Value
from theorycheck.readers.latex.steps.printing import latex, pattern
from theorycheck.readers.latex.steps.shapes import INDEX_LETTERS, VEILED, Shape, letters_of, named, template, texts_of
from theorycheck.readers.latex.steps.symbols import Symbol, Symbols
from theorycheck.readers.latex.tokens import Token, Unread, spelled


@dataclass(frozen=True, eq=False)
class Place:
    """The binders around a term, and the outcome at which it is taken."""

    outcome: Term | None
    bound: Mapping[str, Term] = field(default_factory=dict)
    depth: int = 0


class Unknowns:
    def __init__(self, kinds: K.Kinds, dependence: Dependence) -> None:
        self.kinds, self.symbols, self.dependence, self.known = kinds, Symbols(), dependence, dependence.known
        outcome = self.symbols.variable("outcome", "outcome", Symbol("\\omega", "outcome"), INTEGER)
        self.outcome, self.any_outcome = outcome if dependence.random else None, T.var("#outcome", INTEGER)
        self.here, self.anywhere = Place(self.outcome), Place(self.any_outcome if dependence.random else None)
        self.values: dict[tuple[Shape, Place], Value] = {}
        self.places: dict[tuple[Place, str, str], Place] = {}
        self.names: dict[Term, Shape] = {}
        self.densities: dict[Term, Shape] = {}  # such as p(y | x)
        self.ranges: dict[Term, list[Term]] = {}  # what each point of a range meets
        self.steady: dict[str, None] = {}  # what is taken not to be random under a mean

    def value(self, shape: Shape, place: Place) -> Value:
        raise NotImplementedError

    def _outcome(self, shape: Shape, place: Place, steady: bool) -> list[Term]:
        if place.outcome is None or self.outcome is None:
            return []
        inside = place.outcome not in (self.outcome, self.any_outcome)
        if (steady and inside) or (shape.text in self.known and place.outcome != self.outcome):
            self.steady[latex(shape)] = None
        return [] if steady else [self.outcome if shape.text in self.known else place.outcome]

    def may_be_steady(self, name: Shape) -> bool:
        hint = self.kinds.hint(name)
        return not (hint and hint.kind == "random") and self.dependence.drawn.isdisjoint((name.stem, name.data.letter))

    def _hidden(self, name: Shape, place: Place) -> list[Term]:
        """The bound name that it is a part of, and those that its definition has."""
        stems = {name.stem, *self.dependence.hidden.get(name.stem, ())}
        stems |= set() if is_constant(name) else {stem for stem in place.bound if stem.startswith(VEILED)}
        stems |= {f"{name.stem}_bf", f"{name.stem}_vec"} if name.args else set()
        shown = {index.stem for index in name.args if not index.args}
        return [term for stem, term in place.bound.items() if stem in stems - shown]

    def _name(self, shape: Shape, place: Place) -> Term:
        stem, type, hint = shape.stem, self._type(shape), self.kinds.hint(shape)
        if stem in place.bound and not shape.args:
            return place.bound[stem]
        meant = hint.kind if hint else H.USUAL
        if stem == "e" and not shape.args and type == REAL and meant == H.USUAL:
            return make("exp", 1)
        if stem in ("I", "I_bf") and type == MATRIX and meant in (H.USUAL, "matrix"):
            return T.IDENTITY
        whole = stem in self.kinds.integers and not shape.args and type == REAL
        fixed = whole or (is_constant(shape) and type == REAL) or ("star" in shape.data.marks and not shape.args)
        fixed |= type == REAL and stem in self.dependence.outside
        steady = fixed and self.may_be_steady(shape)
        arguments = [*self._indices(shape, place), *([] if whole else self._hidden(shape, place))]
        arguments += [] if whole and steady else self._outcome(shape, place, steady)
        symbol = Symbol(pattern(shape), stem=stem)
        term = self.symbols.applied(K.key(shape), stem, symbol, INTEGER if whole else type, arguments)
        self.names.setdefault(term, shape)
        return term

    def _head(self, head: Shape, marks: Sequence[str], domains: Sequence[Type], result: Type, place: Place) -> Term:
        member = all(index.stem in ("i", "j") and not index.args for index in head.args)  # of a finite sum
        steady = VECTOR in domains and member and "hat" not in head.data.marks and self.may_be_steady(head)
        arguments = [*self._indices(head, place), *self._hidden(head, place)]
        arguments += self._outcome(head, place, True) if steady or place.outcome is None else [place.outcome]
        shown = "".join(f"#{mark} " for mark in marks) + "#"
        type = reduce(lambda rest, domain: arrow(domain, rest), reversed(domains), result)
        symbol = Symbol(f"{pattern(head)}{'~' * (len(arguments) - len(head.args))}({shown})", stem=head.stem)
        return self.symbols.applied((K.key(head), *marks), head.stem, symbol, type, arguments)

    def _type(self, shape: Shape) -> Type:
        return BASIC.get(self.kinds.of(shape) or "", REAL)

    def _indices(self, name: Shape, place: Place) -> list[Term]:
        return [self.value(index, place).term for index in name.args]

    def _unknown(self, key: object, shown: str, type: Type, parts: Sequence[Term], place: Place, shape: Shape) -> Term:
        words = set(re.findall("[A-Za-z]+", shown))  # a bound name may stand in what is not read
        inside = [term for stem, term in place.bound.items() if stem.partition("_")[0] in words and term not in parts]
        arguments = [*parts, *inside, *self._outcome(shape, place, False)]
        return self.symbols.applied(key, "term", Symbol(shown, "opaque"), type, arguments)

    def _holes(self, tokens: Sequence[Token], place: Place, but: str = "") -> tuple[str, list[Term]]:
        """Tokens can hide a dependence, so they are a function of each index and each bound name."""
        shown, holes = [], []
        for text in texts_of(tokens):
            letter = text.lstrip("\\")
            if letter != but and letter not in place.bound and letter in self.kinds.integers:
                holes.append(self._name(named(letter), place))
                text = "#"
            shown.append("@" if letter == but else text)
        return " ".join(shown), [*holes, *(term for stem, term in place.bound.items() if stem != but)]

    def _spelt(self, shape: Shape, place: Place) -> Term:
        """A symbol that is the same wherever its tokens are."""
        if not shape.tokens:
            raise Unread("dots are not read")
        key, holes = self._holes(shape.tokens, place)
        shown = spelled(shape.tokens).replace("#", "") + "~" * len(holes)
        return self._unknown((key, *place.bound), shown, self._type(shape), holes, place, shape)

    def _within(self, place: Place, stem: str, value: Term | None) -> Place:
        """The place under a binder of this name, or else at this outcome."""
        key = (place, stem, value.digest.hex() if value else "")
        if key not in self.places:
            bound = {**place.bound, stem: value} if stem and value else place.bound
            self.places[key] = Place(place.outcome if stem else value, bound, place.depth + 1)
        return self.places[key]

    def _measure(self, shape: Shape, place: Place, index: Term) -> tuple[Term, Term | None, list[Term]]:
        """The point and the weight at an index, and the ends of the indices."""
        kind, variable = shape.data.kind, shape.args[1] if len(shape.args) > 1 else None
        tokens = shape.data.tokens or [token for end in shape.args[2:] for token in (*end.tokens, Token(";"))]
        stem = variable.stem if variable else ""
        mentioned = Place(
            place.outcome,
            {s: t for s, t in place.bound.items() if s.partition("_")[0] in letters_of(tokens)},
        )
        over, holes = self._holes(tokens, mentioned, stem)
        # A bare index has a range of its own.
        key = ("mean" if kind == "mean" else "integral" if kind == "integral" else "set", over, stem * (over == "@"))
        given = list(holes)
        shown = spelled(tokens).replace("#", "")
        if kind == "mean":
            size = self.symbols.variable("outcomes", "outcomes", Symbol("outcomes", "size"), INTEGER)
            given += [place.outcome] if tokens and place.outcome else []
            chance = Symbol(f"chance[{shown}]" if shown else "the chance", "chance")
            return index, self.symbols.applied(key, "chance", chance, REAL, [*given, index]), [T.ONE, size]
        assert variable is not None
        size = self.symbols.applied(key, "size", Symbol(f"the size of the range {shown}", "size"), INTEGER, given)
        interval = re.search(r"\\in [\[(] [^,]* , ", template(tokens)) is not None
        whole = stem in INDEX_LETTERS if kind in ("sum", "prod") else False
        whole |= stem in self.kinds.integers and kind != "integral" and not interval
        type, at = INTEGER if whole else self._type(variable), [*given, index]
        point = (
            index
            if whole and over == "@"
            else self.symbols.applied((*key, "point"), "point", Symbol(f"point[{shown}]", "point"), type, at)
        )
        weighted = kind == "integral"
        if weighted and _is_no_measure(tokens):
            raise Unread("this integral is against no positive measure")
        symbol = Symbol(f"weight[{shown}]", "signed weight" if _may_run_down(tokens) else "weight")
        weight = self.symbols.applied((*key, "weight"), "weight", symbol, REAL, at) if weighted else None
        return point, weight, [T.ONE, size]


def _is_no_measure(tokens: Sequence[Token]) -> bool:
    """Whether it runs downwards, or is stochastic."""
    found = re.match(r"(-?[0-9]*)\^(-?[0-9]+|-\\infty)?", template(tokens).replace(" ", ""))
    ends = [float(end.replace("\\infty", "inf")) for end in found.groups() if end and end != "-"] if found else []
    return ends != sorted(ends) or bool(re.search(r"(^| )[WBM] [(_]", template(tokens).rpartition("^")[2]))


def _may_run_down(tokens: Sequence[Token]) -> bool:
    """Whether it runs from a name to a finite end."""
    texts = [token.text for token in tokens]
    cut = texts.index("^") if "^" in texts else 0
    return bool(letters_of(tokens[:cut]) - {"infty"}) and len(tokens) > cut + 2 and "\\infty" not in texts[cut:]
