"""The text check `results`, for paragraphs whose values may be irrational.

A step shows each value that it claims. In a valid step, every relation and congruence among
numbers, π and i is true. The last step boxes the answer.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from synth.formulas.comparing import same
from synth.formulas.numerals import numerals
from synth.formulas.printing import written as printed
from synth.formulas.prose import find_relations, stretches
from synth.formulas.reals import Real, bits, formula_of, latex, real_value
from synth.formulas.shapes import read
from synth.formulas.tree import Formula, Relation, Unknown, is_a, letters, without_units
from synth.formulas.values import COMPARISONS
from synth.verifiers.exact import MAX_BITS, stated_values
from synth.verifiers.formal import MAX_STEPS

_CONGRUENCE = re.compile(r"(.* \\equiv .*) \\pmod\{([0-9]{1,9})\}")
_EQUAL_OR_CONGRUENT = re.compile(r" = | \\equiv ")
# Most sides stand in two links, and many come again in the twin.
_value = lru_cache(maxsize=256)(real_value)


# The two chains of a pair share most of their steps.
@lru_cache(maxsize=MAX_STEPS)
def disagreement(written: str, claim: str, is_sound: bool) -> str | None:
    shown = numerals(written)
    for value in stated_values([claim]).values():
        size = abs(value)
        is_whole = isinstance(size, int)
        forms = [] if is_whole else [latex(formula_of(own)) for own in (size, -size)]
        if not (size in shown if is_whole else any(own in written for own in forms)):
            return f"does not show the value {latex(formula_of(value))} that it claims"
    false = next(_falsehoods(written), None) if is_sound else None
    return false and f"shows {false}, which is false"


@lru_cache(maxsize=64)
def answer_value(answer: str) -> Real | None:
    try:
        value = real_value(without_units(read(answer)))
    except Unknown:
        return None
    return None if value is None or bits(value) > MAX_BITS else value


def boxes(written: str, answer: str) -> bool:
    boxed = [
        own for found in stretches(written) if "\\boxed{" in (own := written[slice(*found.span)])
    ]
    value = answer_value(answer)
    return value is not None and {*map(answer_value, boxed)} == {value}


def _falsehoods(written: str) -> Iterator[str]:
    for link in find_relations(written, wary=False):
        # People write both 3 × 180° = 540° and 3 × 180 = 540°.
        if isinstance(link, Relation) and _fails(link) and _fails(without_units(link)):
            yield printed(link)
    for found in stretches(written) if r"\pmod" in written else ():
        if congruence := _CONGRUENCE.fullmatch(written, *found.span):
            sides = map(_side, _EQUAL_OR_CONGRUENT.split(congruence[1]))
            modulus = int(congruence[2]) or 1
            if len({side % modulus for side in sides if isinstance(side, int)}) > 1:
                yield congruence[0]


def _side(text: str) -> Real | None:
    with suppress(Unknown):
        return real_value(read(text, latex=True))
    return None


def _fails(link: Formula) -> bool:
    assert isinstance(link, Relation)
    (sign,), (left, right) = link.signs, link.operands
    one, other = _value(left), _value(right)
    if one is not None and other is not None:
        if sign == "=":
            return one != other
        with suppress(Unknown):
            return sign in COMPARISONS and not COMPARISONS[sign](one, other)
    is_constant = {*letters(link)} <= {"π", "i"} and not is_a(left, "(,)")
    return sign == "=" and is_constant and left[0] != "i" and same(left, right) is False
