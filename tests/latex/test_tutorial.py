"""The tutorial, block by block."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"


def patched(text, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] != sign) for sign in "+-")
    assert old in text
    return text.replace(old, new)


def test_the_tutorial_goes_from_unknown_through_refuted_to_green(run):
    paper, statuses = Path("step.tex"), []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
        if language == "console":
            line, *shown = block.splitlines()
            status, printed = run(line.removeprefix("$ "))
            statuses.append(status)
            assert re.match(".*?".join(re.escape(part) for part in "\n".join(shown).split("…")), printed, re.DOTALL)
        else:
            paper.write_text(block if language == "latex" else patched(paper.read_text(), block))
    assert statuses == [0, 1, 0]
