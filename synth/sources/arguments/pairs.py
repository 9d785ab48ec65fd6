"""From a logic problem in a file to a labelled pair."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

from synth.config import Config
from synth.countermodels import find_model
from synth.errors import Redraw
from synth.first_order.syntax import written
from synth.labelling import label_pair
from synth.model import Draft, Pair
from synth.positions import position_weights
from synth.seeding import digest, in_drawn_order, seeded
from synth.sources.arguments.agreement import disagreement
from synth.sources.arguments.chains import Chains, Corrupted
from synth.sources.arguments.phrases import Phrases
from synth.sources.arguments.proofs import CONCLUSION, Prover, Step
from synth.sources.arguments.rows import Row, read_row
from synth.sources.arguments.theory import Theory, gold_answer
from synth.sources.arguments.wording import Wording
from synth.verifiers.formal import Formal

TRACE_VERSION = 1
_MOST_TRIES = 25


def make_pair(values: Mapping[str, Any], columns: tuple[str, str], config: Config) -> Pair:
    """Raises `Redraw` if the row must be skipped."""
    row = read_row(values, columns)
    gold = gold_answer(row)
    _check_sentences(row)
    theory = Theory(row)
    prover = Prover(row, theory)
    phrases = Phrases(row)
    spoken = [
        *prover.known_after([]),
        prover.goal.atom,
        *[a for r in prover.rules for a in r.atoms],
    ]
    if namesakes := phrases.namesakes(dict.fromkeys(spoken)):
        raise Redraw("sentence_mismatch", f"{namesakes} differ, but read the same")
    chains = Chains(prover, gold)
    if config.steps and not config.steps[0] <= len(chains.correct) <= config.steps[1]:
        low, high = config.steps
        raise Redraw("step_count", f"it has {len(chains.correct)} steps, outside {low} to {high}")

    options = config.seed, config.error_types, config.error_step, config.steps
    pair_id = digest([said[1:] for said in row.statements], *options)
    rng = seeded(pair_id)
    drafter = _Drafter(row, theory, prover, chains, Wording(row, phrases, prover.goal, rng))
    correct = drafter.draft(chains.correct, None)
    for wrong in islice(_candidates(chains, config, rng), _MOST_TRIES):
        try:
            return label_pair(
                correct,
                drafter.draft(wrong.steps, wrong.error_step),
                pair_id=pair_id,
                domain="logic",
                theme="source",
                # FOLIO asks several questions of one set of premises, and they must share a split.
                problem_key=digest("argument", _structure(row)),
                verbalizer="source",
                error_type=wrong.error_type,
                error_step=wrong.error_step,
            )
        except Redraw:
            continue
    raise Redraw("no_plausible_error", "its premises invite no error of the types and steps asked")


def _check_sentences(row: Row) -> None:
    if row.misfit:
        raise Redraw("sentence_mismatch", row.misfit)
    for number, said in enumerate(row.statements, start=1):
        if cause := disagreement(said):
            place = "the conclusion" if number > len(row.premises) else f"premise {number}"
            raise Redraw("sentence_mismatch", f"{place} {cause}: {said.sentence} | {said.text}")


def _structure(row: Row) -> list[str]:
    """The premises, with predicates and individuals numbered as they first appear."""
    numbers: dict[str, str] = {}

    def renamed(formula: Any) -> Any:
        if isinstance(formula, str):
            return numbers.setdefault(formula, f"n{len(numbers)}")
        if formula[0] == "atom":
            return "atom", renamed(formula[1]), tuple(map(renamed, formula[2]))
        return formula[0], *map(renamed, formula[1:])

    return [written(renamed(said.formula)) for said in row.premises]


def _candidates(chains: Chains, config: Config, rng: Random) -> Iterator[Corrupted]:
    """Each step, and each error type in it, has the weight of its best corrupted chain."""
    weighted = []
    for step, chance in position_weights(config.error_step, len(chains.correct)).items():
        found = [
            own
            for own in chains.corrupted(step)
            if own.error_type in (config.error_types or [own.error_type])
        ]
        alike = Counter(own.error_type for own in found)
        shares = [own.weight / alike[own.error_type] for own in found]
        scale = chance * max([own.weight for own in found], default=0) / (sum(shares) or 1)
        weighted += [(own, share * scale) for own, share in zip(found, shares, strict=True)]
    yield from in_drawn_order(weighted, rng)


class _Drafter:
    def __init__(
        self, row: Row, theory: Theory, prover: Prover, chains: Chains, wording: Wording
    ) -> None:
        self._row, self._theory, self._prover = row, theory, prover
        self._chains, self._wording = chains, wording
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
            {"formula": written(said.formula), "sentence": said.sentence}
            for said in self._row.statements
        ]
        traced = [
            {
                "premises": step.rule.premises if step.rule else [],
                "facts": [written(fact.formula) for fact in step.facts],
                "claim": step.claim and written(step.claim.formula),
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
