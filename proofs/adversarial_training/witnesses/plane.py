"""From a flow in the plane on which a claim fails, to the written proof that refutes the claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from theorycheck import Claim

from ..assumptions import LOGISTIC, LOGISTIC_LOSS
from ..setting import (
    ASSUMPTION_1,
    ASSUMPTION_2,
    DIRECTION,
    OBJECTIVE,
    SPLIT,
    about_flow,
)
from .existence import ALIGNED, EXISTS, PATH, SOLVED

FRAME = "frame: norm(e) == 1 and norm(f) == 1 and dot(e, f) == 0"
_LOGISTIC = "l = fn(s: real, log(1 + exp(-s))), beta = 1, u0 = 0, C1 = 1/2, C2 = 1"
_ASSUMED = [*ASSUMPTION_1, *ASSUMPTION_2]
KNOWN = "logistic_loss, witness_exists, frame, flow"

FALLING = Claim("forall r, s: real, r <= s => l(s) <= l(r)", id="falling", let=[], define=LOGISTIC[:1])


@dataclass(frozen=True)
class Witness:
    """A logistic flow in the plane of e and f. Point i is k·e + (i − 1)·f, so the SVM solution is e/k.

    Every margin of `start` is at least `margin`, which must leave N·ℓ(margin) ≤ ℓ(1/4).
    """

    N: int
    k: int
    eps: int
    start: str
    margin: str

    @property
    def values(self) -> list[str]:
        return [f"N = {self.N}", f"eps = {self.eps}", "c1 = 1/4", f"c2 = 1/{4 * (self.k + self.N - 1)}"]

    def point(self, e: str = "e", f: str = "f") -> str:
        return f"{self.k}*{e}" + f" + (i - 1)*{f}" * (self.N > 1)

    def path(self, name: str = "w") -> str:
        return re.sub(r"\bw\b", name, PATH).replace("start", self.start).replace("c1/R", "c2")

    def about(self, show: str, *, define: Sequence[str] = (), **rest: Any) -> Claim:
        """A lemma about this flow, in any frame."""
        return Claim(
            show,
            let=["e, f: vector", "w: real -> vector"],
            define=[*self._setting, *DIRECTION, *SPLIT, *define],
            assume=[FRAME, *_ASSUMED, f"solved: {SOLVED.replace('e/k', 'w_hat')}", f"flow: {self.path()}"],
            **rest,
        )

    @property
    def _setting(self) -> list[str]:
        return [*self.values, f"x[i] = {self.point()}", f"w_hat = e/{self.k}", *LOGISTIC, *OBJECTIVE]

    @cached_property
    def exists(self) -> Claim:
        margin, R = f"m({self.start}, i)", self.k + self.N - 1
        return Claim(
            f"{SOLVED.replace('e/k', 'w_hat')} and exists y: real -> vector, {self.path('y')}",
            id="witness_exists",
            let=["e, f: vector"],
            define=self._setting,
            assume=[FRAME],
            uses=[LOGISTIC_LOSS, FALLING, ALIGNED, EXISTS],
            proof=f"""
            use logistic_loss
            have wide: forall i in 1..N, dot(e, x[i]) >= {self.k} by frame
            have radius: forall i in 1..N, norm(x[i]) <= {R}
                have norm(x[i])^2 <= {R}^2 by frame
            use aligned with k = {self.k} by frame, wide
            have forall i in 1..N, l({margin}) <= l({self.margin})
                have {margin} >= {self.margin} by frame
                done by above, falling({self.margin}, {margin})
            have low: N*L({self.start}) <= N*l({self.margin})
            have N*l({self.margin}) <= l(c1)
            have N*L({self.start}) <= l(c1) by above, low
            have forall i in 1..N, dot(e, x[i]) > eps by wide
            use flow_exists with start = {self.start}, R = {R}
            done by aligned, flow_exists
            """,
        )

    def opening(self, more: str = "") -> str:
        """The first lines of a refutation, up to the flow w. `more` gives values to further names."""
        return f"""
        refute in dimension 2 with {", ".join(self.values)}, x = fn(i: integer, {self.point("[1, 0]", "[0, 1]")}), \
            w_hat = [1, 0]/{self.k}, {_LOGISTIC}{more}
        let e = [1, 0]
        let f = [0, 1]
        have {FRAME} by assumptions
        use logistic_loss
        use witness_exists by frame
        obtain w: real -> vector with flow: {self.path()}
        take w"""

    def refutes(self, show: str, proof: str, *, define: Sequence[str] = (), uses: Sequence[Claim] = ()) -> Claim:
        """`show`, under the premises of Theorem 1. The `proof` is that it fails on this flow."""
        fails = self.about(f"not ({show})", id="fails", define=define, uses=uses, proof=proof)
        lines = f"{self.opening()}\n        use fails by {KNOWN}\n        done by fails, {KNOWN}"
        return about_flow(show, define=define, uses=[LOGISTIC_LOSS, self.exists, fails], proof=lines)
