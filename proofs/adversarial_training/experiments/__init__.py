"""The experiments of section 5 and appendix E.1. This module only names them, so that it loads at once."""

_FIGURES = {
    "figure1": ("The three separable data sets", "separable"),
    "figure2": ("The gap to the SVM's direction, under ℓ2 attacks", "separable"),
    "figure3": ("Training beside outliers, under ℓ2 attacks", "nonrobust"),
    "figure4": ("Confidence after training with a large radius", "nonrobust"),
    "figure5": ("The gap to the SVM's direction, under ℓ4 attacks", "separable"),
    "figure6": ("The gap to the SVM's direction, under ℓ∞ attacks", "separable"),
    "figure7": ("Outliers and confidence, under ℓ4 attacks", "nonrobust"),
    "figure8": ("Outliers and confidence, under ℓ∞ attacks", "nonrobust"),
    "figure9": ("Not covered: a neural network under ℓ2 attacks", "protocol"),
    "figure10": ("Not covered: a neural network under ℓ∞ attacks", "protocol"),
}

EXPERIMENTS = {
    id: (title, f"{__name__}.{module}:{'uncovered' if module == 'protocol' else id}")
    for id, (title, module) in _FIGURES.items()
}
