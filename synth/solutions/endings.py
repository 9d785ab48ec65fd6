"""How a written solution ends: the answer that it gives, and whether that is the gold one."""

import re
from functools import lru_cache
from typing import NamedTuple

from synth.formulas.numerals import magnitude, numerals, read_number
from synth.formulas.units import CURRENCY, MONEY
from synth.solutions.answers import final_answer
from synth.solutions.answers.commas import with_decimal_points
from synth.solutions.answers.comparing import may_be_same, same_answer
from synth.solutions.answers.finding import stated_answer

# The closing lines are enough, and keep the search short in a text of any length.
_END = 2_000
_NUMBER = r"-?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+|/\d+)?|\.\d+)"
_AMOUNT = rf"(?:\\?{MONEY} ?)?({_NUMBER})"
_NO_UNIT = r"(?:(?:and|to|times) \W?\d|(?:or|and a|dozen|hundred|thousand|\w+illion|squared|pi)\b)"
_UNIT = rf"(?: ?[%{CURRENCY}¢])?(?: (?!{_NO_UNIT})[^\W\d_](?:-?[^\W\d_])+)"
_WITH_UNITS = re.compile(rf"{_AMOUNT}{_UNIT}*(?: ?[%{CURRENCY}¢])?\.?")
_GOES_ON = r"(?:[.,/: ]|\{,\}|,?\\[,! ] ?)?\d"
_HASHES = re.compile(rf"#### ?{_AMOUNT}(?!{_GOES_ON}|[\w^]| {_NO_UNIT})")
_BOX = re.compile(
    rf"(\$\$?|\\[(\[])? ?\\boxed\{{(\\?{MONEY}?{_NUMBER})\}}(?(1) ?(?:\$\$?|\\[)\]]))"
)
_BOLD = re.compile(r"(?<![\w)])\*\*(?=\S)([^*\n]+)\*\*(?![\w(])")


class Ending(NamedTuple):
    """An answer that is not `announced` is only the number that the last line arrives at."""

    answer: str | None
    announced: bool


# A reference stands beside each solution of its problem.
@lru_cache(maxsize=256)
def ending_of(text: str) -> Ending:
    end = "\n".join(" ".join(line.split()) for line in text[-_END:].strip().splitlines())
    end = _BOX.sub(lambda box: box.expand(r"\\boxed{\2}").replace("\\$", "$"), end)
    end = _BOLD.sub(r"\1", end)
    last = end.rpartition("\n")[2]
    if marked := _HASHES.findall(last):
        return Ending(marked[-1], announced=True)
    if answer := stated_answer(end):
        return Ending(without_units(answer), announced=True)
    if answer := final_answer(end):
        return Ending(without_units(answer), announced=False)
    shown = [own.lstrip("-") for own in re.findall(_NUMBER, last)]
    results = re.findall(rf"= ?(?:<<[^<>]*>>)?{_AMOUNT}", end)
    arrived = [own for own in results[-1:] if own in shown] or shown[-1:]
    return Ending(next(iter(arrived), None), announced=False)


def is_right(text: str, gold: str) -> bool | None:
    """None where in doubt. A number that the text merely stops at cannot make it wrong."""
    answer, announced = ending_of(text)
    if answer is not None and same_answer(answer, gold):
        return True
    if not announced or answer is None or may_be_same(answer, gold):
        return None
    if read_number(answer) is None and (value := read_number(gold)) is not None:
        # An answer in a sentence is wrong only if it gives numbers, and not the right one.
        said = f"{answer} {text.strip().splitlines()[-1]}"
        shown = [*numerals(said), *numerals(with_decimal_points(said))]
        return False if shown and magnitude(value) not in shown else None
    return False


def answer_in(reference: str) -> str | None:
    """A gold cell holds an answer, or a whole solution."""
    answer, announced = ending_of(reference)
    return answer if announced or is_worked(reference) else without_units(reference)


def is_worked(text: str) -> bool:
    """Whether it is more than a bare answer."""
    return "\n" in text or text.count(" ") > 12


def without_units(answer: str) -> str:
    return amount[1] if (amount := _WITH_UNITS.fullmatch(answer.strip())) else answer
