"""Standard training on Example 2's data: clean points a[i] + b[i], and outliers z[i] that surround 0."""

from theorycheck import Claim, Setting

from ..premises import LOGISTIC, LOSS

CLEAN = Setting("two features", let=["N1: integer", "a, b: vector[N1]"])
TRAINED = Setting(
    "standard training",
    extends=[CLEAN, LOSS],
    let=["N2: integer", "z: vector[N2]"],
    define=[
        "L(v: vector) = (sum(l(dot(v, a[i] + b[i])), i, 1, N1) + sum(l(dot(v, z[i])), i, 1, N2))/(N1 + N2)",
        "G(v: vector) = (sum(l'(dot(v, a[i] + b[i]))*(a[i] + b[i]), i, 1, N1)"
        " + sum(l'(dot(v, z[i]))*z[i], i, 1, N2))/(N1 + N2)",
    ],
)
CLASSIFIERS = Setting(
    "the features' classifiers",
    extends=CLEAN,
    let="w11, w12: vector",
    assume=[
        "blocks: forall i in 1..N1, forall j in 1..N1, dot(a[i], b[j]) == 0",
        "feasible11: forall i in 1..N1, dot(w11, a[i]) >= 1",
        "shortest11: forall v: vector, (forall i in 1..N1, dot(v, a[i]) >= 1) => norm(w11) <= norm(v)",
        "feasible12: forall i in 1..N1, dot(w12, b[i]) >= 1",
        "shortest12: forall v: vector, (forall i in 1..N1, dot(v, b[i]) >= 1) => norm(w12) <= norm(v)",
    ],
)
ITERATES = Setting("descent from 0", define=["W[0] = zero_vector", "W[k + 1] = W[k] - G(W[k])/100"])
SURROUNDING = Setting(
    "0 inside the outliers' hull",
    extends=[TRAINED, LOGISTIC],
    let="q: real[N2]",
    define="C = (N1 + N2)*log(2)",
    assume=[
        "weights: forall i in 1..N2, q[i] > 0",
        "inside: forall v: vector, dot(v, sum(q[i]*z[i], i, 1, N2)) == 0",
    ],
)
STEP = Setting(
    "a short step",
    extends=[TRAINED, LOGISTIC],
    let="R, eta: real",
    assume=[
        "clean: forall i in 1..N1, norm(a[i] + b[i]) <= R",
        "outliers: forall i in 1..N2, norm(z[i]) <= R",
        "short: eta > 0 and eta*R^2 <= 2",
    ],
)

PARABOLA = Claim(
    "l(dot(v + y, x)) <= l(dot(v, x)) + l'(dot(v, x))*dot(y, x) + R^2*norm(y)^2/2",
    id="logistic_parabola",
    title="The logistic loss of one point lies under a parabola",
    setting=LOGISTIC,
    let=["v, y, x: vector", "R: real"],
    assume="radius: norm(x) <= R",
    proof="""
    have forall s: real, l''(s) <= 1
    have under: forall r, s: real, l(s) - s^2/2 <= l(r) - r^2/2 + (l'(r) - r)*(s - r)  # `l(s) - s^2/2` is concave
    have abs(dot(y, x)) <= R*norm(y) by radius, cauchy_schwarz(y, x)
    have square: dot(y, x)^2 <= R^2*norm(y)^2
    have l(dot(v + y, x)) <= l(dot(v, x)) + l'(dot(v, x))*dot(y, x) + dot(y, x)^2/2 by under(dot(v, x), dot(v + y, x))
    done by above, square
    """,
)

DESCENDS = Claim(
    "forall v: vector, L(v - eta*G(v)) <= L(v)",
    id="descends",
    title="A short step does not raise the loss",
    setting=STEP,
    uses=[PARABOLA],
    proof="""
    have under: forall v, y: vector, L(v + y) <= L(v) + dot(G(v), y) + R^2*norm(y)^2/2  # the mean of the parabolas
        let rise = R^2*norm(y)^2/2
        have forall i in 1..N1, l(dot(v + y, a[i] + b[i])) \\
                <= l(dot(v, a[i] + b[i])) + l'(dot(v, a[i] + b[i]))*dot(y, a[i] + b[i]) + rise
            use logistic_parabola with x = a[i] + b[i] by clean(i)
        have first: sum(l(dot(v + y, a[i] + b[i])), i, 1, N1) \\
            <= sum(l(dot(v, a[i] + b[i])) + l'(dot(v, a[i] + b[i]))*dot(y, a[i] + b[i]) + rise, i, 1, N1)
        have forall i in 1..N2, l(dot(v + y, z[i])) <= l(dot(v, z[i])) + l'(dot(v, z[i]))*dot(y, z[i]) + rise
            use logistic_parabola with x = z[i] by outliers(i)
        have sum(l(dot(v + y, z[i])), i, 1, N2) \\
            <= sum(l(dot(v, z[i])) + l'(dot(v, z[i]))*dot(y, z[i]) + rise, i, 1, N2)
        done by above, first
    fix v
    obtain g: vector with named: g == G(v)
        take G(v)
    have gain: dot(g, -eta*g) + R^2*norm(-eta*g)^2/2 <= 0 by short  # the step gains more than the curvature takes
    done by gain, named, under(v, -eta*g)
    """,
)

HEMMED_IN = Claim(
    "forall j in 1..N2, q[j]*abs(dot(w, z[j])) <= C*sum(q[i], i, 1, N2)",
    id="hemmed_in",
    title="A classifier that does no worse than 0 is bounded along outliers that surround 0",
    setting=SURROUNDING,
    let="w: vector",
    assume="cheap: L(w) <= log(2)",
    proof="""
    have loss: forall s: real, l(s) > 0 and l(s) >= -s
    have clean: sum(l(dot(w, a[i] + b[i])), i, 1, N1) >= 0 by loss
    have total: sum(l(dot(w, z[i])), i, 1, N2) <= C by clean, cheap  # the outliers cost no more than all points
    have floor: forall i in 1..N2, q[i]*(dot(w, z[i]) + C) >= 0  # so none can afford a very negative margin
        have l(dot(w, z[i])) <= sum(l(dot(w, z[j])), j, 1, N2) by loss
        have dot(w, z[i]) + C >= 0 by above, total, loss(dot(w, z[i]))
        done by above, weights(i)
    have balance: dot(w, sum(q[i]*z[i], i, 1, N2)) == 0 by inside(w)  # and their margins balance
    fix j
    have C > 0 and q[j] > 0
    have share: q[j] <= sum(q[i], i, 1, N2) by weights
    have q[j]*(dot(w, z[j]) + C) <= C*sum(q[i], i, 1, N2) \\
        by floor, balance, sum_member(fn(i: integer, q[i]*(dot(w, z[i]) + C)), 1, N2, j)  # so none is very positive
    done by above, share, floor(j)
    """,
)

MUTED = Claim(
    "forall k: integer, k >= 0 => forall j in 1..N2, q[j]*abs(dot(W[k], z[j])) <= C*sum(q[i], i, 1, N2)",
    setting=[SURROUNDING, STEP],
    let="W: integer -> vector",
    assume=["start: W[0] == 0", "step: forall k: integer, k >= 0 => W[k + 1] == W[k] - eta*G(W[k])"],
    uses=[DESCENDS, HEMMED_IN],
    proof="""
    use descends
    have cheap: forall k: integer, k >= 0 => L(W[k]) <= log(2)  # the loss starts at `log(2)`, and never rises
        induction k from 0 by start
        done by hypothesis, step(k), descends(W[k])
    fix k
    use hemmed_in with w = W[k] by cheap(k)
    """,
)
