"""A sentence and its rewrite side by side, by the content that they share."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from synth.generation.rewording.phrases import CONTENT, Phrase, phrases_in

# A sentence is as well formed with these as without.
_OPTIONAL = {"aside", "that", "get", "we", "word", "letter", "synonym"}

Phrases = Sequence[Phrase]


class Stretch(NamedTuple):
    """The same place in both sentences: up to and with the next word that they share."""

    old: Phrases
    new: Phrases

    @property
    def has_same_content(self) -> bool:
        return content(self.old) == content(self.new)

    @property
    def inflects(self) -> bool:
        return self.old[-1].part != self.new[-1].part


def likeness(original: str, rewrite: str) -> float:
    return _matcher(phrases_in(original), phrases_in(rewrite)).ratio()


def share_kept(old: Phrases, new: Phrases) -> float:
    return len(_shared(old, new)) / max(len(content(old)), 1)


def stretches(old: Phrases, new: Phrases) -> list[Stretch]:
    """The last one is what comes after all that they share."""
    ends = [(ours + 1, theirs + 1) for ours, theirs in _shared(old, new)]
    cuts = pairwise([(0, 0), *ends, (len(old), len(new))])
    return [Stretch(old[start[0] : end[0]], new[start[1] : end[1]]) for start, end in cuts]


def with_old_words(old: Phrases, new: Phrases) -> list[Phrase]:
    """Where the model put other words in the same place: "made" for "sewed", or Y for X."""
    mended, old_places, new_places = [*new], _places(old), _places(new)
    for tag, a, a_end, b, b_end in reversed(_matcher(old, new).get_opcodes()):
        if tag == "equal":
            for ours, theirs in zip(old_places[a:a_end], new_places[b:b_end], strict=True):
                if old[ours].part == "letter":
                    mended[theirs] = old[ours]
        # The first word of a sentence has a capital, which may or may not be that of a name.
        elif tag == "replace" and old_places[a] > 1 and new_places[b] > 1:
            words, span = old[_span(old, old_places[a:a_end])], _span(new, new_places[b:b_end])
            if form(words) == form(new[span]):
                mended[span] = words
    return mended


def content(phrases: Phrases) -> list[str]:
    return ["" if own.part == "letter" else own.meaning for own in phrases if own.part in CONTENT]


def form(phrases: Phrases) -> list[str]:
    """The parts that a sentence cannot do without."""
    return [own.part for own in phrases if own.part not in _OPTIONAL]


def _span(phrases: Phrases, places: list[int]) -> slice:
    """An article goes with its noun."""
    has_article = phrases[places[0] - 1].part == "the"
    return slice(places[0] - has_article, places[-1] + 1)


def _shared(old: Phrases, new: Phrases) -> list[tuple[int, int]]:
    old_places, new_places = _places(old), _places(new)
    return [
        (old_places[block.a + offset], new_places[block.b + offset])
        for block in _matcher(old, new).get_matching_blocks()
        for offset in range(block.size)
    ]


def _matcher(old: Phrases, new: Phrases) -> SequenceMatcher[str]:
    return SequenceMatcher(None, content(old), content(new), autojunk=False)


def _places(phrases: Phrases) -> list[int]:
    return [place for place, own in enumerate(phrases) if own.part in CONTENT]
