"""What each kind of our data teaches a head on a frozen model about real errors.

python benchmarks/teaching.py PUBLIC --out run

docs/teaching.md says what PUBLIC holds. The same command again goes on where it stopped.
"""

import json
from collections import defaultdict
from pathlib import Path

import click
import numpy as np
from scipy.special import expit
from teaching_data import Sets

import synth
from synth.cli.progress import progress_bar
from synth.core.seeding import seeded
from synth.scoring.scorers.features import FeatureOptions, Features
from synth.scoring.training.heads import fitted, labelled_steps

SEEDS, FOLDS = range(3), 5
# Of the rows at hand, each seed draws this share.
DRAWN = 0.9
FIGURES = {"step_auroc": "Step AUROC", "same_length_auroc": "Same-length AUROC", "f1": "F1"}
# The shares of each kind, and how many times the usual number of rows are trained on.
ARMS = {
    "Templates": ({"templates": 1}, 1),
    "Chat voice and competitions": ({"chat": 1}, 1),
    "Injected": ({"injected": 1}, 1),
    "Natural, sure labels": ({"sure": 1}, 1),
    "Natural, loose labels": ({"loose": 1}, 1),
    "Natural, in paragraphs": ({"joined": 1}, 1),
    "Mix 1:1:1": ({"joined": 2, "injected": 2, "templates": 1, "chat": 1}, 1),
    "Natural, in paragraphs, twice the rows": ({"joined": 1}, 2),
    "Mix 8:1:1, twice the rows": ({"joined": 16, "injected": 2, "templates": 1, "chat": 1}, 2),
}


