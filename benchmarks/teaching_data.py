"""The sets of benchmarks/teaching.py. Each is written once, and then left as it is."""

import json
from collections import defaultdict
from functools import cached_property

import synth
from synth.core.files import write_atomically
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
GSM8K_MODELS = ("6b_finetuning", "6b_verification", "175b_finetuning", "175b_verification")


def read(path):
    """In an order that is random, and the same on every run."""
    with path.open(encoding="utf-8") as file:
        rows = json.load(file) if path.suffix == ".json" else [*map(json.loads, file)]
    return sorted(rows, key=digest)


def write(path, rows):
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, "".join(json.dumps(row) + "\n" for row in rows))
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
    def __init__(self, public, out, *, rows, math_rows, dev_rows, pool_problems):
        self._public, self._out, self._rows = public, out, rows
        gsm8k, math = (read(public / f"processbench/{own}.json") for own in ("gsm8k", "math"))
        benchmark = [row["problem"] for row in gsm8k + math]
        other_math = without(math, [row["problem"] for row in math[:math_rows]])[-dev_rows:]
        stepverify = without(self._stepverify(), benchmark)[:dev_rows]
        self.tests = self._written("test", {"gsm8k": gsm8k, "math": math[:math_rows]})
        self.development = self._written("dev", {"stepverify": stepverify, "math": other_math})
        self._held_out = benchmark + [row["problem"] for row in stepverify]
        # These problems are barred from training anyway.
        asked = {row["problem"] for row in gsm8k}
        pool = [row for row in self._solved if row["question"] in asked][:pool_problems]
        self.pool = write(out / "test/pool.jsonl", pool)

    def kinds(self, rows):
        """The items of each kind: so many rows, and more of the natural ones, which are short."""
        built = {name: self.items(self.built(name), rows) for name in BUILT}
        loose = self.items(self.loose(), rows * 17 // 10)
        from_math = [own for own in loose if own[0].row["domain"] == "mathematics"]
        return built | {
            "injected": self.items(self.injected(), rows),
            "sure": self.items(self.natural(), rows * 17 // 10),
            "loose": loose,
            "joined": self.items(self.joined(), rows * 5 // 4) + from_math,
        }

    def items(self, folder, rows):
        """Half of the rows are right, and none has a problem that is held out."""
        found = _items([folder], Problems((text, None) for text in self._held_out))
        if len(found[0]) == 2:
            return found[: rows // 2]
        wrong = [own for own in found if False in own[0].labels]
        return wrong[: rows // 2] + [own for own in found if all(own[0].labels)][: rows // 2]

    def labelled_by_people(self):
        return _items([*self.tests.values()], Problems(()))

    def built(self, name):
        return self._pairs(name, **BUILT[name])

    def injected(self):
        """Half from word problems, and half from competitions, by a model and by people."""
        qwen = [own for own in self._qwen if own["correct"]][: self._rows // 6]
        math = self._unseen(read(self._public / "math/train.jsonl")[: self._rows // 4], "problem")
        rows = [own for own in self._gpt if own["correct"]][: self._rows // 3] + qwen
        rows += [_solution(own["problem"], own["solution"], own["solution"], True) for own in math]
        source = write(self._out / "sources/injected.jsonl", sorted(rows, key=digest))
        return self._pairs("injected", source=source)

    def natural(self):
        """Few wrong solutions get a sure label, so far more of them are tried."""
        rows = [
            _solution(
                row["question"], row[own]["solution"], row["ground_truth"], row[own]["is_correct"]
            )
            for row in self._unseen(self._solved)
            for own in GSM8K_MODELS
        ]
        return self._labelled("natural", rows, self._rows * 3 // 4, self._rows * 5)

    def loose(self):
        """Chat models' solutions, blamed where they first leave their references."""
        rows = self._gpt + self._qwen
        return self._labelled("loose", rows, self._rows * 3 // 2, self._rows, loose_references=True)

    def joined(self):
        """The same, but a paragraph that only announces a calculation is one step with it."""
        rows = [own | {"steps": _joined(own["response"])} for own in self._gpt]
        rows = [{name: own[name] for name in own if name != "response"} for own in rows]
        return self._labelled("joined", rows, self._rows // 3, self._rows, loose_references=True)

    def _pairs(self, name, **options):
        if not (folder := self._out / "data" / name).joinpath("manifest.json").exists():
            synth.Generator(**options).write(folder, self._rows // 2)
        return folder

    def _labelled(self, name, rows, right, wrong, **options):
        rows = sorted(rows, key=digest)
        chosen = [own for own in rows if own["correct"]][:right]
        chosen += [own for own in rows if not own["correct"]][:wrong]
        source = write(self._out / f"sources/{name}.jsonl", chosen)
        if not (folder := self._out / "data" / name).joinpath("manifest.json").exists():
            synth.label(source, folder, workers=1, **options)
        return folder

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
    return sorted((own for _, own in mix), key=lambda own: digest(own[0].row["id"]))


def _joined(text):
    steps = []
    for paragraph in filter(None, map(str.strip, text.split("\n\n"))):
        if steps and "=" not in steps[-1]:
            steps[-1] += " " + paragraph
        else:
            steps.append(paragraph)
    return steps


def _solution(problem, text, gold, is_right):
    return {"problem": problem, "response": text, "ground_truth": gold, "correct": bool(is_right)}
