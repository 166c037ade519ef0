"""The true rate on data in general position: h(t) tends to a point h*, and gap·log t to g‖h*‖.

h* is where the support vectors, with the weights exp(−h*·x_i), pull along u alone. The loss has the tail exp(−s), as
the logistic has. In the end the weights are those of the support, and they pull h toward h* as fast as ρ grows.
"""

from typing import Any

from theorycheck import Claim

from .bounded import BOUNDED, SURROUNDED
from .growth import CLOSE, GROWTH
from .margins import SVM_GEOMETRY
from .setting import DATA, GAP, GEOMETRY, OBJECTIVE, RADIUS, SHAPE, SPLIT, about_flow
from .split import SPLITS

_STAR = "star(i: integer) = cases(dot(u, x[i]) == gamma, exp(-dot(h_star, x[i])), 0)"
EXACT_TAIL = "exact_tail: limit(-l'(s)*exp(s), s, oo) == 1"
_BALANCED = [
    "radius: norm(x[i]) <= R",
    "across: dot(h_star, u) == 0",
    "balance: forall z: vector, dot(z, u) == 0 => sum(star(i)*dot(z, x[i]), i, 1, N) == 0",
]

RESTORING = Claim(
    "sum(P[i]*(y[i] - z), i, 1, N) <= 2*N*C*theta - c^2/C",
    id="restoring",
    let=["N, j: integer", "P, Q, y: real[N]", "z, theta, C, c: real"],
    assume=[
        "C > 0 and c >= 0 and abs(z) <= theta",
        "each: forall i in 1..N, abs(P[i] - Q[i]*exp(-y[i])) <= theta and 0 <= P[i] <= C and abs(y[i]) <= C and Q[i] >= 0",
        "balance: sum(Q[i]*y[i], i, 1, N) == 0",
        "against: 1 <= j <= N and Q[j] >= 1/C and y[j] <= -c",
    ],
    proof="""
    let back(i: integer) = Q[i]*(1 - exp(-y[i]))*y[i]
    have signs: forall i in 1..N, back(i) >= 0
        have (1 - exp(-y[i]))*y[i] >= 0
        done by above, each(i)
    have (1 - exp(-y[j]))*y[j] >= c^2 by against, exp_tangent(-y[j])
    have back(j) >= c^2/C by above, against
    have total: sum(back(i), i, 1, N) >= c^2/C by above, signs, against, sum_member(back, 1, N, j)
    have forall i in 1..N, P[i]*(y[i] - z) <= Q[i]*y[i] - back(i) + 2*C*theta
        have first: (P[i] - Q[i]*exp(-y[i]))*y[i] <= theta*C by each(i)
        have -P[i]*z <= C*theta by each(i), h1
        done by above, first
    have sum(P[i]*(y[i] - z), i, 1, N) <= sum(Q[i]*y[i], i, 1, N) - sum(back(i), i, 1, N) + 2*N*C*theta
    done by above, total, balance
    """,
)

WEIGHT = Claim(
    "abs(p*exp(M) - cases(a == 0, exp(-y), 0)) <= C*theta and p*exp(M) <= C",
    id="weight",
    let=["p, M, a, y, theta, C: real"],
    assume=[
        "0 < theta <= 1 and a >= 0 and p > 0",
        "large: 2*exp(-y) <= C",
        "tail: abs(p*exp(M + a + y) - 1) <= theta",
        "far: a == 0 or exp(-a) <= theta",
    ],
    proof="""
    case a == 0
        have exp(a) == 1 by exp_increasing(a, 0)
        have abs(p*exp(M + y) - 1) <= theta by above, tail
        have -theta*exp(-y) <= p*exp(M) - exp(-y) <= theta*exp(-y)
        done by above, large
    case a > 0
        have small: exp(-a) <= theta by far
        have p*exp(M) <= 2*exp(-y)*exp(-a) by tail
        have p*exp(M) <= C*theta by above, small, large
    """,
)

