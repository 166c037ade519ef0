"""The command line. Commands import what they need when they run, so that `--help` answers at once."""

import atexit
import gc
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from theorycheck.cli import bundled, checks, documents, endings
from theorycheck.cli.experiment import experiment
from theorycheck.cli.flow import flow
from theorycheck.cli.init import init
from theorycheck.cli.verify import verify
from theorycheck.readers import casebook


class _Commands(TyperGroup):
    """The id of each bundled result is a command too."""

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in self.commands or cmd_name.startswith("-"):
            return self.commands.get(cmd_name)
        casebook.find(cmd_name, also=list(self.commands))
        one = typer.Typer(add_completion=False, rich_markup_mode=None)
        one.command(cmd_name)(bundled.result)
        return typer.main.get_command(one)


app = typer.Typer(
    cls=_Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)


@app.callback()
def _root() -> None:
    """A referee for machine-learning theory.

    `theorycheck lemma4` checks one bundled result; `list` names them.
    """


app.command(context_settings={"ignore_unknown_options": True})(checks.claim)  # a statement may begin with a minus
app.command()(checks.check)
app.command()(checks.search)
app.command()(verify)
app.command("list")(bundled.listing)
app.command("all")(bundled.everything)
app.command()(documents.report)
app.command(context_settings={"ignore_unknown_options": True})(documents.explain)
app.command()(flow)
app.command()(init)
app.command()(experiment)


def _command() -> None:
    if sys.argv[1:] == ["list"]:  # Typer loads its converters to read options, which is a third of this command
        bundled.listing()
    else:
        app(prog_name="theorycheck")


def main() -> None:
    gc.set_threshold(200_000)  # what a command imports and reads, it keeps
    atexit.register(gc.freeze)  # or Python looks through all of it for garbage as it exits
    endings.run(_command)
