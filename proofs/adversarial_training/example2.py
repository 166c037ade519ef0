"""Example 2: beside inseparable outliers, standard training turns to ŵ₁₁, the classifier of the weak feature.

A clean point is a[i] + b[i]: its weak feature and its robust one, in different coordinates. The outliers z[j] span what
the b[i] span. Reading: "≫" is a factor of 10, the loss is the logistic, and descent starts at 0 with the paper's step.
"""

from theorycheck import Claim, Finding, Setting

from .assumptions import LOGISTIC_LOSS
from .checkers.features import OnFeatures
from .checkers.two_sets import FEATURES
from .example1 import IN_THE_CONE
from .lemmas.features import CLASSIFIERS, ITERATES, MUTED, TRAINED
from .premises import LOGISTIC, SHAPE
from .section4 import FRAME

BARRED = Claim(
    "not (limit(norm(W[k]/norm(W[k]) - w11/norm(w11)), k, oo) == 0)",
    id="barred",
    title="Descent gains along a direction that no point opposes, so it cannot turn to a vector that does",
    setting=[TRAINED, SHAPE],
    let=["W: integer -> vector", "w11, y: vector"],
    assume=[
        "clean: forall i in 1..N1, dot(y, a[i] + b[i]) > 0",
        "outliers: forall i in 1..N2, dot(y, z[i]) >= 0",
        "opposed: dot(y, w11) < 0",
        "start: W[0] == 0",
        "step: forall k: integer, k >= 1 => W[k] == W[k - 1] - G(W[k - 1])/100",
    ],
    proof="""
    have gains: forall k: integer, k >= 0 => dot(y, W[k + 1]) > dot(y, W[k])  # every step gains along `y`
        have forall i in 1..N1, -l'(dot(W[k], a[i] + b[i]))*dot(y, a[i] + b[i]) > 0  # each clean point pulls that way
            done by clean(i), shape(dot(W[k], a[i] + b[i]))
        have first: sum(-l'(dot(W[k], a[i] + b[i]))*dot(y, a[i] + b[i]), i, 1, N1) > 0 \\
            by above, sum_positive(fn(i: integer, -l'(dot(W[k], a[i] + b[i]))*dot(y, a[i] + b[i])), 1, N1)
        have forall i in 1..N2, l'(dot(W[k], z[i]))*dot(y, z[i]) <= 0  # and no outlier pulls back
            done by outliers(i), shape(dot(W[k], z[i]))
        have sum(l'(dot(W[k], z[i]))*dot(y, z[i]), i, 1, N2) <= 0
        done by above, first, step(k + 1)
    have ahead: forall k: integer, k >= 1 => dot(y, W[k]) > 0  # as descent starts at 0
        induction k from 1 by gains(0), start
        done by hypothesis, gains(k)
    have lengths: norm(y) > 0 and norm(w11) > 0 by opposed, cauchy_schwarz(y, w11)
    let apart = -dot(y, w11)/(norm(y)*norm(w11))  # how far the direction of `w11` is behind the plane across `y`
    have far: eventually k: integer, norm(W[k]) > 0 and norm(W[k]/norm(W[k]) - w11/norm(w11)) >= apart
        have along: dot(y, W[k]) > 0 by ahead(k)  # the iterates are in front of that plane
        have norm(W[k]) > 0 by along, cauchy_schwarz(y, W[k])
        done by along, cauchy_schwarz(y, W[k]/norm(W[k]) - w11/norm(w11))
    have positive: apart > 0 by opposed
    have not (forall e > 0, eventually k: integer, abs(norm(W[k]/norm(W[k]) - w11/norm(w11)) - 0) < e)
        take apart  # the distance never falls below this
        done by far, positive
    done by above, far, limit_definition(fn(k: integer, norm(W[k]/norm(W[k]) - w11/norm(w11))), 0)
    """,
)

OUTLIERS = Setting(
    "Example 2's outliers",
    extends=TRAINED,
    define=[
        "same_span(v: vector) = (forall i in 1..N1, dot(v, b[i]) == 0) <=> (forall i in 1..N2, dot(v, z[i]) == 0)",
        "errs(v: vector) = exists i in 1..N2, dot(v, z[i]) <= 0",
    ],
)

