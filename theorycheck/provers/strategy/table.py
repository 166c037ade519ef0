"""Every method, in the order tried: the goals it takes, the least effort, its budget and what it excludes."""

from __future__ import annotations

from theorycheck.provers.algebra import abstraction, existence, gram, integers, matrices, rationalising, relations
from theorycheck.provers.convexity import (
    composition,
    criteria,
    directions,
    extremes,
    far,
    hessians,
    interpolation,
    operators,
    optimality,
    stationarity,
    trajectories,
)
from theorycheck.provers.core import steps
from theorycheck.provers.core.context import PLAIN, QUICK, SIDE, THOROUGH
from theorycheck.provers.core.methods import (
    ANY,
    ATOMIC,
    COMPARISONS,
    CONNECTIVES,
    INEQUALITIES,
    LIMITS,
    RELATIONS,
    UNLIMITED,
    Inside,
    Method,
)
from theorycheck.provers.facts import folds, norms, scalars, symmetry, vectors  # noqa: F401 (they register triggers)
from theorycheck.provers.facts import matrices as matrix_facts  # noqa: F401
from theorycheck.provers.inequalities import (
    angles,
    calculus,
    cyclic,
    estimating,
    factorials,
    intervals,
    monotone,
    orders,
    restating,
    segments,
    tangents,
    variables,
)
from theorycheck.provers.integrals import growth, properties  # noqa: F401 (growth registers its expansion)
from theorycheck.provers.limits import expanding, passing, regularity, thresholds
from theorycheck.provers.probability import methods as chance
from theorycheck.provers.probability import potentials, sampling
from theorycheck.provers.strategy import connectives
from theorycheck.provers.sums import (
    binomials,
    closed_forms,
    domination,
    induction,
    least,
    means,
    strengthening,
    tails,
    termwise,
    unrolling,
)

_ASYMPTOTIC = {*LIMITS, *(f"not {kind}" for kind in LIMITS), "or", "exists"}
_CLASSES = {"convex", "convex_on", "strongly_convex", "smooth", "lipschitz", "minimizer"}
_POLYNOMIAL = RELATIONS | {"false"}

_SUBGOALS = Inside()
_AUXILIARY = (Inside(steps.MONOTONE), Inside(steps.SUM), Inside(steps.INDUCTION), Inside(steps.OUTCOME))
_UNCUT = (*_AUXILIARY, Inside(steps.CUT))
_CRITERION = Inside(steps.CRITERION)
_TRIPLE_SUMS = Inside(steps.SUM, 3)
_RECUT = (Inside(steps.CUT, directly=True), Inside(steps.CUT, 3))
_THIRD_DERIVATIVES = (Inside(steps.MONOTONE, 2, unless=THOROUGH), Inside(steps.MONOTONE, 3))

