"""The audit from start to end."""

import os
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from synth.core.chains import Chain, Pair
from synth.core.errors import InputError
from synth.datasets.auditing.census import Census, DomainCensus, fingerprint
from synth.datasets.auditing.findings import probe_sample
from synth.datasets.auditing.report import AuditReport, DomainReport
from synth.datasets.auditing.sample import build_sample
from synth.datasets.auditing.variety import measure_variety
from synth.datasets.auditing.verdict import (
    DEFAULT_LIMITS,
    MIN_PROBLEMS,
    WIDER_DOMAINS,
    WIDER_LIMITS,
    Objection,
    objections,
    worst,
)
from synth.io.tables.in_memory import InMemory, takes_rows
from synth.io.tables.label_formats import UNCHANGED, UNDECIDED
from synth.io.tables.labelled import LabelledChain, SkippedRow, read_labelled

_SKIPS_LISTED = 20
_MAX_SKIPPED_SHARE = 0.05
_PROGRESS_EVERY = 20_000


def audit(
    data: str | os.PathLike[str] | Iterable[Pair] | InMemory,
    *,
    max_auc: float | None = None,
    max_lift: float | None = None,
    max_pairs: int = 5000,
    seed: int = 0,
    progress: Callable[[str], None] = lambda message: None,
) -> AuditReport:
    """Measure how far the labels can be guessed without the problem.

    `data` is a dataset folder, a labelled file, rows or a finite run of pairs. `max_auc` and
    `max_lift` (points above chance at finding the first error) default to 0.56 and 8, or to 0.60
    and 12 in algebra, arithmetic, ordering and pairs made from a file. Probes see `max_pairs`
    pairs of each domain.
    """
    if max_auc is not None and not 0.5 <= max_auc <= 1:
        raise InputError(f"max_auc must be from 0.5 to 1, not {max_auc}")
    if max_lift is not None and not 0 <= max_lift <= 100:
        raise InputError(f"max_lift must be from 0 to 100 points, not {max_lift}")
    if max_pairs < MIN_PROBLEMS:
        raise InputError(f"max_pairs must be at least {MIN_PROBLEMS}, not {max_pairs}")

    census = Census(max_pairs, seed)
    if _is_run_of_pairs(data):
        skipped, first_skipped = _count(_chains_of(data), census, progress)
    else:
        skipped, first_skipped = _count_file(data, census, progress)
    domains = {}
    # The models are small: more threads gain little, and on a busy machine they lose a lot.
    with threadpool_limits(1):
        for name, domain in sorted(census.domains.items()):
            domains[name] = _audit_domain(name, domain, max_auc, max_lift, seed, progress)

    overlaps = census.overlaps()
    found: list[Objection] = [
        (
            "fail",
            f"the splits {' and '.join(overlap.splits)} share problems: "
            f"{overlap.by_problem_key} by key, {overlap.by_problem_text} by text",
        )
        for overlap in overlaps
    ]
    if census.undecided:
        left_out = f"{census.undecided:,} rows have no known first error, and were left out"
        census.notes.add(left_out)
        if not domains:
            found.append(("inconclusive", left_out))
    if skipped > _MAX_SKIPPED_SHARE * (skipped + census.chains):
        found.append(("inconclusive", f"{skipped} rows could not be read"))
    found += [(d.verdict, f"{name}: {why}") for name, d in domains.items() for why in d.reasons]
    return AuditReport(
        verdict=worst(verdict for verdict, _ in found),
        reasons=[reason for _, reason in found],
        domains=domains,
        duplicates=census.duplicates(),
        splits=census.splits(),
        overlaps=overlaps,
        skipped=skipped,
        first_skipped=first_skipped,
        notes=sorted(census.notes),
    )


def _count(
    rows: Iterable[LabelledChain | SkippedRow], census: Census, progress: Callable[[str], None]
) -> tuple[int, list[SkippedRow]]:
    skipped, listed = 0, []
    for number, row in enumerate(rows):
        if number % _PROGRESS_EVERY == 0:
            progress(f"reading: {number:,} rows" if number else "reading")
        if isinstance(row, LabelledChain):
            census.add(row)
        elif row.reason == UNDECIDED:
            census.undecided += 1
        elif (skipped := skipped + 1) <= _SKIPS_LISTED:
            listed.append(row)
    if not census.chains:
        raise InputError("there are no chains to audit")
    return skipped, listed


