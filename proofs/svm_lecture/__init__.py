"""The casebook of the lecture "Support Vector Machines" (EECE454)."""

from theorycheck import Casebook

_RESULTS = {
    "svm-margin": "The margin of the classifier is 1/‖w‖",
    "svm-dual": "The hard-margin SVM: its min–max form, its dual and its support vectors",
    "svm-bias": "The quiz: any support vector gives b*",
    "svm-soft-dual": "The soft-margin SVM: always feasible, with the box 0 ≤ α ≤ C in its dual",
}

CASEBOOK = Casebook(
    "svm-lecture",
    "Support Vector Machines (EECE454, lecture 6)",
    {id: (title, f"{__name__}.{id.removeprefix('svm-').replace('-', '_')}:FINDING") for id, title in _RESULTS.items()},
)
