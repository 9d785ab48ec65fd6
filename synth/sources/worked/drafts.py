"""A run of a solution as a draft: its text, its formal column and its trace."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from synth.errors import Redraw
from synth.formulas.numerals import decimal
from synth.formulas.printing import KEYBOARD, written
from synth.formulas.smt import term
from synth.formulas.tree import Formula, Number, Symbol, nodes, rewritten
from synth.model import Draft
from synth.sources.worked.chains import Run
from synth.sources.worked.equations import Calculation
from synth.sources.worked.expressions import operands, operations
from synth.sources.worked.links import Solution
from synth.sources.worked.numerals import Numeral
from synth.sources.worked.reading import Line
from synth.verifiers.formal import Formal, number_term

TRACE_VERSION = 1

RULES: Mapping[str, str] = {
    "add": "Adds numbers.",
    "subtract": "Subtracts from a number.",
    "multiply": "Multiplies numbers.",
    "divide": "Divides a number.",
    "calculate": "Mixes operations, or makes several calculations.",
    "restate": "Repeats the result of an earlier step.",
    "state": "States a number of the problem, or one that the author takes as known.",
    "signpost": "Says what comes next, and asserts nothing.",
}
_RULE_OF_SYMBOL = {"+": "add", "-": "subtract", "*": "multiply", "÷": "divide"}


@dataclass(frozen=True)
class _Quantity:
    """Something that a step gives a value: a calculation, or a numeral that it only states."""

    name: str
    origin: Calculation | Numeral
    premise: int


class Theory:
    """What the two chains share: the quantities, their relations and each step's citations."""

    def __init__(self, solution: Solution, final: Calculation) -> None:
        self.solution = solution
        self.premises: list[str] = []
        self.quantities: list[list[_Quantity]] = []
        self.uses_premises: list[list[int]] = []
        self.uses_steps: list[list[int]] = []
        self.names = {c: f"result_{i}" for i, c in enumerate(solution.step_of)}
        self.givens: dict[Fraction, int] = {}
        for calculation in solution.step_of:
            for numeral in operands(calculation.expression):
                self._add_given(numeral)
        for line in solution.lines:
            for numeral in [] if line.calculations else line.prose:
                self._add_given(numeral)
        for step, line in enumerate(solution.lines):
            self._add_step(step, line)
        goals = [q for q in self.quantities[-1] if final in (q.origin, self._source(q.origin))]
        if not goals:
            answer = decimal(final.value)
            raise Redraw("answer_not_calculated", f"the last step does not conclude {answer}")
        self.goal = goals[0].name

    def named(self, part: Formula) -> Formula:
        """The quantity that a number of a calculation stands for, or else the part itself."""
        if not isinstance(part, Numeral):
            return part
        if source := self._source(part):
            return Symbol(self.names[source])
        index = self.givens.get(part.value)
        return Number(part.digits) if index is None else Symbol(f"given_{index}")

    def term(self, tree: Formula) -> str:
        return term(rewritten(tree, self.named))

    def _source(self, origin: Calculation | Numeral) -> Calculation | None:
        return self.solution.source.get(origin) if isinstance(origin, Numeral) else None

    def _add_given(self, numeral: Numeral) -> None:
        value, givens = numeral.value, self.solution.givens
        is_given = value in givens.stated or value in givens.hundredths
        if is_given and not self._source(numeral) and value not in self.givens:
            self.givens[value] = len(self.premises)
            self.premises.append(f"(= given_{len(self.premises)} {number_term(value)})")

    def _add_step(self, step: int, line: Line) -> None:
        solution = self.solution
        used = [numeral for c in line.calculations for numeral in operands(c.expression)]
        definitions: list[tuple[str, Calculation | Numeral, str]] = [
            (self.names[c], c, self.term(c.expression)) for c in line.calculations
        ]
        covered = {*map(self.term, used), *[self.names[c] for c in line.calculations]}
        for numeral in line.prose:
            repeats = numeral in solution.source and numeral not in solution.doubtful
            if (repeats or not line.calculations) and (meant := self.term(numeral)) not in covered:
                definitions.append((f"stated_{step}_{len(definitions)}", numeral, meant))
                covered.add(meant)
                used.append(numeral)
        quantities = []
        for name, origin, meant in definitions:
            quantities.append(_Quantity(name, origin, len(self.premises)))
            self.premises.append(f"(= {name} {meant})")
        unlinked = [n.value for n in used if n not in solution.source]
        givens = {self.givens[value] for value in unlinked if value in self.givens}
        earlier = {solution.step_of[solution.source[n]] for n in used if n in solution.source}
        self.quantities.append(quantities)
        self.uses_premises.append([*sorted(givens), *[q.premise for q in quantities]])
        self.uses_steps.append(sorted(earlier - {step}))


