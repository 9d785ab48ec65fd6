"""Stable hashes, and the random generators made from them."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from random import Random
from typing import TypeVar

Item = TypeVar("Item")
_as_json = json.JSONEncoder(sort_keys=True, check_circular=False).encode


def digest(*parts: object) -> str:
    """32 hex digits that depend only on `parts`, which are JSON values."""
    return hashlib.blake2b(_as_json(parts).encode(), digest_size=16).hexdigest()


def seeded(*parts: object) -> Random:
    return Random(int(digest(*parts), 16))


def small_seed(*parts: object) -> int:
    """One that any model server takes."""
    return int(digest(*parts)[:7], 16)


def hash_of(text: str) -> int:
    """In 64 bits, for holding millions of texts."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def shuffled(items: Iterable[Item], rng: Random) -> Iterator[Item]:
    """Drawn one at a time, for searches that stop at the first that fits."""
    left = [*items]
    while left:
        yield left.pop(int(rng.random() * len(left)))


def in_drawn_order(weighted: list[tuple[Item, float]], rng: Random) -> list[Item]:
    """The items as they come out when drawn by weight, one after another."""
    return [item for item, _ in sorted(weighted, key=lambda pair: rng.expovariate(pair[1]))]
