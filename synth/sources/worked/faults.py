"""The faulty moves that a calculation allows, and the edits that show them."""

import re
from collections.abc import Iterator
from fractions import Fraction

from synth import slips
from synth.formulas.numerals import decimal, places
from synth.formulas.tree import Number, Operation, Operator
from synth.sources.worked.chains import Fault
from synth.sources.worked.equations import Calculation, sign_of
from synth.sources.worked.expressions import operands, operations, replaced
from synth.sources.worked.links import Solution
from synth.sources.worked.numerals import Numeral
from synth.sources.worked.reading import Line

_OFFSETS = (1, 2, 3, 4, 6, 10, 20)
_SHARES = [Fraction(a, b) for n in range(1, 6) for a, b in ((n, n + 1), (n + 1, n))]
# Conversion factors, and the numbers that get used in their place.
_CONFUSED: dict[Fraction | int, tuple[int, ...]] = {
    7: (5,),
    12: (10,),
    16: (8, 12),
    24: (12, 20),
    52: (48, 50),
    60: (30, 100),
    365: (356, 360),
}
_OTHER_SIGN = dict(zip("+-–−*x×/÷", "-+++//÷*×", strict=True))
_OTHER_OPERATOR: dict[str, Operator] = {"+": "-", "-": "+", "*": "÷", "÷": "*"}
_NAMING_WORD = re.compile(
    r"\b(?!(?:so|then|thus|therefore|hence|and|next|first|now|finally|we|get|have|is|that|this"
    r"|means|the|to|of|it|which|gives|us)\b)[a-z]{2,}",
    re.IGNORECASE,
)
_ASSERTED = re.compile(r"\b(?:has|had|have|is|was|are|were|costs?|since|because)\b")
# An article is here because "a 6" cannot become "a 8".
_SUPPOSED = re.compile(r"\b(?:for|in|after|at|with|when|of)\b|\ban? \W?$")


def possible_faults(solution: Solution, calculation: Calculation) -> Iterator[Fault]:
    """Every fault that can be written into a calculation, whatever becomes of its result."""
    if not calculation.shown:
        return
    yield from _slips(calculation)
    line = solution.lines[solution.step_of[calculation]]
    # A bare "12 + 4 = 16" is true whichever numbers were wanted, so only a slip makes it wrong.
    if _names_its_result(line, calculation):
        yield from _wrong_operations(line, calculation)
        yield from _omitted_terms(line, calculation)
        for operand in operands(calculation.expression):
            yield from _wrong_operands(solution, line, calculation, operand)


def _slips(calculation: Calculation) -> Iterator[Fault]:
    tree, value = calculation.expression, calculation.value
    found: list[tuple[str, Fraction]] = []
    unit = Fraction(1, 10 ** places(value))
    found += [("swapped_digits", n * unit) for n in slips.swapped_digits(int(value / unit))]
    found += [("near_miss", wrong) for wrong in _lookalikes(value)]
    match tree:
        case Operation(sign, (Numeral(value=left), Numeral(value=right))):
            found += _slips_of_two(left, sign, right)
        case Operation() if all(o.operator == "+" for o in operations(tree)):
            last = operands(tree)[-1].value
            found += _slips_of_two(value - last, "+", last)
    terms = [operand.value for operand in operands(tree)]
    for name, result in found:
        # Nobody slips into "3 * 2 = 3" or "20 - 5 = 30".
        if all(term == value or (result - term) * (value - term) > 0 for term in terms):
            yield Fault(name, calculation, tree, result=result)


def _slips_of_two(left: Fraction, symbol: str, right: Fraction) -> list[tuple[str, Fraction]]:
    if symbol == "÷":
        # Zeros at the end play no part in a times table: 2400 / 4 is worked as 24 / 4.
        digits, unit = _significant(left / right)
        in_table = 2 <= digits <= 12 and right != 1 and _significant(right)[0] > 1
        return [("neighbouring_product", (digits + by) * unit) for by in (-1, 1) if in_table]
    if symbol == "*":
        (a, left_unit), (b, right_unit) = _significant(left), _significant(right)
        unit = left_unit * right_unit
        products = slips.neighbouring_products(a, b) if min(a, b) > 1 else []
    else:
        unit = Fraction(1, 10 ** max(places(left), places(right)))
        a, b, products = int(left / unit), int(right / unit), []
    return [
        *[("carry_slip", n * unit) for n in slips.carry_slips(a, symbol, b)],
        *[("neighbouring_product", n * unit) for n in products],
    ]


def _significant(value: Fraction) -> tuple[int, Fraction]:
    """The digits of a value without the zeros at either end, and the worth of the last one."""
    unit = Fraction(1, 10 ** places(value))
    digits = int(value / unit)
    while digits and digits % 10 == 0:
        digits, unit = digits // 10, unit * 10
    return digits, unit


def _names_its_result(line: Line, calculation: Calculation) -> bool:
    """Whether its own sentence says what a calculation finds. A unit alone does not."""
    before = line.text[: calculation.start].rpartition(". ")[2]
    after = line.text[calculation.end :].partition(". ")[0]
    return bool(_NAMING_WORD.search(before)) or len(_NAMING_WORD.findall(after)) >= 3


