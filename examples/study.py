"""A whole study from one config: which scorer fails on what, on unseen errors and longer chains?

python examples/study.py OUT [PAIRS]
"""

import sys
from pathlib import Path

import datasets
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import SGDClassifier

import synth


class Words(synth.Scorer):
    """Stands in for your PRM: a classifier of each step's words, which never sees the problem."""

    words = HashingVectorizer(n_features=2**14, token_pattern=r"\w+|\S")

    def __init__(self, steps, labels, seed):
        self.model = SGDClassifier("log_loss", class_weight="balanced", random_state=seed)
        self.model.fit(self.words.transform(steps), labels)

    def score_all(self, solutions):
        steps = self.words.transform([step for own in solutions for step in own.steps])
        scores = iter(self.model.predict_proba(steps)[:, 1])
        return [[next(scores) for _ in own.steps] for own in solutions]


def judged_steps(rows):
    """Up to and with the first error."""
    for row in rows.select_columns(["completions", "labels", "first_error"]):
        end = row["first_error"] + 1 or None
        yield from zip(row["completions"][:end], row["labels"][:end], strict=True)


def main(out, pairs=600):
    data = Path(out, "data")
    synth.Generator(config=Path(__file__).with_name("study.toml")).write(data, int(pairs))
    datasets.disable_progress_bars()
    train = datasets.load_dataset(str(data), split="train")
    steps, labels = zip(*judged_steps(train), strict=True)
    scorers = {
        "words": [Words(steps, labels, seed) for seed in range(3)],
        "calculator": "calculator",
        "position": "position",
    }
    for split in ("held_out", "longer"):
        report = synth.evaluate(
            data, scorers, split=split, tune_on=f"{data}:validation", out=Path(out, split)
        )
        print(f"\n{split}: {report['data']['rows']} rows; plots and rows are in {Path(out, split)}")
        for own in (report, *(compared["other"] for compared in report["comparisons"])):
            show(own, "error_type" if split == "held_out" else "position")


def show(report, grouping):
    low, high = report["intervals"]["f1"]
    miss = max(report["misses"], key=report["misses"].get)
    print(f"{report['scorer']}: F1 {report['f1']:.0f} ({low:.0f} to {high:.0f}), most often {miss}")
    for name, group in report["by"][grouping].items():
        print(f"  {name}: finds {group['error_acc']:.0f}% of first errors")


if __name__ == "__main__":
    main(*sys.argv[1:])
