"""The true rate on data in general position: h(t) tends to a point h*, and gap·log t to g‖h*‖.

The loss has the tail exp(−s), as the logistic has. In the end the weights are those of the support,
and they pull h toward h* as fast as ρ grows.
"""

from typing import Any

from theorycheck import Claim

from ..setting import GAP, SPLIT, about_flow
from .bounded import BOUNDED, SURROUNDED
from .growth import CLOSE, GROWTH
from .margins import SVM_GEOMETRY
from .pull import BALANCED, PULLED, STAR
from .split import SPLITS

EXACT_TAIL = "exact_tail: limit(-l'(s)*exp(s), s, oo) == 1"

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

_FADED = "(a[i] == gamma or exp(-r(t)*(a[i] - gamma)) <= theta)"

FAR = Claim(
    f"eventually t, forall i in 1..N, {_FADED}",
    id="far",
    let=["N: integer", "a: real[N]", "r: real -> real", "gamma, theta: real"],
    assume=["theta > 0", "margin: a[i] >= gamma", "grows: forall b: real, eventually t, r(t) >= b"],
    uses=[FADES],
    proof=f"""
    have forall i in 1..N, eventually t, {_FADED}
        fix i
        case a[i] == gamma
        case a[i] != gamma
            have beyond: a[i] - gamma > 0 by margin(i)
            have late: eventually t, r(t) >= 1/(theta*(a[i] - gamma)) by grows(1/(theta*(a[i] - gamma)))
            fix t
            use fades with r = r(t), a = a[i] - gamma by late, beyond
    have eventually t, forall i in 1..N, {_FADED} by eventually_each(fn(i: integer, fn(t: real, {_FADED})), 1, N)
    """,
)

APART = Claim(
    "norm(a - b)^2 <= 4*B^2", id="apart", let=["a, b: vector", "B: real"], assume=["norm(a) <= B", "norm(b) <= B"]
)

BEYOND = Claim(
    "exists S: real, forall s: real, s >= S => abs(f(s) - 1) < theta",
    id="beyond",
    let=["f: real -> real", "theta: real"],
    assume=["theta > 0", "tends: limit(f(s), s, oo) == 1"],
    proof="""
    have forall e > 0, eventually s, abs(f(s) - 1) < e by tends, limit_definition(f, 1)
    have eventually s, abs(f(s) - 1) < theta by above(theta)
    done by above, eventually_definition(fn(s: real, abs(f(s) - 1) < theta))
    """,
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
    "assume": [*SURROUNDED, *BALANCED, EXACT_TAIL],
}
_TAIL = "abs(-l'(m(w(t), i))*exp(m(w(t), i)) - 1) <= theta"

SETTLES = about_flow(
    "forall delta > 0, eventually t, norm(h(t) - h_star)^2 <= 2*delta",
    id="settles",
    define=[STAR],
    **_KIND,
    uses=[SVM_GEOMETRY, GROWTH, SPLITS, BOUNDED, PULLED, FAR, APART, BEYOND, SLOWED, PACED],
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
    use beyond with f = fn(s: real, -l'(s)*exp(s)) by exact_tail
    obtain S: real with exact: forall s: real, s >= S => abs(-l'(s)*exp(s) - 1) < theta
    use far with r = rho, a = fn(i: integer, dot(u, x[i])) by grows, svm_geometry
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
        have short: norm(h(t)) <= B and norm(h_star) <= B by within, room
        have forall i in 1..N, dot(u, x[i]) == gamma or exp(-rho(t)*(dot(u, x[i]) - gamma)) <= theta by far
        have gamma > eps and norm(w(t)) > 0 by long
        use pulled with v = w(t) by svm_geometry
        have speed: diff(rho(t), t) == -dot(grad(L, w(t)), u) by ode(t)
        have rate: diff(E(t), t) == -2*dot(grad(L, w(t)), h(t) - h_star) by ode(t), across
        use apart with a = h(t), b = h_star
        use slowed with a = diff(E(t), t), b = diff(rho(t), t), q = exp(-gamma*rho(t) + eps*norm(w(t))), \\
            D = E(t), V = R + eps by pulled, speed, rate, fine
        done by slowed, apart, pulled, speed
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
    define=[STAR, GAP[0]],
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
