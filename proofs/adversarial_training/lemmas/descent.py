"""One step of gradient descent, and what many of them do. Lemmas 1 and 2 share these.

Assumption 3's region is not convex, so the usual descent lemma does not apply. But from a point of the region the
quadratic upper bound holds at every other point, inside the region or not, and that is all that a step needs.
"""

from theorycheck import Claim

from ..setting import DATA, LIPSCHITZ, OBJECTIVE, RADIUS, SHAPE, SMOOTHNESS, about_descent
from .growth import PROGRESS
from .losses import CONVEX_LOSS, LIKE_EXP, LONG_TAIL
from .margins import SVM_GEOMETRY

SMOOTH_LOSS = Claim(
    "beta > 0 and forall r, s: real, l(s) <= l(r) + l'(r)*(s - r) + beta/2*(s - r)^2",
    id="smooth_loss",
    let=["l: real -> real", "beta: real"],
    assume=[*SHAPE, LIPSCHITZ],
    proof="""
    have forall r, s: real, r <= s => l'(s) - l'(r) <= beta*(s - r) by lipschitz
    have above_tangent: forall r, s: real, l(s) <= l(r) + l'(r)*(s - r) + beta/2*(s - r)^2
    have beta > 0
        assume beta <= 0
        done by above_tangent(0, -l(0)/l'(0)), shape(0), shape(-l(0)/l'(0))
    done by above, above_tangent
    """,
)

PARABOLA = Claim(
    "Lambda > 0 and L(z) <= L(v) + dot(grad(L, v), z - v) + Lambda/2*norm(z - v)^2",
    id="parabola",
    let=[*DATA, "l: real -> real", "v, z: vector", "beta, R, c1, c2: real"],
    define=[*OBJECTIVE, SMOOTHNESS],
    assume=[
        *RADIUS,
        *SHAPE,
        LIPSCHITZ,
        "radius: norm(x[i]) <= R",
        "R > 0",
        "c2 > 0",
        "norm(v) >= c2",
        "floor: forall i in 1..N, m(v, i) >= c1",
    ],
    uses=[CONVEX_LOSS, SMOOTH_LOSS],
    proof="""
    use convex_loss
    use smooth_loss
    have positive: Lambda > 0 by shape(c1)
    let pull(i: integer) = x[i] - eps*v/norm(v)
    have bend: 0 <= norm(z) - dot(v, z)/norm(v) <= norm(z - v)^2/(2*c2)  # how far the norm is above its tangent
        have below: 0 <= norm(z) - dot(v, z)/norm(v) by cauchy_schwarz(v, z)
        have norm(z) - dot(v, z)/norm(v) <= norm(z - v)^2/(2*norm(v))
        done by above, below
    have forall i in 1..N, l(m(z, i)) <= l(m(v, i)) + l'(m(v, i))*dot(pull(i), z - v) + Lambda/2*norm(z - v)^2
        have abs(m(z, i) - m(v, i)) <= (R + eps)*norm(z - v) \\
            by radius(i), cauchy_schwarz(z - v, x[i]), triangle(v - z, z), triangle(z - v, v)
        have first: beta*(m(z, i) - m(v, i))^2 <= beta*(R + eps)^2*norm(z - v)^2
        have 0 <= -l'(m(v, i)) <= -l'(c1) by floor(i), convex_loss(c1, m(v, i))
        have -l'(m(v, i))*(norm(z) - dot(v, z)/norm(v)) <= -l'(c1)*norm(z - v)^2/(2*c2) by above, bend
        done by above, first, smooth_loss(m(v, i), m(z, i))
    have L(z) <= L(v) + dot(grad(L, v), z - v) + Lambda/2*norm(z - v)^2
    done by above, positive
    """,
)

_FALLS = "forall k: integer, k >= 0 => L(W[k + 1]) <= L(W[k]) - eta/2*norm(grad(L, W[k]))^2"

FALLS = about_descent(
    f"R > 0 and Lambda > 0 and ({_FALLS})",
    id="falls",
    uses=[PARABOLA],
    proof=f"""
    have R > 0 by feasible(1), radius(1), cauchy_schwarz(w_hat, x[1])
    use parabola with v = W[0], z = W[0] by region(0)
    have falls: {_FALLS}
        use parabola with v = W[k], z = W[k + 1] by region(k)
        have L(W[k + 1]) <= L(W[k]) - eta*(1 - eta*Lambda/2)*norm(grad(L, W[k]))^2 by parabola, step(k)
        done by above, small
    done by falls, parabola
    """,
)

RATES = "K > 0 and forall k: integer, k >= 1 => L(W[k]) <= K/k and (forall i in 1..N, m(W[k], i) >= log(k) - K)"

HARMONIC = about_descent(
    f"exists K: real, {RATES}",
    id="harmonic",
    uses=[SVM_GEOMETRY, LONG_TAIL, PROGRESS, FALLS],
    proof=f"""
    use svm_geometry
    use falls
    let low = c1
    obtain a, b: real with like_exp: a > 0 and b > 0 and {LIKE_EXP} by long_tail
    obtain q: real with gain: q > 0 and forall k: integer, k >= 0 => L(W[k + 1]) <= L(W[k]) - q*L(W[k])^2
        take eta/2*(g*a/b)^2
        have forall k: integer, k >= 0 => L(W[k + 1]) <= L(W[k]) - eta/2*(g*a/b)^2*L(W[k])^2
            have inside: norm(W[k]) >= c2 and (forall i in 1..N, m(W[k], i) >= c1) by region(k)
            have forall i in 1..N, -l'(m(W[k], i)) >= a/b*l(m(W[k], i))
                done by like_exp(m(W[k], i)), inside(i)
            use progress with v = W[k], c = a/b  # every point pulls along u
            have norm(grad(L, W[k]))^2 >= (g*a/b)^2*L(W[k])^2
            done by above, falls(k)
    have positive: forall k: integer, L(W[k]) > 0
    have slow: forall k: integer, k >= 0 => 1/L(W[k]) >= q*k
        induction k from 0
        have 1/L(W[k + 1]) >= 1/L(W[k]) + q by gain(k), positive(k), positive(k + 1)
        done by above, hypothesis
    have loss: forall k: integer, k >= 1 => L(W[k]) <= 1/(q*k)
        done by slow(k), positive(k)
    have margins: forall k: integer, k >= 1 => forall i in 1..N, m(W[k], i) >= log(k) - log(N/(a*q))
        have inside: m(W[k], i) >= c1 by region(k, i)
        have l(m(W[k], i)) <= N*L(W[k])  # one term is at most the sum
        have exp(-m(W[k], i)) <= N/(a*q*k) by above, loss(k), like_exp(m(W[k], i)), inside
        done by above, log_increasing(exp(-m(W[k], i)), N/(a*q*k))
    take 1/q + abs(log(N/(a*q)))
    done by loss, margins
    """,
)