def _wrong_operations(line: Line, calculation: Calculation) -> Iterator[Fault]:
    steps = operations(calculation.expression)
    for operation in steps:
        start, end = sign_of(operation)
        other = _OTHER_SIGN.get(line.text[start:end])
        # In a longer product, a slash may be a fraction bar.
        if other and (operation.operator in "+-" or len(steps) == 1):
            wrong = operation._replace(operator=_OTHER_OPERATOR[operation.operator])
            tree = replaced(calculation.expression, operation, wrong)
            yield Fault("wrong_operation", calculation, tree, [(start, end, other)])


def _omitted_terms(line: Line, calculation: Calculation) -> Iterator[Fault]:
    steps = operations(calculation.expression)
    equals = line.text.find("=", sign_of(steps[-1])[1], calculation.end)
    flat = all(o.operator in "+-" and isinstance(o.operands[1], Numeral) for o in steps)
    if len(steps) < 2 or equals < 0 or not flat or re.search("[()]", line.text):
        return
    ends = [*[sign_of(operation)[0] for operation in steps[1:]], equals]
    for operation, end in zip(steps, ends, strict=True):
        start = sign_of(operation)[0]
        # The spaces before the next sign stay, in place of those before the one that goes.
        span = len(line.text[:start].rstrip()), len(line.text[:end].rstrip())
        tree = replaced(calculation.expression, operation, operation.operands[0])
        yield Fault("omitted_term", calculation, tree, [(*span, "")])


def _wrong_operands(
    solution: Solution, line: Line, calculation: Calculation, operand: Numeral
) -> Iterator[Fault]:
    value = operand.value
    same = [numeral for numeral in line.numerals if numeral.value == value]
    echoes = [numeral for numeral in same if numeral in line.prose]
    if (
        value <= 0
        or value == 1
        or operand in solution.doubtful
        or _is_in_a_share(calculation, operand)
        or len(same) > len(echoes) + 1
        or any(numeral.value == value * 100 for numeral in line.prose)
        or not all(map(_is_asserted, echoes))
    ):
        return
    steps = operations(calculation.expression)
    scales = any(o.operator in "*÷" and operand in o.operands for o in steps)
    for name, wrong in _stand_ins(solution, operand, scales):
        if wrong > 0 and wrong not in (1, value) and places(wrong) <= places(value):
            edits = [(numeral.start, numeral.end, numeral.restyled(wrong)) for numeral in same]
            tree = replaced(calculation.expression, operand, Number(decimal(wrong), operand.span))
            yield Fault(name, calculation, tree, edits, swap=(value, wrong))


def _is_in_a_share(calculation: Calculation, operand: Numeral) -> bool:
    """Whether it is part of a fraction like the 3/4 in "24 * 3/4", which 4/4 would spoil."""
    return operand.in_fraction and operand.value <= 12 and len(operands(calculation.expression)) > 2


def _is_asserted(numeral: Numeral) -> bool:
    """Whether another number here is false: "he has 6 lemons", but not "for 6 lemons he pays"."""
    before = numeral.before.lower()
    clause = re.split(r"[,.:;] ", before)[-1]
    return bool(_ASSERTED.search(clause)) and not (
        numeral.in_fraction or _SUPPOSED.search(clause) or re.search(r"\bif\b", before)
    )


def _stand_ins(
    solution: Solution, operand: Numeral, scales: bool
) -> Iterator[tuple[str, Fraction]]:
    """The wrong numbers that may take an operand's place, each with its error type."""
    givens, value = solution.givens, operand.value
    if source := solution.source.get(operand):
        match source.expression:
            case Operation(sign, (Numeral() as before, _)) if sign in "+-":
                # A sum of two givens is a total, and neither of them its earlier state.
                if sign == "-" or before in solution.source:
                    yield "stale_value", before.value
    elif value not in givens.stated and value not in givens.hundredths:
        if value in givens.implied and scales:
            yield from (("wrong_conversion", Fraction(n)) for n in _CONFUSED.get(value, ()))
    elif value not in givens.implied or value < min(_CONFUSED):
        # Were the right number still shown in another step, the problem would not be needed.
        if sum(any(n.value == value for n in line.numerals) for line in solution.lines) == 1:
            yield from (("misread_quantity", wrong) for wrong in _lookalikes(value))
        yield from (("distractor_used", wrong) for wrong in _distractors(solution, value))


def _lookalikes(value: Fraction) -> list[Fraction]:
    """Numbers near the value that are about as round."""
    digits, unit = _significant(value)
    near = {digits + by * sign for by in _OFFSETS for sign in (-1, 1)}
    # A share of a number keeps most of its factors, so later divisions still come out even.
    shares = {value * share for share in _SHARES}
    found = {n * unit for n in near if digits <= 3 * n <= 9 * digits}
    return sorted(found | {n for n in shares if n.denominator <= value.denominator})


def _distractors(solution: Solution, value: Fraction) -> list[Fraction]:
    """The unused numbers of the problem that are of a kind with a given one."""
    used = {n.value for line in solution.lines for n in line.numerals}
    used.update(n.value for c in solution.step_of for n in operands(c.expression))
    counts = [n for n in solution.givens.numerals if not (n.in_fraction or n.is_percentage)]
    kinds = {numeral.is_money for numeral in counts if numeral.value == value}
    return [
        numeral.value
        for numeral in counts
        if numeral.is_money in kinds
        and used.isdisjoint((numeral.value, numeral.value / 100))
        and not re.match(r":\d|st|nd|rd|th", numeral.after)
    ]
