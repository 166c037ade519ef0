"""Sums of squares, of numbers and of vectors: by completing the square, or else by a semidefinite program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from theorycheck.kernel.proof import polynomial as P
from theorycheck.kernel.proof.arithmetic import Summand, arith, scalar_relation
from theorycheck.kernel.proof.polynomial import ATOMS, Poly
from theorycheck.kernel.proof.ring import normal, poly
from theorycheck.kernel.proof.theorem import Theorem
from theorycheck.logic import terms as T
from theorycheck.logic.terms import FALSE, ONE, Term, make
from theorycheck.provers.algebra import forms
from theorycheck.provers.algebra.positivstellensatz import Form, Search, enters_linearly
from theorycheck.provers.algebra.radicals import read, roots, without_denominators, without_roots
from theorycheck.provers.algebra.towers import is_surd, tower_of
from theorycheck.provers.core.context import PLAIN, QUICK, SIDE, THOROUGH, Context
from theorycheck.provers.core.tactics import cite, follows, split
from theorycheck.provers.facts import quadratic_forms, signs
from theorycheck.provers.facts.gatherer import Ground
from theorycheck.provers.facts.matrix_products import rewritings
from theorycheck.provers.solvers.semidefinite import completed

_UNKNOWNS = {PLAIN: 120, QUICK: 500, THOROUGH: 1500}
MAX_RELATIONS = 200
MAX_SURD_TERMS = 20_000  # they collapse once the constants are numbers


def _gram_matrix(p: Poly) -> tuple[list[Term], list[list[P.Rational]]] | None:
    """A quadratic in numbers, or a combination of inner products, as a symmetric matrix."""
    pairs: dict[tuple[Term, ...], P.Rational] = {}
    for m, c in sorted(p.items()):
        if any(not isinstance(e, int) or not 0 < e <= 2 for _, e in m):
            return None
        factors = [ATOMS[key] for key, e in m for _ in range(int(e))]
        if len(factors) > 2:
            return None
        pairs[factors[0].args if [a.op for a in factors] == ["dot"] else (*factors, ONE, ONE)[:2]] = c
    basis = sorted(dict.fromkeys(a for pair in pairs for a in pair), key=lambda a: a == ONE)
    half = P.rational(1) / 2
    return basis, [[(pairs.get((a, b), 0) + pairs.get((b, a), 0)) * half for b in basis] for a in basis]


def completing(denial: Term) -> Theorem | None:
    """That an inequality is false, since the other side exceeds it by a sum of squares."""
    found = scalar_relation(denial)
    gram = _gram_matrix(P.scale(found[0], -1)) if found and found[1] in ("ge", "gt") and len(found[0]) < 200 else None
    squares = gram and completed(gram[1])
    if not (found and gram and squares):
        return None
    known: list[Theorem] = []
    summands: list[Summand] = [(ONE, [0], ONE)]
    for weight, coefficients in squares:
        parts = [P.fraction(c) * a for a, c in zip(gram[0], coefficients, strict=True) if c]
        root = normal(sum(parts[1:], parts[0]))
        known += [] if root.type.scalar else [quadratic_forms.square(root)]
        summands.append((T.num(P.fraction(weight)), *(([], root) if root.type.scalar else ([len(known)], ONE))))
    if found[1] == "ge" and summands[-1][1:] != ([], ONE):
        return None
    return follows(make("not", denial), arith([denial, *(t.formula for t in known)], summands), *known)


def _is_polynomial(theorem: Theorem, over_a_field: bool = False) -> bool:
    (p, kind), most = read(theorem), MAX_SURD_TERMS if over_a_field else 200
    powers = (e for m in p for key, e in m if not (over_a_field and is_surd(ATOMS[key])))
    return kind != "ne" and 0 < len(p) <= most and all(isinstance(e, int) and 0 < e <= 16 for e in powers)


def _strict(theorem: Theorem, ground: Ground) -> Theorem:
    """What is not 0 is positive, if it is not negative."""
    p, kind = read(theorem)
    sides = (T.gt(P.to_term(p), 0), T.lt(P.to_term(p), 0)) if kind == "ne" else ()
    return next(filter(None, map(ground.evident, sides)), theorem)


def _systems(units: Sequence[Theorem], ground: Ground) -> Iterator[list[Theorem]]:
    """The relations as polynomials, the denial first: without roots if that can be, and then with them."""
    signed = [_strict(u, ground) for u in units]
    if not _is_polynomial(signed[0]):
        return
    plain = _cleared([without_denominators(u, ground) for u in signed if _is_polynomial(u)])
    squared = _cleared([without_roots(u, ground) for u in plain])
    ground.ctx.budget.spend(len(plain))
    if not roots(squared[0]):
        yield [u for u in squared if not roots(u)]
    if any(map(roots, plain)):
        yield [*plain, *squared] if roots(squared[0]) else [*squared, *plain]


def _cleared(system: list[Theorem]) -> list[Theorem]:
    """A relation that still has a denominator says only that y·(1/y) = 1, or that y may be 0."""
    return [u for u in system if u is system[0] or all(a.op != "div" for a in P.atoms(read(u)[0]))]


def _is_square(theorem: Theorem, denial: Theorem) -> bool:
    """Whether this is v·v ≥ 0, which the Gram matrix says already, and is not wanted as a factor."""
    p, kind = read(theorem)
    products = any(sum(e for key, e in m if enters_linearly(ATOMS[key])) > 1 for m in read(denial)[0])
    if products or kind != "ge" or theorem is denial or any(a.op != "dot" for a in P.atoms(p)):
        return False
    gram = _gram_matrix(p)
    return gram is not None and all(len(m) == 1 and m[0][1] == 1 for m in p) and completed(gram[1]) is not None


def _relevant(system: list[Theorem], ground: Ground, shapes: Sequence[Form]) -> list[Theorem]:
    """Each relation once, without the bounds on a parameter that the other bounds imply or that nothing speaks of."""
    kept = list({normal(u.formula): u for u in reversed(system)}.values())
    kept = [u for u in dict.fromkeys(system) if u in kept and (u is system[0] or normal(u.formula) != T.TRUE)]
    main = [u for u in kept if u is system[0] or any(map(enters_linearly, P.atoms(read(u)[0])))]
    reach = {key for u in main for key in signs.variables(u.formula)}
    reach.update(*(signs.variables(T.ge(f.pairing(e, e), 0)) for f in shapes for e in f.elements))
    for _ in range(2):
        reach.update(*[v for u in kept if not reach.isdisjoint(v := signs.variables(u.formula))])
    kept = [u for u in kept if signs.variables(u.formula) <= reach]
    for u in [u for u in reversed(kept) if u not in main and read(u)[1] != "eq"]:
        others = [v for v in kept if v is not u and v not in main and read(v)[1] != "eq"]
        unit = read(u)[1] == "gt" and len(read(u)[0]) == 1
        if not unit and signs.from_relations(u.formula, others, (), ground.ctx.budget):
            kept.remove(u)
    return kept


def _units(system: Sequence[Theorem], ground: Ground) -> dict[Term, Theorem]:
    """The positive parameters, the most spoken of first."""
    atoms = [a for u in system for a in P.atoms(read(u)[0])]
    ranked = sorted(
        (a for a in dict.fromkeys(atoms) if a.op not in ("div", "exp", "dim") and not enters_linearly(a)),
        key=lambda a: -atoms.count(a),
    )
    return {a: found for a in ranked if 1 / a not in atoms and (found := ground.evident(T.gt(a, 0)))}


def _over_a_field(units: Sequence[Theorem], ground: Ground, shapes: list[Form], effort: int) -> Theorem | None:
    """Irrational constants in the coefficients are numbers, and no parameters."""
    tower = tower_of(units[:MAX_RELATIONS]) if _is_polynomial(units[0], over_a_field=True) else None
    if tower is None:
        return None
    squared = [without_roots(u, ground, constants=False) for u in units[:MAX_RELATIONS]]
    if any(a.free for a in roots(squared[0])):
        squared = [*units[:MAX_RELATIONS]]
    else:
        squared = [u for u in squared if not any(a.free for a in roots(u))]
    plain = (u for u in squared if _is_polynomial(u, over_a_field=True) and not _is_square(u, squared[0]))
    system = [u for u in plain if u is squared[0] or any(tower.lowered(read(u)[0]))]
    positive = {a: known for a, known in _units(system, ground).items() if a.free}
    search = Search(system, forms.spanned(shapes, [read(u)[0] for u in system]), positive, tower)
    degrees = range(search.least, search.least + (2 if search.parameters else 1))
    return next(filter(None, (search.refute(degree, _UNKNOWNS[effort], ground.ctx.budget) for degree in degrees)), None)


def contradiction(units: Sequence[Theorem], ground: Ground, effort: int) -> Theorem | None:
    """`false`, by a certificate of the least degree that has one."""
    budget = ground.ctx.budget
    shapes = forms.in_play(ground)
    entries = (f.pairing(a, b) for f in shapes for a, b in combinations_with_replacement(f.elements, 2))
    shortened = rewritings((a for entry in entries for a in P.atoms(poly(entry))), ground)
    if found := _over_a_field(units, ground, shapes, effort):
        return found
    for system in _systems([*units[:MAX_RELATIONS], *shortened], ground):
        system = _relevant([u for u in system if not _is_square(u, system[0])], ground, shapes)
        most = _UNKNOWNS[effort] // (3 if not roots(system[0]) and any(map(roots, system)) else 1)
        attempt = (
            "squares",
            tuple(u.formula for u in system),
            tuple(f.pairing(e, e) for f in shapes for e in f.elements),
        )
        search = Search(system, forms.spanned(shapes, [read(u)[0] for u in system]), _units(system, ground))
        for degree in range(search.least, search.least + (4 if effort == THOROUGH else 3) if search.parameters else 1):
            if (attempt, degree, effort) not in budget.failed:
                if found := search.refute(degree, most, budget):
                    return found
                budget.failed.add((attempt, degree, effort))
    return None


def refute(units: Sequence[Theorem], ctx: Context, effort: int) -> Theorem | None:
    """`false`, from a few relations. The first is the denial of the goal."""
    if not 0 < len(units) <= 10 or effort == SIDE:
        return None
    if found := completing(units[0].formula):
        return follows(FALSE, found, units[0])
    return ctx.within(300, lambda: of_a_system(units, ctx, PLAIN))


def of_a_system(units: Sequence[Theorem], ctx: Context, effort: int) -> Theorem | None:
    """`false`, from these relations and no others. The first is the denial of the goal."""
    ground = Ground(ctx, SIDE)
    atoms = list(dict.fromkeys(a for u in units for a in P.atoms(read(u)[0])))
    lengths = (t for a in atoms if a.op == "norm" for t in split(cite("norm", a.args[0])) if scalar_relation(t.formula))
    ground.units = {normal(u.formula): u for u in (*units, *lengths)}
    ground.notice([*atoms, *(b for a in atoms if a.op == "norm" for b in P.atoms(poly(a**2)))], 0)
    return contradiction(units, ground, effort)
