"""What `verify` finds."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Failure:
    """`row` counts from 0 within `file`. It and `id` are None where the whole file is at fault."""

    file: str
    row: int | None
    id: str | None
    reason: str
    detail: str


@dataclass
class VerifyReport:
    pairs: int = 0
    failures: list[Failure] = field(default_factory=list)
    single_chains: int = 0

    @property
    def ok(self) -> bool:
        return not self.failures
