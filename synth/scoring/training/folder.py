"""The output folder: one run at a time, which the same request takes up again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from synth.core.errors import InputError, OptionError
from synth.io.storage.run_records import RunRecord, holds_only
from synth.scoring.scorers.frozen import HEAD_FILE

_RECORD = RunRecord("training.json", 1, ("request", "result"))


@contextmanager
def claimed(folder: Path, request: dict[str, Any]) -> Iterator[None]:
    """A run that fails before its first checkpoint leaves nothing that would bind the next."""
    existed = folder.exists()
    try:
        with _RECORD.claiming(folder):
            if not holds_only(folder, _RECORD.name):
                _check_same(folder, request)
            try:
                write_record(folder, request, None)
                yield
            finally:
                with suppress(OSError):
                    if holds_only(folder, _RECORD.name):
                        (folder / _RECORD.name).unlink()
    finally:
        if not existed:
            with suppress(OSError):  # It goes only if it is empty.
                folder.rmdir()


def write_record(folder: Path, request: dict[str, Any], result: dict[str, Any] | None) -> None:
    _RECORD.write(folder, request=request, result=result)


def result_in(folder: Path) -> dict[str, Any] | None:
    """That of a run which is done."""
    with suppress(InputError):
        return _RECORD.read(folder)["result"] or None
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


def _check_same(folder: Path, request: dict[str, Any]) -> None:
    stored, result = _RECORD.read(folder).values()
    # A sharded run could once be recorded as done with no model saved. It is taken up again.
    if result and any((folder / name).is_file() for name in ("config.json", HEAD_FILE)):
        raise OptionError("out", f"{folder} holds a trained model; choose another")
    for name, value in json.loads(json.dumps(request)).items():
        if stored.get(name) != value:
            cause = f"its {name} was {stored.get(name)!r}, not {value!r}"
            raise OptionError("out", f"{folder} holds an unfinished run, but {cause}")
