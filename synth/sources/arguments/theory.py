"""A row in SMT-LIB: with its quantifiers, to find its answer, and without, for the verifier.

Names are replaced or reduced to plain letters, so no text of a file reaches a solver.
"""

import z3

from synth.errors import Redraw
from synth.first_order.grounding import Ungroundable, grounded, size, term, witnesses
from synth.first_order.syntax import EQUALS, QUANTIFIERS, Formula, atoms, constants, walk
from synth.sources.arguments.rows import Row
from synth.verifiers.answers import constant_for
from synth.verifiers.solver import settings

# Of the premises and the conclusion, once their quantifiers are written out.
MAX_ATOMS = 3000


def gold_answer(row: Row) -> str:
    """What Z3 makes of the row. Raises `Redraw` unless that is an answer, and the stated one."""
    formulas = [said.formula for said in row.statements]
    names = {name: f"c{n}" for n, name in enumerate(individuals(row))}
    signatures = {(atom[1], len(atom[2])): "" for f in formulas for atom in atoms(f)}
    signatures = {own: "=" if own[0] == EQUALS else f"p{n}" for n, own in enumerate(signatures)}

    def translated(formula: Formula) -> str:
        bound = {part[1] for part in walk(formula) if part[0] in QUANTIFIERS}

        def applied(atom: Formula) -> str:
            arguments = [f"v_{name}" if name in bound else names[name] for name in atom[2]]
            predicate = signatures[atom[1], len(arguments)]
            return f"({predicate} {' '.join(arguments)})" if arguments else predicate

        return term(formula, applied)

    *premises, goal = map(translated, formulas)
    script = [f"{settings()}(declare-sort Thing 0)"]
    script += [f"(declare-const {name} Thing)" for name in names.values()]
    script += [
        f"(declare-fun {name} ({'Thing ' * arity}) Bool)"
        for (_, arity), name in signatures.items()
        if name != "="
    ]
    script += [f"(assert {premise})" for premise in premises]
    script += [f"(push)(assert {case})(check-sat)(pop)" for case in (goal, f"(not {goal})")]
    context = z3.Context()
    try:
        possible = " ".join(z3.Z3_eval_smtlib2_string(context.ref(), "".join(script)).split())
    except z3.Z3Exception:
        possible = "unknown"
    if possible == "unsat unsat":
        raise Redraw("inconsistent", "the premises contradict each other")
    answer = {"sat unsat": "True", "unsat sat": "False", "sat sat": "Uncertain"}.get(possible)
    if not answer:
        raise Redraw("undecided", "Z3 could not decide it within its resource limit")
    if row.label not in (None, answer):
        raise Redraw("label_contradicted", f"it is labelled {row.label}, but Z3 proves {answer}")
    return answer


def individuals(row: Row) -> list[str]:
    return list(dict.fromkeys(n for said in row.statements for n in constants(said.formula)))


class Theory:
    """The row over its named individuals and enough unnamed ones."""

    def __init__(self, row: Row) -> None:
        formulas, self.named = [said.formula for said in row.statements], individuals(row)
        try:
            unnamed = sum(map(witnesses, formulas[:-1]))
            unnamed += max(witnesses(formulas[-1], true) for true in (True, False))
        except Ungroundable as error:
            raise Redraw("unsupported", f"a formula {error}") from None
        self.everyone = [*self.named, *[f"someone {n + 1}" for n in range(unnamed)]] or ["someone"]
        if sum(size(formula, len(self.everyone)) for formula in formulas) > MAX_ATOMS:
            raise Redraw("too_large", f"written out, it has more than {MAX_ATOMS:,} atoms")
        self._names: dict[Formula, str] = {}
        *self.premises, self.goal = [self.term(grounded(f, self.everyone)) for f in formulas]

    @property
    def declarations(self) -> str:
        return "".join([f"(declare-const {name} Bool)" for name in self._names.values()])

    def term(self, formula: Formula) -> str:
        return term(formula, self._name)

    def _name(self, atom: Formula) -> str:
        if atom not in self._names:
            words = constant_for(" ".join([atom[1], *atom[2]]))
            self._names[atom] = f"a{len(self._names)}_{words[:30]}"
        return self._names[atom]
