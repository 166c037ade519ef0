"""Appendix E.1: under an ℓp attack too, training converges to the direction of ŵ.

The objective has kinks, so the flow follows a subgradient: −w′(t) is the slope of a plane that supports L at w(t).
q is the exponent dual to the attack's, so q = 1 is the ℓ∞ attack. The loss is exp(−s), for which no start is special.
"""

from theorycheck import Claim, Finding, Setting

from .checkers.attacks import attacks
from .lemmas.growth import NEGLIGIBLE, TURNING
from .premises import DATA, PATH
from .section4 import FRAME

LQ = Setting(
    "an ℓp attack",
    extends=DATA,
    let="q: real",
    define=[
        "m(v: vector, i: integer) = dot(v, x[i]) - eps*norm(v, q)",
        "L(v: vector) = sum(exp(-m(v, i)), i, 1, N)/N",
    ],
    assume="q >= 1",
)
DESCENDS = Setting(
    "subgradient flow",
    extends=[LQ, PATH],
    define="descends(t: real) = differentiable(w, t) and (forall z: vector, L(z) >= L(w(t)) - dot(w'(t), z - w(t)))",
)

# The attack leaves (2, 1) of the point. The flow from 0 runs along that, and ŵ along (3, 2).
ASKEW = Claim(
    "(forall t >= 0, descends(t)) and (exists v: vector, forall i in 1..N, m(v, i) > 0) and dot(w_hat, x[1]) >= 1"
    " and (forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat) <= norm(v))"
    " and not (limit(norm(w(t)/norm(w(t)) - w_hat/norm(w_hat)), t, oo) == 0)",
    id="askew",
    title="On the one point (3, 2), under an ℓ∞ attack of radius 1, the flow keeps away from ŵ",
    setting=[DESCENDS, FRAME],
    without=["data", "an ℓp attack"],
    define=[
        "N = 1",
        "eps = 1",
        "q = 1",
        "x[i] = 3*e + 2*f",
        "w_hat = (3*e + 2*f)/13",
        "w(t: real) = log(1 + 5*t)/5*(2*e + f)",
    ],
    assume="axes: norm(e + f, oo) <= 1 and norm(2*e + f, 1) == 3",
    proof="""
    have flow: forall t >= 0, descends(t)
        have log(1 + 5*t) >= 0
        have norm(w(t), 1) == 3/5*log(1 + 5*t) by above, axes, p_norm_scaling(log(1 + 5*t)/5, 2*e + f, 1)
        have m(w(t), 1) == log(1 + 5*t) by above, frame  # the margin along the path
        have value: exp(-m(w(t), 1)) == 1/(1 + 5*t) by above, exp_increasing(m(w(t), 1), log(1 + 5*t))
        have forall z: vector, L(z) >= L(w(t)) - dot(w'(t), z - w(t))
            have worst: m(z, 1) <= dot(z, 2*e + f) by axes, hoelder_max(z, e + f), p_norm(z, 1)  # one attack
            have tangent: exp(-m(z, 1)) >= (1 + log(1 + 5*t) - m(z, 1))/(1 + 5*t) \\
                by exp_tangent(log(1 + 5*t) - m(z, 1))  # the loss lies above its tangent
            have slope: dot(w'(t), z - w(t)) == (dot(z, 2*e + f) - log(1 + 5*t))/(1 + 5*t) by frame
            have (m(z, 1) - dot(z, 2*e + f))/(1 + 5*t) <= 0 by worst
            done by above, tangent, slope, value
    have robust: exists v: vector, forall i in 1..N, m(v, i) > 0
        take 2*e + f  # its margin is 5
        done by axes, frame
    have shortest: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat) <= norm(v)
        have norm(w_hat)^2 <= norm(v)^2 by frame, norm(v - w_hat)  # expand `norm(v - w_hat)^2 >= 0`
    have far: eventually t, norm(w(t)) > 0 and norm(w(t)/norm(w(t)) - w_hat/norm(w_hat)) >= 1/10
        have log(1 + 5*t) > 0
        have norm(w(t))^2 > 0 by above, frame
        have sizes: 0 < norm(w_hat) <= 3/10 and norm(2*f - e) <= 9/4 by frame
        have dot(2*f - e, w_hat/norm(w_hat) - w(t)/norm(w(t))) >= 1/4 by sizes, frame  # `2*f - e` is across the path
        done by above, sizes, cauchy_schwarz(2*f - e, w(t)/norm(w(t)) - w_hat/norm(w_hat))
    have not (forall c > 0, eventually t, abs(norm(w(t)/norm(w(t)) - w_hat/norm(w_hat)) - 0) < c)
        take 1/10  # the distance never falls below this
        done by far
    have never: not (limit(norm(w(t)/norm(w(t)) - w_hat/norm(w_hat)), t, oo) == 0) \\
        by above, limit_definition(fn(t: real, norm(w(t)/norm(w(t)) - w_hat/norm(w_hat))), 0)
    have norm(w_hat) > 0 and dot(w_hat, x[1]) >= 1 by frame
    done by above, never, flow, robust, shortest, far
    """,
)