class Remembered(Features):
    """Every head reads the same solutions."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._known = {}

    def of(self, solutions, progress=None):
        if new := [own for own in solutions if own[1:3] not in self._known]:
            with progress_bar("Reading", "solutions") as show:
                found = super().of(new, show)
            self._known |= {own[1:3]: vectors for own, vectors in zip(new, found, strict=True)}
        return [self._known[own[1:3]] for own in solutions]


class Trained(synth.Scorer):
    """With several sets, a problem is scored by the head of the one that leaves it out."""

    def __init__(self, features, *sets, fold=lambda problem: 0):
        self._features, self._fold = features, fold
        self._heads = [fitted(*own) for own in sets]

    def score_all(self, solutions):
        for own, vectors in zip(solutions, self._features.of(solutions), strict=True):
            weights, bias = self._heads[self._fold(own.problem)]
            yield expit(vectors @ weights + bias)


class Averaged(synth.Scorer):
    def __init__(self, runs):
        self._runs = runs

    def score_all(self, solutions):
        scores = zip(*(own.score_all(solutions) for own in self._runs), strict=True)
        return [np.mean(own, axis=0) for own in scores]


def drawn(items, rows, seed):
    """So many rows, with right and wrong ones in the shares that they have."""
    kinds = defaultdict(list)
    for own in items:
        kinds[False in own[-1].labels].append(own)
    share, rng = min(1, rows / sum(map(len, items))), seeded("teaching", seed)
    return [item for own in kinds.values() for item in rng.sample(own, round(share * len(own)))]


def steps_of(features, items):
    steps = labelled_steps(items, features)
    return steps.vectors, steps.sound


def ours(features, kinds, shares, rows, seed, *, shuffle=False):
    unit = rows / sum(shares.values())
    items = [
        own for kind, share in shares.items() for own in drawn(kinds[kind], unit * share, seed)
    ]
    vectors, sound = steps_of(features, items)
    if shuffle:
        sound = np.random.default_rng(seed).permutation(sound)
    return Trained(features, (vectors, sound))


def peoples(features, items, seed, rows=None):
    def fold(problem):
        return seeded("fold", seed, problem).randrange(FOLDS)

    others = ([own for own in items if fold(own[0].problem) != k] for k in range(FOLDS))
    sets = [steps_of(features, drawn(own, rows, seed) if rows else own) for own in others]
    return Trained(features, *sets, fold=fold)


def cell(report, figure, sign=""):
    low, high = report["intervals"][figure]
    return f"{report[figure]:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def trained(sets, features, rows):
    kinds, people, usual = sets.kinds(rows), sets.labelled_by_people(), DRAWN * rows
    arms = {
        name: [ours(features, kinds, shares, usual * times, seed) for seed in SEEDS]
        for name, (shares, times) in ARMS.items()
    }
    shuffled = [ours(features, kinds, {"joined": 1}, 2 * usual, own, shuffle=True) for own in SEEDS]
    return arms | {
        "Shuffled labels": shuffled,
        "People's labels": [peoples(features, people, seed, usual) for seed in SEEDS],
        "People's labels, all rows": [peoples(features, people, seed) for seed in SEEDS],
    }


def measured(data, arms, **options):
    """By scorer, its report, and under `gain` its difference from length on the same resamples."""
    report = synth.evaluate(data, {"Length": "length", "Position": "position", **arms}, **options)
    others = {own["other"]["scorer"]: own for own in report.pop("comparisons")}
    return {"Length": {**report, "comparison": None}} | {
        name: own["other"] | {"gain": _reversed(own["difference"])} for name, own in others.items()
    }


def _reversed(difference):
    low, high = difference["intervals"]["step_auroc"]
    return {"step_auroc": -difference["step_auroc"], "intervals": {"step_auroc": [-high, -low]}}


def _gain(report):
    return cell(report["gain"], "step_auroc", "+") if "gain" in report else ""


def tables(results):
    development = results["development"]
    rows = [
        [name, *(f"{own[name]['step_auroc']:.1f}" for own in development.values())]
        for name in development["math"]
    ]
    yield table(["Development: step AUROC", *development], rows)
    for split, reports in results["tests"].items():
        rows = [
            [name, *(cell(own, figure) for figure in FIGURES), _gain(own)]
            for name, own in reports.items()
        ]
        yield table([f"ProcessBench {split}", *FIGURES.values(), "AUROC less length's"], rows)
    pools = {name: own["accuracy"] | own for name, own in results["pool"].items()}
    rows = [[name, cell(own, "best_min"), cell(own, "weighted_min")] for name, own in pools.items()]
    rows += [[own, cell(pools["Length"], own), ""] for own in ("pass@1", "majority", "oracle")]
    yield table(["Best of 4", "Best by lowest step", "Weighted vote"], rows)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("public", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(path_type=Path))
@click.option("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
@click.option("--int8/--exact", default=True, help="On a GPU, take --exact.")
@click.option("--rows", default=200, help="Of each kind of data.")
@click.option("--math-rows", default=250, help="Of ProcessBench math, to report on.")
@click.option("--dev-rows", default=200, help="Of each development set.")
@click.option("--pool-problems", default=100, help="For best-of-4.")
def main(public, out, model, int8, **sizes):
    out.mkdir(parents=True, exist_ok=True)
    if not (stored := out / "sizes.json").exists():
        stored.write_text(json.dumps(sizes))
    if json.loads(stored.read_text()) != sizes:
        raise click.ClickException(f"{out} holds data of other sizes: {stored.read_text()}")
    # More is made than is used, since not every row gets a label.
    sets = Sets(public, out, **sizes | {"rows": sizes["rows"] * 5 // 2})
    features = Remembered(model, FeatureOptions(int8=int8, cache=out / "cache"))
    arms = trained(sets, features, sizes["rows"])
    tuning = sets.development["math"]
    chooser = {"Length": "length"} | {name: Averaged(runs) for name, runs in arms.items()}
    results = {
        "development": {name: measured(own, arms) for name, own in sets.development.items()},
        "tests": {name: measured(own, arms, tune_on=tuning) for name, own in sets.tests.items()},
        "pool": {name: synth.rerank(sets.pool, own) for name, own in chooser.items()},
    }
    (out / "results.json").write_text(json.dumps(results, indent=1))
    click.echo("\n".join(tables(results)))


if __name__ == "__main__":
    try:
        main()
    except synth.SynthError as error:
        raise SystemExit(f"Error: {error}") from None
