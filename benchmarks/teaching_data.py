"""The sets of benchmarks/teaching.py. Each is written once, and then left as it is."""

import json
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import synth
from synth.core.files import json_lines, write_atomically
from synth.core.seeding import digest
from synth.io.overlap import Problems
from synth.io.step_labels import COLUMNS
from synth.scoring.training.mixing import Mix, MixOptions
from synth.scoring.training.sources import Inputs

COMPETITION = ["counting", "functions", "geometry", "number_theory", "precalculus"]
BUILT = {
    "templates": {
        "domains": ["algebra", "arithmetic", "logic", "ordering", "word_problem"],
        "voices": ["conversational", "latex", "numbered", "plain", "terse"],
    },
    "chat": {
        "domains": {
            "word_problem": 3,
            "algebra": 1,
            "arithmetic": 1,
            **dict.fromkeys(COMPETITION, 1),
        },
        "voices": "chat",
        "steps": "3:5",
    },
}
DEVELOPMENT_ROWS, POOL_PROBLEMS = 220, 100
GSM8K_MODELS = ("6b_finetuning", "6b_verification", "175b_finetuning", "175b_verification")


class Item(NamedTuple):
    """A pair or a single solution."""

    source: Path
    chains: tuple

    @property
    def is_wrong(self):
        return False in self.chains[-1].labels


def read(path):
    """In an order that is random, and the same on every run."""
    with path.open(encoding="utf-8") as file:
        rows = json.load(file) if path.suffix == ".json" else [*map(json.loads, file)]
    return sorted(rows, key=digest)


def write(path, rows):
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json_lines(rows))
    return path


def without(rows, problems, column="problem"):
    known = Problems((text, None) for text in problems)
    return [row for row in rows if not known.matching([row[column]], None)]


def up_to_the_error(rows):
    """Neither figure looks further, and a causal scorer's earlier scores stay the same."""
    return [
        {"id": row["id"], "problem": row["problem"], "label": row["label"]}
        | {"steps": row["steps"][: row["label"] + 1 or None]}
        for row in rows
    ]


