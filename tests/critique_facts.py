"""Reads a critique's clauses back into terms, with none of the code that wrote them."""

import json
import re
from fractions import Fraction

from synth.domains.wording.english import third_person
from synth.formulas.numerals import numerals
from synth.formulas.printing import written
from synth.formulas.shapes import read
from synth.formulas.smt import term as term_of
from synth.formulas.values import evaluate, holds
from synth.verifiers.answers import constant_for
from synth.verifiers.formal import number_term
from synth.verifiers.text import calculations

UNDECIDED = "it cannot be decided whether "


def conjunction(terms):
    return f"(and true {' '.join(terms)})"


def term_numbers(terms):
    text = " ".join(terms)
    quotients = {Fraction(a) / Fraction(b) for a, b in re.findall(r"/ ([\d.]+) ([\d.]+)\)", text)}
    return quotients | {*map(Fraction, re.findall(r"(?<![\w.])\d[\d.]*", text))}


class Reader:
    """`meaning` gives a clause's term. Each other method says whether a clause is faithful."""

    def __init__(self, chain, session):
        self.chain, self.formal, self.session = chain, chain.formal, session
        self.problem = json.loads(chain.trace)["problem"]

    def same(self, one, other):
        return one == other or not self.session.satisfiable((f"(xor {one} {other})",))

    def says_claim(self, clause, step):
        if (self.formal.checks[step] == "undetermined") != clause.startswith(UNDECIDED):
            return False
        return self.same(self.meaning(clause.removeprefix(UNDECIDED)), self.formal.claims[step])

    def says_premise(self, clause, index):
        return self.same(self.meaning(clause), self.formal.premises[index])

    def numbered_line(self, index):
        found = re.search(rf"^{index + 1}\. (.*)\.$", self.chain.prompt, re.MULTILINE)
        return found and found[1]


class Maths(Reader):
    def meaning(self, clause):
        formula = re.sub(r"\\[()]", "", clause)
        expression = formula.removeprefix("the expression equals ")
        said = term_of(read(expression))
        return said if formula == expression else f"(= value {said})"

    def case(self, text):
        return conjunction(map(self.meaning, re.split(", and |, | and ", text)))

    def shows_working(self, working, step):
        cited = self.formal.cited(step)
        return self.session.entails(cited, self.meaning(working))


class Ordering(Reader):
    def things(self, text):
        return re.findall(rf"(?i)\b(?:{'|'.join(self.problem['things'])})\b", text)

    def meaning(self, clause):
        (thing,) = self.things(clause)
        places = [f"(= {constant_for(thing)} {place})" for place in re.findall(r"\d+", clause)]
        return f"(or false {' '.join(places)})"

    def case(self, text):
        return conjunction(map(self.meaning, re.split(", and |, | and ", text)))

    def says_premise(self, clause, index):
        def gist(text):
            text = re.sub("next to|adjacent to", "beside", text.lower())
            text = text.replace("immediately", "directly").replace("maybe not directly", "")
            axis = "|".join([*self.problem["axis"]["sides"], *self.problem["axis"]["ends"]])
            counts = r"two|three|four|five|six|second|third|fourth|\d"
            marks = rf"\b(?:{axis}|beside|directly|not|neither|{counts})\b"
            return re.findall(marks, text), self.things(text)

        named = {*map(constant_for, self.things(clause))}
        in_term = {*re.findall(r"(?<= )[a-z]\w*", self.formal.premises[index])}
        return named == in_term and gist(clause) == gist(self.numbered_line(index))


