"""An audit report as terminal tables."""

from collections.abc import Iterable, Iterator, Mapping

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from synth.cli.terminal import literal
from synth.datasets.auditing.report import (
    AuditReport,
    Balance,
    DomainReport,
    Estimate,
    Findings,
    Leak,
)

_STYLES = {"pass": "bold green", "inconclusive": "bold yellow", "fail": "bold red"}
_LEAKS_OF_A_TYPE = 2


def render(report: AuditReport) -> Iterator[RenderableType]:
    """The domains, then the dataset as a whole, then the verdict."""
    for name, domain in report.domains.items():
        yield from _domain(name, domain)
    yield literal("Whole dataset", "bold")
    yield _facts(_dataset_facts(report))
    yield literal(f"\nVerdict: {report.verdict}", _STYLES[report.verdict])
    for reason in report.reasons:
        yield literal(f"- {reason}")


def _table(headers: list[str], rows: Iterable[list[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, overflow="fold")
    for row in rows:
        table.add_row(*map(literal, row))
    return table


def _facts(facts: Iterable[tuple[str, str]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for name, fact in facts:
        table.add_row(literal(name), literal(fact))
    return table


def _figure(found: Estimate | None, form: str) -> str:
    return f"{found.value:{form}} ({found.low:{form}}, {found.high:{form}})" if found else ""


def _domain(name: str, domain: DomainReport) -> Iterator[RenderableType]:
    overall = domain.overall
    yield literal(f"{name}: {domain.verdict}", _STYLES[domain.verdict])
    yield literal(
        f"Sampled {overall.corrupted:,} corrupted and {overall.correct:,} correct chains. "
        f"Limits: AUC {domain.max_auc:g}, lift {domain.max_lift:g} points."
    )
    if overall.probes:
        yield literal(f"Chance is {overall.chance:.1f}%. * decides. In brackets: 95% intervals.")
        yield _probe_table(overall)
        yield _leak_table(overall.leaks) if overall.leaks else literal("No single feature leaks.\n")
    if domain.error_types:
        yield literal("By error type, the better deciding probe:")
        yield _type_table(domain.error_types)
        named = [(kind, found.leaks) for kind, found in domain.error_types.items() if found.leaks]
        if named:
            rows = ([kind, _leak_summary(leaks)] for kind, leaks in named)
            yield _table(["Error type", "Strongest leaks"], rows)
    yield _facts([*_balance_facts(domain.balance), *_variety_facts(domain)])
    yield Text()


def _probe_table(findings: Findings) -> Table:
    return _table(
        ["Probe", "Chain AUC", "Twin %", "Top-1 %", "Lift, points"],
        (
            [
                name.replace("_", " ") + (" *" if result.deciding else ""),
                _figure(result.auc, ".3f"),
                f"{result.twin_accuracy.value:.1f}" if result.twin_accuracy else "",
                f"{result.top1.value:.1f}" if result.top1 else "",
                _figure(result.lift, "+.1f"),
            ]
            for name, result in findings.probes.items()
        ),
    )


def _leak_table(leaks: list[Leak]) -> Table:
    return _table(
        ["Leaking feature", "Marks the", "With error", "Baseline", "z"],
        (
            [x.feature, x.task, f"{x.with_error:.3f}", f"{x.baseline:.3f}", f"{x.z:+.1f}"]
            for x in leaks
        ),
    )


def _leak_summary(leaks: list[Leak]) -> str:
    return "\n".join(
        f"{task}: {leak.feature} ({leak.with_error:.2f} against {leak.baseline:.2f})"
        for task in ("chain", "step")
        for leak in [leak for leak in leaks if leak.task == task][:_LEAKS_OF_A_TYPE]
    )


def _type_table(error_types: dict[str, Findings]) -> Table:
    rows = []
    for name, findings in error_types.items():
        auc = _figure(findings.best("auc"), ".2f")
        top1 = _figure(findings.best("top1"), ".0f")
        chance = f"{findings.chance:.0f}"
        rows.append([name, f"{findings.corrupted:,}", auc, top1 or "too few", chance])
    return _table(["Error type", "Chains", "Chain AUC", "Top-1 %", "Chance"], rows)


def _shares(counts: Mapping[str, int], total: int) -> str:
    return ", ".join(f"{name[:30]} {100 * count / total:.1f}%" for name, count in counts.items())


def _balance_facts(balance: Balance) -> Iterator[tuple[str, str]]:
    yield "All chains", f"{balance.correct:,} correct, {balance.corrupted:,} corrupted"
    if balance.correct_answers and balance.correct:
        yield "Answers, correct", _shares(balance.correct_answers, balance.correct)
    if not balance.corrupted:
        return
    if balance.corrupted_answers:
        yield "Answers, corrupted", _shares(balance.corrupted_answers, balance.corrupted)
    if (share := balance.corrupted_with_right_answer) is not None:
        yield "Right answer", f"{share:.1f}% of corrupted chains"
    if balance.error_types:
        yield "Error types", _shares(balance.error_types, balance.corrupted)
    for name, places in (
        ("Error places", balance.error_places),
        ("If uniform", balance.uniform_places),
    ):
        yield name, ", ".join(f"{place} {percent:.0f}%" for place, percent in places.items())


def _variety_facts(domain: DomainReport) -> Iterator[tuple[str, str]]:
    variety, themes = domain.variety, domain.balance.themes
    yield (
        "Wording",
        f"{variety.vocabulary:,} words in {variety.steps:,} steps; "
        f"{variety.distinct_trigrams:.1f}% of 3-grams and {variety.distinct_patterns:.1f}% of "
        f"step patterns are distinct" + (f"; themes: {themes}" if themes else ""),
    )
    yield "Top pattern", f"{variety.commonest_pattern_share:.1f}%: {variety.commonest_pattern}"


def _dataset_facts(report: AuditReport) -> Iterator[tuple[str, str]]:
    repeats = report.duplicates
    for name, count, total in (
        ("Repeated problem keys", repeats.by_problem_key, repeats.items),
        ("Repeated problem texts", repeats.by_problem_text, repeats.items),
        ("Repeated chains", repeats.by_chain_text, repeats.chains),
    ):
        yield name, f"{count:,} of {total:,} ({100 * count / total:.2f}%)"
    if report.splits:
        yield "Chains by split", ", ".join(f"{name} {n:,}" for name, n in report.splits.items())
    if len(report.splits) > 1:
        shared = ", ".join(" and ".join(overlap.splits) for overlap in report.overlaps)
        yield "Overlapping splits", shared or "none"
    if report.notes:
        yield "Labels", "\n".join(report.notes)
    if report.skipped:
        listed = (f"{row.file}, line {row.line}: {row.reason}" for row in report.first_skipped)
        yield f"Skipped rows: {report.skipped:,}", "\n".join(listed)
