"""Reading dataset folders, and running the command in a process of its own."""

import json
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq

FINISHED = ["README.md", "data", "manifest.json"]
HELD = Path(__file__).with_name("held.py")


def rows(folder, split="*"):
    files = sorted(Path(folder).glob(f"data/{split}-*.parquet"))
    return [row for file in files for row in pq.read_table(file).to_pylist()]


def rewritten(folder, shard, changed, **settings):
    """Writes these rows as a shard, in the format version that the folder has."""
    schema = pq.read_schema(next(Path(folder).glob("data/*.parquet")))
    pq.write_table(pa.Table.from_pylist(changed, schema), Path(folder, shard), **settings)


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


def contents(folder):
    """All that two runs of one request must agree on. Row groups may be cut differently."""
    stored = manifest(folder)
    for shard in stored["shards"]:
        del shard["sha256"]
    return names(folder), stored, rows(folder)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def running(line, held_at=None, **settings):
    """The parts from `held_at` on are not stored before `communicate` is called."""
    program = ["-m", "synth"] if held_at is None else [HELD, str(held_at)]
    command = [sys.executable, *program, *line.split()]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with psutil.Popen(command, start_new_session=True, text=True, **pipes, **settings) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()
