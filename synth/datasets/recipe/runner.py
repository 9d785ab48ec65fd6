"""`recipe`: the stages in turn, with a record of those that are done."""

import json
import logging
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from synth.core.config import merge_options, unknown_name, validated
from synth.core.errors import OptionError
from synth.core.extras import require_extra
from synth.datasets.recipe.options import TRAINING, Options
from synth.datasets.recipe.stages import STAGES, Stages, Watch
from synth.io.llm.options import BACK_END_OPTIONS
from synth.io.overlap import Paths
from synth.io.storage.manifest import checksum
from synth.io.storage.run_records import RunRecord
from synth.scoring.evaluation.data import load
from synth.scoring.training.models import Base, arguments
from synth.scoring.training.options import TrainOptions

_RECORD = RunRecord("recipe.json", 1, ("stages",))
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
    with _RECORD.claiming(folder):
        done = _RECORD.read(folder)["stages"] if (folder / _RECORD.name).exists() else {}
        for name in names:
            request = {option: asked[option] for option in STAGES[name].options}
            if name in done and stages.places[name].exists():
                _require_same(name, done[name]["request"], request, stages.places[name])
                continue
            _require_nothing_after(name, stages.places)
            _log.warning("Stage %s of %s: %s", names.index(name) + 1, len(names), name)
            done.pop(name, None)
            _RECORD.write(folder, stages=done)
            done[name] = {"request": request, "summary": stages.run(name)}
            _RECORD.write(folder, stages=done)
        results = json.loads(stages.places[until].read_bytes()) if until == "evaluate" else {}
    summaries = {name: done[name]["summary"] for name in names}
    return {"version": _RECORD.version, "out": str(folder), "stages": summaries, "results": results}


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
