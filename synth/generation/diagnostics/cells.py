"""The cells of a diagnostic set, and the pairs that fill them."""

import pickle
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import count, islice, product
from typing import Any, NamedTuple

import pyarrow as pa

from synth.core.chains import Pair
from synth.core.config import MAX_STEPS, Config
from synth.core.errors import OptionError, Redraw
from synth.core.positions import THIRDS
from synth.core.seeding import digest
from synth.domains.base import Domain
from synth.domains.wording.library import Library
from synth.domains.wording.phrasebook import COMMON_SLOTS
from synth.generation.diagnostics.training import likenesses
from synth.generation.pipeline import Pipeline
from synth.generation.registry import packed
from synth.generation.specs import SpecSampler
from synth.io.overlap import signatures
from synth.io.storage.schema import MIRROR_OF, SLICE, to_table

SLICES = ("core", "long", "unseen", "right_answer", "mirror")
LENGTHS = ((3, 4), (5, 6), (7, 8))
_STEPS_LONGER = 6
# Few error types have mirrors, so their cells are larger.
_MIRRORS_FOR_EACH_PAIR = 4
# Few problems admit some errors, and a large training set may hold them all.
_MOST_REPEATS_IN_A_ROW, _MOST_TRIES_A_PAIR = 300, 3000


class Cell(NamedTuple):
    slice: str
    domain: str
    error_type: str
    position: str
    steps: tuple[int, int]

    @property
    def name(self) -> str:
        return f"{' '.join(self[:4])} {self.steps[0]}:{self.steps[1]}"

    def pairs(self, per_cell: int) -> int:
        return per_cell * (2 * _MIRRORS_FOR_EACH_PAIR if self.slice == "mirror" else 1)

    def config(self) -> Config:
        return Config.model_validate(
            {
                "error_types": self.error_type,
                "error_step": self.position,
                "steps": self.steps,
                "reserved": self.slice == "unseen",
                "right_answer_rate": {"right_answer": 1, "mirror": 0}.get(self.slice),
            }
        )


def cells(
    domains: Sequence[Domain],
    slices: Sequence[str],
    longest: int,
    bands: Sequence[tuple[int, int]] = LENGTHS,
    error_types: Collection[str] | None = None,
) -> Iterator[Cell]:
    """Every one that is possible in principle. `longest` is the longest chain in training."""
    longer = (min(longest + 1, MAX_STEPS), min(longest + _STEPS_LONGER, MAX_STEPS))
    lengths = {"core": bands, "long": [longer] if longest < MAX_STEPS else []}
    whole = min(low for low, _ in bands), max(high for _, high in bands)
    for name, domain in product(slices, domains):
        types = [own.name for own in domain.listed_error_types() if not own.structural]
        types = [own for own in types if own in (error_types or types)]
        if name == "mirror":
            types = [own for own in types if own in domain.mirrored]
        elif name == "unseen" and domain.template_files.slots is COMMON_SLOTS:
            types = []
        for own in product(types, THIRDS, lengths.get(name, [whole])):
            cell = Cell(name, domain.name, *own)
            if _is_possible(domain, cell):
                yield cell


def _is_possible(domain: Domain, cell: Cell) -> bool:
    try:
        SpecSampler(domain, cell.config())
    except OptionError:
        return False
    return True


class Filler:
    """Fills one cell at a time, with problems that are not among the `taken` signatures."""

    def __init__(
        self, domains: Sequence[Domain], seed: int, per_cell: int, taken: Collection[int]
    ) -> None:
        self._domains = {domain.name: domain for domain in domains}
        self._seed, self._per_cell, self._taken = seed, per_cell, taken
        self._library = Library(None, [])

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (
            packed([*self._domains.values()]),
            self._seed,
            self._per_cell,
            self._taken,
        )

    def __call__(self, cell: Cell) -> pa.Table:
        size = cell.pairs(self._per_cell) // (2 if cell.slice == "mirror" else 1)
        groups = list(islice(self._fresh(cell), size))
        pairs = [pair for group in groups for pair in group]
        others = [
            other.correct.pair_id if other is not pair else None
            for group in groups
            for pair, other in zip(group, group[::-1], strict=True)
        ]
        table = to_table(pairs).append_column(
            SLICE, pa.array([cell.slice] * (2 * len(pairs)), pa.string())
        )
        return table.append_column(
            MIRROR_OF, pa.array([o for o in others for _ in "ab"], pa.string())
        )

    def _fresh(self, cell: Cell) -> Iterator[list[Pair]]:
        """A pair, or a pair and its mirror."""
        pipeline = Pipeline(self._domains[cell.domain], cell.config(), self._library)
        seen, last_found, repeats = set[int](), 0, 0
        for index in count():
            if index - last_found > _MOST_TRIES_A_PAIR or repeats > _MOST_REPEATS_IN_A_ROW:
                return
            pair_id = digest("diagnostic", self._seed, cell, index)
            try:
                is_mirror = cell.slice == "mirror"
                group = (
                    [*pipeline.mirrored(pair_id)]
                    if is_mirror
                    else [pipeline.pair(pair_id, Counter())]
                )
            except Redraw:
                continue
            own = {s for p in group for s in signatures(p.correct.prompt, p.correct.problem_key)}
            alike = own.union(*(likenesses(pair.correct) for pair in group))
            repeats += 1
            if own.isdisjoint(seen) and not any(signature in self._taken for signature in alike):
                seen, last_found, repeats = seen | own, index, 0
                yield group


def _restored(domains: bytes, seed: int, per_cell: int, taken: Collection[int]) -> Filler:
    return Filler(pickle.loads(domains), seed, per_cell, taken)
