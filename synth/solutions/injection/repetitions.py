"""Which earlier number a number repeats. Where that is in doubt, neither can be changed."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import pairwise

from synth.formulas.numerals import Exact, magnitude
from synth.solutions.injection.givens import MAX_COUNT, Givens, is_count
from synth.solutions.injection.numerals import Numeral

# Numbers up to this are at hand in any problem: pairs, halves, sides, people.
_ALWAYS_AT_HAND = 4
_ANNOUNCED = re.compile(r"(?:\\boxed\{|#### ?|(?i:answer)(?: is)?:? ?|^A: )[-\\$(* ]*\Z", re.M)
_CONCLUDING = re.compile(r"(?:^|[.:] )\W*(?:So|Therefore|Thus|Hence)\b[^.\n]*\Z", re.MULTILINE)
_SCALED_BEFORE = re.compile(r"(?:[*/x×÷^]|\\times|\\cdot|\\div|\}\{|frac\{)[ {(]*\Z")
_SCALED_AFTER = re.compile(r" ?(?:[*/×(]|x |\\times|\\cdot)|[a-z\\]")


def link_repetitions(
    numerals: Sequence[Numeral], explained: Collection[Numeral], givens: Givens
) -> None:
    """Sets `source` or `doubts` on each numeral that no link explains."""
    for place, numeral in enumerate(numerals):
        if numeral in explained:
            continue
        earlier = numerals[:place]
        results = [own for own in earlier if own.definition]
        equal = [own for own in results if own.value == numeral.value]
        if not equal and (foretold := _foretold(numeral, numerals[place:], givens)):
            numeral.source = foretold
        elif not equal and (mention := _same_given(numeral, earlier, numerals, givens)):
            numeral.source = mention
        elif not equal:
            numeral.doubts = _possible_sources(numeral, earlier, results, givens)
        elif _surely_repeats(numeral, equal, numerals, explained, givens):
            numeral.source = next(own for own in reversed(earlier) if own.origin is equal[-1])
        else:
            numeral.doubts = equal


def is_announced(numeral: Numeral) -> bool:
    """Whether it is given as the answer."""
    return bool(_ANNOUNCED.search(numeral.before[-24:]))


def _foretold(numeral: Numeral, later: Sequence[Numeral], givens: Givens) -> Numeral | None:
    """The result that it states ahead: "She bakes 84 rolls, because 14 x 6 = 84"."""
    result = next((own for own in later if own.definition), None)
    if not result or result.value != numeral.value or not _in_one_sentence(numeral, result):
        return None
    # In "12 inches hold 12 / 2 * 2 = 12 arcs", it is the operand.
    is_used = any(
        own.value == numeral.value and own.is_operand for own in later[: later.index(result)]
    )
    return None if numeral.value in givens.stated or is_used else result


def _same_given(
    numeral: Numeral, earlier: Sequence[Numeral], numerals: Sequence[Numeral], givens: Givens
) -> Numeral | None:
    """The latest mention of the problem's number that it is, if it can be no other."""
    if not givens.has_just_one(numeral.value):
        return None
    twins = [own for own in numerals if own.value == numeral.value]
    # A small number that two calculations use may be a count in one of them.
    is_shared = is_count(numeral.value) and sum(own.is_operand for own in twins) > 1
    if is_shared or any(own.is_label or own.in_fraction or own.definition for own in twins):
        return None
    return next((own for own in reversed(earlier) if own in twins), None)


def _surely_repeats(
    numeral: Numeral,
    equal: Sequence[Numeral],
    numerals: Sequence[Numeral],
    explained: Collection[Numeral],
    givens: Givens,
) -> bool:
    """Whether it repeats the latest of the results that equal it."""
    result, value = equal[-1], numeral.value
    if numeral.is_label or numeral.is_percentage != result.is_percentage:
        return False
    between = [own for own in numerals if result.span < own.span < numeral.span]
    later = [own for own in numerals if own.span > numeral.span]
    is_fresh = not any(own.definition for own in between)
    if is_fresh and (is_announced(numeral) or not later):
        return True

    twins = [own for own in numerals if own.value == value]
    is_unworked = (
        any(own.span < equal[0].span and not own.source for own in twins)
        and value not in givens.stated
    )
    rivals = len(equal) - 1 + givens.stated.count(value) + is_unworked
    # Twice in one sum, a value more likely stands for two things than for one.
    terms = [own for own in twins if own.is_operand and own.span > result.span]
    if numeral in terms and any(_in_one_sum(*two) for two in pairwise(terms)):
        return False
    if not rivals and value not in givens and _is_distinct(numeral):
        return True
    if numeral.is_operand:
        # A result must be used somewhere. If its rivals have had their turn, and only one later
        # operand has its value, that is the place.
        uses = [own for own in twins if own.is_operand and own not in explained]
        return sum(own.span > result.span for own in uses) == 1 and len(uses) > rivals
    # "... = 10. So she has 10 left."
    is_first = not any(own.value == value for own in between)
    is_alone = not any(own.value == value for own in later if _in_one_sentence(numeral, own))
    return is_fresh and is_first and is_alone and bool(_CONCLUDING.search(numeral.before))


def _in_one_sum(one: Numeral, other: Numeral) -> bool:
    between = one.whole_text[one.span[1] : other.span[0]]
    return "+" in between and "=" not in between and _in_one_sentence(one, other)


def _in_one_sentence(one: Numeral, other: Numeral) -> bool:
    return not re.search(r"\.\s|\n", one.whole_text[one.span[1] : other.span[0]])


def _is_distinct(numeral: Numeral) -> bool:
    """Whether it is unlikely to be a count or a constant that the author took for granted."""
    scales = _SCALED_BEFORE.search(numeral.before[-12:]) or _SCALED_AFTER.match(numeral.after)
    least = MAX_COUNT if scales else _ALWAYS_AT_HAND
    return numeral.value.denominator > 1 or numeral.value > least


def _possible_sources(
    numeral: Numeral, earlier: Sequence[Numeral], results: list[Numeral], givens: Givens
) -> list[Numeral]:
    """For a number that is no result: the results that it may be silently worked out from."""
    value = numeral.value
    if value in givens.stated or value in givens.hundredths:
        return []
    if seen := [own for own in earlier if own.value == value]:
        return seen[-1].doubts
    if value in givens:
        return [own for own in results if value in (own.value * 100, Fraction(own.value, 100))]
    if not is_count(value) or not numeral.is_operand:
        return results
    others = {*givens.stated, *givens.hundredths, Fraction(1), *[own.value for own in results]}
    return [own for own in results if is_one_step_from(own.value, others, value)]


def is_one_step_from(start: Exact, others: Collection[Exact], target: Exact) -> bool:
    needed = {magnitude(target - start), target + start, target * start}
    if start and target:
        needed |= {Fraction(target, start), Fraction(start, target)}
    return magnitude(start - target) < 1 or not needed.isdisjoint(others)
