"""A lesson as a student meets it: what it says first, how the argument is laid out, and what a worksheet asks."""

import json
import re
from dataclasses import replace
from functools import cache, reduce
from itertools import islice

import pytest
from render.samples import run

from theorycheck import Claim, Finding, check, provers
from theorycheck.logic import terms as T
from theorycheck.render import terminal
from theorycheck.render.content import exercises, instances, lessons
from theorycheck.render.content.reports import Report, Source
from theorycheck.render.content.scripts import derive
from theorycheck.render.content.statements import subject
from theorycheck.render.formats import text
from theorycheck.runner.result import Result, written

SMOOTH = ["L > 0", "convex(f)", "smooth(f, L)"]
CLAIMS = {
    "log": Claim("log(1 + x) >= x/(1 + x)", assume=["x > -1"]),
    "roots": Claim("sum(1/sqrt(t), t, 1, T) <= 2*sqrt(T)", let=["T: integer"], assume=["T >= 1"]),
    "nesterov": Claim(
        "t^2*(f(x1) - f(u)) + L/2*norm(z1 - u)^2 <= (t^2 - t)*(f(x) - f(u)) + L/2*norm(z - u)^2",
        let=["f: function", "x, z, u: vector", "L, t: real"],
        define=["y = (1 - 1/t)*x + z/t", "x1 = y - grad(f, y)/L", "z1 = z - t*grad(f, y)/L"],
        assume=[*SMOOTH, "minimizer(f, u)", "t >= 1"],
    ),
    "two weights": Claim(
        "b^2*(f(x1) - f(u)) + L/2*norm(z1 - u)^2 <= a^2*(f(x) - f(u)) + L/2*norm(z - u)^2",
        let=["f: function", "x, z, u: vector", "L, a, b: real"],
        define=["y = (1 - 1/b)*x + z/b", "x1 = y - grad(f, y)/L", "z1 = z - b*grad(f, y)/L"],
        assume=[*SMOOTH, "minimizer(f, u)", "b >= 1", "a^2 == b^2 - b"],
    ),
    "slope": Claim("log(1 - x) >= -x - x^2", assume=["0 <= x <= 1/2"]),
    "sine": Claim("sin(x) >= x - x^3/6", assume=["x >= 0"]),
    "young": Claim("2*dot(u, v) <= c*norm(u)^2 + norm(v)^2/c", let=["u, v: vector", "c: real"], assume=["c > 0"]),
    "cases": Claim("max(0, z) <= log(1 + exp(z))"),
    "terms": Claim(
        "sum(p[i]*x[i], i, 1, n) <= maximum(x[i], i, 1, n)",
        let=["n: integer", "p, x: real[n]"],
        assume=["p[i] >= 0", "sum(p[i], i, 1, n) == 1"],
    ),
    "area": Claim("integral(1/t, t, 1, T) == log(T)", let=["T: real"], assume=["T >= 1"]),
    "bend": Claim("convex(exp(norm(w) - dot(w, x)), w)", let=["w, x: vector"]),
    "slopes": Claim(
        "grad(sum(dot(w, x[i])^2, i, 1, n), w) == 2*sum(dot(w, x[i])*x[i], i, 1, n)",
        let=["n: integer", "w: vector", "x: vector[n]"],
    ),
    "means": Claim("Var[X] <= E[X]*(1 - E[X])", let=["X: random real"], assume=["0 <= X <= 1"]),
}
KERNEL_WORDS = re.compile(r"near\(|convex_on|fn\(|sym\(|[`#]|\w_\d")


@cache
def proved(name):
    claim = CLAIMS[name]
    attempt = provers.prove(claim, claim.statement, thorough=False)
    assert attempt.argument is not None
    return Result(name, "proved", claim=written(claim), derivation=json.loads(json.dumps(attempt.lines)))


def words(page):
    return " ".join(text.text(page).split())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("log", ["Idea Use the fact that log lies below its tangent", "put (2) into (1)"]),
        ("roots", ["Induction on T", "First case, T = 1: 1 ≤ 2", "Step from k to k + 1", "square both sides"]),
        ("nesterov", ["the descent lemma", "above its tangents", "with weights t, t² and t² − t"]),
        ("two weights", ["with weights b, b² and b² − b, and put in a² = b² − b", "a ≈ "]),
        ("slope", ["Let g(x) =", "g(0) = 0", "we show that g′(s) ≥ 0", "g rises from 0"]),
        ("sine", ["third derivative", "g′′′(x) = 1 − cos(x)"]),
        ("young", ["as a square", "= c‖u − v/c‖²"]),
        ("cases", ["Case 0 ≥ z", "cover everything"]),
        ("terms", ["term by term", "over the index"]),
        ("area", ["(d/dt) log(t) = 1/t", "antiderivative"]),
        ("bend", ["‖w‖ is convex in w", "exp(s) is convex in s; it rises, and its argument is convex"]),
        ("means", ["X² ≤ X", "take means in (1)"]),
    ],
)
def test_an_argument_is_told_as_what_it_is(name, expected):
    lesson = words(lessons.lesson(proved(name)))
    assert [phrase for phrase in expected if phrase not in lesson] == []
    assert lesson.index("Claim") < lesson.index("Idea") < lesson.index("(1)")


