"""Each stage is a command of its own, which goes on from what it finds in its place."""

import gc
import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple

from synth.core.config import validated
from synth.core.files import json_lines, write_atomically
from synth.datasets.exporting import export
from synth.datasets.labelling.labeller import label
from synth.datasets.recipe.options import TRAINING, Options
from synth.datasets.recipe.sampling import sample
from synth.generation.generator import Generator
from synth.io.llm.options import back_end
from synth.io.storage.manifest import read_manifest
from synth.scoring.evaluation import evaluate
from synth.scoring.training import train
from synth.scoring.training.critic import train_critic
from synth.scoring.training.folder import result_in
from synth.scoring.training.options import TrainOptions

Summary = dict[str, Any]
Watch = Callable[[str], AbstractContextManager[Callable[[int, int | None], object] | None]]


class Stage(NamedTuple):
    """`options` are those that decide its `place`, beyond those of the stages before it."""

    place: str
    options: tuple[str, ...]


STAGES = {
    "sample": Stage(
        "solutions.jsonl",
        ("problems", "benchmarks", "policy", "n", "samples", "max_tokens", "seed"),
    ),
    "label": Stage("natural", ("judge", "rollouts")),
    "inject": Stage("injected", ("mix",)),
    "build": Stage("built", ()),
    "mix": Stage("mix.parquet", ("kind",)),
    "train": Stage("prm", tuple(sorted(TRAINING - {"save_every"}))),
    "evaluate": Stage("results.json", ()),
}
_ORIGINS = {"natural": "label", "injected": "inject", "built": "build"}


class Stages:
    """`serving` says where language models run."""

    def __init__(
        self,
        folder: Path,
        options: Options,
        serving: Mapping[str, Any],
        watch: Watch,
    ) -> None:
        self._options, self._serving, self._watch = options, dict(serving), watch
        self._progress: Callable[[int, int | None], object] | None = None
        self.places = {name: folder / stage.place for name, stage in STAGES.items()}
        # No server has the critic that is yet to be trained, so vLLM runs it in this process.
        self._scoring = {name: serving[name] for name in ("cache", "engine") if name in serving}
        self._judging = self._serving.pop("judge_endpoints", None)
        if serving.get("endpoints") and options.kind == "critic":
            self._serving.pop("engine", None)
        self._policy = back_end({**self._serving, "model": options.policy})

    def run(self, name: str) -> Summary:
        if name in ("inject", "build") and name not in map(_ORIGINS.get, self._options.shares):
            self.places[name].mkdir(exist_ok=True)
            return {"pairs": 0}
        if name == "train":  # The Trainer draws a bar of its own.
            return self.train()
        with self._watch(name) as self._progress:
            return dict(getattr(self, name)())

    def sample(self) -> Summary:
        return sample(self._options, self._policy, self.places["sample"])

    def label(self) -> Summary:
        options = self._options
        manifest = label(
            self.places["sample"],
            self.places["label"],
            model=options.policy,
            judge_endpoints=self._judging,
            progress=self._progress,
            **options.some("judge", "rollouts", "max_tokens", "seed", "workers"),
            **self._serving,
        )
        return dict(manifest["counts"]["outcome"])

    def inject(self) -> Summary:
        """Into the policy's right solutions, and into a file's own where a problem has one."""
        source = self.places["inject"].with_name("to-inject.jsonl")
        with self.places["sample"].open(encoding="utf-8") as file:
            rows = [*map(json.loads, file)]
        for row in rows:
            row["responses"] += filter(None, [row.pop("reference_solution")])
        write_atomically(source, json_lines(rows))
        return self._generated("inject", None, source=source)

    def build(self) -> Summary:
        """As many pairs as the mix can use, beside the real solutions."""
        mix = self._options.shares
        real = [self._rows(own) / mix[own] for own in ("natural", "injected") if own in mix]
        solutions = sum(read_manifest(self.places["label"]).counts["outcome"].values())
        rows = min(real) * mix["built"] if real else solutions
        return self._generated("build", max(1, round(rows / 2)))

    def mix(self) -> Summary:
        """Built problems too are checked against the benchmarks."""
        options, is_critic = self._options, self._options.kind == "critic"
        # A run that was killed just after writing it left no summary.
        self.places["mix"].unlink(missing_ok=True)
        report = export(
            [self.places[stage] for origin, stage in _ORIGINS.items() if origin in options.shares],
            self.places["mix"],
            format="critic-sft" if is_critic else "trl",
            chat=is_critic,
            after_error=None if is_critic else "mask",
            mix=options.shares,
            exclude=options.benchmarks,
            seed=options.seed,
            progress=self._progress,
        )
        return {name: report[name] for name in ("records", "origins", "dropped")}

    def train(self) -> Summary:
        data, out, given = self.places["mix"], self.places["train"], self._options.some(*TRAINING)
        if not (report := result_in(out)):
            if self._options.kind == "critic":
                report = train_critic(data, out, validated(TrainOptions, given))
            else:
                report = train(data, out, **given)
            _free_the_gpu()
        return {name: report[name] for name in ("steps", "loss", "resumed_from")}

    def evaluate(self) -> Summary:
        scorer = f"tokens:{self.places['train']}"
        if self._options.kind == "critic":
            scorer = f"critic:{self.places['train']},max_tokens={self._options.max_tokens}"
        reports = {
            str(own): evaluate(
                own, scorer, train=self.places["mix"], progress=self._progress, **self._scoring
            )
            for own in self._options.benchmarks
        }
        write_atomically(self.places["evaluate"], json.dumps(reports, indent=1))
        return {name: own["f1"] for name, own in reports.items()}

    def _generated(self, stage: str, pairs: int | None, **options: Any) -> Summary:
        generator, workers = Generator(seed=self._options.seed, **options), self._options.workers
        made = generator.write(self.places[stage], pairs, workers=workers, progress=self._progress)
        return {"pairs": made["pairs"]}

    def _rows(self, origin: str) -> int:
        """Natural rows are balanced, so the scarcer verdict decides."""
        manifest = read_manifest(self.places[_ORIGINS[origin]])
        if origin != "natural":
            return 2 * manifest.pairs
        outcomes = manifest.counts["outcome"]
        wrong = outcomes.get("first_error", 0) + outcomes.get("some_error", 0)
        return 2 * min(wrong, sum(outcomes.values()) - wrong)


def _free_the_gpu() -> None:
    import torch

    gc.collect()
    torch.cuda.empty_cache()
