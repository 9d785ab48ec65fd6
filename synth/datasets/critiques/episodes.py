"""The critique of an agent's turn. As in `writer.py`, the twin that is believed decides it."""

import json
from itertools import takewhile

from synth.core.chains import Chain, Pair
from synth.datasets.critiques.grounds import Grounds, schema_line
from synth.datasets.critiques.sentences import Sayer, critique_text
from synth.scoring.scorers.prompts import verdict_question
from synth.solutions.answers.steps import split_sentences
from synth.verifiers.transcripts import read_turn


class EpisodeWriter:
    """Both verdicts cite the same grounds: those of either twin's turn."""

    def __init__(self, pair: Pair, judged: Chain, believed: Chain, fault: str, seed: int) -> None:
        self._pair, self._judged, self._believed = pair, judged, believed
        self._fault, self._say = fault, Sayer(seed).say

    def r_prm(self, step: int) -> str:
        say, judged = self._say, self._judged
        recap = say("agent.before", move=_move(judged, step - 1)) if step else say("agent.first")
        parts = {
            "Previous steps": [recap],
            "Current step": [say("agent.current", move=_move(judged, step))],
            "Data source": self._grounds(step),
            "Consistency": [self._expected(step)],
            "Calculation": [*self._schema(step), *self._verdict(step)],
        }
        verdict = "Yes" if self._agrees else "No"
        return critique_text(parts.items(), f"{verdict_question()} {verdict}")

    def gprm(self, step: int, visible: int) -> str:
        say, judged = self._say, self._judged
        ahead = say("later.unseen")
        if step + 1 < visible:
            ahead = say("agent.next", move=_move(judged, step + 1))
        parts = {
            "Look-back": self._grounds(step),
            "Look-ahead": [ahead],
            "Self-check": [*self._schema(step), self._expected(step), *self._verdict(step)],
            "Goal alignment": [say("agent.serves" if self._agrees else "agent.fails")],
        }
        return critique_text(parts.items(), "[CORRECT]" if self._agrees else "[INCORRECT]")

    def critic(self) -> str:
        """Of the whole episode, up to its first error. A source is quoted only once."""
        judged, error = self._judged, self._judged.first_error
        parts, known = [], list[object]()
        for step in range(len(judged.completions) if error < 0 else error + 1):
            lines = self._grounds_of(step).lines()
            is_parting = step == self._pair.corrupted.first_error
            sentences = [
                self._say(slot, **values)
                for slot, values in lines
                if is_parting or (slot, values) not in known
            ]
            known += lines
            if is_parting:
                sentences += [*self._schema(step), self._expected(step), *self._verdict(step)]
            else:
                sentences.append(self._say("agent.sound", move=_move(judged, step)))
            parts.append((f"Paragraph {step}", sentences))
        closing = self._say("solution.sound" if error < 0 else "solution.wrong")
        return critique_text(parts, rf"{closing} \boxed{{{error}}}")

    @property
    def _agrees(self) -> bool:
        return self._judged is self._believed

    def _grounds_of(self, step: int) -> Grounds:
        pair = self._pair
        is_parting = step == pair.corrupted.first_error
        return Grounds([pair.correct, pair.corrupted] if is_parting else [self._judged], step)

    def _grounds(self, step: int) -> list[str]:
        lines = self._grounds_of(step).lines()
        return [self._say(slot, **values) for slot, values in lines] or [self._say("agent.above")]

    def _schema(self, step: int) -> list[str]:
        if not (tool := read_turn(self._judged.completions[step]).tool):
            return []
        slot, values = schema_line(self._judged, tool)
        return [self._say(slot, **values)]

    def _expected(self, step: int) -> str:
        return self._say("agent.expected", move=_move(self._believed, step, self._shared(step)))

    def _verdict(self, step: int) -> list[str]:
        move = _move(self._judged, step, self._shared(step))
        if self._agrees:
            return [self._say("agent.agrees", move=move), self._say("agent.no_fault")]
        fault = [self._say("fault", fault=self._fault)] if self._fault else []
        return [self._say("agent.differs", move=move), *fault]

    def _shared(self, step: int) -> int:
        """How many sentences the twins' turns open with alike, while each keeps something."""
        right, wrong = (_sentences(own, step) for own in (self._pair.correct, self._pair.corrupted))
        alike = len([*takewhile(bool, map(str.__eq__, right, wrong))])
        turns = (
            read_turn(own.completions[step]) for own in (self._pair.correct, self._pair.corrupted)
        )
        has_calls = all(own.tool for own in turns)
        return alike if has_calls else max(0, min(alike, len(right) - 1, len(wrong) - 1))


def _sentences(chain: Chain, step: int) -> tuple[str, ...]:
    return split_sentences(" ".join(read_turn(chain.completions[step]).text.split()))


def _move(chain: Chain, step: int, start: int = 0) -> str:
    """What the turn does from its sentence `start` on, to follow "it"."""
    turn, words = read_turn(chain.completions[step]), " ".join(_sentences(chain, step)[start:])
    parts = [f'{"goes on to say" if start else "says"} "{words.rstrip(".")}"'] if words else []
    if turn.tool:
        parts.append(f"calls {turn.tool} with {json.dumps(turn.arguments, ensure_ascii=False)}")
    return " and ".join(parts)
