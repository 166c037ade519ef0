"""Adversarial training of linear classifiers, as a numerical library.

Hypothesis strategies for hard instances are in `theorycheck.dynamics.strategies`.
"""

from theorycheck.dynamics.data import Data
from theorycheck.dynamics.enclosures import Enclosure, certify
from theorycheck.dynamics.hunting import Hunt, hunt
from theorycheck.dynamics.instance import Instance
from theorycheck.dynamics.landscape import Objective, gradient_descent, objective
from theorycheck.dynamics.paths import Path, flow, flows, minimiser
from theorycheck.dynamics.rates import Asymptotics, asymptotics
from theorycheck.dynamics.reading import read_data
from theorycheck.dynamics.separation import SVM, svm
from theorycheck.dynamics.stepper import Outcome

__all__ = [
    "SVM",
    "Asymptotics",
    "Data",
    "Enclosure",
    "Hunt",
    "Instance",
    "Objective",
    "Outcome",
    "Path",
    "asymptotics",
    "certify",
    "flow",
    "flows",
    "gradient_descent",
    "hunt",
    "minimiser",
    "objective",
    "read_data",
    "svm",
]
