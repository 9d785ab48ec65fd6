"""Numbers and equations as they are shown in plain text or LaTeX, read exactly."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

MAX_EXPRESSION = 300

# Whole numbers stay `int`, which is many times faster than `Fraction`.
Number = int | Fraction
# It takes an expression's numerals in turn.
_Calculation = Callable[[Iterator[Number]], Number]

_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d{1,30})(?:\.\d{1,30})?|\.\d{1,30}"
# The look-ahead only spares the search its alternatives at each letter.
_NUMBERS = re.compile(rf"(?=[\d.])({_NUMBER})", re.ASCII)
_WHOLE_ANSWER = re.compile(rf"(-?)({_NUMBER})(?:/([1-9]\d{{0,30}}))?", re.ASCII)
_TIGHT_FRACTION = re.compile(r"(?<![\d.,])(\d{1,30})/([1-9]\d{0,30})", re.ASCII)
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_LATEX_WORD = re.compile(r"\\(times|cdot|div|left|right|boxed)(?![a-z])|\\([%$,;! ])|\\([][()])")
_LATEX_SYMBOLS = {"times": "*", "cdot": "*", "div": "/", "%": "%"}
_SYMBOLS = dict(zip("×÷−–\u00a0", "*/-- ", strict=True)) | dict.fromkeys("$€£{}", "")
_SYMBOL = re.compile(f"[{''.join(_SYMBOLS)}]")
_TIMES_LETTER = re.compile(r"([\d)%]) ?[xX] ?(?=[\d(.])")
# The end of "35 pages x": what follows is only the second factor.
_UNIT_TIMES = re.compile(r"[A-Za-z] x")
_ARITHMETIC_RUN = re.compile(r"(?:[\d +\-*/()%=]++|\.(?=\d)|(?<=\d),(?=\d{3}))+", re.ASCII)
# Far faster to search for, and every run lies within one. "1+1=2" is the shortest equation.
_NO_WORDS = re.compile(r"[0-9 +\-*/()%=.,][0-9 +\-*/()%=.,]{4,}")
_SIGNS = frozenset("+-*/")
_OPERATIONS: dict[type, Callable[[Number, Number], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
}


class Equation(NamedTuple):
    """`left = right`, where both sides are plain arithmetic and the left has an operator."""

    left: str
    right: str

    def __str__(self) -> str:
        return f"{self.left} = {self.right}"

    def holds(self) -> bool:
        # People write both "20% * 50 = 10" and "10 / 50 * 100 = 20%".
        return evaluate(self.left) == evaluate(self.right) or (
            evaluate(self.left.replace("%", "")) == evaluate(self.right.replace("%", ""))
        )


def plain(text: str) -> str:
    """The text with LaTeX, currency signs and typographic operators reduced to ASCII."""
    if "\\" in text:
        text = _LATEX_FRACTION.sub(r"\1/\2", text.replace("{,}", ","))
        text = _LATEX_WORD.sub(
            lambda found: "|" if found[3] else _LATEX_SYMBOLS.get(found[1] or found[2], ""), text
        )
    for symbol in set(_SYMBOL.findall(text)):
        text = text.replace(symbol, _SYMBOLS[symbol])
    return _TIMES_LETTER.sub(r"\1 * ", text) if "x" in text or "X" in text else text


def read_number(text: str) -> Fraction | None:
    """The value of a lone integer, decimal or fraction."""
    found = _WHOLE_ANSWER.fullmatch(text)
    if not found:
        return None
    value = Fraction(_exact(found[2]), int(found[3] or 1))
    return -value if found[1] else value


def numerals(text: str) -> list[Number]:
    """The unsigned numerals of a `plain` text, in order."""
    return [*map(_exact, _NUMBERS.findall(text))]


def shows(text: str, value: Number) -> bool:
    """Whether a `plain` text shows the size of `value`, as a numeral, fraction or percentage."""
    size, shown = max(value, -value), numerals(text)
    return (
        size in shown
        or ("%" in text and size * 100 in shown)
        or any(Fraction(int(a), int(b)) == size for a, b in _TIGHT_FRACTION.findall(text))
    )


def equations(text: str) -> Iterator[Equation]:
    """The equations of a `plain` text. One with words or unknowns among its terms is left out."""
    if "=" not in text:
        return
    for run in _runs_with_equals(text):
        sides = [*map(_without_loose_brackets, run[0].split("="))]
        before = text[max(run.start() - 3, 0) : run.start()]
        joined = run[0][0] != " " and (before[-1:].isalpha() or before[-1:] in ("^", "√"))
        if joined or _UNIT_TIMES.fullmatch(before):
            sides[0] = ""
        for left, right in pairwise(sides):
            whole = left[:1] not in "+-" and not _SIGNS.isdisjoint(left)
            if whole and evaluate(left) is not None and evaluate(right) is not None:
                yield Equation(left, right)


def _runs_with_equals(text: str) -> list[re.Match[str]]:
    return [
        run
        for stretch in _NO_WORDS.finditer(text)
        if "=" in stretch[0]
        for run in _ARITHMETIC_RUN.finditer(text, *stretch.span())
        if "=" in run[0]
    ]


@lru_cache(maxsize=256)
def evaluate(expression: str) -> Number | None:
    """The value of `plain` arithmetic with + - * / % and brackets; None for anything else.

    Python's grammar gives the tree, and only the four operations are read from it.
    """
    if len(expression) > MAX_EXPRESSION or not _ARITHMETIC_RUN.fullmatch(expression):
        return None
    pieces = _NUMBERS.split(expression)
    try:
        return _calculation(" n ".join(pieces[::2]))(map(_exact, pieces[1::2]))
    except (SyntaxError, ZeroDivisionError):
        return None


@lru_cache(maxsize=1024)
def _calculation(skeleton: str) -> _Calculation:
    return _read(ast.parse(skeleton.replace("n %", "percent").strip(), mode="eval").body)


def _read(node: ast.expr) -> _Calculation:
    match node:
        case ast.Name(id="n"):
            return next
        case ast.Name(id="percent"):
            return lambda values: Fraction(next(values), 100)
        case ast.UnaryOp(op=ast.USub()):
            operand = _read(node.operand)
            return lambda values: -operand(values)
        case ast.BinOp() if type(node.op) in _OPERATIONS:
            operation, left, right = _OPERATIONS[type(node.op)], _read(node.left), _read(node.right)
            return lambda values: operation(left(values), right(values))
    raise SyntaxError


@lru_cache(maxsize=4096)
def _exact(numeral: str) -> Number:
    whole, _, decimals = numeral.replace(",", "").partition(".")
    return (
        Fraction(int(whole + decimals), 10 ** len(decimals))
        if decimals.strip("0")
        else int(whole or 0)
    )


def _without_loose_brackets(side: str) -> str:
    """Drop the brackets of a remark around an equation: "(2 + 3 = 5)"."""
    side = side.strip().rstrip("( ")
    if side[:1] == "(" and side.count("(") > side.count(")"):
        return side[1:].strip()
    if side[-1:] == ")" and side.count(")") > side.count("("):
        return side[:-1].strip()
    return side
