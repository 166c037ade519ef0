"""Flows that meet every premise of Theorem 1 exist. A counterexample to a claim about the flow has to be one.

The loss falls along the field, so a sublevel set is an invariant region. A low enough one keeps every margin positive,
and then Assumption 3 holds by itself.
"""

from theorycheck import Claim

from ..lemmas.losses import CONVEX_LOSS
from ..setting import (
    DATA,
    OBJECTIVE,
    RADIUS,
    SEPARABLE,
    SHAPE,
    unlabelled,
)

PATH = (
    "w(0) == start and (forall t >= 0, w'(t) == -grad(L, w(t)))"
    " and (forall t >= 0, norm(w(t)) >= c1/R) and (forall t >= 0, forall i in 1..N, m(w(t), i) >= c1)"
)

SHORT = Claim(
    "norm(p*(y - eps*v/norm(v))) <= R + eps",
    id="short",
    let=["y, v: vector", "p, eps, R: real"],
    assume=["eps >= 0", "norm(v) > 0", "p > 0", "p <= 1", "radius: norm(y) <= R"],
    proof="""
    have norm(y - eps*v/norm(v))^2 <= (norm(y) + eps)^2 by cauchy_schwarz(y, v)
    have norm(y - eps*v/norm(v)) <= norm(y) + eps
    done by above, radius, h4, norm_scaling(p, y - eps*v/norm(v))
    """,
)

MEAN = Claim("norm(y/n) <= c", id="mean", let=["y: vector", "n, c: real"], assume=["n > 0", "norm(y) <= n*c"])

EXISTS = Claim(
    f"exists w: real -> vector, {PATH}",
    id="flow_exists",
    let=[*DATA, "l: real -> real", "e, start: vector", "R, c1: real"],
    define=[*OBJECTIVE, "pull(v: vector, i: integer) = x[i] - eps*v/norm(v)"],
    assume=[
        *RADIUS,
        *SHAPE,
        "gentle: forall s: real, -l'(s) <= 1",
        "unit: norm(e) == 1",
        "wide: dot(e, x[i]) > eps",
        "radius: norm(x[i]) <= R",
        "c1 > 0",
        "low: N*L(start) <= l(c1)",
    ],
    uses=[CONVEX_LOSS, SHORT, MEAN],
    proof="""
    use convex_loss
    have R > 0 by wide(1), radius(1), unit, cauchy_schwarz(e, x[1])
    let wall(v: vector) = l(c1)/N - L(v)
    let F(v: vector) = sum(-l'(m(v, i))*pull(v, i), i, 1, N)/N
    have inside: forall v: vector, wall(v) >= 0 => norm(v) >= c1/R and norm(v) > 0 and (forall i in 1..N, m(v, i) >= c1)
        have floor: forall i in 1..N, m(v, i) >= c1
            have l(m(v, i)) <= N*L(v)
            done by above, convex_loss(c1, m(v, i)), shape(c1)
        have R*norm(v) >= c1 by floor(1), radius(1), cauchy_schwarz(v, x[1])
        done by above, floor
    have field: forall v: vector, wall(v) >= 0 => norm(F(v)) <= R + eps and dot(grad(wall, v), F(v)) > 0
        have norm(v) > 0 by inside(v)
        have forall i in 1..N, -l'(m(v, i))*dot(e, pull(v, i)) > 0
            have dot(e, pull(v, i)) > 0 by wide(i), unit, cauchy_schwarz(e, v)
        have sum(-l'(m(v, i))*dot(e, pull(v, i)), i, 1, N) > 0 \\
            by above, sum_positive(fn(i: integer, -l'(m(v, i))*dot(e, pull(v, i))), 1, N)
        have dot(e, F(v)) > 0
        have norm(F(v))^2 > 0 by above, cauchy_schwarz(e, F(v))
        have inward: dot(grad(wall, v), F(v)) > 0
        have forall i in 1..N, norm(-l'(m(v, i))*pull(v, i)) <= R + eps
            use short with y = x[i], p = -l'(m(v, i)) by radius(i), gentle(m(v, i))
        have sum(norm(-l'(m(v, i))*pull(v, i)), i, 1, N) <= N*(R + eps)
        have norm(sum(-l'(m(v, i))*pull(v, i), i, 1, N)) <= N*(R + eps) \
            by above, sum_triangle(fn(i: integer, -l'(m(v, i))*pull(v, i)), 1, N)
        use mean with y = sum(-l'(m(v, i))*pull(v, i), i, 1, N), n = N, c = R + eps
        done by above, inward
    have region: forall v: vector, (forall i in 1..1, wall(v) >= 0) => norm(F(v)) <= R + eps \\
            and (forall h: vector, continuous(fn(z: vector, dot(F(z), h)), v)) \\
            and (forall i in 1..1, wall(v) == 0 => differentiable(wall, v) and dot(grad(wall, v), F(v)) > 0)
        have wall(v) >= 0 and norm(v) > 0 by inside(v)
        done by field(v)
    have wall(start) >= 0 by low
    obtain w: real -> vector with path: w(0) == start \\
            and forall t >= 0, differentiable(w, t) and w'(t) == F(w(t)) and (forall i in 1..1, wall(w(t)) >= 0) \\
        by invariant_region(F, fn(i: integer, wall), 1, R + eps, start)
    take w
    have kept: forall t >= 0, norm(w(t)) >= c1/R and norm(w(t)) > 0 and (forall i in 1..N, m(w(t), i) >= c1)
        have wall(w(t)) >= 0 by path(t, 1)
        done by above, inside(w(t))
    have ode: forall t >= 0, differentiable(w, t) and w'(t) == -grad(L, w(t))
        have norm(w(t)) > 0 by kept(t)
        have grad(L, w(t)) == -F(w(t))
        done by above, path(t)
    have begins: w(0) == start by path
    have away: forall t >= 0, norm(w(t)) >= c1/R by kept
    have floor: forall t >= 0, forall i in 1..N, m(w(t), i) >= c1
        done by kept(t, i)
    done by begins, ode, away, floor
    """,
)

SOLVED = (
    f"({unlabelled(SEPARABLE)[0]}) and (forall i in 1..N, dot(e/k, x[i]) >= 1)"
    " and (forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(e/k) <= norm(v))"
)

ALIGNED = Claim(
    SOLVED,
    id="aligned",
    let=[*DATA, "e: vector", "k: real"],
    assume=[*RADIUS, "k > eps", "unit: norm(e) == 1", "first: x[1] == k*e", "wide: dot(e, x[i]) >= k"],
    proof=f"""
    have separable: {unlabelled(SEPARABLE)[0]}
        take e
        done by unit, wide
    have feasible: forall i in 1..N, dot(e/k, x[i]) >= 1 by wide
    have forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(e/k) <= norm(v)
        have dot(v, x[1]) >= 1
        have k*norm(v) >= 1 by above, first, unit, cauchy_schwarz(v, e)
        done by above, unit, norm_scaling(1/k, e)
    done by above, separable, feasible
    """,
)
