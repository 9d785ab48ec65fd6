"""Whole chains: the correct one, and the corrupted ones that each wrong step leads to."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synth.core.config import MAX_STEPS, MIN_STEPS
from synth.core.errors import Redraw
from synth.domains.first_order.syntax import Formula, constants
from synth.solutions.arguments.faults import wrong_steps
from synth.solutions.arguments.proofs import MOST_PREMISES, Prover, Step, needed_for

_MOST_FAULTS_A_STEP = 60
# An error that leaves the answer alone teaches less, and is taken when little else is to be had.
_RIGHT_ANSWER_WEIGHT = 0.03
# Most errors strand the chain. Taken as they come, "uncertain" would give a corrupted chain away.
_STRANDED_WEIGHT = 0.35
# A leap always fits the last step of an open question, and would crowd out every earlier error.
_LEAP_WEIGHT = 0.08
_WEIGHT_A_STEP_OF_DIFFERENCE = 0.2


class Corrupted(NamedTuple):
    error_type: str
    error_step: int
    steps: list[Step]
    weight: float


class Chains:
    def __init__(self, prover: Prover, gold: str) -> None:
        self._prover = prover
        self._most_premises = 1 if gold == "Uncertain" else MOST_PREMISES
        found = prover.carry_on([], self._most_premises)
        self.correct = self._finished([], found, [])
        if self.answer(self.correct) != gold and prover.goal.atom not in prover.known_after([]):
            raise Redraw("no_proof", "its proof needs an unnamed individual, or too many cases")
        if len(self.correct) < MIN_STEPS:
            raise Redraw("too_short", "its proof has a single step")
        if len(self.correct) > MAX_STEPS:
            raise Redraw("too_large", f"its proof has more than {MAX_STEPS} steps")
        rules = [step.rule for step in self.correct if step.rule]
        self._most_premises = MOST_PREMISES if any(r not in prover.rules for r in rules) else 1

    def answer(self, chain: Sequence[Step]) -> str:
        claim = chain[-1].claim
        return str(claim == self._prover.goal) if claim else "Uncertain"

    def corrupted(self, error_step: int) -> Iterator[Corrupted]:
        before, right = self.correct[:error_step], self.correct[error_step]
        truths = {step.claim for step in self.correct if step.claim}
        planned = [step.claim.atom for step in self.correct[error_step + 1 : -1] if step.claim]
        endings: dict[object, list[Step]] = {}
        for error_type, step in wrong_steps(self._prover, before, right):
            if step.claim in truths or len(endings) > _MOST_FAULTS_A_STEP:
                continue
            chain = [*before, step]
            if step.claim and step.claim.atom != self._prover.goal.atom:
                if step.claim not in endings:
                    found = self._prover.carry_on(chain, self._most_premises)
                    endings[step.claim] = self._finished(chain, found, planned)[len(chain) :]
                chain += endings[step.claim]
            if MIN_STEPS <= len(chain) <= MAX_STEPS:
                weight = _LEAP_WEIGHT if error_type == "unsupported_leap" else self._weight(chain)
                yield Corrupted(error_type, error_step, chain, weight)

    def _weight(self, chain: Sequence[Step]) -> float:
        answer = self.answer(chain)
        weight = math.pow(_WEIGHT_A_STEP_OF_DIFFERENCE, abs(len(chain) - len(self.correct)))
        if answer == self.answer(self.correct):
            return weight * _RIGHT_ANSWER_WEIGHT
        return weight * (_STRANDED_WEIGHT if answer == "Uncertain" else 1)

    def _finished(self, start: list[Step], found: list[Step], planned: list[Formula]) -> list[Step]:
        """Goes on to the goal, or else through what was planned to the most promising dead end."""
        prover = self._prover
        known = prover.known_after([*start, *found])
        if prover.goal.atom in known:
            proof = [*start, *needed_for([prover.goal.atom], found)]
            return proof or [Step(None, (), None)]
        # The goal, and the parts of a compound conclusion.
        asked = {prover.goal.atom}.union(*[own.atoms for own in prover.rules if not own.premises])
        dead_ends = [
            Step(rule if rule.premises else None, tuple(rule.facts(known)), None)
            for rule in prover.rules
            if rule.facts(known) and asked.intersection(rule.atoms) - known.keys()
        ]
        # Failing that, it stops at the last thing that it can learn of the one asked about.
        names = {name for atom in asked for name in constants(atom)}
        claims = [step.claim for step in (*start[-1:], *found) if step.claim]
        others = [Step(None, (c,), None) for c in claims if not names.isdisjoint(c.atom[2])]
        others = others or [Step(None, (claim,), None) for claim in claims]

        def depth(ending: Step) -> int:
            return len(needed_for([fact.atom for fact in ending.facts], [*start, *found]))

        endings = [ending for ending in dead_ends if depth(ending)] or others
        ending = max(endings, key=depth, default=Step(None, (), None))
        return [*start, *needed_for([*planned, *[f.atom for f in ending.facts]], found), ending]
