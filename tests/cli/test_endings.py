"""How commands end when the output, a worker or the program fails, or a signal comes."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from theorycheck.cli import outcomes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses /proc and /dev/full")
COMMAND = [sys.executable, "-m", "theorycheck"]
OUTPUTS = [["list"], ["--help"], ["claim", "x > 0"], ["claim", "x > 0", "--json"]]


@pytest.mark.parametrize("words", OUTPUTS, ids=" ".join)
def test_a_closed_pipe_is_quiet(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *words], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize("words", OUTPUTS[::2], ids=" ".join)
def test_a_full_disk_is_one_line(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: the output was not written: No space left on device\n")


def checker_file(folder, body):
    lines = ["import os, time, pathlib", "from theorycheck import Claim, Evidence, Finding", "def checker(trial):"]
    lines += [f"    mark = pathlib.Path({str(folder / 'mark')!r})", *(f"    {line}" for line in body)]
    lines += ["first = Claim('x^2 >= 0')", "second = Finding('second', '', Claim('1 > 0'), checker=checker)"]
    (folder / "claims.py").write_text("\n".join(lines))
    return str(folder / "claims.py")


def until(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("it did not happen")


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


@pytest.mark.parametrize("sign", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_no_worker_and_the_finished_results(tmp_path, sign):
    file = checker_file(tmp_path, ["mark.write_text(str(os.getpid()))", "time.sleep(600)"])
    with subprocess.Popen([*COMMAND, "check", file, "--jobs=1"], stdout=subprocess.PIPE, text=True) as run:
        worker = until(lambda: (tmp_path / "mark").exists() and (tmp_path / "mark").read_text())
        run.send_signal(sign)
        out = run.communicate()[0]
    until(lambda: has_ended(worker))
    assert sign == signal.SIGKILL or (run.returncode == 130 and out.startswith("proved    first"))


def test_a_job_whose_worker_died_is_tried_once_more(typed, tmp_path):
    once = ["if not mark.exists():", "    mark.touch()", "    os._exit(9)", "return Evidence(cases=7)"]
    status, out, err = typed("check", checker_file(tmp_path, once), "--json")
    assert (status, err) == (0, "") and '"cases": 7' in out


def test_if_it_dies_again_the_run_says_so_and_exits_with_4(typed, tmp_path):
    always = ["with mark.open('a') as file:", "    file.write('x')", "os._exit(9)"]
    status, out, err = typed("check", checker_file(tmp_path, always))
    assert status == 4 and "2 proved" in out and (tmp_path / "mark").read_text() == "xx"
    assert err == "INTERNAL ERROR: second crashed: its process died twice. Please report it.\n"


def test_any_internal_error_is_one_line_and_status_4(typed, tmp_path, monkeypatch):
    assert typed("check", checker_file(tmp_path, ["1/0"]))[0] == 4
    monkeypatch.setattr(outcomes, "finish", lambda *_: {}["key"])
    status, _, err = typed("claim", "1 > 0")
    assert status == 4 and err.startswith("INTERNAL ERROR at ") and err.count("\n") == 1


@pytest.mark.parametrize(
    "words", [["check", "{}.toml"], ["claim", "1 > 0", "--jobs={}"], ["check", "--{}"], ["flow", "{}"]]
)
def test_an_error_has_no_escape_characters(typed, words):
    status, out, err = typed(*(word.format("\x1b[2J\x9b\u202e") for word in words))
    assert status == 2 and "rror" in err and not {*"\x1b\x9b\u202e"} & {*out, *err}


def test_flow_says_what_it_does_and_stops_in_the_middle(tmp_path):
    np.save(tmp_path / "wide.npy", np.random.default_rng(0).normal(size=(400, 900)))
    master, terminal = os.openpty()
    with subprocess.Popen([*COMMAND, "flow", str(tmp_path / "wide.npy"), "--folded"], stderr=terminal) as run:
        until(lambda: b"solving the SVM of 400 points" in os.read(master, 1000))
        [worker] = [int(p.parent.name) for p in Path("/proc").glob("[0-9]*/stat") if is_child(p, run.pid)]
        run.send_signal(signal.SIGINT)
    os.close(master), os.close(terminal)
    assert run.returncode == 130 and has_ended(worker)


def is_child(stat, parent):
    try:
        return stat.read_text().rpartition(")")[2].split()[1] == str(parent)
    except OSError:
        return False


def test_the_locale_c_changes_no_output():
    bare = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "γ".encode() in subprocess.run([*COMMAND, "list"], env=bare, capture_output=True).stdout


def test_a_pasted_space_in_a_claim_file_is_named(typed):
    Path("a.toml").write_text('[[claim]]\nshow =\u00a0"1 > 0"', encoding="utf-8")
    assert typed("check", "a.toml")[2].endswith("(this line has a no-break space)\n")
