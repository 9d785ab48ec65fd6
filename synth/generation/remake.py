"""`remake`: one row again, from its id and the manifest of its dataset."""

from os import PathLike
from pathlib import Path
from typing import Any

from synth.core.chains import Chain, Pair
from synth.core.errors import InputError
from synth.core.versions import GENERATOR, generator_version
from synth.generation.generator import Generator
from synth.io.storage.manifest import MANIFEST, read_manifest


def remake(manifest: str | PathLike[str], id: str, **options: Any) -> Chain | Pair:
    """The chain with this `id`, or the pair with this `pair_id`. No shard is read.

    `manifest` is that file or its folder. `options` say where a source file or a model now is.
    """
    path = Path(manifest, MANIFEST) if Path(manifest).is_dir() else Path(manifest)
    stored = read_manifest(path.parent, path.name)
    if stored.versions.get(GENERATOR) != generator_version():
        cause = "was made by another release, under which the id may stand for another row"
        raise InputError(f"{path}: {cause}")
    generator = Generator(config=path, **options)
    # An export of several datasets puts the number of each before its ids.
    pair_id, _, side = id.rpartition("/")[2].partition("-")
    places = max(stored.pairs, *(part.stop for part in stored.parts or ()), 0)
    try:
        pair = generator.find(pair_id, places) if side in ("", "a", "b") else None
    finally:
        generator.close()
    if not pair:
        raise InputError(f"{path}: its dataset has no row with the id {id!r:.80}")
    return pair.correct if side == "a" else pair.corrupted if side else pair
