"""The output folder: one run at a time, which the same request takes up again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synth.core.errors import InputError, OptionError
from synth.core.files import write_atomically
from synth.scoring.scorers.frozen import HEAD_FILE

RECORD, RECORD_VERSION = "training.json", 1
_LOCK = ".lock"


@contextmanager
def claimed(folder: Path, request: dict[str, Any]) -> Iterator[None]:
    """A run that fails before its first checkpoint leaves nothing that would bind the next."""
    existed, lock = folder.exists(), FileLock(folder / _LOCK, timeout=0)
    if existed and not (folder / RECORD).is_file() and not _holds_only(folder):
        raise OptionError("out", f"{folder} exists and is not an empty folder; choose another")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise OptionError("out", f"another run is writing to {folder}") from None
    except OSError as error:
        raise OptionError("out", f"cannot create {folder}: {error.strerror}") from None
    try:
        if not _holds_only(folder, RECORD):
            _check_same(folder, request)
        write_record(folder, request, None)
        yield
    finally:
        lock.release()
        with suppress(OSError):
            (folder / _LOCK).unlink(missing_ok=True)
            if _holds_only(folder, RECORD):
                (folder / RECORD).unlink(missing_ok=True)
                if not existed:
                    folder.rmdir()


def write_record(folder: Path, request: dict[str, Any], result: dict[str, Any] | None) -> None:
    record = {"version": RECORD_VERSION, "request": request, "result": result}
    write_atomically(folder / RECORD, json.dumps(record, indent=2) + "\n")


def result_in(folder: Path) -> dict[str, Any] | None:
    """That of a run which is done."""
    with suppress(OSError, ValueError, KeyError):
        return dict(json.loads((folder / RECORD).read_bytes())["result"] or {}) or None
    return None


def last_checkpoint(folder: Path) -> Path | None:
    """The Trainer writes its state last, so a checkpoint without one was cut short."""
    whole = {}
    for path in folder.glob("checkpoint-*/trainer_state.json"):
        with suppress(ValueError, KeyError):
            whole[json.loads(path.read_bytes())["global_step"]] = path.parent
    return whole[max(whole)] if whole else None


def check_same_batch(checkpoint: Path, size: int) -> None:
    """One process spreads its batch over all the GPUs that it sees, so their number counts too."""
    was = json.loads((checkpoint / "trainer_state.json").read_bytes()).get("train_batch_size")
    if was not in (None, size):
        cause = f"on this number of GPUs its batch would be {size}, not {was}"
        advice = "give it as many as before, with CUDA_VISIBLE_DEVICES"
        raise OptionError(
            "out", f"{checkpoint.parent} holds an unfinished run, but {cause}; {advice}"
        )


def _holds_only(folder: Path, *names: str) -> bool:
    """Apart from what a killed run leaves."""
    return folder.is_dir() and all(
        path.name in (*names, _LOCK) or path.suffix == ".partial" for path in folder.iterdir()
    )


def _check_same(folder: Path, request: dict[str, Any]) -> None:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version, stored, result = record["version"], dict(record["request"]), record["result"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / RECORD}: cannot be read: {error!r}") from None
    if version != RECORD_VERSION:
        raise InputError(f"{folder / RECORD}: version {version} is not one that this release reads")
    # A sharded run could once be recorded as done with no model saved. It is taken up again.
    if result and any((folder / name).is_file() for name in ("config.json", HEAD_FILE)):
        raise OptionError("out", f"{folder} holds a trained model; choose another")
    for name, value in json.loads(json.dumps(request)).items():
        if stored.get(name) != value:
            cause = f"its {name} was {stored.get(name)!r}, not {value!r}"
            raise OptionError("out", f"{folder} holds an unfinished run, but {cause}")
