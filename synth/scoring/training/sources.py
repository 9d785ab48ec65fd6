"""What is trained on: a split of a dataset of ours, or of any labelled file."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from synth.core.errors import OptionError
from synth.io.overlap import fingerprint
from synth.io.step_labels import AFTER_ERROR, COLUMNS, in_pairs
from synth.io.storage.manifest import read_manifest
from synth.io.storage.splits import Split, dataset_at
from synth.io.tables.labelled import LabelledChain, SkippedRow, place_and_split, read_labelled
from synth.scoring.training.options import TrainOptions


class Chain(NamedTuple):
    problem: str
    steps: list[str]
    labels: list[bool | None]


class Pairs:
    """A pair is one item, so that its two chains meet in every batch."""

    unit = "pairs"

    def __init__(self, folder: Path, name: str | None, option: str, after_error: str) -> None:
        has_train = any(shard.split == "train" for shard in read_manifest(folder).shards)
        self._split = Split(folder, name or ("train" if has_train else None), option)
        self._after_error = after_error
        self.name, self.size = self._split.name, self._split.pairs
        self.hashes = [shard.sha256 for shard in self._split.shards]
        self.skipped, self.notes = list[SkippedRow](), list[str]()

    def items(self) -> Iterator[tuple[str, list[Chain]]]:
        for table in self._split.tables(COLUMNS):
            for pair in in_pairs(table, self._after_error):
                chains = [Chain(own.problem, own.steps, own.labels) for own in pair]
                yield pair[0].row["pair_id"], chains


class Solutions:
    """Each is an item. A file's own labels after the error stand, unless others are asked for."""

    unit = "solutions"

    def __init__(self, path: Path, name: str | None, option: str, after_error: str) -> None:
        if after_error == "alone":
            raise OptionError("after_error", f"{path} does not say if later steps are sound alone")
        rows = list(read_labelled(path, name))
        splits = Counter(row.split for row in rows if isinstance(row, LabelledChain))
        if len(splits) > 1:
            if "train" not in splits:
                names = ", ".join(sorted(filter(None, splits)))
                raise OptionError(option, f"choose one of {names}, so they are not mixed")
            rows = list(read_labelled(path, "train"))
        self._chains = [row for row in rows if isinstance(row, LabelledChain)]
        self._after_error = after_error
        self.name, self.size = self._chains[0].split or path.name, len(rows)
        self.hashes = [fingerprint(self._chains)]
        self.skipped = [row for row in rows if isinstance(row, SkippedRow)]
        self.notes = sorted({f"{path}: {own.note}" for own in self._chains if own.note})
        if len(splits) > 1 and splits[None]:
            self.notes.append(f"{splits[None]:,} rows of {path} name no split, and are left out")

    def items(self) -> Iterator[tuple[str, list[Chain]]]:
        for own in self._chains:
            steps, labels, end = [*own.steps], [*own.labels], own.first_error + 1
            if end and self._after_error == "cut":
                steps, labels = steps[:end], labels[:end]
            elif end and self._after_error != "dependent":
                labels[end:] = [AFTER_ERROR[self._after_error][0]] * len(labels[end:])
            yield own.id, [Chain(own.problem, steps, labels)]


Source = Pairs | Solutions


def sources(name: str, options: TrainOptions) -> list[Source]:
    """The split to train on, and then any that is held out."""
    place, named = place_and_split(name)
    if options.split and named not in (None, options.split):
        raise OptionError("split", f"{name} names another")

    def opened(split: str | None, option: str) -> Source:
        if dataset := dataset_at(Path(place)):
            return Pairs(dataset, split, option, options.after_error)
        return Solutions(Path(place), split, option, options.after_error)

    trained = opened(options.split or named, "split")
    if options.eval_split == trained.name:
        raise OptionError("eval_split", "must be another split than the one that is trained on")
    return [trained, opened(options.eval_split, "eval_split")] if options.eval_split else [trained]
