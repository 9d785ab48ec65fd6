"""The policy's solutions of the problems that no benchmark has."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from synth.core.errors import InputError, Redraw
from synth.core.files import json_lines, write_atomically
from synth.core.seeding import seeded
from synth.datasets.recipe.options import Options
from synth.io.llm.client import Client
from synth.io.llm.options import ModelOptions
from synth.scoring.selection.policy import Policy, Sampling
from synth.scoring.training.mixing import excluded
from synth.solutions.evidence import problem_key
from synth.solutions.formats import Columns, problems_in

_TEMPERATURE = 0.7
_LEFT_OUT = {
    "unreadable": "they cannot be read",
    "no_gold": "they have no gold answer",
    "benchmark": "a benchmark has them",
    "repeated": "they repeat another",
}

_log = logging.getLogger("synth")


class _Problem(NamedTuple):
    text: str
    gold: str
    reference: str | None


def sample(options: Options, model: ModelOptions, out: Path) -> dict[str, Any]:
    left_out = Counter[str]()
    problems = [*_usable(options, left_out)]
    remarks = [f"{n:,} problems are left out: {_LEFT_OUT[why]}" for why, n in left_out.items()]
    if not problems:
        raise InputError("; ".join(["there is no problem to solve", *remarks]))
    # Files come sorted by subject or level, so their first rows are no fair sample.
    seeded("problems", options.seed).shuffle(problems)
    del problems[options.n or len(problems) :]
    sizes: dict[str, Any] = {"n": options.samples, "max_tokens": options.max_tokens, "limit": None}
    with Client(model) as client:
        policy = Policy(client, Sampling(temperature=_TEMPERATURE, seed=options.seed, **sizes))
        solved = [[*filter(None, own)] for own in policy.solutions([p.text for p in problems])]
    if not any(solved):
        raise InputError("; ".join([f"{model.model} gave no whole solution", *policy.warnings]))
    for remark in (*remarks, *policy.warnings):
        _log.warning("Warning: %s", remark)
    rows = (
        {"problem": own.text, "gold_answer": own.gold, "responses": texts}
        | {"reference_solution": own.reference}
        for own, texts in zip(problems, solved, strict=True)
    )
    write_atomically(out, json_lines(rows))
    counts = {"problems": len(problems), "solutions": sum(map(len, solved))}
    return {**counts, "left_out": dict(left_out), "failed": dict(policy.failures)}


def _usable(options: Options, left_out: Counter[str]) -> Iterator[_Problem]:
    barred, seen = excluded(options.benchmarks), set[str]()
    for path in options.problems:
        for _, own, _ in problems_in(path, Columns(None, None, None)):
            if isinstance(own, Redraw):
                left_out["unreadable"] += 1
                continue
            if (gold := own.first_answer) is None:
                left_out["no_gold"] += 1
            elif barred.matching([own.problem], None):
                left_out["benchmark"] += 1
            elif (key := problem_key(own.problem)) in seen:
                left_out["repeated"] += 1
            else:
                seen.add(key)
                yield _Problem(own.problem, gold, next(iter(own.reference_texts), None))
