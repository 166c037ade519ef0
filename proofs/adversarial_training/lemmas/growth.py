"""How fast the loss falls and the weight grows along the flow. The steps that Lemmas 3 to 5 and Theorem 1 share."""

from theorycheck import Claim

from ..setting import DATA, GEOMETRY, GIVEN_DIRECTION, OBJECTIVE, ODE, RADIUS, SHAPE, SPLIT, about_flow
from .losses import CONVEX_LOSS, LIKE_EXP, LONG_TAIL
from .margins import SVM_GEOMETRY

_POINT = [*DATA, "l: real -> real", "v: vector"]
_PULL = "pull(v: vector, i: integer) = x[i] - eps*v/norm(v)"

PROGRESS = Claim(
    "-dot(u, grad(L, v)) >= g*c*L(v) and norm(grad(L, v)) >= g*c*L(v)",
    id="progress",
    let=[*_POINT, *GIVEN_DIRECTION, "c: real"],
    define=[*OBJECTIVE, _PULL],
    assume=[
        *RADIUS,
        *GEOMETRY,
        *SHAPE,
        "norm(v) > 0",
        "c > 0",
        "steep: forall i in 1..N, -l'(m(v, i)) >= c*l(m(v, i))",
    ],
    proof="""
    have forall i in 1..N, -l'(m(v, i))*dot(u, pull(v, i)) >= g*c*l(m(v, i))
        have dot(u, pull(v, i)) >= g by margin(i), gap, unit, cauchy_schwarz(u, v)  # every point pulls along u
        done by above, steep(i)
    have along: -dot(u, grad(L, v)) >= g*c*L(v)
    have norm(grad(L, v)) >= g*c*L(v) by along, unit, cauchy_schwarz(u, grad(L, v))
    done by above, along
    """,
)

TANGENT = Claim(
    "L(z) >= L(v) + dot(grad(L, v), z - v)",
    id="tangent",
    let=[*_POINT, "z: vector"],
    define=[*OBJECTIVE, _PULL],
    assume=[*RADIUS, *SHAPE, "norm(v) > 0"],
    uses=[CONVEX_LOSS],
    proof="""
    use convex_loss
    have forall i in 1..N, l(m(z, i)) >= l(m(v, i)) + l'(m(v, i))*dot(pull(v, i), z - v)
        have m(z, i) - m(v, i) <= dot(pull(v, i), z - v) by cauchy_schwarz(v, z)  # the margin is concave
        done by above, convex_loss(m(v, i), m(z, i))
    """,
)

_PATH = [*DATA, "l: real -> real", "w: real -> vector", *GIVEN_DIRECTION]
_FLOW = [*RADIUS, *GEOMETRY, *SHAPE, "away: forall t >= 0, norm(w(t)) > 0", *ODE]

DECAY = Claim(
    "forall t >= 0, 1/L(w(t)) >= 1/L(w(0)) + g^2*c^2*t",
    id="decay",
    let=[*_PATH, "c: real"],
    define=OBJECTIVE,
    assume=[*_FLOW, "c > 0", "steep: forall t >= 0, forall i in 1..N, -l'(m(w(t), i)) >= c*l(m(w(t), i))"],
    uses=[PROGRESS],
    proof="""
    have forall t >= 0, diff(1/L(w(t)), t) >= g^2*c^2
        use progress with v = w(t) by steep(t)
        have diff(L(w(t)), t) == -norm(grad(L, w(t)))^2 by ode(t)  # the chain rule and the flow's equation
        done by above, progress
    """,
)

_TAILED = [
    *_FLOW,
    "a > 0",
    "b > 0",
    "low <= 0",
    f"like_exp: {LIKE_EXP}",
    "floor: forall t >= 0, forall i in 1..N, m(w(t), i) >= low",
]

_BOUNDS = (
    "K > 0 and (forall t >= 1, L(w(t)) <= K/t and g*rho(t) >= log(t) - K"
    " and (forall i in 1..N, m(w(t), i) >= log(t) - K) and norm(w(t) - log(t)/g*u)^2 <= K + K*log(t))"
)

LOGARITHMIC = Claim(
    f"exists K: real, {_BOUNDS}",
    id="logarithmic",
    let=[*_PATH, "a, b, low: real"],
    define=[*OBJECTIVE, *SPLIT],
    assume=_TAILED,
    uses=[DECAY, TANGENT],
    proof="""
    have forall t >= 0, forall i in 1..N, -l'(m(w(t), i)) >= a/b*l(m(w(t), i))
        done by like_exp(m(w(t), i)), floor(t, i)
    use decay with c = a/b
    obtain A: real with falls: A > 0 and forall t >= 1, L(w(t)) <= A/t
        take (b/(a*g))^2
        done by decay
    obtain B: real with margins: B >= 0 and forall t >= 1, forall i in 1..N, m(w(t), i) >= log(t) - B
        have forall t >= 1, forall i in 1..N, m(w(t), i) >= log(t) - log(N*A/a)
            have l(m(w(t), i)) <= N*L(w(t))  # one term is at most the sum
            have exp(-m(w(t), i)) <= N*A/(a*t) by above, falls(t), like_exp(m(w(t), i)), floor(t, i)
            done by above, log_increasing(exp(-m(w(t), i)), N*A/(a*t))
        take abs(log(N*A/a))
    have below: forall t >= 1, g*rho(t) >= log(t) - B
        obtain i: integer with close: 1 <= i <= N and dot(w(t), x[i]) <= gamma*rho(t) by nearest(w(t))
        done by close, margins(t, i), gap, unit, cauchy_schwarz(u, w(t))
    let z(t) = log(t)/g*u
    have ideal: forall t >= 1, L(z(t)) <= b/t  # along u itself, every margin is at least log t
        have log(t) >= 0
        have forall i in 1..N, l(m(z(t), i)) <= b/t
            have wide: m(z(t), i) >= log(t) by margin(i), gap, unit
            have exp(-m(z(t), i)) <= 1/t by wide, exp_increasing(-m(z(t), i), -log(t))
            done by above, wide, like_exp(m(z(t), i))
    obtain D: real with drift: D > 0 and forall t >= 1, diff(norm(w(t) - z(t))^2, t) <= D/t
        take 2*b + 2*B/g^2
        have forall t >= 1, diff(norm(w(t) - z(t))^2, t) <= (2*b + 2*B/g^2)/t
            use tangent with v = w(t), z = z(t)
            have dot(w'(t), w(t) - z(t)) <= b/t by tangent, ode(t), ideal(t)  # convexity
            done by above, below(t), unit
    have close: forall t >= 1, norm(w(t) - z(t))^2 <= norm(w(1))^2 + D*log(t) by drift
    take A + B + D + norm(w(1))^2
    have forall t >= 1, log(t) >= 0
    done by above, falls, margins, below, close
    """,
)

