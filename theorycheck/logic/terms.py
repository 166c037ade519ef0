"""One immutable typed tree, kept as the user typed it. Bound variables are de Bruijn indices, so nothing is captured.

Two terms are equal when their digests are. A digest ignores the names of bound variables, and orders terms alike in
every process.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache, reduce, wraps
from hashlib import blake2b
from operator import attrgetter, is_
from typing import Any, ClassVar

from theorycheck.logic.types import (
    BOOL,
    COMMON,
    INFINITY,
    INTEGER,
    MATRIX,
    OUTCOME,
    REAL,
    VECTOR,
    IllTyped,
    Type,
    array,
    arrow,
    fits,
    is_size,
    resized,
    result_type,
)

_NONE: frozenset[Any] = frozenset()
_BLAKE = blake2b(digest_size=20)


class _Fields:
    """A term while it is being built. Plain assignment is several times as fast as a way round `__setattr__`."""

    __slots__ = ("_hash", "args", "data", "depth", "digest", "free", "hint", "loose", "op", "size", "spelling", "type")
    op: str
    args: tuple[Term, ...]
    type: Type
    data: Any
    hint: str
    digest: bytes
    free: frozenset[Term]
    loose: frozenset[tuple[int, Type]]
    depth: int
    size: int
    spelling: int
    _hash: int


class Term(_Fields):
    """Build with `make`, `num`, `var` and `lam`. `hint` is a spelling for printing and no part of the meaning.

    `spelling` is a hash of all the hints inside. A cache of terms must heed it, or it prints one claim with the bound
    names of another.
    """

    __slots__ = ()
    printer: ClassVar[Callable[[Term], str]] = lambda t: t.op  # `language` supplies the real one

    def __new__(cls, op: str, args: tuple[Term, ...], type: Type, data: Any = None, hint: str = "") -> Term:
        label = f"{data.numerator:x}/{data.denominator:x}" if op == "num" else data
        hasher = _BLAKE.copy()
        hasher.update(f"{op}|{type.name}|{label!r}|".encode())
        free, loose, depth, size, spelling = _NONE, _NONE, 0, 1, hash(hint)
        for a in args:
            hasher.update(a.digest)
            free = a.free if free <= a.free else free if a.free <= free else free | a.free
            if a.loose:
                loose = loose | a.loose if loose else a.loose
            if a.depth >= depth:
                depth = a.depth + 1
            size += a.size
            spelling = hash((spelling, a.spelling))
        if op == "bound":
            loose = frozenset([(data, type)])
        elif op == "lambda":
            if any(k == 0 and t != type.domain for k, t in loose):
                raise IllTyped("a bound variable differs in type from its binder")
            loose = frozenset((k - 1, t) for k, t in loose if k)
        t: Any = _Fields()
        t.op, t.args, t.type = op, args, type
        t.data, t.hint, t.spelling = data, hint, spelling
        t.free, t.loose, t.depth = free, loose, depth
        t.size, t.digest = size, hasher.digest()
        t._hash, t.__class__ = hash(t.digest), Term
        if op == "var":
            object.__setattr__(t, "free", frozenset([t]))
        return t

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (self.op, self.args, self.type, self.data, self.hint)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.digest == other.digest

    def __repr__(self) -> str:
        return Term.printer(self)

    def __add__(self, other: Operand) -> Term:
        return make("add", self, other)

    def __radd__(self, other: Operand) -> Term:
        return make("add", other, self)

    def __sub__(self, other: Operand) -> Term:
        return make("sub", self, other)

    def __rsub__(self, other: Operand) -> Term:
        return make("sub", other, self)

    def __mul__(self, other: Operand) -> Term:
        return make("mul", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return make("mul", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return make("div", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return make("div", other, self)

    def __pow__(self, other: Operand) -> Term:
        return make("pow", self, other)

    def __matmul__(self, other: Term) -> Term:
        return make("matmul", self, other)

    def __neg__(self) -> Term:
        return make("neg", self)

    def __call__(self, argument: Operand) -> Term:
        """The value of a function, with a λ reduced at once."""
        argument = term(argument)
        if self.op != "lambda":
            return make("apply", self, argument)
        if argument.loose or not (self.type.domain and fits(argument.type, self.type.domain)):
            raise IllTyped(f"a function of type {self.type} does not take {argument.type}")
        return _open(self, argument, self.spelling, argument.spelling)


Operand = Term | int | Fraction


def memo(size: int) -> Callable[[Callable[[Term], Term]], Callable[[Term], Term]]:
    """A cache that tells spellings apart."""

    def decorate(function: Callable[[Term], Term]) -> Callable[[Term], Term]:
        known: dict[tuple[bytes, int], Term] = {}

        @wraps(function)
        def cached(t: Term) -> Term:
            if (found := known.get(key := (t.digest, t.spelling))) is None:
                if len(known) >= size:
                    known.clear()
                found = known[key] = function(t)
            return found

        return cached

    return decorate


@lru_cache(maxsize=4096)
def num(value: int | Fraction, hint: str = "") -> Term:
    value = Fraction(value)
    return Term("num", (), INTEGER if value.denominator == 1 else REAL, value, hint)


def term(value: Operand) -> Term:
    return value if isinstance(value, Term) else num(value)


@lru_cache(maxsize=1 << 14)
def _leaf(op: str, type: Type, data: str | int) -> Term:
    return Term(op, (), type, data)


def var(name: str, type: Type = REAL) -> Term:
    return _leaf("var", type, name)


# Most terms are built many times over. Each entry keeps its arguments alive, so the ids in its key stay theirs.
_MADE: dict[tuple[Any, ...], Term] = {}


def make(op: str, *operands: Operand, data: str | None = None) -> Term:
    for a in operands:
        if not isinstance(a, Term):
            return _made(op, tuple(map(term, operands)), data)
    return _made(op, operands, data)  # type: ignore[arg-type]


def _made(op: str, args: tuple[Term, ...], data: str | None) -> Term:
    key = (op, data, id(args[0]), id(args[1])) if len(args) == 2 else (op, data, *map(id, args))
    if (made := _MADE.get(key)) is None:
        if len(_MADE) >= 1 << 17:
            _MADE.clear()
        made = _MADE[key] = _typed(op, args, data)
    return made


def _typed(op: str, args: tuple[Term, ...], data: str | None) -> Term:
    type = _result_type(op, tuple(map(_TYPE, args)))
    if data and op in SIZED:
        if not is_size(data) or data == COMMON or (op == "dim" and data.isdigit()):
            raise IllTyped(f"{data} is no size")
        type = array(data, *type.shape[1:]) if op == "list" else resized(type, {COMMON: data})
    return Term(op, args, type, data)


SIZED = ("dim", "zero_vector", "identity", "basis", "ones", "list", "simplex")  # their data is a size, unless COMMON


def sized(op: str, size: str, *operands: Operand) -> Term:
    return make(op, *operands, data=None if size == COMMON else size)


def size(name: str) -> Term:
    """A size as a number. One with a name is a constant, so that no rule can change it apart from the types."""
    return num(int(name)) if name.isdigit() else sized("dim", name)


def eye(like: Type) -> Term:
    """The identity that multiplies this vector or matrix from the left."""
    return sized("identity", like.shape[0])


_result_type, _TYPE = lru_cache(maxsize=4096)(result_type), attrgetter("type")


def rebuild(t: Term, args: Iterable[Term]) -> Term:
    """`t` with other arguments."""
    args = tuple(args)
    if len(args) == len(t.args) and all(map(is_, args, t.args)):
        return t
    if t.op == "lambda":
        return Term("lambda", args, arrow(domain(t), args[0].type), None, t.hint)
    return _made(t.op, args, t.data)


def domain(function: Term) -> Type:
    if function.type.domain is None:
        raise IllTyped(f"{function.type} is no function")
    return function.type.domain


def _transform(t: Term, affected: Callable[[Term, int], bool], leaf: Callable[[Term, int], Term]) -> Term:
    """Replace the affected leaves. Both callbacks are told how many binders lie above."""
    seen: dict[tuple[bytes, int, int], Term] = {}

    def visit(s: Term, level: int) -> Term:
        if not s.args:
            return leaf(s, level)
        if (found := seen.get(key := (s.digest, s.spelling, level))) is None:
            below = level + (s.op == "lambda")
            found = seen[key] = rebuild(s, [visit(a, below) if affected(a, below) else a for a in s.args])
        return found

    return visit(t, 0) if affected(t, 0) else t


def lam(variable: Term, body: Term, hint: str = "") -> Term:
    if variable.op != "var" or body.loose or (variable.type.domain and variable.type.domain.domain):
        raise IllTyped("a binder takes a variable and a closed body")
    return _close(variable, body, hint or variable.data, body.spelling)


@lru_cache(maxsize=1 << 14)
def _close(variable: Term, body: Term, hint: str, _spelling: int) -> Term:
    closed = _transform(body, lambda s, _: variable in s.free, lambda _, k: _leaf("bound", variable.type, k))
    return Term("lambda", (closed,), arrow(variable.type, body.type), None, hint)


@lru_cache(maxsize=1 << 16)
def _open(function: Term, argument: Term, *_spellings: int) -> Term:
    if function.loose:
        raise IllTyped("only a closed function can be opened")
    own = domain(function)  # a λ is built only if its index has this type
    return _transform(function.args[0], lambda s, k: (k, own) in s.loose, lambda _, __: argument)


def substitute(t: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free variables, all at once."""
    for variable, value in values.items():
        if variable.op != "var" or value.loose or not fits(value.type, variable.type):
            raise IllTyped(f"a {value.type} cannot stand for {variable}")
    return _transform(t, lambda s, _: not s.free.isdisjoint(values), lambda s, _: values[s])


