"""Claims that are made in words or in columns: "63 ÷ 5 = 12 remainder 3"."""

import re
from collections.abc import Iterator

from synth.formulas.numerals import DECIMAL
from synth.formulas.tree import Formula, Number, Operation, Operator, Relation

# What may lie between a number and a word: spaces and LaTeX's delimiters.
_GAP = r"(?:[ ${}]|\\[ ,;()]|\\q?quad|\\text[a-z]*|\\boxed|\*\*){1,12}"
_ENDS = (
    rf"(?![0-9]|[.,][0-9]|(?:{_GAP})?"
    r"(?:[-+*/^×÷!=_]|\\[a-z]*(?:times|cdot|div|frac)|(?:times|more|less|mod)\b))"
)


def _whole(name: str) -> str:
    return rf"(?P<{name}>[0-9]{{1,15}})"


_A, _B, _RESULT = _whole("a"), _whole("b"), _whole("result")
_DIVISION = re.compile(
    r"(?<![-+*/^×÷_{.,0-9a-z])(?<![-+*/×÷] )(?<!times )(?<!cdot )"
    rf"{_A} ?(?:÷|\\div|/|divided by) ?{_B}"
    rf"(?: ?&?= ?|{_GAP}(?:is|gives|equals){_GAP}(?:a quotient of{_GAP})?){_whole('quotient')}"
    rf"(?:{_GAP})?,? ?\(?(?:(?:with|and) )?(?:a )?(?:remainder(?: of| is)?|R){_GAP}{_RESULT}{_ENDS}"
)
_OF_TWO = (
    rf"(?: \([A-Z]{{3}}\))? of{_GAP}{_A}{_GAP}and{_GAP}{_B},?{_GAP}"
    rf"(?:which )?is{_GAP}{_RESULT}{_ENDS}"
)
_OPERATIONS: dict[Operator, re.Pattern[str]] = {
    "mod": re.compile(
        rf"remainder when{_GAP}{_A}{_GAP}is divided by{_GAP}{_B}{_GAP}is{_GAP}{_RESULT}{_ENDS}"
    ),
    "gcd": re.compile(rf"(?:greatest common (?:divisor|factor)|GC[DF]){_OF_TWO}"),
    "lcm": re.compile(rf"(?:(?:least|lowest) common multiple|LCM){_OF_TWO}"),
}
_COLUMNS = re.compile(
    rf"\\begin\{{array\}}\{{[^\n]{{1,20}}\}}\s*(?P<a>{DECIMAL})\s*\\\\\s*(?P<sign>[-+]|\\times)"
    rf"(?:\s|\\[ ,;]|\\quad)*(?P<b>{DECIMAL})\s*\\\\\s*\\hline\s*(?P<result>{DECIMAL})"
    r"\s*(?:\\\\\s*)?\\end\{array\}"
)
_SIGNS: dict[str, Operator] = {"+": "+", "-": "-", "\\times": "*"}
_CUE = re.compile(r"hline|remainder|\bR\b|common|GC[DF]|LCM")


def find_phrases(text: str) -> Iterator[Formula]:
    if not _CUE.search(text):
        return
    for found in _DIVISION.finditer(text):
        quotient = _applied("÷", found)
        whole = _stated(Operation("floor", (quotient,), quotient.span), found, "quotient")
        yield Operation(
            ",", (whole, _stated(_applied("mod", found), found, "result")), found.span()
        )
    for found in _COLUMNS.finditer(text):
        yield _stated(_applied(_SIGNS[found["sign"]], found), found, "result")
    for operator, pattern in _OPERATIONS.items():
        yield from (
            _stated(_applied(operator, own), own, "result") for own in pattern.finditer(text)
        )


def _applied(operator: Operator, found: re.Match[str]) -> Operation:
    operands = tuple(Number(found[name], found.span(name)) for name in "ab")
    return Operation(operator, operands, (found.start("a"), found.end("b")))


def _stated(left: Formula, found: re.Match[str], name: str) -> Relation:
    right = Number(found[name], found.span(name))
    return Relation(("=",), (left, right), (found.start("a"), found.end(name)))
