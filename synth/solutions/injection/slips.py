"""Faults that leave a calculation as it is written, and give it a wrong result."""

import math
from collections.abc import Iterator
from fractions import Fraction

from synth.domains import slips
from synth.formulas.numerals import Exact, magnitude, places
from synth.formulas.tree import Formula, Number, Operation, is_a, literal, nodes, number, operation
from synth.formulas.values import evaluate
from synth.solutions.injection.numerals import MAX_DIGITS, Numeral, has_many_zeros, significant

# Nobody slips where all the numbers are below these, as in 5 + 3 or 2 × 6.
_LEAST_HARD_SUM, _LEAST_HARD_PRODUCT = 11, 15
# Smaller numbers are doubled and halved at a glance.
_LEAST_HARD_DOUBLE = 50
# A result of two digits is seen whole, and is seldom turned round.
_LEAST_SWAPPED = 100
_OFFSETS = (1, 2, 3, 4, 5, 10, 20)
_SHARES = [Fraction(a, b) for a, b in ((1, 2), (2, 3), (3, 4), (4, 3), (3, 2), (2, 1))]

Slip = tuple[str, Exact]


def wrong_results(result: Numeral) -> Iterator[Slip]:
    """Each with its error type. A negative one has the other sign than the author wrote."""
    assert result.definition
    formula, sign = unbracketed(result.definition), 1
    if is_a(formula, "neg") and not formula.span:
        formula, sign = unbracketed(formula.operands[0]), -1
    for error_type, misread in _misapplied(formula):
        if (value := evaluate(misread)) is not None:
            yield error_type, sign * value
    has_minus = sign < 0 or any(is_a(node, "neg") for node in nodes(formula))
    if has_minus and not is_a(formula, "abs"):
        yield "sign_error", -result.value
    if has_many_zeros(result.value) and is_a(formula, "*", "^", "run", "÷", "/"):
        yield from (("miscounted_zeros", result.value * by) for by in (10, Fraction(1, 10)))
    if result.parts:
        yield from _fraction_slips(formula, result.value)
    elif isinstance(formula, Operation) and places(result.value) <= MAX_DIGITS:
        yield from _calculation_slips(formula, result.value)


def wrong_coefficients(result: Numeral) -> Iterator[Slip]:
    """For a number that a step of algebra arrives at without showing how."""
    value = result.value
    if result.before.rstrip(" {").endswith(("-", "+")):
        yield "sign_error", -value
    if result.parts:
        yield from _fraction_slips(number(0), value)
    elif places(value) <= MAX_DIGITS and value > 2:
        digits, worth = significant(value)
        yield from (
            ("near_miss", (digits + by) * worth) for by in (-1, 1, -2, 2) if by < digits / 2
        )


def is_far_fetched(error_type: str, result: Numeral, wrong: Exact) -> bool:
    """Whether no way of working the calculation leads there, as with 3 × 7 = 19 or 7 + 21 = 32."""
    formula = result.definition and unbracketed(result.definition)
    if not isinstance(formula, Operation) or places(result.value) > MAX_DIGITS:
        return False
    terms = [magnitude(evaluate(own) or 0) for own in formula.operands]
    digits, worth = significant(result.value)
    off = magnitude(wrong - result.value) / worth
    if error_type == "formula_error":
        return wrong in terms
    if error_type == "sign_error":
        return wrong < 0 and not any(is_a(node, "-", "neg") for node in nodes(formula))
    is_doubling = formula.operator in ("*", "run", "/", "÷") and {2, Fraction(1, 2)} & {*terms}
    if is_doubling and max(*terms, result.value) < _LEAST_HARD_DOUBLE:
        return True
    if error_type == "swapped_digits":
        return digits < _LEAST_SWAPPED
    if error_type != "near_miss":
        return False
    if formula.operator in ("+", "-"):
        # Where no column carries, nothing can be dropped.
        return off not in (1, 10) or (
            len(terms) == 2 and not _carries(terms[0], terms[1], result.value)
        )
    if formula.operator in ("*", "run"):
        # A wrong product has a row too many or too few, or goes wrong past its last digit.
        return off % 10 != 0 and magnitude(wrong - result.value) not in terms
    if formula.operator in ("!", "^"):
        # A wrong factorial or power keeps its last digit, or is its neighbour: 4! is never 23.
        return off % 10 != 0
    return off not in (1, 10)


