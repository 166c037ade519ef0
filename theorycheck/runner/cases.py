"""One statement, and what search and proof establish about it. Only the kernel gives a firm verdict."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from theorycheck import provers
from theorycheck.errors import InputError
from theorycheck.kernel.witness.examination import Witness
from theorycheck.language.claim import Claim
from theorycheck.language.elaborate import read
from theorycheck.language.scope import Scope
from theorycheck.language.statement import Statement
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term
from theorycheck.logic.types import COMMON
from theorycheck.runner.guesses import for_existence
from theorycheck.runner.result import FINITE, Result, has_means, statement_text, without_proof, written
from theorycheck.runner.sides import sides
from theorycheck.search.constants import estimation
from theorycheck.search.hunt import Hunt, is_asymptotic
from theorycheck.search.layouts import is_random
from theorycheck.search.limits import looks_true
from theorycheck.verdicts import VERDICTS, Cause

_CARRIED = ("reason", "cause", "stuck", "witness", "dimension", "sides", "instance", "cases", "slack")


class Case:
    """One statement, and what has been established about it so far."""

    def __init__(self, claim: Claim, statement: Statement, seed: int | None, effort: int) -> None:
        self.claim, self.statement, self.effort = claim, statement, effort
        self.hunt = Hunt(statement, seed or 0)
        self.finds = self.hunt.finds
        self.attempts: dict[str, Any] = {}  # by the verdict of their argument
        self.stuck: str | None = None
        self.asymptotic = is_asymptotic(T.conj(statement.conclusion, *statement.premises))
        self.plausible: bool | None = None
        self.offered: list[dict[str, Term]] | None = None
        self.looks: list[bool | None] = []  # one for each of the first suspects
        self.searched = self.hastened = self.long_contradiction_tried = False
        self.found: dict[str, str] = {}

    @property
    def settled(self) -> bool:
        return bool(self.finds.refuted or self.attempts.keys() & {"proved", "vacuous", "refuted"})

    @property
    def undefined(self) -> bool:
        return bool(self.finds.undefined or "undefined" in self.attempts)

    def _keep(self, attempt: Any) -> None:
        self.stuck = attempt.stuck or self.stuck
        if attempt.argument is not None:
            self.attempts.setdefault(attempt.argument.verdict, attempt)

    def search(self, thorough: bool, brief: bool = False) -> None:
        if thorough and self.asymptotic and len(self.finds.suspects) >= (12 if self.hunt.variables else 1):
            return
        if not self.settled or (thorough and self.effort > 1 and not self.finds.refuted):
            self.hunt.run(1 if brief else self.effort * thorough, brief)
        self.searched = True

    def hasten(self, briefly: bool = False) -> None:
        """A claim that survives a first sample is mostly true, and then its proof spares the search."""
        if self.asymptotic or is_random(self.hunt.variables):
            return
        scout = Hunt(self.statement, self.hunt.seed)
        if scout.skim():
            self.prove_briefly() if briefly else self.prove(thorough=False)
            self.hastened = True
            if self.settled:
                self.finds.instance, self.searched = scout.finds.instance, True

    def glance(self) -> None:
        self.search(thorough=False)

    def survey(self) -> None:
        self.search(thorough=True, brief=True)

    def estimate(self) -> None:
        """The worst case of a claim about a Gram matrix is the solution of a semidefinite program."""
        if not self.settled and not self.asymptotic and estimation.is_geometric(self.statement):
            settings = estimation.sampled(self.statement, {}, (), 6)
            points = (
                w for numbers in settings for w in islice(estimation.counterexamples(self.statement, numbers), 12)
            )
            any(self.hunt.examine(witness) == "refuted" for witness in points)

    def choose(self) -> None:
        """An `exists` of numbers is proved at values that the search suggests."""
        if self.settled or self.undefined or self.claim.proof.strip():
            return
        for values in islice(for_existence(self.statement, self.hunt.seed), 6):
            with suppress(InputError):
                chosen = [read(text, self.statement.scope) for text in values.values()]
                self._keep(provers.prove_at(self.statement, chosen))
            if self.settled:
                self.found = values
                return

    def prove(self, thorough: bool) -> None:
        if not self.settled and not self.undefined and (thorough or not self.hastened):
            self._keep(provers.prove(self.claim, self.statement, thorough))
            if thorough and not self.attempts:
                self._contradict_at_length()

    def _contradict_at_length(self) -> None:
        """Once, after a long search has met the assumptions nowhere. The search cannot meet a limit."""
        searched = self.hunt.effort and not is_asymptotic(T.conj(*self.statement.premises))
        met = self.finds.instance or self.finds.cases
        if searched and not (met or self.long_contradiction_tried or "vacuous" in self.attempts):
            self.long_contradiction_tried = True
            self._keep(provers.contradict_at_length(self.statement))

    def prove_briefly(self) -> None:
        if not (self.settled or self.undefined or self.claim.proof.strip() or self.hastened):
            self._keep(provers.briefly(self.statement))

    def disprove_rate(self) -> None:
        """A rate that looks false is cheaper to refute than to fail to prove."""
        if self.asymptotic and not self.claim.proof.strip() and self._looks() is False:
            self.disprove()

    def _looks(self) -> bool | None:
        self.looks += [looks_true(self.statement, point) for point in self.finds.suspects[len(self.looks) : 12]]
        return False if False in self.looks else True if self.looks and all(self.looks) else None

    def cross_check(self) -> None:
        """A script that proves a refuted claim would show a fault in the kernel."""
        if (self.claim.proof or self.effort > 1) and not self.attempts and (self.finds.refuted or self.undefined):
            self._keep(provers.prove(self.claim, self.statement, False))

    def contradict(self) -> None:
        if not self.finds.instance and not self.attempts.keys() & {"vacuous", "refuted", "undefined"}:
            if "proved" in self.attempts and self.hunt.effort and not self.claim.proof.strip():
                self._contradict_at_length()
            if not self.long_contradiction_tried:
                self._keep(provers.contradict(self.statement))
            if "proved" in self.attempts and "vacuous" not in self.attempts and self.hunt.effort == 0:
                self.hunt.run(1)

    def disprove(self) -> None:
        """Refute by argument what evaluation cannot decide."""
        suspects = self.finds.suspects
        unbounded = T.unfold(self.statement.conclusion).op == "exists" and self.searched
        if self.settled or not (self.asymptotic or unbounded or suspects or self.finds.looks_false or self.hunt.slow):
            return
        if self.asymptotic:
            self.plausible, looks = self._looks(), self.looks
            suspects = [point for point, look in zip(suspects, looks, strict=False) if look is False] + suspects
        values = list({repr(point): self._terms(point) for point in suspects}.values())[:12]
        if values != self.offered:
            self.offered = values
            self._keep(provers.disprove(self.statement, values))

    def _terms(self, point: Witness) -> dict[str, Term]:
        found = {}
        for variable in self.statement.variables:
            with suppress(InputError):
                if isinstance(given := point.values.get(variable.name), str):
                    found[variable.name] = read(given, Scope())
        return found

    def result(self) -> Result:
        result = self._verdict()
        failed = self.finds.refuted or self.undefined or "refuted" in self.attempts
        if "proved" in self.attempts and failed:
            result = Result("", "unknown", conflict="the claim has both a proof and a counterexample")
        elif "vacuous" in self.attempts and (self.finds.instance or failed):
            result = Result("", "unknown", conflict="the assumptions have both an instance and a contradiction")
        if self.finds.instance and result.verdict in ("proved", "supported"):
            result.instance = vars(self.finds.instance).copy()
        return result

    def _verdict(self) -> Result:
        for verdict in ("refuted", "undefined", "vacuous", "proved"):
            if witness := getattr(self.finds, verdict, None):
                return self._witnessed(verdict, witness)
            if attempt := self.attempts.get(verdict):
                argument = attempt.argument
                result = Result("", verdict, derivation=list(attempt.lines), trusts=list(argument.trusts))
                result.certificate, result.dimension = argument.to_json(), argument.dimension
                if verdict in ("refuted", "undefined"):
                    result.witness = {name: str(value) for name, value in argument.values.items()}
                result.found = self.found
                result.reason = "the assumptions contradict each other" * (verdict == "vacuous")
                return result
        cases = len(self.finds.suspects[:12]) if self.asymptotic else self.finds.cases
        return Result("", cases=cases, slack=self.finds.slack, **without_proof(self.stuck or "", self._cause()))

    def _witnessed(self, verdict: str, witness: Witness) -> Result:
        result = Result("", verdict, witness=dict(witness.values), sides=sides(self.statement, witness))
        terms = (s for t in self.hunt.terms for s in T.subterms(t))
        spatial = witness.dimension > 1 or any(COMMON in s.type.sizes or s == T.DIM for s in terms)
        result.dimension = witness.dimension if spatial else None
        result.reason = self.hunt.outcome(witness).reason * (verdict == "undefined")
        return result

    def _cause(self) -> Cause:
        if not self.searched:
            return Cause.UNFINISHED
        if self.finds.looks_false or self.plausible is False:
            return Cause.LOOKS_FALSE
        if not (self.finds.instance or self.plausible):
            return Cause.NO_INSTANCE
        if not (self.plausible if self.asymptotic else self.finds.cases):
            return Cause.NO_NUMBERS
        return Cause.NO_PROOF


def whole(claim: Claim, links: list[Result]) -> Result:
    text, conventions = written(claim), [FINITE] * has_means(claim.statement)
    if len(links) == 1:
        return replace(links[0], id=claim.id, claim=text, statement=statement_text(text), conventions=conventions)
    steps = [
        replace(result, id=f"{claim.id}.{k}", link=k, statement=str(link.conclusion))
        for k, (result, link) in enumerate(zip(links, claim.statement.links, strict=True), 1)
    ]
    weakest = min(steps, key=lambda step: VERDICTS.index(step.verdict))
    carried: dict[str, Any] = {key: getattr(weakest, key) for key in _CARRIED} | {"conventions": conventions}
    trusts = sorted({name for step in steps if step.verdict == weakest.verdict for name in step.trusts})
    return Result(
        claim.id, weakest.verdict, "", statement_text(text), claim=text, steps=steps, trusts=trusts, **carried
    )
