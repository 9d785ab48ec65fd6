"""The dataset card. Its header also tells `datasets` which files form which split."""

import json

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from synth.storage.manifest import Manifest
from synth.wording.library import BUILT_IN

CARD = "README.md"


def card_of(manifest: Manifest) -> str:
    environment = SandboxedEnvironment(
        undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    template = environment.from_string((BUILT_IN / "card.md.jinja").read_text(encoding="utf-8"))
    # JSON is YAML, and escaping backticks keeps a user's text inside the code block.
    config = [
        f"{name}: {json.dumps(value)}".replace("`", r"\u0060")
        for name, value in manifest.config.items()
    ]
    return template.render(manifest=manifest, config="\n".join(config))
