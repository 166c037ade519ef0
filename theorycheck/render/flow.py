"""The summary that `theorycheck flow` prints, as a JSON object and as text."""

import math
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np

from theorycheck import dynamics
from theorycheck.dynamics import Enclosure, Instance, Outcome, Path
from theorycheck.errors import InputError
from theorycheck.render.training import measures
from theorycheck.text import plain

Summary = dict[str, Any]

FLOAT_DIGITS = 8
CERTIFIED_DIGITS = 30


def flow_summary(
    instance: Instance, log_time: str | None, time: str | None, digits: int | None, certify: bool
) -> Summary:
    enclosure = None
    if certify:
        digits = CERTIFIED_DIGITS if digits is None else digits
        enclosure = dynamics.certify(instance, log_time, time=time, digits=digits)
    path = (
        enclosure.path if enclosure and enclosure.path else dynamics.flow(instance, log_time, times=time, digits=digits)
    )
    if path.outcome == Outcome.IMPRECISE and digits is None:
        path = dynamics.flow(instance, log_time, times=time, digits=FLOAT_DIGITS)
    if not path.ok:
        raise InputError(f"the flow did not reach that time ({path.outcome}): {path.outcome.advice}")
    result = _state(path, FLOAT_DIGITS if digits is None else digits)
    if enclosure:
        result |= _proof(enclosure, result["w"])
    return _problem(instance) | {"flow": result}


def descent_summary(instance: Instance, step: str, steps: int, w: Any, digits: int | None) -> Summary:
    point = np.asarray(w, float)
    values = measures(instance, point) | {"log_loss": dynamics.objective(instance, point).log_value}
    result = {"step": step, "steps": steps, "w": [_decimal(v, 15 if digits is None else digits + 3) for v in w]}
    return _problem(instance) | {"flow": result | {name: _decimal(v, FLOAT_DIGITS) for name, v in values.items()}}


def _decimal(value: Any, digits: int) -> str | None:
    return None if not mpmath.isfinite(value) else str(mpmath.nstr(mpmath.mpmathify(value), digits))


def _state(path: Path, digits: int) -> Summary:
    scalars = ("log_time", "norm", "rho", "margin", "gap", "log_loss")
    state = {"w": [_decimal(v, digits + 2) for v in path.w[0]], "error": _decimal(path.error[0], 2)}
    return state | {name: _decimal(getattr(path, name)[0], digits + 2) for name in scalars}


def _proof(enclosure: Enclosure, printed: list[str]) -> Summary:
    """The radius about the printed w, rounded up."""
    if enclosure.radius is None:
        return {"radius": None, "no_radius": enclosure.reason}
    radius = enclosure.radius + sum(abs(Fraction(text) - v) for text, v in zip(printed, enclosure.w, strict=True))
    rounded = Context(2, ROUND_CEILING).divide(Decimal(radius.numerator), Decimal(radius.denominator))
    return {"radius": f"{rounded:.1e}" if radius else "0"}


