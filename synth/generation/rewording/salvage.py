"""As much of a rewrite as the guard allows.

A model often builds a good sentence and spoils one word of it. So the rewrite is laid beside the
original, and the original's words go back where the two part. The guard judges the result.
"""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from typing import NamedTuple

from synth.domains.wording.english import sentence_case
from synth.generation.rewording.guard import difference
from synth.generation.rewording.phrases import CONTENT, Phrase, phrases_in

# With less of their content in common, two sentences are not about the same thing.
MIN_LIKENESS = 0.3
# A sentence is as well formed with these as without.
_OPTIONAL = {"aside", "that", "we", "word", "letter", "synonym"}


class _Stretch(NamedTuple):
    """The same place in both sentences: up to and with the next word that they share."""

    old: Sequence[Phrase]
    new: Sequence[Phrase]

    @property
    def has_same_content(self) -> bool:
        return _content(self.old) == _content(self.new)

    @property
    def inflects(self) -> bool:
        return self.old[-1].part != self.new[-1].part

    def stand_ins(self) -> list[Sequence[Phrase]]:
        """The old words after the new links, where that leaves the sentence built as it was."""
        links, first_links = _links(self.old), _links(self.new)
        words = self.old[len(links) :]
        last_links = _links(self.new[: -len(words)][::-1])[::-1]
        found = [self.new] if self.has_same_content else []
        if last_links and _said(words) == _said(self.new[-len(words) :]):
            found.append([*last_links, *self.new[-len(words) :]])
        if links and first_links:
            found.append([*first_links, *words])
        return [own for own in found if _form(own) == _form(self.old)]


def likeness(original: str, rewrite: str) -> float:
    return _matcher(phrases_in(original), phrases_in(rewrite)).ratio()


def salvaged(original: str, rewrite: str) -> str:
    """A sentence that says what the original says. At worst it is the original."""
    rewrite = _without_guesses(original, rewrite)
    if not difference(original, rewrite):
        return rewrite
    if likeness(original, rewrite) < MIN_LIKENESS:
        return original
    old = phrases_in(original)
    *stretches, ending = _stretches(old, _with_old_words(old, phrases_in(rewrite)))

    def joined(chosen: list[Sequence[Phrase]]) -> str:
        return _text([phrase for phrases in (*chosen, ending.old) for phrase in phrases])

    chosen = [own.new if own.has_same_content else own.old for own in stretches]
    if not _build_stands(stretches, ending) or difference(original, joined(chosen)):
        chosen = [own.old for own in stretches]
    # What is still as it was may take the model's links, one place at a time.
    for place, own in enumerate(stretches):
        if chosen[place] is own.old:
            tries = ([*chosen[:place], new, *chosen[place + 1 :]] for new in own.stand_ins())
            chosen = next((own for own in tries if not difference(original, joined(own))), chosen)
    return joined(chosen)


def _build_stands(stretches: list[_Stretch], ending: _Stretch) -> bool:
    """Half of a new build is no sentence: "adding" for "we add" needs a new link after it."""
    rebuilt = [own for own in stretches if _form(own.old) != _form(own.new)]
    if _content(ending.old) or (rebuilt and rebuilt[-1].inflects):
        return False
    return all(own.has_same_content for own in rebuilt)


def _without_guesses(original: str, rewrite: str) -> str:
    """A model likes to open with "Finally" or "So", true or not."""
    opening, *rest = phrases_in(rewrite)
    own = {word for phrase in phrases_in(original)[:2] for word in phrase.meaning.split()}
    is_guess = opening.part == "aside" and not own.issuperset(opening.meaning.split())
    return _text(rest) if is_guess and rest and difference(original, rewrite) else rewrite


def _with_old_words(old: Sequence[Phrase], new: Sequence[Phrase]) -> list[Phrase]:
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
            if _form(words) == _form(new[span]):
                mended[span] = words
    return mended


def _span(phrases: Sequence[Phrase], places: list[int]) -> slice:
    """An article goes with its noun."""
    has_article = phrases[places[0] - 1].part == "the"
    return slice(places[0] - has_article, places[-1] + 1)


def _stretches(old: Sequence[Phrase], new: Sequence[Phrase]) -> list[_Stretch]:
    old_places, new_places = _places(old), _places(new)
    shared = [
        (old_places[block.a + offset] + 1, new_places[block.b + offset] + 1)
        for block in _matcher(old, new).get_matching_blocks()
        for offset in range(block.size)
    ]
    cuts = pairwise([(0, 0), *shared, (len(old), len(new))])
    return [_Stretch(old[start[0] : end[0]], new[start[1] : end[1]]) for start, end in cuts]


def _matcher(old: Sequence[Phrase], new: Sequence[Phrase]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, _content(old), _content(new), autojunk=False)


def _links(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Those that it starts with."""
    return [*takewhile(lambda own: own.part not in (*CONTENT, "the"), phrases)]


def _places(phrases: Sequence[Phrase]) -> list[int]:
    return [place for place, own in enumerate(phrases) if own.part in CONTENT]


def _content(phrases: Sequence[Phrase]) -> list[str]:
    return ["" if own.part == "letter" else own.meaning for own in phrases if own.part in CONTENT]


def _said(phrases: Sequence[Phrase]) -> str:
    return _text(phrases).lower()


def _form(phrases: Sequence[Phrase]) -> list[str]:
    return [own.part for own in phrases if own.part not in _OPTIONAL]


def _text(phrases: Sequence[Phrase]) -> str:
    return sentence_case("".join(own.text for own in phrases).strip())
