"""Signed numbers, written as people write them: `3 - 5` for 3 plus -5."""

from synth.domains.competition import Expr, Quantity, Sheet
from synth.domains.competition.expressions import Operand, expr, quiet


def either_sign(s: Sheet, name: str, low: int, high: int) -> Quantity:
    """A given whose size is in these bounds."""
    return s.given(name, s.pick(1, -1) * s.number(low, high))


def signed(sign: int, size: Expr) -> Expr:
    return size if sign > 0 else quiet(-size)


def plus_or_minus(left: Expr, sign: int, right: Expr) -> Expr:
    return left + right if sign > 0 else left - right


def plus(left: Expr, right: Operand) -> Expr:
    sign, size = _sign_and_size(right)
    return plus_or_minus(left, sign, size)


def evaluated(leading: Operand, *others: Operand, at: Expr) -> Expr:
    """A polynomial's value. The highest power comes first."""
    value = _term(expr(leading), at, len(others))
    for place, coefficient in enumerate(others, 1):
        sign, size = _sign_and_size(coefficient)
        if _is_result(size) or size != 0:
            value = plus_or_minus(value, sign, _term(size, at, len(others) - place))
    return value


def _is_result(number: Expr) -> bool:
    """A result differs between the chains, so no formula may depend on its value."""
    return isinstance(number, Quantity) and number.is_result


def _sign_and_size(operand: Operand) -> tuple[int, Expr]:
    number = expr(operand)
    return (1, number) if _is_result(number) or number >= 0 else (-1, quiet(-number))


def _term(coefficient: Expr, x: Expr, degree: int) -> Expr:
    if not degree:
        return coefficient
    power = x if degree == 1 else x**degree
    return power if coefficient == 1 and not _is_result(coefficient) else coefficient * power
