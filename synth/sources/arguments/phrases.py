"""Literals in English, from the file's own sentences and predicate names."""

import re
from collections.abc import Iterable
from functools import cache

from synth.first_order.syntax import Formula, atoms, written
from synth.sources.arguments.agreement import words_of
from synth.sources.arguments.proofs import CONCLUSION, Literal, as_literal
from synth.sources.arguments.rows import Row
from synth.wording.english import capitalised, third_person, with_article

_TOKEN = re.compile(r"[^\W_]+(?:[-'’][^\W_]+)*(?:(?<=s)['’](?= ))?|\S")
_COPULAS = ("is", "are", "be", "being", "was", "were", "isn't", "aren't")
_BETWEEN = ("not", "either", "both", "also", "neither")
_ARTICLES = ("a", "an", "the")
_BEFORE_A_VERB = {"he", "she", "it", "they", "who", "that", "does", "do", "can", "cannot", "will"}
_BEFORE_A_VERB |= {"doesn't", "don't", "someone", "everyone", "something", "anyone"}
_BREAKS = {*",.;:()", "and", "or", "nor", "but", "then", "if", "who", "that", "which", "not"}
_CONJUNCTIONS = ("or", "and", "nor", "but")
_POSSESSIVES = ("his", "her", "its", "their")
_PRONOUNS = {"he", "she", "they", "him", "them", "it", "himself", "herself", "themselves"}
_PREPOSITIONS = ("in", "of", "to", "by", "from", "with", "on", "at", "for", "after", "than")
_OPENER = re.compile(
    "if|all|(every|any|some|no)(one|body|thing)?|n?either|an?|the|there|when(ever)?|for|each|people"
    "|it|only|not|those"
)
_MOST_EXTRA_WORDS = 3


class Phrases:
    def __init__(self, row: Row) -> None:
        worded = [said for said in row.statements if said.sentence]
        self._in_words = len(worded) == len(row.statements)
        self._sentences = [_TOKEN.findall(said.sentence or "") for said in worded]
        self._atoms = [atoms(said.formula) for said in worded]
        self._own = {as_literal(said.formula): said.sentence for said in worded}
        self._lower_case = {
            word for words in self._sentences for word in words[1:] if word.islower()
        }
        self._conclusion = (row.conclusion.sentence or row.conclusion.text).rstrip(".")
        self._predicate, self._name = cache(self._find_predicate), cache(self._find_name)

    def literal(self, literal: Literal) -> str:
        """A clause, which starts with a capital only if it must."""
        atom, true = literal
        holds = "holds" if true else "does not hold"
        if atom == CONCLUSION:
            return f'the statement "{self._conclusion}" {holds}'
        if not self._in_words:
            return f"{written(atom)} is {str(true).lower()}"
        names = [self._name(constant) for constant in atom[2]]
        # A sentence such as "She is tall" would lose its subject out of place.
        if (own := self._own.get(literal)) and own.lower().split()[0] not in _PRONOUNS:
            return self.clause(own)
        fits = len(names) == 1 or (len(names) == 2 and self._reads_in_order(atom[1]))
        if fits and (predicate := self._predicate(atom[1], len(names), names[0])):
            return " ".join([names[0], third_person(predicate, true), *names[1:]])
        quoted = f'"{" ".join(words_of(atom[1])) or atom[1]}" {holds}'
        return f"{quoted} for {' and '.join(names)}" if names else quoted

    def namesakes(self, found: Iterable[Formula]) -> str | None:
        """Two of these atoms that would be worded alike, if there are any."""
        seen: dict[str, Formula] = {}
        for atom in found:
            other = seen.setdefault(self.literal(Literal(atom, True)).casefold(), atom)
            if other != atom and self._in_words:
                return f"{written(other)} and {written(atom)}"
        return None

    def _reads_in_order(self, predicate: str) -> bool:
        """Whether the sentences put its first argument before it, and its second after."""
        evidence = []
        sought = [word for word in words_of(predicate) if word not in _COPULAS][:1]
        for words, own in zip(self._sentences, self._atoms, strict=True):
            lower = [word.lower() for word in words]
            starts = [start for start, _ in _spans(sought, lower)] if sought else []
            for atom in (atom for atom in own if starts and atom[1] == predicate and atom[2][1:]):
                sides = lower[: starts[-1]], lower[starts[0] :]
                for name, side in zip(atom[2], sides, strict=False):
                    if (last := self._name(name).lower().split()[-1]) in lower and len(name) > 1:
                        evidence.append(last in side)
        return bool(evidence) and all(evidence)

    def clause(self, sentence: str) -> str:
        first = _TOKEN.findall(sentence)[0]
        common = first.lower() in self._lower_case or _OPENER.fullmatch(first.lower())
        return (sentence[0].lower() + sentence[1:] if common else sentence).rstrip(".")

    def _find_name(self, constant: str) -> str:
        """As the sentences spell it, if they do."""
        letters = "".join(words_of(constant))
        for words in self._sentences:
            for start in range(len(words)):
                joined = ""
                for end in range(start, len(words)):
                    joined += "".join(words_of(words[end].removesuffix("'s").removesuffix("’s")))
                    if not joined or not letters.startswith(joined):
                        break
                    if joined == letters:
                        start -= start > 0 and words[start - 1].lower() == "the"
                        name = re.sub(r"['’]s$", "", " ".join(words[start : end + 1]))
                        return re.sub(r" (?=[.,])", "", re.sub("^The ", "the ", name))
        return " ".join(map(capitalised, words_of(constant))) or constant

    def _find_predicate(self, name: str, arity: int, subject: str) -> str | None:
        """A verb phrase in base form. The sentences show whether the name is a verb."""
        words = words_of(name)
        verb = {"is": "be", "are": "be", "has": "have", "have": "have", "can": "can"}.get(
            words[0] if words[1:] else ""
        )
        if not words or {"not", "no"}.intersection(words):
            return None
        sought = words[1:] if verb else words
        sought = sought[sought[0] in _ARTICLES and len(sought) > 1 :]
        # Those about the subject come first, since they have the right pronouns.
        for sentence in sorted(self._sentences, key=lambda own: subject.split()[-1] not in own):
            for start, end in _spans(sought, [word.lower() for word in sentence]):
                phrase = _verb_phrase(sentence, start, end, subject, verb)
                if phrase and subject.split()[-1] not in sentence:
                    phrase = re.sub(r"\b(his|her|its)\b", "their", phrase)
                if phrase:
                    after = sentence[end].lower() if arity == 2 and end < len(sentence) else ""
                    return f"{phrase} {after}" if after in _PREPOSITIONS else phrase
        return f"{verb} {' '.join(words[1:])}" if verb else None


