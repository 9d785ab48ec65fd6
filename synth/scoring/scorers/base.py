"""The interface that every scorer has."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from synth.io.tables.agent_formats import Blame


class Solution(NamedTuple):
    id: str
    problem: str
    steps: tuple[str, ...]
    # Of the benchmark, since those for agents each put their own question to a critic.
    format: str | None = None


class Blaming(list[float]):
    """Scores that come with an agent, a module or a type to blame."""

    def __init__(self, scores: Iterable[float], blame: Blame) -> None:
        super().__init__(scores)
        self.blame = blame


# One score for each step, or else a short snake_case reason why there are none.
Scores = Sequence[float] | str


class Scorer:
    """Subclass it and write `score`, or `score_all` to work in batches.

    Scores are cached only under an `identity`, which must change whenever they would.
    """

    identity: str | None = None
    # What the report should say of how the scores came about.
    warnings: Sequence[str] = ()

    @property
    def name(self) -> str:
        return str(vars(self).get("name", type(self).__name__))

    @name.setter
    def name(self, name: str) -> None:
        vars(self)["name"] = name

    def score(self, problem: str, steps: Sequence[str]) -> Scores:
        """A number for each step, higher for a sound one; or a reason, such as "too_long"."""
        raise NotImplementedError("a scorer needs `score` or `score_all`")

    def score_all(self, solutions: Sequence[Solution]) -> Iterable[Scores]:
        """The scores of each solution, in order."""
        return [self.score(solution.problem, solution.steps) for solution in solutions]

    def close(self) -> None:
        """Frees a model. It is called only on scorers that were made from a spec."""


class FunctionScorer(Scorer):
    def __init__(self, function: Callable[[str, Sequence[str]], Scores]) -> None:
        self._function, self.name = function, getattr(function, "__name__", "function")

    def score(self, problem: str, steps: Sequence[str]) -> Scores:
        return self._function(problem, steps)
