"""Line-ups and steps in English."""

from collections.abc import Sequence

from synth.domains.ordering.clues import Clue
from synth.domains.ordering.puzzle import Lineup, Step
from synth.domains.parts import Account, Given, Names, Values
from synth.domains.wording.english import NUMBER_WORDS, listed, sentence_case
from synth.domains.wording.phrasebook import Slot, Speaker
from synth.verifiers.answers import constant_for

_ORDINALS = ("", "first", "second", "third", "fourth")

_SIDE = Slot("who side other")
SLOTS = {
    "cast": Slot("things", "count"),
    "at": Slot("who where"),
    "among": Slot("who where"),
    "clue.end": Slot("who end"),
    "clue.from_end": Slot("who ordinal end"),
    "clue.next": _SIDE,
    "clue.offset": Slot("who count units side other"),
    "clue.before": _SIDE,
    "clue.beside": Slot("who other"),
    "clue.apart": Slot("who count units other"),
    "clue.not_beside": Slot("who other"),
    "clue.at_end": Slot("who low high"),
    "clue.inside": Slot("who low high"),
    "clue.not_at": Slot("who where"),
    "question.where": Slot("who unit", "preposition"),
    "question.who": Slot("which where"),
    "step.cite": Slot("facts ref claim"),
    "step.restate": Slot("facts ref clue claim"),
    "direct.cite": Slot("ref claim"),
    "direct.restate": Slot("ref clue claim"),
    "step.eliminate": Slot("facts claim"),
    "answer": Slot("answer"),
}


def word_problem(lineup: Lineup, speaker: Speaker) -> str:
    size, axis = len(lineup.things), lineup.axis
    cast = speaker.say("cast", things=listed(sorted(lineup.things)), count=NUMBER_WORDS[size])
    opening = sentence_case(f"{lineup.setting} {cast} {axis.numbering.replace('#', str(size))}")
    clues = [
        f"{number}. {sentence_case(clue_clause(lineup, clue, lineup.things[clue.thing], speaker))}."
        for number, clue in enumerate(lineup.clues, start=1)
    ]
    if lineup.asked_thing is not None:
        who = lineup.things[lineup.asked_thing]
        question = speaker.say(
            "question.where", who=who, unit=axis.unit, preposition=axis.preposition
        )
    else:
        which = "what" if lineup.pronouns[0] == "it" else "who"
        question = speaker.say(
            "question.who", which=which, where=_where(lineup, [lineup.asked_place])
        )
    return "\n".join([opening, "", "Clues:", *clues, "", sentence_case(question)])


def word_step(lineup: Lineup, step: Step, speaker: Speaker) -> str:
    def said(thing: int, places: Sequence[int]) -> str:
        return place_clause(lineup, places, lineup.things[thing], speaker)

    values = {"claim": said(step.subject, step.places)}
    if step.facts:
        values["facts"] = listed([said(fact.thing, fact.places) for fact in step.facts])
    slot = "step.eliminate"
    if step.clue is not None:
        clue = lineup.clues[step.clue]
        values["ref"] = f"clue {step.clue + 1}"
        values["clue"] = clue_clause(lineup, clue, lineup.things[clue.thing], speaker)
        slot = f"{'step' if step.facts else 'direct'}.{'restate' if step.restates_clue else 'cite'}"
    text = speaker.frame(slot, **values)
    if step.final:
        text += " " + speaker.frame("answer", answer=lineup.answer(step))
    return sentence_case(text)


def given(lineup: Lineup, index: int, speaker: Speaker) -> Given:
    clue = lineup.clues[index]
    return Given(clue_clause(lineup, clue, lineup.things[clue.thing], speaker), f"clue {index + 1}")


def account(lineup: Lineup, step: Step, speaker: Speaker) -> Account:
    return Account(place_clause(lineup, step.places, lineup.things[step.subject], speaker))


def case(
    lineup: Lineup, values: Values, claimed: Names, cited: Names, speaker: Speaker
) -> list[str]:
    """The whole arrangement, so that a reader can hold it against the clues."""
    places = sorted([(int(values[constant_for(thing)]), thing) for thing in lineup.things])
    return [f"{thing} is {_where(lineup, [place])}" for place, thing in places]


def place_clause(lineup: Lineup, places: Sequence[int], who: str, speaker: Speaker) -> str:
    return speaker.say("among" if places[1:] else "at", who=who, where=_where(lineup, places))


def clue_clause(lineup: Lineup, clue: Clue, who: str, speaker: Speaker) -> str:
    axis, size, high = lineup.axis, abs(clue.number), clue.number < 0
    nearest = {"from_end": "end", "offset": "next", "apart": "beside"}
    return speaker.say(
        f"clue.{nearest.get(clue.kind, clue.kind) if size == 1 else clue.kind}",
        who=who,
        other=lineup.things[clue.other or 0],
        side=axis.sides[high],
        end=axis.ends[high],
        low=axis.ends[0],
        high=axis.ends[1],
        ordinal=_ORDINALS[min(size, 4)],
        count=NUMBER_WORDS[size],
        units=f"{axis.unit}s",
        where=_where(lineup, [size]),
    )


def _where(lineup: Lineup, places: Sequence[int | None]) -> str:
    *first, last = map(str, places)
    numbers = f"{', '.join(first)} or {last}" if first else last
    return f"{lineup.axis.preposition} {lineup.axis.unit} {numbers}"