def _carries(left: Exact, right: Exact, value: Exact) -> bool:
    """Whether adding the two smallest of the three carries in some column."""
    if max(map(places, (left, right))) > MAX_DIGITS:
        return True
    scale = 10 ** max(places(left), places(right))
    a, b, total = (sum(map(int, str(int(n * scale)))) for n in sorted((left, right, value)))
    return a + b != total


def lookalikes(value: Exact) -> list[Exact]:
    """Numbers near the value that are about as round."""
    digits, unit = significant(value)
    near = {digits + by * sign for by in _OFFSETS for sign in (-1, 1)}
    # A share of a number keeps most of its factors, so later divisions still come out even.
    shares = {value * share for share in _SHARES}
    found = {n * unit for n in near if digits <= 3 * n <= 9 * digits}
    return sorted(found | {n for n in shares if n.denominator <= value.denominator})


def _calculation_slips(formula: Operation, value: Exact) -> Iterator[Slip]:
    terms = [magnitude(evaluate(own) or 0) for own in formula.operands]
    if _is_trivial(formula, value):
        return
    unit = Fraction(1, 10 ** places(value))
    found: list[Slip] = []
    if value / unit > 12:
        found += [("swapped_digits", n * unit) for n in slips.swapped_digits(int(value / unit))]
    # A slip of the pen or the head stays near the result.
    digits, worth = significant(value)
    offsets = [by for by in _OFFSETS if by <= max(digits / 6, 1)]
    if digits > 4:
        found += [("near_miss", (digits + by * way) * worth) for by in offsets for way in (-1, 1)]
    if len(terms) == 2 and all(places(term) <= MAX_DIGITS for term in terms):
        found += _slips_of_two(formula.operator, terms[0], terms[1], value)
    for error_type, wrong in found:
        # Nobody slips into "30 * 2 = 28" or "20 - 5 = 25".
        if all(term == value or (wrong - term) * (value - term) > 0 for term in terms):
            yield error_type, wrong


def _is_trivial(formula: Operation, value: Exact) -> bool:
    """Zeros at the end make nothing harder: 200 × 30 is as easy as 2 × 3."""
    leaves = [node.value for node in nodes(formula) if isinstance(node, Number)]
    digits = [significant(leaf)[0] for leaf in leaves if places(leaf) <= MAX_DIGITS]
    # As in 1/4 × 100.
    sides = [literal(unbracketed(own)) for own in formula.operands]
    if formula.operator == "*" and None not in sides and {*sides} & {10, 100, 1000}:
        return True
    if formula.operator in ("+", "-") and len(leaves) == 2:
        return min(leaves) in (0, 1, 2) or max([*digits, significant(value)[0]]) < _LEAST_HARD_SUM
    if formula.operator in ("÷", "/") and len(leaves) == 2 and leaves[1] < 1:
        return False
    if len(leaves) == 2 and 1 in (digits[1:] if formula.operator in ("÷", "/") else digits):
        return formula.operator not in ("^", "mod")
    if all(isinstance(operand, Number) for operand in formula.operands):
        return max([*digits, significant(value)[0]]) < _LEAST_HARD_PRODUCT
    return max([*digits, value]) < _LEAST_HARD_SUM


def _slips_of_two(operator: str, left: Exact, right: Exact, value: Exact) -> list[Slip]:
    if operator in ("/", "÷"):
        # Zeros at the end play no part in a times table: 2400 / 4 is worked as 24 / 4.
        digits, unit = significant(value)
        return [
            ("neighbouring_product", (digits + by) * unit) for by in (-1, 1) if 3 < digits <= 12
        ]
    if operator in ("*", "run"):
        (a, left_unit), (b, right_unit) = significant(left), significant(right)
        unit, symbol, products = left_unit * right_unit, "*", slips.neighbouring_products(a, b)
        if min(a, b) < 3:
            products = []
    elif operator in ("+", "-"):
        unit = Fraction(1, 10 ** max(places(left), places(right)))
        a, b, products = int(max(left, right) / unit), int(min(left, right) / unit), []
        symbol = "+" if left + right == value else "-"
    else:
        return []
    return [
        *[("carry_slip", n * unit) for n in slips.carry_slips(a, symbol, b)],
        *[("neighbouring_product", n * unit) for n in products],
    ]