class Sets:
    """`rows` of each kind are compared. `most_wrong` bounds the natural errors of each file."""

    def __init__(self, public, out, rows, most_wrong=None):
        self._public, self._out, self._rows, self._most_wrong = public, out, rows, most_wrong
        gsm8k, math = (read(public / f"processbench/{own}.json") for own in ("gsm8k", "math"))
        benchmark = [row["problem"] for row in gsm8k + math]
        rest = without(math, [row["problem"] for row in math[-DEVELOPMENT_ROWS:]])
        stepverify = without(self._stepverify(), benchmark)[:DEVELOPMENT_ROWS]
        development = {"stepverify": stepverify, "math": [own for own in math if own not in rest]}
        self.tests = self._written("test", {"gsm8k": gsm8k, "math": rest})
        self.development = self._written("dev", development)
        self._held_out = benchmark + [row["problem"] for row in stepverify]
        # These problems are barred from training anyway.
        asked = {row["problem"] for row in gsm8k}
        pool = [row for row in self._solved if row["question"] in asked][:POOL_PROBLEMS]
        self.pool = write(out / "test/pool.jsonl", pool)

    def kinds(self):
        """So many rows of each. The natural ones are half right, and each file is an input."""
        pairs = {name: self._pairs(name, **options) for name, options in BUILT.items()}
        pairs["injected"] = self.injected()
        half = self._rows // 2
        kinds = {name: self.items([folder])[:half] for name, folder in pairs.items()}
        for name, folders in {"sure": self.sure(), "loose": self.loose()}.items():
            found = self.items(folders)
            kinds[name] = [own for own in found if own.is_wrong][:half]
            kinds[name] += [own for own in found if all(own.chains[0].labels)][:half]
        return kinds

    def items(self, folders):
        return _items(folders, Problems((text, None) for text in self._held_out))

    def labelled_by_people(self, names):
        return _items([self.tests[name] for name in names], Problems(()))

    def injected(self):
        """Half from word problems, and half from competitions, by a model and by people."""
        share = self._rows // 2
        math = self._unseen(read(self._public / "math/train.jsonl")[:share], "problem")
        rows = [_solution(own["problem"], own["solution"], own["solution"], True) for own in math]
        rows += [own for own in self._qwen if own["correct"]][:share]
        rows += [own for own in self._gpt if own["correct"]][: 2 * share]
        source = write(self._out / "sources/injected.jsonl", sorted(rows, key=digest))
        return self._pairs("injected", source=source)

    def sure(self):
        return self._labelled("sure")

    def loose(self):
        return self._labelled("loose", loose_references=True)

    def _pairs(self, name, **options):
        if not (folder := self._out / "data" / name).joinpath("manifest.json").exists():
            synth.Generator(**options).write(folder, self._rows // 2)
        return folder

    def _labelled(self, kind, **options):
        """A dataset for each file: its wrong solutions, and at most as many right ones."""
        files = {"gpt": self._gpt, "qwen": self._qwen, "examples": self._examples}
        folders = [self._out / f"data/{kind}-{name}" for name in files]
        for (name, rows), folder in zip(files.items(), folders, strict=True):
            if not (folder / "manifest.json").exists():
                wrong = [own for own in rows if not own["correct"]][: self._most_wrong]
                right = [own for own in rows if own["correct"]][: len(wrong)]
                source = write(self._out / f"sources/{name}.jsonl", wrong + right)
                synth.label(source, folder, workers=1, **options)
        return folders

    def _written(self, kind, sets):
        return {
            name: write(self._out / kind / f"{name}.jsonl", up_to_the_error(rows))
            for name, rows in sets.items()
        }

    def _unseen(self, rows, column="question"):
        return without(rows, self._held_out, column)

    def _stepverify(self):
        """Each wrong solution once, unless its teachers disagree."""
        said = defaultdict(set)
        for row in read(self._public / "stepverify/dataset.jsonl"):
            said[row["problem"], *row["student_incorrect_solution"]].add(row["incorrect_index"])
        return [
            {"id": digest(problem, steps), "problem": problem, "steps": steps, "label": min(labels)}
            for (problem, *steps), labels in said.items()
            if len(labels) == 1
        ]

    @cached_property
    def _solved(self):
        return read(self._public / "gsm8k/example_model_solutions.jsonl")

    @cached_property
    def _examples(self):
        return [
            _solution(
                row["question"], row[own]["solution"], row["ground_truth"], row[own]["is_correct"]
            )
            for row in self._unseen(self._solved)
            for own in GSM8K_MODELS
        ]

    @cached_property
    def _gpt(self):
        references = {row["question"]: row["ground_truth"] for row in self._solved}
        return [
            _solution(
                row["question"], row["model_prediction"], references[row["question"]], row["result"]
            )
            for row in self._unseen(read(self._public / "rollouts/gsm8k-gpt-3.5.jsonl"))
        ]

    @cached_property
    def _qwen(self):
        rows = [
            _solution(row["question"], text, row["answer"], score)
            for row in self._unseen(read(self._public / "rollouts/math-qwen2.5.jsonl"))
            for text, score in zip(row["response"], row["score"], strict=True)
        ]
        return sorted(rows, key=digest)


def _items(paths, exclude):
    inputs = Inputs(paths, "mask")
    reading = {"after_error": "mask", "columns": COLUMNS, "objection": lambda _: None}
    mix = Mix(inputs, inputs.chosen(None), MixOptions(balance=False), exclude=exclude, **reading)
    found = (Item(paths[source], chains) for source, chains in mix)
    return sorted(found, key=lambda own: digest(own.chains[0].row["id"]))


def _solution(problem, text, gold, is_right):
    return {"problem": problem, "response": text, "ground_truth": gold, "correct": bool(is_right)}
