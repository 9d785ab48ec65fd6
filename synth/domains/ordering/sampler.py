"""Builds both chains side by side, writing each clue just when a step needs it.

Every clue is true of one arrangement, also those that only the wrong chain uses.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from random import Random

from synth.domains.base import Spec
from synth.domains.ordering.clues import Clue, true_clue
from synth.domains.ordering.errors import ERROR_TYPES, HABITS
from synth.domains.ordering.puzzle import (
    COUNTS,
    Fault,
    Lineup,
    Move,
    Step,
    Task,
    answers,
    knowledge,
    narrow,
)
from synth.errors import Redraw
from synth.wording.library import Vocabulary

RESTATE_RATE = 0.35
WHO_RATE = 0.4
# For an error at the first step, and at a later one.
_HEDGING_RATES = {2: 0.22, 3: 0.15}, {2: 0.36, 3: 0.18}
# How often a step may overtake an earlier one that was never used.
_DETOUR_RATE = 0.1
# An elimination offers few slips. Were sound ones as common as they are easy, it would mark a step.
_SOUND_ELIMINATION_RATE = 0.4
_TRIES, _DEAD_ENDS = 8, 6
_COMPLEMENTS = (["apart", "before"], ["before", "not_beside"], ["inside", "not_at"])


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> tuple[Lineup, Fault]:
    fewest = min(max(3, (spec.steps + 4) // 2), 6)
    size = rng.randint(fewest, min(fewest + 2, 7))
    if not vocabulary.theme.things and size > len(vocabulary.people):
        raise Redraw("too_few_names")
    builder = _Builder(spec, size, rng)
    builder.build()
    builder.add_distractors()
    if any(c.kind == "from_end" and c.thing == builder.right[-1].subject for c in builder.clues):
        raise Redraw("answer_is_given")

    order = rng.sample(range(len(builder.clues)), len(builder.clues))
    renumber: dict[int | None, int | None] = {old: new for new, old in enumerate(order)}
    theme, wrong = vocabulary.theme, builder.wrong[spec.error_step]
    people = [] if theme.things else vocabulary.draw_people(size, rng)
    lineup = Lineup(
        setting=rng.choice(theme.settings),
        axis=vocabulary.everyday.axes[theme.axis],
        things=[person.name for person in people] or rng.sample(theme.things, size),
        pronouns=[person.pronoun for person in people] or ["it"] * size,
        clues=[builder.clues[index] for index in order],
        asked_thing=builder.asked[0],
        asked_place=builder.asked[1],
        agenda=[
            Task(
                [Move(m.subject, renumber.get(m.clue)) for m in moves], rng.random() < RESTATE_RATE
            )
            for moves in builder.agenda
        ],
        places=builder.places,
    )
    faulty = Step(wrong.subject, renumber.get(wrong.clue), wrong.facts, wrong.places)
    return lineup, Fault(spec.error_step, faulty)


class _Builder:
    def __init__(self, spec: Spec, size: int, rng: Random) -> None:
        self._spec, self._size, self._rng = spec, size, rng
        # A slip that names one place is the easiest to find, and would mark the error. So the spec
        # may ask for more, and one attempt in ten is let off in case none fits.
        may_hedge = spec.error_type != "wrong_end" and spec.error_step < spec.steps - 1
        rates = _HEDGING_RATES[spec.error_step > 0]
        counts = [count for count, rate in rates.items() if spec.variant < rate]
        self._error_count = max(counts, default=0) if may_hedge and rng.random() < 0.9 else 0
        self.places = rng.sample(range(1, size + 1), size)
        self.clues: list[Clue] = []
        self.agenda: list[list[Move]] = []
        self.right: list[Step] = []
        self.wrong: list[Step] = []
        self.asked: tuple[int | None, int | None] = None, None

    def build(self) -> None:
        """At a dead end it takes the last step back, which is cheaper than to start again."""
        clues_before: list[int] = []
        dead_ends = 0
        while (index := len(self.agenda)) < self._spec.steps:
            clues_before[index:] = [len(self.clues)]
            if self._extend(index):
                continue
            if (dead_ends := dead_ends + 1) > _DEAD_ENDS:
                raise Redraw("no_clue_fits")
            back, self.asked = max(index - 1 - (dead_ends > 2), 0), (None, None)
            del (
                self.clues[clues_before[back] :],
                self.agenda[back:],
                self.right[back:],
                self.wrong[back:],
            )

    def _extend(self, index: int) -> bool:
        """Each step takes its kind of clue from an error type, as if it were to be the error."""
        spec, rng = self._spec, self._rng
        for _ in range(3):
            own = rng.choices(ERROR_TYPES, cum_weights=_habit_weights(index, spec.steps))[0].name
            habit = spec.error_type if index == spec.error_step else own
            count = self._error_count if index == spec.error_step else 0
            may_eliminate = index == spec.error_step or rng.random() < _SOUND_ELIMINATION_RATE
            for move, right in self._steps(habit, self.right, _TRIES, count):
                if move.clue is None and not may_eliminate:
                    continue
                if self._is_last(index):
                    who = rng.random() < WHO_RATE
                    self.asked = (None, right.places[0]) if who else (right.subject, None)
                kept, moves = len(self.clues), [move]
                if wrong := self._twin(index, habit, moves, right):
                    self.agenda.append(moves)
                    self.right.append(right)
                    self.wrong.append(wrong)
                    return True
                del self.clues[kept:]
        return False

    def add_distractors(self) -> None:
        wanted, rng = len(self.clues) + self._spec.distractors, self._rng
        for _ in range(_TRIES * self._spec.distractors):
            kind = rng.choice(rng.choice(list(HABITS.values())).kinds)
            subject, other = rng.sample(range(self._size), 2)
            clue = kind and true_clue(kind, subject, other, self.places, rng)
            # One that gave a place outright would make the solution look foolish.
            if clue and kind != "from_end" and self._is_new(clue) and len(self.clues) < wanted:
                self.clues.append(clue)

    def _is_last(self, index: int) -> bool:
        return index == self._spec.steps - 1

    def _is_new(self, clue: Clue) -> bool:
        """No clue may say less about the same things than another does."""
        _, one, two, _ = clue
        kinds = [
            k for k, a, b, _ in self.clues if (a == one and b == two) or (a == two and b == one)
        ]
        return not kinds or sorted([*kinds, clue.kind]) in _COMPLEMENTS

    def _steps(
        self,
        habit: str,
        chain: Sequence[Step],
        tries: int,
        count: int = 0,
        subject: int | None = None,
    ) -> Iterator[tuple[Move, Step]]:
        """Sound next steps, each while its clue stands last among the clues.

        `count` is the number of places that they must leave to their `subject`, if either is given.
        """
        rng, size, known = self._rng, self._size, knowledge(chain)
        left = self._spec.steps - len(chain) - 1
        unplaced = [t for t in range(size) if t not in known or len(known[t].places) > 1]
        used = {fact.step for step in chain for fact in step.facts}
        loose = [fact.thing for fact in known.values() if fact.step not in used]
        waiting = [thing for thing in loose if thing in unplaced]
        count = count or int(not left or (left == 1 and rng.random() < 0.6))
        # Some things must stay unplaced, or later steps would have nothing to do.
        fewest = 2 if len(unplaced) <= 2 + (left > 3) else 1
        counts = range(count, count + 1) if count else range(fewest, COUNTS.stop)
        may_overtake = rng.random() < _DETOUR_RATE
        subjects = [thing for thing in unplaced if subject in (None, thing)]
        kinds, choice = HABITS[habit].kinds, rng.choice
        for _ in range(tries if subjects else 0):
            kind = choice(kinds)
            own = choice(
                waiting if waiting and subject is None and rng.random() < 0.5 else subjects
            )
            others = [t for t in (loose if rng.random() < 0.7 else known) if t != own]
            other = choice(others) if others else (own + 1) % size
            clue = kind and true_clue(kind, own, other, self.places, rng)
            if kind and not (clue and self._is_new(clue)):
                continue
            self.clues += [clue] if clue else []
            move = Move(own, len(self.clues) - 1 if clue else None)
            step = narrow(move, self.clues, known, size, counts)
            # Results may wait to be used, but only while steps enough remain to use them.
            if (
                step
                and len({*loose} - {f.thing for f in step.facts} - {own}) <= min(left, 2)
                and (may_overtake or own not in loose or step.facts[:1] == [known[own]])
            ):
                yield move, step
            if clue:
                self.clues.pop()

    def _twin(self, index: int, habit: str, moves: list[Move], right: Step) -> Step | None:
        """The corrupted chain's step beside `right`. A move of its own is added to `moves`."""
        spec = self._spec
        if index < spec.error_step:
            return right
        if index == spec.error_step:
            faults = self._faults(habit, right)
            # Nothing follows a last step, so it may clash with what went before.
            return next(faults if self._is_last(index) else filter(self._fits, faults), None)
        same = narrow(moves[0], self.clues, knowledge(self.wrong), self._size)
        ends = same and (not self._is_last(index) or answers(same, *self.asked))
        if same and ends:
            return same if _look_alike(same, right) and self._fits(same, right) else None
        for move, step in self._steps(habit, self.wrong, 5, len(right.places), self.asked[0]):
            if _look_alike(step, right) and self._fits(step, right):
                moves.append(move)
                return step
        return None

    def _faults(self, habit: str, right: Step) -> Iterator[Step]:
        """Slips in the right step, and then in others like it, that keep as many places as it."""

        def bases() -> Iterator[Step]:
            yield right
            count = len(right.places) + (habit == "unjustified_elimination")
            yield from (s for _, s in self._steps(habit, self.wrong, 6, count, self.asked[0]))

        for base in bases():
            clue = None if base.clue is None else self.clues[base.clue]
            slips = list(HABITS[habit].slips(base, clue, self._size))
            for slip in self._rng.sample(slips, len(slips)):
                if (
                    _look_alike(slip, right)
                    and self.places[slip.subject] not in slip.places
                    and (not self._is_last(len(self.wrong)) or answers(slip, *self.asked))
                ):
                    yield slip

    def _fits(self, step: Step, right: Step | None = None) -> bool:
        """Whether the wrong chain can go on from here without contradicting itself."""
        if right:
            agrees = (step.subject, step.places) == (right.subject, right.places)
            if self._is_last(len(self.wrong)):
                if not answers(step, *self.asked) or agrees != self._spec.right_answer:
                    return False
            elif agrees and step.facts != right.facts and not self._spec.right_answer:
                return False
        open_places = {thing: {*f.places} for thing, f in knowledge(self.wrong).items()}
        open_places[step.subject] = open_places.get(step.subject, {*step.places}) & {*step.places}
        gains = open_places[step.subject] == {*step.places}
        return gains and _can_all_be_placed(sorted(open_places.values(), key=len))


@cache
def _habit_weights(index: int, steps: int) -> list[float]:
    return list(accumulate(error_type.weight(index, steps) for error_type in ERROR_TYPES))


def _look_alike(one: Step, other: Step) -> bool:
    """Or else a wrong chain would hedge more, and cite fewer clues."""
    return len(one.places) == len(other.places) and (one.clue is None) == (other.clue is None)


def _can_all_be_placed(choices: Sequence[set[int]]) -> bool:
    return not choices or any(
        _can_all_be_placed([rest - {place} for rest in choices[1:]]) for place in choices[0]
    )
