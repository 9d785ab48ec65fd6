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
from synth.datasets.recipe.options import DEFAULT_MIXES
from synth.scoring.scorers.base import Solution
from synth.scoring.scorers.features import FeatureOptions, Features
from synth.scoring.scorers.frozen import HEAD_FILE, Head
from synth.scoring.training.heads import fitted, labelled_steps

SEEDS, FOLDS = range(3), 5
# Of the rows at hand, each seed draws this share.
DRAWN = 0.9
FIGURES = {"step_auroc": "Step AUROC", "same_length_auroc": "Same-length AUROC", "f1": "F1"}
# Each of these heads gets as many rows, in these shares of the kinds.
EQUALS = {
    "Templates": {"templates": 1},
    "Chat voice and competitions": {"chat": 1},
    "Injected": {"injected": 1},
    "Natural, sure labels": {"sure": 1},
    "Natural, loose labels": {"loose": 1},
    "Mix 1:1:1": {"loose": 2, "injected": 2, "templates": 1, "chat": 1},
}
TOKENS, OURS, CONTROL = "Length in tokens", "All natural rows", "People's labels, all rows"
_ANY = Solution("", "What is 1 + 1?", ("It is 2.",))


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
    """With several heads, a problem is scored by the one that has not seen it."""

    def __init__(self, features, *heads, fold=lambda problem: 0):
        self._features, self._heads, self._fold = features, heads, fold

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


class Training:
    """Each method gives the scorer of one seed."""

    def __init__(self, model, int8, out):
        self._options, self._out = {"model": model, "int8": int8, "cache": out / "cache"}, out
        self._features = Remembered(model, FeatureOptions(int8=int8, cache=out / "cache"))

    def as_users_do(self, folders, seed):
        return Trained(self._features, self._stored(folders, seed))

    def without_length(self, folders, seed):
        weights, bias = self._stored(folders, seed)
        return Trained(self._features, (np.append(weights[:-1], 0), bias))

    def tokens(self):
        """The baseline that the heads' own measure of length makes."""
        weights = np.zeros(self._features.of([_ANY])[0].shape[1])
        weights[-1] = -1
        return Trained(self._features, (weights, 0))

    def on(self, items, seed, *, shuffle=False):
        steps = self._steps(items)
        if shuffle:
            np.random.default_rng(seed).shuffle(steps.sound)
        return Trained(self._features, fitted(steps))

    def in_folds(self, items, seed, rows=None):
        def fold(problem):
            return seeded("fold", seed, problem).randrange(FOLDS)

        others = ([own for own in items if fold(own.chains[0].problem) != k] for k in range(FOLDS))
        heads = [fitted(self._steps(drawn(own, rows, seed) if rows else own)) for own in others]
        return Trained(self._features, *heads, fold=fold)

    def _stored(self, folders, seed):
        if not (path := self._out / f"heads/{seed}" / HEAD_FILE).exists():
            options = {"frozen": True, "mix": DEFAULT_MIXES["head"], "seed": seed}
            with progress_bar("Reading", "solutions") as show:
                synth.train(folders, path.parent, progress=show, **options, **self._options)
        head = Head.model_validate_json(path.read_bytes())
        return np.array(head.weights), head.bias

    def _steps(self, items):
        sources = sorted({own.source for own in items})
        numbered = [(sources.index(own.source), own.chains) for own in items]
        return labelled_steps(numbered, self._features)


def drawn(items, rows, seed):
    """So many rows, with right and wrong ones in the shares that they have."""
    kinds = defaultdict(list)
    for own in items:
        kinds[own.is_wrong].append(own)
    share, rng = min(1, rows / sum(len(own.chains) for own in items)), seeded("teaching", seed)
    return [item for own in kinds.values() for item in rng.sample(own, round(share * len(own)))]


def mixed(kinds, shares, rows, seed):
    unit = rows / sum(shares.values())
    return [own for kind, share in shares.items() for own in drawn(kinds[kind], unit * share, seed)]


