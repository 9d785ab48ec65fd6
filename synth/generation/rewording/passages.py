"""A pair as the lines that a model rewords, and put together again.

The two chains are treated alike throughout, and nothing here reads a label. Where they have the
same frame at the same step, they share one line, and so one rewrite.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from synth.core.chains import Chain, Pair
from synth.core.errors import InputError
from synth.generation.rewording.frames import Sentence, cut, names_in


class Line(NamedTuple):
    """`frame` is all that the model sees. `repeat` tells apart lines of a step that look alike."""

    step: int
    frame: str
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
        names = names_in("\n".join([pair.correct.prompt, *steps_of(pair)]))
        self._correct, self._corrupted = (
            [list(_parts(index, step, names)) for index, step in enumerate(chain.completions)]
            for chain in (pair.correct, pair.corrupted)
        )
        # Sorted, so that the order does not say which chain a line is from.
        places = sorted(
            (line.step, place, line)
            for parts in (*self._correct, *self._corrupted)
            for place, line in enumerate(_lines(parts))
        )
        self.lines = [*dict.fromkeys(line for _, _, line in places)]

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


def _parts(index: int, step: str, names: set[str]) -> Iterator[str | _Passage]:
    seen = Counter[str]()
    for part in cut(step, names):
        if isinstance(part, Sentence):
            seen[part.frame] += 1
            yield _Passage(Line(index, part.frame, seen[part.frame]), part)
        else:
            yield part


def _lines(parts: list[str | _Passage]) -> list[Line]:
    return [part.line for part in parts if isinstance(part, _Passage)]
