"""Stories and steps in SMT-LIB. Each quantity is a Real, named by its facet and index."""

from synth.domains import parts
from synth.domains.word_problem.forms import form
from synth.domains.word_problem.relations import KINDS
from synth.domains.word_problem.story import GIVEN, Relation, Step, Story
from synth.formulas.numerals import decimal
from synth.verifiers.formal import number_term

PERCENT_SLOTS = ("percent", "rise", "fall")


def posed(story: Story) -> parts.Problem:
    names = [_name(story, index) for index in range(len(story.quantities))]
    return parts.Problem(
        declarations="".join([f"(declare-const {name} Real)" for name in names]),
        premises=[_premise(relation, names) for relation in story.premises],
        goal=names[story.goal],
        data=story,
        key=_structure(story),
    )


def true_values(story: Story) -> str:
    values = [f"(= {_name(story, i)} {number_term(v)})" for i, v in enumerate(story.values)]
    return f"(and {' '.join(values)})"


def claimed(story: Story, step: Step) -> parts.Step:
    operands = step.operands.values()
    return parts.Step(
        rule=KINDS[step.reading.kind].rule_name(step.target),
        claim=f"(= {_name(story, step.quantity)} {number_term(step.value)})",
        uses_premises=sorted(
            {step.premise, *[o.premise for o in operands if o.premise is not None]}
        ),
        uses_steps=sorted({o.step for o in operands if o.step is not None}),
        answer=decimal(step.value) if step.final else None,
        data=step,
    )


def _structure(story: Story) -> object:
    """Each premise with its numbers, and with its quantities known only by their values."""
    values = story.values
    premises = [
        (
            relation.kind,
            sorted((slot, str(values[index])) for slot, index in relation.quantities.items()),
            sorted((slot, str(number)) for slot, number in relation.numbers.items()),
        )
        for relation in story.premises
    ]
    return sorted(premises), str(values[story.goal])


def _name(story: Story, index: int) -> str:
    quantity = story.quantities[index]
    return f"{quantity.aggregate or quantity.facet}_{index}"


def _premise(relation: Relation, names: list[str]) -> str:
    terms = {slot: names[index] for slot, index in relation.quantities.items()}
    for slot, number in relation.numbers.items():
        as_percent = slot in PERCENT_SLOTS
        terms[slot] = f"(/ {number * 100}.0 100.0)" if as_percent else number_term(number)
    written = "value" if relation.kind == GIVEN else KINDS[relation.kind].forms["out"]
    return f"(= {terms['out']} {form(written).term.format_map(terms)})"
