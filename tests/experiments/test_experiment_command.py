"""`theorycheck experiment`, on a casebook of the test's own."""

import csv
import json
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread
from typer.testing import CliRunner

from theorycheck import Casebook, Experiment, InputError, Observation, Plot
from theorycheck.cli import app


def toy(seed):
    plot = Plot("=1+1", x="<script>", y="$y", curves={"@a;=2": [(1, -0.5), (2, seed)]})
    return Experiment([plot], [Observation("It rises.", seed > 0, f"It ends at {seed}.")], ["As drawn."])


@pytest.fixture
def run(monkeypatch, tmp_path):
    book = Casebook("toys", "Toys", {}, experiments={"toy": ("A toy", "toys:toy"), "bad": ("No figure", "toys:bad")})
    monkeypatch.setitem(sys.modules, "toys", SimpleNamespace(toy=toy, bad=str))
    monkeypatch.setattr(sys.modules["theorycheck.cli.experiment"], "casebooks", lambda: [book])
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, ["experiment", *line.split()], catch_exceptions=False).stdout


def test_a_run_writes_figure_numbers_and_words(run, tmp_path):
    assert "did not   It rises." in run("toy --out .")
    output = json.loads(run("toy --out . --seed 2 --json"))
    assert output["observations"] == [{"claim": "It rises.", "came_out": True, "numbers": "It ends at 2."}]
    assert output["files"] == ["toy.png", "toy.csv", "toy.txt"] and imread("toy.png").std() > 0
    rows = list(csv.reader((tmp_path / "toy.csv").read_text("utf-8-sig").splitlines()))
    assert rows[1:] == [["'=1+1", "'@a;=2", "<script>", "$y", *xy] for xy in (("1.0", "-0.5"), ("2.0", "2.0"))]
    for name in output["files"]:
        file = tmp_path / name
        ours = file.read_bytes()
        file.write_bytes(ours[:50] + b"!" + ours[51:])
        with pytest.raises(InputError, match="was edited"):
            run("toy --out .")
        file.write_bytes(ours)


def test_labels_stay_text_in_svg(run):
    run("toy --format svg")
    assert {"<script>", "=1+1", "$y"} <= set(ElementTree.parse("experiments/toy.svg").getroot().itertext())


def test_listing_and_slips(run, tmp_path):
    assert run("").split()[:3] == ["toy", "A", "toy"]
    for line, message in [("toi", "did you mean toy"), ("bad", "returns no Experiment")]:
        with pytest.raises(InputError, match=message):
            run(line)
    assert not list(tmp_path.iterdir())
