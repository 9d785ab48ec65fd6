"""Ways of writing in which a true thought reads as a false equation."""

import re
from fractions import Fraction
from itertools import product

from synth.formulas.numerals import Exact, magnitude
from synth.formulas.tree import (
    Formula,
    Relation,
    Symbol,
    is_a,
    literal,
    nodes,
    operation,
    span_of,
    without_units,
)
from synth.formulas.values import evaluate
from synth.solutions.refuting.claims import real_value
from synth.solutions.refuting.passages import Chain, Passage, words
from synth.solutions.refuting.rounding import NOISE

# A name in \text{} may be a factor or a function, "14, 400" one number, and "day 2" a name.
_RUNS_IN = re.compile(
    r"(?:\\(?:text|mathrm|operatorname)\{[^{}]*[A-Za-z]\}(?:\\left)?|[0-9], ?"
    r"|(?:\b(?:on|in|for|from) (?:day|week|month|year)s?|\b(?:Day|Week|Month|Year|Step)s?) )\Z"
)
_PARTED_NUMBER = re.compile(r"[0-9] and [0-9]+/[0-9]| \. [0-9]")
_RUNS_ON = re.compile(
    r"\) ?\\text\{[A-Z]|.\W{1,3}(?:right )?triangle|.(?:[\s&]|\\\\|\\q?quad)+\\(?:div|cdot|times)\b"
)
# As in 1 / 2 × 10^3, √9 + 16 and 27^2/3.
_LACKS_BRACKETS = re.compile(
    r"(?:[/÷]|\\div) ?[0-9.]+ ?(?:[*×x·]|\\times|\\cdot) ?10[\^⁻⁰¹²³⁴-⁹]"
    r"|√[0-9]+ ?[-+/] ?[0-9]+(?![0-9√])|\^[0-9]/[0-9]"
)
# In "-14 = x + 2 -16 = x", a line break has been lost.
_RUN_TOGETHER = re.compile(r" [-+] \w+ -[0-9][0-9.]* = ")


def may_be_misread(passage: Passage, link: Relation) -> bool:
    left, right = link.operands
    (start, middle), (resumes, end), text = span_of(left), span_of(right), passage.text
    if _RUNS_IN.search(text, max(start - 40, 0), start) or _RUNS_ON.match(text, end - 1):
        return True
    # As in "1 and 1/4" and ". 84".
    if any(own.start() < start < own.end() for own in _PARTED_NUMBER.finditer(text)):
        return True
    # As in "4/5 of her prize = $300", or "4/5 is equal to $300".
    within = words(text[middle:resumes].partition("\n")[0])
    if "of" in within or (within and literal(left) is not None and "simplifies" not in within):
        return True
    # As in "the sum of B and C is equal to 2C + C".
    if within and isinstance(left, Symbol) and text.endswith((" and ", " of "), 0, start):
        return True
    is_unclear = any(_is_unclear(node, text[slice(*span_of(node))]) for node in nodes(link))
    return is_unclear or bool(_RUN_TOGETHER.search(text, start, end + 3))


def _is_unclear(node: Formula, written: str) -> bool:
    """14 / 1 / 4 may divide by a quarter, and sin(30 + 45) be in degrees."""
    if _LACKS_BRACKETS.search(written):
        return True
    if is_a(node, "sin", "cos", "tan"):
        return bool(evaluate(node.operands[0]))
    return is_a(node, "/", "÷") and bool(re.fullmatch(r"[^/()*+-]+(?:/[^/()*+-]+){2}", written))


def is_running_total(chain: Chain, link: Relation) -> bool:
    """As in 3 + 4 = 7 * 2 = 14."""
    left, right = link.operands
    goes_on, value = right is not chain.sides[-1], real_value(left) or 0
    if literal(right) is not None and not goes_on:
        return False
    opening = right
    while is_a(opening, "+", "-", "*", "÷", "/", "run"):
        opening = opening.operands[0]
        if (own := evaluate(opening)) is not None and magnitude(own - value) < Fraction(1, 100):
            return True
    return goes_on and is_a(right, "+", "-", "*", "÷", "/") and value == literal(right.operands[1])


def starts_earlier(passage: Passage, chain: Chain, one: Exact, other: Exact) -> bool:
    """Words may join a number to the left side, as in "8 packs of 5 * $4 = $160"."""
    start = chain.start - len(passage.before(chain.start).rpartition("\n")[2])
    loose = (own for own in passage.chains if start <= own.start < chain.start and not own.signs)
    values = filter(None, (evaluate(own.sides[0]) for own in loose))
    return any(other in (own + one, own - one, own * one) for own in values)


def is_in_percent(link: Relation, room: Exact) -> bool:
    """People write "10 / 50 * 100 = 20%", "100 - 20% = 80%" and "50 + 10% = 55"."""
    if not any(is_a(node, "%", "°") for node in nodes(link)):
        return False
    sums = (node.operands for node in nodes(link) if is_a(node, "+", "-"))
    if any(is_a(one, "%") != is_a(other, "%") for one, other in sums):
        return True
    lefts, rights = ((own, without_units(own)) for own in link.operands)
    for left, right in product(lefts, rights):
        scale = 100 if is_a(link.operands[1], "%") and not is_a(right, "%") else 1
        gap = real_value(operation("-", left, right))
        if gap is not None and magnitude(gap) <= max(room * scale, NOISE):
            return True
    return False
