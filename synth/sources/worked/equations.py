"""The calculations that one line shows, with units and other words among their terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

from synth.errors import Redraw
from synth.formulas.tree import Formula, Number, Operation, Span, operation
from synth.sources.endings import MONEY
from synth.sources.worked.expressions import evaluate, operands, parse
from synth.sources.worked.numerals import Numeral

_SYMBOLS = {
    **dict.fromkeys(("+", "plus"), "+"),
    **dict.fromkeys(("-", "–", "−", "minus"), "-"),
    **dict.fromkeys(("*", "×", "x", "X", "times", "multiplied by", "of"), "*"),
    **dict.fromkeys(("/", "÷", "divided by"), "÷"),
}
# A slash before a word belongs to a unit, and a hyphen before a letter to a compound word.
_OPERATOR = re.compile(
    r"[+*×÷–−]|(?<![A-Za-z])[xX](?![A-Za-z-])|/(?! ?[A-Za-z])|(?<= )/(?= )|-(?![A-Za-z])"
)
_SIGN = rf"(?:{MONEY} ?)?"
_OPERATOR_WORD = re.compile(rf"\b(?:plus|minus|times|(?:multiplied|divided) by)(?= \(*{_SIGN}\(*$)")
_SHARE_OF = re.compile(rf"(?<=^[% ])of(?= {_SIGN}$)|(?<=^% )of(?= {_SIGN}$)")
_CLAUSE_END = re.compile(r"[:;?!]|,|\. +[A-Z]|\b(?:so|because|since|then)\b")
_EQUALS = re.compile(rf"=(?:[ %(]|{MONEY})*$|\b(?:equals|is equal to) {_SIGN}$")
_BEFORE_A_VALUE = re.compile(rf"(?:^|[=:] ?|\b(?:is|are|was|were|be|has|had|have) ){_SIGN}$")
_REMARK = re.compile(r"\([^()]*\)")
_HUNDRED = Number("100")


@dataclass(frozen=True, eq=False)
class Calculation:
    """`expression = result`, which is true as the author wrote it."""

    expression: Formula
    value: Fraction
    # None where no one numeral could be rewritten: "1 - 1/6 = 5/6", "2*3 + 4 = 6 + 4 = 10".
    result: Numeral | None
    # Where it stands in the line, from the first number to the last.
    start: int
    end: int
    # False where only the `<<...>>` mark has the expression.
    shown: bool = True


@dataclass
class _Side:
    """Numerals that are joined by operators."""

    numerals: list[Numeral]
    signs: list[list[str]] = field(default_factory=list)

    @property
    def is_fraction(self) -> bool:
        return len(self.numerals) == 2 and all(n.in_fraction for n in self.numerals)

    def readings(self) -> Iterator[Formula]:
        """With percent signs as mere units, "2/10 * 100% = 20%", and as hundredths."""
        for hundredths in (False, True):
            tokens: list[str | Number] = []
            for numeral, signs in zip(self.numerals, [[], *self.signs], strict=True):
                tokens += signs
                if hundredths and numeral.is_percentage:
                    tokens += ["(", numeral, "÷", _HUNDRED, ")"]
                else:
                    tokens.append(numeral)
            if (tree := parse(_balanced(tokens))) is not None:
                yield tree

    def __str__(self) -> str:
        first, last = self.numerals[0], self.numerals[-1]
        return first.line[first.start : last.end]


def shown_calculations(numerals: list[Numeral]) -> list[Calculation]:
    """The calculations among a line's numerals. Raises `Redraw` if one is false or unfinished."""
    found = []
    for chain in _chains(numerals):
        while (first := next((i for i, s in enumerate(chain) if s.signs), None)) is not None:
            last = next((i for i in range(first, len(chain)) if not chain[i].signs), len(chain) - 1)
            if last > first:
                if first and _is_a_value(chain[first - 1].numerals[0]):
                    _calculation([chain[first], chain[first - 1]])
                found.append(_calculation(chain[first : last + 1]))
            elif first and not chain[first].is_fraction:
                found.append(_calculation([chain[first], chain[first - 1]]))
            elif not chain[first].is_fraction:
                raise Redraw("unreadable_calculation", f"{str(chain[first])!r} has no result")
            chain = chain[last + 1 :]
    return found


