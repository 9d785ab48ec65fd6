"""A whole run: pairs from a supply into a dataset folder, going on from what it already holds."""

import logging
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

from synth.core.cluster import connected, ray_map
from synth.core.config import CONFIG_VERSION, ONLY_WITH_LLM, ONLY_WITH_MODEL, validated
from synth.core.errors import InputError, OptionError
from synth.core.parallel import ahead, ordered_map
from synth.core.versions import GENERATOR, versions
from synth.generation.batches import PAIRS_PER_JOB, Batch, without_repeats
from synth.generation.merging import column_of_pairs, finish, summed
from synth.generation.parts import Plan, made_parts
from synth.generation.rewording.rewriter import Rewriter
from synth.generation.rewording.stage import reworded
from synth.generation.rewording.tally import Tally
from synth.generation.runs import Run, commonest_causes, require_few_parts
from synth.generation.supplies import Generated, Imported, Stored, is_by_index
from synth.io.storage.folder import Folder, claimed
from synth.io.storage.locks import WHOLE
from synth.io.storage.manifest import Manifest
from synth.io.storage.receipts import Receipt
from synth.io.storage.shards import problem_shares

if TYPE_CHECKING:
    from synth.generation.continuing import Continuer

Supply = Generated | Imported | Stored
Progress = Callable[[int, int | None], object]

_log = logging.getLogger("synth")


def write_dataset(
    supply: Supply, rewriter: Rewriter | None, options: Mapping[str, Any], progress: Progress | None
) -> dict[str, Any]:
    """Returns the manifest; for a rank, that of its own parts; for a dry run, the estimate."""
    run = validated(Run, options)
    total = supply.manifest.pairs if isinstance(supply, Stored) else run.n
    if isinstance(supply, Generated) and not total:
        raise OptionError("n", "say how many pairs to make")
    if run.dry_run and isinstance(supply, Imported):
        if not rewriter:
            raise OptionError("dry_run", ONLY_WITH_MODEL)
        pairs = list(islice(supply.pairs(), total))
        return {"pairs": len(pairs), "estimate": rewriter.estimate(pairs, len(pairs))}
    if run.dry_run:
        if not rewriter or not total:
            raise OptionError("dry_run", ONLY_WITH_LLM)
        sample = islice(supply.pairs(), min(total, PAIRS_PER_JOB))
        return {"pairs": total, "estimate": rewriter.estimate(sample, total)}

    plan = _plan(supply, run, total)
    with claimed(run.out, _request(supply, rewriter, plan), plan.share) as folder:
        done = plan.kept(folder)
        if kept := _pairs_in(done):
            _log.warning("Keeping the %s pairs that are in %s.", f"{kept:,}", run.out)
        if plan.spans(done):
            with ExitStack() as stack:
                batches = _batches(supply, rewriter, run, plan, folder, done, stack, progress)
                _fill(batches, supply, plan, folder, done)
        if isinstance(supply, Imported):
            warn_if_short(supply, _pairs_in(done), run.n)
        if plan.share == WHOLE:
            return finish(folder, done.values()).model_dump()
        return summed(folder, list(done.values())).model_dump() | plan.share._asdict()


def warn_if_short(supply: Supply, pairs: int, wanted: int | None) -> None:
    if wanted and pairs < wanted:
        source = supply.config.source
        _log.warning("%s gives only %s pairs, not %s.", source, f"{pairs:,}", f"{wanted:,}")


def _plan(supply: Supply, run: Run, total: int | None) -> Plan:
    by_index = is_by_index(supply.config)
    if run.share != WHOLE and not by_index:
        cause = "where rows are skipped or dropped, no rank can know where its part begins"
        raise OptionError("rank", f"does not go with --from or --on-reject drop: {cause}")
    if not isinstance(supply, Imported):
        require_few_parts(total or 0, run.shard_size)
    return Plan(total if by_index else run.n, run.shard_size, by_index, run.share)


