"""What the SVM problem says about its own solution."""

from theorycheck import Claim

from ..setting import DATA, DIRECTION, RADIUS, SEPARABLE, SVM

SVM_GEOMETRY = Claim(
    "norm(w_hat) > 0 and norm(u) == 1 and (forall i in 1..N, dot(u, x[i]) >= gamma)"
    " and (forall v: vector, exists i in 1..N, dot(v, x[i]) <= gamma*dot(u, v)) and g > 0",
    id="svm_geometry",
    let=[*DATA, "w_hat: vector"],
    define=DIRECTION,
    assume=[*RADIUS, *SEPARABLE, *SVM],
    proof="""
    have norm(w_hat) > 0 by feasible(1), cauchy_schwarz(w_hat, x[1])
    have unit: norm(u) == 1
    have margin: forall i in 1..N, dot(u, x[i]) >= gamma by feasible
    obtain a: real[N] with multipliers: (forall i in 1..N, a[i] >= 0 and a[i]*(dot(w_hat, x[i]) - 1) == 0) \
            and sum(a[i]*x[i], i, 1, N) == w_hat  # the optimality conditions of the SVM problem
        have least: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat)^2/2 <= norm(v)^2/2
            have norm(w_hat) <= norm(v) by shortest(v)
        done by kkt(fn(v: vector, norm(v)^2/2), x, fn(i: integer, 1), N, w_hat)
    have along: forall v: vector, dot(v, w_hat) == sum(a[i]*dot(v, x[i]), i, 1, N) by multipliers
    have forall i in 1..N, a[i] == a[i]*dot(w_hat, x[i]) by multipliers  # only support vectors have weight
    have sum(a[i], i, 1, N) == sum(a[i]*dot(w_hat, x[i]), i, 1, N)
    have total: sum(a[i], i, 1, N) == norm(w_hat)^2 by above, along(w_hat)
    have nearest: forall v: vector, exists i in 1..N, dot(v, x[i]) <= gamma*dot(u, v)
        obtain j: integer with lowest: 1 <= j <= N and dot(v, x[j]) == minimum(dot(v, x[i]), i, 1, N) \
            by minimum(fn(i: integer, dot(v, x[i])), 1, N)
        have sum(a[i]*dot(v, x[j]), i, 1, N) <= sum(a[i]*dot(v, x[i]), i, 1, N) by lowest  # a weighted mean
        take j
        done by above, total, along(v)
    obtain v: vector with wide: forall i in 1..N, dot(v, x[i]) > eps*norm(v) by separable
    obtain j: integer with 1 <= j <= N and dot(v, x[j]) <= gamma*dot(u, v) by nearest(v)
    have g > 0 by above, wide(j), cauchy_schwarz(w_hat, v)  # no direction has a margin above γ
    done by unit, margin, nearest
    """,
)
