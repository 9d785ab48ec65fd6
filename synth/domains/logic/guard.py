"""Whether a rewritten rule or step still says what the formal one says."""

import re
from collections.abc import Hashable, Sequence
from typing import cast

from synth.domains.logic import grammar
from synth.domains.logic.grammar import QUOTED_RULE, Rule
from synth.domains.logic.lexicon import (
    EARLIER,
    GIVEN,
    LATER,
    LITERAL,
    NAME,
    PRONOUN,
    REFERENCE,
    SHARED,
    SUBJECTS,
    Words,
)
from synth.domains.logic.puzzle import Fact, Puzzle, Step
from synth.domains.logic.wording import reference
from synth.wording.library import Person
from synth.wording.reading import MEANS, SO, Mark, kinds, require

_REFERENCE = re.compile(r"\b(?:rule|premise|fact|step) \d+", re.IGNORECASE)
_SOURCES = REFERENCE + GIVEN + EARLIER + LATER
# "The rule does not settle it, and nothing else does", in the marks that say so.
_LEFT_OPEN = re.compile(
    r"(kd+W|Wkd|uW|Wu|dW\?k)(0z|Jd?z)d?|(uW|Wu)sz|(kd+W|Wkd)rz|jJzdW|WdjJz|kmW0z"
)


class Guard:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._words = puzzle, Words(puzzle)

    def check_statement(self, original: str, rewrite: str) -> None:
        """Only rules pass. A bare fact has nothing to reword, and the question looks like one."""
        (person, rule), (named, found) = self._rule(original), self._rule(rewrite)
        require(named == person, "entity")
        if found != rule:
            raise grammar.difference(rule, found)

    def check_step(self, step: Step, index: int, original: str, rewrite: str) -> None:
        marks = self._words.marks(rewrite)
        require(_person(marks) == self._puzzle.people[0], "entity")
        if step.via:
            # An argument in a circle has no one conclusion to find, so its order must stay.
            require(_outline(marks) == _outline(self._words.marks(original)), "content")
            return
        marks = grammar.lift_rule(marks)
        quoted = [cast(Rule, mark.value) for mark in marks if mark.kind == QUOTED_RULE]
        if step.settled:
            grammar.refuse_connectives(marks)
        require(len(quoted) == step.manner.restates_rule, "content", "the quoted rule")
        if quoted and quoted[0] != (rule := grammar.rule_of(step.rule)):
            raise grammar.difference(rule, quoted[0])

        marks = _whether(marks) if not step.settled else marks
        code = kinds(marks).replace(SHARED, LITERAL)
        places = [place for place, kind in enumerate(code) if kind == LITERAL]
        claim = step.claim if step.settled else abs(self._puzzle.question)
        expected = {claim, *(fact.literal for fact in step.facts)}
        if (found := {cast(int, marks[place].value) for place in places}) != expected:
            raise grammar.literal_difference(expected, found)
        _refuse_asides(marks, code)
        concluded = _conclusion(code, places) if step.settled else _left_open(code)
        facts = {marks[place].value for place in places if place != concluded}
        require(marks[concluded].value == claim, "direction")
        require(facts == {fact.literal for fact in step.facts}, "direction")
        require(_cited(rewrite) == _cited(original), "citation")
        require((LATER in code) == ("below" in original or "later step" in original), "citation")
        for place, kind in enumerate(code):
            if kind in _SOURCES:
                self._check_source(step, index, marks, code, place, concluded)

    def _rule(self, text: str) -> tuple[Person | None, Rule]:
        marks = self._words.marks(text)
        lifted = grammar.lift_rule(marks)
        require(re.fullmatch(r"[K,:]*U\.", kinds(lifted)), "unreadable", "not one rule")
        return _person(marks), cast(Rule, lifted[-2].value)

    def _check_source(
        self, step: Step, index: int, marks: Sequence[Mark], code: str, place: int, concluded: int
    ) -> None:
        """A reference, or a note such as "shown above", must be true of what it stands beside."""
        kind, target = code[place], _target(code, place)
        facts = [] if target in (None, concluded) else step.facts
        fact = next((f for f in facts if f.literal == marks[target or 0].value), None)
        if kind == REFERENCE:
            cited = " ".join(str(marks[place].value).split()[:2])
            if cited == reference(self._puzzle, step.premise):
                beside = re.match(r"R\)|R[m,]*L", code[place:])
                require(not (fact and beside), "citation", "a fact is credited to the rule")
            else:
                require(fact and cited == self._source(fact), "citation")
        elif fact is None:
            true = kind == GIVEN and (target != concluded or re.match("G[^L]*[.;sm]", code[place:]))
            require(true, "citation")
        else:
            source = GIVEN if fact.step is None else EARLIER if fact.step < index else LATER
            require(kind == source, "citation")

    def _source(self, fact: Fact) -> str:
        if fact.premise is not None:
            return reference(self._puzzle, fact.premise)
        return "" if fact.step is None else f"step {fact.step + 1}"


