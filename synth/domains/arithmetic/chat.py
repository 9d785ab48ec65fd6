"""What arithmetic says of its own in the voice `chat`: plans and checks."""

from synth.domains.arithmetic.evaluation import RULES
from synth.domains.arithmetic.problem import Exercise
from synth.domains.maths import chat
from synth.domains.maths.steps import VALUE, Step
from synth.domains.paragraphs import Chat
from synth.domains.wording.english import listed
from synth.domains.wording.manners import Manner
from synth.domains.wording.phrasebook import Slot, Speaker
from synth.formulas.tree import Formula, Operation, Operator, Symbol, equation, letters, operation

_INVERSES: dict[str, Operator] = {"add": "-", "subtract": "+", "multiply": "÷", "divide": "*"}
CHAT_SLOTS = {
    **chat.slots(RULES),
    "chat.plan": Slot("", "expression"),
    "chat.plan.parts": Slot("", "names"),
    **{f"chat.action.{rule}": Slot("", "left right") for rule in RULES},
    "chat.order": Slot(""),
    "chat.check": Slot("shown"),
}


def _plan(exercise: Exercise, is_alone: bool, speaker: Speaker) -> str:
    if names := [speaker.formula(Symbol(name)) for name in exercise.parts if name != VALUE]:
        text = speaker.say("chat.plan.parts", names=listed(names))
    else:
        text = speaker.say("chat.plan", expression=speaker.formula(exercise.parts[VALUE]))
    return f"{text} {speaker.say('chat.order')}" if is_alone else text


def _wanted(exercise: Exercise, speaker: Speaker) -> str:
    return speaker.pick(("the value of the expression", "the result"))


def _operands(move: Step) -> tuple[Formula, ...]:
    due = move.aside.operands[0] if move.aside else None
    assert isinstance(due, Operation)
    return due.operands


def _action(move: Step, speaker: Speaker) -> str:
    left, right = map(speaker.formula, _operands(move))
    return speaker.say(f"chat.action.{move.rule}", left=left, right=right)


def _can_check(move: Step) -> bool:
    """One that takes a named part would need that part cited again."""
    return move.rule in _INVERSES and move.aside is not None and not letters(move.aside)


def _check(move: Step, manner: Manner, speaker: Speaker) -> str:
    assert move.aside
    (left, right), result = _operands(move), move.aside.operands[-1]
    undone = equation(operation(_INVERSES[move.rule], result, right), left)
    return speaker.say("chat.check", shown=manner.shown(speaker.formula(undone)))


CHAT = Chat(
    chat.Narrator(_plan, _check, _wanted, _action).word, _can_check, usual_moves=8, rewrites=True
)
