"""The margin γ_p in a norm other than the Euclidean one, against ε.

γ_p is the least ‖z‖_p over the hull of the points, and the greatest min_i w·x_i/‖w‖_q. A conic solver suggests z and w,
and exact or ball arithmetic turns them into bounds.
"""

import math
from fractions import Fraction
from typing import Literal

import clarabel
import numpy as np
from flint import arb, ctx, fmpq
from scipy import sparse

from theorycheck.dynamics.arithmetic import Array, column, to_ball, to_fmpq
from theorycheck.dynamics.data import Data
from theorycheck.dynamics.norms import Exponent, dual


def compare_with_margin(data: Data, eps: Fraction, p: Exponent) -> Literal["below", "critical", "above", "undecided"]:
    direction, weights = _suggest(data.x / data.radius, dual(p))
    at_least = at_most = False
    # A tie shows only at the exact optimum, which small denominators often recover.
    for denominator in (10**15, 10**4, 10**2):
        w = [to_fmpq(Fraction(v).limit_denominator(denominator)) for v in direction]
        least = min((data.matrix() * column(w)).entries())
        lower = _compare(w, dual(p), least / to_fmpq(eps)) if least > 0 else None
        rows = np.flatnonzero(weights > 1e-9)
        a = [to_fmpq(Fraction(v).limit_denominator(denominator)) for v in weights[rows]]
        upper = _compare((data.matrix(rows).transpose() * column(a)).entries(), p, to_fmpq(eps) * sum(a))
        if lower == -1 or upper == -1:
            return "below" if lower == -1 else "above"
        at_least, at_most = at_least or lower == 0, at_most or upper == 0
    return "critical" if at_least and at_most else "undecided"


def _compare(v: list[fmpq], p: Exponent, bound: fmpq) -> int | None:
    """The sign of ‖v‖_p − bound, or None if it cannot be told."""
    if bound <= 0:
        return None
    shares = [abs(entry) / bound for entry in v if entry != 0]
    if p == math.inf or len(shares) <= 1:
        total = max(shares, default=fmpq(0))
    elif p == int(p) and p < 100:
        total = sum(share ** int(p) for share in shares)
    else:
        with ctx.workprec(256):
            total = sum(arb(share) ** to_ball(p) for share in shares)
    return -1 if total < 1 else 1 if total > 1 else 0 if total == 1 else None


def _suggest(x: Array, q: Exponent) -> tuple[Array, Array]:
    """Minimise ‖w‖_q subject to x_i·w ≥ 1, over (w, r, t) with t the norm. Returns w and the multipliers, scaled."""
    n, d = x.shape
    w, r, t = np.split(np.eye(2 * d + 1), [d, 2 * d])
    rows = [x @ w, r - w, r + w, t - r] if q == math.inf else [x @ w, t - r.sum(axis=0)]
    if q == 1:
        rows += [r - w, r + w]
    cones = [clarabel.NonnegativeConeT(sum(map(len, rows)))]
    if 1 < q < math.inf:
        rows += [np.stack([r[j], t[0], w[j]]) for j in range(d)]
        cones += [clarabel.PowerConeT(float(1 / q))] * d
    matrix = -sparse.csc_matrix(np.vstack(rows))
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    right = -1.0 * (np.arange(matrix.shape[0]) < n)
    solution = clarabel.DefaultSolver(sparse.csc_matrix((2 * d + 1,) * 2), t[0], matrix, right, cones, settings).solve()
    direction, weights = np.nan_to_num(solution.x[:d]), np.nan_to_num(solution.z[:n])
    return direction / (np.abs(direction).max() or 1), weights / (weights.max() or 1)
