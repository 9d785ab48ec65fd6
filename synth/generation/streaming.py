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


def iterable_dataset(pairs_at: Callable[[range], Iterator[Pair]], n: int | None) -> Any:
    # Shards are dealt out in turn, so the larger ones must be neighbours.
    size, larger = divmod(n or ENDLESS, SHARDS)
    bounds = [size * shard + min(shard, larger) for shard in range(SHARDS + 1)]
    arguments = {"pairs_at": pairs_at, "spans": [range(*own) for own in pairwise(bounds)]}
    info = DatasetInfo(features=Features.from_arrow_schema(SCHEMA))
    return IterableDataset(_WholePairs(_rows, arguments), info)


class _Divisible(int):
    def __mod__(self, _: int) -> int:
        return 0


class _WholePairs(ExamplesIterable):  # type: ignore[misc]
    """Ranks get whole shards only if their number divides that of the shards, so this says it does.

    Otherwise `datasets` deals out single rows: every other rank gets only correct chains, and each
    makes all the pairs.
    """

    @property
    def num_shards(self) -> int:
        return _Divisible(super().num_shards)

    def shuffle_data_sources(self, generator: Any) -> "_WholePairs":
        return _WholePairs(_rows, super().shuffle_data_sources(generator).kwargs)

    def shard_data_sources(
        self, num_shards: int, index: int, contiguous: bool = True
    ) -> "_WholePairs":
        spans = self.kwargs["spans"]
        own = _stretch(spans, num_shards, index) if contiguous else spans[index::num_shards]
        return _WholePairs(_rows, {**self.kwargs, "spans": own})


def _stretch(spans: list[range], parts: int, index: int) -> list[range]:
    """One of so many equal runs of pairs. Spans differ in size, and most may be empty."""
    *starts, total = accumulate(map(len, spans), initial=0)
    low, high = total * index // parts, total * (index + 1) // parts
    return [
        span[max(low - start, 0) : max(high - start, 0)]
        for span, start in zip(spans, starts, strict=True)
    ]


def _rows(
    pairs_at: Callable[[range], Iterator[Pair]], spans: list[range]
) -> Iterator[tuple[str, dict[str, Any]]]:
    for span in filter(None, spans):
        for pair in pairs_at(span):
            for chain in (pair.correct, pair.corrupted):
                yield chain.id, chain.to_row()
