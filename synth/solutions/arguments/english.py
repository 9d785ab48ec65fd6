"""A row as its sentences state it. The labels are proved of this, since the prompt shows them.

Each wording is one predicate, whatever the file calls it. So no correct step takes "can swim" for
"swims", and no error rests on `Candy` not being `Candies`.
"""

import re
from dataclasses import dataclass, field, replace
from itertools import combinations, product

from synth.core.errors import Redraw
from synth.domains.first_order.syntax import Formula, atoms, constants, renamed
from synth.domains.wording.english import listed
from synth.solutions.arguments.agreement import Agreement, Use, agreement
from synth.solutions.arguments.clauses import Clues
from synth.solutions.arguments.links import links_between, may_mean_the_same, unstated_relation
from synth.solutions.arguments.rows import Row
from synth.solutions.arguments.verbs import SURE_VERBS, Unclear, ends_in_s, singular, words_of

_ADJECTIVE = re.compile(r"\b(?:is|are) (?:not )?(\w+)[.,]")
_EVERYONE = ("person", "human", "individual", "thing")
_BEFORE_A_VERB = re.compile(r"\b(?:he|she|they|who|does not|do not|can|will) (?:either )?(\w+)")


@dataclass(frozen=True)
class English:
    """`doubts` are what a reader might take for granted, though no sentence says it.

    An error must be an error, and an open question open, even if they hold. `uses` has each
    predicate's words with the arguments that they were said of.
    """

    row: Row
    doubts: list[Formula] = field(default_factory=list)
    uses: dict[str, dict[tuple[str, ...], Use]] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)


def read_english(row: Row) -> English:
    """Raises `Redraw` unless each sentence agrees with its formula. Formulas alone always do."""
    if row.misfit:
        raise Redraw("sentence_mismatch", row.misfit)
    if not any(said.sentence for said in row.statements):
        return English(row)
    agreements = _without_modals(_agreements(row))
    spoken = [atom for own in agreements for atom in atoms(own.formula)]
    predicates = _predicates([atom[1] for atom in spoken])
    uses: dict[str, dict[tuple[str, ...], Use]] = {}
    for _, use, arguments in spoken:
        uses.setdefault(predicates[use], {}).setdefault(arguments, use)
    *premises, conclusion = [
        said._replace(formula=renamed(own.formula, predicates), note=own.note)
        for said, own in zip(row.statements, agreements, strict=True)
    ]
    _check_relations(row, spoken)
    # The file's formulas may say more, as when they take "not necessarily both" for "not both".
    doubts = [said.formula for said in row.premises] + links_between(predicates)
    stated = replace(row, premises=premises, conclusion=conclusion)
    return English(stated, doubts, uses, _names(agreements))


def _agreements(row: Row) -> list[Agreement]:
    clues, agreements = _clues(row), []
    for number, said in enumerate(row.statements, start=1):
        try:
            if not said.sentence:
                raise Unclear("has no sentence, though others have")
            agreements.append(agreement(said.sentence, said.formula, clues))
        except Unclear as cause:
            place = "the conclusion" if number > len(row.premises) else f"premise {number}"
            detail = f"{place} {cause}: {said.sentence or ''} | {said.text}"
            raise Redraw("sentence_mismatch", detail) from None
    return agreements


def _without_modals(agreements: list[Agreement]) -> list[Agreement]:
    """For a predicate that is both "can swim" and "swims", the prompt says to read them alike.

    "Will" in a rule, as in "if she trains, then she will win", needs no such note.
    """
    uses = [atom[1] for own in agreements for atom in atoms(own.formula)]
    wordings = {(use.predicate, use.phrase.key) for use in uses}
    changed = []
    for formula, note, names in agreements:
        plain = {atom[1]: atom[1] for atom in atoms(formula)}
        modals = ("can", "will") if formula[0] in ("implies", "all") else ("can",)
        glosses = []
        for use, modal in product(list(plain), modals):
            phrase = use.phrase.without(modal)
            if phrase and (use.predicate, phrase.key) in wordings:
                plain[use] = use._replace(phrase=phrase)
                if modal == "can":
                    glosses.append(f'"{use.phrase.affirmed}" as "{phrase.affirmed}"')
        gloss = f" (Read {listed(glosses)}.)" if glosses else ""
        changed.append(Agreement(renamed(formula, plain), note + gloss, names))
    return changed


def _clues(row: Row) -> Clues:
    names = [words_of(atom[1]) for said in row.statements for atom in atoms(said.formula)]
    # A verb comes after "she" or "who", say, or opens a name such as `keeps_bees`.
    text = " ".join(said.sentence or "" for said in row.statements)
    verbs = _BEFORE_A_VERB.findall(text)
    verbs += [name[0] for name in names if name[1:] and ends_in_s(name[0])]
    # A row that has a predicate `Human` allows that someone is not.
    kinds = {singular(name[-1]) for name in names if name and set(name[:-1]) <= {"is", "a", "an"}}
    everyone = _EVERYONE if kinds.isdisjoint(_EVERYONE) else ()
    base_forms = {singular(verb) for verb in verbs if verb not in SURE_VERBS}
    return Clues(base_forms, set(_ADJECTIVE.findall(text)), everyone)


def _predicates(uses: list[Use]) -> dict[Use, str]:
    """A predicate for each wording. The first for each of the file's predicates keeps its name."""
    firsts: dict[tuple[str, ...], Use] = {}
    for use in sorted(uses, key=lambda own: own.predicate is None):
        first = firsts.setdefault(use.phrase.key, use)
        if use.predicate not in (None, first.predicate) and use.phrase != first.phrase:
            cause = f"{first.predicate} and {use.predicate} differ, but read almost the same"
            raise Redraw("sentence_mismatch", cause)
        if use.order != first.order:
            raise Redraw("sentence_mismatch", f"{use.predicate} has its arguments in both orders")
    for one, other in combinations(dict.fromkeys(uses), 2):
        if one.predicate and one.predicate == other.predicate and not may_mean_the_same(one, other):
            wordings = f"both {one.phrase.affirmed!r} and {other.phrase.affirmed!r}"
            raise Redraw("sentence_mismatch", f"{one.predicate} stands for {wordings}")
    names: dict[tuple[str, ...], str] = {}
    for key, use in firsts.items():
        name = use.predicate or "_".join(key)
        while name in names.values():
            name += "'"
        names[key] = name
    return {use: names[use.phrase.key] for use in uses}


def _check_relations(row: Row, spoken: list[Formula]) -> None:
    named = {name for said in row.statements for name in constants(said.formula)}
    if cause := unstated_relation(spoken, named):
        raise Redraw("sentence_mismatch", f"its words may say more than its formulas: {cause}")


def _names(agreements: list[Agreement]) -> dict[str, str]:
    """The shortest spelling of each individual. "Ann" and "Ann Lee" must be one, and others two."""
    spellings = dict.fromkeys(pair for own in agreements for pair in own.names.items())
    for (one, spelling), (other, other_spelling) in combinations(spellings, 2):
        words, other_words = set(spelling.lower().split()), set(other_spelling.lower().split())
        if (one == other) != (words <= other_words or other_words <= words):
            cause = f"it is not plain whether {spelling} and {other_spelling} are the same"
            raise Redraw("sentence_mismatch", cause)
    return dict(sorted(spellings, key=lambda pair: -len(pair[1])))
