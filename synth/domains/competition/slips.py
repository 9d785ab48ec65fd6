"""Slips in a calculation. Any calculation that a family shows can have them."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from random import Random

from synth.core.errors import Redraw
from synth.domains.competition.expressions import Expr, Operand, Quantity, apply
from synth.domains.parts import ErrorType
from synth.domains.slips import carry_slips, swapped_digits
from synth.formulas.reals import Real

SLIPS = [
    ErrorType("sum_miscalculated", "gets a sum or a difference wrong"),
    ErrorType("product_miscalculated", "gets a product or a quotient wrong"),
    ErrorType("value_misevaluated", "gets the value of a power, a root or another function wrong"),
    ErrorType(
        "number_miscopied",
        "calculates with a number that it has copied wrongly",
        default_weight=0.3,
    ),
]
_SLIP_OF = dict.fromkeys("+-", "sum_miscalculated")
_SLIP_OF |= dict.fromkeys("*/÷", "product_miscalculated")
_SLIP_OF |= dict.fromkeys(
    ("pow", "sqrt", "binom", "factorial", "rem", "floor", "log"), "value_misevaluated"
)
_ROUND, _TIMES_TABLE = (10, 100, 1000), 144


def can_slip(calculation: Expr, slip: str) -> bool:
    return any(own == slip and any(_wrong(part)) for part, own in _places(calculation))


def slips_in(calculation: Expr) -> set[str]:
    return {slip for part, slip in _places(calculation) if any(_wrong(part))}


def with_slip(calculation: Expr, slip: str, rng: Random) -> Expr:
    """The same calculation with one wrong value in it, and all that follows worked out again."""
    places = [part for part, own in _places(calculation) if own == slip]
    rng.shuffle(places)
    for part in places:
        if values := list(_wrong(part)):
            wrong = Expr(rng.choice(values), part.operator, part.operands, part.in_degrees)
            return _replaced(calculation, part, wrong)
    raise Redraw("no_slip")


def _places(part: Expr, is_inner: bool = False) -> Iterator[tuple[Expr, str]]:
    if isinstance(part, Quantity) and is_inner:
        yield part, "number_miscopied"
    elif part.operator in _SLIP_OF:
        yield part, _SLIP_OF[part.operator]
        is_rounded = part.operator == "floor" and part.operands[0].operator == "/"
        for operand in part.operands[0].operands if is_rounded else part.operands:
            yield from _places(operand, True)


def _wrong(part: Expr) -> Iterator[Real]:
    """Values that are near the right one, and that look like it."""
    for value in _candidates(part):
        is_alike = type(value) is type(part.value) and (value > 0) == (part.value > 0)
        if is_alike and value not in (part.value, 0, *[own.value for own in part.operands]):
            yield value


def _candidates(part: Expr) -> Iterator[Real]:
    value, operands = part.value, [own.value for own in part.operands]
    if isinstance(part, Quantity):
        swaps = swapped_digits(value) if part.is_whole else []
        yield from (own for own in swaps if value < 2 * own < 4 * value)
    elif _is_known_by_heart(part):
        return
    elif part.operator in "+-" and all(own.is_whole for own in part.operands):
        left, right = operands
        carried = carry_slips(left, part.operator, right)
        yield from (own for own in carried if 2 * abs(own - value) < max(value, left))
        if min(operands) < 0:
            yield left - right if part.operator == "+" else left + right
        if min(map(abs, operands)) > 4 and left % 10 and right % 10:
            yield from (value + own for own in ((-10, 10) if abs(value) > 40 else (-2, -1, 1, 2)))
        elif min(map(abs, operands)) > 10 and abs(value) > 40:
            yield from (value - 10, value + 10)
    elif part.operator in ("rem", "floor", "sqrt", "log", "/", "÷") and part.is_whole:
        near = (value + own for own in (-2, -1, 1, 2) if abs(own) == 1 or value > 12)
        yield from (own for own in near if part.operator != "rem" or own < operands[1])
    elif part.operator in "+-*" and isinstance(value, Fraction):
        # The numerator goes wrong, and the fraction stays in lowest terms.
        gaps = (-20, -10, 10, 20) if abs(value.numerator) > 60 else (-4, -2, -1, 1, 2, 4)
        fractions = (value + Fraction(gap, value.denominator) for gap in gaps)
        yield from (own for own in fractions if own.denominator == value.denominator)
    elif part.operator == "pow" and operands[1] == 2 and part.is_whole and value <= _TIMES_TABLE:
        yield 2 * abs(operands[0])
    elif part.operator in ("*", "pow", "binom", "factorial"):
        yield from _neighbours(part)


def _is_known_by_heart(part: Expr) -> bool:
    """Nobody gets 10 × 15, √9 or ⌊4/2⌋ wrong."""
    is_rounded = part.operator == "floor" and part.operands[0].operator == "/"
    sizes = [abs(own.value) for own in (part.operands[0] if is_rounded else part).operands]
    if 0 in sizes or 1 in sizes:
        return True
    match part.operator:
        case "*":
            return any(own in _ROUND for own in sizes) or (part.is_whole and abs(part.value) < 20)
        case "/" | "÷" | "floor" | "rem":
            return sizes[0] <= 20 or sizes[-1] in _ROUND or (sizes[-1] == 2 and sizes[0] < 50)
        case "pow":
            return sizes[0] in _ROUND
        case "sqrt":
            return bool(sizes[0] <= 100)
        case "log":
            return bool(sizes[0] < 16)
        case "binom" | "factorial":
            return bool(part.value < 10)
    return False


def _neighbours(part: Expr) -> Iterator[Real]:
    """What the operation gives if one operand is off by one: the next entry in its table."""
    operands = [own.value for own in part.operands]
    is_product = part.operator == "*" or (part.operator == "pow" and operands[1] == 2)
    if is_product and part.is_whole and abs(part.value) > _TIMES_TABLE:
        # A long product goes wrong in a middle digit.
        place = 10 ** max(1, len(str(abs(part.value))) - 3)
        yield from (part.value + own * place for own in (-2, -1, 1, 2))
        return
    for place, operand in enumerate(operands):
        if type(operand) is int and (part.operator != "pow" or place == (operands[1] > 2)):
            for near in (operand - 1, operand + 1) if abs(operand) > 2 else ():
                with suppress(Redraw):
                    shifted: list[Operand] = [
                        *part.operands[:place],
                        near,
                        *part.operands[place + 1 :],
                    ]
                    yield apply(part.operator, *shifted).value


def _replaced(part: Expr, right: Expr, wrong: Expr) -> Expr:
    if part is right:
        return wrong
    if part.operator not in _SLIP_OF:
        return part
    return apply(part.operator, *[_replaced(own, right, wrong) for own in part.operands])
