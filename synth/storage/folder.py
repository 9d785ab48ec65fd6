"""The output folder: taken by one run at a time, and never at the cost of finished work."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from synth.errors import OptionError, SynthError
from synth.storage.card import CARD
from synth.storage.manifest import MANIFEST
from synth.storage.shards import DATA

SKIPPED = "skipped.jsonl"
# Followed by a hash of the request. A live run holds a lock on it, and a killed one leaves it.
_UNFINISHED = ".unfinished-"


@contextmanager
def claimed(folder: Path, request: str) -> Iterator[None]:
    """Take a new or empty folder, or what a killed run of the same request left behind.

    A run that fails removes what it wrote.
    """
    marker = folder / f"{_UNFINISHED}{request}"
    lock = FileLock(marker, timeout=0)
    try:
        existed, left_behind = folder.exists(), marker.is_file()
        if not left_behind and any(folder.glob(f"{_UNFINISHED}*")):
            raise OptionError(
                "out",
                f"{folder} holds an unfinished run with other options; choose another",
            )
        if existed and not left_behind and (not folder.is_dir() or any(folder.iterdir())):
            raise FileExistsError
        if not left_behind:
            # Of two runs that start together, only one can make this.
            (folder / DATA).mkdir(parents=True)
        lock.acquire()
        if (folder / MANIFEST).exists():
            # The other run finished after all.
            lock.release()
            marker.unlink(missing_ok=True)
            raise FileExistsError
        if left_behind:
            _clear(folder)
            (folder / DATA).mkdir()
    except Timeout:
        raise OptionError("out", f"another run is writing to {folder}") from None
    except FileExistsError:
        raise OptionError(
            "out", f"{folder} exists and is not an empty folder; choose another"
        ) from None
    except OSError as error:
        raise OptionError("out", f"cannot create {folder}: {error.strerror}") from None
    try:
        yield
    except BaseException as error:
        _clear(folder)
        if isinstance(error, OSError):
            raise SynthError(f"cannot write to {folder}: {error}") from None
        raise
    finally:
        lock.release()
        with suppress(OSError):
            marker.unlink(missing_ok=True)
            if not existed:
                # This fails, as it should, if the run left a dataset.
                folder.rmdir()


def _clear(folder: Path) -> None:
    shutil.rmtree(folder / DATA, ignore_errors=True)
    with suppress(OSError):
        for name in (MANIFEST, CARD, SKIPPED):
            (folder / name).unlink(missing_ok=True)
