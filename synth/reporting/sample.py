"""The pairs that a report shows, read without loading the rest."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import pyarrow.compute as pc
import pyarrow.parquet as pq

from synth.model import Chain, Pair
from synth.positions import third
from synth.storage.manifest import Manifest
from synth.storage.schema import SCHEMA, from_table


@dataclass
class Sample:
    """`positions` counts every pair of the dataset. `named` has the rows that were asked for."""

    pairs: list[Pair] = field(default_factory=list)
    named: dict[str, Chain] = field(default_factory=dict)
    positions: Counter[str] = field(default_factory=Counter)


def read_sample(
    folder: Path, manifest: Manifest, size: int, seed: int, ids: Collection[str]
) -> Sample:
    total = sum(shard.pairs for shard in manifest.shards)
    drawn, sample, start = {*Random(seed).sample(range(total), min(size, total))}, Sample(), 0
    for file, group in _row_groups(folder, manifest):
        light = file.read_row_group(group, ["id", "first_error", "labels"])
        lengths = pc.list_value_length(light["labels"]).to_pylist()[1::2]
        sample.positions.update(map(third, light["first_error"].to_pylist()[1::2], lengths))
        asked = {row // 2 for row, own in enumerate(light["id"].to_pylist()) if own in ids}
        if wanted := [n for n in range(len(lengths)) if n in asked or start + n in drawn]:
            rows = [2 * n + side for n in wanted for side in (0, 1)]
            table = file.read_row_group(group, SCHEMA.names).take(rows)
            for n, pair in zip(wanted, from_table(table), strict=True):
                sample.pairs += [pair] * (start + n in drawn)
                sample.named |= {c.id: c for c in (pair.correct, pair.corrupted) if c.id in ids}
        start += len(lengths)
    return sample


def _row_groups(folder: Path, manifest: Manifest) -> Iterator[tuple[pq.ParquetFile, int]]:
    for shard in manifest.shards:
        with pq.ParquetFile(folder / shard.path) as file:
            yield from ((file, group) for group in range(file.num_row_groups))
