import json
import shlex
import sys
from pathlib import Path

import pytest

from theorycheck import cli


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """The exit status and the output of a command line, in a folder of its own."""
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = capsys.readouterr()
        return stop.value.code, printed.out + printed.err

    return run


@pytest.fixture
def checked(run):
    def checked(text, options=""):
        Path("p.tex").write_text(text, encoding="utf-8")
        status, printed = run(f"theorycheck check p.tex --json --seed 1 --jobs 1 {options}")
        return status, json.loads(printed)

    return checked
