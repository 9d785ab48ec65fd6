"""Whether the text that ships agrees with the formal column that was proved."""

import re
from collections.abc import Sequence
from fractions import Fraction

from synth.verifiers.arithmetic import equations, evaluate, numerals, plain, read_number, shows
from synth.verifiers.formal import Formal, Rejected

MAX_STEP_CHARACTERS = 20_000

_NUMERAL = r"\d+(?:\.\d+)?"
_VALUE_CLAIM = re.compile(rf"\(= \w+ (\(- )?(?:({_NUMERAL})|\(/ ({_NUMERAL}) ({_NUMERAL})\))\)+")
_TERM_NUMBERS = re.compile(rf"\(/ ({_NUMERAL}) ({_NUMERAL})\)|(?<![\w.])({_NUMERAL})")


def check_text(
    steps: Sequence[str], answer: str, formal: Formal, first_error: int, *, imported: bool
) -> None:
    """Raise `Rejected` where a step shows other arithmetic than its claim, or no answer.

    An `imported` solution keeps its author's words, which may write an operand in another form
    than the formal column does and need not end on the answer's numeral.
    """
    if len(steps) != len(formal.claims):
        raise Rejected("text", f"the chain has {len(steps)} steps but {len(formal.claims)} claims")
    for step, written in enumerate(steps):
        if not written.strip() or len(written) > MAX_STEP_CHARACTERS:
            raise _disagrees(step, f"is empty or longer than {MAX_STEP_CHARACTERS} characters")
        text, value = plain(written), _claimed_value(formal.claims[step])
        shown = list(equations(text))
        for equation in shown:
            if step != first_error and not equation.holds():
                raise _disagrees(step, f"shows {equation}, which is false")
        if value is None:
            continue
        if not shows(text, value):
            raise _disagrees(step, f"does not show the value {value} that it claims")
        if imported:
            continue
        if not shown or evaluate(shown[-1].right) != value:
            raise _disagrees(step, f"shows no equation that ends in the claimed value {value}")
        if step != first_error:
            cited = _term_numbers(" ".join(formal.cited(step)))
            if stray := set(numerals(shown[0].left)) - cited:
                raise _disagrees(step, f"calculates with {min(stray)}, which it does not cite")
    number, last = read_number(answer), plain(steps[-1])
    if not (answer.lower() in last.lower() if number is None else shows(last, number)):
        raise _disagrees(len(steps) - 1, f"does not give the answer {answer}")


def _claimed_value(claim: str) -> Fraction | None:
    found = _VALUE_CLAIM.fullmatch(claim)
    if not found:
        return None
    value = Fraction(found[2]) if found[2] else _quotient(found[3], found[4])
    return -value if found[1] else value


def _term_numbers(terms: str) -> set[Fraction]:
    found: set[Fraction] = set()
    for numerator, denominator, whole in _TERM_NUMBERS.findall(terms):
        found.update(numerals(f"{numerator} {denominator} {whole}"))
        if denominator:
            found.add(_quotient(numerator, denominator))
    return found


def _quotient(numerator: str, denominator: str) -> Fraction:
    if not Fraction(denominator):
        raise Rejected("malformed", "the formal column divides by zero")
    return Fraction(numerator) / Fraction(denominator)


def _disagrees(step: int, cause: str) -> Rejected:
    return Rejected("text", f"step {step} {cause}")
