"""Where a solution states its final answer."""

import re
from collections.abc import Sequence

from synth.solutions.answers.finding import stated_answer

_QUOTED_STATEMENT = re.compile(r"(?<=statement)(?: that)?,? \**[\"“][^\"“”\n]+[\"”]\**")
# A sentence goes on past a colon, and past the delimiters of a displayed formula.
_SENTENCE = re.compile(
    r"(?:\\\[.*?\\\]|\$\$.*?\$\$|:\**\s+"
    r"|[.!?](?!\"?(?:\s|\Z))|[^.!?\n])+[.!?]?\"?",
    re.DOTALL,
)
_UNSURE = re.compile(
    r"\?|\b(?:if|whether|unless|would|could|might|may|maybe|suppos\w+|assum\w+|not|cannot)\b|n't"
    r"|\b(?:true|false),? (?:or|false)\b",
    re.IGNORECASE,
)
_ANNOUNCEMENT = re.compile(
    r"\b(?:the )?statement(?: in question)?\b|\banswer\b"
    r"|\b(?:solution|result|value)(?= is)|####|^A:",
    re.IGNORECASE | re.MULTILINE,
)
_BOX = re.compile(r"\\boxed\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}")
# A model may add a remark after its answer, but an earlier "answer" is that of a part.
_LAST_STEPS = 2


def split_off_answer(steps: Sequence[str]) -> tuple[list[str], int, str | None]:
    """The steps without the words that give the answer, the step that has them, and the answer."""
    texts = list(steps)
    answer = stated_answer(_QUOTED_STATEMENT.sub("", "\n\n".join(steps[-_LAST_STEPS:])))
    for index in range(len(steps))[: -_LAST_STEPS - 1 : -1] if answer else ():
        text = _QUOTED_STATEMENT.sub("", steps[index])
        for sentence in reversed([*_SENTENCE.finditer(text)]):
            if not answer or stated_answer(sentence[0]) != answer:
                continue
            if _UNSURE.search(sentence[0].replace(answer, "")) or _UNSURE.search(answer):
                return texts, index, None
            texts[index] = (
                text[: sentence.start()] + _rest(sentence[0], answer) + text[sentence.end() :]
            )
            return texts, index, answer
    return texts, len(steps) - 1, None


def _rest(sentence: str, answer: str) -> str:
    """What else the sentence says. In "Ana sold \\boxed{5} figs" the box is part of that."""
    if not _ANNOUNCEMENT.search(sentence):
        return _BOX.sub(r"\1", sentence)
    before, _, after = _BOX.sub(r"\1", sentence).rpartition(answer)
    return _ANNOUNCEMENT.sub("", before + after).replace('"', "")
