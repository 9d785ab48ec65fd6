"""Whether answers are the same. Each is read once, so a vote costs as much as its answers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import product, starmap

from synth.solutions.answers.commas import reads_either_way, with_decimal_point
from synth.solutions.answers.meaning import Meaning
from synth.solutions.answers.notation import tidied
from synth.solutions.answers.structures import MAX_ANSWER, meaning_of


def same_answer(first: str, second: str) -> bool:
    """As a careful marker would have it. docs/best-of-n.md gives the rules."""
    return meaning_of(first).agrees_with(meaning_of(second))


def may_be_same(first: str, second: str) -> bool:
    """Also if one is written with a decimal comma, or with a point for thousands."""

    def readings(answer: str) -> list[str]:
        text = tidied(answer[:MAX_ANSWER])
        pointed = with_decimal_point(text) if reads_either_way(text) else None
        return [answer, pointed] if pointed else [answer]

    return any(starmap(same_answer, product(readings(first), readings(second))))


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
