"""The `algebra` domain: equations, inequalities, systems, polynomials and powers."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from synth.domains.algebra import board, errors, formal, mirrors, moves, plans, sampler, wording
from synth.domains.algebra.chat import CHAT, CHAT_SLOTS
from synth.domains.maths import steps
from synth.domains.maths.base import Mathematics
from synth.domains.paragraphs import REMARKS, for_paragraphs
from synth.domains.parts import Glossary, Problem, Spec, Step, Templates
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import Speaker


class Algebra(Mathematics):
    name, rules, error_types = "algebra", moves.RULES | REMARKS, errors.ERROR_TYPES
    voices, chat = ("chat",), CHAT
    max_steps = max(plans.BY_LENGTH)
    mirrored = mirrors.MIRRORED
    data_types = board.Task, steps.Step
    template_files = Templates(wording.SLOTS | CHAT_SLOTS, shared="maths")
    critique_glossary = Glossary(wording.given, for_paragraphs(steps.account), wording.case)

    def sample_for(self, spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
        task, fault = sampler.sample(spec, vocabulary, rng)
        return replace(formal.posed(task), plan=fault)

    def work_through(
        self, problem: Problem, spec: Spec, mistake: str | None, seed: int
    ) -> list[Step]:
        return [*map(steps.claimed, moves.solve(problem.data, problem.plan))]

    def word_prompt(self, problem: Problem, rng: Speaker) -> str:
        return wording.word_problem(problem.data, rng)

    def countermodel(self, problem: Problem, wrong: Step) -> str | None:
        return formal.countermodel(problem.data, wrong.data)

    def mirror_problem(
        self, problem: Problem, right: Step, wrong: Sequence[Step], error: int
    ) -> Problem | None:
        task = mirrors.mirror(problem.data, wrong[error].data)
        return formal.posed(task) if task else None
