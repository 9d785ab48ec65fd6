"""Draws an argument with its fault. Each step of either chain gets the premises that it needs.

An outline is drawn with no regard to the error, and the error type among those that its step
invites. So the form of a step says nothing of whether it is wrong.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from synth.core.errors import Redraw
from synth.core.seeding import shuffled
from synth.domains.logic.errors import QUANTIFIED_TYPES
from synth.domains.logic.outline import Ending, choose_ending
from synth.domains.logic.polarity import Saying, signed, to_swap
from synth.domains.logic.quantified.argument import Argument, Faults, Option, Task
from synth.domains.logic.quantified.formal import posed
from synth.domains.logic.quantified.moves import SOUND, Look, Move, licensed, match
from synth.domains.logic.quantified.outline import Sketch, Symbols, outline
from synth.domains.logic.quantified.statements import (
    EXAMPLES,
    FORMS,
    PEOPLE,
    RELATIONS,
    Statement,
    stiffness,
)
from synth.domains.logic.themes import draw_attributes
from synth.domains.parts import Problem, Source, Spec
from synth.domains.wording.library import Vocabulary, built_in_lines

RESTATE_RATE = 0.2
_OUTLINES = 200
# Nearly every step invites a conversion, and few invite these others.
_APPEAL = {"illicit_conversion": 0.15, "de_morgan_error": 3, "hasty_generalization": 1.5}

# Without `missed_inference`, a last step with an error is open only about as often as it must be.
_LEAST_OPEN = 0.01

# The premises to cite, and the claim.
_Plan = tuple[list[Statement], Statement]


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
    gives_up, at_last = spec.error_type == "missed_inference", spec.error_step == spec.steps - 1
    types = [spec.error_type] if gives_up else QUANTIFIED_TYPES
    wanted = {name: spec.emphasis[name] for name in types if name in spec.emphasis}
    for _ in range(_OUTLINES):
        # Some errors fit a last step only where the truth is open, so there it is drawn each time.
        ending = choose_ending(
            replace(spec, variant=rng.random()) if at_last else spec, _LEAST_OPEN
        )
        # The contradictory of an "all" is a "some", which no step of the same look could claim.
        general = spec.right_answer or ending.correct_open or ending.corrupted_open
        symbols = Symbols(rng)
        if sketches := outline(spec, general, symbols, rng):
            builder = _Builder(spec, ending, sketches, symbols, rng)
            invited = spec.error_type if gives_up else builder.spring_trap()
            if rng.random() * max(wanted.values()) < wanted.get(invited, 0):
                builder.build()
                argument, faults = builder.argument(vocabulary)
                return replace(posed(argument), plan=faults, error_type=invited)
    raise Redraw("no_outline")


class _Builder:
    def __init__(
        self, spec: Spec, ending: Ending, sketches: list[Sketch], symbols: Symbols, rng: Random
    ) -> None:
        self._spec, self._ending, self._sketches = spec, ending, sketches
        self._symbols, self._rng = symbols, rng
        self._last = spec.steps - 1
        self._trap: _Plan
        self._right: list[_Plan] = []
        self._wrong: list[_Plan] = []
        self._distractors: list[Statement] = []

    def spring_trap(self) -> str:
        """Draws a wrong claim for the error step, and then an error type that leads to it."""
        sketch = self._sketches[self._spec.error_step]
        at_last = self._spec.error_step == self._last
        claim = self._final_claim() if at_last else self._other_claim(sketch, sketch.facts)
        traps = self._traps(sketch.look, sketch.facts, claim)
        if _same_words(claim, sketch.claim) and not (at_last and self._ending.correct_open):
            # An example of the opposite would contradict the premise that the right step cites.
            traps = {kind: own for kind, own in traps.items() if own[0].form not in EXAMPLES}
        if not traps:
            return ""
        (error_type,) = self._rng.choices(list(traps), [_APPEAL.get(kind, 1) for kind in traps])
        self._trap = traps[error_type], claim
        return error_type

    def build(self) -> None:
        error = self._spec.error_step
        for index, sketch in enumerate(self._sketches):
            if index < self._last or not self._ending.correct_open:
                right = self._sound(sketch.look, sketch.facts, sketch.claim)
            elif index == error:
                right = self._trap
            else:
                right = self._dead_end(sketch.look, sketch.facts, sketch.claim)
            self._right.append(right)
            if index == error and self._spec.error_type != "missed_inference":
                self._wrong.append(self._trap)
            else:
                self._wrong.append(self._carried_on(index) if index > error else right)
        # Traps that neither chain springs, so that a trap among the premises marks nothing.
        for _ in range(self._spec.distractors):
            sketch = self._rng.choice(self._sketches[:-1])
            claim = self._renewed(sketch.look, sketch.claim, self._symbols.fresh())
            if traps := self._traps(sketch.look, sketch.facts, claim):
                self._distractors += self._rng.choice(list(traps.values()))[-1:]

    def _carried_on(self, index: int) -> _Plan:
        sketch, (premises, claim) = self._sketches[index], self._right[index]
        look = sketch.look
        facts = [
            given if feeder is None else self._wrong[feeder][1]
            for given, feeder in zip(sketch.facts, sketch.feeders, strict=True)
        ]
        if facts == sketch.facts and index < self._last:
            return premises, claim
        if index == self._last:
            if facts == sketch.facts:
                raise Redraw("other_ending")
            if self._ending.corrupted_open:
                return self._dead_end(look, facts, claim)
            return self._sound(look, facts, self._final_claim())
        binding = match(look.claims[:1], [claim]) if look.fresh else {"p": claim.arguments[0]}
        binding = {**(binding or {}), **(match(look.facts, facts) or {})}
        for same in (pattern.filled(binding) for pattern in look.claims):
            if same != claim and licensed(facts, premises, same):
                return premises, same
        return self._sound(look, facts, self._other_claim(sketch, facts))

    def _final_claim(self) -> Statement:
        claim = self._sketches[-1].claim
        if self._spec.right_answer or claim.form in ("all", "some"):
            return claim
        return claim if self._ending.correct_open and self._rng.random() < 0.5 else claim.denied()

    def _other_claim(self, sketch: Sketch, facts: Sequence[Statement]) -> Statement:
        """A claim that a step of this look might draw from these facts, but not the right one."""
        look, binding = sketch.look, match(sketch.look.facts, facts) or {}
        if not look.fresh:
            claims = [p.filled({**binding, "p": sketch.claim.arguments[0]}) for p in look.claims]
            return self._rng.choice([claim for claim in claims if claim != sketch.claim])
        binding = {**(match(look.claims, [sketch.claim]) or {}), **binding}
        denied = self._rng.random() < 0.35
        binding[look.fresh] = -binding[look.fresh] if denied else self._symbols.fresh()
        return look.claims[0].filled(binding)

    def _renewed(self, look: Look, claim: Statement, value: int) -> Statement:
        binding = match(look.claims, [claim])
        if binding and look.fresh:
            return look.claims[0].filled({**binding, look.fresh: value})
        return claim

    def _sound(self, look: Look, facts: list[Statement], claim: Statement) -> _Plan:
        premises = self._premises(look, look.moves[SOUND], facts, claim)
        if premises is None:
            raise Redraw("no_true_rule")
        return premises, claim

    def _dead_end(self, look: Look, facts: list[Statement], claim: Statement) -> _Plan:
        if claim.form in ("fact", "related") and self._rng.random() < 0.5:
            claim = claim.denied()
        if not (traps := self._traps(look, facts, claim)):
            raise Redraw("other_ending")
        return self._rng.choice(list(traps.values())), claim

    def _traps(
        self, look: Look, facts: list[Statement], claim: Statement
    ) -> dict[str, list[Statement]]:
        faulty = (own for own in look.moves.items() if own[0] != SOUND)
        found = {kind: self._premises(look, moves, facts, claim) for kind, moves in faulty}
        return {kind: premises for kind, premises in found.items() if premises}

    def _premises(
        self, look: Look, moves: list[Move], facts: list[Statement], claim: Statement
    ) -> list[Statement] | None:
        for move in shuffled(moves, self._rng):
            if premises := self._symbols.premises(look, move, facts, claim):
                return premises
        return None

    def argument(self, vocabulary: Vocabulary) -> tuple[Argument, Faults]:
        rng, sketches = self._rng, self._sketches
        given = [
            f for s in sketches for f, by in zip(s.facts, s.feeders, strict=True) if by is None
        ]
        cited = [premise for premises, _ in (*self._right, *self._wrong) for premise in premises]
        said = list(dict.fromkeys([*given, *cited, *self._distractors]))
        rng.shuffle(said)
        places = {statement: place for place, statement in enumerate(said)}
        claims = [claim for _, claim in (*self._right, *self._wrong)]
        sayings = [Saying(s.literals, partial(stiffness, s.form)) for s in (*said, *claims)]
        names = _Numbering(said, to_swap(sayings))

        def option(plan: _Plan) -> Option:
            return Option([places[premise] for premise in plan[0]], names.applied(plan[1]))

        agenda = []
        for index, sketch in enumerate(sketches):
            sources = [
                Source(True, places[fact]) if feeder is None else Source(False, feeder)
                for fact, feeder in zip(sketch.facts, sketch.feeders, strict=True)
            ]
            plans = [self._right[index], self._wrong[index]]
            left_open = plans[0] if self._ending.correct_open else plans[1]
            dead_end = option(left_open) if index == self._last else None
            restates = rng.random() < RESTATE_RATE
            agenda.append(Task(sources, [*map(option, plans)], restates, dead_end))
        question = names.applied(sketches[-1].claim)
        people, attributes, relations = names.counts
        verbs = built_in_lines("logic/relations.txt")
        if relations > len(verbs):
            raise Redraw("too_few_attributes")
        argument = Argument(
            setting=rng.choice(vocabulary.theme.settings),
            member=vocabulary.theme.member,
            people=vocabulary.draw_people(people, rng),
            attributes=draw_attributes(attributes, vocabulary, rng),
            relations=rng.sample(verbs, relations),
            statements=[*map(names.applied, said)],
            question=question.denied() if rng.random() < 0.5 else question,
            agenda=agenda,
        )
        error, settled = self._spec.error_step, self._spec.error_type != "missed_inference"
        return argument, {error: (option(self._wrong[error]), settled)}


def _same_words(one: Statement, other: Statement) -> bool:
    return [*map(abs, one.arguments)] == [*map(abs, other.arguments)]


class _Numbering:
    """Numbers the people, attributes and relations of some statements afresh, without gaps.

    Those that are `swapped` trade places with their negations.
    """

    def __init__(self, statements: Sequence[Statement], swapped: set[int]) -> None:
        self._swapped = swapped
        self._seen: list[dict[int, int]] = [{}, {}, {}]
        for statement in statements:
            self.applied(statement)

    @property
    def counts(self) -> list[int]:
        return [len(seen) for seen in self._seen]

    def applied(self, statement: Statement) -> Statement:
        (people, attributes, relations), arguments = self._seen, []
        for variable, own in zip(FORMS[statement.form].variables, statement.arguments, strict=True):
            seen = (
                people if variable in PEOPLE else relations if variable in RELATIONS else attributes
            )
            number = seen.setdefault(abs(own), len(seen) if seen is people else len(seen) + 1)
            is_negated = seen is not people and signed(own, self._swapped) < 0
            arguments.append(-number if is_negated else number)
        return Statement(statement.form, tuple(arguments))
