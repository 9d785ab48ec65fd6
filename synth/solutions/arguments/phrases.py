"""Literals and premises as clauses, in the row's own words."""

import re

from synth.domains.first_order.syntax import written
from synth.solutions.arguments.english import English
from synth.solutions.arguments.proofs import CONCLUSION, Literal
from synth.solutions.arguments.rows import Said
from synth.solutions.arguments.verbs import OTHER

_POSSESSIVE = re.compile(r"\b(his|her|its|their)\b(?= )")
_REFLEXIVE = re.compile(r"\b(him|her|it|them)sel(f|ves)\b")
_PRONOUNS = {
    r"\b(he|his|himself)\b": ("his", "himself"),
    r"\b(she|her|herself)\b": ("her", "herself"),
    r"\b(it|its|itself)\b": ("its", "itself"),
}


class Phrases:
    def __init__(self, english: English) -> None:
        self._english = english
        self._sentences = [said.sentence or "" for said in english.row.statements]

    def literal(self, literal: Literal) -> str:
        """A clause, which starts with a capital only if it must."""
        atom, true = literal
        if atom == CONCLUSION:
            asked = self._english.row.conclusion
            quoted = (asked.sentence or asked.text).rstrip(".")
            return f'the statement "{quoted}" {"holds" if true else "does not hold"}'
        if not self._english.uses:
            return f"{written(atom)} is {str(true).lower()}"
        _, predicate, arguments = atom
        uses = self._english.uses[predicate]
        use = uses.get(arguments) or next(iter(uses.values()))
        subject, *others = [arguments[place] for place in use.order]
        words = use.phrase.affirmed if true else use.phrase.denied or use.phrase.affirmed
        if arguments not in uses:
            possessive, reflexive = self._pronouns(subject)
            words = _REFLEXIVE.sub(reflexive, _POSSESSIVE.sub(possessive, words))
        for other in others:
            words = words.replace(OTHER, self._english.names[other], 1)
        clause = f"{self._english.names[subject]} {words}"
        return clause if true or use.phrase.denied else f"it is not true that {clause}"

    def clause(self, said: Said) -> str:
        if not said.sentence:
            return said.text
        sentence = said.sentence.rstrip(".")
        first = sentence.split()[0]
        named = sentence.startswith((*self._english.names.values(), "Dr.")) or first[1:2].isupper()
        # "Greeks" keeps its capital if the row has "Greek" inside a sentence.
        inside = re.compile(rf"\w {re.escape(first.removesuffix('s'))}s?\b")
        proper = len(first) > 3 and any(map(inside.search, self._sentences))
        return sentence if named or proper else sentence[0].lower() + sentence[1:]

    def _pronouns(self, individual: str) -> tuple[str, str]:
        """Those that the sentences use of this individual."""
        name = self._english.names[individual]
        about = " ".join(sentence for sentence in self._sentences if name in sentence)
        found = [forms for pattern, forms in _PRONOUNS.items() if re.search(pattern, about)]
        return found[0] if len(found) == 1 else ("their", "themselves")
