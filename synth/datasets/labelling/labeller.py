"""A whole run: labelled solutions into a dataset folder, going on from what it already holds."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from synth.core.config import CONFIG_VERSION, merge_options, validated
from synth.core.errors import InputError
from synth.core.versions import versions
from synth.datasets.labelling.agreement import agreement
from synth.datasets.labelling.cases import Case
from synth.datasets.labelling.options import Options, back_ends
from synth.datasets.labelling.rows import chain_of
from synth.datasets.labelling.sources import Source, source_at
from synth.datasets.labelling.stages import labelled
from synth.generation.merging import finish, summed
from synth.generation.parts import Plan
from synth.generation.runs import Run, commonest_causes, require_few_parts
from synth.io.llm.options import BACK_END_OPTIONS, ModelOptions
from synth.io.storage.folder import Folder, claimed
from synth.io.storage.locks import WHOLE
from synth.io.storage.manifest import Manifest, Part
from synth.io.storage.receipts import Receipt, Skip
from synth.io.storage.schema import table_of
from synth.io.storage.shards import ShardWriter
from synth.io.tables.in_memory import InMemory, takes_rows

_ROWS_PER_GROUP = 500
_RUN_OPTIONS = ("n", "workers", "shard_size", "executor", "rank", "world_size")
_SERVING_OPTIONS = (*BACK_END_OPTIONS, "judge_endpoints")

_log = logging.getLogger("synth")


@takes_rows("source")
def label(
    source: str | PathLike[str] | InMemory,
    out: str | PathLike[str],
    *,
    progress: Callable[[int, int | None], object] | None = None,
    **keywords: Any,
) -> dict[str, Any]:
    """Label the solutions in `source` as they are, write them to `out`, and return the manifest.

    Given only problems, or a dataset folder, it first samples solutions from `model`. The keywords
    are the options of docs/natural-errors.md. If the source has labels of its own, `agreement`
    holds how far ours agree with them.
    """
    if isinstance(source, list | tuple):
        raise InputError("give one source to label, with at least one row")
    given = merge_options(keywords)
    run = validated(Run, {"out": out, **{n: given[n] for n in _RUN_OPTIONS if n in given}})
    others = (*_RUN_OPTIONS, *_SERVING_OPTIONS)
    options = validated(Options, {name: given[name] for name in given if name not in others})
    roles, supply = back_ends(options, given), source_at(Path(source), options)
    options = options.model_copy(update={"splits": supply.splits or options.splits})
    plan = _plan(supply, options, run)

    with claimed(run.out, _request(supply, options, roles, plan), plan.share) as folder:
        done = plan.kept(folder)
        if kept := _chains_in(done):
            _log.warning("Keeping the %s chains that are in %s.", f"{kept:,}", run.out)
        if spans := plan.spans(done):
            with closing(labelled(supply, spans, options, roles, run)) as cases:
                shown = _shown(cases, plan.left(done), progress)
                _fill(shown, plan, options.splits or {"train": 1}, folder, done)
        if plan.share == WHOLE:
            manifest, rank = finish(folder, done.values()), {}
        else:
            manifest, rank = summed(folder, [*done.values()]), plan.share._asdict()
    compared = None if supply.needs_sampling else agreement(supply.path, run.out, manifest.shards)
    return manifest.model_dump() | rank | {"agreement": compared}


def _plan(supply: Source, options: Options, run: Run) -> Plan:
    """Each solution gives a row or is skipped, so any part can be made alone."""
    if not (total := supply.size * (options.samples if supply.needs_sampling else 1)):
        raise InputError(f"{supply.path}: holds no rows")
    total = min(total, run.n or total)
    require_few_parts(total, run.shard_size)
    return Plan(total, run.shard_size, by_index=True, share=run.share)


def _request(
    supply: Source, options: Options, roles: Mapping[str, ModelOptions], plan: Plan
) -> Manifest:
    chosen = options.model_dump(mode="json", exclude_defaults=True)
    weights = {f"the {role}'s weights": own.weight_settings for role, own in roles.items()}
    return Manifest.without_rows(
        pairs=0,
        solutions=plan.wanted,
        config={"version": CONFIG_VERSION, "source": str(supply.path), **supply.terms, **chosen},
        versions=versions(),
        inputs=supply.inputs | {name: own for name, own in weights.items() if own},
        shard_size=plan.shard_size,
    )


def _shown(
    cases: Iterable[Case], total: int | None, progress: Callable[[int, int | None], object] | None
) -> Iterator[Case]:
    for done, case in enumerate(cases, start=1):
        if progress:
            progress(done, total)
        yield case


def _fill(
    cases: Iterator[Case],
    plan: Plan,
    splits: Mapping[str, float],
    folder: Folder,
    done: dict[int, Receipt],
) -> None:
    missing = [*plan.missing(done)]
    for number in missing:
        with ShardWriter(folder.scratch, splits, number) as writer:
            part, skips = _written(cases, number, plan, writer)
            files = writer.seal()
            shards = [*files.values()]
            done[number] = Receipt(request=folder.key, part=part, shards=shards, skips=skips)
            if number == missing[-1] and plan.share == WHOLE and not _chains_in(done):
                causes = commonest_causes([skip for own in done.values() for skip in own.skips])
                name = folder.request.config["source"]
                raise InputError(f"{name}: gives no solution to label{causes}")
            folder.commit(files, done[number])


def _written(
    cases: Iterator[Case], number: int, plan: Plan, writer: ShardWriter
) -> tuple[Part, list[Skip]]:
    start, size = number * plan.shard_size, plan.size_of(number)
    placed, skips, calls = enumerate(islice(cases, size), start), list[Skip](), Counter[str]()
    while group := [*islice(placed, _ROWS_PER_GROUP)]:
        writer.add(table_of(chain_of(case, place) for place, case in group if not case.is_skipped))
        skips += [case.row for _, case in group if case.is_skipped]
        for _, case in group:
            calls.update(case.calls)
    part = Part(
        number=number,
        start=start,
        stop=start + size,
        pairs=0,
        chains=size - len(skips),
        skipped=len(skips),
        ends_supply=False,
        redraws={},
        rewording={},
        calls={name: count for name, count in sorted(calls.items()) if count},
    )
    return part, skips


def _chains_in(receipts: Mapping[int, Receipt]) -> int:
    return sum(receipt.part.chains or 0 for receipt in receipts.values())
