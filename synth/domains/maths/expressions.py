"""Formulas just as they are written, which SymPy would tidy, and their printing.

An `Expr` is a whole number, a letter, or a tuple that starts with its operator:

    + - * ÷ mod ^ gcd lcm   binary         neg ()         a minus sign; brackets that are not needed
    /                       a fraction bar run            factors side by side, as in 2x(x + 1)
    # .                     a numerator and a denominator, shown as a fraction or as a decimal
    ±                       one or two operands           √   a multiple and a radicand
    = < > <= >=             a relation                    or ,  several relations
"""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from typing_extensions import TypeAliasType

from synth.verifiers.notation import read

if TYPE_CHECKING:
    Expr = Any
else:
    Expr = TypeAliasType("Expr", "int | str | tuple[Expr, ...]")

_SUM, _PRODUCT, _QUOTIENT, _RUN, _POWER, _ATOM = range(6)
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, eq=False)
class Style:
    signs: dict[str, str]
    superscripts: bool = False
    latex: bool = False


_TYPESET = {"*": "×", "<=": "≤", ">=": "≥"}
ASCII = Style({"√": "sqrt"})
STYLES = {
    "terse": ASCII,
    "plain": Style(_TYPESET, superscripts=True),
    "conversational": Style(_TYPESET),
    "numbered": Style(_TYPESET | {"*": "·"}, superscripts=True),
    "latex": Style(
        {"*": r"\times", "÷": r"\div", "<=": r"\le", ">=": r"\ge", "±": r"\pm", "mod": r"\bmod"}
        | {"or": r"\text{ or }", "gcd": r"\gcd", "lcm": r"\operatorname{lcm}"},
        latex=True,
    ),
}


def number(value: Fraction | int, *, decimal: bool = False) -> Expr:
    if value.denominator == 1:
        return value.numerator
    return "." if decimal else "#", value.numerator, value.denominator


def value_of(expr: Expr) -> Fraction | int | None:
    """The value of a lone number; None for anything else."""
    if isinstance(expr, int):
        return expr
    return Fraction(expr[1], expr[2]) if expr[0] in ("#", ".") else None


# A step's result is printed for its claim, for its text, and as the next step's start.
@lru_cache(maxsize=256)
def written(expr: Expr, style: Style = ASCII) -> str:
    return _print(expr, style)[0]


def term(expr: Expr) -> str:
    """In SMT-LIB. It is the verifier's reading of the text, so the two cannot drift apart."""
    return read(written(expr)).term


def _print(expr: Expr, style: Style) -> tuple[str, int]:
    """The text, and how tightly it holds together."""
    if isinstance(expr, int):
        return str(expr), _SUM if expr < 0 else _ATOM
    if isinstance(expr, str):
        return expr, _ATOM
    operator, first, last = expr[0], expr[1], expr[-1]
    sign = style.signs.get(operator, operator)
    match operator:
        case "+" | "-" | "±":
            if len(expr) == 2:
                return sign + " " * style.latex + _operand(last, _PRODUCT, style), _SUM
            return f"{_operand(first, _SUM, style)} {sign} {_operand(last, _PRODUCT, style)}", _SUM
        case "run":
            return _run(expr[1:], style), _RUN
        case "neg":
            return f"-{_operand(first, _PRODUCT, style)}", _SUM
        case "*":
            left, right = _operand(first, _PRODUCT, style), _operand(last, _QUOTIENT, style)
            return f"{left} {sign} {right}", _PRODUCT
        case "÷":
            left = _operand(first, _RUN if value_of(first) else _PRODUCT, style)
            return f"{left} {sign} {_operand(last, _RUN, style)}", _PRODUCT
        case "mod":
            # People disagree on how tightly it binds, so it is always set apart.
            return f"{_operand(first, _POWER, style)} {sign} {_operand(last, _POWER, style)}", -1
        case "#" if first < 0:
            return _print(("neg", ("#", -first, last)), style)
        case "/" | "#" if style.latex:
            return rf"\frac{{{written(first, style)}}}{{{written(last, style)}}}", _POWER
        case "/" | "#":
            return f"{_operand(first, _RUN, style)}/{_operand(last, _POWER, style)}", _QUOTIENT
        case ".":
            return f"{Decimal(first) / last:f}", _SUM if first < 0 else _ATOM
        case "^":
            return _operand(first, _ATOM, style) + _exponent(last, style), _POWER
        case "()":
            return _bracketed(written(first, style), style), _ATOM
        case "gcd" | "lcm":
            return f"{sign}({first}, {last})", _ATOM
        case "√":
            return f"{first if first > 1 else ''}{_root(last, style)}", _RUN
    joint = ", " if operator == "," else f" {sign} "
    return joint.join([written(side, style) for side in expr[1:]]), -1


def _operand(expr: Expr, tightness: int, style: Style) -> str:
    text, own = _print(expr, style)
    return text if own >= tightness else _bracketed(text, style)


def _bracketed(text: str, style: Style) -> str:
    return rf"\left({text}\right)" if style.latex and r"\frac" in text else f"({text})"


def _run(factors: tuple[Expr, ...], style: Style) -> str:
    text = _operand(factors[0], _RUN, style)
    for factor in factors[1:]:
        more = _operand(factor, _POWER, style)
        text += _bracketed(more, style) if more[0].isdigit() or more.startswith(r"\frac") else more
    return text


def _exponent(power: int, style: Style) -> str:
    if style.latex:
        return f"^{power}" if 0 <= power <= 9 else f"^{{{power}}}"
    if power < 0:
        return f"^({power})"
    return str(power).translate(_SUPERSCRIPTS) if style.superscripts else f"^{power}"


def _root(radicand: Expr, style: Style) -> str:
    if style.latex:
        return rf"\sqrt{{{written(radicand, style)}}}"
    if "√" in style.signs:
        return f"{style.signs['√']}({written(radicand, style)})"
    return f"√{_operand(radicand, _ATOM, style)}"
