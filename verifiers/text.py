"""Whether the text that ships agrees with the formal column that was proved."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from synth.verifiers.arithmetic import (
    Number,
    equations,
    evaluate,
    numerals,
    plain,
    read_number,
    shows,
)
from synth.verifiers.formal import MAX_STEPS, Formal, Rejected

MAX_STEP_CHARACTERS = 20_000

_NUMERAL = r"\d+(?:\.\d+)?"
_VALUE_CLAIM = re.compile(rf"\(= \w+ (\(- )?({_NUMERAL}|\(/ {_NUMERAL} {_NUMERAL}\))\)+")
_TERM_NUMBERS = re.compile(rf"\(/ {_NUMERAL} {_NUMERAL}\)|(?<![\w.]){_NUMERAL}")


def check_text(
    steps: Sequence[str], answer: str, formal: Formal, first_error: int, *, strict: bool
) -> None:
    """Raise `Rejected` where a step shows other arithmetic than its claim, or no answer.

    If `strict`, a step must also show an equation, over numbers that it cites, that ends in its
    claim. Other people's words may write an operand in another form, or give a bare result.
    """
    check_sizes(steps, len(formal.claims))
    for step, written in enumerate(steps):
        cited = formal.cited(step) if strict else None
        if cause := _disagreement(written, formal.claims[step], cited, step == first_error):
            raise Rejected("text", f"step {step} {cause}")
    number, last = read_number(answer), steps[-1]
    if not (answer.lower() in last.lower() if number is None else shows(plain(last), number)):
        raise Rejected("text", f"step {len(steps) - 1} does not give the answer {answer}")


def check_sizes(steps: Sequence[str], claims: int) -> None:
    if len(steps) != claims:
        raise Rejected("text", f"the chain has {len(steps)} steps but {claims} claims")
    for step, written in enumerate(steps):
        if not written.strip() or len(written) > MAX_STEP_CHARACTERS:
            cause = f"is empty or longer than {MAX_STEP_CHARACTERS} characters"
            raise Rejected("text", f"step {step} {cause}")


# The two chains of a pair share most of their steps.
@lru_cache(maxsize=MAX_STEPS)
def _disagreement(
    written: str, claim: str, cited: tuple[str, ...] | None, is_error: bool
) -> str | None:
    value = _claimed_value(claim)
    if value is None and "=" not in written:
        return None
    text = plain(written)
    shown = list(equations(text))
    for equation in shown:
        if not is_error and not equation.holds():
            return f"shows {equation}, which is false"
    if value is None:
        return None
    if cited is None:
        return None if shows(text, value) else f"does not show the value {value} that it claims"
    if not shown or evaluate(shown[-1].right) != value:
        return f"shows no equation that ends in the claimed value {value}"
    known = [number for term in cited for number in _term_numbers(term)]
    if not is_error and (stray := [n for n in numerals(shown[0].left) if n not in known]):
        return f"calculates with {stray[0]}, which it does not cite"
    if stray := [n for n in numerals(text.rpartition("=")[2]) if n != value]:
        return f"goes on to give {stray[0]} where it claims {value}"
    return None


def _claimed_value(claim: str) -> Number | None:
    found = _VALUE_CLAIM.fullmatch(claim)
    if not found:
        return None
    value = _term_numbers(found[2])[-1]
    return -value if found[1] else value


@lru_cache(maxsize=MAX_STEPS)
def _term_numbers(terms: str) -> list[Number]:
    """The numerals in SMT-LIB terms, each quotient of two of them following those two."""
    found: list[Number] = []
    for written in _TERM_NUMBERS.findall(terms):
        found += (parts := numerals(written))
        if len(parts) == 2 and parts[1]:
            found.append(Fraction(*parts))
    return found
