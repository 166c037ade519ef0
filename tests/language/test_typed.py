"""Claims as people type them: read as they are meant, or refused with what to write."""

import random
import re
from pathlib import Path

import pytest

from theorycheck import Claim, InputError, check, load, verify
from theorycheck.logic import terms as T
from theorycheck.readers.claims import from_a_prompt
from theorycheck.verdicts import VERDICTS


def pairs(name):
    lines = (Path(__file__).parents[1] / "data" / "typed" / name).read_text(encoding="utf-8").splitlines()
    lines = [line for line in lines if line and not line.startswith("#")]
    return [(typed, meant[2], meant[5:]) for typed, meant in zip(lines[::2], lines[1::2], strict=True)]


def keys(line):
    show, *parts = line.split(" ;; ")
    return {"show": show} | {key: [p[len(key) + 1 :] for p in parts if p.startswith(key)] for key in ("let", "assume")}


def meaning(claim):
    statement = claim.statement
    kinds = {variable.name: variable.kind for variable in statement.variables}
    return kinds, {*map(T.unfold, statement.premises)}, T.unfold(statement.conclusion)


LINES = pairs("one_liners.txt") + pairs("traps.txt")
MEANT = [(typed, meant) for typed, sign, meant in LINES if sign == "="]


@pytest.mark.parametrize(("typed", "meant"), MEANT)
def test_a_line_is_read_as_it_is_meant(typed, meant):
    claim = from_a_prompt(**keys(typed))
    assert meaning(claim) == meaning(Claim(**keys(meant))._strict())
    if (verdict := meant.split(" ;; ")[-1]) in VERDICTS:
        result = check(claim, seed=0)
        assert result.verdict == verdict and verify(result) == []


@pytest.mark.parametrize(("typed", "words"), [(typed, words) for typed, sign, words in LINES if sign == "!"])
def test_what_has_two_meanings_is_refused(typed, words):
    with pytest.raises(InputError, match=re.escape(words)):
        from_a_prompt(**keys(typed))


def test_python_and_claim_files_read_the_same_and_a_result_has_the_plain_claim(tmp_path):
    (tmp_path / "c.toml").write_text(
        '[[claim]]\nlet = ["u, v in R^n"]\nshow = "2<u, v> <= c*||u||^2 + ||v||^2/c for c > 0"'
    )
    typed = Claim("2<u, v> <= c*||u||^2 + ||v||^2/c for c > 0", let="u, v in R^n")
    assert meaning(load(tmp_path / "c.toml")[0]) == meaning(typed)
    result = check(typed)
    assert (result.verdict, result.claim["let"], result.claim["assume"]) == (
        "proved",
        ["u, v: vector", "c: real"],
        ["c > 0"],
    )


def test_with_let_a_name_that_nothing_brings_in_is_still_an_error():
    with pytest.raises(InputError, match="y is not declared"):
        Claim("x + y > 0 for x > 0", let=["n: nat"]).statement  # noqa: B018


def test_a_lemma_may_be_typed_too():
    lemma = Claim("log(x) <= x - 1 for x > 0", id="tangent")
    claim = Claim("log(y^2) <= y^2 - 1 for y > 0", uses=[lemma], proof="use tangent with x = y^2")
    assert check(claim).verdict == "proved"


@pytest.mark.parametrize("show", ["x == O(x^2)", "x^2 == O(x)", "x^2 == O(x) and x > 0", "$x^2 = O(x)$"])
def test_a_rate_with_one_name_is_tried_at_infinity_and_that_never_refutes(show):
    guessed, said = check(show), check(Claim(show, as_="x -> oo"))
    assert guessed.inferred[0].startswith("as x -> oo") and not said.inferred and verify(guessed) == []
    assert guessed.verdict == {"refuted": "unknown"}.get(said.verdict, said.verdict)
    assert said.verdict == ("proved" if "O(x^2)" in show else "refuted")


@pytest.mark.parametrize(
    ("show", "words"),
    [("e^x >= 1 + x", "write exp(1)"), ("E > 2", "write exp(1)"), ("a^2 + b^2 >= 2ab", "write a*b"), ("e > 3", "")],
)
def test_a_failure_that_a_name_explains_says_what_to_write(show, words):
    result = check(show)
    assert result.verdict == "refuted" and words in result.reason and bool(words) == bool(result.reason)


def test_long_flat_claims_are_read():
    signs = [random.Random(k).choice("+-") for k in range(1000)]
    total = "0" + "".join(f"{sign}{k}" for k, sign in enumerate(signs))
    value = sum(int(f"{sign}{k}") for k, sign in enumerate(signs))
    assert T.rational(Claim(f"{total} == 0").statement.conclusion.args[0]) == value
    assert len(Claim(" + ".join(f"x{k}" for k in range(1000)) + " > 0").statement.variables) == 1000
    assert len(T.conjuncts(Claim(" and ".join(f"x > {k}" for k in range(1000))).statement.conclusion)) == 1000
    chain = Claim(" <= ".join(f"x + {k}" for k in range(1001)))
    assert [str(link.conclusion) for link in chain.statement.links[-1:]] == ["x + 999 <= x + 1000"]


def test_a_long_chain_names_its_false_link():
    result = check(" <= ".join(str(0 if k == 200 else k) for k in range(301)))
    assert [step.link for step in result.steps if step.verdict != "proved"] == [200] and verify(result) == []


WORDS = r"for all if then is in , and < > ( ) [ ] { } ^ _ ! | || = .. : x n a_i sum_ R^n nat convex of \le $ 0 1 log"


def test_mangled_lines_are_read_or_refused():
    rng, read = random.Random(0), 0
    for _ in range(1500):
        parts = rng.choice(LINES)[0].split(" ;; ")
        k = rng.randrange(len(parts))
        words = re.findall(r"\w+|\W", parts[k])
        at = rng.randrange(2 * bool(k), len(words))
        words[at : at + rng.randint(0, 2)] = [
            word + rng.choice(["", " "]) for word in rng.choices(WORDS.split(), k=rng.randint(0, 2))
        ]
        try:
            claim = from_a_prompt(**keys(" ;; ".join([*parts[:k], "".join(words), *parts[k + 1 :]])))
        except InputError:
            continue
        read += 1
        assert meaning(claim) == meaning(claim._strict())
    assert read > 150
