"""A dataset folder's shards, checked, for whatever takes its labels as proved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from synth.core.config import unknown_name
from synth.core.errors import InputError, OptionError
from synth.io.storage.manifest import MANIFEST, UNFINISHED, Shard, check_shards, read_manifest
from synth.io.storage.reading import read_shard
from synth.io.storage.shards import DATA

_PAIRS_AT_ONCE = 500


def dataset_at(folder: Path) -> Path | None:
    """The dataset, whole or not, that this folder is or holds the shards of."""
    for own in (folder, folder.parent) if folder.name == DATA else (folder,):
        has_manifest = (own / MANIFEST).exists() or (own / UNFINISHED).exists()
        if has_manifest or any(map(_is_ours, own.glob(f"{DATA}/*-{'[0-9]' * 5}.parquet"))):
            return own
    return None


def _is_ours(shard: Path) -> bool:
    with suppress(OSError, pa.ArrowException):
        return pa.field("trace", pa.string()) in list(pq.read_schema(shard))
    return False


def whole_shards(folder: Path) -> list[Shard]:
    """Those of every split. `datasets` would also load a file that only has a shard's name."""
    shards = read_manifest(folder).shards
    check_shards(folder, shards)
    splits = {shard.split for shard in shards}
    found = {path for split in splits for path in folder.glob(f"{DATA}/{split}-*.parquet")}
    if unlisted := found - {folder / shard.path for shard in shards}:
        raise InputError(f"{min(unlisted)}: is not in the manifest; move it out of the dataset")
    return shards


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
        self.chains = sum(shard.chains for shard in self.shards)
        check_shards(folder, self.shards)

    def tables(self, columns: Sequence[str]) -> Iterator[pa.Table]:
        """Each holds whole pairs."""
        for shard in self.shards:
            yield from read_shard(self._folder / shard.path, columns, 2 * _PAIRS_AT_ONCE)
