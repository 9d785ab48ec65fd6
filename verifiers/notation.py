"""School mathematics in plain text or LaTeX, read into SMT-LIB without any simplifying.

A slash binds tighter than × and ÷, so `3/4 ÷ 2/5` reads as people mean it.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from lark import Lark, Transformer, v_args
from lark.exceptions import LarkError

MAX_FORMULA = 600
MAX_EXPONENT = 40
MAX_TERM = 20_000
# gcd and lcm are spelt out over every candidate up to their smaller operand.
MAX_CANDIDATES = 60

_GRAMMAR = r"""
?start: relation | relation (_OR relation)+ -> any_of | relation ("," relation)+ -> all_of
relation: sum (SIGN sum)*
?sum: product | "-" product -> negative | sum "+" product -> plus | sum "-" product -> minus
    | [sum] _PM product -> either_sign | [sum] _PM [numeral] _ROOT atom -> either_root
?product: quotient | product _TIMES quotient -> times | product _DIVIDED quotient -> over
    | product _MOD quotient -> remainder
?quotient: run | quotient "/" run -> over
?run: power | run factor -> times
?power: factor | numeral | numeral "^" exponent -> raised
?factor: group | group "^" exponent -> raised
exponent: NUMBER | ("(" | "{") NUMBER (")" | "}") | ("(" | "{") "-" NUMBER (")" | "}") -> inverse
?atom: numeral | group
numeral: HOLE
?group: LETTER -> letter | "(" sum ")" | "[" sum "]" | "{" sum "}"
    | "\\frac" "{" sum "}" "{" sum "}" -> over
    | FUNCTION "(" NUMBER "," NUMBER ")" -> function
