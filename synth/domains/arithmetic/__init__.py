"""The `arithmetic` domain: nested expressions, worked out one operation at a time."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from synth.domains.arithmetic import errors, evaluation, sampler
from synth.domains.arithmetic.chat import CHAT, CHAT_SLOTS
from synth.domains.arithmetic.problem import SLOTS, Exercise, given, posed, word_problem
from synth.domains.maths import steps
from synth.domains.maths.base import Mathematics
from synth.domains.paragraphs import REMARKS, for_paragraphs
from synth.domains.parts import Glossary, Problem, Spec, Step, Templates
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import Speaker


class Arithmetic(Mathematics):
    name, rules, error_types = "arithmetic", evaluation.RULES | REMARKS, errors.ERROR_TYPES
    voices, chat = ("chat",), CHAT
    max_steps = 14
    mirrored = (errors.MISCOPY,)
    data_types = Exercise, steps.Step
    template_files = Templates(SLOTS | CHAT_SLOTS, shared="maths")
    critique_glossary = Glossary(given, for_paragraphs(steps.account))

    def sample_for(self, spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
        exercise, fault = sampler.sample(spec, vocabulary, rng)
        return replace(posed(exercise), plan=fault)

    def work_through(
        self, problem: Problem, spec: Spec, mistake: str | None, seed: int
    ) -> list[Step]:
        return [*map(steps.claimed, evaluation.solve(problem.data, problem.plan))]

    def word_prompt(self, problem: Problem, rng: Speaker) -> str:
        return word_problem(problem.data, rng)

    def countermodel(self, problem: Problem, wrong: Step) -> str:
        return evaluation.countermodel(problem.data, wrong.data)

    def mirror_problem(
        self, problem: Problem, right: Step, wrong: Sequence[Step], error: int
    ) -> Problem | None:
        """Only the first step on an expression can have one, since later ones follow a copy."""
        exercise, step = problem.data, wrong[error].data
        if not step.premises:
            return None
        return posed(replace(exercise, parts=exercise.parts | {step.name: step.before}))