def replace(t: Term, values: Mapping[Term, Term]) -> Term:
    """Replace whole subterms, outermost first."""
    seen: dict[tuple[Term, int], Term] = {}

    def visit(s: Term) -> Term:
        if s in values:
            return values[s]
        if (key := (s, s.spelling)) not in seen:
            seen[key] = rebuild(s, map(visit, s.args))
        return seen[key]

    return visit(t)


def with_sizes(t: Term, sizes: Mapping[str, str]) -> Term:
    """Rename sizes, all at once."""

    @cache
    def visit(s: Term, _spelling: int) -> Term:
        args = [visit(a, a.spelling) for a in s.args]
        if s.op in ("var", "bound", "lambda"):
            return Term(s.op, tuple(args), resized(s.type, sizes), s.data, s.hint)
        if s.op in SIZED:
            name = sizes.get(s.data or COMMON, s.data or COMMON)
            return size(name) if s.op == "dim" else sized(s.op, name, *args)
        return rebuild(s, args)

    return visit(t, t.spelling) if any(old != new for old, new in sizes.items()) else t


def fresh(name: str, type: Type, *avoid: Term) -> Term:
    """A variable whose name is free in none of the terms."""
    taken = {v.data for t in avoid for v in t.free}
    candidate, k = name, 0
    while candidate in taken:
        k += 1
        candidate = f"{name}_{k}"
    return var(candidate, type)


