"""`Generator`: the way in from Python, and what the commands call."""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from synth.config import ONLY_WITH_LLM, Config, merge_options, read_config_file, validated
from synth.errors import InputError, OptionError
from synth.llm.options import BACK_END_OPTIONS, back_end
from synth.model import Pair
from synth.rewording.rewriter import Rewriter
from synth.run import DEFAULT_SHARD_SIZE, Run, write_dataset
from synth.storage.schema import to_table
from synth.streaming import iterable_dataset
from synth.supplies import Generated, Imported, is_by_index

if TYPE_CHECKING:
    from datasets import Dataset, IterableDataset

# A config file may hold these too.
RUN_OPTIONS = tuple(Run.model_fields)


class Generator:
    """A sequence of pairs, fixed by its options: `Generator(domain="logic", seed=0)[17]`.

    The options are those of docs/configuration.md; `config` names a file of them, which the
    keywords override. The sequence is endless, unless `source` names a file of worked solutions.
    """

    def __init__(self, *, config: str | PathLike[str] | None = None, **options: Any) -> None:
        stored = {} if config is None else read_config_file(Path(config))
        stored = {n: v for n, v in stored.items() if str(n).replace("-", "_") not in RUN_OPTIONS}
        options = merge_options(stored, options)
        settings = validated(
            Config, {n: v for n, v in options.items() if n not in BACK_END_OPTIONS}
        )
        self._rewriter = Rewriter(settings, back_end(options)) if settings.model else None
        if not self._rewriter and (stray := sorted(options.keys() & BACK_END_OPTIONS)):
            raise OptionError(stray[0], ONLY_WITH_LLM)
        self._supply: Generated | Imported = (
            Generated(settings) if settings.source is None else Imported(settings, settings.source)
        )
        self._by_index = is_by_index(settings)
        self._read: list[Pair] = []
        self._unread: Iterator[Pair] | None = None

    def __repr__(self) -> str:
        options = self._supply.config.model_dump(mode="json", exclude_defaults=True)
        return f"Generator({', '.join(f'{name}={value!r}' for name, value in options.items())})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_read": [], "_unread": None}

    def __iter__(self) -> Iterator[Pair]:
        return self._worded(self._supply.pairs())

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pair]: ...
    def __getitem__(self, index: int | slice) -> Pair | list[Pair]:
        if isinstance(index, slice):
            if index.stop is None or min(index.start or 0, index.stop) < 0:
                raise IndexError("a slice of a generator needs an end, and counts from the start")
            return self._pairs(range(index.stop)[index])
        index = operator.index(index)
        if index < 0:
            raise IndexError("a generator has no end to count back from")
        return self._pairs([index])[0]

    def to_dataset(self, n: int | None = None) -> "Dataset":
        """The first `n` pairs in memory, as 2n rows. With a source, all of them by default."""
        from datasets import Dataset

        n = validated(Run, {"n": n}).n
        if n is None and isinstance(self._supply, Generated):
            raise OptionError("n", "say how many pairs to make")
        table = to_table(islice(self._worded(self._supply.pairs(), n), n))
        if self._rewriter:
            self._rewriter.require_some_success()
        if n is not None and len(table) < 2 * n:
            raise OptionError(
                "n", f"{self._supply.config.source} gives only {len(table) // 2} pairs"
            )
        return Dataset(table)

    def to_iterable_dataset(self, n: int | None = None) -> "IterableDataset":
        """The first `n` pairs, or pairs without end, made as they are read. See docs/report.md."""
        if not self._by_index:
            raise InputError("where rows are skipped or dropped they cannot stream; use to_dataset")
        return iterable_dataset(self._pairs_at, validated(Run, {"n": n}).n)

    def write(
        self,
        out: str | PathLike[str],
        n: int | None = None,
        *,
        workers: int = 1,
        shard_size: int = DEFAULT_SHARD_SIZE,
        dry_run: bool = False,
        progress: Callable[[int, int | None], object] | None = None,
        executor: str = "local",
        rank: int | None = None,
        world_size: int | None = None,
    ) -> dict[str, Any]:
        """Write the first `n` pairs as a dataset folder, and return its manifest.

        It goes on from what the same options have left in `out`; see docs/scale.md. `progress` is
        called now and then with the pairs that this call has made and has to make. A dry run of
        `verbalizer="llm"` writes nothing, and returns only `pairs` and `estimate`.
        """
        run = {"n": n, "out": out, "workers": workers, "shard_size": shard_size, "dry_run": dry_run}
        run |= {"executor": executor, "rank": rank, "world_size": world_size}
        return write_dataset(self._supply, self._rewriter, run, progress)

    def close(self) -> None:
        """Unload the language model, if reading pairs has loaded one. It loads again on demand."""
        if self._rewriter:
            self._rewriter.close()

    def _pairs_at(self, indices: Sequence[int]) -> Iterator[Pair]:
        assert isinstance(self._supply, Generated)
        return self._worded(map(self._supply.pair, indices))

    def _pairs(self, indices: Sequence[int]) -> list[Pair]:
        if self._by_index:
            return list(self._pairs_at(indices))
        needed = max(indices, default=-1) + 1
        self._unread = self._unread or self._supply.pairs()
        if (missing := needed - len(self._read)) > 0:
            # If this is cut short, pairs are lost on the way, so the next call must start over.
            read, unread = self._read, self._unread
            self._read, self._unread = [], None
            read += islice(self._worded(unread, missing), missing)
            self._read, self._unread = read, unread
        if needed > len(self._read):
            raise IndexError(f"{self._supply.config.source} gives {len(self._read)} pairs")
        return [self._read[index] for index in indices]

    def _worded(self, pairs: Iterator[Pair], wanted: int | None = None) -> Iterator[Pair]:
        return self._rewriter.stream(pairs, wanted) if self._rewriter else pairs
