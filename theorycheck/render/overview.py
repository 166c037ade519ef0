"""For a terminal: which results rest on a broken step, and whether each numbered equation is accounted for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from theorycheck.runner.overview import Equation, Standing

_HEADINGS = {
    "survives": "Proved by another proof, though the printed one breaks or rests on one that does",
    "at risk": "Not proved, and the printed proof breaks or rests on one that does",
    "fails": "Failing, and resting on a broken step",
}


def standings(rows: Sequence[Standing]) -> Iterator[str]:
    for status, heading in _HEADINGS.items():
        chosen = [row for row in rows if row.status == status and (row.broken or row.inherited)]
        yield from ["", heading] * bool(chosen)
        for row in chosen:
            causes = [f"breaks at {row.broken[0]}" for _ in row.broken[:1]]
            causes += [f"rests on {', '.join(row.inherited)}"] * bool(row.inherited)
            yield f"  {row.id:<{max(len(r.id) for r in rows)}}  {'; '.join(causes)}"


def coverage(rows: Sequence[Equation]) -> Iterator[str]:
    groups: dict[str, list[int]] = {}
    for row in rows:
        groups.setdefault(row.verdict if row.role == "checked" else row.role, []).append(row.number)
    left_out = f"{len(groups['missing'])} left out" if "missing" in groups else "none left out"
    yield from ["", f"Equations 1 to {len(rows)}: {left_out}"]
    for name, numbers in sorted(groups.items()):
        yield f"  {name:<12} {' '.join(map(str, numbers))}"
