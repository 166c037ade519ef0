"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import sys

import typer

from theorycheck.cli.flow import flow
from theorycheck.errors import InputError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(flow)


@app.callback()
def _root() -> None:
    """A referee for machine-learning theory."""


def main() -> None:
    try:
        app(prog_name="theorycheck")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
