"""A step that arrives at a formula, in SMT-LIB and in English."""

from dataclasses import dataclass, field
from typing import Annotated

from synth.domains import parts
from synth.domains.maths.stored import IN_A_TRACE, Stored
from synth.domains.parts import Account
from synth.domains.wording.english import capitalised, gerund
from synth.domains.wording.phrasebook import VOICE_STYLES, Slot, Speaker
from synth.formulas.printing import written
from synth.formulas.smt import term
from synth.formulas.tree import Formula, Relation, Symbol, equation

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
    result: Stored
    premises: list[int]
    steps: list[int]
    before: Stored | None = None
    name: str | None = None
    operands: dict[str, Annotated[Formula | str, IN_A_TRACE]] = field(default_factory=dict)
    aside: Annotated[Relation, IN_A_TRACE] | None = None
    check: str = "follows"
    # Only in a last step. `concludes` is its claim, where that says more than `result`.
    answer: Stored | None = None
    concludes: Stored | None = None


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


def stated(name: str | None, expr: Formula, speaker: Speaker) -> str:
    """As a clause: a relation, or else that the expression called `name` is this one."""
    if name == VALUE:
        return f"the expression equals {speaker.formula(expr)}"
    return speaker.formula(equation(Symbol(name), expr) if name else expr)


def account(problem: object, step: Step, speaker: Speaker) -> Account:
    claim = stated(step.name, step.concludes or step.result, speaker)
    if step.aside:
        return Account(claim, working=speaker.formula(step.aside))
    return Account(claim, move=gerund(word_action(step, speaker)))


def word_action(step: Step, speaker: Speaker) -> str:
    operands = {
        name: value if isinstance(value, str) else speaker.formula(value)
        for name, value in step.operands.items()
    }
    return speaker.say(f"action.{step.action}", **operands)


def word_step(step: Step, speaker: Speaker) -> str:
    action = word_action(step, speaker)
    named = [Symbol(step.name)] if step.name and step.name != VALUE else []
    aside = step.aside.operands if step.aside else ()
    values = {
        "action": action,
        "doing": gerund(action),
        "Action": capitalised(action),
        "Doing": capitalised(gerund(action)),
        "result": speaker.formula(equation(*named, step.result) if named else step.result),
    }
    as_chain, restates = speaker.chance(0.35), speaker.chance(0.2)
    if aside and aside[-1] == step.result:
        slot, values["chain"] = "step.chain", speaker.formula(equation(*named, *aside))
    elif step.name and step.before and as_chain and len(aside) < 3:
        chain = equation(*named, step.before, step.result)
        slot, values["chain"] = "step.chain", speaker.formula(chain)
    elif step.aside:
        slot, values["aside"] = "step.aside", speaker.formula(step.aside)
    elif restates and step.before and "equation" not in step.operands:
        slot, values["before"] = "step.restated", speaker.formula(step.before)
    else:
        slot = "step"
    text = speaker.say(slot, **values)
    if step.answer is not None:
        text += " " + speaker.say(
            "answer", answer=written(step.answer, VOICE_STYLES[speaker.voice])
        )
    return text
