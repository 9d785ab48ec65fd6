"""False statements in words about whole numbers: "91 is prime", "12 is a multiple of 5"."""

import re
from collections.abc import Iterator
from math import isqrt

from synth.formulas.tree import Formula, Relation, Sign, Symbol, number, operation
from synth.formulas.values import evaluate, holds
from synth.solutions.refuting.claims import Claim
from synth.solutions.refuting.passages import PROBLEM, Chain, Passage, bare
from synth.solutions.refuting.stance import is_supposed
from synth.verifiers.quotes import SCOPE

_WITNESS = f"divisor{SCOPE}"
_LARGEST = 10**8
_IS = r"(?:,? \(?which)? ?is (?:indeed |also )?(?P<no>not )?"
_DIVIDES = re.compile(
    rf"{_IS}(?:(?P<multiple>(?:evenly )?divisible by|a multiple of)|a (?:factor|divisor) of)"
)
_PRIME = re.compile(rf"{_IS}(?:a )?prime(?: number)?(?:[.,;)]|\Z| (?:and|so|because|since)\b)")
# The number must be all of the subject, as it is not in "the sum of 3 and 4 is prime".
_OPENS = re.compile(
    r"(?i)(?:\A|\b(?:since|because|so|that|as|thus|therefore|hence|but|however),?|[-:(*])\Z"
)
_CLOSES = re.compile(r"[.,;)]|\Z|(?:so|because|since|as)\b")


def false_facts(passage: Passage) -> Iterator[Claim]:
    for chain, following in zip(passage.chains, [*passage.chains[1:], None], strict=False):
        step, subject = passage.step_at(chain.end - 1), chain.sides[-1]
        value = evaluate(subject)
        if (
            step == PROBLEM
            or not isinstance(value, int)
            or not 1 < value < _LARGEST
            or chain.modulus
        ):
            continue
        rest = bare(passage.text[chain.end : min(chain.end + 60, passage.bounds(step)[1])])
        if not re.match(_IS, rest) or not _is_subject(passage, chain, rest):
            continue
        if (said := _PRIME.match(rest)) and not said["no"]:
            if divisor := next((d for d in range(2, isqrt(value) + 1) if value % d == 0), None):
                statement = _remainder(subject, Symbol(_WITNESS), "≠")
                yield Claim(step, statement, supplied={_WITNESS: divisor})
        elif following and not following.signs:
            yield from _false_division(passage, chain, following)


def _is_subject(passage: Passage, chain: Chain, rest: str) -> bool:
    opens = "which" in rest[:9] if chain.signs else _OPENS.search(bare(passage.before(chain.start)))
    return bool(opens) and {*chain.signs} <= {"="} and not is_supposed(passage, chain)


def _false_division(passage: Passage, chain: Chain, following: Chain) -> Iterator[Claim]:
    said = _DIVIDES.fullmatch(bare(passage.text[chain.end : following.start]))
    one, other = chain.sides[-1], following.sides[0]
    is_whole = isinstance(value := evaluate(other), int) and value > 0
    if said and is_whole and _CLOSES.match(bare(passage.text[following.end : following.end + 20])):
        multiple, divisor = (one, other) if said["multiple"] else (other, one)
        statement = _remainder(multiple, divisor, "≠" if said["no"] else "=")
        if holds(statement) is False:
            yield Claim(passage.step_at(following.start), statement)


def _remainder(multiple: Formula, divisor: Formula, sign: Sign) -> Relation:
    return Relation((sign,), (operation("mod", multiple, divisor), number(0)))
