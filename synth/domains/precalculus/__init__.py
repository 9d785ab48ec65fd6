"""Trigonometry, complex numbers, vectors and matrices, and first derivatives and integrals."""

from synth.domains.competition import Competition, misconception
from synth.domains.precalculus.calculus import areas_between_curves, turning_points
from synth.domains.precalculus.complex_numbers import complex_quotients, polar_powers
from synth.domains.precalculus.linear_algebra import matrix_equations, projections
from synth.domains.precalculus.trigonometry import angle_sums, trigonometric_equations

# Each takes one thing that a problem may say for another, so the wrong step is right elsewhere.
_MISREADINGS = (
    misconception("quadrant_mistaken", "gets wrong which signs go with which quadrant"),
    misconception("addition_formula_sign", "confuses the formulas for a sum and a difference"),
    misconception("shift_reversed", "undoes a phase shift in the wrong direction"),
    misconception("conjugate_mistaken", "takes a complex number for its conjugate"),
    misconception("wrong_quantity", "finds another part or unknown than the one asked for"),
    misconception("rotation_reversed", "adds arguments in a quotient, or subtracts in a product"),
    misconception("projected_onto_other", "projects onto the vector that was to be projected"),
    misconception("maximum_for_minimum", "confuses a local maximum with a local minimum"),
    misconception("tangent_for_normal", "confuses the slopes of a tangent and a normal"),
    misconception("wrong_root_kept", "takes for a limit the root that the conditions rule out"),
)
# These change several results at once, and a mirror may change only one premise.
_REVERSALS = (
    misconception("direction_reversed", "subtracts the head of a vector from its tail"),
    misconception("factors_swapped", "multiplies vectors or matrices in the wrong order"),
)
# These are wrong whatever the problem says. Those whose look a model could learn are rarer.
_WRONG_FORMULAS = (
    misconception("periods_missed", "misses the solutions that a multiple of the angle adds", 0.3),
    misconception("i_squared_positive", "takes the square of i to be 1", 0.2),
    misconception("modulus_multiplied", "multiplies a modulus by the exponent of its power", 0.2),
    misconception(
        "cofactor_sign_dropped", "leaves the sign off a cross product's middle term", 0.5
    ),
    misconception("identity_as_ones", "adds a multiple of the identity to every entry", 0.6),
    misconception("determinant_added", "adds the two products of a determinant", 0.2),
    misconception("root_signs_reversed", "gives the roots of a quadratic the wrong signs", 0.6),
    misconception(
        "inner_derivative_forgotten", "leaves the inner derivative out of the chain rule", 0.4
    ),
    misconception(
        "power_not_divided", "integrates a power without dividing by the new exponent", 0.25
    ),
)


class Precalculus(Competition):
    name = "precalculus"
    families = (
        angle_sums,
        trigonometric_equations,
        complex_quotients,
        polar_powers,
        projections,
        matrix_equations,
        turning_points,
        areas_between_curves,
    )
    errors = (*_MISREADINGS, *_REVERSALS, *_WRONG_FORMULAS)
    mirrored = tuple(own.name for own in _MISREADINGS)
