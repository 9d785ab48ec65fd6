"""The one grammar of plain text and LaTeX, and the readings that it refuses as ambiguous."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from lark import Lark, Transformer, v_args
from lark.exceptions import LarkError
from lark.lexer import Lexer

from synth.formulas.tokens import Token, tokens
from synth.formulas.tree import (
    Formula,
    Number,
    Operation,
    Operator,
    Relation,
    Span,
    Symbol,
    Unknown,
    is_a,
    is_statement,
    literal,
    nodes,
)

MAX_FORMULA = 2000
# It keeps every walk over a tree within Python's limit on recursion.
MAX_TOKENS = 300

_GRAMMAR = """
?start: statement | statement (OR statement)+ -> joined | statement (COMMA statement)+ -> joined
?statement: chain | chain MODULO atom -> congruence
?chain: side (RELATION side)*
?side: sum | run MOD run -> binary | run (UNION run)+ -> joined
?sum: signed{product} | sum SIGN signed{product} -> binary
?product: quotient | product TIMES signed{quotient} -> binary
?quotient: run | run SLASH signed{run} -> binary
run: (power | function)+
function: FUNCTION [UNDERSCORE atom] [CARET signed{atom}]
?power: postfixed | postfixed CARET signed{atom} -> raised
?postfixed: atom | postfixed POSTFIX -> postfix
?atom: NUMBER -> number | LETTER -> letter
    | OPEN start CLOSE -> bracketed | LBRACE start RBRACE -> braced
    | STACKED atom atom -> stacked | LBRACE sum CHOOSE sum RBRACE -> choose
    | ROOT atom -> root | INDEXED_ROOT sum CLOSE atom -> indexed_root
signed{operand}: [SIGN] operand
%declare NUMBER LETTER FUNCTION SIGN TIMES SLASH RELATION POSTFIX CARET UNDERSCORE OPEN CLOSE
%declare LBRACE RBRACE STACKED CHOOSE ROOT INDEXED_ROOT MOD MODULO COMMA OR UNION
"""
_AROUND_ONE: dict[str, Operator]
_AROUND_ONE = {"()": "()", "[]": "()", "||": "abs", "⌊⌋": "floor", "⌈⌉": "ceil", r"\{\}": "{,}"}
_AROUND_MANY: dict[str, Operator]
_AROUND_MANY = {"()": "(,)", "[]": "[,]", "[)": "[,)", "(]": "(,]", r"\{\}": "{,}"}
_TRIGONOMETRY = ("sin", "cos", "tan", "cot", "sec", "csc")
_OF_SEVERAL = ("gcd", "lcm", "min", "max")
_LIST_OR_THOUSANDS = re.compile(r"[0-9]+(,[1-9][0-9]{2})+(\.[0-9]+)?")


def parse(
    text: str, span: Span | None = None, *, variables: Collection[str] = (), latex: bool = False
) -> Formula:
    """The tree of a text, or of a span of it. Raises `Unknown`.

    `variables` are letters known to be no functions, so that a(b + c) is a product. `latex` says
    that the text stands between LaTeX's delimiters; a command or a brace shows as much.
    """
    start, end = span or (0, len(text))
    if end - start > MAX_FORMULA:
        raise Unknown(f"is longer than {MAX_FORMULA} characters")
    latex = latex or "\\" in text[start:end] or "{" in text[start:end]
    found = tokens(text, (start, end), latex=latex)
    _check_commas(found)
    _check_exponents(found, latex)
    formula = parse_tokens(found)
    if any(own.type == "OPEN" for own in found):
        _check_calls(formula, variables)
    return formula


def parse_tokens(found: Sequence[Token]) -> Formula:
    """For a reader that knows more of its text than `parse` does, and finds the tokens itself."""
    if len(found) > MAX_TOKENS:
        raise Unknown(f"has more than {MAX_TOKENS} numbers and signs")
    try:
        return _unbraced(_parser().parse(found))
    except LarkError:
        raise Unknown("is not a formula") from None


def _refuse(ambiguous: object, example: str) -> None:
    if ambiguous:
        raise Unknown(f"is ambiguous, as {example} is")


def _check_commas(found: list[Token]) -> None:
    kinds = [own.type for own in found if own.type != "SIGN"]
    for place, own in enumerate(own for own in found if own.type != "SIGN"):
        if "," in own and _LIST_OR_THOUSANDS.fullmatch(own):
            alone = kinds[max(place - 1, 0) : place + 2] == ["OPEN", "NUMBER", "CLOSE"]
            _refuse(alone or "COMMA" in kinds or "FUNCTION" in kinds, "1,234 in a list")


def _check_exponents(found: list[Token], latex: bool) -> None:
    """LaTeX raises one character, and plain text may raise all that follows."""
    for place, (caret, power) in enumerate(pairwise(found)):
        if caret.type == "CARET" and power.type in ("NUMBER", "LETTER"):
            _refuse(latex and power.type == "NUMBER" and len(power) > 1, "2^23 in LaTeX")
            runs_on = [own.type for own in found[place + 2 : place + 3]] == ["LETTER"]
            base = found[place - 1]
            _refuse(not latex and runs_on and (base.type == "NUMBER" or base == "e"), "e^2x")


def _check_calls(formula: Formula, variables: Collection[str]) -> None:
    """A letter before a bracket is a factor only if it is known as one, or also stands alone."""
    parts = list(nodes(formula))
    called = [
        name
        for run in parts
        if isinstance(run, Operation) and run.operator == "run"
        for left, right in pairwise(run.operands)
        if isinstance(name := _base(left), Symbol) and is_a(_base(right), "()", "(,)")
    ]
    alone = {own.name for own in parts if isinstance(own, Symbol) and own not in called}
    factors = {*variables, "π", "i"} | alone - {"f", "g"}
    _refuse(any(own.name not in factors for own in called), "f(2)")


def _base(formula: Any) -> Any:
    return _base(formula.operands[0]) if is_a(formula, "^", "!") else formula


class _Braced(NamedTuple):
    """Braces group, and leave no node."""

    inside: Formula
    span: Span


class _Function(NamedTuple):
    """A function's name, before the run that it stands in gives it its argument."""

    name: Any
    base: Any
    power: Any
    span: Span


