"""Projected online gradient descent with steps D/(G√t) has regret at most (3/2)·G·D·√T, against every fixed point.

The set is convex with diameter at most D. The loss of round t is `f(t, ·)`, and `g(t, y)` is a subgradient of it at y,
of length at most G. So the losses are convex on the set, and need not be differentiable.
"""

from theorycheck import Claim, Finding

from .numerics import on_a_ball
from .projection import PROJECTION, PYTHAGORAS, SET

ONE_ROUND = Claim(
    "2*eta*dot(g, z - u) <= norm(z - u)^2 - norm(P(z - eta*g) - u)^2 + eta^2*G^2",
    id="one_round",
    title="one round",
    let=[*SET, "z, u, g: vector", "eta, G: real"],
    assume=[*PROJECTION, "member: c(u) <= 0", "bounded: norm(g) <= G"],
    uses=[PYTHAGORAS],
    proof="""
    use pythagoras with y = z - eta*g  # the projection only helps
    have norm(g)^2 <= G^2 by bounded  # square the bound on the gradient
    have eta^2*norm(g)^2 <= eta^2*G^2  # multiply by a square
    done by above, pythagoras  # expand the distance before the projection
    """,
)

ROOTS = Claim(
    "sqrt(n) <= sqrt(n + 1) and 1/sqrt(n + 1) <= 2*sqrt(n + 1) - 2*sqrt(n)",
    id="roots",
    title="two consecutive roots",
    let=["n: real"],
    assume=["n >= 0"],
)

# The algebra of the induction step: R is the regret so far and r that of the new round, a and b are the squared
# distances before and after it, and p and q are √n and √(n + 1).
CARRY = Claim(
    "R + r + G*q/(2*D)*b <= 3/2*G*D*q",
    id="carry",
    title="adding a round to the earlier ones",
    let=["R, r, a, b, p, q, G, D: real"],
    assume=[
        "G > 0",
        "D > 0",
        "q > 0",
        "order: p <= q",
        "root: 1/q <= 2*q - 2*p",
        "near: a <= D^2",
        "before: R + G*p/(2*D)*a <= 3/2*G*D*p",
        "round: 2*(D/(G*q))*r <= a - b + (D/(G*q))^2*G^2",
    ],
    proof="""
    have first: r <= G*q/(2*D)*(a - b) + G*D/(2*q) by round  # divide by twice the step
    have second: G*(q - p)/(2*D)*a <= G*D*(q - p)/2 by near, order  # the price of a shorter step
    have G*D/(2*q) <= G*D*(q - p) by root  # the price of the step itself
    done by above, first, second, before  # add them all
    """,
)

_MEMBERS = "c(y) <= 0 and c(z) <= 0"

REGRET = Claim(
    "sum(f(t, x[t]) - f(t, u), t, 1, T) <= 3/2*G*D*sqrt(T)",
    let=[
        *SET,
        "f: integer -> vector -> real",
        "g: integer -> vector -> vector",
        "x_init, u: vector",
        "G, D: real",
        "T: integer",
    ],
    define=["eta(t: integer) = D/(G*sqrt(t))", "x[1] = x_init", "x[t+1] = P(x[t] - eta(t)*g(t, x[t]))"],
    assume=[
        "G > 0",
        "D > 0",
        "T >= 1",
        *PROJECTION,
        f"diameter: forall y, z: vector, {_MEMBERS} => norm(y - z) <= D",
        f"subgradient: forall t in 1..T, forall y, z: vector, {_MEMBERS} => f(t, z) >= f(t, y) + dot(g(t, y), z - y)",
        "bounded: forall t in 1..T, forall y: vector, c(y) <= 0 => norm(g(t, y)) <= G",
        "start: c(x_init) <= 0",
        "member: c(u) <= 0",
    ],
    uses=[ONE_ROUND, ROOTS, CARRY],
    proof="""
    let regret(n: integer) = sum(f(t, x[t]) - f(t, u), t, 1, n)  # the regret of the first rounds
    let A(t: integer) = norm(x[t] - u)^2  # the squared distance to the competitor
    have inside: forall t: integer, t >= 1 => c(x[t]) <= 0  # the iterates stay in the set
        induction t from 1 by x, start  # the first is in it
        done by x(t + 1), into(x[t] - eta(t)*g(t, x[t]))  # and each later one is a projection
    have forall n: integer, 0 <= n <= T => regret(n) + G*sqrt(n)/(2*D)*A(n + 1) <= 3/2*G*D*sqrt(n) \\
        # a stronger claim, which keeps the distance
        induction n from 0  # before the first round both sides are 0
        let z = x[n + 1]  # the point played
        let v = g(n + 1, z)  # the subgradient seen
        have here: c(z) <= 0 by inside(n + 1)  # it is in the set
        have norm(z - u) <= D by diameter(z, u), here, member  # and so is `u`
        have near: A(n + 1) <= D^2  # square both sides
        have size: norm(v) <= G by bounded(n + 1, z), here  # subgradients are bounded on the set
        use one_round with z = z, g = v, eta = eta(n + 1) by size  # regret is paid for by coming nearer to `u`
        have round: 2*eta(n + 1)*dot(v, z - u) <= A(n + 1) - A(n + 2) + eta(n + 1)^2*G^2 \\
            by one_round, x(n + 2)  # the projected point is the next iterate
        use roots  # the root is increasing and concave
        use carry with R = regret(n), r = dot(v, z - u), a = A(n + 1), b = A(n + 2), p = sqrt(n), q = sqrt(n + 1) \\
            by roots, near, round, hypothesis  # add this round to the earlier ones
        have split: regret(n + 1) == regret(n) + f(n + 1, z) - f(n + 1, u)  # one more term
        have f(n + 1, z) - f(n + 1, u) <= dot(v, z - u) by subgradient(n + 1, z, u), here, member  # convexity
        have regret(n + 1) <= regret(n) + dot(v, z - u) by above, split  # so the tangent bounds the new regret
        have regret(n + 1) + G*sqrt(n + 1)/(2*D)*A(n + 2) <= 3/2*G*D*sqrt(n + 1) by above, carry  # add the two
    have last: regret(T) + G*sqrt(T)/(2*D)*A(T + 1) <= 3/2*G*D*sqrt(T) by above(T)  # after the last round
    have G*sqrt(T)/(2*D)*A(T + 1) >= 0  # no factor is negative
    done by above, last  # so drop that term
    """,
)

FINDING = Finding("ogd-regret", "Online gradient descent has regret O(√T)", REGRET, checker=on_a_ball)
