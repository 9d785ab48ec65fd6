"""The `logic` domain: facts and rules about named people, and a statement to decide."""

from synth.domains.base import Domain
from synth.domains.logic import (
    errors,
    formal,
    guard,
    puzzle,
    recipe,
    rules,
    sampler,
    themes,
    wording,
)

LOGIC = Domain(
    name="logic",
    rules=rules.RULES,
    error_types=errors.ERROR_TYPES,
    right_answer_rate=0.15,
    problem_type=puzzle.Puzzle,
    step_type=puzzle.Step,
    sample=sampler.sample,
    solve=puzzle.solve,
    theory=formal.theory,
    claim=formal.claim,
    structure=formal.structure,
    answer=wording.answer,
    slots=wording.SLOTS,
    theme_model=themes.LogicTheme,
    everyday_model=themes.Everyday,
    theme_recipe=recipe.RECIPE,
    word_problem=wording.word_problem,
    word_step=wording.word_step,
    guard=guard.Guard,
)
