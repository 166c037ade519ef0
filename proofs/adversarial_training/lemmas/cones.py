"""The cone of the directions that no chosen vector opposes, and how far a point is from it.

The vector y[i] is chosen if q[i] > 0. n(v) is the offset of v from the cone, and F(v) its squared length.
"""

from theorycheck import Claim, Setting

CHOSEN = Setting("chosen vectors", let=["N: integer", "y: vector[N]", "q: real[N]"])

CONE = Claim(
    "exists F: vector -> real, exists n: vector -> vector, exists H > 0,"
    " (forall v: vector, differentiable(F, v) and grad(F, v) == 2*n(v) and F(v) == norm(n(v))^2)"
    " and (forall v: vector, dot(n(v), v - n(v)) == 0)"
    " and (forall v: vector, forall i in 1..N, q[i] > 0 => dot(v - n(v), y[i]) >= 0)"
    " and (forall v, k: vector, (forall i in 1..N, q[i] > 0 => dot(k, y[i]) >= 0) => dot(n(v), k) <= 0)"
    " and (forall v: vector, forall c >= 0, (forall i in 1..N, q[i] > 0 => dot(v, y[i]) >= -c) => norm(n(v)) <= H*c)",
    id="cone",
    title="The offset from a polyhedral cone is orthogonal to the foot, and at most a multiple of the worst violation",
    setting=CHOSEN,
    proof="""
    obtain a: integer -> vector with chosen: forall i in 1..N, (q[i] > 0 => a(i) == y[i]) and (q[i] <= 0 => a(i) == 0)
        take fn(i: integer, cases(q[i] > 0, y[i], zero_vector))  # a vector that is not chosen opposes nothing
    let K = fn(k: vector, forall i in 1..N, dot(k, a(i)) >= 0)
    have shape: convex(K) and closed(K) by polyhedron(a, fn(i: integer, 0), N)
    have inhabited: exists k: vector, k in K
        take zero_vector
    let D(v: vector) = norm(v - proj(K, v))^2
    obtain F: vector -> real; n: vector -> vector with foot: forall v: vector, differentiable(F, v) \\
            and grad(F, v) == 2*n(v) and F(v) == norm(n(v))^2 and (forall i in 1..N, dot(v - n(v), a(i)) >= 0) \\
            and (forall k: vector, k in K => dot(n(v), k - v + n(v)) <= 0)  # v − n(v) is the nearest point of the cone
        take D, fn(v: vector, v - proj(K, v))
        fix v
        have smooth: differentiable(D, v) and grad(D, v) == 2*(v - proj(K, v)) \\
            by shape, inhabited, squared_distance(K, v)
        have proj(K, v) in K and forall k: vector, k in K => dot(v - proj(K, v), k - proj(K, v)) <= 0 \\
            by shape, inhabited, projection(K, v, proj(K, v))
        done by above, smooth
    obtain H: real with bound: H > 0 and forall v: vector, forall c >= 0, \\
        (forall i in 1..N, dot(v, a(i)) >= -c) => exists k: vector, k in K and norm(v - k) <= H*c by hoffman(a, N)
    take F, n, H
    have orthogonal: forall v: vector, dot(n(v), v - n(v)) == 0  # the cone holds 0, and twice the nearest point
        have forall i in 1..N, dot(2*(v - n(v)), a(i)) >= 0
            done by foot(v, i)
        done by foot(v, zero_vector), foot(v, 2*(v - n(v)))
    have inside: forall v: vector, forall i in 1..N, q[i] > 0 => dot(v - n(v), y[i]) >= 0
        done by foot(v, i), chosen(i)
    have obtuse: forall v, k: vector, (forall i in 1..N, q[i] > 0 => dot(k, y[i]) >= 0) => dot(n(v), k) <= 0
        have forall i in 1..N, dot(k, a(i)) >= 0
            case q[i] > 0
                have dot(k, y[i]) >= 0
                done by above, chosen(i)
            case q[i] <= 0 by chosen(i)
        done by foot(v, k), orthogonal(v)
    have near: forall v: vector, forall c >= 0, (forall i in 1..N, q[i] > 0 => dot(v, y[i]) >= -c) => norm(n(v)) <= H*c
        have forall i in 1..N, dot(v, a(i)) >= -c
            case q[i] > 0
                have dot(v, y[i]) >= -c
                done by above, chosen(i)
            case q[i] <= 0 by chosen(i)
        obtain k: vector with close: k in K and norm(v - k) <= H*c by bound(v, c)  # Hoffman's bound
        have dot(n(v), k - v + n(v)) <= 0 by foot(v, k)
        have norm(n(v))^2 <= norm(v - k)^2 by above, norm(v - k - n(v))  # no point of the cone is nearer than the foot
        done by above, close
    have forall v: vector, differentiable(F, v) and grad(F, v) == 2*n(v) and F(v) == norm(n(v))^2 by foot
    done by above, orthogonal, inside, obtuse, near
    """,
)

