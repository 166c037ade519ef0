"""A flow that meets every premise of Theorem 1, and whose direction converges more slowly than it claims.

The data are one point 3e, with ε = 1, so the claimed gap is O(log(t)^-3). Write w = a·e + b·f. The flow never lets
(ab)² fall, and ‖w‖ = O(log t), so the gap is at least |b|/‖w‖ ≥ c/log(t)².
"""

from theorycheck import Claim

from .assumptions import LOGISTIC_LOSS
from .growth import GROWTH
from .setting import ASSUMPTION_1, ASSUMPTION_2, DIRECTION, GAP, LOSS, OBJECTIVE, ODE, SHAPE, SPLIT, about_flow

CLAIMED_RATE = "gap(t) == O(log(t)^(-(1 + eps_star))) as t -> oo"

_ONE_POINT = [
    "N = 1",
    "eps = 1",
    "x[i] = 3*e",
    "w_hat = e/3",
    *OBJECTIVE,
    "F(v: vector) = -l'(m(v, 1))*(3*e - v/norm(v))",
]

EXISTS = Claim(
    "exists w: real -> vector, w(0) == start and forall t >= 0, w'(t) == -grad(L, w(t)) and m(w(t), 1) >= 1/2",
    id="flow_exists",
    let=["l: real -> real", "e, start: vector"],
    define=_ONE_POINT,
    assume=[*SHAPE, "gentle: forall s: real, -l'(s) <= 1", "unit: norm(e) == 1", "inside: m(start, 1) >= 1/2"],
    proof="""
    let wall(v: vector) = m(v, 1) - 1/2
    have away: forall v: vector, wall(v) >= 0 => norm(v) > 0
        done by cauchy_schwarz(v, e)
    have field: forall v: vector, wall(v) >= 0 => norm(F(v)) <= 4 and dot(grad(wall, v), F(v)) > 0  # it points inward
        have norm(v) > 0 by away(v)
        have pull: 4 <= norm(3*e - v/norm(v))^2 <= 16 by unit, cauchy_schwarz(v, e)
        have inward: dot(grad(wall, v), F(v)) > 0 by pull
        have norm(F(v))^2 <= 16 by pull, gentle(m(v, 1))
        done by above, inward
    have region: forall v: vector, (forall i in 1..1, wall(v) >= 0) => norm(F(v)) <= 4 \
            and (forall h: vector, continuous(fn(z: vector, dot(F(z), h)), v)) \
            and (forall i in 1..1, wall(v) == 0 => differentiable(wall, v) and dot(grad(wall, v), F(v)) > 0)
        have wall(v) >= 0 and norm(v) > 0 by away(v)
        done by field(v)
    obtain w: real -> vector with path: w(0) == start \
            and forall t >= 0, differentiable(w, t) and w'(t) == F(w(t)) and (forall i in 1..1, wall(w(t)) >= 0) \
        by invariant_region(F, fn(i: integer, wall), 1, 4, start)
    take w
    have inside: forall t >= 0, m(w(t), 1) >= 1/2 and norm(w(t)) > 0
        have wall(w(t)) >= 0 by path(t, 1)
        done by above, away(w(t))
    done by path, inside
    """,
)

