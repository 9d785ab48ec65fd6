"""The pairs that a report shows, drawn in one pass over the dataset."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import pyarrow.compute as pc

from synth.core.chains import Chain, Pair
from synth.core.positions import third
from synth.io.storage.manifest import Manifest
from synth.io.storage.reading import read_shard
from synth.io.storage.schema import SCHEMA, from_table

_ROWS_AT_ONCE = 1000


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
    for shard in manifest.shards:
        for table in read_shard(folder / shard.path, SCHEMA.names, _ROWS_AT_ONCE):
            lengths = pc.list_value_length(table["labels"]).to_pylist()[1::2]
            sample.positions.update(map(third, table["first_error"].to_pylist()[1::2], lengths))
            asked = {row // 2 for row, own in enumerate(table["id"].to_pylist()) if own in ids}
            for n in (n for n in range(len(lengths)) if n in asked or start + n in drawn):
                (pair,) = from_table(table.slice(2 * n, 2))
                sample.pairs += [pair] * (start + n in drawn)
                chains = pair.correct, pair.corrupted
                sample.named |= {c.id: c.labelled() for c in chains if c.id in ids}
            start += len(lengths)
    return sample
