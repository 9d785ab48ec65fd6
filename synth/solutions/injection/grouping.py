"""Steps of which each could be the wrong one.

A paragraph that only plans or sums up never is. As a step, it would make the others suspect.
"""

import re
from collections.abc import Iterator, Sequence

from synth.solutions.answers.steps import split_sentences
from synth.solutions.injection.givens import is_count
from synth.solutions.injection.numerals import find_numerals
from synth.solutions.injection.steps import MARK, MAX_STEPS, Steps

_RELATION = re.compile(r"[=<>≤≥≡]|\\(?:[lg]eq?|equiv)\b|\bequals\b")
_SUMS_UP = re.compile(r"\W*(?:So|Therefore|Thus|Hence|This means)\b.*[^:]", re.DOTALL)
# The rest of a sentence that a displayed formula has broken.
_GOES_ON = re.compile(r"[a-z]{2,}[ ,.]")
_LONGEST_JOINED = 700


def groupings(problem: str, solution: str, steps: Steps) -> Iterator[Steps]:
    """All of a wrong step must be recomputed. Where a paragraph cannot be, a sentence may."""
    text = MARK.sub("", solution)
    yield (whole := _joined(problem, text, steps.texts, with_conclusions=True))
    sentences = [sentence for own in steps.texts for sentence in split_sentences(own)]
    finer = _joined(problem, text, sentences, with_conclusions=False)
    if len(whole) < len(finer) <= MAX_STEPS:
        yield finer
    if len(finer) < len(sentences) <= MAX_STEPS:
        yield Steps(sentences)


def _joined(problem: str, text: str, parts: Sequence[str], *, with_conclusions: bool) -> Steps:
    """A plan joins the step that it leads to, and a conclusion the step that it sums up."""
    spans, end, is_open, has_news = list[list[int]](), 0, False, [*_news(problem, parts)]
    for place, part in enumerate(parts):
        if (start := text.find(part, end)) < 0:
            return Steps(parts)
        end, is_idle = start + len(part), not has_news[place]
        sums_up = is_idle and (_SUMS_UP.fullmatch(part) or not any(has_news[place:]))
        is_joined = is_open or _GOES_ON.match(part) or (with_conclusions and sums_up)
        if spans and is_joined and end - spans[-1][0] <= _LONGEST_JOINED:
            spans[-1][1], is_open = end, is_open and is_idle
        else:
            spans.append([start, end])
            is_open = is_idle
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
