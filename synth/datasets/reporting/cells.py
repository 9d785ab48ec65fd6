"""Pairs, datasets, audits and evaluations as the output of a notebook's cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from synth.core.chains import Pair
from synth.core.errors import InputError
from synth.datasets.reporting.page import fragment
from synth.datasets.reporting.pairs import Shown
from synth.datasets.reporting.results import read_results
from synth.datasets.reporting.sample import read_sample
from synth.io.storage.manifest import check_shards, read_manifest

_PAIRS_OF_A_DATASET = 3


@dataclass(frozen=True, repr=False)
class _Html:
    text: str

    def _repr_html_(self) -> str:
        return self.text


def show(value: str | PathLike[str] | Sequence[Pair]) -> object:
    """For a notebook to display: a dataset folder, or a list of pairs."""
    return _Html(cell(value))


def cell(value: object) -> str:
    if isinstance(value, Pair):
        value = [value]
    if isinstance(value, list | tuple) and all(isinstance(own, Pair) for own in value):
        return fragment(shown=[*map(Shown, value)])
    # They take seconds to load, and pairs need neither.
    from synth.datasets.auditing.report import AuditReport
    from synth.datasets.reporting.charts import audit_charts, mix_charts, scorer_charts

    if isinstance(value, AuditReport):
        return fragment(audit=value, audit_charts=[*audit_charts(value)])
    if isinstance(value, Mapping):
        results = read_results(value)
        return fragment(results=results, scorer_charts=scorer_charts(results))
    if not isinstance(value, str | PathLike):
        raise InputError(f"show takes a folder or a list of pairs, not a {type(value).__name__}")
    manifest = read_manifest(folder := Path(value))
    check_shards(folder, manifest.shards)
    sample = read_sample(folder, manifest, _PAIRS_OF_A_DATASET, seed=0, ids=())
    mix = mix_charts(manifest, sample.positions)
    shown = [*map(Shown, sample.pairs)]
    return fragment(manifest=manifest, mix=mix, shown=shown, singles=sample.singles)