def _audit_domain(
    name: str,
    domain: DomainCensus,
    max_auc: float | None,
    max_lift: float | None,
    seed: int,
    progress: Callable[[str], None],
) -> DomainReport:
    wider = domain.from_source or name in WIDER_DOMAINS
    default_auc, default_lift = WIDER_LIMITS if wider else DEFAULT_LIMITS
    max_auc = default_auc if max_auc is None else max_auc
    max_lift = default_lift if max_lift is None else max_lift
    sample = build_sample(domain.sample())
    rng = np.random.default_rng(fingerprint(str(seed)))
    overall, error_types = probe_sample(sample, rng, lambda stage: progress(f"{name}: {stage}"))
    problems = len(np.unique(sample.group[sample.corrupted]))
    found = list(objections(overall, problems, max_auc, max_lift))
    verdict = worst(verdict for verdict, _ in found)
    return DomainReport(
        verdict=verdict,
        reasons=[reason for severity, reason in found if severity == verdict],
        max_auc=max_auc,
        max_lift=max_lift,
        overall=overall,
        error_types=error_types,
        balance=domain.balance(),
        variety=measure_variety(sample),
    )


def _is_run_of_pairs(data: object) -> bool:
    if isinstance(data, list | tuple):
        return all(isinstance(own, Pair) for own in data)
    return isinstance(data, Iterable) and not isinstance(data, Sized)


@takes_rows("data")
def _count_file(
    data: InMemory, census: Census, progress: Callable[[str], None]
) -> tuple[int, list[SkippedRow]]:
    if isinstance(data, list):
        raise InputError("an audit takes one path or one set of rows")
    rows = (_placed(row, data) for row in read_labelled(Path(data)))
    return _count(_with_originals(rows), census, progress)


def _chains_of(pairs: InMemory) -> Iterator[LabelledChain]:
    for pair in pairs:
        if not isinstance(pair, Pair):
            raise InputError(f"a stream to audit must hold pairs, but has a {type(pair).__name__}")
        yield _labelled(pair.correct)
        yield _labelled(pair.corrupted)


def _placed(row: LabelledChain | SkippedRow, data: object) -> LabelledChain | SkippedRow:
    """A wrong solution whose every listed error is past its end is neither clean nor usable."""
    if isinstance(row, SkippedRow) or row.first_error >= 0 or not row.errors_past_end:
        return row
    return SkippedRow(str(data), row.line, f"error_steps: none is among the {len(row.steps)} steps")


def _with_originals(
    rows: Iterable[LabelledChain | SkippedRow],
) -> Iterator[LabelledChain | SkippedRow]:
    """Make the solution that PRMBench changed the correct twin, once however often it was used."""
    seen: set[str] = set()
    for row in rows:
        if isinstance(row, SkippedRow) or not row.original_steps:
            yield row
            continue
        if row.first_error < 0:
            # Our export has a row for the original, which comes again as its twin's.
            if row.error_type != UNCHANGED:
                yield row
            continue
        problem, steps = row.problem_key or row.problem, row.original_steps
        pair_id = str(fingerprint(problem, *steps))
        row = replace(row, pair_id=pair_id, original_steps=None)
        if pair_id not in seen:
            seen.add(pair_id)
            labels = (True,) * len(steps)
            yield replace(row, problem=problem, steps=steps, labels=labels, error_type=None)
        yield row


def _labelled(chain: Chain) -> LabelledChain:
    chain = chain.labelled()
    return LabelledChain(
        id=chain.id,
        problem=chain.prompt,
        steps=tuple(chain.completions),
        labels=tuple(chain.labels),
        domain=chain.domain,
        verbalizer=chain.verbalizer,
        theme=chain.theme,
        pair_id=chain.pair_id,
        problem_key=chain.problem_key,
        error_type=chain.error_type,
        answer=chain.answer,
        answer_is_right=None if chain.answer is None else chain.answer == chain.gold_answer,
    )
