"""Draws one puzzle with its fault: outline, both branches, distractors, and then the words."""

from dataclasses import replace
from functools import partial
from random import Random

from synth.core.errors import Redraw
from synth.domains.logic.branches import Branches
from synth.domains.logic.faults import faulty_step
from synth.domains.logic.formal import posed
from synth.domains.logic.outline import choose_ending, outline
from synth.domains.logic.polarity import Saying, signed, to_swap
from synth.domains.logic.puzzle import Fact, Layout, Premise, Puzzle, Step, Task
from synth.domains.logic.themes import draw_attributes
from synth.domains.parts import Problem, Spec
from synth.domains.wording.library import Vocabulary

LAYOUTS: tuple[Layout, ...] = ("sections", "sections", "list", "paragraph")
TRAP_RATE = 0.65


def sample(spec: Spec, vocabulary: Vocabulary, rng: Random) -> Problem:
    layout, ending = rng.choice(LAYOUTS), choose_ending(spec)
    branches = Branches(outline(spec, ending, layout != "paragraph", rng), ending, rng)
    world, right = branches.world, branches.right

    fault = faulty_step(branches, spec.error_step)
    wrong = [*right[: spec.error_step], fault]
    while len(wrong) < spec.steps:
        branches.carry_on(wrong, rejoin=spec.right_answer)
    same_answer = (wrong[-1].claim, wrong[-1].settled) == (right[-1].claim, right[-1].settled)
    if wrong[-1].settled == ending.corrupted_open or same_answer != spec.right_answer:
        raise Redraw("other_ending")
    _add_distractors(branches, spec, fault)

    worlds = [world.values, *map(world.world_of, range(1, world.others + 1))]
    if world.open_attribute is not None and wrong[-1].settled:
        world.values[world.open_attribute] = wrong[-1].claim < 0
    order = rng.sample(range(len(world.premises)), len(world.premises))
    if layout != "list":
        order.sort(key=lambda index: world.premises[index].shape != "fact")
    renumber = {old: new for new, old in enumerate(order)}
    puzzle = Puzzle(
        setting=rng.choice(vocabulary.theme.settings),
        member=vocabulary.theme.member,
        people=vocabulary.draw_people(len(worlds), rng),
        attributes=draw_attributes(len(world.values), vocabulary, rng),
        premises=[world.premises[index] for index in order],
        question=rng.choice((1, -1)) * right[-1].claim,
        layout=layout,
        agenda=[_renumbered_task(task, renumber) for task in branches.agenda],
        worlds=[[a if true else -a for a, true in values.items()] for values in worlds],
    )
    puzzle, fault = _unstacked(puzzle, _renumbered_step(fault, renumber))
    return replace(posed(puzzle), plan={spec.error_step: fault})


def _unstacked(puzzle: Puzzle, fault: Step) -> tuple[Puzzle, Step]:
    rules = [own for own in (*puzzle.premises, fault.rule) if own.shape != "fact"]
    swapped = to_swap([Saying(own.literals, partial(_stiffness, own.shape)) for own in rules])
    if not swapped:
        return puzzle, fault

    def turned(premise: Premise) -> Premise:
        literals = tuple([signed(own, swapped) for own in premise.literals])
        return Premise(premise.shape, literals, premise.person)

    puzzle = replace(
        puzzle,
        premises=[*map(turned, puzzle.premises)],
        question=signed(puzzle.question, swapped),
        worlds=[[signed(own, swapped) for own in world] for world in puzzle.worlds],
    )
    return puzzle, replace(
        fault,
        rule=turned(fault.rule),
        facts=[replace(fact, literal=signed(fact.literal, swapped)) for fact in fault.facts],
        claim=signed(fault.claim, swapped) if fault.settled else fault.claim,
        via=fault.via and signed(fault.via, swapped),
    )


def _stiffness(shape: str, negated: tuple[bool, ...]) -> int:
    """Two negations around one "and", "or" or "if and only if". "If not, then not" reads well."""
    joined = negated[1:] if shape.startswith("implies_") else negated[:2]
    return (shape != "implies" and all(joined)) + (sum(negated) > 2)


def _add_distractors(branches: Branches, spec: Spec, fault: Step) -> None:
    """Each distractor is an unsprung trap at another step, or a fact about someone else."""
    world, rng = branches.world, branches.rng
    # A trap at the last step would be a second rule about the question, open or not.
    untrapped = [index for index in range(spec.steps - 1) if index != spec.error_step]
    rng.shuffle(untrapped)
    quoted = [fact.literal for fact in fault.facts]
    for _ in range(spec.distractors):
        before = len(world.premises)
        while len(world.premises) == before:
            if untrapped and rng.random() < TRAP_RATE:
                faulty_step(branches, untrapped.pop())
                continue
            literal = rng.choice((1, -1)) * rng.randint(1, len(world.values) + 1)
            if abs(literal) > len(world.values):
                literal = world.fresh(True)
            person = world.someone_else()
            # The same fact about someone else would turn a misquotation into a wrong entity.
            if literal not in quoted and Premise("fact", (-literal,), person) not in world.premises:
                world.add_fact(literal, person)


def _renumbered_task(task: Task, renumber: dict[int, int]) -> Task:
    options = [(renumber[premise], attribute) for premise, attribute in task.options]
    return Task([renumber[premise] for premise in task.premises], task.steps, options, task.manner)


def _renumbered_step(step: Step, renumber: dict[int, int]) -> Step:
    facts = [
        fact if fact.premise is None else Fact(fact.literal, premise=renumber[fact.premise])
        for fact in step.facts
    ]
    return replace(step, premise=renumber[step.premise], facts=facts)
