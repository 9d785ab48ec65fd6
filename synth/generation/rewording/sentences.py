"""A step cut into sentences, with each number and formula hidden behind a letter.

So a model can neither mend a calculation nor see that one is wrong, and twins that differ only in
their numbers look alike.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from synth.formulas.prose import RELATION_SIGN, stretches

# An equation is a clause and a value is not, so a model must be able to tell them apart.
EQUATIONS, VALUES = "PQRST", "XYZWVUNM"
LETTER = re.compile(rf"(?<![\w'-])[{EQUATIONS}{VALUES}](?![\w'-])")

_DISPLAYED = re.compile(r"(?<=\n)(?:\$\$.*?\$\$|\\\[.*?\\\])(?=\n|$)", re.DOTALL)
# A model may change "rule 7" only as a whole, and reads it better with its number.
_CITED = re.compile(r"(?i)\b(?:rule|premise|clue|fact|step|part)s? $")
# In a covered step, a formula is a run of one character, and a displayed one of another.
_INLINE, _SHOWN = "\x01", "\x02"
_LINE = re.compile(rf"(?:[^\n]|\n(?={_SHOWN}))+")
_LABEL = re.compile(r"#.*|(?:[-*] |\d+\. |Step \d+: )?(?:\*\*.*?\*\*:? ?)?")
_SENTENCE = re.compile(r"\S.*?(?:(?<!\b[A-Z][rst])(?<!\bMrs)[.?!](?=\s[^a-z]|$)|$)", re.DOTALL)
_PLAIN = re.compile(rf"[A-Z{_INLINE}][\w{_INLINE} ,;:'()-]*(?:\.|\n{_SHOWN}+)")


class Sentence(NamedTuple):
    """`shown` is what the model sees of `text`, and `hidden` has what each letter stands for."""

    text: str
    shown: str
    hidden: dict[str, str]

    def filled(self, rewrite: str) -> str:
        """The rewrite with the formulas put back. A displayed one has to end the sentence."""
        text = LETTER.sub(lambda letter: self.hidden[letter[0]], rewrite)
        if self.text.endswith("."):
            return text
        if not rewrite.endswith(self.shown[-3:]):
            return self.text
        return re.sub(r"([:,])? \n", lambda end: f"{end[1] or ':'}\n", text.removesuffix("."))


def cut(step: str) -> Iterator[str | Sentence]:
    """The whole step in order: the sentences that a model may reword, and the text between."""
    covered, done = _covered(step), 0
    for line in _LINE.finditer(covered):
        label = _LABEL.match(step, line.start())
        for found in _SENTENCE.finditer(covered, label.end() if label else 0, line.end()):
            if sentence := _sentence(step[found.start() : found.end()], found[0]):
                yield from (step[done : found.start()], sentence)
                done = found.end()
    yield step[done:]


def _covered(step: str) -> str:
    plain = _DISPLAYED.sub(lambda found: _SHOWN * len(found[0]), step)
    characters = list(plain)
    for start, end in (found.outer for found in stretches(plain)):
        if re.search(r"\w", plain[start:end]) and not _CITED.search(plain, 0, start):
            characters[start:end] = _INLINE * (end - start)
    # A time of day or a ratio is one value.
    return "".join(characters).replace(f"{_INLINE}:{_INLINE}", _INLINE * 3)


def _sentence(text: str, covered: str) -> Sentence | None:
    """None for a question, a quotation or markup, and where a letter could be misread."""
    if not _PLAIN.fullmatch(covered) or LETTER.search(covered):
        return None
    hidden, shown = dict[str, str](), covered
    for place in re.finditer(rf"{_INLINE}+|\n{_SHOWN}+", covered):
        formula = text[place.start() : place.end()]
        letters = EQUATIONS if RELATION_SIGN.search(formula) else VALUES
        letter = next((own for own in letters if own not in hidden), "")
        hidden[letter] = formula
        shown = shown.replace(place[0], f" {letter}." if place[0][0] == "\n" else letter, 1)
    return Sentence(text, shown, hidden) if LETTER.findall(shown) == [*hidden] else None
