"""How many solutions that `--from` accepts as correct chains did people mark as flawed?

python benchmarks/flawed_share.py gsm8k.json math.json    # ProcessBench's files
"""

import json
import sys
from pathlib import Path

from synth.core.config import Config
from synth.core.errors import Redraw
from synth.solutions.injection.pairs import make_pair


def size(steps: list[str]) -> int:
    """Our steps may be cut otherwise than the file's, so places are counted without spaces."""
    return len("".join("".join(steps).split()))


def main(paths: list[str]) -> None:
    for path in paths:
        rows = [row for row in json.loads(Path(path).read_bytes()) if row["final_answer_correct"]]
        accepted = flawed = 0
        for row in rows:
            try:
                chain = make_pair(row["problem"], "\n\n".join(row["steps"]), Config()).correct
            except Redraw:
                continue
            accepted += 1
            sound = size(row["steps"][: row["label"]])
            flawed += row["label"] >= 0 and sound < size(list(chain.completions))
        before = sum(row["label"] >= 0 for row in rows)
        print(f"{path}: {before} of {len(rows)} are flawed; of {accepted} accepted, {flawed}")


if __name__ == "__main__":
    main(sys.argv[1:])
