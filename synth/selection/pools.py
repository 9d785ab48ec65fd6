"""Problems with their gold answers, and perhaps candidate solutions, from a file or a dataset."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synth.answers import final_answer, split_steps
from synth.errors import InputError
from synth.overlap import Paths, paths, shared_problems
from synth.seeding import seeded
from synth.sources.cells import as_id, as_list, as_text
from synth.sources.tables import Record, read_records

_PROBLEM_COLUMNS = ("problem", "question", "prompt")
_GOLD_COLUMNS = ("gold_answer", "ground_truth", "answer")


@dataclass(frozen=True)
class Candidate:
    """`place` is its index in the file, by which a scores file names it."""

    place: int
    text: str
    steps: tuple[str, ...]
    answer: str | None

    @classmethod
    def of(cls, place: int, text: str) -> "Candidate":
        return cls(place, text, split_steps(text), final_answer(text))


@dataclass(frozen=True)
class Entry:
    id: str
    problem: str
    gold: str
    candidates: Sequence[Candidate] = ()


def read_pool(path: Path, limit: int | None, seed: int) -> tuple[list[Entry], list[str]]:
    """The first `limit` entries, and warnings."""
    files = sorted(path.glob("data/*.parquet")) if path.is_dir() else []
    unused = ("formal", "trace", "completions")
    records = (own for file in files or [path] for own in read_records(file, unused=unused))
    entries: list[Entry] = []
    faults = []
    for number, record in enumerate(records):
        # The two rows of a pair are one problem.
        if record.values.get("first_error") not in (None, -1):
            continue
        try:
            entries.append(_entry(record, number, seed))
        except ValueError as error:
            faults.append(f"{path}, line {record.line}: {error}")
        if len(entries) == limit:
            break
    if not entries:
        raise InputError(faults[0] if faults else f"{path}: holds no problem")
    return entries, [f"{len(faults):,} rows cannot be read; first {own}" for own in faults[:1]]


def overlap_warnings(entries: Sequence[Entry], train: Paths) -> list[str]:
    problems = [(entry.problem, None) for entry in entries]
    shared = shared_problems(problems, paths(train))
    warning = f"{shared:,} of its {len(entries):,} problems are also in the training data"
    return [warning] if shared else []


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
        with path.open("x", encoding="utf-8") as file:
            file.writelines(json.dumps(line) + "\n" for line in lines)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def check_new(path: Path) -> None:
    """Asked before any reply is paid for."""
    if path.exists() or not path.parent.is_dir():
        raise InputError(f"{path}: {'exists' if path.exists() else 'its folder does not exist'}")


def _entry(record: Record, number: int, seed: int) -> Entry:
    values = record.values
    if record.fault:
        raise ValueError(record.fault)
    problem, gold = (
        next(filter(None, (as_text(values.get(name)) for name in names)), None)
        for names in (_PROBLEM_COLUMNS, _GOLD_COLUMNS)
    )
    if not problem or not gold:
        names = _GOLD_COLUMNS if problem else _PROBLEM_COLUMNS
        raise ValueError(f"it has no text in any of the columns {', '.join(names)}")
    candidates = [*_listed(values.get("candidates"))]
    if not candidates:
        # GSM8K has a column for each model, from the weakest to the strongest.
        texts = [own["solution"] for own in values.values() if _is_model_solution(own)]
        candidates = [Candidate.of(place, text) for place, text in enumerate(texts)]
        seeded(seed, problem).shuffle(candidates)
    own_id = as_id(values.get("id")) or str(number)
    return Entry(own_id, problem, final_answer(gold) or gold, candidates)


def _is_model_solution(cell: object) -> bool:
    return isinstance(cell, Mapping) and isinstance(cell.get("solution"), str)


def _listed(cell: Any) -> Iterator[Candidate]:
    if isinstance(cell, str):
        cell = json.loads(cell, strict=False) if cell.strip() else None
    for place, item in enumerate(as_list(cell) if cell is not None else ()):
        own = {"text": item} if isinstance(item, str) else item
        if not isinstance(own, Mapping) or not (
            own.get("steps") or isinstance(own.get("text"), str)
        ):
            raise ValueError(f"candidate {place} has neither text nor steps")
        steps = tuple(map(str, as_list(own["steps"]))) if own.get("steps") else None
        read = Candidate.of(place, as_text(own.get("text")) or "\n\n".join(steps or ()))
        answer = as_text(own.get("answer")) or read.answer
        yield Candidate(place, read.text, steps or read.steps, answer)
