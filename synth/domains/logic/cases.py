"""A countermodel of either family in words."""

import re
from typing import Any

from synth.domains.parts import Names, Values
from synth.domains.wording.english import third_person
from synth.domains.wording.phrasebook import Speaker

_ATOM = re.compile(r"p(\d+)_(?:a(\d+)|r(\d+)_p(\d+))")
_MOST_CLAUSES = 4


def case(problem: Any, values: Values, claimed: Names, cited: Names, speaker: Speaker) -> list[str]:
    """Of those whom the claim is about. Nothing if it is about "all" or "some"."""
    names = [person.name for person in problem.people]
    atoms = [atom for name in dict.fromkeys([*claimed, *cited]) if (atom := _ATOM.fullmatch(name))]
    subjects = {person for atom in atoms if atom[0] in claimed for person in _people(atom)}
    if max(subjects) >= len(names):
        return []
    clauses = []
    for atom in (atom for atom in atoms if subjects.issuperset(_people(atom))):
        phrases = problem.attributes if atom[2] else problem.relations
        verb = third_person(phrases[int(atom[2] or atom[3]) - 1], bool(values[atom[0]]))
        subject, *objects = [names[person] for person in _people(atom)]
        clauses.append(" ".join([subject, verb, *objects]))
    return clauses[:_MOST_CLAUSES][::-1]


def _people(atom: re.Match[str]) -> list[int]:
    return [int(person) for person in atom.group(1, 4) if person]
