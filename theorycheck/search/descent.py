"""Moving points: onto the assumptions by Newton's method, and down the slack by evolution and by SQP."""

from __future__ import annotations

import warnings

import numpy as np

from theorycheck.numeric.arithmetic import finite
from theorycheck.numeric.values import Array
from theorycheck.search.space import Rows, Space


def jacobian(space: Space, x: Array, free: Array) -> tuple[Rows, Array]:
    """The conditions at each point and then at its neighbours, and their slopes of shape (points, conditions, free)."""
    columns = np.flatnonzero(free)
    size = np.abs(x[:, columns])
    h = 1e-7 * np.maximum(size, np.clip(1e-2 * size.max(1, keepdims=True), 1e-30, 1e-2)) + 1e-9 * (size == 0)
    h = np.where(x[:, columns] + h >= space.hi[columns], -h, h)
    moved = np.repeat(x[None], len(columns) + 1, 0)
    moved[np.arange(1, len(columns) + 1), :, columns] += h.T
    rows = space.rows(moved.reshape(-1, space.size))
    raw = rows.raw.reshape(len(rows.raw), len(columns) + 1, len(x))
    slopes = (raw[:, 1:] - raw[:, :1]).transpose(2, 0, 1) / h[:, None, :]
    return rows, np.where(np.isfinite(slopes), slopes, 0)


def project(space: Space, x: Array, *, failing: bool = False, free: Array = True, rounds: int = 8) -> Array:
    """Move each point to where the assumptions hold and, with `failing`, the claim does not."""
    x, free = x.copy(), free & ~space.whole & ~space.counts
    if not (free.any() and len(x) and rounds):
        return x
    rows = space.rows(x)
    m = len(rows.raw) if failing else rows.goal
    active, held, stuck = np.flatnonzero(~rows.met[:m].all(0)), np.zeros(0, bool), np.zeros(x.shape, bool)
    least, stalls = np.full(len(x), np.inf), np.zeros(len(x))
    for _ in range(rounds):
        if not len(active):
            break
        rows, slopes = jacobian(space, x[active], free)
        m = len(rows.raw) if failing else rows.goal
        raw, tolerance, met = (a[:m, : len(active)].T for a in (rows.raw, rows.tolerance, rows.met))
        # A point is given up once its distance from the conditions has three times failed to fall.
        distance = np.where(met, 0, np.abs(raw)).sum(1)
        stalls[active] += ~(distance < 0.7 * least[active])
        least[active] = np.fmin(least[active], distance)
        going = ~met.all(1) & np.isfinite(distance) & (stalls[active] < 3) & (np.abs(x[active]).max(1) < 1e100)
        held = held[going] if held.shape == met.shape else held
        active, raw, tolerance, met, slopes = (a[going] for a in (active, raw, tolerance, met, slopes))
        # A strict condition is overshot; one that has just been mended is held, so that corners are reached.
        wanted = np.where(tolerance < 0, np.fmax(0.3 * np.abs(raw), -1e3 * tolerance) + 0.1 * (raw == 0), 0)
        used = ~met | rows.equation[:m] | (held & (tolerance > 0) if held.shape == met.shape else False)
        slopes = slopes[:, :m] * used[:, :, None] * ~stuck[active][:, None, free]
        sizes = np.linalg.norm(slopes, axis=2)
        sizes = np.where((sizes > 0) & np.isfinite(sizes), sizes, np.inf)
        step = _least_squares(slopes / sizes[:, :, None], finite((wanted - raw) / sizes))
        x[active], stuck[active] = _stepped(space, x[active], free, step)
        held = ~met | (used & (np.abs(raw) <= 1e3 * tolerance))
    return x


def _least_squares(a: Array, b: Array) -> Array:
    across = np.swapaxes(a, 1, 2)
    if a.shape[1] <= a.shape[2]:
        return (across @ np.linalg.solve(a @ across + 1e-11 * np.eye(a.shape[1]), b[..., None]))[..., 0]
    return np.linalg.solve(across @ a + 1e-11 * np.eye(a.shape[2]), across @ b[..., None])[..., 0]


def _stepped(space: Space, x: Array, free: Array, step: Array) -> tuple[Array, Array]:
    y = x.copy()
    y[:, free] += finite(step)
    y[np.abs(y) < 1e-7 * np.abs(x)] = 0
    inside = np.clip(y, space.lo, space.hi)
    outside = (inside != y) | (space.open & ((y == space.lo) | (y == space.hi)))
    return np.where(outside & space.open, inside + 0.1 * (x - inside), inside), outside


