"""How a formula is written, which shows whether another is the same one worked out further."""

from math import gcd

from synth.formulas.numerals import Exact
from synth.formulas.tree import Formula, Number, Operation, Symbol, is_a, letters, literal, nodes
from synth.formulas.values import evaluate
from synth.solutions.refuting.polynomials import polynomial


def is_numeral(formula: Formula) -> bool:
    while is_a(formula, "neg", "%", "()"):
        formula = formula.operands[0]
    return isinstance(formula, Number)


def is_reduced(formula: Formula) -> bool:
    """Whether it is a fraction in lowest terms."""
    while is_a(formula, "neg", "()"):
        formula = formula.operands[0]
    if not is_a(formula, "/"):
        return False
    top, bottom = map(literal, formula.operands)
    return isinstance(top, int) and isinstance(bottom, int) and gcd(top, bottom) == 1 < bottom


def scientific(formula: Formula) -> tuple[Formula, Exact] | None:
    """The numeral and the power of ten in 1.5 × 10^6."""
    if is_a(formula, "*") and is_numeral(formula.operands[0]):
        numeral, power = formula.operands
        if is_a(power, "^") and literal(power.operands[0]) == 10 and (size := evaluate(power)):
            return numeral, size
    return None


def decimals(formula: Formula) -> list[Number]:
    numbers = (node for node in nodes(formula) if isinstance(node, Number))
    return [own for own in numbers if own.digits.partition(".")[2].isdigit()]


def unknowns(*formulas: Formula) -> list[str]:
    return [name for name in letters(*formulas) if name != "π"]


def is_simpler(new: Formula, old: Formula) -> bool:
    """Two formulas that differ only in numbers and signs are parallel cases instead."""
    return _size(new) <= _size(old) and _shape(new) != _shape(old)


def is_collected(formula: Formula) -> bool:
    """Whether it is a sum with each term once, and nothing left to multiply."""
    summands, own = terms(formula), polynomial(formula, letters(formula) or "x")
    has_work = any(
        is_a(node, "+", "-", "*", "÷", "()") or (is_a(node, "^") and not letters(node))
        for term in summands
        for node in nodes(term)
    )
    return own is not None and len(summands) == max(len(own), 1) and not has_work


def terms(formula: Formula) -> list[Formula]:
    if is_a(formula, "+", "-"):
        return [*terms(formula.operands[0]), formula.operands[1]]
    return [formula]


def _size(formula: Formula) -> int:
    return sum(isinstance(node, Number | Symbol) for node in nodes(formula))


def _shape(formula: Formula) -> list[str]:
    parts = (node for node in nodes(formula) if not is_a(node, "neg", "()"))
    return [own.operator.replace("-", "+") if isinstance(own, Operation) else "" for own in parts]
