"""`export`: streams datasets into one new file."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import compress, islice
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from synth.core.config import Whole, unknown_name, validated
from synth.core.errors import OptionError
from synth.datasets.exporting.chat_formats import CHAT_COLUMNS, CHAT_FORMATS
from synth.datasets.exporting.critique_formats import CRITIQUE_FORMATS, CritiqueFormat
from synth.datasets.exporting.files import require_apart, writer
from synth.datasets.exporting.formats import FORMATS, Format, Settings
from synth.datasets.exporting.lengths import Lengths
from synth.datasets.exporting.mining import Miner
from synth.datasets.exporting.tally import Tally
from synth.io.llm.options import back_end_settings
from synth.io.overlap import Paths
from synth.io.step_labels import AFTER_ERROR, COLUMNS, Example, Row
from synth.io.storage.places import delivered, place_of
from synth.io.storage.schema import SCHEMA
from synth.io.tables.in_memory import InMemory, takes_rows
from synth.scoring.scorers.encoding import SHEPHERD_MARKER
from synth.scoring.scorers.specs import ScorerLike, opened
from synth.scoring.scorers.verdicts import PROTOCOLS
from synth.scoring.training.mixing import Mix, MixOptions, excluded, remarks
from synth.scoring.training.sources import Inputs, Source

_ITEMS_AT_ONCE = 500
_NO_ENDING = "has no ending for a correct chain whose labels stop before its answer"

_log = logging.getLogger("synth")


class _Options(MixOptions):
    max_length: Annotated[Whole, Field(ge=1)] | None
    marker: Annotated[str, Field(pattern=r"^\S+$")]
    threshold: Annotated[float, Field(allow_inf_nan=False)]


@takes_rows("folder", "exclude")
def export(
    folder: Paths | InMemory,
    out: str | PathLike[str],
    *,
    format: str,
    after_error: str | None = None,
    split: str | None = None,
    mix: Mapping[str, float] | Sequence[str] | None = None,
    balance: bool | None = None,
    exclude: Paths | InMemory = (),
    seed: int = 0,
    ids: bool = False,
    chat: bool = False,
    protocol: str | None = None,
    hard_for: ScorerLike | None = None,
    threshold: float = 0.5,
    tokenizer: str | None = None,
    max_length: int | None = None,
    marker: str = SHEPHERD_MARKER,
    separator: str = "\n",
    progress: Callable[[int, int], object] | None = None,
    **back_end: Any,
) -> dict[str, Any]:
    """Write a split of one dataset or several as JSON Lines or Parquet. See docs/export.md.

    With a `tokenizer`, the report's `cut_off` has the id of each row whose error lies past
    `max_length`. Their pairs are left out. `back_end` says where `hard_for` runs.
    """
    options, back_end = validated(_Options, locals()), back_end_settings(back_end)
    chosen = _format(format, chat, protocol)
    if marker in ("+", "-"):
        raise OptionError("marker", "must differ from the labels + and -")
    later = _after_error(format, after_error)
    if max_length is not None and tokenizer is None:
        raise OptionError("max_length", "counts tokens, so it needs a tokenizer")
    inputs = Inputs(folder)
    sources = inputs.chosen(split)
    if isinstance(place := place_of(out), Path):
        for path in inputs.paths:
            require_apart(place, path)
    if chosen.needs_twins and "natural" in (options.mix or ["natural"]):
        _require_pairs(format, sources)
    lengths = Lengths(tokenizer, max_length, format, marker, separator) if tokenizer else None
    tally = Tally(chosen, lengths, ids=ids)
    if isinstance(chosen, Format) and chosen.is_benchmark:
        options.balance = bool(options.balance)
    rows = Mix(
        inputs,
        sources,
        options,
        exclude=excluded(exclude),
        after_error=later or "mask",
        columns=COLUMNS + CHAT_COLUMNS * chat if isinstance(chosen, Format) else SCHEMA.names,
        objection=tally.objection,
    )
    settings = Settings(later == "mask" or (rows.has_singles and later != "cut"), options.marker)
    if isinstance(chosen, Format):
        schema, one_step = chosen.schema(settings), format == "preference"
    else:
        schema, one_step = chosen.schema(), chosen.protocol != "critic"
    for name in (own for own in ("id", "pair_id") if ids and own not in schema.names):
        schema = schema.append(SCHEMA.field(name))
    stream, read, miner = iter(rows), 0, None
    with ExitStack() as stack:
        write = stack.enter_context(writer(stack.enter_context(delivered(out)), schema))
        if hard_for is not None:
            scorer = stack.enter_context(opened(hard_for, back_end))
            miner = Miner(scorer, options.threshold, back_end.get("cache"), one_step=one_step)
        while batch := list(islice(stream, _ITEMS_AT_ONCE)):
            read += len(batch)
            if miner:
                batch = list(compress(batch, miner.are_hard([chains for _, chains in batch])))
            items = [_apart(*own) if len(sources) > 1 else own[1] for own in batch]
            write([record for chains in items for record in tally.records(chains, settings)])
            if progress:
                progress(read, rows.size)
        if lengths and tally.cut_off and not tally.written:
            raise OptionError("max_length", f"{lengths.most:,} tokens cut off every pair's error")
        if tally.left_out and not tally.written:
            raise OptionError("format", f"no pair can be written: {format} {_NO_ENDING}")
        mined = miner and miner.report()
    for remark in remarks(rows.dropped):
        _log.warning("%s.", remark)
    if tally.left_out:
        _log.warning("%s pairs are left out: %s %s.", f"{tally.left_out:,}", format, _NO_ENDING)
    elif tally.unlabelled and not rows.has_singles:
        fate = "masked" if later == "mask" and format != "processbench" else "left out"
        count = f"{tally.unlabelled:,}"
        _log.warning("%s steps that a model added have no label, and are %s.", count, fate)
    elif tally.unlabelled:
        _log.warning("%s steps have no label, and are given none.", f"{tally.unlabelled:,}")
    return {
        "out": str(out),
        "format": format,
        "after_error": later or None,
        "split": sources[0].name,
        "pairs": tally.pairs,
        "chains": tally.chains,
        "records": tally.written,
        "origins": tally.origins,
        "dropped": dict(rows.dropped),
        "left_out": tally.left_out,
        "unlabelled_steps": tally.unlabelled,
        "hard_for": mined,
        "max_length": lengths.most if lengths else None,
        "cut_off": tally.cut_off if lengths else None,
    }


def _require_pairs(format: str, sources: Sequence[Source]) -> None:
    for own in sources:
        if not own.has_pairs:
            cause = f"{format} sets a chain against its twin, and {own.path} holds single chains"
            raise OptionError("format", f"{cause}; use a format such as trl or r-prm-sft")


def _apart(source: int, chains: Sequence[Example]) -> list[Example]:
    """Two datasets may use one id, so each gets the number of its dataset."""

    def ids(row: Row) -> Row:
        return {name: f"{source + 1}/{row[name]}" for name in ("id", "pair_id") if row[name]}

    return [replace(own, row={**own.row, **ids(own.row)}) for own in chains]


def _format(name: str, chat: bool, protocol: str | None) -> Format | CritiqueFormat:
    if name not in (known := {*FORMATS, *CRITIQUE_FORMATS}):
        raise OptionError("format", unknown_name("format", name, known))
    if protocol is not None and name != "grpo":
        raise OptionError("protocol", "only applies to the format grpo")
    if protocol not in (None, *PROTOCOLS):
        raise OptionError("protocol", unknown_name("protocol", str(protocol), PROTOCOLS))
    if own := CRITIQUE_FORMATS.get(name):
        return replace(own, chat=chat, protocol=protocol or own.protocol)
    if chat and name not in CHAT_FORMATS:
        critiques, episodes = ", ".join(CRITIQUE_FORMATS), " and ".join(CHAT_FORMATS)
        raise OptionError("chat", f"only applies to {critiques}, and for episodes to {episodes}")
    return (CHAT_FORMATS if chat else FORMATS)[name]


def _after_error(format: str, asked: str | None) -> str:
    if asked not in (None, *AFTER_ERROR):
        raise OptionError("after_error", unknown_name("choice", str(asked), AFTER_ERROR))
    if format in CRITIQUE_FORMATS:
        if asked:
            raise OptionError("after_error", f"{format} judges no step after the error")
        return ""
    if asked not in (None, *(possible := FORMATS[format].after_error)):
        raise OptionError("after_error", f"{format} can only express {', '.join(possible)}")
    return asked or possible[0]
