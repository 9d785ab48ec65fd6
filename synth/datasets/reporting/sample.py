"""The pairs or single chains that a report shows, drawn in one pass over the dataset."""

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
from synth.io.storage.schema import SCHEMA, chains_of

_ROWS_AT_ONCE = 1000


@dataclass
class Sample:
    """`positions` counts every first error of the dataset. `named` has the rows asked for."""

    pairs: list[Pair] = field(default_factory=list)
    # Those of a dataset whose rows have no twins.
    singles: list[Chain] = field(default_factory=list)
    named: dict[str, Chain] = field(default_factory=dict)
    positions: Counter[str] = field(default_factory=Counter)


def read_sample(
    folder: Path, manifest: Manifest, size: int, seed: int, ids: Collection[str]
) -> Sample:
    width = 1 if manifest.is_natural else 2
    total = sum(shard.pairs + shard.chains for shard in manifest.shards)
    drawn, sample, start = {*Random(seed).sample(range(total), min(size, total))}, Sample(), 0
    for shard in manifest.shards:
        for table in read_shard(folder / shard.path, SCHEMA.names, _ROWS_AT_ONCE):
            lengths = pc.list_value_length(table["completions"]).to_pylist()
            errors = zip(table["first_error"].to_pylist(), lengths, strict=True)
            sample.positions.update(third(*own) for own in errors if own[0] not in (None, -1))
            asked = {row // width for row, own in enumerate(table["id"].to_pylist()) if own in ids}
            items = len(table) // width
            for n in (n for n in range(items) if n in asked or start + n in drawn):
                chains = [*chains_of(table.slice(width * n, width))]
                if start + n in drawn and manifest.is_natural:
                    sample.singles += chains
                elif start + n in drawn:
                    sample.pairs.append(Pair(*chains))
                named = (own for own in chains if own.id in ids)
                sample.named |= {c.id: c if manifest.is_natural else c.labelled() for c in named}
            start += items
    return sample
