"""`--sweep`: each claim with a constant to find becomes one claim for each value of a parameter."""

from __future__ import annotations

import json
from collections.abc import Sequence

from theorycheck.cli import outcomes
from theorycheck.cli.options import Output, Sweeping
from theorycheck.errors import InputError
from theorycheck.readers.claims import Claim
from theorycheck.render import output as files
from theorycheck.render import sweeps
from theorycheck.runner.run import Settings
from theorycheck.runner.sweeps import sweep
from theorycheck.text import plain


def swept(items: Sequence[object], asked: Sweeping, settings: Settings, output: Output) -> int:
    claims = [item for item in items if isinstance(item, Claim)]
    if not claims or output.format in ("sarif", "github"):
        raise InputError("--sweep is for claims, and prints text or --json")
    ranges = [sweep(claim, asked.sweep or "") for claim in [c for c in claims if c.find] or claims]
    files.refuse(filter(None, [asked.plot]), "--plot")
    results, interrupted = outcomes.checked([c for one in ranges for c in one.points.values() if c], settings)
    tables = [one.table(results) for one in ranges]
    if asked.plot:
        from theorycheck.render.formats import plots

        files.write({asked.plot: plots.sheet([*map(sweeps.plot, tables)], asked.plot.suffix[1:].lower(), "")})
    if output.as_json or output.format == "json":
        print(json.dumps(outcomes.saved(results) | {"sweeps": tables}))
    else:
        blocks = ([*[table["id"]] * (len(tables) > 1), *sweeps.table(table)] for table in tables)
        print("\n\n".join("\n".join(map(plain, block)) for block in blocks))
    return outcomes.status(results, output.strict, interrupted)
