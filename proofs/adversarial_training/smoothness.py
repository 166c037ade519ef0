"""Lemma 1, second claim (equations 18 to 20): the gradient of the objective is Lipschitz.

Reading: between any two points of Assumption 3's region, which its proof uses. That region is not convex, so a bound on
the Hessian would not be enough. The proof here compares the two gradients directly.
"""

from typing import Any

from theorycheck import Claim, Finding

from .assumptions import LOGISTIC
from .checkers.flows import AtPoints
from .lemmas.losses import CONVEX_LOSS
from .setting import DATA, LIPSCHITZ, OBJECTIVE, RADIUS, SHAPE, SMOOTHNESS

UNIT_VECTORS = Claim(
    "c2*norm(v/norm(v) - z/norm(z)) <= norm(v - z)",
    id="unit_vectors",
    let=["v, z: vector", "c2: real"],
    assume=["c2 > 0", "norm(v) >= c2", "norm(z) >= c2"],
    proof="""
    have far: norm(v)*norm(z)*norm(v/norm(v) - z/norm(z))^2 <= norm(v - z)^2
    have c2^2*norm(v/norm(v) - z/norm(z))^2 <= norm(v)*norm(z)*norm(v/norm(v) - z/norm(z))^2
    done by above, far
    """,
)

PRODUCT = Claim("a*b <= A*B", id="product", assume=["abs(a) <= A", "abs(b) <= B"])

STATEMENT = Claim(
    "norm(grad(L, v) - grad(L, z)) <= Lambda*norm(v - z)",
    let=[*DATA, "l: real -> real", "v, z: vector", "beta, R, c1, c2: real"],
    define=[*OBJECTIVE, SMOOTHNESS],
    assume=[
        *RADIUS,
        *SHAPE,
        LIPSCHITZ,
        "radius: norm(x[i]) <= R",
        "c2 > 0 and norm(v) >= c2 and norm(z) >= c2",
        "floor: forall i in 1..N, m(v, i) >= c1 and m(z, i) >= c1",
    ],
    uses=[CONVEX_LOSS, UNIT_VECTORS, PRODUCT],
    proof="""
    use convex_loss
    use unit_vectors
    have beta >= 0 by lipschitz(0, 1)
    have R >= 0 by radius(1)
    let pull(v: vector, i: integer) = x[i] - eps*v/norm(v)
    have every: forall y: vector, dot(y, grad(L, v) - grad(L, z)) <= Lambda*norm(v - z)*norm(y)
        have turn: dot(y, v/norm(v) - z/norm(z)) <= norm(y)*norm(v - z)/c2 \
            by unit_vectors, cauchy_schwarz(y, v/norm(v) - z/norm(z))
        have forall i in 1..N, l'(m(v, i))*dot(y, pull(v, i)) - l'(m(z, i))*dot(y, pull(z, i)) \
                <= Lambda*norm(v - z)*norm(y)
            have abs(m(v, i) - m(z, i)) <= (R + eps)*norm(v - z) \\
                by radius(i), cauchy_schwarz(v - z, x[i]), triangle(v - z, z), triangle(z - v, v)
            have slopes: abs(l'(m(v, i)) - l'(m(z, i))) <= beta*(R + eps)*norm(v - z) \
                by above, lipschitz(m(v, i), m(z, i))
            have abs(dot(y, pull(v, i))) <= (R + eps)*norm(y) \
                by radius(i), cauchy_schwarz(y, x[i]), cauchy_schwarz(y, v)
            use product with a = l'(m(v, i)) - l'(m(z, i)), b = dot(y, pull(v, i)), \
                A = beta*(R + eps)*norm(v - z), B = (R + eps)*norm(y)
            have 0 <= -l'(m(z, i)) <= -l'(c1) by floor(i), convex_loss(c1, m(z, i))
            have -l'(m(z, i))*dot(y, v/norm(v) - z/norm(z)) <= -l'(c1)*norm(y)*norm(v - z)/c2 by above, turn
            done by above, product
    have Lambda >= 0
    obtain y: vector with named: y == grad(L, v) - grad(L, z)
        take grad(L, v) - grad(L, z)
    have norm(y)^2 <= Lambda*norm(v - z)*norm(y) by named, every(y)
    have norm(y) <= Lambda*norm(v - z)
    done by above, named
    """,
)

