"""The casebook of "The Effect of Adversarial Training: A Theoretical Characterization"."""

from theorycheck import Casebook

_RESULTS = {
    "lemma4": "Lemma 4: the weight along the SVM direction grows like log(t)/(γ − ε)",
}

CASEBOOK = Casebook(
    "adversarial-training",
    "The Effect of Adversarial Training: A Theoretical Characterization",
    {id: (title, f"{__name__}.{id.replace('-', '_')}:FINDING") for id, title in _RESULTS.items()},
)