@pytest.mark.parametrize("name", CLAIMS)
def test_no_word_of_the_kernel_and_no_empty_example(name):
    lesson = words(lessons.lesson(proved(name)))
    assert not KERNEL_WORDS.search(lesson) and "≠" not in lesson
    assert not re.search(r"(e\.g\.|that is) 0 [≤≥=] 0|↦ 0", lesson)
    assert ("Example" in lesson) == (name != "bend")


@pytest.mark.parametrize("name", ["log", "roots", "nesterov", "slope", "sine", "young", "cases", "terms"])
def test_each_line_holds_in_numbers(name):
    """The words are not checked by the kernel, so they are tried here."""
    result, seen = proved(name), 0
    about = subject(result.claim)
    steps = [step for step in derive(about, result.derivation, "", None).steps if step.term is not None]
    for there in islice(instances.allowed(about.statement), 4):
        for step in steps:
            supposed = T.conj(*step.supposed)
            local = [v for v in T.unfold(step.term).free if v not in there.known]
            for at in islice(there.choices(local[0], supposed), 2) if local else [there]:
                assert not at.holds(supposed) or at.holds(step.term) is not False, step.move.number
                seen += bool(at.holds(supposed) and at.holds(step.term))
    assert seen >= len(steps)


def test_a_fault_in_the_words_does_not_cost_the_proof(monkeypatch):
    monkeypatch.setattr("theorycheck.provers.narration.outline.Outline.whole", lambda *_: [][0])
    attempt = provers.prove(CLAIMS["young"], CLAIMS["young"].statement, thorough=False)
    assert attempt.argument.verdict == "proved" and attempt.lines == []


def test_the_terminal_gives_the_idea():
    result = check(Claim("norm(v) <= sqrt(d)*norm(v, oo)", let=["v: vector"]), seed=0)
    [line] = [line.plain for line in terminal.detailed(result) if line.plain.startswith("  proof")]
    assert "Use the fact that the ℓ∞ norm" in line


def test_lines_in_the_earlier_format_are_still_shown():
    lines = [
        {"depth": 0, "text": "a^2 + b^2 - 2*a*b == (b - a)^2", "reason": "`a^2 >= 0`", "gives": "2*a*b <= a^2 + b^2"}
    ]
    result = Result("old", "proved", claim=written(Claim("2*a*b <= a^2 + b^2")), derivation=lines)
    assert "(2) 2ab ≤ a² + b² ↳ by (1): a² ≥ 0" in words(lessons.lesson(result))


@pytest.mark.parametrize("name", ["log", "roots", "nesterov", "slope", "young"])
def test_a_gap_cannot_be_copied_from_its_sheet(name):
    [derivation] = exercises._drafted(proved(name)).derivations
    sheet, key = map(words, exercises.with_gaps(proved(name), 0))
    answers = [answer for gap in exercises._gaps(derivation, exercises.Random(0)) for answer in gap.answers]
    assert answers and sheet.count("_" * 16) >= len(answers)
    assert [answer for answer in answers if answer in sheet or answer not in key] == []


def test_planted_errors_vary_and_are_errors():
    kinds = set()
    for name, seed in [*(("roots", seed) for seed in range(4)), ("sine", 1)]:
        error = exercises.planted(proved(name), seed)
        supposed = T.conj(*error.step.supposed)
        assert error.there.holds(supposed) and error.there.holds(error.step.term)
        closed = reduce(lambda t, v: T.forall(v, t), error.local, T.implies(supposed, error.wrong))
        assert error.there.holds(error.wrong) is False and closed.free <= error.there.statement.conclusion.free
        kinds.add(error.words)
    assert len(kinds) == 5


def test_a_first_break_is_a_sentence_whatever_the_title():
    step = Finding("slip", "ε*, as an exponent must be, has no unit", Claim("x^2 >= x"))
    results = [check(Finding("a", "", Claim("x^2 >= 0"), steps=[s]), seed=0) for s in (step, replace(step, equation=7))]
    index = words(Report([Source("", results, ["", ""])], 0, paper=False).pages()["index.html"])
    assert f"first goes wrong at the step “{step.title}”, which is false." in index
    assert f"first goes wrong at Eq. (7). That step, “{step.title}”, is false." in index


def test_a_worksheet_that_cannot_be_made_is_not_blamed_on_the_file(tmp_path):
    (tmp_path / "saved.json").write_text(run("claim", "1 + 1 == 2", "--json", "--jobs", "1").stdout)
    with pytest.raises(ValueError, match=r"^claim: no changed line"):
        run("explain", tmp_path / "saved.json", "--plant-error")