@contextmanager
def _long_integers() -> Iterator[None]:
    """An exact SVM can have more digits than Python prints by default."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


def _problem(instance: Instance) -> Summary:
    solution = instance.svm
    with _long_integers():
        svm: Summary = {"separable": solution.separable}
        if solution.separable:
            svm |= {"w": [str(v) for v in solution.w], "margin": _root(solution.margin_squared)}
            svm |= {"support": [i + 1 for i in solution.support], "margin_decimal": f"{solution.margin:.12g}"}
        svm["multipliers"] = {str(i + 1): str(alpha) for i, alpha in solution.multipliers.items()}
    data: Summary = {"points": instance.data.n, "dimension": instance.data.d}
    data |= {"dropped": dict(instance.data.dropped)} if instance.data.dropped else {}
    attack = {"eps": str(instance.eps), "p": str(instance.p), "loss": instance.loss.name}
    return {"format": 1, **data, **attack, "svm": svm, "regime": instance.regime, "summary": _regime(instance)}


def _root(square: Fraction) -> str:
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    return str(root) if root * root == square else f"sqrt({square})"


def _regime(instance: Instance) -> str:
    margin = "the margin" if instance.p == 2 or not instance.eps else "the margin in the attack's norm"
    if instance.regime == "below":
        return (
            f"eps is below {margin}: the loss tends to 0 and the norm of w grows like log t. {_rate(instance)}".strip()
        )
    if instance.regime == "critical":
        return f"eps equals {margin}: the loss stays positive, and w may grow without bound."
    if instance.regime == "undecided":
        return f"eps is too close to {margin} to tell which is larger."
    cause = f"eps is above {margin}" if instance.regime == "above" else "The data are not linearly separable"
    if not instance.eps:
        return f"{cause}: the loss stays positive, and w converges unless some direction gains and loses nowhere."
    if instance.origin_is_minimiser:
        return f"{cause}, and eps is at least the norm of the mean point: w = 0 minimises the loss."
    return f"{cause}: w converges to a minimiser of the loss, which is not 0."


def _rate(instance: Instance) -> str:
    if instance.p != 2:
        return "Its direction need not tend to the SVM's." if instance.eps else ""
    try:
        rate = dynamics.asymptotics(instance)
    except InputError:
        return "Its direction tends to the SVM's."
    if rate.constant == 0:
        return "It lies on the line of the SVM's direction."
    constant = "a constant" if rate.constant is None else f"{rate.constant:.6g}"
    law = {
        "offset": f"{constant} / log t",
        "flat": f"(log t)^{rate.exponent:.6g}, or faster",
        "unattained": f"{constant} * log log t / log t",
        "power": f"t^{rate.exponent:.6g}, or faster",
    }[rate.kind]
    return f"Its gap to the SVM's direction falls like {law}."


def _listed(items: list[Any], most: int = 12) -> str:
    return ", ".join(map(str, items[:most])) + (f", ... ({len(items)} in all)" if len(items) > most else "")


def as_text(summary: Summary) -> str:
    svm, state = summary["svm"], summary["flow"]
    rows = [
        ("regime", summary["summary"]),
        ("data", f"N = {summary['points']}, d = {summary['dimension']}"),
        ("training", f"{summary['loss']} loss, eps = {summary['eps']}, p = {summary['p']}"),
    ]
    for name, why in summary.get("dropped", {}).items():
        rows.insert(2, ("dropped", f"the column {plain(name)}, which {why}"))
    if svm["separable"]:
        margin = svm["margin"] if len(svm["margin"]) <= 20 else svm["margin_decimal"]
        rows.append(("SVM", f"margin {margin}, support rows {_listed(svm['support'])}"))
    else:
        rows.append(("SVM", f"none: 0 is a convex combination of rows {_listed(list(svm['multipliers']))}"))
    if "steps" in state:
        rows.append(("after", f"{state['steps']} steps of size {state['step']}"))
    else:
        rows.append(("at", f"log t = {float(state['log_time']):.8g}" if state["log_time"] else "t = 0"))
    rows.append(("w", ", ".join(state["w"])))
    names = [name for name in ("norm", "margin", "gap", "log_loss") if state[name] is not None]
    rows += [(name.replace("_", " "), mpmath.nstr(mpmath.mpf(state[name]), FLOAT_DIGITS)) for name in names]
    if "radius" in state:
        rows.append(("radius", f"{state['radius']}, proved" if state["radius"] else f"none: {state['no_radius']}"))
    if "error" in state and not state.get("radius"):
        rows.append(("error", f"about {state['error']}, by estimate"))
    indent = " " * 10
    return "\n".join(
        textwrap.fill(text, 100, initial_indent=f"{name:10}", subsequent_indent=indent, break_long_words=False)
        for name, text in rows
    )
