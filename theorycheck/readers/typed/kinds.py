"""The kinds of undeclared names, where their use leaves no doubt. The others are real."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from lark import Tree

from theorycheck.language.syntax import MEANS, parse, position
from theorycheck.logic.types import FOLDS

_CONSTANTS = ("pi", "π", "oo", "∞", "dim", "identity", "zero_vector", "true", "false", "simplex")
_OF_VECTORS = ("dot", "norm", "outer", "hadamard")
_OF_MATRICES = ("trace", "tr", "det", "opnorm", "frobenius", "inverse", "inv", "sigma_max", "sigma_min")
_OF_SYMMETRIC = ("psd", "pd", "lambda_min", "lambda_max")
_OF_FUNCTIONS = {"grad": 1, "hessian": 1, "minimizer": 1, "minimiser": 1, "bregman": 1, "smooth": 9}


def _arguments(call: Any) -> list[Any]:
    return list(call.children[-1].children)


def _name(node: Any) -> str:
    return str(node.children[0]) if isinstance(node, Tree) and node.data == "name" else ""


def bound_names(tree: Any) -> set[str]:
    bound = {str(name) for names in tree.find_data("names") for name in names.children}
    bound |= {str(n.children[0]) for n in tree.iter_subtrees() if n.data in ("function", "eventually", "typed_name")}
    bound |= {str(node.children[1]) for node in tree.find_data("asymptotic")}
    binders = (call for call in tree.find_data("call") if call.children[0] in (*FOLDS, "limit", "integral"))
    return bound | {_name(argument) for call in binders for argument in _arguments(call)[1:2]}


def free_names(tree: Any) -> list[str]:
    """In the order of the text. The letter of a mean is none."""
    means = {id(n.children[0]) for n in tree.find_data("index") if _name(n.children[0]) in MEANS}
    laws = {id(node.children[1]) for node in tree.find_data("law")}
    leaves = sorted((n for n in tree.find_data("name") if id(n) not in means | laws), key=position)
    skipped = {*bound_names(tree), *_CONSTANTS}
    return [name for name in dict.fromkeys(map(_name, leaves)) if name not in skipped]


class Inference:
    """`kinds` has the declared names, and gains the others. `least` has the first value of each count."""

    def __init__(self, kinds: Mapping[str, str], lines: Iterable[str], show: str) -> None:
        self.kinds, self.least = dict(kinds), dict[str, str]()
        self.trees = {source: parse(source) for source in (show, *lines)}
        self.families: dict[str, set[str]] = {}
        self.free: set[str] = set()
        self.doubts: dict[str, str] = {}
        for last in (False,) * 4 + (True,):
            self.last = last
            for source, tree in self.trees.items():
                self.free = {*free_names(tree)}
                self._survey(tree, source == show)
        self._random()
        self.doubt = next((cause for name, cause in self.doubts.items() if name not in self.kinds), "")
        self.kinds = {name: kind for name, kind in self.kinds.items() if not name.endswith("[]")}

    def _give(self, name: str, kind: str) -> None:
        if name in self.free and not (name == "I" and kind != "vector"):
            self.kinds.setdefault(name, kind)

    def _survey(self, tree: Any, shown: bool) -> None:
        for node in tree.iter_subtrees_topdown():
            parts = [child for child in node.children if isinstance(child, Tree)]
            if node.data == "call":
                self._call(str(node.children[0]), _arguments(node))
            elif node.data == "inner" or (node.data == "bars" and _is_norm(node)):
                for part in parts:
                    self._vector(part.children[1] if node.data == "bars" and node.children[0] == "|" else part)
            elif node.data == "nabla":
                self.kinds.setdefault(str(node.children[0]), "function")
                self._vector(parts[0])
            elif node.data == "index" and _name(parts[0]) not in MEANS:
                self._family(_name(parts[0]), parts[1].children, tree, shown)
            elif node.data == "interval":
                self._integers(*parts)
            elif node.data == "chain" or (node.data == "binary" and node.children[1].type in ("PLUS", "MINUS")):
                for part in parts if "vector" in map(self._kind, parts) else ():
                    self._vector(part)

    def _call(self, name: str, args: list[Any]) -> None:
        if name in self.kinds:
            self._vector(args[0]) if self.kinds[name] in ("function", "vector -> real") else None
        elif name in _OF_VECTORS or (name in ("logsumexp", "max", "min") and len(args) == 1):
            for argument in args[: 1 if name == "norm" else 2]:
                self._vector(argument)
        elif name in (*_OF_MATRICES, *_OF_SYMMETRIC):
            self._give(_name(args[0]), "matrix" if name in _OF_MATRICES else "symmetric")
        elif name in _OF_FUNCTIONS and _name(args[0]):
            self._give(
                _name(args[0]), "function" if name in ("grad", "hessian", "smooth", "bregman") else "vector -> real"
            )
            for argument in args[_OF_FUNCTIONS[name] :] if self.kinds.get(_name(args[0])) != "real -> real" else ():
                self._vector(argument)
        elif name in FOLDS and len(args) == 4:
            self._integers(*args[2:], least=str(args[2].children[0]) if args[2].data == "number" else "")
        elif name in ("binomial", "factorial"):
            self._integers(*args, least="0" * (len(args) == 1 or not _name(args[1])))

    def _integers(self, *nodes: Any, least: str = "") -> None:
        for node in nodes:
            for name in map(_name, node.find_data("name") if not any(node.find_data("call")) else ()):
                if name in self.free and name not in self.kinds and name != "d":
                    self.kinds[name] = "integer"
                    self.least |= {name: least} if least and name == _name(node) else {}

    def _family(self, name: str, indices: list[Any], tree: Any, shown: bool) -> None:
        """It has the length of the one sum that runs over it. Otherwise it is a sequence."""
        self._integers(*indices * shown)
        folds = [_arguments(call) for call in tree.find_data("call") if call.children[0] in FOLDS]
        own = [f for f in folds if len(f) == 4 and _name(f[1]) == _name(indices[0]) != "" and f[2].children == ["1"]]
        ends = {_name(f[3]) if _name(f[3]) in self.free else "" for f in own} or {""} if shown else set()
        self.families.setdefault(name, set()).update(ends)
        if self.last and len(indices) == 1:
            member, (length, *others) = self.kinds.pop(f"{name}[]", "real"), self.families[name] or [""]
            self._give(name, f"{member}[{length}]" if length and not others else f"integer -> {member}")

    def _kind(self, node: Any) -> str:
        """`vector` or `matrix`, if it is known to be one."""
        parts = (
            [self._kind(c) for c in node.children if isinstance(c, Tree)] if node.data in ("binary", "prefix") else []
        )
        if node.data in ("name", "index"):
            name = _name(node) or _name(node.children[0])
            kind = self.kinds.get(name, "").removeprefix("random ")
            if node.data == "index":
                return "vector" * (kind.startswith("vector[") or kind.endswith("> vector") or f"{name}[]" in self.kinds)
            return "" if "[" in kind or "->" in kind else kind.partition("(")[0].replace("symmetric", "matrix")
        if node.data == "binary" and node.children[1].type == "POWER":
            return "row" if parts[0] == "vector" else parts[0]
        if parts:
            paired = node.data == "binary" and node.children[1].type not in ("PLUS", "MINUS")
            if paired and ("row" in parts or parts == ["vector"] * 2):
                return "row" * ("vector" not in parts)
            return next((kind for kind in ("vector", "matrix") if kind in parts), "")
        return "vector" * (node.data == "nabla" or (node.data == "call" and node.children[0] in ("grad", "proj")))

    def _vector(self, node: Any) -> None:
        if node.data == "name":
            if self.last and _name(node).isupper() and _name(node) not in self.kinds:
                self.doubts[_name(node)] = f"declare `{_name(node)}: vector` or `{_name(node)}: matrix`"
            self._give(_name(node), "vector") if not _name(node).isupper() else None
        elif node.data == "index" and (name := _name(node.children[0])) in self.free - {*self.kinds, *MEANS}:
            self.kinds[f"{name}[]"] = "vector"
        elif node.data == "prefix":
            self._vector(node.children[1])
        elif node.data == "binary" and node.children[1].type != "POWER":
            left, sign, right = node.children
            for part in [left, right] if sign.type in ("PLUS", "MINUS") else [left] * (sign.type == "OVER"):
                self._vector(part) if "matrix" not in (self._kind(left), self._kind(right)) else None
            if sign.type in ("TIMES", "CDOT", "AT"):
                self._product(left, right)

    def _product(self, left: Any, right: Any) -> None:
        """One factor is the vector. Which, is known only if the other is known to be none."""
        kinds = self._kind(left), self._kind(right)
        plain = [not any(n in self.free and n not in self.kinds for n in free_names(part)) for part in (left, right)]
        if self.last and (name := _name(left)).isupper() and name in self.free - {"I", *self.kinds}:
            self.doubts[name] = f"declare `{name}: matrix` or `{name}: real`"
        if "vector" in kinds:
            self._vector(left if kinds[0] == "vector" else right)
        elif plain[0] or (left.data not in ("name", "index", "binary", "prefix")):
            self._vector(right)
        elif plain[1] and kinds[1] != "matrix":
            self._vector(left)
        elif self.last:
            self._vector(right) if _name(right) not in self.kinds else None

    def _random(self) -> None:
        """A capital is random if it has a law, or if the claim has it only under means."""
        inside, outside = set[str](), set[str]()
        for tree in self.trees.values():
            means: list[Any] = [n for n in tree.iter_subtrees() if n.data in ("index", "call")]
            means = [n for n in means if (_name(n.children[0]) or n.children[0]) in (*MEANS, "independent")]
            means += [node.children[0] for node in tree.find_data("law")]
            under = {id(leaf) for mean in means for leaf in mean.find_data("name")}
            inside |= {_name(leaf) for leaf in tree.find_data("name") if id(leaf) in under} & {*free_names(tree)}
            if tree is next(iter(self.trees.values())):
                outside |= {_name(leaf) for leaf in tree.find_data("name") if id(leaf) not in under}
        for name in sorted(inside - outside):
            if name[0].isupper():
                self.kinds.setdefault(name, "random real")


def _is_norm(bars: Any) -> bool:
    bar, inside = bars.children[:2]
    return bar in "‖∥" or (inside.data == "bars" and position(inside) == position(bar) + 1)
