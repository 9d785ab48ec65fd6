"""The Arrow schema that every shard has."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from synth.core.chains import Chain, Pair
from synth.verifiers.formal import Formal

FORMAT_VERSION = 2
READABLE_VERSIONS = (1, 2)
VERSION_KEY = b"prm_synth.format_version"

# Only a diagnostic set has these two, after the others.
SLICE, MIRROR_OF = "slice", "mirror_of"

_TEXTS = pa.list_(pa.string())
_CITATIONS = pa.list_(pa.list_(pa.int32()))

SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "pair_id": pa.string(),
        "domain": pa.string(),
        "prompt": pa.string(),
        "completions": _TEXTS,
        "labels": pa.list_(pa.bool_()),
        "first_error": pa.int32(),
        "step_status": _TEXTS,
        "step_rule": _TEXTS,
        "error_type": pa.string(),
        "error_kind": pa.string(),
        "answer": pa.string(),
        "gold_answer": pa.string(),
        "verbalizer": pa.string(),
        "theme": pa.string(),
        "problem_key": pa.string(),
        "trace": pa.string(),
        "formal": pa.struct(
            {
                "declarations": pa.string(),
                "background": _TEXTS,
                "premises": _TEXTS,
                "claims": _TEXTS,
                "goal": pa.string(),
                "checks": _TEXTS,
                "uses_premises": _CITATIONS,
                "uses_steps": _CITATIONS,
                "countermodel": pa.string(),
                "text_check": pa.string(),
                "spans": pa.list_(_CITATIONS),
            }
        ),
        "origin": pa.string(),
        "step_evidence": _TEXTS,
        "complete": pa.bool_(),
        "source_id": pa.string(),
        "messages": pa.string(),
        "tools": pa.string(),
    },
    metadata={VERSION_KEY: str(FORMAT_VERSION)},
)


def unreadable_version(found: object) -> str:
    return f"has format version {found}; this release reads up to {FORMAT_VERSION}"


def to_table(pairs: Iterable[Pair]) -> pa.Table:
    """Two adjacent rows for each pair, the correct chain first."""
    return table_of(chain for pair in pairs for chain in (pair.correct, pair.corrupted))


def table_of(chains: Iterable[Chain]) -> pa.Table:
    return pa.Table.from_pylist([chain.to_row() for chain in chains], schema=SCHEMA)


def chains_of(table: pa.Table) -> Iterator[Chain]:
    return (Chain(**row | {"formal": Formal(**row["formal"])}) for row in table.to_pylist())


def from_table(table: pa.Table) -> Iterator[Pair]:
    chains = chains_of(table)
    return map(Pair, chains, chains)
