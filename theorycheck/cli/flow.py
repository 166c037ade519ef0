"""`theorycheck flow`: the gradient flow, or gradient descent, on a user's data."""

import json
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from time import monotonic
from typing import Annotated, Any

import typer

from theorycheck.cli.options import KeepIndex
from theorycheck.errors import InputError


def flow(
    data: Annotated[str, typer.Argument(help="A CSV, TSV, .npy or .npz file with one row for each point.")],
    eps: Annotated[str, typer.Option(help="The attack's radius, such as 1/2.")] = "0",
    loss: Annotated[str, typer.Option(help="exp or logistic.")] = "logistic",
    p: Annotated[str, typer.Option("--p", help="The attack's norm, from 1 to inf.")] = "2",
    start: Annotated[str | None, typer.Option(help="w(0), such as 1,0. The default is 0.")] = None,
    time: Annotated[str | None, typer.Option(help="The time t. The default is 1e100.")] = None,
    log_time: Annotated[str | None, typer.Option(help="log t, instead of --time.")] = None,
    digits: Annotated[int | None, typer.Option(help="Digits of w. The default is floats.")] = None,
    certify: Annotated[bool, typer.Option("--certify", help="Prove a bound on the error of the printed w.")] = False,
    gd: Annotated[str | None, typer.Option(help="Run gradient descent with this step, instead of the flow.")] = None,
    steps: Annotated[int | None, typer.Option(help="The number of steps of --gd.")] = None,
    label: Annotated[str | None, typer.Option(help="The name or number of the label's column.")] = None,
    folded: Annotated[bool, typer.Option("--folded", help="There is no label: rows are already y*x.")] = False,
    header: Annotated[bool, typer.Option("--header", help="The first row is a header, though of numbers.")] = False,
    keep_index: KeepIndex = False,
    plot: Annotated[Path | None, typer.Option(help="Draw norm, margin and gap over time: .png, .svg or .pdf.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Run adversarial training on your data: the exact SVM, the regime, and w at a given time."""
    if (gd is None) != (steps is None):
        raise InputError("--gd STEP and --steps K go together")
    if time is not None and log_time is not None:
        raise InputError("give --time or --log-time, not both")
    if gd is not None and (certify or time is not None or log_time is not None):
        raise InputError("--gd runs for --steps; it takes no --time, --log-time or --certify")
    if plot is not None and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"--plot needs a file that ends in .png, .svg or .pdf, not {plot}")
    if time is None and log_time is None:
        time = "1e100"

    def stages() -> Iterator[Any]:
        """What it is about to do, and at last the summary with its plot."""
        from theorycheck.dynamics import Instance, gradient_descent, read_data
        from theorycheck.render import flow as render
        from theorycheck.render import training

        yield "reading the data"
        points = read_data(data, label=label, folded=folded, header=header, keep_index=keep_index)
        instance = Instance(points, eps, loss, None if start is None else start.split(","), p)
        yield f"solving the SVM of {points.n} points in {points.d} dimensions"
        instance.svm  # noqa: B018
        yield "following the flow" if gd is None else "running gradient descent"
        if gd is not None and steps is not None:
            counts = training.recorded_steps(steps) if plot else [steps]
            iterates = gradient_descent(instance, gd, counts, digits=digits)
            summary = render.descent_summary(instance, gd, steps, iterates[-1], digits)
            panels = training.of_descent(instance, counts, iterates) if plot else []
        else:
            summary = render.flow_summary(instance, log_time, time, digits, certify)
            end = float(summary["flow"]["log_time"] or "-inf")
            panels = training.of_flow(instance, end, render.FLOAT_DIGITS) if plot else []
        drawn = {}
        if plot:
            from theorycheck.render.formats import plots

            title = f"{Path(data).name}: {loss} loss, ε = {eps}, p = {p}"
            drawn[plot] = plots.sheet(panels, plot.suffix[1:].lower(), title)
        yield json.dumps(summary) if as_json else render.as_text(summary), drawn

    from theorycheck.render import output

    output.refuse([plot] if plot else [], "--plot")
    text, files = _apart(stages)
    output.write(files)
    print(text)


def _apart(stages: Callable[[], Iterator[Any]]) -> Any:
    """In a worker, which Ctrl-C can stop in the middle of compiled code."""
    from theorycheck.render.progress import status
    from theorycheck.runner import workers

    job, begun = workers.Job("flow", stages, math.inf), monotonic()
    with status(logged=True) as write:

        def advance(*_: object) -> None:
            if isinstance(job.report, str):
                write(f"{job.report}, {monotonic() - begun:.0f} s")

        workers.run([job], 1, lambda: None, advance)
    if job.error or job.cause:
        raise job.error or RuntimeError(f"the flow {job.fault}")
    return job.report
