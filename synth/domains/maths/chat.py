"""Paragraphs of moves that arrive at formulas, as a chat model writes them."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from synth.domains.maths.steps import VALUE, Step, word_action
from synth.domains.paragraphs import Paragraph
from synth.domains.wording.english import gerund, orders
from synth.domains.wording.manners import MANNERS, Manner, each_worded, tidied
from synth.domains.wording.phrasebook import Slot, Speaker
from synth.formulas.printing import LATEX, written
from synth.formulas.tree import Formula, Symbol, equation

_ACTION = "action doing"
_EXPLAINED_RATE, _RESTATED_RATE, _WORKING_RATE = 0.12, 0.5, 0.35


def slots(rules: Iterable[str]) -> dict[str, Slot]:
    return {
        **dict.fromkeys(("chat.first", "chat.next", "chat.last"), Slot("shown", _ACTION)),
        "chat.headed": Slot("shown", _ACTION),
        **dict.fromkeys(("chat.start", "chat.simplified", "chat.becomes"), Slot("shown")),
        "chat.answer": Slot("answer", "wanted"),
        **{f"chat.{part}.{rule}": Slot("") for part in ("title", "explain") for rule in rules},
    }


class Narrator(NamedTuple):
    """What a domain says of its own: its plan, a check, and its name for what is asked.

    `working` is a line that a move may show before its result.
    """

    plan: Callable[[Any, bool, Speaker], str]
    check: Callable[[Step, Manner, Speaker], str]
    wanted: Callable[[Any, Speaker], str]
    action: Callable[[Step, Speaker], str] = word_action
    working: Callable[[Step], Formula | None] = lambda move: None

    def word(self, task: Any, paragraph: Paragraph[Step], speaker: Speaker) -> str:
        manner, moves = MANNERS[paragraph.manner], paragraph.moves
        match paragraph.role:
            case "plan":
                return manner.finished(self.plan(task, True, speaker))
            case "check":
                return manner.finished(tidied(self.check(moves[0], manner, speaker)))
            case "explain":
                return speaker.say(f"chat.explain.{paragraph.rule}")

        def word_move(place: int, move: Step) -> str:
            return self._move(paragraph, place, speaker)

        opening = self.plan(task, False, speaker) if speaker.step == 0 else ""
        passages = [*each_worded(moves, speaker, word_move)]
        rules = dict.fromkeys([move.rule for move in moves])
        title = orders([speaker.say(f"chat.title.{rule}") for rule in rules])
        closing = ""
        if (answer := moves[-1].answer) is not None:
            wanted = self.wanted(task, speaker)
            closing = speaker.say("chat.answer", answer=written(answer, LATEX), wanted=wanted)
        return manner.finished(
            opening, manner.paragraph(paragraph.number, title, passages), closing
        )

    def _move(self, paragraph: Paragraph[Step], place: int, speaker: Speaker) -> str:
        manner, move = MANNERS[paragraph.manner], paragraph.moves[place]
        is_first, later = paragraph.number == 1 and not place, paragraph.moves[place + 1 :]
        explains, restates, shows_working = (
            speaker.chance(rate) for rate in (_EXPLAINED_RATE, _RESTATED_RATE, _WORKING_RATE)
        )

        def say(slot: str, formula: Formula, **values: str) -> str:
            return speaker.say(slot, shown=manner.shown(speaker.formula(formula)), **values)

        text = ""
        if is_first and restates and move.before and not (move.name or "equation" in move.operands):
            text += say("chat.start", move.before)
        # A step of its own may just have explained the paragraph's first rule.
        if explains and place:
            text += speaker.say(f"chat.explain.{move.rule}") + " "
        slot = "chat.first" if is_first else "chat.next" if move.answer is None else "chat.last"
        slot = "chat.headed" if manner.heading and not place else slot
        action = self.action(move, speaker)
        first, *rest = _lines(move, is_left=not later or later[0].name != move.name)
        if shows_working and (working := self.working(move)):
            first, rest = working, [first]
        text += say(slot, first, action=action, doing=gerund(action))
        return text + "".join(
            [say("chat.becomes" if move.aside else "chat.simplified", line) for line in rest]
        )


def _lines(move: Step, is_left: bool) -> list[Formula]:
    """What a move shows. An expression stands alone only where the paragraph leaves it.

    There it is a claim. Anywhere else it would not be an equation, and so would go unproved.
    """
    named = [Symbol(move.name)] if move.name and move.name != VALUE else []
    if move.aside and move.aside.operands[-1] == move.result:
        return [equation(*named, *move.aside.operands)]
    if move.aside:
        result = equation(*named, move.result) if named else move.result
        return [move.aside, result] if is_left else [move.aside]
    return [equation(move.before, move.result) if move.name and move.before else move.result]
