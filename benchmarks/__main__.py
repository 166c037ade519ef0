"""Print the table of speeds; with --write, put it in docs/performance.md."""

import argparse
import importlib
import re
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.contests import CONTESTS, Row

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
HEAD = "| work | beside | ours | theirs | ratio | target | met | check |\n|---|---|---|---|---|---|---|---|"


def line(row: Row) -> str:
    speed = row.theirs / row.ours
    if row.target >= 1:
        ratio, target = f"{speed:.1f}× as fast", f"{row.target:g}×"
    else:
        ratio, target = f"{1 / speed:.1f}× the cost", f"at most {1 / row.target:g}×"
    figures = [f"{value:.3g} {row.unit}" for value in (row.ours, row.theirs)]
    met = "yes" if speed >= row.target else "no"
    return f"| {' | '.join([row.work, row.beside, *figures, ratio, target, met, row.note])} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("contests", nargs="*", help=f"some of {', '.join(CONTESTS)}; by default all")
    parser.add_argument("--write", action="store_true", help="run all, and replace the table in docs/performance.md")
    options = parser.parse_args()
    if set(options.contests) - set(CONTESTS) or (options.write and options.contests):
        parser.error(f"name some of {', '.join(CONTESTS)}, or use --write alone")
    # Nobody's imports are timed.
    importlib.import_module("scipy.optimize")
    lines = [HEAD]
    print(HEAD)
    with threadpool_limits(1):
        for name in options.contests or CONTESTS:
            for row in CONTESTS[name]():
                lines.append(line(row))
                print(lines[-1], flush=True)
    if options.write:
        page = PAGE.read_text(encoding="utf-8")
        PAGE.write_text(re.sub(r"(?m)^\| work \|.*(\n\|.*)*", "\n".join(lines), page, count=1), encoding="utf-8")


if __name__ == "__main__":
    main()
