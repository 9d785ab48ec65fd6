"""Whether answers are the same. Each is read once, so a vote costs as much as its answers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import product, starmap

from synth.solutions.answers.commas import is_treacherous, with_decimal_points
from synth.solutions.answers.meaning import Meaning
from synth.solutions.answers.structures import MAX_ANSWER, meaning_of


def same_answer(first: str, second: str) -> bool:
    """As a careful marker would have it. docs/best-of-n.md gives the rules."""
    if _agree(first, second):
        return True
    # If both have commas, they may be two lists, as 2,5 and 2,50 are.
    return any(
        _agree(_pointed(one), other) and not is_treacherous(one)
        for one, other in ((first, second), (second, first))
    )


def may_be_same(first: str, second: str) -> bool:
    """Whether any way of reading their commas and points makes them the same."""
    return any(starmap(_agree, product((first, _pointed(first)), (second, _pointed(second)))))


def _agree(first: str, second: str) -> bool:
    return meaning_of(first).agrees_with(meaning_of(second))


def _pointed(answer: str) -> str:
    is_short = len(answer) <= MAX_ANSWER
    return with_decimal_points(answer).replace(";", ",") if is_short else answer


def leaders(answers: Sequence[str]) -> list[str]:
    """For each answer, the commonest of those that it votes with, whatever their order.

    "2" is the same as "2 hours" and as "2 minutes", and votes with the commoner.
    """
    counts = Counter(answers)
    # For each leader, the answer in its group that says most, with which the others must agree.
    fullest: dict[str, Meaning] = {}
    by_reading: dict[Hashable, set[str]] = defaultdict(set)
    leader_of = {}

    def rank(answer: str) -> tuple[int, str]:
        return -counts[answer], answer

    for answer in sorted(counts, key=rank):
        meaning = meaning_of(answer)
        near = {leader for reading in meaning.readings for leader in by_reading[reading]}
        agreeing = (leader for leader in near if meaning.agrees_with(fullest[leader]))
        leader_of[answer] = leader = min(agreeing, key=rank, default=answer)
        if leader == answer or meaning.says_more_than(fullest[leader]):
            fullest[leader] = meaning
            for reading in meaning.readings:
                by_reading[reading].add(leader)
    return [leader_of[answer] for answer in answers]
