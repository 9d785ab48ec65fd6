"""`recipe`: the stages in turn, with a record of those that are done."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from synth.core.config import merge_options, unknown_name, validated
from synth.core.errors import InputError, OptionError
from synth.core.extras import require_extra
from synth.core.files import write_atomically
from synth.datasets.recipe.options import TRAINING, Options
from synth.datasets.recipe.stages import STAGES, Stages, Watch
from synth.io.llm.options import BACK_END_OPTIONS
from synth.io.overlap import Paths
from synth.io.storage.manifest import checksum
from synth.scoring.evaluation.data import load
from synth.scoring.training.models import Base, arguments
from synth.scoring.training.options import TrainOptions

RECORD, RECORD_VERSION = "recipe.json", 1
_LOCK = ".lock"
_SERVING = (*BACK_END_OPTIONS, "judge_endpoints")
_NOT_OFFERED = TrainOptions.model_fields.keys() - TRAINING - {"mix"}

_log = logging.getLogger("synth")


def recipe(
    problems: Paths,
    out: str | PathLike[str],
    *,
    model: str,
    until: str = "evaluate",
    watch: Watch = lambda stage: nullcontext(),
    **keywords: Any,
) -> dict[str, Any]:
    """Sample, label, inject, build, mix, train and evaluate, into the folder `out`.

    The same call again goes on where it stopped. It returns a summary of each stage, and under
    `results` the report on each benchmark. The keywords are the options of docs/recipe.md.
    `watch` opens, for the name of a stage, a function that is told of its progress.
    """
    given, folder = merge_options({"policy": model}, keywords), Path(out)
    serving = {name: given.pop(name) for name in _SERVING if name in given}
    for name in sorted(given.keys() & _NOT_OFFERED):
        raise OptionError(name, "is an option of `train`, which can be run on the recipe's data")
    options = validated(Options, {**given, "problems": problems, "model": model})
    if until not in STAGES:
        raise OptionError("until", unknown_name("stage", until, STAGES))
    names = [*STAGES][: [*STAGES].index(until) + 1]
    stages, asked = Stages(folder, options, serving, watch), _asked(options)
    if "train" in names:
        _require_trainable(options, stages.places["train"])
    with _claimed(folder):
        done = _done_in(folder)
        for name in names:
            request = {option: asked[option] for option in STAGES[name].options}
            if name in done and stages.places[name].exists():
                _require_same(name, done[name]["request"], request, stages.places[name])
                continue
            _require_nothing_after(name, stages.places)
            _log.warning("Stage %s of %s: %s", names.index(name) + 1, len(names), name)
            done.pop(name, None)
            _write(folder, done)
            done[name] = {"request": request, "summary": stages.run(name)}
            _write(folder, done)
        results = json.loads(stages.places[until].read_bytes()) if until == "evaluate" else {}
    summaries = {name: done[name]["summary"] for name in names}
    return {"version": RECORD_VERSION, "out": str(folder), "stages": summaries, "results": results}


def _asked(options: Options) -> dict[str, Any]:
    """Files count by what they hold. A benchmark that cannot be read is found out now."""
    for path in options.problems:
        if not path.is_file():
            raise OptionError("problems", f"{path} is not a file")
    return options.model_dump(mode="json") | {
        "mix": options.shares,
        "problems": [*map(checksum, options.problems)],
        "benchmarks": [
            load(str(own), option="benchmarks").fingerprint for own in options.benchmarks
        ],
    }


def _require_trainable(options: Options, out: Path) -> None:
    """Before hours are spent on the data."""
    require_extra("train", "training", "torch", "transformers", "accelerate", "peft")
    if is_critic := options.kind == "critic":
        require_extra("vllm", "evaluating a critic", "vllm")
    arguments(options, out)
    Base(options, writes=is_critic)


def _require_same(stage: str, was: dict[str, Any], now: dict[str, Any], place: Path) -> None:
    for name, value in now.items():
        if was.get(name) != value:
            cause = f"the stage {stage} was done with {was.get(name)!r}, not {value!r}"
            raise OptionError(name, f"{cause}; to do it again, delete {place}")


def _require_nothing_after(stage: str, places: dict[str, Path]) -> None:
    later = [*places.values()][[*places].index(stage) + 1 :]
    if stale := [str(own) for own in later if own.exists()]:
        advice = f"delete what was made from it too: {', '.join(stale)}"
        raise OptionError("out", f"the stage {stage} has to be done again; {advice}")


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = {own.name for own in folder.iterdir() if own.suffix != ".partial"}
        if RECORD not in held and held - {_LOCK}:
            raise OptionError("out", f"{folder} exists and is not an empty folder; choose another")
        lock.acquire()
    except Timeout:
        raise OptionError("out", f"another run is writing to {folder}") from None
    except OSError as error:
        raise OptionError("out", f"cannot create {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def _done_in(folder: Path) -> dict[str, Any]:
    if not (path := folder / RECORD).exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        version, done = record["version"], dict(record["stages"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: cannot be read: {error!r}") from None
    if version != RECORD_VERSION:
        raise InputError(f"{path}: version {version} is not one that this release reads")
    return done


def _write(folder: Path, done: dict[str, Any]) -> None:
    record = {"version": RECORD_VERSION, "stages": done}
    write_atomically(folder / RECORD, json.dumps(record, indent=2) + "\n")
