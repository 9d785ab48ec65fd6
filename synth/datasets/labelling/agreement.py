"""How far each kind of evidence agrees with labels that the source has, once all is written."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from synth.core.errors import InputError
from synth.core.seeding import hash_of
from synth.datasets.labelling.cases import CONSENSUS, JUDGE, KINDS, ROLLOUTS, Labels
from synth.datasets.labelling.weighing import agreed
from synth.io.storage.manifest import Shard
from synth.io.storage.places import Place
from synth.io.storage.reading import read_shard
from synth.io.tables.labelled import LabelledChain, read_labelled
from synth.verifiers.rows import first_error_of

ALL = "all"
_COLUMNS = ("prompt", "completions", "labels", "trace", "formal")
_COUNTS = (
    *("steps_labelled", "steps_agreeing", "first_errors_given", "first_errors_agreeing"),
    *("flawed_rows_flagged", "clean_rows_flagged"),
)
_ROWS_AT_ONCE = 500


def agreement(source: Path, folder: Place, shards: Iterable[Shard]) -> dict[str, Any] | None:
    """None if the source has no labels. Each kind is counted alone, and `all` as it ships."""
    try:
        chains = (own for own in read_labelled(source) if isinstance(own, LabelledChain))
        theirs = {_key(own.problem, own.steps): own.labels for own in chains}
    except InputError:
        return None
    totals, by_kind = Counter[str](), {kind: Counter[str]() for kind in (*KINDS, ALL)}
    for shard in shards:
        for table in read_shard(folder / shard.path, _COLUMNS, _ROWS_AT_ONCE):
            for row in table.to_pylist():
                if not (truth := theirs.get(_key(row["prompt"], row["completions"]))):
                    continue
                totals.update(rows=1, flawed_rows=int(False in truth))
                totals["steps"] += sum(label is not None for label in truth)
                opinions = json.loads(row["trace"])["opinions"] | {ALL: row["labels"]}
                if ROLLOUTS in opinions and JUDGE in opinions:
                    opinions[CONSENSUS] = agreed(opinions[ROLLOUTS], opinions[JUDGE])
                for kind, labels in opinions.items():
                    by_kind[kind].update(_compared(labels, truth, row["formal"]["checks"]))
    if not totals:
        return None
    evidence = {
        kind: {name: counts[name] for name in _COUNTS} for kind, counts in by_kind.items() if counts
    }
    return {**totals, "evidence": evidence}


def _compared(labels: Labels, truth: Sequence[bool | None], checks: list[str]) -> dict[str, int]:
    both = [(own, true) for own, true in zip(labels, truth, strict=True) if None not in (own, true)]
    given, is_flawed = first_error_of(labels, checks), False in truth
    return {
        "steps_labelled": len(both),
        "steps_agreeing": sum(own == true for own, true in both),
        "first_errors_given": int(given is not None),
        "first_errors_agreeing": int(given == (truth.index(False) if is_flawed else -1)),
        "flawed_rows_flagged" if is_flawed else "clean_rows_flagged": int(False in labels),
    }


def _key(problem: str, steps: Sequence[str]) -> int:
    return hash_of(json.dumps([text.split() for text in (problem, *steps)]))
