"""The kernel's normal forms as people write them. Each rewriting keeps the value, where there is one."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import reduce

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly, reciprocal
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.core.polynomials import by_monomials
from theorycheck.provers.facts.signs import net_powers, quotient

_CALLS = ("norm", "abs", "dot", "apply", "exp", "log", "sqrt", "grad", "max", "min")
_ROOTS = ("sqrt", "norm", "abs")


def readable(p: P.Poly) -> Term:
    """A polynomial with its positive terms first, and denominators under a line."""
    total = None
    for m, c in sorted(p.items(), key=lambda item: (item[1] < 0, -_degree(item[0]), str(P.monomial_term(item[0])))):
        size = P.fraction(abs(c))
        powers: Counter[Term] = Counter()
        for atom, e in ((P.ATOMS[key], e) for key, e in m):
            if atom.op == "exp":
                powers[make("exp", readable(poly(T.num(e) * atom.args[0])))] += 1
            else:
                powers.update({readable(poly(atom.args[1])): -int(e)} if atom.op == "div" else {atom: int(e)})
        above, below = [T.num(size.numerator)], [T.num(size.denominator)]
        for factor in sorted((f for f in powers if powers[f]), key=lambda f: (not f.type.scalar, f.size, str(f))):
            e = powers[factor]
            (above if e > 0 else below).append(factor if abs(e) == 1 else factor ** abs(e))
        term = product(above) if product(below) == T.ONE else product(above) / product(below)
        total = (term if c > 0 else -term) if total is None else total + term if c > 0 else total - term
    return T.ZERO if total is None else total


def _degree(m: P.Monomial) -> float:
    return sum(abs(float(e)) for _, e in m)


def factors(p: P.Poly) -> tuple[P.Poly, list[tuple[P.Poly, int]]]:
    """A monomial, and other factors with their powers, negative in a denominator. Common ones are cancelled."""
    unit, powers = quotient(p)
    return unit, [(poly(factor), k) for factor, k in net_powers(powers).items() if k]


def reduced(p: P.Poly) -> P.Poly:
    """In lowest terms, with no square of a root. It is {} just if p cancels."""
    for _ in range(2):
        if any(e >= 2 and P.ATOMS[key].op in _ROOTS for m in p for key, e in m):
            p = P.add(*(_unrooted(m, c) for m, c in p.items()))
        if not any(P.ATOMS[key].op == "div" for m in p for key, _ in m):
            break
        unit, powers = factors(p)
        p = P.product([unit, *(P.power(f if k > 0 else reciprocal(f), abs(k)) for f, k in powers)])
    return p


def _unrooted(m: P.Monomial, c: P.Rational) -> P.Poly:
    kept, squares = [], []
    for key, e in m:
        a = P.ATOMS[key]
        if a.op in _ROOTS and e >= 2:
            x = a.args[0]
            squares.append(
                P.power(poly(x if a.op == "sqrt" else T.dot(x, x) if a.op == "norm" else x * x), int(e) // 2)
            )
            e %= 2
        kept += [(key, e)] * bool(e)
    return P.product([{tuple(kept): c}, *squares])


def factored(unit: P.Poly, powers: Sequence[tuple[P.Poly, int]], signed: bool = False) -> Term:
    """Each factor has whole coefficients. `signed` ones are not turned round."""
    above: list[Term] = []
    below: list[Term] = []
    mixed = [j for j, (f, k) in enumerate(powers) if k % 2 and min(f.values()) < 0]
    if min(unit.values()) < 0 and mixed and not signed:  # a difference can take the minus sign
        unit = P.scale(unit, -1)
        powers = [(P.scale(f, -1) if j == mixed[-1] else f, k) for j, (f, k) in enumerate(powers)]
    for factor, k in sorted(powers, key=lambda power: (len(power[0]), str(readable(power[0])))):
        whole = P.rational(math.lcm(*(int(c.q) for c in factor.values())))
        shown, unit = readable(P.scale(factor, whole)), P.scale(unit, whole**-k)
        if k % 2 == 0 and shown.op == "neg":
            shown = shown.args[0]
        (above if k > 0 else below).append(shown if abs(k) == 1 else shown ** abs(k))
    [(m, c)] = unit.items()
    top = product([T.num(abs(int(c.p))), *above, readable({m: P.rational(1)})])
    bottom = product([T.num(int(c.q)), *below])
    whole_term = top if bottom == T.ONE else top / bottom
    return whole_term if c > 0 else -whole_term


def simplest(p: P.Poly) -> Term:
    """In factors or multiplied out, whichever is shorter."""
    if not (lowest := reduced(p)) or len(lowest) > 60:
        return readable(lowest)
    return min(factored(*factors(lowest)), readable(lowest), readable(p), key=lambda t: len(str(t)))


def grouped(p: P.Poly) -> dict[P.Monomial, P.Poly]:
    """By the part of each term that is more than a name or a reciprocal."""
    return by_monomials(p, lambda a: not is_symbol(a))


def is_symbol(atom: Term) -> bool:
    return atom.op in ("var", "div", "dim", "pi")


def collected(p: P.Poly) -> Term:
    """With like terms together, each with its coefficient in factors."""
    signed = []
    for m, c in ((m, lowest) for m in sorted(grouped(p)) if (lowest := reduced(grouped(p)[m]))):
        negative = c[max(c, key=lambda own: (_degree(own), own))] < 0
        size = factored(*factors(P.scale(c, -1 if negative else 1)))
        signed.append((negative, product([size, readable({m: P.rational(1)})])))
    total = T.ZERO
    for negative, term in sorted(signed, key=lambda pair: pair[0]):
        total = _local(total - term if negative else total + term)
    return total


def balanced(op: str, p: P.Poly) -> Term:
    """That p is so related to 0, with its negative terms on the other side, and like terms together."""
    together = (P.multiply({main: P.rational(1)}, reduced(rest)) for main, rest in grouped(p).items())
    p = min(p, P.add(*together), P.add(*(reduced({m: c}) for m, c in p.items())), key=lambda q: readable(q).size)
    high, low = (readable({m: c * sign for m, c in p.items() if c * sign > 0}) for sign in (1, -1))
    return make({"ge": "le", "gt": "lt"}[op], low, high) if op != "eq" and low != T.ZERO else make(op, high, low)


def length(t: Term) -> int:
    """As it is written: a defined name counts once."""
    return 1 if t.op == "named" else 1 + sum(map(length, t.args))


def product(factors: list[Term]) -> Term:
    return reduce(Term.__mul__, [f for f in factors if f != T.ONE] or [T.ONE])


def tidy(t: Term, names: Mapping[Term, Term]) -> Term:
    """`names` has the author's definitions by their normal forms, which are put back."""
    if t.op == "num":
        return -T.num(-t.data) if t.data < 0 else t
    if not t.args:
        return t
    if t.type == INTEGER and t.op in ("add", "sub") and (index := readable(poly(t))) != t and index.size <= t.size:
        return tidy(index, names)
    if t.op == "lambda" and names and names.get(normal(t), t).op != "lambda":
        return names[normal(t)]
    if t.op == "lambda":
        x, body = T.opened(t)
        hint = names.get(normal(t), t).hint if names and t.type.codomain and t.type.codomain.linear else t.hint
        if body.op == "apply" and body.args[1] == x and x not in body.args[0].free and body.args[0].type == t.type:
            return body.args[0]
        return T.lam(x, tidy(body, names), hint)
    name = names.get(normal(t)) if names and t.type.linear and t.free else None
    if name is not None and (name.op == "named" or len(str(name)) <= len(str(t)) + 2):
        return name
    if t.op in ("symmetric_part", "transpose") and _is_symmetric(t.args[0], names):
        return tidy(t.args[0], names)
    if t.op in ("sum", "prod") and normal(t.args[1]) == normal(t.args[2]):
        return tidy(t.args[0](t.args[1]), names)
    if t.op in ("add", "sub") and t.type.linear and _is_normal(t):
        t = readable(poly(t))
        if not t.args:
            return tidy(t, names)
    return _local(T.rebuild(t, [_argument(a, names) if t.op in _CALLS else tidy(a, names) for a in t.args]))


