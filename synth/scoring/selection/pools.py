"""Problems with their gold answers, and perhaps candidate solutions, from a file or a dataset."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from synth.core.errors import InputError, OptionError
from synth.core.files import json_lines, write_atomically
from synth.core.seeding import seeded
from synth.io.overlap import Paths, paths, shared_problems
from synth.io.storage.splits import Split
from synth.io.tables.cells import as_id, as_integer, as_text
from synth.io.tables.columns import CHAT, GOLD, PROBLEM, SOLUTIONS, as_problem, as_reply, find
from synth.io.tables.labelled import place_and_split
from synth.io.tables.records import Record, read_records
from synth.scoring.selection.candidates import Candidate, has_column, listed_samples, read_candidate
from synth.solutions.answers.choices import with_its_option
from synth.solutions.answers.finding import stated_answer

_PLACEHOLDER = re.compile(r"(?i:n/a|nan|null|<NA>)|#[A-Z/0]+[!?]?")
_SAMPLE = (*(name for name in SOLUTIONS if name != "solution"), *CHAT)


@dataclass(frozen=True)
class Entry:
    """`rows` is the number of the file's rows that it was read from."""

    id: str
    problem: str
    gold: str
    candidates: Sequence[Candidate] = ()
    rows: int = 1

    @property
    def expected(self) -> str:
        """The gold answer; of a choice, both the letter and the option."""
        return with_its_option(self.gold, self.problem)


class Pool(NamedTuple):
    entries: list[Entry]
    faults: list[str]

    @property
    def warnings(self) -> list[str]:
        return [f"{len(self.faults):,} rows cannot be read; first {own}" for own in self.faults[:1]]

    def coverage(self, covered: Iterable[Entry]) -> float:
        """The percentage of the rows that these entries come from."""
        rows = sum(entry.rows for entry in self.entries) + len(self.faults)
        return 100 * sum(entry.rows for entry in covered) / rows


class _Row(NamedTuple):
    """`reply` is the row's one sample. `solution` may be one, or else the reference."""

    entry: Entry
    reply: str | None
    solution: str | None


def read_pool(name: str, split: str | None, limit: int | None, seed: int) -> Pool:
    """The first `limit` problems. A dataset may be named as `DIR:SPLIT`."""
    place, split = place_and_split(name, split)
    if (path := Path(place)).is_file() and split is not None:
        raise OptionError("split", "only applies to a dataset folder")
    rows, faults = list[_Row](), list[tuple[int, str]]()
    records = islice(_of_dataset(path, split), limit) if path.is_dir() else read_records(path)
    for number, record in enumerate(records):
        try:
            # The two rows of a pair are one problem.
            if not _is_flawed_twin(record.values):
                rows.append(_row(record, str(number), seed))
        except ValueError as error:
            faults.append((len(rows), f"{path}, line {record.line}: {error}"))
    if not rows:
        raise InputError(faults[0][1] if faults else f"{path}: holds no problem")
    entries = _entries(rows)
    kept = entries[:limit]
    reach = sum(entry.rows for entry in kept) if len(kept) == limit else len(rows) + 1
    return Pool(kept, [fault for place, fault in faults if place < reach])


def overlap_warnings(entries: Sequence[Entry], train: Paths) -> list[str]:
    problems = [(entry.problem, None) for entry in entries]
    warnings: list[str] = []
    if shared := shared_problems(problems, paths(train), warnings.append):
        warnings.append(
            f"{shared:,} of its {len(entries):,} problems are also in the training data"
        )
    return warnings


def write_pool(entries: Sequence[Entry], path: Path) -> None:
    lines = (
        {
            "id": entry.id,
            "problem": entry.problem,
            "gold_answer": entry.gold,
            "candidates": [
                {"text": own.text, "steps": own.steps, "answer": own.answer}
                for own in entry.candidates
            ],
        }
        for entry in entries
    )
    try:
        write_atomically(path, json_lines(lines), replace=False)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def check_new(path: Path) -> None:
    """Asked before any reply is paid for."""
    if path.exists() or not path.parent.is_dir():
        raise InputError(f"{path}: {'exists' if path.exists() else 'its folder does not exist'}")


