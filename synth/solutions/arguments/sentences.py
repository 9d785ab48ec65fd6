"""Reads a plain English sentence as logic, and refuses any that is not of a form known here.

The forms are a clause, a conditional of two clauses, and "all", "no" or "some" with a noun.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from synth.domains.first_order.syntax import Formula, negated
from synth.solutions.arguments.clauses import SOMEONE, SOMETHING_ELSE, TERM, Clues, read_clause
from synth.solutions.arguments.verbs import (
    PREPOSITIONS,
    SURE_VERBS,
    Unclear,
    being,
    is_past,
    read_phrase,
    singular,
    split_verb,
)

_CONTRACTIONS = {r"\bcan(not|['’]t)": "can not", r"\bwon['’]t": "will not", r"n['’]t\b": " not"}
_CONDITIONALS = (
    ("iff", r"(?P<condition>.+?),? if and only if (?P<result>.+)"),
    ("implies", r"(?:if|when|whenever) (?P<condition>.+?),? then (?P<result>.+)"),
    ("implies", r"(?:if|when|whenever) (?P<condition>.+?),? (?P<result>(?:he|she|they) .+)"),
    ("implies", r"(?:if|when|whenever) (?P<condition>[^,]+), (?P<result>[^,]+)"),
    ("implies", r"(?P<condition>.+?),? only if (?P<result>.+)"),
    ("implies", r"(?P<result>.+?),? if (?P<condition>.+)"),
)
_QUANTIFIED = re.compile(
    r"(?:(?P<word>every|any|some|no)(?:one|body|thing| one)|those"
    r"|(?P<determiner>all|every|any|each|some|no|an?)) ?\b(?P<rest>.+)"
)
_FOR_ALL = re.compile(r"for (?:(?:all|every|any) (?P<noun>[\w -]+)|everyone|anyone), (?P<rest>.+)")
_FOR_ALL_WHO = re.compile(r"^for (?:every|any)one who (.+), (?:then )?(they .+)")
_ANYONE = re.compile(r"(?:someone|somebody|something|anyone|anything|people) (?P<rest>.+)")
_SOMEONE_WHO = re.compile(r"\b(are people|is someone|is a person|is something) (who|that) ")
_LONGEST_NOUN = 8


class Reading(NamedTuple):
    """The `kinds` are nouns that say whom an "all" is about. They are not part of `body`."""

    quantifier: str | None
    kinds: list[Formula]
    body: Formula


def readings(sentence: str, clues: Clues) -> list[Reading]:
    """Its individuals must be marked. Readings differ in where a noun or relative clause ends."""
    text = (sentence[0].lower() + sentence[1:]).rstrip(". ")
    for short, full in _CONTRACTIONS.items():
        text = re.sub(short, full, text)
    text = re.sub(rf"^for ({TERM.pattern}), ((?:either |if )?)(?:he|she|it|\1) ", r"\2\1 ", text)
    text = _SOMEONE_WHO.sub("", text)
    text = re.sub("^whoever ", "anyone who ", text)
    text = _FOR_ALL_WHO.sub(r"if someone \1, then \2", text)
    kinds = []
    if for_all := _FOR_ALL.fullmatch(text):
        noun = for_all["noun"] or "person"
        kinds = _kind(SOMEONE, noun, clues, plural=text.startswith("for all"))
        text = re.sub(rf"\b(x|(a|an|the) {singular(noun)})(?= )", SOMEONE, for_all["rest"])
        text = re.sub(rf"^if (it|{SOMEONE}) ", "if someone ", text)
        text = text.replace("if they ", "if people ")
    for operator, pattern in _CONDITIONALS:
        if found := re.fullmatch(pattern, text):
            return [_conditional(operator, found["condition"], found["result"], kinds, clues)]
    if for_all:
        return [Reading("all", kinds, read_clause(text, clues, SOMEONE))]
    if TERM.match(text.removeprefix("either ").removeprefix("neither ")):
        return [Reading(None, [], read_clause(text, clues, _only_individual(text)))]
    if general := list(_generalisations(text, clues)):
        return general
    raise Unclear("is of no form that we can read with certainty")


def _conditional(
    operator: str, condition: str, result: str, kinds: list[Formula], clues: Clues
) -> Reading:
    topic, plural = _only_individual(f"{condition} {result}"), condition.startswith("people ")
    if found := _ANYONE.fullmatch(condition):
        topic, condition = SOMEONE, found["rest"]
        kinds = kinds or (_kind(SOMEONE, "people", clues, plural=True) if plural else [])
    elif found := re.fullmatch(r"an? (.+)", condition):
        noun, condition = next(_splits(found[1], clues, plural=False), ("", ""))
        topic, kinds = SOMEONE, [*kinds, *_kind(SOMEONE, noun, clues)]
        result = re.sub(rf"\b(that|the) {re.escape(noun)}\b", SOMEONE, result)
    if topic == SOMEONE:
        # In "if a worker left a firm, they dislike that firm", any firm is meant.
        found = re.search(r" an? (\w+)$", condition)
        if found and re.search(again := rf"\b(that|the) {found[1]}\b", result):
            condition = f"{condition[: found.start()]} {SOMETHING_ELSE}"
            result = re.sub(again, SOMETHING_ELSE, result)
            kinds = [*kinds, *_kind(SOMETHING_ELSE, found[1], clues)]
        if TERM.match(result):
            result = re.sub(r" (it|them)$", f" {SOMEONE}", result)
    if not re.match(rf"(n?either )?({TERM.pattern}|he|she|it|they) ", result):
        raise Unclear("has no subject that its formula names")
    sides = read_clause(condition, clues, topic, plural=plural), read_clause(result, clues, topic)
    return Reading("all" if topic == SOMEONE else None, kinds, (operator, *sides))


def _generalisations(text: str, clues: Clues) -> Iterator[Reading]:
    """Such as "All bakers who row are calm", "No one who rows is lazy" and "Bakers row"."""
    found = _QUANTIFIED.fullmatch(text)
    word = found and (found["word"] or found["determiner"])
    rest = found["rest"] if found else text
    if word == "some" and rest.endswith(" exist"):
        for kind in _kind(SOMEONE, rest.removesuffix(" exist"), clues, plural=True):
            yield Reading("some", [], kind)
    numbers = [True, False] if word in ("no", "some") else [word in ("all", None)]
    for plural in numbers:
        for subject, predicate in _splits(f" {rest}", clues, plural=plural):
            noun, *relative = re.split(r" (?:who|that|which) ", subject, maxsplit=1)
            noun = noun.strip()
            with suppress(Unclear):
                if found and found["word"]:
                    kinds = _description(noun)
                elif (noun or relative) and (found or _is_bare_plural(noun.split(), clues)):
                    kinds = _kind(SOMEONE, noun, clues, plural=plural)
                else:
                    continue
                *conditions, result = [
                    read_clause(own, clues, SOMEONE, plural=plural)
                    for own in (*relative, predicate)
                ]
                yield _quantified(word, kinds, conditions, result)


def _quantified(
    word: str | None, kinds: list[Formula], conditions: list[Formula], result: Formula
) -> Reading:
    if word == "some":
        return Reading("some", [], ("and", *kinds, *conditions, result))
    if word in ("all", "every") and not conditions and result[0] == "not":
        raise Unclear("may mean that none is, or that not all are")
    result = negated(result) if word == "no" else result
    return Reading("all", kinds, ("implies", *conditions, result) if conditions else result)


def _is_bare_plural(words: list[str], clues: Clues) -> bool:
    """Such as "bakers", which stands for them all. "Two bakers" does not."""
    if not words or singular(words[-1]) == words[-1]:
        return False
    return len(words) == 1 or any(singular(words[0]) in name for name in clues.names)


def _splits(text: str, clues: Clues, *, plural: bool) -> Iterator[tuple[str, str]]:
    """The text cut in two before each word that is known to be a verb."""
    for space in re.finditer(" ", text):
        subject, predicate = text[: space.start()], text[space.end() :]
        _, verb, _ = split_verb(re.sub("^(n?either|both) ", "", predicate))
        agrees = (singular(verb) == verb) == plural or is_past(verb)
        # In "who rows likes cats", a name of one word, `Cats`, does not show that it is a verb.
        doubtful = re.search(r" (who|that|which) \S+ ", subject) and any(
            name in ([verb], [singular(verb)]) for name in clues.names
        )
        known = singular(verb) in clues.verbs or (clues.opens_a_name(verb) and not doubtful)
        if verb in SURE_VERBS or (agrees and known):
            yield subject, predicate


def _kind(variable: str, noun: str, clues: Clues, *, plural: bool = False) -> list[Formula]:
    """Nothing for a noun, such as "person", that leaves nobody out."""
    if singular(noun) in ("", "x", *clues.everyone):
        return []
    words = noun.split()
    hedged = words[0] in ("most", "many", "few", "several", "certain", "other", "the", "of")
    if hedged or len(words) > _LONGEST_NOUN or TERM.search(noun) or SURE_VERBS & set(words):
        raise Unclear(f"is about {noun!r}, which is no plain noun")
    return [("atom", being(noun, plural=plural), (variable,))]


def _description(words: str) -> list[Formula]:
    """Of what may follow "anyone", such as "from Earth", "with a van" or "kind to cats"."""
    if not words:
        return []
    if TERM.search(words) or PREPOSITIONS.isdisjoint(words.split()[:2]):
        raise Unclear(f"is about anyone {words!r}, which is not plain")
    text = f"has {words.removeprefix('with ')}" if words.startswith("with ") else f"is {words}"
    return [("atom", read_phrase(text, plural=False)[0], (SOMEONE,))]


def _only_individual(text: str) -> str | None:
    """With two individuals, a pronoun could mean either."""
    named = set(TERM.findall(text))
    return named.pop() if len(named) == 1 else None
