"""`Generator`: the way in from Python, and what the commands call."""

import logging
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import count, islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from synth.core.chains import Pair
from synth.core.config import ONLY_WITH_LLM, ONLY_WITH_MODEL, Config, unknown_name, validated
from synth.core.errors import InputError, OptionError
from synth.generation.dial import Dial
from synth.generation.rewording.rewriter import Rewriter
from synth.generation.runs import DEFAULT_SHARD_SIZE, Run
from synth.generation.strands import Strand
from synth.generation.supplies import Generated, Imported, is_by_index
from synth.generation.writing import warn_if_short, write_dataset
from synth.io.llm.options import BACK_END_OPTIONS, back_end
from synth.io.storage.remaking import with_config
from synth.io.storage.schema import to_table
from synth.io.storage.shards import problem_shares, split_of, training_split
from synth.verifiers.stages import finished

if TYPE_CHECKING:
    from datasets import Dataset, IterableDataset

# A config file may hold these too.
RUN_OPTIONS = tuple(Run.model_fields)

_log = logging.getLogger("synth")


class Generator:
    """A sequence of pairs, fixed by its options: `Generator(domain="logic", seed=0)[17]`.

    The options are those of docs/configuration.md; `config` names a file of them, which the
    keywords override. The sequence is endless, unless `source` names a file of worked solutions.
    With several splits it is the training split, or the one that `split` names; `write` has all.
    """

    def __init__(self, *, config: str | PathLike[str] | None = None, **options: Any) -> None:
        options, self._split = _options_and_split(None if config is None else Path(config), options)
        settings = validated(
            Config, {n: v for n, v in options.items() if n not in BACK_END_OPTIONS}
        )
        self._rewriter = _rewriter_for(settings, options) if settings.model else None
        if not self._rewriter and (stray := sorted(options.keys() & BACK_END_OPTIONS)):
            raise OptionError(stray[0], ONLY_WITH_MODEL if settings.source else ONLY_WITH_LLM)
        self._supply: Generated | Imported = (
            Generated(settings) if settings.source is None else Imported(settings, settings.source)
        )
        self._by_index, self._shares = is_by_index(settings), problem_shares(dict(settings))
        strands = self._supply.strands if isinstance(self._supply, Generated) else []
        self._dial = Dial() if any(len(own.levels) > 1 for own in strands) else None
        self._read: list[Pair] = []
        self._unread: Iterator[Pair] | None = None
        self._places: dict[str, list[int]] = {}
        if self._split:
            self._chosen(self._split)
        for note in self._supply.notes:
            _log.warning("Warning: %s.", note)

    def __repr__(self) -> str:
        options = self._supply.config.model_dump(mode="json", exclude_defaults=True)
        options |= {"split": self._split} if self._split else {}
        return f"Generator({', '.join(f'{name}={value!r}' for name, value in options.items())})"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_read": [], "_unread": None}

    def __iter__(self) -> Iterator[Pair]:
        return self._worded(self._all(self._chosen()))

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

    @property
    def levels(self) -> int:
        """How many levels the curriculum has; 1 without one."""
        return len(self._strand(self._chosen()).levels) if self._dial else 1

    @property
    def level(self) -> int | None:
        """Set it, from 1 to `levels`, to hold the curriculum there; with None it rises as planned.

        Streams that are under way follow, also in a DataLoader's workers.
        """
        return self._dial.read() if self._dial else None

    @level.setter
    def level(self, level: int | None) -> None:
        if not self._dial or self.levels == 1:
            raise OptionError("level", "needs a curriculum of several levels")
        if level is not None and level not in range(1, self.levels + 1):
            raise OptionError("level", f"must be from 1 to {self.levels}, or None, not {level!r}")
        self._dial.turn(level and int(level))
        self._read, self._unread = [], None

    def find(self, pair_id: str, n: int) -> Pair | None:
        """The pair with this id, if `write` would make it among the first `n`, in any split."""
        if isinstance(supply := self._supply, Generated):
            pairs = (supply.pair(index) for index in range(n) if supply.pair_id(index) == pair_id)
        else:
            pairs = (own for own in islice(supply.pairs(), n) if own.correct.pair_id == pair_id)
        return next(self._worded(islice(pairs, 1), 1), None)

    def to_dataset(self, n: int | None = None, *, split: str | None = None) -> "Dataset":
        """The first `n` pairs of a split in memory, as 2n rows. With a source, all by default."""
        from datasets import Dataset

        n = validated(Run, {"n": n}).n
        if n is None and isinstance(self._supply, Generated):
            raise OptionError("n", "say how many pairs to make")
        table = to_table(islice(self._worded(self._all(self._chosen(split)), n), n))
        if self._rewriter:
            self._rewriter.require_some_success()
        warn_if_short(self._supply, len(table) // 2, n)
        return Dataset(table)

    def to_iterable_dataset(
        self, n: int | None = None, *, split: str | None = None
    ) -> "IterableDataset":
        """The first `n` pairs of a split, or pairs without end, made as they are read."""
        from synth.generation.streaming import iterable_dataset

        if not self._by_index:
            raise InputError("where rows are skipped or dropped they cannot stream; use to_dataset")
        n = validated(Run, {"n": n}).n
        pairs_at = self._pairs_at if n else self._pairs_among
        return iterable_dataset(partial(pairs_at, self._chosen(split)), n)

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
        called now and then with the pairs that this call has made and has to make. A dry run with
        a `model` writes nothing, and returns only `pairs` and `estimate`.
        """
        if self.level:
            raise OptionError("level", "a manifest could not say how it was set; set it to None")
        run = {"n": n, "out": out, "workers": workers, "shard_size": shard_size, "dry_run": dry_run}
        run |= {"executor": executor, "rank": rank, "world_size": world_size}
        return write_dataset(self._supply, self._rewriter, run, progress)

    def close(self) -> None:
        """Unload the language model, if reading pairs has loaded one. It loads again on demand."""
        if self._rewriter:
            self._rewriter.close()

    @property
    def _usual_split(self) -> str | None:
        return self._split or training_split(self._supply.config.splits)

    def _chosen(self, split: str | None = None) -> str:
        splits = self._supply.config.splits
        if not (name := split or self._usual_split):
            raise OptionError("split", f"choose one of {', '.join(splits)}, so they are not mixed")
        if name not in splits:
            raise OptionError("split", unknown_name("split", name, splits))
        return name

    def _strand(self, split: str) -> Strand:
        assert isinstance(self._supply, Generated)
        return self._supply.strand_of(split)

    def _pair(self, split: str, place: int, progress: int) -> Pair:
        """`place` counts within the split's strand. `progress` decides a curriculum's level."""
        strand = self._strand(split)
        held = self.level if self._dial and split == self._usual_split else None
        blend = strand.levels[held - 1] if held else strand.level_at(progress)
        return finished(blend.making(place, Counter()))

    def _is_in(self, split: str, pair: Pair) -> bool:
        return split_of(pair.correct.problem_key, self._shares) == split

    def _all(self, split: str) -> Iterator[Pair]:
        if isinstance(self._supply, Imported):
            return filter(partial(self._is_in, split), self._supply.pairs())
        return self._among(split, count(), count())

    def _among(self, split: str, places: Iterable[int], progress: Iterable[int]) -> Iterator[Pair]:
        pairs = map(partial(self._pair, split), places, progress)
        return filter(partial(self._is_in, split), pairs)

    def _pairs_among(
        self, split: str, places: Sequence[int], progress: Sequence[int]
    ) -> Iterator[Pair]:
        return self._worded(self._among(split, places, progress))

    def _pairs_at(
        self, split: str, indices: Sequence[int], progress: Sequence[int]
    ) -> Iterator[Pair]:
        """`indices` count within the split."""
        if len(self._strand(split).splits) == 1:
            return self._pairs_among(split, indices, progress)
        return self._worded(self._found(split, index) for index in indices)

    def _found(self, split: str, index: int) -> Pair:
        """A pair's split is known only once it is made, so this goes through those before it."""
        places = self._places.setdefault(split, [])
        if index < len(places):
            return self._pair(split, places[index], 0)
        untried = count(places[-1] + 1 if places else 0)
        while len(places) <= index:
            if self._is_in(split, pair := self._pair(split, place := next(untried), 0)):
                places.append(place)
        return pair

    def _pairs(self, indices: Sequence[int]) -> list[Pair]:
        if self._by_index:
            return list(self._pairs_at(self._chosen(), indices, indices))
        needed = max(indices, default=-1) + 1
        self._unread = self._unread or self._all(self._chosen())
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


def _rewriter_for(settings: Config, options: dict[str, Any]) -> Rewriter:
    from synth.generation.continuing import Continuer

    return (Continuer if settings.source else Rewriter)(settings, back_end(options))


def _options_and_split(
    config: Path | None, keywords: dict[str, Any]
) -> tuple[dict[str, Any], str | None]:
    """One name in `split` chooses among the splits, or else stands for `splits`."""
    split = keywords.get("split")
    is_name = isinstance(split, str) and split.isidentifier()
    options = with_config(config, keywords | {"split": None} if is_name else keywords)
    if is_name:
        options.setdefault("splits", split)
    kept = {
        name: own for name, own in options.items() if name in keywords or name not in RUN_OPTIONS
    }
    return kept, split if is_name else None
