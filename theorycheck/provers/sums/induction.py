"""Induction on an integer."""

from __future__ import annotations

from theorycheck.kernel.proof.ring import normal
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam
from theorycheck.logic.types import FOLDS, INTEGER, OUTCOME
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import QUICK, SIDE, Context
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.samples import bounds_on
from theorycheck.provers.core.tactics import cite, follows


def cases(ctx: Context, goal: Term, n: Term, start: Term) -> tuple[Theorem, Term, Term, Term]:
    """The principle for this goal, and what it asks: that n is in reach, the first case, and the step."""
    principle = cite("induction", lam(n, goal), start, n)
    reach, rest = principle.formula.args[0].args
    return principle, reach, *rest.args  # type: ignore[return-value]


def by_induction(ctx: Context, goal: Term, effort: int, first: Term | None = None) -> Theorem | None:
    """The hypotheses stay as they are, about n itself, and the goal is proved for each k up to n."""
    places = [
        t.args[2] if t.op in FOLDS else t.args[-1]
        for t in terms_of(goal)
        if t.op in (*FOLDS, "apply", "pow", "factorial")
    ]
    means = (t for t in terms_of(goal) if t.op in ("expectation", "conditional"))
    places += [s.args[1] for t in means for s in T.subterms(t) if s.op == "apply" and s.args[1].type == INTEGER]
    variables = [v for place in places for v in sorted(place.free, key=lambda v: v.digest) if v.type == INTEGER]
    inner = ctx.inner(steps.INDUCTION)
    for n in list(dict.fromkeys(variables))[:2]:
        starts = sorted(
            {normal(end) for end, side in bounds_on(ctx, n) if side > 0 and end.type == INTEGER},
            key=lambda e: (bool(e.free), -(T.rational(e) or 0), e.digest),
        )
        for start in [first] if first else list(dict.fromkeys([*starts[:2], T.ZERO]))[:3]:
            principle, reach, base, step = cases(inner, goal, n, start)
            proofs = inner.prove_all([reach], SIDE)
            proofs = proofs and inner.prove_all([reach, base, step], QUICK)
            if proofs:
                return follows(goal, principle, *proofs)
    return None


def _is_random_member(t: Term) -> bool:
    return t.op == "apply" and t.args[1].op == "var" and t.args[0].op == "apply" and t.args[0].args[1].type == OUTCOME


def briefly(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Try induction early for a member of a sequence, and for folds that seldom go term by term."""
    folds = [t for t in terms_of(goal) if t.op in ("sum", "prod")]
    nested = any(s.op == "sum" and s.args[2].loose for t in folds for s in T.subterms(t))
    explicit = bool(folds) and not any(s.op == "apply" for t in folds for s in T.subterms(t))
    recurrent = not folds and any(
        t.op == "apply" and t.args[1].type == INTEGER and t.args[1].free for t in terms_of(goal)
    )
    recurrent |= any(_is_random_member(s) for s in T.subterms(goal))
    if explicit and goal.op in ("le", "lt") and goal.args[0].op == "sum":  # a fixed bound leaves no room for a term
        explicit = not goal.args[0].args[2].free.isdisjoint(goal.args[1].free)
    likely = recurrent or nested or explicit or any(t.op in ("prod", "factorial") for t in terms_of(goal))
    return by_induction(ctx, goal, effort) if likely else None


def _members(goal: Term) -> list[Term]:
    return [t for t in terms_of(goal) if t.op == "apply" and t.args[1].op == "var" and t.args[1].type == INTEGER]


def jointly(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Bounds on a member of a sequence may carry over to the next only together."""
    return by_induction(ctx, goal, effort) if _members(goal) else None


def two_at_a_time(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """For a rule that looks two members back."""
    if not _members(goal):
        return None
    n = _members(goal)[0].args[1]
    return by_induction(ctx, T.conj(goal, T.substitute(goal, {n: n + 1})), effort)
