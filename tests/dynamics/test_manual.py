"""The examples in the manual run, and it names the whole public API."""

import re
from pathlib import Path

from theorycheck import dynamics

MANUAL = (Path(__file__).parents[2] / "docs" / "dynamics.md").read_text(encoding="utf-8")


def test_examples(capsys):
    for example in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(example, {})
    assert "-2.88585" in capsys.readouterr().out


def test_every_public_name_is_documented():
    assert [name for name in dynamics.__all__ if f"`{name}" not in MANUAL] == []
