"""One problem: data, attack, loss and starting point."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import numpy as np
from flint import arb, ctx

from theorycheck.dynamics.arithmetic import Array, Number, column, floats, rational, to_ball, to_fmpq, to_fraction
from theorycheck.dynamics.data import LARGEST, Data
from theorycheck.dynamics.losses import as_loss
from theorycheck.dynamics.norms import dual, exponent, norm
from theorycheck.dynamics.separation import SVM, svm
from theorycheck.errors import InputError

# Comparing integers is ten times as fast as comparing a fraction with a float.
_LARGEST = int(LARGEST)

Regime = Literal["below", "critical", "above", "inseparable", "undecided"]


class Instance:
    """Minimise L(w) = mean of ℓ(w·x_i − ε‖w‖_q) from w(0) = `start`, where q is dual to the attack's norm p.

    `data` is a `Data` or a table of folded points. `loss` is "exp", "logistic" or a SymPy expression.
    """

    def __init__(
        self,
        data: Any,
        eps: Number = 0,
        loss: Any = "logistic",
        start: Iterable[Number] | None = None,
        p: Number = 2,
    ) -> None:
        self.data = data if isinstance(data, Data) else Data(data)
        self.eps = rational(eps, "eps")
        self.loss = as_loss(loss)
        self.start = tuple(rational(v, "start") for v in ([0] * self.data.d if start is None else start))
        self.p = exponent(p)
        self.q = dual(self.p)
        if self.eps.numerator < 0:
            raise InputError(f"eps must not be negative, but it is {self.eps}")
        if len(self.start) != self.data.d:
            raise InputError(f"the start has {len(self.start)} coordinates, but the points have {self.data.d}")
        if any(abs(v.numerator) > _LARGEST * v.denominator for v in (self.eps, *self.start)):
            raise InputError(f"eps and the start must not exceed {LARGEST:g}")

    def replace(self, **changes: Any) -> "Instance":
        """A copy with other values for some of data, eps, loss, start and p."""
        fields: dict[str, Any] = {
            "data": self.data,
            "eps": self.eps,
            "loss": self.loss,
            "start": self.start,
            "p": self.p,
        }
        return Instance(**(fields | changes))

    @cached_property
    def svm(self) -> SVM:
        """The exact hard-margin SVM without bias."""
        return svm(self.data)

    @cached_property
    def regime(self) -> Regime:
        """Where ε lies against the margin in the attack's norm: exactly, or "undecided" at a near-tie with p ≠ 2."""
        if not self.svm.separable:
            return "inseparable"
        if self.p != 2 and self.eps:
            from theorycheck.dynamics.margins import compare_with_margin

            return compare_with_margin(self.data, self.eps, self.p)
        room = self.svm.margin_squared - self.eps**2
        return "below" if room > 0 else "critical" if room == 0 else "above"

    @cached_property
    def g(self) -> float:
        """γ − ε for the Euclidean margin γ, free of cancellation."""
        return float(self.svm.margin_squared - self.eps**2) / (self.svm.margin + float(self.eps))

    def require_drift(self) -> None:
        """Refuse an instance outside the regime p = 2, ε < γ."""
        if self.p != 2:
            raise InputError(f"this needs an attack with p = 2, not p = {self.p}")
        if self.regime == "inseparable":
            raise InputError("this needs eps < gamma, but the data are not linearly separable")
        if self.regime != "below":
            raise InputError(f"this needs eps < gamma, but eps = {self.eps} and gamma = {self.svm.margin:.6g}")

    @cached_property
    def mean(self) -> Array:
        """The weighted mean of the folded points, in floats."""
        return np.exp(self.data.log_shares) @ self.data.x

    @cached_property
    def origin_is_minimiser(self) -> bool:
        """Whether ‖mean x_i‖_p ≤ ε, exactly. Then a flow that is at 0 stays there."""
        eps, data = float(self.eps), self.data
        excess = norm(self.mean, self.p)[0] - eps
        if abs(excess) > (data.n + 1000) * data.d * 2.0**-50 * (data.radius + eps):
            return bool(excess < 0)
        sums = data.matrix().transpose() * column(map(to_fmpq, data.shares))
        mean = [abs(to_fraction(v)) for v in sums.entries() if v != 0]
        if self.p == math.inf or len(mean) <= 1 or not self.eps:
            return max(mean, default=Fraction(0)) <= self.eps
        if Fraction(self.p).denominator == 1:
            return sum(v**self.p for v in mean) <= self.eps**self.p
        # Balls cannot confirm a tie; one this close moves w by less than any digit that can be asked for.
        with ctx.workprec(8192):
            return not sum((to_ball(v / self.eps) ** to_ball(self.p) for v in mean), arb(0)) > 1

    @cached_property
    def unit(self) -> float:
        """The change of w that moves a margin by about 1."""
        return 1 / ((self.data.radius + float(self.eps)) or 1.0)

    def margins(self, w: Any) -> Array:
        """w·x_i − ε‖w‖_q at each point, in floats."""
        w = floats(w)
        return self.data.x @ w - float(self.eps) * norm(w, self.q)

    def _key(self) -> tuple[Any, ...]:
        return self.data, self.eps, self.loss, self.start, self.p

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instance) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        start = [str(v) for v in self.start]
        attack = "" if self.p == 2 else f", p='{self.p}'"
        return f"Instance({self.data!r}, eps='{self.eps}', loss={self.loss.name!r}, start={start}{attack})"
