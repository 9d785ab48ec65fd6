"""Copies of a dataset whose corrupted chains are made in a cheaper way. Nothing proves them."""

import json
import re
import shutil
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq

from synth.domains.wording.english import third_person
from synth.io.storage.manifest import MANIFEST, checksum, read_manifest

_NUMBER = re.compile(r"((?:step|premise|rule|fact|clue) \d+)|\d+", re.IGNORECASE)


def same_wrong_step(correct, corrupted, rng):
    return corrupted["completions"][corrupted["first_error"]]


def random_change(correct, corrupted, rng):
    """The sound step with one number changed, or in logic one phrase negated."""
    step = correct["completions"][corrupted["first_error"]]
    problem, edits = json.loads(correct["trace"])["problem"], []
    for phrase in (*problem.get("attributes", ()), *problem.get("relations", ())):
        for positive in (True, False):
            said, denied = third_person(phrase, positive), third_person(phrase, not positive)
            edits += [(found.span(), denied) for found in re.finditer(re.escape(said), step)]
    for found in _NUMBER.finditer(step):
        if not found[1]:
            value = int(found[0])
            other = rng.randint(1, max(2 * value, 6))
            edits.append((found.span(), str(other + (other == value))))
    (start, end), new = rng.choice(edits)
    return step[:start] + new + step[end:]


def ablate(source, out, wrong_step):
    """Each corrupted chain becomes the correct one, with `wrong_step` put in at the error."""
    shutil.rmtree(out, ignore_errors=True)
    (out / "data").mkdir(parents=True)
    manifest, rng = read_manifest(source), Random(0)
    for shard in manifest.shards:
        table = pq.read_table(source / shard.path)
        rows = table.to_pylist()
        for correct, corrupted in zip(rows[::2], rows[1::2], strict=True):
            error, steps = corrupted["first_error"], [*correct["completions"]]
            steps[error] = wrong_step(correct, corrupted, rng)
            later = ["unaffected"] * (len(steps) - error - 1)
            corrupted.update(completions=steps, step_status=["correct"] * error + ["error", *later])
        pq.write_table(pa.Table.from_pylist(rows, table.schema), out / shard.path)
        shard.sha256 = checksum(out / shard.path)
    (out / MANIFEST).write_text(manifest.to_json())
