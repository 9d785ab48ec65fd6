"""A problem told as a short story: who is in it, and facts that run on from one another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from synth.domains.word_problem.notation import amount
from synth.domains.word_problem.quantities import Quantity
from synth.domains.word_problem.story import GIVEN, Relation, Story
from synth.domains.word_problem.wording import phrase_for, relation_clause
from synth.domains.wording.english import joined, listed, sentence_case
from synth.domains.wording.phrasebook import Slot, Speaker

STORY_SLOTS = {
    **dict.fromkeys(("story.cast.earn", "story.cast.spend"), Slot("", "names goods get getting")),
    **dict.fromkeys(("story.turn", "story.comparison"), Slot("")),
    "story.question": Slot("clause question"),
}
_MOST_NAMED, _MOST_IN_A_SENTENCE = 3, 3
_JOIN_RATE, _TURN_RATE, _IF_RATE = 0.6, 0.45, 0.4
# Shares and prices make sense only where the story has come to them.
_GATHERED = ("made", "gone", "left", "boxes", "dozens", "money", "minutes", "days")


class _Fact(NamedTuple):
    """Premises that one clause tells. `subject` is whose it is, and `people` all that it names."""

    premises: list[Relation]
    subject: tuple[int, ...]
    people: set[int]

    @property
    def is_about_one(self) -> bool:
        return len(self.people) == 1


def tell(story: Story, speaker: Speaker) -> str:
    """Each fact has chances of its own, so that a mirror differs in just one sentence."""
    opening, seed = [story.setting, _cast(story, speaker)], speaker.getrandbits(48)
    sentences: list[str] = []
    last, can_go_on, turns_used = None, False, set[str]()
    for place, fact in enumerate(_facts(story)):
        speaker.seed(seed + place)
        joins, turns = speaker.chance(_JOIN_RATE), speaker.chance(_TURN_RATE)
        same = last is not None and last.people == {*fact.subject} and last.is_about_one
        if not (clause := _clause(story, fact, same, speaker)):
            continue
        if last and same and can_go_on and joins and len(fact.premises) == 1:
            sentences[-1] += _continuation(story, last, fact, clause, speaker)
            last, can_go_on = fact, False
            continue
        person = story.people[fact.subject[0]]
        can_go_on = clause.split()[0] in (person.name, person.pronoun) and " and " not in clause
        if turns and last and last.people.isdisjoint(fact.subject):
            compares = len(fact.premises) == 1 and fact.people != {*fact.subject}
            turn = speaker.say("story.comparison" if compares else "story.turn")
            if turn not in turns_used:
                turns_used.add(turn)
                clause, can_go_on = f"{turn} {clause}", False
        sentences.append(clause)
        last = fact
    speaker.seed(seed + len(story.premises))
    ending = f"{_question(story, speaker)}?"
    if speaker.chance(_IF_RATE) and can_go_on and len(sentences) > 2:
        ending = speaker.say("story.question", clause=sentences.pop(), question=ending)
    return " ".join(map(sentence_case, [*opening, *[f"{own}." for own in sentences], ending]))


def _continuation(story: Story, last: _Fact, fact: _Fact, clause: str, speaker: Speaker) -> str:
    """A clause about the same person, without the words that the one before has said."""
    pronoun = story.people[fact.subject[0]].pronoun
    if not clause.startswith(f"{pronoun} "):
        return f", and {clause}"
    clause, before = clause.removeprefix(f"{pronoun} "), _told(story, last.premises[0])
    if last.premises[0].kind != GIVEN:
        return f", and {pronoun} {clause}"
    said = phrase_for(story, before, speaker)
    if before.facet == "made":
        clause = re.sub(f"(all )?the {re.escape(said.noun)} {pronoun} {said.did}", "them", clause)
    told = {story.quantities[index].facet for index in fact.premises[0].quantities.values()}
    return f" and {clause.removeprefix(f'{said.did} ') if told == {before.facet} else clause}"


def _cast(story: Story, speaker: Speaker) -> str:
    # A mirror may turn a comparison round, but it leaves the given numbers where they are.
    stated = [_told(story, own) for own in story.premises if own.kind == GIVEN]
    told = sorted({i for own in story.premises for i in own.quantities.values()})
    quantities = [*stated, *[story.quantities[index] for index in told]]
    names = [*{story.people[person].name: 0 for own in quantities for person in own.people}]
    goods = [*{story.goods[good]["many"]: 0 for own in quantities for good in own.goods}]
    if len(names) > _MOST_NAMED:
        names = [*names[:2], "a few others"]
    words = {**story.words, "names": listed(names), "goods": listed(goods[:_MOST_NAMED])}
    return speaker.say(f"story.cast.{story.words['money']}", **words)


def _facts(story: Story) -> list[_Fact]:
    """In the problem's order, except that a given number joins an earlier one that is like it."""
    groups: list[list[Relation]] = []
    by_facet: dict[str, list[list[Relation]]] = {facet: [] for facet in _GATHERED}
    for premise in story.premises:
        told = _told(story, premise)
        alike = by_facet.get(told.facet, []) if premise.kind == GIVEN and not told.aggregate else []
        if group := next((own for own in alike if _go_together(story, [*own, premise])), None):
            group.append(premise)
        else:
            groups.append([premise])
            alike.append(groups[-1])
    return [_Fact(own, _told(story, own[0]).people, _people(story, own)) for own in groups]


def _people(story: Story, premises: Sequence[Relation]) -> set[int]:
    told = [story.quantities[index] for own in premises for index in own.quantities.values()]
    return {person for quantity in told for person in quantity.people}


def _told(story: Story, premise: Relation) -> Quantity:
    return story.quantities[premise.quantities["out"]]


def _go_together(story: Story, premises: Sequence[Relation]) -> bool:
    """Numbers of one person's goods, or of one good for several people."""
    _, people, goods, _ = zip(*[_told(story, own) for own in premises], strict=True)
    return len(premises) <= _MOST_IN_A_SENTENCE and 1 in (len({*people}), len({*goods}))


def _clause(story: Story, fact: _Fact, pronoun: bool, speaker: Speaker) -> str:
    first, *rest = fact.premises
    parts = [relation_clause(story, first, speaker, pronoun=pronoun)]
    for premise in rest:
        quantity = _told(story, premise)
        phrase = phrase_for(story, quantity, speaker)
        number = amount(premise.numbers["value"], phrase.money)
        if fact.is_about_one:
            parts.append(joined(number, phrase.noun, phrase.tail))
        elif quantity.facet in ("made", "gone"):
            parts.append(joined(phrase.who, phrase.did, number))
        else:
            parts.append(phrase.says(number))
    return ", while ".join(parts) if len(parts) == len(fact.people) == 2 else listed(parts)


def _question(story: Story, speaker: Speaker) -> str:
    goal = phrase_for(story, story.quantities[story.goal], speaker)
    return joined(goal.how_many, "did", goal.who, goal.do, goal.tail)
