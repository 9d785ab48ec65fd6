"""The `word_problem` domain: school word problems over a graph of quantities with units."""

from synth.domains.base import Domain, Glossary
from synth.domains.word_problem import (
    errors,
    formal,
    guard,
    mirrors,
    recipe,
    relations,
    sampler,
    story,
    themes,
    wording,
)

WORD_PROBLEM = Domain(
    name="word_problem",
    rules=relations.RULES,
    error_types=errors.ERROR_TYPES,
    right_answer_rate=0.03,
    text_check="calculations",
    problem_type=story.Story,
    step_type=story.Step,
    sample=sampler.sample,
    solve=story.solve,
    theory=formal.theory,
    claim=formal.claim,
    countermodel=formal.countermodel,
    structure=formal.structure,
    answer=wording.answer,
    mirror=mirrors.mirror,
    mirrored=mirrors.MIRRORED,
    slots=wording.SLOTS,
    theme_model=themes.StoryTheme,
    theme_recipe=recipe.RECIPE,
    word_problem=wording.word_problem,
    word_step=wording.word_step,
    glossary=Glossary(wording.given, wording.account),
    guard=guard.Guard,
)
