"""The `arithmetic` domain: nested expressions, worked out one operation at a time."""

from synth.domains.arithmetic import errors, evaluation, problem, sampler
from synth.domains.base import Domain, Glossary
from synth.domains.maths import guard, steps

ARITHMETIC = Domain(
    name="arithmetic",
    rules=evaluation.RULES,
    error_types=errors.ERROR_TYPES,
    max_steps=14,
    text_check="formulas",
    problem_type=problem.Exercise,
    step_type=steps.Step,
    sample=sampler.sample,
    solve=evaluation.solve,
    theory=problem.theory,
    claim=steps.claim,
    countermodel=evaluation.countermodel,
    structure=problem.structure,
    answer=steps.answer,
    slots=problem.SLOTS,
    shared_phrasings=("maths",),
    topic=lambda exercise: exercise.numbers,
    word_problem=problem.word_problem,
    word_step=steps.word_step,
    glossary=Glossary(problem.given, steps.account),
    guard=guard.Actions("arithmetic", problem.SLOTS).guard,
)
