"""Exact support vector machines.

Floats guess the active set. An active-set method on the dual, in rationals, then pivots until the KKT conditions hold.
It looks exactly only at points that floats cannot place, so its work depends on the support and not on N.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat

from theorycheck.dynamics.active_sets import guess_hard, guess_soft
from theorycheck.dynamics.arithmetic import (
    Array,
    Number,
    column,
    floats,
    length,
    null_space,
    rank,
    rational,
    to_array,
    to_fmpq,
    to_fraction,
)
from theorycheck.dynamics.data import Data
from theorycheck.errors import InputError


@dataclass(frozen=True)
class SVM:
    """The exact solution. Rows count from 0, and `multipliers` lists the nonzero α_i, with w = Σ α_i y_i x_i.

    `support` has every row with margin 1 (for a soft margin: at most 1), those with α_i = 0 too.
    If a hard margin does not exist, `w` is empty and `multipliers` is the proof: α_i > 0 that sum to 1, with
    Σ α_i y_i x_i = 0 (and Σ α_i y_i = 0 if there is a bias).
    """

    w: tuple[Fraction, ...]
    bias: Fraction
    multipliers: dict[int, Fraction]
    support: tuple[int, ...]

    @property
    def separable(self) -> bool:
        """Whether the problem has a solution; a soft margin always has one."""
        return bool(self.w)

    @cached_property
    def margin_squared(self) -> Fraction:
        """γ² = 1/‖w‖²."""
        if not any(self.w):
            raise InputError("the data are not linearly separable, so they have no margin")
        if len(self.w) < 16:
            return 1 / sum((v * v for v in self.w), Fraction(0))
        w = column(map(to_fmpq, self.w))  # long fractions, which FLINT adds far sooner
        return to_fraction(1 / (w.transpose() * w)[0, 0])

    @property
    def margin(self) -> float:
        return float(self.margin_squared) ** 0.5


def svm(data: Data, *, bias: bool = False, C: Number | None = None) -> SVM:
    """Minimise ‖w‖²/2 subject to y_i(w·x_i + b) ≥ 1, or with `C`, ‖w‖²/2 + C Σ weight_i · hinge_i."""
    if bias and (data.labels is None or len(set(data.labels.tolist())) < 2):
        raise InputError("an SVM with a bias needs labels, and points of both classes")
    signs = data.labels if bias else None
    if C is None:
        return _Dual(data, signs, None, guess_hard(data.x, signs), []).solve()
    cost = rational(C, "C")
    if cost <= 0:
        raise InputError("C must be positive")
    caps = [cost * weight for weight in data.weights]
    free, capped = guess_soft(data.x, signs, floats(caps))
    return _Dual(data, signs, [to_fmpq(cap) for cap in caps], free, capped).solve()


class _Dual:
    """Minimise ‖Σ α_i x_i‖²/2 − Σ α_i over 0 ≤ α_i ≤ cap_i, with Σ y_i α_i = 0 if there is a bias."""

    def __init__(
        self, data: Data, signs: Array | None, caps: list[fmpq] | None, free: list[int], capped: list[int]
    ) -> None:
        self.data, self.signs, self.caps = data, signs, caps
        self.free = free or [0]
        self.alpha = {i: caps[i] for i in capped} if caps else {}
        self.b = fmpq(0)
        self._balance()
        self.w = data.matrix(list(self.alpha)).transpose() * column(self.alpha.values())

    def _balance(self) -> None:
        """Make the guess meet Σ y_i α_i = 0."""
        if self.signs is None or self.caps is None:
            return
        excess = sum((int(self.signs[i]) * a for i, a in self.alpha.items()), fmpq(0))
        for i in [*self.free, *self.alpha]:
            old, y = self.alpha.get(i, fmpq(0)), int(self.signs[i])
            self.alpha[i] = min(max(old - y * excess, fmpq(0)), self.caps[i])
            excess += y * (self.alpha[i] - old)
            if 0 < self.alpha[i] < self.caps[i] and i not in self.free:
                self.free.append(i)

    def solve(self) -> SVM:
        visited: set[frozenset[int]] = set()
        cycling = False
        while True:
            proof = self._minimise_on_face()
            if proof:
                return SVM((), Fraction(0), proof, ())
            # Bland's rule ends a cycle of degenerate pivots.
            cycling = cycling or frozenset(self.free) in visited
            visited.add(frozenset(self.free))
            entering, support = self._price(cycling)
            if entering is None:
                multipliers = {i: to_fraction(a) for i, a in sorted(self.alpha.items()) if a != 0}
                return SVM(tuple(map(to_fraction, self.w.entries())), to_fraction(self.b), multipliers, support)
            self.free.append(entering)

    def _minimise_on_face(self) -> dict[int, Fraction] | None:
        """Move the free multipliers to their best values, fixing each that meets a bound. A ray is returned."""
        while self.free:
            rows = self.data.matrix(self.free)
            direction, newton = self._direction(rows)
            step, blocker = self._ratio_test(direction)
            if newton and (step is None or step >= 1):
                step, blocker = fmpq(1), None
            if step is None:
                total = sum(direction)
                return {i: to_fraction(z / total) for i, z in sorted(zip(self.free, direction, strict=True)) if z != 0}
            for i, z in zip(self.free, direction, strict=True):
                self.alpha[i] = self.alpha.get(i, 0) + step * z
            self.w += rows.transpose() * column(direction) * step
            if blocker is None:
                break
            self.free.remove(blocker)
        return None

    def _direction(self, rows: fmpq_mat) -> tuple[list[fmpq], bool]:
        """The Newton step; or, if the free rows are dependent, a descent direction that leaves w alone."""
        k = len(self.free)
        system = rows * rows.transpose()
        right = [1 - margin for margin in (rows * self.w).entries()]
        if self.signs is not None:
            y = self.signs[self.free].tolist()
            system = fmpq_mat([*([*row, sign] for row, sign in zip(system.tolist(), y, strict=True)), [*y, 0]])
            right.append(fmpq(0))
        try:
            solution = system.solve(column(right)).entries()
        except ZeroDivisionError:
            z = null_space(system).transpose().tolist()[0][:k]
            return (z if sum(z) >= 0 else [-v for v in z]), False
        if self.signs is not None:
            self.b = solution[k]
        return solution[:k], True

    def _ratio_test(self, direction: list[fmpq]) -> tuple[fmpq | None, int | None]:
        limits = []
        for i, z in zip(self.free, direction, strict=True):
            if z < 0:
                limits.append((-self.alpha.get(i, 0) / z, i))
            elif z > 0 and self.caps:
                limits.append(((self.caps[i] - self.alpha.get(i, 0)) / z, i))
        return min(limits) if limits else (None, None)

    def _price(self, lowest_index: bool) -> tuple[int | None, tuple[int, ...]]:
        """A row that breaks the KKT conditions, or else the support."""
        excess, doubt = self._float_excess()
        side = np.ones(self.data.n)
        side[[i for i, a in self.alpha.items() if a != 0]] = -1
        broken = side * excess < -doubt
        if broken.any() and not lowest_index:
            return int(np.argmin(np.where(broken, side * excess, 0))), ()
        unsure = np.flatnonzero(np.abs(excess) <= doubt)
        for i, value in zip(unsure.tolist(), (self.data.matrix(unsure) * self.w).entries(), strict=True):
            exact = value - 1 + (0 if self.signs is None else int(self.signs[i]) * self.b)
            excess[i] = (exact > 0) - (exact < 0)
        wrong = np.flatnonzero(side * excess < 0)
        return (int(wrong[0]), ()) if len(wrong) else (None, tuple(np.flatnonzero(excess <= 0).tolist()))

    def _float_excess(self) -> tuple[Array, Array]:
        """A positive multiple of margin − 1 at each point, and a bound on its rounding error."""
        entries = [*self.w.entries(), self.b, fmpq(1)]
        top = max(map(abs, entries))
        *w, b, one = (float(v / top) for v in entries)
        excess = self.data.x @ w - one + (0 if self.signs is None else b * self.signs)
        # The last term covers numbers, and squares in the lengths, that underflow.
        size = self.data.lengths * (length(floats(w)) + 1e-140) + abs(b) + one + 1e-140
        return excess, (self.data.d + 8) * 2.0**-51 * size


def balanced_rows(data: Data, solution: SVM) -> tuple[list[int], SVM | None]:
    """The rows that occur in some positive combination equal to 0; no direction gains on them without a loss.

    Also the SVM of the other rows, projected off the span of these, if there are others.
    """
    rows: list[int] = []
    rest = list(range(data.n))
    while not solution.separable:
        rows += [rest[i] for i in solution.multipliers]
        if len(rows) == data.n or (reach := rank(data.matrix(rows))) == data.d or reach == rank(data.matrix()):
            return list(range(data.n)), None
        basis = null_space(data.matrix(rows))
        projected = to_array(data.matrix() * (basis * (basis.transpose() * basis).solve(basis.transpose())))
        outside = (projected != 0).any(axis=1)
        rows, rest = np.flatnonzero(~outside).tolist(), np.flatnonzero(outside).tolist()
        if not rest:
            return rows, None
        solution = svm(Data(projected[outside]))
    return rows, solution
