"""A solution as steps that keep the author's bytes, and the signs that it should not be trusted."""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from synth.core.errors import Redraw
from synth.formulas.links import find_links
from synth.solutions.answers.steps import split_steps

MAX_CHARACTERS = 10_000
MAX_STEPS = 30
GAP = "\n\n"

# GSM8K's <<48/2=24>>
MARK = re.compile(r"<<([^<>\n]*)>>")
_CLOSING_LINES = re.compile(r"(?:\n(?:#### |The answer is: ).*)+\Z")
# An author who doubts, guesses or starts again may have gone wrong where no formula shows it.
_DOUBT = re.compile(
    r"\b(?:wait|oops|hmm+|mistake[ns]?|errors?|apolog\w+|sorry|misunderst\w+|misinterpret\w*"
    r"|oversight|discrepanc\w+|inconsisten\w+|incorrect(?:ly)?|seems?|guess\w*|reconsider\w*"
    r"|re-?(?:evaluat|examin|check|calculat|assess|visit)\w*|for (?:simplicity|brevity)"
    r"|(?:does not|doesn't) make sense|trial and error|correct (?:approach|calculation))\b",
    re.IGNORECASE,
)


class Steps:
    """`text` is all the steps in one string, in which every span counts.

    It is `written` with a hyphen for each typeset minus sign, so that readers need know only one.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts, self.written = texts, GAP.join(texts)
        self.text = self.written.replace("−", "-")
        self.minus = "-" if self.text == self.written else "−"

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(len(text) + len(GAP) for text in self.texts)]

    def step_at(self, place: int) -> int:
        return bisect(self.starts, place) - 1


def read_steps(solution: str | Sequence[str]) -> Steps:
    """A list is taken as split already. Raises `Redraw` if the solution must be skipped."""
    whole = solution if isinstance(solution, str) else GAP.join(solution)
    check_size("solution", whole)
    if doubt := _DOUBT.search(whole):
        raise Redraw("doubted", f"its author says {doubt[0]!r}")
    for mark in MARK.finditer(whole):
        if any(link.truth == "false" for link in find_links(mark[1])):
            raise Redraw("refuted", f"{mark[0][:60]} is false")
    if isinstance(solution, str):
        texts = _split(MARK.sub("", solution).strip())
    else:
        texts = [MARK.sub("", text) for text in solution if text.strip()]
    if not 0 < len(texts) <= MAX_STEPS:
        raise Redraw("too_large" if texts else "empty", f"the solution has {len(texts)} steps")
    return Steps(texts)


def check_size(what: str, text: str) -> None:
    if not text.strip():
        raise Redraw("empty", f"the {what} is empty")
    if len(text) > MAX_CHARACTERS:
        raise Redraw("too_large", f"the {what} is longer than {MAX_CHARACTERS:,} characters")


def _split(text: str) -> list[str]:
    if not re.search(r"\n\s*\n", text) and (closing := _CLOSING_LINES.search(text)):
        # In GSM8K's format this line is the file's, and no part of the author's solution.
        body, answer = text[: closing.start()], closing[0].split()[-1].replace(",", "")
        if answer in body.rpartition("\n")[2].replace(",", ""):
            text = body
    steps = list(split_steps(text))
    if steps and steps[-1] not in text:
        # A closing answer line was joined to it by a space.
        as_written = re.search(r"\s+".join(map(re.escape, steps[-1].split())), text)
        steps[-1] = as_written[0] if as_written else steps[-1]
    return steps
