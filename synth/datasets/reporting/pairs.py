"""What is shown of one pair: changed words, citations, and why its wrong step fails."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from synth.core.chains import Chain, Pair
from synth.core.positions import third
from synth.datasets.critiques.facts import facts_of, fault_of
from synth.domains.wording.english import listed
from synth.verifiers.rows import UNLABELLED

_WORD = re.compile(r"\s+|\d+(?:[.,]\d+)*|\w+|.")
_PROVED = {
    "contradicted": "The problem and the earlier steps refute its claim.",
    "unsupported": "The problem and the earlier steps do not show its claim.",
}
_STRUCTURAL = "Its citations show the fault, although its claim may be true."
_NOT_EQUIVALENT = "It does not have the same solutions as what it rewrites."
_DECIDED = "The premises do decide the question."

# A stretch of text, and whether the other chain has other words there.
Run = tuple[str, bool]


class Line(NamedTuple):
    correct: list[Run]
    corrupted: list[Run]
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
            if status == UNLABELLED or (not status and correct.first_error is None):
                yield Line([(right, False)], [(wrong, False)], UNLABELLED)
            else:
                yield Line(*compared(right, wrong), status)

    @property
    def why(self) -> str:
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


def citations(chain: Chain) -> list[Citation]:
    return [Citation(step, n) for step, own in enumerate(chain.formal.uses_steps) for n in own]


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