METHODS = [
    # The shape of the goal
    Method(symmetry.by_restating, ANY, SIDE, UNLIMITED, only_if=symmetry.is_pending, final=True),
    Method(unrolling.by_unrolling, ANY, SIDE, 4000, (Inside(steps.UNROLLED, directly=True),), unrolling.is_pending),
    Method(extremes.by_bounding, {"and"}, PLAIN, 3000, only_if=extremes.is_pending),
    Method(connectives.introduce, CONNECTIVES, SIDE, UNLIMITED),
    Method(chance.by_outcome, {"surely"}, SIDE, 6000, only_if=chance.is_outside, final=True),
    Method(chance.by_space, chance.SPACE, SIDE, 2000, only_if=chance.is_outside, final=True),
    Method(far.by_a_far_point, {"false"}, QUICK, 1200, (_SUBGOALS,)),
    Method(induction.by_induction, {"le", "ge", "eq"}, QUICK, 4000, (_SUBGOALS,), potentials.is_recurrent),
    Method(strengthening.by_a_stronger_statement, {"le", "ge"}, QUICK, 3000, (_SUBGOALS,)),
    Method(least.by_the_mean, {"le", "ge", "exists"}, QUICK, 3000, (_SUBGOALS,), least.is_concerned),
    Method(domination.by_domination, INEQUALITIES, QUICK, 1000, (_SUBGOALS,), domination.is_concerned),
    Method(binomials.by_binomial_sums, COMPARISONS, QUICK, 3000, (_SUBGOALS,)),
    Method(potentials.by_potential, {"le", "ge"}, QUICK, 6000, (_SUBGOALS,), potentials.is_concerned),
    Method(potentials.by_potential, {"le", "ge"}, QUICK, 900, (_SUBGOALS,), potentials.is_a_regret),
    Method(sampling.by_sampling, COMPARISONS, QUICK, 3500, (_SUBGOALS,), sampling.is_concerned),
    Method(chance.by_means, _POLYNOMIAL, PLAIN, 6000, only_if=chance.is_concerned),
    Method(
        interpolation.by_members, ATOMIC, SIDE, UNLIMITED, (Inside(steps.CLASS),), interpolation.has_members, final=True
    ),
    Method(
        interpolation.by_subgradients, COMPARISONS, QUICK, UNLIMITED, only_if=interpolation.has_subgradients, final=True
    ),
    Method(rationalising.by_rationalising, INEQUALITIES, QUICK, 6000, (_SUBGOALS,), rationalising.is_pending),
    Method(stationarity.by_stationarity, RELATIONS, QUICK, UNLIMITED, only_if=stationarity.is_pending, final=True),
    Method(optimality.by_definition, {"convex_set", "closed", "subgradient", "minimizer_on"}, SIDE, 3000),
    Method(optimality.by_characterising, {"eq"}, QUICK, 1500, (Inside(steps.CHARACTERISED),)),
    Method(optimality.by_optimality, ATOMIC, PLAIN, UNLIMITED, only_if=optimality.is_pending, final=True),
    Method(matrices.by_roots, ATOMIC, PLAIN, UNLIMITED, only_if=matrices.has_root, final=True),
    Method(hessians.by_hessians, ATOMIC, PLAIN, UNLIMITED, only_if=hessians.is_pending, final=True),
    Method(extremes.by_suprema, COMPARISONS, PLAIN, 3000, only_if=extremes.has_supremum),
    Method(optimality.by_a_known_member, {"exists"}, SIDE, 200),
    Method(optimality.by_mixing, {"apply"}, PLAIN, 400, (Inside(steps.MEMBERSHIP),)),
    Method(induction.jointly, {"and"}, QUICK, 1000, (_SUBGOALS,)),
    Method(thresholds.never, {"not eventually"}, PLAIN, UNLIMITED),
    Method(existence.by_duality, {"exists"}, SIDE, UNLIMITED),
    Method(orders.in_orders, INEQUALITIES, QUICK, 2500, only_if=orders.is_inside, final=True),
    # A subgoal that fails in floats can follow only from a contradiction, which is worth a glance and no more.
    Method(relations.at_a_glance, COMPARISONS, PLAIN, UNLIMITED, only_if=relations.is_hopeless, final=True),
    # Goals of a special kind
    Method(criteria.by_a_larger_modulus, {"convex", "strongly_convex"}, SIDE, 100),
    Method(interpolation.by_smoothness, {"differentiable"}, SIDE, 4000),
    Method(tangents.below_an_exponential, {"le", "ge"}, QUICK, 400),
    Method(segments.by_segment, {"le", "ge"}, QUICK, 1500, (Inside(steps.SEGMENT),)),
    Method(directions.by_naming_steps, INEQUALITIES, QUICK, 4000, (_SUBGOALS,), directions.has_searches),
    Method(trajectories.by_trajectory, INEQUALITIES, QUICK, 4000, (Inside(steps.CLASS),), trajectories.is_pending),
    Method(operators.by_pairs, INEQUALITIES, QUICK, 2500, only_if=operators.is_concerned),
    Method(interpolation.by_interpolation, _POLYNOMIAL, QUICK, 4000),
    Method(composition.by_definition, {"strongly_convex", "smooth"}, QUICK, 500, (_SUBGOALS,), criteria.is_concerned),
    Method(criteria.by_tangent_planes, {"strongly_convex"}, QUICK, 2000, (_CRITERION,), criteria.is_concerned),
    Method(criteria.by_two_bounds, {"smooth"}, QUICK, 2000, (_CRITERION,), criteria.is_concerned),
    Method(composition.by_definition, _CLASSES, QUICK, 4000),
    Method(matrices.by_quadratic_form, {"psd"}, PLAIN, 4000),
    Method(
        matrices.by_coordinates, COMPARISONS, PLAIN, 3000, (Inside(steps.COORDINATES, 3),), matrices.has_coordinates
    ),
    Method(matrices.by_the_trace, INEQUALITIES, QUICK, 1500, (_SUBGOALS,)),
    Method(matrices.by_rows, COMPARISONS, QUICK, 800, (Inside(steps.COORDINATES),)),
    Method(gram.by_sides, {"eq"}, QUICK, 2000, only_if=matrices.has_spectra),
    Method(matrices.by_entries, {"eq"}, PLAIN, 4000, (Inside(steps.ENTRIES),)),
    Method(matrices.by_clearing, {"eq"}, QUICK, 1500, (Inside(steps.CLEARED), Inside(steps.ENTRIES))),
    Method(properties.almost_everywhere, {"almost"}, SIDE, 4000),
    Method(properties.convergence, {"integrable", "not integrable"}, SIDE, 4000),
    Method(properties.by_fundamental_theorem, {"differentiable"}, SIDE, 4000),
    Method(properties.by_integration, RELATIONS, PLAIN, 4000, (Inside(steps.INTEGRATED),)),
    Method(regularity.by_rules, {"differentiable", "continuous", "near"}, SIDE, 3000),
    Method(passing.by_substitution, LIMITS, PLAIN, 1500),
    Method(expanding.by_expansion, _ASYMPTOTIC, SIDE, 4000),
    Method(thresholds.in_the_end, {"eventually"}, SIDE, 5000),
    Method(existence.by_instance, {"exists"}, QUICK, 100, (_SUBGOALS,), orders.has_parameters),
    Method(orders.by_orders, {"exists"}, QUICK, 900, (_SUBGOALS,), orders.has_parameters),
    Method(existence.by_instance, {"exists"}, SIDE, 4000),
    Method(orders.by_orders, {"exists"}, THOROUGH, 2500, (_SUBGOALS,)),
    Method(existence.by_escaping, {"exists"}, QUICK, 1500, (Inside(steps.ESCAPE),)),
    Method(relations.at_a_glance, {"exists"}, SIDE, UNLIMITED),
    # Relations, the cheaper methods first
    Method(relations.as_stated, COMPARISONS, SIDE, 40),
    Method(termwise.as_cited, COMPARISONS, PLAIN, 500, (_TRIPLE_SUMS, Inside(unless=QUICK))),
    Method(monotone.as_cited, COMPARISONS, PLAIN, 1500, (_SUBGOALS,)),
    Method(factorials.by_ratios, INEQUALITIES, QUICK, 3000, (_SUBGOALS,), factorials.is_concerned),
    Method(gram.by_completing, INEQUALITIES, PLAIN, 100),
    Method(abstraction.by_abstraction, RELATIONS, PLAIN, 80, (_SUBGOALS,)),
    Method(cyclic.by_shares, INEQUALITIES, QUICK, 600, _AUXILIARY, cyclic.is_cyclic),
    Method(tangents.by_tangent_lines, INEQUALITIES, QUICK, 400, (_SUBGOALS,), cyclic.is_cyclic),
    Method(estimating.by_signs, INEQUALITIES, QUICK, 3000, _AUXILIARY, cyclic.is_cyclic),
    Method(relations.directly, ATOMIC, SIDE, 3000),
    Method(integers.by_branching, ATOMIC, QUICK, 600, (_SUBGOALS,), integers.is_concerned),
    Method(passing.by_passing, {"le", "ge", "eq"}, PLAIN, 600, (Inside(steps.PASSING),)),
    Method(intervals.by_cover, INEQUALITIES, PLAIN, 1000),
    Method(relations.by_tangents, ATOMIC, QUICK, 200),
    Method(means.by_the_means, INEQUALITIES, QUICK, 300, (Inside(steps.SUM),)),
    Method(tangents.by_a_chosen_tangent, INEQUALITIES, QUICK, 400, _AUXILIARY),
    Method(tangents.by_tangent_lines, INEQUALITIES, QUICK, 1000, (_SUBGOALS,)),
    Method(angles.by_expanding, COMPARISONS, QUICK, 900, _UNCUT, angles.are_several),
    Method(variables.under_roots, INEQUALITIES, QUICK, 900, (_SUBGOALS,), variables.has_roots_and_calls),
    Method(monotone.as_suggested, INEQUALITIES, QUICK, 200, (_SUBGOALS,), estimating.is_elementary),
    Method(calculus.by_slopes, INEQUALITIES | {"ne"}, QUICK, 2000, _UNCUT, calculus.is_transcendental),
    Method(angles.by_expanding, COMPARISONS, QUICK, 1200, _UNCUT, angles.is_concerned),
    Method(tangents.by_an_exponential, INEQUALITIES, QUICK, 700, _AUXILIARY),
    Method(restating.in_logarithms, INEQUALITIES, QUICK, 1500, (Inside(steps.LOGARITHMS),)),
    Method(restating.without_logarithms, INEQUALITIES, QUICK, 1000, (Inside(steps.LOGARITHMS),)),
    Method(restating.without_kinks, INEQUALITIES, QUICK, 4000, (Inside(steps.BRANCH, 6),)),
    Method(restating.without_factors, INEQUALITIES, QUICK, 1200, (Inside(steps.FACTOR, directly=True),)),
    Method(monotone.as_suggested, INEQUALITIES, QUICK, 600, _UNCUT, estimating.is_elementary),
    Method(estimating.by_signs, INEQUALITIES, QUICK, 1500, _UNCUT, estimating.is_elementary),
    Method(variables.by_reciprocal, INEQUALITIES, QUICK, 1000, (*_UNCUT, Inside(steps.VARIABLE))),
    Method(monotone.as_suggested, COMPARISONS, QUICK, 3000, (Inside(steps.MONOTONE, 5),)),
    Method(intervals.by_cutting, INEQUALITIES, QUICK, 4000, _RECUT),
    Method(restating.over_the_reals, INEQUALITIES, QUICK, 3000),
    Method(tails.by_the_tail, INEQUALITIES, QUICK, 900, (_SUBGOALS,), tails.is_concerned),
    Method(induction.briefly, ATOMIC, QUICK, 700, (_SUBGOALS,)),
    Method(closed_forms.by_closed_form, ATOMIC, QUICK, 1500, (Inside(steps.INDUCTION), Inside(steps.CLOSED_FORM))),
    Method(termwise.by_terms, COMPARISONS, PLAIN, 800, (_TRIPLE_SUMS,)),
    Method(relations.by_comparison, ATOMIC, PLAIN, 1500),
    Method(estimating.by_signs, INEQUALITIES, QUICK, 4000, _AUXILIARY, estimating.is_algebraic),
    Method(variables.under_roots, INEQUALITIES, QUICK, 4000, (*_AUXILIARY, Inside(steps.VARIABLE))),
    Method(gram.by_squares, _POLYNOMIAL, QUICK, 3000, (Inside(steps.SUM), Inside(steps.MONOTONE))),
    Method(monotone.as_last_resort, COMPARISONS, QUICK, 3000, _THIRD_DERIVATIVES),
    Method(termwise.by_multipliers, ATOMIC, QUICK, 2500, (Inside(steps.SUM),)),
    Method(relations.by_denying_one, {"false"}, QUICK, 900, (_SUBGOALS,)),
    Method(induction.two_at_a_time, ATOMIC, THOROUGH, 1000, (_SUBGOALS,)),
    Method(induction.by_induction, ATOMIC, THOROUGH, 3000, (Inside(steps.INDUCTION),)),
]