AHEAD = Claim(
    "0 <= c*sum(P[i]*dot(u, x[i] - eps*v/norm(v)), i, 1, N) <= c*N*C*(R + eps)",
    id="ahead",
    let=[*DATA, "P: real[N]", "u, v: vector", "gamma, c, C, R: real"],
    assume=[
        *RADIUS,
        *GEOMETRY[:2],
        "gamma > eps",
        "radius: norm(x[i]) <= R",
        "c > 0 and norm(v) > 0",
        "weights: 0 <= P[i] <= C",
    ],
    proof="""
    have cosine: -eps <= eps*dot(u, v)/norm(v) <= eps by unit, cauchy_schwarz(u, v)
    have each: forall i in 1..N, 0 <= P[i]*dot(u, x[i] - eps*v/norm(v)) <= C*(R + eps)
        have eps <= dot(u, x[i]) <= R by margin(i), radius(i), unit, cauchy_schwarz(u, x[i])
        have 0 <= dot(u, x[i] - eps*v/norm(v)) <= R + eps by above, cosine
        done by above, weights(i)
    have first: 0 <= sum(P[i]*dot(u, x[i] - eps*v/norm(v)), i, 1, N) by each
    have sum(P[i]*dot(u, x[i] - eps*v/norm(v)), i, 1, N) <= N*C*(R + eps) by each
    done by above, first
    """,
)

SLIGHT = Claim(
    "abs(eps*dot(h - k, v)/norm(v)) <= C*theta",
    id="slight",
    let=["h, k, v: vector", "eps, B, C, theta: real"],
    assume=[
        "eps >= 0 and theta > 0 and C >= 1 and norm(v) > 0",
        "short: norm(h) <= B and norm(k) <= B",
        "long: 2*eps*B^2 <= theta*norm(v)",
        "level: dot(h - k, v) == dot(h - k, h)",
    ],
    proof="""
    have norm(h)^2 <= B^2 and norm(h)*norm(k) <= B^2 by short
    have abs(dot(h - k, v)) <= 2*B^2 by above, level, cauchy_schwarz(h, k)
    have abs(eps*dot(h - k, v)/norm(v)) <= theta by above, long
    """,
)

SCALED = Claim("c*a <= c*b", id="scaled", assume=["c > 0", "a <= b"])

PULLED = Claim(
    "-dot(grad(L, v), d) <= exp(-M)*(2*C^2*theta - kappa^2*norm(d)^2/(N*C))"
    " and 0 <= -dot(grad(L, v), u) <= exp(-M)*C*(R + eps)",
    id="pulled",
    let=[*DATA, "l: real -> real", "v, u, h_star: vector", "gamma, kappa, theta, B, C, R: real"],
    define=[*OBJECTIVE, _STAR, "rho = dot(u, v)", "h = v - rho*u", "d = h - h_star", "M = gamma*rho - eps*norm(v)"],
    assume=[
        *RADIUS,
        *GEOMETRY[:2],
        "gap: gamma > eps",
        *SHAPE,
        *SURROUNDED,
        *_BALANCED,
        "0 < theta <= 1",
        "rho > 0 and norm(v) > 0",
        "large: C >= 2*exp(B*R) and C >= 2*B*R and C >= 1",
        "short: norm(h) <= B and norm(h_star) <= B",
        "long: 2*eps*B^2 <= theta*norm(v)",
        "tail: forall i in 1..N, abs(-l'(m(v, i))*exp(m(v, i)) - 1) <= theta",
        "far: forall i in 1..N, dot(u, x[i]) == gamma or exp(-rho*(dot(u, x[i]) - gamma)) <= theta",
    ],
    uses=[WEIGHT, RESTORING, AHEAD, SLIGHT, SCALED],
    proof="""
    let P(i: integer) = -l'(m(v, i))*exp(M)
    let y(i: integer) = dot(d, x[i])
    have B >= 0 and R >= 0 by short, radius(1)
    have reach: forall i in 1..N, abs(dot(h, x[i])) <= B*R and abs(dot(h_star, x[i])) <= B*R
        have norm(h)*norm(x[i]) <= B*R and norm(h_star)*norm(x[i]) <= B*R by short, radius(i)
        done by above, cauchy_schwarz(h, x[i]), cauchy_schwarz(h_star, x[i])
    have each: forall i in 1..N, abs(P(i) - star(i)*exp(-y(i))) <= C*theta and 0 <= P(i) <= C and abs(y(i)) <= C \\
            and star(i) >= 0
        have exp(-dot(h, x[i])) <= exp(B*R) by reach(i), exp_increasing(-dot(h, x[i]), B*R)
        have room: 2*exp(-dot(h, x[i])) <= C by above, large
        use weight with p = -l'(m(v, i)), a = rho*(dot(u, x[i]) - gamma), y = dot(h, x[i]) \\
            by room, tail(i), far(i), margin(i), shape(m(v, i))
        have small: abs(y(i)) <= C by reach(i), large
        have cases(rho*(dot(u, x[i]) - gamma) == 0, exp(-dot(h, x[i])), 0) == star(i)*exp(-y(i)) and star(i) >= 0
            case dot(u, x[i]) == gamma
            case dot(u, x[i]) != gamma
        done by above, weight, small, shape(m(v, i))
    have level: dot(d, u) == 0 by unit, across
    obtain j: integer with against: 1 <= j <= N and dot(u, x[j]) == gamma and y(j) <= -kappa*norm(d) by surrounded(d)
    have exp(dot(h_star, x[j])) <= exp(B*R) by reach(j), exp_increasing(dot(h_star, x[j]), B*R)
    have heavy: star(j) >= 1/C by above, large, against
    use slight with h = h, k = h_star by short, long, large, level
    use restoring with P = P, Q = star, y = y, z = eps*dot(d, v)/norm(v), theta = C*theta, c = kappa*norm(d) \\
        by slight, each, heavy, against, balance(d)
    let total = sum(P(i)*(y(i) - eps*dot(d, v)/norm(v)), i, 1, N)
    use scaled with a = total, b = 2*N*C^2*theta - kappa^2*norm(d)^2/C, c = exp(-M)/N
    have -dot(grad(L, v), d) == exp(-M)/N*total
    have toward: -dot(grad(L, v), d) <= exp(-M)*(2*C^2*theta - kappa^2*norm(d)^2/(N*C)) by above, scaled
    have forall i in 1..N, 0 <= P(i) <= C by each
    use ahead with P = P, c = exp(-M)/N
    have -dot(grad(L, v), u) == exp(-M)/N*sum(P(i)*dot(u, x[i] - eps*v/norm(v)), i, 1, N)
    have 0 <= -dot(grad(L, v), u) <= exp(-M)*C*(R + eps) by above, ahead
    done by above, toward
    """,
)

