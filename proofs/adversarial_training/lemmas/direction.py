"""What is true of Theorem 1 on all data: the sizes of ρ and h, and that flow and descent both turn toward u."""

from theorycheck import Claim

from .. import lemma2
from ..setting import GAP, SPLIT, about_descent, about_flow
from .growth import CLOSE, GROWTH, TURN, TURNING
from .margins import SVM_GEOMETRY

_LATE = """
    use growth
    let z(t) = log(t)/g*u
    have near: forall t > 1, log(t)*gap(t) <= 2*g*norm(w(t) - z(t))
        have log(t)/g > 0
        use turn with v = w(t), c = log(t)/g
"""

DIRECTION = about_flow(
    "limit(gap(t), t, oo) == 0", define=GAP[:1], uses=[GROWTH, TURNING], proof="use growth\nuse turning by growth"
)

PARTS = Claim(
    "abs(dot(u, v) - c) <= norm(v - c*u) and norm(v - dot(u, v)*u) <= norm(v - c*u)",
    id="parts",
    let=["u, v: vector", "c: real"],
    assume=["unit: norm(u) == 1"],
    proof="""
    have split: norm(v - c*u)^2 == (dot(u, v) - c)^2 + norm(v - dot(u, v)*u)^2 by unit
    have along: abs(dot(u, v) - c) <= norm(v - c*u) by unit, cauchy_schwarz(u, v - c*u)
    have norm(v - dot(u, v)*u) <= norm(v - c*u) by split
    done by above, along
    """,
)

ORDERS = Claim(
    "(rho(t) == O(log(t)) as t -> oo) and (norm(h(t)) == o(log(t)) as t -> oo)",
    id="orders",
    let=["w: real -> vector", "u: vector", "g: real"],
    define=SPLIT,
    assume=["unit: norm(u) == 1", "g > 0", f"close: {CLOSE}"],
    uses=[PARTS],
    proof="""
    have near: eventually t, norm(w(t) - log(t)/g*u) < 1*log(t) by close(1)
    have along: rho(t) == O(log(t)) as t -> oo
        take 1/g + 1
        fix t
        have log(t) > 0
        use parts with v = w(t), c = log(t)/g
        have abs(rho(t) - log(t)/g) <= log(t) by parts, near
    have forall c > 0, eventually t, norm(h(t)) <= c*abs(log(t))
        fix c
        have within: eventually t, norm(w(t) - log(t)/g*u) < c*log(t) by close(c)
        fix t
        use parts with v = w(t), c = log(t)/g
        done by parts, within
    done by above, along
    """,
)

SIZES = about_flow(ORDERS.show, uses=[GROWTH, ORDERS], proof="use growth\nuse orders by growth")

_ITERATES = "limit(norm(W[k]/norm(W[k]) - u), k, oo) == 0"

FOLLOWS = Claim(
    _ITERATES,
    id="follows",
    let=["w: real -> vector", "W: integer -> vector", "u: vector", "g, eta, B: real"],
    assume=[
        "unit: norm(u) == 1",
        "g > 0 and eta > 0",
        f"grows: {CLOSE}",
        "away: forall k: integer, k >= 0 => norm(W[k]) > 0",
        "apart: forall k: integer, k >= 0 => norm(w(k*eta) - W[k]) <= B",
    ],
    uses=[TURN],
    proof="""
    have forall c: real, eventually k: integer, k*eta >= c
        fix c
        have late: eventually k: integer, k >= c/eta
        fix k
        done by late
    have clock: limit(k*eta, k, oo) == oo by above, divergence_definition(fn(k: integer, k*eta))
    have forall e > 0, eventually k: integer, abs(norm(W[k]/norm(W[k]) - u) - 0) < e
        fix e
        let near(t: real) = norm(w(t) - log(t)/g*u) < e/(4*g)*log(t) and log(t) >= 4*g*abs(B)/e + 1
        have close: eventually t, norm(w(t) - log(t)/g*u) < e/(4*g)*log(t) by grows(e/(4*g))
        have late: eventually t, log(t) >= 4*g*abs(B)/e + 1
        have eventually t, near(t)
            done by close, late
        have sampled: eventually k: integer, near(k*eta) by above, clock, subsequence(near, fn(k: integer, k*eta))
        fix k
        let c = log(k*eta)/g
        have positive: c > 0 and B <= e*c/4 by sampled
        have norm(W[k]) > 0 by away(k)
        use turn with v = W[k], c = c
        have norm(W[k] - c*u) < e*c/2 by sampled, positive, apart(k), triangle(W[k] - w(k*eta), w(k*eta) - c*u)
        done by above, turn, positive
    have limit(norm(W[k]/norm(W[k]) - u), k, oo) == 0 \\
        by above, limit_definition(fn(k: integer, norm(W[k]/norm(W[k]) - u)), 0)
    done by above, away
    """,
)

# The limit on the right of equation 11 is 0, so this says more than it does.
DESCENT_DIRECTION = about_descent(
    _ITERATES,
    flow=True,
    uses=[GROWTH, lemma2.STATEMENT, FOLLOWS],
    proof="""
    use growth
    use lemma2
    have forall k: integer, k >= 0 => norm(W[k]) > 0
        done by region(k)
    use follows with B = eta*sqrt(Lambda*L(w(0))) by above, growth, lemma2
    """,
)

ACROSS = about_flow(
    "forall t >= 0, diff(norm(h(t))^2, t)/2 == -dot(grad(L, w(t)), h(t))",
    uses=[SVM_GEOMETRY],
    proof="""
    use svm_geometry
    fix t
    done by ode(t)
    """,
)

SQUARE_ROOT = about_flow(
    "gap(t)^2 == O(1/log(t)) as t -> oo",
    define=GAP,
    uses=[GROWTH, TURN],
    proof=_LATE
    + """
    obtain K: real with drift: K > 0 and forall t >= 1, norm(w(t) - z(t))^2 <= K + K*log(t) by growth
    have late: eventually t, log(t) >= 1
    have gap(t)^2 == O(1/log(t)) as t -> oo
        take 8*g^2*K
        fix t
        have log(t) > 0 by late
        have squared: (log(t)*gap(t))^2 <= 4*g^2*norm(w(t) - z(t))^2 by near(t), late
        have norm(w(t) - z(t))^2 <= 2*K*log(t) by drift(t), late
        have gap(t)^2 <= 8*g^2*K/log(t) by above, squared, late
        done by above, late
    """,
)
