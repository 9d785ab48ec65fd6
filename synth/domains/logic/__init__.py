"""The `logic` domain: facts and rules about named people, and a statement to decide."""

from collections.abc import Sequence
from random import Random

from synth.domains.assertions import ClauseReader
from synth.domains.base import Domain
from synth.domains.logic import cases, formal, mirrors
from synth.domains.logic.assertions import clause_reader
from synth.domains.logic.errors import ERROR_TYPES
from synth.domains.logic.families import RULES, SLOTS, family_for, family_of
from synth.domains.logic.puzzle import Puzzle
from synth.domains.logic.puzzle import Step as Deduction
from synth.domains.logic.quantified.argument import Argument, Inference
from synth.domains.logic.recipe import RECIPE
from synth.domains.logic.themes import Everyday, LogicTheme
from synth.domains.parts import Glossary, Problem, Spec, Step, Templates
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import Speaker


class Logic(Domain):
    name, rules, error_types = "logic", RULES, ERROR_TYPES
    right_answer_rate = 0.15
    mirrored = mirrors.MIRRORED
    data_types = Puzzle | Argument, Deduction | Inference
    template_files = Templates(SLOTS, theme=LogicTheme, everyday=Everyday, recipe=RECIPE)
    critique_glossary = Glossary(
        lambda data, index, speaker: family_of(data).given(data, index, speaker),
        lambda data, step, speaker: family_of(data).account(data, step, speaker),
        cases.case,
    )

    def sample_for(self, spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
        return family_for(spec).sample(spec, vocabulary, rng)

    def work_through(
        self, problem: Problem, spec: Spec, mistake: str | None, seed: int
    ) -> list[Step]:
        data, family = problem.data, family_of(problem.data)
        return [family.claimed(data, step) for step in family.solve(data, problem.plan or {})]

    def word_prompt(self, problem: Problem, rng: Speaker) -> str:
        return family_of(problem.data).word_problem(problem.data, rng)

    def word(self, problem: Problem, step: Step, rng: Speaker) -> str:
        return family_of(problem.data).word_step(problem.data, step.data, rng)

    def countermodel(self, problem: Problem, wrong: Step) -> str:
        return family_of(problem.data).countermodel(problem, wrong.data)

    def mirror_problem(
        self, problem: Problem, right: Step, wrong: Sequence[Step], error: int
    ) -> Problem:
        return formal.posed(mirrors.mirror(problem.data, right.data, wrong[error].data))

    def clause_reader(self, data: Puzzle | Argument) -> ClauseReader:
        return clause_reader(data)