_PACED = (
    "differentiable(E, t) and differentiable(r, t) and E(t) <= A and r'(t) >= 0 and (E(t) > delta => E'(t) <= -c*r'(t))"
)

# Above δ, E falls at a fixed rate for each unit that r gains, and r gains without end.
PACED = Claim(
    "eventually t, E(t) <= 2*delta",
    id="paced",
    let=["E, r: real -> real", "A, c, delta: real"],
    assume=["c > 0", "delta > 0", f"paced: eventually t, {_PACED}", "grows: forall b: real, eventually t, r(t) >= b"],
    proof=f"""
    have long: eventually t, r(t) >= abs(A)/c + 1 by grows(abs(A)/c + 1)
    have eventually t, {_PACED} and r(t) >= abs(A)/c + 1
        done by paced, long
    obtain T: real with late: forall t: real, t >= T => {_PACED} and r(t) >= abs(A)/c + 1 \\
        by above, eventually_definition(fn(t: real, {_PACED} and r(t) >= abs(A)/c + 1))
    let f(t) = (E(t) - delta)*r(t)
    have wall: forall s >= T, differentiable(f, s) and (f(s) > abs(f(T)) => diff(f(s), s) <= 0)
        have here: {_PACED.replace("(t)", "(s)").replace(", t)", ", s)")} and r(s) >= abs(A)/c + 1 by late(s)
        have r(s) > 0 and c*r(s) >= A by here
        have f(s) > abs(f(T)) => diff(f(s), s) <= 0
            have E(s) > delta
            have E'(s) <= -c*r'(s) by above, here
            done by above, here
        done by above, here
    have longer: eventually t, r(t) >= abs(f(T))/delta + 1 by grows(abs(f(T))/delta + 1)
    fix t
    have t >= T
    have f(t) <= abs(f(T)) by wall, barrier(f, T, t, abs(f(T)))
    done by above, longer
    """,
)

FADES = Claim(
    "exp(-r*a) <= theta",
    id="fades",
    assume=["a > 0", "theta > 0", "late: r >= 1/(theta*a)"],
    proof="have exp(r*a) >= 1/theta by late, exp_tangent(r*a)",
)

SLOWED = Claim(
    "D > delta => a <= -kappa^2*delta/(N*C^2*V)*b",
    id="slowed",
    let=["N: integer", "a, b, q, C, D, V, kappa, delta, theta: real"],
    assume=[
        "N >= 1 and C > 0 and V > 0 and q > 0 and delta > 0",
        "fine: 4*N*C^3*theta <= kappa^2*delta",
        "falls: a <= 2*q*(2*C^2*theta - kappa^2*D/(N*C))",
        "slow: b <= q*C*V",
    ],
    proof="""
    assume D > delta
    have 2*C^2*theta - kappa^2*D/(N*C) <= -kappa^2*delta/(2*N*C) by fine
    have a <= -q*kappa^2*delta/(N*C) by above, falls
    done by above, slow
    """,
)

