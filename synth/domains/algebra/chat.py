"""What algebra says of its own in the voice `chat`: plans, checks and lines of working."""

from typing import get_args

from synth.domains.algebra.board import Task, Topic
from synth.domains.algebra.moves import MOVES, RULES
from synth.domains.algebra.terms import sum_expr
from synth.domains.maths import chat
from synth.domains.maths.steps import Step
from synth.domains.paragraphs import Chat
from synth.domains.wording.english import listed
from synth.domains.wording.manners import Manner
from synth.domains.wording.phrasebook import Slot, Speaker
from synth.formulas.tree import (
    Formula,
    Number,
    Operator,
    Relation,
    Symbol,
    equation,
    nodes,
    number,
    operation,
    rewritten,
)
from synth.formulas.values import evaluate

_BOTH_SIDES: dict[str, Operator] = {"add": "+", "subtract": "-"}
_BOTH_SIDES |= {"divide": "/", "divide_reversing": "/"}
_UNDONE = ("add", "subtract")
_TEST_VALUE, _LARGEST_TEST_RESULT = 2, 500
CHAT_SLOTS = {
    **chat.slots(RULES),
    **{f"chat.plan.{topic}": Slot("", "formula letter") for topic in get_args(Topic)},
    "chat.outline": Slot("titles | list"),
    **{f"chat.check.{action}": Slot("shown", "amount") for action in (*_UNDONE, "divide")},
    "chat.check.factor": Slot("shown"),
    "chat.check.value": Slot("number before after"),
}


def _plan(task: Task, is_alone: bool, speaker: Speaker) -> str:
    letter = speaker.formula(Symbol(task.asks[-1:] or "x"))
    formula = speaker.formula(task.lines[0].expr)
    text = speaker.say(f"chat.plan.{task.topic}", formula=formula, letter=letter)
    rules = dict.fromkeys([MOVES[entry.split()[0]].rule for entry in task.plan])
    if not is_alone or len(rules) < 2:
        return text
    titles = [speaker.say(f"chat.title.{rule}") for rule in rules]
    bullets = "".join([f"\n- {title.capitalize()}." for title in titles])
    return f"{text} {speaker.say('chat.outline', titles=listed(titles), list=bullets)}"


def _wanted(task: Task, speaker: Speaker) -> str:
    if task.target or (len(task.asks) == 1 and task.topic in ("linear", "system")):
        asked = sum_expr(task.target) if task.target else Symbol(task.asks)
        return f"the value of {speaker.formula(asked)}"
    return "the solution" if task.asks else "the simplified expression"


def _working(move: Step) -> Formula | None:
    """The operation written out on both sides, under the sign that the move arrives at."""
    before, result, amount = move.before, move.result, move.operands.get("amount")
    if not (isinstance(before, Relation) and isinstance(result, Relation)):
        return None
    if move.action not in _BOTH_SIDES or amount is None or isinstance(amount, str):
        return None
    sides = [operation(_BOTH_SIDES[move.action], side, amount) for side in before.operands]
    is_its_own_working = move.action in _UNDONE and _size(result) == _size(before)
    return None if is_its_own_working else Relation(result.signs, tuple(sides))


def _size(line: Formula) -> int:
    return sum([isinstance(node, Number | Symbol) for node in nodes(line)])


def _tested(expr: Formula) -> Formula:
    value = operation("()", number(_TEST_VALUE))
    return rewritten(expr, lambda node: value if isinstance(node, Symbol) else node)


def _can_check(move: Step) -> bool:
    if not move.name:
        return move.action in (*_UNDONE, "factor", "divide")
    values = [evaluate(_tested(own)) for own in (move.before, move.result) if own]
    return len(values) == 2 and all(
        isinstance(value, int) and -_LARGEST_TEST_RESULT < value < _LARGEST_TEST_RESULT
        for value in values
    )


def _check(move: Step, manner: Manner, speaker: Speaker) -> str:
    before, result = move.before, move.result
    assert before is not None
    if move.name:
        tested = [_tested(own) for own in (before, result)]
        old, new = (speaker.formula(equation(own, number(evaluate(own) or 0))) for own in tested)
        return speaker.say("chat.check.value", number=str(_TEST_VALUE), before=old, after=new)
    assert isinstance(before, Relation) and isinstance(result, Relation)
    if move.action == "factor":
        expanded = equation(result.operands[0], before.operands[0])
        return speaker.say("chat.check.factor", shown=manner.shown(speaker.formula(expanded)))
    amount, shown = speaker.formula(move.operands["amount"]), manner.shown(speaker.formula(before))
    return speaker.say(f"chat.check.{move.action}", amount=amount, shown=shown)


CHAT = Chat(
    chat.Narrator(_plan, _check, _wanted, working=_working).word,
    _can_check,
    usual_moves=6,
    rewrites=True,
)
