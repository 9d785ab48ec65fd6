"""The guard for a domain of which only the text is known.

The original's clauses must come back letter for letter, and the clause guard judges their links.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from synth.domains.wording import clauses, plain_steps
from synth.domains.wording.clauses import Clause, Parts
from synth.domains.wording.patterns import PRIVATE_USE, Marks, find
from synth.domains.wording.plain_steps import Inference
from synth.domains.wording.reading import (
    BaseGuard,
    Unfaithful,
    hidden,
    references,
    refuse,
    require,
    uncontracted,
)
from synth.formulas.prose import stretches

# Nothing says whether these would be true.
_UNSUPPORTED = "[given earlier but then bracket unbracket question]"
# Any other word before a clause could become part of it: "the next" + "bell rings".
_LEAD_INS = {"that", "have", "get", "know", "see", "find"}


class TextGuard(BaseGuard):
    def locks(self, step: str) -> dict[str, str]:
        """A model that sees a wrong equation mends it."""
        formulas = [step[slice(*found.outer)] for found in stretches(step)]
        equations = dict.fromkeys(formula for formula in formulas if "=" in formula)
        return {} if re.search(r"\[[ABC]\]", step) else hidden(equations)

    def check_step(self, step: object, index: int, original: str, rewrite: str) -> None:
        original, rewrite = uncontracted(original), uncontracted(rewrite)
        require(not re.search("[\ue000-\uf8ff]", original + rewrite), "unknown_word")
        require(references(original) == references(rewrite), "citation")
        if inference := _inference(original):
            _check_inference(inference, original, rewrite, may_reorder=True)
        else:
            _check_each_sentence(plain_steps.sentences(original), plain_steps.sentences(rewrite))


def _inference(text: str) -> Inference | None:
    try:
        return plain_steps.read(text)
    except Unfaithful:
        return None


def _check_each_sentence(originals: Sequence[str], rewrites: Sequence[str]) -> None:
    """For a step that is more than one inference. A sentence that is not understood must stay."""
    require(any(map(_inference, originals)), "unreadable")
    added = len(rewrites) - len(originals)
    require(added >= 0, "content")
    # Only the step's opening may grow into sentences of its own.
    rewrites = [" ".join(rewrites[: added + 1]), *rewrites[added + 1 :]]
    for place, (original, rewrite) in enumerate(zip(originals, rewrites, strict=True)):
        if inference := _inference(original):
            marks = _check_inference(inference, original, rewrite, may_reorder=False)
            drawn = bool(find(marks, "^ [^clause]* [so means]"))
            require(not place or drawn == plain_steps.draws_on_earlier(original), "direction")
        else:
            require(rewrite == original, "content")


def _check_inference(
    inference: Inference, original: str, rewrite: str, *, may_reorder: bool
) -> Marks:
    said = [*inference.reasons, inference.claim]
    letters = {clause: chr(PRIVATE_USE + place) for place, clause in enumerate(said)}
    before, after = (_lettered(text, letters) for text in (original, rewrite))
    *facts, claim = (Clause([letters[clause]]) for clause in said)
    marks = clauses.checked_marks(Parts(facts, claim), before, after)
    refuse(marks, _UNSUPPORTED, "connective", "We are told that A. Then C.")
    require(all(mark.value != "while" for mark in marks), "connective")
    for mark, following in pairwise(marks):
        if mark.kind == "clause":
            require(_LEAD_INS.issuperset(mark.gap[-1:]), "content", "words before a clause")
            ended = following.kind in ("stop", "comma", "semicolon", "and", "because")
            require(ended and not following.gap, "content", "words after a clause")

    if not may_reorder or any(map(plain_steps.points_back, said)):
        _check_order(said, letters, before, after)
    if not plain_steps.independent(inference.reasons):
        _check_order(inference.reasons, letters, before, after)
    for letter in (letters[clause] for clause in said if plain_steps.reaches_out(clause)):
        require(not re.search(f"and {letter}|{letter},? and", after), "connective")
        require((f"{letter}." in before) == (f"{letter}." in after), "connective")
    return marks


def _check_order(said: Sequence[str], letters: dict[str, str], before: str, after: str) -> None:
    own = [letters[clause] for clause in said]
    require(sorted(own, key=before.index) == sorted(own, key=after.index), "direction", "the order")


def _lettered(text: str, letters: dict[str, str]) -> str:
    """The text with one character for each clause. A word may gain or lose its capital."""
    for clause in sorted(letters, key=len, reverse=True):
        pattern = re.escape(clause)
        if re.match(r"[A-Za-z][a-z]+ [\w\\]", clause):
            pattern = f"(?i:{clause[0]}){re.escape(clause[1:])}"
        text = re.sub(rf"(?<!\S){pattern}(?=[.,;:]?(?!\S))", letters[clause], text)
    return text
