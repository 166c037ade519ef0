"""Data files and `theorycheck flow`."""

import json
from fractions import Fraction
from xml.etree import ElementTree

import mpmath
import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.svm import SVC
from typer.testing import CliRunner

from theorycheck.cli import app
from theorycheck.dynamics import Data, Instance, read_data
from theorycheck.errors import InputError
from theorycheck.render import training

EXPECTED = Data([["3/2", 1], [-1, "9/4"]], [1, -1])


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "points.csv").write_text(text, encoding="utf-8")
        return str(tmp_path / "points.csv")

    return save


def run(*arguments):
    return CliRunner().invoke(app, ["flow", *arguments], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    "text",
    [
        "1.5,1,1\n-1,2.25,-1\n",
        "\ufeffa,b,y\r\n3/2,1,1\r\n\r\n,,\r\n-1,9/4,0\r\n",
        "My points;;\n\na;b;Label\n1,5;1;yes\n−1;2,25;no\n",
        "class\ta\tb\npos\t1.5\t1\nneg\t-1\t225e-2\n",
        "# y a b\n1 1.5  1\n-1   -1 2.25\n",
        ",a,b,target\n0,1.5,1,True\n1,-1,2.25,False\n",
        '"a","b","y",\n"1,5","1","+1",\n"-1","2,25","-1",\n',
    ],
)
def test_text_as_people_save_it(saved, text):
    assert read_data(saved(text)) == EXPECTED


def test_a_label_is_one_word_however_it_is_composed(saved):
    assert read_data(saved("1,caf\u00e9\n2,cafe\u0301\n3,tea\n")).labels.tolist() == [-1, -1, 1]


def test_numpy_files(tmp_path):
    np.save(tmp_path / "a.npy", [[1.5, 1, 1], [-1, 2.25, 0]])
    np.savez(tmp_path / "b.npz", X=[[1.5, 1], [-1, 2.25]], y=["yes", "no"])
    assert read_data(tmp_path / "a.npy") == read_data(tmp_path / "b.npz") == EXPECTED
    np.save(tmp_path / "c.npy", np.array([{}], object))
    with pytest.raises(InputError, match="plain arrays"):
        read_data(tmp_path / "c.npy")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of numbers"),
        ("1,2,1\n3,1\n", "line 2: 2 values, but line 1 has 3"),
        ("a,b,y\n1,NaN,1\n", "line 2, column 2: 'NaN' is not a finite number"),
        ("1,,1\n1,2,1\n", "line 1, column 2: the value is missing"),
        ("1;1,234;1\n2;3;0\n", "decimals or thousands"),
        ("a,b,y\n#DIV/0!,2,1\n1,2,0\n", "line 2, column 1: '#DIV/0!'"),
        ("a,note,b\n1,seen,1\n2,new,0\n", "column 2 holds no numbers"),
        ("1,a\n2,b\n3,c\n", "line 3: a third label"),
        ("x,y,label\n1,2,1\n", "columns 2 and 3 could both be the label"),
        ("0,1,2\n1,2,1\n3,4,1\n", "header"),
    ],
)
def test_a_bad_file_names_its_cause(saved, text, message):
    with pytest.raises(InputError, match=f"points.csv: .*{message}"):
        read_data(saved(text))


def test_the_radius_is_about_the_printed_w(saved):
    options = "--folded --eps 1 --loss exp --time 1e100 --digits 25 --certify --json"
    output = json.loads(run(saved("3,4\n"), *options.split()))
    assert (output["svm"]["w"], output["svm"]["margin"], output["svm"]["support"]) == (["3/25", "4/25"], "5", [1])
    with mpmath.workdps(50):
        rho = mpmath.log(1 + 16 * mpmath.mpf(10) ** 100) / 4
        distance = mpmath.norm([mpmath.mpf(v) - k * rho / 5 for v, k in zip(output["flow"]["w"], (3, 4), strict=True)])
        assert distance <= mpmath.mpf(output["flow"]["radius"]) < 1e-23


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--eps 1/2", "0.115525 / log t"),
        ("--eps 1 --time 100", "equals the margin"),
        ("--eps 1.1 --gd 0.1 --steps 5", "converges to a minimiser"),
        ("--eps 2 --p inf", "w = 0 minimises"),
    ],
)
def test_the_regime_in_words(saved, options, words):
    assert words in " ".join(run(saved("1,1\n1,-2\n"), "--folded", *options.split()).split())


@pytest.mark.parametrize(("options", "axis"), [("--log-time 1000", "log(1 + t)"), ("--gd 0.1 --steps 50", "step")])
def test_a_plot_leaves_the_summary_alone(saved, tmp_path, options, axis):
    arguments = [saved("1,1\n1,-2\n"), "--folded", "--eps", "1/2", *options.split()]
    assert run(*arguments, "--plot", str(tmp_path / "w.svg")) == run(*arguments)
    assert {"Norm", "Margin", axis} <= set(ElementTree.parse(tmp_path / "w.svg").getroot().itertext())


def test_what_a_plot_draws():
    norm, margin, gap = training.of_flow(Instance([[3, 4]], 1, "exp", [0, 1]), 1000, 8)
    assert norm["curves"]["‖w‖"][-1] == pytest.approx((1000, 250), rel=1e-2)
    assert margin["curves"]["the SVM's margin"][0][1] == 5 and gap["log"] == "xy"
    assert [panel["title"] for panel in training.of_flow(Instance([[1], [-1]]), 3, 8)] == ["Norm"]


def test_iris_has_the_margin_that_scikit_learn_finds(saved):
    x, y = (part[:100] for part in load_iris(return_X_y=True))
    text = "\n".join(",".join(map(str, [*row, label])) for row, label in zip(x, y, strict=True))
    output = json.loads(run(saved(text), "--eps", "0.1", "--json"))
    # With every point mirrored, the best bias is 0.
    theirs = SVC(kernel="linear", C=1e6, tol=1e-9).fit(np.vstack([x, -x]), np.r_[y, 1 - y]).coef_[0]
    assert [float(Fraction(v)) for v in output["svm"]["w"]] == pytest.approx(theirs, abs=1e-3)
    assert float(output["flow"]["margin"]) == pytest.approx(1 / np.linalg.norm(theirs), rel=1e-2)


def test_breast_cancer_has_a_tiny_margin_that_the_flow_finds(saved):
    x, y = (part[:50] for part in load_breast_cancer(return_X_y=True))
    text = "\n".join(",".join(map(str, [*row, label])) for row, label in zip(x[:, :10], y, strict=True))
    output = json.loads(run(saved(text), "--log-time", "1e4", "--json"))
    margin = float(output["svm"]["margin_decimal"])
    assert margin < 1e-5 * x.max() and float(output["flow"]["margin"]) == pytest.approx(margin, rel=1e-3)
