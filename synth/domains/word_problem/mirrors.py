"""The story in which a misreading would have been right."""

from collections.abc import Sequence
from dataclasses import replace

from synth.domains.word_problem.story import Step, Story, Task

MIRRORED = ("misread_quantity", "reversed_comparison")


def mirror(story: Story, wrong: Sequence[Step], error: int) -> Story:
    step, premises, values = wrong[error], list(story.premises), list(story.values)
    premises[step.premise] = step.reading
    for operand in step.operands.values():
        if operand.premise is not None:
            given = premises[operand.premise]
            premises[operand.premise] = replace(given, numbers={"value": operand.value})
            values[given.quantities["out"]] = operand.value
    for own in wrong:
        values[own.quantity] = own.value
    agenda = [Task(own.premise, own.target) for own in wrong]
    return replace(story, premises=premises, values=values, agenda=agenda)
