"""Named feature matrices, and the features made of words, places and answers."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any

import numpy as np
from scipy import sparse

from synth.core.statistics import Ints
from synth.datasets.auditing.sample import Sample

# A number, a word, or any one symbol.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)?|\S")
_MIN_ROWS = 3
_NEW = "new word "


@dataclass(frozen=True)
class Features:
    """A dense or sparse matrix with a row for each chain, or for each step."""

    matrix: Any
    names: list[str]

    def __add__(self, other: "Features") -> "Features":
        parts = [sparse.csr_matrix(part.matrix) for part in (self, other)]
        return Features(sparse.hstack(parts, format="csr"), self.names + other.names)


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def membership(owner: Ints) -> Any:
    """The matrix that sums rows by their owner."""
    return sparse.csr_matrix((np.ones(len(owner)), (owner, np.arange(len(owner)))))


def wording_features(sample: Sample) -> tuple[Features, Features]:
    """For chains and for steps: 1-2-grams, and which words a step brings into its chain."""

    def terms() -> Iterator[list[str]]:
        for steps in sample.steps:
            seen: set[str] = set()
            for step in steps:
                tokens = tokenize(step)
                new = [_NEW + token for token in tokens if token not in seen]
                seen.update(tokens)
                yield [*tokens, *map(" ".join, pairwise(["^", *tokens, "$"])), *new]

    found = _indicators(terms())
    names = [
        f'{_NEW}"{term.removeprefix(_NEW)}"' if term.startswith(_NEW) else f'"{term}"'
        for term in found.names
    ]
    chains = membership(sample.chain_of_step) @ found.matrix
    return Features(chains, names), Features(found.matrix, names)


def place_features(sample: Sample) -> Features:
    """Where each step stands in its chain."""
    lengths = sample.lengths[sample.chain_of_step].tolist()
    return _indicators(
        [
            f"position: step {step}",
            f"position: {length - 1 - step} before the last step",
            f"position: quarter {1 + int(4 * (step + 0.5) / length)} of the chain",
            f"position: step {step} of {length}",
        ]
        for step, length in zip(sample.position.tolist(), lengths, strict=True)
    )


def answer_features(sample: Sample) -> Features:
    """The final answer, its tokens and its shape."""
    return _indicators(
        [
            f'answer is "{answer}"',
            f'answer has the shape "{re.sub(r"[0-9]", "#", answer)}"',
            *(f'answer ends in "{answer[-size:]}"' for size in (1, 2)),
            *(f'answer holds "{token}"' for token in tokenize(answer)),
        ]
        for answer in (answer[:80] for answer in sample.answers)
    )


def _indicators(rows: Iterable[list[str]]) -> Features:
    columns: dict[str, int] = defaultdict(count().__next__)
    indices, ends = array("i"), [0]
    for terms in rows:
        indices.extend(map(columns.__getitem__, dict.fromkeys(terms)))
        ends.append(len(indices))
    ones = np.ones(len(indices), dtype=np.float32)
    matrix = sparse.csr_matrix((ones, np.asarray(indices), ends), (len(ends) - 1, len(columns)))
    common = np.bincount(matrix.indices, minlength=len(columns)) >= _MIN_ROWS
    return Features(matrix[:, common], [n for n, kept in zip(columns, common, strict=True) if kept])
