"""A whole run: pairs from a supply into a new dataset folder."""

import json
import platform
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa

from synth.batches import Batch, Generated, Imported, Skip
from synth.config import CONFIG_VERSION
from synth.errors import InputError, OptionError, SynthError
from synth.parallel import ordered_map
from synth.storage.card import CARD, write_card
from synth.storage.manifest import MANIFEST, Manifest, write_manifest
from synth.storage.shards import DATA, ShardWriter

SKIPPED = "skipped.jsonl"

_PACKAGES = ("prm-synth", "sympy", "z3-solver", "jinja2", "pyarrow")


def write_dataset(
    supply: Generated | Imported,
    folder: Path,
    n: int | None,
    workers: int,
    shard_size: int,
    progress: Callable[[int, int | None], object],
) -> Manifest:
    work: Callable[[Any], Batch] = supply
    jobs, tally = supply.jobs(n), _Tally(n)
    with _claimed(folder), closing(ordered_map(work, jobs, workers)) as batches:
        writer = ShardWriter(folder, supply.config.splits, shard_size)
        for batch in batches:
            writer.add(tally.admit(batch))
            progress(tally.pairs, n)
            if tally.pairs == n:
                break
        if tally.pairs < (n or 1):
            raise _shortfall(supply.config.source, tally)
        shards = writer.finish()
        splits: Counter[str] = Counter()
        for shard in shards:
            splits[shard.split] += shard.pairs
        options = supply.config.model_dump(mode="json", exclude_defaults=True)
        manifest = Manifest(
            pairs=tally.pairs,
            config={"version": CONFIG_VERSION, "seed": supply.config.seed, **options},
            versions={"python": platform.python_version(), **{p: version(p) for p in _PACKAGES}},
            inputs=supply.inputs,
            counts={"split": splits, **{c: _ordered(t) for c, t in tally.counts.items()}},
            redraws=_ordered(tally.redraws),
            skipped=_ordered(tally.reasons),
            shards=shards,
        )
        if tally.skips:
            lines = (json.dumps(skip._asdict()) + "\n" for skip in tally.skips)
            (folder / SKIPPED).write_text("".join(lines), encoding="utf-8")
        write_card(manifest, folder)
        write_manifest(manifest, folder)
    return manifest


class _Tally:
    """Counts what goes into the dataset, and keeps repeated and surplus source rows out of it."""

    def __init__(self, wanted: int | None) -> None:
        self.wanted, self.pairs = wanted, 0
        self.counts: dict[str, Counter[str]] = {"domain": Counter(), "error_type": Counter()}
        self.redraws: Counter[str] = Counter()
        self.skips: list[Skip] = []
        self._first_lines: dict[str, int] = {}

    @property
    def reasons(self) -> Counter[str]:
        return Counter(skip.reason for skip in self.skips)

    def admit(self, batch: Batch) -> pa.Table:
        table = self._new_rows(batch) if batch.outcomes else batch.table
        self.pairs += len(table) // 2
        self.redraws += batch.redraws
        for column, counts in self.counts.items():
            counts.update(table[column].to_pylist()[1::2])
        return table

    def _new_rows(self, batch: Batch) -> pa.Table:
        ids = enumerate(batch.table["pair_id"].to_pylist()[::2])
        rows: list[int] = []
        for outcome in batch.outcomes:
            if self.pairs + len(rows) // 2 == self.wanted:
                break
            if isinstance(outcome, Skip):
                self.skips.append(outcome)
                continue
            place, pair_id = next(ids)
            if pair_id in self._first_lines:
                self.skips.append(
                    Skip(outcome, "duplicate", f"repeats line {self._first_lines[pair_id]}")
                )
            else:
                self._first_lines[pair_id] = outcome
                rows += [2 * place, 2 * place + 1]
        return batch.table.take(pa.array(rows, pa.int32()))


def _shortfall(source: Path | None, tally: _Tally) -> InputError:
    examples = {skip.reason: skip for skip in reversed(tally.skips)}
    causes = "".join(
        f"\n  {count} {reason}, first at line {examples[reason].line}: {examples[reason].detail}"
        for reason, count in tally.reasons.most_common(5)
    )
    if tally.pairs:
        return OptionError(
            "n", f"{source} gives only {tally.pairs} pairs, not {tally.wanted}{causes}"
        )
    return InputError(f"{source}: no row gives a pair{causes}")


def _ordered(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items()))


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    """Take a new or empty folder. A run that fails leaves it as it was found."""
    try:
        existed = folder.exists()
        if existed and (not folder.is_dir() or any(folder.iterdir())):
            raise FileExistsError
        # Of two runs that start together, only one can make this.
        (folder / DATA).mkdir(parents=True)
    except FileExistsError:
        raise OptionError(
            "out", f"{folder} exists and is not an empty folder; choose another"
        ) from None
    except OSError as error:
        raise OptionError("out", f"cannot create {folder}: {error.strerror}") from None
    try:
        yield
    except BaseException as error:
        shutil.rmtree(folder / DATA, ignore_errors=True)
        with suppress(OSError):
            for name in (MANIFEST, CARD, SKIPPED):
                (folder / name).unlink(missing_ok=True)
            if not existed:
                folder.rmdir()
        if isinstance(error, OSError):
            raise SynthError(f"cannot write to {folder}: {error}") from None
        raise