PRINTED = Claim(
    "limit(norm(w(t)/norm(w(t)) - w_hat/norm(w_hat)), t, oo) == 0",
    setting=DESCENDS,
    let="w_hat: vector",
    assume=[
        "robust: exists v: vector, forall i in 1..N, m(v, i) > 0",
        "feasible: forall i in 1..N, dot(w_hat, x[i]) >= 1",
        "shortest: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat) <= norm(v)",
        "flow: forall t >= 0, descends(t)",
    ],
    uses=[ASKEW],
    proof="""
    refute in dimension 2 with N = 1, eps = 1, q = 1, x = fn(i: integer, 3*[1, 0] + 2*[0, 1]), \\
        w_hat = (3*[1, 0] + 2*[0, 1])/13, w = fn(t: real, log(1 + 5*t)/5*(2*[1, 0] + [0, 1]))
    let e = [1, 0]
    let f = [0, 1]
    have frame: norm(e) == 1 and norm(f) == 1 and dot(e, f) == 0 by assumptions
    have corner: norm(e + f, oo) <= 1  # the two norms are read from the coordinates
        obtain i: integer with 1 <= i <= dim and abs((e + f)[i]) == norm(e + f, oo) by max_norm_coordinates(e + f)
        case i == 1
        case i == 2
    have sum(abs((2*e + f)[i]), i, 1, 2) == 3 by assumptions
    have sum(abs((2*e + f)[i]), i, 1, dim) == 3 by above, assumptions, \\
        sum_split(fn(i: integer, abs((2*e + f)[i])), 1, 2, dim), sum_empty(fn(i: integer, abs((2*e + f)[i])), 3, dim)
    have norm(2*e + f, 1) == 3 by above, p_norm_coordinates(2*e + f, 1)
    use askew by above, corner, frame
    """,
)

BEST = Setting(
    "the most robust direction",
    extends=LQ,
    let=["u: vector", "g: real"],
    assume=[
        "unit: norm(u) == 1",
        "g > 0",
        "margin: forall i in 1..N, m(u, i) >= g",
        "best: forall v: vector, exists i in 1..N, m(v, i) <= g*norm(v)",
    ],
)

SUPPORTED = Claim(
    "forall v: vector, exists i in 1..N, m(v, i) <= g*dot(u, v)",
    id="supported",
    title="The least margin is concave, so at its best direction u it has the supporting plane g·u",
    setting=BEST,
    proof="""
    fix v
    obtain j: integer with lowest: 1 <= j <= N and m(v, j) == minimum(m(v, i), i, 1, N) \\
        by minimum(fn(i: integer, m(v, i)), 1, N)  # the point with the least margin
    take j
    assume m(v, j) > g*dot(u, v)  # then a short step along `v` would improve on `u`
    obtain s: real with short: s > 0 and s*g*norm(v)^2 <= m(v, j) - g*dot(u, v)
        take (m(v, j) - g*dot(u, v))/(g*(norm(v)^2 + 1))
    obtain k: integer with close: 1 <= k <= N and m(u + s*v, k) <= g*norm(u + s*v) by best(u + s*v)
    have least: m(v, j) <= m(v, k) by lowest, minimum(fn(i: integer, m(v, i)), 1, N)
    have norm(u + s*v, q) <= norm(u, q) + s*norm(v, q) by p_norm_triangle(u, s*v, q), p_norm_scaling(s, v, q)
    have concave: m(u + s*v, k) >= g + s*m(v, j) by above, least, margin(k)  # a margin gains this much
    have norm(u + s*v) <= (1 + norm(u + s*v)^2)/2  # and the length no more than this
    have g + s*m(v, j) <= g*(1 + s*dot(u, v) + s^2*norm(v)^2/2) by above, concave, close, unit
    have m(v, j) - g*dot(u, v) <= s*g*norm(v)^2/2
    done by above, short  # which the step was too short for
    """,
)

