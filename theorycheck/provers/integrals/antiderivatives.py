"""Candidates for an antiderivative. None is trusted: the kernel differentiates each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.logic import terms as T
from theorycheck.logic.terms import Term, make
from theorycheck.provers.core.context import Context
from theorycheck.provers.limits.scales import exponent, grouped
from theorycheck.provers.solvers import symbolic


def coefficients(p: P.Poly, x: Term) -> list[Term] | None:
    """Those of a polynomial in x, the constant first."""
    groups = grouped(p, lambda a: x in a.free)
    if any(key != x.digest for m in groups for key, _ in m):
        return None
    by_degree = {int(m[0][1]) if m else 0: c for m, c in groups.items()}
    return [P.to_term(by_degree.get(k, {})) for k in range(max(by_degree, default=0) + 1)]


def _exponential(body: Term, x: Term) -> list[tuple[list[Term], list[Term]]] | None:
    """The body as a sum of terms polynomial·exp(polynomial)."""
    found = []
    for scale, p in grouped(poly(body), lambda a: a.op == "exp" and x in a.free).items():
        factor, power = coefficients(p, x), coefficients(exponent(scale), x)
        if factor is None or power is None:
            return None
        found.append((factor, power))
    return found


def _by_parts(body: Term, x: Term) -> Term | None:
    """For polynomials times exp(a·x), which are too common to wait for SymPy."""
    parts, total = _exponential(body, x), T.ZERO
    if parts is None or any(len(power) > 2 for _, power in parts):
        return None
    for factor, power in parts:
        if len(power) == 1:
            total = sum((c * x ** (k + 1) / (k + 1) for k, c in enumerate(factor)), total)
            continue
        carried = T.ZERO
        for k in reversed(range(len(factor))):
            carried = normal((factor[k] - (k + 1) * carried) / power[1])
            total = total + carried * (x**k if k else T.ONE) * make("exp", power[1] * x)
    return total


def _by_poles(body: Term, x: Term) -> Term | None:
    """For polynomials over a power of one linear term u, as sums of powers of u."""
    parts = []
    for scale, p in grouped(poly(body), lambda a: a.op == "div" and x in a.free).items():
        u, order = (P.ATOMS[scale[0][0]].args[1], int(scale[0][1])) if scale else (x, 0)
        line, above = coefficients(poly(u), x), coefficients(p, x)
        if len(scale) > 1 or above is None or line is None or len(line) != 2 or line[1].free:
            return None
        shifted = sum((c * ((x - line[0]) / line[1]) ** k for k, c in enumerate(above)), T.ZERO)
        for k, c in enumerate(coefficients(poly(shifted), x) or (), 1 - order):
            if c != T.ZERO:
                parts.append(normal(c / line[1] / (k or 1)) * (u**k if k else make("log", u)))
    return sum(parts[1:], parts[0]) if parts else None


class Bell(NamedTuple):
    """weight·B + (Q·B)′, for B = exp(−width·(x − centre)²) and Q with these coefficients in x − centre."""

    x: Term
    width: Term
    centre: Term
    weight: Term
    rest: list[Term]

    def primitive(self, centre: Term) -> Term:
        y = self.x - centre
        return sum((c * y**k if k else c for k, c in enumerate(self.rest)), T.ZERO) * make("exp", -self.width * y**2)


def bell(body: Term, x: Term) -> Bell | None:
    parts = _exponential(body, x)
    if parts is None or len(parts) != 1 or len(parts[0][1]) != 3:
        return None
    [(factor, (_, linear, square))] = parts
    width, centre = normal(-square), _cancelled(-linear / square / 2)
    height = make("exp", _cancelled(width * centre**2))
    shifted = sum((c * (x + centre) ** k for k, c in enumerate(factor)), T.ZERO)
    wanted = [height * c for c in coefficients(poly(shifted), x) or ()]
    rest = [T.ZERO] * (len(wanted) + 1)
    for k in reversed(range(1, len(wanted))):
        rest[k - 1] = normal(((k + 1) * rest[k + 1] - wanted[k]) / width / 2)
    return Bell(x, width, centre, normal(wanted[0] - rest[1]), rest)


def _cancelled(t: Term) -> Term:
    """With a/a read as 1 in each monomial."""
    total: P.Poly = {}
    for m, c in poly(t).items():
        powers = dict(m)
        for key in [key for key in powers if P.ATOMS[key].op == "div"]:
            below = P.ATOMS[key].args[1].digest
            if common := min(powers[key], powers.get(below, 0)):
                powers[key] -= common
                powers[below] -= common
        total = P.add(total, {tuple(item for item in powers.items() if item[1]): c})
    return P.to_term(total)


def _other_branch(big: Term, x: Term) -> Iterator[Term]:
    """SymPy's log(u) stands for log(−u) too."""
    logs = [s for s in T.subterms(big) if s.op == "log" and x in s.free][:3]
    for choice in range(1, 2 ** len(logs)):
        yield T.replace(big, {s: make("log", -s.args[0]) for k, s in enumerate(logs) if choice >> k & 1})


def candidates(ctx: Context, body: Term, x: Term) -> Iterator[Term]:
    if (found := _by_parts(body, x)) is not None:
        yield found
    elif (parts := bell(body, x)) is not None:
        yield from [parts.primitive(parts.centre)] * (_cancelled(parts.weight) == T.ZERO)
    elif body.op == "diff" and body.args[1] == x and x not in body.args[0].free:
        yield body.args[0](x)
    elif (found := _by_poles(body, x) or symbolic.antiderivative(ctx, body, x)) is not None:
        yield found
        yield from _other_branch(found, x)
