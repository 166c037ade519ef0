"""Lemma 1, second claim (equations 18 to 20): the gradient of the objective is Lipschitz.

Reading: between any two points of Assumption 3's region, which its proof uses. That region is not convex, so a bound on
the Hessian would not be enough. The proof here compares the two gradients directly.
"""

from typing import Any

from theorycheck import Claim, Finding

from .assumptions import LOGISTIC
from .losses import CONVEX_LOSS
from .numerics import AtPoints
from .setting import DATA, OBJECTIVE, RADIUS, SHAPE

_CONSTANT = "K = beta*(R + eps)^2 - eps*l'(c1)/c2"
_LIPSCHITZ = "lipschitz: forall r, s: real, abs(l'(r) - l'(s)) <= beta*abs(r - s)"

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
    "norm(grad(L, v) - grad(L, z)) <= K*norm(v - z)",
    let=[*DATA, "l: real -> real", "v, z: vector", "beta, R, c1, c2: real"],
    define=[*OBJECTIVE, _CONSTANT],
    assume=[
        *RADIUS,
        *SHAPE,
        _LIPSCHITZ,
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
    have every: forall y: vector, dot(y, grad(L, v) - grad(L, z)) <= K*norm(v - z)*norm(y)
        have turn: dot(y, v/norm(v) - z/norm(z)) <= norm(y)*norm(v - z)/c2 \
            by unit_vectors, cauchy_schwarz(y, v/norm(v) - z/norm(z))
        have forall i in 1..N, l'(m(v, i))*dot(y, pull(v, i)) - l'(m(z, i))*dot(y, pull(z, i)) <= K*norm(v - z)*norm(y)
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
    have K >= 0
    obtain y: vector with named: y == grad(L, v) - grad(L, z)
        take grad(L, v) - grad(L, z)
    have norm(y)^2 <= K*norm(v - z)*norm(y) by named, every(y)
    have norm(y) <= K*norm(v - z)
    done by above, named
    """,
)

_LOGISTIC: dict[str, Any] = {
    "let": [*DATA, "v, y: vector"],
    "define": [*LOGISTIC, *OBJECTIVE],
    "assume": [*RADIUS, "norm(v) > 0"],
}

FINDING = Finding(
    "smoothness",
    "Lemma 1: on Assumption 3's region the gradient is Lipschitz, with β(R + ε)² + ε|ℓ′(c₁)|/c₂",
    STATEMENT,
    checker=AtPoints(),
    steps=[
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
