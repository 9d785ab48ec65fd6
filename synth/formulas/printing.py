"""A formula as plain text or LaTeX, with the brackets that keep it from being ambiguous."""

import re
from dataclasses import dataclass
from functools import lru_cache

from synth.formulas.tokens import FUNCTIONS, GREEK
from synth.formulas.tree import Formula, Number, Operation, Relation, Symbol, is_a

_STATEMENT, _SUM, _PRODUCT, _QUOTIENT, _RUN, _POWER, _ATOM = range(7)
_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_BRACKETS = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉", "{,}": (r"\{", r"\}")}
_BRACKETS |= {pair: pair[::2] for pair in ("(,)", "[,]", "[,)", "(,]")}


@dataclass(frozen=True, eq=False)
class Style:
    """`signs` has the spelling of each operator, sign or letter that is not printed as it is."""

    signs: dict[str, str]
    superscripts: bool = False
    latex: bool = False


_ARCS = {name: spelt for spelt, name in FUNCTIONS.items()}
ASCII = Style(_ARCS | {"√": "sqrt"})
KEYBOARD = Style(ASCII.signs | {"÷": "/"})
TYPESET = Style(_ARCS | {"*": "×", "<=": "≤", ">=": "≥"}, superscripts=True)
LATEX = Style(
    {name: f"\\{spelt}" for name, spelt in _ARCS.items()}
    | {letter: f"\\{name} " for name, letter in GREEK.items()}
    | {"*": r"\times", "÷": r"\div", "±": r"\pm", "mod": r"\bmod", "%": r"\%", "°": r"^\circ "}
    | {"<=": r"\le", ">=": r"\ge", "≠": r"\ne", "≈": r"\approx", "≡": r"\equiv"}
    | {"or": r"\text{ or }", "lcm": r"\operatorname{lcm}", "∪": r"\cup", "∞": r"\infty "}
    | {"⌊": r"\lfloor ", "⌋": r"\rfloor ", "⌈": r"\lceil ", "⌉": r"\rceil "},
    latex=True,
)


def written(formula: Formula, style: Style = ASCII) -> str:
    return _print(formula, style)[0]


# The steps of a chain have most of their parts in common.
@lru_cache(maxsize=4096)
def _print(formula: Formula, style: Style) -> tuple[str, int]:
    """The text, and how tightly it holds together."""
    spelt = style.signs.get
    if isinstance(formula, Number):
        return _COMMA.sub("{,}", formula.digits) if style.latex else formula.digits, _ATOM
    if isinstance(formula, Symbol):
        letter, mark, subscript = formula.name.partition("_")
        return spelt(letter, letter) + mark + subscript, _ATOM
    if isinstance(formula, Relation):
        text = written(formula.operands[0], style)
        for relation, side in zip(formula.signs, formula.operands[1:], strict=True):
            text += f" {spelt(relation, relation)} {written(side, style)}"
        return text, _STATEMENT
    operator, operands = formula.operator, formula.operands
    first, last, sign = operands[0], operands[-1], spelt(operator, operator)
    match operator:
        case "+" | "-" | "±" if operands[1:]:
            return f"{_operand(first, _SUM, style)} {sign} {_operand(last, _PRODUCT, style)}", _SUM
        case "run":
            return _run(operands, style), _RUN
        case "neg":
            return f"-{_operand(first, _PRODUCT, style)}", _SUM
        case "±":
            return sign + " " * style.latex + _operand(last, _PRODUCT, style), _SUM
        case "*":
            left, right = _operand(first, _PRODUCT, style), _operand(last, _QUOTIENT, style)
            return f"{left} {sign} {right}", _PRODUCT
        case "÷":
            left = _operand(first, _RUN if is_a(first, "/") else _PRODUCT, style)
            return f"{left} {sign} {_operand(last, _POWER, style)}", _PRODUCT
        case "/" if style.latex:
            return rf"\frac{{{written(first, style)}}}{{{written(last, style)}}}", _POWER
        case "/":
            return f"{_operand(first, _RUN, style)}/{_operand(last, _POWER, style)}", _QUOTIENT
        case "^":
            return _operand(first, _ATOM, style) + _exponent(written(last, style), style), _POWER
        case "()":
            return _bracketed(written(first, style), style), _ATOM
        case "mod":
            # People disagree on how tightly it binds, so it is always set apart.
            left, right = _operand(first, _POWER, style), _operand(last, _POWER, style)
            return f"{left} {sign} {right}", _STATEMENT
        case "mixed":
            return written(first) + " " * (not style.latex) + written(last, style), _PRODUCT
        case "!" | "%" | "°":
            return _operand(first, _ATOM, style) + sign, _POWER if operator == "!" else _QUOTIENT
        case "√":
            return _root(formula, style), _POWER
        case "binom":
            return rf"\binom{{{written(first, style)}}}{{{written(last, style)}}}", _ATOM
        case "modulo":
            return rf"{written(first, style)} \pmod{{{written(last, style)}}}", _STATEMENT
        case "log" if operands[1:]:
            return f"{sign}_{{{written(last, style)}}}({written(first, style)})", _POWER
    items = [written(operand, style) for operand in operands]
    if operator in _BRACKETS:
        opening, closing = (spelt(bracket, bracket) for bracket in _BRACKETS[operator])
        inside = ", ".join(items)
        return opening + (f"({inside})" if "|" in inside else inside) + closing, _ATOM
    if operator in FUNCTIONS:
        return f"{sign}({', '.join(items)})", _ATOM if items[1:] else _POWER
    return (", " if operator == "," else f" {sign} ").join(items), _STATEMENT


def _operand(formula: Formula, tightness: int, style: Style) -> str:
    text, own = _print(formula, style)
    return text if own >= tightness else _bracketed(text, style)


def _bracketed(text: str, style: Style) -> str:
    return rf"\left({text}\right)" if style.latex and r"\frac" in text else f"({text})"


def _run(factors: tuple[Formula, ...], style: Style) -> str:
    text = ""
    for place, factor in enumerate(factors, 1):
        more = _operand(factor, _POWER if text else _RUN, style)
        runs_in = text and (more[0].isdigit() or more.startswith(r"\frac"))
        runs_on = place < len(factors) and more[0] == "√"
        joins_letters = text[-1:].isalpha() and more.startswith(("sqrt", *FUNCTIONS))
        text += _bracketed(more, style) if runs_in or runs_on else " " * joins_letters + more
    return text


def _exponent(power: str, style: Style) -> str:
    if style.latex:
        return f"^{power}" if len(power) == 1 else f"^{{{power}}}"
    if not power.isdigit():
        return f"^({power})"
    return power.translate(_SUPERSCRIPTS) if style.superscripts else f"^{power}"


def _root(root: Operation, style: Style) -> str:
    radicand, *index = [written(operand, style) for operand in root.operands]
    if style.latex or index:
        return rf"\sqrt{''.join(f'[{own}]' for own in index)}{{{radicand}}}"
    if "√" in style.signs:
        return f"{style.signs['√']}({radicand})"
    return f"√{radicand}" if radicand.isdigit() else f"√({radicand})"
