"""What a stated final answer says about the goal of a problem."""

import re

from synth.domains.assertions import Assertion
from synth.formulas.comparing import approximate_value
from synth.formulas.grammar import parse
from synth.formulas.numerals import read_number
from synth.formulas.smt import term
from synth.formulas.tree import Formula, Relation, Unknown, is_a, is_statement, letters
from synth.generation.own_problems.equations import VALUE, Equations
from synth.generation.own_problems.model import conjunction
from synth.solutions.answers import same_answer
from synth.solutions.endings import without_units
from synth.verifiers.answers import constant_for
from synth.verifiers.exact import real_term
from synth.verifiers.results import answer_value

UNCERTAIN = "Uncertain"
TRUTH_VALUES = ("True", "False", UNCERTAIN)

_MARKUP = re.compile(r"\\text[a-z]*\s*\{([^{}]*)\}")
_DELIMITERS = re.compile(r"\\[][()]|\A\$+(?=.*\$\Z)|\$+\Z|\\(?=\$)")
_PLACE = re.compile(
    r"(?:(?:in|on|at) )?(?:position|place|slot|floor|layer) (?=\d\Z)", re.IGNORECASE
)


def truth_value(answer: str) -> str | None:
    return next((own for own in TRUTH_VALUES if same_answer(answer, own)), None)


def read_answer(answer: str, gold: str, prompt: str, equations: Equations) -> Assertion | None:
    """None unless it is of the gold answer's kind. "Uncertain" is no assertion of this sort."""
    model = equations.model
    goal = model.formal.goal
    if gold in TRUTH_VALUES:
        said = {"True": goal, "False": f"(not {goal})"}.get(truth_value(answer) or "")
        return Assertion(said, "lack_of_support") if said else None
    answer = _PLACE.sub("", _DELIMITERS.sub("", _MARKUP.sub(r"\1", answer)).strip())
    if same_answer(answer, gold):
        answer = gold
    elif read_number(amount := without_units(answer)) is not None:
        # 2 hours may be the 120 minutes that were asked for.
        question = re.split(r"[.\n]\s+", prompt)[-1].lower()
        units = re.findall(r"[^\W\d]+|[%¢]", answer.lower())
        if not all(own in question or own == "dollars" for own in units):
            return None
        answer = amount
    if len(name := constant_for(gold)) > 1 and model.declares(name) and name[0].isalpha():
        said = f"(= {goal} {constant_for(answer)})"
        is_name = constant_for(answer)[:1].isalpha() and model.declares(said)
        return Assertion(said) if is_name else None
    try:
        if "exact" in model.formal.checks:
            return _real_number(answer, gold, goal)
        given, wanted = (parse(own.replace(" and ", ", "), latex=True) for own in (answer, gold))
        return _formula(given, wanted, equations)
    except Unknown:
        return None


def _real_number(answer: str, gold: str, goal: str) -> Assertion | None:
    """It may hold roots and π, so a decimal that is near the gold answer may be that, rounded."""
    given, wanted = answer_value(answer), answer_value(gold)
    if given is None or wanted is None:
        return None
    if "." in answer and given != wanted:
        one, other = (
            float(approximate_value(parse(own, latex=True), 64).real) for own in (answer, gold)
        )
        if abs(one - other) < 10 ** -len(answer.rpartition(".")[2]) + abs(other) / 100:
            return None
    return Assertion(f"(= {goal} {real_term(given)})")


def _formula(given: Formula, wanted: Formula, own: Equations) -> Assertion | None:
    if not is_statement(given):
        if is_statement(wanted) or (letters(given) and own.model.formal.goal != VALUE):
            return None
        return own.value(given, "lack_of_support" if letters(wanted) else "contradiction")
    if not _names_what_is_asked(given, wanted, own.model.formal.goal):
        return None
    parts = [own.statement(part) for part in (given.operands if is_a(given, ",") else [given])]
    if not all(parts) or (is_a(given, ",") and len(letters(given)) < len(parts)):
        return None
    said = [part for part in parts if part]
    is_rounded = any(part.rounded for part in said)
    rounded = conjunction([part.rounded or part.term for part in said]) if is_rounded else None
    # As an answer, one root of two is wrong.
    is_set = is_statement(wanted) and not is_a(wanted, ",")
    whole = conjunction([part.term for part in said])
    return Assertion(whole, "inequivalence" if is_set else "contradiction", rounded)


def _names_what_is_asked(given: Formula, wanted: Formula, goal: str) -> bool:
    """x = 5 may be true, and no answer where the problem asks for y or for 2x + y."""
    if is_statement(wanted):
        return {*letters(wanted)} <= {*letters(given)}
    cases = given.operands if is_a(given, "or") else [given]
    return all(isinstance(own, Relation) and term(own.operands[0]) == goal for own in cases)
