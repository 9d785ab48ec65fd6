"""Puzzles and steps in English."""

import re

from synth.domains.logic.puzzle import Fact, Premise, Puzzle, Step
from synth.domains.logic.rules import SHAPES, Tree
from synth.domains.parts import Account, Given
from synth.domains.wording.english import listed, sentence_case, third_person, with_article
from synth.domains.wording.library import Person
from synth.domains.wording.phrasebook import Slot, Speaker

# Stands for the person until the sentence is whole: the first becomes the name, the rest pronouns.
_WHO = "\ue000"
_SENTENCE_END = re.compile(r"(?<=[.?!] )")

_PERSON, _EVERYONE = Slot("who a b"), Slot("a b", "member a_member")
SLOTS = {
    **dict.fromkeys(("and", "or", "xor"), Slot("a b")),
    "fact": Slot("who a"),
    **{f"{rule}.person": _PERSON for rule in ("implies", "compound", "or", "xor", "iff")},
    **{f"{rule}.everyone": _EVERYONE for rule in ("implies", "compound", "or", "xor", "iff")},
    "cast.one": Slot("name a_member"),
    "cast.many": Slot("name others a_member", "be"),
    "question": Slot("statement"),
    "source.given": Slot(""),
    "source.earlier": Slot(""),
    "source.later": Slot(""),
    "source.number": Slot("ref"),
    "step.cite": Slot("facts ref claim"),
    "step.restate": Slot("facts rule claim"),
    "step.both": Slot("facts ref rule claim"),
    "step.round_trip": Slot("facts rule via claim"),
    "open.cite": Slot("facts ref claim"),
    "open.restate": Slot("facts rule claim"),
    "open.both": Slot("facts ref rule claim"),
    "answer": Slot("answer"),
}


def word_problem(puzzle: Puzzle, speaker: Speaker) -> str:
    sentences = [
        sentence_case(_named(f"{_premise(puzzle, p, speaker)}.", puzzle.people[p.person or 0]))
        for p in puzzle.premises
    ]
    statement = _named(f"{_WHO} {_predicate(puzzle, puzzle.question)}", puzzle.people[0])
    opening = f"{puzzle.setting} {introduce(puzzle.people, puzzle.member, speaker)}"
    question = speaker.say("question", statement=statement)
    if puzzle.layout == "paragraph":
        return f"{opening} {' '.join(sentences)}\n\n{question}"
    lines = [f"{number}. {sentence}" for number, sentence in enumerate(sentences, start=1)]
    if puzzle.layout == "sections":
        lines.insert(sum(premise.shape == "fact" for premise in puzzle.premises), "\nRules:")
    heading = "Facts:" if puzzle.layout == "sections" else "Premises:"
    return "\n".join([opening, "", heading, *lines, "", question])


def word_step(puzzle: Puzzle, step: Step, speaker: Speaker) -> str:
    name_each_sentence, with_number = speaker.chance(0.5), speaker.chance(0.7)
    facts = step.facts[::-1] if speaker.chance(0.5) else step.facts
    facts = sorted(facts, key=lambda fact: fact.literal < 0)
    quoted = [_fact(puzzle, fact, step, speaker) for fact in facts]
    if len({own.partition(" (")[2] for own in quoted}) == 1:
        # A source that they share is named once.
        quoted[:-1] = [own.partition(" (")[0] for own in quoted[:-1]]
    claim = step.claim if step.settled else abs(puzzle.question)
    values = {
        "facts": f"{_WHO} {' and '.join(quoted)}",
        "claim": f"{_WHO} {_predicate(puzzle, claim)}",
        "ref": reference(puzzle, step.premise),
    }
    form = "cite"
    if step.manner.restates_rule or step.via:
        values["rule"] = _premise(puzzle, step.rule, speaker)
        form = "both" if with_number and puzzle.layout != "paragraph" else "restate"
    if step.via:
        values["via"], form = f"{_WHO} {_predicate(puzzle, step.via)}", "round_trip"
    text = speaker.frame(f"{'step' if step.settled else 'open'}.{form}", **values)
    passages = _SENTENCE_END.split(text) if name_each_sentence else [text]
    text = "".join([_named(passage, puzzle.people[0]) for passage in passages])
    if step.manner.final:
        text += " " + speaker.frame("answer", answer=puzzle.answer(step).lower())
    return sentence_case(text)