def _alike(word: str, other: str) -> bool:
    return _stem(word) == _stem(other)


def _stem(word: str) -> str:
    return re.sub(
        r"(ies|es|s|e|y)$", "", re.sub(r"^has$|['’]s$", "have", word).removesuffix("have")
    )


def _spans(sought: list[str], words: list[str]) -> list[tuple[int, int]]:
    """Where the words stand in order, with few others and no connective between them."""
    found = []
    for start in (
        place for place, word in enumerate(words) if _alike(word.split("-")[0], sought[0])
    ):
        left = list(sought)
        for end in range(start, min(start + len(sought) + _MOST_EXTRA_WORDS, len(words))):
            if words[end] in _BREAKS and words[end] != left[0]:
                break
            for piece in words[end].split("-"):
                left = left[1:] if left and _alike(piece, left[0]) else left
            if not left:
                found.append((start, end + 1))
                break
    return found


def _verb_phrase(
    words: list[str], start: int, end: int, subject: str, verb: str | None
) -> str | None:
    before = [word.lower() for word in words[:start] if word.lower() not in _BETWEEN]
    article = before.pop() if before and before[-1] in (*_ARTICLES, *_POSSESSIVES) else ""
    first, *rest = phrase = words[start:end]
    last = before[-1] if before else ""
    conjugated = re.fullmatch(r"[a-z]+[^su']s", first)
    if last in _CONJUNCTIONS and (article or not conjugated):
        # In "is tall or kind" and "can swim or row", what comes first governs both.
        governing = (word for word in reversed(before) if word in (*_COPULAS, *_BEFORE_A_VERB))
        last = next(governing, "")
    if last in _COPULAS and verb in (None, "be"):
        return _after_be(article, phrase, words[end:], plural=last in ("are", "were", "aren't"))
    if last in ("has", "have") and verb in (None, "have"):
        return (
            None
            if first.endswith("ed") and not article
            else " ".join(["have", *article.split(), *phrase])
        )
    if verb or article:
        return " ".join([verb, *article.split(), *phrase]) if verb == "can" and last else None
    follows_subject = last in _BEFORE_A_VERB or last == subject.split()[-1].lower()
    if not (follows_subject or (conjugated and last in _CONJUNCTIONS)):
        return None
    if re.search("(ed|ly|ing)$", first) and len(first) > 5:
        return None
    return " ".join([_base_form(first) if conjugated else first, *rest])


def _after_be(article: str, phrase: list[str], after: list[str], *, plural: bool) -> str | None:
    if plural and any(re.search("[^su]s$", word) for word in phrase):
        regular = len(phrase) < 3 and re.search("[^sue]s$", phrase[-1])
        return f"be {with_article(' '.join(phrase)[:-1])}" if regular else None
    # "Popular" in "is a popular show" cannot stand without its noun.
    if article and after and after[0].isalpha() and after[0] not in (*_BREAKS, *_PREPOSITIONS):
        return None
    return " ".join(["be", *article.split(), *phrase])


def _base_form(verb: str) -> str:
    forms = (re.sub("ies$", "y", verb), re.sub("(?<=ss|ch|sh|.x|.o)es$", "", verb), verb[:-1])
    return next((form for form in forms if form != verb), verb)