def _unbraced(part: Any) -> Formula:
    return part.inside if isinstance(part, _Braced) else part


def _argument(part: Any) -> Formula:
    """Without the brackets that only mark where it ends."""
    return part.operands[0] if is_a(part, "()") else _unbraced(part)


def _node(operator: Any, operands: Sequence[Any], first: Any, last: Any) -> Operation:
    inner = tuple(map(_unbraced, operands))
    if operator not in ("or", ",", "modulo") and any(map(is_statement, inner)):
        raise Unknown("calculates with a statement")
    return Operation(operator, inner, (first.span[0], last.span[1]))


def _is_open_ended(part: Any) -> bool:
    """Whether it ends in a function or a root whose argument has no brackets."""
    if is_a(part, "run"):
        return _is_open_ended(part.operands[-1])
    takes_more = is_a(part, "√", "exp", "ln", "log", "asin", "acos", "atan", *_TRIGONOMETRY)
    return takes_more and part.operands[0].span[1] == part.span[1]


@v_args(inline=True)
class _Builder(Transformer[Token, Formula]):
    def number(self, digits: Token) -> Formula:
        number = Number(str(digits), digits.span)
        try:
            _ = number.value
        except ValueError:
            raise Unknown("has a digit that its base lacks") from None
        return number

    def letter(self, name: Token) -> Formula:
        return Symbol(str(name), name.span)

    def signed(self, sign: Token | None, operand: Any) -> Any:
        if sign is None or sign == "+":
            return operand
        return _node("neg" if sign == "-" else "±", [operand], sign, operand)

    def binary(self, left: Any, sign: Token, right: Any) -> Formula:
        if sign in ("/", "÷"):
            divisor = right.operands[0] if is_a(right, "neg") else right
            _refuse(is_a(divisor, "run"), "1/2x")
            of_a_function = _is_open_ended(left) and not is_a(_last_factor(left), "√")
            _refuse(of_a_function and not _is_open_ended(right), "sin x/2")
        operands = map(_argument, (left, right)) if sign == "/" else (left, right)
        return _node(str(sign), list(operands), left, right)

    def raised(self, base: Any, caret: Token, power: Any) -> Formula:
        _refuse(_is_open_ended(base), "√x^2")
        return _node("^", [base, _argument(power)], base, power)

    def postfix(self, operand: Any, sign: Token) -> Formula:
        _refuse(_is_open_ended(operand), "√4!")
        return _node(str(sign), [operand], operand, sign)

    def braced(self, opening: Token, inside: Any, closing: Token) -> _Braced:
        return _Braced(_unbraced(inside), (opening.span[0], closing.span[1]))

    def bracketed(self, opening: Token, inside: Any, closing: Token) -> Formula | _Braced:
        pair, many = opening + closing, is_a(inside, ",")
        if pair == "()" and isinstance(inside, Relation):
            return self.braced(opening, inside, closing)
        if not (operator := (_AROUND_MANY if many else _AROUND_ONE).get(pair)):
            raise Unknown("has brackets that do not match")
        _refuse(pair == "[]" and isinstance(inside, Number | Symbol), "[x]")
        return _node(operator, inside.operands if many else [inside], opening, closing)

    def stacked(self, command: Token, top: Any, bottom: Any) -> Formula:
        _refuse(_has_many_digits(top) or _has_many_digits(bottom), r"\frac123")
        return _node("/" if command == r"\frac" else "binom", [top, bottom], command, bottom)

    def choose(self, opening: Token, top: Any, _: Token, bottom: Any, closing: Token) -> Formula:
        return _node("binom", [top, bottom], opening, closing)

    def root(self, sign: Token, radicand: Any) -> Any:
        root = _node("√", [_argument(radicand)], sign, radicand)
        if sign == "√":
            return root
        _refuse(_has_many_digits(radicand), r"\sqrt23")
        return _Braced(root, (sign.span[0], radicand.span[1]))

    def indexed_root(self, sign: Token, index: Any, _: Token, radicand: Any) -> _Braced:
        _refuse(_has_many_digits(radicand), r"\sqrt23")
        root = _node("√", [_argument(radicand), index], sign, radicand)
        return _Braced(root, (sign.span[0], radicand.span[1]))

    def function(self, name: Token, _: Any, base: Any, __: Any, power: Any) -> _Function:
        if base is not None and name != "log":
            raise Unknown("is not a formula")
        return _Function(str(name), base, power, name.span)

    def run(self, *parts: Any) -> Any:
        factors = list(_applied(list(parts)))
        match [_unbraced(factor) for factor in factors]:
            case [_]:
                return factors[0]
            case [Number(digits), Operation("/", (Number(), Number())) as part, *rest]:
                numerals = [digits, *[own.digits for own in part.operands]]  # type: ignore[union-attr]
                proper = all(map(str.isdigit, numerals)) and (literal(part) or 1) < 1
                _refuse(rest or not proper, r"2\frac{5}{3}")
                return _node("mixed", factors, parts[0], parts[-1])
        for left, right in pairwise(factors):
            _refuse(is_a(left, "√") and _is_open_ended(left), "√2x")
            apart = is_a(_unbraced(left), "()", "^", "!", "binom", "abs")
            _refuse(isinstance(_base(_unbraced(right)), Number) and not apart, "x2")
            _refuse(is_a(left, "%", "°"), "5% x")
        return _node("run", factors, parts[0], parts[-1])

    def chain(self, *parts: Any) -> Formula:
        sides, signs = tuple(map(_unbraced, parts[::2])), tuple(map(str, parts[1::2]))
        if any(map(is_statement, sides)):
            raise Unknown("calculates with a statement")
        relation = Relation(signs, sides, (parts[0].span[0], parts[-1].span[1]))  # type: ignore[arg-type]
        if is_a(last := parts[-1], "mod") and not is_a(sides[0], "mod"):
            _refuse("≡" not in signs and not isinstance(sides[0], Symbol), "17 = 2 mod 5")
            if "≡" in signs:
                relation = relation._replace(operands=(*sides[:-1], last.operands[0]))
                return _node("modulo", [relation, last.operands[1]], parts[0], last)
        return relation

    def congruence(self, relation: Any, _: Token, modulus: Any) -> Formula:
        return _node("modulo", [relation, modulus], relation, modulus)

    def joined(self, *parts: Any) -> Formula:
        return _node(str(parts[1]), parts[::2], parts[0], parts[-1])


