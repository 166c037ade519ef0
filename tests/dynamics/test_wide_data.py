"""Data with more coordinates than points, and files with an index column or in another encoding."""

import json

import numpy as np
import pytest
from flint import fmpq_mat
from scipy.integrate import solve_ivp

from theorycheck import InputError, cli
from theorycheck.dynamics import Instance, arithmetic, asymptotics, certify, flow, objective, read_data, separation


def wide(n, d, seed=0):
    return np.random.default_rng(seed).integers(-9, 10, (n, d))


@pytest.mark.parametrize("eps", [0, 1, 30])
def test_a_flow_in_the_span_of_wide_data_is_that_in_the_whole_space(eps):
    points, start = wide(6, 40), wide(1, 40, 1)[0] / 100
    instance = Instance(np.vstack([points, -points[:1]]) if eps == 1 else points, eps, start=start)
    theirs = solve_ivp(lambda _, w: -objective(instance, w).gradient, (0, 0.01), start, rtol=1e-11, atol=1e-13)
    assert np.abs(flow(instance, times="1/100").w[0] - theirs.y[:, -1]).max() < 1e-8


def test_wide_data_can_be_certified():
    instance = Instance(wide(3, 20), 1)
    ball = certify(instance, 10, digits=15)
    assert ball.radius < 1e-14 and np.allclose(np.array(ball.w, float), flow(instance, 10).w[0], atol=1e-8)


@pytest.mark.parametrize("copies", [0, 2])
def test_the_rate_on_generic_data_needs_no_null_space_and_agrees_with_the_long_way(monkeypatch, copies):
    points = wide(7, 12)
    instance = Instance(np.vstack([points, points[:copies]]), 1)
    slow = asymptotics(instance, digits=15)
    monkeypatch.setattr(separation, "null_space", None)
    quick = asymptotics(instance)
    assert quick.kind == slow.kind == "offset" and quick.limit == pytest.approx(float(slow.limit), abs=1e-9)
    assert np.allclose(quick.h_star, np.array(slow.h_star, float), atol=1e-9)


def test_a_rank_is_exact_even_where_the_prime_divides_a_minor():
    rows = wide(20, 30).tolist()
    twin = [rows[0][0] + arithmetic._PRIME, *rows[0][1:]]
    assert [arithmetic.rank(fmpq_mat([*rows, last])) for last in (rows[0], twin)] == [20, 21]


ROWS = [("3", "1", "1"), ("-1", "2", "-1"), ("2", "2", "1")]


def saved(folder, name, values, encoding="utf-8", sign=","):
    lines = [(name, "größe", "b", "y"), *((value, *row) for value, row in zip(values, ROWS, strict=True))]
    (folder / "points.csv").write_bytes("\r\n".join(map(sign.join, lines)).encode(encoding))
    return folder / "points.csv"


@pytest.mark.parametrize(
    ("name", "values", "dropped"),
    [("Id", "123", True), ("index", "012", True), ("ID", "312", True), ("Id", "112", False), ("age", "123", False)],
)
def test_a_column_that_counts_the_rows_is_no_feature(tmp_path, name, values, dropped):
    data = read_data(saved(tmp_path, name, values))
    assert (data.d, tuple(data.dropped)) == ((2, (name,)) if dropped else (3, ()))
    assert read_data(tmp_path / "points.csv", keep_index=True).d == 3


def test_a_column_of_words_is_dropped_only_where_it_cannot_be_the_label(tmp_path):
    assert read_data(saved(tmp_path, "note", "abc")).dropped == {"note": "holds no numbers"}
    (tmp_path / "points.csv").write_text("kind,a,b\ncat,1,1\ndog,2,-1\n")
    with pytest.raises(InputError, match="column 1 holds no numbers"):
        read_data(tmp_path / "points.csv")


def test_the_command_says_what_it_dropped(tmp_path, monkeypatch, capsys):
    def printed(*words):
        monkeypatch.setattr("sys.argv", ["theorycheck", "flow", str(saved(tmp_path, "Id", "123")), *words])
        with pytest.raises(SystemExit):
            cli.main()
        return capsys.readouterr().out

    assert "the column Id, which counts the rows; --keep-index keeps it" in printed()
    assert [*json.loads(printed("--json"))["dropped"]] == ["Id"]
    assert json.loads(printed("--json", "--keep-index"))["dimension"] == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_the_encoding_of_a_data_file_does_not_matter(tmp_path, encoding):
    clean = read_data(saved(tmp_path, "Id", "123"))
    assert read_data(saved(tmp_path, "Id", "123", encoding, "\t")) == clean


def test_a_file_that_is_no_text_is_refused(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(b"PK\x03\x04\x14\x00\x00\x00\x08\xff")
    with pytest.raises(InputError, match="not text"):
        read_data(tmp_path / "book.xlsx")


@pytest.mark.parametrize(("words", "dimension"), [((), 2), (("--keep-index",), 3)])
def test_a_checker_drops_the_index_too_and_says_so(tmp_path, monkeypatch, capsys, words, dimension):
    file = str(saved(tmp_path, "Id", "123"))
    monkeypatch.setattr("sys.argv", ["theorycheck", "convexity", "--data", file, "--eps=0", "--json", *words])
    with pytest.raises(SystemExit):
        cli.main()
    out, err = capsys.readouterr()
    [result] = json.loads(out)["results"]
    assert len(result["evidence"]["instance"]["x"][0]) == dimension and ("column Id" in err) == (not words)
