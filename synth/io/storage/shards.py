"""Writes the rows of one part into `data/SPLIT-NNNNN.parquet`, a file for each split."""

import os
from bisect import bisect
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import accumulate
from math import sqrt
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
import pyarrow.parquet as pq

from synth.core.seeding import digest
from synth.io.storage.manifest import Shard, checksum

DATA = "data"


def split_of(problem_key: str, splits: Mapping[str, float]) -> str:
    """Decided by the problem alone, so that splits share no problem even across seeds."""
    bounds = list(accumulate(splits.values()))
    point = int(digest("split", problem_key)[:12], 16) / 16**12
    return list(splits)[bisect(bounds[:-1], point * bounds[-1])]


def weight_of(split: Any) -> float:
    """A split in a config is its weight, or options among which is its weight."""
    return float(split["weight"] if isinstance(split, Mapping) else split)


def problem_shares(config: Mapping[str, Any]) -> dict[str, float]:
    """What `split_of` goes by, for the options of a config or a manifest.

    A split with options of its own must draw until it finds a problem that is its own. The square
    root of its weight is the share that makes such draws the fewest in all.
    """
    splits, apart = config.get("splits", {"train": 1.0}), splits_apart(config)
    weights = {name: weight_of(own) for name, own in splits.items()}
    together = sum(weights[name] for name in splits if name not in apart)
    return {
        name: weight / sqrt(weight if name in apart else together) if apart else weight
        for name, weight in weights.items()
    }


def splits_apart(config: Mapping[str, Any]) -> list[str]:
    """Those that have options of their own. A curriculum is the training split's."""
    splits = config.get("splits", {"train": 1.0})
    rising = training_split(splits) if config.get("curriculum") else None
    return [name for name, own in splits.items() if isinstance(own, Mapping) or name == rising]


def training_split(names: Collection[str]) -> str | None:
    """`train`, or else the only split, or the only one with a name such as `training`."""
    likely = [name for name in names if name.startswith("train") or len(names) == 1]
    return "train" if "train" in names else likely[0] if len(likely) == 1 else None


def shard_path(split: str, part: int) -> str:
    return f"{DATA}/{split}-{part:05}.parquet"


class ShardWriter:
    """Streams rows to files in `scratch`, and at the end removes any that are still there."""

    def __init__(self, scratch: Path, splits: Mapping[str, float], part: int) -> None:
        self._scratch, self._splits, self._part = scratch, splits, part
        self._open: dict[str, pq.ParquetWriter] = {}
        self._pairs: Counter[str] = Counter()
        self._chains: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for split, writer in self._open.items():
            with suppress(OSError):
                writer.close()
            # After a failed close, it would try again when collected.
            writer.is_open = False
            with suppress(OSError):
                self._partial(split).unlink()

    def add(self, table: pa.Table) -> None:
        if len(self._splits) == 1:
            return self._write(next(iter(self._splits)), table)
        keys = table["problem_key"].to_pylist()
        splits = {key: split_of(key, self._splits) for key in dict.fromkeys(keys)}
        for split in dict.fromkeys(splits.values()):
            self._write(split, table.filter([splits[key] == split for key in keys]))

    def seal(self) -> dict[Path, Shard]:
        """Each whole file, with the shard that it is to become."""
        sealed = {}
        for split, writer in sorted(self._open.items()):
            writer.close()
            path, name = self._partial(split), shard_path(split, self._part)
            with path.open("r+b") as file:
                os.fsync(file.fileno())
            counts = {"pairs": self._pairs[split], "chains": self._chains[split]}
            sealed[path] = Shard(path=name, split=split, sha256=checksum(path), **counts)
        return sealed

    def _write(self, split: str, rows: pa.Table) -> None:
        if not len(rows):
            return
        if split not in self._open:
            path = self._partial(split)
            self._open[split] = pq.ParquetWriter(path, rows.schema, compression="zstd")
        self._open[split].write_table(rows)
        self._chains[split] += (singles := rows["pair_id"].null_count)
        self._pairs[split] += (len(rows) - singles) // 2

    def _partial(self, split: str) -> Path:
        return self._scratch / f"{split}-{self._part:05}.partial"