BALANCE = Setting(
    "a balance",
    extends=CHOSEN,
    assume=["weights: forall i in 1..N, q[i] >= 0", "balance: sum(q[i]*y[i], i, 1, N) == 0"],
)

LEVELLED = Claim(
    "q[j] > 0 => dot(k, y[j]) == 0",
    id="levelled",
    title="If the chosen vectors balance, a direction that none of them opposes is orthogonal to them all",
    setting=BALANCE,
    let=["k: vector", "j: integer"],
    assume=["1 <= j <= N", "inside: forall i in 1..N, q[i] > 0 => dot(k, y[i]) >= 0"],
    proof="""
    have each: forall i in 1..N, q[i]*dot(k, y[i]) >= 0
        done by weights(i), inside(i)
    have sum(q[i]*dot(k, y[i]), i, 1, N) == 0 by balance
    have q[j]*dot(k, y[j]) <= 0 \\
        by above, each, sum_member(fn(i: integer, q[i]*dot(k, y[i])), 1, N, j)  # one term is at most the sum
    done by above, each(j)
    """,
)

SUBSPACE = Claim(
    "exists G: vector -> real, exists p: vector -> vector, exists H > 0,"
    " (forall v: vector, differentiable(G, v) and grad(G, v) == 2*p(v) and G(v) == norm(p(v))^2)"
    " and (forall v: vector, dot(p(v), v) == norm(p(v))^2)"
    " and (forall v: vector, forall i in 1..N, q[i] > 0 => dot(p(v), y[i]) == 0)"
    " and (forall v, k: vector, (forall i in 1..N, q[i] > 0 => dot(k, y[i]) == 0) => dot(k, p(v)) == dot(k, v))"
    " and (forall v: vector, forall c >= 0,"
    " (forall i in 1..N, q[i] > 0 => dot(v, y[i]) >= -c) => norm(v - p(v)) <= H*c)",
    id="subspace",
    title="The projection p away from vectors that balance moves a point by at most a multiple of the worst violation",
    setting=BALANCE,
    uses=[CONE, LEVELLED],
    proof="""
    obtain F: vector -> real; n: vector -> vector; H: real from cone
    let p(v: vector) = v - n(v)
    let G(v: vector) = norm(v)^2 - F(v)
    take G, p, H
    have smooth: forall v: vector, differentiable(G, v) and grad(G, v) == 2*p(v) and G(v) == norm(p(v))^2
        done by cone(v)  # Pythagoras
    have orthogonal: forall v: vector, dot(p(v), v) == norm(p(v))^2
        done by cone(v)
    have across: forall v: vector, forall i in 1..N, q[i] > 0 => dot(p(v), y[i]) == 0  # the cone is a subspace
        have forall j in 1..N, q[j] > 0 => dot(p(v), y[j]) >= 0 by cone(v)
        use levelled with k = p(v), j = i by above
    have kept: forall v, k: vector, (forall i in 1..N, q[i] > 0 => dot(k, y[i]) == 0) => dot(k, p(v)) == dot(k, v)
        have up: forall i in 1..N, q[i] > 0 => dot(k, y[i]) >= 0
        have down: forall i in 1..N, q[i] > 0 => dot(-k, y[i]) >= 0
        done by up, down, cone(v, k), cone(v, -k)  # both k and −k are in the cone
    done by smooth, orthogonal, across, kept, cone
    """,
)
