"""Runs `synth recipe` on a real small model, and kills it once in each stage that has work.

python benchmarks/recipe_kills.py gsm8k.json --out run --endpoint URL [OPTIONS OF synth recipe]

The file is ProcessBench's, and the server has SmolLM2-135M-Instruct.
"""

import json
import multiprocessing
import os
import signal
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import click

from synth.cli import main as synth_main
from synth.datasets.recipe.stages import STAGES
from synth.io.llm.cache import CACHE_FILE
from synth.scoring.training import trainer  # noqa: F401  Imported once, for all the runs.

SMALL = "--model HuggingFaceTB/SmolLM2-135M-Instruct --samples 1 --rollouts 2 --max-tokens 48"
SMALL += " --batch-size 1 --save-every 2 --workers 1 --concurrency 1"
# These stages have work only if `--mix` names their origin.
OPTIONAL = {"inject": "injected=", "build": "built="}
# A model this small gets the sums right, and slips on the products.
PROBLEMS = {
    "What is 12 + 25?": "12 + 25 = 37\n#### 37",
    "What is 286 + 579?": "286 + 579 = 865\n#### 865",
    "What is 47 * 38?": "47 * 38 = 1786\n#### 1786",
    "Calculate 286 * 17.": "286 * 17 = 4862\n#### 4862",
}


def replies(cache):
    with suppress(sqlite3.Error), closing(sqlite3.connect(cache / CACHE_FILE)) as database:
        return database.execute("SELECT count(*) FROM replies").fetchone()[0]
    return 0


def done(run):
    with suppress(OSError):
        return [*json.loads((run / "recipe.json").read_bytes())["stages"]]
    return []


def started(arguments):
    def run():
        os.setsid()
        synth_main(arguments)

    (process := multiprocessing.get_context("fork").Process(target=run)).start()
    return process


def kill_in(stage, arguments, run, cache):
    """As soon as the stage has begun to store something."""
    before, process = None, started(arguments)
    while process.is_alive() and stage not in done(run):
        time.sleep(0.2 if stage in ("sample", "train", "evaluate") else 0.005)
        if len(done(run)) < [*STAGES].index(stage):
            continue
        before = before or (replies(cache), time.monotonic())
        if stage == "sample":
            is_under_way = replies(cache) > before[0]
        elif stage == "evaluate":
            is_under_way = time.monotonic() > before[1] + 1
        else:
            pattern = {"mix": ".mix*partial", "train": "prm/*/trainer_state.json"}.get(stage)
            is_under_way = any(run.glob(pattern or STAGES[stage].place))
        if is_under_way:
            break
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.join()
    if process.exitcode != -signal.SIGKILL or stage in done(run):
        raise click.ClickException(f"the stage {stage} ended before it could be killed")
    click.echo(f"Killed in {stage}.")


@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.argument("benchmark", type=click.Path(exists=True, path_type=Path))
@click.argument("options", nargs=-1)
@click.option("--out", required=True, type=click.Path(path_type=Path))
def main(benchmark, options, out):
    run, cache = out / "run", out / "cache"
    cache.mkdir(parents=True, exist_ok=True)
    problems = [{"question": text, "answer": answer} for text, answer in PROBLEMS.items()]
    (out / "problems.json").write_text(json.dumps(problems))
    rows = sorted(json.loads(benchmark.read_bytes()), key=lambda row: len(json.dumps(row)))
    shortest = [[row for row in rows if (row["label"] < 0) == clean][:3] for clean in (True, False)]
    (out / "test.json").write_text(json.dumps([*shortest[0], *shortest[1]]))
    places = [out / "problems.json", "--benchmark", out / "test.json", "--out", run]
    arguments = ["recipe", *map(str, places), "--cache", str(cache), *SMALL.split(), *options]
    for stage in [*STAGES][len(done(run)) :]:
        if stage not in OPTIONAL or any(OPTIONAL[stage] in own for own in options):
            kill_in(stage, arguments, run, cache)
    (last := started(arguments)).join()
    raise SystemExit(last.exitcode)


if __name__ == "__main__":
    main()
