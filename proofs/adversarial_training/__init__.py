"""The casebook of "The Effect of Adversarial Training: A Theoretical Characterization"."""

from theorycheck import Casebook

_RESULTS = {
    "objective": "Equation 3 is equation 4: the worst perturbation costs ε‖w‖ of margin",
    "gradient": "Equation 5: the gradient of the objective",
    "assumptions": "Assumptions 1 and 2: the losses that the paper names meet them",
    "convexity": "Lemma 1: the objective is convex",
    "smoothness": "Lemma 1: the gradient of the objective is Lipschitz",
    "lemma3": "Lemma 3: the part of w across the SVM direction is negligible",
    "lemma4": "Lemma 4: the weight along the SVM direction grows like log(t)/(γ − ε)",
    "lemma5": "Lemma 5: the support vectors end up nearer than the other points",
    "theorem1": "Theorem 1: the direction tends to the SVM's, at the rate (log t)^−(1 + ε*)",
}

CASEBOOK = Casebook(
    "adversarial-training",
    "The Effect of Adversarial Training: A Theoretical Characterization",
    {id: (title, f"{__name__}.{id.replace('-', '_')}:FINDING") for id, title in _RESULTS.items()},
)
