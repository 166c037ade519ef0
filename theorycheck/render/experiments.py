"""An experiment as a figure, a table of its numbers, and a summary in words."""

import csv
import io
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from theorycheck.readers.casebook import Experiment, Plot
from theorycheck.render import output
from theorycheck.render.formats import plots
from theorycheck.text import plain

Summary = dict[str, Any]


def summary(id: str, title: str, seed: int, found: Experiment) -> Summary:
    observations = [{"claim": o.claim, "came_out": bool(o.came_out), "numbers": o.numbers} for o in found.observations]
    head = {"format": 1, "id": id, "title": title, "seed": seed}
    return head | {"observations": observations, "readings": list(found.readings)}


def as_text(summary: Summary) -> str:
    def wrapped(label: str, text: str, indent: int) -> str:
        return textwrap.fill(plain(text), 100, initial_indent=label.ljust(indent), subsequent_indent=" " * indent)

    lines = [plain(f"{summary['id']}: {summary['title']} (seed {summary['seed']})")]
    for seen in summary["observations"]:
        verdict = "came out" if seen["came_out"] else "did not"
        lines += ["", wrapped(verdict, seen["claim"], 10), wrapped("", seen["numbers"], 10)]
    if summary["readings"]:
        lines += ["", "Readings", *(wrapped("-", reading, 2) for reading in summary["readings"])]
    return "\n".join(lines)


def _cell(text: str) -> str:
    """A spreadsheet would run text that begins like a formula; an apostrophe keeps it text."""
    text = plain(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def table(panels: Sequence[Plot]) -> str:
    """One row for each point that is drawn."""
    out = io.StringIO()
    # Quotes keep a cell whole in a spreadsheet that splits at semicolons.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(["panel", "series", "x_name", "y_name", "x", "y"])
    for panel in panels:
        for name, pairs in (*panel.curves.items(), *panel.points.items()):
            words = [_cell(text) for text in (panel.title, name, panel.x, panel.y)]
            writer.writerows([*words, float(x), float(y)] for x, y in pairs)
    return out.getvalue()


def files(summary: Summary, found: Experiment, figure: Path, numbers: Path, words: Path) -> dict[Path, str | bytes]:
    rows = table(found.panels).encode("utf-8-sig", "replace")  # without the mark, Excel garbles ε
    return {
        figure: plots.sheet([vars(panel) for panel in found.panels], figure.suffix[1:], summary["title"]),
        numbers: rows,
        words: f"{as_text(summary)}\n\n{output.voucher(numbers, rows)}",
    }
