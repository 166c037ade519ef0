"""The slip in Adam's regret bound: its proof telescopes a sum as if √v̂ₜ/αₜ never fell.

The proof is that of Theorem 10.5 in Kingma and Ba, "Adam: A Method for Stochastic Optimization", 2015. Reddi, Kale and
Kumar found the slip, in "On the Convergence of Adam and Beyond", 2018. A moving average forgets, so a small gradient
after a large one lowers v̂ₜ faster than αₜ = α/√t falls.
"""

from dataclasses import replace

from theorycheck import Claim, Finding

from .setting import ADAPTIVE, MOMENT, ROUNDS

MONOTONE = Claim(
    "sqrt(v_hat(t + 1))/alpha(t + 1) >= sqrt(v_hat(t))/alpha(t)",
    let=ADAPTIVE,
    define=[*MOMENT, "v_hat(s: integer) = v[s]/(1 - beta2^s)"],
    assume=[*ROUNDS, "0 < beta2 < 1"],
)

DEFAULTS = replace(MONOTONE, assume=[*ROUNDS, "beta2 == 0.999"])
UNCORRECTED = replace(MONOTONE, show="sqrt(v[t + 1])/alpha(t + 1) >= sqrt(v[t])/alpha(t)", define=MOMENT)

FINDING = Finding(
    "adam-monotone",
    "Adam's proof: √v̂ₜ/αₜ never falls",
    MONOTONE,
    readings=[
        Finding("adam-monotone.default", "with the usual β₂ = 0.999", DEFAULTS),
        Finding("adam-monotone.uncorrected", "without the correction for bias", UNCORRECTED),
    ],
    note="A step in the proof of Kingma and Ba (2015), which Reddi, Kale and Kumar (2018) showed to be false. "
    "It holds for their AMSGrad: see amsgrad-monotone.",
)
