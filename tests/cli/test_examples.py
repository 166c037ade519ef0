"""The examples of the README and of the manual of written proofs."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from theorycheck import cli, verify

ROOT = Path(__file__).parents[2]
PAGES = ("README.md", "docs/constants.md", "docs/typing.md")


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL))


@pytest.fixture
def printed(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", shlex.split(line))
        with pytest.raises(SystemExit):
            cli.main()
        return capsys.readouterr().out

    return run


def test_the_readme_shows_how_each_output_begins(printed):
    examples = re.findall(
        r"^\$ (.*)\n((?:[^$].*\n)+)", "".join(blocks(page, "console") for page in PAGES), re.MULTILINE
    )
    assert examples
    for line, shown in examples:
        assert printed(line).split()[: len(shown.split())] == shown.split()


def test_the_documented_proofs_are_followed(printed):
    Path("a.toml").write_text(text := blocks("docs/proofs.md", "toml"), encoding="utf-8")
    saved = json.loads(printed("theorycheck check a.toml --json --seed 1"))
    assert [result["verdict"] for result in saved["results"]] == re.findall(r'expect = "(\w+)"', text) != []
    assert verify(saved) == []
