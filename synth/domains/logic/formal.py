"""Puzzles and steps in SMT-LIB. `p0_a3` says that person 0 has attribute 3."""

from collections.abc import Sequence

from synth.domains import parts
from synth.domains.logic.puzzle import Premise, Puzzle, Step
from synth.domains.logic.rules import SHAPES, Tree
from synth.domains.logic.structure import structure

_OPERATORS = {"implies": "=>", "and": "and", "or": "or", "xor": "xor", "iff": "="}


def _pattern(tree: Tree) -> str:
    if isinstance(tree, int):
        return f"{{{tree}}}"
    return f"({_OPERATORS[tree[0]]} {_pattern(tree[1])} {_pattern(tree[2])})"


_PATTERNS = {name: _pattern(shape.tree) for name, shape in SHAPES.items()}


def posed(puzzle: Puzzle) -> parts.Problem:
    """A rule about everyone is written out for each person named, which proves the same."""
    premises = [
        _conjunction([_instance(premise, person) for person in _people(puzzle, premise)])
        for premise in puzzle.premises
    ]
    return parts.Problem(
        declarations="".join([f"(declare-const p{p}_a{a} Bool)" for p, a in _atoms(puzzle)]),
        premises=premises,
        goal=_literal(0, puzzle.question),
        data=puzzle,
        key=_structure(puzzle),
    )


def countermodel(problem: parts.Problem, wrong: Step) -> str:
    puzzle = problem.data
    return _conjunction([_literal(p, puzzle.worlds[p][a - 1]) for p, a in _atoms(puzzle)])


def claimed(puzzle: Puzzle, step: Step) -> parts.Step:
    premises = sorted({step.premise, *[f.premise for f in step.facts if f.premise is not None]})
    steps = [fact.step for fact in step.facts if fact.step is not None]
    rule, claim, check = "undetermined", puzzle.question, "undetermined"
    if step.settled:
        backward = SHAPES[step.rule.shape].is_condition(step.rule.place(step.claim))
        rule = f"{step.rule.shape}_backward" if backward else step.rule.shape
        claim, check = step.claim, "follows"
    return parts.Step(
        rule,
        _literal(0, claim),
        uses_premises=premises,
        uses_steps=steps,
        check=check,
        answer=puzzle.answer(step) if step.manner.final else None,
        data=step,
    )


def _structure(puzzle: Puzzle) -> object:
    premises = [
        ((own.shape, -1 if own.person is None else min(own.person, 1)), own.literals)
        for own in puzzle.premises
    ]
    return structure([*premises, (("question", 0), [puzzle.question])], len(puzzle.attributes))


def _people(puzzle: Puzzle, premise: Premise) -> Sequence[int]:
    return range(len(puzzle.people)) if premise.person is None else [premise.person]


def _atoms(puzzle: Puzzle) -> list[tuple[int, int]]:
    mentioned = {(0, abs(literal)) for literal in puzzle.worlds[0]}
    for premise in puzzle.premises:
        people = _people(puzzle, premise)
        mentioned.update([(person, abs(own)) for person in people for own in premise.literals])
    return sorted(mentioned)


def _literal(person: int, literal: int) -> str:
    return f"p{person}_a{literal}" if literal > 0 else f"(not p{person}_a{-literal})"


def _instance(premise: Premise, person: int) -> str:
    return _PATTERNS[premise.shape].format(*[_literal(person, own) for own in premise.literals])


def _conjunction(terms: list[str]) -> str:
    return terms[0] if len(terms) == 1 else f"(and {' '.join(terms)})"
