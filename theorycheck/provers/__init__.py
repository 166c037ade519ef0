"""Methods that find proofs. Nothing here is trusted: each one calls the kernel's rules."""

from theorycheck.provers.attempts import Attempt, contradict, disprove, prove

__all__ = ["Attempt", "contradict", "disprove", "prove"]
