"""Teaches a language model to write critiques, from an export in the chat shape."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from synth.core.errors import InputError, OptionError
from synth.io.storage.manifest import checksum
from synth.scoring.training.data import ITEMS_AT_ONCE, SCHEMA
from synth.scoring.training.fitting import fit, leading
from synth.scoring.training.folder import write_record
from synth.scoring.training.models import Base, arguments
from synth.scoring.training.options import TrainOptions

_log = logging.getLogger("synth")


def train_critic(records: Path, out: Path, options: TrainOptions) -> dict[str, Any]:
    """The loss is on the critique alone. One that does not fit is left out, and never cut."""
    settings, base = arguments(options, out), Base(options, writes=True)
    request = {"data": checksum(records), **options.request, "processes": settings.world_size}
    with leading(settings, out, request) as leads:
        fitting = (own for own in _items(records, base) if own["length"] <= base.max_length)
        batches = iter(lambda: [*islice(fitting, ITEMS_AT_ONCE)], [])
        table = pa.Table.from_batches(
            (pa.RecordBatch.from_pylist(b, SCHEMA) for b in batches), SCHEMA
        )
        if not len(table):
            raise OptionError("max_length", f"no critique fits in {base.max_length:,} tokens")
        if (too_long := pq.read_metadata(records).num_rows - len(table)) and leads:
            _log.warning("Warning: %s critiques are too long, and are left out", f"{too_long:,}")
        report = {"out": str(out), "model": options.model, "critiques": len(table)}
        report |= {"too_long": too_long, **fit(base, settings, [table], out)}
        if leads:
            write_record(out, request, report)
    return report


def _items(records: Path, base: Base) -> Iterator[dict[str, Any]]:
    def encoded(turns: list[Any], *, asks: bool) -> list[int]:
        text = base.tokenizer.apply_chat_template(turns, add_generation_prompt=asks, tokenize=False)
        return list(base.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    for batch in pq.ParquetFile(records).iter_batches(ITEMS_AT_ONCE):
        for row in batch.to_pylist():
            asked = encoded(row["prompt"], asks=True)
            ids = encoded(row["prompt"] + row["completion"], asks=False)
            if ids[: len(asked)] != asked:
                cause = "its chat template opens a reply in one way to ask and in another to train"
                raise InputError(f"{base.tokenizer.name_or_path}: {cause}")
            places = [*range(len(asked), len(ids))]
            yield {
                "ids": [ids],
                "places": [places],
                "labels": [ids[len(asked) :]],
                "length": len(ids),
            }
