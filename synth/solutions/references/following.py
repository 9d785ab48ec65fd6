"""The step at which a solution first leaves its references, and whether that is surely an error.

A number that no reference has may lie on another valid route. And a number that one has may
stand under a wrong name, so that the error came earlier. Hence the conditions below, which
benchmarks/reference_evidence.py measures against people's labels.
"""

from collections.abc import Sequence

from synth.formulas.numerals import numerals
from synth.solutions.answers.commas import first_decimal_comma, with_decimal_points
from synth.solutions.evidence import domain_of
from synth.solutions.injection.givens import read_givens
from synth.solutions.injection.steps import MAX_CHARACTERS
from synth.solutions.references.working import Working, answer_size, read_working

# More references add few values, and make a match by chance more likely.
MAX_REFERENCES = 8


def follow_references(
    problem: str,
    steps: Sequence[str],
    references: Sequence[str],
    right_answer: bool | None,
    *,
    sure_only: bool = True,
) -> list[bool | None]:
    """True up to the step that first leaves the references, False there, and None after it.

    A solution with the right answer that never leaves them is all True. Whatever is unsure is
    all None. Without `sure_only`, a wrong solution's first departure is always taken for its error.
    """
    unsure: list[bool | None] = [None] * len(steps)
    text = "\n".join(steps)
    # A solution is no evidence for itself.
    others = [own for own in references if own.split() not in ([], text.split())]
    others = [own for own in others if len(own) <= MAX_CHARACTERS]
    if not others or max(len(problem), len(text)) > MAX_CHARACTERS:
        return unsure
    others = others[:MAX_REFERENCES]
    routes = _Routes(problem, text, others)
    if right_answer is None and None not in (routes.answer, routes.gold):
        right_answer = routes.answer == routes.gold
    if not right_answer and _may_differ_in_notation(text, others):
        return unsure
    workings = [read_working(step) for step in steps]
    departure = next((i for i, own in enumerate(workings) if routes.is_left_by(own)), None)

    if departure is None:
        # In competition mathematics, one right answer in five comes of a wrong argument.
        is_sure = routes.is_worked_out_by(workings) and domain_of(problem) == "word_problem"
        return [True] * len(steps) if right_answer and (is_sure or not sure_only) else unsure
    if right_answer is not False:
        return unsure
    before, rest = workings[:departure], workings[departure:]
    if sure_only and not (routes.is_retraced_by(before) and routes.shows_error(before, rest)):
        return unsure
    return [*[True] * departure, False, *unsure[departure + 1 :]]


def _may_differ_in_notation(solution: str, references: Sequence[str]) -> bool:
    """A step with 2,5 or 3.000 would seem to leave a reference with 2.5 or 3000."""
    if any(first_decimal_comma(own) is not None for own in (solution, *references)):
        return True
    theirs = "\n".join(references)
    return _respells_a_number(solution, theirs) or _respells_a_number(theirs, solution)


def _respells_a_number(text: str, other: str) -> bool:
    """Whether it has a number of the other text only if it is read with decimal commas."""
    reread = {*numerals(with_decimal_points(text))} - {*numerals(text)}
    return not reread.isdisjoint(numerals(other))


class _Routes:
    """What the problem gives, and what the references make of it."""

    def __init__(self, problem: str, solution: str, references: Sequence[str]) -> None:
        workings = [read_working(own) for own in references]
        self.answer, self.gold = answer_size(solution), answer_size(references[0])
        self._givens = read_givens(problem, solution)
        self._calculations = [own for working in workings for own in working.calculations]
        self._results = {own.result for own in self._calculations}
        self._results |= set() if self.gold is None else {self.gold}
        self._values = self._results.union(*[own.numbers | own.calculated_with for own in workings])

    def is_left_by(self, step: Working) -> bool:
        new = (step.numbers | step.results) - self._values
        return any(value not in self._givens for value in new)

    def is_worked_out_by(self, steps: Sequence[Working]) -> bool:
        """Whether sound arithmetic reaches the answer. In algebra, numbers say too little."""
        return (
            any(self.gold in step.results for step in steps)
            and all(own.holds for step in steps for own in step.calculations)
            and not any(step.has_algebra for step in steps)
        )

    def is_retraced_by(self, steps: Sequence[Working]) -> bool:
        """Whether they make only the references' calculations, and state no value without one."""
        made = [own.operands for own in self._calculations]
        accounted = set(self._givens.stated)
        for step in steps:
            accounted |= step.calculated_with
            is_same = all(own.holds and own.operands in made for own in step.calculations)
            if step.has_algebra or not is_same or step.numbers - accounted:
                return False
        return True

    def shows_error(self, before: Sequence[Working], rest: Sequence[Working]) -> bool:
        """Whether the first new result, which `rest` opens with, is wrong and no detour."""
        new = rest[0].results - self._values
        suspects = (own for own in rest[0].calculations if own.result in new)
        suspect = next((own for own in suspects if own.result not in self._givens), None)
        if suspect is None or self.answer is None or self.answer == self.gold:
            return False
        if not suspect.holds:
            return True
        calculations = [own for step in rest for own in step.calculations]
        tainted = {suspect.result}
        for own in calculations[calculations.index(suspect) + 1 :]:
            if not tainted.isdisjoint(own.operands):
                tainted.add(own.result)
        reached = {value for step in before for value in step.results}
        # A reference goes on with the very same operands, and gets something else.
        return self.answer in tainted and any(
            own.result not in reached and {*own.operands} == {*suspect.operands}
            for own in self._calculations
        )
