"""The kinds of error that can be made truthfully in someone else's words."""

from collections.abc import Mapping, Sequence

from synth.domains.parts import ErrorType

RULES: Mapping[str, str] = {
    "add": "Adds numbers.",
    "subtract": "Subtracts from a number.",
    "multiply": "Multiplies numbers.",
    "divide": "Divides a number.",
    "calculate": "Mixes operations, or makes several calculations.",
    "restate": "Repeats the result of an earlier step.",
    "state": "Gives numbers or formulas that no calculation of the solution yields.",
    "signpost": "Holds no number.",
}

_TYPES = {
    "misread_quantity": (6, "A number of the problem is copied wrongly."),
    "miscopied_result": (0.7, "A number of an earlier step or line is copied wrongly."),
    "stale_value": (8, "An amount is used as it was before an earlier step changed it."),
    "distractor_used": (20, "A needless number of the problem takes the place of a needed one."),
    "omitted_term": (12, "The last term of a sum of three or more is left out."),
    "wrong_operation": (8, "The right numbers are joined by the wrong operation."),
    "wrong_conversion": (12, "A known factor, such as the 60 minutes of an hour, is replaced."),
    "formula_error": (12, "A power, root, binomial or fraction is worked by a wrong rule."),
    "order_of_operations": (12, "Two operations are done in the wrong order."),
    "distribution_error": (20, "A factor or a minus sign reaches only one term of a bracket."),
    "sign_error": (2, "A result or a term that moves gets the wrong sign."),
    "cancelling_error": (3, "A fraction is reduced wrongly."),
    "carry_slip": (1.5, "A carry or borrow is dropped or counted twice."),
    "swapped_digits": (1, "Two neighbouring digits of the result change places."),
    "neighbouring_product": (1, "A product or quotient comes from the next row of the table."),
    "miscounted_zeros": (1, "A long run of zeros gets one too many or too few."),
    "near_miss": (0.2, "The result is a little too large or too small, with no one cause."),
}
ERROR_TYPES: Sequence[ErrorType] = [
    ErrorType(name, description, default_weight=weight)
    for name, (weight, description) in _TYPES.items()
]
