"""`verbalize`: a language model rewords a dataset that is already written."""

from collections.abc import Callable
from os import PathLike
from typing import Any

from synth.core.config import REWORDING_OPTIONS, merge_options, unknown_name
from synth.core.errors import OptionError
from synth.generation.rewording.rewriter import Rewriter
from synth.generation.runs import DEFAULT_SHARD_SIZE
from synth.generation.supplies import Stored
from synth.generation.writing import write_dataset
from synth.io.llm.options import BACK_END_OPTIONS, back_end
from synth.io.storage.places import on_disk


def verbalize(
    folder: str | PathLike[str],
    out: str | PathLike[str],
    *,
    model: str,
    shard_size: int = DEFAULT_SHARD_SIZE,
    dry_run: bool = False,
    progress: Callable[[int, int | None], object] | None = None,
    executor: str = "local",
    rank: int | None = None,
    world_size: int | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Write the dataset in `folder` again to `out`, reworded by `model`, and return its manifest.

    The options are those of docs/llm.md. A dry run returns only `pairs` and `estimate`.
    """
    options = merge_options(options, {"model": model})
    own = (*REWORDING_OPTIONS, "license", "citation")
    known = (*own, *BACK_END_OPTIONS)
    for name in options.keys() - known:
        raise OptionError(name, unknown_name("option", name, known))
    supply = Stored(on_disk(folder), {n: options[n] for n in own if n in options})
    rewriter = Rewriter(supply.config, back_end(options))
    run: dict[str, Any] = {"out": out, "shard_size": shard_size, "dry_run": dry_run}
    run |= {"executor": executor, "rank": rank, "world_size": world_size}
    return write_dataset(supply, rewriter, run, progress)
