import json
import tomllib
from pathlib import Path

import pytest

from theorycheck import provers
from theorycheck.kernel.argument import recheck
from theorycheck.language.claim import Claim

DATA = Path(__file__).parent.parent / "data"


@pytest.fixture(scope="session")
def claims():
    """The claims on algebra, vectors and function classes, by id."""
    paths = [
        DATA / folder / f"{kind}.toml" for folder in ("claims", "more") for kind in ("algebra", "vector", "classes")
    ]
    return {entry["id"]: Claim(**entry) for path in paths for entry in tomllib.loads(path.read_text("utf-8"))["claim"]}


@pytest.fixture(scope="session")
def trusted():
    """What the replayed proof of a claim rests on, or None if a link of it is not proved."""

    def prove(claim, thorough=True):
        names = set()
        for statement in claim.statement.links:
            argument = provers.prove(claim, statement, thorough).argument
            if argument is None:
                return None
            names.update(recheck(statement, json.loads(json.dumps(argument.to_json()))).trusts)
        return names

    return prove
