"""Word problems, their steps, and the solver that runs both chains of a pair."""

from dataclasses import dataclass, field

from synth.domains.word_problem.forms import form
from synth.domains.word_problem.quantities import Quantity
from synth.domains.word_problem.relations import KINDS
from synth.domains.wording.library import Person
from synth.formulas.numerals import Exact

GIVEN = "given"


@dataclass(slots=True)
class Relation:
    """A premise: a kind with each slot filled by a quantity's index or by a number.

    The kind "given" says that the quantity `out` is the number `value`.
    """

    kind: str
    quantities: dict[str, int]
    numbers: dict[str, Exact]


@dataclass(slots=True)
class Task:
    """One item on the solver's agenda: solve this premise for that slot."""

    premise: int
    target: str


@dataclass(frozen=True)
class Fault:
    """How one step departs from its task; what is left empty stays as it should be."""

    index: int
    # The premise as the step understands it, the slot it solves for, and what it writes down.
    reading: Relation | None = None
    target: str | None = None
    written: str | None = None
    # Slots that take another quantity's value, or a number that the problem does not have there.
    borrowed: dict[str, int] = field(default_factory=dict)
    misread: dict[str, Exact] = field(default_factory=dict)
    result: Exact | None = None


@dataclass(slots=True)
class Operand:
    """A number in a calculation, and the given premise or earlier step that it is taken from."""

    value: Exact
    premise: int | None = None
    step: int | None = None


@dataclass(slots=True)
class Step:
    premise: int
    reading: Relation
    target: str
    written: str
    operands: dict[str, Operand]
    value: Exact
    final: bool

    @property
    def quantity(self) -> int:
        return self.reading.quantities[self.target]


@dataclass(frozen=True)
class Story:
    """`words` are the theme's verbs and nouns, and `goods` the names of each good.

    `values` has each quantity's true value. The solver never looks at it.
    """

    setting: str
    words: dict[str, str]
    goods: list[dict[str, str]]
    people: list[Person]
    quantities: list[Quantity]
    values: list[Exact]
    premises: list[Relation]
    agenda: list[Task]

    @property
    def goal(self) -> int:
        return self.premises[self.agenda[-1].premise].quantities[self.agenda[-1].target]


def solve(story: Story, fault: Fault | None) -> list[Step]:
    known = {
        premise.quantities["out"]: Operand(premise.numbers["value"], premise=index)
        for index, premise in enumerate(story.premises)
        if premise.kind == GIVEN
    }
    steps = []
    for index, task in enumerate(story.agenda):
        slip = fault if fault and fault.index == index else _NO_FAULT
        reading = slip.reading or story.premises[task.premise]
        target = slip.target or task.target
        written = slip.written or KINDS[reading.kind].forms[target]
        calculation, operands, values = form(written), {}, {}
        for slot in calculation.slots:
            if slot in reading.numbers:
                operand = Operand(slip.misread.get(slot, reading.numbers[slot]))
            else:
                operand = known[slip.borrowed.get(slot, reading.quantities[slot])]
                if slot in slip.misread:
                    operand = Operand(slip.misread[slot], operand.premise, operand.step)
            operands[slot], values[slot] = operand, operand.value
        value = slip.result or calculation.value(values)
        final = index == len(story.agenda) - 1
        steps.append(Step(task.premise, reading, target, written, operands, value, final))
        known[reading.quantities[target]] = Operand(value, None, index)
    return steps


_NO_FAULT = Fault(-1)
