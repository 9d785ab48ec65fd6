"""A whole run: pairs from a supply into a new dataset folder."""

import json
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import chain, count, islice
from pathlib import Path
from typing import Annotated, Any

import pyarrow as pa
from pydantic import BaseModel, Field

from synth.batches import PAIRS_PER_JOB, Batch, Generated, Imported, Outcome, Stored
from synth.config import CONFIG_VERSION, ONLY_WITH_LLM, Whole, validated
from synth.errors import InputError, OptionError
from synth.model import Pair
from synth.parallel import ahead, ordered_map
from synth.rewording.rewriter import Rewriter
from synth.seeding import digest
from synth.storage.card import write_card
from synth.storage.folder import SKIPPED, claimed
from synth.storage.manifest import Manifest, Shard, versions, write_manifest
from synth.storage.schema import from_table, to_table
from synth.storage.shards import ShardWriter

DEFAULT_SHARD_SIZE = 10_000

Supply = Generated | Imported | Stored
Progress = Callable[[int, int | None], object]
_Positive = Annotated[Whole, Field(ge=1)]


class Run(BaseModel):
    """The options that have no bearing on the rows."""

    n: _Positive | None = None
    out: Path = Path()
    workers: Annotated[_Positive, Field(le=1024)] = 1
    shard_size: _Positive = DEFAULT_SHARD_SIZE
    dry_run: bool = False


def write_dataset(
    supply: Supply, rewriter: Rewriter | None, options: Mapping[str, Any], progress: Progress | None
) -> dict[str, Any]:
    """Returns the manifest, or the estimate of a dry run."""
    run, show = validated(Run, options), progress or (lambda done, wanted: None)
    jobs: Iterable[Any] = supply.jobs(run.n)
    tally = _Tally(run.n)
    total = supply.manifest.pairs if isinstance(supply, Stored) else run.n
    if run.dry_run:
        if not rewriter or not total:
            raise OptionError("dry_run", ONLY_WITH_LLM)
        sample = islice(supply.pairs(), min(total, PAIRS_PER_JOB))
        return {"pairs": total, "estimate": rewriter.estimate(sample, total)}
    if isinstance(supply, Stored):
        tally.redraws.update(supply.manifest.redraws)
    elif supply.config.on_reject == "drop" and run.n:
        # Later pairs take the place of those that are dropped.
        jobs = chain(jobs, (range(index, index + 1) for index in count(run.n)))

    work: Callable[[Any], Batch] = supply
    request = digest(supply.config.model_dump(mode="json"), total)
    with claimed(run.out, request), ExitStack() as stack:
        batches = stack.enter_context(closing(ordered_map(work, jobs, run.workers)))
        if rewriter:
            if not rewriter.is_open:
                stack.callback(rewriter.close)
            batches = stack.enter_context(closing(ahead(batches)))
            batches = _reworded(batches, rewriter, run.n, lambda done: show(done, total))
        writer = ShardWriter(run.out, supply.config.splits, run.shard_size)
        for batch in batches:
            writer.add(tally.admit(batch))
            if not rewriter:
                show(tally.pairs, total)
            if tally.pairs == run.n:
                break
        if rewriter:
            rewriter.require_some_success()
        rewording = rewriter.report() if rewriter else None
        if tally.pairs < (run.n or 1):
            raise _shortfall(supply.config.source, tally)
        manifest = _manifest(supply, tally, writer.finish(), rewording)
        if tally.skips:
            lines = (json.dumps(skip._asdict()) + "\n" for skip in tally.skips)
            (run.out / SKIPPED).write_text("".join(lines), encoding="utf-8")
        write_card(manifest, run.out)
        write_manifest(manifest, run.out)
    return manifest.model_dump()


def _reworded(
    batches: Iterable[Batch], rewriter: Rewriter, n: int | None, show: Callable[[int], object]
) -> Generator[Batch, None, None]:
    redraws: Counter[str] = Counter()

    def pairs() -> Iterator[Pair]:
        for batch in batches:
            redraws.update(batch.redraws)
            yield from from_table(batch.table)

    ready: list[Pair] = []
    for done, pair in enumerate(rewriter.stream(pairs(), n), start=1):
        ready.append(pair)
        show(done)
        if len(ready) == PAIRS_PER_JOB:
            yield Batch(to_table(ready), redraws.copy())
            ready.clear()
            redraws.clear()
    yield Batch(to_table(ready), redraws)


def _manifest(
    supply: Supply, tally: "_Tally", shards: list[Shard], rewording: dict[str, Any] | None
) -> Manifest:
    splits: Counter[str] = Counter()
    for shard in shards:
        splits[shard.split] += shard.pairs
    options = supply.config.model_dump(mode="json", exclude_defaults=True)
    made_with = versions()
    if isinstance(supply, Stored):
        made_with = {**supply.manifest.versions, "rewording": made_with["prm-synth"]}
    return Manifest(
        pairs=tally.pairs,
        config={"version": CONFIG_VERSION, "seed": supply.config.seed, **options},
        versions=made_with,
        inputs=supply.inputs,
        counts={"split": splits, **{c: _ordered(t) for c, t in tally.counts.items()}},
        redraws=_ordered(tally.redraws),
        skipped=_ordered(tally.reasons),
        rewording=rewording,
        shards=shards,
    )


class _Tally:
    """Counts what goes into the dataset, and keeps repeated and surplus source rows out of it."""

    def __init__(self, wanted: int | None) -> None:
        self.wanted, self.pairs = wanted, 0
        self.counts: dict[str, Counter[str]] = {"domain": Counter(), "error_type": Counter()}
        self.redraws: Counter[str] = Counter()
        self.skips: list[Outcome] = []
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
            if outcome.reason:
                self.skips.append(outcome)
                continue
            place, pair_id = next(ids)
            if pair_id in self._first_lines:
                detail = f"repeats line {self._first_lines[pair_id]}"
                self.skips.append(outcome._replace(reason="duplicate", detail=detail))
            else:
                self._first_lines[pair_id] = outcome.line
                rows += [2 * place, 2 * place + 1]
        return batch.table.take(pa.array(rows, pa.int32()))


def _shortfall(source: Path | None, tally: _Tally) -> InputError:
    examples = {skip.reason: skip for skip in reversed(tally.skips)}
    causes = "".join(
        f"\n  {rows} {reason}, first at line {examples[reason].line}: {examples[reason].detail}"
        for reason, rows in tally.reasons.most_common(5)
    )
    if tally.pairs:
        return OptionError(
            "n", f"{source} gives only {tally.pairs} pairs, not {tally.wanted}{causes}"
        )
    return InputError(f"{source}: no row gives a pair{causes}")


def _ordered(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items()))
