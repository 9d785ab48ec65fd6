"""`export`: streams a dataset folder into one new file."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import BaseModel, Field

from synth.core.config import Whole, unknown_name, validated
from synth.core.errors import OptionError
from synth.datasets.exporting.critique_formats import CRITIQUE_FORMATS, CritiqueFormat
from synth.datasets.exporting.files import require_apart, writer
from synth.datasets.exporting.formats import FORMATS, Format, Record, Settings
from synth.datasets.exporting.lengths import Lengths
from synth.datasets.exporting.mining import Miner
from synth.io.llm.options import back_end_settings
from synth.io.step_labels import AFTER_ERROR, COLUMNS, in_pairs
from synth.io.storage.schema import SCHEMA, from_table
from synth.io.storage.splits import Split
from synth.scoring.scorers.encoding import SHEPHERD_MARKER
from synth.scoring.scorers.specs import ScorerLike, opened
from synth.scoring.scorers.verdicts import PROTOCOLS
from synth.verifiers.rows import UNLABELLED

# The records of one pair, and the ids of its rows that the length would cut off.
_Made = tuple[list[Record], list[str]]

_NO_ENDING = "has no ending for a correct chain whose labels stop before its answer"

_log = logging.getLogger("synth")


class _Options(BaseModel):
    max_length: Annotated[Whole, Field(ge=1)] | None
    marker: Annotated[str, Field(pattern=r"^\S+$")]
    threshold: Annotated[float, Field(allow_inf_nan=False)]


def export(
    folder: str | PathLike[str],
    out: str | PathLike[str],
    *,
    format: str,
    after_error: str | None = None,
    split: str | None = None,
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
    """Write one split as JSON Lines or Parquet, by the ending of `out`. See docs/export.md.

    With a `tokenizer`, the report's `cut_off` has the id of each row whose error lies past
    `max_length`. Their pairs are left out. `back_end` says where `hard_for` runs.
    """
    options, back_end = validated(_Options, locals()), back_end_settings(back_end)
    chosen = _format(format, chat, protocol)
    if marker in ("+", "-"):
        raise OptionError("marker", "must differ from the labels + and -")
    settings = Settings(_after_error(format, after_error), options.marker)
    if max_length is not None and tokenizer is None:
        raise OptionError("max_length", "counts tokens, so it needs a tokenizer")
    rows = Split(Path(folder), split)
    require_apart(Path(out), Path(folder))
    lengths = Lengths(tokenizer, max_length, format, marker, separator) if tokenizer else None
    if isinstance(chosen, Format):
        columns, schema, one_step = COLUMNS, chosen.schema(settings), format == "preference"
    else:
        columns, schema, one_step = SCHEMA.names, chosen.schema(), chosen.protocol != "critic"
    read, pairs, written, cut_off, miner = 0, 0, 0, list[str](), None
    left_out = unlabelled = 0
    with ExitStack() as stack:
        write = stack.enter_context(writer(Path(out), schema))
        if hard_for is not None:
            scorer = stack.enter_context(opened(hard_for, back_end))
            miner = Miner(scorer, options.threshold, back_end.get("cache"), one_step=one_step)
        for table in rows.tables(columns):
            kept = miner.hard(table) if miner else table
            made = list(_records(kept, chosen, settings, lengths))
            left_out += len(kept) // 2 - len(made)
            unlabelled += pc.list_flatten(kept["step_status"]).to_pylist().count(UNLABELLED)
            fits = [own for own, cut in made if not cut]
            write(records := [record for own in fits for record in own])
            cut_off += [row for _, cut in made for row in cut]
            read, pairs, written = read + len(table) // 2, pairs + len(fits), written + len(records)
            if progress:
                progress(read, rows.pairs)
        if lengths and cut_off and not pairs:
            raise OptionError("max_length", f"{lengths.most:,} tokens cut off every pair's error")
        if left_out and not pairs:
            raise OptionError("format", f"no pair can be written: {format} {_NO_ENDING}")
        mined = miner and miner.report()
    if left_out:
        _log.warning("%s pairs are left out: %s %s.", f"{left_out:,}", format, _NO_ENDING)
    elif unlabelled:
        is_masked = settings.after_error == "mask" and format != "processbench"
        fate = "masked" if is_masked else "left out"
        _log.warning("%s steps that a model added have no label, and are %s.", unlabelled, fate)
    return {
        "out": str(out),
        "format": format,
        "after_error": settings.after_error if isinstance(chosen, Format) else None,
        "split": rows.name,
        "pairs": pairs,
        "records": written,
        "left_out": left_out,
        "unlabelled_steps": unlabelled,
        "hard_for": mined,
        "max_length": lengths.most if lengths else None,
        "cut_off": cut_off if lengths else None,
    }


def _records(
    table: pa.Table, chosen: Format | CritiqueFormat, settings: Settings, lengths: Lengths | None
) -> Iterator[_Made]:
    if isinstance(chosen, Format):
        for right, wrong in in_pairs(table, settings.after_error):
            if chosen.needs_an_ending and not right.is_whole:
                continue
            too_long = bool(lengths and lengths.cuts_off_error(wrong))
            yield [*chosen.records(right, wrong, settings)], [wrong.row["id"]] * too_long
    else:
        for pair in from_table(table):
            lessons = chosen.lessons(pair.labelled())
            cut = [own.id for own in lessons if lengths and lengths.cuts_off_lesson(own)]
            yield [*map(chosen.record, lessons)], cut


def _format(name: str, chat: bool, protocol: str | None) -> Format | CritiqueFormat:
    if name not in (known := {*FORMATS, *CRITIQUE_FORMATS}):
        raise OptionError("format", unknown_name("format", name, known))
    if protocol is not None and name != "grpo":
        raise OptionError("protocol", "only applies to the format grpo")
    if protocol not in (None, *PROTOCOLS):
        raise OptionError("protocol", unknown_name("protocol", str(protocol), PROTOCOLS))
    if own := CRITIQUE_FORMATS.get(name):
        return replace(own, chat=chat, protocol=protocol or own.protocol)
    if chat:
        raise OptionError("chat", f"only applies to {', '.join(CRITIQUE_FORMATS)}")
    return FORMATS[name]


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
