"""Numeric checkers: gradient descent on quadratics, and its online form on a ball with the losses |aₜ·z − bₜ|.

They also supply the instances. The search cannot invent a set with its projection, and starts descent at the minimum.
"""

import math
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from theorycheck import Claim, Evidence, InputError, Trial, slack

from .setting import ITERATES

FUNCTIONS = [
    "c(z: vector) = norm(z) - D/2",
    "P(z: vector) = z/max(1, 2*norm(z)/D)",
    "f(t: integer, z: vector) = abs(dot(a[t], z) - b[t])",
    "g(t: integer, z: vector) = sign(dot(a[t], z) - b[t])*a[t]",
]
_CASES = 20

# Small enough to work by hand.
_BOWL = {"f": "fn(z: vector, z[1]^2/2 + z[2]^2/4)", "x_init": ["2", "2"], "x_star": ["0", "0"]}
_STEPS = {"L": "1", "mu": "1/2", "eta": "1", "k": "2"}
_GAME = {
    "c": "fn(z: vector, norm(z) - 1)",
    "P": "fn(z: vector, z/max(1, norm(z)))",
    "f": "fn(t: integer, fn(z: vector, 3 - z[1]))",
    "g": "fn(t: integer, fn(z: vector, [-1]))",
}
_ROUNDS = {"x_init": ["0"], "u": ["1"], "G": "1", "D": "2", "T": "2"}


def _evidence(trial: Trial, claim: Claim, cases: dict[str, dict[str, Any]], instance: dict[str, Any]) -> Evidence:
    if trial.data is not None:
        raise InputError("this result draws its own functions, so it cannot read --data")
    assert trial.claim is not None
    slacks = {name: value for name, case in cases.items() if not math.isnan(value := slack(claim, case, ()))}
    return Evidence(
        cases=len(slacks),
        slack=min(slacks.values(), default=None),
        violations=[name for name, value in slacks.items() if value < -1e-12][:3],  # beyond rounding
        instance={variable.name: instance[variable.name] for variable in trial.claim.statement.variables},
    )


def descend(curvatures: list[int], start: list[int], eta: float, k: int) -> dict[str, Any]:
    """k steps on the quadratic with these curvatures along the axes."""
    h, x = np.array(curvatures), [np.array(start, dtype=float)]
    for _ in range(k):
        x.append(x[-1] - eta * h * x[-1])
    functions = {"f": lambda z: sum(c * a**2 for c, a in zip(curvatures, z, strict=True)) / 2, "x": lambda j: x[int(j)]}
    return functions | {
        "x_init": start,
        "x_star": [0] * len(h),
        "L": max(curvatures),
        "mu": min(curvatures),
        "eta": eta,
        "k": k,
    }


def on_quadratics(trial: Trial) -> Evidence:
    claim, random, runs = trial.claim, Random(trial.seed), {}
    assert claim is not None
    for _ in range(_CASES * trial.effort):
        d, k = random.randint(1, 3), random.randint(1, 8)
        h, start = [random.randint(1, 9) for _ in range(d)], [random.randint(-4, 4) for _ in range(d)]
        eta = random.choice((1, 1 / 2, 1 / 8)) / max(h)
        runs[f"curvatures {h}, from {start}, η = {eta:.3g}, k = {k}"] = descend(h, start, eta, k)
    others = [line for line in claim.define if line not in ITERATES]
    observed = replace(claim, let=[*(claim.let or ()), "x: integer -> vector"], define=others)
    return _evidence(trial, observed, runs, _BOWL | _STEPS)


def special_case(claim: Claim) -> Claim:
    """The claim about these functions, with the iterates as data."""
    return replace(
        claim, let=["T: integer", "a, x: vector[T]", "b: real[T]", "x_init, u: vector", "G, D: real"], define=FUNCTIONS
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
    return {"T": len(b), "a": a, "b": b, "x": x[:-1], "x_init": x[0], "u": u, "G": G, "D": D}


def on_a_ball(trial: Trial) -> Evidence:
    assert trial.claim is not None
    random, games = Random(trial.seed), {}
    for _ in range(_CASES * trial.effort):
        d, T, D = random.randint(1, 3), random.randint(1, 20), random.randint(1, 4)
        a, b = [[random.randint(-2, 2) for _ in range(d)] for _ in range(T)], [random.randint(-4, 4) for _ in range(T)]
        games[f"a = {a}, b = {b}, D = {D}"] = play(a, b, D)
    return _evidence(trial, special_case(trial.claim), games, _GAME | _ROUNDS)
