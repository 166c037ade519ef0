import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from dataclasses import replace

import pytest

from theorycheck import InputError, Trial, cli
from theorycheck.cli.init import init


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_commands_of_its_readme_work(tmp_path, monkeypatch, capsys):
    def theorycheck(*arguments):
        monkeypatch.setattr(sys, "argv", ["theorycheck", *arguments])
        with pytest.raises(SystemExit, match="0"):
            cli.main()
        return capsys.readouterr().out

    def python(_, module, *arguments):
        if module == "pip":
            return install()
        env = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
        env |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "-p theorycheck"}
        return subprocess.run(
            [sys.executable, "-m", module, *arguments], env=env, capture_output=True, text=True
        ).stdout

    def install():
        """What an editable install leaves behind, without a download or a change to this environment."""
        project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        (info := folder / "my_paper_casebook-0.1.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
        [(group, entries)] = project["entry-points"].items()
        (info / "entry_points.txt").write_text(f"[{group}]\n" + "".join(f"{k} = {v}\n" for k, v in entries.items()))
        monkeypatch.syspath_prepend(folder)

    theorycheck("init", str(folder := tmp_path / "My Paper"))
    monkeypatch.chdir(folder)
    monkeypatch.setenv("THEORYCHECK_CACHE", str(tmp_path / "cache"))
    lines = "".join(re.findall(r"```sh\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)).splitlines()
    programs = {"theorycheck": theorycheck, "python": python}
    claims, tests, _, command = (programs[first](*rest) for first, *rest in map(shlex.split, lines))
    assert claims.startswith("proved") and "= 2 passed in" in tests
    assert command.split()[:2] == ["proved", "my-paper-margin-bound"] and "no violations" in command


def test_its_checker_exposes_a_false_claim_and_reads_data(tmp_path):
    init(str(tmp_path / "a"))
    finding = runpy.run_path(str(tmp_path / "a/a_casebook/margin_bound.py"))["FINDING"]
    assert finding.checker(Trial(replace(finding.claim, show=finding.claim.show + " + 2"))).violations
    (tmp_path / "points.csv").write_text("2,1,1\n-1,1,-1\n")
    evidence = finding.checker(Trial(finding.claim, data=str(tmp_path / "points.csv")))
    assert (evidence.cases, evidence.violations) == (3, [])


@pytest.mark.parametrize("taken", ["README.md", "tests", ".github"])
def test_nothing_is_overwritten_or_half_written(tmp_path, taken):
    (tmp_path / taken).write_text("mine")
    before = tree(tmp_path)
    with pytest.raises(InputError, match="nothing was written"):
        init(str(tmp_path))
    assert tree(tmp_path) == before


@pytest.mark.parametrize(
    ("folder", "name"), [("2025 Müller's", "paper-2025-muller-s"), ("论文", "paper"), ("json", "json")]
)
def test_any_folder_gives_a_usable_name(tmp_path, monkeypatch, folder, name):
    (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / folder)
    init()
    with open("pyproject.toml", "rb") as file:
        [package] = tomllib.load(file)["tool"]["setuptools"]["packages"]
    assert package.isidentifier()
    assert list(runpy.run_path(f"{package}/__init__.py")["CASEBOOK"].results) == [f"{name}-margin-bound"]


def test_nothing_installs_theorycheck_by_its_bare_name(tmp_path):
    init(str(tmp_path))
    assert tomllib.loads((tmp_path / "pyproject.toml").read_text())["project"]["dependencies"] == []
    [install] = re.findall(
        r"run: python -m (pip install .*)", (tmp_path / ".github/workflows/theorycheck.yml").read_text()
    )

    def expanded(source):
        env = {**os.environ, "THEORYCHECK_SOURCE": source}
        return subprocess.run(["sh", "-c", f"echo {install}"], env=env, capture_output=True, text=True)

    assert expanded("../clone").stdout == "pip install ../clone pytest\n"
    assert expanded("").returncode and "fill it in" in expanded("").stderr
