"""The best constant of any claim, from below: each point fails up to some value, and the search moves the points."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

import numpy as np

from theorycheck.kernel.witness.examination import Witness
from theorycheck.language.statement import Statement
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.numeric.values import Array, Unsupported
from theorycheck.search.constants.numerals import bits
from theorycheck.search.descent import evolve, mutated, project
from theorycheck.search.hunt import Hunt
from theorycheck.search.layouts import is_random
from theorycheck.search.outcomes import RandomSpace
from theorycheck.search.sampling import sample
from theorycheck.search.shapes import shapes
from theorycheck.search.shrinking import rounded, simplest
from theorycheck.search.space import Space

Numbers = Mapping[Term, Fraction | float]
FAR = 1e9
_LADDER = np.array(
    [*-(10.0 ** np.arange(9, -7, -3)), 0, *10.0 ** np.arange(-6, -1.5), *2.0 ** np.arange(-5, 8), 1e3, 1e6, FAR]
)


@dataclass
class Threshold:
    """The `points` fail, the first of them at `value` and no further."""

    value: float
    space: Space
    column: int
    points: Array

    def witnesses(self, at: Fraction | float) -> Iterator[Witness]:
        """Exact points that fail in floats at this value of the unknown, which they do not give."""
        space, name = self.space, next(v.name for v, place in self.space.blocks.items() if np.all(place == self.column))
        x = self.points.copy()
        space.lo[self.column] = space.hi[self.column] = x[:, self.column] = float(at)
        with np.errstate(all="ignore"), suppress(Unsupported):
            x = project(space, x, failing=True, free=np.arange(space.size) != self.column)
            rows = space.rows(x)
            for point in x[rows.failing][np.argsort(-rows.excess()[rows.failing])][:2]:
                for y, texts in filter(None, [simplest(space, point), *rounded(point)]):
                    y[self.column] = float(at)
                    if space.rows(y[None]).failing[0] and (found := space.witness(y, texts)):
                        yield _without(found, name)
            for texts in (texts for point in self.points[:2] for texts in _further(space, point)):
                if found := space.witness(np.array([float(Fraction(text)) for text in texts]), texts):
                    yield _without(found, name)


def _without(witness: Witness, name: str) -> Witness:
    return replace(witness, values={key: value for key, value in witness.values.items() if key != name})


def _further(space: Space, x: Array) -> Iterator[list[str]]:
    """If the best value is a limit, floats lose sight of the failure on the way to it. These points go on."""
    anchors = np.where(np.abs(x - np.round(x)) < 0.2, np.round(x), x)
    for scale in (Fraction(10**k) for k in (1, 2, 4, 8)):
        moved = [
            Fraction(f"{c:.3e}") * scale if abs(c) > 50 else Fraction(f"{a:.6g}") + Fraction(f"{c - a:.2e}") / scale
            for c, a in zip(x, anchors, strict=True)
        ]
        yield [str(int(c) if kept else y) for c, y, kept in zip(x, moved, space.counts, strict=True)]


def _spaces(statement: Statement, numbers: Numbers, seed: int, wide: bool) -> Iterator[tuple[Space, Array, Hunt]]:
    """Each with some points, at which the given names have their numbers."""
    hunt = Hunt(statement, seed)
    hunt.rng = np.random.default_rng(seed % 2**63)
    ladder = shapes(hunt.variables, hunt.terms, hunt.premises, wide)
    ladder = hunt.with_outcomes(ladder, 12) if is_random(hunt.variables) else ladder
    small = [shape for shape in ladder if shape.family == "explicit" and max([shape.d, *shape.fixed.values()]) <= 40]
    for shape in small if len(small) <= 12 else [*small[:6], *small[6 :: len(small) // 6]]:
        if any(shape.fixed.get(name, value) != value for name, value in numbers.items()):
            shape = replace(shape, fixed={name: int(numbers.get(name, k)) for name, k in shape.fixed.items()})
        with suppress(Unsupported, np.linalg.LinAlgError):
            space = (RandomSpace if shape.layout else Space)(hunt.statement, hunt.premises, hunt.target, shape)
            for variable, place in space.blocks.items():
                if variable.term in numbers:
                    space.lo[place] = space.hi[place] = float(numbers[variable.term])
                    space.open[place] = False
            yield space, sample(space, hunt.rng, int(np.clip(2e4 // space.cost, 4, 150)), hunt.constants, []), hunt


def _column(space: Space, unknown: Term) -> int:
    for variable, place in space.blocks.items():
        if variable.term == unknown:
            return int(place)
    raise Unsupported  # the shape fixes some indices and counts


def _failing(space: Space, x: Array, columns: Sequence[int], values: Array) -> Array:
    """`values` has the shape (choices, points or 1, columns)."""
    many = np.repeat(x[None], len(values), 0)
    many[:, :, columns] = values
    return space.rows(many.reshape(-1, space.size)).failing.reshape(len(values), len(x))


def _last_failure(space: Space, x: Array, column: int, sense: int, ladder: Array, rounds: int) -> Array:
    """Of each point, times the sense. It is sought between the last rung that fails and the next."""
    failing = _failing(space, x, [column], sense * ladder[:, None, None])
    last = len(ladder) - 1 - np.argmax(failing[::-1], 0)
    some, found = failing.any(0), np.full(len(x), -np.inf)
    low, high, x = ladder[last][some], ladder[np.fmin(last + 1, len(ladder) - 1)][some], x[some]
    for _ in range(rounds if len(x) else 0):
        rungs = np.linspace(low, high, 9)
        passed = np.cumprod(_failing(space, x, [column], sense * rungs[1:-1, :, None]), 0).sum(0)
        low, high = (np.take_along_axis(rungs, (passed + k)[None], 0)[0] for k in (0, 1))
    found[some] = low
    return found


def _met(space: Space, x: Array, column: int) -> Array:
    """On the assumptions, if there are equations among them or few points meet them."""
    rows = space.rows(x)
    thin = rows.equation[: rows.goal].any() or rows.allowed.mean() < 0.05
    return (
        project(space, x[:40], rounds=8, free=(space.lo < space.hi) & (np.arange(space.size) != column)) if thin else x
    )


def _climbed(start: Threshold, sense: int, rng: np.random.Generator, generations: int, far: float) -> Threshold:
    space, column, x = start.space, start.column, start.points
    heights, idle = sense * x[:, column], 0
    for _ in range(generations):
        size = max(abs(heights[0]), 1e-6)
        steps = np.concatenate([[heights[-1]], heights[0] + size * 10.0 ** np.arange(-11, 4, 2), [far]])
        children = _met(space, mutated(space, x, rng, int(np.clip(2e4 // space.cost, 12, 80))), column)
        reached = _last_failure(space, children, column, sense, np.unique(np.fmin(steps, far)), 4)
        children[:, column] = sense * reached
        idle = 0 if reached.max() > heights[0] + 1e-10 * size else idle + 1
        x, heights = np.vstack([x, children]), np.concatenate([heights, reached])
        kept = [k for k in np.unique(-heights, return_index=True)[1][:16] if heights[k] > -np.inf]
        x, heights = x[kept], heights[kept]
        if idle > 5 or heights[0] >= far:
            break
    steps = heights[0] + max(abs(heights[0]), 1e-6) * np.array([0, 1e-9, 1e-6, 1e-3, 1, 1e3])
    top = max(heights[0], _last_failure(space, x[:4], column, sense, np.fmin(steps, far), 10).max())
    return Threshold(sense * (math.inf if top >= far else float(top)), space, column, x)


def threshold(
    statement: Statement, numbers: Numbers, unknown: Term, sense: int, seed: int, wide: bool, far: float = FAR
) -> Threshold | None:
    """The greatest value at which the claim was seen to fail, or the least if `sense` is −1.

    No value is tried past `far` times the sense, and a failure there makes it infinite.
    """
    starts = []
    with np.errstate(all="ignore"):
        for space, x, hunt in _spaces(statement, numbers, seed, wide):
            with suppress(Unsupported, np.linalg.LinAlgError):
                x = _met(space, x, column := _column(space, unknown))
                heights = _last_failure(space, x, column, sense, np.unique(np.fmin(sense * _LADDER, far)), 4)
                x[:, column] = sense * heights
                if kept := [k for k in np.unique(-heights, return_index=True)[1][:16] if heights[k] > -np.inf]:
                    starts.append((Threshold(x[kept[0], column], space, column, x[kept]), hunt.rng))
        starts.sort(key=lambda start: -round(sense * start[0].value, 3))
        found = [_climbed(start, sense, rng, 60 if wide else 20, far) for start, rng in starts[: 3 if wide else 1]]
    best = max((sense * each.value for each in found), default=0)
    return next((each for each in found if sense * each.value >= best - 1e-9 * min(abs(best), FAR)), None)


_SIMPLE = sorted(
    {
        Fraction(sign * p, q)
        for sign in (1, -1)
        for p in (*range(13), 16, 20, 100, 10**3, 10**6)
        for q in (*range(1, 13), 16, 100)
    },
    key=lambda q: (bits(q) + (q < 0), -q),
)


def survivors(statement: Statement, unknowns: Sequence[Term], seed: int) -> Iterator[list[Fraction]]:
    """Simple values of the unknowns at which no failure was found. Each failure rules out many choices at once."""
    whole = [u.type == T.num(1).type for u in unknowns]
    each = [[q for q in _SIMPLE if q.denominator == 1 or not w][: int(4000 ** (1 / len(unknowns)))] for w in whole]
    choices = sorted(product(*each), key=lambda choice: sum(map(_SIMPLE.index, choice)))
    with np.errstate(all="ignore"):
        spaces = list(_spaces(statement, {}, seed, False))
    for _ in range(25):
        if not choices or not spaces:
            return
        with np.errstate(all="ignore"):
            left = _outlasting(spaces, unknowns, choices)
        if left is None:
            yield list(choices.pop(0))
        else:
            choices = left


def _outlasting(
    spaces: Sequence[tuple[Space, Array, Hunt]], unknowns: Sequence[Term], choices: list[tuple[Fraction, ...]]
) -> list[tuple[Fraction, ...]] | None:
    """Those choices that are left by the points at which the first fails. None if it does not."""
    values = np.array(choices, float)
    for space, x, hunt in spaces:
        with suppress(Unsupported, np.linalg.LinAlgError):
            columns = [_column(space, unknown) for unknown in unknowns]
            space.lo[columns] = space.hi[columns] = x[:, columns] = values[0]
            x = _met(space, x, columns[0])
            x = evolve(space, x, hunt.rng, 12, len(x), True)
            if len(x := x[space.rows(x).failing][:3]):
                failing = _failing(space, x, columns, values[:, None]).any(1)
                return [choice for choice, fails in zip(choices[1:], failing[1:], strict=True) if not fails]
    return None
