"""Types and signatures."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, reduce
from typing import ClassVar

COMMON = "d"  # the size of a plain vector or matrix. Any other is a name or a numeral


class IllTyped(Exception):
    """An operation was given arguments that it does not take."""


class Type:
    """`shape` has the size of a vector, or the two of a matrix. The values of a `linear` type can be added and scaled.

    Each type exists once, so equal types are identical.
    """

    __slots__ = ("codomain", "domain", "linear", "matrix", "name", "scalar", "shape", "square", "vector")
    name: str
    domain: Type | None
    codomain: Type | None
    shape: tuple[str, ...]
    scalar: bool
    vector: bool
    matrix: bool
    square: bool
    linear: bool
    _made: ClassVar[dict[tuple[object, ...], Type]] = {}

    def __new__(
        cls, name: str, domain: Type | None = None, codomain: Type | None = None, shape: tuple[str, ...] = ()
    ) -> Type:
        if (key := (name, domain, codomain, shape)) in cls._made:
            return cls._made[key]
        self, scalar, matrix = super().__new__(cls), name in ("real", "integer"), len(shape) == 2
        fields = {"name": name, "domain": domain, "codomain": codomain, "shape": shape, "scalar": scalar}
        fields |= {"vector": len(shape) == 1, "matrix": matrix, "square": matrix and shape[0] == shape[1]}
        for field, value in (fields | {"linear": scalar or bool(shape)}).items():
            object.__setattr__(self, field, value)
        return cls._made.setdefault(key, self)  # another thread may have been first

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("types are immutable")

    def __reduce__(self) -> tuple[object, ...]:
        return Type, (self.name, self.domain, self.codomain, self.shape)

    def __repr__(self) -> str:
        return self.name

    @property
    def final(self) -> Type:
        """What is left once every argument is given."""
        return self.codomain.final if self.codomain else self

    @property
    def sizes(self) -> tuple[str, ...]:
        return (*self.domain.sizes, *self.codomain.sizes) if self.domain and self.codomain else self.shape


def array(*shape: str) -> Type:
    kind = "vector" if len(shape) == 1 else "matrix"
    return Type(kind if {*shape} == {COMMON} else f"{kind}({', '.join(shape)})", shape=shape)


REAL, INTEGER, VECTOR, MATRIX = Type("real"), Type("integer"), array(COMMON), array(COMMON, COMMON)
BOOL, INFINITY = Type("statement"), Type("infinity")
OUTCOME, INFORMATION = Type("outcome"), Type("information")  # a point of the one probability space, and a σ-algebra
BASIC = {t.name: t for t in (REAL, INTEGER, VECTOR, MATRIX, BOOL, INFINITY, OUTCOME, INFORMATION)}


@cache
def arrow(domain: Type, codomain: Type) -> Type:
    return Type(f"{domain} -> {codomain}", domain, codomain)


def is_size(name: str) -> bool:
    return bool(re.fullmatch(r"[1-9][0-9]{0,8}|[^\W\d]\w*", name))


@lru_cache(maxsize=1 << 10)
def named_type(name: str) -> Type:
    """The inverse of `str`."""
    first, _, rest = name.partition(" -> ")
    shape = first.partition("(")[2].removesuffix(")").split(", ")
    found = array(*shape) if len(shape) <= 2 and all(map(is_size, shape)) else BASIC.get(first)
    if found is None or found.name != first:
        raise IllTyped(f"there is no type {first!r}")
    return arrow(found, named_type(rest)) if rest else found


def resized(type: Type, sizes: Mapping[str, str]) -> Type:
    if type.domain and type.codomain:
        return arrow(resized(type.domain, sizes), resized(type.codomain, sizes))
    return array(*(sizes.get(size, size) for size in type.shape)) if type.shape else type


def fits(given: Type, wanted: Type) -> bool:
    """An integer is a real. Domains must agree exactly, since they say what a binder ranges over."""
    if given.codomain and wanted.codomain:
        return given.domain == wanted.domain and fits(given.codomain, wanted.codomain)
    return given == wanted or (given, wanted) == (INTEGER, REAL)


def matching(given: Sequence[Type], wanted: Sequence[Type]) -> dict[str, str] | None:
    """What each size of the wanted types must stand for, for the given ones to fit them."""
    sizes = {
        size: own for a, b in zip(given, wanted, strict=False) for own, size in zip(a.sizes, b.sizes, strict=False)
    }
    suit = len(given) == len(wanted) and all(fits(a, resized(b, sizes)) for a, b in zip(given, wanted, strict=True))
    return sizes if suit else None


RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")
FOLDS = ("sum", "prod", "maximum", "minimum")

_LETTERS = {"r": REAL, "i": INTEGER, "v": VECTOR, "m": MATRIX, "b": BOOL, "o": INFINITY, "w": OUTCOME, "g": INFORMATION}
_LETTERS["a"] = array("p", "q")

# The type of a result from those of the arguments, or None if they do not suit.
Typing = Callable[[Sequence[Type]], Type | None]
TYPINGS: dict[str, Typing] = {}  # filled by the records in `operators`, so a term needs a record


def _decode(code: str) -> Type:
    if code.startswith("["):
        return array(*code[1:-1])
    return reduce(lambda rest, letter: arrow(_LETTERS[letter.lower()], rest), code[-2::-1], _LETTERS[code[-1]])


class Signature:
    """Forms that are tried in order, as in "i i:i | r r:r". `Ri` is a function from reals to integers.

    In one form every vector `v` and square matrix `m` has one size, which may be any. `[pq]` is a matrix with sizes p
    and q, and so is `a`.
    """

    def __init__(self, text: str) -> None:
        sides = (form.partition(":") for form in text.split("|"))
        self.forms = [(tuple(map(_decode, wanted.split())), _decode(result.strip())) for wanted, _, result in sides]

    def __call__(self, given: Sequence[Type]) -> Type | None:
        for wanted, result in self.forms:
            if (sizes := matching(given, wanted)) is not None:
                return resized(result, sizes)
        return None


def result_type(op: str, given: Sequence[Type]) -> Type:
    if op not in TYPINGS or (result := TYPINGS[op](given)) is None:
        raise IllTyped(f"{op} does not take {' and '.join(map(str, given)) or 'no arguments'}")
    return result