def our_arms(sets, training, rows):
    kinds, arms = sets.kinds(), defaultdict(list, {TOKENS: [training.tokens()]})
    natural = sets.items(sets.loose())
    others = kinds["injected"] + kinds["templates"] + kinds["chat"]
    for seed in SEEDS:
        for name, shares in EQUALS.items():
            arms[name].append(training.on(mixed(kinds, shares, rows, seed), seed))
        arms[OURS].append(training.as_users_do(sets.loose(), seed))
        arms["... without its length term"].append(training.without_length(sets.loose(), seed))
        most = drawn(natural, DRAWN * len(natural), seed)
        arms["... with the built and injected"].append(training.on(most + others, seed))
        arms["... with shuffled labels"].append(training.on(most, seed, shuffle=True))
    return arms


def cell(report, figure, sign=""):
    low, high = report["intervals"][figure]
    return f"{report[figure]:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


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


def development_table(sets, arms):
    results = {name: measured(own, arms) for name, own in sets.development.items()}
    rows = [
        [name, *(f"{own[name]['step_auroc']:.1f}" for own in results.values())]
        for name in results["math"]
    ]
    return table(["Development: step AUROC", *results], rows)


def benchmark_table(name, data, arms, **options):
    """It ends with our share of the control's gain over chance."""
    reports = measured(data, arms, **options)
    figures = {own: FIGURES[own] for own in FIGURES if own != "f1" or "tune_on" in options}
    rows = [
        [arm, *(cell(own, figure) for figure in figures), _gain(own)]
        for arm, own in reports.items()
    ]
    ours, control = (reports[arm]["step_auroc"] - 50 for arm in (OURS, CONTROL))
    columns = [f"ProcessBench {name}", *figures.values(), "AUROC less length's"]
    return table(columns, rows) + f"\n{OURS} reach {ours / control:.0%} of the control's gain.\n"


def pool_table(pool, arms):
    scorers = {"Length": "length"} | {name: Averaged(arms[name]) for name in (OURS, CONTROL)}
    reports = {name: synth.rerank(pool, own) for name, own in scorers.items()}
    reports = {name: own["accuracy"] | own for name, own in reports.items()}
    rows = [[arm, cell(own, "best_min"), cell(own, "weighted_min")] for arm, own in reports.items()]
    rows += [[own, cell(reports["Length"], own), ""] for own in ("pass@1", "majority", "oracle")]
    return table(["Best of 4", "Best by lowest step", "Weighted vote"], rows)


def tables(report, sets, training, rows):
    if report == "gsm8k":
        people = sets.labelled_by_people(["gsm8k"])
        arms = {OURS: [training.as_users_do(sets.loose(), seed) for seed in SEEDS]}
        arms[CONTROL] = [training.in_folds(people, seed) for seed in SEEDS]
        yield benchmark_table(report, sets.tests[report], arms)
        return
    arms = our_arms(sets, training, rows)
    yield development_table(sets, arms)
    if report == "all":
        people = sets.labelled_by_people(sets.tests)
        arms["People's labels"] = [training.in_folds(people, seed, rows) for seed in SEEDS]
        arms[CONTROL] = [training.in_folds(people, seed) for seed in SEEDS]
        for name, data in sets.tests.items():
            yield benchmark_table(name, data, arms, tune_on=sets.development["math"])
        yield pool_table(sets.pool, arms)


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("public", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--out", required=True, type=click.Path(path_type=Path))
@click.option("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
@click.option("--int8/--exact", default=True, help="On a GPU, take --exact.")
@click.option("--rows", default=200, help="Of each kind of data, where they are compared.")
@click.option("--most-wrong", type=click.IntRange(1), help="Natural errors from each public file.")
@click.option(
    "--report",
    type=click.Choice(["all", "development", "gsm8k"]),
    default="all",
    help="`development` scores no test row. `gsm8k` has two heads only, for a slow model.",
)
def main(public, out, report, **options):
    out.mkdir(parents=True, exist_ok=True)
    if not (stored := out / "options.json").exists():
        stored.write_text(json.dumps(options))
    if json.loads(stored.read_text()) != options:
        raise click.ClickException(f"{out} holds a run with other options: {stored.read_text()}")
    sets = Sets(public, out, options["rows"], options["most_wrong"])
    training = Training(options["model"], options["int8"], out)
    for own in tables(report, sets, training, DRAWN * options["rows"]):
        click.echo(own)


if __name__ == "__main__":
    try:
        main()
    except synth.SynthError as error:
        raise SystemExit(f"Error: {error}") from None
