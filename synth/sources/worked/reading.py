"""From the text of a worked solution to its steps, with the marks checked and removed."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from synth.errors import Redraw
from synth.formulas import values
from synth.formulas.numerals import Exact, read_number
from synth.formulas.shapes import read
from synth.formulas.tree import Operation, Unknown
from synth.sources.endings import CURRENCY, MONEY, ending_of, steps_of
from synth.sources.worked.equations import Calculation, marked_expression, shown_calculations
from synth.sources.worked.expressions import evaluate
from synth.sources.worked.numerals import Numeral, find_numerals

MAX_CHARACTERS = 10_000
MAX_LINE_CHARACTERS = 1_000
MAX_NUMBERS = 200
MIN_LINES, MAX_LINES = 2, 30

_MARK = re.compile(r"<<([^<>=]*)=([^<>=]*)>>")
_KEYS = re.compile(r"(?:[-−–+×÷/xX0-9 .,()%$€£]|\*(?!\*))+")
_LETTER = r"(?<![A-Za-z'’./])[b-zB-HJ-Z](?![A-Za-z'’])"
_UNKNOWN = re.compile(
    rf"(?<![\d ] ){_LETTER} ?[-+*/=] ?[\d($]|[-+*=] ?[\d.]*{_LETTER}(?!-)|\d[xyXY] ?[-+=]"
)
_UNREAD_SIGN = re.compile(rf"[\^√½¼¾⅓⅔\\]|(?![0-9])\d|\d \d+/\d|(?:^|[=(] ?)[-–−][{CURRENCY}]?\d")
_SIGNPOST = re.compile(
    r"[^.]*:|(?:(?:first|next|then|now|finally),? )?(?:let|to find|we (?:need|have|want) to"
    r"|(?:we )?(?:find|calculate|determine|figure out|work out))\b[^.]*\.?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Line:
    """One step as it ships."""

    text: str
    numerals: list[Numeral]
    calculations: list[Calculation]

    @cached_property
    def prose(self) -> list[Numeral]:
        """The numerals outside its calculations."""
        return [
            numeral
            for numeral in self.numerals
            if not any(c.start <= numeral.start < c.end for c in self.calculations)
        ]


def normalised(text: str) -> str:
    """The text with single spaces, plain line ends and no blank lines."""
    lines = (" ".join(line.split()) for line in re.split(r"[\r\n]", text))
    return "\n".join(filter(None, lines))


def read_solution(solution: str) -> tuple[list[Line], Fraction]:
    """The steps and the final answer of a `normalised` solution."""
    if (final := ending_of(solution).answer) is None:
        raise Redraw("no_final_answer", "it ends in no answer, such as '#### 18'")
    answer = read_number(final)
    if answer is None or answer <= 0:
        raise Redraw("no_final_answer", f"the answer {final[:40]!r} is not a positive number")
    if (texts := steps_of(solution, final)) is None:
        raise Redraw("no_final_answer", "it announces more than one answer")
    if len(texts) < MIN_LINES:
        raise Redraw("too_few_steps", f"a solution needs at least {MIN_LINES} steps, one a line")
    if len(texts) > MAX_LINES:
        raise Redraw("too_large", f"the solution has more than {MAX_LINES} steps")
    lines = []
    for step, text in enumerate(texts):
        try:
            lines.append(_read_line(text))
        except Redraw as skip:
            raise Redraw(skip.reason, f"step {step}: {skip.detail}") from None
    return lines, answer


def check_size(what: str, text: str) -> None:
    if not text:
        raise Redraw("empty", f"the {what} is empty")
    if len(text) > MAX_CHARACTERS:
        raise Redraw("too_large", f"the {what} is longer than {MAX_CHARACTERS} characters")
    if len(find_numerals(_MARK.sub("", text))) > MAX_NUMBERS:
        raise Redraw("too_large", f"the {what} has more than {MAX_NUMBERS} numbers")


def _read_line(marked: str) -> Line:
    if len(marked) > MAX_LINE_CHARACTERS:
        raise Redraw("too_large", f"it is longer than {MAX_LINE_CHARACTERS} characters")
    text, marks = _without_marks(marked)
    if "<<" in text or ">>" in text:
        raise Redraw("bad_mark", "a mark is not of the form <<expression=result>>")
    if unknown := _UNKNOWN.search(re.sub(MONEY, "$", text)):
        raise Redraw("algebra", f"{unknown.group().strip()!r} calculates with an unknown")
    if sign := _UNREAD_SIGN.search(text):
        raise Redraw("unreadable_calculation", f"{sign.group()!r} is beyond plain arithmetic")
    numerals = find_numerals(text)
    if not numerals and not _SIGNPOST.fullmatch(text):
        raise Redraw("unreadable_statement", f"{text[:60]!r} has no number to check")
    calculations = shown_calculations(numerals)
    for place, mark in marks:
        if unshown := _check_mark(mark, place, numerals, calculations):
            calculations.append(unshown)
    return Line(text, numerals, sorted(calculations, key=lambda calculation: calculation.start))


def _without_marks(marked: str) -> tuple[str, list[tuple[int, re.Match[str]]]]:
    """The bare text, and each mark with the place in it where the mark stood."""
    text, marks, position = "", [], 0
    for mark in _MARK.finditer(marked):
        text += marked[position : mark.start()]
        if not text or text.endswith(" "):
            position = mark.end() + marked.startswith(" ", mark.end())
        else:
            position = mark.end()
        marks.append((len(text), mark))
    return text + marked[position:], marks


def _calculated(marked: str) -> Exact | None:
    """A mark is typed into a calculator, for which every slash divides."""
    try:
        return values.evaluate(read(marked.replace("/", "÷"))) if _KEYS.fullmatch(marked) else None
    except Unknown:
        return None


def _check_mark(
    mark: re.Match[str], place: int, numerals: list[Numeral], shown: list[Calculation]
) -> Calculation | None:
    """Hold a mark against the text. Returns its calculation if the text does not show one."""
    left = mark[1].strip().removeprefix("+")
    value = _calculated(left)
    if value is None:
        raise Redraw("bad_mark", f"{mark.group()[:60]} is not plain arithmetic")
    if value != read_number(mark[2].strip()):
        raise Redraw("false_arithmetic", f"{mark.group()[:60]} does not hold exactly")
    result = next((numeral for numeral in numerals if numeral.start >= place), None)
    if result is None or result.line[place : result.start].strip(f" {CURRENCY}"):
        raise Redraw("bad_mark", f"{mark.group()[:60]} is not followed by its result")
    around = next((c for c in shown if c.start <= result.start < c.end), None)
    if value != result.value and not (around and around.value == value):
        raise Redraw("bad_mark", f"{mark.group()[:60]} is followed by {result.digits}")
    if around:
        return None
    expression = marked_expression(find_numerals(left))
    if expression is None or evaluate(expression) != value:
        raise Redraw("bad_mark", f"{mark.group()[:60]} is not plain arithmetic")
    if not isinstance(expression, Operation):
        return None
    return Calculation(expression, Fraction(value), result, result.start, result.end, shown=False)
