"""A row and its steps in English. The file's text is filled in last, and is never a template."""

import re
from functools import cache
from random import Random

from synth.core.config import SENTENCE_VOICES
from synth.domains.logic import wording as logic
from synth.domains.wording.english import capitalised, listed, sentence_case
from synth.domains.wording.phrasebook import Phrasebook, Slot, Speaker
from synth.solutions.arguments.phrases import Phrases
from synth.solutions.arguments.proofs import Literal, Step
from synth.solutions.arguments.rows import Row
from synth.templates import BUILT_IN

RESTATE_RATE = 0.35
_SLOTS = {
    **logic.SLOTS,
    "alone.cite": Slot("ref claim"),
    "alone.both": Slot("ref rule claim"),
    "step.bare": Slot("facts claim"),
    "open.bare": Slot("facts claim"),
}
# A private character holds the place of each value. The first group shows that a sentence opens.
_HOLE = re.compile("(^|[.?] )?([\ue000-\ue003])")


class Wording:
    """The style is drawn once, so both chains word the same step alike."""

    def __init__(self, row: Row, phrases: Phrases, goal: Literal, rng: Random) -> None:
        self._row, self._goal, self._phrases = row, goal, phrases
        self.voice, self.seed = rng.choice(SENTENCE_VOICES), rng.getrandbits(48)

    def problem(self) -> str:
        premises = enumerate(self._row.premises, start=1)
        lines = [f"{n}. {said.sentence or said.text}{said.note}" for n, said in premises]
        asked = self._phrases.clause(self._row.conclusion)
        question = self._filled(self._speaker(0), "question", statement=asked)
        return "\n".join(["Premises:", *lines, "", question + self._row.conclusion.note])

    def step(self, step: Step, index: int, answer: str | None) -> str:
        """`answer` is given for the last step."""
        speaker, premises = self._speaker(1 + index), step.rule.premises if step.rule else ()
        values = {"claim": self._phrases.literal(step.claim or self._goal)}
        if step.facts:
            values["facts"] = listed([self._phrases.literal(fact) for fact in step.facts])
        restates = speaker.chance(RESTATE_RATE) and len(premises) == 1
        if premises:
            first, *others = [str(place + 1) for place in premises]
            values["ref"] = f"premise {first}"
            if others:
                values["ref"] += f" along with premise{'s' * (len(others) > 1)} {listed(others)}"
        if restates:
            values["rule"] = self._phrases.clause(self._row.premises[premises[0]])
        kind = "open" if not step.claim else "step" if step.facts else "alone"
        form = "both" if restates else "cite" if premises else "bare"
        text = self._filled(speaker, f"{kind}.{form}", **values)
        if answer:
            text += " " + speaker.say("answer", answer=answer.lower())
        return f"Step {index + 1}: {text}" if self.voice == "numbered" else text

    def _speaker(self, place: int) -> Speaker:
        return Speaker(_phrasebook(), self.voice, self.seed + place)

    def _filled(self, speaker: Speaker, slot: str, **values: str) -> str:
        holes = {name: chr(0xE000 + place) for place, name in enumerate(values)}
        in_words = all(said.sentence for said in self._row.statements)

        def fill(hole: re.Match[str]) -> str:
            name, text = list(values.items())[ord(hole[2]) - 0xE000]
            opens = hole[1] is not None and (in_words or name == "ref")
            return (hole[1] or "") + (capitalised(text) if opens else text)

        return _HOLE.sub(fill, sentence_case(speaker.say(slot, **holes)))


@cache
def _phrasebook() -> Phrasebook:
    files = ("logic/problem.j2", "logic/steps.j2", "source/arguments.j2")
    return Phrasebook([BUILT_IN / file for file in files], _SLOTS, reserved=False)
