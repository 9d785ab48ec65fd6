"""Who may write to a folder: one whole run, or each of the ranks of one world."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock


class Share(NamedTuple):
    rank: int
    world_size: int

    def has(self, part: int) -> bool:
        return part % self.world_size == self.rank


WHOLE = Share(0, 1)
# Ranks that start together each hold a killed run's lock for a moment.
_PROBE_SECONDS = 3


@contextmanager
def locked(scratch: Path, share: Share) -> Iterator[None]:
    """Raises `filelock.Timeout` if the folder is taken. The system frees a killed run's lock."""
    world = f"-of-{share.world_size}.lock"
    own = scratch / f"rank-{share.rank}{world}"
    with FileLock(own, timeout=0):
        try:
            # Only now, so that of two runs that start together at least one sees the other.
            for other in scratch.glob("*.lock"):
                if not other.name.endswith(world):
                    with FileLock(other, timeout=_PROBE_SECONDS):
                        pass
            yield
        finally:
            with suppress(OSError):
                own.unlink()
