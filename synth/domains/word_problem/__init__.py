"""The `word_problem` domain: school word problems over a graph of quantities with units."""

from collections.abc import Sequence
from random import Random

from synth.domains.assertions import ClauseReader
from synth.domains.base import Domain
from synth.domains.paragraphs import REMARKS, for_paragraphs
from synth.domains.parts import Glossary, Problem, Spec, Step, Templates
from synth.domains.word_problem import formal, mirrors, sampler, story, wording
from synth.domains.word_problem.assertions import clause_reader
from synth.domains.word_problem.chat import CHAT, CHAT_SLOTS
from synth.domains.word_problem.error_types import ERROR_TYPES
from synth.domains.word_problem.narrative import STORY_SLOTS, tell
from synth.domains.word_problem.recipe import RECIPE
from synth.domains.word_problem.relations import RULES
from synth.domains.word_problem.themes import StoryTheme
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import Speaker


class WordProblem(Domain):
    name, rules, error_types = "word_problem", RULES | REMARKS, ERROR_TYPES
    voices, chat = ("chat",), CHAT
    text_check = "calculations"
    # Only on request, since the wrong step is then one that the answer does not need.
    right_answer_rate = 0
    mirrored = mirrors.MIRRORED
    data_types = story.Story, story.Step
    template_files = Templates(
        wording.SLOTS | CHAT_SLOTS | STORY_SLOTS, theme=StoryTheme, recipe=RECIPE
    )
    critique_glossary = Glossary(wording.given, for_paragraphs(wording.account))

    def sample_for(self, spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
        return sampler.sample(spec, vocabulary, rng)

    def work_through(
        self, problem: Problem, spec: Spec, mistake: str | None, seed: int
    ) -> list[Step]:
        told = problem.data
        return [formal.claimed(told, step) for step in story.solve(told, problem.plan)]

    def word_prompt(self, problem: Problem, rng: Speaker) -> str:
        return (tell if rng.voice == "chat" else wording.word_problem)(problem.data, rng)

    def word(self, problem: Problem, step: Step, rng: Speaker) -> str:
        return wording.word_step(problem.data, step.data, rng)

    def countermodel(self, problem: Problem, wrong: Step) -> str:
        return formal.true_values(problem.data)

    def mirror_problem(
        self, problem: Problem, right: Step, wrong: Sequence[Step], error: int
    ) -> Problem:
        return formal.posed(mirrors.mirror(problem.data, [step.data for step in wrong], error))

    def clause_reader(self, data: story.Story) -> ClauseReader:
        return clause_reader(data)
