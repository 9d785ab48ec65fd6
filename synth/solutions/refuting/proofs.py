"""Labels for the steps of a solution. Each is one that the verifier has proved from the text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from synth.formulas.tree import Unknown
from synth.solutions.answers.commas import with_decimal_points
from synth.solutions.refuting.claims import Claim, Terms
from synth.solutions.refuting.passages import Passage
from synth.solutions.refuting.posed import posed_claims
from synth.solutions.refuting.refutations import refutations
from synth.verifiers.chains import judge_chain
from synth.verifiers.formal import MAX_CHARACTERS, MAX_STEPS, Formal, Rejected
from synth.verifiers.rows import Stored


@dataclass(frozen=True)
class Proofs:
    """A label is False if its step is refuted, True if it is wholly proved, and else None."""

    formal: Formal
    labels: list[bool | None]


def prove_steps(problem: str, steps: Sequence[str]) -> Proofs:
    """A step is refuted only if it is false with decimal commas too, as x = 2,5 may not be."""
    proved, labels = _proved(problem, steps)
    if False in labels:
        pointed = tuple(map(with_decimal_points, steps))
        others = {(problem, pointed), (with_decimal_points(problem), pointed)}
        for other in others - {(problem, tuple(steps))}:
            for step, label in enumerate(labels_as_written(*other)):
                if labels[step] is False and label is not False:
                    labels[step] = None
                    del proved[step]
    return Proofs(_formal(len(steps), proved), labels)


def labels_as_written(problem: str, steps: Sequence[str]) -> list[bool | None]:
    """With a point for decimals and commas for thousands."""
    return _proved(problem, steps)[1]


def _proved(problem: str, steps: Sequence[str]) -> tuple[dict[int, Terms], list[bool | None]]:
    passage = Passage(problem, steps[:MAX_STEPS])
    proved: dict[int, Terms] = {}
    labels: list[bool | None] = [None] * len(steps)
    room = MAX_CHARACTERS // 2
    for label, claims in _candidates(passage):
        if labels[step := claims[0].step] is None:
            with suppress(Unknown, Rejected):
                terms = Terms(passage, claims)
                # Each step is asked on its own, so that one too hard for Z3 costs only itself.
                if len(terms.text) < room and _is_proved(passage, step, terms, label=label):
                    proved[step], labels[step] = terms, label
                    room -= len(terms.text)
    return proved, labels


def _candidates(passage: Passage) -> Iterator[tuple[bool, list[Claim]]]:
    """Refutations come first, and so overrule."""
    yield from ((False, [claim]) for claim in refutations(passage))
    yield from posed_claims(passage)


def _is_proved(passage: Passage, step: int, terms: Terms, *, label: bool) -> bool:
    steps = passage.steps[: step + 1]
    chain = Stored(passage.problem, steps, None, _formal(len(steps), {step: terms}))
    return judge_chain(chain)[step].status == ("valid" if label else "invalid")


def _formal(length: int, proved: Mapping[int, Terms]) -> Formal:
    by_step = [proved.get(step) for step in range(length)]
    premises, uses = list[str](), []
    for terms in by_step:
        own = terms.premises if terms else []
        uses.append(list(range(len(premises), len(premises) + len(own))))
        premises += own
    claimed = [terms for terms in by_step if terms]
    return Formal(
        declarations="".join(f"(declare-const {n} Real)" for own in claimed for n in own.constants),
        background=[fact for terms in claimed for fact in terms.background],
        premises=premises,
        claims=[terms.claim if terms else "true" for terms in by_step],
        goal="true",
        checks=["follows" if terms else "unread" for terms in by_step],
        uses_premises=uses,
        uses_steps=[[] for _ in by_step],
        text_check="quotes",
        spans=[[[*span] for span in terms.spans] if terms else [] for terms in by_step],
    )
