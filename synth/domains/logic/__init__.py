"""The `logic` domain: facts and rules about named people, and a statement to decide."""

from typing import Any

from synth.domains.base import Domain, Glossary
from synth.domains.logic import (
    cases,
    errors,
    formal,
    guard,
    mirrors,
    puzzle,
    recipe,
    rules,
    themes,
    wording,
)
from synth.domains.logic.families import by_family, sample
from synth.domains.logic.quantified import argument, moves
from synth.domains.logic.quantified import formal as quantified_formal
from synth.domains.logic.quantified import guard as quantified_guard
from synth.domains.logic.quantified import wording as quantified_wording

LOGIC: Domain[Any, Any, Any] = Domain(
    name="logic",
    rules=rules.RULES | moves.RULES,
    error_types=errors.ERROR_TYPES,
    right_answer_rate=0.15,
    problem_type=puzzle.Puzzle | argument.Argument,
    step_type=puzzle.Step | argument.Inference,
    sample=sample,
    solve=by_family(puzzle.solve, argument.solve),
    theory=by_family(formal.theory, quantified_formal.theory),
    claim=by_family(formal.claim, quantified_formal.claim),
    countermodel=by_family(formal.countermodel, quantified_formal.countermodel),
    structure=by_family(formal.structure, quantified_formal.structure),
    answer=by_family(wording.answer, quantified_wording.answer),
    mirror=mirrors.mirror,
    mirrored=mirrors.MIRRORED,
    slots=wording.SLOTS | quantified_wording.SLOTS,
    theme_model=themes.LogicTheme,
    everyday_model=themes.Everyday,
    theme_recipe=recipe.RECIPE,
    word_problem=by_family(wording.word_problem, quantified_wording.word_problem),
    word_step=by_family(wording.word_step, quantified_wording.word_step),
    glossary=Glossary(
        by_family(wording.given, quantified_wording.given),
        by_family(wording.account, quantified_wording.account),
        cases.case,
    ),
    guard=by_family(guard.Guard, quantified_guard.guard),
)
