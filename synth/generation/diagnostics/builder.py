"""`diagnostic`: from options and training data to a frozen folder."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from synth.core.config import Lengths, Names, OneOrMany, Whole, unknown_name, validated
from synth.core.errors import OptionError
from synth.core.parallel import ordered_map
from synth.core.versions import versions
from synth.domains.base import Domain
from synth.generation.diagnostics.cells import LENGTHS, SLICES, Cell, Filler, cells
from synth.generation.diagnostics.training import Training, every_chain
from synth.generation.registry import DOMAINS, domain_named
from synth.io.overlap import Paths, fingerprint, paths
from synth.io.storage.folder import claimed
from synth.io.storage.manifest import MANIFEST, Manifest, read_manifest
from synth.io.storage.places import place_of
from synth.io.storage.shards import ShardWriter

SPLIT = "test"
_log = logging.getLogger("synth")


class _Options(BaseModel):
    seed: Whole
    per_cell: Annotated[Whole, Field(ge=1, le=1000)]
    domains: Names
    slices: Names
    error_types: Names | None
    steps: Annotated[tuple[Lengths, ...], OneOrMany] | None
    workers: Annotated[Whole, Field(ge=1, le=1024)]


def diagnostic(
    out: str | PathLike[str],
    *,
    train: Paths = (),
    per_cell: int = 2,
    domains: str | Sequence[str] | None = None,
    slices: str | Sequence[str] | None = None,
    error_types: str | Sequence[str] | None = None,
    steps: str | Sequence[str] | None = None,
    seed: int = 0,
    workers: int = 1,
    progress: Callable[[int, int], object] | None = None,
) -> dict[str, Any]:
    """Write a diagnostic set that shares no problem with `train`, and return its manifest.

    `progress` is called with the cells done and the cells in all.
    """
    chosen: dict[str, Any] = {"domains": domains or list(DOMAINS), "slices": slices or SLICES}
    chosen |= {"error_types": error_types or None, "steps": steps or None}
    options = validated(
        _Options, {"seed": seed, "per_cell": per_cell, "workers": workers, **chosen}
    )
    for name in sorted({*options.slices} - {*SLICES}):
        raise OptionError("slices", unknown_name("slice", name, SLICES))
    used = [*map(domain_named, options.domains)]
    training = _read_training(paths(train), "unseen" in options.slices)
    plan = _plan(used, options, training.longest)
    for note in (notes := [*_gaps(plan, used, options.slices)]):
        _log.warning("Warning: %s.", note)
    config = options.model_dump(mode="json", exclude={"workers"}, exclude_none=True)
    request = Manifest.without_rows(
        pairs=0,
        config={"diagnostic": {**config, "longest_in_training": training.longest}},
        versions=versions()
        | {f"domain {d.name}": str(d.version) for d in used if d.name not in DOMAINS},
        inputs=training.inputs,
        notes=notes,
    )
    counts: dict[str, Counter[str]] = {c: Counter() for c in ("slice", "domain", "error_type")}
    filler = Filler(used, options.seed, options.per_cell, training.taken)
    tables = ordered_map(filler, plan, options.workers)
    with claimed(place_of(out), request) as folder, closing(tables):
        short = {}
        with ShardWriter(folder.scratch, {SPLIT: 1}, part=0) as writer:
            for done, (cell, table) in enumerate(zip(plan, tables, strict=True), start=1):
                writer.add(table)
                if missing := cell.pairs(options.per_cell) - len(table) // 2:
                    short[cell.name] = missing
                for column, counter in counts.items():
                    counter.update(table[column].to_pylist()[1::2])
                if progress:
                    progress(done, len(plan))
            if not (pairs := counts["slice"].total()):
                raise OptionError("train", "it holds every problem that these cells can have")
            files = writer.seal()
            frozen = fingerprint(row for file in files for row in every_chain(file))
            folder.commit(files)
        ordered = {column: dict(sorted(own.items())) for column, own in counts.items()}
        made = {
            "pairs": pairs,
            "counts": {"split": {SPLIT: pairs}, **ordered},
            "fingerprint": frozen,
            "short_cells": short,
            "shards": list(files.values()),
        }
        folder.finish(manifest := request.model_copy(update=made))
    return manifest.model_dump()


def _plan(domains: Sequence[Domain], options: _Options, longest: int) -> list[Cell]:
    known = {t.name for own in domains for t in own.listed_error_types() if not t.structural}
    for name in sorted({*(options.error_types or ())} - known):
        raise OptionError("error_types", unknown_name("error type for this set", name, known))
    slices = [name for name in SLICES if name in options.slices]
    bands = sorted({*options.steps}) if options.steps else LENGTHS
    plan = list(cells(domains, slices, longest, bands, options.error_types))
    if not plan:
        raise OptionError("slices", "these domains have nothing for these slices and options")
    for name in sorted({*(options.error_types or ())} - {cell.error_type for cell in plan}):
        raise OptionError("error_types", f"{name} has no place in these slices and lengths")
    return plan


def _gaps(plan: Sequence[Cell], domains: Sequence[Domain], slices: Sequence[str]) -> Iterator[str]:
    """A slice that lacks a domain, or some of its lengths, cannot be set beside another."""
    for name in (own for own in SLICES if own in slices):
        own = [cell for cell in plan if cell.slice == name]
        present = [domain for domain in domains if domain.name in {cell.domain for cell in own}]
        if absent := [domain.name for domain in domains if domain not in present]:
            yield f"the slice {name} can hold nothing of {', '.join(absent)}"
        longest = max((cell.steps[1] for cell in own), default=0)
        if short := [f"{d.max_steps} in {d.name}" for d in present if d.max_steps < longest]:
            yield f"the slice {name} has up to {longest} steps, but only {', '.join(short)}"


def _read_training(train: Sequence[Path], has_unseen: bool) -> Training:
    training = Training()
    for path in train:
        if has_unseen and (path / MANIFEST).is_file():
            config = read_manifest(path).config
            if config.get("reserved") or "unseen" in config.get("diagnostic", {}).get("slices", ()):
                cause = "uses the reserved themes and phrasings; leave out the slice 'unseen'"
                raise OptionError("train", f"{path} {cause}")
        training.add(path)
    return training
