"""The output folder while a run writes to it. A kill at any moment leaves one that can go on.

An unfinished folder has its manifest in `.unfinished/`, beside a receipt for each finished part.
Locks and files in the making lie there too, or for a remote folder in this machine's cache.
"""

import logging
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import Timeout

from synth.core.errors import InputError, OptionError, SynthError
from synth.core.seeding import digest
from synth.io.cache import cache_folder
from synth.io.storage.card import CARD, brought_up_to_date, card_of
from synth.io.storage.locks import WHOLE, Share, locked
from synth.io.storage.manifest import MANIFEST, UNFINISHED, Manifest, Shard, read_manifest
from synth.io.storage.places import Place, move_in, put_text, remove_folder, text_at
from synth.io.storage.receipts import SKIPPED, Receipt, read_receipts, write_receipt
from synth.io.storage.requests import differences, request_of, terms_of, without_paths
from synth.io.storage.shards import DATA

_log = logging.getLogger("synth")


class Folder:
    """`request` is the manifest of the dataset before it has any rows, but for its `size`."""

    def __init__(self, path: Place, request: Manifest, share: Share) -> None:
        self.path, self.records, self.scratch = path, path / UNFINISHED, _scratch_of(path)
        self.key = digest(request_of(request))
        if stored_manifest(path) is None:
            with suppress(FileExistsError):
                put_text(self.records / MANIFEST, request.to_json(), self.records, replace=False)
        self._stored = _same_request(path, request)
        terms = {**terms_of(self._stored), **terms_of(request)}
        self.request = request.model_copy(update={"config": request.config | terms})
        self.finished = self._stored if (path / MANIFEST).exists() else None
        self.receipts = read_receipts(path, self._stored, self.key)
        self.had_parts = bool(self._stored.parts)
        self._require_room()
        # The step that merges the ranks' parts must learn how many to expect.
        is_resized = self._stored.size != request.size and (share != WHOLE or not self.finished)
        if is_resized or terms != terms_of(self._stored):
            self._reopen()

    def commit(self, files: Mapping[Path, Shard], receipt: Receipt | None = None) -> None:
        if self.finished:
            self._reopen()
        (self.path / DATA).mkdir(exist_ok=True)
        for file, shard in files.items():
            move_in(file, self.path / shard.path, self.records)
        if receipt:
            write_receipt(receipt, self.path)
            self.receipts[receipt.part.number] = receipt

    def add_missing_card(self, manifest: Manifest) -> None:
        if not (self.path / CARD).exists():
            put_text(self.path / CARD, card_of(manifest), self.records)

    def finish(self, manifest: Manifest) -> None:
        self.add_missing_card(manifest)
        with suppress(FileNotFoundError):
            if (old := text_at(self.records / CARD)) != (new := card_of(manifest)):
                card = brought_up_to_date(text_at(self.path / CARD), old, new)
                put_text(self.path / CARD, card, self.records)
        put_text(self.path / MANIFEST, manifest.to_json(), self.records)
        self.finished = manifest

    def _require_room(self) -> None:
        size, wanted = self.request.shard_size or 0, self.request.size
        parts = [*(self._stored.parts or ()), *(own.part for own in self.receipts.values())]
        held = max((part.number * size + part.size for part in parts), default=0)
        if 0 < wanted < held:
            unit = "solutions" if self.request.is_natural else "pairs"
            cause = f"{self.path} already has {unit} up to {held:,}, and a dataset is never cut"
            raise OptionError("n", f"{cause}; ask for at least as many, or choose another folder")

    def _reopen(self) -> None:
        """A finished dataset stays as it is until the first of its files is about to change."""
        if self.finished:
            # The card as it was written, by which its owner's edits are known at the end.
            put_text(self.records / CARD, card_of(self.finished), self.records)
        kept = {"parts": self._stored.parts, "shards": self._stored.shards}
        unfinished = self.request.model_copy(update=kept)
        put_text(self.records / MANIFEST, unfinished.to_json(), self.records)
        (self.path / MANIFEST).unlink(missing_ok=True)
        self.finished = None


@contextmanager
def claimed(path: Place, request: Manifest, share: Share = WHOLE) -> Iterator[Folder]:
    """Take a new or empty folder, or one that holds what the same request has made so far."""
    request, folder, existed = without_paths(request), None, True
    with ExitStack() as stack:
        try:
            existed = path.exists()
            if existed:
                _require_ours(path, request)
            for own in (made := (scratch := _scratch_of(path), path / UNFINISHED)):
                own.mkdir(parents=True, exist_ok=True)
            if share == WHOLE:
                stack.callback(_remove_if_empty, *made, *[path] * (not existed))
            stack.enter_context(locked(scratch, share))
        except Timeout:
            raise OptionError("out", f"another run is writing to {path}") from None
        except OSError as error:
            raise OptionError("out", f"cannot write to {path}: {error.strerror or error}") from None
        try:
            yield (folder := Folder(path, request, share))
        except OSError as error:
            raise SynthError(f"cannot write to {path}: {error.strerror or error}") from None
        finally:
            if folder and share == WHOLE:
                _tidy(folder)


def _scratch_of(path: Place) -> Path:
    if isinstance(path, Path):
        return path / UNFINISHED
    return cache_folder() / "uploads" / digest(path.address)


def stored_manifest(path: Place) -> Manifest | None:
    # Twice over, since another rank may be moving it.
    for place in (path, path / UNFINISHED) * 2:
        try:
            return read_manifest(place)
        except InputError:
            if (place / MANIFEST).exists():
                return read_manifest(place)
    return None


def _require_ours(path: Place, request: Manifest) -> None:
    taken = OptionError("out", f"{path} exists and is not an empty folder; choose another")
    if not path.is_dir():
        raise taken
    has_files = any(own.name != UNFINISHED for own in path.iterdir())
    if stored_manifest(path):
        _same_request(path, request)
        if request.shard_size is None and (path / MANIFEST).exists():
            raise taken
    elif has_files:
        raise taken


def _same_request(path: Place, request: Manifest) -> Manifest:
    stored = stored_manifest(path)
    assert stored
    if found := differences(stored, request):
        held = "a dataset" if (path / MANIFEST).exists() else "an unfinished run"
        cause = f"{path} exists, and holds {held} with other options or versions; choose another"
        raise OptionError("out", "\n  ".join([cause, *found]))
    return stored


def _tidy(folder: Folder) -> None:
    if not folder.finished and (folder.receipts or folder.had_parts):
        _log.warning("The finished shards stay in %s; the same command goes on.", folder.path)
        return
    if not folder.finished:
        remove_folder(folder.path / DATA)
        with suppress(OSError):
            (folder.path / SKIPPED).unlink()
    remove_folder(folder.records)
    remove_folder(folder.scratch)


def _remove_if_empty(*folders: Place) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
