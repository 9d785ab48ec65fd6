"""The part of a benchmark that has the domains, error types and origins asked for."""

from dataclasses import replace

from pydantic import BaseModel

from synth.core.config import Names, unknown_name
from synth.core.errors import OptionError
from synth.io.tables.labelled import LabelledChain
from synth.scoring.evaluation.data import Benchmark


class Filters(BaseModel):
    domain: Names | None = None
    origin: Names | None = None
    error_type: Names | None = None


def filtered(data: Benchmark, filters: Filters) -> Benchmark:
    """A row must pass every filter, by having any one of its names."""
    chains, passed = data.chains, list[str]()
    for column, names in filters.model_dump(exclude_none=True).items():
        what = column.replace("_", " ")
        if not (known := {getattr(own, column) for own in data.chains} - {None}):
            raise OptionError(column, f"no row of {data.name} names its {what}")
        if unknown := [name for name in names if name not in known]:
            raise OptionError(column, f"{data.name}: {unknown_name(what, unknown[0], known)}")
        chosen = [own for own in chains if getattr(own, column) in names]
        passed.append(f"the {what} {' or '.join(names)}")
        if not chosen:
            raise OptionError(column, f"no row of {data.name} has {' and '.join(passed)}")
        chains = _with_controls(chosen, chains) if column == "error_type" else chosen
    return replace(data, chains=chains, other_ids=frozenset(data.ids)) if passed else data


def _with_controls(chosen: list[LabelledChain], among: list[LabelledChain]) -> list[LabelledChain]:
    """A correct chain has no error type. It goes with its twin, or without one with any type."""
    taken, pairs = {*map(id, chosen)}, {own.pair_id for own in chosen}

    def is_control(own: LabelledChain) -> bool:
        return own.first_error < 0 and not own.error_type and own.pair_id in pairs

    return [own for own in among if id(own) in taken or is_control(own)]