def _of_dataset(folder: Path, split: str | None) -> Iterator[Record]:
    tables = Split(folder, split).tables(["id", "prompt", "gold_answer", "first_error"])
    for line, row in enumerate((row for table in tables for row in table.to_pylist()), start=1):
        if row["first_error"] in (-1, None):
            yield Record(line, row)


def _is_flawed_twin(row: Mapping[str, Any]) -> bool:
    return "pair_id" in row and as_integer(row.get("first_error")) not in (None, -1)


def _row(record: Record, number: str, seed: int) -> _Row:
    if record.fault:
        raise ValueError(record.fault)
    # In a file of ours, `completions` are the steps of one chain.
    row = {**record.values, "completions": None} if "pair_id" in record.values else record.values
    asked = find(row, (*PROBLEM, *CHAT))
    if not (problem := asked and as_problem(asked.value)):
        raise ValueError(f"it has no text in any of the columns {', '.join(PROBLEM)}")
    own_id = as_id(row.get("id")) or number
    # GSM8K has a column for each model, from the weakest to the strongest.
    by_model = [own for own in row.values() if isinstance(own, Mapping) and "solution" in own]
    listed = listed_samples(row)
    candidates = [
        read_candidate(f"{own_id}-{place}", sample)
        for place, sample in enumerate(listed or by_model)
    ]
    if not listed:
        seeded(seed, problem).shuffle(candidates)
    entry = Entry(own_id, problem, _gold(row), candidates)
    if candidates or listed is not None:
        return _Row(entry, None, None)
    reply = find(row, _SAMPLE)
    text = reply and read_candidate(own_id, reply.value).text
    return _Row(entry, text or None, as_text(row.get("solution")))


def _gold(row: Mapping[str, Any]) -> str:
    # Beside a column for the gold answer, even an empty one, `answer` is a model's.
    found = find(row, GOLD if has_column(row, GOLD) else (*GOLD, "answer", "final_answer"))
    if found is None:
        is_reference = not has_column(row, (*GOLD, "answer"))
        if is_reference and (stated := stated_answer(as_reply(row.get("solution")) or "")):
            return stated
        raise ValueError("it has no text in any of the columns gold_answer, ground_truth, answer")
    text = ", ".join(map(str, found.value if isinstance(found.value, list) else [found.value]))
    if _PLACEHOLDER.fullmatch(text):
        raise ValueError(f"{found.column} holds {text!r}, which is no answer")
    return stated_answer(text) or text.strip()


def _entries(rows: Sequence[_Row]) -> list[Entry]:
    """Where each row has one sample, the rows of a problem are put together."""
    solutions = [(row.entry.problem, row.solution) for row in rows if row.solution]
    # A `solution` is the reference, unless problems commonly have several.
    are_samples = len(solutions) >= 1.5 * len(dict(solutions)) > 0
    if not (are_samples or any(row.reply for row in rows)):
        return [row.entry for row in rows]
    groups: dict[object, list[_Row]] = {}
    for place, row in enumerate(rows):
        key = place if row.entry.candidates else (row.entry.problem, row.entry.gold)
        groups.setdefault(key, []).append(row)
    has_replies = any(row.reply for row in rows)
    return [_together(group, has_replies) for group in groups.values()]


def _together(rows: Sequence[_Row], has_replies: bool) -> Entry:
    first = rows[0].entry
    candidates = first.candidates or [
        Candidate(f"{first.id}-{place}", (row.reply if has_replies else row.solution) or "")
        for place, row in enumerate(rows)
    ]
    return replace(first, candidates=candidates, rows=len(rows))