SLOW = Claim(
    f"not ({CLAIMED_RATE})",
    id="slow",
    let=[*LOSS, "e, f: vector", "w: real -> vector"],
    define=[*_ONE_POINT, *DIRECTION, *SPLIT, *GAP],
    assume=[
        *ASSUMPTION_1,
        *ASSUMPTION_2,
        *ODE,
        "frame: norm(e) == 1 and norm(f) == 1 and dot(e, f) == 0",
        "start: w(0) == e + f",
        "inside: forall t >= 0, m(w(t), 1) >= 1/2",
        "separable: exists v: vector, forall i in 1..N, dot(v, x[i]) > 0 and dot(v, x[i]) > eps*norm(v)",
        "shortest: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat) <= norm(v)",
        "away: forall t >= 0, norm(w(t)) >= 1/4",
    ],
    uses=[GROWTH],
    proof="""
    use growth with c1 = 1/2, c2 = 1/4 by frame, inside, ode
    let a(t) = dot(w(t), e)
    let b(t) = dot(w(t), f)
    have forall t >= 0, diff(a(t)^2*b(t)^2, t) >= 0  # a differential inequality
        have a(t) > 0 and a(t) <= norm(w(t)) by inside(t), frame, cauchy_schwarz(w(t), e)
        have sign: -l'(m(w(t), 1))*a(t)*b(t)^2*(3 - 2*a(t)/norm(w(t))) >= 0
        have diff(a(t)^2*b(t)^2, t) == -2*l'(m(w(t), 1))*a(t)*b(t)^2*(3 - 2*a(t)/norm(w(t))) by ode(t), frame
        done by above, sign
    have forall t >= 0, a(t)^2*b(t)^2 >= a(0)^2*b(0)^2
    have product: forall t >= 0, a(t)^2*b(t)^2 >= 1 by above, start, frame
    have wide: forall t >= 0, gap(t)*norm(w(t))^2 >= 1
        have short: a(t)^2 <= norm(w(t))^2 by frame, cauchy_schwarz(w(t), e)
        have (b(t)/norm(w(t)))^2 <= gap(t)^2 by frame, cauchy_schwarz(w(t)/norm(w(t)) - u, f)
        have (gap(t)*norm(w(t))^2)^2 >= 1 by above, short, product(t)
    have close: eventually t, norm(w(t) - log(t)/g*u) < 1/2*log(t) by growth(1/2)
    have length: eventually t, norm(w(t)) <= log(t)
        have norm(log(t)/g*u) == log(t)/2 by frame
        done by above, close, triangle(w(t) - log(t)/g*u, log(t)/g*u)
    have eps_star == 2 by frame
    have exponent: forall s: real, s^(-(1 + eps_star)) == s^(-3)
    have faster: forall C: real, eventually t, gap(t) > C*abs(log(t)^(-(1 + eps_star)))
        fix C
        have late: eventually t, log(t) >= abs(C) + 1
        fix t
        have least: gap(t)*log(t)^2 >= 1 by wide(t), length
        have log(t) > 0 and C*abs(log(t)^(-3)) < 1/log(t)^2 by late
        have C*abs(log(t)^(-(1 + eps_star))) < 1/log(t)^2 by above, exponent(log(t))
        done by above, least
    have forall C: real, not (eventually t, abs(gap(t)) <= C*abs(log(t)^(-(1 + eps_star))))
        have eventually t, gap(t) > C*abs(log(t)^(-(1 + eps_star))) by faster(C)
    """,
)

RATE = about_flow(
    CLAIMED_RATE,
    define=GAP,
    uses=[LOGISTIC_LOSS, EXISTS, SLOW],
    proof="""
    refute in dimension 2 with N = 1, x = fn(i: integer, [3, 0]), eps = 1, w_hat = [1/3, 0], \
        l = fn(s: real, log(1 + exp(-s))), beta = 1, u0 = 0, C1 = 1/2, C2 = 1, c1 = 1/2, c2 = 1/4
    let e = [1, 0]
    let f = [0, 1]
    have frame: norm(e) == 1 and norm(f) == 1 and dot(e, f) == 0 by assumptions
    use logistic_loss
    use flow_exists with start = e + f by frame, logistic_loss
    obtain w: real -> vector with flow: w(0) == e + f \
        and forall t >= 0, differentiable(w, t) and w'(t) == -grad(L, w(t)) and m(w(t), 1) >= 1/2
    take w
    have separable: exists v: vector, forall i in 1..N, dot(v, x[i]) > 0 and dot(v, x[i]) > eps*norm(v)
        take e
        done by frame
    have shortest: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat) <= norm(v)
        done by frame, cauchy_schwarz(v, e)
    have away: forall t >= 0, norm(w(t)) >= 1/4
        have m(w(t), 1) >= 1/2 by flow(t)
        done by above, frame, cauchy_schwarz(w(t), e)
    use slow by logistic_loss, flow, frame, separable, shortest, away
    done by slow, logistic_loss, flow, frame, separable, shortest, away
    """,
)
