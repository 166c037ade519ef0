"""Interval arithmetic.

A range is a pair of exact ends, since a midpoint and a radius cannot say "at least 0". Arb is asked only about
those ends and only inside each function's domain, so its `nan` and its "cannot tell" never stand for anything.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, ctx, fmpq


class Unsure(Exception):
    """The arithmetic cannot tell. This is evidence of nothing."""


_ARB = threading.RLock()
if hasattr(os, "register_at_fork"):  # a child must not inherit the lock from a thread that it lacks
    os.register_at_fork(before=_ARB.acquire, after_in_parent=_ARB.release, after_in_child=_ARB._at_fork_reinit)  # type: ignore[attr-defined]


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision is one global of the process, so threads take turns.

    Code outside this package may still change it at any moment. An enclosure must then be wider at worst, never wrong:
    read `ctx.prec` once for each computation.
    """
    with _ARB, ctx.workprec(bits):
        yield


def ball(value: int | Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


@dataclass(frozen=True, slots=True)
class Interval:
    """All reals from `lo` to `hi`, which are exact and finite. Build with `hull`."""

    lo: arb
    hi: arb

    @property
    def ball(self) -> arb:
        if self.lo == self.hi:
            return self.lo
        whole = self.lo.union(self.hi)
        return whole.nonnegative_part() if self.lo >= 0 else -(-whole).nonnegative_part() if self.hi <= 0 else whole

    @property
    def signs(self) -> set[int]:
        """Those that a member may have."""
        return set(range((self.lo > 0) - (self.lo < 0), (self.hi > 0) - (self.hi < 0) + 1))

    def __neg__(self) -> Interval:
        return hull(-self.hi, -self.lo)

    def __add__(self, other: Interval) -> Interval:
        return hull(self.lo + other.lo, self.hi + other.hi)

    def __sub__(self, other: Interval) -> Interval:
        return hull(self.lo - other.hi, self.hi - other.lo)

    def __mul__(self, other: Interval) -> Interval:
        return hull(self.lo * other.lo, self.lo * other.hi, self.hi * other.lo, self.hi * other.hi)

    def __truediv__(self, other: Interval) -> Interval:
        _require(other.lo > 0 or other.hi < 0)
        return hull(self.lo / other.lo, self.lo / other.hi, self.hi / other.lo, self.hi / other.hi)

    def __abs__(self) -> Interval:
        return self if self.lo >= 0 else -self if self.hi <= 0 else hull(arb(0), -self.lo, self.hi)


def _require(certain: bool) -> None:
    if not certain:
        raise Unsure


def hull(*balls: arb) -> Interval:
    """The least interval, at this precision, that holds all the balls."""
    _require(all(map(arb.is_finite, balls)))
    # The ends are exact, so Python's min and max compare them rightly.
    return Interval(min(map(arb.lower, balls)), max(map(arb.upper, balls)))


def clipped(x: Interval, lo: int | None = None, hi: int | None = None) -> Interval:
    """Cut an enclosure down to bounds that the true value is known to obey."""
    return Interval(x.lo if lo is None else max(x.lo, arb(lo)), x.hi if hi is None else min(x.hi, arb(hi)))


def monotone(f: Callable[[arb], arb], x: Interval) -> Interval:
    return hull(f(x.lo)) if x.lo == x.hi else hull(f(x.lo), f(x.hi))


def _may_meet(x: Interval, offset: float, period: int) -> bool:
    """False only if x holds no point (offset + k·period)·π."""
    first, last = ((end / arb.pi() - offset) / period for end in (x.lo, x.hi))
    return not first.lower().ceil() > last.upper().floor()


def wave(f: Callable[[arb], arb], crest: float, x: Interval) -> Interval:
    extremes = [arb(top) for top, at in ((1, crest), (-1, crest + 1)) if x.lo != x.hi and _may_meet(x, at, 2)]
    return clipped(hull(f(x.lo), f(x.hi), *extremes), -1, 1)


def power(base: Interval, exponent: Interval) -> Interval:
    e = exponent.lo
    if e == exponent.hi and e.is_integer():
        _require(abs(e) < 2**64 and (e >= 0 or base.lo > 0 or base.hi < 0))
        n = int(e.unique_fmpz())
        if n == 0:
            return hull(arb(1))
        result = monotone(lambda end: end**n, base if n % 2 else abs(base))
        return clipped(result, 0) if n % 2 == 0 or base.lo >= 0 else result
    _require(base.lo > 0 or (base.lo == 0 and e > 0))
    # b^e is monotone in each argument, so its extremes are at corners.
    corners = [arb(0) if b == 0 else (b.log() * p).exp() for b in (base.lo, base.hi) for p in (e, exponent.hi)]
    return clipped(hull(*corners), 0)
