"""Builds both chains side by side, writing each clue just when a step needs it.

Every clue is true of one arrangement, also those that only the wrong chain uses.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from synth.core.errors import Redraw
from synth.domains.ordering.clues import Clue, allowed, true_clue
from synth.domains.ordering.errors import ERROR_TYPES, HABITS
from synth.domains.ordering.formal import posed
from synth.domains.ordering.progress import Progress
from synth.domains.ordering.puzzle import COUNTS, Lineup, Move, Step, Task, answers, narrow
from synth.domains.parts import Problem, Spec
from synth.domains.wording.library import Vocabulary

RESTATE_RATE = 0.35
WHO_RATE = 0.4
# For an error at the first step, and at a later one.
_HEDGING_RATES = {2: 0.16, 3: 0.1}, {2: 0.3, 3: 0.15}
# How often a step may overtake an earlier one that was never used.
_DETOUR_RATE = 0.1
# An elimination offers few slips. Were sound ones as common as they are easy, it would mark a step.
_SOUND_ELIMINATION_RATE = 0.4
_HABIT_TRIES, _TRIES, _DEAD_ENDS = 6, 8, 6
_COMPLEMENTS = (["apart", "before"], ["before", "not_beside"], ["inside", "not_at"])


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
    fewest = min(max(3, (spec.steps + 4) // 2), 6)
    size = rng.randint(fewest, min(fewest + 2, 7))
    if not vocabulary.theme.things and size > len(vocabulary.people):
        raise Redraw("too_few_names")
    builder = _Builder(spec, size, rng)
    builder.build()
    builder.add_distractors()
    last = builder.right.steps[-1]
    if any(c.kind == "from_end" and c.thing == last.subject for c in builder.clues):
        raise Redraw("answer_is_given")

    order = rng.sample(range(len(builder.clues)), len(builder.clues))
    renumber: dict[int | None, int | None] = {old: new for new, old in enumerate(order)}
    theme, wrong = vocabulary.theme, builder.wrong.steps[spec.error_step]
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
    return replace(posed(lineup), plan={spec.error_step: faulty}, error_type=builder.error_type)


class _Builder:
    def __init__(self, spec: Spec, size: int, rng: Random) -> None:
        self._spec, self._size, self._rng = spec, size, rng
        # A slip that names one place is the easiest to find, and would mark the error. So the spec
        # may ask for more, and one attempt in ten is let off in case none fits.
        may_hedge = spec.error_step < spec.steps - 1
        rates = _HEDGING_RATES[spec.error_step > 0]
        counts = [count for count, rate in rates.items() if spec.variant < rate]
        self._error_count = max(counts, default=0) if may_hedge and rng.random() < 0.9 else 0
        self.error_type = spec.error_type
        self._weights = {
            own.name: own.weight(spec.error_step, spec.steps) * spec.emphasis.get(own.name, 0)
            for own in ERROR_TYPES
        }
        self.places = rng.sample(range(1, size + 1), size)
        self.clues: list[Clue] = []
        self.agenda: list[list[Move]] = []
        self.right = self.wrong = Progress(size)
        self.asked: tuple[int | None, int | None] = None, None

    def build(self) -> None:
        """At a dead end it takes the last step back, which is cheaper than to start again."""
        before: list[tuple[int, Progress, Progress]] = []
        dead_ends = 0
        while (index := len(self.agenda)) < self._spec.steps:
            before[index:] = [(len(self.clues), self.right, self.wrong)]
            if self._extend(index):
                continue
            if (dead_ends := dead_ends + 1) > _DEAD_ENDS:
                raise Redraw("no_clue_fits")
            back, self.asked = max(index - 1 - (dead_ends > 2), 0), (None, None)
            clues, self.right, self.wrong = before[back]
            del self.clues[clues:], self.agenda[back:]

    def _extend(self, index: int) -> bool:
        """Each step takes its kind of clue from an error type, as if it were to be the error.

        The wrong step too tries several types, or it alone would have the kinds that seldom fit.
        """
        spec, rng = self._spec, self._rng
        for _ in range(_HABIT_TRIES):
            if index == spec.error_step:
                (self.error_type,) = rng.choices([*self._weights], [*self._weights.values()])
                habit, count, by_clue = self.error_type, self._error_count, None
            else:
                habit, count = spec.trap(index, rng), 0
                by_clue = None if rng.random() < _SOUND_ELIMINATION_RATE else True
            for move, right in self._steps(habit, self.right, _TRIES, count, by_clue):
                if self._is_last(index):
                    who = rng.random() < WHO_RATE
                    self.asked = (None, right.places[0]) if who else (right.subject, None)
                kept, moves = len(self.clues), [move]
                if wrong := self._twin(index, habit, moves, right):
                    self.agenda.append(moves)
                    self.right = self.right.after(right)
                    self.wrong = self.right if index < spec.error_step else self.wrong.after(wrong)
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
        chain: Progress,
        tries: int,
        count: int,
        by_clue: bool | None,
        subject: int | None = None,
    ) -> Iterator[tuple[Move, Step]]:
        """Sound next steps, each while its clue stands last among the clues.

        `count`, unless 0, is the number of places to leave. `by_clue` None allows elimination too.
        """
        rng, size, random = self._rng, self._size, self._rng.random
        known, loose, waiting, free = chain.known, chain.loose, chain.waiting, chain.free
        left = self._spec.steps - len(chain.steps) - 1
        count = count or int(not left or (left == 1 and random() < 0.6))
        # Some things must stay unplaced, or later steps would have nothing to do.
        fewest = 2 if len(chain.unplaced) <= 2 else 1
        counts = range(count, count + 1) if count else range(fewest, COUNTS.stop)
        may_overtake = random() < _DETOUR_RATE
        # Results may wait to be used, but only while steps enough remain to use them.
        may_wait = min(left, 2)
        subjects = [thing for thing in chain.unplaced if subject in (None, thing)]
        if not subjects or free.bit_count() < counts.start or len(waiting) > may_wait + 2:
            return
        kinds, preferred = HABITS[habit].kinds, waiting if subject is None else None
        for _ in range(tries):
            kind = kinds[int(random() * len(kinds))]
            if by_clue is (kind is None):
                continue
            pool = preferred if preferred and random() < 0.5 else subjects
            own = pool[int(random() * len(pool))]
            clue, places = None, chain.open[own] & free
            if places.bit_count() < counts.start:
                continue
            if kind:
                pool = [t for t in (loose if random() < 0.7 else known) if t != own]
                other = pool[int(random() * len(pool))] if pool else (own + 1) % size
                if not (clue := true_clue(kind, own, other, self.places, rng)):
                    continue
                theirs = chain.open[other] & (free if other in chain.unplaced else -1)
                places &= allowed(kind, clue.number, own == clue.thing, theirs, size)
            # Most tries fail here, far sooner than `narrow` would tell.
            if places.bit_count() not in counts or places == chain.open[own]:
                continue
            partner = clue and clue.partner(own)
            if len(waiting) - (own in waiting) - (partner in waiting) > may_wait:
                continue
            if clue:
                if not self._is_new(clue):
                    continue
                self.clues.append(clue)
            move = Move(own, len(self.clues) - 1 if clue else None)
            step = narrow(move, self.clues, known, size, counts)
            if (
                step
                and len(chain.left_loose(step)) <= may_wait
                and (may_overtake or own not in loose or step.facts[:1] == [known[own]])
            ):
                yield move, step
            if clue:
                self.clues.pop()

    def _like(self, right: Step, habit: str, tries: int, count: int) -> Iterator[tuple[Move, Step]]:
        """Steps of the wrong chain that, like `right`, go by a clue or else by elimination."""
        return self._steps(habit, self.wrong, tries, count, right.clue is not None, self.asked[0])

    def _twin(self, index: int, habit: str, moves: list[Move], right: Step) -> Step | None:
        """The corrupted chain's step beside `right`. A move of its own is added to `moves`."""
        spec = self._spec
        if index < spec.error_step:
            return right
        if index == spec.error_step:
            faults = self._faults(habit, right)
            # Nothing follows a last step, so it may clash with what went before.
            return next(faults if self._is_last(index) else filter(self._fits, faults), None)
        same = narrow(moves[0], self.clues, self.wrong.known, self._size)
        ends = same and (not self._is_last(index) or answers(same, *self.asked))
        if same and ends:
            return same if _look_alike(same, right) and self._fits(same, right) else None
        for move, step in self._like(right, habit, 5, len(right.places)):
            if self._fits(step, right):
                moves.append(move)
                return step
        return None

    def _faults(self, habit: str, right: Step) -> Iterator[Step]:
        """Slips in the right step, and then in others like it, that keep as many places as it."""

        def bases() -> Iterator[Step]:
            yield right
            count = len(right.places) + (habit == "unjustified_elimination")
            yield from (s for _, s in self._like(right, habit, 6, count))

        for base in bases():
            clue = None if base.clue is None else self.clues[base.clue]
            slips = list(HABITS[habit].slips(base, clue, self._size))
            for slip in self._rng.sample(slips, len(slips)):
                if (
                    _look_alike(slip, right)
                    and self.places[slip.subject] not in slip.places
                    and (not self._is_last(len(self.agenda)) or answers(slip, *self.asked))
                ):
                    yield slip

    def _fits(self, step: Step, right: Step | None = None) -> bool:
        """Whether the wrong chain can go on from here without contradicting itself."""
        if right:
            agrees = (step.subject, step.places) == (right.subject, right.places)
            if self._is_last(len(self.agenda)):
                if not answers(step, *self.asked) or agrees != self._spec.right_answer:
                    return False
            elif agrees and step.facts != right.facts and not self._spec.right_answer:
                return False
        return self.wrong.admits(step)


def _look_alike(one: Step, other: Step) -> bool:
    """Or else a wrong chain would hedge more, and cite fewer clues."""
    return len(one.places) == len(other.places) and (one.clue is None) == (other.clue is None)