def _is_a_value(numeral: Numeral) -> bool:
    """Whether it must equal what follows: the 4 of "it is 4 = ...", but not of "Day 4 = ..."."""
    return numeral.after.lstrip().startswith("=") and bool(_BEFORE_A_VALUE.search(numeral.before))


def marked_expression(numerals: list[Numeral]) -> Formula | None:
    """The expression of a mark's left side, given its numerals."""
    chains = _chains(numerals)
    return next(chains[0][0].readings(), None) if len(chains) == 1 else None


def _chains(numerals: list[Numeral]) -> list[list[_Side]]:
    """Sides, grouped where equals signs join them."""
    chains = [[_Side([numeral])] for numeral in numerals[:1]]
    for left, right in pairwise(numerals):
        gap = left.line[left.end : right.start]
        if equals := _EQUALS.search(gap):
            if _CLAUSE_END.search(gap, 0, equals.start()) or "=" in gap[: equals.start()]:
                chains.append([])
            chains[-1].append(_Side([right]))
        elif signs := _signs(left, right)[0]:
            chains[-1][-1].numerals.append(right)
            chains[-1][-1].signs.append(signs)
        else:
            chains.append([_Side([right])])
    return chains


def sign_of(part: Operation) -> Span:
    """Where an operation's sign stands in its line. One that is only implied is empty."""
    before, after = map(operands, part.operands)
    return _signs(before[-1], after[0])[1] if before and after else (0, 0)


def _signs(left: Numeral, right: Numeral) -> tuple[list[str], Span]:
    """Any operator between two numerals, with the brackets around it, and where it stands."""
    gap = left.line[left.end : right.start]
    if "=" in gap or _CLAUSE_END.search(gap):
        return [], (0, 0)
    gap = _REMARK.sub(lambda remark: " " * len(remark.group()), gap)
    found = list(_OPERATOR.finditer(gap)) or list(_OPERATOR_WORD.finditer(gap))
    if not found and (left.is_percentage or left.in_fraction) and "=" in left.after:
        found = (
            list(_SHARE_OF.finditer(gap)) if re.match(r"[^,a-z]*of[^,a-z]*=", left.after) else []
        )
    if len(found) == 1:
        start, end = found[0].span()
        sign = _SYMBOLS[found[0].group()]
    elif not found and gap in ("(", ")("):
        start = end = len(gap) - 1
        sign = "*"
    else:
        return [], (0, 0)
    signs = [*")" * gap.count(")", 0, start), sign, *"(" * gap.count("(", end)]
    return signs, (left.end + start, left.end + end)


def _balanced(tokens: list[str | Number]) -> list[str | Number]:
    """Add the brackets that stand before the first numeral and after the last."""
    depth = lowest = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        lowest = min(lowest, depth)
    return [*"(" * -lowest, *tokens, *")" * (depth - lowest)]


def _calculation(sides: list[_Side]) -> Calculation:
    first, *middle, last = sides
    shown = " = ".join(map(str, sides))
    if last.signs and not last.is_fraction:
        raise Redraw("unreadable_calculation", f"{shown!r} does not end in a number")
    value = next(map(evaluate, last.readings()), None)
    readings = list(first.readings())
    if last.numerals[-1].is_percentage:
        readings += [operation("*", tree, _HUNDRED) for tree in readings]
    expression = next((tree for tree in readings if evaluate(tree) == value), None)
    if (
        value is None
        or expression is None
        or not all(value in map(evaluate, side.readings()) for side in middle)
    ):
        raise Redraw("false_arithmetic", f"{shown!r} does not hold exactly")
    return Calculation(
        expression,
        value,
        None if middle or last.signs else last.numerals[0],
        min(first.numerals[0].start, last.numerals[0].start),
        max(first.numerals[-1].end, last.numerals[-1].end),
    )
