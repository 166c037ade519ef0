"""From a claim to its verdict. Only a witness or an argument that the kernel has accepted gives a firm one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from theorycheck.language.claim import Claim
from theorycheck.logic.types import REAL
from theorycheck.runner import constants
from theorycheck.runner.cases import Case, whole
from theorycheck.runner.misspellings import advice
from theorycheck.runner.repairs import repaired
from theorycheck.runner.result import Result
from theorycheck.verdicts import FAILED


def _quick_proof(case: Case) -> None:
    case.prove(thorough=False)


def _prove_alone(case: Case) -> None:
    """For a claim whose instances come from its checker, so that the proof need not wait for one."""
    case.prove(thorough=False)


def _long_proof(case: Case) -> None:
    case.prove(thorough=True)


def _contradict_again(case: Case) -> None:
    if "proved" in case.attempts and case.hunt.effort:
        case.contradict()


def _long_search(case: Case) -> None:
    if not case.undefined or case.effort > 1:
        case.search(thorough=True)


_BRIEF: tuple[Callable[[Case], None], ...] = (
    Case.hasten,
    Case.glance,
    Case.disprove_rate,
    _quick_proof,
    Case.contradict,
)
_STAGES: tuple[Callable[[Case], None], ...] = (
    *_BRIEF,
    Case.disprove,
    Case.estimate,
    Case.choose,
    Case.survey,
    Case.disprove,
    _long_proof,
    _contradict_again,
    _long_search,
    Case.disprove,
    Case.cross_check,
)


def judge(
    claim: Claim, seed: int | None, effort: int = 1, repair: bool = True, checked: bool = False, brief: bool = False
) -> Iterator[Result]:
    """Ever better results, each of which stands if the work is cut short.

    If a claim is `checked` numerically, the checker supplies the instances. So the search ends with the proof, and does
    not begin for a claim about a path, which is beyond it. A `brief` run has only the quick stages.
    """
    if claim.find is not None:
        yield from _sought(claim, seed)
        return
    cases = [Case(claim, link, seed, effort) for link in claim.statement.links]
    shown: list[Result] = [case.result() for case in cases]
    result, news, stride = None, False, 1 + len(cases) // 8  # the report of a long chain is long
    on_paths = checked and any(v.term.type.domain == REAL for v in claim.statement.variables)
    for stage in [_prove_alone] if on_paths else _BRIEF if brief else _STAGES:
        for k, case in enumerate(cases):
            before = _state(case)
            if not (checked and case.attempts.keys() & ({"proved"} if effort == 1 else {"proved", "refuted"})):
                stage(case)
            # A proof stands only once the assumptions have an instance, or have been tried for a contradiction.
            waiting = stage in (_quick_proof, _long_proof) and "proved" in case.attempts and not case.finds.instance
            if (_state(case) != before or (shown[k].verdict != "proved" and "proved" in case.attempts)) and not waiting:
                shown[k], news = case.result(), True
            if news and (k + 1) % stride == 0:
                news = False
                yield (result := whole(claim, shown))
    if result is None or news:
        yield (result := whole(claim, shown))
    broken = [case for case in cases if case.finds.refuted or case.finds.undefined]
    if repair and result.verdict in FAILED and (words := advice(claim)):
        result = replace(result, reason="; ".join(filter(None, (result.reason, words))))
        yield result
    if repair and len(broken) == 1 and not result.conflict and (mended := repaired(claim, broken[0], cases)):
        yield replace(result, repairs=[mended])


def _sought(claim: Claim, seed: int | None) -> Iterator[Result]:
    """If no value is found, it may be proved that none will do."""
    for result in constants.found(claim, seed):
        yield result
    if not result.found and not result.repairs and (existence := constants.as_an_existence(claim)):
        *_, last = judge(existence, seed, repair=False)
        if last.verdict == "refuted":
            yield replace(last, find=claim.find or "", reason="no value will do")


def _state(case: Case) -> str:
    return repr((case.finds, list(case.attempts), case.stuck, case.plausible, case.searched))
