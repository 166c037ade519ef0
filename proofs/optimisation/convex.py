"""On a smooth convex function, gradient descent is within ‖x₀ − x*‖²/(2ηk) of the minimum after k steps."""

from theorycheck import Claim, Finding

from .descent import STEP
from .numerics import on_quadratics
from .setting import DESCENT, ITERATES, SMOOTH

RATE = Claim(
    "f(x[k]) - f(x_star) <= norm(x_init - x_star)^2/(2*eta*k)",
    let=DESCENT,
    define=ITERATES,
    assume=["convexity: convex(f)", *SMOOTH, "k >= 1"],
    uses=[STEP],
    proof="""
    let gap(j: integer) = f(x[j]) - f(x_star)  # what is left to gain
    let energy(j: integer) = 2*eta*j*gap(j) + norm(x[j] - x_star)^2  # the gap counts for more at each step
    have falls: forall j: integer, j >= 0 => energy(j + 1) <= energy(j)  # yet the energy never grows
        have update: x[j + 1] == x[j] - eta*grad(f, x[j]) by x(j + 1)  # one step of gradient descent
        use step with x = x[j]  # the descent lemma
        have gain: gap(j + 1) <= gap(j) - eta/2*norm(grad(f, x[j]))^2 by step, update  # in terms of the gap
        have tangent: gap(j) <= dot(grad(f, x[j]), x[j] - x_star) by convexity  # `f` lies above its tangent
        have nearer: norm(x[j + 1] - x_star)^2 <= norm(x[j] - x_star)^2 - 2*eta*gap(j + 1) \\
            by update, gain, tangent  # expand the square, and put in the last two lines
        have gap(j + 1) <= gap(j) by gain  # a squared length is not negative
        done by above, nearer  # multiply by `2*eta*j`, and add
    have forall j: integer, j >= 0 => energy(j) <= norm(x_init - x_star)^2  # so it stays under its first value
        induction j from 0 by x  # at the start the gap has no weight
        done by hypothesis, falls(j)  # one more step does not raise it
    have 2*eta*k*gap(k) <= norm(x_init - x_star)^2 by above(k)  # drop the distance; it remains to divide
    """,
)

FINDING = Finding(
    "gd-convex",
    "Gradient descent on a smooth convex function: O(1/k)",
    RATE,
    uses=["gd-descent"],
    checker=on_quadratics,
)
