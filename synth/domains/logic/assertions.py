"""What a model's own sentences say of named people, and of all or some members."""

import re
from collections.abc import Sequence
from dataclasses import replace

from synth.domains.assertions import Assertion, ClauseReader, Meaning, one_of
from synth.domains.logic.puzzle import Puzzle
from synth.domains.logic.quantified.argument import Argument
from synth.domains.logic.quantified.formal import posed
from synth.domains.logic.quantified.statements import Statement
from synth.domains.logic.wording import reference
from synth.domains.wording.english import third_person

_ADVERB = "(?:(?:also|therefore|thus|indeed) )?"
_NOTE = r"(?: \([a-z ]+\d*\))?"


def clause_reader(problem: Puzzle | Argument) -> ClauseReader:
    people = {person.name.lower(): index for index, person in enumerate(problem.people)}
    attributes = _predicates(problem.attributes)
    who, does = rf"(?P<who>{one_of(people)}) {_ADVERB}", one_of(attributes)

    def facts(said: re.Match[str]) -> Assertion:
        person = people[said["who"].lower()]
        literals = [attributes[own] for own in re.findall(does, said["does"].lower())]
        terms = [_signed(f"p{person}_a{abs(own)}", own) for own in literals]
        return Assertion(f"(and {' '.join(terms)})" if terms[1:] else terms[0], "lack_of_support")

    listed = rf"{who}(?P<does>{does}(?:{_NOTE}(?:,? and|,) {_ADVERB}{does})*)"
    clauses: list[tuple[str, Meaning]] = [(listed, facts)]
    if isinstance(problem, Puzzle):
        citations = {reference(problem, index): index for index in range(len(problem.premises))}
        return ClauseReader(clauses, problem.people, citations)

    relations = _predicates(problem.relations)

    def related(said: re.Match[str]) -> Assertion:
        one, other = people[said["who"].lower()], people[said["other"].lower()]
        relation = relations[said["does"].lower()]
        return Assertion(_signed(f"p{one}_r{abs(relation)}_p{other}", relation), "lack_of_support")

    def general(said: re.Match[str]) -> Assertion:
        condition, outcome = attributes[said["which"].lower()], attributes[said["does"].lower()]
        form = "some" if said["some"] else "all"
        statement = Statement(form, (condition, -outcome if said["no"] else outcome))
        return Assertion(posed(replace(problem, question=statement)).goal, "lack_of_support")

    if people and relations:
        clauses.append((f"{who}(?P<does>{one_of(relations)}) (?P<other>{one_of(people)})", related))
    # Only then do the formulas have an unnamed member to spare, on whom an "all" can fail.
    if any(task.options[0].claim.form in ("all", "some") for task in problem.agenda):
        members = (
            f"(?:every|each|(?P<no>no)|(?P<some>some|at least one)) {re.escape(problem.member)}"
        )
        clauses.append((f"{members} who (?P<which>{does}) {_ADVERB}(?P<does>{does})", general))
    citations = {f"premise {index + 1}": index for index in range(len(problem.statements))}
    return ClauseReader(clauses, problem.people, citations)


def _predicates(phrases: Sequence[str]) -> dict[str, int]:
    """Each way to say a verb phrase of one person, with its number: negative if it is denied."""
    found: dict[str, int] = {}
    for number, phrase in enumerate(phrases, start=1):
        verb, _, rest = phrase.partition(" ")
        said, denied = [third_person(phrase, True)], [third_person(phrase, False)]
        if verb == "be":
            said += [f"is {adverb} {rest}" for adverb in ("also", "indeed", "therefore")]
        if verb != "can":
            said += [f"must {phrase}", f"does {phrase}"]
            denied += [f"must not {phrase}", f"cannot {phrase}"]
        found |= {text.lower(): number for text in said} | {t.lower(): -number for t in denied}
    return found


def _signed(atom: str, sign: int) -> str:
    return atom if sign > 0 else f"(not {atom})"
