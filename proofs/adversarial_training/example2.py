"""Example 2: beside inseparable outliers, standard training turns to ŵ₁₁, the classifier of the weak feature.

A clean point is a[i] + b[i]: its weak feature and its robust one, in different coordinates. The outliers z[j] span what
the b[i] span. Reading: "≫" is a factor of 10, the loss is the logistic, and descent starts at 0 with the paper's step.
"""

from theorycheck import Claim, Finding

from .assumptions import LOGISTIC, LOGISTIC_LOSS
from .checkers.demonstrations import features
from .checkers.two_sets import with_features
from .example1 import IN_THE_CONE
from .lemmas.two_sets import hard_margin
from .setting import SHAPE, unlabelled

_SETS = ["N1, N2: integer", "a, b: vector[N1]", "z: vector[N2]"]
_BLOCKS = "blocks: forall i in 1..N1, forall j in 1..N1, dot(a[i], b[j]) == 0"
_FEATURES = [_BLOCKS, *hard_margin("w11", "a", "N1"), *hard_margin("w12", "b", "N1")]
_LOSS = "L(v: vector) = (sum(l(dot(v, a[i] + b[i])), i, 1, N1) + sum(l(dot(v, z[i])), i, 1, N2))/(N1 + N2)"
_STEP = "(sum(l'(dot(W[k], a[i] + b[i]))*(a[i] + b[i]), i, 1, N1) + sum(l'(dot(W[k], z[i]))*z[i], i, 1, N2))/(N1 + N2)"
_SAME_SPAN = "forall v: vector, (forall i in 1..N1, dot(v, b[i]) == 0) <=> (forall i in 1..N2, dot(v, z[i]) == 0)"
_INSEPARABLE = "forall v: vector, exists i in 1..N2, dot(v, z[i]) <= 0"
_TURNS = "limit(norm(W[k]/norm(W[k]) - w11/norm(w11)), k, oo) == 0"

# A direction y that no point opposes: descent never loses ground along it. If ŵ₁₁ does oppose it, it is not the limit.
BARRED = Claim(
    f"not ({_TURNS})",
    id="barred",
    let=[*_SETS, "l: real -> real", "W: integer -> vector", "w11, y: vector"],
    assume=[
        *SHAPE,
        "clean: forall i in 1..N1, dot(y, a[i] + b[i]) > 0",
        "outliers: forall i in 1..N2, dot(y, z[i]) >= 0",
        "opposed: dot(y, w11) < 0",
        "start: W[0] == 0",
        f"step: forall k: integer, k >= 1 => W[k] == W[k - 1] - {_STEP.replace('[k]', '[k - 1]')}/100",
    ],
    proof="""
    have gains: forall k: integer, k >= 0 => dot(y, W[k + 1]) > dot(y, W[k])
        have forall i in 1..N1, -l'(dot(W[k], a[i] + b[i]))*dot(y, a[i] + b[i]) > 0
            done by clean(i), shape(dot(W[k], a[i] + b[i]))
        have first: sum(-l'(dot(W[k], a[i] + b[i]))*dot(y, a[i] + b[i]), i, 1, N1) > 0 \\
            by above, sum_positive(fn(i: integer, -l'(dot(W[k], a[i] + b[i]))*dot(y, a[i] + b[i])), 1, N1)
        have forall i in 1..N2, l'(dot(W[k], z[i]))*dot(y, z[i]) <= 0
            done by outliers(i), shape(dot(W[k], z[i]))
        have sum(l'(dot(W[k], z[i]))*dot(y, z[i]), i, 1, N2) <= 0
        done by above, first, step(k + 1)
    have ahead: forall k: integer, k >= 1 => dot(y, W[k]) > 0
        induction k from 1 by gains(0), start
        done by hypothesis, gains(k)
    have lengths: norm(y) > 0 and norm(w11) > 0 by opposed, cauchy_schwarz(y, w11)
    let apart = -dot(y, w11)/(norm(y)*norm(w11))
    have far: eventually k: integer, norm(W[k]) > 0 and norm(W[k]/norm(W[k]) - w11/norm(w11)) >= apart
        have along: dot(y, W[k]) > 0 by ahead(k)
        have norm(W[k]) > 0 by along, cauchy_schwarz(y, W[k])
        done by along, cauchy_schwarz(y, W[k]/norm(W[k]) - w11/norm(w11))
    have positive: apart > 0 by opposed
    have not (forall e > 0, eventually k: integer, abs(norm(W[k]/norm(W[k]) - w11/norm(w11)) - 0) < e)
        take apart
        done by far, positive
    done by above, far, limit_definition(fn(k: integer, norm(W[k]/norm(W[k]) - w11/norm(w11))), 0)
    """,
)