def _last_factor(part: Any) -> Any:
    return part.operands[-1] if is_a(part, "run") else part


def _has_many_digits(part: Any) -> bool:
    return isinstance(part, Number) and len(part.digits) > 1


def _applied(parts: list[Any]) -> Iterator[Any]:
    """The factors of a run. A function takes a bracket, or else all up to the next function."""
    while parts:
        function = parts.pop(0)
        if not isinstance(function, _Function):
            yield function
            continue
        if not parts or isinstance(parts[0], _Function):
            raise Unknown("has a function with no argument")
        taken = [parts.pop(0)]
        if is_a(raised := taken[0], "^") and is_a(pair := raised.operands[0], "(,)"):
            yield _node("^", [_call(function, pair), raised.operands[1]], function, raised)
            continue
        _refuse(is_a(taken[0], "^", "!") and is_a(_base(taken[0]), "()"), "sin(x)^2")
        closed = is_a(taken[0], "()", "(,)") or isinstance(taken[0], _Braced)
        while parts and not closed and not isinstance(parts[0], _Function):
            taken.append(parts.pop(0))
            _refuse(not isinstance(_base(taken[-1]), Symbol), "sin x (1 + y)")
        yield _call(function, _node("run", taken, taken[0], taken[-1]) if taken[1:] else taken[0])


def _call(function: _Function, argument: Any) -> Formula:
    name, power = function.name, function.power and _argument(function.power)
    if is_a(argument, "(,)") != (name in _OF_SEVERAL):
        raise Unknown(f"gives {name} the wrong number of arguments")
    operands = list(argument.operands) if name in _OF_SEVERAL else [_argument(argument)]
    if power and (literal(power) or 0) <= 0:
        _refuse(literal(power) != -1 or name not in ("sin", "cos", "tan"), "log^{-1} x")
        name, power = f"a{name}", None
    in_degrees = name in _TRIGONOMETRY and not -7 < (literal(operands[0]) or 0) < 7
    _refuse(in_degrees, "sin 30")
    base = [_argument(function.base)] if function.base else []
    call = _node(name, operands + base, function, argument)
    return _node("^", [call, power], function, argument) if power else call


class _GivenTokens(Lexer):
    def __init__(self, settings: object) -> None:
        pass

    def lex(self, found: Any) -> Any:  # type: ignore[override]
        return iter(found)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer=_GivenTokens, transformer=_Builder())
