"""`manifest.json`: how a dataset was made, and what its files must be."""

import hashlib
import json
import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from synth.config import validated
from synth.errors import InputError
from synth.storage.schema import FORMAT_VERSION

MANIFEST = "manifest.json"
_PACKAGES = ("prm-synth", "sympy", "z3-solver", "jinja2", "pyarrow")


class Shard(BaseModel):
    path: str
    split: str
    pairs: int
    sha256: str


class Manifest(BaseModel):
    """docs/rows.md describes each field."""

    format_version: int = FORMAT_VERSION
    pairs: int
    config: dict[str, Any]
    versions: dict[str, str]
    inputs: dict[str, str]
    counts: dict[str, dict[str, int]]
    redraws: dict[str, int]
    skipped: dict[str, int]
    rewording: dict[str, Any] | None = None
    fingerprint: str | None = None
    short_cells: dict[str, int] | None = None
    shards: list[Shard]


def versions() -> dict[str, str]:
    """Of all that bears on the rows."""
    return {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}}


def write_manifest(manifest: Manifest, folder: Path) -> None:
    (folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        stored = json.loads(path.read_bytes())
        found = stored.get("format_version") if isinstance(stored, dict) else None
        if found != FORMAT_VERSION:
            raise ValueError(f"has format version {found}; this release reads {FORMAT_VERSION}")
        return validated(Manifest, stored)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def check_shards(folder: Path, shards: Sequence[Shard]) -> None:
    """For whatever takes the labels as proved without proving them again."""
    for shard in shards:
        path = folder / shard.path
        if not path.is_file() or checksum(path) != shard.sha256:
            raise InputError(f"{path}: is missing or differs from the manifest's checksum")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
