"""A step that arrives at a formula, in SMT-LIB and in English."""

from dataclasses import dataclass, field

from synth.domains import parts
from synth.domains.maths.expressions import STYLES, Expr, term, written
from synth.domains.parts import Account
from synth.wording.english import capitalised, gerund
from synth.wording.phrasebook import Slot, Speaker

# The expression that a problem asks about. The text never names it.
VALUE = "value"

# A formula keeps its case, so a phrasing that opens with the action asks for the capital.
_ACTION = "action doing Action Doing"
SLOTS = {
    "step": Slot("result", _ACTION),
    "step.restated": Slot("before result", _ACTION),
    "step.chain": Slot("chain", _ACTION),
    "step.aside": Slot("aside result", _ACTION),
    "answer": Slot("answer"),
}


@dataclass(slots=True)
class Step:
    """`result` is a relation, or else the new form of the expression called `name`.

    `operands` fill the phrase for `action`. `aside` is a calculation shown on the way.
    """

    rule: str
    action: str
    result: Expr
    premises: list[int]
    steps: list[int]
    before: Expr | None = None
    name: str | None = None
    operands: dict[str, Expr] = field(default_factory=dict)
    aside: Expr | None = None
    check: str = "follows"
    # Only in a last step. `concludes` is its claim, where that says more than `result`.
    answer: Expr | None = None
    concludes: Expr | None = None


def claimed(step: Step) -> parts.Step:
    said = term(step.concludes or step.result)
    return parts.Step(
        step.rule,
        f"(= {step.name} {said})" if step.name else said,
        uses_premises=step.premises,
        uses_steps=step.steps,
        check=step.check,
        answer=None if step.answer is None else written(step.answer),
        data=step,
    )


def shown(expr: Expr, speaker: Speaker) -> str:
    style = STYLES[speaker.voice]
    return rf"\({written(expr, style)}\)" if style.latex else written(expr, style)


def stated(name: str | None, expr: Expr, speaker: Speaker) -> str:
    """As a clause: a relation, or else that the expression called `name` is this one."""
    if name == VALUE:
        return f"the expression equals {shown(expr, speaker)}"
    return shown(("=", name, expr) if name else expr, speaker)


def account(problem: object, step: Step, speaker: Speaker) -> Account:
    claim = stated(step.name, step.concludes or step.result, speaker)
    if step.aside:
        return Account(claim, working=shown(step.aside, speaker))
    return Account(claim, move=gerund(word_action(step, speaker)))


def word_action(step: Step, speaker: Speaker) -> str:
    operands = {
        # Text, such as "equation (2)", is longer than any letter.
        name: value if isinstance(value, str) and len(value) > 1 else shown(value, speaker)
        for name, value in step.operands.items()
    }
    return speaker.say(f"action.{step.action}", **operands)


def word_step(step: Step, speaker: Speaker) -> str:
    action = word_action(step, speaker)
    named = () if step.name in (None, VALUE) else (step.name,)
    values = {
        "action": action,
        "doing": gerund(action),
        "Action": capitalised(action),
        "Doing": capitalised(gerund(action)),
        "result": shown(("=", *named, step.result), speaker),
    }
    as_chain, restates = speaker.chance(0.35), speaker.chance(0.2)
    if step.aside and step.aside[-1] == step.result:
        slot, values["chain"] = "step.chain", shown(("=", *named, *step.aside[1:]), speaker)
    elif step.name and as_chain and not (step.aside and step.aside[3:]):
        slot, values["chain"] = (
            "step.chain",
            shown(("=", *named, step.before, step.result), speaker),
        )
    elif step.aside:
        slot, values["aside"] = "step.aside", shown(step.aside, speaker)
    elif restates and step.before and "equation" not in step.operands:
        slot, values["before"] = "step.restated", shown(step.before, speaker)
    else:
        slot = "step"
    text = speaker.say(slot, **values)
    if step.answer is not None:
        text += " " + speaker.say("answer", answer=written(step.answer, STYLES[speaker.voice]))
    return text
