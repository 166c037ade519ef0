"""Inequalities on intervals: by ball arithmetic where they are strict, and by derivatives near equality or infinity."""

from __future__ import annotations

import math
from fractions import Fraction

from theorycheck.kernel.proof.arithmetic import ball
from theorycheck.kernel.proof.calculus import differential
from theorycheck.kernel.proof.theorem import Rejected, Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, lam
from theorycheck.logic.types import REAL
from theorycheck.numeric.values import Array
from theorycheck.provers.core import steps
from theorycheck.provers.core.cases import by_cases
from theorycheck.provers.core.context import SIDE, Context
from theorycheck.provers.core.samples import estimate, interval, is_numeric, spread
from theorycheck.provers.core.tactics import slack
from theorycheck.provers.inequalities.monotone import anchors, curved

GRID = 2000


def _is_explicit(goal: Term) -> bool:
    return is_numeric(goal) and all(x.type == REAL for x in goal.free) and bool(curved(goal) or not goal.free)


def _outward(end: float, side: int) -> Term:
    """The end itself if it is a simple rational, and else a rational just beyond."""
    simple = Fraction(end).limit_denominator(10**6)
    return T.num(simple if float(simple) == end else Fraction(end) - side * Fraction(abs(end)) / 10**12)


def by_cover(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """A strict inequality on a bounded box."""
    import numpy as np

    if not _is_explicit(goal) or len(goal.free) > 3:
        return None
    ends = {x: tuple(map(float, interval(ctx, x, {}))) for x in T.subterms(goal) if x.op == "var"}
    if not all(math.isfinite(hi - lo) and lo <= hi for lo, hi in ends.values()):
        return None
    axes = np.meshgrid(*(np.linspace(lo, hi, round(GRID ** (1 / len(ends)))) for lo, hi in ends.values()))
    value, error = estimate(slack(goal), dict(zip(ends, axes, strict=True)))
    if ends and not np.all(value > error):
        return None
    box = [(x, _outward(lo, 1), _outward(hi, -1)) for x, (lo, hi) in ends.items()]
    for bits in (128,) if box else (128, 4096):
        try:
            return ctx.use(ball(goal, box, bits, 2000 * effort), SIDE)
        except Rejected:
            ctx.budget.spend(100 * effort * bool(box))
    return None


def simplest(lo: float, hi: float) -> Fraction:
    """A rational with few digits, in the middle part of an interval."""
    lo, hi = lo + (hi - lo) / 4, hi - (hi - lo) / 4
    step = Fraction(2) ** math.floor(math.log2(hi - lo))
    return math.ceil(Fraction(lo) / step) * step


def _cuts(xs: Array, slope: Array, hard: list[float]) -> list[Fraction]:
    """A point on each side of each hard spot, well before the slope changes sign."""
    import numpy as np

    cuts = []
    for spot in hard:
        for direction in (1, -1):
            beside = (xs - spot) * direction > 0 if math.isfinite(spot) else np.full(len(xs), direction * spot < 0)
            points, signs = xs[beside][::direction], np.sign(slope[beside][::direction])
            turns = np.flatnonzero(signs * signs[np.argmax(signs != 0)] < 0 if len(points) else signs)
            if len(turns):
                turn = points[turns[0]]
                near = spot if math.isfinite(spot) else turn - direction * (1 + abs(turn))
                cuts.append(simplest(*sorted((near, turn))))
    return sorted(set(cuts))


def by_cutting(ctx: Context, goal: Term, effort: int) -> Theorem | None:
    """Cut the line so that the slack is monotone beside each zero, pole and infinite end, and positive in between."""
    import numpy as np

    if not _is_explicit(goal) or len(goal.free) != 1:
        return None
    [x] = goal.free
    lo, hi = map(float, interval(ctx, x, {}))
    xs = spread(lo, hi, np.linspace(0, 1, GRID)[1:-1])
    if math.isinf(hi):
        xs = np.concatenate([xs, xs[-1] * np.logspace(1, 250, 250)])
    slope, error = estimate(differential(lam(x, slack(goal)), x, T.ONE)[1], {x: xs})
    spots = [lo, hi, *(float(estimate(a, {})[0]) for a in anchors(ctx, x, goal) if not a.free and is_numeric(a))]
    values = [estimate(slack(goal), {x: np.float64(spot)}) for spot in spots]
    hard = [
        s for s, (v, e) in zip(spots, values, strict=True) if lo <= s <= hi and (math.isinf(s) or not v > e + 1e-13)
    ]
    cuts = _cuts(xs, np.where(abs(slope) > error, slope, 0), sorted(set(hard)))
    if not 0 < len(cuts) <= 6:
        return None
    below, above = [T.le(x, cut) for cut in cuts], [T.gt(x, cut) for cut in cuts]
    ranges = map(T.conj, [T.TRUE, *above], [*below, T.TRUE])
    return by_cases(ctx.inner(steps.CUT), goal, [(condition, None) for condition in ranges], effort)
