"""Whether a rewritten rule or step still says what the formal one says."""

import re
from collections.abc import Hashable, Sequence
from typing import cast

from synth.domains.logic import citations, grammar
from synth.domains.logic.grammar import QUOTED_RULE, Rule
from synth.domains.logic.lexicon import Words
from synth.domains.logic.puzzle import Puzzle, Step
from synth.wording import inference
from synth.wording.connectives import LITERAL, NAME, PRONOUN, REFERENCE, SHARED, SUBJECTS
from synth.wording.library import Person
from synth.wording.reading import MEANS, SO, Mark, kinds, require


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
        if step.settled:
            grammar.refuse_connectives(marks)
        quoted = [cast(Rule, mark.value) for mark in marks if mark.kind == QUOTED_RULE]
        require(len(quoted) == step.manner.restates_rule, "content", "the quoted rule")
        if quoted and quoted[0] != (rule := grammar.rule_of(step.rule)):
            raise grammar.difference(rule, quoted[0])

        # In "does not decide if", "if" means "whether".
        code = kinds(marks).replace(SHARED, LITERAL).replace("di", "dW")
        literals = {p: cast(int, marks[p].value) for p, kind in enumerate(code) if kind == LITERAL}
        claim = step.claim if step.settled else abs(self._puzzle.question)
        facts = {fact.literal for fact in step.facts}
        if {*literals.values()} != {claim, *facts}:
            raise grammar.literal_difference({claim, *facts}, {*literals.values()})
        inference.refuse_asides(marks, code)
        conclusion = inference.concluded(code) if step.settled else inference.left_open(code)
        require(literals.pop(conclusion) == claim and {*literals.values()} == facts, "direction")
        inference.check_quotation(code, conclusion)
        citations.check_kept(original, rewrite)
        citations.check_true(self._puzzle, step, index, marks, conclusion)

    def locks(self, step: str) -> dict[str, str]:
        return {}

    def _rule(self, text: str) -> tuple[Person | None, Rule]:
        marks = self._words.marks(text)
        lifted = grammar.lift_rule(marks)
        require(re.fullmatch(r"[K,:]*U\.", kinds(lifted)), "unreadable", "not one rule")
        return _person(marks), cast(Rule, lifted[-2].value)


def _person(marks: Sequence[Mark]) -> Person | None:
    """The one person whom the text is about."""
    people = {cast(Person, mark.value) for mark in marks if mark.kind == NAME}
    pronouns = {mark.value for mark in marks if mark.kind == PRONOUN}
    require(len(people) <= 1 and pronouns <= {person.pronoun for person in people}, "entity")
    return people.pop() if people else None


def _outline(marks: Sequence[Mark]) -> list[Hashable]:
    return [
        mark.value if mark.kind in LITERAL + SHARED + REFERENCE else mark.kind.replace(MEANS, SO)
        for mark in marks
        if mark.kind not in SUBJECTS + ",KFSn"
    ]
