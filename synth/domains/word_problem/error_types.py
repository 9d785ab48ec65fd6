"""The error types of word problems. `errors.py` makes them."""

from synth.domains.parts import ErrorType

# Each table has half of the weight.
_SLIPS = {
    "carry_slip": (0.9, "drops a carry or borrow, or counts it twice"),
    "swapped_digits": (0.25, "writes the result with two neighbouring digits swapped"),
    "neighbouring_product": (0.65, "takes the next entry of the times table, also to divide"),
    "wrong_operation": (0.9, "uses another operation, in a step that is no comparison"),
    "misread_quantity": (1.1, "calculates with a number that the problem does not give"),
}
_MISUNDERSTANDINGS = {
    "reversed_comparison": (1.05, "applies a comparison in the wrong direction"),
    "distractor_used": (0.7, "takes an irrelevant number of the problem for a needed one"),
    "stale_value": (0.45, "uses the value that the last calculation started from, not its result"),
    "wrong_intermediate": (
        0.45,
        "uses the last calculation's result where the value that it started from is needed",
    ),
    "omitted_term": (0.4, "leaves out the last term of a calculation"),
    "wrong_percentage_base": (0.3, "takes a percent change of the wrong one of the two amounts"),
    "change_for_result": (0.1, "takes a percent increase or decrease for the new amount itself"),
    "other_part": (0.15, "works with the rest of a whole, where the stated part is needed"),
    "misgrouped_comparison": (0.15, "takes the multiple and the difference in the wrong order"),
    "wrong_conversion": (0.08, "converts units with a wrong factor"),
    "mixed_units": (0.2, "uses an amount in one unit as if it were in another"),
}
_NOT_AT_FIRST = {
    "stale_value": "no value has been updated before the first step",
    "wrong_intermediate": "the first step has no earlier result to mistake",
    "mixed_units": "nothing has been converted before the first step",
}
ERROR_TYPES = [
    ErrorType(
        name,
        description,
        at_first=name not in _NOT_AT_FIRST,
        why_not_elsewhere=_NOT_AT_FIRST.get(name, ""),
        needs_distractor=name in ("distractor_used", "wrong_intermediate"),
        understanding=name in _MISUNDERSTANDINGS,
        default_weight=weight,
    )
    for name, (weight, description) in (_SLIPS | _MISUNDERSTANDINGS).items()
]