SIGN: /[<>]=?|[=≤≥]|\\[lg]eq?(?![a-z])/
FUNCTION.2: /\\?gcd|lcm|\\operatorname\{lcm\}/
_OR.2: /or|\\text\{ or \}/
_MOD.2: /mod|\\bmod/
_TIMES: /\*|\\times|\\cdot/
_DIVIDED: /÷|\\div/
_PM: /±|\\pm/
_ROOT.2: /√|\\?sqrt/
NUMBER: /[0-9]{1,9}/
HOLE: /#[0-9]+;/
LETTER: /[A-Za-z]/
%ignore / |\\left|\\right|\\boxed/
"""
_SIGNS = {"≤": "<=", "≥": ">=", r"\le": "<=", r"\ge": ">=", r"\leq": "<=", r"\geq": ">="}
_MORE_THAN_EQUALS = re.compile(r"[<>≤≥±,]|or|\\pm|\\[lg]e(?!ft)")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹]+")
_ASCII = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹×·", "0123456789**")
# Exponents and the operands of gcd and lcm are part of a formula's shape; other numerals are not.
_NUMERAL = re.compile(r"\^[({]?-?[0-9]+|\([0-9]+, ?[0-9]+\)|([0-9]{1,30}(?:\.[0-9]{1,30})?)")
# Until its relation is read, a term holds § for the sign of a ±, and a radicand in «».
_RADICAND = re.compile("«(.*)»")
_FUNCTION_NAME = re.compile(r"\b(gcd|lcm)_([1-9]\d*)_([1-9]\d*)\b")

_LETTER = r"(?<![A-Za-z'’])(?:[xyz]{2,3}|[a-zP-Z])(?![A-Za-z'’])"
_PIECE = rf"(?:gcd|lcm)\(\d+, \d+\)|\d+(?:\.\d+)?|{_LETTER}|sqrt|[-+*×·÷/^()\[\]=<>≤≥±√⁰¹²³⁴-⁹]"
_JOINT = r" (?:or|mod) |, (?=[a-z] = )| ?"
_FORMULA = re.compile(rf"\\\((.+?)\\\)|(?!a [^=])(?:{_PIECE})(?:(?:{_JOINT})(?:{_PIECE}))*")


class Unreadable(ValueError):
    pass


class Reading(NamedTuple):
    """`term` is a statement unless `bare`. `sides` are the expressions of `a` or `a = b = c`."""

    term: str
    sides: tuple[str, ...] = ()

    @property
    def bare(self) -> bool:
        return len(self.sides) == 1


def formulas(text: str) -> list[re.Match[str]]:
    """Each stretch of mathematics in a text. `read` takes it with or without its delimiters."""
    return list(_FORMULA.finditer(text))


@lru_cache(maxsize=4096)
def read(formula: str) -> Reading:
    if len(formula) > MAX_FORMULA:
        raise Unreadable(f"is longer than {MAX_FORMULA} characters")
    text = formula.removeprefix(r"\(").removesuffix(r"\)")
    if text.startswith(r"\boxed{") and text.endswith("}"):
        text = text[len(r"\boxed{") : -1]
    text = _SUPERSCRIPTS.sub(lambda found: f"^{found[0]}", text).translate(_ASCII)
    if "#" in text:
        raise Unreadable("is not a formula")
    sides = text.split(" = ")
    if len(sides) == 1 or _MORE_THAN_EQUALS.search(text) or text.count("=") >= len(sides):
        return _read_numerals(text)
    # A side comes again in the next step, and its shape in many other problems.
    return _related([_read_numerals(side).term for side in sides], ["="] * (len(sides) - 1))


@lru_cache(maxsize=256)
def _read_numerals(text: str) -> Reading:
    numerals: list[str] = []

    def hole(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        numerals.append(found[1] if "." in found[1] else f"{int(found[1])}.0")
        return f"#{len(numerals) - 1};"

    shape = _read_shape(_NUMERAL.sub(hole, text))
    return Reading(shape.term.format(*numerals), tuple([s.format(*numerals) for s in shape.sides]))


# Parsing is slow, and formulas that differ only in their numerals are many.
@lru_cache(maxsize=20_000)
def _read_shape(text: str) -> Reading:
    try:
        return _parser().parse(text)  # type: ignore[return-value]
    except LarkError:
        raise Unreadable("is not a formula") from None


def definitions(terms: str) -> dict[str, str]:
    """Each gcd and lcm that the terms name, with the background fact that gives it its value."""
    found = {}
    for name in _FUNCTION_NAME.finditer(terms):
        low, high = sorted((int(name[2]), int(name[3])))
        if low > MAX_CANDIDATES:
            raise Unreadable(f"has a {name[1]} of two numbers above {MAX_CANDIDATES}")
        if name[1] == "gcd":
            tests = {d: f"(mod {low} {d}) (mod {high} {d})" for d in range(low, 0, -1)}
        else:
            tests = {
                m: f"(mod {m} {low}) (mod {m} {high})" for m in range(high, low * high + 1, high)
            }
        *others, last = tests
        first_common = "".join(f"(ite (= 0 {tests[n]}) {n}.0 " for n in others)
        found[name[0]] = f"(= {name[0]} {first_common}{last}.0{')' * len(others)})"
    return found


@v_args(inline=True)
class _Terms(Transformer[object, Reading]):
    def numeral(self, hole: str) -> str:
        return f"{{{hole[1:-1]}}}"

    def letter(self, name: str) -> str:
        return str(name)

    def function(self, name: str, first: str, second: str) -> str:
        return f"{'gcd' if 'gcd' in name else 'lcm'}_{first}_{second}"

    def negative(self, term: str) -> str:
        return f"(- {term})"

    def plus(self, left: str, right: str) -> str:
        return f"(+ {left} {right})"

    def minus(self, left: str, right: str) -> str:
        return f"(- {left} {right})"

    def times(self, left: str, right: str) -> str:
        return f"(* {left} {right})"

    def over(self, top: str, bottom: str) -> str:
        if "§" in bottom:
            raise Unreadable("divides by a ±")
        return f"(/ {top} {bottom})"

    def remainder(self, left: str, right: str) -> str:
        return f"(- {left} (* {right} (to_real (to_int (/ {left} {right})))))"

    def exponent(self, digits: str) -> int:
        if int(digits) > MAX_EXPONENT:
            raise Unreadable(f"has an exponent above {MAX_EXPONENT}")
        return int(digits)

    def inverse(self, digits: str) -> int:
        return -self.exponent(digits)

    def raised(self, base: str, exponent: int) -> str:
        if len(base) * abs(exponent) > MAX_TERM:
            raise Unreadable("has powers that are too large to write out")
        factors = [base] * abs(exponent) + ["1.0"] * (2 - abs(exponent))
        product = f"(* {' '.join(factors)})"
        return product if exponent >= 0 else self.over("1.0", product)

    def either_sign(self, left: str | None, right: str) -> str:
        return f"(+ {left or '0.0'} (* § {right}))"

    def either_root(self, left: str | None, multiple: str | None, radicand: str) -> str:
        return self.either_sign(left, f"{multiple or '1.0'}«{radicand}»")

    def relation(self, *parts: str) -> Reading:
        sides, signs = parts[::2], [_SIGNS.get(sign, str(sign)) for sign in parts[1::2]]
        if marks := sum(side.count("§") for side in sides):
            if signs != ["="] or marks > 1 or "§" in sides[0]:
                raise Unreadable("has a ± other than once on the right of an equation")
            return Reading(_both_signs(*sides))
        return _related(sides, signs)

    def any_of(self, *relations: Reading) -> Reading:
        return _joined("or", relations)

    def all_of(self, *relations: Reading) -> Reading:
        return _joined("and", relations)


def _related(sides: Sequence[str], signs: Sequence[str]) -> Reading:
    links = [f"({s} {a} {b})" for s, (a, b) in zip(signs, pairwise(sides), strict=True)]
    term = f"(and {' '.join(links)})" if len(links) > 1 else (links or sides)[0]
    return Reading(term, tuple(sides) if set(signs) <= {"="} else ())


def _joined(operator: str, relations: tuple[Reading, ...]) -> Reading:
    if any(relation.bare for relation in relations):
        raise Unreadable("lists something other than equations")
    return Reading(f"({operator} {' '.join(relation.term for relation in relations)})")


def _both_signs(left: str, right: str) -> str:
    """`L = P ± Q√D` is stored as `(L - P)² = Q²D`, which has the same solutions and no root."""
    radicand = _RADICAND.search(right)
    if not radicand:
        plus, minus = (f"(= {left} {right.replace('§', sign)})" for sign in ("1.0", "(- 1.0)"))
        return f"(or {plus} {minus})"
    centre, one_up = (_RADICAND.sub("", right).replace("§", root) for root in ("0.0", "1.0"))
    offset, unit = f"(- {left} {centre})", f"(- {one_up} {centre})"
    return f"(= (* {offset} {offset}) (* {unit} {unit} {radicand[1]}))"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Terms())
