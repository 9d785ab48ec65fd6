"""A pair cut into the passages that a model rewords, and put together again.

The model never sees the rest, which stays as it is: the setting, the numbering, the answer, and
any sentence of the problem that the guard cannot read.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import partial
from typing import Literal

from synth.core.chains import Chain, Pair
from synth.core.errors import InputError
from synth.domains.parts import Guard
from synth.domains.traces import read_trace
from synth.domains.wording.reading import Unfaithful
from synth.generation.registry import domain_named

_SENTENCE = re.compile(r"(?:^\d+\. )?+(\S.*?(?:[.?!](?= )|$))", re.MULTILINE)
_STEP_NUMBER = re.compile(r"(Step \d+: )?")

Kind = Literal["statement", "step"]


@dataclass(frozen=True)
class Passage:
    """Where the chains have the same step, they have the same passage, and so one rewrite."""

    kind: Kind
    place: int
    text: str
    check: Callable[[str], None] = field(compare=False)
    locks: Mapping[str, str] = field(compare=False, default_factory=dict)

    @property
    def shown(self) -> str:
        """The text as the model sees it."""
        text = self.text
        for span, stand_in in self.locks.items():
            text = text.replace(span, stand_in)
        return text

    def unlocked(self, reply: str) -> str:
        for span, stand_in in self.locks.items():
            reply = reply.replace(stand_in, span)
        return reply


# A text as fixed strings and passages, in order.
_Parts = list[str | Passage]


class Script:
    """`readable` is false if the guard cannot read a step even as the templates wrote it."""

    def __init__(self, pair: Pair) -> None:
        if pair.correct.messages is not None:
            cause = "its proofs read the very words of each turn"
            raise InputError(f"a model cannot reword {pair.correct.domain}: {cause}")
        self.pair = pair
        domain, chains = domain_named(pair.correct.domain), (pair.correct, pair.corrupted)
        traces = [read_trace(domain, chain) for chain in chains]
        guard = domain.rewording_guard(traces[0].problem)
        self._prompt = list(_problem_parts(pair.correct.prompt, guard))
        self._chains = [
            [_step_parts(chain, index, step, guard) for index, step in enumerate(trace.steps)]
            for chain, trace in zip(chains, traces, strict=True)
        ]
        texts = [self._prompt, *self._chains[0], *self._chains[1]]
        self.passages = [
            *dict.fromkeys(p for parts in texts for p in parts if isinstance(p, Passage))
        ]
        self.wrong_step = self._chains[1][pair.corrupted.first_error][1]
        self.readable = all(_reads(p) for p in self.passages if p.kind == "step")

    def reworded(self, rewrites: Mapping[Passage, str], verbalizer: str) -> Pair:
        def joined(parts: _Parts) -> str:
            return "".join(part if isinstance(part, str) else rewrites[part] for part in parts)

        shared = {"prompt": joined(self._prompt), "verbalizer": verbalizer}
        correct, corrupted = (
            replace(chain, completions=[*map(joined, steps)], **shared)  # type: ignore[arg-type]
            for chain, steps in zip(
                (self.pair.correct, self.pair.corrupted), self._chains, strict=True
            )
        )
        return Pair(correct, corrupted)


def words_changed(original: str, rewrite: str) -> tuple[int, int]:
    """How many of the longer text's words the two do not share in order, and of how many."""
    before, after = (re.findall(r"\w+", text.lower()) for text in (original, rewrite))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    words = max(len(before), len(after))
    return words - sum(block.size for block in blocks), words


def _problem_parts(prompt: str, guard: Guard) -> Iterator[str | Passage]:
    done = 0
    for place, sentence in enumerate(_SENTENCE.finditer(prompt)):
        text = sentence[1]
        passage = Passage("statement", place, text, partial(guard.check_statement, text))
        if _reads(passage):
            yield from (prompt[done : sentence.start(1)], passage)
            done = sentence.end(1)
    yield prompt[done:]


def _step_parts(chain: Chain, index: int, step: object, guard: Guard) -> _Parts:
    _, number, text = _STEP_NUMBER.split(chain.completions[index], maxsplit=1)
    answer = ""
    if index == len(chain.completions) - 1:
        end = text.rfind(". ") + 1 or len(text)
        text, answer = text[:end], text[end:]
    check = partial(guard.check_step, step, index, text)
    return [number or "", Passage("step", index, text, check, guard.locks(text)), answer]


def _reads(passage: Passage) -> bool:
    try:
        passage.check(passage.text)
    except Unfaithful:
        return False
    return True