def mutated(space: Space, parents: Array, rng: np.random.Generator, count: int) -> Array:
    x, a, b = (parents[(rng.random(count) ** power * len(parents)).astype(int)] for power in (2, 1, 1))
    noise, reach = rng.normal(size=x.shape), 10 ** rng.uniform(-5, 0.3, (count, 1))
    some = (rng.random(x.shape) < rng.choice([0, 0.3, 1], (count, 1))) | (
        np.arange(space.size) == rng.integers(space.size, size=(count, 1))
    )
    leap = np.exp(noise * 10 ** rng.uniform(-1, 1.3, (count, 1)))
    side = np.where(np.abs(x - space.lo) < np.abs(x - space.hi), space.lo, space.hi)
    side = np.where(np.isfinite(side), side, 0)
    moves = [
        x + (a - b) * rng.uniform(0.2, 1, (count, 1)),
        x + (parents[0] - x) * 0.7 + (a - b) * 0.5,
        x + some * noise * reach * np.maximum(np.abs(x), space.whole / reach),
        x + some * noise * np.sqrt(reach) * np.median(np.abs(x), axis=1, keepdims=True),
        np.where(some, side + (x - side) * leap, x),
        np.where(some, x * leap[:, :1], x),
        np.where(some & (noise > 0), np.roll(x, rng.integers(space.size), 1), np.where(some, side, x)),
    ]
    return space.inside(finite(np.choose(rng.integers(len(moves), size=(count, 1)), moves)))


def _clear(rows: Rows, relative: bool) -> Array:
    """The excess, except where it is mere rounding, which would hold a descent at points of equality."""
    noise = (np.abs(rows.raw) <= 30 * np.abs(rows.tolerance))[rows.goal :].any(0) & ~rows.failing
    return np.where(rows.allowed & ~noise, finite(rows.excess(relative), nan=-np.inf), -np.inf)


def evolve(space: Space, x: Array, rng: np.random.Generator, generations: int, count: int, relative: bool) -> Array:
    """The points of least slack after some generations, best first."""
    rows = space.rows(x)
    fitness, thin = _clear(rows, relative), rows.equation[: rows.goal].any()
    for _ in range(generations):
        kept = np.unique(-fitness, return_index=True)[1][:24]
        x, fitness = x[kept], fitness[kept]
        if fitness[0] > 1e-6 or fitness[0] == -np.inf:
            break
        children = mutated(space, x[fitness > -np.inf], rng, count)
        if thin:
            children = project(space, children[: max(8, count // 4)], rounds=4)
        x, fitness = np.vstack([x, children]), np.concatenate([fitness, _clear(space.rows(children), relative)])
    return x[np.argsort(-fitness, kind="stable")[:24]]


def polish(space: Space, start: Array, room: float) -> Array:
    """A local minimum of the relative slack, with `room` to spare in each inequality so that it can be rounded."""
    from scipy.optimize import minimize

    free = ~space.whole & ~space.counts
    seen: dict[bytes, tuple[Array, Array]] = {}
    first = space.rows(start[None])
    given, equation = first.goal, first.equation[: first.goal]

    def placed(y: Array) -> Array:
        x = start.copy()
        x[free] = y
        return x

    def at(y: Array) -> tuple[Array, Array]:
        """The slack and then the conditions, with their gradients."""
        if y.tobytes() not in seen:
            x = np.tile(placed(y), (len(y) + 1, 1))
            h = np.where(y + 1e-6 > space.hi[free], -1e-7, 1e-7) * np.maximum(np.abs(y), 0.1)
            x[np.arange(1, len(y) + 1), np.flatnonzero(free)] += h
            rows = space.rows(x)
            table = np.clip(finite(np.vstack([-rows.excess(), rows.raw[:given]]), nan=1.0), -1e12, 1e12)
            seen[y.tobytes()] = table[:, 0], (table[:, 1:] - table[:, :1]) / h
        return seen[y.tobytes()]

    def constraint(kind: str, chosen: Array, spare: Array) -> dict[str, object]:
        return {"type": kind, "fun": lambda y: at(y)[0][1:][chosen] - spare, "jac": lambda y: at(y)[1][1:][chosen]}

    if not free.any():
        return start
    varying = np.abs(at(start[free])[1][1:]).sum(1) > 0
    # SLSQP cannot solve more equations than unknowns, and overruns its workspace before it says so (scipy#25665).
    if (equation & varying).sum() > free.sum():
        return start
    kinds = (("eq", equation & varying, 0), ("ineq", ~equation & varying, room))
    reach = 10 * max(1, np.abs(start).max())
    bounds = np.column_stack([np.clip(space.lo, -reach, reach), np.clip(space.hi, -reach, reach)])[free]
    with warnings.catch_warnings(action="ignore"):
        found = minimize(
            lambda y: at(y)[0][0],
            start[free],
            jac=lambda y: at(y)[1][0].copy(),
            method="SLSQP",
            bounds=bounds,
            constraints=[constraint(*kind) for kind in kinds if kind[1].any()],
            options={"maxiter": 60, "ftol": 1e-12},
        )
    space.work += len(seen) * len(start) ** 2 * (len(start) + given) // 10
    return space.inside(placed(finite(found.x)))
