"""Generate, train, and measure: first-error F1 and best-of-8, with two ablations.

python benchmarks/experiment.py --setting small --out run --processbench DIR --pool FILE

The same command again goes on where it stopped. The table is printed, and results.json has more.
"""

import json
import time
from pathlib import Path

import click
import torch
from ablations import ablate, random_change, same_wrong_step

import synth
from synth.core.parallel import available_cores

# A processor that has to emulate it is far slower than in 32 bits.
HAS_BF16 = torch.cuda.is_available() or torch.cpu._is_avx512_bf16_supported()
SETTINGS = {
    "small": {
        "pairs": 12_000,
        # Short texts and few error types: on fifty types, this model's loss never fell.
        "rows": {
            "domains": ["algebra", "arithmetic", "word_problem"],
            "error_types": "quotient_sign,sign_lost,sign_of_product,misread_quantity",
            "steps": "2:3",
            "distractors": 0,
            "voices": "terse",
        },
        "training": {
            "model": "sentence-transformers/all-MiniLM-L6-v2",
            "after_error": "mask",
            "learning_rate": 1e-4,
            "separator": ";",
            "trainer": {"bf16": HAS_BF16},
            "architecture": {
                "attn_implementation": "eager",
                "hidden_dropout_prob": 0.0,
                "attention_probs_dropout_prob": 0.0,
            },
        },
        "held_out": 1000,
        "per_cell": 1,
    },
    "paper": {
        "pairs": 20_000,
        "rows": {"preset": "paper"},
        "training": {
            "model": "Qwen/Qwen2.5-7B-Instruct",
            "lora": 16,
            # A causal model learns nothing from later steps unless they have labels.
            "after_error": "wrong",
            "batch_size": 4,
            "trainer": {"gradient_checkpointing": True},
        },
        "held_out": 1000,
        "per_cell": 2,
    },
}
ARMS = {"prm-synth": None, "no recomputation": same_wrong_step, "random change": random_change}
BASELINES = ("position", "longest", "calculator")


def make_data(out, setting):
    """Splits go by problem, so the tuning and test problems are not in the training split."""
    sizes = {"train": setting["pairs"], "tune": setting["held_out"], "test": setting["held_out"]}
    workers = available_cores()
    if not (out / "data/manifest.json").exists():
        generator = synth.Generator(splits=sizes, **setting["rows"])
        generator.write(out / "data", sum(sizes.values()), workers=workers)
    if not (out / "diagnostic/manifest.json").exists():
        per_cell = setting["per_cell"]
        synth.diagnostic(out / "diagnostic", train=out / "data", per_cell=per_cell, workers=workers)


def trained(out, arm, setting):
    data, model = out / "data", out / f"model {arm}".replace(" ", "-")
    record = model / "training.json"
    if not (record.exists() and json.loads(record.read_text())["result"]):
        if ARMS[arm]:
            ablate(data, data := out / "ablated", ARMS[arm])
        synth.train(data, model, **setting["training"])
    return f"tokens:{model},dtype={'bfloat16' if HAS_BF16 else 'float32'}"


def measure(scorer, out, benchmarks, pools, *, against):
    """A model's threshold is tuned on our own held-out split, and never on a benchmark."""
    options = {"cache": out / "cache"}
    tuning = {} if scorer in BASELINES else {"tune_on": f"{out / 'data'}:tune"}
    reports = {
        name: synth.evaluate(data, scorer, compare=against, **tuning, **options)
        for name, data in benchmarks.items()
    }
    return reports | {pool.stem: synth.rerank(pool, scorer, **options) for pool in pools}


def require_unseen(out, benchmarks, pools):
    train = out / "data"
    reports = [synth.evaluate(data, "clean", train=train) for data in benchmarks]
    for report in reports + [synth.rerank(pool, train=train) for pool in pools]:
        for warning in report["warnings"]:
            if "training data" in warning:
                raise click.ClickException(warning)


def cell(value, interval):
    return f"{value:.1f} ({interval[0]:.1f}–{interval[1]:.1f})" if interval else f"{value:.1f}"


def table(title, columns, rows):
    lines = [[title, *columns], ["---"] * (len(columns) + 1), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def tables(results, benchmarks, pools):
    def row(scorer, figure):
        reports = (results[scorer][name] for name in benchmarks)
        return [scorer, *(cell(own[figure], own["intervals"].get(figure)) for own in reports)]

    def chosen(label, scorer, method):
        reports = (results[scorer][pool.stem] for pool in pools)
        return [
            label,
            *(cell(own["accuracy"][method], own["intervals"][method]) for own in reports),
        ]

    for title, figure in (("First-error F1", "f1"), ("Step AUROC", "step_auroc")):
        yield table(title, benchmarks, [row(scorer, figure) for scorer in results])
    if pools:
        rows = [chosen(scorer, scorer, "best_min") for scorer in results]
        rows += [chosen(own, BASELINES[0], own) for own in ("pass@1", "majority", "oracle")]
        yield table("Best of 8", [pool.stem for pool in pools], rows)


@click.command(help=__doc__)
@click.option("--setting", "name", type=click.Choice(SETTINGS), default="small", show_default=True)
@click.option("--out", required=True, type=click.Path(path_type=Path))
@click.option("--processbench", default="Qwen/ProcessBench", show_default=True, help="Or a folder.")
@click.option("--pool", "pools", multiple=True, type=click.Path(exists=True, path_type=Path))
@click.option("--pairs", type=int, help="To train on, in place of the setting's.")
@click.option("--model", help="In place of the setting's.")
@click.option(
    "--trainer", "more", default="{}", type=json.loads, help="TrainingArguments, as JSON."
)
def main(name, out, processbench, pools, pairs, model, more):
    started, setting = time.monotonic(), SETTINGS[name]
    setting["pairs"] = pairs or setting["pairs"]
    if model:
        setting["training"] |= {"model": model, "architecture": {}}
    setting["training"]["trainer"] |= more
    out.mkdir(parents=True, exist_ok=True)
    if not (stored := out / "setting.json").exists():
        stored.write_text(json.dumps(setting))
    if json.loads(stored.read_text()) != setting:
        raise click.ClickException(f"{out} holds a run of another setting")

    make_data(out, setting)
    outside = {"diagnostic": str(out / "diagnostic")}
    outside |= {f"ProcessBench {own}": f"{processbench}:{own}" for own in ("gsm8k", "math")}
    require_unseen(out, outside.values(), pools)
    benchmarks, results, first = {"held out": f"{out / 'data'}:test", **outside}, {}, None
    for arm in ARMS:
        scorer = trained(out, arm, setting)
        results[arm] = measure(scorer, out, benchmarks, pools, against=first)
        first = first or scorer
    results |= {own: measure(own, out, benchmarks, pools, against=None) for own in BASELINES}
    (out / "results.json").write_text(json.dumps(results, indent=1))
    click.echo("\n".join(tables(results, benchmarks, pools)))
    click.echo(f"{(time.monotonic() - started) / 60:.0f} minutes")


if __name__ == "__main__":
    try:
        main()
    except synth.SynthError as error:
        raise SystemExit(f"Error: {error}") from None
