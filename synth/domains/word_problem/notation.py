"""Numbers and equations as each voice writes them."""

import re
from dataclasses import replace
from functools import cache

from synth.domains.word_problem.formal import PERCENT_SLOTS
from synth.domains.word_problem.forms import form, with_holes
from synth.domains.word_problem.quantities import MONEY
from synth.domains.word_problem.relations import KINDS
from synth.domains.word_problem.story import Operand, Step, Story
from synth.formulas.numerals import Exact, decimal
from synth.formulas.printing import KEYBOARD, LATEX, TYPESET, Style, written
from synth.formulas.tree import number

_DONE_FIRST = re.compile(r"\(.*\)|^\w+ [*/] \w+(?= [-+])")
_STYLES = {"plain": TYPESET, "numbered": TYPESET, "latex": LATEX, "chat": LATEX}


def amount(value: Exact, money: bool) -> str:
    whole, cents = divmod(value.numerator * 100 // value.denominator, 100)
    digits = f"{whole:,}" + (f".{cents:02}" if cents else "")
    return f"${digits}" if money else digits


def equation(
    story: Story, step: Step, voice: str, percent_sign: bool, in_stages: bool = False
) -> str:
    """`in_stages` also shows where the first of two operations leads."""
    style, slots = _STYLES.get(voice, KEYBOARD), step.reading.quantities
    money = story.quantities[step.quantity].facet in MONEY

    def shown(slot: str, value: Exact) -> str:
        if slot == "part":
            text = written(number(value), style)
            return f"({text})" if slot in form(step.written).divisors and "/" in text else text
        if slot in PERCENT_SLOTS:
            return f"{value * 100}%" if percent_sign and slot == "percent" else decimal(value)
        if slot in slots:
            return amount(value, story.quantities[slots[slot]].facet in MONEY)
        return amount(value, money and slot == "gap")

    operands = {slot: shown(slot, operand.value) for slot, operand in step.operands.items()}
    sides = [_template(step.written, style).format_map(operands)]
    if in_stages and (stage := _halfway(step)):
        operands["reached"] = amount(stage[1], money)
        sides.append(_template(stage[0], style).format_map(operands))
    text = " = ".join([*sides, amount(step.value, money)])
    if voice in ("latex", "chat"):
        return r"\(" + text.replace("$", r"\$").replace("%", r"\%").replace(",", "{,}") + r"\)"
    return text


def undone(step: Step) -> Step:
    """The calculation that leads from a sound step's result back to one of its inputs."""
    forms = KINDS[step.reading.kind].forms
    target = next(slot for slot in forms if slot != step.target)
    known = {**step.operands, step.target: Operand(step.value)}
    operands = {slot: known[slot] for slot in form(forms[target]).slots}
    return replace(
        step, target=target, written=forms[target], operands=operands, value=known[target].value
    )


def _halfway(step: Step) -> tuple[str, Exact] | None:
    """What is left to do after a first product or bracket, and the whole number that it gives."""
    if not (first := _DONE_FIRST.search(step.written)):
        return None
    value = form(first[0]).value({slot: own.value for slot, own in step.operands.items()})
    return (step.written.replace(first[0], "reached"), value) if value.denominator == 1 else None


@cache
def _template(calculation: str, style: Style) -> str:
    return with_holes(written(form(calculation).tree, style))
