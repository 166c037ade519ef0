"""A numeric checker for a claim about the limit under an ℓp attack."""

import math
from random import Random
from typing import Any

import numpy as np
from scipy.optimize import minimize

from theorycheck import Evidence, Trial
from theorycheck.dynamics import Instance

from . import plots
from .flows import observed
from .runs import LOG_TIMES, paths
from .users_data import MET, users_instance
from .words import described, in_words, row


def _most_robust(instance: Instance) -> Any:
    """The unit vector with the largest least margin under the attack. The second half of y bounds |v|."""
    x, d, eps, q = instance.data.x, instance.data.d, float(instance.eps), float(instance.q)
    constraints = [
        {"type": "ineq", "fun": lambda y: x @ y[:d] - eps * np.linalg.norm(y[d:], q) - 1},
        {"type": "ineq", "fun": lambda y: np.concatenate([y[d:] - y[:d], y[d:] + y[:d]])},
    ]
    start = np.array(instance.svm.w, float)
    found = minimize(
        lambda y: y[:d] @ y[:d], np.concatenate([start, abs(start) + 1]), constraints=constraints, tol=1e-15
    )
    return found.x[:d] / np.linalg.norm(found.x[:d])


def attacks(trial: Trial) -> Evidence:
    """A claim about the limit under ℓ∞ and ℓ4 attacks. The table has the distance to both candidates at the end."""
    assert trial.claim is not None
    if trial.data is None:
        random = Random(trial.seed)
        ranges = ((4, 6), (2, 3), (-3, 3))
        sets = [
            [[random.randint(*ends) for ends in ranges[: 2 + k % 2]] for _ in range(1 + k % 3)]
            for k in range(10 * trial.effort)
        ]
        bases = [Instance(among, 1, "exp") for among in sets]
    else:
        bases = [users_instance(trial, "exp")]
    batch = [instance for base in bases for p in ("inf", 4) if (instance := base.replace(p=p)).regime == "below"]
    if not batch:
        return Evidence(notes=["your data miss the assumption of a positive margin under an ℓ∞ or ℓ4 attack"])
    cases, rows = [], []
    for instance, path in zip(batch, paths(batch, LOG_TIMES[1:]), strict=True):
        u = _most_robust(instance)
        cases.append((observed(trial.claim, instance, path, names={"u": u, "q": instance.q}), instance))
        apart = np.linalg.norm(path.w[-1] / path.norm[-1] - u)
        shown = "yours" if trial.data else "; ".join(map(row, instance.data.points))
        rows.append([shown, instance.p, f"{path.gap[-1]:.3g}", f"{apart:.3g}"])
    cases = [case for case in cases if not math.isnan(case[0])]
    return Evidence(
        cases=len(cases),
        slack=min((value for value, _ in cases), default=None),
        violations=[in_words(instance) for value, instance in cases if value < 0],
        instance=described(batch[0]) | {"p": str(batch[0].p)},
        columns=("data", "p", "distance to ŵ's direction", "to the most robust one"),
        rows=rows[:6],
        notes=[MET] * (trial.data is not None),
        plots=[*plots.turning(batch[0]), *plots.slacks([value for value, _ in cases])],
    )