_POINTS = ["a[i] = e/20", "b[i] = (2*i - 3)*f + 2*h", "z[i] = (i - 2)*f + (i - 1)*(3 - i)*h"]
_FRAME = "norm(e) == 1 and norm(f) == 1 and norm(h) == 1 and dot(e, f) == 0 and dot(e, h) == 0 and dot(f, h) == 0"
_PREMISES = [*_FEATURES, "norm(w11) >= 10*norm(w12)", _SAME_SPAN, _INSEPARABLE]

# The clean points are (1/20; ±1, 2), and the outliers (0; ±1, 0) and (0; 0, 1).
FITS = Claim(
    " and ".join(f"({line})" for line in unlabelled(_PREMISES))
    + " and (forall i in 1..N1, dot(h - e, a[i] + b[i]) > 0) and (forall i in 1..N2, dot(h - e, z[i]) >= 0)"
    " and dot(h - e, w11) < 0",
    id="fits",
    let=["e, f, h: vector"],
    define=["N1 = 2", "N2 = 3", *_POINTS, "w11 = 20*e", "w12 = h/2"],
    assume=[f"frame: {_FRAME}"],
    proof=f"""
    have lengths: norm(w11) == 20 and norm(w12) == 1/2 by frame
    have weak: forall v: vector, (forall i in 1..N1, dot(v, a[i]) >= 1) => norm(w11) <= norm(v)
        done by lengths, frame, cauchy_schwarz(v, e)
    have robust: forall v: vector, (forall i in 1..N1, dot(v, b[i]) >= 1) => norm(w12) <= norm(v)
        done by lengths, frame, cauchy_schwarz(v, h)
    have span: {_SAME_SPAN}
        have first: (forall i in 1..N1, dot(v, b[i]) == 0) => dot(v, f) == 0 and dot(v, h) == 0
        have second: (forall i in 1..N2, dot(v, z[i]) == 0) => dot(v, f) == 0 and dot(v, h) == 0
        done by first, second
    have mixed: {_INSEPARABLE}
        case dot(v, f) >= 0
            take 1
        case dot(v, f) < 0
            take 3
    have forall i in 1..N2, dot(h - e, z[i]) >= 0
        have dot(h - e, z[i]) == (i - 1)*(3 - i) by frame
    done by above, lengths, weak, robust, span, mixed, frame
    """,
)

PRINTED = Claim(
    _TURNS,
    let=[*_SETS, "w11, w12: vector"],
    define=[LOGISTIC[0], "W[0] = zero_vector", f"W[k + 1] = W[k] - {_STEP}/100"],
    assume=_PREMISES,
    uses=[LOGISTIC_LOSS, FITS, BARRED],
    proof=f"""
    refute in dimension 3 with N1 = 2, N2 = 3, w11 = 20*[1, 0, 0], w12 = [0, 0, 1]/2, \\
        a = fn(i: integer, [1, 0, 0]/20), b = fn(i: integer, (2*i - 3)*[0, 1, 0] + 2*[0, 0, 1]), \\
        z = fn(i: integer, (i - 2)*[0, 1, 0] + (i - 1)*(3 - i)*[0, 0, 1])
    let e = [1, 0, 0]
    let f = [0, 1, 0]
    let h = [0, 0, 1]
    have {_FRAME} by assumptions
    use fits
    use logistic_loss
    use barred with y = h - e by W, fits, logistic_loss
    done by barred, fits, logistic_loss
    """,
)