def draft(question: str, theory: Theory, run: Run, truth: Run) -> Draft:
    """The chain of `run`; `truth` is the run without a fault."""
    lines = theory.solution.lines
    everything = [quantity for step in theory.quantities for quantity in step]
    names = [*[f"given_{i}" for i in theory.givens.values()], *[q.name for q in everything]]
    model = [*theory.premises[: len(theory.givens)], *[_equality(q, truth) for q in everything]]
    answer = next(_value(q, run) for q in everything if q.name == theory.goal)
    trace = {
        "version": TRACE_VERSION,
        "givens": {f"given_{i}": decimal(value) for value, i in theory.givens.items()},
        "steps": [[_traced(q, theory, run) for q in step] for step in theory.quantities],
    }
    return Draft(
        prompt=question,
        completions=[run.text(step) for step in range(len(lines))],
        step_rule=[_rule(line, run) for line in lines],
        answer=decimal(answer),
        trace=json.dumps(trace, separators=(",", ":")),
        formal=Formal(
            declarations="".join(f"(declare-const {name} Real)" for name in names),
            background=[],
            premises=theory.premises,
            claims=[_all([_equality(q, run) for q in step]) for step in theory.quantities],
            goal=theory.goal,
            checks=["follows"] * len(lines),
            uses_premises=theory.uses_premises,
            uses_steps=theory.uses_steps,
            countermodel=_all(model) if run.fault else None,
        ),
    )


def _value(quantity: _Quantity, run: Run) -> Fraction:
    origin = quantity.origin
    return run.value_of(origin) if isinstance(origin, Numeral) else run.values[origin]


def _equality(quantity: _Quantity, run: Run) -> str:
    return f"(= {quantity.name} {number_term(_value(quantity, run))})"


def _all(terms: list[str]) -> str:
    return f"(and {' '.join(terms)})" if len(terms) > 1 else next(iter(terms), "true")


def _rule(line: Line, run: Run) -> str:
    if line.calculations:
        symbols = {o.operator for c in line.calculations for o in operations(c.expression)}
        simple = len(symbols) == len(line.calculations) == 1
        return _RULE_OF_SYMBOL[symbols.pop()] if simple else "calculate"
    if any(numeral in run.solution.source for numeral in line.prose):
        return "restate"
    return "state" if line.prose else "signpost"


def _traced(quantity: _Quantity, theory: Theory, run: Run) -> dict[str, object]:
    """A quantity as the chain works it out, with where each operand should come from."""
    origin = quantity.origin
    right = origin if isinstance(origin, Numeral) else origin.expression
    shown = origin if isinstance(origin, Numeral) else run.expression(origin)
    kept = operands(shown)
    lost = next((numeral for numeral in operands(right) if numeral not in kept), None)

    def now(part: Formula) -> Formula:
        return Number(decimal(run.value_of(part))) if isinstance(part, Numeral) else part

    def place(leaf: Number) -> str:
        named = theory.named(lost if lost and leaf.span == lost.span else leaf)
        return named.name if isinstance(named, Symbol) else "constant"

    leaves = [node for node in nodes(shown) if isinstance(node, Number)]
    return {
        "name": quantity.name,
        "expression": written(rewritten(shown, now), KEYBOARD),
        "operands": [{"value": written(now(leaf)), "from": place(leaf)} for leaf in leaves],
        "value": decimal(_value(quantity, run)),
    }
