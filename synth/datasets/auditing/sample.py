"""A domain's sampled chains as arrays. The problems only form groups here and go no further."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from synth.core.statistics import Ints, Mask
from synth.datasets.auditing.census import fingerprint, problem_text
from synth.io.tables.labelled import LabelledChain

_FINAL_ANSWER = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}|(-?\d+(?:[.,/]\d+)*)")


@dataclass(frozen=True)
class Sample:
    """Arrays have one entry a chain, or one a step with the chains laid end to end."""

    steps: list[tuple[str, ...]]
    answers: list[str]
    error_types: list[str | None]
    first_error: Ints
    twin: Ints  # for a corrupted chain, its correct twin; else -1
    group: Ints  # chains that must share a fold, numbered from 0

    @cached_property
    def corrupted(self) -> Mask:
        return self.first_error >= 0

    @cached_property
    def lengths(self) -> Ints:
        return np.array([len(steps) for steps in self.steps])

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def chain_of_step(self) -> Ints:
        return np.repeat(np.arange(len(self.steps)), self.lengths)

    @cached_property
    def position(self) -> Ints:
        return np.arange(len(self.chain_of_step)) - self.starts[self.chain_of_step]

    @cached_property
    def is_first_error(self) -> Mask:
        return np.equal(self.position, self.first_error[self.chain_of_step])


def build_sample(chains: Sequence[LabelledChain]) -> Sample:
    """Pair and group the chains."""
    pairs = [chain.pair_id or chain.problem_key or problem_text(chain) for chain in chains]
    correct = {pairs[i]: i for i, chain in enumerate(chains) if chain.first_error < 0}
    twin = [correct.get(pairs[i], -1) if c.first_error >= 0 else -1 for i, c in enumerate(chains)]
    return Sample(
        steps=[chain.steps for chain in chains],
        answers=[chain.answer or _stated_answer(chain.steps[-1]) for chain in chains],
        error_types=[chain.error_type for chain in chains],
        first_error=np.array([chain.first_error for chain in chains]),
        twin=np.array(twin),
        group=_groups(chains, twin),
    )


def _stated_answer(last_step: str) -> str:
    found = _FINAL_ANSWER.findall(last_step[-500:])
    boxed = [inside for inside, _ in found if inside]
    return str(boxed[-1] if boxed else found[-1][1] if found else "")


def _groups(chains: Sequence[LabelledChain], twin: list[int]) -> Ints:
    """Join chains that share a pair, a problem, or with their twins the same two texts.

    The last catches mirrors, whose texts trade labels. Split across folds, one teaches a probe
    the exact opposite of the other, and the AUC falls far below 0.5.
    """
    members: dict[Hashable, list[int]] = defaultdict(list)
    for index, chain in enumerate(chains):
        members["text", fingerprint(problem_text(chain))].append(index)
        if chain.problem_key:
            members["key", chain.problem_key].append(index)
        if chain.pair_id:
            members["pair", chain.pair_id].append(index)
        if twin[index] >= 0:
            members[frozenset((chain.steps, chains[twin[index]].steps))].append(index)
    links = np.array([(joined[0], index) for joined in members.values() for index in joined])
    graph = sparse.csr_matrix((np.ones(len(links)), links.T), shape=(len(chains),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)
