"""The commands that give verdicts on a user's statements, files and papers."""

from typing import TYPE_CHECKING, Annotated

import typer

from theorycheck.cli.options import All, Cluster, Lines, Output, Root, Sweeping, Work, grouped
from theorycheck.readers import casebook
from theorycheck.render.progress import progress

if TYPE_CHECKING:
    from theorycheck.readers.trees import Stamp

SEARCH_EFFORT = 5
_FILES = "A paper, as a .tex file, a folder or an archive; a .toml file; or a .py file, which is run."


@grouped
def claim(
    statement: Annotated[str, typer.Argument(metavar="STATEMENT", help='Such as "exp(x) >= 1 + x".')],
    lines: Lines,
    sweeping: Sweeping,
    output: Output,
    work: Work,
) -> None:
    """Check one statement, plain or in LaTeX. An undeclared name is real, unless its use shows it to be more."""
    from theorycheck.cli.outcomes import checked, finish
    from theorycheck.readers.claims import from_a_prompt

    typed = from_a_prompt(statement, **{key: value for key, value in vars(lines).items() if value is not None})
    if sweeping.sweep is not None:
        from theorycheck.cli.sweeping import swept

        raise typer.Exit(swept([typed], sweeping, work.settings(), output))
    raise typer.Exit(finish(*checked([typed], work.settings()), output))


@grouped
def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help=_FILES)],
    *,
    whole: All = False,
    root: Root = None,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved.")] = False,
    sweeping: Sweeping,
    output: Output,
    work: Work,
    cluster: Cluster = None,
) -> None:
    """Check a paper, or the claims in files."""
    from theorycheck.cli import outcomes, watching

    settings = work.settings(cluster=cluster)

    def once(seen: "dict[str, Stamp]") -> int:
        loaded = [outcomes.opened(file, root, seen) for file in files]
        if sweeping.sweep is not None:
            from theorycheck.cli.sweeping import swept

            return swept([item for one in loaded for item in one.items], sweeping, settings, output)
        results, interrupted = outcomes.checked([item for one in loaded for item in one.items], settings, warm=watch)
        outcomes.mark_left_out(results, loaded)
        homes = [file for file, one in zip(files, loaded, strict=True) for _ in one.items]
        return outcomes.finish(results, interrupted, output, whole=whole, files=homes)

    raise typer.Exit(watching.watch(files, once) if watch else once({}))


@grouped
def search(
    target: Annotated[str, typer.Argument(metavar="ID_OR_FILE")],
    *,
    rounds: Annotated[int, typer.Option(metavar="N", min=1, help="Seeds for each statement that stays open.")] = 3,
    whole: All = False,
    root: Root = None,
    output: Output,
    work: Work,
    cluster: Cluster = None,
) -> None:
    """Search longer for a counterexample to a bundled result, or to the claims in a file.

    After an interruption, the same command goes on where it stopped.
    """
    from theorycheck.cli.outcomes import finish, is_path, mark_left_out, opened, warn
    from theorycheck.readers.files import Loaded
    from theorycheck.runner.journal import Journal
    from theorycheck.runner.rounds import search as in_rounds

    own = is_path(target) and not any(target in book.results for book in casebook.casebooks())
    loaded = opened(target, root) if own else Loaded([casebook.find(target)])
    settings, journal = work.settings(effort=SEARCH_EFFORT, cluster=cluster), Journal()
    with progress(logged=True) as advance:
        results, interrupted = in_rounds(loaded.items, settings, rounds, advance, journal)
    mark_left_out(results, [loaded])
    if journal.resumed:
        warn(f"resumed an earlier search, which had finished {journal.resumed} of the jobs")
    if interrupted:
        warn("interrupted: the same command resumes this search")
    raise typer.Exit(finish(results, interrupted, output, whole=whole, files=[target] * len(results) * own))
