"""`report`: from a dataset folder to the file."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from synth.core.config import Whole, validated
from synth.core.errors import OptionError
from synth.core.files import write_atomically
from synth.core.positions import THIRDS
from synth.datasets import auditing
from synth.datasets.reporting.charts import audit_charts, mix_charts, scorer_charts
from synth.datasets.reporting.page import page
from synth.datasets.reporting.pairs import Shown
from synth.datasets.reporting.results import Results, read_results
from synth.datasets.reporting.sample import Sample, read_sample
from synth.io.storage.manifest import Manifest, check_shards, read_manifest
from synth.io.storage.places import on_disk

_MARK = b'<meta name="generator" content="prm-synth">'


class _Options(BaseModel):
    pairs: Annotated[Whole, Field(ge=1, le=5000)]
    seed: Annotated[Whole, Field(ge=0)]


def report(
    folder: str | PathLike[str],
    out: str | PathLike[str],
    *,
    evaluation: Mapping[str, Any] | str | PathLike[str] | None = None,
    pairs: int = 200,
    audit: bool = True,
    seed: int = 0,
) -> dict[str, Any]:
    """Write one HTML file that shows `pairs` sampled pairs or single chains, the mix and the audit.

    `evaluation` is what `evaluate` returned for this dataset, or a JSON file of that.
    """
    options = validated(_Options, {"pairs": pairs, "seed": seed})
    root, path = on_disk(folder), Path(out)
    _require_free(path)
    manifest = read_manifest(root)
    results = None if evaluation is None else read_results(evaluation)
    check_shards(root, manifest.shards)
    ids = {missed.id for missed in results.missed} if results else set()
    sample = read_sample(root, manifest, options.pairs, options.seed, ids)
    if results:
        _require_same_data(results, manifest, sample, root)
    # Where no chain has a known first error, there is nothing for a probe to guess.
    audited = auditing.audit(root, seed=options.seed) if audit and sample.positions else None
    text = page(
        name=root.resolve().name,
        manifest=manifest,
        shown=[*map(Shown, sample.pairs)],
        singles=sample.singles,
        thirds=THIRDS,
        mix=mix_charts(manifest, sample.positions),
        audit=audited,
        audit_charts=[*audit_charts(audited)] if audited else [],
        results=results,
        scorer_charts=results and scorer_charts(results),
        chains=sample.named,
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text.encode(errors="replace").decode())
    except OSError as error:
        raise OptionError("out", f"cannot write {path}: {error.strerror}") from None
    made = {"out": str(path), "pairs": manifest.pairs, "shown": len(sample.singles or sample.pairs)}
    return made | {"chains": manifest.chains} if manifest.is_natural else made


def _require_same_data(results: Results, manifest: Manifest, sample: Sample, root: Path) -> None:
    for missed in results.missed:
        chain = sample.named.get(missed.id)
        if not chain or len(missed.scores or chain.completions) != len(chain.completions):
            raise OptionError("evaluation", f"its row {missed.id} is not one of {root}")
    for name, cells in () if manifest.is_natural else results.found.items():
        if sum(rows for _, rows in cells.values()) > manifest.counts["error_type"].get(name, 0):
            raise OptionError("evaluation", f"it has more rows of {name} than {root}")


def _require_free(path: Path) -> None:
    """Only an earlier report is replaced."""
    taken = OptionError("out", f"{path} exists and is not a report; choose another")
    try:
        if path.exists() and not path.is_file():
            raise taken
        with path.open("rb") as file:
            if _MARK not in file.read(500):
                raise taken
    except FileNotFoundError:
        return
    except OSError as error:
        raise OptionError("out", f"cannot write {path}: {error.strerror}") from None
