"""Section 4's objects: two sets of folded points, x and z, and a minimiser w of the objective on their union."""

from theorycheck import Claim

SETS = ["N1, N2: integer", "x: vector[N1]", "z: vector[N2]"]
AT_POINT = [*SETS, "eps: real", "w: vector"]

EXPONENTIAL = "l(s: real) = exp(-s)"
UNION = [
    "m(v: vector, a: vector) = dot(v, a) - eps*norm(v)",
    "L(v: vector) = (sum(l(m(v, x[i])), i, 1, N1) + sum(l(m(v, z[i])), i, 1, N2))/(N1 + N2)",
]
LEAST = "least: forall v: vector, L(w) <= L(v)"

# Equation 14's X₁p₁ and X₂p₂, and the sums of p₁ and p₂.
PULLS = [
    "p(a: vector) = l'(m(w, a))",
    "pull1 = sum(p(x[i])*x[i], i, 1, N1)",
    "pull2 = sum(p(z[i])*z[i], i, 1, N2)",
    "total1 = sum(p(x[i]), i, 1, N1)",
    "total2 = sum(p(z[i]), i, 1, N2)",
]


def hard_margin(name: str, points: str, count: str) -> list[str]:
    """Equation 8 for one set, with the labels feasible_NAME and shortest_NAME."""
    meets = f"forall i in 1..{count}, dot({{}}, {points}[i]) >= 1"
    return [
        f"feasible_{name}: {meets.format(name)}",
        f"shortest_{name}: forall v: vector, ({meets.format('v')}) => norm({name}) <= norm(v)",
    ]


# The witnesses are on a line, where the objective is two exponentials. This finds its minimiser r·e.
ON_A_LINE = Claim(
    "forall v: vector, F(w) <= F(v)",
    id="on_a_line",
    let=["A, B, a, b, r: real", "e, w: vector"],
    define=["F(v: vector) = A*exp(norm(v) - a*dot(v, e)) + B*exp(norm(v) + b*dot(v, e))"],
    assume=[
        "A > 0 and B > 0",
        "unit: norm(e) == 1",
        "place: norm(w) == r and dot(w, e) == r",
        "level: A*(a - 1)*exp(-(a - 1)*r) == B*(b + 1)*exp((b + 1)*r)",
    ],
    proof="""
    fix v
    let s = norm(v) - a*dot(v, e)
    let t = norm(v) + b*dot(v, e)
    let P = exp(-(a - 1)*r)
    let Q = exp((b + 1)*r)
    have first: exp(s) >= P*(1 + s + (a - 1)*r) by exp_tangent(s + (a - 1)*r)
    have second: exp(t) >= Q*(1 + t - (b + 1)*r) by exp_tangent(t - (b + 1)*r)
    have dot(v, e) <= norm(v) by unit, cauchy_schwarz(v, e)
    have linear: (A*P + B*Q)*(norm(v) - dot(v, e)) >= 0
    have A*P*(s + (a - 1)*r) + B*Q*(t - (b + 1)*r) >= 0 by linear, level
    have bound: A*P + B*Q <= F(v) by above, first, second
    have norm(w) - a*dot(w, e) == -(a - 1)*r by place
    have left: exp(norm(w) - a*dot(w, e)) == P by above, exp_increasing(norm(w) - a*dot(w, e), -(a - 1)*r)
    have norm(w) + b*dot(w, e) == (b + 1)*r by place
    have exp(norm(w) + b*dot(w, e)) == Q by above, exp_increasing(norm(w) + b*dot(w, e), (b + 1)*r)
    done by above, left, bound
    """,
)
