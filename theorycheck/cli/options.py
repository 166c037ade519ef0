"""Options that several commands share, in groups."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from theorycheck.errors import InputError

if TYPE_CHECKING:
    from theorycheck.runner.run import Settings

Json = Annotated[bool, Option("--json", help="Print one JSON object, which `verify` can recheck.")]
Strict = Annotated[bool, Option("--strict", help="Exit with 3 if a statement or step is short of proved.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="For each claim.  [default: 30; bundled: 300]")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Run the work on this Dask scheduler.")]
Root = Annotated[str | None, Option(metavar="DIR", help="Let a paper take files from anywhere in this folder.")]
KeepIndex = Annotated[bool, Option("--keep-index", help="Keep a column such as Id as a feature.")]
All = Annotated[bool, Option("--all", help="List every step of a paper, and what each proof was given.")]


@dataclass(frozen=True)
class Work:
    seed: Annotated[int | None, Option(metavar="N", help="Repeat a run exactly.")] = None
    timeout: Timeout = None
    jobs: Annotated[int | None, Option(metavar="N", help="Worker processes.  [default: the cores]")] = None
    digits: Annotated[int, Option(metavar="N", help="Digits of the numeric checkers.")] = 50
    no_cache: Annotated[bool, Option("--no-cache", help="Neither read nor write the store of certificates.")] = False

    def settings(self, **more: Any) -> "Settings":
        from theorycheck.runner.run import Settings

        return replace(Settings(self.seed, self.timeout, self.jobs, self.digits, cache=not self.no_cache), **more)


@dataclass(frozen=True)
class Output:
    as_json: Json = False
    format: Annotated[
        Literal["text", "json", "sarif", "github"] | None,
        Option(help="sarif and github annotate a pull request.  [default: text]"),
    ] = None
    strict: Strict = False

    def __post_init__(self) -> None:
        if self.as_json and self.format not in (None, "json"):
            raise InputError(f"--json does not go with --format {self.format}")


@dataclass(frozen=True)
class Lines:
    """The setting of a statement that is typed on the command line."""

    let: Annotated[list[str] | None, Option(metavar="TEXT", help='Declare names: "u, v: vector".')] = None
    assume: Annotated[list[str] | None, Option(metavar="TEXT", help='An assumption: "x > 0".')] = None
    define: Annotated[list[str] | None, Option(metavar="TEXT", help='A definition: "y = x^2".')] = None
    as_: Annotated[str | None, Option("--as", metavar="TEXT", help='For a rate: "t -> oo".')] = None
    find: Annotated[str | None, Option(metavar="TEXT", help='A constant to find: "least C", "greatest eta".')] = None


@dataclass(frozen=True)
class Sweeping:
    sweep: Annotated[str | None, Option(metavar="TEXT", help='Find the constant at each of "eta = 0..2".')] = None
    plot: Annotated[Path | None, Option(metavar="FILE", help="Draw the sweep into this .png or .svg file.")] = None

    def __post_init__(self) -> None:
        if self.plot and not (self.sweep and self.plot.suffix.lower() in (".png", ".svg")):
            raise InputError("--plot goes with --sweep, and takes the name of a .png or .svg file")


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the fields of each dataclass among the parameters as options, and the command gets the dataclass."""
    own = inspect.signature(command).parameters
    kinds: dict[str, Any] = {name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)}
    groups = {name: inspect.signature(kind).parameters for name, kind in kinds.items()}
    flat = [p.replace(kind=p.KEYWORD_ONLY) for name in own for p in groups.get(name, {name: own[name]}).values()]

    @wraps(command)
    def called(**values: Any) -> None:
        made = {name: kinds[name](*map(values.pop, keys)) for name, keys in groups.items()}
        command(**values, **made)

    called.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    called.__annotations__ = {p.name: p.annotation for p in flat}
    return called
