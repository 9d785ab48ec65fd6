"""The numbers that a solution may use without working them out."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from synth.solutions.injection.numerals import Numeral, find_numerals, spelled_numbers

# Authors count people, days and the terms of an average without saying so.
MAX_COUNT = 12

# What everybody knows, by the words that bring it to mind.
_COMMON_KNOWLEDGE = {
    r"minute|\bmins?\b|seconds|per second": (60,),
    r"half an hour|half.hour|\b(?:30|thirty).min": (30, Fraction(1, 2)),
    r"and a half": (Fraction(3, 2),),
    r"(?s)\A(?=.*hour)(?=.*\bda(?:y|ily))": (24,),
    r"week": (7,),
    r"weekday|work ?(?:day|week)|school (?:day|week)|monday (?:to|thr\w+) friday": (5,),
    r"fortnight|(?:two|2) weeks": (14,),
    r"month": (4, 12, 30),
    r"\b(?:january|march|may|july|august|october|december)\b": (31,),
    r"\b(?:april|june|september|november)\b": (30,),
    r"year|annual": (12, 52, 365),
    r"decade": (10,),
    r"centur|percent|%|\bcents?\b|¢|penn(?:y|ies)|centimet|\bcm\b": (100,),
    r"%|percent|penn(?:y|ies)": (Fraction(1, 100),),
    r"\bquarters?\b": (25, Fraction(1, 4)),
    r"\bdimes?\b": (10, Fraction(1, 10)),
    r"\bnickels?\b": (5, 20, Fraction(1, 20)),
    r"\bhal(?:f|ve)": (Fraction(1, 2),),
    r"half.(?:a )?dozen": (6,),
    r"\binch|\bf(?:oo|ee)t\b": (12,),
    r"\byards?\b": (3, 36),
    r"ounce|\boz\b": (8, 16),
    r"gallon|\bpints?\b|\bquarts?\b": (4, 8, 16),
    r"kilo|milli|\b(?:kg|km|ml)\b": (1000,),
    r"\btons?\b": (1000, 2000),
    r"\blegs?\b|\bpaws?\b|wheel|\btires?\b": (4,),
    r"spider|octop": (8,),
    r"insect|\bants?\b|beetle|hexagon": (6,),
    r"finger|\btoes?\b": (5, 10),
    r"pentagon": (5,),
    r"triangle|angles?\b": (3, 180),
}
_CUES = [(re.compile(cue), values) for cue, values in _COMMON_KNOWLEDGE.items()]

_WHOLE = r"\b(\d{1,15}|[a-z]{1,30})"
_MIXED = re.compile(rf"{_WHOLE}(?: and |[ -])(\d{{1,3}})[/\u2044]([1-9]\d{{0,2}})\b")
_IN_WORDS = re.compile(rf"(?={_WHOLE}(?: [a-z]+)?[ -]and[ -]([a-z]+)[ -](half|third|quarter))")
_TWO_UNITS = re.compile(r"(\d{1,15}) [a-z]+,? (?:and )?(\d{1,3}) (min|sec|inch|ounce|month|cent)")
_PARTS = {"min": 60, "sec": 60, "inch": 12, "ounce": 16, "month": 12, "cent": 100}


@dataclass(frozen=True)
class Givens:
    question: str
    numerals: list[Numeral]
    # Each number of the problem, in digits or in words, as often as it is stated.
    stated: list[Fraction]
    # Stated percentages and cents as decimals: 0.2 for 20%.
    hundredths: set[Fraction]
    # Other forms of stated numbers, such as 80 and 1/5 for 20%, and common knowledge.
    implied: set[Fraction]

    def __contains__(self, value: Fraction) -> bool:
        return value in self.implied or value in self.hundredths or value in self.stated

    def has_just_one(self, value: Fraction) -> bool:
        """Whether it is stated once, has no other form, and is not at hand in any problem."""
        has_forms = value in self.implied or not self.hundredths.isdisjoint((value, value / 100))
        return value > 2 and self.stated.count(value) == 1 and not has_forms


def is_count(value: Fraction) -> bool:
    return value.denominator == 1 and value <= MAX_COUNT


def read_givens(question: str, solution: str) -> Givens:
    numerals = find_numerals(question.partition("[asy]")[0] + question.partition("[/asy]")[2])
    spelled = spelled_numbers(question)
    stated = [*[n.value for n in numerals], *map(Fraction, spelled), *_compounds(question)]
    hundredths = {
        numeral.value / 100
        for numeral in numerals
        if numeral.is_percentage or numeral.after.lstrip(" -").startswith(("cent", "¢"))
    }
    for words in re.findall(r"\b([a-z-]{1,30}) (?:percent|cents?)\b", question.lower()):
        hundredths.update(Fraction(value, 100) for value in spelled_numbers(words))
    implied = {Fraction(1)}
    for share in hundredths:
        implied |= {1 - share, 1 + share, 100 * (1 - share), 100 * (1 + share)}
        if share.denominator <= 10:
            implied |= {Fraction(share.numerator), Fraction(share.denominator)}
    for top, bottom in re.findall(r"([0-9]+)/([1-9][0-9]*)", question):
        implied.add(Fraction(int(top), int(bottom)))
    implied.update(
        Fraction(a, b) for a in {1, *spelled} for b in set(spelled) if a < b <= MAX_COUNT
    )
    for numeral in numerals:
        if numeral.is_money and numeral.value.denominator > 1:
            implied.add(numeral.value * 100)
        if scale := re.match(r" (thousand|million|billion)", numeral.after):
            implied.add(numeral.value * spelled_numbers(scale[1])[0])
    text = f"{question}\n{solution}".lower()
    implied.update(Fraction(v) for cue, values in _CUES if cue.search(text) for v in values)
    return Givens(question, numerals, stated, hundredths, implied)


def _compounds(question: str) -> Iterator[Fraction]:
    """Numbers stated in two parts: "1 1/2", "2½", "three and a half", "2 hours 30 minutes"."""
    text = unicodedata.normalize("NFKC", re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", question)).lower()

    def values(word: str) -> list[int]:
        return (
            [int(word)]
            if word.isdecimal()
            else [1]
            if word in ("a", "an")
            else spelled_numbers(word)
        )

    for whole, top, bottom in _MIXED.findall(text):
        yield from (value + Fraction(int(top), int(bottom)) for value in values(whole))
    for whole, top, bottom in _IN_WORDS.findall(text):
        parts = [Fraction(count, spelled_numbers(bottom)[0]) for count in values(top)]
        yield from (value + part for value in values(whole) for part in parts)
    for whole, rest, unit in _TWO_UNITS.findall(text):
        yield int(whole) + Fraction(int(rest), _PARTS[unit])
    for top, bottom in re.findall(r"(\d+)\u2044(\d+)", text):
        yield Fraction(int(top), int(bottom) or 1)
