"""`verify`: the checks of the folder, and of every pair in worker processes."""

from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from os import PathLike
from typing import Any

from synth.core.chains import Chain
from synth.core.errors import InputError, OptionError
from synth.core.parallel import ordered_map
from synth.datasets.verification.folder import check_manifest, check_mirrors, check_repeats
from synth.datasets.verification.report import VerifyReport
from synth.datasets.verification.rows import GAVE_UP, MAX_SECONDS, check_job, jobs
from synth.io.storage.manifest import MANIFEST, require_folder
from synth.io.storage.places import on_disk
from synth.io.storage.reading import as_current
from synth.io.storage.shards import DATA
from synth.verifiers.chains import Verdict, judge_chain
from synth.verifiers.formal import Rejected
from synth.verifiers.rows import stored


def verify(
    folder: str | PathLike[str],
    *,
    workers: int = 1,
    progress: Callable[[int, int], object] | None = None,
) -> VerifyReport:
    """Check the manifest, the splits and every pair. `progress` gets pairs done and in all."""
    root, report = on_disk(folder), VerifyReport()
    if workers < 1:
        raise OptionError("workers", "must be at least 1")
    files = sorted(path.relative_to(root).as_posix() for path in root.glob(f"{DATA}/*.parquet"))
    if not files and not (root / MANIFEST).is_file():
        require_folder(root)
        raise InputError(f"{root}: holds no {DATA}/*.parquet")
    total = check_manifest(root, files, report.failures)
    check_repeats(root, files, report.failures)
    # Isolated, since a tampered row can keep Z3 busy until its process is killed.
    check, todo = partial(check_job, patience=MAX_SECONDS), jobs(root, files, report.failures)
    with closing(ordered_map(check, todo, workers, isolated=True)) as results:
        for part in results:
            report.pairs += part.pairs
            report.single_chains += part.single_chains
            report.failures += part.failures
            if progress:
                progress(done := report.pairs + report.single_chains, max(total, done))
            if any(failure.reason == GAVE_UP for failure in part.failures):
                break
    check_mirrors(root, files, report.failures)
    report.failures.sort(key=lambda failure: (failure.row is None, failure.file, failure.row))
    return report


def judge(chain: Chain | Mapping[str, Any]) -> list[Verdict]:
    """The verdict on each step of a chain or a row: valid, invalid or unknown. No label is read."""
    try:
        return judge_chain(chain if isinstance(chain, Chain) else stored(as_current(chain)))
    except Rejected as rejection:
        raise InputError(f"the chain cannot be judged: {rejection}") from None
    except (AttributeError, KeyError, TypeError) as error:
        cause = "it needs the columns prompt, completions and formal, as a dataset's rows have them"
        raise InputError(f"the chain cannot be judged: {cause} ({error!r})") from None
