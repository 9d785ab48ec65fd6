"""One split of a dataset folder, streamed, for whatever takes its labels as proved."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from synth.config import unknown_name
from synth.errors import OptionError
from synth.storage.manifest import check_shards, read_manifest

_PAIRS_AT_ONCE = 500


class Split:
    """Without a `name` it is the only one. `option` is what an error is to blame."""

    def __init__(self, folder: Path, name: str | None, option: str = "split") -> None:
        shards = read_manifest(folder).shards
        names = sorted({shard.split for shard in shards})
        if name is None and len(names) != 1:
            raise OptionError(option, f"choose one of {', '.join(names)}, so they are not mixed")
        if name not in (None, *names):
            raise OptionError(option, unknown_name("split", str(name), names))
        self._folder, self.name = folder, name or names[0]
        self.shards = [shard for shard in shards if shard.split == self.name]
        self.pairs = sum(shard.pairs for shard in self.shards)
        check_shards(folder, self.shards)

    def tables(self, columns: Sequence[str]) -> Iterator[pa.Table]:
        """Each holds whole pairs."""
        for shard in self.shards:
            with pq.ParquetFile(self._folder / shard.path) as file:
                yield from map(pa.table, file.iter_batches(2 * _PAIRS_AT_ONCE, columns=columns))
