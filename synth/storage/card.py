"""The dataset card. Its header also tells `datasets` which files form which split."""

import json
import re
from bisect import bisect
from pathlib import PurePath

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from synth.storage.manifest import Manifest
from synth.storage.requests import PATHS
from synth.wording.library import BUILT_IN

CARD = "README.md"

_AUDIT = re.compile(r"\n<!-- audit -->.*?<!-- end of audit -->\n", re.DOTALL)
_MARKUP = re.compile(r"[\\`*_<>\[\]#|&!~$]")
# The hub's names for the number of rows.
_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B")
_SIZE_BOUNDS = [10**power for power in range(3, 9)]


def card_of(manifest: Manifest) -> str:
    # A card is for the public, and a folder's path may name its owner.
    options = {
        name: PurePath(value).name if name in PATHS else value
        for name, value in manifest.config.items()
    }
    # JSON is YAML, and escaping backticks keeps a user's text inside the code block.
    lines = [f"{name}: {json.dumps(own)}".replace("`", r"\u0060") for name, own in options.items()]
    size = _SIZES[bisect(_SIZE_BOUNDS, 2 * manifest.pairs)]
    return rendered(
        "card.md.jinja", manifest=manifest, options=options, config="\n".join(lines), size=size
    )


def without_audit(card: str) -> str:
    return _AUDIT.sub("", card)


def rendered(name: str, **values: object) -> str:
    environment = SandboxedEnvironment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["as_text"] = lambda text: _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return environment.from_string((BUILT_IN / name).read_text(encoding="utf-8")).render(values)
