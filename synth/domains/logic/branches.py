"""Fills an outline with premises, so that the wrong branch too has rules to follow."""

from random import Random

from synth.domains.logic.outline import DEAD_ENDS_BY_LOOK, SOUND_BY_LOOK, Ending, Sketch
from synth.domains.logic.puzzle import Fact, Step, Task, gather, perform
from synth.domains.logic.rules import OUTCOME
from synth.domains.logic.world import World, spare_operand

# A wrong claim is the negation of the right one this often, and else about a new attribute.
NEGATION_RATE = 0.6
STATED_SPARE_RATE = 0.4
REJOIN_RATE = 0.5


class Branches:
    """The world, the solver's agenda and the correct chain, as far as they are built."""

    def __init__(self, sketches: list[Sketch], ending: Ending, rng: Random) -> None:
        self.sketches, self.ending, self.rng = sketches, ending, rng
        self.world = World(rng)
        self.agenda: list[Task] = []
        self.right: list[Step] = []
        # The wrong claim of each step whose own rule invites its sketch's faulty move.
        self.misreadings: dict[int, int] = {}
        for sketch in sketches:
            self._add_right_step(sketch)

    def wrong_claim(self, index: int) -> int:
        right = self.right[index]
        if not right.settled:
            return self.rng.choice((right.claim, -right.claim))
        if right.manner.final or self.rng.random() < NEGATION_RATE:
            return -right.claim
        return self.world.fresh(False)

    def lead_to(self, index: int, facts: list[Fact], claim: int) -> Step:
        """A step like step `index` that goes soundly from other facts to `claim`, by a new rule."""
        sketch, literals = self.sketches[index], [fact.literal for fact in facts]
        rule = self.world.must_plant(SOUND_BY_LOOK[sketch.look], literals, claim, sketch.person)
        return Step(rule, self.world.premises[rule], facts, claim, sketch.manner)

    def carry_on(self, wrong: list[Step], *, rejoin: bool) -> None:
        """Extend the wrong chain by a step, planting a rule for it where the right one is silent.

        To `rejoin` is to reach a claim of the correct chain again, by another road.
        """
        index, world = len(wrong), self.world
        task, sketch, right = self.agenda[index], self.sketches[index], self.right[index]
        facts = [fact.literal for fact in gather(task, world.premises, wrong)]
        rule = None
        if not right.rule.conclude(facts, right.claim):
            claim, sound = right.claim, SOUND_BY_LOOK[sketch.look]
            if sketch.manner.final and self.ending.corrupted_open:
                if not right.rule.mentions(facts):
                    dead_ends = DEAD_ENDS_BY_LOOK[sketch.look]
                    claim = self.rng.choice((claim, -claim))
                    rule = world.must_plant(dead_ends, facts, claim, sketch.person)
            else:
                if rejoin and (sketch.manner.final or self.rng.random() < REJOIN_RATE):
                    rule = world.plant(sound, facts, claim, sketch.person)
                if rule is None:
                    claim = self.wrong_claim(index)
                    rule = world.must_plant(sound, facts, claim, sketch.person)
            if rule is not None:
                task.options.append((rule, abs(claim)))
        wrong.append(perform(task, world.premises, wrong))
        if rule is not None and wrong[-1].settled:
            self.state_spare(wrong[-1])

    def state_spare(self, step: Step) -> None:
        """Sometimes say how things stand with the operand that a step did not look at."""
        spare = spare_operand(step.rule, [*(fact.literal for fact in step.facts), step.claim])
        if spare and self.rng.random() < STATED_SPARE_RATE:
            self.world.add_fact(spare if self.world.is_true(spare) else -spare)

    def _add_right_step(self, sketch: Sketch) -> None:
        world, move = self.world, sketch.move
        givens = range(sketch.look.facts - len(sketch.feeders))
        task = Task([world.add_fact(world.fresh(True)) for _ in givens], [], [], sketch.manner)
        task.steps.extend(sorted(sketch.feeders))
        facts = [fact.literal for fact in gather(task, world.premises, self.right)]
        claim = world.fresh(True)
        left_open = sketch.manner.final and self.ending.correct_open
        if left_open:
            world.open_attribute = abs(claim)
        proper = OUTCOME[move.shape, move.known, move.target]
        if proper != move.value and (proper is None) == left_open:
            # Read properly, the faulty move's own rule gives just the step that is due.
            self.misreadings[len(self.right)] = -claim
            rule = world.must_plant([move], facts, -claim, sketch.person)
        else:
            moves = (DEAD_ENDS_BY_LOOK if left_open else SOUND_BY_LOOK)[sketch.look]
            rule = world.must_plant(moves, facts, claim, sketch.person)
        task.options.append((rule, abs(claim)))
        self.agenda.append(task)
        self.right.append(perform(task, world.premises, self.right))
        if not left_open:
            self.state_spare(self.right[-1])