FOOTNOTE = Claim(
    "norm(w1) <= min(norm(w11), norm(w12))",
    let=["N1: integer", "a, b: vector[N1]", "w1, w11, w12: vector"],
    define=["x[i] = a[i] + b[i]"],
    assume=[*_FEATURES, *hard_margin("w1", "x", "N1")],
    uses=[IN_THE_CONE],
    proof="""
    use cone with N = N1, x = a, w_hat = w11
    have forall j in 1..N1, dot(w11, x[j]) >= 1  # ŵ₁₁ lies in the span of the a[i], so it does not see b[j]
        have forall i in 1..N1, dot(b[j], a[i]) == 0
            done by blocks(i, j)
        done by above, cone(b[j]), feasible_w11(j)
    have first: norm(w1) <= norm(w11) by above, shortest_w1(w11)
    use cone with N = N1, x = b, w_hat = w12
    have forall j in 1..N1, dot(w12, x[j]) >= 1
        have forall i in 1..N1, dot(a[j], b[i]) == 0
            done by blocks(j, i)
        done by above, cone(a[j]), feasible_w12(j)
    done by above, first, shortest_w1(w12)
    """,
)

MUTED = Claim(
    "forall j in 1..N2, q[j]*abs(dot(w, z[j])) <= C*sum(q[i], i, 1, N2)",
    let=[*_SETS, "q: real[N2]", "w: vector"],
    define=[LOGISTIC[0], _LOSS, "C = (N1 + N2)*log(2)"],
    assume=[
        "weights: forall i in 1..N2, q[i] > 0",
        "inside: forall v: vector, dot(v, sum(q[i]*z[i], i, 1, N2)) == 0",
        "descends: L(w) <= log(2)",
    ],
    proof="""
    have loss: forall s: real, l(s) > 0 and l(s) >= -s
    have clean: sum(l(dot(w, a[i] + b[i])), i, 1, N1) >= 0 by loss
    have total: sum(l(dot(w, z[i])), i, 1, N2) <= C by clean, descends
    have floor: forall i in 1..N2, q[i]*(dot(w, z[i]) + C) >= 0  # no outlier can afford a very negative margin
        have l(dot(w, z[i])) <= sum(l(dot(w, z[j])), j, 1, N2) by loss
        have dot(w, z[i]) + C >= 0 by above, total, loss(dot(w, z[i]))
        done by above, weights(i)
    have balance: dot(w, sum(q[i]*z[i], i, 1, N2)) == 0 by inside(w)
    fix j
    have C > 0 and q[j] > 0
    have share: q[j] <= sum(q[i], i, 1, N2) by weights
    have q[j]*(dot(w, z[j]) + C) <= C*sum(q[i], i, 1, N2) \\
        by floor, balance, sum_member(fn(i: integer, q[i]*(dot(w, z[i]) + C)), 1, N2, j)
    done by above, share, floor(j)
    """,
)

FINDING = Finding(
    "example2",
    "Example 2: beside inseparable outliers, standard training turns to the weak feature",
    PRINTED,
    checker=features,
    note="If 0 is on the edge of the outliers' hull, they leave a robust direction open, and training takes it.",
    steps=[
        Finding(
            "example2.footnote",
            "both features together are at least as robust as each",
            FOOTNOTE,
            footnote=6,
            checker=with_features,
        )
    ],
    repairs=[
        Finding(
            "example2.muted",
            "if 0 is inside the outliers' hull, w stays bounded along them, so the robust feature is muted",
            MUTED,
            checker=with_features,
        )
    ],
)
