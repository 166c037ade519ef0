"""Claims and results, typeset for a notebook."""

from __future__ import annotations

from theorycheck.errors import InputError
from theorycheck.language.claim import Claim
from theorycheck.render.content.findings import Findings
from theorycheck.render.content.lessons import heading
from theorycheck.render.content.statements import Subject, stated, subject
from theorycheck.render.document import Section
from theorycheck.render.formats.html import fragment
from theorycheck.render.typeset.latex import escaped, latex
from theorycheck.render.typeset.layout import layout
from theorycheck.runner.result import Result


def html(item: Claim | Result) -> str | None:
    """None for a claim that cannot be read, which a notebook then shows as text."""
    try:
        if isinstance(item, Claim):
            return fragment(stated(Subject(item.statement, item.labels)))
        return fragment([Section(heading(item), "result--", Findings(item).blocks(), item.verdict)])
    except InputError:
        return None


def formula(item: Claim | Result) -> str | None:
    """The assumptions above a line, and the conclusion below it."""
    verdict = "" if isinstance(item, Claim) else rf"\textbf{{{escaped(item.verdict)}}}\quad "
    if isinstance(item, Result) and item.claim is None:
        return f"${verdict}$ {escaped(heading(item))}"
    try:
        statement = item.statement if isinstance(item, Claim) else subject(item.claim or {}).statement
    except InputError:
        return None
    above = "".join(rf"{latex(layout(premise))} \\ " for premise in statement.premises)
    body = latex(layout(statement.conclusion))
    return rf"$\displaystyle {verdict}" + (
        rf"\begin{{array}}{{l}}{above}\hline {body}\end{{array}}$" if above else f"{body}$"
    )
