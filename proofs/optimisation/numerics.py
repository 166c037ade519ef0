"""A numeric checker: online gradient descent on a ball, with the absolute losses |aₜ·z − bₜ|.

The search cannot invent a set with its projection, so this also supplies the instance that meets the assumptions.
"""

import math
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from theorycheck import Claim, Evidence, InputError, Trial, slack

FUNCTIONS = [
    "c(z: vector) = norm(z) - D/2",
    "P(z: vector) = z/max(1, 2*norm(z)/D)",
    "f(t: integer, z: vector) = abs(dot(a[t], z) - b[t])",
    "g(t: integer, z: vector) = sign(dot(a[t], z) - b[t])*a[t]",
]
_CASES = 20


def special_case(claim: Claim) -> Claim:
    """The claim about these functions, with the iterates as data."""
    return replace(
        claim, let=["T: integer", "a, x: vector[T]", "b: real[T]", "x1, u: vector", "G, D: real"], define=FUNCTIONS
    )


def play(a: list[list[int]], b: list[int], D: int) -> dict[str, Any]:
    """One game from the centre, against the point of the sphere that does best on the losses' tangents."""
    G, rows = math.ceil(max(1.0, *np.linalg.norm(a, axis=1))), np.array(a, dtype=float)
    x, total = [np.zeros(rows.shape[1])], np.zeros(rows.shape[1])
    for t, (row, target) in enumerate(zip(rows, b, strict=True), 1):
        slope = np.sign(row @ x[-1] - target) * row
        moved, total = x[-1] - D / (G * math.sqrt(t)) * slope, total + slope
        x.append(moved / max(1.0, 2 * float(np.linalg.norm(moved)) / D))
    u = -total * D / 2 / (np.linalg.norm(total) or 1)
    return {"T": len(b), "a": a, "b": b, "x": x[:-1], "x1": x[0], "u": u, "G": G, "D": D}


def on_a_ball(trial: Trial) -> Evidence:
    assert trial.claim is not None
    if trial.data is not None:
        raise InputError("this result draws its own losses, so it cannot read --data")
    random, claim = Random(trial.seed), special_case(trial.claim)
    games = [play([[1]], [3], 2)]  # small enough to work by hand
    for _ in range(_CASES * trial.effort):
        d, T = random.randint(1, 3), random.randint(1, 30)
        a = [[random.randint(-2, 2) for _ in range(d)] for _ in range(T)]
        games.append(play(a, [random.randint(-4, 4) for _ in range(T)], random.randint(1, 4)))
    slacks = [(value, game) for game in games if not math.isnan(value := slack(claim, game, ()))]
    shown = {name: np.array(value, dtype=int).astype(str).tolist() for name, value in games[0].items() if name != "x"}
    return Evidence(
        cases=len(slacks),
        slack=min((value for value, _ in slacks), default=None),
        violations=[f"a = {game['a']}, b = {game['b']}, D = {game['D']}" for value, game in slacks if value < 0][:3],
        instance=dict(line.split(" = ") for line in FUNCTIONS) | shown,
    )
