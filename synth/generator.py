"""`Generator`: the way in from Python, and what the commands call."""

import operator
from collections.abc import Callable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, overload

from pydantic import BaseModel, Field

from synth.batches import Generated, Imported
from synth.config import Config, Whole, merge_options, read_config_file, validated
from synth.errors import OptionError
from synth.model import Pair
from synth.run import write_dataset
from synth.storage.schema import to_table

if TYPE_CHECKING:
    from datasets import Dataset

DEFAULT_SHARD_SIZE = 10_000
# A config file may hold these too, but they have no bearing on the rows.
RUN_OPTIONS = ("n", "out", "workers", "shard_size")

_Positive = Annotated[Whole, Field(ge=1)]


class _Run(BaseModel):
    n: _Positive | None = None
    out: Path = Path()
    workers: Annotated[_Positive, Field(le=1024)] = 1
    shard_size: _Positive = DEFAULT_SHARD_SIZE


class Generator:
    """A sequence of pairs, fixed by its options: `Generator(domain="logic", seed=0)[17]`.

    The options are those of docs/configuration.md; `config` names a file of them, which the
    keywords override. The sequence is endless, unless `source` names a file of worked solutions.
    """

    def __init__(self, *, config: str | PathLike[str] | None = None, **options: Any) -> None:
        stored = {} if config is None else read_config_file(Path(config))
        stored = {name: value for name, value in stored.items() if name not in RUN_OPTIONS}
        settings = validated(Config, merge_options(stored, options))
        self._supply: Generated | Imported = (
            Generated(settings) if settings.source is None else Imported(settings, settings.source)
        )
        self._imported: list[Pair] = []
        self._unread: Iterator[Pair] | None = None

    def __repr__(self) -> str:
        options = self._supply.config.model_dump(mode="json", exclude_defaults=True)
        return f"Generator({', '.join(f'{name}={value!r}' for name, value in options.items())})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_imported": [], "_unread": None}

    def __iter__(self) -> Iterator[Pair]:
        return self._supply.pairs()

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pair]: ...
    def __getitem__(self, index: int | slice) -> Pair | list[Pair]:
        if isinstance(index, slice):
            if index.stop is None or min(index.start or 0, index.stop) < 0:
                raise IndexError("a slice of a generator needs an end, and counts from the start")
            return [self[i] for i in range(index.stop)[index]]
        index = operator.index(index)
        if index < 0:
            raise IndexError("a generator has no end to count back from")
        if isinstance(self._supply, Generated):
            return self._supply.pair(index)
        self._unread = self._unread or iter(self)
        self._imported += islice(self._unread, max(0, index + 1 - len(self._imported)))
        if index >= len(self._imported):
            raise IndexError(f"{self._supply.config.source} gives {len(self._imported)} pairs")
        return self._imported[index]

    def to_dataset(self, n: int | None = None) -> "Dataset":
        """The first `n` pairs in memory, as 2n rows. With a source, all of them by default."""
        from datasets import Dataset

        n = validated(_Run, {"n": n}).n
        if n is None and isinstance(self._supply, Generated):
            raise OptionError("n", "say how many pairs to make")
        table = to_table(islice(self, n))
        if n is not None and len(table) < 2 * n:
            raise OptionError(
                "n", f"{self._supply.config.source} gives only {len(table) // 2} pairs"
            )
        return Dataset(table)

    def write(
        self,
        out: str | PathLike[str],
        n: int | None = None,
        *,
        workers: int = 1,
        shard_size: int = DEFAULT_SHARD_SIZE,
        progress: Callable[[int, int | None], object] | None = None,
    ) -> dict[str, Any]:
        """Write the first `n` pairs as a new dataset folder, and return its manifest.

        `progress` is called now and then with the pairs done and the pairs wanted.
        """
        run = validated(_Run, {"n": n, "out": out, "workers": workers, "shard_size": shard_size})
        report = progress or (lambda done, wanted: None)
        manifest = write_dataset(self._supply, run.out, run.n, run.workers, run.shard_size, report)
        return manifest.model_dump()
