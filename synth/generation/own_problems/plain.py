"""A step as plain sentences, with no Markdown or LaTeX, and with its formulas taken out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from synth.domains.wording.library import Person
from synth.domains.wording.reading import uncontracted
from synth.generation.own_problems.english import CLAUSE, FIRST_FORMULA, FORMULA
from synth.generation.own_problems.equations import Equations, Shown

PRONOUN = re.compile(r"\b(?:he|she)\b", re.IGNORECASE)

_MARKDOWN = re.compile(
    rf"\*\*(?![0-9(])|(?<![0-9)])\*\*|{FORMULA}|{CLAUSE}|<<[^<>\n]*>>"
    r"|^[ \t#*]*(?:[-•] (?=[^\d\s])|\d{1,2}[.)] )?[ *]*(?:(?i:step) \d+[:.])?",
    re.MULTILINE,
)
_LATEX = re.compile(
    r"\\[][()]|\$\$|\\(?:boxed|text[a-z]*|mathrm)\s*\{|\\(?:begin|end)\{[a-z]+\*?\}|[{}&]"
    r"|\\(?=[$%])|\\\\|\\[ ,;]|\$(?!\.?\d)|\$(?=[\d.,]+\$)"
    rf"|(?:\\implies|\\Rightarrow|⇒)(?=\s*{FORMULA})"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_RESULT = re.compile(r"=[\s\\$]*(\d(?:[\d.]|,\d|\{,\})*)\Z")
_NUMBER = re.compile(r"\$?(\d+(?:[.,]\d+)*)")


class PlainStep(NamedTuple):
    """In a story a calculation leaves its result. Any other formula leaves one character."""

    sentences: list[str]
    formulas: list[Shown]
    results: set[str]
    # The text that the formulas' spans are of.
    source: str

    def formula(self, character: str) -> Shown | None:
        index = ord(character) - FIRST_FORMULA
        return self.formulas[index] if 0 <= index < len(self.formulas) else None

    def without_results(self, text: str) -> str:
        return _NUMBER.sub(lambda number: "" if number[1] in self.results else number[0], text)


def plain_step(step: str, equations: Equations, people: Sequence[Person]) -> PlainStep:
    text = _MARKDOWN.sub("", step)
    formulas, pieces, results, done = equations.shown_in(text), list[str](), set(), 0
    for index, own in enumerate(formulas):
        start, end = own.span
        before, stand_in = text[done:start], chr(FIRST_FORMULA + index)
        result = _RESULT.search(text, start, end)
        if own.is_calculation and result and not equations.part_values:
            before, stand_in = before.rstrip("\\$"), result[1].replace("{,}", ",")
            results.add(stand_in)
        pieces += before, stand_in
        done = end
    plain = _with_names(_without_latex("".join(pieces) + text[done:]), people)
    return PlainStep(_split(plain), formulas, results, text)


def plain_sentences(text: str) -> list[str]:
    return _split(_without_latex(_MARKDOWN.sub("", text)))


def _without_latex(text: str) -> str:
    return re.sub(r"[ \t]+", " ", _LATEX.sub("", uncontracted(text.replace("{,}", ","))))


def _with_names(text: str, people: Sequence[Person]) -> str:
    """A pronoun becomes a name where it can mean only one person."""

    def name(pronoun: re.Match[str]) -> str:
        fitting = [own.name for own in people if own.pronoun == pronoun[0].lower()]
        named = [own for own in fitting if own in text[: pronoun.start()]] or fitting
        return named[0] if len(named) == 1 else pronoun[0]

    return PRONOUN.sub(name, text)


def _split(text: str) -> list[str]:
    return [own.strip() for own in _SENTENCE_END.split(text) if own.strip()]
