"""The steps of the voice `chat`. A domain's own steps are then moves, grouped into paragraphs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from synth.domains.parts import Account, Step
from synth.domains.wording.english import listed
from synth.domains.wording.manners import MANNERS
from synth.domains.wording.phrasebook import Speaker

Move = TypeVar("Move")
Role = Literal["work", "plan", "check", "explain"]

REMARKS = {
    "plan": "says how the problem will be solved",
    "check": "confirms the move before it in another way",
    "explain": "recalls the rule that comes next",
}
# A step that claims nothing is never wrong, so each one makes the wrong step easier to guess.
_PLAN_RATE, _REMARK_RATE = 0.1, 0.04
_SIZES = (1, 1, 1, 2, 2, 2, 2, 3, 3)
_MOST_EXTRA_MOVES = 3
_REMARKED = {
    "plan": "the solution has a plan, though no result yet",
    "check": "the calculation before it is consistent",
    "explain": "a general rule applies here, which is stated correctly",
}


@dataclass(slots=True)
class Paragraph(Generic[Move]):
    """A step's `data`. `moves` are those that it makes, or the one that it checks.

    `number` counts the paragraphs that work, from 1. `rule` is the one to explain. `used_up`
    has the places of the moves whose lines it does not claim.
    """

    role: Role
    manner: str
    moves: list[Move]
    number: int = 0
    rule: str = ""
    used_up: list[int] = field(default_factory=list)


class Chat(NamedTuple):
    """How a domain words a paragraph, given the problem's `data`, and which moves it can check."""

    word: Callable[[Any, Paragraph[Any], Speaker], str]
    can_check: Callable[[Any], bool]
    # A chain with more moves than this makes a tiresome problem, so its paragraphs stay short.
    usual_moves: int
    # Whether each move replaces the line before it, so that only the last need be claimed.
    rewrites: bool = False

    def most_moves(self, steps: int) -> int:
        return max(steps + 1, min(steps + _MOST_EXTRA_MOVES, self.usual_moves))


class Layout(NamedTuple):
    """The moves in each step, and the faulty one. A step with none plans, checks or explains."""

    sizes: Sequence[int]
    error: int
    manner: str
    prefers_checks: bool = False


def draw_layout(steps: int, error_step: int, most_moves: int, rng: Random) -> Layout:
    """Sizes are drawn without regard to the error, so a long paragraph is no likelier wrong."""
    sizes = rng.choices(_SIZES, k=steps)
    for step in range(steps - 1):
        is_free = step != error_step and steps > 2 and (step == 0 or sizes[step - 1])
        if is_free and rng.random() < (_REMARK_RATE if step else _PLAN_RATE):
            sizes[step] = 0
    while sum(sizes) > most_moves:
        sizes[rng.choice([step for step, size in enumerate(sizes) if size > 1])] -= 1
    error = sum(sizes[:error_step]) + rng.randrange(sizes[error_step])
    return Layout(sizes, error, rng.choice([*MANNERS]), rng.random() < 0.8)


def grouped(
    layout: Layout, chat: Chat, right: Sequence[Step], wrong: Sequence[Step]
) -> tuple[list[Step], list[Step]]:
    """Both chains in paragraphs. Each has the same sort of step at the same place."""
    chains: tuple[list[Step], list[Step]] = [], []
    step_of = [step for step, size in enumerate(layout.sizes) for _ in range(size)]
    for moves, steps in zip((right, wrong), chains, strict=True):
        used_up, start, number = _used_up(moves, step_of) if chat.rewrites else set(), 0, 0
        for size in layout.sizes:
            if size:
                number += 1
                own = range(start, start + size)
                data = [moves[move].data for move in own]
                left_out = [move - start for move in own if move in used_up]
                paragraph = Paragraph("work", layout.manner, data, number, used_up=left_out)
                steps.append(_working(paragraph, moves, start, step_of, used_up))
            elif not start:
                quoted = right[0].uses_premises[:1] if chat.rewrites else ()
                steps.append(_remark(Paragraph("plan", layout.manner, []), premises=quoted))
            elif _is_checked(layout, chat, start - 1, right, wrong):
                paragraph = Paragraph("check", layout.manner, [moves[start - 1].data])
                steps.append(_remark(paragraph, steps=[len(steps) - 1]))
            else:
                steps.append(_remark(Paragraph("explain", layout.manner, [], 0, right[start].rule)))
            start += size
    return chains


def for_paragraphs(
    account: Callable[[Any, Any, Speaker], Account],
) -> Callable[[Any, Any, Speaker], Account]:
    """A glossary's account of a move, made to serve for a paragraph too."""

    def of_step(problem: Any, step: Any, speaker: Speaker) -> Account:
        if not isinstance(step, Paragraph):
            return account(problem, step, speaker)
        if step.role != "work":
            return Account(_REMARKED[step.role])
        claims, workings, moves, _ = zip(
            *[account(problem, move, speaker) for move in step.moves], strict=True
        )
        claim = listed([own for place, own in enumerate(claims) if place not in step.used_up])
        if all(workings):
            return Account(claim, working=listed(workings))
        ways = [move or f"working out {own}" for own, move in zip(workings, moves, strict=True)]
        return Account(claim, move=" and then ".join(ways))

    return of_step


def _is_checked(layout: Layout, chat: Chat, move: int, *chains: Sequence[Step]) -> bool:
    """A check of the faulty move would be false, or would expose it."""
    can_check = all(chat.can_check(moves[move].data) for moves in chains)
    return layout.prefers_checks and move != layout.error and can_check


def _remark(
    paragraph: Paragraph[Any], premises: Sequence[int] = (), steps: Sequence[int] = ()
) -> Step:
    return Step(paragraph.role, "true", uses_premises=premises, uses_steps=steps, data=paragraph)


def _used_up(moves: Sequence[Step], step_of: Sequence[int]) -> set[int]:
    """A line that its own paragraph uses up is not claimed, for a wrong line would contradict it.

    The verifier still proves it, as it does every equation that a sound step shows.
    """
    within, beyond = set[int](), set[int]()
    for place, move in enumerate(moves):
        for used in move.uses_steps:
            (within if step_of[place] == step_of[used] else beyond).add(used)
    return within - beyond


def _working(
    paragraph: Paragraph[Any],
    moves: Sequence[Step],
    start: int,
    step_of: Sequence[int],
    used_up: set[int],
) -> Step:
    own = moves[start : start + len(paragraph.moves)]
    claims = [move.claim for place, move in enumerate(own, start) if place not in used_up]
    used = {earlier for move in own for earlier in move.uses_steps if earlier < start}
    cited = {step_of[earlier] for earlier in used}
    is_reversible = all(move.check == "equivalent" for move in own) and used == {
        earlier for earlier in range(start) if step_of[earlier] in cited and earlier not in used_up
    }
    return Step(
        own[-1].rule,
        f"(and {' '.join(claims)})" if claims[1:] else claims[0],
        uses_premises=sorted({premise for move in own for premise in move.uses_premises}),
        uses_steps=sorted(cited),
        check="equivalent" if is_reversible else "follows",
        answer=own[-1].answer,
        data=paragraph,
    )
