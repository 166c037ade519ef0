"""A user's data in a numeric checker, and whether they meet Definition 1."""

from theorycheck import InputError, Trial
from theorycheck.dynamics import Instance, read_data

MET = "your data meet the assumptions"


def users_instance(trial: Trial, loss: str) -> Instance:
    if trial.data is None or trial.eps is None:
        raise InputError("--data needs --eps, the radius of the attack")
    return Instance(read_data(trial.data, keep_index=trial.keep_index), trial.eps, loss)


def not_separable(instance: Instance) -> str:
    """Why the data miss Definition 1, which is decided exactly. Empty if they meet it."""
    if instance.regime == "below":
        return ""
    if instance.regime == "inseparable":
        cause = "they are not linearly separable"
    else:
        cause = f"ε = {instance.eps} is not below their margin γ = {instance.svm.margin:.6g}"
    return f"your data miss the assumption of ε-strong separability (Definition 1): {cause}"


def off_axis(instance: Instance) -> Instance:
    """Started near ŵ, so that the path keeps away from 0, but not on its ray, where nothing is left to converge."""
    w = instance.svm.w
    k = min(range(len(w)), key=lambda k: abs(w[k]))
    return instance.replace(start=[c + max(map(abs, w)) / 2 * (j == k) for j, c in enumerate(w)])