def _person(marks: Sequence[Mark]) -> Person | None:
    """The one person whom the text is about."""
    people = {cast(Person, mark.value) for mark in marks if mark.kind == NAME}
    pronouns = {mark.value for mark in marks if mark.kind == PRONOUN}
    require(len(people) <= 1 and pronouns <= {person.pronoun for person in people}, "entity")
    return people.pop() if people else None


def _cited(text: str) -> set[str]:
    return set(_REFERENCE.findall(text.lower()))


def _outline(marks: Sequence[Mark]) -> list[Hashable]:
    return [
        mark.value if mark.kind in LITERAL + SHARED + REFERENCE else mark.kind.replace(MEANS, SO)
        for mark in marks
        if mark.kind not in SUBJECTS + ",Kn"
    ]


def _whether(marks: Sequence[Mark]) -> list[Mark]:
    """In "does not decide if", "if" means "whether"."""
    code = re.sub("(?<=d)i", "W", kinds(marks))
    return [mark._replace(kind=kind) for mark, kind in zip(marks, code, strict=True)]


def _refuse_asides(marks: Sequence[Mark], code: str) -> None:
    """Doubts and afterthoughts can be made of harmless words, but they need a place to stand."""
    require("!" not in code, "commentary")
    require(re.search(r"[LURzd][^.?]*\.$", code), "commentary", "a closing remark")
    for sentence in re.finditer(r"[^.?]*\?", code):
        asks_what = "what" in marks[sentence.start()].gap and not re.search("[LU]", sentence[0])
        asks_what |= "what" in marks[sentence.end() - 1].gap and len(sentence[0]) <= 2
        require(asks_what or "W" in sentence[0], "commentary", "a question")


def _conclusion(code: str, places: Sequence[int]) -> int:
    """The place of the literal that is concluded from the others."""
    require(not re.search("[kjJ0duzW]", code), "polarity", "a denial of something else")
    require(len(places) > 1, "content")
    starts = [0, *(place + 1 for place in places)]
    links = [_link(code[start:place]) for start, place in zip(starts, places, strict=False)]
    as_reason = [bool(re.search(r"b[^.;U]*$", link)) for link in links]
    if as_reason[1] and not as_reason[0] and not re.search(r"[.;][^m]*$|[.;].*U|[ac]", links[1]):
        # "C, because A and B."
        require(
            all(re.fullmatch(r"[^.;smb]*[ac][^.;sm]*", link) for link in links[2:]), "direction"
        )
        require(not re.search("[KGE]$", code[: places[0]].rstrip(",")), "direction")
        return places[0]

    # "Since A and B, C", or "A and B, so C".
    require(not re.search(r"[RU].*s[^U]*$", links[0]), "direction", "a fact as a conclusion")
    for link, is_reason in zip(links[1:-1], as_reason[1:], strict=False):
        require(re.search("[.;ac]", link) and not re.search("[sm]", link), "direction")
        require(not is_reason or re.search("[.;ac].*b", link), "direction")
    last, sentence = code[starts[-2] : places[-1]], re.split("[.;?]", code[: places[-1]])[-1]
    ending = re.split("[smn]", last)[-1]
    require(not as_reason[-1] and "c" not in ending, "direction")
    require(not re.search(r"K$", ending) or re.search("[sm,]K$", last), "direction")
    if ending != last:
        require("a" not in ending, "direction")
    else:
        by_rule = "R" in re.sub(r"\(R\)", "", last)
        require(by_rule or ("b" in sentence and not re.search("a[^U]*$", last)), "direction")
    require(not re.search("[sb].*[LU]|s.*R", code[places[-1] :]), "direction")
    return places[-1]


def _link(between: str) -> str:
    """What joins two literals, less the verbs that only quote: "rule 2 says", "it states"."""
    return re.sub(r"m(?=[K,:]*U)|(?<=[RK])m", "", between)


def _left_open(code: str) -> int:
    """The place of the literal that is said to be undecided."""
    said = re.sub(r"[^kjJ0duzWrifowveXxOy?s]|s(?!z)", "", code)
    require(_LEFT_OPEN.fullmatch(said) and "WL" in code, "polarity", "it is not left open")
    require(not re.search(r"L[^.;]*[smb]L", code.replace("WL", "").replace("Rm", "")), "direction")
    return code.index("WL") + 1


def _target(code: str, place: int) -> int | None:
    """The literal that a reference or note speaks of: the next in its sentence, or the last."""
    before = re.search(r"L[,(RGEZ]*$", code[:place])
    if before and re.match(r".(\)|,?[.;ascR])", code[place:]):
        return before.start()
    after = re.match(r".[^.;?LU]*L", code[place:])
    return place + after.end() - 1 if after else None
