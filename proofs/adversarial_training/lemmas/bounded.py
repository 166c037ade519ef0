"""On data in general position h stays bounded, for every loss. Then the gap is O(1/log t), as without an attack.

"General position" is that the support vectors surround u: each direction across u has one of them against it. That
vector gains weight as h grows, and pushes h back.
"""

from theorycheck import Claim

from ..setting import DATA, GAP, GEOMETRY, GIVEN_DIRECTION, OBJECTIVE, RADIUS, SHAPE, about_flow
from .growth import GROWTH, TURN
from .losses import LIKE_EXP, LONG_TAIL
from .margins import SVM_GEOMETRY

SURROUNDED = [
    "kappa > 0",
    "surrounded: forall z: vector, dot(z, u) == 0 => exists i in 1..N, dot(u, x[i]) == gamma"
    " and dot(z, x[i]) <= -kappa*norm(z)",
]

PUSHED_BACK = Claim(
    "dot(grad(L, v), h) >= 0",
    id="pushed_back",
    let=[*DATA, "l: real -> real", "v: vector", *GIVEN_DIRECTION, "a, b, low, kappa: real"],
    define=[*OBJECTIVE, "rho = dot(u, v)", "h = v - rho*u"],
    assume=[
        *RADIUS,
        *GEOMETRY[:2],
        *SHAPE,
        *SURROUNDED,
        "a > 0 and b > 0",
        f"like_exp: {LIKE_EXP}",
        "floor: forall i in 1..N, m(v, i) >= low",
        "rho >= 0 and norm(v) > 0",
        "far: a*kappa*norm(h) >= N*b",
    ],
    proof="""
    let M = gamma*rho - eps*norm(v)
    let term(i: integer) = b*exp(-M) + l'(m(v, i))*dot(h, x[i] - eps*v/norm(v))
    have inward: dot(h, v) == norm(h)^2 by unit
    have pulls: forall i in 1..N, l'(m(v, i))*dot(h, x[i] - eps*v/norm(v)) >= l'(m(v, i))*dot(h, x[i])
        have -l'(m(v, i))*eps*norm(h)^2/norm(v) >= 0 by shape(m(v, i))
        done by above, inward
    have each: forall i in 1..N, term(i) >= 0  # no point pulls h outward by more than b·exp(−M)
        case dot(h, x[i]) <= 0
            done by pulls(i), shape(m(v, i))
        case dot(h, x[i]) > 0
            have m(v, i) >= M + dot(h, x[i]) by margin(i)
            have exp(-m(v, i)) <= exp(-M - dot(h, x[i])) by above, exp_increasing(-m(v, i), -M - dot(h, x[i]))
            have weak: -l'(m(v, i)) <= b*exp(-M - dot(h, x[i])) by above, like_exp(m(v, i)), floor(i)
            have dot(h, x[i]) <= exp(dot(h, x[i])) by exp_tangent(dot(h, x[i]))
            have -l'(m(v, i))*dot(h, x[i]) <= b*exp(-M) by above, weak, shape(m(v, i))
            done by above, pulls(i)
    have dot(h, u) == 0 by unit
    obtain j: integer with against: 1 <= j <= N and dot(u, x[j]) == gamma and dot(h, x[j]) <= -kappa*norm(h) \\
        by surrounded(h)
    have m(v, j) <= M by against
    have exp(-M) <= exp(-m(v, j)) by above, exp_increasing(-M, -m(v, j))
    have strong: -l'(m(v, j)) >= a*exp(-M) by above, like_exp(m(v, j)), floor(j)
    have l'(m(v, j))*dot(h, x[j]) >= a*exp(-M)*kappa*norm(h) by strong, against
    have term(j) >= N*b*exp(-M) by above, pulls(j), far
    have sum(term(i), i, 1, N) >= N*b*exp(-M) by above, each, sum_member(term, 1, N, j)
    """,
)

BOUNDED = about_flow(
    "exists B: real, eventually t, norm(h(t)) <= B",
    id="bounded",
    let=["kappa: real"],
    assume=SURROUNDED,
    uses=[SVM_GEOMETRY, GROWTH, LONG_TAIL, PUSHED_BACK],
    proof=f"""
    use svm_geometry
    use growth
    let low = c1
    obtain a, b: real with like_exp: a > 0 and b > 0 and {LIKE_EXP} by long_tail
    obtain K: real with below: forall t >= 1, g*rho(t) >= log(t) - K by growth
    obtain T: real with ahead: T >= 1 and forall t >= T, rho(t) >= 0
        take exp(abs(K))
        have exp(abs(K)) >= 1
        have forall t >= exp(abs(K)), rho(t) >= 0
            have log(t) >= abs(K) by log_increasing(exp(abs(K)), t)
            done by above, below(t)
    obtain B: real with level: B >= norm(h(T)) and a*kappa*B >= N*b
        take norm(h(T)) + N*b/(a*kappa)
    have wall: forall s >= T, differentiable(fn(t: real, norm(h(t))^2), s) \\
            and (norm(h(s))^2 > B^2 => diff(norm(h(s))^2, s) <= 0)
        have rate: diff(norm(h(s))^2, s) == -2*dot(grad(L, w(s)), h(s)) by ode(s)
        have norm(h(s))^2 > B^2 => diff(norm(h(s))^2, s) <= 0
            have norm(h(s)) >= B
            have a*kappa*norm(h(s)) >= N*b by above, level
            use pushed_back with v = w(s) by above, ahead(s), floor(s), svm_geometry, like_exp
            done by pushed_back, rate
    take B
    fix t
    have t >= T
    have norm(h(t))^2 <= B^2 by wall, level, barrier(fn(s: real, norm(h(s))^2), T, t, B^2)
    done by above, level
    """,
)

STANDARD_RATE = about_flow(
    "gap(t) == O(1/log(t)) as t -> oo",
    let=["kappa: real"],
    define=GAP[:1],
    assume=SURROUNDED,
    uses=[GROWTH, BOUNDED, TURN],
    proof="""
    use growth
    use bounded
    obtain B: real with across: eventually t, norm(h(t)) <= B
    obtain K: real with below: forall t >= 1, g*rho(t) >= log(t) - K by growth
    have late: eventually t, log(t) >= 2*abs(K) + 1
    have gap(t) == O(1/log(t)) as t -> oo
        take 4*g*B
        fix t
        have long: 2*g*rho(t) >= log(t) and log(t) > 0 by late, below(t)
        have rho(t) > 0
        use turn with v = w(t), c = rho(t)
        have log(t)*gap(t) <= 4*g*B by turn, long, across
        done by above, long
    """,
)
