"""Methods that find proofs. Nothing here is trusted: each one calls the kernel's rules."""

from theorycheck.language.claim import Claim
from theorycheck.language.statement import Statement
from theorycheck.provers.attempts import (
    Attempt,
    briefly,
    contradict,
    contradict_at_length,
    disprove,
    find,
    holds,
    prove_at,
)
from theorycheck.provers.written.interpreter import follow

__all__ = [
    "Attempt",
    "briefly",
    "contradict",
    "contradict_at_length",
    "disprove",
    "holds",
    "prove",
    "prove_at",
]


def prove(claim: Claim, statement: Statement, thorough: bool) -> Attempt:
    """By the claim's written proof, if it has one."""
    return follow(claim, statement) if claim.proof.strip() else find(statement, thorough)
