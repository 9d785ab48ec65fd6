"""Stable hashes, and the random generators made from them."""

import hashlib
import json
from random import Random


def digest(*parts: object) -> str:
    """32 hex digits that depend only on `parts`, which are JSON values."""
    return hashlib.blake2b(json.dumps(parts, sort_keys=True).encode(), digest_size=16).hexdigest()


def seeded(*parts: object) -> Random:
    return Random(int(digest(*parts), 16))
