"""From a logic problem in a file to a labelled pair."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

from synth.core.chains import Pair
from synth.core.config import Config
from synth.core.errors import Redraw
from synth.core.labelling import labelling
from synth.core.positions import position_weights
from synth.core.seeding import digest, in_drawn_order, seeded
from synth.domains.first_order.syntax import Formula, written
from synth.solutions.arguments.chains import Chains, Corrupted
from synth.solutions.arguments.drafts import Drafter
from synth.solutions.arguments.english import read_english
from synth.solutions.arguments.phrases import Phrases
from synth.solutions.arguments.proofs import CONCLUSION, Prover, Step
from synth.solutions.arguments.rows import Row, read_row
from synth.solutions.arguments.theory import Theory, gold_answer
from synth.verifiers.stages import finished

_MOST_TRIES = 25


def make_pair(
    values: Mapping[str, Any],
    columns: tuple[str, str],
    config: Config,
    source_id: str | None = None,
) -> Pair:
    """Raises `Redraw` if the row must be skipped."""
    as_written = read_row(values, columns)
    gold = gold_answer(as_written)
    english = read_english(as_written)
    row, phrases = english.row, Phrases(english)
    theory, generous = Theory(row), Theory(row, english.doubts)
    if any(own.answers([row.conclusion.formula]) != [gold] for own in (theory, generous)):
        raise Redraw("answer_in_doubt", "it depends on something that no sentence quite says")
    prover = Prover(row, theory)
    chains = Chains(prover, gold)
    if config.steps and not config.steps[0] <= len(chains.correct) <= config.steps[1]:
        low, high = config.steps
        raise Redraw("step_count", f"it has {len(chains.correct)} steps, outside {low} to {high}")

    options = config.seed, config.error_types, config.error_step, config.steps
    pair_id = digest([(said.text, said.sentence) for said in row.statements], *options)
    rng = seeded(pair_id)
    drafter = Drafter(row, theory, prover, chains, phrases, rng)
    correct = drafter.draft(chains.correct, None)
    for wrong in islice(_candidates(chains, config, rng), _MOST_TRIES):
        # What follows only for a generous reader can be called neither right nor wrong.
        claims = _claims(wrong.steps[wrong.error_step :], row)
        if english.doubts and theory.answers(claims) != generous.answers(claims):
            continue
        try:
            proof = labelling(
                correct,
                drafter.draft(wrong.steps, wrong.error_step),
                pair_id=pair_id,
                domain="logic",
                theme="source",
                # FOLIO asks several questions of one set of premises, and they must share a split.
                problem_key=digest("argument", _structure(as_written)),
                verbalizer="source",
                source_id=source_id,
                error_type=wrong.error_type,
                error_step=wrong.error_step,
            )
            return finished(proof)
        except Redraw:
            continue
    raise Redraw("no_plausible_error", "its premises invite no error of the types and steps asked")


def _claims(steps: Sequence[Step], row: Row) -> list[Formula]:
    """What the steps affirm or deny."""
    atoms = [step.claim.atom for step in steps if step.claim]
    return [row.conclusion.formula if atom == CONCLUSION else atom for atom in atoms]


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
        best = max([own.weight for own in found], default=0)
        scale = chance * best / (sum(shares) or 1)
        weighted += [(own, share * scale) for own, share in zip(found, shares, strict=True)]
    yield from in_drawn_order(weighted, rng)
