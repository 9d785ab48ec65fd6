"""Writes pairs into `data/SPLIT-NNNNN.parquet`."""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from synth.seeding import digest
from synth.storage.manifest import Shard, checksum

DATA = "data"


def split_of(problem_key: str, splits: Mapping[str, float]) -> str:
    """Decided by the problem alone, so that splits share no problem even across seeds."""
    bounds = list(accumulate(splits.values()))
    point = int(digest("split", problem_key)[:12], 16) / 16**12
    return list(splits)[bisect(bounds[:-1], point * bounds[-1])]


class ShardWriter:
    """Streams rows to one open shard for each split. A shard gets its name once it is whole."""

    def __init__(self, folder: Path, splits: Mapping[str, float], shard_size: int) -> None:
        self._folder, self._splits, self._shard_size = folder, splits, shard_size
        self._open: dict[str, pq.ParquetWriter] = {}
        self._filled: Counter[str] = Counter()
        self._shards: list[Shard] = []

    def add(self, table: pa.Table) -> None:
        keys = table["problem_key"].to_pylist()[::2]
        splits = [split_of(key, self._splits) for key in keys]
        for split in dict.fromkeys(splits):
            rows = table
            if len(self._splits) > 1:
                rows = table.filter([own == split for own in splits for _ in range(2)])
            while len(rows):
                room = 2 * (self._shard_size - self._filled[split])
                self._write(split, rows.slice(0, room))
                rows = rows.slice(min(room, len(rows)))

    def finish(self) -> list[Shard]:
        for split in list(self._open):
            self._seal(split)
        return sorted(self._shards, key=lambda shard: shard.path)

    def _write(self, split: str, rows: pa.Table) -> None:
        if split not in self._open:
            self._open[split] = pq.ParquetWriter(
                self._partial(split), rows.schema, compression="zstd"
            )
        self._open[split].write_table(rows)
        self._filled[split] += len(rows) // 2
        if self._filled[split] == self._shard_size:
            self._seal(split)

    def _seal(self, split: str) -> None:
        self._open.pop(split).close()
        number = sum(shard.split == split for shard in self._shards)
        name = f"{DATA}/{split}-{number:05}.parquet"
        path = self._partial(split).rename(self._folder / name)
        pairs = self._filled.pop(split)
        self._shards.append(Shard(path=name, split=split, pairs=pairs, sha256=checksum(path)))

    def _partial(self, split: str) -> Path:
        return self._folder / DATA / f".{split}.partial"
