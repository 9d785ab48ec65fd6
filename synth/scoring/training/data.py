"""Items as token ids. An item is a pair, or a single solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from synth.io.step_labels import MASK, Example
from synth.scoring.scorers.encoding import StepEncoder, padded
from synth.scoring.training.mixing import Mix, count_origins

_PER_CHAIN = dict.fromkeys(("ids", "places", "labels"), pa.list_(pa.list_(pa.int32())))
SCHEMA = pa.schema({**_PER_CHAIN, "length": pa.int32()})
ITEMS_AT_ONCE = 500

REASONS = {
    "unreadable": "they cannot be read",
    "too_long": "no labelled step comes before the last token",
    "error_too_late": "their error lies past the last token",
    "same_tokens": "the tokenizer cannot tell their wrong step from the sound one",
}


@dataclass(frozen=True)
class Tokens:
    """`left_out` has ids by reason. A `shortened` item lost some last steps, but no first error."""

    table: pa.Table
    left_out: dict[str, list[str]]
    shortened: int
    pairs: int
    origins: dict[str, dict[str, int]]


def tokenized(mix: Mix, tokenizer: Any, encoder: StepEncoder, most: int) -> Tokens:
    tables, items, left_out, shortened = [], [], dict[str, list[str]](), 0
    pairs, origins = 0, dict[str, dict[str, int]]()
    for row in (row for source in mix.sources for row in source.skipped):
        left_out.setdefault("unreadable", []).append(f"{row.file}, line {row.line}: {row.reason}")
    for _, chains in mix:
        item, whole = _item(chains, tokenizer, encoder, most)
        if isinstance(item, str):
            left_out.setdefault(item, []).append(chains[0].row["pair_id"] or chains[0].row["id"])
            continue
        items.append(item)
        shortened, pairs = shortened + (not whole), pairs + (len(chains) == 2)
        count_origins(origins, chains)
        if len(items) == ITEMS_AT_ONCE:
            tables.append(pa.Table.from_pylist(items, SCHEMA))
            items = []
    tables.append(pa.Table.from_pylist(items, SCHEMA))
    return Tokens(pa.concat_tables(tables), left_out, shortened, pairs, origins)


def is_too_long(chain: Example, tokenizer: Any, encoder: StepEncoder, most: int) -> bool:
    return isinstance(_item([chain], tokenizer, encoder, most)[0], str)


def _item(
    given: Sequence[Example], tokenizer: Any, encoder: StepEncoder, most: int
) -> tuple[dict[str, Any] | str, bool]:
    chains = [encoder.encode(tokenizer, own.problem, own.steps) for own in given]
    marks = given[-1].labels
    # The step that must fit: the first error, or else the first that has a label.
    needed = marks.index(False not in marks)
    if any(own.places[needed] >= most for own in chains):
        return "error_too_late" if False in marks else "too_long", False
    first, *twin = (own.ids[: own.places[needed]] for own in chains)
    if first in twin:
        return "same_tokens", False
    # Both chains lose the same steps, or their lengths would tell them apart.
    beyond = [step for own in chains for step, place in enumerate(own.places) if place >= most]
    end = min(beyond, default=None)
    places = [own.places[:end] for own in chains]
    ids = [own.ids[: kept[-1] + 1] for own, kept in zip(chains, places, strict=True)]
    labels = [[MASK if mark is None else int(mark) for mark in own.labels[:end]] for own in given]
    item = {"ids": ids, "places": places, "labels": labels, "length": max(map(len, ids))}
    return item, not beyond


@dataclass(frozen=True)
class Collator:
    pad: int
    most: int

    def __call__(self, items: Sequence[dict[str, Any]]) -> dict[str, Any]:
        import torch

        chains = [c for own in items for c in zip(*(own[name] for name in _PER_CHAIN), strict=True)]
        shape = len(chains), padded(max(item["length"] for item in items), self.most)
        ids, mask, labels = (torch.full(shape, filler) for filler in (self.pad, 0, MASK))
        for row, (own, places, marks) in enumerate(chains):
            ids[row, : len(own)], mask[row, : len(own)] = torch.tensor(own), 1
            labels[row, places] = torch.tensor(marks)
        return {"input_ids": ids, "attention_mask": mask, "labels": labels}
