"""Work that pauses between its stages, so that many pairs can go through each stage in a row.

The code of one stage then stays in the processor's cache, which saves about a tenth of the time.
"""

from collections.abc import Generator, Sequence
from typing import TypeVar

Result = TypeVar("Result")
Stages = Generator[None, None, Result]

# The data of many more would not stay in that cache, nor in the verifier's own.
_AT_ONCE = 25


def in_turns(works: Sequence[Stages[Result]]) -> list[Result]:
    """Their results, in order. Each takes one stage at a time."""
    results = {}
    for first in range(0, len(works), _AT_ONCE):
        waiting = dict(enumerate(works[first : first + _AT_ONCE], first))
        while waiting:
            for place, work in [*waiting.items()]:
                try:
                    next(work)
                except StopIteration as end:
                    results[place] = end.value
                    del waiting[place]
    return [results[place] for place in range(len(works))]


def finished(work: Stages[Result]) -> Result:
    return in_turns([work])[0]
