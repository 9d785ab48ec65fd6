"""A stored chain's premises and claims in words, for critiques."""

import json

from synth.domains.logic.wording import concluded
from synth.domains.parts import Account, Given
from synth.first_order.syntax import parse
from synth.sources.arguments.phrases import Phrases
from synth.sources.arguments.proofs import CONCLUSION, Literal, as_literal
from synth.sources.arguments.rows import Row, Said


def in_words(trace: str) -> tuple[list[Given], list[Account]]:
    stored = json.loads(trace)
    *premises, conclusion = [
        Said(parse(own["formula"]), own["formula"], own["sentence"])
        for own in (*stored["problem"]["premises"], stored["problem"]["conclusion"])
    ]
    phrases = Phrases(Row(premises, conclusion, None, None))

    def account(claim: str | None) -> Account:
        if claim and claim.removeprefix("¬") == CONCLUSION[1]:
            return Account(phrases.literal(Literal(CONCLUSION, claim == CONCLUSION[1])))
        literal = as_literal(parse(claim) if claim else conclusion.formula)
        return concluded(phrases.literal(literal or Literal(CONCLUSION, True)), bool(claim))

    givens = [
        Given(phrases.clause(said.sentence) if said.sentence else said.text, f"premise {number}")
        for number, said in enumerate(premises, start=1)
    ]
    return givens, [account(step["claim"]) for step in stored["steps"]]
