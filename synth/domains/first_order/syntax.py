"""First-order notation, in Unicode or ASCII. docs/logic-problems.md gives the grammar.

A `Formula` is a tuple that starts with its operator:

    ("atom", predicate, arguments)    ("not", a)            ("all" | "some", variable, body)
    ("and" | "or", a, b, ...)         ("xor" | "implies" | "iff", a, b)
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, v_args
from lark.exceptions import UnexpectedInput, UnexpectedToken

MAX_CHARACTERS = 2000
MAX_DEPTH = 24
EQUALS = "="
QUANTIFIERS = ("all", "some")

Formula = tuple[Any, ...]

_VARIABLES = r"[a-z][a-z0-9_]*(?:\s*,\s*[a-z][a-z0-9_]*)*"
_QUANTIFIER = rf"(?:[∀∃]\s*|(?:forall|all|exists)\s+){_VARIABLES}"
_END = r"(?![\w’'])"
_GRAMMAR = rf"""
?formula: implication | implication _IFF formula -> iff
?implication: disjunction | disjunction _IMPLIES implication -> implies
?disjunction: conjunction | disjunction _OR conjunction -> either
    | disjunction _XOR conjunction -> xor
?conjunction: unary | conjunction _AND unary -> both
?unary: _NOT unary -> negation | QUANTIFIER unary -> bind | WIDE_QUANTIFIER formula -> bind
    | "(" formula ")" | "[" formula "]" | NAME ("(" NAME ("," NAME)* ")")? -> atom
    | NAME "=" NAME -> equal | NAME _UNEQUAL NAME -> unequal
WIDE_QUANTIFIER.4: /{_QUANTIFIER}\s*[.:]/
QUANTIFIER.3: /{_QUANTIFIER}/
_IFF.3: /[↔⟷⇔]|<[-=]+>|iff{_END}/
_IMPLIES.3: /[→⟶⇒]|[-=]+>|implies{_END}/
_UNEQUAL.3: /≠|!=/
_OR.2: /∨|\|\|?|\\\/|or{_END}/
_XOR.2: /[⊕⊻^]|xor{_END}/
_AND.2: /∧|&&?|\/\\|and{_END}/
_NOT.2: /[¬~!-]|not{_END}/
NAME: /\w(?:[\w’']|[.-](?=\w))*/
%ignore /\s+/
"""
_SYMBOLS = {"and": "∧", "or": "∨", "xor": "⊕", "implies": "→", "iff": "↔", "all": "∀", "some": "∃"}


class Malformed(ValueError):
    """The message says what is wrong, and where."""


def parse(text: str) -> Formula:
    if len(text) > MAX_CHARACTERS:
        raise Malformed(f"is longer than {MAX_CHARACTERS:,} characters")
    text = unicodedata.normalize("NFC", text)
    try:
        formula: Formula = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise Malformed("ends too early") from None
        place = error.pos_in_stream or 0
        raise Malformed(f"has an unexpected {text[place]!r} at character {place + 1}") from None
    level = [formula]
    for _ in range(MAX_DEPTH):
        level = [part for whole in level for part in parts(whole)]
    if level:
        raise Malformed(f"is nested more than {MAX_DEPTH} deep")
    # A stray variable would silently be read as somebody's name.
    variables = {"x", "y", "z", *(f[1] for f in walk(formula) if f[0] in QUANTIFIERS)}
    if stray := [name for name in constants(formula) if name in variables]:
        raise Malformed(f"uses the variable {stray[0]} outside the reach of any quantifier")
    return formula


def written(formula: Formula) -> str:
    """In Unicode notation, which `parse` reads back."""
    operator = formula[0]
    if operator == "atom":
        if formula[1] == EQUALS:
            return f"({' = '.join(formula[2])})"
        return f"{formula[1]}({', '.join(formula[2])})" if formula[2] else str(formula[1])
    if operator == "not":
        return f"¬{written(formula[1])}"
    if operator in QUANTIFIERS:
        return f"{_SYMBOLS[operator]}{formula[1]} {written(formula[2])}"
    return f"({f' {_SYMBOLS[operator]} '.join(map(written, formula[1:]))})"


def parts(formula: Formula) -> Formula:
    if formula[0] == "atom":
        return ()
    return formula[2:] if formula[0] in QUANTIFIERS else formula[1:]


def walk(formula: Formula) -> Iterator[Formula]:
    yield formula
    for part in parts(formula):
        yield from walk(part)


def atoms(formula: Formula) -> list[Formula]:
    """Without repeats, in the order in which they are written."""
    return list(dict.fromkeys(part for part in walk(formula) if part[0] == "atom"))


def constants(formula: Formula) -> list[str]:
    """The arguments that no quantifier inside the formula binds."""
    if formula[0] == "atom":
        return list(dict.fromkeys(formula[2]))
    bound = formula[1] if formula[0] in QUANTIFIERS else None
    return list(dict.fromkeys(n for part in parts(formula) for n in constants(part) if n != bound))


def substituted(formula: Formula, names: Mapping[str, str]) -> Formula:
    if formula[0] == "atom":
        return "atom", formula[1], tuple([names.get(name, name) for name in formula[2]])
    if formula[0] in QUANTIFIERS:
        unshadowed = {old: new for old, new in names.items() if old != formula[1]}
        return *formula[:2], substituted(formula[2], unshadowed)
    return formula[0], *[substituted(part, names) for part in formula[1:]]


def renamed(formula: Formula, predicates: Mapping[Any, str]) -> Formula:
    if formula[0] == "atom":
        return "atom", predicates[formula[1]], formula[2]
    head = formula[:2] if formula[0] in QUANTIFIERS else formula[:1]
    return *head, *[renamed(part, predicates) for part in parts(formula)]


def negated(formula: Formula) -> Formula:
    return formula[1] if formula[0] == "not" else ("not", formula)


def _joined(operator: str, *operands: Formula) -> Formula:
    return operator, *[p for f in operands for p in (f[1:] if f[0] == operator else [f])]


@v_args(inline=True)
class _Formulas(Transformer[Token, Formula]):
    def atom(self, predicate: str, *arguments: str) -> Formula:
        return "atom", str(predicate), tuple(map(str, arguments))

    def equal(self, left: str, right: str) -> Formula:
        return "atom", EQUALS, (str(left), str(right))

    def unequal(self, left: str, right: str) -> Formula:
        return "not", self.equal(left, right)

    def negation(self, formula: Formula) -> Formula:
        return "not", formula

    def bind(self, quantifier: str, body: Formula) -> Formula:
        symbol, *variables = re.findall(r"[∀∃]|\w+", quantifier)
        for variable in reversed(variables):
            body = "some" if symbol in ("∃", "exists") else "all", variable, body
        return body

    def both(self, left: Formula, right: Formula) -> Formula:
        return _joined("and", left, right)

    def either(self, left: Formula, right: Formula) -> Formula:
        return _joined("or", left, right)

    def xor(self, left: Formula, right: Formula) -> Formula:
        return "xor", left, right

    def implies(self, left: Formula, right: Formula) -> Formula:
        return "implies", left, right

    def iff(self, left: Formula, right: Formula) -> Formula:
        return "iff", left, right


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="formula", parser="lalr", lexer="basic", transformer=_Formulas())