CLOSE = "forall e > 0, eventually t, norm(w(t) - log(t)/g*u) < e*log(t)"

NEGLIGIBLE = Claim(
    f"({CLOSE}) and limit(g*rho(t)/log(t), t, oo) == 1",
    id="negligible",
    let=["w: real -> vector", "u: vector", "g, K: real"],
    define=SPLIT,
    assume=["unit: norm(u) == 1", "g > 0", "K > 0", "near: forall t >= 1, norm(w(t) - log(t)/g*u)^2 <= K + K*log(t)"],
    proof=f"""
    have close: {CLOSE}
        fix e
        have late: eventually t, log(t) >= 1 + 2*K/e^2
        fix t
        have K + K*log(t) < (e*log(t))^2 by late
        done by above, near(t)
    have forall e > 0, eventually t, abs(g*rho(t)/log(t) - 1) < e
        fix e
        have within: eventually t, norm(w(t) - log(t)/g*u) < e/g*log(t) by close(e/g)
        fix t
        have abs(dot(u, w(t) - log(t)/g*u)) < e/g*log(t) by within, unit, cauchy_schwarz(u, w(t) - log(t)/g*u)
        done by above, unit
    have limit(g*rho(t)/log(t), t, oo) == 1 by above, limit_definition(fn(t: real, g*rho(t)/log(t)), 1)
    done by above, close
    """,
)

GROWTH = about_flow(
    f"g > 0 and norm(w_hat) > 0 and norm(u) == 1 and (exists K: real, {_BOUNDS}) and ({CLOSE})"
    " and limit(g*rho(t)/log(t), t, oo) == 1",
    id="growth",
    uses=[SVM_GEOMETRY, LONG_TAIL, LOGARITHMIC, NEGLIGIBLE],
    proof=f"""
    use svm_geometry  # SVM duality: every direction has a point whose margin is at most γ
    let low = -abs(c1)
    obtain a, b: real with like_exp: a > 0 and b > 0 and {LIKE_EXP} by long_tail
    use logarithmic by svm_geometry, like_exp, floor  # L(w) <= K/t, and w stays within sqrt(K log t) of u log(t)/g
    obtain K: real with bounds: {_BOUNDS} by logarithmic
    use negligible by bounds
    done by negligible, bounds
    """,
)

TURN = Claim(
    "c*norm(v/norm(v) - u) <= 2*norm(v - c*u)",
    id="turn",
    let=["v, u: vector", "c: real"],
    assume=["unit: norm(u) == 1", "norm(v) > 0", "c > 0"],
    proof="""
    have radial: abs(c - norm(v)) <= norm(v - c*u) by unit, cauchy_schwarz(u, v)
    have norm(c*v/norm(v) - v) == abs(c - norm(v))
    have norm(c*v/norm(v) - c*u) <= 2*norm(v - c*u) by above, radial, triangle(c*v/norm(v) - v, v - c*u)
    """,
)

TURNING = Claim(
    "limit(norm(w(t)/norm(w(t)) - u), t, oo) == 0",
    id="turning",
    let=["w: real -> vector", "u: vector", "g: real"],
    assume=["unit: norm(u) == 1", "g > 0", f"close: {CLOSE}"],
    uses=[TURN],
    proof="""
    have near: eventually t, norm(w(t) - log(t)/g*u) < 1/g*log(t) by close(1/g)
    have away: eventually t, norm(w(t)) > 0
        have log(t) > 0
        have norm(log(t)/g*u) == log(t)/g by unit, norm_scaling(log(t)/g, u)
        done by above, near, triangle(log(t)/g*u - w(t), w(t))
    have forall e > 0, eventually t, abs(norm(w(t)/norm(w(t)) - u) - 0) < e
        fix e
        have within: eventually t, norm(w(t) - log(t)/g*u) < e/(2*g)*log(t) by close(e/(2*g))
        fix t
        have log(t) > 0 and log(t)/g > 0
        use turn with v = w(t), c = log(t)/g by above, away
        done by turn, within
    have limit(norm(w(t)/norm(w(t)) - u), t, oo) == 0 \\
        by above, limit_definition(fn(t: real, norm(w(t)/norm(w(t)) - u)), 0)
    done by above, away
    """,
)