class Logic(Reader):
    def __init__(self, chain, session):
        super().__init__(chain, session)
        self.people = {own["name"]: n for n, own in enumerate(self.problem["people"])}
        self.phrases = {
            third_person(phrase, positive): (f"{kind[0]}{number}", positive)
            for kind in ("attributes", "relations")
            for number, phrase in enumerate(self.problem.get(kind, ()), start=1)
            for positive in (True, False)
        }
        self.pattern = "|".join(map(re.escape, sorted(self.phrases, key=len, reverse=True)))

    def parts(self, text):
        named = [self.people[word] for word in re.findall(r"\w+", text) if word in self.people]
        return named, [self.phrases[own] for own in re.findall(self.pattern, text)]

    def meaning(self, clause):
        named, said = self.parts(clause)

        def literal(person, place):
            symbol, positive = said[place]
            atom = f"p{person}_{symbol}" + (f"_p{named[1]}" if symbol[0] == "r" else "")
            return atom if positive else f"(not {atom})"

        if "in the case where" in clause:
            return f"(=> {literal(named[0], 1)} {literal(named[0], 0)})"
        if named:
            joint = "or" if "both)" in clause else "and"
            return f"({joint} {' '.join(literal(named[0], n) for n in range(len(said)))})"
        everyone = {*re.findall(r"p(\d+)_", self.formal.declarations)}
        both = [(literal(person, 0), literal(person, 1)) for person in everyone]
        if re.match("every|each", clause):
            return conjunction(f"(=> {a} {b})" for a, b in both)
        some = f"(or {' '.join(f'(and {a} {b})' for a, b in both)})"
        return f"(not {some})" if clause.startswith("no ") else some

    def case(self, text):
        clauses = re.split(rf"(?:, and|,| and) (?=(?:{'|'.join(self.people)}) )", text)
        return conjunction(map(self.meaning, clauses))

    def says_premise(self, clause, index):
        named, said = self.parts(clause)
        if len(said) == 1 and clause.split()[0] in self.people and not re.search("who ", clause):
            return super().says_premise(clause, index)
        if {own for own, _ in said} != {*re.findall(r"_([ar]\d+)", self.formal.premises[index])}:
            return False
        if "statements" in self.problem:
            theirs = self.parts(self.numbered_line(index))
            return ({*named}, sorted(said)) == ({*theirs[0]}, sorted(theirs[1]))
        rule = self.problem["premises"][index]
        literals = [(f"a{abs(own)}", own > 0) for own in rule["literals"]]
        if rule["shape"] == "implies":
            is_turned = re.search("(?<!only)(?<!,) if ", clause)
            return said == (literals[::-1] if is_turned else literals)
        cues = {"xor": "not both|exactly one|only one of", "iff": "only if|versa|exactly when"}
        fits = all((own in rule["shape"]) == bool(re.search(cues[own], clause)) for own in cues)
        return fits and sorted(said) == sorted(literals)


class Story(Reader):
    IN_WORDS = (
        *(("twice", 2), ("three times", 3), ("four times", 4), ("five times", 5), ("six times", 6)),
        *(("half", "1/2"), ("a third", "1/3"), ("two thirds", "2/3"), ("a quarter", "1/4")),
        ("three quarters", "3/4"),
    )

    def numbers(self, clause):
        found = re.findall(r"\d[\d,]*(?:[./]\d+)?", clause)
        words = {Fraction(value) for word, value in self.IN_WORDS if word in clause}
        return words | {Fraction(own.replace(",", "")) for own in found}

    def is_about(self, clause, term):
        """It names no one else, and no other goods, than the term's quantities have."""
        quantities = [self.problem["quantities"][int(n)] for n in re.findall(r"_(\d+)", term)]
        names = {self.problem["people"][n]["name"] for own in quantities for n in own[1]}
        goods = {self.problem["goods"][n]["many"] for own in quantities for n in own[2]}
        for good in goods:
            clause = clause.replace(good, "")
        others = [own["many"] for own in self.problem["goods"]]
        named = {own["name"] for own in self.problem["people"]} & {*re.findall(r"\w+", clause)}
        return named and named <= names and not any(f" {good}" in clause for good in others)

    def says_claim(self, clause, step):
        claim, (value,) = self.formal.claims[step], self.numbers(clause)
        return claim.endswith(f" {number_term(value)})") and self.is_about(clause, claim)

    def says_premise(self, clause, index):
        term = self.formal.premises[index]
        known = term_numbers([term])
        known |= {abs(100 - own) for own in known if "%" in clause}
        is_general = re.match(r"an? (dozen|hour|kilogram|pound) ", clause)
        return self.numbers(clause) <= known and (is_general or self.is_about(clause, term))

    def shows_working(self, working, step):
        (equation,) = calculations(working)
        gives_claim = self.formal.claims[step].endswith(
            f" {number_term(evaluate(equation.operands[1]))})"
        )
        cited = {*numerals(written(equation.operands[0]))} <= term_numbers(self.formal.cited(step))
        return holds(equation) and gives_claim and cited


READERS = {"logic": Logic, "word_problem": Story, "ordering": Ordering}
READERS |= {"algebra": Maths, "arithmetic": Maths}
