"""The pytest plugin. Pytest loads it in every project, so the toolkit is imported only once a claim file is found."""

from __future__ import annotations

from pathlib import Path

import pytest

PATTERNS = ["claims.toml", "claims_*.toml", "*_claims.toml"]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("theorycheck", "checking claim files and LaTeX papers")
    group.addoption("--theorycheck-seed", type=int, default=0, metavar="N", help="seed of the search (default: 0)")
    group.addoption("--theorycheck-timeout", type=float, metavar="SECONDS", help="for each claim (default: 30)")
    group.addoption("--theorycheck-strict", action="store_true", help="a claim without `expect` must be proved")
    parser.addini("theorycheck_files", "patterns of the .toml and .tex files to check", type="args", default=PATTERNS)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "theorycheck: a claim of a claim file, or a display of a paper")
    timeout = config.getoption("theorycheck_timeout")
    if timeout is not None and not timeout > 0:
        raise pytest.UsageError("--theorycheck-timeout must be a positive number of seconds")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    suffix = file_path.suffix.lower()
    if suffix not in (".toml", ".tex"):
        return None
    if not (
        parent.session.isinitpath(file_path) or any(map(file_path.match, parent.config.getini("theorycheck_files")))
    ):
        return None
    from theorycheck.plugin import collection

    if suffix == ".tex":
        return collection.Paper.from_parent(parent, path=file_path)
    return collection.ClaimFile.from_parent(parent, path=file_path) if collection.has_claims(file_path) else None
