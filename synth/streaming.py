"""Pairs as a `datasets.IterableDataset`, in shards that workers and ranks can share out."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from synth.model import Pair
from synth.storage.schema import SCHEMA

ENDLESS = 10**15
# Ranks get whole shards only if their number divides this. Otherwise `datasets` deals out single
# rows, which parts each pair.
SHARDS = 2**6 * 3 * 5 * 7


def iterable_dataset(pairs_at: Callable[[range], Iterator[Pair]], n: int | None) -> Any:
    from datasets import Features, IterableDataset

    # Shards are dealt out in turn, so the larger ones must be neighbours.
    size, larger = divmod(n or ENDLESS, SHARDS)
    bounds = [size * shard + min(shard, larger) for shard in range(SHARDS + 1)]
    arguments = {"pairs_at": pairs_at, "spans": [range(*own) for own in pairwise(bounds)]}
    return IterableDataset.from_generator(_rows, Features.from_arrow_schema(SCHEMA), arguments)


def _rows(
    pairs_at: Callable[[range], Iterator[Pair]], spans: list[range]
) -> Iterator[dict[str, Any]]:
    for span in filter(None, spans):
        for pair in pairs_at(span):
            yield pair.correct.to_row()
            yield pair.corrupted.to_row()
