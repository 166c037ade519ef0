"""The one rule without a certificate: z3 decides polynomial arithmetic over the reals.

It is given polynomials with exact coefficients only. Each atom, a quotient or a root too, is an unknown of its own.
"""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from typing import Any

from theorycheck.kernel.proof.arithmetic import scalar_relation
from theorycheck.kernel.proof.polynomial import ATOMS, Exponent, Poly
from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Rejected, Sequent, rule
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term

MAX_DEGREE = 64
RECHECK_EFFORT = 200_000_000
MAX_SECONDS = 120.0  # z3 does not count all its work. The provers' own questions to it get about 6 s at most


class Script:
    """Formulas in SMT-LIB. With `linear`, each monomial is an unknown of its own."""

    def __init__(self, formulas: Sequence[Term], linear: bool = False) -> None:
        forms = [normal(f) for f in formulas]
        self.linear = linear
        self.names: dict[object, str] = {}
        self.declarations: list[str] = []
        self.roots: dict[bytes, int] = {}  # an exp atom is this power of an unknown
        for p in (found[0] for f in forms for leaf in leaves(f) if (found := scalar_relation(leaf))):
            for key, e in (item for m in p for item in m):
                self.roots[key] = math.lcm(self.roots.get(key, 1), e.denominator)
        self.formulas = [self._formula(f) for f in forms]

    def _name(self, key: object, sort: str = "Real", axiom: str = "") -> str:
        if key not in self.names:
            name = self.names[key] = f"x{len(self.names)}"
            self.declarations.append(f"(declare-const {name} {sort})" + (axiom and f"(assert {axiom.format(name)})"))
        return self.names[key]

    def _formula(self, t: Term) -> str:
        if t.op in ("not", "and"):
            return f"({t.op} {' '.join(map(self._formula, t.args))})"
        if t.op in ("true", "false"):
            return t.op
        found = scalar_relation(t)
        return f"({'>=' if t.op == 'ge' else '='} {self._poly(found[0])} 0.0)" if found else self._name(t, "Bool")

    def _poly(self, p: Poly) -> str:
        parts = []
        for m, c in sorted(p.items()):
            factors = [self._name(m)] if self.linear and m else [f for key, e in m for f in self._power(key, e)]
            size = f"(/ {abs(c.p)}.0 {c.q}.0)"
            parts.append(f"(* {size if c > 0 else f'(- {size})'} {' '.join(factors) or '1.0'})")
        return f"(+ 0.0 {' '.join(parts)})"

    def _power(self, key: bytes, e: Exponent) -> list[str]:
        axiom = "(> {} 0.0)" if ATOMS[key].op == "exp" else ""
        k = int(e * self.roots[key])
        if abs(k) > MAX_DEGREE:
            return [self._name((key, e), axiom=axiom)]
        root = self._name(key, axiom=axiom)
        return [root if k > 0 else self._name((key, "reciprocal"), axiom=f"(= (* {{}} {root}) 1.0)")] * abs(k)

    def solver(self, method: str, effort: int, seconds: float, tracked: bool = False) -> Any:
        """With `tracked`, formula k is asserted only under the assumption named `a{k}`.

        Each solver has a context of its own, since threads may not share one. Reusing one has also corrupted the heap.
        """
        import z3

        context = z3.Context()
        solver = z3.Tactic(method, context).solver() if method else z3.SimpleSolver(ctx=context)
        solver.set("rlimit", effort)
        solver.set("timeout", max(1, round(1000 * seconds)))
        template = "(declare-const a{k} Bool)(assert (=> a{k} {f}))" if tracked else "(assert {f})"
        solver.from_string(
            "".join([*self.declarations, *(template.format(k=k, f=f) for k, f in enumerate(self.formulas))])
        )
        return solver


def leaves(formula: Term) -> list[Term]:
    """The atomic formulas of one in normal form."""
    return [leaf for a in formula.args for leaf in leaves(a)] if formula.op in ("not", "and") else [formula]


METHODS = ("", "qfnra-nlsat")


@rule
def oracle(formulas: Sequence[Term], method: str, effort: int) -> Sequent:
    """The formulas cannot all hold. Effort is counted in z3's own steps; the clock only ends what those miss."""
    if effort < 1:  # z3 reads 0 as no limit
        raise Rejected("oracle: the effort must be positive")
    if method not in METHODS:
        raise Rejected(f"oracle: there is no method {method!r}")
    solver = Script(formulas).solver(method, min(effort, RECHECK_EFFORT), MAX_SECONDS)
    start = time.monotonic()
    answer = str(solver.check())
    if answer == "unknown" and time.monotonic() - start >= MAX_SECONDS:
        raise Rejected(f"oracle: z3 gave no answer within {MAX_SECONDS:g} s, so the step is not confirmed")
    if answer != "unsat":
        raise Rejected("oracle: z3 does not confirm the contradiction")
    return Sequent(T.negation(T.conj(*formulas)), trusts="oracle")
