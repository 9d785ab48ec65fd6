"""What must be the same for a run to go on in a folder that another run began."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from synth.core.publishing import TERMS, public_name
from synth.core.seeding import digest
from synth.io.storage.manifest import Manifest

# A file may move; `inputs` has a hash of what it holds.
PATHS = ("source", "templates")
_MODELS = ("model", "judge")
_INPUTS = {
    **{f"the {role}'s place": f"the {role} lies in another place" for role in _MODELS},
    "source": "the source file has changed",
    "templates": "the templates have changed",
    "dataset": "the dataset that it is made from is another",
}


def without_paths(request: Manifest) -> Manifest:
    """A dataset is for the public, and a path may name its owner."""
    config, inputs = dict(request.config), dict(request.inputs)
    config |= {name: Path(config[name]).absolute().name for name in PATHS if name in config}
    for role in (name for name in _MODELS if name in config):
        config[role] = public_name(given := config[role])
        if config[role] != given:
            # Enough to tell two checkpoints of one name apart, and too little to find the path by.
            inputs[f"the {role}'s place"] = digest(given)[:4]
    return request.model_copy(update={"config": config, "inputs": inputs})


def terms_of(manifest: Manifest) -> Mapping[str, Any]:
    return {name: own for name, own in manifest.config.items() if name in TERMS}


def request_of(manifest: Manifest) -> dict[str, Any]:
    versions = {name: own for name, own in manifest.versions.items() if name != "pyarrow"}
    versions["python"] = ".".join(versions.get("python", "").split(".")[:2])
    options = {name: own for name, own in manifest.config.items() if name not in (*PATHS, *TERMS)}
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