OUTGROWN = Claim(
    "c*y - exp(y)/n <= n*c^2",
    id="outgrown",
    title="An exponential outgrows a line",
    assume=["c > 0", "n > 0"],
    proof="""
    have c*y <= 2*c*exp(y/2) by exp_tangent(y/2)
    have 2*c*exp(y/2) - exp(y/2)^2/n <= n*c^2  # complete the square
    done by above, exp_tangent(y/2)
    """,
)

TRUE_LIMIT = Claim(
    "limit(norm(w(t)/norm(w(t)) - u), t, oo) == 0",
    setting=[DESCENDS, BEST],
    assume="flow: forall t >= 0, descends(t)",
    uses=[SUPPORTED, OUTGROWN, NEGLIGIBLE, TURNING],
    proof="""
    use supported
    let z(t) = log(t)/g*u  # the path to compare with
    obtain D: real with drift: D > 0 and forall t >= 1, diff(norm(w(t) - z(t))^2, t) <= D/t  # they part slowly
        take 2 + 2*N/g^4
        have forall t >= 1, diff(norm(w(t) - z(t))^2, t) <= (2 + 2*N/g^4)/t
            have log(t) >= 0
            have length: norm(z(t), q) == log(t)/g*norm(u, q) by above, p_norm_scaling(log(t)/g, u, q)
            have forall i in 1..N, exp(-m(z(t), i)) <= 1/t  # along u itself, every margin is at least log t
                have m(z(t), i) >= log(t) by length, margin(i)
                done by above, exp_increasing(-m(z(t), i), -log(t))
            have ideal: L(z(t)) <= 1/t
            let y = log(t) - g*dot(u, w(t))  # how far the flow lags
            obtain j: integer with close: 1 <= j <= N and m(w(t), j) <= g*dot(u, w(t)) by supported(w(t))
            have least: exp(y)/t <= exp(-m(w(t), j)) by close, exp_increasing(y - log(t), -m(w(t), j))
            have exp(-m(w(t), j)) <= N*L(w(t))  # one term is at most the sum
            have costly: exp(y)/(N*t) <= L(w(t)) by above, least  # to lag behind z costs loss
            have dot(w'(t), w(t) - z(t)) <= 1/t - exp(y)/(N*t) by flow(t, z(t)), ideal, costly  # convexity
            have rate: diff(norm(w(t) - z(t))^2, t) <= 2*(1 - exp(y)/N + y/g^2)/t by above, unit
            use outgrown with y = y, c = 1/g^2, n = N
            done by above, rate
    have near: forall t >= 1, norm(w(t) - z(t))^2 <= norm(w(1))^2 + D*log(t) by drift  # integrate
    have forall t >= 1, norm(w(t) - z(t))^2 <= (norm(w(1))^2 + D) + (norm(w(1))^2 + D)*log(t)
        have log(t) >= 0
        done by above, near(t)
    use negligible with K = norm(w(1))^2 + D
    use turning by negligible  # a distance of order `sqrt(log(t))` does not change the direction
    """,
)

FINDING = Finding(
    "lp-limit",
    "Appendix E.1: under an ℓp attack too, the direction tends to the SVM's",
    PRINTED,
    uses=["lp-objective", "theorem1"],
    checker=attacks,
    note="The paper's data are symmetric about the diagonal, where the two limits agree.",
    repairs=[
        Finding(
            "lp-limit.robust",
            "for the loss exp(−s), it tends to the unit vector that maximises min w·xᵢ − ε‖w‖_q",
            TRUE_LIMIT,
            checker=attacks,
        )
    ],
)
