"""The policy's work: whole solutions, and rollouts that show from where the answer is lost."""

from collections.abc import Generator, Iterable, Sequence
from math import prod
from typing import NamedTuple

from synth.core.publishing import public_name
from synth.core.seeding import small_seed
from synth.datasets.labelling.asking import Exchange, Question
from synth.datasets.labelling.cases import ROLLOUTS, Case, Labels, open_steps
from synth.datasets.labelling.options import POLICY, Options
from synth.generation.going_on import going_on
from synth.io.llm.base import Message, Request
from synth.io.llm.replies import Reply
from synth.scoring.scorers.prompts import asking, defused
from synth.solutions.endings import is_right

# A step is blamed only if bad luck would lose every rollout from it less often than this.
_BAD_LUCK = 1 / 32
_MOST_SIBLINGS = 8


class Tally(NamedTuple):
    """Of the rollouts from one prefix. One that fails or gives no answer counts for nothing."""

    right: int
    answered: int


def sampled(case: Case, sample: int, options: Options) -> Exchange:
    """It also asks for the problem's first samples, as references. Each is paid for once."""
    if case.is_skipped:
        return case
    numbers = [sample, *range(min(options.samples, _MOST_SIBLINGS))]
    own, *siblings = yield _question(asking("solve", case.problem), numbers, options)
    case.calls["samples"] += 1
    if own.failure:
        return case.skip(own.failure, f"sample {sample}: the model gave no whole solution")
    case.solution, case.author = own.text, public_name(options.model or "")
    others = (reply.text for reply in siblings if reply.text != own.text)
    right = [text for text in others if case.gold and is_right(text, case.gold)]
    case.references = [*case.references, *right]
    return case


def roll_out(case: Case, known: Labels, options: Options) -> Generator[Question, list[Reply], None]:
    """A binary search for the shortest prefix from which the gold answer is no longer reached."""
    steps, unsettled = len(case.steps), open_steps(known)
    has_error = False in known
    if case.is_right and not has_error:
        # The solution is itself a rollout from each of its prefixes.
        case.opinions[ROLLOUTS] = [True] * steps
        case.calls["rollouts_saved_by_right_answers"] += len(unsettled) * options.tries
        return
    tallies: dict[int, Tally] = {}

    def reaches(length: int) -> Generator[Question, list[Reply], bool | None]:
        replies = yield _question(_prompt(case, length), range(options.tries), options)
        marks = [is_right(reply.text, case.gold or "") for reply in replies]
        tallies[length] = own = Tally(marks.count(True), len(marks) - marks.count(None))
        return True if own.right else False if 2 * own.answered >= len(marks) else None

    # Lengths of prefixes: `good` is known to reach the answer, and `bad` not to.
    good, bad = unsettled.start, unsettled.stop + 1
    if case.is_right is False and unsettled.stop >= steps - 1:
        bad = steps
    # An error that is known, unless it is just the answer, is most often the first one.
    elif (found := (yield from reaches(unsettled.stop))) is not None:
        good, bad = (unsettled.stop, bad) if found else (good, unsettled.stop)
    can_solve = good > unsettled.start or (yield from reaches(0))
    while can_solve and bad - good > 1:
        if (found := (yield from reaches(middle := (good + bad) // 2))) is None:
            break
        good, bad = (middle, bad) if found else (good, middle)

    case.notes[ROLLOUTS] = {str(length): tally for length, tally in sorted(tallies.items())}
    case.calls["rollouts"] += len(tallies) * options.tries
    saved_by = "the_search" if can_solve else "giving_up"
    case.calls[f"rollouts_saved_by_{saved_by}"] += (len(unsettled) - len(tallies)) * options.tries
    if can_solve:
        labels: Labels = [*[True] * good, *[None] * (steps - good)]
        if bad == good + 1 <= unsettled.stop and _is_no_accident(tallies, good, bad):
            labels[good] = False
        if labels[unsettled.start] is not None:
            case.opinions[ROLLOUTS] = labels


def _is_no_accident(tallies: dict[int, Tally], good: int, bad: int) -> bool:
    """A policy that seldom succeeds also misses from sound steps."""
    if bad not in tallies:
        return True  # The whole solution, whose answer is wrong.
    before = tallies.get(good) or tallies[0]
    # Laplace's rule of succession, since a few rollouts give only a rough rate.
    missed, tries = before.answered - before.right, range(tallies[bad].answered)
    return prod((missed + 1 + n) / (before.answered + 2 + n) for n in tries) <= _BAD_LUCK


def _prompt(case: Case, length: int) -> Message:
    if not length:
        return asking("solve", case.problem)
    steps: Sequence[str] = defused(case.steps[:length])
    return going_on(defused(case.problem), steps)


def _question(prompt: Message, numbers: Iterable[int], options: Options) -> Question:
    requests = [
        Request(
            messages=(prompt,),
            seed=small_seed(options.seed, number, prompt.content),
            max_tokens=options.max_tokens,
            temperature=options.temperature,
        )
        for number in numbers
    ]
    return Question(POLICY, requests)
