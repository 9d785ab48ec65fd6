"""Tasks in English."""

from fractions import Fraction

from synth.domains.algebra.board import Task
from synth.domains.algebra.formal import excluded
from synth.domains.algebra.terms import sum_expr
from synth.domains.maths import steps
from synth.domains.maths.steps import VALUE, stated
from synth.domains.parts import Given, Names, Values
from synth.domains.wording.phrasebook import Slot, Speaker
from synth.formulas.tree import Relation, Symbol, number

_ACTIONS = {
    **dict.fromkeys(("add", "subtract", "multiply", "divide", "divide_reversing"), "amount"),
    **dict.fromkeys(("expand", "raise", "split_fraction"), "part"),
    **dict.fromkeys(("add_equation", "subtract_equation"), "one other"),
    **dict.fromkeys(("add_multiple", "subtract_multiple"), "one other amount"),
    "gather": "letter",
    "pick_root": "roots condition",
    "isolate": "letter equation",
    "scale": "amount equation",
    "substitute": "known equation",
}
_PLAIN_ACTIONS = """expand_all combine simplify to_one_side factor factor_top cancel zero_product
    solve solve_each read_roots square_root formula discriminant take_root both_signs simplify_root
    reduce evaluate multiply_powers divide_powers"""
_OPTIONAL = {
    **dict.fromkeys(
        ("add_equation", "subtract_equation", "add_multiple", "subtract_multiple"), "letter"
    ),
    "formula": "coefficients",
    "reduce": "amount",
    "multiply_powers": "one other",
}
SLOTS = {
    **steps.SLOTS,
    **{
        f"action.{action}": Slot(_ACTIONS.get(action, ""), _OPTIONAL.get(action, ""))
        for action in (*_ACTIONS, *_PLAIN_ACTIONS.split())
    },
    **dict.fromkeys(
        ("problem.linear", "problem.inequality", "problem.quadratic"), Slot("formula", "letter")
    ),
    **dict.fromkeys(("problem.polynomial", "problem.powers"), Slot("formula")),
    "problem.system": Slot("equations"),
    "problem.system_value": Slot("equations wanted"),
    **dict.fromkeys(("condition", "condition.roots"), Slot("condition")),
}


def word_problem(task: Task, speaker: Speaker) -> str:
    if task.topic != "system":
        formula = speaker.formula(task.lines[0].expr)
        letter = speaker.formula(Symbol(task.asks or "x"))
        sentences = [speaker.say(f"problem.{task.topic}", formula=formula, letter=letter)]
        for name, value in excluded(task).items():
            condition = speaker.formula(Relation(("≠",), (Symbol(name), number(value))))
            sentences.append(speaker.say("condition", condition=condition))
        if task.condition:
            condition = speaker.formula(task.condition.expr)
            sentences.append(speaker.say("condition.roots", condition=condition))
        return " ".join(sentences)
    equations = "".join([f"\n{speaker.formula(line.expr)}" for line in task.lines]) + "\n"
    if len(task.asks) > 1:
        return speaker.say("problem.system", equations=equations).strip()
    wanted = speaker.formula(Symbol(task.asks) if task.asks else sum_expr(task.target))
    text = speaker.say("problem.system_value", equations=equations, wanted=wanted)
    return text.replace(" \n", "\n").replace("\n ", "\n").strip()


def given(task: Task, index: int, speaker: Speaker) -> Given:
    lines = [line.expr for line in task.lines] + ([sum_expr(task.target)] if task.target else [])
    lines += [task.condition.expr] if task.condition else []
    is_asked = not task.asks and index == len(lines) - 1
    return Given(stated(VALUE if is_asked else None, lines[index], speaker))


def case(task: Task, values: Values, claimed: Names, cited: Names, speaker: Speaker) -> list[str]:
    named = [name for name in values if name != VALUE or VALUE in claimed]
    return [stated(name, number(Fraction(values[name])), speaker) for name in named]