_KIND: dict[str, Any] = {
    "let": ["kappa, R: real", "h_star: vector"],
    "assume": [*SURROUNDED, *_BALANCED, EXACT_TAIL],
}
_TAIL = "abs(-l'(m(w(t), i))*exp(m(w(t), i)) - 1) <= theta"
_FAR = "(dot(u, x[i]) == gamma or exp(-rho(t)*(dot(u, x[i]) - gamma)) <= theta)"

SETTLES = about_flow(
    "forall delta > 0, eventually t, norm(h(t) - h_star)^2 <= 2*delta",
    id="settles",
    define=[_STAR],
    **_KIND,
    uses=[SVM_GEOMETRY, GROWTH, SPLITS, BOUNDED, PULLED, FADES, SLOWED, PACED],
    proof=f"""
    use svm_geometry
    use growth
    use splits
    have grows: forall b: real, eventually t, rho(t) >= b by splits, divergence_definition(rho)
    obtain K: real with margins: forall t >= 1, forall i in 1..N, m(w(t), i) >= log(t) - K by growth
    have R > 0 by feasible(1), radius(1), cauchy_schwarz(w_hat, x[1])
    use bounded
    obtain A: real with within: eventually t, norm(h(t)) <= A
    obtain B: real with room: B >= A and B >= norm(h_star)
        take abs(A) + norm(h_star)
    obtain C: real with large: C >= 2*exp(B*R) and C >= 2*B*R and C >= 1
        take 2*exp(B*R) + 2*B*R + 1
    fix delta
    obtain theta: real with fine: 0 < theta <= 1 and 4*N*C^3*theta <= kappa^2*delta
        take min(1, kappa^2*delta/(4*N*C^3))
    have forall e > 0, eventually s, abs(-l'(s)*exp(s) - 1) < e \\
        by exact_tail, limit_definition(fn(s: real, -l'(s)*exp(s)), 1)
    have eventually s, abs(-l'(s)*exp(s) - 1) < theta by above(theta)
    obtain S: real with exact: forall s: real, s >= S => abs(-l'(s)*exp(s) - 1) < theta \\
        by above, eventually_definition(fn(s: real, abs(-l'(s)*exp(s) - 1) < theta))
    have forall i in 1..N, eventually t, {_FAR}
        fix i
        case dot(u, x[i]) == gamma
        case dot(u, x[i]) != gamma
            have beyond: dot(u, x[i]) - gamma > 0 by svm_geometry(i)
            have late: eventually t, rho(t) >= 1/(theta*(dot(u, x[i]) - gamma)) by grows(1/(theta*(dot(u, x[i]) - gamma)))
            fix t
            use fades with r = rho(t), a = dot(u, x[i]) - gamma by late, beyond
    have far: eventually t, forall i in 1..N, {_FAR} by eventually_each(fn(i: integer, fn(t: real, {_FAR})), 1, N)
    have late: eventually t, log(t) >= S + K
    have long: eventually t, rho(t) >= 2*eps*B^2/theta + 1 by grows(2*eps*B^2/theta + 1)
    let E(t) = norm(h(t) - h_star)^2
    let c = kappa^2*delta/(N*C^2*(R + eps))
    have eventually t, differentiable(E, t) and differentiable(rho, t) and E(t) <= 4*B^2 and diff(rho(t), t) >= 0 \\
            and (E(t) > delta => diff(E(t), t) <= -c*diff(rho(t), t))
        have rho(t) > 0 and rho(t) <= norm(w(t)) by long, cauchy_schwarz(u, w(t))
        have wide: 2*eps*B^2 <= theta*norm(w(t)) by above, long
        have near: forall i in 1..N, {_TAIL}
            have m(w(t), i) >= S by late, margins(t, i)
            done by above, exact(m(w(t), i))
        use pulled with v = w(t) by wide, near, far, within, room, large, fine, svm_geometry
        have speed: diff(rho(t), t) == -dot(grad(L, w(t)), u) by ode(t)
        have rate: diff(E(t), t) == -2*dot(grad(L, w(t)), h(t) - h_star) by ode(t), across
        have norm(h(t) - h_star) <= 2*B by within, room, triangle(h(t), -h_star)
        have bound: E(t) <= 4*B^2
        use slowed with a = diff(E(t), t), b = diff(rho(t), t), q = exp(-gamma*rho(t) + eps*norm(w(t))), \\
            D = E(t), V = R + eps by pulled, speed, rate, fine
        done by slowed, bound, pulled, speed
    use paced with r = rho, A = 4*B^2 by above, grows
    """,
)

