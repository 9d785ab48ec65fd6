"""Links between phrases that a reader may take for granted, though no premise states them.

Guessing one too many only costs a pair: they are never used in a proof.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations

from synth.domains.first_order.syntax import Formula, constants
from synth.domains.wording.library import built_in_words
from synth.solutions.arguments.agreement import Use, stems
from synth.solutions.arguments.verbs import OTHER, singular

_DENYING = """lack fail avoid refuse lose without stop pretend deny former fake hate dislike reject
    ignore neglect little few poor low bad less barely almost non"""
_EXCLUSIVE = [set(group.split("/")) for group in built_in_words("logic/opposites.txt")]
_NAME_OR_NUMBER = re.compile(r"(?:\b(?:[A-Z\d][\w.,]*|one|two|three|four|five|six|ten)\b ?)+")
_PLACE = re.compile(rf"\b(in|at|from|married to) {OTHER}")
_NEGATIVE_PREFIX = re.compile(r"(?:un|in|im|ir|il|dis|non)(\w{3,})")


def may_mean_the_same(one: Use, other: Use) -> bool:
    """Whether one wording only adds words to the other, as "can swim well" does to "swims"."""
    words, other_words = _meaning(one), _meaning(other)
    nested = words <= other_words or other_words <= words
    return nested and one.order == other.order and not _opposed(one, other)


def unstated_relation(spoken: Sequence[Formula], named: Collection[str]) -> str | None:
    """A reader knows that "older than" runs one way and carries on, and that a home is one place.

    `spoken` has atoms with a `Use` for the predicate. This gives an example, if there is one.
    """
    relations = [
        (use, arguments[use.order[0]], arguments[use.order[-1]])
        for _, use, arguments in spoken
        if len(arguments) > 1
    ]
    for (use, subject, party), (other, other_subject, other_party) in permutations(relations, 2):
        same = use.predicate == other.predicate
        if party in named and party == other_subject and (same or subject == other_party):
            return f"{party} is on both sides of a relation"
        rivals = party != other_party and party in named and other_party in named
        if same and rivals and _PLACE.search(use.phrase.affirmed):
            return f"{use.predicate} is said of both {party} and {other_party}"
    return None


def links_between(predicates: Mapping[Use, str]) -> list[Formula]:
    links = []
    for use, name in predicates.items():
        if use.predicate not in (None, name):
            # The file gives two wordings one predicate, so a reader may well do so too.
            links.append(_of_all(("iff", _atom(name, use), _atom(use.predicate, use))))
        elif use.predicate is None and not any(o.predicate == name for o in predicates):
            # "Any horse that trains is strong" may be taken to be about everyone in the story.
            links.append(_of_all(_atom(name, use)))
    uses = {name: use for use, name in predicates.items()}
    for (name, use), (other_name, other) in permutations(uses.items(), 2):
        if len(use.order) == len(other.order) or len(other.order) == 1:
            links += map(_of_all, _links(use, other, _atom(name, use), _atom(other_name, other)))
    return links


def _links(use: Use, other: Use, atom: Formula, other_atom: Formula) -> Iterator[Formula]:
    words, other_words = _meaning(use), _meaning(other)
    # "Is over 30" may imply "is over 18", and "lives in Rome" rule out "lives in Oslo".
    if _pattern(use) == _pattern(other):
        yield "implies", atom, other_atom
        yield "not", ("and", atom, other_atom)
    elif _opposed(use, other):
        yield "not", ("and", atom, other_atom)
    # "A mature company's stock" is "a company stock".
    elif other_words <= words:
        yield "implies", atom, other_atom


def _opposed(one: Use, other: Use) -> bool:
    """Whether they are the same but for an "un", a word such as "lacks", or two opposites."""
    words, other_words = set(one.phrase.key), set(other.phrase.key)
    for own, rest in permutations((words - other_words, other_words - words)):
        for word in own:
            undone = _NEGATIVE_PREFIX.fullmatch(word)
            opposites = {o for o in rest if any({word, o} <= group for group in _EXCLUSIVE)}
            opposites |= rest & {undone and undone[1], word.replace("less", "ful")}
            if opposites or word in _DENYING.split():
                left, other_left = _content(own - {word}), _content(rest - opposites)
                shared = _content(words & other_words)
                if (opposites or shared) and not (left and other_left):
                    return True
    return False


def _pattern(use: Use) -> str:
    return _NAME_OR_NUMBER.sub("#", use.phrase.affirmed).removesuffix("s")


def _meaning(use: Use) -> set[str]:
    return _content(set(use.phrase.key)) or set(use.phrase.key)


def _content(words: set[str]) -> set[str]:
    return stems(words - {OTHER, singular("has"), singular("was")})


def _atom(name: str | None, use: Use) -> Formula:
    """With the variable `v0` for its subject, wherever that stands among the arguments."""
    return "atom", name, tuple(f"v{use.order.index(place)}" for place in range(len(use.order)))


def _of_all(formula: Formula) -> Formula:
    for variable in constants(formula):
        formula = "all", variable, formula
    return formula
