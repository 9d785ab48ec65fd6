"""The `ordering` domain: three to seven things, put in their places by clues and elimination."""

from collections.abc import Sequence
from random import Random

from synth.domains.assertions import ClauseReader
from synth.domains.base import Domain
from synth.domains.ordering import errors, formal, mirrors, puzzle, sampler, themes, wording
from synth.domains.ordering.assertions import clause_reader
from synth.domains.parts import Glossary, Problem, Spec, Step, Templates
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import Speaker


class Ordering(Domain):
    name, rules, error_types = "ordering", puzzle.RULES, errors.ERROR_TYPES
    max_steps = 10
    right_answer_rate = 0.1
    mirrored = mirrors.MIRRORED
    data_types = puzzle.Lineup, puzzle.Step
    template_files = Templates(wording.SLOTS, theme=themes.OrderingTheme, everyday=themes.Axes)
    critique_glossary = Glossary(wording.given, wording.account, wording.case)

    def sample_for(self, spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
        return sampler.sample(spec, vocabulary, rng)

    def work_through(
        self, problem: Problem, spec: Spec, mistake: str | None, seed: int
    ) -> list[Step]:
        lineup = problem.data
        return [formal.claimed(lineup, step) for step in puzzle.solve(lineup, problem.plan or {})]

    def word_prompt(self, problem: Problem, rng: Speaker) -> str:
        return wording.word_problem(problem.data, rng)

    def word(self, problem: Problem, step: Step, rng: Speaker) -> str:
        return wording.word_step(problem.data, step.data, rng)

    def countermodel(self, problem: Problem, wrong: Step) -> str:
        return formal.true_order(problem.data)

    def mirror_problem(
        self, problem: Problem, right: Step, wrong: Sequence[Step], error: int
    ) -> Problem:
        return formal.posed(mirrors.mirror(problem.data, right.data, wrong[error].data))

    def clause_reader(self, data: puzzle.Lineup) -> ClauseReader:
        return clause_reader(data)