CHORD = Claim(
    "norm(h) <= norm(v/norm(v) - u)*norm(v) <= norm(h) + c",
    id="chord",
    let=["v, u: vector", "c: real"],
    define=["rho = dot(u, v)", "h = v - rho*u"],
    assume=["unit: norm(u) == 1", "rho > 0", "thin: norm(h)^2/rho <= c"],
    proof="""
    have short: rho <= norm(v) by unit, cauchy_schwarz(u, v)
    have norm(v) > 0
    have square: (norm(v/norm(v) - u)*norm(v))^2 == norm(h)^2 + (norm(v) - rho)^2 by unit
    have norm(v) - rho <= norm(h)^2/rho by unit, short
    have (norm(v/norm(v) - u)*norm(v))^2 <= (norm(h) + norm(v) - rho)^2 by square, short
    have norm(v/norm(v) - u)*norm(v) <= norm(h) + norm(v) - rho by above, short
    have upper: norm(v/norm(v) - u)*norm(v) <= norm(h) + c by above, thin, unit, short
    have norm(h) <= norm(v/norm(v) - u)*norm(v) by square
    done by above, upper
    """,
)

QUOTIENT = Claim(
    "limit(c*A(t)/D(t), t, oo) == c*a",
    id="quotient",
    let=["A, D: real -> real", "a, c: real"],
    assume=["limit(A(t), t, oo) == a", "limit(D(t), t, oo) == 1"],
)

CONSTANT = Claim(
    "limit(gap(t)*log(t), t, oo) == g*norm(h_star)",
    id="constant",
    let=["w: real -> vector", "u, h_star: vector", "g: real"],
    define=[*SPLIT, GAP[0]],
    assume=[
        "unit: norm(u) == 1",
        "g > 0",
        f"close: {CLOSE}",
        "grows: forall b: real, eventually t, rho(t) >= b",
        "settles: forall delta > 0, eventually t, norm(h(t) - h_star)^2 <= 2*delta",
    ],
    uses=[CHORD, QUOTIENT],
    proof="""
    let A(t) = gap(t)*norm(w(t))
    let D(t) = g*norm(w(t))/log(t)
    have positive: eventually t, rho(t) >= 1 by grows(1)
    have away: eventually t, norm(w(t)) > 0 and log(t) > 0
        done by positive, unit, cauchy_schwarz(u, w(t))
    have forall e > 0, eventually t, abs(A(t) - norm(h_star)) < e
        fix e
        have near: eventually t, norm(h(t) - h_star)^2 <= 2*(e^2/32) by settles(e^2/32)
        have long: eventually t, rho(t) >= 2*(norm(h_star) + e)^2/e by grows(2*(norm(h_star) + e)^2/e)
        fix t
        have norm(h(t) - h_star) <= e/4 by near
        have length: abs(norm(h(t)) - norm(h_star)) <= e/4 \\
            by above, triangle(h(t) - h_star, h_star), triangle(h_star - h(t), h(t))
        have norm(h(t))^2 <= (norm(h_star) + e)^2
        have norm(h(t))^2/rho(t) <= e/2 by above, long, positive
        use chord with v = w(t), c = e/2 by above, positive, unit
        done by chord, length
    have first: limit(A(t), t, oo) == norm(h_star) by above, limit_definition(A, norm(h_star))
    have forall e > 0, eventually t, abs(D(t) - 1) < e
        fix e
        have within: eventually t, norm(w(t) - log(t)/g*u) < e/g*log(t) by close(e/g)
        fix t
        have norm(log(t)/g*u) == log(t)/g by away, unit, norm_scaling(log(t)/g, u)
        have abs(norm(w(t)) - log(t)/g) < e/g*log(t) \\
            by above, within, triangle(w(t) - log(t)/g*u, log(t)/g*u), triangle(log(t)/g*u - w(t), w(t))
        done by above, away
    have second: limit(D(t), t, oo) == 1 by above, limit_definition(D, 1)
    use quotient with A = A, D = D, a = norm(h_star), c = g by first, second
    done by quotient, away
    """,
)

OFFSET_RATE = about_flow(
    "limit(gap(t)*log(t), t, oo) == g*norm(h_star)",
    define=[_STAR, GAP[0]],
    **_KIND,
    uses=[GROWTH, SPLITS, SETTLES, CONSTANT],
    proof="""
    use growth
    use splits
    have grows: forall b: real, eventually t, rho(t) >= b by splits, divergence_definition(rho)
    use settles
    use constant by growth, grows, settles
    """,
)
