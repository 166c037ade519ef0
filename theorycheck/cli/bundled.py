"""The commands on the results of casebooks."""

import json
from contextlib import suppress
from typing import Annotated

import typer

from theorycheck.cli.options import Cluster, Json, KeepIndex, Output, Work, grouped
from theorycheck.errors import InputError
from theorycheck.readers import casebook


@grouped
def everything(output: Output, work: Work, cluster: Cluster = None) -> None:
    """Check every bundled result, and say which rest on a broken step."""
    from theorycheck.cli.outcomes import checked, finish

    books = casebook.casebooks()
    items = [book.finding(id) for book in books for id in book.results]
    raise typer.Exit(finish(*checked(items, work.settings(cluster=cluster)), output, books=books))


@grouped
def result(
    context: typer.Context,
    *,
    data: Annotated[str | None, typer.Option(metavar="FILE", help="Run the numeric checker on these data.")] = None,
    eps: Annotated[str | None, typer.Option(metavar="E", help="The size of the attack, for --data.")] = None,
    keep_index: KeepIndex = False,
    output: Output,
    work: Work,
    cluster: Cluster = None,
) -> None:
    """Check this bundled result."""
    from theorycheck.cli.outcomes import checked, finish
    from theorycheck.language.elaborate import read
    from theorycheck.language.scope import Scope
    from theorycheck.logic.terms import rational

    size = None
    if eps is not None and ((size := rational(read(eps, Scope()))) is None or size < 0):
        raise InputError(f"--eps must be a rational number, at least 0, not {eps!r}")
    items = [casebook.find(context.info_name or "")]
    if data is not None:
        _say_what_is_dropped(data, keep_index)
    settings = work.settings(cluster=cluster, data=data, eps=size, keep_index=keep_index)
    raise typer.Exit(finish(*checked(items, settings), output))


def _say_what_is_dropped(data: str, keep_index: bool) -> None:
    from theorycheck.cli.outcomes import warn
    from theorycheck.dynamics import read_data

    with suppress(InputError):  # a checker says what is wrong, or reads the file in its own way
        for name, why in read_data(data, keep_index=keep_index).dropped.items():
            warn(f"note: dropped the column {name}, which {why}")


def listing(as_json: Json = False) -> None:
    """Name the bundled results. Each id is a command."""
    books = casebook.casebooks()
    if as_json:
        rows = [{"id": id, "title": title, "casebook": b.name} for b in books for id, (title, _) in b.results.items()]
        print(json.dumps({"format": 1, "results": rows}))
    for book in () if as_json else books:
        print(book.title)
        for id, (title, _) in book.results.items():
            print(f"  {id:<{max(map(len, book.results))}}  {title}")
