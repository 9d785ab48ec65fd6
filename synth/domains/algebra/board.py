"""A task, and the board on which its plan is carried out one move at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from synth.core.errors import Redraw
from synth.domains.algebra.terms import Line, Term
from synth.domains.maths.steps import VALUE, Step
from synth.domains.parts import Source
from synth.formulas.tree import Formula

Topic = Literal["linear", "inequality", "system", "quadratic", "polynomial", "powers"]
Item = TypeVar("Item")

_ORDINALS = ("first", "second", "third")


@dataclass(slots=True)
class Task:
    """`plan` names the moves. A system asks for the letters in `asks`, or else for `target`.

    A quadratic may have a `condition` that its roots must meet.
    """

    topic: Topic
    plan: tuple[str, ...]
    lines: tuple[Line, ...]
    asks: str
    target: tuple[Term, ...] = ()
    solution: dict[str, int] = field(default_factory=dict)
    condition: Line | None = None


class Fault(NamedTuple):
    """`pick` chooses among the ways to make the error. A sound move is given no `kind`.

    With a `miscopy`, every move is sound, but works on that line in place of the problem's.
    """

    step: int = -1
    kind: str = ""
    pick: int = 0
    miscopy: Line | None = None

    def choose(self, options: Sequence[Item]) -> Item:
        if not options:
            raise Redraw("error_does_not_apply")
        return options[self.pick % len(options)]

    def slipped(self, value: int) -> int:
        """A number that is a little off, and keeps its sign."""
        offsets = (-2, -1, 1, 2, *((-10, 10, -4, 4) if abs(value) > 15 else ()))
        return self.choose([value + d for d in offsets if (value + d) * value > 0])


class Roots(NamedTuple):
    """`(centre ± multiple · √radicand) / below`."""

    centre: int
    multiple: int
    radicand: int
    below: int


class Board:
    """The latest form of each equation. Moves work on the one called `current`."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.lines = {str(i + 1): line for i, line in enumerate(task.lines)}
        self.sources = {name: Source(True, i) for i, name in enumerate(self.lines)}
        self.current = "1"
        # The cases of a quadratic once it has split, or its formula as far as it is worked out.
        self.cases: Sequence[Line] = ()
        self.formula = Roots(0, 0, 0, 0)
        self.rule = ""
        self.steps: list[Step] = []

    @property
    def line(self) -> Line:
        return self.lines[self.current]

    def rewrite(self, action: str, line: Line, **operands: Formula | str) -> None:
        """Put the current line into another form."""
        before = self.line
        self.lines[self.current] = line
        name = VALUE if line.sign in "+*" else None
        self._add(action, line.expr, [self.current], operands, before.expr, name)
        if len(line.left) == 1 and line.left[0] == Term(1, letter := line.left[0].letters):
            # A line that gives a letter can be called on by that letter.
            self.lines[letter], self.sources[letter] = line, self.sources[self.current]

    def restate(self, action: str, result: Formula, **operands: Formula | str) -> None:
        """The same, for a form that is no single line."""
        source = self.sources[self.current]
        before = self.line.expr if source.given else self.steps[source.place].result
        self._add(action, result, [self.current], operands, before)

    def derive(
        self, action: str, name: str, line: Line, used: Sequence[str], **operands: Formula | str
    ) -> None:
        """Get a new line, which becomes the current one, from several others."""
        self.lines[name], self.current = line, name
        self._add(action, line.expr, used, operands)

    def mention(self, name: str) -> Formula | str:
        """How a step speaks of an equation: by its place in the problem, or by showing it."""
        source = self.sources[name]
        return f"the {_ORDINALS[source.place]} equation" if source.given else self.lines[name].expr

    def _add(
        self,
        action: str,
        result: Formula,
        used: Sequence[str],
        operands: dict[str, Formula | str],
        before: Formula | None = None,
        name: str | None = None,
    ) -> None:
        sources = sorted([self.sources[line] for line in used])
        self.sources[self.current] = Source(False, len(self.steps))
        premises = [source.place for source in sources if source.given]
        steps = [source.place for source in sources if not source.given]
        check = "equivalent" if before and not name else "follows"
        self.steps.append(
            Step(self.rule, action, result, premises, steps, before, name, operands, check=check)
        )
