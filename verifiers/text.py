"""Whether the text that ships says what was proved. A row names one of these checks.

prose         Every relation shown is true, and a step shows the number that it claims.
calculations  A step also shows an equation, over numbers that it cites, that ends in its claim.
formulas      The problem shows each premise as a formula, and a step its claim.
spans         Each value that a step claims stands at a stated place, and no equation is false.
quotes        A claim is made of the formulas at stated places, and a premise of formulas shown.
results       As prose, for values that may be irrational, and the last step boxes the answer.
episode       A claim is an agent's call and the values that it states, and a premise what it saw.

A paragraph claims a conjunction, and must show each part. A step that claims `true` only explains
or checks, and is held to whatever it shows.
"""

import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from synth.formulas.numerals import Exact, numerals, read_number
from synth.formulas.printing import written as printed
from synth.formulas.prose import find_relations
from synth.formulas.smt import term
from synth.formulas.tree import (
    Formula,
    Number,
    Relation,
    Unknown,
    is_a,
    letters,
    nodes,
    number,
    rewritten,
    without_units,
)
from synth.formulas.values import evaluate, holds
from synth.verifiers.episodes import check_outcome, check_premises, check_turn
from synth.verifiers.formal import (
    MAX_STEPS,
    Evidence,
    Rejected,
    claimed_value,
    conjuncts,
    unknowns,
)
from synth.verifiers.quotes import check_quotes
from synth.verifiers.results import boxes, disagreement
from synth.verifiers.shown import check_premises_shown, ends_in, shown_beside_claim
from synth.verifiers.spans import check_spans, shows_answer

MAX_STEP_CHARACTERS = 20_000

_NUMERAL = r"\d+(?:\.\d+)?"
_FRACTION = re.compile(r"(?<![0-9.,])([0-9]{1,30})(?:/|\}\{)([1-9][0-9]{0,30})")
_TERM_NUMBERS = re.compile(rf"\(/ {_NUMERAL} {_NUMERAL}\)|(?<![\w.]){_NUMERAL}")


def check_problem_text(chain: Evidence) -> None:
    steps, claims = chain.completions, chain.formal.claims
    if len(steps) != len(claims):
        raise Rejected("text", f"the chain has {len(steps)} steps but {len(claims)} claims")
    if chain.formal.text_check == "formulas":
        _check_size(chain.prompt, "the problem")
        check_premises_shown(chain.prompt, chain.formal)
    if chain.formal.text_check == "episode":
        check_premises(chain)


def check_step_text(chain: Evidence, step: int, *, is_sound: bool) -> list[str]:
    """Returns the step's asides: terms for what it shows beside its claim, for Z3 to prove."""
    formal, written = chain.formal, chain.completions[step]
    _check_size(written, f"step {step}")
    if formal.text_check == "formulas":
        return shown_beside_claim(written, formal, step)
    if formal.text_check == "spans":
        check_spans(written, formal, step, is_sound=is_sound)
        return []
    if formal.text_check == "episode":
        check_turn(chain, step)
        return []
    if formal.text_check == "quotes":
        check_quotes(chain, step)
        return []
    if formal.text_check == "results":
        if cause := disagreement(written, formal.claims[step], is_sound):
            raise Rejected("text", f"step {step} {cause}")
        return []
    cited = formal.cited(step) if formal.text_check == "calculations" else None
    if cause := _disagreement(written, formal.claims[step], cited, not is_sound):
        raise Rejected("text", f"step {step} {cause}")
    variables = unknowns(formal.declarations)
    return _asides(written, variables) if variables else []


def check_answer_text(chain: Evidence) -> None:
    answer, last = chain.answer, chain.completions[-1]
    if answer is None:
        return
    if chain.formal.text_check == "episode":
        return check_outcome(chain)
    if chain.formal.text_check == "formulas":
        given = ends_in(last, answer, chain.formal)
    elif chain.formal.text_check in ("spans", "quotes"):
        given = shows_answer(chain.completions, answer)
    elif chain.formal.text_check == "results":
        given = boxes(last, answer)
    elif (value := read_number(answer)) is not None:
        given = _shows(last, value)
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


