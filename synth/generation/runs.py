"""What `generate` and `label` share: the options of a run, and why one gives no rows."""

from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, model_validator

from synth.core.config import Whole
from synth.core.errors import OptionError
from synth.io.storage.locks import Share
from synth.io.storage.places import Place, place_of
from synth.io.storage.receipts import Skip

DEFAULT_SHARD_SIZE = 10_000
MAX_PARTS = 100_000

_Positive = Annotated[Whole, Field(ge=1)]


def _place(out: Any) -> Place:
    if not isinstance(out, str | PathLike):
        raise ValueError(f"expected a path or an address, not {out!r:.60}")
    return place_of(out)


class Run(BaseModel):
    """The options that have no bearing on the rows."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    n: _Positive | None = None
    out: Annotated[Place, PlainValidator(_place)] = Path()
    workers: Annotated[_Positive, Field(le=1024)] = 1
    shard_size: _Positive = DEFAULT_SHARD_SIZE
    dry_run: bool = False
    executor: Literal["local", "ray"] = "local"
    rank: Annotated[Whole, Field(ge=0)] | None = None
    world_size: _Positive | None = None

    @model_validator(mode="after")
    def _check_rank(self) -> Self:
        if (self.rank is None) != (self.world_size is None):
            lacking = "rank" if self.rank is None else "world_size"
            raise OptionError(lacking, "a rank and a world size go together")
        if self.share.rank >= self.share.world_size:
            raise OptionError("rank", f"counts from 0, so it must be below {self.world_size}")
        return self

    @property
    def share(self) -> Share:
        return Share(self.rank or 0, self.world_size or 1)


def require_few_parts(total: int, shard_size: int) -> None:
    if total > MAX_PARTS * shard_size:
        cause = f"gives more than {MAX_PARTS:,} shards; choose a larger one"
        raise OptionError("shard_size", cause)


def commonest_causes(skips: Sequence[Skip]) -> str:
    first = {skip.reason: skip for skip in reversed(skips)}
    return "".join(
        f"\n  {rows} {reason}, first at line {first[reason].line}: {first[reason].detail}"
        for reason, rows in Counter(skip.reason for skip in skips).most_common(5)
    )
