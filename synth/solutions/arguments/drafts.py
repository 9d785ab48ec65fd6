"""A chain of steps as a draft: its text, its claims for the verifier, and its trace."""

import json
from collections.abc import Sequence
from random import Random

from synth.core.chains import Draft
from synth.core.errors import Redraw
from synth.domains.countermodels import find_model
from synth.domains.first_order.syntax import written
from synth.solutions.arguments.chains import Chains
from synth.solutions.arguments.phrases import Phrases
from synth.solutions.arguments.proofs import CONCLUSION, Prover, Step
from synth.solutions.arguments.rows import Row
from synth.solutions.arguments.theory import Theory
from synth.solutions.arguments.wording import Wording
from synth.verifiers.formal import Formal

TRACE_VERSION = 2


class Drafter:
    def __init__(
        self,
        row: Row,
        theory: Theory,
        prover: Prover,
        chains: Chains,
        phrases: Phrases,
        rng: Random,
    ) -> None:
        self._row, self._theory, self._prover = row, theory, prover
        self._chains, self._phrases = chains, phrases
        self._wording = Wording(row, phrases, prover.goal, rng)
        self._declarations = theory.declarations

    def draft(self, steps: Sequence[Step], error: int | None) -> Draft:
        theory, answer, last = self._theory, self._chains.answer(steps), len(steps) - 1
        claims = [self._claim(step) for step in steps]
        cited = [self._cited(step, steps[:index]) for index, step in enumerate(steps)]
        if not steps[-1].claim and error in (None, last):
            cited[-1] = list(range(len(theory.premises))), cited[-1][1]
        countermodel = None
        if error is not None and steps[error].claim:
            refuting = [*theory.premises, f"(not {claims[error]})"]
            if not (countermodel := find_model(self._declarations, refuting)):
                raise Redraw("derivable")
        return Draft(
            prompt=self._wording.problem(),
            completions=[
                self._wording.step(step, index, answer if index == last else None)
                for index, step in enumerate(steps)
            ],
            step_rule=[_rule(step) for step in steps],
            answer=answer,
            trace=self._trace(steps),
            formal=Formal(
                declarations=self._declarations,
                background=[],
                premises=theory.premises,
                claims=claims,
                goal=theory.goal,
                checks=["follows" if step.claim else "undetermined" for step in steps],
                uses_premises=[premises for premises, _ in cited],
                uses_steps=[earlier for _, earlier in cited],
                countermodel=countermodel,
            ),
        )

    def _claim(self, step: Step) -> str:
        goal = self._theory.goal
        if step.claim and step.claim.atom != CONCLUSION:
            return self._theory.term(step.claim.formula)
        return f"(not {goal})" if step.claim and not step.claim.true else goal

    def _cited(self, step: Step, before: Sequence[Step]) -> tuple[list[int], list[int]]:
        quoted = {fact.atom for fact in step.facts}
        given = [place for fact, place in self._prover.given.items() if fact.atom in quoted]
        premises = {*(step.rule.premises if step.rule else ()), *given, *step.misread}
        earlier = [i for i, own in enumerate(before) if own.claim and own.claim.atom in quoted]
        return sorted(premises), earlier

    def _trace(self, steps: Sequence[Step]) -> str:
        *premises, conclusion = [
            {
                "formula": written(said.formula),
                "sentence": said.sentence,
                "clause": self._phrases.clause(said),
            }
            for said in self._row.statements
        ]
        traced = [
            {
                "premises": step.rule.premises if step.rule else [],
                "facts": [written(fact.formula) for fact in step.facts],
                "claim": step.claim and written(step.claim.formula),
                "clause": self._phrases.literal(step.claim or self._prover.goal),
            }
            for step in steps
        ]
        style = {"voice": self._wording.voice, "phrasing_seed": self._wording.seed}
        problem = {"premises": premises, "conclusion": conclusion}
        return json.dumps({"version": TRACE_VERSION, **style, "problem": problem, "steps": traced})


def _rule(step: Step) -> str:
    if not step.claim or not step.rule:
        return "undetermined"
    return ("conclusion", "one_premise", "several_premises")[min(len(step.rule.premises), 2)]
