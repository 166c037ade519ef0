"""The course of training: the norm, margin and gap of w over time, as `flow --plot` draws them."""

import math
from typing import Any

import numpy as np

from theorycheck import dynamics
from theorycheck.dynamics import Instance, Outcome
from theorycheck.errors import InputError

Panel = dict[str, Any]

RECORDS = 80


def recorded_steps(steps: int) -> list[int]:
    """The steps of GD to draw, ending with the last."""
    return sorted({steps, *(round(steps ** (k / RECORDS)) for k in range(RECORDS) if steps > 0)})


def measures(instance: Instance, w: Any) -> dict[str, float]:
    """NaN where one has no value."""
    size = float(np.linalg.norm(w))
    values = {"norm": size, "margin": math.nan, "gap": math.nan}
    if size:
        values["margin"] = (instance.data.x @ w).min() / size
        if instance.svm.separable:
            u = np.array(instance.svm.w, float) * instance.svm.margin
            values["gap"] = float(np.linalg.norm(w / size - u))
    return values


def of_descent(instance: Instance, counts: list[int], iterates: Any) -> list[Panel]:
    if not counts[-1]:
        raise InputError("--plot needs at least one step")
    rows = [measures(instance, w) for w in np.asarray(iterates, float)]
    return _panels(instance, "step", counts, *([row[name] for row in rows] for name in ("norm", "margin", "gap")))


def of_flow(instance: Instance, log_time: float, digits: int) -> list[Panel]:
    """`digits` are used if floats prove imprecise."""
    if not log_time > -600:
        raise InputError("--plot needs a time after 0")
    if log_time < 20:
        log_times = np.linspace(min(log_time - 7, 2 * math.log(instance.unit) - 2), log_time, RECORDS)
        label, x = "t", np.exp(log_times)
    else:
        label, x = "log(1 + t)", np.geomspace(min(0.05, instance.unit**2), log_time, RECORDS)
        log_times = np.minimum(x + np.log(-np.expm1(-x)), log_time)
    path = dynamics.flow(instance, log_times)
    if path.outcome == Outcome.IMPRECISE:
        path = dynamics.flow(instance, log_times, digits=digits)
    norm, margin, gap = (np.asarray(values, float) for values in (path.norm, path.margin, path.gap))
    # A gap below the error of w is noise.
    return _panels(instance, label, x, norm, margin, np.where(gap * norm > path.error, gap, math.nan))


def _panels(instance: Instance, label: str, x: Any, norm: Any, margin: Any, gap: Any) -> list[Panel]:
    def panel(title: str, y: str, values: Any, log: str = "x") -> Panel:
        return {"title": title, "x": label, "y": y, "log": log, "curves": {y: list(zip(x, values, strict=True))}}

    wide = min(norm) > 0 and max(norm) > 100 * min(norm)
    panels = [panel("Norm", "‖w‖", norm, "xy" if wide else "x"), panel("Margin", "min y·w·x / ‖w‖", margin)]
    if instance.svm.separable:
        panels[1]["curves"]["the SVM's margin"] = [(x[0], instance.svm.margin), (x[-1], instance.svm.margin)]
        panels.append(panel("Gap to the SVM's direction", "‖w/‖w‖ − u‖", gap, "xy"))
    # A measure with no value, such as the margin of w = 0, would be an empty frame.
    return [p for p in panels if any(y > 0 or (y <= 0 and "y" not in p["log"]) for _, y in p["curves"][p["y"]])]
