"""The error types of arithmetic: wrong results of one operation, and wrong orders of two."""

import math
from collections.abc import Callable
from fractions import Fraction

from sympy import divisors

from synth.domains.arithmetic.evaluation import calculate
from synth.domains.arithmetic.problem import Numbers
from synth.domains.parts import ErrorType
from synth.domains.slips import carry_slips, neighbouring_products
from synth.formulas.numerals import Exact, places
from synth.formulas.tree import Formula, Operator, fraction, number, operation

# A wrong result, with the working that shows it, if that differs from the right working.
Slip = tuple[Exact, Formula | None]

NUMBER_SHARES: dict[Numbers, float] = {
    "integers": 0.35,
    "divisibility": 0.15,
    "fractions": 0.3,
    "decimals": 0.2,
}
OPERATOR_WEIGHTS: dict[Numbers, dict[Operator, float]] = {
    "integers": {"+": 3, "-": 3, "*": 3, "÷": 1.5, "^": 1},
    "divisibility": {"+": 2, "-": 1.5, "*": 2, "^": 0.5, "mod": 2.5, "gcd": 1.5, "lcm": 1.5},
    "fractions": {"+": 3, "-": 3, "*": 2, "÷": 2.5, "^": 0.5},
    "decimals": {"+": 3, "-": 3, "*": 3, "÷": 1.5, "^": 0.5},
}
_WHOLE = {
    **dict.fromkeys("+-", "miscalculation sign_in_sum"),
    **dict.fromkeys("*÷", "miscalculation sign_of_product"),
    "^": "power_as_product sign_of_product",
}
# Which errors each operation invites. Every one invites some, so no operation is above suspicion.
INVITED: dict[Numbers, dict[str, str]] = {
    "integers": _WHOLE,
    "divisibility": {
        **dict.fromkeys("+-*", "miscalculation"),
        "^": "power_as_product",
        "mod": "quotient_for_remainder miscalculation",
        **dict.fromkeys(("gcd", "lcm"), "wrong_common_number"),
    },
    "fractions": {
        **dict.fromkeys("+-", "denominators_added numerators_not_scaled sign_in_sum"),
        "*": "cross_multiplied sign_of_product",
        "÷": "inverted_division",
        "^": "power_as_product sign_of_product",
    },
    "decimals": {
        **dict.fromkeys("+-", "decimal_place miscalculation sign_in_sum"),
        **dict.fromkeys("*÷^", "decimal_place sign_of_product"),
    },
}
# An operation, the one that is due after it, and the first one's place in the second.
_SUMS: list[Operator] = ["+", "-"]
_PRODUCTS: list[Operator] = ["*", "÷"]
REGROUPINGS: dict[str, list[tuple[Operator, Operator, int]]] = {
    "precedence_ignored": [
        *[(inner, outer, 2) for inner in _PRODUCTS for outer in _SUMS],
        *[("*", outer, 1) for outer in _SUMS],
        ("^", "*", 2),
    ],
    "right_to_left": [("-", "+", 1), ("-", "-", 1), ("÷", "*", 1), ("÷", "÷", 1)],
    "bracket_ignored": [
        *[(inner, "*", place) for inner in _SUMS for place in (1, 2)],
        *[(inner, "-", 2) for inner in _SUMS],
    ],
}
_REGROUPING_SHARES = {"precedence_ignored": 0.13, "right_to_left": 0.06, "bracket_ignored": 0.09}
MISCOPY, _MISCOPY_SHARE = "miscopied_number", 0.07
_MISUNDERSTANDINGS = (
    *REGROUPINGS,
    *("denominators_added", "numerators_not_scaled", "cross_multiplied", "inverted_division"),
    *("power_as_product", "quotient_for_remainder", "wrong_common_number"),
)
# Brings them to half of all errors.
_MISUNDERSTANDING_WEIGHT = 1.65


