"""What can be said in an argument.

A statement's arguments are people, who count from 0, and attributes and relations, which count
from 1 and are negative when negated.
"""

from functools import cache
from typing import NamedTuple


class Form(NamedTuple):
    """In `variables`, p and q are people, R and S relations, and the rest attributes.

    Those in `affirmed` cannot be negated in English that anyone would want to read.
    """

    variables: str
    formula: str
    affirmed: str = ""


FORMS = {
    "fact": Form("pA", "A(p)"),
    "related": Form("pRq", "R(p, q)"),
    "all": Form("AB", "∀x (A(x) → B(x))"),
    "some": Form("AB", "∃x (A(x) ∧ B(x))"),
    "only": Form("AB", "∀x (B(x) → A(x))", "AB"),
    "not_all": Form("AB", "¬∀x (A(x) → B(x))"),
    "not_some": Form("AB", "¬∃x (A(x) ∧ B(x))"),
    "everyone": Form("A", "∀x A(x)"),
    "someone": Form("A", "∃x A(x)"),
    "not_everyone": Form("A", "¬∀x A(x)"),
    "both": Form("pAB", "A(p) ∧ B(p)"),
    "either": Form("pAB", "A(p) ∨ B(p)"),
    "case": Form("pAB", "A(p) → B(p)"),
    "not_both": Form("pAB", "¬(A(p) ∧ B(p))", "AB"),
    "then": Form("pAB", "A(p) → B(p)"),
    "then_either": Form("pABC", "A(p) → B(p) ∨ C(p)"),
    "then_neither": Form("pABC", "A(p) → ¬(B(p) ∨ C(p))", "BC"),
    "then_not_both": Form("pABC", "A(p) → ¬(B(p) ∧ C(p))", "BC"),
    "if_either": Form("pABC", "A(p) ∨ B(p) → C(p)"),
    "if_both": Form("pABC", "A(p) ∧ B(p) → C(p)"),
    "if_neither": Form("pABC", "¬(A(p) ∨ B(p)) → C(p)", "AB"),
    "if_not_both": Form("pABC", "¬(A(p) ∧ B(p)) → C(p)", "AB"),
    "if_all": Form("ABpC", "∀x (A(x) → B(x)) → C(p)"),
    "if_some": Form("ABpC", "∃x (A(x) ∧ B(x)) → C(p)"),
    "if_not_all": Form("ABpC", "¬∀x (A(x) → B(x)) → C(p)", "B"),
    "all_toward": Form("ARp", "∀x (A(x) → R(x, p))"),
    "some_toward": Form("ARp", "∃x (A(x) ∧ R(x, p))"),
    "toward_all": Form("pRA", "∀x (A(x) → R(p, x))"),
    "toward_some": Form("pRA", "∃x (A(x) ∧ R(p, x))", "R"),
    "all_subjects": Form("RpA", "∀x (R(x, p) → A(x))"),
    "some_subjects": Form("RpA", "∃x (R(x, p) ∧ A(x))"),
    "all_objects": Form("pRA", "∀x (R(p, x) → A(x))"),
    "passes_on": Form("ARB", "∀x ∀y (A(x) ∧ R(x, y) → B(y))"),
    "passes_back": Form("RAB", "∀x ∀y (R(x, y) ∧ A(y) → B(x))"),
    "goes_with": Form("RS", "∀x ∀y (R(x, y) → S(x, y))"),
    "is_returned": Form("RS", "∀x ∀y (R(x, y) → S(y, x))"),
}
PEOPLE, RELATIONS = "pq", "RS"
# Each of these vouches for an example.
EXAMPLES = ("some", "not_all", "both", "some_toward", "toward_some", "some_subjects")
_UNREADABLE = 1000
_LITERAL_PLACES = {
    name: [place for place, variable in enumerate(form.variables) if variable not in PEOPLE]
    for name, form in FORMS.items()
}


@cache
def stiffness(form: str, negated: tuple[bool, ...]) -> int:
    """How badly a statement reads with these of its attributes and relations negated."""
    signs = dict(
        zip([own for own in FORMS[form].variables if own not in PEOPLE], negated, strict=True)
    )
    if any(signs[variable] for variable in FORMS[form].affirmed):
        return _UNREADABLE
    negations = sum(negated) + ("not_" in form or "neither" in form)
    is_conditional = form.startswith(("then", "if_", "passes", "goes", "is_", "case"))
    if not is_conditional:
        return 2 * max(negations - 1, 0)
    # "If not, then not" reads well.
    sides = negated[1:] if form.startswith("then_") else negated[:2]
    return max(negations - 2, 0) + 2 * (len(negated) == 3 and all(sides))


class Statement(NamedTuple):
    form: str
    arguments: tuple[int, ...]

    @property
    def named(self) -> dict[str, int]:
        return dict(zip(FORMS[self.form].variables, self.arguments, strict=False))

    @property
    def reads_well(self) -> bool:
        return all(self.named[variable] > 0 for variable in FORMS[self.form].affirmed)

    @property
    def literals(self) -> list[int]:
        return [self.arguments[place] for place in _LITERAL_PLACES[self.form]]

    def denied(self) -> "Statement":
        """The contradictory of a fact, a relation, an "all" or a "some"."""
        first, second, *rest = self.arguments
        form = {"all": "some", "some": "all"}.get(self.form, self.form)
        return Statement(form, (first, -second, *rest))
