"""A row in SMT-LIB, with its quantifiers written out.

Names are reduced to plain letters, so no text of a file reaches a solver.
"""

from collections.abc import Sequence

from synth.core.errors import Redraw
from synth.domains.first_order.grounding import (
    Ungroundable,
    grounded,
    size,
    term,
    witnesses,
)
from synth.domains.first_order.syntax import Formula, constants
from synth.solutions.arguments.rows import Row
from synth.verifiers.answers import constant_for
from synth.verifiers.formal import Formal, Rejected
from synth.verifiers.solver import open_session

# Of the premises and the conclusion, once their quantifiers are written out.
MAX_ATOMS = 3000
# By whether the premises allow a claim, and whether they allow its denial.
_ANSWERS = {(True, False): "True", (False, True): "False", (True, True): "Uncertain"}


class Theory:
    """The row, and anything `assumed`, over its named individuals and enough unnamed ones."""

    def __init__(self, row: Row, assumed: Sequence[Formula] = ()) -> None:
        formulas = [*assumed, *[said.formula for said in row.statements]]
        self.named = list(dict.fromkeys(name for own in formulas for name in constants(own)))
        try:
            unnamed = sum(map(witnesses, formulas[:-1]))
            unnamed += max(witnesses(formulas[-1], true) for true in (True, False))
        except Ungroundable as error:
            raise Redraw("unsupported", f"a formula {error}") from None
        self.everyone = [*self.named, *[f"someone {n + 1}" for n in range(unnamed)]] or ["someone"]
        if sum(size(formula, len(self.everyone)) for formula in formulas) > MAX_ATOMS:
            raise Redraw("too_large", f"written out, it has more than {MAX_ATOMS:,} atoms")
        self._names: dict[Formula, str] = {}
        *self.premises, self.goal = [self.term(own) for own in formulas]

    @property
    def declarations(self) -> str:
        return "".join([f"(declare-const {name} Bool)" for name in self._names.values()])

    def term(self, formula: Formula) -> str:
        return term(grounded(formula, self.everyone), self._name)

    def answers(self, claims: Sequence[Formula]) -> list[str | None]:
        """True, False or Uncertain for each, or None if the premises contradict each other."""
        terms = [self.term(claim) for claim in claims]
        problem = Formal(self.declarations, self.premises, [], [], self.goal, [], [], [])
        try:
            session = open_session(problem)
            allowed = [
                (session.satisfiable((own,)), session.satisfiable((f"(not {own})",)))
                for own in terms
            ]
        except Rejected as error:
            raise Redraw("undecided", error.detail) from None
        return [_ANSWERS.get(two) for two in allowed]

    def _name(self, atom: Formula) -> str:
        if atom not in self._names:
            words = constant_for(" ".join([atom[1], *atom[2]]))
            self._names[atom] = f"a{len(self._names)}_{words[:30]}"
        return self._names[atom]


def gold_answer(row: Row) -> str:
    """What Z3 makes of the row. Raises `Redraw` unless that is an answer, and the stated one."""
    (answer,) = Theory(row).answers([row.conclusion.formula])
    if not answer:
        raise Redraw("inconsistent", "the premises contradict each other")
    if row.label not in (None, answer):
        raise Redraw("label_contradicted", f"it is labelled {row.label}, but Z3 proves {answer}")
    return answer
