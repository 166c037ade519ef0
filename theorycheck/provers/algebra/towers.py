"""The irrational constants of some relations as numbers of a field, and the way back to the kernel's atoms."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from flint import fmpq

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import Summand, arith, ball
from theorycheck.kernel.proof.polynomial import ATOMS, Poly
from theorycheck.kernel.proof.ring import poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.intervals import precision
from theorycheck.logic.terms import ONE, Term
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.core.tactics import cite, detach, follows, split, weakened
from theorycheck.provers.solvers import surds
from theorycheck.provers.solvers.surds import Number, Root, Surd

MAX_ROOTS = 4


@lru_cache(maxsize=1 << 12)
def is_surd(a: Term) -> bool:
    """Whether an atom is a constant made of square roots."""
    return not a.free and a.op in ("sqrt", "div") and all(map(is_surd, P.atoms(poly(a.args[-1]))))


def positive(p: Poly) -> Theorem:
    return ball(T.gt(P.to_term(p), 0), [], 2048, 1)


class Tower:
    """Each atom has a value, and an equation by which its first or second power is one of earlier atoms."""

    def __init__(self, atoms: Sequence[Term]) -> None:
        self.roots: list[Root] = []
        self._atoms: dict[Root, Term] = {}
        self._values: dict[bytes, Number] = {}
        self._equations: list[tuple[Term, int, Theorem]] = []
        for atom in atoms:
            self._adjoin(atom)

    def _adjoin(self, atom: Term) -> None:
        if atom.digest in self._values:
            return
        inner = poly(atom.args[-1])
        for earlier in P.atoms(inner):
            self._adjoin(earlier)
        number = self.lowered(inner).get((), fmpq(0))
        side = 1 if number > 0 or atom.op == "sqrt" else -1
        sign = positive(P.scale(inner, side))
        if atom.op == "div":
            value = self.lifted(inverse := fmpq(1) / number)
            self._equate(atom, inverse, sign, P.scale(P.subtract(P.UNIT, P.multiply(value, inner)), side), [])
            return
        parts = split(cite("square_root", atom.args[0]))
        square = detach(parts[1], follows(T.ge(atom.args[0], 0), weakened(sign)))
        with precision(surds.BITS):
            size = surds.enclosure(number).sqrt()
        known = surds.recognised(size, self.roots, 100)
        if known is not None and not known * known - number:
            value = self.lifted(known)
            rest = P.subtract(inner, P.multiply(value, value))
            self._equate(atom, known, positive(P.add(P.atom(atom), value)), rest, [square])
        elif len(self.roots) == MAX_ROOTS:
            raise P.TooLarge
        else:
            self.roots.append(root := Root(len(self.roots), number, size))
            self._atoms[root], self._values[atom.digest] = atom, Surd(fmpq(0), fmpq(1), root)
            self._equations.append((atom, 2, square))

    def _equate(self, atom: Term, number: Number, factor: Theorem, rest: Poly, own: list[Theorem]) -> None:
        """The gap between the atom and its value, times a positive factor, is `rest` plus its own equation."""
        goal = T.eq(atom, P.to_term(self.lifted(number)))
        gap = goal.args[0] - goal.args[1]
        multiples = [*((t, P.UNIT) for t in own), *self.cofactors(rest)]
        summands: list[Summand] = [(ONE, [k], -gap * P.to_term(q)) for k, (_, q) in enumerate(multiples, 2)]
        known = [factor, *(t for t, _ in multiples)]
        absurd = arith([T.make("not", goal), *(t.formula for t in known)], [(ONE, [0, 1], ONE), *summands])
        self._values[atom.digest] = number
        self._equations.append((atom, 1, follows(goal, absurd, *known)))

    def reduced(self, constant: Term) -> Theorem:
        """That it equals its shortest form in the roots."""
        value = self.lifted(self.lowered(poly(constant)).get((), fmpq(0)))
        goal = T.eq(constant, P.to_term(value))
        gap, multiples = goal.args[0] - goal.args[1], self.cofactors(P.subtract(poly(constant), value))
        summands: list[Summand] = [(ONE, [k], -gap * P.to_term(q)) for k, (_, q) in enumerate(multiples, 1)]
        known = [t for t, _ in multiples]
        relations = [T.make("not", goal), *(t.formula for t in known)]
        return follows(goal, arith(relations, [(ONE, [0], ONE), *summands]), *known) if known else follows(goal)

    def lowered(self, p: Poly) -> Poly:
        """With the constants in its coefficients."""
        terms = []
        for m, c in p.items():
            for value in (self._values[key] for key, e in m if key in self._values for _ in range(int(e))):
                c = value * c
            terms.append({tuple(item for item in m if item[0] not in self._values): c})
        return P.add(*terms)

    def lifted(self, x: Number) -> Poly:
        if not isinstance(x, Surd):
            return P.constant(x)
        return P.add(self.lifted(x.a), P.multiply(self.lifted(x.b), P.atom(self._atoms[x.root])))

    def expanded(self, p: Poly) -> Poly:
        return P.add(*(P.multiply({m: fmpq(1)}, self.lifted(c)) for m, c in p.items()))

    def cofactors(self, p: Poly) -> list[tuple[Theorem, Poly]]:
        """The multiples of the equations by which a polynomial differs from its reduced form."""
        found = []
        for atom, k, equation in reversed(self._equations):
            cofactor: Poly = {}
            while high := {
                P.times(m, ((atom.digest, -k),)): c for m, c in p.items() if dict(m).get(atom.digest, 0) >= k
            }:
                p, cofactor = P.subtract(p, P.multiply(high, read(equation)[0])), P.add(cofactor, high)
            found += [(equation, cofactor)] if cofactor else []
        return found


def tower_of(relations: Sequence[Theorem]) -> Tower | None:
    """If there are roots of constants beside inner products."""
    monomials = [[ATOMS[key] for key, _ in m] for t in relations for m in read(t)[0]]
    if not (any(is_surd(a) for m in monomials for a in m) and any(a.op == "dot" for m in monomials for a in m)):
        return None
    return Tower(sorted(dict.fromkeys(a for m in monomials for a in m if is_surd(a)), key=lambda a: a.size))
