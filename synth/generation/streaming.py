"""Pairs as a `datasets.IterableDataset`, in shards that workers and ranks can share out."""

from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import Any

from datasets import DatasetInfo, Features, IterableDataset
from datasets.iterable_dataset import ExamplesIterable

from synth.core.chains import Pair
from synth.io.storage.schema import SCHEMA

ENDLESS = 10**15
# Most numbers of ranks divide this, and then all get equally many pairs.
SHARDS = 2**6 * 3 * 5 * 7


# Given the places of some pairs, and for each how many all readers have had before it.
PairsAt = Callable[[range, range], Iterator[Pair]]


def iterable_dataset(pairs_at: PairsAt, n: int | None) -> Any:
    # Shards are dealt out in turn, so the larger ones must be neighbours.
    size, larger = divmod(n or ENDLESS, SHARDS)
    bounds = [size * shard + min(shard, larger) for shard in range(SHARDS + 1)]
    spans = [range(*own) for own in pairwise(bounds)]
    info = DatasetInfo(features=Features.from_arrow_schema(SCHEMA))
    return IterableDataset(_WholePairs(pairs_at, spans, readers=1), info)


class _Divisible(int):
    def __mod__(self, _: int) -> int:
        return 0


class _WholePairs(ExamplesIterable):  # type: ignore[misc]
    """Ranks get whole shards only if their number divides that of the shards, so this says it does.

    Otherwise `datasets` deals out single rows: every other rank gets only correct chains, and each
    makes all the pairs.
    """

    def __init__(self, pairs_at: PairsAt, spans: list[range], readers: int) -> None:
        # A curriculum rises with what has been read, wherever the reader's own pairs lie.
        bounds = accumulate((len(span) * readers for span in spans), initial=0)
        progress = [range(*own, readers) for own in pairwise(bounds)]
        super().__init__(_rows, {"pairs_at": pairs_at, "spans": spans, "progress": progress})
        self._pairs_at, self._readers = pairs_at, readers

    @property
    def num_shards(self) -> int:
        return _Divisible(super().num_shards)

    def shuffle_data_sources(self, generator: Any) -> "_WholePairs":
        spans = super().shuffle_data_sources(generator).kwargs["spans"]
        return _WholePairs(self._pairs_at, spans, self._readers)

    def shard_data_sources(
        self, num_shards: int, index: int, contiguous: bool = True
    ) -> "_WholePairs":
        spans = self.kwargs["spans"]
        own = _stretch(spans, num_shards, index) if contiguous else spans[index::num_shards]
        return _WholePairs(self._pairs_at, own, self._readers * num_shards)


def _stretch(spans: list[range], parts: int, index: int) -> list[range]:
    """One of so many equal runs of pairs. Spans differ in size, and most may be empty."""
    *starts, total = accumulate(map(len, spans), initial=0)
    low, high = total * index // parts, total * (index + 1) // parts
    return [
        span[max(low - start, 0) : max(high - start, 0)]
        for span, start in zip(spans, starts, strict=True)
    ]


def _rows(
    pairs_at: PairsAt, spans: list[range], progress: list[range]
) -> Iterator[tuple[str, dict[str, Any]]]:
    for span, read in zip(spans, progress, strict=True):
        for pair in pairs_at(span, read) if span else ():
            for chain in (pair.correct, pair.corrupted):
                yield chain.id, chain.to_row()