_LOGISTIC: dict[str, Any] = {
    "let": [*DATA, "v, y: vector"],
    "define": [*LOGISTIC, *OBJECTIVE],
    "assume": [*RADIUS, "norm(v) > 0"],
}

# The Hessian between two directions y and z.
HESSIAN = Claim(
    "dot(grad(fn(p: vector, dot(G(p), y)), v), z) == sum(l''(m(v, i))*dot(pull(v, i), y)*dot(pull(v, i), z)"
    " - eps/norm(v)^3*l'(m(v, i))*(norm(v)^2*dot(y, z) - dot(v, y)*dot(v, z)), i, 1, N)/N",
    let=[*DATA, "l: real -> real", "v, y, z: vector"],
    define=[
        *OBJECTIVE,
        "pull(v: vector, i: integer) = x[i] - eps*v/norm(v)",
        "G(v: vector) = sum(l'(m(v, i))*pull(v, i), i, 1, N)/N",
    ],
    assume=[*SHAPE, "norm(v) > 0"],
)


def _bend(sign: str) -> Claim:
    """Equation 20 for the logistic loss, with p for ℓ′, and C₁ = 1/4, which Assumption 2 allows."""
    return Claim(
        f"{sign}eps/norm(v)^3*p*(norm(v)^2*norm(y)^2 - dot(v, y)^2) <= 2*eps*C1/c2*norm(y)^2",
        let=["v, y, x: vector", "eps, c2: real"],
        define=["C1 = 1/4", "p = -1/(1 + exp(dot(v, x) - eps*norm(v)))"],
        assume=[*RADIUS, "0 < c2 <= norm(v)"],
        proof=""
        if sign
        else """
        have norm(v)^2*norm(y)^2 - dot(v, y)^2 >= 0 by cauchy_schwarz(v, y)
        have eps/norm(v)^3*p*(norm(v)^2*norm(y)^2 - dot(v, y)^2) <= 0
        """,
    )


FINDING = Finding(
    "smoothness",
    "Lemma 1: on Assumption 3's region the gradient is Lipschitz, with β(R + ε)² + ε|ℓ′(c₁)|/c₂",
    STATEMENT,
    checker=AtPoints(),
    steps=[
        Finding("smoothness.18", "the Hessian", HESSIAN, equation=18, checker=AtPoints(cases=10)),
        Finding(
            "smoothness.19",
            "the first part of the Hessian, for the logistic loss, whose ℓ″ is at most 1/4",
            Claim(
                "sum(l''(m(v, i))*dot(y, x[i] - eps*v/norm(v))^2, i, 1, N) <= norm(y)^2/4"
                "*(lambda_max(sum(outer(x[i], x[i]), i, 1, N)) + 2*eps*sum(norm(x[i]), i, 1, N) + 2*eps^2)",
                **_LOGISTIC,
            ),
            equation=19,
            note="The last term must be Nε².",
        ),
        Finding(
            "smoothness.20", "the second part, as printed: its left side is never positive", _bend(""), equation=20
        ),
        Finding(
            "smoothness.20-sign",
            "the same with the sign that the Hessian has",
            _bend("-"),
            note="The bound must have |ℓ′(c₁)| for the tail's constant C₁.",
        ),
    ],
    readings=[
        Finding(
            "smoothness.everywhere",
            "everywhere, with a constant like that, for the point 1 on the line",
            Claim(
                "abs(L'(v) - L'(z)) <= (1 + eps)^2*abs(v - z)",
                let=["v, z, eps: real"],
                define=[LOGISTIC[0], "L(v) = l(v - eps*abs(v))"],
                assume=RADIUS,
            ),
            note="The gradient jumps at 0, so no constant will do.",
        )
    ],
)