def given(puzzle: Puzzle, index: int, speaker: Speaker) -> Given:
    premise = puzzle.premises[index]
    clause = _named(_premise(puzzle, premise, speaker), puzzle.people[premise.person or 0])
    return Given(clause, "" if puzzle.layout == "paragraph" else reference(puzzle, index))


def account(puzzle: Puzzle, step: Step, speaker: Speaker) -> Account:
    literal = step.claim if step.settled else puzzle.question
    return concluded(f"{puzzle.people[0].name} {_predicate(puzzle, literal)}", step.settled)


def concluded(clause: str, settled: bool) -> Account:
    return Account(clause if settled else f"it cannot be decided whether {clause}")


def _named(text: str, person: Person) -> str:
    return text.replace(_WHO, person.name, 1).replace(_WHO, person.pronoun)


def _predicate(puzzle: Puzzle, literal: int) -> str:
    return third_person(puzzle.attributes[abs(literal) - 1], literal > 0)


def _premise(puzzle: Puzzle, premise: Premise, speaker: Speaker) -> str:
    def side(tree: Tree) -> str:
        if isinstance(tree, int):
            return _predicate(puzzle, premise.literals[tree])
        return speaker.say(tree[0], **sides(tree))

    def sides(tree: tuple[str, Tree, Tree]) -> dict[str, str]:
        connective, a, b = tree
        # In "does not swim and rows", the "not" may seem to cover both; so it goes last.
        if connective != "implies" and isinstance(a, int) and isinstance(b, int):
            a, b = (b, a) if premise.literals[a] < 0 < premise.literals[b] else (a, b)
        return {"a": side(a), "b": side(b)}

    shape = SHAPES[premise.shape]
    if isinstance(shape.tree, int):
        return speaker.say("fact", who=_WHO, a=side(shape.tree))
    kind = "compound" if shape.size == 3 else shape.name
    values = sides(shape.tree)
    if premise.person is not None:
        return speaker.say(f"{kind}.person", who=_WHO, **values)
    member = puzzle.member
    return speaker.say(f"{kind}.everyone", member=member, a_member=with_article(member), **values)


def introduce(people: list[Person], member: str, speaker: Speaker) -> str:
    """Everyone is introduced as a member, so that rules about all members plainly apply."""
    name, *others = speaker.pick([people, people[::-1]])
    a_member = with_article(member)
    if not others:
        return speaker.say("cast.one", name=name.name, a_member=a_member)
    rest, be = listed([person.name for person in others]), "is" if len(others) == 1 else "are"
    return speaker.say("cast.many", name=name.name, others=rest, be=be, a_member=a_member)


def reference(puzzle: Puzzle, premise: int) -> str:
    is_fact = puzzle.premises[premise].shape == "fact"
    kind = "premise" if puzzle.layout == "list" else "fact" if is_fact else "rule"
    return f"{kind} {premise + 1}"


def _fact(puzzle: Puzzle, fact: Fact, step: Step, speaker: Speaker) -> str:
    predicate = _predicate(puzzle, fact.literal)
    if not step.manner.names_sources or fact.step == speaker.step:
        return predicate
    if fact.premise is not None and puzzle.layout != "paragraph":
        source = speaker.say("source.number", ref=reference(puzzle, fact.premise))
    elif fact.step is None:
        source = speaker.say("source.given")
    elif speaker.voice == "numbered":
        source = speaker.say("source.number", ref=f"step {fact.step + 1}")
    else:
        source = speaker.say("source.earlier" if fact.step < speaker.step else "source.later")
    return f"{predicate} {source}"
