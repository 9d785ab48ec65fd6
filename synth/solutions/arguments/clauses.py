"""Reads a clause such as "she either rows or is a baker, but not both" into a formula.

Its atoms are `("atom", Phrase, (subject, *others))`. An "or" that the words leave open has the
operator BARE_OR or EITHER_OR, and one with "but not necessarily both" has HEDGED_OR.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from synth.domains.first_order.syntax import Formula
from synth.solutions.arguments.verbs import (
    ARTICLES,
    AUXILIARIES,
    OTHER,
    PREPOSITIONS,
    SURE_VERBS,
    Unclear,
    ends_in_s,
    is_past,
    read_phrase,
    singular,
    split_verb,
)

BARE_OR, EITHER_OR, HEDGED_OR = "bare or", "either or", "hedged or"
# An individual is marked §0, §1 and so on. "Someone" and the like are §x and §y.
TERM = re.compile(rf"{OTHER}\w+")
SOMEONE, SOMETHING_ELSE = f"{OTHER}x", f"{OTHER}y"

_THESE = r"(?:they|the two|these(?: two)?(?: \w+)?) are"
_TAILS = {
    "xor": rf"but (?:not|never) both|(?:but|and) {_THESE} mutually exclusive",
    "or": r"(?:or|and possibly|or possibly|possibly) both",
    HEDGED_OR: rf"but (?:(?:s?he does )?not necessarily (?:do |have )?both"
    r"|not both at the same time"
    rf"|(?:{_THESE} )?not (?:necessarily )?mutually exclusive)",
}
# A comma before a new subject, or a second "either", shows which connective is the main one.
_MAIN_CONNECTIVES = (
    rf"(?P<left>[^,]+), (?P<word>or|and) (?P<right>(?:{TERM.pattern}|he|she|they) .+)",
    r"(?P<left>(?:(?!either ).)+?) (?P<word>and) (?P<right>either .+)",
)
_SUBJECT = re.compile(rf"({TERM.pattern}|he|she|it|they) (.+)")
_MODALS = ("can", "will", "did")
_CONNECTIVE = re.compile(r"\b(either|neither|both|and|but|or|not)\b")
_ADJECTIVE = re.compile(r"\w+(ed|ent|ant|ive|ful|ous|al|ic|[ai]ble|less|ing|y)\b")


@dataclass(frozen=True)
class Clues:
    """What the rest of the row shows, and in `names` the words of this formula's predicates.

    `everyone` has the nouns, such as "people", that leave nobody out in this row.
    """

    verbs: Collection[str]
    adjectives: Collection[str]
    everyone: Collection[str]
    names: Collection[list[str]] = ()

    def opens_a_name(self, *words: str) -> bool:
        sought = [_base(word) for word in words]
        names = [[_base(word) for word in name] for name in self.names]
        # A name may open with an adverb, as `mutually_benefits` does.
        names += [name[1:] for name in names if name and name[0].endswith("ly")]
        return any(name[: len(words)] == sought for name in names)


def read_clause(text: str, clues: Clues, topic: str | None, *, plural: bool = False) -> Formula:
    """`topic` is whom a pronoun means, and the subject if the text starts with its verb."""
    text = text.strip(" ,")
    for pattern in _MAIN_CONNECTIVES:
        found = re.fullmatch(pattern, text)
        if found and topic and not _CONNECTIVE.search(found["left"]):
            left, right = (
                read_clause(own, clues, topic, plural=plural) for own in found.group(1, 3)
            )
            return BARE_OR if found["word"] == "or" else "and", left, right
    return _read_list(text, clues, topic, plural=plural)


def _read_list(text: str, clues: Clues, topic: str | None, *, plural: bool) -> Formula:
    """Parts that are joined by one connective."""
    text, stated_or = _without_tail(text)
    connectives = set(re.findall(r" (and|but|or|nor) ", text))
    if len(connectives) > 1:
        raise Unclear("mixes 'and' and 'or', so their scope is not plain")
    connective = connectives.pop() if connectives else None
    first, *others = re.split(r",? (?:and|but|or|nor) |, ", text) if connective else [text]
    first, marker, shared = _without_marker(first, connective)
    parts, subject, before = [], topic, ""
    for part in (first, *others):
        if found := _SUBJECT.fullmatch(part):
            subject = found[1] if TERM.fullmatch(found[1]) else topic
            part, plural = found[2], found[1] == "they"
        elif before:
            part = _completed(part.removeprefix("also "), before, shared, clues, plural=plural)
        if subject is None:
            raise Unclear("has no subject that its formula names")
        before = part.removeprefix("also ")
        parts.append(_literal(subject, before, plural=plural))
    if stated_or and connective != "or":
        raise Unclear("says 'both' of no 'or'")
    if connective == "or":
        return stated_or or (EITHER_OR if marker else BARE_OR), *parts
    if connective == "nor":
        return "not", ("or", *parts)
    if marker == "not both":
        return "not", ("and", *parts)
    return ("and", *parts) if others else parts[0]


def _without_tail(text: str) -> tuple[str, str | None]:
    for operator, words in _TAILS.items():
        if found := re.search(rf",? ({words}|\(({words})\))$", text):
            return text[: found.start()], operator
    return text, None


def _without_marker(first: str, connective: str | None) -> tuple[str, str | None, str]:
    """Takes out "either", "neither" or "both". Also gives it, and the verb that it follows."""
    expected = {"or": "either", "nor": "neither", "and": "not both|both"}.get(connective or "")
    found = expected and re.fullmatch(rf"(.*?)\b({expected}) (.+)", first)
    if not found:
        if connective == "nor":
            raise Unclear("has a 'nor' without 'neither'")
        return first, None, ""
    lead, marker, rest = found.groups()
    shared = re.sub(rf"^({TERM.pattern}|he|she|it|they) ", "", lead)
    if " not " in f" {shared} ":
        raise Unclear("has a 'not' whose scope is not plain")
    return lead + rest, marker, shared.strip()


def _completed(part: str, before: str, shared: str, clues: Clues, *, plural: bool) -> str:
    """Gives "kind" in "is tall or kind" the verb of the part before it."""
    _, head, complement = split_verb(before)
    _, word, rest = split_verb(part)
    if word in SURE_VERBS and not (head in _MODALS and word in ("have", "do")):
        return part
    denied = complement.startswith("not ") or before.startswith("no longer ")
    named_with_head = clues.opens_a_name(head, word) and head not in AUXILIARIES
    if plural:
        own_verb = not denied and head not in _MODALS
        own_verb &= word in clues.verbs or (head not in SURE_VERBS and clues.opens_a_name(word))
    else:
        # After "has wings or", a lone "scales" could be a noun.
        may_be_noun = complement and not rest and head not in SURE_VERBS - {"has"}
        own_verb = ends_in_s(word) and (singular(word) in clues.verbs or not may_be_noun)
        own_verb |= is_past(word) and is_past(head)
    if own_verb and not named_with_head:
        return part
    if denied:
        raise Unclear("has a 'not' whose scope is not plain")
    if _takes_the_verb(word, rest, head, complement, clues, plural=plural) or named_with_head:
        return f"{shared or head} {part}"
    if shared and (shared != head or head not in SURE_VERBS):  # As in "is good at either ... or".
        return f"{shared} {part}"
    raise Unclear(f"leaves out the verb of {part!r}")


def _takes_the_verb(
    word: str, rest: str, head: str, complement: str, clues: Clues, *, plural: bool
) -> bool:
    """Whether `word` and `rest` can take the place of `complement` after the verb `head`."""
    if head in _MODALS:
        return word not in ARTICLES | PREPOSITIONS
    if head not in SURE_VERBS:
        return False
    if word in {*ARTICLES, *PREPOSITIONS, *clues.adjectives} or _ADJECTIVE.match(word):
        return True
    # In "is kind to cats or dogs" and "is a good cook or baker", more than the verb is shared.
    shares_more = not (ARTICLES | PREPOSITIONS).isdisjoint(complement.split())
    # In "they are calm or meet deadlines", nothing shows that "meet" is a verb.
    return not shares_more and not (plural and rest)


def _literal(subject: str, text: str, *, plural: bool) -> Formula:
    phrase, true = read_phrase(TERM.sub(OTHER, text), plural=plural)
    atom = "atom", phrase, (subject, *TERM.findall(text))
    return atom if true else ("not", atom)


def _base(word: str) -> str:
    return {"has": "have", "are": "is"}.get(word) or singular(word)
