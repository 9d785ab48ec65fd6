"""A run is cut into parts of `shard_size` pairs: which are still to make, and their making."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

from synth.generation.batches import Batch
from synth.io.storage.folder import Folder
from synth.io.storage.locks import Share
from synth.io.storage.manifest import Part, Shard
from synth.io.storage.receipts import Receipt, Skip
from synth.io.storage.shards import ShardWriter

# Places in a supply: the first, and the one after the last if that is known.
Span = tuple[int, int | None]


@dataclass(frozen=True)
class Plan:
    """`wanted` is None for as many pairs as the supply gives.

    If `by_index`, each place in the supply gives a pair, so that any part can be made alone.
    """

    wanted: int | None
    shard_size: int
    by_index: bool
    share: Share

    def numbers(self) -> Iterator[int]:
        return filter(self.share.has, takewhile(self.size_of, count()))

    def size_of(self, number: int) -> int:
        if self.wanted is None:
            return self.shard_size
        return max(min(self.shard_size, self.wanted - number * self.shard_size), 0)

    def kept(self, folder: Folder) -> dict[int, Receipt]:
        """The parts that need not be made again."""
        kept: dict[int, Receipt] = {}
        place = 0
        for number in self.numbers():
            receipt = folder.receipts.get(number)
            if receipt and self._fits(receipt.part, place) and receipt.is_intact(folder.path):
                kept[number], place = receipt, receipt.part.stop
            elif not self.by_index:
                break
        return kept

    def missing(self, kept: Mapping[int, Receipt]) -> Iterator[int]:
        return (number for number in self.numbers() if number not in kept)

    def left(self, kept: Mapping[int, Receipt]) -> int | None:
        """How many pairs are still wanted."""
        if self.by_index:
            return sum(map(self.size_of, self.missing(kept)))
        return self.wanted and self.wanted - sum(own.part.pairs for own in kept.values())

    def spans(self, kept: Mapping[int, Receipt]) -> list[Span]:
        """What to read of the supply for the missing parts."""
        if self.by_index:
            starts = ((n * self.shard_size, self.size_of(n)) for n in self.missing(kept))
            return [(start, start + size) for start, size in starts]
        place = max((receipt.part.stop for receipt in kept.values()), default=0)
        return [] if next(self.missing(kept), None) is None else [(place, None)]

    def _fits(self, part: Part, place: int) -> bool:
        size = self.size_of(part.number)
        whole = part.size == size or (part.ends_supply and part.size < size)
        return whole and (self.by_index or part.start == place)


def made_parts(
    batches: Iterable[Batch],
    sizes: Iterable[tuple[int, int]],
    splits: Mapping[str, float],
    folder: Folder,
) -> Generator[tuple[dict[Path, Shard], Receipt], None, None]:
    """Fills parts of these numbers and sizes in turn. Each must be committed before the next."""
    rest: Batch | None = None
    coming = iter(batches)
    for number, size in sizes:
        counts = _Counts()
        with ShardWriter(folder.scratch, splits, number) as writer:
            while counts.pairs < size and (batch := rest or next(coming, None)):
                taken, rest = batch.cut(size - counts.pairs)
                writer.add(taken.table)
                counts.add(taken)
            if counts.start is None:
                return
            files, part = writer.seal(), counts.part(number, ends_supply=counts.pairs < size)
            shards = list(files.values())
            yield files, Receipt(request=folder.key, part=part, shards=shards, skips=counts.skips)


class _Counts:
    def __init__(self) -> None:
        self.start: int | None = None
        self.stop = self.pairs = 0
        self.redraws: Counter[str] = Counter()
        self.rewording: Counter[str] = Counter()
        self.skips: list[Skip] = []

    def add(self, batch: Batch) -> None:
        self.pairs += len(batch.table) // 2
        for outcome in batch.outcomes:
            self.start = outcome.place if self.start is None else self.start
            self.stop = outcome.place + 1
            self.redraws.update(outcome.redraws)
            self.rewording.update(outcome.rewording)
            if outcome.row and not outcome.has_pair:
                self.skips.append(outcome.row)

    def part(self, number: int, *, ends_supply: bool) -> Part:
        return Part(
            number=number,
            start=self.start or 0,
            stop=self.stop,
            pairs=self.pairs,
            skipped=len(self.skips),
            ends_supply=ends_supply,
            redraws=dict(sorted(self.redraws.items())),
            rewording=dict(sorted(self.rewording.items())),
        )