def _fraction_slips(formula: Formula, value: Exact) -> Iterator[Slip]:
    top, bottom = value.numerator, value.denominator
    is_reduction = is_a(formula, "/") and literal(formula) is not None
    error_type = "cancelling_error" if is_reduction else "near_miss"
    for wrong_top, wrong_bottom in ((top + 1, bottom), (top - 1, bottom), (top + 2, bottom)):
        if math.gcd(wrong_top, wrong_bottom) == 1:
            yield error_type, Fraction(wrong_top, wrong_bottom)
    # A common factor is taken from only one of the two.
    for factor in (2, 3, Fraction(1, 2), Fraction(1, 3)):
        if (value * factor).denominator <= bottom * 2:
            yield "cancelling_error", value * factor


def _misapplied(formula: Formula) -> Iterator[tuple[str, Formula]]:
    """The formula as a wrong rule would work it out, at its top or in one of its parts."""
    if not isinstance(formula, Operation):
        return
    yield from _wrong_rules(formula)
    for place, operand in enumerate(formula.operands):
        for error_type, misread in _misapplied(operand):
            operands = (*formula.operands[:place], misread, *formula.operands[place + 1 :])
            yield error_type, formula._replace(operands=operands)


def _wrong_rules(formula: Operation) -> Iterator[tuple[str, Formula]]:
    outer, one = formula.operator, number(1)
    match formula:
        case Operation("+" | "-", (a, Operation("*" | "÷" as inner, (b, c)))):
            yield "order_of_operations", operation(inner, operation(outer, a, b), c)
        case Operation("+" | "-", (Operation("*" as inner, (a, b)), c)):
            yield "order_of_operations", operation(inner, a, operation(outer, b, c))
        case Operation("+" | "-", (Operation("-", (a, b)), c)):
            yield "order_of_operations", operation("-", a, operation(outer, b, c))
    match formula:
        case Operation("-" | "*" | "run", (a, Operation("()", (Operation("+" | "-") as sum_,)))):
            b, c = sum_.operands
            yield "distribution_error", operation(sum_.operator, operation(outer, a, b), c)
        case Operation("-" | "+", (a, Operation("()", (Operation("neg", (b,)),)))):
            yield "sign_error", operation(outer, a, b)
        case Operation("-", (a, b)) if (evaluate(formula) or 0) < 0:
            yield "sign_error", operation("-", b, a)
        case Operation("^", (Operation("()", (Operation("+" | "-") as sum_,)), power)):
            powers = [operation("^", term, power) for term in sum_.operands]
            yield "formula_error", operation(sum_.operator, *powers)
        case Operation("^", (Operation("()", (Operation("neg"),)), _)):
            yield "sign_error", operation("neg", formula)
        case Operation("^", (base, power)):
            yield "formula_error", operation("*", base, power)
            yield "formula_error", operation("^", base, operation("-", power, one))
            yield "formula_error", operation("^", base, operation("+", power, one))
        case Operation("√", (Operation("+", terms),)):
            yield "formula_error", operation("+", *[operation("√", term) for term in terms])
        # A factor is left out, or one too many is taken.
        case Operation("!", (n,)):
            yield "formula_error", operation("÷", formula, number(2))
            yield "formula_error", operation("!", operation("-", n, one))
            yield "formula_error", operation("!", operation("+", n, one))
        case Operation("binom", (n, k)):
            yield "formula_error", operation("binom", operation("-", n, one), k)
            yield "formula_error", operation("binom", operation("+", n, one), k)
            yield "formula_error", operation("*", formula, operation("!", k))
        case Operation("+" | "-", (Operation("/", (a, b)), Operation("/", (c, d)))):
            yield "formula_error", operation("/", operation(outer, a, c), operation(outer, b, d))
        case Operation("÷" | "/", (a, Operation("/") as b)):
            yield "formula_error", operation("*", a, b)
        # The halving is forgotten, as in the area of a triangle or a count of pairs.
        case Operation("/", (Operation("*" | "run") as product, by)) if evaluate(by) == 2:
            yield "formula_error", product
        case Operation("*", (Operation("*", (half, a)), b)) if literal(half) == Fraction(1, 2):
            yield "formula_error", operation("*", a, b)
        case Operation("/", (Operation("+" | "-" as sign, (a, b)), c)):
            yield "cancelling_error", operation(sign, operation("/", a, c), b)


def unbracketed(formula: Formula) -> Formula:
    while isinstance(formula, Operation) and formula.operator == "()":
        formula = formula.operands[0]
    return formula
