"""A polynomial inequality in the coordinates that the linear facts give it.

The sides of a triangle become Ravi's variables, ordered numbers their gaps, and an interval Bernstein's basis.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple

from flint import fmpq_mat, fmpq_mpoly_ctx

from theorycheck.kernel.proof import logic
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import Summand, arith
from theorycheck.kernel.proof.polynomial import Poly, Rational
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import FALSE, ONE, Term
from theorycheck.provers.algebra.radicals import read
from theorycheck.provers.core.context import Budget
from theorycheck.provers.core.tactics import follows
from theorycheck.provers.solvers.subdivision import Cone, Cut, Part, Powers, Tree, refutation

MAX_ATOMS = 7
MAX_DEGREE = 200  # exp(1000000) is a power of an atom


class Frame(NamedTuple):
    """Facts that serve as coordinates. Row k has those of atom k, and the last row those of the number 1."""

    atoms: list[Term]
    walls: list[Theorem]
    rows: list[list[Rational]]


def is_linear(p: Poly) -> bool:
    return all(sum(e for _, e in m) <= 1 for m in p)


def is_polynomial(p: Poly) -> bool:
    return all(isinstance(e, int) and 0 < e <= MAX_DEGREE and P.ATOMS[key].op != "div" for m in p for key, e in m)


def _row(p: Poly, atoms: Sequence[Term]) -> list[Rational]:
    return [*(p.get(((a.digest, 1),), 0) for a in atoms), p.get((), 0)]


def _components(atoms: Sequence[Term], linear: Sequence[Theorem]) -> list[list[Term]]:
    groups = [[a] for a in atoms]
    for tied in (P.atoms(read(fact)[0]) for fact in linear):
        joined = [a for group in groups if not set(group).isdisjoint(tied) for a in group]
        groups = [group for group in groups if set(group).isdisjoint(tied)] + [joined]
    return groups


def _frame(atoms: list[Term], linear: Sequence[Theorem], one: Theorem) -> Frame | Term:
    """The choice of facts that implies the most others. If there are too few, an atom whose sign would be one more."""
    walls = [one, *(fact for fact in linear if P.atoms(read(fact)[0])[0] in atoms)]
    rows = [_row(read(wall)[0], atoms) for wall in walls]
    every, best = fmpq_mat(rows), None
    for a in atoms:
        if fmpq_mat([*rows, _row(P.atom(a), atoms)]).rank() > every.rank():
            return a
    for chosen in islice(combinations(range(len(walls)), len(atoms) + 1), 300):
        if (matrix := fmpq_mat([rows[k] for k in chosen])).det():
            implied = [min(row) >= 0 for row in (every * matrix.inv()).tolist()]
            score = (sum(implied), sum(read(walls[k])[1] == "gt" for k in chosen))
            if implied[0] and (best is None or score > best[0]):
                best = score, Frame(atoms, [walls[k] for k in chosen], matrix.inv().tolist())
    if best is None:
        raise P.TooLarge
    return best[1]


class Orthant:
    """The frames side by side. Those that have the number 1 for a coordinate share it, and form one group."""

    def __init__(self, frames: Sequence[Frame], one: Theorem) -> None:
        self.walls = list(dict.fromkeys([*(wall for f in frames for wall in f.walls if wall is not one), one]))
        self.ring = fmpq_mpoly_ctx.get(("u", len(self.walls)))
        self.atoms = [a for frame in frames for a in frame.atoms]
        coordinates = dict(zip(self.walls, self.ring.gens(), strict=True))
        values = [[sum(c * coordinates[w] for c, w in zip(r, f.walls, strict=True)) for r in f.rows] for f in frames]
        shared = [k for k, frame in enumerate(frames) if one in frame.walls]
        merged = [shared] * bool(shared) + [[k] for k in range(len(frames)) if k not in shared]
        self.values = [*(v for own in values for v in own[:-1]), *(values[group[0]][-1] for group in merged)]
        self.members = [[self.atoms.index(a) for k in group for a in frames[k].atoms] for group in merged]
        self.groups = tuple(
            tuple(sorted({self.walls.index(wall) for k in group for wall in frames[k].walls})) for group in merged
        )

    def written(self, p: Poly) -> Any:
        """In the coordinates, and homogeneous in each group of them."""
        powers = [tuple(int(dict(m).get(a.digest, 0)) for a in self.atoms) for m in p]
        degrees = [[sum(own[k] for k in group) for group in self.members] for own in powers]
        top = [max(column) for column in zip(*degrees, strict=True)]
        terms = {
            (*own, *(t - d for t, d in zip(top, below, strict=True))): c
            for own, below, c in zip(powers, degrees, p.values(), strict=True)
        }
        return fmpq_mpoly_ctx.get(("x", len(self.values))).from_dict(terms).compose(*self.values, ctx=self.ring)


def _summand(part: Part, walls: Sequence[Theorem], relations: Sequence[Theorem]) -> Summand:
    def product(powers: Powers) -> Poly:
        return P.product(P.power(read(wall)[0], e) for wall, e in zip(walls, powers, strict=True) if e)

    numbers, multiplier = [k for k, e in enumerate(part.powers) for _ in range(e)], ONE if part.weight > 0 else -ONE
    numbers += [] if part.relation is None else [len(walls) + part.relation]
    if part.binomial:
        first, second, ratio = part.binomial
        multiplier = P.to_term(P.subtract(product(first), P.scale(product(second), ratio)))
    return T.num(P.fraction(abs(part.weight))), numbers, multiplier


def _certified(tree: Tree, walls: Sequence[Theorem], relations: Sequence[Theorem], budget: Budget) -> Theorem:
    if not isinstance(tree, Cut):
        budget.spend(len(tree) / 10)
        used = [*walls, *relations[: 1 + max(part.relation or 0 for part in tree)]]
        return follows(FALSE, arith([t.formula for t in used], [_summand(p, walls, relations) for p in tree]), *used)
    gap = P.subtract(read(walls[tree.i])[0], P.scale(read(walls[tree.j])[0], tree.ratio))
    sides = (
        (tree.i, gap, tree.open_above, tree.above),
        (tree.j, P.scale(gap, -1 / tree.ratio), not tree.open_above, tree.below),
    )
    cases = []
    for k, form, strict, branch in sides:
        condition = (T.gt if strict else T.ge)(P.to_term(form), 0)
        inside = [*walls[:k], logic.assume(condition), *walls[k + 1 :]]
        cases.append(logic.discharge(condition, _certified(branch, inside, relations, budget)))
    return follows(FALSE, *cases)


def by_coefficients(goal: Term, facts: Sequence[Theorem], budget: Budget, at_sight: bool) -> Theorem | Term | None:
    """A proof from polynomial facts, or else an atom whose sign must first be taken by cases."""
    denial, one = logic.assume(T.negation(goal)), follows(T.gt(ONE, 0))
    atoms = dict.fromkeys(P.atoms(read(denial)[0]))
    facts = [fact for fact in facts if read(fact)[1] != "ne" and P.atoms(read(fact)[0])]
    linear = [fact for fact in facts if is_linear(read(fact)[0]) and read(fact)[1] != "eq"]
    for own in [P.atoms(read(fact)[0]) for fact in linear] * 2:
        atoms |= dict.fromkeys(own if not atoms.keys().isdisjoint(own) else ())
    if len(atoms) > MAX_ATOMS:
        return None
    facts = [fact for fact in facts if all(a in atoms for a in P.atoms(read(fact)[0]))]
    linear = [fact for fact in linear if fact in facts]
    frames = []
    for component in _components(list(atoms), linear):
        if isinstance(frame := _frame(component, linear, one), Term):
            return frame
        frames.append(frame)
    orthant = Orthant(frames, one)
    written = {fact: orthant.written(read(fact)[0]) for fact in (denial, *facts)}
    relations = [t for t, p in written.items() if t is denial or read(t)[1] == "eq" or min(p.coeffs()) < 0]
    positive = tuple(read(wall)[1] == "gt" for wall in orthant.walls)
    cone = Cone(tuple(written[t] for t in relations), tuple(read(t)[1] for t in relations), positive, orthant.groups)
    tree = refutation(cone, budget, at_sight)
    return tree and follows(goal, logic.discharge(denial.formula, _certified(tree, orthant.walls, relations, budget)))  # type: ignore[return-value]
