"""Numbers and equations as each voice writes them."""

from synth.domains.word_problem.forms import Number, form
from synth.domains.word_problem.quantities import MONEY
from synth.domains.word_problem.story import Step, Story

_SIGNS = {
    "plain": {"*": "×", "/": "÷"},
    "numbered": {"*": "×", "/": "÷"},
    "latex": {"*": r"\times", "/": r"\div"},
}


def decimal(value: Number) -> str:
    """Exact for what stories hold: whole numbers and hundredths."""
    whole, cents = divmod(int(value * 100), 100)
    return f"{whole}.{cents:02}".rstrip("0") if cents else str(whole)


def amount(value: Number, money: bool) -> str:
    whole, cents = divmod(value.numerator * 100 // value.denominator, 100)
    digits = f"{whole:,}" + (f".{cents:02}" if cents else "")
    return f"${digits}" if money else digits


def equation(story: Story, step: Step, voice: str, percent_sign: bool) -> str:
    signs, slots = _SIGNS.get(voice, {}), step.reading.quantities
    money = story.quantities[step.quantity].facet in MONEY
    pieces = []
    for token in form(step.written).tokens:
        if token not in step.operands:
            pieces.append(signs.get(token, token))
            continue
        value = step.operands[token].value
        if token == "part":
            text = (
                rf"\frac{{{value.numerator}}}{{{value.denominator}}}"
                if voice == "latex"
                else str(value)
            )
            pieces.append(f"({text})" if token in form(step.written).divisors else text)
        elif token in ("percent", "rise", "fall"):
            pieces.append(
                f"{value * 100}%" if percent_sign and token == "percent" else decimal(value)
            )
        elif token in slots:
            pieces.append(amount(value, story.quantities[slots[token]].facet in MONEY))
        else:
            pieces.append(amount(value, money and token == "gap"))
    text = f"{' '.join(pieces)} = {amount(step.value, money)}".replace("( ", "(").replace(" )", ")")
    if voice == "latex":
        return r"\(" + text.replace("$", r"\$").replace("%", r"\%").replace(",", "{,}") + r"\)"
    return text
