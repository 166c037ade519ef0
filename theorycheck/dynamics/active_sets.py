"""Float guesses at an SVM's active set. A wrong guess costs pivots, never correctness."""

import numpy as np

from theorycheck.dynamics.arithmetic import Array


def guess_hard(x: Array, signs: Array | None) -> list[int]:
    """Least-distance programming by non-negative least squares, on a working set that grows by the worst points."""
    from scipy.optimize import nnls

    n, d = x.shape
    scale = max(x.max(), -x.min()) or 1.0
    batch = 20 * d + 100
    working = np.arange(n) if n <= batch else np.argpartition(x @ x.mean(axis=0), batch)[:batch]
    active = working[:0]
    for _ in range(60):
        # A large constant coordinate stands in for the bias, which is not penalised.
        extra = np.zeros(len(working)) if signs is None else 100.0 * signs[working]
        system = np.vstack([x[working].T / scale, extra, np.ones(len(working))])
        try:
            weights, distance = nnls(system, np.eye(d + 2)[-1], maxiter=30 * len(working))
        except RuntimeError:
            break
        active = working[weights > 0]
        if len(working) == n or distance < 1e-12:
            break
        z = system @ weights
        margins = x @ (z[:d] / scale) + (0 if signs is None else 100.0 * z[d] * signs)
        broken = np.flatnonzero(margins < margins[working].min() - 1e-9 * distance**2)
        if not len(broken):
            break
        working = np.union1d(working, broken[np.argsort(margins[broken])[:batch]])
    return active.tolist()


def guess_soft(x: Array, signs: Array | None, caps: Array) -> tuple[list[int], list[int]]:
    """The rows on the margin and the rows inside it, from an interior-point solution of the primal."""
    import clarabel
    from scipy import sparse

    n, d = x.shape
    rows = x if signs is None else np.column_stack([x, signs])
    k = rows.shape[1]
    slack = sparse.eye(n)
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    solution = clarabel.DefaultSolver(
        sparse.diags(1.0 * (np.arange(k + n) < d), format="csc"),
        np.concatenate([np.zeros(k), caps]),
        -sparse.bmat([[sparse.coo_matrix(rows), slack], [None, slack]], format="csc"),
        np.concatenate([-np.ones(n), np.zeros(n)]),
        [clarabel.NonnegativeConeT(2 * n)],
        settings,
    ).solve()
    share = np.array(solution.z[:n]) / caps
    on_margin = np.abs(rows @ solution.x[:k] - 1) < 1e-5
    doubtful = np.argsort(np.abs(share - 0.5))
    free = doubtful[on_margin[doubtful]][: k + 1]
    return free.tolist(), np.setdiff1d(np.flatnonzero(share > 0.5), free).tolist()
