"""Pairs as token ids. A pair is one item, so that its two chains meet in every batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from synth.scoring.encoding import StepEncoder, padded
from synth.step_labels import COLUMNS, MASK, Example, in_pairs
from synth.storage.splits import Split

_PER_CHAIN = dict.fromkeys(("ids", "places", "labels"), pa.list_(pa.list_(pa.int32())))
_SCHEMA = pa.schema({**_PER_CHAIN, "length": pa.int32()})

REASONS = {
    "error_too_late": "their error lies past the last token",
    "same_tokens": "the tokenizer cannot tell their wrong step from the sound one",
}


@dataclass(frozen=True)
class Tokens:
    """`left_out` has pair ids by reason. A `shortened` pair lost only steps after its error."""

    table: pa.Table
    left_out: dict[str, list[str]]
    shortened: int


def tokenized(
    split: Split, tokenizer: Any, encoder: StepEncoder, after_error: str, most: int
) -> Tokens:
    tables, left_out, shortened = [], dict[str, list[str]](), 0
    for table in split.tables(COLUMNS):
        items = []
        for pair in in_pairs(table, after_error):
            item, whole = _item(pair, tokenizer, encoder, most)
            if isinstance(item, str):
                left_out.setdefault(item, []).append(pair[0].row["pair_id"])
            else:
                items.append(item)
                shortened += not whole
        tables.append(pa.Table.from_pylist(items, _SCHEMA))
    return Tokens(pa.concat_tables(tables), left_out, shortened)


def _item(
    pair: Sequence[Example], tokenizer: Any, encoder: StepEncoder, most: int
) -> tuple[dict[str, Any] | str, bool]:
    chains = [encoder.encode(tokenizer, own.problem, own.steps) for own in pair]
    error = pair[1].first_error
    if any(own.places[error] >= most for own in chains):
        return "error_too_late", False
    sound, wrong = (own.ids[: own.places[error]] for own in chains)
    if sound == wrong:
        return "same_tokens", False
    # Both chains lose the same steps, or their lengths would tell them apart.
    beyond = [step for own in chains for step, place in enumerate(own.places) if place >= most]
    end = min(beyond, default=None)
    places = [own.places[:end] for own in chains]
    ids = [own.ids[: kept[-1] + 1] for own, kept in zip(chains, places, strict=True)]
    labels = [own.whole_labels[:end] for own in pair]
    item = {"ids": ids, "places": places, "labels": labels, "length": max(map(len, ids))}
    return item, not beyond


@dataclass(frozen=True)
class Collator:
    pad: int
    most: int

    def __call__(self, pairs: Sequence[dict[str, Any]]) -> dict[str, Any]:
        import torch

        shape = 2 * len(pairs), padded(max(pair["length"] for pair in pairs), self.most)
        ids, mask, labels = (torch.full(shape, filler) for filler in (self.pad, 0, MASK))
        chains = ((p["ids"][s], p["places"][s], p["labels"][s]) for p in pairs for s in (0, 1))
        for row, (own, places, marks) in enumerate(chains):
            ids[row, : len(own)], mask[row, : len(own)] = torch.tensor(own), 1
            labels[row, places] = torch.tensor(marks)
        return {"input_ids": ids, "attention_mask": mask, "labels": labels}
