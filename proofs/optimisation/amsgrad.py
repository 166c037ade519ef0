"""AMSGrad keeps the largest second moment so far, so the step that fails for Adam holds for it.

The method is from Reddi, Kale and Kumar, "On the Convergence of Adam and Beyond", 2018.
"""

from theorycheck import Claim, Finding

from .setting import ADAPTIVE, AVERAGED, MOMENT, ROUNDS

MONOTONE = Claim(
    "sqrt(v_hat[t + 1])/alpha(t + 1) >= sqrt(v_hat[t])/alpha(t)",
    let=ADAPTIVE,
    # v[s] is written out, since a recursion ends with the gradients only if its own rule reads them.
    define=[*MOMENT, "v_hat[0] = 0", f"v_hat[s] = max(v_hat[s-1], {AVERAGED})"],
    assume=[*ROUNDS, "0 <= beta2 < 1"],
    proof="""
    have grows: forall s: integer, 0 <= s < T => v_hat[s + 1] >= v_hat[s]  # the estimate never falls
        done by v_hat(s + 1)  # a maximum is at least each of its arguments
    have positive: forall s: integer, 0 <= s <= T => v_hat[s] >= 0  # so its root has a value
        induction s from 0 by v_hat  # it starts at 0
        done by hypothesis, grows(s)  # and never falls
    have roots: sqrt(v_hat[t + 1]) >= sqrt(v_hat[t]) by grows(t), positive(t)  # the root is increasing
    have 1/alpha(t + 1) >= 1/alpha(t) > 0  # the rate falls
    have sqrt(v_hat[t + 1])/alpha(t + 1) >= sqrt(v_hat[t])/alpha(t) by above, roots  # multiply the two
    done by above, positive(t), positive(t + 1)  # and both sides have values
    """,
)

FINDING = Finding("amsgrad-monotone", "AMSGrad: √v̂ₜ/αₜ never falls", MONOTONE)
