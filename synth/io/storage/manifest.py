"""`manifest.json`: how a dataset was made, and what its files must be."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any, Self

from pydantic import BaseModel

from synth.core.config import validated
from synth.core.errors import InputError
from synth.io.storage.places import Place
from synth.io.storage.schema import FORMAT_VERSION, READABLE_VERSIONS, unreadable_version

MANIFEST = "manifest.json"
UNFINISHED = ".unfinished"
NOT_FINISHED = "the run has not finished; repeat its command, or after ranks run `synth merge`"


class Shard(BaseModel):
    path: str
    split: str
    pairs: int
    sha256: str
    # Rows without a twin.
    chains: int = 0


class Part(BaseModel):
    """The shards of one number. They came of the supply's places from `start` up to `stop`."""

    number: int
    start: int
    stop: int
    pairs: int
    skipped: int
    ends_supply: bool
    redraws: dict[str, int]
    rewording: dict[str, int]
    # Only in a dataset of single chains.
    chains: int | None = None
    calls: dict[str, int] = {}

    @property
    def size(self) -> int:
        """In what a run is cut by: pairs made, or solutions read."""
        return self.pairs if self.chains is None else self.chains + self.skipped


class Manifest(BaseModel):
    """docs/rows.md describes each field."""

    format_version: int = FORMAT_VERSION
    pairs: int
    chains: int = 0
    solutions: int | None = None
    config: dict[str, Any]
    versions: dict[str, str]
    inputs: dict[str, str]
    counts: dict[str, dict[str, int]]
    redraws: dict[str, int]
    skipped: dict[str, int]
    notes: list[str] = []
    evidence: str | None = None
    rewording: dict[str, Any] | None = None
    calls: dict[str, int] | None = None
    fingerprint: str | None = None
    short_cells: dict[str, int] | None = None
    shard_size: int | None = None
    parts: list[Part] | None = None
    shards: list[Shard]

    @property
    def is_natural(self) -> bool:
        """Whether it holds solutions labelled as they are, and so no pairs."""
        return self.solutions is not None

    @property
    def size(self) -> int:
        """As a part's."""
        return self.solutions or self.pairs

    @property
    def rows(self) -> int:
        return 2 * self.pairs + self.chains

    @classmethod
    def without_rows(cls, **fields: Any) -> Self:
        return cls(**{"counts": {}, "redraws": {}, "skipped": {}, "shards": [], **fields})

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"


def read_manifest(folder: Place, name: str = MANIFEST) -> Manifest:
    path = folder / name
    try:
        stored = json.loads(path.read_bytes())
        found = stored.get("format_version") if isinstance(stored, dict) else None
        if found not in READABLE_VERSIONS:
            raise ValueError(unreadable_version(found))
        return validated(Manifest, stored)
    except OSError as error:
        if (folder / UNFINISHED / MANIFEST).exists():
            raise InputError(f"{folder}: {NOT_FINISHED}") from None
        require_folder(folder)
        raise InputError(f"{path}: {error.strerror or error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def require_folder(folder: Place) -> None:
    if not folder.is_dir():
        cause = "is a file, not a dataset's folder" if folder.exists() else "no such folder"
        raise InputError(f"{folder}: {cause}") from None


def check_shards(folder: Place, shards: Sequence[Shard]) -> None:
    """For whatever takes the labels as proved without proving them again."""
    for shard in shards:
        if not is_intact(folder, shard):
            path = folder / shard.path
            raise InputError(f"{path}: is missing or differs from the manifest's checksum")


def is_intact(folder: Place, shard: Shard) -> bool:
    path = folder / shard.path
    return path.is_file() and checksum(path) == shard.sha256


def checksum(path: Place) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
