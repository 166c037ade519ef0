"""Lemma 5 (appendix B): in the end w(t) has the support vectors of ŵ.

Reading: as in its proof, each support vector of ŵ ends up nearer to w(t)'s hyperplane than each other point.
"""

from typing import Any

from theorycheck import Claim, Finding

from .checkers.flows import OnFlows
from .lemmas.growth import GROWTH
from .setting import about_flow

_NEARER = "dot(w_hat, x[i]) == 1 and dot(w_hat, x[j]) > 1 => dot(w(t), x[i]) < dot(w(t), x[j])"

STATEMENT = about_flow(
    f"eventually t, forall i in 1..N, forall j in 1..N, {_NEARER}",
    uses=[GROWTH],
    proof=f"""
    use growth
    have pairs: forall i in 1..N, forall j in 1..N, eventually t, {_NEARER}
        fix i, j
        let delta = x[j] - x[i]
        case dot(u, delta) <= 0
        case dot(u, delta) > 0
            obtain e: real with small: e > 0 and e*norm(delta) <= dot(u, delta)/g
                take dot(u, delta)/(g*(norm(delta) + 1))
            have close: eventually t, norm(w(t) - log(t)/g*u) < e*log(t) by growth(e)
            fix t
            have long: norm(delta) > 0 by cauchy_schwarz(w_hat, delta)
            have dot(log(t)/g*u - w(t), delta) < e*log(t)*norm(delta) \
                by close, long, cauchy_schwarz(w(t) - log(t)/g*u, delta)
            have dot(w(t), delta) > 0 by above, small
    have forall i in 1..N, eventually t, forall j in 1..N, {_NEARER}
        fix i
        have forall j in 1..N, eventually t, {_NEARER} by pairs(i)
        done by eventually_each(fn(j: integer, fn(t: real, {_NEARER})), 1, N)
    done by eventually_each(fn(i: integer, fn(t: real, forall j in 1..N, {_NEARER})), 1, N)
    """,
)

_PAIR: dict[str, Any] = {
    "let": ["u, h, a, b: vector", "rho: real"],
    "assume": ["norm(u) == 1", "dot(u, h) == 0", "rho > 0"],
}

FINDING = Finding(
    "lemma5",
    "Lemma 5: the support vectors end up nearer than the other points",
    STATEMENT,
    uses=["lemma3"],
    checker=OnFlows("logistic"),
    steps=[
        Finding(
            "lemma5.40",
            "Cauchy–Schwarz on the part across u",
            Claim(
                "dot(rho*u + h, a - b)/norm(rho*u + h) <= (rho*dot(u, a - b) + norm(h)*norm(a - b))/norm(rho*u + h)",
                **_PAIR,
            ),
            equation=40,
        ),
        Finding(
            "lemma5.sign",
            "the sentence after it: u·(xᵢ − xⱼ) > 0 for a support vector xᵢ",
            Claim(
                "dot(w_hat, a - b) > 0", let=["w_hat, a, b: vector"], assume=["dot(w_hat, a) == 1", "dot(w_hat, b) > 1"]
            ),
        ),
    ],
)
