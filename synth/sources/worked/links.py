"""Which calculation each later number comes from, and which results are unsafe to change.

A result is *pinned* when some number or remark might depend on it in a way that cannot be
rewritten. No error may reach a pinned result, so doubt costs a choice of step and never a label.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from synth.errors import Redraw
from synth.formulas.numerals import decimal
from synth.sources.worked.equations import Calculation
from synth.sources.worked.expressions import operands
from synth.sources.worked.givens import MAX_COUNT, Givens, is_count
from synth.sources.worked.misprints import check_for_misprints
from synth.sources.worked.numerals import Numeral, spelled_numbers
from synth.sources.worked.reading import Line

# Numbers up to this are at hand in any problem: pairs, halves, sides, people.
_ALWAYS_AT_HAND = 4

_VERDICT = re.compile(
    r"[<>≤≥≈]|\b(?:enough|wins?|winner|round(?:ed|ing|s)? (?:it |this |that )?(?:up|down|off|to)"
    r"|remainder of \d|(?:is|are|was|were|['’]s|n['’]t|not) (?:still )?(?:more|less|\w+er) than"
    r"|(?:is|are|was) (?:the )?(?:cheaper|better|best|(?!inter)\w{3,}est)"
    r"|ha(?:s|ve) (?:in|de)creased(?! by| to)|(?:cheaper|better) (?:option|deal))\b",
    re.IGNORECASE,
)
_THE_REST = re.compile(
    r"\b(?:remain\w*|the rest|left(?:over)?|other half|half (?:as old|\S+ age))\b", re.IGNORECASE
)


@dataclass
class Solution:
    """A worked solution as a graph."""

    givens: Givens
    lines: list[Line]
    step_of: dict[Calculation, int]
    # For each numeral that repeats a result, the calculation that gave it.
    source: dict[Numeral, Calculation] = field(default_factory=dict)
    # Results that must not change, each with the cause.
    pinned: dict[Calculation, str] = field(default_factory=dict)
    # Numerals that may repeat a result, or may be some other number of the same size.
    doubtful: set[Numeral] = field(default_factory=set)

    @cached_property
    def shown(self) -> set[Fraction]:
        return {numeral.value for line in self.lines for numeral in line.numerals}

    def pin(self, calculations: Iterable[Calculation], cause: str) -> None:
        for calculation in calculations:
            self.pinned.setdefault(calculation, cause)

    def reach(self, start: Calculation) -> list[Calculation]:
        """The calculation, and every later one that its result flows into."""
        reached = [start]
        for calculation in self.step_of:
            if any(self.source.get(n) in reached for n in operands(calculation.expression)):
                reached.append(calculation)
        return reached


def link(givens: Givens, lines: list[Line], answer: Fraction) -> tuple[Solution, Calculation]:
    """The graph of a solution, and the calculation that gives its answer."""
    step_of = {c: step for step, line in enumerate(lines) for c in line.calculations}
    if not step_of:
        raise Redraw("no_calculation", "no step shows or marks a calculation")
    final = next((c for c in reversed(step_of) if c.value == answer), None)
    if final is None:
        raise Redraw("answer_not_calculated", f"no calculation gives {decimal(answer)}")
    solution = Solution(givens, lines, step_of)
    check_for_misprints(givens, lines, final)
    _link_operands(solution)
    used = {final, *solution.source.values()}
    for step in range(len(lines)):
        _link_prose(solution, step, final)
        _pin_for_words(solution, step)
    _pin_halves(solution)
    solution.pin([c for c in step_of if c.result and c not in used], "is calculated twice")
    solution.pin([c for c in step_of if not c.result], "is not shown as one plain number")
    solution.pin([c for c in step_of if c.result and c.result.is_label], "is a time or a rank")
    return solution, final


def _link_operands(solution: Solution) -> None:
    calculations = list(solution.step_of)
    uses = [(i, n) for i, c in enumerate(calculations) for n in operands(c.expression)]
    for index, numeral in uses:
        value, earlier = numeral.value, calculations[:index]
        matches = [c for c in earlier if c.value == value]
        if not matches:
            _pin_possible_sources(solution, value, earlier)
            continue
        since = calculations.index(matches[-1])
        places = [i for i, other in uses if other.value == value]
        uses_since = sum(place > since for place in places)
        rivals = len(matches) - 1 + solution.givens.stated.count(value)
        # Twice in one calculation, a value more likely stands for two things than for one.
        alone = not rivals and value not in solution.givens and places.count(index) == 1
        # A fresh result must be used somewhere; so if its rivals have had their turn and only
        # one later operand has its value, that is the place.
        only_use = uses_since == 1 and len(places) - 1 >= rivals
        if (only_use or (alone and _is_distinct(numeral))) and not numeral.is_label:
            solution.source[numeral] = matches[-1]
        else:
            solution.doubtful.add(numeral)
            solution.pin(matches, f"cannot be told from another {decimal(value)}")


def _is_distinct(numeral: Numeral) -> bool:
    """Whether an operand is unlikely to be a count that the author took for granted."""
    value = numeral.value
    scales = re.search(r"[*/x×÷] ?$", numeral.before) or re.match(r" ?[*/x×]", numeral.after)
    return value.denominator > 1 or value > (MAX_COUNT if scales else _ALWAYS_AT_HAND)


def _link_prose(solution: Solution, step: int, final: Calculation) -> None:
    line = solution.lines[step]
    so_far = [c for c, at in solution.step_of.items() if at <= step]
    used_here = {
        solution.source.get(n) for c in line.calculations for n in operands(c.expression)
    } | set(line.calculations)
    for numeral in line.prose:
        value = numeral.value
        matches = [c for c in so_far if c.value == value]
        if not matches:
            _pin_possible_sources(solution, value, so_far)
            if value not in solution.givens:
                foretold = [c for c in solution.step_of if c.value == value]
                solution.pin(foretold, "is stated before it is calculated")
            continue
        repeats = sum(other.value == value for other in line.prose)
        concludes = step == len(solution.lines) - 1 and not line.calculations
        alone = len(matches) == 1 and value not in solution.givens
        at_home = matches[-1] in used_here and repeats == 1
        solution.source[numeral] = matches[-1]
        if numeral.is_label or not (
            (alone and (value > MAX_COUNT or value.denominator > 1 or at_home))
            or (concludes and matches[-1] is final and len(line.prose) == 1)
        ):
            solution.doubtful.add(numeral)
            solution.pin(matches, f"cannot be told from another {decimal(value)}")


def _pin_for_words(solution: Solution, step: int) -> None:
    text = solution.lines[step].text
    so_far = [c for c, at in solution.step_of.items() if at <= step]
    for value in map(Fraction, spelled_numbers(text)):
        solution.pin([c for c in so_far if c.value == value], "may be repeated in words")
        if value > _ALWAYS_AT_HAND:
            _pin_possible_sources(solution, value, so_far)
    if verdict := _VERDICT.search(text):
        solution.pin(so_far, f"may decide {verdict.group()!r} in step {step}")


def _pin_halves(solution: Solution) -> None:
    """A half equals what remains, so authors go on with it and skip the subtraction."""
    for half in solution.step_of:
        values = [numeral.value for numeral in operands(half.expression)]
        if len(values) != 2 or 2 * half.value not in values or half.value in values:
            continue
        uses = [
            c
            for c in solution.reach(half)[1:]
            if half in map(solution.source.get, operands(c.expression))
        ]
        subtracted = any(c.value == half.value for c in uses)
        texts = [solution.lines[solution.step_of[use]].text for use in uses]
        if (
            not subtracted
            and uses
            and _THE_REST.search(" ".join([solution.givens.question, *texts]))
        ):
            solution.pin([half], "is a half, and may stand for the other half")


def _pin_possible_sources(solution: Solution, value: Fraction, earlier: list[Calculation]) -> None:
    """For a number that is no result: pin the results that it may be silently worked out from."""
    givens = solution.givens
    if not earlier or value in givens.stated or value in givens.hundredths:
        return
    cause = f"may lie behind the unexplained {decimal(value)}"
    solution.pin([c for c in earlier if value in (c.value * 100, c.value / 100)], cause)
    if value in givens:
        return
    if is_count(value):
        others = {*givens.stated, *givens.hundredths, Fraction(1), *[c.value for c in earlier]}
        earlier = [
            c for c in earlier if abs(c.value - value) < 1 or _one_step_from(c.value, others, value)
        ]
    solution.pin(earlier, cause)


def _one_step_from(start: Fraction, others: set[Fraction], target: Fraction) -> bool:
    needed = {abs(target - start), target + start, target * start}
    if start and target:
        needed |= {target / start, start / target}
    return not needed.isdisjoint(others)
