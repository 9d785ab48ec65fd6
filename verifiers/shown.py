"""The text check `formulas`: a row shows the very formulas that were proved."""

import re
from collections.abc import Iterator

from synth.verifiers.formal import Formal, Rejected
from synth.verifiers.notation import Reading, Unreadable, definitions, formulas, read

_RELATION = re.compile(r"[=<>≤≥]|\\[lg]e")
# "a = 2, b = -3, c = 1" names the coefficients of a quadratic, which are no unknowns.
_COEFFICIENTS = re.compile(r"(\\\()?a = -?\d+, b = -?\d+, c = -?\d+(\\\))?")
_NAMED = re.compile(r"\(= (\w+) (.*)\)")


def check_premises_shown(prompt: str, formal: Formal) -> None:
    posed = list(_readings(prompt, "the problem"))
    for index, premise in enumerate(formal.premises):
        if not any(_says(reading, premise) for reading in posed):
            raise Rejected("text", f"the problem does not show premise {index}")
    try:
        needed = definitions(" ".join([*formal.premises, *formal.claims]))
    except Unreadable as error:
        raise Rejected("text", f"a premise or claim {error}") from None
    if missing := [name for name, fact in needed.items() if fact not in formal.background]:
        raise Rejected("text", f"the background does not define {missing[0]}")


def shown_beside_claim(written: str, formal: Formal, step: int) -> list[str]:
    """The step must show its claim. Returns the other statements that it shows."""
    claim, shown = formal.claims[step], list(_readings(written, f"step {step}"))
    if not any(_says(reading, claim) for reading in shown):
        raise Rejected("text", f"step {step} does not show the formula that it claims")
    known = {claim, *formal.cited(step)}
    return [reading.term for reading in shown if not reading.bare and reading.term not in known]


def ends_in(written: str, answer: str) -> bool:
    """Whether the last formula of a step is the answer, or an equation that ends in it."""
    try:
        meant = read(answer).term
    except Unreadable:
        return False
    shown = list(_readings(written, "the last step"))
    return bool(shown) and meant in (shown[-1].term, *shown[-1].sides[-1:])


def _readings(text: str, place: str) -> Iterator[Reading]:
    for found in formulas(text):
        try:
            if not _COEFFICIENTS.fullmatch(found[0]):
                yield read(found[0])
        except Unreadable as error:
            if _RELATION.search(found[0]):
                raise Rejected("text", f"{place} shows {found[0][:60]!r}, which {error}") from None


def _says(reading: Reading, term: str) -> bool:
    """`x = 6/2 = 3` says `(= x 3)`, and a bare expression gives the one called `value`."""
    if reading.term == term:
        return True
    named = _NAMED.fullmatch(term)
    return bool(
        named and reading.sides[-1:] == (named[2],) and named[1] in (reading.sides[0], "value")
    )
