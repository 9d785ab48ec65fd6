"""Functions, polynomials, logarithms, sequences and extremes."""

from synth.domains.competition import Competition, misconception
from synth.domains.functions.composition import composite_value, transformed_point
from synth.domains.functions.extremes import lowest_point, parabola_on_interval
from synth.domains.functions.logarithms import exponential_equation, logarithmic_equation
from synth.domains.functions.polynomials import division_remainder, shifted_roots
from synth.domains.functions.sequences import arithmetic_series, geometric_series

# The wrong step is the right one for a problem that differs in one sentence.
_MISREADINGS = {
    "composition_reversed": "applies two functions in the wrong order",
    "inverse_confused": "takes a function for its inverse, or the reverse",
    "scale_inverted": "stretches a graph where it is compressed, or the reverse",
    "wrong_axis": "takes a vertical line of reflection for a horizontal one, or the reverse",
    "root_sign_wrong": "takes x - a to be zero at -a",
    "identity_misremembered": "uses a wrong identity for a symmetric expression",
    "false_root_kept": "keeps a root at which a logarithm is undefined",
    "valid_root_dropped": "rejects a root for a condition that the problem does not impose",
    "quotient_rule_misapplied": "adds the exponents in a quotient of powers",
    "endpoint_dropped": "leaves out the last term of a range that includes it",
    "endpoint_included": "counts the last term of a range that excludes it",
    "wrong_sign_chosen": "takes the square root whose sign the problem rules out",
    "starting_index_misread": "starts a series at the wrong term",
}
# The wrong step looks like the right step of some other problem.
_CONFUSIONS = {
    "shift_reversed": "shifts a variable in the wrong direction",
    "inverse_graph_misread": "takes the graph of a function for that of its inverse",
    "factors_misread": "reads the roots off a product of factors with the wrong signs",
    "moved_without_sign": "moves a term across an equation without changing its sign",
    "vieta_sign_wrong": "takes the sum of the roots to be b/a",
    "leading_coefficient_ignored": "uses Vieta's formulas as if the polynomial were monic",
    "shift_counted_once": "shifts the sum of two roots as far as one root",
    "differences_mismatched": "subtracts the two sides of two equations in opposite orders",
    "base_and_exponent_swapped": "swaps the base and the exponent in undoing a logarithm",
    "exponent_not_distributed": "multiplies only one term of an exponent in a power of a power",
    "change_of_base_inverted": "turns the change-of-base formula upside down",
    "terms_counted_as_gaps": "takes the number of terms for the number of steps between them",
    "known_term_taken_as_first": "treats a later term of a sequence as its first",
    "vertex_outside_interval": "takes an extreme value at a vertex that is outside the interval",
    "vertex_overlooked": "takes an extreme value at an endpoint when the vertex is inside",
    "wrong_endpoint": "takes an extreme value at the wrong end of an interval",
}
# The form of the wrong step gives it away, so these are rarer.
_MISREMEMBERED = {
    "vertex_sign_wrong": "puts the vertex of a parabola at b/2a",
    "quadratic_formula_sign": "starts the quadratic formula with b in place of -b",
    "inverse_misordered": "undoes the operations of a function in the wrong order",
    "logs_added_as_sum": "takes a sum of logarithms for the logarithm of a sum",
    "half_forgotten": "leaves out the division by 2 in a formula",
    "ratio_not_adjusted": "sums some terms of a geometric sequence with the ratio of all of them",
    "series_formula_misremembered": "sums a geometric series as a/(1 + r)",
    "mean_not_doubled": "bounds a sum by the geometric mean of its terms, and not by twice that",
    "substitution_kept": "gives the value of a substituted variable for that of the original",
}


class Functions(Competition):
    name = "functions"
    families = (
        composite_value,
        transformed_point,
        shifted_roots,
        division_remainder,
        logarithmic_equation,
        exponential_equation,
        arithmetic_series,
        geometric_series,
        parabola_on_interval,
        lowest_point,
    )
    errors = (
        *[misconception(*own) for own in (_MISREADINGS | _CONFUSIONS).items()],
        *[misconception(*own, weight=0.15) for own in _MISREMEMBERED.items()],
    )
    mirrored = tuple(_MISREADINGS)
