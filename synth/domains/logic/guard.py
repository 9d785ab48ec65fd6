"""Whether a rewritten rule or step still says what the formal one says."""

from collections.abc import Hashable
from typing import cast

from synth.domains.logic import citations, grammar
from synth.domains.logic.grammar import Rule
from synth.domains.logic.lexicon import SUBJECT, Words
from synth.domains.logic.puzzle import Puzzle, Step
from synth.domains.wording import inference
from synth.domains.wording.library import Person
from synth.domains.wording.patterns import Marks, fits, places, renamed, without
from synth.domains.wording.reading import BaseGuard, refuse, require


class Guard(BaseGuard):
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
        if step.settled:
            refuse(marks, inference.CONNECTIVE, "connective", "A or B, so C.")
        quoted = [cast(Rule, mark.value) for mark in marks if mark.kind == "rule"]
        require(len(quoted) == step.manner.restates_rule, "content", "the quoted rule")
        if quoted and quoted[0] != (rule := grammar.rule_of(step.rule)):
            raise grammar.difference(rule, quoted[0])

        # In "does not decide if", "if" means "whether".
        marks = renamed(renamed(marks, "(?<= decides) if", "whether"), "predicate", "clause")
        literals = {place: cast(int, marks[place].value) for place in places(marks, "clause")}
        claim = step.claim if step.settled else abs(self._puzzle.question)
        facts = {fact.literal for fact in step.facts}
        if {*literals.values()} != {claim, *facts}:
            raise grammar.literal_difference({claim, *facts}, {*literals.values()})
        inference.refuse_asides(marks)
        conclusion = inference.concluded(marks) if step.settled else inference.left_open(marks)
        require(literals.pop(conclusion) == claim and {*literals.values()} == facts, "direction")
        inference.check_quotation(marks, conclusion)
        citations.check_kept(original, rewrite)
        citations.check_true(self._puzzle, step, index, marks, conclusion)

    def _rule(self, text: str) -> tuple[Person | None, Rule]:
        marks = self._words.marks(text)
        lifted = grammar.lift_rule(marks)
        require(fits(lifted, "[we_know comma colon]* rule stop"), "unreadable", "not one rule")
        return _person(marks), cast(Rule, lifted[-2].value)


def _person(marks: Marks) -> Person | None:
    """The one person whom the text is about."""
    people = {cast(Person, mark.value) for mark in marks if mark.kind == "name"}
    pronouns = {mark.value for mark in marks if mark.kind == "pronoun"}
    require(len(people) <= 1 and pronouns <= {person.pronoun for person in people}, "entity")
    return people.pop() if people else None


def _outline(marks: Marks) -> list[Hashable]:
    said = without(marks, f"{SUBJECT} | [comma we_know the_fact says then]")
    links = renamed(said, "means", "so")
    return [m.value if m.kind in ("clause", "predicate", "reference") else m.kind for m in links]
