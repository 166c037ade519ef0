"""Facts about quotients, roots, powers, exp, log and the other scalar functions."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations, permutations

from flint import fmpz

from theorycheck.kernel.balls import enclose
from theorycheck.kernel.proof import facts
from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import ball
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Rejected, Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.intervals import precision
from theorycheck.logic.operators import TRANSCENDENTAL
from theorycheck.logic.terms import Term, make
from theorycheck.logic.types import INTEGER
from theorycheck.provers.core.matching import terms_of
from theorycheck.provers.core.tactics import cite, congruence, detach, split
from theorycheck.provers.facts.gatherer import Ground
from theorycheck.provers.facts.signs import from_relations, net_powers, quotient
from theorycheck.provers.facts.triggers import on, widening

DEFINITIONS = {"abs": "absolute_value", "sign": "sign", "max": "larger", "min": "smaller", "floor": "floor"}
DEFINITIONS |= {"ceil": "ceiling", "if": "cases", "sqrt": "square_root", "sin": "circle", "cos": "circle"}


@on(*DEFINITIONS)
def _definition(t: Term, ground: Ground) -> Iterator[Theorem]:
    if not t.type.matrix:
        yield cite(DEFINITIONS[t.op], *t.args)


def _only(theorem: Theorem, *places: int) -> list[Theorem]:
    parts = list(split(theorem))
    return [parts[k] for k in places]


@on("div")
def _reciprocal(t: Term, ground: Ground) -> list[Theorem]:
    return _only(cite("reciprocal", t.args[1]), 0, 1, 3)


@on("exp")
def _exp(t: Term, ground: Ground) -> Iterator[Theorem]:
    """exp(k·log(x)) is a power of x."""
    yield cite("exp_positive", t.args[0])
    for m in poly(t.args[0]):
        if len(m) == 1 and m[0][1] == 1 and P.ATOMS[m[0][0]].op == "log":
            yield cite("logarithm", P.ATOMS[m[0][0]].args[0])
    exponent = poly(t.args[0])
    rest = {m: c for m, c in exponent.items() if not (len(m) == 1 and P.ATOMS[m[0][0]].op == "log" and c.q == 1)}
    if rest and rest != exponent:
        ground.notice([make("exp", P.to_term(rest))], ground.terms.get(t, 2))
    for a in P.atoms(exponent):  # an exponent that cancels, such as p·log(x)/p
        if a.op == "div" and (simple := cancelled(t.args[0])) is not None:
            yield congruence(t, t.args[0], simple)
            break


def cancelled(t: Term) -> Term | None:
    """The term as one quotient in lowest terms, if that is shorter."""
    unit, powers = quotient(poly(t))
    net = net_powers(powers)
    simple = normal(reduce(Term.__mul__, (f**k for f, k in net.items()), P.to_term(unit)))
    return simple if simple.size < normal(t).size else None


@on("log", "sqrt", "abs", "apply", "sin", "cos")
def _cancelling(t: Term, ground: Ground) -> Iterator[Theorem]:
    argument = t.args[-1]
    if argument.type.scalar and any(a.op == "div" for a in P.atoms(poly(argument))) and (simple := cancelled(argument)):
        yield congruence(t, argument, simple)


def signed_factors(x: Term, ground: Ground) -> list[tuple[Term, int]] | None:
    """Positive factors of x with their powers: a constant's primes too."""
    unit, powers = quotient(poly(x))
    if not unit:
        return None
    [(m, c)] = unit.items()
    found = [(P.monomial_term(m), 1)] if m else []
    for f, k in ((P.to_term(f), k) for f, k in powers):
        if ground.evident(T.gt(f, 0)):
            found.append((f, k))
        elif ground.evident(T.lt(f, 0)):
            found.append((normal(-f), k))
            c *= (-1) ** abs(k)
        elif k % 2 == 0 and ground.evident(T.ne(f, 0)):
            found.append((f**2, k // 2))
        else:
            return None
    for n, sign in ((c.p, 1), (c.q, -1)):
        primes = fmpz(n).factor() if 0 < n < 10**12 else [(n, 1)]
        found += [(T.num(int(prime)), sign * k) for prime, k in primes]
    return found if c > 0 and sum(abs(k) for _, k in found) <= 40 else None


def log_expansion(x: Term, ground: Ground) -> Theorem | None:
    """log(x) as a sum of logs of its factors."""
    factors = signed_factors(x, ground)
    if factors is None or (len(factors) == 1 and factors[0][1] == 1) or not factors:
        return None
    product, total, steps = T.ONE, T.ZERO, []
    for f, k in factors:
        factor = f if k > 0 else 1 / f
        steps += [cite("log_reciprocal", f)] * (k < 0)
        for _ in range(abs(k)):
            steps.append(cite("log_product", product, factor))
            product, total = product * factor, total + (1 if k > 0 else -1) * make("log", f)
    steps.append(congruence(make("log", x), x, product))
    conditions = [ground.evident(step.formula.args[0]) for step in steps]
    equations = [detach(step, condition) for step, condition in zip(steps, conditions, strict=True) if condition]
    equations = [e for e in equations if normal(e.formula) != T.TRUE]
    return from_relations(T.eq(make("log", x), total), equations, (), ground.ctx.budget)


@on("log")
def _log(t: Term, ground: Ground) -> Iterator[Theorem]:
    if ground.terms.get(t, 9) < 2 and (found := log_expansion(t.args[0], ground)):
        yield found


@on("pow")
def _power(t: Term, ground: Ground) -> Iterator[Theorem]:
    base, exponent = t.args
    if not t.type.scalar:
        return
    e = T.rational(exponent)
    if e is not None and e.numerator == 1 and e.denominator <= 12:
        yield cite("root", base, e.denominator)
    fact = cite("power", base, exponent)
    if e is None and (positive := ground.evident(T.gt(base, 0))):
        ground.substitute(detach(split(fact)[0], positive), atom=t)
    else:
        yield fact


@on("factorial")
def _factorial(t: Term, ground: Ground) -> Iterator[Theorem]:
    if t.args[0].type == INTEGER:
        yield split(cite("factorial", t.args[0]))[0]
        if normal(make("factorial", t.args[0] - 1)) in ground.terms:
            yield cite("factorial", t.args[0] - 1)


@on("atan")
def _arctangent(t: Term, ground: Ground) -> list[Theorem]:
    return _only(cite("arctangent", t.args[0]), 0, 1)


def bounds(t: Term, digits: int) -> list[Theorem]:
    """Rational bounds on a constant."""
    bits = 4 * digits + 64
    with precision(bits):
        found = enclose(t, {})
        if found is None or not 1e-300 < abs(found) < 1e300:
            return []
        middle = Fraction(found.mid().str(digits, radius=False))
    step = Fraction(10) ** (len(str(abs(middle.numerator))) - len(str(middle.denominator)) - digits + 2)
    try:
        return [ball(T.gt(t, middle - step), [], bits, 1), ball(T.lt(t, middle + step), [], bits, 1)]
    except Rejected:
        return []


@on(*TRANSCENDENTAL, "sqrt", "pi", "pow")
def _constant(t: Term, ground: Ground) -> list[Theorem]:
    return [] if t.free else bounds(t, 6)


@widening(rank=61)
def _exponentials(ground: Ground, level: int) -> Iterator[Theorem]:
    exponents = [t.args[0] for t in ground.young("exp") if t.free][:8]
    closed = [t.args[0] for t in ground.young("exp") if not t.free][:2]
    logs = [t.args[0] for t in ground.young("log")][:8]
    for u in exponents:
        yield from (cite("exp_tangent", u), cite("exp_tangent", -u), cite("exp_increasing", u, 0))
    for x in logs:
        yield from (cite("log_tangent", x), cite("log_increasing", x, 1))
        yield from (cite("log_tangent", 1 / x), cite("log_reciprocal", x))
    for u, v in combinations([*exponents, *closed], 2):
        yield cite("exp_increasing", u, v)
    for x, y in combinations(logs, 2):
        yield cite("log_increasing", x, y)
    for x in logs if exponents else ():
        yield cite("logarithm", x)
        yield from (cite("exp_increasing", make("log", x), u) for u in exponents[:4])
        yield from (cite("exp_increasing", -make("log", x), u) for u in exponents[:4])
    if level > 1:
        yield from (cite("exp_tangent", u - v) for u, v in permutations(exponents[:4], 2))
        for x, y in permutations(logs[:4], 2):
            yield from (cite("log_tangent", x / y), cite("log_product", x, 1 / y))


@widening(rank=63)
def _sides(ground: Ground, level: int) -> Iterator[Theorem]:
    """Take exp of a relation that is linear in logs, or log of one between products with exp."""
    for key in [
        key for key in ground.units if ground.terms and all(ground.terms.get(t, 9) == 0 for t in terms_of(key))
    ]:
        formula = ground.units[key].formula
        if formula.op not in ("lt", "le", "gt", "ge"):
            continue
        p = poly(formula.args[0] - formula.args[1])
        logs = [P.ATOMS[m[0][0]] for m in p if len(m) == 1 and m[0][1] == 1 and P.ATOMS[m[0][0]].op == "log"]
        if logs and (ground.young("exp") or len(logs) > 1) and (key in ground.seeds or level > 1):
            left, right = formula.args
            yield cite("exp_increasing", left, right)
            yield from (cite("logarithm", log.args[0]) for log in logs)


@widening(rank=62)
def _powers(ground: Ground, level: int) -> Iterator[Theorem]:
    powers = [t for t in ground.young("pow") if t.type.scalar][:6]
    for t in powers:
        base, exponent = t.args
        yield from (cite("power_increasing", base, 1, exponent), cite("power_increasing", 1, base, exponent))
        yield from (cite("power", 1, exponent), cite("exp_tangent", make("log", base)))
        if exponent.type == INTEGER and normal(make("abs", base) ** exponent) in ground.terms:
            yield cite("power_size", base, exponent)
    for s, t in permutations(powers, 2):
        if s.args[1] == t.args[1]:
            yield cite("power_increasing", s.args[0], t.args[0], s.args[1])
            if normal((s.args[0] * t.args[0]) ** s.args[1]) in ground.terms:
                yield cite("power_product", s.args[0], t.args[0], s.args[1])


@on("pow")
def _power_steps(t: Term, ground: Ground) -> Iterator[Theorem]:
    """x^(n + 2) is tied to x^n."""
    base, exponent = t.args
    shift = poly(exponent).get((), 0)
    if t in ground.terms and t.type.scalar and exponent.free and shift and shift.q == 1 and abs(shift) <= 4:
        yield cite("power_step", base, exponent - 1 if shift > 0 else exponent)


@widening(rank=60)
def _angles(ground: Ground, level: int) -> Iterator[Theorem]:
    angles = list(dict.fromkeys(t.args[0] for t in ground.young("sin", "cos")))[:4]
    for x in angles:
        yield cite("first_quadrant", x)
        p = poly(x)
        if len(p) > 1:
            first = P.to_term({max(p): p[max(p)]})
            yield from (
                cite("angle_sum", first, x - first),
                cite("angle_negation", x - first),
                cite("angle_negation", first),
            )
        elif P.leading(p) < 0:
            yield cite("angle_negation", -x)
        elif P.leading(p).q == 1 and 1 < P.leading(p) <= 4:
            one = P.to_term(P.scale(p, 1 / P.leading(p)))
            yield from (cite("angle_sum", one, k * one) for k in range(1, int(P.leading(p))))
    if angles and (T.PI in ground.terms):
        yield cite("half_turns", 0)
        yield cite("half_turns", 1)


@on(*{fact.on for fact in facts.table().values() if fact.on}, rank=1)
def _tabled(t: Term, ground: Ground) -> Iterator[Theorem]:
    """The facts that name an operator. One about two points is cited at each pair of its terms."""
    for name, fact in facts.table().items():
        count = len(facts.forms(name)[0][0]) if fact.on == t.op else 0
        if count == len(t.args):
            yield cite(name, *t.args)
        elif count == 2 * len(t.args):
            yield from (cite(name, *t.args, *other.args) for other in ground.young(t.op)[:6] if other != t)
