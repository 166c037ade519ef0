"""Sums of squares."""

from __future__ import annotations

from collections.abc import Sequence

from theorycheck.kernel.theorem import Theorem
from theorycheck.provers.context import Context


def refute(units: Sequence[Theorem], ctx: Context, effort: int) -> Theorem | None:
    return None