def opened(function: Term, *avoid: Term) -> tuple[Term, Term]:
    """A fresh variable, and the function's value at it."""
    variable = fresh(function.hint or "z", domain(function), function, *avoid)
    return variable, function(variable)


def subterms(t: Term) -> Iterator[Term]:
    """Each distinct subterm once, children first. Those under a binder may have loose indices."""
    return iter(_subterms(t, t.spelling))


@lru_cache(maxsize=1 << 12)
def _subterms(t: Term, _spelling: int) -> list[Term]:
    found: list[Term] = []
    seen: set[bytes] = set()
    stack = [(t, False)]
    while stack:
        s, ready = stack.pop()
        if ready:
            found.append(s)
        elif s.digest not in seen:
            seen.add(s.digest)
            stack.append((s, True))
            stack += [(a, False) for a in s.args[::-1]]
    return found


DEFINITIONS: dict[str, Callable[..., Term]] = {}  # of the operators that only abbreviate; filled by their records


@memo(1 << 16)
def unfold(t: Term) -> Term:
    """Put each definition in place of its name, and reduce each applied λ."""
    if not t.args:
        return t
    if t.op == "named":
        return unfold(t.args[0])
    if t.op == "lambda":
        variable, body = opened(t)
        return lam(variable, unfold(body), t.hint)
    args = [unfold(a) for a in t.args]
    if t.op == "apply" and args[0].op == "lambda":
        return unfold(args[0](args[1]))
    return unfold(DEFINITIONS[t.op](*args)) if t.op in DEFINITIONS else rebuild(t, args)


