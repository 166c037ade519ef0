"""Questions to z3. It shows which facts matter, and is trusted only if no certificate is found from them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from theorycheck.kernel.proof.oracle import METHODS, Script, oracle
from theorycheck.kernel.proof.theorem import Rejected, Theorem
from theorycheck.logic.terms import FALSE, Term
from theorycheck.provers.core.context import Budget
from theorycheck.provers.core.tactics import follows


def ask(
    theorems: Sequence[Theorem], method: str, steps: int, budget: Budget, linear: bool = False
) -> tuple[str, list[Theorem]]:
    """`sat`, `unsat` or `unknown`, and for `unsat` the facts that z3 needed."""
    answer, core = _answer(tuple(t.formula for t in theorems), method, steps, linear)
    # A repeated question costs the same, so that no outcome depends on what was proved before.
    budget.spend(8 + len(theorems) / 5 + steps / 1000 * (answer == "unknown"))
    return answer, [theorems[k] for k in core]


@lru_cache(256)
def _answer(formulas: tuple[Term, ...], method: str, steps: int, linear: bool) -> tuple[str, Sequence[int]]:
    import z3

    seconds = 0.2 + steps / 100_000  # some of z3's work is not counted in steps
    solver = Script(formulas, linear).solver(method, steps, seconds, tracked=not method)
    solver.set("core.minimize", linear) if not method else None
    answer = str(solver.check(*([] if method else [z3.Bool(f"a{k}", solver.ctx) for k in range(len(formulas))])))
    if answer != "unsat" or method:
        return answer, range(len(formulas))
    names = (a.decl().name() for a in solver.unsat_core())  # `str` would use a printer that all threads share
    return answer, sorted(int(name[1:]) for name in names)


def trusted(theorems: Sequence[Theorem], steps: int, methods: Sequence[str] = METHODS) -> Theorem | None:
    """`false`, on z3's word."""
    for method in methods:
        try:
            return follows(FALSE, oracle([t.formula for t in theorems], method, steps), *theorems)
        except Rejected:
            continue
    return None
