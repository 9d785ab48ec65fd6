"""Arguments in SMT-LIB. `p0_a3` gives person 0 attribute 3, and `p0_r1_p2` relates two people.

People past the named ones are the unnamed members that "some" may speak of.
"""

import re
from functools import cache, lru_cache

from synth.core.errors import Redraw
from synth.domains import parts
from synth.domains.first_order.grounding import grounded, term, witnesses
from synth.domains.first_order.syntax import Formula, parse, substituted
from synth.domains.logic.quantified.argument import Argument, Inference
from synth.domains.logic.quantified.moves import rule_for
from synth.domains.logic.quantified.statements import FORMS, PEOPLE, RELATIONS, Statement
from synth.domains.logic.quantified.worlds import Clause, clauses, satisfying
from synth.domains.logic.structure import structure

_ATOM = re.compile(r"p\d+_\w+")
# Attributes are numbered afresh in each argument, so the same statements come again and again.
_REMEMBERED = 4000


def posed(argument: Argument) -> parts.Problem:
    size = _individuals(argument)
    premises = [_term(statement, size) for statement in argument.statements]
    claims = {_term(option.claim, size) for task in argument.agenda for option in task.options}
    # The question is one of the claims, or denies one.
    atoms = sorted({*_ATOM.findall(" ".join([*premises, *claims]))})
    return parts.Problem(
        declarations="".join([f"(declare-const {atom} Bool)" for atom in atoms]),
        premises=premises,
        goal=_term(argument.question, size),
        data=argument,
        key=_structure(argument),
    )


def claimed(argument: Argument, step: Inference) -> parts.Step:
    premises = sorted({*step.option.premises, *[place for given, place in step.sources if given]})
    steps = [place for given, place in step.sources if not given]
    said = step.option.claim if step.settled else argument.question
    return parts.Step(
        rule_for(step.known, said) if step.settled else "undetermined",
        _term(said, _individuals(argument)),
        uses_premises=premises,
        uses_steps=steps,
        check="follows" if step.settled else "undetermined",
        answer=argument.answer(step) if step.final else None,
        data=step,
    )


def countermodel(problem: parts.Problem, wrong: Inference) -> str:
    argument = problem.data
    size, wanted = _individuals(argument), list[Clause]()
    witness = len(argument.people)
    for statement in argument.statements:
        wanted += _clauses(statement, True, size, witness)
        witness += _witnesses(statement.form)
    world = satisfying([*wanted, *_clauses(wrong.option.claim, False, size, witness)])
    if world is None:
        raise Redraw("no_countermodel")
    atoms = _ATOM.findall(problem.declarations)
    return f"(and {' '.join([atom if world.get(atom) else f'(not {atom})' for atom in atoms])})"


def _structure(argument: Argument) -> object:
    """Relations are numbered on from the attributes, and people on from those."""
    attributes, phrases = len(argument.attributes), len(argument.attributes + argument.relations)
    after = dict.fromkeys(RELATIONS, attributes) | dict.fromkeys(PEOPLE, phrases + 1)

    def literals(statement: Statement) -> list[int]:
        return [
            own + after.get(variable, 0) * (-1 if own < 0 else 1)
            for variable, own in statement.named.items()
        ]

    premises = [(own.form, literals(own)) for own in argument.statements]
    question = f"is {argument.question.form}", literals(argument.question)
    return structure([*premises, question], phrases + len(argument.people))


def _individuals(argument: Argument) -> int:
    """Beside the premises' witnesses, one for a claim or for its denial."""
    needed = sum([_witnesses(statement.form) for statement in argument.statements])
    general = any(task.options[0].claim.form in ("all", "some") for task in argument.agenda)
    return len(argument.people) + needed + general


@cache
def _witnesses(form: str, true: bool = True) -> int:
    return witnesses(_formula(form), true)


@cache
def _formula(form: str) -> Formula:
    return parse(FORMS[form].formula)


@lru_cache(maxsize=_REMEMBERED)
def _term(statement: Statement, individuals: int) -> str:
    shape, numbers = _split(statement)
    return _term_template(shape, individuals).format_map(numbers)


@lru_cache(maxsize=_REMEMBERED)
def _clauses(statement: Statement, true: bool, individuals: int, witness: int) -> list[Clause]:
    shape, numbers = _split(statement)
    # Only a "some" cares who the witness is, and the fewer templates the better.
    witness = witness if _witnesses(shape.form, true) else 0
    return [
        tuple([(atom.format_map(numbers), value) for atom, value in clause])
        for clause in _clause_templates(shape, true, individuals, witness)
    ]


@lru_cache(maxsize=_REMEMBERED)
def _split(statement: Statement) -> tuple[Statement, dict[str, int]]:
    """Its shape, in which every attribute and relation is 1 or -1, and their numbers."""
    named = statement.named
    signs = [own if v in PEOPLE else own // abs(own) for v, own in named.items()]
    return Statement(statement.form, tuple(signs)), {v: abs(own) for v, own in named.items()}


@cache
def _term_template(shape: Statement, individuals: int) -> str:
    def literal(atom: Formula) -> str:
        return _name(atom) if shape.named[atom[1]] > 0 else f"(not {_name(atom)})"

    return term(grounded(_about_people(shape), [*map(str, range(individuals))]), literal)


@cache
def _clause_templates(shape: Statement, true: bool, individuals: int, witness: int) -> list[Clause]:
    found = clauses(_about_people(shape), true, [*map(str, range(individuals))], str(witness))
    named = shape.named
    return [tuple([(_name(a), value == (named[a[1]] > 0)) for a, value in own]) for own in found]


def _about_people(shape: Statement) -> Formula:
    people = {variable: str(own) for variable, own in shape.named.items() if variable in PEOPLE}
    return substituted(_formula(shape.form), people)


def _name(atom: Formula) -> str:
    """With `{A}` for the number of attribute A."""
    _, variable, (first, *second) = atom
    return f"p{first}_r{{{variable}}}_p{second[0]}" if second else f"p{first}_a{{{variable}}}"
