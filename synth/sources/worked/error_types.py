"""The kinds of error that can be made truthfully in someone else's sentence."""

from collections.abc import Sequence

from synth.domains.parts import ErrorType

# A weight holds for each fault of its type, so a type that offers many faults at a step has less.
ERROR_TYPES: Sequence[ErrorType] = (
    ErrorType("carry_slip", "A carry or borrow is dropped or counted twice."),
    ErrorType(
        "swapped_digits", "Two neighbouring digits of the result change places.", default_weight=1.5
    ),
    ErrorType(
        "neighbouring_product",
        "A product or quotient is taken from the next row of the times table.",
        default_weight=0.1,
    ),
    ErrorType(
        "near_miss",
        "The result is somewhat too large or too small, with no one cause.",
        default_weight=0.015,
    ),
    ErrorType(
        "wrong_operation",
        "The right numbers are joined by the wrong operation.",
        default_weight=1.5,
    ),
    ErrorType("misread_quantity", "A number of the problem is copied wrongly.", default_weight=6),
    ErrorType(
        "wrong_conversion",
        "A known factor, such as the 60 minutes of an hour, is replaced by a wrong one.",
        default_weight=10,
    ),
    ErrorType(
        "stale_value",
        "An amount is used as it was before an earlier step changed it.",
        at_first=False,
        why_not_elsewhere="it needs the result of an earlier step",
        default_weight=8,
    ),
    ErrorType("omitted_term", "One term of a sum of three or more is left out.", default_weight=3),
    ErrorType(
        "distractor_used",
        "A number of the problem that the solution does not need takes the place of one it does.",
        default_weight=50,
    ),
)
