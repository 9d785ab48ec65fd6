"""The guard for a domain of which only the text is known.

The original's clauses must come back letter for letter, and the clause guard judges their links.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from synth.verifiers.notation import formulas
from synth.wording import clauses, plain_steps
from synth.wording.clauses import Clause, Parts
from synth.wording.plain_steps import Inference
from synth.wording.reading import Mark, Unfaithful, require, uncontracted

_PRIVATE_USE = 0xE000
_STAND_INS = ("[A]", "[B]", "[C]")
# Nothing says whether "given", "shown above", "but" or "then" would be true.
_LINKS = {*"LRKFSBsmba.,;:"}
# Any other word before a clause could become part of it: "the next" + "bell rings".
_LEAD_INS = {"that", "have", "get", "know", "see", "find"}


class TextGuard:
    def check_statement(self, original: str, rewrite: str) -> None:
        raise Unfaithful("unreadable", "the problem keeps its words")

    def locks(self, step: str) -> dict[str, str]:
        """A model that sees a wrong equation mends it."""
        equations = dict.fromkeys(found[0] for found in formulas(step) if "=" in found[0])
        if any(stand_in in step for stand_in in _STAND_INS):
            return {}
        locks = zip(equations, _STAND_INS, strict=False)
        return dict(sorted(locks, key=lambda lock: -len(lock[0])))

    def check_step(self, step: object, index: int, original: str, rewrite: str) -> None:
        original, rewrite = uncontracted(original), uncontracted(rewrite)
        require(not re.search("[\ue000-\uf8ff]", original + rewrite), "unknown_word")
        require(clauses.references(original) == clauses.references(rewrite), "citation")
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
            opening = marks[: [mark.kind for mark in marks].index("L")]
            drawn = any(mark.kind in "sm" for mark in opening)
            require(not place or drawn == plain_steps.draws_on_earlier(original), "direction")
        else:
            require(rewrite == original, "content")


def _check_inference(
    inference: Inference, original: str, rewrite: str, *, may_reorder: bool
) -> list[Mark]:
    said = [*inference.reasons, inference.claim]
    letters = {clause: chr(_PRIVATE_USE + place) for place, clause in enumerate(said)}
    before, after = (_lettered(text, letters) for text in (original, rewrite))
    *facts, claim = (Clause([letters[clause]]) for clause in said)
    marks = clauses.checked_marks(Parts(facts, claim), before, after)
    for mark in marks:
        require(mark.kind in _LINKS and mark.value != "while", "connective")
    for mark, following in pairwise(marks):
        if mark.kind == "L":
            require(_LEAD_INS.issuperset(mark.gap[-1:]), "content", "words before a clause")
            ended = following.kind in ".,;ab" and not following.gap
            require(ended, "content", "words after a clause")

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
