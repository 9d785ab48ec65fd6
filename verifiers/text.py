"""Whether the text that ships says what was proved. A row names one of three checks.

prose         Every equation shown is true, and a step shows the number that it claims.
calculations  A step also shows an equation, over numbers that it cites, that ends in its claim.
formulas      The problem shows each premise as a formula, and a step its claim.
"""

import re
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
from synth.verifiers.formal import MAX_STEPS, Evidence, Rejected, claimed_value
from synth.verifiers.shown import check_premises_shown, ends_in, shown_beside_claim

MAX_STEP_CHARACTERS = 20_000

_NUMERAL = r"\d+(?:\.\d+)?"
_TERM_NUMBERS = re.compile(rf"\(/ {_NUMERAL} {_NUMERAL}\)|(?<![\w.]){_NUMERAL}")


def check_problem_text(chain: Evidence) -> None:
    steps, claims = chain.completions, chain.formal.claims
    if len(steps) != len(claims):
        raise Rejected("text", f"the chain has {len(steps)} steps but {len(claims)} claims")
    if chain.formal.text_check == "formulas":
        _check_size(chain.prompt, "the problem")
        check_premises_shown(chain.prompt, chain.formal)


def check_step_text(chain: Evidence, step: int, *, is_sound: bool) -> list[str]:
    """Returns the step's asides: terms for what it shows beside its claim, for Z3 to prove."""
    formal, written = chain.formal, chain.completions[step]
    _check_size(written, f"step {step}")
    if formal.text_check == "formulas":
        return shown_beside_claim(written, formal, step)
    cited = formal.cited(step) if formal.text_check == "calculations" else None
    if cause := _disagreement(written, formal.claims[step], cited, not is_sound):
        raise Rejected("text", f"step {step} {cause}")
    return []


def check_answer_text(chain: Evidence) -> None:
    answer, last = chain.answer, chain.completions[-1]
    if answer is None:
        return
    if chain.formal.text_check == "formulas":
        given = ends_in(last, answer)
    elif (number := read_number(answer)) is not None:
        given = shows(plain(last), number)
    else:
        given = answer.lower() in last.lower()
    if not given:
        raise Rejected("text", f"the last step does not give the answer {answer}")


def check_wording(chain: Evidence, first_error: int) -> None:
    """All that can be asked of the text without Z3, for new words on a chain that is proved."""
    check_problem_text(chain)
    for step in range(len(chain.completions)):
        check_step_text(chain, step, is_sound=step != first_error)
    check_answer_text(chain)


def _check_size(written: str, place: str) -> None:
    if not written.strip() or len(written) > MAX_STEP_CHARACTERS:
        raise Rejected("text", f"{place} is empty or longer than {MAX_STEP_CHARACTERS} characters")


# The two chains of a pair share most of their steps.
@lru_cache(maxsize=MAX_STEPS)
def _disagreement(
    written: str, claim: str, cited: tuple[str, ...] | None, is_error: bool
) -> str | None:
    value = claimed_value(claim)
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


@lru_cache(maxsize=MAX_STEPS)
def _term_numbers(terms: str) -> list[Number]:
    """The numerals in SMT-LIB terms, each quotient of two of them following those two."""
    found: list[Number] = []
    for written in _TERM_NUMBERS.findall(terms):
        found += (parts := numerals(written))
        if len(parts) == 2 and parts[1]:
            found.append(Fraction(*parts))
    return found
