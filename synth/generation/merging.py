"""The last step of a run: from its parts to one manifest. `merge` takes it for several ranks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from os import PathLike
from typing import Any

from synth.core.errors import InputError, OptionError, SynthError
from synth.generation.parts import Plan
from synth.generation.rewording.tally import Tally
from synth.io.storage.folder import Folder, claimed, stored_manifest
from synth.io.storage.locks import WHOLE
from synth.io.storage.manifest import Manifest, Shard, require_folder
from synth.io.storage.places import Place, parquet_at, place_of
from synth.io.storage.reading import read_shard
from synth.io.storage.receipts import Receipt, write_skips
from synth.io.storage.shards import DATA
from synth.verifiers.rows import UNLABELLED

_NAMED = 10
_ROWS_AT_ONCE = 1000


def merge(folder: str | PathLike[str]) -> dict[str, Any]:
    """Check the parts that ranks have written to `folder`, write its manifest, and return that."""
    try:
        request = stored_manifest(path := place_of(folder))
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror or error}") from None
    if not request or not request.shard_size or not request.size:
        require_folder(path)
        raise InputError(f"{path}: holds no run of ranks")
    plan = Plan(request.size, request.shard_size, by_index=True, share=WHOLE)
    try:
        with claimed(path, request) as claim:
            kept = plan.kept(claim)
            if missing := list(plan.missing(kept)):
                named = ", ".join(map(str, missing[:_NAMED])) + ", ..." * (len(missing) > _NAMED)
                raise SynthError(
                    f"{path}: {len(missing):,} of {len(missing) + len(kept):,} parts are missing "
                    f"or damaged: {named}. Part K belongs to rank K modulo the world size. Run "
                    "those ranks again, or the same command without a rank"
                )
            return finish(claim, kept.values()).model_dump()
    except OptionError as error:
        raise InputError(error.cause) from None


def finish(folder: Folder, receipts: Iterable[Receipt]) -> Manifest:
    if folder.finished:
        folder.add_missing_card(folder.finished)
        return folder.finished
    in_order = sorted(receipts, key=lambda receipt: receipt.part.number)
    manifest = summed(folder, in_order)
    listed = {folder.path / shard.path for shard in manifest.shards}
    for split in manifest.config.get("splits", ["train"]):
        # A killed run for more pairs may have left a file that has no receipt.
        for stray in {*(folder.path / DATA).glob(f"{split}-{'[0-9]' * 5}.parquet")} - listed:
            stray.unlink()
    write_skips((skip for receipt in in_order for skip in receipt.skips), folder.path)
    folder.finish(manifest)
    return manifest


def summed(folder: Folder, receipts: list[Receipt]) -> Manifest:
    shards = sorted((shard for own in receipts for shard in own.shards), key=lambda own: own.path)
    splits, redraws = Counter[str](), Counter(folder.request.redraws)
    rewording, calls = Counter[str](), Counter[str]()
    for shard in shards:
        splits[shard.split] += shard.pairs + shard.chains
    for receipt in receipts:
        redraws.update(receipt.part.redraws)
        rewording.update(receipt.part.rewording)
        calls.update(receipt.part.calls)
    count = _chain_counts if folder.request.is_natural else _pair_counts
    totals = {
        "pairs": sum(shard.pairs for shard in shards),
        "chains": sum(shard.chains for shard in shards),
        "counts": {"split": dict(splits), **count(folder, shards)},
        "redraws": _ordered(redraws),
        "skipped": _ordered(Counter(skip.reason for own in receipts for skip in own.skips)),
        "rewording": Tally(rewording).report() if rewording else None,
        "calls": _ordered(calls) or None,
        "parts": [receipt.part for receipt in receipts],
        "shards": shards,
    }
    return folder.request.model_copy(update=totals)


def _pair_counts(folder: Folder, shards: list[Shard]) -> dict[str, dict[str, int]]:
    counts = {
        column: _ordered(Counter(column_of_pairs(folder.path, shards, column)))
        for column in ("domain", "error_type")
    }
    if "source" in folder.request.inputs:
        counts["ending"] = _ordered(Counter(_endings(folder.path, shards)))
    return counts


def _chain_counts(folder: Folder, shards: list[Shard]) -> dict[str, dict[str, int]]:
    domains, outcomes, evidence = Counter[str](), Counter[str](), Counter[str]()
    columns = ["domain", "first_error", "labels", "step_evidence"]
    for shard in shards:
        for table in read_shard(folder.path / shard.path, columns, _ROWS_AT_ONCE):
            for row in table.to_pylist():
                domains[row["domain"]] += 1
                outcomes[_outcome(row["first_error"], row["labels"])] += 1
                evidence.update(row["step_evidence"])
    counts = {"domain": domains, "outcome": outcomes, "step_evidence": evidence}
    return {name: _ordered(own) for name, own in counts.items()}


def _outcome(first_error: int | None, labels: list[bool | None]) -> str:
    if first_error is None:
        return "some_error" if False in labels else "unknown"
    return "correct" if first_error == -1 else "first_error"


def column_of_pairs(folder: Place, shards: Iterable[Shard], column: str) -> Iterator[Any]:
    """The value in each corrupted chain."""
    for shard in shards:
        with parquet_at(folder / shard.path) as file:
            yield from file.read([column], use_threads=False)[column].to_pylist()[1::2]


def _endings(folder: Place, shards: list[Shard]) -> Iterator[str]:
    columns = (column_of_pairs(folder, shards, name) for name in ("complete", "step_status"))
    for complete, status in zip(*columns, strict=True):
        yield "continued" if UNLABELLED in status else "recomputed" if complete else "early"


def _ordered(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items()))
