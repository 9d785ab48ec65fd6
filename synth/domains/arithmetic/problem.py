"""An expression to evaluate, in SMT-LIB and in English."""

from dataclasses import dataclass
from typing import Literal

from synth.domains.maths import steps
from synth.domains.maths.steps import VALUE
from synth.domains.maths.stored import Stored, as_stored
from synth.domains.parts import Given, Problem
from synth.domains.wording.english import listed
from synth.domains.wording.phrasebook import Slot, Speaker
from synth.formulas.smt import definitions, term
from synth.formulas.tree import Symbol, equation

Numbers = Literal["integers", "divisibility", "fractions", "decimals"]

_ACTIONS = """add subtract multiply divide power remainder gcd lcm add_fractions subtract_fractions
    divide_fractions"""
SLOTS = {
    **steps.SLOTS,
    **{f"action.{action}": Slot("") for action in _ACTIONS.split()},
    "problem": Slot("expression"),
    "problem.parts": Slot("parts expression"),
}


@dataclass(frozen=True)
class Exercise:
    """`parts` are named expressions, each over those before it. The last is the one asked about.

    `shows_working` says of each step whether it writes out a common denominator or a reciprocal.
    """

    numbers: Numbers
    parts: dict[str, Stored]
    shows_working: list[bool]


def posed(exercise: Exercise) -> Problem:
    premises = [f"(= {name} {term(expr)})" for name, expr in exercise.parts.items()]
    defined = definitions(" ".join(premises))
    return Problem(
        declarations="".join(f"(declare-const {n} Real)" for n in (*exercise.parts, *defined)),
        premises=premises,
        goal=VALUE,
        background=list(defined.values()),
        data=exercise,
        key={name: as_stored(expr) for name, expr in exercise.parts.items()},
        theme=exercise.numbers,
    )


def word_problem(exercise: Exercise, speaker: Speaker) -> str:
    *named, asked = exercise.parts.items()
    expression = speaker.formula(asked[1])
    if not named:
        return speaker.say("problem", expression=expression)
    parts = listed([speaker.formula(equation(Symbol(name), expr)) for name, expr in named])
    return speaker.say("problem.parts", parts=parts, expression=expression)


def given(exercise: Exercise, index: int, speaker: Speaker) -> Given:
    return Given(steps.stated(*list(exercise.parts.items())[index], speaker))
