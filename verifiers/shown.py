"""The text check `formulas`: a row shows the very formulas that were proved."""

import re
from functools import lru_cache

from synth.formulas.prose import RELATION_SIGN, stretches
from synth.formulas.shapes import read
from synth.formulas.smt import definitions, term
from synth.formulas.tree import Formula, Relation, Unknown, is_statement
from synth.verifiers.formal import Formal, Rejected, conjuncts, unknowns

# "a = 2, b = -3, c = 1" names the coefficients of a quadratic, which are no unknowns.
_COEFFICIENTS = re.compile(r"a = -?\d+, b = -?\d+, c = -?\d+")
_NAMED = re.compile(r"\(= (\w+) (.*)\)")


def check_premises_shown(prompt: str, formal: Formal) -> None:
    posed = _shown(prompt, formal, "the problem")
    for index, premise in enumerate(formal.premises):
        if not _says(posed, premise):
            raise Rejected("text", f"the problem does not show premise {index}")
    try:
        needed = definitions(" ".join([*formal.premises, *formal.claims]))
    except Unknown as error:
        raise Rejected("text", f"a premise or claim {error}") from None
    if missing := [name for name, fact in needed.items() if fact not in formal.background]:
        raise Rejected("text", f"the background does not define {missing[0]}")


def shown_beside_claim(written: str, formal: Formal, step: int) -> list[str]:
    """The step must show its claim. Returns the other statements that it shows."""
    claim, shown = formal.claims[step], _shown(written, formal, f"step {step}")
    parts = conjuncts(claim)
    if not _says(shown, claim) and not all(_says(shown, part) for part in parts):
        raise Rejected("text", f"step {step} does not show the formula that it claims")
    known = {claim, *parts, *formal.cited(step)}
    return [said for formula, said in shown if is_statement(formula) and said not in known]


def ends_in(written: str, answer: str, formal: Formal) -> bool:
    """Whether the last formula of a step is the answer, or an equation that ends in it."""
    try:
        meant = term(read(answer, unknowns(formal.declarations)))
    except Unknown:
        return False
    return any(
        meant in (said, *map(term, _sides(formula)[-1:]))
        for formula, said in _shown(written, formal, "the last step")[-1:]
    )


def _shown(text: str, formal: Formal, place: str) -> list[tuple[Formula, str]]:
    try:
        return _readings(text, unknowns(formal.declarations))
    except Unknown as error:
        raise Rejected("text", f"{place} {error}") from None


# The two chains of a pair share their problem and most of their steps. The last is read again
# for its answer, a stage later.
@lru_cache(maxsize=1024)
def _readings(text: str, variables: frozenset[str]) -> list[tuple[Formula, str]]:
    """Each formula with its term."""
    found = []
    for stretch in stretches(text):
        written = text[slice(*stretch.span)]
        try:
            if not _COEFFICIENTS.fullmatch(written):
                formula = read(written, variables, stretch.latex)
                found.append((formula, term(formula)))
        except Unknown as error:
            if RELATION_SIGN.search(written):
                raise Unknown(f"shows {written[:60]!r}, which {error}") from None
    return found


def _says(shown: list[tuple[Formula, str]], claim: str) -> bool:
    """`x = 6/2 = 3` says `(= x 3)`, and a bare expression gives the one called `value`."""
    if any(said == claim for _, said in shown):
        return True
    named = _NAMED.fullmatch(claim)
    return named is not None and any(
        sides and named[2] == term(sides[-1]) and named[1] in ("value", term(sides[0]))
        for sides in [_sides(formula) for formula, _ in shown]
    )


def _sides(formula: Formula) -> tuple[Formula, ...]:
    """The expressions of `a` or of `a = b = c`. An equation with a ± has none."""
    if not is_statement(formula):
        return (formula,)
    is_equation = isinstance(formula, Relation) and set(formula.signs) == {"="}
    try:
        return formula.operands if is_equation and term(formula.operands[-1]) else ()
    except Unknown:
        return ()