def _miscalculation(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    right = calculate(operator, a, b)
    sign = -1 if right < 0 else 1
    if operator in "+-":
        scale = 10 ** max(places(a), places(b))
        high, low = sorted((int(abs(a) * scale), int(abs(b) * scale)), reverse=True)
        sizes = "+" if abs(right) * scale == high + low else "-"
        near = carry_slips(high, sizes, low) or [
            int(abs(right) * scale) + d for d in (-2, -1, 1, 2)
        ]
        near = [size for size in near if size > 0 and size not in (high, low)]
        return [(Fraction(sign * size, scale), None) for size in near]
    if operator == "*":
        factors = abs(int(a)), abs(int(b))
        near = neighbouring_products(*factors) + carry_slips(factors[0], "*", factors[1])
        return [(sign * size, None) for size in near]
    largest = b if operator == "mod" else math.inf
    return [(right + d, None) for d in (-1, 1) if 0 < max(right + d, -right - d) < largest]


def _sign_in_sum(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    right = calculate(operator, a, b)
    wrong = [-right] if min(a, b, right) < 0 else []
    wrong += [calculate(operator, a, -b)] if b < 0 else []
    wrong += [-calculate(operator, -a, b)] if a < 0 else []
    return [(value, None) for value in wrong]


def _sign_of_product(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    return [(-calculate(operator, a, b), None)] if min(a, b) < 0 else []


def _denominators_added(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    tops, bottoms = (a.numerator, b.numerator), (a.denominator, b.denominator)
    top, bottom = (calculate(operator, *pair) for pair in (tops, bottoms))
    if min(bottoms) == 1 or bottom < 2:
        return []
    shown = [operation(operator, *map(number, pair)) for pair in (tops, bottoms)]
    return [(Fraction(top, bottom), operation("/", *shown))]


def _numerators_not_scaled(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    common = math.lcm(a.denominator, b.denominator)
    pairs = [(p, q) for p in (a.numerator, int(a * common)) for q in (b.numerator, int(b * common))]
    return [
        (
            Fraction(calculate(operator, p, q), common),
            operation(operator, fraction(p, common), fraction(q, common)),
        )
        for p, q in dict.fromkeys(pairs)
    ]


def _cross_multiplied(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    return [(Fraction(a, b), None)] if a.denominator > 1 or b.denominator > 1 else []


def _inverted_division(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    return [(p * b, operation("*", number(p), number(b))) for p in (a, Fraction(1, a))]


def _decimal_place(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    if operator not in "+-":
        right = calculate(operator, a, b)
        return [(right * 10, None), (Fraction(right, 10), None)] if places(a) + places(b) else []
    # The numbers are lined up by their last digits, not by their points.
    most = max(places(a), places(b))
    shifted = (Fraction(value, 10 ** (most - places(value))) for value in (a, b))
    return [(calculate(operator, *shifted), None)]


def _wrong_common_number(operator: Operator, a: Exact, b: Exact) -> list[Slip]:
    divisor, multiple = math.gcd(int(a), int(b)), math.lcm(int(a), int(b))
    if operator == "lcm":
        return [(value, None) for value in (divisor, a * b, 2 * multiple) if value > 1]
    return [
        (value, None)
        for value in (multiple, *divisors(divisor), *divisors(min(a, b))[-3:-1])
        if value > 1
    ]


SLIPS: dict[str, Callable[[Operator, Exact, Exact], list[Slip]]] = {
    "miscalculation": _miscalculation,
    "sign_in_sum": _sign_in_sum,
    "sign_of_product": _sign_of_product,
    "denominators_added": _denominators_added,
    "numerators_not_scaled": _numerators_not_scaled,
    "cross_multiplied": _cross_multiplied,
    "inverted_division": _inverted_division,
    "decimal_place": _decimal_place,
    "power_as_product": lambda operator, a, b: [(a * b, None)],
    "quotient_for_remainder": lambda operator, a, b: [(a // b, None)],
    "wrong_common_number": _wrong_common_number,
}


def settings(error_type: str) -> dict[tuple[Numbers, Operator], float]:
    """How often each operation on each sort of number would go wrong in this way."""
    if error_type == MISCOPY:
        return {
            (numbers, operator): _MISCOPY_SHARE * share * weights[operator] / sum(weights.values())
            for numbers, share in NUMBER_SHARES.items()
            for weights in [OPERATOR_WEIGHTS[numbers]]
            for operator in weights
            if operator in "+-*÷"
        }
    return {
        (numbers, operator): share * weight / sum(weights.values()) / len(invited)
        for numbers, share in NUMBER_SHARES.items()
        for weights in [OPERATOR_WEIGHTS[numbers]]
        for operator, weight in weights.items()
        if error_type in (invited := INVITED[numbers][operator].split())
    }


_DESCRIPTIONS = {
    "precedence_ignored": "adds before multiplying, or multiplies before taking a power",
    "right_to_left": "works a run of - or ÷ from the right",
    "bracket_ignored": "takes the operation outside a bracket before the one inside",
    "miscalculation": "slips on a carry, or on the times table",
    MISCOPY: "copies a number with a wrong sign or digit, and calculates with that",
    "sign_in_sum": "mishandles a negative number in a sum or difference",
    "sign_of_product": "gives a product, quotient or power the wrong sign",
    "denominators_added": "adds or subtracts fractions top and bottom",
    "numerators_not_scaled": "moves to a common denominator and leaves a numerator as it was",
    "cross_multiplied": "multiplies fractions crosswise",
    "inverted_division": "divides by a fraction without inverting it, or inverts the wrong one",
    "decimal_place": "misplaces the point, or lines decimals up by their last digits",
    "power_as_product": "multiplies the base by the exponent",
    "quotient_for_remainder": "gives the quotient where the remainder is asked for",
    "wrong_common_number": "confuses gcd with lcm, or takes a divisor or multiple that is not it",
}
_NOT_AT_LAST = {
    **dict.fromkeys(REGROUPINGS, "at the last step only one operation is left"),
    "wrong_common_number": "a gcd or lcm takes given numbers, and the last step takes a result",
}
ERROR_TYPES = [
    ErrorType(
        name,
        description,
        at_last=name not in _NOT_AT_LAST,
        why_not_elsewhere=_NOT_AT_LAST.get(name, ""),
        understanding=name in _MISUNDERSTANDINGS,
        default_weight=(_REGROUPING_SHARES.get(name) or sum(settings(name).values()))
        * (_MISUNDERSTANDING_WEIGHT if name in _MISUNDERSTANDINGS else 1),
    )
    for name, description in _DESCRIPTIONS.items()
]
