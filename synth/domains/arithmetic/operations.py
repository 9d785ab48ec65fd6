"""One operation on two numbers, and the working that is shown for it."""

import math
from fractions import Fraction

from synth.domains.maths.expressions import Expr, number
from synth.errors import Redraw

Value = Fraction | int


def magnitude(value: Value) -> Value:
    return -value if value < 0 else value


def calculate(operator: str, a: Value, b: Value) -> Value:
    match operator:
        case "+":
            return a + b
        case "-":
            return a - b
        case "*":
            return a * b
        case "^":
            return a ** int(b)
        case "÷" if b:
            return Fraction(a, b)
        case "mod" if a > b > 1:
            return a % b
        case "gcd":
            return math.gcd(int(a), int(b))
        case "lcm":
            return math.lcm(int(a), int(b))
    raise Redraw("undefined_operation")


def working(operator: str, a: Value, b: Value) -> Expr | None:
    """The line between an operation on fractions and its result, if people write one."""
    if operator in "+-" and a.denominator != b.denominator:
        common = math.lcm(a.denominator, b.denominator)
        return operator, ("#", int(a * common), common), ("#", int(b * common), common)
    if operator == "÷":
        return "*", number(a), number(Fraction(1, b))
    return None
