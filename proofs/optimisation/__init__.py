"""The casebook of first-order optimisation: classical rates and regret bounds, and one published slip."""

from theorycheck import Casebook

_RESULTS = {
    "gd-descent": ("descent", "The descent lemma, and what one gradient step gains"),
    "gd-cocoercivity": ("cocoercivity", "The gradient of a smooth convex function is co-coercive"),
    "gd-convex": ("convex", "Gradient descent on a smooth convex function: O(1/k)"),
    "gd-strongly-convex": ("strongly_convex", "Gradient descent on a strongly convex function: a linear rate"),
    "ogd-regret": ("regret", "Online gradient descent has regret O(√T)"),
    "adagrad-sum": ("adagrad", "AdaGrad's sum lemma"),
    "adam-monotone": ("adam", "Adam's proof: √v̂ₜ/αₜ never falls"),
    "amsgrad-monotone": ("amsgrad", "AMSGrad: √v̂ₜ/αₜ never falls"),
}

CASEBOOK = Casebook(
    "optimisation",
    "First-order optimisation: gradient descent, online learning, AdaGrad and Adam",
    {id: (title, f"{__name__}.{module}:FINDING") for id, (module, title) in _RESULTS.items()},
)
