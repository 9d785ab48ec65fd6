"""The dataset card. Its header also tells `datasets` which files form which split."""

import json
import re
from bisect import bisect

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from synth.storage.manifest import Manifest
from synth.wording.library import BUILT_IN

CARD = "README.md"

_AUDIT = re.compile(r"\n<!-- audit -->.*?<!-- end of audit -->\n", re.DOTALL)
# The hub's names for the number of rows.
_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B")
_SIZE_BOUNDS = [10**power for power in range(3, 9)]


def card_of(manifest: Manifest) -> str:
    # JSON is YAML, and escaping backticks keeps a user's text inside the code block.
    config = [
        f"{name}: {json.dumps(value)}".replace("`", r"\u0060")
        for name, value in manifest.config.items()
    ]
    size = _SIZES[bisect(_SIZE_BOUNDS, 2 * manifest.pairs)]
    return rendered("card.md.jinja", manifest=manifest, config="\n".join(config), size=size)


def without_audit(card: str) -> str:
    return _AUDIT.sub("", card)


def rendered(name: str, **values: object) -> str:
    environment = SandboxedEnvironment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    return environment.from_string((BUILT_IN / name).read_text(encoding="utf-8")).render(values)
