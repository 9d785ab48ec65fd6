"""A config file or a dataset's manifest, as the options that lie under the given ones."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from synth.core.config import merge_options
from synth.core.config_files import read_config_file
from synth.core.errors import InputError
from synth.core.files import MAX_SMALL_BYTES
from synth.core.versions import GENERATOR, generator_version
from synth.io.storage.manifest import Manifest, checksum, read_manifest
from synth.io.storage.requests import PATHS

_FLAGS = {"source": "--from", "templates": "--templates"}

_log = logging.getLogger("synth")


def with_config(path: Path | None, given: Mapping[str, Any]) -> dict[str, Any]:
    if path and _is_manifest(path):
        return merge_options(_options_of(path, merge_options(given)), given)
    return merge_options(read_config_file(path) if path else {}, given)


def _is_manifest(path: Path) -> bool:
    if path.suffix.lower() == ".json":
        with suppress(OSError), path.open("rb") as file:
            return b'"format_version"' in file.read(MAX_SMALL_BYTES)
    return False


def _options_of(path: Path, given: Mapping[str, Any]) -> dict[str, Any]:
    manifest = read_manifest(path.parent, path.name)
    options = {name: own for name, own in manifest.config.items() if name != "version"}
    if manifest.is_natural:
        raise InputError(f"{path}: was made by `synth label`; its card has the command")
    if "diagnostic" in options:
        raise InputError(f"{path}: is of a diagnostic set; its card has the command that makes it")
    for name in PATHS:
        if name in options and name not in given:
            options[name] = _located(name, manifest, path)
    if manifest.versions.get(GENERATOR) != generator_version():
        _log.warning("%s was made by another release, so the rows may differ.", path)
    took_all = any(part.ends_supply for part in manifest.parts or ())
    return options | {"n": None if took_all else manifest.pairs, "shard_size": manifest.shard_size}


def _located(name: str, manifest: Manifest, path: Path) -> Path:
    """A manifest has only the name of a source file or a folder of templates."""
    stored, folder = Path(str(manifest.config[name])), path.absolute().parent
    for place in (stored, folder / stored.name, folder.parent / stored.name):
        if name == "templates" and place.is_dir():
            return place
        if place.is_file() and checksum(place) == manifest.inputs.get(name):
            return place
    raise InputError(
        f"{path}: was made from {stored.name}, which is not here or beside the dataset as it was "
        f"then; give its place with {_FLAGS[name]}"
    )
