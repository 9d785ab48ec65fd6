"""The `ordering` domain: three to seven things, put in their places by clues and elimination."""

from synth.domains.base import Domain, Glossary
from synth.domains.ordering import errors, formal, guard, mirrors, puzzle, sampler, themes, wording

ORDERING = Domain(
    name="ordering",
    rules=puzzle.RULES,
    error_types=errors.ERROR_TYPES,
    right_answer_rate=0.1,
    max_steps=10,
    problem_type=puzzle.Lineup,
    step_type=puzzle.Step,
    sample=sampler.sample,
    solve=puzzle.solve,
    theory=formal.theory,
    claim=formal.claim,
    countermodel=formal.countermodel,
    structure=formal.structure,
    answer=wording.answer,
    mirror=mirrors.mirror,
    mirrored=mirrors.MIRRORED,
    slots=wording.SLOTS,
    theme_model=themes.OrderingTheme,
    everyday_model=themes.Axes,
    word_problem=wording.word_problem,
    word_step=wording.word_step,
    glossary=Glossary(wording.given, wording.account, wording.case),
    guard=guard.guard,
)
