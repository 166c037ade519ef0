"""On a smooth, μ-strongly convex function, each step shrinks the squared distance and the gap by 1 − ημ."""

from theorycheck import Claim, Finding

from .descent import STEP
from .numerics import on_quadratics
from .setting import DESCENT, ITERATES, SMOOTH

_CLASS = ["mu > 0", "curved: strongly_convex(f, mu)", *SMOOTH]

CONTRACTION = Claim(
    "q >= 0 and norm(y - x_star)^2 <= q*norm(z - x_star)^2 and f(y) - f(x_star) <= q*(f(z) - f(x_star))",
    id="contraction",
    title="one step contracts",
    let=["f: function", "z, x_star: vector", "L, eta, mu: real"],
    define=["y = z - eta*grad(f, z)", "q = 1 - eta*mu"],
    assume=_CLASS,
    uses=[STEP],
    proof="""
    have mu <= L by curved, smoothness, moduli(f, mu, L)  # the least curvature is at most the greatest
    have ratio: q >= 0 by above, short  # the step is at most `1/L`
    use step with x = z  # the descent lemma
    have bowl: f(x_star) >= f(z) + dot(grad(f, z), x_star - z) + mu/2*norm(x_star - z)^2 by curved  # strong convexity
    have f(x_star) <= f(y) by lowest  # the step cannot go below the minimum
    have distance: norm(y - x_star)^2 <= q*norm(z - x_star)^2 by above, step, bowl  # expand, and add these three
    have norm(grad(f, z) + mu*(x_star - z))^2 >= 0  # complete the square in the bound from strong convexity
    have norm(grad(f, z))^2 >= 2*mu*(f(z) - f(x_star)) by above, bowl  # so a large gap means a large gradient
    have f(y) - f(x_star) <= q*(f(z) - f(x_star)) by above, step  # and the step gains a fixed share of the gap
    done by ratio, distance, above  # these are the three claims
    """,
)

GEOMETRIC = Claim(
    "a[k] <= q^k*a[0]",
    id="geometric",
    title="a geometric sequence",
    let=["a: integer -> real", "q: real", "k: integer"],
    assume=["q >= 0", "shrinks: forall j: integer, j >= 0 => a[j + 1] <= q*a[j]", "k >= 0"],
    proof="""
    induction k from 0  # at 0 the sides are equal
    have q*a[k] <= q*q^k*a[0] by hypothesis  # multiply by `q`, which is not negative
    done by above, shrinks(k), power_step(q, k)  # one more step gives one more factor
    """,
)

RATE = Claim(
    "distance(k) <= (1 - eta*mu)^k*distance(0) and gap(k) <= (1 - eta*mu)^k*gap(0)",
    let=[*DESCENT, "mu: real"],
    define=[*ITERATES, "distance(j: integer) = norm(x[j] - x_star)^2", "gap(j: integer) = f(x[j]) - f(x_star)"],
    assume=[*_CLASS, "k >= 0"],
    uses=[CONTRACTION, GEOMETRIC],
    proof="""
    let q = 1 - eta*mu  # the factor of one step
    use contraction with z = x_init  # only for the sign of `q`
    have ratio: q >= 0  # as just shown
    have nearer: forall j: integer, j >= 0 => distance(j + 1) <= q*distance(j)  # each step shrinks the distance
        use contraction with z = x[j]  # one step from this iterate
        done by contraction, x(j + 1)  # leads to the next
    have lower: forall j: integer, j >= 0 => gap(j + 1) <= q*gap(j)  # and the gap
        use contraction with z = x[j]  # one step from this iterate
        done by contraction, x(j + 1)  # leads to the next
    use geometric with a = distance by nearer, ratio  # the factors of `k` steps multiply
    have first: distance(k) <= q^k*distance(0)  # this is the first claim
    use geometric with a = gap by lower, ratio  # the same for the gap
    done by first, geometric  # which is the second
    """,
)

FINDING = Finding(
    "gd-strongly-convex",
    "Gradient descent on a strongly convex function: a linear rate",
    RATE,
    uses=["gd-descent"],
    checker=on_quadratics,
)
