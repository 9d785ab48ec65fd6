"""What must be the same for a run to go on in a folder that another run began."""

import json
from typing import Any

from synth.io.storage.manifest import Manifest

# A file may move; `inputs` has a hash of what it holds.
PATHS = ("source", "templates")
_INPUTS = {
    "source": "the source file has changed",
    "templates": "the templates have changed",
    "dataset": "the dataset that it is made from is another",
}


def request_of(manifest: Manifest) -> dict[str, Any]:
    versions = {name: own for name, own in manifest.versions.items() if name != "pyarrow"}
    versions["python"] = ".".join(versions.get("python", "").split(".")[:2])
    options = {name: own for name, own in manifest.config.items() if name not in PATHS}
    return {
        "options": {**options, "shard_size": manifest.shard_size},
        "inputs": manifest.inputs,
        "versions": versions,
    }


def differences(stored: Manifest, wanted: Manifest) -> list[str]:
    old, new, found = request_of(stored), request_of(wanted), []
    for kind in old:
        for name in sorted({*old[kind], *new[kind]}):
            was, now = old[kind].get(name), new[kind].get(name)
            if was != now:
                found.append(_in_words(kind, name, was, now))
    return found


def _in_words(kind: str, name: str, was: Any, now: Any) -> str:
    if kind == "inputs" and name in _INPUTS:
        return _INPUTS[name]
    was, now = ("not set" if own is None else json.dumps(own) for own in (was, now))
    return f"{name if kind == 'options' else f'the version of {name}'} was {was} and is now {now}"
