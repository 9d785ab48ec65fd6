"""The record of a finished part: written after its shards, and trusted only if they match it."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Literal

from pydantic import BaseModel, ValidationError

from synth.core.files import json_lines
from synth.io.storage.manifest import UNFINISHED, Manifest, Part, Shard, is_intact
from synth.io.storage.places import Place, put_text
from synth.io.storage.shards import shard_path

SKIPPED = "skipped.jsonl"

_log = logging.getLogger("synth")


class Skip(BaseModel):
    """A row of a source file that gave no pair. `row` counts from 0, and `id` is the file's own."""

    line: int
    row: int
    id: str | None
    reason: str = ""
    detail: str = ""


class Receipt(BaseModel):
    """`request` is a hash of all that decides the rows."""

    version: Literal[1] = 1
    request: str
    part: Part
    shards: list[Shard]
    skips: list[Skip]

    def is_intact(self, folder: Place) -> bool:
        damaged = [shard.path for shard in self.shards if not is_intact(folder, shard)]
        for path in damaged:
            _log.warning("%s is missing or differs from its checksum.", folder / path)
        return not damaged


def write_receipt(receipt: Receipt, folder: Place) -> None:
    path = folder / UNFINISHED / f"part-{receipt.part.number:05}.json"
    put_text(path, receipt.model_dump_json(), folder / UNFINISHED)


def read_receipts(folder: Place, manifest: Manifest, request: str) -> dict[int, Receipt]:
    """The manifest's parts, and over them any made since. One that cannot be read is made again."""
    found, skips = {}, _read_skips(folder)
    # Each part's skips follow those of the part before, so with any missing none can be placed.
    is_whole = len(skips) >= sum(part.skipped for part in manifest.parts or ())
    unplaced = iter(skips if is_whole else ())
    listed = {shard.path: shard for shard in manifest.shards}
    splits = sorted({shard.split for shard in manifest.shards})
    for part in manifest.parts or ():
        paths = (shard_path(split, part.number) for split in splits)
        shards = [listed[path] for path in paths if path in listed]
        own = list(islice(unplaced, part.skipped))
        held = sum(shard.pairs + shard.chains for shard in shards)
        if len(own) == part.skipped and held == part.pairs + (part.chains or 0):
            found[part.number] = Receipt(request=request, part=part, shards=shards, skips=own)
    for path in (folder / UNFINISHED).glob("part-*.json"):
        with suppress(ValidationError):
            if (receipt := Receipt.model_validate_json(path.read_bytes())).request == request:
                found[receipt.part.number] = receipt
    return found


def write_skips(skips: Iterable[Skip], folder: Place) -> None:
    if text := json_lines(skip.model_dump() for skip in skips):
        put_text(folder / SKIPPED, text, folder / UNFINISHED)


def _read_skips(folder: Place) -> list[Skip]:
    try:
        return [*map(Skip.model_validate_json, (folder / SKIPPED).read_bytes().splitlines())]
    except (FileNotFoundError, ValidationError):
        return []
