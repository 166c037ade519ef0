"""The lecture's objects, stated once. Points are not folded, and the classifier has a bias."""

DATA = ["n: integer", "x: vector[n]", "y: real[n]"]
LABELS = "labels: forall i in 1..n, y[i] == 1 or y[i] == -1"
PRIMAL = [*DATA, "w: vector", "b: real"]
BOTH = [*PRIMAL, "alpha: real[n]"]

MARGIN = "m(v: vector, c: real, i: integer) = y[i]*(dot(v, x[i]) + c)"
FEASIBLE = "feasible: forall i in 1..n, m(w, b, i) >= 1"
SIGNS = "signs: forall i in 1..n, alpha[i] >= 0"
BALANCED = "balanced: sum(alpha[i]*y[i], i, 1, n) == 0"


def lagrangian(v: str, c: str, a: str) -> str:
    return f"norm({v})^2/2 + sum({a}[i]*(1 - m({v}, {c}, i)), i, 1, n)"


DUAL = [
    MARGIN,
    "combination = sum(alpha[i]*y[i]*x[i], i, 1, n)",
    "D = -sum(sum(alpha[i]*alpha[j]*y[i]*y[j]*dot(x[i], x[j]), j, 1, n), i, 1, n)/2 + sum(alpha[i], i, 1, n)",
]
HARD = [*DUAL, f"L(v: vector, c: real) = {lagrangian('v', 'c', 'alpha')}"]

LOWEST = "lowest: forall v: vector, forall c: real, L(w, b) <= L(v, c)"
HIGHEST = f"highest: forall a: real[n], (forall i in 1..n, a[i] >= 0) => {lagrangian('w', 'b', 'a')} <= L(w, b)"
SADDLE = [SIGNS, LOWEST, HIGHEST]