MAX_BITS = 200_000


@lru_cache(maxsize=1 << 14)
def rational(t: Term) -> Fraction | None:
    """The value of arithmetic on literals, if `t` is that, has a value, and is of a size that can be written down."""
    if t.op == "num":
        return Fraction(t.data)
    if t.op not in ("add", "sub", "mul", "div", "neg", "pow", "named") or t.free or not t.type.scalar:
        return None
    values = [v for v in map(rational, t.args) if v is not None]
    if len(values) < len(t.args) or sum(map(bits, values)) > 2 * MAX_BITS:
        return None
    a, b = values[0], values[-1]
    if t.op == "pow":
        small = b.denominator == 1 and (bits(a) - 1) * abs(b) <= MAX_BITS
        return a**b.numerator if small and (a or b >= 0) else None
    if t.op == "div":
        return a / b if b else None
    return (
        a + b if t.op == "add" else a - b if t.op == "sub" else a * b if t.op == "mul" else -a if t.op == "neg" else a
    )


def bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


TRUE, FALSE = Term("true", (), BOOL), Term("false", (), BOOL)
ZERO, ONE, PI, OO = num(0), num(1), Term("pi", (), REAL), Term("oo", (), INFINITY)
DIM, ZERO_VECTOR, IDENTITY = Term("dim", (), INTEGER), Term("zero_vector", (), VECTOR), Term("identity", (), MATRIX)
OMEGA = var("outcome#", OUTCOME)  # a term is random if this is free in it


def _binary(op: str) -> Callable[[Operand, Operand], Term]:
    return lambda a, b: make(op, a, b)


lt, le, gt, ge, eq, ne, dot = map(_binary, ("lt", "le", "gt", "ge", "eq", "ne", "dot"))


def conj(*parts: Term) -> Term:
    """The conjunction, without `true`."""
    kept = [p for p in dict.fromkeys(parts) if p != TRUE]
    return reduce(lambda rest, p: make("and", p, rest), reversed(kept)) if kept else TRUE


def disj(*parts: Term) -> Term:
    kept = [p for p in dict.fromkeys(parts) if p != FALSE]
    return reduce(lambda rest, p: make("or", p, rest), reversed(kept)) if kept else FALSE


def negation(p: Term) -> Term:
    return FALSE if p == TRUE else TRUE if p == FALSE else p.args[0] if p.op == "not" else make("not", p)


def implies(p: Term, q: Term) -> Term:
    return q if TRUE in (p, q) else make("implies", p, q)


def forall(variable: Term, body: Term) -> Term:
    return TRUE if body == TRUE else make("forall", lam(variable, body))


def exists(variable: Term, body: Term) -> Term:
    return make("exists", lam(variable, body))


def between(lo: Operand, i: Term, hi: Operand) -> Term:
    return make("and", le(lo, i), le(i, hi))


def conjuncts(p: Term) -> list[Term]:
    return [c for a in p.args for c in conjuncts(a)] if p.op in ("and", "chain") else [] if p == TRUE else [p]


def zero(type: Type) -> Term:
    if type.scalar:
        return ZERO
    if not type.shape:
        raise IllTyped(f"there is no zero {type}")
    vectors = [sized("zero_vector", name) for name in type.shape]
    return vectors[0] if type.vector else ZERO * eye(type) if type.square else make("outer", *vectors)


def is_formula(t: object) -> bool:
    return isinstance(t, Term) and t.type == BOOL and not t.loose
