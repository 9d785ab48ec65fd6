"""A competition domain: families of problems, behind the interface that all domains have."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from random import Random

from synth.core.errors import Redraw, SynthError
from synth.domains.base import Domain
from synth.domains.competition import chains
from synth.domains.competition.chains import Recipe, Solved
from synth.domains.competition.drawing import draw_parts
from synth.domains.competition.families import Family, Run, run
from synth.domains.competition.layouts import Layout, Layouts, Place
from synth.domains.competition.sheet import LEVELS
from synth.domains.competition.slips import SLIPS
from synth.domains.competition.wording import SLOTS, Paragraph, draw_style, posed, typeset, worded
from synth.domains.parts import Account, ErrorType, Given, Glossary, Problem, Spec, Step, Templates
from synth.domains.wording.english import joined
from synth.domains.wording.library import Vocabulary
from synth.domains.wording.phrasebook import Speaker

_RULES = {
    "plan": "says how the problem will be solved",
    "conclusion": "gives the answer that the step before has found",
}
# Redraws would favour the layouts that are easy to fill, so the spec's own is tried first.
_TRIES_OF_ONE_LAYOUT = 2
# Some slips need larger numbers than a low level has.
_TRIES_OF_ONE_LEVEL, _MOST_TRIES = 4, 200


def misconception(name: str, description: str, weight: float = 1) -> ErrorType:
    """An error of understanding. `description` follows "it"."""
    return ErrorType(name, description, default_weight=weight, understanding=True)


def _premise(recipe: Recipe, index: int, rng: Speaker) -> Given:
    return Given(typeset(recipe.givens[index], recipe.style) if index < len(recipe.givens) else "")


def _account(recipe: Recipe, paragraph: Paragraph, rng: Speaker) -> Account:
    """Most errors misread a condition, so the reasoning starts from the problem's own words."""
    read = dict.fromkeys(recipe.conditions[part][own] for part, own, _ in paragraph.readings)
    quoted = f'The problem says: "{posed(" ".join(read), recipe.style)}"' if read else ""
    reasoning = joined(quoted, typeset(" ".join(paragraph.sentences), recipe.style))
    return Account(typeset(paragraph.claim, recipe.style), reasoning=reasoning)


class Competition(Domain):
    """Subclasses give `name`, `families`, `errors` and `mirrored`."""

    families: Sequence[Family]
    errors: Sequence[ErrorType]

    text_check = "results"
    voices = ("chat",)
    data_types = (Recipe, Paragraph)
    template_files = Templates(SLOTS, shared="competition")
    critique_glossary = Glossary(_premise, _account)

    def __init__(self) -> None:
        types = [*self.errors, *SLIPS]
        self._layouts = Layouts(self.families, types)
        self._named = {own.name: own for own in self.families}
        self.rules = {own.name: own.description for own in self.families} | _RULES
        self.error_types = [
            replace(
                own,
                default_weight=1,
                where=partial(self._layouts.odds, own.name),
                why_not_elsewhere="no family can make it at that step",
            )
            for own in types
        ]

    def __reduce__(self) -> tuple[type["Competition"], tuple[()]]:
        """A worker surveys the families for itself."""
        return type(self), ()

    def sample_for(self, spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
        fixed = Random(spec.variant)
        level, site = fixed.randint(*spec.difficulty), self._site(spec, fixed)
        for attempt in range(1, _MOST_TRIES):
            try:
                return self._drawn(spec, *site, level, rng)
            except Redraw as redraw:
                cause = redraw.reason
            if attempt >= _TRIES_OF_ONE_LAYOUT:
                site = self._site(spec, rng)
            if attempt >= _TRIES_OF_ONE_LEVEL:
                level = rng.choice(LEVELS)
        raise SynthError(
            f"no {self.name} problem of {spec.steps} steps with {spec.error_type} at step "
            f"{spec.error_step} was found; the last try failed on {cause}"
        )

    def work_through(
        self, problem: Problem, spec: Spec, mistake: str | None, seed: int
    ) -> list[Step]:
        assert isinstance(problem, Solved)
        return problem.steps if mistake is None else list(problem.plan)

    def word(self, problem: Problem, step: Step, rng: Speaker) -> str:
        return worded(step.data, problem.data.style, rng)

    def word_prompt(self, problem: Problem, rng: Speaker) -> str:
        return posed(problem.text, problem.data.style)

    def tidiness(self, value: object) -> None:
        """`draw_parts` has seen to it."""

    def countermodel(self, problem: Problem, wrong: Step) -> str:
        assert isinstance(problem, Solved)
        return problem.solution

    def mirror_problem(
        self, problem: Problem, right: Step, wrong: Sequence[Step], error: int
    ) -> Problem | None:
        """The problem that says what the wrong step took it to say."""
        recipe: Recipe = problem.data
        misread = {*wrong[error].data.readings} - {*right.data.readings}
        runs: list[Run] = []
        for place, part in enumerate(recipe.parts):
            stated = {condition: option for own, condition, option in misread if own == place}
            before = runs[-1].answer if runs else None
            family = self._named[part.family]
            runs.append(run(family, part, place, recipe.level, before, stated=stated))
        if [len(own.sheet.moves) for own in runs] != _lengths(recipe):
            return None
        mirror = chains.problem_of(runs, recipe)
        is_alike = [own.data for own in mirror.steps] == [own.data for own in wrong]
        return mirror if is_alike else None

    def _site(self, spec: Spec, rng: Random) -> tuple[Layout, Place]:
        return self._layouts.site(spec.error_type, spec.error_step, spec.steps, rng)

    def _drawn(self, spec: Spec, layout: Layout, site: Place, level: int, rng: Random) -> Problem:
        parts, right, wrong = zip(
            *draw_parts(layout, site, spec.error_type, level, rng), strict=True
        )
        steps, letters = [[*own] for own in layout.steps], chains.free_letters(right, rng)
        recipe = Recipe([*parts], level, steps, draw_style(rng), letters)
        problem = chains.problem_of(right, recipe)
        error = spec.error_step
        faulty = chains.steps_of(wrong, right, recipe, problem.steps[:error])
        return replace(problem, plan=chains.resting_on_what_they_show(faulty, problem.steps, error))


def _lengths(recipe: Recipe) -> list[int]:
    """How many moves each part has."""
    parts = [place.part for step in recipe.steps for place in step]
    return [parts.count(part) for part in range(len(recipe.parts))]
