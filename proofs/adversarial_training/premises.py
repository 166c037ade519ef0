"""The paper's objects and premises, each named once. As in the paper, x[i] stands for the folded point yᵢ·xᵢ."""

from theorycheck import Setting

DATA = Setting("data", let=["N: integer", "x: vector[N]", "eps: real"], assume="eps >= 0")
RADIUS = Setting("radius", extends=DATA, let="R: real", assume="radius: forall i in 1..N, norm(x[i]) <= R")
SEPARABLE = Setting(
    "Definition 1",
    extends=DATA,
    assume="separable: exists v: vector, forall i in 1..N, dot(v, x[i]) > 0 and dot(v, x[i]) > eps*norm(v)",
)

# Equation 8. The margin γ is the paper's ε₁.
DIRECTION = Setting(
    "direction",
    extends=DATA,
    let="w_hat: vector",
    define=["gamma = 1/norm(w_hat)", "u = w_hat/norm(w_hat)", "g = gamma - eps"],
)
SVM = Setting(
    "SVM",
    extends=[SEPARABLE, DIRECTION],
    assume=[
        "feasible: forall i in 1..N, dot(w_hat, x[i]) >= 1",
        "shortest: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat) <= norm(v)",
    ],
)

# What the SVM problem gives: `margins.SVM_GEOMETRY` proves it. Lemmas that need no more take u, γ and g as given.
AXIS = Setting("axis", let="u: vector", assume="unit: norm(u) == 1")
SUPPORTED = Setting(
    "supported", extends=[DATA, AXIS], let="gamma: real", assume="margin: forall i in 1..N, dot(u, x[i]) >= gamma"
)
GEOMETRY = Setting(
    "geometry",
    extends=SUPPORTED,
    let="g: real",
    assume=[
        "nearest: forall v: vector, exists i in 1..N, dot(v, x[i]) <= gamma*dot(u, v)",
        "room: g == gamma - eps",
        "g > 0",
    ],
)

# The printed proofs put w = ρu + h into formulas, so such steps are read of every ρ > 0 and every h across u.
ACROSS_AXIS = Setting("ρu + h", extends=AXIS, let=["h: vector", "rho: real"], assume=["dot(u, h) == 0", "rho > 0"])

LOSS = Setting("loss", let="l: real -> real")
SHAPE = Setting("shape", extends=LOSS, assume="shape: forall s: real, l(s) > 0 and l'(s) < 0 and l''(s) >= 0")
ASSUMPTION_1 = Setting(
    "Assumption 1",
    extends=SHAPE,
    let="beta: real",
    assume=[
        "vanishing: limit(l(s), s, oo) == 0 and limit(l'(s), s, oo) == 0",
        "lipschitz: forall r, s: real, abs(l'(r) - l'(s)) <= beta*abs(r - s)",
    ],
)
# The paper bounds l' as it bounds l, which only -l' can obey.
ASSUMPTION_2 = Setting(
    "Assumption 2",
    extends=LOSS,
    let="u0, C1, C2: real",
    assume=[
        "C1 > 0",
        "tail: forall s > u0, C1*exp(-s) <= l(s) <= C2*exp(-s) and C1*exp(-s) <= -l'(s) <= C2*exp(-s)",
    ],
)
LOGISTIC = Setting(
    "logistic loss", define=["l(s: real) = log(1 + exp(-s))", "beta = 1", "u0 = 0", "C1 = 1/2", "C2 = 1"]
)
EXPONENTIAL = Setting("exponential loss", extends=LOSS, define="l(s: real) = exp(-s)")

# Equation 4.
MARGINS = Setting("margins", extends=DATA, define="m(v: vector, i: integer) = dot(v, x[i]) - eps*norm(v)")
OBJECTIVE = Setting("objective", extends=[MARGINS, LOSS], define="L(v: vector) = sum(l(m(v, i)), i, 1, N)/N")

PATH = Setting("path", let="w: real -> vector")
ASSUMPTION_3 = Setting(
    "Assumption 3",
    extends=[MARGINS, PATH],
    let="c1, c2: real",
    assume=[
        "c2 > 0",
        "away: forall t >= 0, norm(w(t)) >= c2",
        "floor: forall t >= 0, forall i in 1..N, m(w(t), i) >= c1",
    ],
)

