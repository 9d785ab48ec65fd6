"""Arithmetic by other rules: in a base, on remainders, in a program, or as a puzzle defines it."""

import re
from contextlib import suppress

from synth.formulas.tree import (
    Formula,
    Number,
    Relation,
    is_a,
    letters,
    literal,
    number,
    operation,
    rewritten,
    span_of,
    without_units,
)
from synth.formulas.values import evaluate, holds
from synth.solutions.refuting.passages import PROBLEM, Passage

_BASES = re.compile(
    r"(?i)\bbases?\b[- $\\({]*(?:\d|[a-z]\b|two|three|four|five|six|seven|eight|nine|twelve)"
    r"|binary|octal|hexadec|\d_\{?\d"
)
_MODULI = re.compile(r"(?i)(?:mod(?:ulo)?|remainder\b[^.]{0,80}divided by)\W{0,4}([0-9]{1,9})")
_LAST_DIGITS = re.compile(r"(?i)\b(?:units?|ones|last(?: \w+)?) digit")
_DEGREES = re.compile(r"°|\\circ")
_OWN_PRODUCT = re.compile(
    r"\b[A-Za-z] ?(?:[*×]|\\times|\\cdot) ?[A-Za-z]\b\W*(?:=|\w* ?(?:defined|denote|mean))"
)
_DEFINES = re.compile(r"(?i)\boperat(?:ion|or)\b|\bdefine")
_FINITE_FIELDS = re.compile(r"(?:\b[ZF\u2124\U0001d53d]\}?_\{?|GF\(|\bZ\}?/)([0-9]{1,9})")
_COLUMN_WORK = re.compile(r"(?i)\b(?:carr(?:y|ies|ying)|borrow)")
_OTHER_RULES = re.compile(
    r"(?i)\bboolean|\bwrap\w*[- ]?around|\boverflow\b|legendre|jacobi symbol"
    r"|(?:quadratic |non-?)residue|(?<=[-+×÷*/'\"”’] )(?:means|stands for)\b"
)
_PROGRAM = re.compile(
    r"(?i)\bxor\b|bitwise|(?:integer|floor) division|\b(?:code|program) (?:print|output)|`[0-9(]"
)


def is_other_arithmetic(passage: Passage, link: Relation) -> bool:
    """Whether it may hold in another base, for remainders, or for an operation of the problem's."""
    text, problem = passage.text, passage.problem
    if _BASES.search(text) and any(_holds_in_base(link, base) for base in range(2, 17)):
        return True
    if _OTHER_RULES.search(text) or _states_a_false_equation(passage):
        return True
    if _PROGRAM.search(text) and re.search(r"[/^]", text[slice(*span_of(link.operands[0]))]):
        return True
    is_redefined = _OWN_PRODUCT.search(problem) or (_DEFINES.search(problem) and "*" in problem)
    if is_redefined and is_a(link.operands[0], "*"):
        return True
    moduli = [*map(int, _MODULI.findall(text)), *[10] * bool(_LAST_DIGITS.search(text))]
    moduli += map(int, _FINITE_FIELDS.findall(text))
    if literal(link.operands[1]) in range(10):
        start, end = span_of(link.operands[0])[0], span_of(link.operands[1])[1]
        moduli += [10] * bool(_COLUMN_WORK.search(text, max(start - 40, 0), end + 40))
    moduli += [360] * bool(_DEGREES.search(text, *span_of(link.operands[0])))
    difference = evaluate(operation("-", *map(without_units, link.operands)))
    return difference is not None and any(own > 1 and difference % own == 0 for own in moduli)


def _states_a_false_equation(passage: Passage) -> bool:
    """A puzzle may go "if 2 + 3 = 10, what is 9 + 7?"."""
    posed = (own for own in passage.statements if passage.step_at(own.start) == PROBLEM)
    return any(
        link.signs == ("=",) and not letters(link) and holds(link) is False
        for chain in posed
        for link in chain.links
        if not chain.modulus
    )


def _holds_in_base(link: Relation, base: int) -> bool:
    """With the plain numerals of either side, or of both, taken in that base."""

    def reread(node: Formula) -> Formula:
        with suppress(ValueError):
            return number(int(node.digits, base)) if isinstance(node, Number) else node
        return node

    lefts, rights = ({evaluate(side), evaluate(rewritten(side, reread))} for side in link.operands)
    return bool((lefts & rights) - {None})
