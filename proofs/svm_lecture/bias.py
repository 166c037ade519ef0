"""The quiz: b* = y_j − w*·x_j for any j with α_j > 0, and with two classes there is such a j."""

from theorycheck import Claim, Finding

from .dual import SLACKNESS, STATIONARY
from .numerics import AtOptimum
from .setting import BOTH, HARD, LABELS, SADDLE

FORMULA = Claim(
    "b == y[j] - dot(w, x[j])",
    let=[*BOTH, "j: integer"],
    define=HARD,
    assume=[LABELS, *SADDLE, "1 <= j <= n", "support: alpha[j] > 0"],
    uses=[SLACKNESS],
    proof="""
    use slackness
    have tight: m(w, b, j) == 1 by slackness(j), support
    have y[j]^2 == 1 by labels(j)
    done by above, tight
    """,
)

SUPPORT = Claim(
    "exists j in 1..n, alpha[j] > 0",
    let=BOTH,
    define=HARD,
    assume=["plus: exists i in 1..n, y[i] == 1", "minus: exists i in 1..n, y[i] == -1", *SADDLE],
    uses=[SLACKNESS, STATIONARY],
    proof="""
    use slackness
    use stationary
    obtain p: integer with first: 1 <= p <= n and y[p] == 1 by plus
    obtain q: integer with second: 1 <= q <= n and y[q] == -1 by minus
    have apart: dot(w, x[p] - x[q]) >= 2 by first, second, slackness(p), slackness(q)
    assume forall i in 1..n, alpha[i] <= 0
    have forall i in 1..n, alpha[i] == 0 by above, signs
    have dot(combination, x[p] - x[q]) == 0
    done by above, apart, stationary
    """,
)

FINDING = Finding(
    "svm-bias",
    "The quiz: any support vector gives b*",
    uses=["svm-dual"],
    parts=[
        Finding("svm-bias.formula", "b* = y_j − w*·x_j wherever α_j > 0", FORMULA, checker=AtOptimum()),
        Finding("svm-bias.support", "with two classes, some α_j is positive", SUPPORT, checker=AtOptimum()),
    ],
)