# Equation 6, the split of equation 35, and the distance between the directions in equation 9.
ODE = Setting("gradient flow", extends=[OBJECTIVE, PATH], assume="ode: forall t >= 0, w'(t) == -grad(L, w(t))")
SPLIT = Setting("split", extends=PATH, define=["rho(t: real) = dot(u, w(t))", "h(t: real) = w(t) - rho(t)*u"])
GAP = Setting("gap", extends=PATH, define="gap(t: real) = norm(w(t)/norm(w(t)) - u)")
EXPONENT = Setting("ε*", define="eps_star = sum(cases(dot(w_hat, x[i]) == 1, 1, 0), i, 1, N)*eps*(gamma - eps)/N")

# The sums in the last two lines of equation 37, and the sum that equation 49 says is not positive.
PRINTED_SUMS = Setting(
    "the printed sums",
    define=[
        "bulge(t: real) = norm(h(t))^2/(rho(t) + sqrt(rho(t)^2 + norm(h(t))^2))",
        "with_h(t: real) = sum(exp(-rho(t)*dot(u, x[i]) + dot(h(t), x[i]) + eps*rho(t) + eps*bulge(t))"
        "*(dot(u, x[i]) - eps), i, 1, N)",
        "without_h(t: real) = sum(exp(-(dot(u, x[i]) - eps)*rho(t))*(dot(u, x[i]) - eps), i, 1, N)",
        "left_out(t: real) = sum(cases(dot(w_hat, x[i]) == 1,"
        " exp(-rho(t)*dot(u, x[i]) - dot(h(t), x[i]) + eps*rho(t))*bulge(t), exp(-m(w(t), i)))"
        "*dot(x[i] - eps*w(t)/norm(w(t)), h(t)), i, 1, N)",
    ],
)

TRAINING = Setting("training", extends=[OBJECTIVE, SVM, ASSUMPTION_1, ASSUMPTION_2])
FLOW = Setting("Theorem 1", extends=[TRAINING, ASSUMPTION_3, ODE, SPLIT])

TWO_RADII = Setting(
    "the flow at another radius",
    extends=[FLOW, GAP],
    let=["z: real -> vector", "delta: real"],
    define=[
        "M(v: vector, i: integer) = dot(v, x[i]) - delta*norm(v)",
        "F(v: vector) = sum(l(M(v, i)), i, 1, N)/N",
        "other_gap(t: real) = norm(z(t)/norm(z(t)) - u)",
    ],
    assume=[
        "0 <= delta < gamma",
        "z(0) == w(0)",
        "forall t >= 0, z'(t) == -grad(F, z(t))",
        "forall t >= 0, norm(z(t)) >= c2",
        "forall t >= 0, forall i in 1..N, M(z(t), i) >= c1",
    ],
)

# The loss exp(−s) misses Assumption 1. Its flow needs only to keep away from 0.
OFF_ZERO = Setting("off 0", extends=PATH, assume="away: forall t >= 0, norm(w(t)) > 0")
EXPONENTIAL_FLOW = Setting("exponential flow", extends=[EXPONENTIAL, OBJECTIVE, SVM, OFF_ZERO, ODE, SPLIT])

# Equation 5 with Lemma 1's step, at most 1/L, and Assumption 3 for the iterates. `smoothness` proves the constant.
STEPS = Setting(
    "gradient descent",
    extends=[OBJECTIVE, RADIUS],
    let=["W: integer -> vector", "c1, c2: real", "eta: real"],
    assume=[
        "c2 > 0",
        "small: eta > 0 and eta*Lambda <= 1",
        "region: forall k: integer, k >= 0 => norm(W[k]) >= c2 and (forall i in 1..N, m(W[k], i) >= c1)",
        "step: forall k: integer, k >= 0 => W[k + 1] == W[k] - eta*grad(L, W[k])",
    ],
)
SMOOTHNESS = Setting("smoothness", define="Lambda = beta*(R + eps)^2 - eps*l'(c1)/c2")
DESCENT = Setting("Lemma 1", extends=[TRAINING, SMOOTHNESS, STEPS])
DESCENT_AND_FLOW = Setting("Lemma 2", extends=[FLOW, DESCENT], assume="same: W[0] == w(0)")