def _is_symmetric(t: Term, names: Mapping[Term, Term]) -> bool:
    if t.op in ("add", "sub", "mul", "neg", "inverse", "symmetric_part"):
        return all(_is_symmetric(a, names) for a in t.args if a.type.matrix)
    if len(set(t.type.shape)) != 1:
        return False
    return normal(make("transpose", t)) == normal(t) or names.get(normal(make("symmetric_part", t))) == t


def _argument(t: Term, names: Mapping[Term, Term]) -> Term:
    """Terms that cancel inside it are left out."""
    if t.op not in ("add", "sub", "div") or not t.type.linear or t.size > 200:
        return tidy(t, names)
    plain = simplest(poly(t)) if t.type.scalar and t.size < 40 else readable(poly(t))
    return min(tidy(t, names), tidy(plain, names), key=lambda s: len(str(s)))


def _is_normal(t: Term) -> bool:
    """Whether a sum has the marks of a normal form: a negative number as a term or a factor, or a term that is 0."""
    while t.op == "mul":
        t = t.args[0]
    return t.data <= 0 if t.op == "num" else t.op == "add" and any(map(_is_normal, t.args))


def _local(t: Term) -> Term:
    if not t.args:
        return t
    op, a, b = t.op, t.args[0], t.args[-1]
    if op == "and" and T.TRUE in (a, b):
        return T.conj(a, b)
    if op in ("add", "sub", "mul", "div", "pow", "sqrt", "log", "exp", "sin", "cos", "neg", "abs") and not t.free:
        value = P.as_constant(poly(t)) if t.type.scalar and not t.loose and t.size < 8 else None
        if value is not None and value.q == 1:
            return T.num(int(value.p)) if value >= 0 else -T.num(-int(value.p))
    if op == "expectation" and a.op == "lambda" and not a.args[0].loose:  # the mean of what is not random
        return a.args[0]
    if op == "transpose" and a.op in ("transpose", "identity"):
        return a.args[0] if a.args else a
    if op == "matmul" and "identity" in (a.op, b.op):
        return b if a.op == "identity" else a
    if op == "dot" and (a.op == "basis") != (b.op == "basis"):
        return make("coordinate", *((b, *a.args) if a.op == "basis" else (a, *b.args)))
    if op == "pow" and b == T.ZERO and a.type.scalar:
        return T.ONE
    if op == "exp" and (logs := [s for s in (a, *a.args * (a.op == "mul")) if s.op == "log"]):
        return _local(logs[0].args[0] ** (T.ONE if a.op == "log" else a.args[a.args[0] == logs[0]]))
    if op == "add" and a in (T.ZERO, T.ZERO_VECTOR):
        return b
    if op == "sub" and a in (T.ZERO, T.ZERO_VECTOR):
        return _local(-b)
    if op == "mul" and b.op == "div" and b.args[0] == T.ONE:
        return _local(a / b.args[1])
    if op == "neg" and a.op == "neg":
        return a.args[0]
    if op in ("mul", "div") and "neg" in (a.op, b.op):
        inner = _local(make(op, *(s.args[0] if s.op == "neg" else s for s in (a, b))))
        return inner if a.op == b.op else _local(-inner)
    if (op in ("mul", "div", "pow") and b == T.ONE) or (op in ("add", "sub") and b in (T.ZERO, T.ZERO_VECTOR)):
        return a
    if (op in ("mul", "div") and a == T.ZERO) or (op in ("dot", "norm") and T.ZERO_VECTOR in (a, b)):
        return T.zero(t.type)
    if op == "mul" and b == T.ZERO:
        return T.zero(t.type)
    if op == "pow" and a == T.ZERO and b == T.num(2):
        return a
    if op == "mul" and a == b and a.op != "num":
        return a**2
    if op == "mul" and b.op == "mul" and b.args[0].type.scalar and a.type.scalar:
        return _local(a * b.args[0]) * b.args[1]
    if op == "mul" and a.op == "div" and a.args[0] != T.ONE and b.op not in ("add", "sub") and b.type.scalar:
        return _local(a.args[0] * b) / a.args[1]
    if op == "mul" and a == T.ONE:
        return b
    if op == "mul" and a.op == "div" and a.args[0] == T.ONE:
        return b / a.args[1]
    if op == "mul" and a.op == "num" and a.data.denominator != 1 and b.op not in ("add", "sub"):
        return _local(a.data.numerator * b) / a.data.denominator
    if op in ("add", "sub") and b.op == "neg":
        return _local(make("sub" if op == "add" else "add", a, b.args[0]))
    if op == "add" and b.op in ("add", "sub"):
        return _local(make(b.op, _local(a + b.args[0]), b.args[1]))
    if op == "add" and a.op == "neg":
        return b - a.args[0]
    if op == "dot" and a == b:
        return make("norm", a) ** 2
    return t
