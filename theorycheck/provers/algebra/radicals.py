"""Clears a relation of its denominators, and of its norms and roots by multiplying with the conjugate."""

from __future__ import annotations

from collections.abc import Sequence

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import Summand, arith, scalar_relation, without
from theorycheck.kernel.proof.polynomial import Poly
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import ONE, Term, make
from theorycheck.provers.core.tactics import follows
from theorycheck.provers.facts.gatherer import Ground
from theorycheck.provers.facts.signs import from_relations


def read(theorem: Theorem) -> tuple[Poly, str]:
    found = scalar_relation(theorem.formula)
    assert found is not None
    return found


def radicand(a: Term) -> Term | None:
    if a.op in ("norm", "frobenius"):
        return a**2
    return a.args[0] if a.op == "sqrt" else a.args[0] ** 2 if a.op == "abs" else None


def roots(theorem: Theorem) -> list[Term]:
    return [a for a in P.atoms(read(theorem)[0]) if radicand(a) is not None]


def _times(
    theorem: Theorem, factor: Term, sign: Theorem | None, result: Poly, zero: Sequence[tuple[Theorem, Poly]] = ()
) -> Theorem:
    """The relation times a factor of known sign. That is `result` plus the multiples of equations in `zero`."""
    kind = read(theorem)[1]
    r = P.to_term(result)
    goal = make(kind, r, 0)
    known = [theorem, *([sign] if sign else []), *(equation for equation, _ in zero)]
    outer = r if kind == "eq" else -ONE
    summands: list[Summand] = [(ONE, [0], ONE), (ONE, [1], -r * factor) if kind == "eq" else (ONE, [1, 2], ONE)]
    summands += [(ONE, [len(known) - k], outer * P.to_term(q)) for k, (_, q) in enumerate(reversed(zero))]
    return follows(goal, arith([make("not", goal), *(t.formula for t in known)], summands), *known)


def without_denominators(theorem: Theorem, ground: Ground) -> Theorem:
    p, kind = read(theorem)
    for a in sorted((a for a in P.atoms(p) if a.op == "div" and kind != "ne"), key=lambda a: -a.size):
        y, k = a.args[1], int(max(dict(m).get(a.digest, 0) for m in p))
        power = P.power(poly(y), k)
        for extra in [P.UNIT, P.constant(-1), poly(y)][: 1 + 2 * (k % 2)]:
            factor, result = P.to_term(P.multiply(power, extra)), P.multiply(without(p, a), extra)
            if result and (sign := ground.evident(T.gt(factor, 0))):
                return without_denominators(_times(theorem, factor, sign, result), ground)
    return theorem


def _split(p: Poly, root: Term) -> tuple[Poly, Poly, Poly]:
    """p as even + odd + (root² − radicand)·cofactor, with the root in `odd` alone and only to the first power."""
    parts: list[list[Poly]] = [[], [], []]
    square = poly(radicand(root) or ONE)
    for m, c in p.items():
        e, rest = int(dict(m).get(root.digest, 0)), {tuple(item for item in m if item[0] != root.digest): c}
        while e >= 2:
            e -= 2
            parts[2].append(P.multiply(rest, P.power(P.atom(root), e)))
            rest = P.multiply(rest, square)
        parts[e].append(P.multiply(rest, P.power(P.atom(root), e)))
    return P.add(*parts[0]), P.add(*parts[1]), P.add(*parts[2])


def _conjugate(theorem: Theorem, root: Term, ground: Ground) -> tuple[Term, Theorem | None] | None:
    """A factor that makes the root appear in even powers only, with its sign."""
    p, kind = read(theorem)
    odd = {m: c for m, c in p.items() if dict(m).get(root.digest, 0) % 2}
    even = P.subtract(p, odd)
    if not odd:
        return ONE, follows(T.gt(ONE, 0))
    if kind == "eq":
        return P.to_term(P.subtract(odd, even)), None
    for small, large in ((even, odd), (odd, even)):
        if large and (below := ground.evident(T.le(P.to_term(small), 0))):
            factor = P.to_term(P.subtract(large, small))
            sign = from_relations(make(kind, factor, 0), [theorem, below], (), ground.ctx.budget)
            return (factor, sign) if sign else None
    return None


def without_roots(theorem: Theorem, ground: Ground, depth: int = 3, constants: bool = True) -> Theorem:
    for root in (a for a in roots(theorem) if depth and (constants or a.free)):
        definition = ground.evident(T.eq(root * root, radicand(root) or ONE))
        found = definition and _conjugate(theorem, root, ground)
        if definition and found:
            even, _, cofactor = _split(P.multiply(read(theorem)[0], poly(found[0])), root)
            if even and len(even) < 200:
                squared = _times(theorem, *found, even, [(definition, cofactor)])
                cleared = without_denominators(squared, ground) if constants else squared
                return without_roots(cleared, ground, depth - 1, constants)
    return theorem