FITS = Claim(
    "(forall i in 1..N1, forall j in 1..N1, dot(a[i], b[j]) == 0)"
    " and (forall i in 1..N1, dot(w11, a[i]) >= 1)"
    " and (forall v: vector, (forall i in 1..N1, dot(v, a[i]) >= 1) => norm(w11) <= norm(v))"
    " and (forall i in 1..N1, dot(w12, b[i]) >= 1)"
    " and (forall v: vector, (forall i in 1..N1, dot(v, b[i]) >= 1) => norm(w12) <= norm(v))"
    " and norm(w11) >= 10*norm(w12) and (forall v: vector, same_span(v)) and (forall v: vector, errs(v))"
    " and (forall i in 1..N1, dot(h - e, a[i] + b[i]) > 0) and (forall i in 1..N2, dot(h - e, z[i]) >= 0)"
    " and dot(h - e, w11) < 0",
    id="fits",
    title="The clean points (1/20; i − 1, 2) and the outliers (0; ±1, 0), (0; 0, 1) are as the example asks",
    setting=[OUTLIERS, FRAME, LOGISTIC],
    let="h: vector",
    define=[
        "N1 = 30",
        "N2 = 3",
        "a[i] = e/20",
        "b[i] = (i - 1)*f + 2*h",
        "z[i] = (i - 2)*f + (i - 1)*(3 - i)*h",
        "w11 = 20*e",
        "w12 = h/2",
    ],
    assume="third: norm(h) == 1 and dot(e, h) == 0 and dot(f, h) == 0",
    proof="""
    have lengths: norm(w11) == 20 and norm(w12) == 1/2 by frame, third
    have weak: forall v: vector, (forall i in 1..N1, dot(v, a[i]) >= 1) => norm(w11) <= norm(v)
        fix v
        assume every: forall i in 1..N1, dot(v, a[i]) >= 1
        have dot(v, a[1]) >= 1 by every(1)
        done by above, lengths, frame, cauchy_schwarz(v, e)  # it needs 20 along `e`
    have robust: forall v: vector, (forall i in 1..N1, dot(v, b[i]) >= 1) => norm(w12) <= norm(v)
        fix v
        assume every: forall i in 1..N1, dot(v, b[i]) >= 1
        have dot(v, b[1]) >= 1 by every(1)
        done by above, lengths, third, cauchy_schwarz(v, h)  # the first point needs 1/2 along `h`
    have span: forall v: vector, same_span(v)  # both sets span `f` and `h`
        have first: (forall i in 1..N1, dot(v, b[i]) == 0) => dot(v, f) == 0 and dot(v, h) == 0
            have every: forall i in 1..N1, dot(v, b[i]) == 0
            done by every(1), every(2)
        have second: (forall i in 1..N2, dot(v, z[i]) == 0) => dot(v, f) == 0 and dot(v, h) == 0
        done by first, second
    have mixed: forall v: vector, errs(v)  # the first and the third outlier are opposite
        case dot(v, f) >= 0
            take 1
        case dot(v, f) < 0
            take 3
    have forall i in 1..N2, dot(h - e, z[i]) >= 0  # yet none opposes `h - e`
        have dot(h - e, z[i]) == (i - 1)*(3 - i) by frame, third
    done by above, lengths, weak, robust, span, mixed, frame, third
    """,
)

PRINTED = Claim(
    "limit(norm(W[k]/norm(W[k]) - w11/norm(w11)), k, oo) == 0",
    setting=[OUTLIERS, CLASSIFIERS, LOGISTIC, ITERATES],
    assume=[
        "N1 >= 10*N2",
        "norm(w11) >= 10*norm(w12)",
        "forall v: vector, same_span(v)",
        "forall v: vector, errs(v)",
    ],
    uses=[LOGISTIC_LOSS, FITS, BARRED],
    proof="""
    refute in dimension 3 with N1 = 30, N2 = 3, w11 = 20*[1, 0, 0], w12 = [0, 0, 1]/2, \\
        a = fn(i: integer, [1, 0, 0]/20), b = fn(i: integer, (i - 1)*[0, 1, 0] + 2*[0, 0, 1]), \\
        z = fn(i: integer, (i - 2)*[0, 1, 0] + (i - 1)*(3 - i)*[0, 0, 1])
    let e = [1, 0, 0]
    let f = [0, 1, 0]
    let h = [0, 0, 1]
    have norm(e) == 1 and norm(f) == 1 and norm(h) == 1 and dot(e, f) == 0 and dot(e, h) == 0 and dot(f, h) == 0 \\
        by assumptions
    use fits
    use logistic_loss
    have step: forall k: integer, k >= 1 => W[k] == W[k - 1] - G(W[k - 1])/100
        done by W(k)
    have start: W[0] == 0 by W
    use barred with y = h - e by start, step, fits, logistic_loss  # descent gains along `h - e`, which `w11` opposes
    done by barred, fits, logistic_loss
    """,
)

FOOTNOTE = Claim(
    "norm(w1) <= min(norm(w11), norm(w12))",
    setting=CLASSIFIERS,
    let="w1: vector",
    define="x[i] = a[i] + b[i]",
    assume=[
        "feasible1: forall i in 1..N1, dot(w1, x[i]) >= 1",
        "shortest1: forall v: vector, (forall i in 1..N1, dot(v, x[i]) >= 1) => norm(w1) <= norm(v)",
    ],
    uses=[IN_THE_CONE],
    proof="""
    use cone with N = N1, x = a, w_hat = w11
    have forall j in 1..N1, dot(w11, x[j]) >= 1  # `w11` lies in the span of the `a[i]`, so it does not see `b[j]`
        have forall i in 1..N1, dot(b[j], a[i]) == 0
            done by blocks(i, j)
        done by above, cone(b[j]), feasible11(j)
    have first: norm(w1) <= norm(w11) by above, shortest1(w11)  # `w1` is the shortest vector with these margins
    use cone with N = N1, x = b, w_hat = w12
    have forall j in 1..N1, dot(w12, x[j]) >= 1  # the same with the features exchanged
        have forall i in 1..N1, dot(a[j], b[i]) == 0
            done by blocks(j, i)
        done by above, cone(a[j]), feasible12(j)
    done by above, first, shortest1(w12)
    """,
)

FINDING = Finding(
    "example2",
    "Example 2: beside inseparable outliers, standard training turns to the weak feature",
    PRINTED,
    checker=OnFeatures(),
    note="If 0 is on the edge of the outliers' hull, they leave a robust direction open, and training takes it."
    " The witness has 30 clean points and 3 outliers.",
    steps=[
        Finding(
            "example2.footnote",
            "both features together are at least as robust as each",
            FOOTNOTE,
            footnote=6,
            checker=FEATURES,
        )
    ],
    repairs=[
        Finding(
            "example2.muted",
            "if 0 is inside the outliers' hull, the iterates of descent stay bounded along every outlier",
            MUTED,
            checker=FEATURES,
        )
    ],
)
