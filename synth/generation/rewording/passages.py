"""A pair as the lines that a model rewords, and put together again.

The two chains are treated alike throughout, and nothing here reads a label. Where they have the
same sentence at the same step, formulas aside, they share one line, and so one rewrite.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from synth.core.chains import Chain, Pair
from synth.core.errors import InputError
from synth.core.seeding import digest
from synth.generation.rewording.phrases import phrases_in
from synth.generation.rewording.sentences import Sentence, cut


class Line(NamedTuple):
    """`shown` is all that the model sees. `repeat` tells apart lines of a step that look alike."""

    step: int
    shown: str
    repeat: int


class _Passage(NamedTuple):
    line: Line
    sentence: Sentence


class Script:
    def __init__(self, pair: Pair) -> None:
        if pair.correct.messages is not None:
            cause = "its proofs read the very words of each turn"
            raise InputError(f"a model cannot reword {pair.correct.domain}: {cause}")
        self.pair = pair
        self._correct, self._corrupted = (
            [list(_parts(index, step)) for index, step in enumerate(chain.completions)]
            for chain in (pair.correct, pair.corrupted)
        )
        # One chain whole, and then what the other adds. A hash of their words says which is first.
        chains = (
            [line for parts in steps for line in _lines(parts)]
            for steps in (self._correct, self._corrupted)
        )
        first, second = sorted(chains, key=lambda lines: digest(*map(tuple, lines)))
        self.lines = [*dict.fromkeys([*first, *second])]

    def corrupted_lines(self, step: int) -> list[Line]:
        return _lines(self._corrupted[step])

    def reworded(self, rewrites: Mapping[Line, str], verbalizer: str) -> Pair:
        """A line with no rewrite keeps its words."""

        def said(part: str | _Passage) -> str:
            if isinstance(part, str):
                return part
            line, sentence = part
            return sentence.filled(rewrites[line]) if line in rewrites else sentence.text

        def rebuilt(chain: Chain, steps: list[list[str | _Passage]]) -> Chain:
            completions = ["".join(map(said, parts)) for parts in steps]
            return replace(chain, completions=completions, verbalizer=verbalizer)

        pair = self.pair
        return Pair(rebuilt(pair.correct, self._correct), rebuilt(pair.corrupted, self._corrupted))

    def words_changed(self, rewrites: Mapping[Line, str]) -> tuple[int, int]:
        """Over the steps of both chains."""
        counts = [*map(words_changed, steps_of(self.pair), steps_of(self.reworded(rewrites, "")))]
        return sum(changed for changed, _ in counts), sum(words for _, words in counts)


def steps_of(pair: Pair) -> list[str]:
    return [*pair.correct.completions, *pair.corrupted.completions]


def words_changed(original: str, rewrite: str) -> tuple[int, int]:
    """How many of the longer text's words the two do not share in order, and of how many.

    Numbers, single letters and LaTeX's commands are not words.
    """
    before, after = (
        re.findall(r"(?<![\\\w])[^\W\d_]{2,}", text.lower()) for text in (original, rewrite)
    )
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    words = max(len(before), len(after))
    return words - sum(block.size for block in blocks), words


def _parts(index: int, step: str) -> Iterator[str | _Passage]:
    seen = Counter[str]()
    for part in cut(step):
        if isinstance(part, str):
            yield part
        elif _can_change(part):
            seen[part.shown] += 1
            yield _Passage(Line(index, part.shown, seen[part.shown]), part)
        else:
            yield part.text


def _can_change(sentence: Sentence) -> bool:
    """A bare statement has no link to reword, and could only be padded with "Note that"."""
    bare = {"word", "letter", "mark", "the", "synonym", "to"}
    return any(phrase.part not in bare for phrase in phrases_in(sentence.shown))


def _lines(parts: list[str | _Passage]) -> list[Line]:
    return [part.line for part in parts if isinstance(part, _Passage)]
