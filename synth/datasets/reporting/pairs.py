"""What is shown of one pair: changed words, citations, and why its wrong step fails."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from synth.core.chains import Chain, Pair
from synth.core.positions import third
from synth.datasets.critiques.facts import facts_of, fault_of
from synth.domains.wording.english import listed
from synth.verifiers.formal import Rejected
from synth.verifiers.rows import UNLABELLED
from synth.verifiers.transcripts import sections

_WORD = re.compile(r"\s+|\d+(?:[.,]\d+)*|\w+|.")
_PROVED = {
    "contradicted": "The problem and the earlier steps refute its claim.",
    "unsupported": "The problem and the earlier steps do not show its claim.",
}
_PROVED_OF_A_TURN = {
    "contradicted": "The rules, the request and what the agent had seen speak against it.",
    "unsupported": "Nothing that the agent had been told or shown supports it.",
}
_STRUCTURAL = "Its citations show the fault, although its claim may be true."
_NOT_EQUIVALENT = "It does not have the same solutions as what it rewrites."
_DECIDED = "The premises do decide the question."

# A stretch of text, and whether the other chain has other words there.
Run = tuple[str, bool]


class Part(NamedTuple):
    """A step, or in an agent's episode one of its messages or calls."""

    runs: list[Run]
    role: str = ""
    name: str | None = None


class Line(NamedTuple):
    correct: list[Part]
    corrupted: list[Part]
    status: str


class Citation(NamedTuple):
    step: int
    cited: int


@dataclass(frozen=True)
class Shown:
    pair: Pair

    @property
    def position(self) -> str:
        return third(self.pair.corrupted.first_error, len(self.pair.corrupted.completions))

    @property
    def lines(self) -> Iterator[Line]:
        correct, corrupted = self.pair.correct, self.pair.corrupted
        for right, wrong, status in zip_longest(
            correct.completions, corrupted.completions, corrupted.step_status, fillvalue=""
        ):
            ours, theirs = parts(right, correct), parts(wrong, corrupted)
            if status == UNLABELLED or (not status and correct.first_error is None):
                yield Line(ours, theirs, UNLABELLED)
            else:
                yield Line(_marked(ours, theirs, 0), _marked(theirs, ours, 1), status)

    @property
    def why(self) -> str:
        if (wrong := self.pair.corrupted).messages is not None:
            opening = f"Step {wrong.first_error + 1} {fault_of(wrong) or 'is wrong'}."
            return f"{opening} {_PROVED_OF_A_TURN[str(wrong.error_kind)]}"
        chain, (sound, facts) = self.pair.corrupted, facts_of(self.pair.labelled())
        error, fault = chain.first_error, fault_of(chain)
        opening, claim = f"Step {error + 1} {fault or 'is wrong'}.", facts.steps[error].claim
        if clauses := facts.case(error):
            case = f"The problem allows a case in which {listed(clauses)}"
            return f"{opening} {case}, and there it is false that {claim}."
        if chain.formal.checks[error] == "undetermined":
            return f"{opening} {_DECIDED}"
        if chain.error_kind == "structural":
            return f"{opening} {_STRUCTURAL}"
        rewrites = chain.formal.checks[error] == "equivalent"
        verdict = _NOT_EQUIVALENT if rewrites else _PROVED[str(chain.error_kind)]
        if not fault or self.pair.correct.formal.checks[error] == "undetermined":
            return f"{opening} {verdict}"
        contrast = f"where the sound step finds that {sound.steps[error].claim}"
        return f"{opening} It claims that {claim}, {contrast}. {verdict}"


def parts(text: str, chain: Chain) -> list[Part]:
    """Of the chain's prompt, or of one of its steps."""
    if chain.messages is None:
        return [Part([(text, False)])]
    try:
        return [Part([(own, False)], role, name) for role, name, own in sections(text)]
    except Rejected:
        return [Part([(text, False)])]


def _marked(ours: list[Part], theirs: list[Part], side: int) -> list[Part]:
    """Each part is compared with the twin's part of the same role."""
    other = {part.role: part.runs[0][0] for part in theirs}

    def runs(part: Part) -> list[Run]:
        texts = part.runs[0][0], other.get(part.role, "")
        return compared(texts[side], texts[1 - side])[side]

    return [part._replace(runs=runs(part)) for part in ours]


def outcome(chain: Chain) -> str:
    """What the labels of a chain without a twin say of it."""
    if chain.first_error is not None:
        return "sound" if chain.first_error < 0 else "first error found"
    return "some error found" if False in chain.labels else "undecided"


def citations(chain: Chain) -> list[Citation]:
    return [Citation(step, n) for step, own in enumerate(chain.formal.uses_steps) for n in own]


@lru_cache(maxsize=4)
def compared(left: str, right: str) -> tuple[list[Run], list[Run]]:
    ours, theirs = _WORD.findall(left), _WORD.findall(right)
    runs: tuple[list[Run], list[Run]] = [], []
    for tag, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        for side, words in zip(runs, (ours[a:b], theirs[c:d]), strict=True):
            text = "".join(words)
            # A space between two changes joins them.
            changed = tag != "equal" or (text.isspace() and bool(side))
            if side and side[-1][1] == changed:
                text = side.pop()[0] + text
            side += [(text, changed)] * bool(text)
    return runs