def _asides(written: str, variables: frozenset[str]) -> list[str]:
    """The relations among declared constants. `_disagreement` takes those among numbers."""
    found = []
    for relation in find_relations(written, variables):
        if (names := letters(relation)) and variables.issuperset(names):
            with suppress(Unknown):
                found.append(term(rewritten(relation, _worked_out)))
    return found


def _worked_out(node: Formula) -> Formula:
    """Only a row with the check `formulas` defines a gcd or an lcm for the solver."""
    value = evaluate(node) if is_a(node, "gcd", "lcm") else None
    return node if value is None else number(value)


def is_false(relation: Formula) -> bool:
    """People write both "20% * 50 = 10" and "10 / 50 * 100 = 20%"."""
    return holds(relation) is False and not holds(without_units(relation))


def calculations(written: str) -> list[Relation]:
    """Each `a = b` among numbers alone whose left side is still to be worked out."""
    return [
        link
        for link in find_relations(written)
        if isinstance(link, Relation)
        and link.signs == ("=",)
        and not isinstance(without_units(link.operands[0]), Number)
        and holds(link) is not None
    ]


# The two chains of a pair share most of their steps.
@lru_cache(maxsize=MAX_STEPS)
def _disagreement(
    written: str, claim: str, cited: tuple[str, ...] | None, is_error: bool
) -> str | None:
    values = [own for own in map(claimed_value, conjuncts(claim)) if own is not None]
    shown = list(find_relations(written, wary=cited is None))
    if not is_error and (false := next(filter(is_false, shown), None)):
        return f"shows {printed(false)}, which is false"
    if cited is None or not values:
        absent = [value for value in values if not _shows(written, value)]
        return f"does not show the value {absent[0]} that it claims" if absent else None
    sides = [own.operands for own in shown if isinstance(own, Relation) and own.signs == ("=",)]
    known = [own for term in cited for own in _term_numbers(term)]
    for place, value in enumerate(values, start=1):
        end = len(sides) if place == len(values) else _links_up_to(value, sides)
        if not end or evaluate(sides[end - 1][1]) != value:
            return f"shows no equation that ends in the claimed value {value}"
        used = [node.value for node in nodes(sides[0][0]) if isinstance(node, Number)]
        if not is_error and (stray := [own for own in used if own not in known]):
            return f"calculates with {stray[0]}, which it does not cite"
        known, sides = [*known, value], sides[end:]
    if stray := [own for own in numerals(written.rpartition("=")[2]) if own != values[-1]]:
        return f"goes on to give {stray[0]} where it claims {values[-1]}"
    return None


def _links_up_to(value: Exact, sides: list[tuple[Formula, ...]]) -> int:
    """How many links it takes to arrive at the value as a bare number; 0 if none does."""
    ends = (without_units(right) for _, right in sides)
    arrived = (isinstance(end, Number) and end.value == value for end in ends)
    return next((count for count, has in enumerate(arrived, start=1) if has), 0)


def _shows(written: str, value: Exact) -> bool:
    """Whether it shows the size of the value, as a numeral, a fraction or a percentage."""
    size, shown = max(value, -value), numerals(written)
    return (
        size in shown
        or ("%" in written and size * 100 in shown)
        or any(Fraction(int(a), int(b)) == size for a, b in _FRACTION.findall(written))
    )


@lru_cache(maxsize=MAX_STEPS)
def _term_numbers(terms: str) -> list[Exact]:
    """The numerals in SMT-LIB terms, each quotient of two of them following those two."""
    found: list[Exact] = []
    for written in _TERM_NUMBERS.findall(terms):
        found += (parts := numerals(written))
        if len(parts) == 2 and parts[1]:
            found.append(Fraction(*parts))
    return found