def _request(supply: Supply, rewriter: Rewriter | None, plan: Plan) -> Manifest:
    options = supply.config.model_dump(mode="json", exclude_defaults=True)
    made_with, redraws = versions(), {}
    if isinstance(supply, Stored):
        now = {"rewording": made_with["prm-synth"], f"rewording {GENERATOR}": made_with[GENERATOR]}
        made_with, redraws = supply.manifest.versions | now, supply.manifest.redraws
    return Manifest.without_rows(
        pairs=plan.wanted or 0,
        config={"version": CONFIG_VERSION, "seed": supply.config.seed, **options},
        versions=made_with,
        inputs=supply.inputs | (rewriter.inputs if rewriter else {}),
        redraws=redraws,
        notes=supply.notes,
        evidence=supply.evidence if isinstance(supply, Imported) else None,
        shard_size=plan.shard_size,
    )


def _batches(
    supply: Supply,
    rewriter: Rewriter | None,
    run: Run,
    plan: Plan,
    folder: Folder,
    kept: Mapping[int, Receipt],
    stack: ExitStack,
    progress: Progress | None,
) -> Iterator[Batch]:
    """The pairs of the missing parts, in order. `stack` stops all that is started for them."""
    work: Callable[[Any], Batch] = supply
    jobs: Iterable[Any] = (job for span in plan.spans(kept) for job in supply.jobs(*span))
    left = plan.left(kept)
    on_ray = run.executor == "ray"
    if on_ray:
        stack.enter_context(connected())
    spread = on_ray and not isinstance(supply, Stored)
    mapped = ray_map(work, jobs) if spread else ordered_map(work, jobs, run.workers)
    batches: Iterator[Batch] = stack.enter_context(closing(mapped))
    if isinstance(supply, Imported):
        shards = (shard for receipt in kept.values() for shard in receipt.shards)
        batches = without_repeats(batches, column_of_pairs(folder.path, shards, "pair_id"))

    def show(done: int) -> None:
        if progress:
            progress(min(done, left or done), left)

    if not rewriter:
        return _shown(batches, show)
    if on_ray:
        rewriter = rewriter.on_ray()
    if not rewriter.is_open:
        stack.callback(rewriter.close)
    batches = stack.enter_context(closing(ahead(batches)))
    if isinstance(supply, Imported):
        return cast("Continuer", rewriter).batches(batches, left, show)
    return reworded(batches, rewriter, left, min(plan.shard_size, PAIRS_PER_JOB), show)


def _shown(batches: Iterable[Batch], show: Callable[[int], object]) -> Generator[Batch, None, None]:
    pairs = 0
    for batch in batches:
        pairs += len(batch.table) // 2
        show(pairs)
        yield batch


def _fill(
    batches: Iterator[Batch], supply: Supply, plan: Plan, folder: Folder, done: dict[int, Receipt]
) -> None:
    sizes = ((number, plan.size_of(number)) for number in plan.missing(dict(done)))
    wanted, pairs = plan.left(done), 0
    shares = problem_shares(folder.request.config)
    with closing(made_parts(batches, sizes, shares, folder)) as parts:
        for files, receipt in parts:
            done[receipt.part.number] = receipt
            pairs += receipt.part.pairs
            if receipt.part.ends_supply or pairs == wanted:
                _require_success(supply, done)
            folder.commit(files, receipt)
    _require_success(supply, done)


def _require_success(supply: Supply, done: Mapping[int, Receipt]) -> None:
    rewording: Counter[str] = Counter()
    for receipt in done.values():
        rewording.update(receipt.part.rewording)
    Tally(rewording).require_some_success()
    if _pairs_in(done):
        return
    skips = [skip for receipt in done.values() for skip in receipt.skips]
    raise InputError(f"{supply.config.source}: no row gives a pair{commonest_causes(skips)}")


def _pairs_in(receipts: Mapping[int, Receipt]) -> int:
    return sum(receipt.part.pairs for receipt in receipts.values())
