"""How often reference evidence agrees with people.

    SYNTH_REAL_DATA=FOLDER python benchmarks/reference_evidence.py [tuning]

Problems are split in two by a hash of their text. The rules were written on the tuning half, and
the figures are for the other one unless `tuning` is given. Two rules were taken out after they
failed on that other half, so its figures are a little hopeful.
"""

import json
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from synth.solutions.references import follow_references

MODELS = ("6b_finetuning", "6b_verification", "175b_finetuning", "175b_verification")


class Case(NamedTuple):
    """`errors` has each person's first wrong step, or -1."""

    problem: str
    steps: list[str]
    references: list[str]
    right_answer: bool
    errors: list[int]


def key(problem: str) -> str:
    return re.sub(r"\W", "", problem.lower())


def is_for_tuning(case: Case) -> bool:
    return crc32(key(case.problem).encode()) % 2 == 0


def lines(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def right_solutions(data: Path) -> dict[str, list[str]]:
    found = defaultdict[str, list[str]](list)
    for row in lines(data / "gsm8k/example_model_solutions.jsonl"):
        right = [row[model]["solution"] for model in MODELS if row[model]["is_correct"]]
        found[key(row["question"])] += [row["ground_truth"], *right]
    for row in lines(data / "rollouts/gsm8k-gpt-3.5.jsonl"):
        found[key(row["question"])] += [row["model_prediction"]] * row["result"]
    for row in lines(data / "rollouts/math-qwen2.5.jsonl"):
        marked = zip(row["response"], row["score"], strict=True)
        found[key(row["question"])] += [text for text, is_right in marked if is_right]
    return found


def processbench(path: Path, known: dict[str, list[str]]) -> Iterator[Case]:
    """A row's references are chosen by their answers, never by their labels."""
    rows, siblings = json.loads(path.read_text(encoding="utf-8")), defaultdict[str, list[Any]](list)
    for row in rows:
        siblings[key(row["problem"])] += [row] * row["final_answer_correct"]
    for row in rows:
        problem = row["problem"]
        others = ["\n\n".join(own["steps"]) for own in siblings[key(problem)] if own is not row]
        if references := known[key(problem)] + others:
            yield Case(
                problem, row["steps"], references, row["final_answer_correct"], [row["label"]]
            )


def stepverify(path: Path) -> Iterator[Case]:
    """A solution that several teachers marked counts once, with all their marks."""
    marks = defaultdict(list)
    for row in lines(path):
        steps = tuple(row["student_incorrect_solution"])
        marks[row["problem"], steps, row["reference_solution"]].append(row["incorrect_index"])
    for (problem, steps, reference), errors in marks.items():
        yield Case(problem, list(steps), [reference], False, errors)


def files(data: Path) -> dict[str, list[Case]]:
    known = right_solutions(data)
    gsm8k = list(processbench(data / "processbench/gsm8k.json", known))
    return {
        "ProcessBench gsm8k": gsm8k,
        "the same, one reference": [own._replace(references=own.references[:1]) for own in gsm8k],
        "ProcessBench math": list(processbench(data / "processbench/math.json", known)),
        "stepverify": list(stepverify(data / "stepverify/dataset.jsonl")),
    }


def report(cases: list[Case], *, sure_only: bool) -> str:
    """Where people differ, a label earns the share of them who agree with it."""
    given, agreed = Counter[str](), defaultdict[str, float](float)

    def count(what: str, agreements: list[bool]) -> None:
        given[what] += 1
        agreed[what] += sum(agreements) / len(agreements)

    for case in cases:
        labels = follow_references(*case[:4], sure_only=sure_only)
        if False in labels:
            count("false steps", [labels.index(False) == error for error in case.errors])
        if all(labels):
            count("all true", [error == -1 for error in case.errors])
        for step in (step for step, label in enumerate(labels) if label):
            count("true steps", [not 0 <= error <= step for error in case.errors])
    return "; ".join(
        f"{what} {agreed[what]:.1f}/{given[what]} = {agreed[what] / given[what]:.1%}"
        for what in sorted(given)
    )


def main() -> None:
    for name, everything in files(Path(os.environ["SYNTH_REAL_DATA"])).items():
        cases = [case for case in everything if is_for_tuning(case) == ("tuning" in sys.argv)]
        flawed = sum(case.errors != [-1] for case in cases)
        print(f"{name}: {flawed} flawed and {len(cases) - flawed} clean solutions")
        print(f"  default: {report(cases, sure_only=True)}")
        print(f"  wider:   {report(cases, sure_only=False)}")


if __name__ == "__main__":
    main()
