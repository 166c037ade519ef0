"""The positive semidefinite forms on the vectors and matrices in play: u·v, u·Mv, and traces."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations

from theorycheck.kernel.ring import normal
from theorycheck.kernel.theorem import Theorem
from theorycheck.language import terms as T
from theorycheck.language.terms import IDENTITY, Term, make
from theorycheck.provers.ground import Ground
from theorycheck.provers.positivstellensatz import Form
from theorycheck.provers.tactics import cite, detach, follows, split
from theorycheck.provers.words import is_symmetric, spelled, transpose, word

MAX_ELEMENTS = 14


def square(v: Term) -> Theorem:
    return split(cite("norm", v))[1]


def at_vector(positive: Theorem, v: Term) -> Theorem:
    """From psd(M), that v·Mv ≥ 0."""
    m = positive.formula.args[0]
    return follows(T.ge(T.dot(v, m @ v), 0), cite("psd_form", m, v), positive)


def at_matrix(left: Theorem, right: Theorem, x: Term) -> Theorem:
    """From psd(M) and psd(N), that tr(XᵀMXN) ≥ 0."""
    return detach(cite("psd_trace", left.formula.args[0], right.formula.args[0], x), left, right)


def is_geometric(goal: Term) -> bool:
    return any(
        s.op in ("dot", "norm", "trace", "frobenius", "opnorm", "lambda_min", "lambda_max") for s in T.subterms(goal)
    )


def _shortest(elements: Iterable[Term]) -> list[Term]:
    return sorted(dict.fromkeys(map(normal, elements)), key=lambda e: len(word(e)))[:MAX_ELEMENTS]


def vectors(ground: Ground) -> list[Term]:
    """Each way to cut an inner product in two gives two vectors."""
    found = []
    for t in ground.young("dot", age=3):
        u, letters = t.args[0], word(t.args[1])
        for k in range(len(letters)):
            found += [transpose(spelled(letters[:k])) @ u, spelled(letters[k:])]
    return _shortest(found)


def matrices(ground: Ground) -> list[Term]:
    """Stretches of up to half of the product under a trace."""
    found = []
    for letters in (word(t.args[0]) for t in ground.young("trace", age=2)):
        stretches = ((letters * 2)[k : k + n] for n in range(len(letters) // 2 + 2) for k in range(len(letters)))
        found += [x for s in stretches if 2 * len(s) <= len(letters) + 1 for x in (spelled(s), transpose(spelled(s)))]
    return _shortest(found)


def semidefinite(ground: Ground) -> list[Theorem]:
    """The matrices known to be psd, and the products of those that commute."""
    known = [t for t in ground.clauses.values() if t.formula.op == "psd"]
    symmetric = [t for t in known if is_symmetric(t.formula.args[0])][:8]
    products = []
    for s, t in combinations(symmetric, 2):
        a, b = s.formula.args[0], t.formula.args[0]
        if normal(T.eq(a @ b, b @ a)) == T.TRUE:
            products.append(detach(cite("psd_commuting", a, b), s, t))
    return [*symmetric, *products[:4]]


def _on_vectors(elements: list[Term], positive: Theorem) -> Form:
    m = positive.formula.args[0]
    return Form(elements, lambda u, v: T.dot(u, m @ v), lambda v: at_vector(positive, v))


def _on_matrices(elements: list[Term], left: Theorem, right: Theorem) -> Form:
    m, n = left.formula.args[0], right.formula.args[0]
    return Form(elements, lambda x, y: make("trace", transpose(x) @ m @ y @ n), lambda x: at_matrix(left, right, x))


def in_play(ground: Ground) -> list[Form]:
    found, positive = [], semidefinite(ground)
    if elements := vectors(ground):
        found += [Form(elements, T.dot, square), *(_on_vectors(elements, m) for m in positive)]
    if elements := matrices(ground):
        one = cite("psd_identity")
        found += [_on_matrices(elements, one, one), *(_on_matrices(elements, m, one) for m in positive)]
        found += [_on_matrices([IDENTITY], m, n) for m, n in combinations(positive, 2)]
    return found
