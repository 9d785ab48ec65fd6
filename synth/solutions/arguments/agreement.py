"""Evidence that a sentence says what its formula says.

The sentence is read on its own, its phrases are paired with the formula's atoms, and the two must
then have the same truth table. Every word of the sentence is a connective or part of a phrase.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import permutations, product
from typing import NamedTuple

from synth.domains.first_order.syntax import (
    QUANTIFIERS,
    Formula,
    atoms,
    constants,
    negated,
    walk,
)
from synth.domains.first_order.truth_tables import MOST_ATOMS, equivalent
from synth.solutions.arguments.clauses import (
    BARE_OR,
    EITHER_OR,
    HEDGED_OR,
    SOMEONE,
    SOMETHING_ELSE,
    Clues,
)
from synth.solutions.arguments.sentences import Reading, readings
from synth.solutions.arguments.verbs import (
    ARTICLES,
    OTHER,
    POSSESSIVES,
    PREPOSITIONS,
    SURE_VERBS,
    Phrase,
    Unclear,
    singular,
    words_of,
)

_SLIGHT = {"be", *SURE_VERBS, *ARTICLES, *POSSESSIVES, *PREPOSITIONS}
_TITLE = r"(?:(?:[Tt]he|Dr\.|Mrs?\.|Ms\.|Professor|Captain|Brother|Sister) )?"
_NOTES = {"xor": ' (This "or" rules out both.)', "or": ' (This "or" allows both.)'}


class Use(NamedTuple):
    """A sentence's words for a predicate, which is None if the formula has no atom for them.

    `order` gives the place among the arguments of the subject, and then of each other party.
    """

    predicate: str | None
    phrase: Phrase
    order: tuple[int, ...]


class Agreement(NamedTuple):
    """`formula` is what the sentence says, with a `Use` for each predicate.

    `note` settles an open "or". `names` has each individual as the sentence spells it.
    """

    formula: Formula
    note: str
    names: dict[str, str]


def agreement(sentence: str, formula: Formula, clues: Clues) -> Agreement:
    """Raises `Unclear` unless they agree."""
    quantifier, variables, body = _opened(formula)
    if len(atoms(body)) > MOST_ATOMS or any(part[0] in QUANTIFIERS for part in walk(body)):
        raise Unclear("has a formula that is too involved to compare with it")
    marked, names = _with_individuals_marked(sentence, constants(formula))
    clues = replace(clues, names=[words_of(atom[1]) for atom in atoms(body)])
    individuals = {f"{OTHER}{number}": name for number, name in enumerate(names)}
    found = []
    for reading, chosen in product(readings(marked, clues), permutations(variables[:2])):
        terms = individuals | dict(zip((SOMEONE, SOMETHING_ELSE), chosen, strict=False))
        uses, fit = _paired(reading, atoms(body), terms)
        if reading.quantifier == quantifier and uses:
            found += [(fit, *own) for own in _agreeing(reading, uses, body)]
    if not found:
        raise Unclear("does not say what its formula says")
    _, said, note = max(found, key=lambda own: own[0])
    for variable in reversed(variables):
        said = quantifier, variable, said
    return Agreement(said, note, names)


def stems(words: Collection[str]) -> set[str]:
    """Of the words that carry meaning. They are rough: "logical" and "logically" have the same."""
    meaningful = [singular(word) for word in words if word not in _SLIGHT]
    return {re.sub(r"(?<=\w{3})(ing|ed|e|y)$", "", word)[:5] for word in meaningful}


def _opened(formula: Formula) -> tuple[str | None, list[str], Formula]:
    """Its leading quantifier, the variables, and the rest. "Not some" is opened as "all not"."""
    if formula[0] == "not" and formula[1][0] == "some":
        formula = "all", formula[1][1], negated(formula[1][2])
    quantifier, variables = formula[0] if formula[0] in QUANTIFIERS else None, []
    while formula[0] == quantifier:
        variables.append(formula[1])
        formula = formula[2]
    return quantifier, variables, formula


def _with_individuals_marked(sentence: str, individuals: list[str]) -> tuple[str, dict[str, str]]:
    if OTHER in sentence:
        raise Unclear(f"has a {OTHER}")
    names: dict[str, str] = {}
    for number, individual in enumerate(individuals):
        letters = r"[ .'’-]{0,2}".join(map(re.escape, individual.replace("_", "")))
        pattern = rf"(?<!\w){_TITLE}(?:[\"“](?i:{letters})[\"”]|(?i:{letters})(?: [A-Z]\w+)*(?!\w))"
        spellings = {re.sub("^The ", "the ", own) for own in re.findall(pattern, sentence)}
        if len(spellings) != 1 or re.match("[Aa]n? ", min(spellings)):
            raise Unclear(f"does not plainly name {individual}")
        names[individual] = spellings.pop()
        sentence = re.sub(pattern, f"{OTHER}{number}", sentence)
    return sentence, names


def _paired(
    reading: Reading, written: list[Formula], terms: Mapping[str, str]
) -> tuple[dict[Formula, Formula], float]:
    """An atom for each of the reading's, by likeness of words, and how alike they are in all.

    It is empty unless every atom on both sides is paired. Only a kind may go without.
    """
    spoken = atoms(("and", reading.body, *reading.kinds))
    if not all(term in terms for atom in spoken for term in atom[2]):
        return {}, 0
    arguments = {atom: tuple(terms[term] for term in atom[2]) for atom in spoken}
    options = [
        (_likeness(said[1], atom[1]), said, atom)
        for said, atom in product(spoken, written)
        if sorted(arguments[said]) == sorted(atom[2])
    ]
    uses: dict[Formula, Formula] = {}
    holders: dict[Formula, tuple[str, ...]] = {}
    fit = 0.0
    for likeness, said, atom in sorted(options, key=lambda own: -own[0]):
        if likeness and said not in uses and holders.setdefault(atom, said[1].key) == said[1].key:
            order = tuple(map(atom[2].index, arguments[said]))
            order = order if len(set(order)) == len(order) else tuple(range(len(order)))
            uses[said] = "atom", Use(atom[1], said[1], order), atom[2]
            fit += likeness
    for kind in reading.kinds:
        uses.setdefault(kind, ("atom", Use(None, kind[1], (0,)), arguments[kind]))
    return (uses, fit) if len(uses) == len(spoken) and len(holders) == len(written) else ({}, 0)


def _likeness(phrase: Phrase, predicate: str) -> float:
    said, named = stems(words_of(phrase.affirmed)), stems(words_of(predicate))
    shared = [own for own in named if any(o.startswith(own) or own.startswith(o) for o in said)]
    return len(shared) / (len(said | named) or 1)


def _agreeing(
    reading: Reading, uses: Mapping[Formula, Formula], body: Formula
) -> Iterator[tuple[Formula, str]]:
    """The reading and its note, if some way to take its open "or"s makes it equal to `body`."""
    ors = [part for part in walk(reading.body) if part[0].endswith("or")]
    kinds = [uses[kind] for kind in reading.kinds]
    written = {own: ("atom", use[1].predicate, use[2]) for own, use in uses.items()}
    conditions = [written[kind] for kind in reading.kinds if written[kind][1]]
    for open_or, hedged_or in product(("or", "xor"), repeat=2):
        operators = {BARE_OR: open_or, EITHER_OR: open_or, HEDGED_OR: hedged_or}
        # Chained exclusive ors ask for an odd number, and English for exactly one.
        if any(len(own) > 3 and operators.get(own[0], own[0]) == "xor" for own in ors):
            continue
        if not equivalent(_given(conditions, _filled(reading.body, written, operators)), body):
            continue
        noted = [own for own in ors if own[0] == EITHER_OR or (own[0], open_or) == (BARE_OR, "xor")]
        if noted and len(ors) > 1:  # The note could be taken for the other one.
            return
        said = _filled(reading.body, uses, operators | {HEDGED_OR: "or"})
        yield _given(kinds, said), _NOTES[open_or] if noted else ""
        return


def _given(conditions: list[Formula], body: Formula) -> Formula:
    if not conditions:
        return body
    if body[0] == "implies":
        conditions, body = [*conditions, body[1]], body[2]
    return "implies", ("and", *conditions) if conditions[1:] else conditions[0], body


def _filled(
    formula: Formula, replacements: Mapping[Formula, Formula], operators: Mapping[str, str]
) -> Formula:
    if formula[0] == "atom":
        return replacements[formula]
    parts = [_filled(part, replacements, operators) for part in formula[1:]]
    return operators.get(formula[0], formula[0]), *parts
