"""Whether a chain's last claim gives the answer that its row states."""

import re
import unicodedata

from synth.formulas.numerals import read_number
from synth.formulas.shapes import read
from synth.formulas.smt import term
from synth.formulas.tree import Unknown, is_statement, letters
from synth.verifiers.exact import real_term
from synth.verifiers.formal import Formal, Rejected, number_term, unknowns
from synth.verifiers.results import answer_value
from synth.verifiers.solver import Session, Terms, denial


def check_answer(formal: Formal, answer: str, session: Session) -> None:
    """The last claim must settle the goal as `answer` says."""
    claim, goal = formal.claims[-1], formal.goal
    if (answer == "Uncertain") != (formal.checks[-1] == "undetermined"):
        settled = False
    elif answer == "Uncertain":
        settled = claim == goal
    else:
        settled = not any(map(session.satisfiable, objections(formal, answer)))
    if not settled:
        raise Rejected("answer", f"the last claim does not give the answer {answer[:40]!r}")


def objections(formal: Formal, answer: str) -> list[Terms]:
    """The last claim gives a definite answer if none of these is satisfiable."""
    claim, (meaning, exactly) = formal.claims[-1], _meaning(formal, answer)
    found = [denial((claim,), meaning), *[denial((meaning,), claim)] * exactly]
    return [] if claim == meaning else found


def constant_for(name: str) -> str:
    """The constant that an answer such as "the red van" must be declared as: `red_van`."""
    letters = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    return "_".join(re.findall(r"[a-z0-9]+", letters.removeprefix("the ")))


def _meaning(formal: Formal, answer: str) -> tuple[str, bool]:
    """What an answer says, and whether it is a solution set, which must be given exactly."""
    goal = formal.goal
    if answer in ("True", "False"):
        return goal if answer == "True" else f"(not {goal})", False
    if (value := read_number(answer)) is not None:
        return f"(= {goal} {number_term(value)})", False
    if "exact" in formal.checks and (real := answer_value(answer)) is not None:
        return f"(= {goal} {real_term(real)})", False
    if len(name := constant_for(answer)) > 1 and f"(declare-const {name} " in formal.declarations:
        return f"(= {goal} {name})", False
    try:
        formula = read(answer, declared := unknowns(formal.declarations))
        said = term(formula) if declared.issuperset(letters(formula)) else None
    except Unknown:
        said = None
    if not said:
        cause = "is no truth value, number, declared name or formula"
        raise Rejected("answer", f"the answer {answer[:40]!r} {cause}")
    if not is_statement(formula):
        return f"(= {goal} {said})", False
    if goal not in re.findall(r"\w+", said):
        raise Rejected("answer", f"the answer {answer[:40]!r} says nothing of {goal[:40]}")
    return said, True
