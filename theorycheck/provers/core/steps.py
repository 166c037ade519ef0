"""The steps that lead from a goal to a subgoal. A context remembers them, so that none is taken for ever."""

from __future__ import annotations

from typing import NamedTuple


class Step(NamedTuple):
    name: str
    variable: str = ""


ABSTRACTION = Step("unknowns in place of large terms")
ATTAINED = Step("a point at which an extreme is attained")
BRANCH = Step("a branch of a kink")
CASE = Step("a sign of a constant")
CHARACTERISED = Step("the condition for a projection or a proximal step")
CHORD = Step("a chord of a function")
CLASS = Step("the regularity of a member of a class")
CLEARED = Step("an equation cleared of inverses")
CLOSED_FORM = Step("sums in closed form")
CLOSED_SUM = Step("the step of a sum up to t")
CONDITION = Step("the condition of a cited fact")
COORDINATES = Step("inner products as sums")
CUT = Step("a part of an interval")
DETERMINANT = Step("the order of determinants")
ENTRIES = Step("matrices applied to vectors")
FACTOR = Step("the sign of a factor")
HESSIAN = Step("what is known of a Hessian")
HIGHER = Step("a derivative inside a derivative")
INDUCTION = Step("induction")
INSIDE = Step("the insides of like terms")
INTEGRATED = Step("integrals by their values or bounds")
LARGE_T = Step("one large t")
LOGARITHMS = Step("into or out of logarithms")
MEANS = Step("what is known of the means")
MEMBER = Step("one function of a family")
MEMBERSHIP = Step("that a point lies in a set")
MONOTONE = Step("from a point, by the sign of a derivative")
OUTCOME = Step("one outcome")
PASSING = Step("passing to the limit")
PIECE = Step("a piece of a range")
POTENTIAL = Step("a part of an argument by a potential")
PROCESS = Step("induction along a process")
SUBSTITUTED = Step("definitions put in")
SUM = Step("a term of a sum")
SUPREMUM = Step("the values under a supremum")
SAMPLED = Step("averages written as means")
UNROLLED = Step("members of a recursion written out")
TANGENT = Step("a tangent at a chosen point")
VARIABLE = Step("a change of variable")
SEGMENT = Step("along the segment between two points")
CRITERION = Step("a criterion for a class of functions")
STRONGER = Step("a stronger statement")
BINOMIAL = Step("binomial sums by their values or bounds")
ESCAPE = Step("values beyond every constant")
ORDERS = Step("a constant beyond all that is fixed")
RATIO = Step("the ratio of two members in a row")
SLOPE = Step("the sign of a slope on a region")


def along(variable: str) -> Step:
    return Step("the derivative in a variable", variable)
