"""A model's steps as assertions. Suppositions, questions, quoted rules and trials are none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from synth.domains.assertions import Assertion, ClauseReader, Meaning
from synth.formulas.tree import Relation, is_statement
from synth.formulas.values import evaluate
from synth.generation.own_problems import english
from synth.generation.own_problems.english import CLAUSE, FORMULA
from synth.generation.own_problems.equations import Equations
from synth.generation.own_problems.moves import Moves
from synth.generation.own_problems.plain import PRONOUN, PlainStep, plain_sentences, plain_step
from synth.generation.own_problems.stance import Stance
from synth.verifiers.formal import claimed_value

_IF = re.compile(r"\bif \Z", re.IGNORECASE)


@dataclass
class Reading:
    """Of one step. It `is_whole` if it says nothing beyond its assertions."""

    assertions: list[Assertion] = field(default_factory=list)
    is_whole: bool = True
    references: list[str] = field(default_factory=list)


class Reader:
    """Reads the steps of one solution in order, since a supposition outlasts its step."""

    def __init__(
        self, prompt: str, steps: Sequence[str], equations: Equations, clauses: ClauseReader
    ) -> None:
        self._steps, self._stance, self._people = steps, Stance(prompt, steps), clauses.people
        self._equations, self._model = equations, equations.model
        self._moves = Moves(equations.posed)
        self._clauses = [
            (re.compile(pattern, re.IGNORECASE), meaning)
            for pattern, meaning in (*clauses.clauses, *_quotations(prompt))
        ]

    def read(self, index: int) -> Reading:
        step = plain_step(self._steps[index], self._equations, self._people)
        reading = Reading(references=english.references(" ".join(step.sentences)))
        self._stance.begin_step(index)
        unread = " ".join([self._read_sentence(own, step, reading) for own in step.sentences])
        calculations = [own for own in step.formulas if own.is_calculation]
        if reading.assertions or calculations:
            unread = english.METHOD.sub("", step.without_results(unread))
        # True arithmetic is a right step only if the problem calls for its result.
        wanted = self._equations.part_values | {claimed_value(a.term) for a in reading.assertions}
        reading.is_whole &= english.is_glue(unread) and all(
            own.is_read and evaluate(own.formula.operands[-1]) in wanted
            for own in calculations
            if isinstance(own.formula, Relation)
        )
        formulas = [own.formula for own in step.formulas]
        reading.is_whole &= self._moves.are_sound(step.source, formulas)
        return reading

    def _read_sentence(self, sentence: str, step: PlainStep, reading: Reading) -> str:
        """Adds its assertions to the reading, and returns the words that are left."""
        rest, said = self._without_clauses(sentence)
        rest, stance = english.IDLE.sub("", rest), self._stance
        stance.take(rest)
        if not stance.asserts:
            reading.is_whole = False
            return ""
        # Alone, the matter in question may be a heading.
        is_heading = rest.rstrip(".") == CLAUSE and said[0].term == self._model.formal.goal
        if stance.is_listed or is_heading:
            # People list the facts and places that may be, but not the amounts.
            said = [_doubted(own) if own.refuted_by == "lack_of_support" else own for own in said]

        rest = english.OPERAND.sub(lambda found: _without_operand(found, step), rest)
        for place in re.finditer(FORMULA, rest):
            own = step.formula(place[0])
            assert own
            if english.CHOOSES.search(rest, 0, place.start()) and self._equations.may_be_tried(own):
                stance.suppose()
            reading.is_whole &= own.is_read
            said += own.assertions
        reading.assertions += said if stance.is_sure else map(_doubted, said)
        reading.is_whole &= stance.is_sure or not said
        return re.sub(FORMULA, CLAUSE, rest)

    def _without_clauses(self, sentence: str) -> tuple[str, list[Assertion]]:
        """Takes out each match that is a whole clause, and gives what they say."""
        found = sorted(self._matches(sentence), key=lambda own: (own[0], -own[1]))
        starts = {start for start, _, _ in found}
        rest, done, said = "", 0, list[Assertion]()
        for start, end, assertion in found:
            before, joint = rest + sentence[done:start], english.JOINS.match(sentence, end)
            ends = english.LEADS_ON.match(sentence, end) or (joint and joint.end() in starts)
            if start < done or not ends:
                continue
            if (
                _IF.search(before)
                and sentence.startswith(",", end)
                and self._model.proves(assertion)
            ):
                before = _IF.sub("since ", before)
            lead = max((own.end() for own in english.LEADS_IN.finditer(before)), default=0)
            if english.is_glue(before[lead:]):
                rest, done = before + CLAUSE, end
                said.append(assertion)
        return rest + sentence[done:], said

    def _matches(self, sentence: str) -> Iterator[tuple[int, int, Assertion]]:
        for pattern, meaning in self._clauses:
            for match in pattern.finditer(sentence):
                is_inside_a_word = sentence[: match.start()][-1:].isalnum()
                assertion = None if is_inside_a_word else meaning(match)
                if assertion and self._model.declares(assertion.term):
                    yield (*match.span(), assertion)


def _quotations(prompt: str) -> Iterator[tuple[str, Meaning]]:
    """A sentence of the problem is true as it stands, whatever it says. The last one asks."""
    for sentence in plain_sentences(prompt)[:-1]:
        if sentence.endswith(".") and sentence.count(" ") > 1 and not PRONOUN.match(sentence):
            yield re.escape(sentence.rstrip(".")), lambda _: Assertion("true")


def _without_operand(found: re.Match[str], step: PlainStep) -> str:
    """The 6 of "subtract 6" asserts nothing, but the equation in "we find x = 6" does."""
    formulas = filter(None, map(step.formula, found[0]))
    return found[0] if any(is_statement(own.formula) for own in formulas) else found[1]


def _doubted(said: Assertion) -> Assertion:
    return said._replace(refuted_by="nothing")
