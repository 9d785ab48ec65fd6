"""Whether the formulas that a row shows are the very ones that were proved.

It applies to the domains whose problems and steps are formulas.
"""

import re
from collections.abc import Iterator, Sequence

from synth.verifiers.formal import Formal, Rejected
from synth.verifiers.notation import Reading, Unreadable, definitions, formulas, read
from synth.verifiers.text import MAX_STEP_CHARACTERS, check_sizes

FORMULA_DOMAINS = ("algebra", "arithmetic")

_RELATION = re.compile(r"[=<>≤≥]|\\[lg]e")
# "a = 2, b = -3, c = 1" names the coefficients of a quadratic, which are no unknowns.
_COEFFICIENTS = re.compile(r"(\\\()?a = -?\d+, b = -?\d+, c = -?\d+(\\\))?")
_NAMED = re.compile(r"\(= (\w+) (.*)\)")


def check_shown(prompt: str, steps: Sequence[str], answer: str, formal: Formal) -> list[list[str]]:
    """The problem must show each premise, each step its claim, and the last step the answer.

    Returns, for each step, the other statements that it shows. A sound step must entail them.
    """
    if len(prompt) > MAX_STEP_CHARACTERS:
        raise Rejected("text", f"the problem is longer than {MAX_STEP_CHARACTERS} characters")
    check_sizes(steps, len(formal.claims))
    posed = list(_readings(prompt, "the problem"))
    for index, premise in enumerate(formal.premises):
        if not any(_says(reading, premise) for reading in posed):
            raise Rejected("text", f"the problem does not show premise {index}")
    asides = []
    for step, (written, claim) in enumerate(zip(steps, formal.claims, strict=True)):
        shown = list(_readings(written, f"step {step}"))
        if not any(_says(reading, claim) for reading in shown):
            raise Rejected("text", f"step {step} does not show the formula that it claims")
        known = {claim, *formal.cited(step)}
        asides.append([r.term for r in shown if not r.bare and r.term not in known])
    try:
        meant = read(answer).term
        needed = definitions(" ".join([*formal.premises, *formal.claims]))
    except Unreadable as error:
        raise Rejected("text", f"the answer or a premise {error}") from None
    if not shown or meant not in (shown[-1].term, *shown[-1].sides[-1:]):
        raise Rejected("text", f"step {len(steps) - 1} does not end in the answer {answer}")
    if missing := [name for name, fact in needed.items() if fact not in formal.background]:
        raise Rejected("text", f"the background does not define {missing[0]}")
    return asides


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
