"""Reads a critique's working back into terms, and has Z3 judge each sentence of it."""

import re
from itertools import product

from critique_facts import UNDECIDED, conjunction

from synth.verifiers.answers import constant_for


class Checker:
    def __init__(self, reader, step):
        self.reader, self.formal, self.step = reader, reader.formal, step
        self.cited, self.claim = self.formal.cited(step), self.formal.claims[step]
        self.entails = reader.session.entails

    def allows(self, *terms):
        return self.reader.session.satisfiable(terms)

    def numbered(self, ref):
        return self.formal.premises[int(ref.split()[1]) - 1]


class Places(Checker):
    def is_true(self, slot, who="", where="", clause="", claim="", ref="", other="", count=""):
        cited, meaning = self.cited, self.reader.meaning
        if slot == "follows":
            return self.entails(cited, meaning(claim))
        earlier = [self.formal.claims[own] for own in self.formal.uses_steps[self.step]]
        if slot == "places.recalled":
            return not self.allows(*earlier, meaning(clause))
        here = meaning(f"{who} {where}")
        each = [f"(= {constant_for(who)} {place})" for place in re.findall(r"\d+", where)]
        checks = {
            "all": lambda: self.entails((), here),
            "earlier": lambda: self.entails(earlier, here),
            "taken": lambda: self.entails(earlier, meaning(f"{other} {where}")),
            "break": lambda: not self.allows(self.numbered(ref), here),
            "break_with": lambda: (
                self.entails((self.numbered(ref), here), meaning(clause))
                and not self.allows(*earlier, here, meaning(clause))
            ),
            "crowded": lambda: not self.allows(*earlier, here),
            "fit": lambda: all(self.allows(*cited, own) for own in each),
            "fit_with": lambda: self.allows(*cited, here, meaning(clause)),
            "kept": lambda: self.reader.same(here, self.claim) and self.entails(cited, here),
            "impossible": lambda: self.entails((here,), self.claim) > self.allows(*cited, here),
            "left_out": lambda: self.allows(*cited, here) > self.allows(self.claim, here),
        }
        return checks[slot.removeprefix("places.")]()


class Trials(Checker):
    def is_true(self, slot, clause="", claim="", ref="", who="", **_):
        cited, same = self.cited, self.reader.same
        if claim:
            said = self.reader.meaning(claim.removeprefix(UNDECIDED))
            possible = self.allows(*cited, said), self.allows(*cited, f"(not {said})")
            expected = {"follows": (True, False), "trial.opposite": (False, True)}
            return same(said, self.claim) and possible == expected.get(slot, (True, True))
        if slot.startswith("open."):
            sides = [self.allows(*self.formal.premises, s) for s in (self.claim, self.denial)]
            return all(sides) == (slot == "open.everywhere")
        if slot.startswith("rule."):
            return any(self.reads(slot, own, clause, who) for own in self.named(ref))
        if slot.startswith("trial.suppose"):
            is_plain = who or not re.search(
                r"\b(every|each|no|some|least one)\b|case wh|both\)", clause
            )
            self.said = [clause] if is_plain else []
            self.supposed = self.some(clause) if is_plain else self.reader.meaning(clause)
            if clause.startswith("it is false that "):
                self.said, self.supposed = [], f"(not {self.reader.meaning(clause[17:])})"
            return same(self.supposed, self.claim) or same(self.supposed, self.denial)
        if slot in ("trial.forces", "trial.example"):
            self.said.append(clause)
            return True  # It is judged with the sentence that ends the trial.
        if slot in ("trial.unopposed", "trial.refuted"):
            return self.allows(*cited, self.supposed) == (slot == "trial.unopposed")
        whole = self.some(", and ".join([*self.said, clause]))
        if slot == "trial.allowed":
            return self.allows(*cited, self.supposed, self.some(clause)) and (
                not self.said or self.entails((*cited, self.supposed), whole)
            )
        return any(
            not self.allows(broken, self.some(clause))
            and self.entails([own for own in (*cited, self.supposed) if own != broken], whole)
            for broken in self.named(ref)
        )

    @property
    def denial(self):
        return f"(not {self.claim})"

    def named(self, ref):
        if re.fullmatch(r"\w+ \d+", ref):
            return [self.numbered(ref)]
        return [self.supposed] if ref == "the supposition" else self.cited

    def reads(self, slot, premise, clause, who):
        people = {*re.findall(r"p(\d+)", premise)}
        if slot == "rule.elsewhere":
            return people == {str(self.reader.people[own]) for own in who.split(" and ")}
        if slot == "rule.example":
            return len(people) > 1 and premise.startswith(("(or", "(not (and"))
        ways = re.split(", or (?:if|who) ", clause)
        ways = [self.some(f"P {way}" if slot == "rule.member" else way) for way in ways]
        return self.reader.same(f"(not {premise})", f"(or {' '.join(ways)})")

    def some(self, text):
        """That its literals hold, whoever the letters in it stand for."""
        reader, declared = self.reader, self.formal.declarations
        who = "|".join([*reader.people, "[PQW-Z]"])
        literals = [
            (part.split()[0], *reader.phrases[phrase], target)
            for part in re.split(rf", and (?=(?:{who}) )", text)
            for phrase, target in re.findall(rf"({reader.pattern})(?: ({who})\b)?", part)
        ]
        letters, cases = sorted({*re.findall(r"\b[PQW-Z]\b", text)}), []
        for chosen in product({*re.findall(r"p(\d+)_", declared)}, repeat=len(letters)):
            people = reader.people | dict(zip(letters, chosen, strict=True))
            atoms = [
                (f"p{people[one]}_{symbol}" + (f"_p{people[other]}" if other else ""), true)
                for one, symbol, true, other in literals
            ]
            if all(f" {atom} " in declared for atom, _ in atoms):
                cases.append(conjunction(a if true else f"(not {a})" for a, true in atoms))
        return f"(or false {' '.join(cases)})"


CHECKERS = {"logic": Trials, "ordering": Places}
