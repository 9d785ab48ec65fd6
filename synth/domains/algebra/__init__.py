"""The `algebra` domain: equations, inequalities, systems, polynomials and powers."""

from synth.domains.algebra import board, errors, formal, moves, plans, sampler, wording
from synth.domains.base import Domain, Glossary
from synth.domains.maths import guard, steps

ALGEBRA = Domain(
    name="algebra",
    rules=moves.RULES,
    error_types=errors.ERROR_TYPES,
    max_steps=max(plans.BY_LENGTH),
    text_check="formulas",
    problem_type=board.Task,
    step_type=steps.Step,
    sample=sampler.sample,
    solve=moves.solve,
    theory=formal.theory,
    claim=steps.claim,
    countermodel=formal.countermodel,
    structure=formal.structure,
    answer=steps.answer,
    slots=wording.SLOTS,
    shared_phrasings=("maths",),
    topic=lambda task: task.topic,
    word_problem=wording.word_problem,
    word_step=steps.word_step,
    glossary=Glossary(wording.given, steps.account, wording.case),
    guard=guard.Actions("algebra", wording.SLOTS).guard,
)
