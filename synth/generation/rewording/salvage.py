"""As much of a rewrite as the guard allows.

A model often builds a good sentence and spoils one word of it. So the rewrite is laid beside the
original, and the original's words go back where the two part. The guard judges the result.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from synth.domains.wording.english import sentence_case
from synth.generation.rewording.alignment import (
    Phrases,
    Stretch,
    content,
    form,
    share_kept,
    stretches,
    with_old_words,
)
from synth.generation.rewording.guard import difference
from synth.generation.rewording.phrases import CONTENT, Phrase, phrases_in

# A rewrite that keeps less of a sentence's content is not about the same thing.
MIN_KEPT = 0.4
# In phrases, of which each unknown word is one.
_LONGEST_LINK = 7
_NEVER_NAMES = {" a", " an", " both", " its", " their", " there", " these", " this", " those"}
_COMMA = Phrase("mark", ",", ",")


def salvaged(original: str, rewrite: str, earlier: str) -> str:
    """A sentence that says what the original says. At worst it is `earlier`, which does too."""
    rewrite = _without_guesses(original, rewrite)
    if not difference(original, rewrite):
        return rewrite
    old, new = phrases_in(original), phrases_in(rewrite)
    if share_kept(old, new) < MIN_KEPT:
        return earlier
    builds = filter(None, (_with_new_build(old, new), _with_reason_first(old, new)))
    text = next((own for own in builds if not difference(original, own)), earlier)
    return _with_new_links(original, text, new)


def _without_guesses(original: str, rewrite: str) -> str:
    """A model likes to open with "Finally" or "So", true or not."""
    opening, *rest = phrases_in(rewrite)
    own = {word for phrase in phrases_in(original)[:2] for word in phrase.meaning.split()}
    is_guess = opening.part == "aside" and not own.issuperset(opening.meaning.split())
    return _text(rest) if is_guess and rest and difference(original, rewrite) else rewrite


def _with_new_build(old: Phrases, new: Phrases) -> str | None:
    """Half of a new build is no sentence: "adding" for "we add" needs a new link after it."""
    *places, ending = stretches(old, with_old_words(old, new))
    rebuilt = [own for own in places if form(own.old) != form(own.new)]
    if not rebuilt or rebuilt[-1].inflects or content(ending.old):
        return None
    if not all(own.has_same_content for own in rebuilt):
        return None
    return _text(*(own.new if own.has_same_content else own.old for own in places), ending.old)


def _with_reason_first(old: Phrases, new: Phrases) -> str | None:
    """From "A, so B" to "Since A, B", if that is how the model opens."""
    joints = [place for place, own in enumerate(old) if own.part == "joins"]
    if new[0].part != "since" or len(joints) != 1 or old[0].part not in ("the", "word"):
        return None
    reason, result = _lowered(old[: joints[0]], new), old[joints[0] + 1 :]
    if not reason or not result or result[0].part not in ("the", "word", "we", "get"):
        return None
    return _text(new[:1], reason, [_COMMA], result)


def _with_new_links(original: str, text: str, new: Phrases) -> str:
    """Each place in turn takes the model's words, if the sentence stays built as it was."""
    *places, ending = stretches(phrases_in(text), new)
    chosen, build = [own.old for own in places], form(phrases_in(text))

    def take_first_sound(place: int, offers: Iterator[Phrases]) -> None:
        for offer in offers:
            tried = _text(*chosen[:place], offer, *chosen[place + 1 :], ending.old)
            if form(phrases_in(tried)) == build and not difference(original, tried):
                chosen[place] = offer
                return

    for place, own in enumerate(places):
        take_first_sound(place, _with_new_word(own))
        if place == 0 and not _is_link(own.old[0]) and (lowered := _lowered(chosen[0], new)):
            take_first_sound(place, ([*link, *lowered] for link in _possible_links(own.new)))
        else:
            take_first_sound(place, _with_other_link(Stretch(chosen[place], own.new)))
    return _text(*chosen, ending.old)


def _with_new_word(stretch: Stretch) -> Iterator[Phrases]:
    old, word = stretch.old[-1], stretch.new[-1].text.strip().lower()
    if old.part != "letter" and old.text.strip().lower() != word:
        yield [*stretch.old[:-1], old._replace(text=old.text.replace(old.text.strip(), word))]


def _with_other_link(stretch: Stretch) -> Iterator[Phrases]:
    old, new = stretch
    if stretch.has_same_content and _has_words(own for own in new if _is_link(own)):
        yield [*new[:-1], old[-1]]
    for start, end in _link_places(old):
        if _has_words(old[start:end]):
            yield from ([*old[:start], *link, *old[end:]] for link in _possible_links(new))


def _possible_links(new: Phrases) -> Iterator[Phrases]:
    """The longest first. Some words are a link only right before a formula, so all are tried."""
    for start in (place for place, own in enumerate(new) if not place or _is_link(own)):
        for end in range(min(start + _LONGEST_LINK, len(new) - 1), start, -1):
            link = new[start:end]
            if _has_words(link) and not _is_link(new[end]):
                yield link


def _has_words(link: Iterable[Phrase]) -> bool:
    return any(own.part != "mark" for own in link)


def _link_places(phrases: Phrases) -> Iterator[tuple[int, int]]:
    start = 0
    for is_link, run in groupby(phrases, _is_link):
        end = start + len([*run])
        if is_link:
            yield start, end
        start = end


def _is_link(phrase: Phrase) -> bool:
    return phrase.part not in (*CONTENT, "the") and phrase.meaning not in ("(", ")", ".")


def _lowered(opening: Phrases, new: Phrases) -> Phrases | None:
    """As it reads inside a sentence. None if its first word may or may not be a name."""
    first, *rest = opening
    inside, lower = {own.text for own in new[1:]}, first.text.lower()
    if first.part == "letter" or (first.text in inside and lower not in inside):
        return opening
    is_common = first.part not in ("word", "rule") or lower in inside | _NEVER_NAMES
    return [first._replace(text=lower), *rest] if is_common else None


def _text(*parts: Phrases) -> str:
    """A link that opened the model's sentence may not open this one."""
    texts = (
        re.sub(r"\bi\b", "I", own.text.lower()) if _is_link(own) else own.text
        for own in chain(*parts)
    )
    return sentence_case("".join(texts).strip())
