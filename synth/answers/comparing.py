"""The steps and the answer in a model's text, and whether two answers are the same."""

import re
import threading
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from synth.verifiers.arithmetic import read_number

MAX_ANSWER = 300
_SECONDS_TO_COMPARE = 5
_WITH_UNIT = re.compile(
    r"(-?[\d.,/]+)"
    r"(?: ?%| (?!(?:pi|or|and|times|dozen|hundred|thousand|\w+illion|squared)\b)[a-z]{2,})+"
)
_NO_FORMULA = re.compile(r"[^\W\d_]{2,}|\d\d?:\d\d(?: ?[ap]\.?m\.?)?", re.IGNORECASE)
_WRAPPING = re.compile(r"\\(?:text|textbf|mathrm)\{([^{}]*)\}")


@lru_cache(maxsize=100_000)
def same_answer(first: str, second: str) -> bool:
    """Words and numbers are compared here, and formulas by Math-Verify."""
    one, other = _bare(first), _bare(second)
    if one.casefold() == other.casefold():
        return True
    numbers = [read_number(_WITH_UNIT.sub(r"\1", own, count=1)) for own in (one, other)]
    if all(number is not None for number in numbers):
        return numbers[0] == numbers[1]
    # As formulas, "no" and "on" would be the same product, and 1:15 and 2:30 the same ratio.
    if any(len(own) > MAX_ANSWER or _NO_FORMULA.fullmatch(own) for own in (one, other)):
        return False
    from math_verify import verify

    return bool(verify(_formula(one), _formula(other), timeout_seconds=_time_limit()))


def _bare(answer: str) -> str:
    answer = _WRAPPING.sub(r"\1", answer).replace("\\$", "").replace("−", "-")
    return " ".join(answer.removeprefix(r"\(").removesuffix(r"\)").strip(' $*"\t.').split())


@lru_cache(maxsize=10_000)
def _formula(answer: str) -> Any:
    from math_verify import LatexExtractionConfig, parse

    # Only its LaTeX reader has a grammar. Its reader of plain expressions runs them as code.
    latex = re.sub(r"(?<!\\)sqrt\((\d+)\)|√(\d+)", r"\\sqrt{\1\2}", answer)
    latex = re.sub("[⁰¹²³⁴-⁹]+", lambda power: f"^{normalize('NFKC', power[0])}", latex)
    latex = re.sub(r"\^(?:\((-?\d+)\)|(\d\d+))", r"^{\1\2}", latex)
    # It takes ± for two values only outside a fraction.
    if len(around := re.split(r"±|\\pm(?![a-z])", latex)) == 2:
        latex = ", ".join(sign.join(around) for sign in "+-")
    latex = re.sub(r"(?<=[\w})]) +or +", ", ", latex)
    return parse(rf"\boxed{{{latex}}}", [LatexExtractionConfig()], parsing_timeout=_time_limit())


def _time_limit() -> int | None:
    """Math-Verify keeps time by a signal, which only the main thread can take."""
    return _SECONDS_TO_COMPARE if threading.current_thread() is threading.main_thread() else None
