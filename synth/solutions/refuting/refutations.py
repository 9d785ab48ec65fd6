"""Every false claim that can be found in a passage, whatever its problem is about."""

from collections.abc import Iterator

from synth.formulas.tree import span_of
from synth.solutions.refuting.arithmetic import false_links
from synth.solutions.refuting.claims import Claim
from synth.solutions.refuting.established import changed_values
from synth.solutions.refuting.facts import false_facts
from synth.solutions.refuting.identities import false_identities
from synth.solutions.refuting.moves import false_move
from synth.solutions.refuting.passages import PROBLEM, Passage
from synth.solutions.refuting.stance import is_mentioned


def refutations(passage: Passage) -> Iterator[Claim]:
    earlier = None
    for chain in passage.statements:
        if passage.step_at(chain.start) == PROBLEM:
            continue
        if is_mentioned(passage, chain):
            # What is supposed may still be worked on wrongly.
            earlier = chain
            continue
        if earlier and (claim := false_move(passage, earlier, chain)):
            yield claim
        yield from false_links(passage, chain)
        yield from false_identities(passage, chain)
        # Each of several cases is made from the statement before them all.
        is_last = not chain.cases or chain.end >= span_of(chain.cases)[1]
        earlier = chain if is_last else earlier
    yield from changed_values(passage)
    yield from false_facts(passage)
