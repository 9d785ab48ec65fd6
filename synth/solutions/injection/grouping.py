"""The ways to cut a solution into steps, the coarsest first.

The author's own breaks stay, since a reward model will meet such steps. Where we cut a line into
sentences, one that only plans is no step: it is never wrong, and would make the others suspect.
"""

import re
from collections.abc import Iterator, Sequence

from synth.solutions.answers.steps import split_sentences
from synth.solutions.injection.givens import is_count
from synth.solutions.injection.numerals import find_numerals
from synth.solutions.injection.steps import MARK, MAX_STEPS, Steps

_RELATION = re.compile(r"[=<>≤≥≡]|\\(?:[lg]eq?|equiv)\b|\bequals\b")
# The rest of a sentence that a displayed formula has broken.
_GOES_ON = re.compile(r"[a-z]{2,}[ ,.]")
_LONGEST_JOINED = 700


def groupings(problem: str, solution: str, steps: Steps) -> Iterator[Steps]:
    """All of a wrong step must be recomputed. Where a paragraph cannot be, a sentence may."""
    text = MARK.sub("", solution)
    yield (whole := _joined(problem, text, steps.texts))
    sentences = [sentence for own in steps.texts for sentence in split_sentences(own)]
    finer = _joined(problem, text, sentences)
    if len(whole) < len(finer) <= MAX_STEPS:
        yield finer
    if len(finer) < len(sentences) <= MAX_STEPS:
        yield Steps(sentences)


def _joined(problem: str, text: str, parts: Sequence[str]) -> Steps:
    """A plan joins the step that it leads to, if both are on one line."""
    spans, end, is_open = list[list[int]](), 0, False
    for part, has_news in zip(parts, _news(problem, parts), strict=True):
        if (start := text.find(part, end)) < 0:
            return Steps(parts)
        is_joined = (is_open and "\n" not in text[end:start]) or _GOES_ON.match(part)
        end = start + len(part)
        if spans and is_joined and end - spans[-1][0] <= _LONGEST_JOINED:
            spans[-1][1], is_open = end, is_open and not has_news
        else:
            spans.append([start, end])
            is_open = not has_news
    return Steps([text[start:end] for start, end in spans])


def _news(problem: str, parts: Sequence[str]) -> Iterator[bool]:
    """Whether each relates numbers, or brings one that is not at hand, and is no lead-in."""
    seen = {own.value for own in find_numerals(problem)}
    for part in parts:
        values = {own.value for own in find_numerals(part)}
        lines = (own for own in part.splitlines() if _RELATION.search(own))
        is_new = any(map(find_numerals, lines)) or not all(map(is_count, values - seen))
        yield is_new and not part.endswith(":")
        seen |= values
