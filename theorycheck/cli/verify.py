"""The command that rechecks saved results."""

import json
from typing import Annotated

import typer

from theorycheck.cli.options import Json


def verify(file: Annotated[str, typer.Argument(metavar="RESULTS.json")], as_json: Json = False) -> None:
    """Recheck saved --json output with the kernel alone."""
    from theorycheck.runner import saved
    from theorycheck.runner.result import FORMAT, walk
    from theorycheck.text import plain

    results = saved.restore(file)
    faults = list(map(saved.Verifier().faults, results))
    if as_json:
        pairs = zip(results, faults, strict=True)
        rows = [{"id": r.id, "verdict": r.verdict, "verified": not found, "faults": found} for r, found in pairs]
        print(json.dumps({"format": FORMAT, "results": rows}))
    elif any(faults):
        print("\n".join(plain(f"FAILED  {fault}") for found in faults for fault in found))
    else:
        verdicts = [member.verdict for entry in results for member in walk(entry)]
        open_ = sum(verdict in ("supported", "unknown") for verdict in verdicts)
        print(f"verified: {len(verdicts) - open_} rechecked, {open_} supported or unknown with nothing to recheck")
    raise typer.Exit(int(any(faults)))
