"""The paper's objects and premises, stated once. As in the paper, x[i] stands for the folded point yᵢ·xᵢ."""

import re
from collections.abc import Sequence
from typing import Any

from theorycheck import Claim

DATA = ["N: integer", "x: vector[N]", "eps: real"]
RADIUS = ["eps >= 0"]

# Definition 1.
SEPARABLE = ["separable: exists v: vector, forall i in 1..N, dot(v, x[i]) > 0 and dot(v, x[i]) > eps*norm(v)"]

# Equation 8. The margin γ is the paper's ε₁.
SVM = [
    "feasible: dot(w_hat, x[i]) >= 1",
    "shortest: forall v: vector, (forall i in 1..N, dot(v, x[i]) >= 1) => norm(w_hat) <= norm(v)",
]
DIRECTION = ["gamma = 1/norm(w_hat)", "u = w_hat/norm(w_hat)", "g = gamma - eps"]

# Equation 4.
MARGIN = "m(v: vector, i: integer) = dot(v, x[i]) - eps*norm(v)"
OBJECTIVE = [MARGIN, "L(v: vector) = sum(l(m(v, i)), i, 1, N)/N"]

LOSS = ["l: real -> real", "beta, u0, C1, C2: real"]
SHAPE = ["shape: forall s: real, l(s) > 0 and l'(s) < 0 and l''(s) >= 0"]
LIPSCHITZ = "lipschitz: forall r, s: real, abs(l'(r) - l'(s)) <= beta*abs(r - s)"
ASSUMPTION_1 = [
    *SHAPE,
    "vanishing: limit(l(s), s, oo) == 0 and limit(l'(s), s, oo) == 0",
    LIPSCHITZ,
]
# The paper bounds l' as it bounds l, which only -l' can obey.
ASSUMPTION_2 = [
    "C1 > 0",
    "tail: forall s > u0, C1*exp(-s) <= l(s) <= C2*exp(-s) and C1*exp(-s) <= -l'(s) <= C2*exp(-s)",
]
ASSUMPTION_3 = [
    "c2 > 0",
    "away: forall t >= 0, norm(w(t)) >= c2",
    "floor: forall t >= 0, forall i in 1..N, m(w(t), i) >= c1",
]

# Equation 6, and the split of equation 35.
ODE = ["ode: forall t >= 0, w'(t) == -grad(L, w(t))"]
SPLIT = ["rho(t: real) = dot(u, w(t))", "h(t: real) = w(t) - rho(t)*u"]

# Equation 5 with Lemma 1's step, at most 1/L, and Assumption 3 for the iterates. `smoothness` proves the constant.
SMOOTHNESS = "Lambda = beta*(R + eps)^2 - eps*l'(c1)/c2"
DESCENT = [
    "radius: norm(x[i]) <= R",
    "small: eta > 0 and eta*Lambda <= 1",
    "region: forall k: integer, k >= 0 => norm(W[k]) >= c2 and (forall i in 1..N, m(W[k], i) >= c1)",
    "step: forall k: integer, k >= 0 => W[k + 1] == W[k] - eta*grad(L, W[k])",
]

# Equation 9: the distance between the directions, and the exponent ε* claimed for it.
GAP = [
    "gap(t: real) = norm(w(t)/norm(w(t)) - u)",
    "eps_star = sum(cases(dot(w_hat, x[i]) == 1, 1, 0), i, 1, N)*eps*(gamma - eps)/N",
]

# What the SVM problem gives: `margins.SVM_GEOMETRY` proves it. Lemmas that need no more take u, γ and g as given.
GEOMETRY = [
    "unit: norm(u) == 1",
    "margin: dot(u, x[i]) >= gamma",
    "nearest: forall v: vector, exists i in 1..N, dot(v, x[i]) <= gamma*dot(u, v)",
    "gap: g == gamma - eps",
    "g > 0",
]
GIVEN_DIRECTION = ["u: vector", "gamma, g: real"]


def about_flow(
    show: str, *, let: Sequence[str] = (), define: Sequence[str] = (), assume: Sequence[str] = (), **rest: Any
) -> Claim:
    """A claim under the premises of Theorem 1. `assume` narrows it to a kind of data."""
    return Claim(
        show,
        let=[*DATA, *LOSS, "w_hat: vector", "w: real -> vector", "c1, c2: real", *let],
        define=[*OBJECTIVE, *DIRECTION, *SPLIT, *define],
        assume=[*RADIUS, *SEPARABLE, *SVM, *ASSUMPTION_1, *ASSUMPTION_2, *ASSUMPTION_3, *ODE, *assume],
        **rest,
    )


def about_descent(show: str, *, flow: bool = False, define: Sequence[str] = (), **rest: Any) -> Claim:
    """A claim about the iterates W[k], under the same premises. With `flow`, the flow starts where they do."""
    return Claim(
        show,
        let=[
            *DATA,
            *LOSS,
            "w_hat: vector",
            *["w: real -> vector"] * flow,
            "W: integer -> vector",
            "c1, c2, R, eta: real",
        ],
        define=[*OBJECTIVE, *DIRECTION, *SPLIT * flow, SMOOTHNESS, *define],
        assume=[
            *RADIUS,
            *SEPARABLE,
            *SVM,
            *ASSUMPTION_1,
            *ASSUMPTION_2,
            *([*ASSUMPTION_3, *ODE, "same: W[0] == w(0)"] if flow else ["c2 > 0"]),
            *DESCENT,
        ],
        **rest,
    )


def about_exponential_flow(show: str, *, let: Sequence[str] = (), assume: Sequence[str] = (), **rest: Any) -> Claim:
    """A claim about the flow of the loss exp(-s), from a start whose path keeps away from 0."""
    return Claim(
        show,
        let=[*DATA, "w_hat: vector", "w: real -> vector", *let],
        define=["l(s: real) = exp(-s)", *OBJECTIVE, *DIRECTION, *SPLIT],
        assume=[*RADIUS, *SEPARABLE, *SVM, "away: forall t >= 0, norm(w(t)) > 0", *ODE, *assume],
        **rest,
    )


def unlabelled(assumptions: Sequence[str]) -> list[str]:
    return [re.sub(r"^\w+: ", "", line) for line in assumptions]
