"""A page as one HTML file that needs nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from theorycheck.render.document import MARKS, Block, Page
from theorycheck.render.formats import graph, plots
from theorycheck.render.typeset.mathml import mathml
from theorycheck.text import plain


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("theorycheck.render.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    environment.globals |= {"marks": MARKS, "drawings": graph.drawings, "node_height": graph.HEIGHT}
    environment.filters |= {
        "kind": lambda item: type(item).__name__,
        "mathml": lambda row, display: Markup(mathml(row, display)),
    }
    return environment


def _render(template: str, **values: Any) -> str:
    numbers = count()

    def svg(plot: Any) -> Markup:
        return Markup(plots.svg(plot, f"plot{next(numbers)}"))

    return _environment().get_template(template).render(svg=svg, **values)


def html(page: Page) -> str:
    return _render("page.html", page=page)


def fragment(blocks: Sequence[Block]) -> str:
    """For a notebook. Its styles reach nothing outside it."""
    return _render("fragment.html", content=blocks)
