"""AgentErrorBench and Who&When are published with a file for each trace. Here each is a record."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from synth.core.errors import InputError
from synth.io.tables.cells import as_text
from synth.io.tables.records import Record, read_records

# More than one, since the first may be damaged.
_FILES_TRIED = 3

Placed = tuple[str, Record]  # with the name of its file


def trace_records(path: Path) -> list[Placed] | None:
    """Each with an `id` and a `split`. None if the path holds neither benchmark."""
    if not path.is_dir():
        if not _holds_labels(path):
            return None
        folder = path.absolute().parent
        beside = folder.parent if folder.name.casefold() in ("label", "labels") else folder
        return list(_joined([path], _json_files(beside)))
    files = _json_files(path)
    if label_files := list(filter(_holds_labels, files)):
        traces = [file for file in files if file not in label_files]
        found = list(_joined(label_files, traces))
        named = {record.values.get("id") for _, record in found}
        return found + [
            (str(file), Record(1, {"id": _stem(file)}, "has no label"))
            for file in traces
            if _stem(file) not in named
        ]
    if any("mistake_step" in _one_record(file).values for file in files[:_FILES_TRIED]):
        return [_log(file, "/".join(file.relative_to(path).parts[-2:-1])) for file in files]
    return None


def _json_files(folder: Path) -> list[Path]:
    """In order, with 2 before 10."""
    files = [
        file
        for file in folder.rglob("*")
        if file.name.lower().endswith((".json", ".json.gz"))
        and not any(part.startswith((".", "__")) for part in file.relative_to(folder).parts)
    ]
    return sorted(files, key=lambda file: (file.parent, _stem(file).zfill(20)))


def _stem(file: Path) -> str:
    return file.name[: file.name.lower().rindex(".json")]


def _holds_labels(file: Path) -> bool:
    """A file of labels that cannot be read raises, or its traces would seem to have none."""
    if file.name.lower().endswith("_labels.json"):
        return any("trajectory_id" in record.values for record in read_records(file))
    with suppress(InputError):
        return "label" in file.name.lower() and "trajectory_id" in next(read_records(file)).values
    return False


def _joined(label_files: Sequence[Path], traces: Sequence[Path]) -> Iterator[Placed]:
    by_id, seen = defaultdict(list), set[str]()
    for file in traces:
        by_id[_stem(file)].append(file)
    for file in label_files:
        for label in read_records(file):
            own_id = as_text(label.values.get("trajectory_id")) or ""
            values = {**label.values, "id": own_id, "split": label.values.get("task_type")}
            trace = _trace(by_id[own_id])
            fault = label.fault or ("repeats an earlier label" if own_id in seen else trace.fault)
            seen.add(own_id)
            values["messages"] = trace.values.get("messages")
            yield str(file), Record(label.line, values, fault)


def _trace(files: Sequence[Path]) -> Record:
    if len(files) != 1:
        return Record(1, {}, "has more than one trace" if files else "has no trace")
    return _one_record(files[0])


def _log(file: Path, variant: str) -> Placed:
    log = _one_record(file)
    own_id = f"{variant}-{_stem(file)}" if variant else _stem(file)
    return str(file), Record(log.line, {**log.values, "id": own_id, "split": variant}, log.fault)


def _one_record(file: Path) -> Record:
    try:
        records = read_records(file)
        first = next(records)
        return Record(1, {}, f"{file}: holds more than one trace") if any(records) else first
    except InputError as error:
        return Record(1, {}, str(error))
