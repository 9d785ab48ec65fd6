"""Numbers and equations as each voice writes them."""

from functools import cache

from synth.domains.word_problem.formal import PERCENT_SLOTS
from synth.domains.word_problem.forms import form, with_holes
from synth.domains.word_problem.quantities import MONEY
from synth.domains.word_problem.story import Step, Story
from synth.formulas.numerals import Exact, decimal
from synth.formulas.printing import KEYBOARD, LATEX, TYPESET, Style, written
from synth.formulas.tree import number

_STYLES = {"plain": TYPESET, "numbered": TYPESET, "latex": LATEX}


def amount(value: Exact, money: bool) -> str:
    whole, cents = divmod(value.numerator * 100 // value.denominator, 100)
    digits = f"{whole:,}" + (f".{cents:02}" if cents else "")
    return f"${digits}" if money else digits


def equation(story: Story, step: Step, voice: str, percent_sign: bool) -> str:
    style, slots = _STYLES.get(voice, KEYBOARD), step.reading.quantities
    money = story.quantities[step.quantity].facet in MONEY

    def shown(slot: str, value: Exact) -> str:
        if slot == "part":
            text = written(number(value), style)
            return f"({text})" if slot in form(step.written).divisors else text
        if slot in PERCENT_SLOTS:
            return f"{value * 100}%" if percent_sign and slot == "percent" else decimal(value)
        if slot in slots:
            return amount(value, story.quantities[slots[slot]].facet in MONEY)
        return amount(value, money and slot == "gap")

    operands = {slot: shown(slot, operand.value) for slot, operand in step.operands.items()}
    text = f"{_template(step.written, style).format_map(operands)} = {amount(step.value, money)}"
    if voice == "latex":
        return r"\(" + text.replace("$", r"\$").replace("%", r"\%").replace(",", "{,}") + r"\)"
    return text


@cache
def _template(calculation: str, style: Style) -> str:
    return with_holes(written(form(calculation).tree, style))
