"""Plots. Series differ in dash and marker as well as in colour, so they survive a greyscale print."""

from __future__ import annotations

import io
import math
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from theorycheck.text import plain

# In a page these stand for style variables, which follow the reader's light or dark theme.
INK, FAINT, SERIES = "#222222", "#dddddd", ("#1f5fa8", "#c2410c", "#15803d", "#7e22ce", "#a16207", "#0e7490")
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 3)))
_MARKERS = "osD^vX"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_STYLE: Any = {
    "font.size": 9.5,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    **dict.fromkeys(("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
}


def _columns(pairs: Sequence[Sequence[Any]], log: str) -> list[list[float]]:
    """A value that the axis cannot show becomes a gap."""

    def shown(value: Any, axis: str) -> float:
        number = math.nan if value is None else float(value)
        return number if abs(number) < 1e300 and (number > 0 or axis not in log) else math.nan

    return [[shown(pair[k], axis) for pair in pairs] for k, axis in enumerate("xy")]


def _tick(value: float, _: object = None) -> str:
    digits, _, exponent = (f"{value:.3g}" if value >= 0.01 else re.sub(r"\.?0*e", "e", f"{value:.2e}")).partition("e")
    power = f"10{str(int(exponent)).translate(_RAISED)}" if exponent else ""
    return (power if digits == "1" and power else "·".join(filter(None, (digits, power)))).replace("-", "−")


def _legend(plot: Mapping[str, Any]) -> tuple[list[str], int]:
    """The names of the series, and the number of columns that they fit in."""
    names = [textwrap.fill(plain(name), 50) for name in (*plot.get("curves", {}), *plot.get("points", {}))]
    return names, 2 if max(map(len, names), default=0) <= 22 else 1


def _height(plot: Mapping[str, Any]) -> float:
    names, columns = _legend(plot)
    return 2.9 + 0.2 * math.ceil(len(names) / columns)


def _panel(figure: Any, plot: Mapping[str, Any]) -> Any:
    from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

    log, curves, clouds = plot.get("log", ""), plot.get("curves", {}), plot.get("points", {})
    names, columns = _legend(plot)
    axes = figure.subplots()
    drawn = []
    for k, pairs in enumerate(curves.values()):
        drawn += axes.plot(*_columns(pairs, log), color=SERIES[k % 6], linestyle=_DASHES[k % 6], linewidth=1.6)
    for k, pairs in enumerate(clouds.values()):
        look: Any = {"markersize": 3, "alpha": 0.75} if len(pairs) > 30 else {"markersize": 5.5}
        colour = SERIES[(k + len(curves)) % 6]
        earlier = {tuple(pair) for cloud in list(clouds.values())[:k] for pair in cloud}
        if pairs and earlier.issuperset(map(tuple, pairs)):  # it singles out points that are drawn already
            drawn += axes.plot(*_columns(pairs, log), "o", color=INK, markersize=12, fillstyle="none")
            continue
        drawn += axes.plot(*_columns(pairs, log), _MARKERS[k % 6], color=colour, **look)
    for name, axis in zip("xy", (axes.xaxis, axes.yaxis), strict=True):
        axis.set_label_text(textwrap.fill(plain(plot.get(name, "")), 56 if name == "x" else 32))
        if name in log:
            getattr(axes, f"set_{name}scale")("log")
            low, high = axis.get_view_interval()
            narrow = high < 30 * low
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if narrow else (1,), numticks=7))
            axis.set_major_formatter(FuncFormatter(_tick))
            axis.set_minor_formatter(FuncFormatter(_tick) if high < 3 * low else NullFormatter())
    if plot.get("equal"):
        axes.set_aspect("equal", adjustable="datalim")
    axes.grid(color=FAINT, linewidth=0.5)
    if names and names != [plot.get("y")]:
        figure.legend(drawn, names, loc="outside lower center", ncols=columns)
    return axes


@contextmanager
def _figure(width: float, height: float, salt: str = "") -> Iterator[Any]:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context({**_STYLE, "svg.hashsalt": salt}), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of glyphs that the font lacks, and of empty axes
        yield Figure(figsize=(width, height), layout="constrained")


def _saved(figure: Any, kind: str, **options: Any) -> bytes:
    out = io.BytesIO()
    undated = dict.fromkeys({"svg": ("Date", "Creator", "Format", "Type"), "pdf": ("CreationDate",)}.get(kind, ()))
    figure.savefig(out, format=kind, metadata=undated, **options)
    return out.getvalue()


def _draw(plot: Mapping[str, Any], kind: str, salt: str) -> bytes:
    with _figure(4.6, _height(plot), salt) as figure:
        _panel(figure, plot)
        return _saved(figure, kind, transparent=True)


def sheet(plots: Sequence[Mapping[str, Any]], kind: str, title: str) -> bytes:
    """A file of its own, "png", "svg" or "pdf", with the plots in rows of three under their titles."""
    columns = 2 if len(plots) == 4 else max(1, min(len(plots), 3))
    rows = max(1, math.ceil(len(plots) / columns))
    with _figure(4.6 * columns, 0.4 + rows * (0.4 + max(map(_height, plots), default=0))) as figure:
        figure.suptitle(textwrap.fill(plain(title), 44 * columns), fontsize=12)
        for part, plot in zip(figure.subfigures(rows, columns, squeeze=False).flat, plots, strict=False):
            _panel(part, plot).set_title(textwrap.fill(plain(plot["title"]), 46), fontsize=10.5)
        return _saved(figure, kind, dpi=130)


def pdf(plot: Mapping[str, Any]) -> bytes:
    return _draw(plot, "pdf", "")


def svg(plot: Mapping[str, Any], salt: str) -> str:
    """An element for a page. `salt` keeps its ids apart from those of the page's other plots."""
    drawing = _draw(plot, "svg", salt).decode()
    colours = {INK: "ink", FAINT: "rule", **{colour: f"series{k}" for k, colour in enumerate(SERIES)}}

    def themed(tag: re.Match[str]) -> str:
        bare = re.sub(r'^<g id="[^"]*"', "<g", tag[0])
        return re.sub(r"(?<=: )#[0-9a-f]{6}", lambda found: f"var(--{colours.get(found[0], 'ink')})", bare)

    drawing = re.sub(r"<style.*?</style>", "", drawing[drawing.index("<svg") :], count=1, flags=re.DOTALL)
    return re.sub(r"<[^>]*>", themed, drawing)
