"""How a written solution ends: the answer that it gives, and whether that is the gold one."""

import re
from functools import lru_cache
from typing import NamedTuple

from synth.formulas.numerals import magnitude, numerals, read_number
from synth.formulas.units import CURRENCY, MONEY
from synth.solutions.answers import final_answer
from synth.solutions.answers.commas import with_decimal_points
from synth.solutions.answers.comparing import same_answer
from synth.solutions.answers.doubts import may_be_accepted
from synth.solutions.answers.finding import boxed, is_taken_back, stated_answer

# The closing lines are enough, and keep the search short in a text of any length.
_END = 2_000
_NUMBER = r"-?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+|/\d+)?|\.\d+)"
_AMOUNT = rf"(?:\\?{MONEY} ?)?({_NUMBER})"
_NO_UNIT = (
    r"(?:(?:and|to|times) \W?\d|(?:or|and a|dozen|hundred|thousand|\w+illion|squared|cubed|pi"
    r"|factorial|halves|thirds|(?!mon|leng|pa|clo)\w+ths|below zero)\b)"
)
_UNIT = rf"(?: ?[%{CURRENCY}¢])?(?: (?!{_NO_UNIT})[^\W\d_](?:-?[^\W\d_])+)"
_WITH_UNITS = re.compile(rf"{_AMOUNT}{_UNIT}*(?: ?[%{CURRENCY}¢])?\.?")
_GOES_ON = r"(?:[.,/: ]|\{,\}|,?\\[,! ] ?)?\d"
_HASHES = re.compile(rf"#### ?{_AMOUNT}(?!{_GOES_ON}|[\w^]| {_NO_UNIT})")
_BOX = re.compile(
    rf"(\$\$?|\\[(\[])? ?\\boxed\{{(\\?{MONEY}?{_NUMBER})\}}(?(1) ?(?:\$\$?|\\[)\]]))"
)
_RESULT = re.compile(rf"= ?(?:<<[^<>]*>>)?{_AMOUNT}")
_SETS_A_LETTER = re.compile(r"(?:^|[a-z,] \W*)[a-z] ?\Z", re.MULTILINE)
_PART_OF_A_FORMULA = re.compile(r"\\(?:pi|sqrt|[dt]?frac|binom)|[π√]|\d ?\^|\d!")
_LONE_FORMULA = re.compile(r"(?:[^\d$\\]|\$[a-z]\$)*(?:\$|\\\()([^$]+?)(?:\$|\\\))(?: units)?\.?")
_DENIAL = re.compile(r"\bnot \W*(?:\d|\\)")
_TYPESET_MINUS = re.compile(r"−|(?<=[ *(${])–(?=[\d$])")
_NEGATIVE_AMOUNT = re.compile(rf"(?<![\w)])-(\\?{MONEY})(?=\d)")
_BOLD = re.compile(r"(?<![\w)])\*\*(?=\S)([^*\n]+)\*\*(?![\w(])")


class Ending(NamedTuple):
    """An answer that is not `announced` is only the number that the last line arrives at."""

    answer: str | None
    announced: bool


# A reference stands beside each solution of its problem.
@lru_cache(maxsize=256)
def ending_of(text: str) -> Ending:
    end = "\n".join(" ".join(line.split()) for line in text[-_END:].strip().splitlines())
    end = _NEGATIVE_AMOUNT.sub(r"\1-", _TYPESET_MINUS.sub("-", end))
    end = _BOX.sub(lambda box: box.expand(r"\\boxed{\2}").replace("\\$", "$"), end)
    end = _BOLD.sub(r"\1", end)
    last = end.rpartition("\n")[2]
    if marked := _HASHES.findall(last):
        return Ending(marked[-1], announced=True)
    if answer := stated_answer(end):
        return Ending(without_units(answer), announced=True)
    if answer := final_answer(end):
        return Ending(without_units(answer), announced=False)
    return Ending(_arrived_at(end), announced=False)


def _arrived_at(end: str) -> str | None:
    """The last line's only value, or the last result if that line shows it and nothing newer."""
    last = end.rpartition("\n")[2]
    if (alone := _LONE_FORMULA.fullmatch(last)) and _PART_OF_A_FORMULA.search(alone[1]):
        return None if _DENIAL.search(last) else alone[1].rpartition("=")[2].strip(" .")
    shown = [own.lstrip("-") for own in re.findall(_NUMBER, last)]
    results = [*_RESULT.finditer(end)]
    if results and (result := results[-1])[1].lstrip("-") in shown:
        is_newest = {*numerals(end[result.end() :])} <= {*numerals(end[: result.end()])}
        is_a_condition = len({*shown}) > 1 and _SETS_A_LETTER.search(end, 0, result.start())
        is_whole = not _PART_OF_A_FORMULA.search(end, result.start())
        return result[1] if is_newest and is_whole and not is_a_condition else None
    is_plain = not _PART_OF_A_FORMULA.search(last) and not _DENIAL.search(last)
    found = re.findall(_NUMBER, last)
    return found[0] if len({*found}) == 1 and is_plain else None


def is_right(text: str, gold: str) -> bool | None:
    """None where in doubt. A number that the text merely stops at cannot make it wrong."""
    answer, announced = ending_of(text)
    end = text.strip()[-_END:]
    if answer is None or is_taken_back(end):
        return None
    if same_answer(answer, gold):
        return True
    if not announced:
        return None
    last = end.rpartition("\n")[2]
    if may_be_accepted(answer, gold, last):
        return None
    # A remark after the box may name another number.
    if any(same_answer(own, gold) for own in boxed(end)):
        return None
    if read_number(answer) is None and (value := read_number(gold)) is not None:
        # An answer in a sentence is wrong only if it gives numbers, and not the right one.
        said = f"{answer} {last}"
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
