"""False relations among numbers."""

import re
from collections.abc import Iterator

from synth.formulas.numerals import magnitude, numerals
from synth.formulas.tree import Relation, is_a, letters, nodes, number, operation, span_of
from synth.formulas.values import COMPARISONS, evaluate
from synth.solutions.refuting.claims import Claim, about_equal, real_value
from synth.solutions.refuting.forms import is_numeral
from synth.solutions.refuting.measures import may_convert
from synth.solutions.refuting.notation import (
    is_in_percent,
    is_running_total,
    may_be_misread,
    starts_earlier,
)
from synth.solutions.refuting.passages import Chain, Passage
from synth.solutions.refuting.rounding import NOISE, is_estimated, is_rounded_by_terms, leeway
from synth.solutions.refuting.shorthand import is_shorthand
from synth.solutions.refuting.stance import is_asserted, is_denied, is_in_a_trial
from synth.solutions.refuting.systems import is_other_arithmetic

_IMAGINARY = re.compile(r"(?i:complex|imaginary)|[0-9]i\b|[-+] ?i\)")
_COUNTS_WITH_I = re.compile(r"\\sum|\\prod|_\{?i|\bi ?=|\{i\}")


def false_links(passage: Passage, chain: Chain) -> Iterator[Claim]:
    refuted = _false_congruence if chain.modulus else false_link
    return filter(None, (refuted(passage, chain, link) for link in chain.links))


def false_link(passage: Passage, chain: Chain, link: Relation) -> Claim | None:
    (sign,), (left, right) = link.signs, link.operands
    names = {*letters(link)} - {"π"}
    if sign == "≡" or (names and not (names == {"i"} and sign == "=" and _is_complex(passage))):
        return None
    one, other = real_value(left), real_value(right)
    if one is None or other is None or one == other:
        return None
    claim, distance = Claim(passage.step_of(link), link), magnitude(one - other)
    if sign in ("=", "≈"):
        room = leeway(passage, link, one, other)
        if distance <= room or _is_no_claim(passage, chain, link):
            return None
        if is_running_total(chain, link) or is_in_percent(link, room):
            return None
        if is_rounded_by_terms(left, right) or (sign == "≈" and is_estimated(passage, link)):
            return None
        if is_shorthand(passage, link, one, other, room):
            return None
        if left is chain.sides[0] and starts_earlier(passage, chain, one, other):
            return None
        claim = claim if sign == "=" else about_equal(claim.step, link, room)
    elif COMPARISONS[sign](one, other) or distance < NOISE or not is_asserted(passage, chain):
        return None
    if may_be_misread(passage, link) or is_other_arithmetic(passage, link):
        return None
    return None if may_convert(passage, link, one, other) else claim


def _false_congruence(passage: Passage, chain: Chain, link: Relation) -> Claim | None:
    assert chain.modulus
    left, right, modulus = map(evaluate, (*link.operands, chain.modulus))
    if not (isinstance(left, int) and isinstance(right, int) and isinstance(modulus, int)):
        return None
    is_inverse = any(is_a(node, "/", "÷") for node in nodes(link))
    if modulus < 2 or (left - right) % modulus == 0 or is_inverse or link.signs[0] not in "≡=":
        return None
    if _is_tested(passage, chain, link) or may_be_misread(passage, link):
        return None
    remainder = operation("mod", operation("-", *link.operands), chain.modulus)
    return Claim(passage.step_of(link), Relation(("=",), (remainder, number(0))))


def _is_complex(passage: Passage) -> bool:
    return bool(_IMAGINARY.search(passage.text)) and not _COUNTS_WITH_I.search(passage.text)


def _is_no_claim(passage: Passage, chain: Chain, link: Relation) -> bool:
    """A number that opens a chain is a name or an amount, as in "day 2 = 5 + 3"."""
    left, right = link.operands
    if left is chain.sides[0] and not chain.head and is_numeral(left):
        says_factors = "factor" in passage.before(chain.start).lower()
        if not (says_factors and is_a(right, "*", "^", "run")):
            return True
    return _is_tested(passage, chain, link)


def _is_tested(passage: Passage, chain: Chain, link: Relation) -> bool:
    """Whether it may be an equation from before, with values put in to see if they fit."""
    left, right = link.operands
    if is_asserted(passage, chain):
        return False
    if is_in_a_trial(passage, chain) and is_denied(passage, chain) and right is chain.sides[-1]:
        return True
    if not is_numeral(right):
        return right is chain.sides[-1] or (left is chain.sides[0] and not chain.head)
    # A number that is new was calculated here.
    shown = numerals(passage.text[slice(*span_of(right))])
    return {*shown} <= {*numerals(passage.text[: chain.start])}
